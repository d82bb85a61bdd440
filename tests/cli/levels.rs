//! `--levels`: a file's rules on the levels of other files.

use crate::support::Folder;
use serde_json::json;

fn folder() -> Folder {
    Folder::new()
        .with("ice.toml", "game = 'ice-maze'")
        .with("levels.txt", "; Straight\n@.E\n\n; Round\n@..\n..E\n")
        .with("one.txt", "@../..E")
}

#[test]
fn every_level_is_answered_and_a_variant_picks_one() {
    let folder = folder();
    let all = folder.run("solve ice.toml --levels levels.txt one.txt --json");
    assert_eq!(all.exits(0).column("length"), json!([1, 2, 2]));
    for (command, printed) in [
        (
            "count ice.toml --levels levels.txt --variant Round",
            "2 shortest solutions",
        ),
        (
            "verify ice.toml a1-c1 --levels levels.txt --variant 1",
            "Valid and shortest",
        ),
        ("solve ice.toml --levels one.txt", "Solved in 2 moves"),
        ("check ice.toml --levels levels.txt", "2"),
        (
            "export ice.toml --levels levels.txt --to toml",
            "[variants.2]",
        ),
        ("export ice.toml --levels one.txt --to toml", "floor = "),
    ] {
        folder.run(command).exits(0).prints(printed);
    }
}

#[test]
fn a_variant_of_the_file_itself_chooses_the_rules() {
    let levels = "rgr/gbg/rgr\n\nrg/gr\n";
    let run = |variant| {
        Folder::new().feed(
            &format!("solve flood --variant {variant} --json --levels -"),
            levels,
        )
    };
    assert_eq!(run("anywhere").column("length"), json!([2, 2]));
    assert_eq!(run("from-the-corner").column("length"), json!([4, 2]));
    assert_eq!(run("from-the-corner/1").column("length"), json!([4]));
}

#[test]
fn a_bad_level_leaves_the_others_answered() {
    let folder = folder().with("bad.txt", "@.E\n\n@..\n.E\n");
    let run = folder.run("solve ice.toml --levels bad.txt").exits(2);
    run.prints("1 move").complains("bad.txt:3");
    let missing = folder.run("solve ice.toml --levels gone.txt").exits(2);
    missing.complains("cannot read `gone.txt`");
}
