//! Mistakes in files, each with the error that it gets in both languages.
//!
//! `slips/NAME.txt` holds files with a blank line between them. The first paragraph is a valid
//! puzzle; every other replaces some of its keys, and `-key` removes one.

use crate::support::{compile, survey, try_compile};
use fewest_puzzle::Lang;

fn errors(cases: &str) -> String {
    let (base, changes) = cases.split_once("\n\n").unwrap();
    survey(&compile(base)).unwrap();
    let key = |line: &str| {
        line.trim_start_matches('-')
            .split(' ')
            .next()
            .map(str::to_owned)
    };
    let mut shown = String::new();
    for change in changes.split("\n\n") {
        let is_kept = |line: &&str| change.lines().all(|changed| key(changed) != key(line));
        let added = change.lines().filter(|line| !line.starts_with('-'));
        let lines: Vec<&str> = base.lines().filter(is_kept).chain(added).collect();
        let outcome = try_compile(&lines.join("\n")).and_then(|puzzle| survey(&puzzle));
        let Err(error) = outcome else {
            panic!("no error for:\n{change}");
        };
        assert!(error.line().is_some(), "{error}");
        let hint = error.advice().unwrap_or_else(|| panic!("no hint: {error}"));
        let (cause, hint) = (error.cause().get(Lang::Zh), hint.get(Lang::Zh));
        shown += &format!("{error}\n{cause}\n{hint}\n\n");
    }
    shown
}

#[test]
fn expressions() {
    insta::assert_snapshot!(errors(include_str!("slips/expressions.txt")));
}

#[test]
fn river() {
    insta::assert_snapshot!(errors(include_str!("slips/river.txt")));
}

#[test]
fn stacks() {
    insta::assert_snapshot!(errors(include_str!("slips/stacks.txt")));
}

#[test]
fn jugs() {
    insta::assert_snapshot!(errors(include_str!("slips/jugs.txt")));
}

#[test]
fn rules() {
    insta::assert_snapshot!(errors(include_str!("slips/rules.txt")));
}

#[test]
fn board() {
    insta::assert_snapshot!(errors(include_str!("slips/board.txt")));
}

#[test]
fn file() {
    insta::assert_snapshot!(errors(include_str!("slips/file.txt")));
}

#[test]
fn grid_games() {
    insta::assert_snapshot!(errors(include_str!("slips/grid.txt")));
}

#[test]
fn exits_and_regions() {
    insta::assert_snapshot!(errors(include_str!("slips/exits_and_regions.txt")));
}
