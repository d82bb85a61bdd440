//! Runs the examples in the READMEs and the manual, each page in a folder of its own.
//!
//! - In a `console` block, a line that begins with `$ ` is run, and the lines after it are its
//!   output. There a line `...` stands for any lines, and `[..]` for any text within a line.
//!   A command with no output given must succeed.
//! - A block marked `file=NAME` is saved under that name.
//! - A `toml` block with a `kind` or a `game` must pass `fewest check`, unless marked `fragment` or `broken`.

use crate::support::{BINARY, Folder, Run};
use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn every_example_runs_as_printed() {
    let faults = Vec::from_iter(pages().iter().flat_map(|page| {
        let faults = run_page(&fs::read_to_string(page).unwrap()).into_iter();
        faults.map(move |fault| format!("{}: {fault}", page.display()))
    }));
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn every_link_to_a_file_leads_to_one() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose = text
            .split("```")
            .step_by(2)
            .flat_map(|part| part.split('`').step_by(2));
        for link in prose.flat_map(|part| part.split("](").skip(1)) {
            let target = link.split([')', '#']).next().unwrap();
            let found = target.contains("://") || page.parent().unwrap().join(target).exists();
            assert!(found, "{}: {target}", page.display());
        }
    }
}

#[test]
fn a_wrong_example_is_caught() {
    let faults =
        |output| run_page(&format!("```console\n$ fewest count ferry\n{output}\n```")).len();
    assert_eq!(faults("...\n2 shortest[..]\n..."), 0);
    assert_eq!(faults("...\n3 shortest[..]\n..."), 1);
    assert_eq!(run_page("```toml\nkind = \"board\"\n```").len(), 1);
}

fn pages() -> Vec<PathBuf> {
    let files = ["", "docs"].map(|folder| Path::new(ROOT).join(folder).read_dir().unwrap());
    let paths = files.into_iter().flatten().map(|file| file.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
        .collect()
}

/// What went wrong on a page.
fn run_page(page: &str) -> Vec<String> {
    let (mut folder, mut faults) = (Folder::new(), Vec::new());
    for name in ["puzzles", "docs"] {
        folder = folder.with_copy(name, &Path::new(ROOT).join(name));
    }
    for block in format!("\n{page}").split("\n```").skip(1).step_by(2) {
        let (marks, body) = block.split_once('\n').unwrap_or((block, ""));
        let marks = Vec::from_iter(marks.split_whitespace());
        if let Some(name) = marks.iter().find_map(|mark| mark.strip_prefix("file=")) {
            folder = folder.with(name, format!("{body}\n"));
        }
        let exempt = marks.contains(&"fragment") || marks.contains(&"broken");
        match marks.first() {
            Some(&"toml")
                if !exempt
                    && body
                        .lines()
                        .any(|line| line.starts_with("kind") || line.starts_with("game")) =>
            {
                let run = folder.feed("check -", body);
                faults.extend((run.status != 0).then(|| format!("{body}\n{}{}", run.out, run.err)));
            }
            Some(&"console") => {
                let examples = format!("\n{body}");
                let examples = examples.split("\n$ ").skip(1);
                faults.extend(examples.filter_map(|example| run_example(&folder, example)));
            }
            _ => {}
        }
    }
    faults
}

fn run_example(folder: &Folder, example: &str) -> Option<String> {
    let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
    let script = format!("exec 2>&1; fewest() {{ \"$FEWEST\" \"$@\"; }}; {command}");
    let output = folder
        .program("sh")
        .env("FEWEST", BINARY)
        .args(["-c", &script])
        .output();
    let run = Run::from(output.unwrap());
    let (expected, printed) = (lines(expected), lines(&run.out));
    let as_printed = match expected.is_empty() {
        true => run.status == 0,
        false => lines_match(&expected, &printed),
    };
    (!as_printed).then(|| format!("$ {command}\n{}", run.out))
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

fn lines_match(expected: &[&str], printed: &[&str]) -> bool {
    match (expected, printed) {
        (["...", rest @ ..], _) => (0..=printed.len()).any(|at| lines_match(rest, &printed[at..])),
        ([pattern, rest @ ..], [line, more @ ..]) => {
            line_matches(pattern, line) && lines_match(rest, more)
        }
        _ => expected.is_empty() && printed.is_empty(),
    }
}

fn line_matches(pattern: &str, line: &str) -> bool {
    let Some((head, tail)) = pattern.split_once("[..]") else {
        return pattern == line;
    };
    line.strip_prefix(head).is_some_and(|rest| {
        let mut ends = (0..=rest.len()).filter_map(|at| rest.get(at..));
        ends.any(|end| line_matches(tail, end))
    })
}
