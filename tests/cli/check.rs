//! Testing a file's claims.

use crate::support::Folder;
use serde_json::json;

fn pack(claim: &str) -> String {
    let rules = "kind = 'board'\nmoves = ['step']\ngoal = '..x'";
    format!("{rules}\n[variants.far]\nstart = 'x..'\nexpect = [{{ {claim} }}]\n")
}

#[test]
fn a_folder_is_reported_like_a_test_run() {
    let folder = Folder::new()
        .with(
            "levels/a.toml",
            pack("shortest = 2, solutions = 1, positions = 3"),
        )
        .with("levels/more/b.toml", pack("shortest = 2, positions = 4"))
        .with("levels/notes.txt", "not a puzzle");
    folder
        .run("check levels/a.toml")
        .exits(0)
        .prints("a.toml:6 [far]")
        .prints("1 passed, 0 failed");
    let run = folder.run("check levels").exits(1).prints("FAILED");
    run.prints("positions: expected 4, found 3")
        .prints("1 passed, 1 failed");
    assert_eq!(
        folder.run("check levels --json").column("outcome"),
        json!(["passed", "failed"])
    );
    assert!(!folder.run("check levels --brief").out.contains("a.toml"));
}

#[test]
fn every_kind_of_false_claim_fails_and_changes_no_answer() {
    for claim in [
        "shortest = 1",
        "shortest = 'unsolvable'",
        "solutions = 2",
        "positions = 2",
    ] {
        let folder = Folder::new().with("a.toml", pack(claim));
        folder.run("check a.toml").exits(1);
        assert_eq!(
            folder.run("solve a.toml --variant far --json").json()["length"],
            2
        );
    }
}

#[test]
fn a_broken_file_or_level_is_bad_input_and_the_rest_still_run() {
    let unclaimed = pack("shortest = 2") + "[variants.wide]\nstart = 'x...'\n";
    let folder = Folder::new()
        .with("a.toml", "kind = 'bored'")
        .with("b.toml", unclaimed);
    let run = folder
        .run("check .")
        .exits(2)
        .complains("did you mean `board`?");
    run.prints("b.toml [wide]")
        .prints("1 passed, 0 failed, 2 with bad input");
    Folder::new()
        .run("check .")
        .exits(2)
        .complains("no .toml file");
}

#[test]
fn a_stopped_claim_neither_passes_nor_fails() {
    let run = Folder::new().run("check klotski --timeout 0").exits(3);
    run.prints("0 passed, 0 failed, 3 stopped at a limit");
}

#[test]
fn a_closed_pipe_does_not_pass_the_claims_that_are_left() {
    let folder = Folder::new().with("a.toml", pack("shortest = 2 }, { positions = 9"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command("check a.toml").stdout(writer).output();
    assert_eq!(output.unwrap().status.code(), Some(3));
}

#[cfg(unix)]
#[test]
fn linked_folders_are_tested_once() {
    let folder = Folder::new()
        .with("levels/a.toml", pack("shortest = 2"))
        .with("elsewhere/b.toml", pack("shortest = 1"));
    for (target, link) in [("../elsewhere", "levels/more"), (".", "levels/again")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    folder
        .run("check levels")
        .exits(1)
        .prints("1 passed, 1 failed");
}

#[test]
fn an_intended_solution_must_be_legal_finished_and_shortest() {
    let check = |solution: &str| {
        let file = "kind = 'jugs'\ncapacity = [5, 3]\ntap = true\ndrain = true\ngoal = [2, '?']\n";
        let file = format!("{file}expect = [{{ solution = {solution} }}]");
        Folder::new().with("jugs.toml", file).run("check jugs.toml")
    };
    check("'fill A, A to B'")
        .exits(0)
        .prints("solution = shortest");
    check("['tap>B', 'B>drain', 'tap>A', 'A>B']")
        .exits(1)
        .prints("a shorter way: tap>A A>B")
        .prints("2 more than the shortest");
    check("'A>B'")
        .exits(1)
        .prints("found illegal")
        .prints("move 1");
    check("'tap>A'").exits(1).prints("found unfinished");
    check("3").exits(2).complains("`solutions`");
}
