//! Files in other formats, wherever a puzzle goes.

use crate::support::{Folder, fewest};
use serde_json::json;

const CARS: &str = "2 ooBoooooBoooAABooooooooooooooooooooo 14\n1 oooAAoooo 2\n";
const CRATES: &str = "; Easy\n#####\n#@$.#\n#####\n\n; Round\n######\n#  $.#\n#@   #\n######\n";

#[test]
fn each_puzzle_of_a_file_gets_an_answer_in_its_usual_notation() {
    let folder = Folder::new().with("cars.txt", CARS).with("crates", CRATES);
    folder
        .run("solve cars.txt")
        .exits(0)
        .prints("1: 2 moves  B+3 A+4")
        .prints("2: 1 move  A+1");
    folder
        .run("solve crates --variant 2")
        .exits(0)
        .prints("Round")
        .prints("\nruR\n");
    let solved = folder.run("solve crates --json").exits(0);
    assert_eq!(solved.column("notation"), json!(["R", "ruR"]));
    let verified = folder.feed("verify crates - --json", &solved.out).exits(0);
    assert_eq!(verified.column("shortest"), json!([true, true]));
    folder.run("verify crates --variant 2 urR").exits(0);
    folder.run("verify crates --variant 2 rr").exits(1);
    folder.run("verify cars.txt --variant 1 B+3 A+4").exits(0);
    folder.run("check cars.txt").exits(0).prints("2 passed");
}

#[test]
fn a_malformed_line_is_reported_and_the_rest_are_solved() {
    let run = Folder::new()
        .feed(
            "solve - --json --format TILES",
            "1 2 0 3\n1 1 0 3\n2 1 3 0\n",
        )
        .exits(2);
    assert_eq!(
        run.column("outcome"),
        json!(["solved", "error", "unsolvable"])
    );
    assert_eq!(run.records()[1]["line"], 2);
}

#[test]
fn size_and_blank_choose_the_tray_and_the_goal() {
    let folder = Folder::new().with("tiles", "1 0 2 3 4 5 6 7");
    folder.run("solve tiles").exits(2).complains("--size");
    folder
        .run("solve tiles --size 2x")
        .exits(2)
        .complains("3x4");
    folder
        .run("solve tiles --size 2x4")
        .exits(1)
        .prints("--blank first");
    assert_eq!(
        folder
            .run("solve tiles --size 2x4 --blank first --json")
            .json()["length"],
        1
    );
    fewest("solve klotski --size 2x4")
        .exits(2)
        .complains("sliding tiles");
}

#[test]
fn an_exported_collection_is_a_level_pack() {
    let folder = Folder::new().with("crates.xsb", CRATES);
    let pack = folder.run("export crates.xsb --to toml").exits(0).out;
    let solved = folder.feed("solve - --all-variants --json", &pack).exits(0);
    assert_eq!(solved.column("length"), json!([1, 3]));
    let one = folder
        .run("export crates.xsb --variant 2 --to toml")
        .exits(0)
        .out;
    assert_eq!(folder.feed("solve - --json", &one).json()["length"], 3);
    folder
        .run("export crates.xsb --metric line --to toml")
        .exits(2);
}

#[test]
fn the_schema_is_json() {
    let schema: serde_json::Value = serde_json::from_str(&fewest("schema").exits(0).out).unwrap();
    assert!(schema["properties"]["kind"]["enum"].is_array());
}

#[test]
fn a_line_that_gives_the_side_is_no_puzzle() {
    let run = Folder::new().feed("solve - --json", "3\n1 2 3\n4 5 6\n7 0 8\n");
    assert_eq!(run.exits(0).json()["length"], 1);
}

#[test]
fn starts_may_be_written_as_tiles_and_a_bad_one_names_its_line() {
    let starts = "# number, tiles, length\n1 2 3 4 5 6 7 0 8\n7 1 2 3 4 0 6 7 5 8 2\n1 2 3\n";
    let run = Folder::new().feed("solve eight-puzzle --starts - --json", starts);
    let run = run.exits(2);
    assert_eq!(run.column("length"), json!([1, 2, null]));
    assert_eq!(run.records()[2]["line"], 4);
}

#[test]
fn a_car_that_is_missing_or_would_leave_the_board_is_named() {
    let folder = Folder::new().with("cars.txt", CARS);
    for (written, why) in [("Q+1", "there is no car Q"), ("B+4", "the edge")] {
        let run = folder.run(&format!("verify cars.txt --variant 1 {written}"));
        run.exits(1).prints(why);
    }
}

