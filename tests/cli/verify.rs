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

#[test]
fn a_fault_is_a_broken_rule_or_text_that_cannot_be_read() {
    let score = |moves| {
        fewest(&format!("verify ferry '{moves}' --json"))
            .exits(1)
            .json()
    };
    assert_eq!(score("farmer + dog")["fault"], "rule");
    let misspelt = score("farmer + chicken, framer");
    assert_eq!(
        [
            &misspelt["outcome"],
            &misspelt["fault"],
            &misspelt["unreadable"],
            &misspelt["failed_at"]
        ],
        [
            &json!("illegal"),
            &json!("unreadable"),
            &json!("framer"),
            &json!(2)
        ]
    );
    assert_eq!(score("farmer + chicken")["fault"], json!(null));
}

#[test]
fn every_printed_answer_verifies_in_both_languages() {
    let folder = Folder::new().with("level.xsb", "; One\n#######\n#  $ .#\n#@    #\n#######\n");
    for puzzle in [
        "ferry",
        "ferry-zh",
        "jealous-couples --set n=2 --variant island",
        "guarini --metric piece",
        "crates",
        "hanoi --set n=3",
        "hanoi --set n=1 --from '| | 1'",
        "water-sort",
        "four-from-the-tap",
        "pancakes",
        "level.xsb",
        "level.xsb --metric push",
    ] {
        for command in [
            "solve",
            "solve --brief",
            "list --limit 2",
            "list --limit 2 --brief",
        ] {
            for lang in ["en", "zh"] {
                let printed = folder
                    .run(&format!("{command} {puzzle} --lang {lang}"))
                    .exits(0)
                    .out;
                let run = folder.feed(&format!("verify {puzzle} - --json"), &printed);
                let is_shortest = |score: &serde_json::Value| score["shortest"] == true;
                assert!(
                    run.status == 0 && run.records().iter().all(is_shortest),
                    "{printed}{run:?}"
                );
            }
        }
    }
    let pack = Folder::new().with("tiles", "1 2 0 3\n2 1 3 0\n0 2 1 3\n");
    let run = pack.feed("verify tiles - --json", &pack.run("solve tiles").out);
    assert_eq!(run.exits(0).column("length"), json!([1, 0, 2]));
}

#[test]
fn a_solution_that_splits_a_run_keeps_its_length() {
    let file = "kind = 'board'\nstart = 'A..'\ngoal = '..A'\nmoves = ['step']\nmetric = 'line'";
    let folder = Folder::new().with("p.toml", file);
    for command in ["solve --json", "solve --brief", "solve", "list --brief"] {
        let printed = folder.run(&format!("{command} p.toml --exactly 2")).out;
        let score = folder
            .feed("verify p.toml - --json", &printed)
            .exits(0)
            .json();
        assert_eq!(
            (&score["length"], &score["shortest"]),
            (&json!(2), &json!(false)),
            "{command}"
        );
    }
    assert_eq!(
        folder.run("verify p.toml a1-b1 b1-c1 --json").json()["length"],
        1
    );
}

#[test]
fn unsolvable_is_valid_just_when_it_is_proven() {
    fewest("verify missionaries --set n=4 unsolvable").exits(0);
    fewest("verify missionaries --set n=4 无解").exits(0);
    for flags in ["", "--json", "--lang zh"] {
        let printed = fewest(&format!("solve missionaries --set n=4 {flags}")).out;
        Folder::new()
            .feed("verify missionaries --set n=4", &printed)
            .exits(0);
    }
    let wrong = fewest("verify missionaries unsolvable --json")
        .exits(1)
        .json();
    assert_eq!(
        (&wrong["outcome"], &wrong["optimum"]),
        (&json!("illegal"), &json!(11))
    );
    let open = fewest("verify twin-squares --set n=5 unsolvable --json --timeout 0");
    assert_eq!(open.exits(3).json()["outcome"], "limit");
}

#[test]
fn the_convention_that_was_taken_is_named_and_a_flag_chooses() {
    let tiles = "verify eight-puzzle --from '1 2 3/4 . 6/7 5 8'";
    fewest(&format!("{tiles} DR")).exits(0).prints("the gap's");
    let run = fewest(&format!("{tiles} UL --json")).exits(0);
    assert_eq!(run.json()["conventions"], json!(["tile"]));
    fewest(&format!("{tiles} UL --convention gap")).exits(1);
}

