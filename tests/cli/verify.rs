//! Scoring written solutions.

use crate::support::{Folder, fewest, strings};
use serde_json::json;

const FERRY: &str =
    "farmer+chicken farmer farmer+dog farmer+chicken farmer+rice farmer farmer+chicken";

#[test]
fn a_valid_solution_is_compared_with_the_shortest() {
    let best = fewest(&format!("verify ferry '{FERRY}' --json"))
        .exits(0)
        .json();
    assert_eq!(
        (&best["outcome"], &best["shortest"]),
        (&json!("valid"), &json!(true))
    );
    let run = fewest(&format!(
        "verify ferry farmer+chicken farmer+chicken {FERRY} --json"
    ));
    let longer = run.exits(0).prints("2 more than the shortest").json();
    assert_eq!(
        (&longer["length"], &longer["shortest"]),
        (&json!(9), &json!(false))
    );
    assert_eq!(longer["optimum"], 7);
}

#[test]
fn an_illegal_move_is_named_with_the_rule_that_it_breaks() {
    let moves = "'farmer+chicken farmer farmer+rice farmer'";
    let run = fewest(&format!("verify ferry {moves} --json")).exits(1);
    let score = run
        .prints("move 4 leaves chicken with rice on the far bank")
        .prints("never")
        .json();
    assert_eq!(
        (&score["outcome"], &score["failed_at"]),
        (&json!("illegal"), &json!(4))
    );
    fewest("verify ferry-zh 人+米 --lang zh")
        .exits(1)
        .prints("第 1 步");
    assert_eq!(
        fewest("verify ferry fly --json").exits(1).json()["failed_at"],
        1
    );
}

#[test]
fn an_unfinished_solution_is_told_how_far_it_has_to_go() {
    let score = fewest("verify ferry 'farmer+chicken farmer' --json")
        .exits(1)
        .json();
    assert_eq!(
        (&score["outcome"], &score["remaining"]),
        (&json!("unfinished"), &json!(5))
    );
    fewest("verify toads-and-frogs c1-d1 b1-c1")
        .exits(1)
        .prints("can no longer be reached");
}

#[test]
fn moves_come_from_a_file_or_standard_input_as_text_or_json() {
    let list = json!(Vec::from_iter(FERRY.split(' '))).to_string();
    let folder = Folder::new()
        .with("moves", FERRY.replace(' ', "\r\n"))
        .with("list.json", &list);
    for moves in ["moves", "list.json", &format!("'{list}'"), "-", ""] {
        folder
            .feed(&format!("verify ferry {moves}"), FERRY)
            .exits(0)
            .prints("Valid and shortest");
    }
    folder
        .run("verify ferry missing.txt")
        .exits(2)
        .complains("no such file");
    folder
        .run("verify ferry '[\"farmer\"'")
        .exits(2)
        .complains("malformed");
    folder
        .feed(
            "verify - -",
            "kind = 'jugs'\ncapacity = [1]\ntap = true\ngoal = [1]",
        )
        .exits(2);
}

#[test]
fn what_solve_prints_verifies_and_each_position_reads_back() {
    for (puzzle, flags) in [
        ("ferry-zh", ""),
        ("jealous-couples", "--set n=2 --variant island"),
        ("missionaries", ""),
        ("bridge-and-torch", ""),
        ("guarini", "--metric piece"),
        ("knights-in-turn", ""),
        ("halma-corner", ""),
        ("crates", ""),
        ("eight-puzzle", "--from '1 2 3/. 4 6/7 5 8'"),
        ("hanoi", "--set n=3"),
        ("water-sort", ""),
        ("four-from-the-tap", ""),
        ("pancakes", ""),
    ] {
        let solved = fewest(&format!("solve {puzzle} {flags} --json")).exits(0);
        let (answer, folder) = (solved.json(), Folder::new());
        let score = folder
            .feed(&format!("verify {puzzle} - --json"), &solved.out)
            .exits(0)
            .json();
        assert_eq!(
            (&score["shortest"], &score["cost"]),
            (&json!(true), &answer["cost"])
        );
        let path = strings(&answer["path"]);
        let flags = if flags.starts_with("--from") {
            ""
        } else {
            flags
        };
        let run = folder.feed(
            &format!("solve {puzzle} {flags} --starts - --json"),
            &path.join("\n"),
        );
        let starts = run.exits(0).column("path");
        let starts = starts
            .as_array()
            .unwrap()
            .iter()
            .map(|path| strings(path)[0]);
        assert_eq!(Vec::from_iter(starts), path);
    }
}

#[test]
fn a_run_written_move_by_move_costs_what_its_metric_says() {
    let solved = fewest("solve guarini --metric piece --json").json();
    let legs = |run: &str| {
        let cells = Vec::from_iter(run.split('-'));
        Vec::from_iter(cells.windows(2).map(|leg| leg.join("-")))
    };
    let moves = Vec::from_iter(strings(&solved["moves"]).into_iter().flat_map(legs));
    let cost = |metric| {
        let run = fewest(&format!(
            "verify guarini --json --metric {metric} {}",
            moves.join(" ")
        ));
        run.exits(0).json()["cost"].clone()
    };
    assert_eq!(
        (cost("piece"), cost("move")),
        (json!(7), json!(moves.len()))
    );
}

#[test]
fn each_line_of_json_is_scored_and_a_limit_leaves_shortest_unknown() {
    let listed = fewest("list ferry --max-moves 13 --revisit no-undo --json");
    let run = Folder::new()
        .feed("verify ferry - --json", &listed.out)
        .exits(0);
    assert_eq!(run.column("shortest"), json!([true, true, false, false]));
    let solved = fewest("solve klotski --json");
    let score = Folder::new()
        .feed("verify klotski - --json --timeout 0", &solved.out)
        .json();
    assert_eq!(
        (&score["outcome"], &score["shortest"]),
        (&json!("valid"), &json!(null))
    );
}

#[test]
fn a_run_out_and_back_is_split_where_it_was_written() {
    let file = "kind = 'board'\nstart = 'A..#B.'\ngoal = ['.A.#B.', 'A..#.B']
        moves = ['step']\nmetric = 'piece'";
    let folder = Folder::new().with("p.toml", file);
    let run = folder.run("verify p.toml a1-b1-c1 c1-b1-a1 e1-f1 --json");
    assert_eq!(run.exits(0).json()["cost"], 3);
}

#[test]
fn a_side_may_not_pass_by_going_out_and_back() {
    let file = "kind = 'board'\nstart = 'W.#B.'\ngoal = 'W.#.B'\nmoves = ['step']
        turns = [['W'], ['B']]\nmetric = 'piece'";
    let folder = Folder::new().with("p.toml", file);
    let run = folder.run("verify p.toml a1-b1-a1 d1-e1");
    run.exits(1).prints("move 1 ends where it began");
}