#[test]
fn an_answer_names_the_car_that_it_frees() {
    let board = "AAB...\n..B..P\nXXB..P\n..CC.P\nD...E.\nDFF.E.\n";
    let folder = Folder::new().with("cars.txt", board);
    let run = folder.run("solve cars.txt --brief").exits(0);
    run.prints("Solved in 6 moves").prints("car X");
    let run = folder.run("solve cars.txt --car A --json").prints("car A");
    assert_eq!(run.json()["length"], 3);
    folder
        .run("solve cars.txt --car Z")
        .exits(2)
        .complains("no car `Z`");
    fewest("solve klotski --car A")
        .exits(2)
        .complains("Rush Hour");
}

#[test]
fn unsolvable_shows_the_goal_that_was_assumed() {
    let folder = Folder::new()
        .with("tiles", "3\n8 1 3\n7 2 4\n6 0 5\n")
        .with("cars", "oooAAxooo")
        .with("crates", "#####\n#$@.#\n#####");
    let run = folder.run("solve tiles --json").exits(1);
    run.prints("`1 2 3/4 5 6/7 8 .`")
        .prints("`1 2 3/8 . 4/7 6 5` is 5 moves away: add `--goal spiral`");
    for goal in ["spiral", "123/804/765", "'1 2 3 8 0 4 7 6 5'"] {
        let run = folder.run(&format!("solve tiles --json --goal {goal}"));
        assert_eq!(run.exits(0).json()["length"], 5);
    }
    for goal in ["snake", "12/30", "spiral --blank first"] {
        folder.run(&format!("solve tiles --goal {goal}")).exits(2);
    }
    folder.run("count cars").exits(1).prints("car A");
    folder
        .run("solve crates")
        .exits(1)
        .prints("goal square: d2");
}

#[test]
fn unsolvable_stacks_tell_which_names_are_miscounted() {
    let tubes = |start: &str| {
        let file = format!(
            "kind = 'stacks'\ncapacity = 2\nstart = {start}
            goal_when = 'all(len(s) == 0 or len(s) == 2 and s[0] == s[1] for s in stacks)'"
        );
        Folder::new().feed("solve - --json", &file).exits(1)
    };
    tubes("[['red', 'gren'], ['green', 'red'], ['blue', 'blue'], []]")
        .prints("`green` occurs once and `gren` occurs once; every other name twice");
    let even = tubes("[['red', 'blue'], ['blue', 'red']]");
    assert!(!even.out.contains("names"));
}

#[test]
fn an_answer_says_what_one_move_is_where_there_is_a_choice() {
    fewest("solve klotski --brief").prints("a single step; `--metric line` or `piece`");
    fewest("count guarini --metric piece").prints("any run by one piece");
    for plain in ["eight-puzzle", "ferry", "hanoi"] {
        let answer = fewest(&format!("solve {plain} --json")).json();
        assert_eq!(answer.get("notes"), None);
    }
}

#[test]
fn what_was_assumed_is_said_with_every_answer() {
    let tubes = "game = 'water-sort'\nstart = '0 1 0 | 1 0 1 |'";
    let folder = Folder::new().with("tubes.toml", tubes).with("cars", CARS);
    for command in ["solve", "count", "list", "explore", "analyze"] {
        for form in ["--brief", "--json"] {
            let run = folder.run(&format!("{command} tubes.toml {form}")).exits(0);
            run.prints("bottom up")
                .prints("hold 3")
                .prints("`0` was read as a colour");
        }
    }
    folder.run("verify tubes.toml 1>3").prints("hold 3");
    folder.run("solve tubes.toml --csv").complains("hold 3");
    folder
        .run("solve cars")
        .complains("1 and 1 more: The goal assumed is to drive car A");
}

#[test]
fn unsolvable_tubes_say_what_the_other_way_up_takes() {
    let tubes = "game = 'water-sort'\nstart = 'grbr|bggr|rgbb|'";
    let run = Folder::new().feed("solve -", tubes).exits(1);
    run.prints("from the bottom up")
        .prints("top down, the level takes 8 moves");
}

#[test]
fn stated_lengths_of_tiles_are_checked_against_the_goal_that_is_assumed() {
    let run = Folder::new()
        .feed("check -", "123456708 1\n123456078 5\n")
        .exits(1);
    run.prints("1 passed, 1 failed")
        .prints("The goal assumed is");
}

#[test]
fn a_level_with_nothing_to_solve_is_bad_input() {
    let folder = Folder::new().with("dark.toml", "game = 'lights-out'\nstart = '../..'");
    for command in ["solve", "count", "list", "analyze", "check"] {
        let run = folder.run(&format!("{command} dark.toml")).exits(2);
        run.complains("no light is on");
    }
    folder.run("solve dark.toml --from ../..").exits(0);
    folder.run("explore dark.toml").exits(0);
    folder
        .run("generate dark.toml --moves 2..3 --count 1")
        .exits(0);
}
