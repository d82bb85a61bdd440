//! Runs of several cases: ranges, variants and lists of starts.

use crate::support::{Folder, fewest};
use serde_json::json;

#[test]
fn a_sweep_gives_one_answer_a_case_and_the_highest_status() {
    let run = fewest("solve missionaries --set n=2..4 --json").exits(1);
    assert_eq!(run.column("length"), json!([5, 11, null]));
    assert_eq!(run.records()[2]["params"], json!({"n": 4, "seats": 2}));
    assert_eq!(run.records()[2]["outcome"], "unsolvable");
}

#[test]
fn a_sweep_goes_on_past_a_bad_case() {
    let run = fewest("solve pancakes --set n=5..7 --json").exits(2);
    assert_eq!(run.column("outcome"), json!(["error", "solved", "error"]));
    assert_eq!(run.records()[2]["params"]["n"], 7);
    fewest("solve pancakes --set n=6..7")
        .exits(2)
        .prints("solved")
        .prints("error")
        .complains("n=7");
}

#[test]
fn the_rules_of_a_level_pack_are_no_case() {
    let run = fewest("solve robot-pack --all-variants --json").exits(0);
    assert_eq!(run.column("variant"), json!(["first", "walled"]));
    fewest("solve robot-pack")
        .exits(2)
        .complains("--variant first");
}

#[test]
fn csv_has_a_row_a_case_and_starts_no_formula() {
    assert_eq!(
        fewest("count missionaries --set n=3..4 --csv").exits(1).out,
        "puzzle,variant,n,seats,outcome,cost,solutions,lower_bound\n\
         missionaries,,3,2,solved,11,4,\n\
         missionaries,,4,2,unsolvable,,0,\n"
    );
    let pack =
        "kind = 'board'\nmoves = ['step']\ngoal = '.x'\n[variants.'=SUM(A1,2)']\nstart = 'x.'";
    let run = Folder::new().feed("solve - --all-variants --csv", pack);
    run.exits(0).prints("'-,\"'=SUM(A1,2)\",solved,1,1");
}

#[test]
fn starts_are_answered_in_order_past_a_bad_line() {
    let starts = "1 2 3/4 5 6/7 . 8\r\n\n1 2/3 .\n2 1 3/4 5 6/7 8 .\n1 2 3/4 5 6/7 8 .\n";
    let folder = Folder::new().with("starts.txt", starts);
    let run = folder
        .run("solve eight-puzzle --starts starts.txt --json")
        .exits(2);
    assert_eq!(
        run.column("outcome"),
        json!(["solved", "error", "unsolvable", "solved"])
    );
    assert_eq!(run.column("length"), json!([1, null, null, 0]));
    let run = folder.feed("solve eight-puzzle --starts -", starts);
    run.prints("1: 1 move  c3-b3\n")
        .prints("5: 0 moves\n")
        .complains("3: error");
}

#[test]
fn cases_side_by_side_print_what_one_thread_prints() {
    let solved = fewest("solve klotski --json").json();
    let starts = crate::support::strings(&solved["path"])[90..].join("\n");
    let folder = Folder::new().with("starts.txt", starts);
    let run = |threads| {
        folder.run(&format!(
            "solve klotski --starts starts.txt --json --threads {threads}"
        ))
    };
    let (one, several) = (run(1).exits(0), run(4).exits(0));
    assert_eq!(one.out, several.out);
    assert_eq!(one.column("length"), json!(Vec::from_iter((0..=26).rev())));
}

#[test]
fn a_case_too_large_to_run_beside_others_still_gets_all_the_memory() {
    let run = fewest("explore english-sixteen --all-variants --json --threads 8 --memory 48M");
    assert_eq!(
        run.exits(0).column("positions"),
        json!([218790, 133864, 218790])
    );
}
