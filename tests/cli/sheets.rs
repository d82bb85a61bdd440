//! Scoring sheets of answers with `verify --answers`.

use crate::support::{Folder, fewest};
use serde_json::json;

#[test]
fn each_row_of_a_sheet_is_scored_past_bad_ones() {
    let lines = r#"{"id": "a", "answer": "A>B, A>C, B>C", "params": {"n": 2}}
{"id": 7, "answer": [[1, 0, 2]], "n": 1}
not JSON
{"id": "c", "answer": "B>C", "n": 1, "start": "| 1 |"}
{"id": "d", "answer": "unsolvable", "variant": "none such"}
{"id": "e", "answer": "dunno", "n": 1}
{"id": "f", "answer": "", "n": 1}"#;
    let table = "ID;Answer;n;start;variant
a;\"A>B\nA>C; B>C\";2
7;[[1, 0, 2]];1
x;A>C;one
c;B>C;1;| 1 |
d;unsolvable;;;none such
e;dunno;1
f;;1";
    for (sheet, bad) in [(lines, json!(null)), (table, json!("x"))] {
        let run = Folder::new()
            .feed("verify hanoi --answers - --json", sheet)
            .exits(2);
        assert_eq!(
            run.column("outcome"),
            json!([
                "valid",
                "valid",
                "error",
                "valid",
                "error",
                "illegal",
                "unfinished",
                "summary"
            ])
        );
        assert_eq!(
            (&run.records()[0]["id"], &run.records()[2]["id"]),
            (&json!("a"), &bad)
        );
        let summary = &run.records()[7]["summary"];
        assert_eq!(
            [
                &summary["rows"],
                &summary["shortest"],
                &summary["unreadable"]
            ],
            [7, 3, 1]
        );
    }
    let run = Folder::new().feed("verify hanoi --answers -", lines);
    run.prints("a: Valid and shortest")
        .prints("line 3: Not scored")
        .prints("7 answers: 3 valid");
    Folder::new()
        .feed("verify hanoi --answers -", "id,moves\n")
        .exits(2)
        .complains("`answer`");
}

#[test]
fn a_sheet_searches_once_for_each_puzzle() {
    let plans = |rows: usize| {
        let sheet = "answer,n\n".to_owned() + &"unsolvable,3\nA>B,3\nunsolvable,4\n".repeat(rows);
        Folder::new()
            .feed("verify hanoi --answers - --explain", &sheet)
            .err
    };
    assert!(!plans(1).is_empty());
    assert_eq!(plans(5), plans(1));
}

/// What each row of a sheet of answers to the Tower of Hanoi comes to.
fn marked(sheet: &str) -> crate::support::Run {
    Folder::new().feed("verify hanoi --answers - --json", sheet)
}

#[test]
fn only_the_answer_of_a_row_is_scored() {
    let lines = r#"{"n": 1, "solution": "A>C", "answer": null}
{"n": 1, "solution": "A>C", "moves": ["A>C"], "response": "no idea"}
{"n": 1, "outcome": "unsolvable"}
{"n": 1, "solution": "A>C", "Answer": "no idea"}
{"n": 1, "solution": "A>C", "answer": ""}
{"n": 1, "Answer": "A>C", "answer": "A>B"}
{"ID": "a", "Params": {"n": 1}, "ANSWER": "A>C"}"#;
    let run = marked(lines);
    assert_eq!(
        run.column("outcome"),
        json!([
            "error",
            "error",
            "error",
            "illegal",
            "unfinished",
            "error",
            "valid",
            "summary"
        ])
    );
    assert_eq!(run.records()[6]["id"], "a");
    assert_eq!(
        marked("n,solution,answer\n1,A>C\n1,A>C,\n").column("outcome"),
        json!(["unfinished", "unfinished", "summary"])
    );
    let twice = Folder::new().feed("verify hanoi --answers -", "Answer,answer\nA>C,A>B\n");
    twice.exits(2).complains("`answer` is given twice");
    fewest(r#"verify hanoi --set n=1 '{"solution": "A>C", "answer": null}'"#).exits(2);
}

#[test]
fn a_row_has_its_true_line_and_an_open_quote_swallows_no_other() {
    let sheet = "id,n,answer\n\nann,1,\"A>C\n\nbo,1,\"A>C\"\ncy,2,\"A>B\n\"\"A>C\"\"\nB>C\"\n\n\ndi,1,\"A>C\ned,1,A>C";
    for sheet in [
        sheet.to_owned(),
        sheet.replace('\n', "\r\n"),
        sheet.replace(',', ";"),
    ] {
        let run = marked(&sheet).exits(2).prints("opens on line 3");
        assert_eq!(
            run.column("id"),
            json!(["ann", "bo", "cy", "di", "ed", null])
        );
        assert_eq!(run.column("line"), json!([3, 5, 6, 11, 12, null]));
        assert_eq!(
            run.column("outcome"),
            json!(["error", "valid", "valid", "error", "valid", "summary"])
        );
    }
}

#[test]
fn a_sheet_may_be_fenced_and_its_numbers_spelt_as_spreadsheets_do() {
    let run = marked("```csv\nn,answer\n1.00E+00,A>C&nbsp;\n１,A>C\n1.5,A>C\n```\n");
    assert_eq!(
        run.column("outcome"),
        json!(["valid", "valid", "error", "summary"])
    );
    assert_eq!(run.column("line"), json!([3, 4, 5, null]));
}

#[test]
fn a_row_that_contradicts_a_flag_is_not_scored() {
    let sheet = "id,n,answer\na,3,A>B A>C B>C\nb,2,A>B A>C B>C\nc,,A>B A>C B>C\n";
    let scored = |n| {
        Folder::new().feed(
            &format!("verify hanoi --set n={n} --answers - --json"),
            sheet,
        )
    };
    let run = scored("2").exits(2).prints("`n` differs");
    assert_eq!(
        run.column("outcome"),
        json!(["error", "valid", "valid", "summary"])
    );
    assert_eq!(
        scored("2..3").column("outcome"),
        json!(["unfinished", "valid", "error", "summary"])
    );
}

#[test]
fn an_object_with_two_lists_of_moves_is_unreadable() {
    let answer = r#"{"solution": "A>B A>C B>C", "moves": "A>C"}"#;
    let row = marked(&format!(r#"{{"n": 2, "answer": {answer}}}"#));
    assert_eq!(row.records()[0]["fault"], "unreadable");
    let alone = fewest(&format!("verify hanoi --set n=2 '{answer}' --json"));
    assert_eq!(alone.json()["fault"], "unreadable");
}
