//! The built-in puzzles.

use crate::support::{Folder, fewest};
use fewest::{Case, Source, catalog};
use std::collections::BTreeSet;

/// Their claims take minutes without optimisation. The benchmarks check them.
const SLOW: [&str; 2] = ["solitaire", "fifteen"];

#[test]
fn every_quick_claim_holds() {
    let quick = catalog::entries()
        .map(|entry| entry.name())
        .filter(|name| !SLOW.contains(name));
    let run = fewest(&format!("check {}", Vec::from_iter(quick).join(" "))).exits(0);
    assert!(
        run.out
            .lines()
            .filter(|line| line.starts_with("ok"))
            .count()
            > 50
    );
    fewest("solve solitaire --brief")
        .exits(0)
        .prints("31 moves");
}

#[test]
fn the_claims_of_the_fifteen_puzzle_hold() {
    let run = fewest("check fifteen --no-cache").exits(0);
    run.prints("shortest = 57").prints("shortest = unsolvable");
}

#[test]
fn the_catalogue_is_the_puzzles_folder_and_each_states_its_rules() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap();
    let files = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let names = catalog::entries().map(|entry| format!("{}.toml", entry.name()));
    assert_eq!(BTreeSet::from_iter(files), BTreeSet::from_iter(names));
    for entry in catalog::entries() {
        let source = Source::open(entry.name()).unwrap();
        let case = source
            .variants()
            .take(1)
            .fold(Case::default(), Case::variant);
        assert!(
            source
                .puzzle(&case)
                .unwrap()
                .about_in(fewest::Lang::En)
                .is_some(),
            "{}",
            entry.name()
        );
    }
}

#[test]
fn it_is_listed_by_family_in_both_languages() {
    fewest("catalog")
        .exits(0)
        .prints("River crossings\n  ferry ")
        .prints("  pancakes ");
    fewest("catalog --lang zh")
        .exits(0)
        .prints("过河\n  ferry ")
        .prints("华容道");
}

#[test]
fn a_printed_file_can_be_solved_and_a_file_wins_over_a_name() {
    let jugs = fewest("catalog four-from-the-tap").exits(0).out;
    assert_eq!(
        Folder::new().feed("solve - --json", &jugs).json()["length"],
        6
    );
    assert_eq!(
        Folder::new()
            .with("ferry", &jugs)
            .run("solve ferry --json")
            .json()["length"],
        6
    );
    let beside_a_folder = Folder::new().with("ferry/notes", "");
    assert_eq!(
        beside_a_folder.run("solve ferry --json").json()["length"],
        7
    );
}

#[test]
fn a_mistyped_name_suggests_the_nearest() {
    fewest("solve klotsky")
        .exits(2)
        .complains("did you mean `klotski`?");
    fewest("catalog hanio --lang zh")
        .exits(2)
        .complains("是不是想写 `hanoi`？");
    Folder::new()
        .with("mine.toml", "")
        .run("solve mine")
        .exits(2)
        .complains("`mine.toml`");
}