#[test]
fn free_moves_are_spelt_out_and_not_counted() {
    let level = "#######\n#     #\n#   . #\n#   $ #\n#  @###\n#######\n";
    let folder = Folder::new().with("level.xsb", level);
    let counts = |answer: serde_json::Value| {
        ["length", "steps", "pushes"].map(|key| answer[key].as_u64().unwrap())
    };
    assert_eq!(
        counts(folder.run("solve level.xsb --json").json()),
        [14, 14, 5]
    );
    let solved = folder.run("solve level.xsb --metric push --json").exits(0);
    let [length, steps, pushes] = counts(solved.json());
    assert_eq!(
        (length, strings(&solved.json()["moves"]).len() as u64),
        (pushes, steps)
    );
    let score = folder
        .feed("verify level.xsb - --json", &solved.out)
        .exits(0);
    assert_eq!(counts(score.json()), [length, steps, pushes]);

    let file = "kind = 'rules'\nstate.x = { start = 0, one_of = 'range(5)' }\ngoal_when = 'x == 4'
        moves = [{ name = 'walk', when = 'x != 1', set.x = 'x + 1', free = true }, { name = 'pay', when = 'x == 1', set.x = 2 }]";
    let folder = Folder::new().with("p.toml", file);
    let solved = folder.run("solve p.toml --json").json();
    assert_eq!(solved["moves"], json!(["walk", "pay", "walk", "walk"]));
    assert_eq!(
        (&solved["length"], strings(&solved["path"]).len()),
        (&json!(1), 5)
    );
    folder
        .run("verify p.toml walk pay walk walk")
        .exits(0)
        .prints("shortest: 1 move");
    folder
        .run("verify p.toml walk pay walk")
        .exits(1)
        .prints("needs free moves");
}

#[test]
fn a_walker_also_gets_a_line_of_arrows() {
    let file = "kind = 'board'\nstart = 'A./#.'\ngoal = '../#A'\nmoves = ['step']";
    let folder = Folder::new().with("p.toml", file);
    folder.run("solve p.toml --brief").prints("\n→↓\n");
    folder.run("verify p.toml →↓").exits(0);
    assert_eq!(fewest("solve guarini --json").json().get("arrows"), None);
}

#[test]
fn a_long_answer_is_read_within_the_limits_or_left_open() {
    let file = "kind = 'board'\nstart = 'A..'\ngoal = '..A'\nmoves = ['step']";
    let folder = Folder::new()
        .with("p.toml", file)
        .with("moves.txt", "RL".repeat(400_000) + "RR");
    for (flags, limit) in [("--timeout 0", "time"), ("--memory 16M", "memory")] {
        let score = folder
            .run(&format!("verify p.toml moves.txt --json {flags}"))
            .exits(3)
            .json();
        assert_eq!(
            (&score["outcome"], &score["limit"]),
            (&json!("limit"), &json!(limit))
        );
    }
}

#[test]
fn lines_of_json_lists_are_the_moves_of_one_answer() {
    let run = Folder::new().feed(
        "verify ferry - --json",
        "[\"farmer\", \"chicken\"]\n[\"farmer\"]\n",
    );
    let score = run.json();
    assert_eq!(
        (&score["outcome"], &score["length"]),
        (&json!("unfinished"), &json!(2))
    );
}

#[test]
fn a_planner_lifts_a_block_and_sets_it_down_in_one_move() {
    let folder = Folder::new().with(
        "b.toml",
        "game = 'blocks-world'\nstart = 'a b | c -> b a c'",
    );
    let score = |answer: &str| folder.feed("verify b.toml - --json", answer).json();
    let plan = [
        "unstack b a",
        "put-down b",
        "pick-up a",
        "stack a b",
        "pick-up c",
        "stack c a",
    ];
    let numbered = (1..)
        .zip(plan)
        .map(|(number, it)| format!("{number}. ({it})\n"));
    for answer in [
        plan.map(|it| format!("({it})\n")).concat(),
        plan.map(|it| format!("({})", it.to_uppercase())).join(" "),
        plan.join(", "),
        numbered.collect(),
        json!(plan.map(|it| format!("({it})"))).to_string(),
        plan.map(|it| format!("({it})\n")).concat() + "; cost = 6 (unit cost)",
        "My plan:\n[PLAN]\n(unstack b a)\n(put-down b)\n(pick-up a)\n(stack a b)\n(pick-up c)\n(stack c a)\n[PLAN END]".into(),
        "unstack(b, a), putdown(b), pickup(a), stack(a, b), pickup(c), stack(c, a)".into(),
        "unstack the b block from on top of the a block\nput down the b block\npick up the a block\n\
         stack the a block on top of the b block\npick up the c block\n\
         stack the c block on top of the a block\n[PLAN END]"
            .into(),
    ] {
        let score = score(&answer);
        assert_eq!((&score["shortest"], &score["length"]), (&json!(true), &json!(3)), "{score}");
    }
    for (answer, why) in [
        ("(unstack b c)\n(put-down b)", "b lies on a, not on c"),
        ("(pick-up b)\n(stack b c)", "b lies on a, not on table"),
        ("(unstack b a)\n(stack c b)", "the hand holds b, not c"),
        (
            "(unstack b a)\n(pick-up a)\n(stack a c)",
            "b is picked up, and not put down",
        ),
    ] {
        let score = score(answer);
        assert_eq!(score["fault"], "rule", "{score}");
        assert!(score["reason"].as_str().unwrap().contains(why), "{score}");
    }
}
