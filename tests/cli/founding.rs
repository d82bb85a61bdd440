//! The ferry and English Sixteen: everything that a program written for either one would do.

use crate::support::{Folder, Run, fewest, strings};
use serde_json::json;
use std::collections::HashSet;
use std::io::{BufRead, BufReader};

#[test]
fn the_ferry_takes_seven_trips() {
    let answer = fewest("solve ferry --json").exits(0).json();
    assert_eq!(answer["outcome"], "solved");
    assert_eq!((&answer["length"], &answer["cost"]), (&json!(7), &json!(7)));
    assert_eq!(answer["moves"][0], "farmer+chicken");
    assert_eq!(answer["path"][1], "dog rice | * farmer chicken");
    assert_eq!(strings(&answer["path"]).len(), 8);
    assert!(answer.get("metric").is_none());
}

#[test]
fn the_ferry_has_two_solutions_unless_positions_may_recur() {
    let lengths = |flags| {
        fewest(&format!("list ferry --json {flags}"))
            .exits(0)
            .column("length")
    };
    assert_eq!(lengths(""), json!([7, 7]));
    assert_eq!(lengths("--max-moves 20"), json!([7, 7]));
    assert_eq!(
        lengths("--max-moves 20 --revisit no-undo"),
        json!([7, 7, 13, 13, 19, 19])
    );
    assert_eq!(
        lengths("--max-moves 20 --revisit any --limit 3"),
        json!([7, 7, 9])
    );
    fewest("list ferry")
        .prints("Solution 2, 7 moves")
        .prints("2 solutions in all");
}

#[test]
fn the_chinese_ferry_reads_as_chinese_with_both_banks_after_each_trip() {
    let run = fewest("solve ferry-zh --lang zh")
        .exits(0)
        .prints("去: 人和鸡")
        .prints("回: 人");
    assert!(
        !run.out.contains(|c: char| c.is_ascii_alphabetic()),
        "{}",
        run.out
    );
    assert!(run.out.matches("此岸").count() >= 8 && run.out.matches("对岸").count() >= 8);
}

#[test]
fn english_sixteen_takes_46_moves_first_move_first() {
    let run = fewest("solve english-sixteen")
        .exits(0)
        .prints("46 moves")
        .prints("Proven shortest");
    let place = |text| run.out.find(text).expect(text);
    assert!(place("1. ") < place("23. ") && place("23. ") < place("46. "));
    assert_eq!(
        run.out.matches(['[']).count(),
        46,
        "one piece stands out on each board"
    );
    fewest("solve english-sixteen --from '○ ○ ○ # #/○ ○ ○ # #/○ ○ . ● ●/# # ● ● ●/# # ● ● ●'")
        .prints("46 moves");
    fewest("list english-sixteen --limit 3").prints("○ jumps right, a3 to c3");
    fewest("list english-sixteen --limit 3 --lang zh").prints("○ 往右跳");
    assert_eq!(
        fewest("solve english-sixteen --json").json()["metric"],
        "move"
    );
}

#[test]
fn boards_flow_across_the_width_and_brief_has_none() {
    let lines = |columns: usize| {
        let folder = Folder::new();
        let mut command = folder.command("solve english-sixteen");
        let run = Run::from(
            command
                .env("COLUMNS", columns.to_string())
                .output()
                .unwrap(),
        );
        let boards = Vec::from_iter(run.out.lines().filter(|line| line.contains('●')));
        assert!(boards.iter().all(|line| line.chars().count() <= columns));
        boards.len()
    };
    assert!(lines(160) * 2 <= lines(60));
    let brief = fewest("solve english-sixteen --brief")
        .exits(0)
        .prints("46. ");
    assert!(brief.out.lines().count() < 55);
}

#[test]
fn a_budget_of_moves_is_met_or_proven_too_small() {
    for budget in [70, 54, 46] {
        let run = fewest(&format!(
            "solve english-sixteen --json --max-moves {budget}"
        ));
        assert_eq!(run.exits(0).json()["length"], 46);
    }
    let answer = fewest("solve english-sixteen --json --max-moves 45")
        .exits(1)
        .json();
    assert_eq!(
        (&answer["outcome"], &answer["shortest"]),
        (&json!("none_in_range"), &json!(46))
    );
    fewest("solve english-sixteen --max-moves 45")
        .exits(1)
        .prints("46 are needed");
}

#[test]
fn a_solution_of_an_exact_length_repeats_no_position() {
    for (flags, length) in [("", 54), ("", 70), ("--variant forward", 54)] {
        let run = fewest(&format!(
            "solve english-sixteen --json --exactly {length} {flags}"
        ));
        let answer = run.exits(0).json();
        assert_eq!(
            HashSet::<&str>::from_iter(strings(&answer["path"])).len(),
            length + 1
        );
        assert_eq!(answer["length"], length);
    }
    let run = fewest("solve english-sixteen --variant forward --exactly 70 --json");
    let answer = run.exits(1).prints("the longest is 58").json();
    assert_eq!(
        (&answer["outcome"], &answer["longest"]),
        (&json!("none_in_range"), &json!(58))
    );
}

#[test]
fn english_sixteen_is_counted_exactly() {
    let count = |flags| {
        fewest(&format!("count english-sixteen --json {flags}"))
            .exits(0)
            .json()
    };
    let shortest = count("");
    assert_eq!(
        (&shortest["cost"], &shortest["solutions"]),
        (&json!(46), &json!("102516"))
    );
    assert_eq!(shortest["by_length"], json!({"46": "102516"}));
    assert_eq!(
        count("--variant forward --exactly 54")["solutions"],
        "16893864"
    );
    assert_eq!(
        count("--variant forward --max-moves 70")["solutions"],
        "459498444"
    );
}

#[test]
fn forward_only_keeps_every_shortest_solution_but_not_on_the_smaller_board() {
    let table = |arguments, status| {
        let out = fewest(arguments).exits(status).out;
        Vec::from_iter(
            out.lines()
                .map(|line| Vec::from_iter(line.split_whitespace()).join(" ")),
        )
    };
    assert_eq!(
        table("count english-sixteen --all-variants", 0),
        [
            "variant outcome shortest solutions",
            "(none) solved 46 102516",
            "forward solved 46 102516",
            "over-opponents solved 46 9904",
        ]
    );
    assert_eq!(
        table("count twin-squares --set n=2..3 --all-variants", 1)[1..3],
        ["(none) 2 solved 15 52", "forward 2 unsolvable 0"]
    );
}

#[test]
fn a_closed_pipe_ends_an_endless_list_quietly() {
    let folder = Folder::new();
    let mut list = folder
        .command("list ferry --max-moves 400 --revisit any")
        .spawn()
        .unwrap();
    let head = BufReader::new(list.stdout.take().unwrap()).lines().take(10);
    assert_eq!(head.count(), 10);
    assert_eq!(Run::from(list.wait_with_output().unwrap()).exits(0).err, "");
}

#[test]
fn explore_gives_every_layer() {
    let answer = fewest("explore ferry --json").exits(0).json();
    assert_eq!(
        (&answer["outcome"], &answer["positions"]),
        (&json!("complete"), &json!(10))
    );
    assert_eq!(answer["layers"], json!([1, 1, 1, 2, 2, 1, 1, 1]));
    fewest("explore ferry").prints("10 positions");
    fewest("explore ferry --csv").prints("moves,positions\n0,1\n1,1\n2,1\n3,2\n");
}
