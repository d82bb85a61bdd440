//! Benchmarks: `generate --tasks`, and its lines in `verify --answers`.

use crate::support::{Folder, Run, strings};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const CARS: &str = "game = 'rush-hour'\nstart = 'AA...O/P..Q.O/PXXQ.O/P..Q../B...CC/B.RRR.'";

pub fn tasks(folder: &Folder, arguments: &str) -> Vec<Value> {
    let run = folder.run(&format!("generate {arguments} --tasks"));
    let line = |line| serde_json::from_str(line).unwrap();
    run.exits(0).out.lines().map(line).collect()
}

/// Scores each task with its own solution as the answer, after `change`.
pub fn scored(
    folder: &Folder,
    arguments: &str,
    tasks: &[Value],
    change: impl Fn(&mut Value),
) -> Run {
    let line = |task: &Value| {
        let mut task = task.clone();
        let moves = strings(&task["solution"]).join("\n");
        task["answer"] = format!("<answer>\n{moves}\n</answer>").into();
        change(&mut task);
        format!("{task}\n")
    };
    let lines = String::from_iter(tasks.iter().map(line));
    std::fs::write(folder.path("answers.jsonl"), lines).unwrap();
    folder.run(&format!(
        "verify {arguments} --answers answers.jsonl --json --explain"
    ))
}

fn tally(tasks: &[Value], key: impl Fn(&Value) -> &Value) -> Vec<(u64, usize)> {
    let mut counts = BTreeMap::new();
    for task in tasks {
        *counts.entry(key(task).as_u64().unwrap()).or_default() += 1;
    }
    counts.into_iter().collect()
}

fn text<'a>(task: &'a Value, key: &str) -> &'a str {
    task[key].as_str().unwrap()
}

#[test]
fn tasks_of_every_kind_are_scored_with_no_search_and_a_search_agrees() {
    let folder = Folder::new().with("cars.toml", CARS);
    for (puzzle, flags) in [
        ("ferry", "--lang zh"),
        ("decanting", ""),
        ("pancakes", "--moves 2..4"),
        ("water-sort", ""),
        ("table", "--unique"),
        ("cars.toml", "--moves 2..6 --metric move"),
        ("robot-pack", "--variant first --walls 1..2"),
    ] {
        let made = tasks(&folder, &format!("{puzzle} {flags} --count 3"));
        let trusted = scored(&folder, puzzle, &made, |_| ()).exits(0);
        assert_eq!(trusted.err, "", "{puzzle}");
        assert_eq!(trusted.column("shortest"), json!([true, true, true, null]));
        let searched = scored(&folder, puzzle, &made, |task| task["optimum"] = json!(99));
        assert_ne!(searched.err, "", "{puzzle}");
        assert_eq!(searched.out, trusted.out);
    }
}

#[test]
fn an_optimum_is_not_trusted_under_other_rules() {
    let rules = "kind = 'stacks'\nstart = [[3, 2, 1], [], []]\ngoal = [[], [], [3, 2, 1]]\n";
    let strict = format!("{rules}allow = 'height == 0 or piece < top'");
    let folder = Folder::new()
        .with("strict.toml", strict)
        .with("lax.toml", rules);
    let made = tasks(&folder, "strict.toml --moves 7 --count 2");
    let run = scored(&folder, "lax.toml", &made, |_| ());
    assert_eq!(run.column("shortest"), json!([false, false, null]));
}

#[test]
fn an_answer_is_held_to_the_convention_of_its_task() {
    let folder = Folder::new();
    let made = tasks(&folder, "hanoi --set n=2 --moves 3 --count 1");
    assert_eq!(made[0]["convention"], "from-1");
    let outcome = |flags: &str, [a, b, c]: [&str; 3], convention: Value| {
        let run = scored(&folder, &format!("hanoi {flags}"), &made, |task| {
            let moves = strings(&task["solution"]).join(", ");
            task["answer"] = (moves.replace('A', a).replace('B', b).replace('C', c)).into();
            task["convention"] = convention.clone();
        });
        run.column("outcome")[0].clone()
    };
    let (from_0, from_1) = (["0", "1", "2"], ["1", "2", "3"]);
    assert_eq!(outcome("", from_1, json!("from-1")), "valid");
    assert_eq!(outcome("", from_0, json!("from-1")), "illegal");
    assert_eq!(outcome("", from_0, Value::Null), "valid");
    assert_eq!(
        outcome("--convention from-0", from_0, json!("from-1")),
        "error"
    );
    assert_eq!(outcome("", from_1, json!("from-2")), "error");
}

#[test]
fn sizes_share_the_count_and_make_up_for_one_another() {
    let folder = Folder::new();
    let sizes = |flags| tally(&tasks(&folder, flags), |task| &task["params"]["n"]);
    assert_eq!(
        sizes("hanoi --set n=3..5 --count 9"),
        [(3, 3), (4, 3), (5, 3)]
    );
    assert_eq!(
        sizes("hanoi --set n=2..4 --moves 4.. --count 4"),
        [(3, 2), (4, 2)]
    );
    folder
        .run("generate hanoi --set n=1..2 --tasks --count 50")
        .exits(1)
        .complains("too few");
}

#[test]
fn tubes_look_like_the_start_and_each_length_has_its_share() {
    let five = "game = 'water-sort'\nstart = 'a b c d | e a b c | d e a b | c d e a | b c d e | |'";
    let folder = Folder::new().with("five.toml", five);
    for (puzzle, least, tubes) in [("water-sort", 6, 3), ("five.toml", 11, 5)] {
        let made = tasks(
            &folder,
            &format!("{puzzle} --moves {least}..{} --count 40", least + 3),
        );
        let lengths = Vec::from_iter((least..least + 4).map(|length| (length, 10)));
        assert_eq!(tally(&made, |task| &task["optimum"]), lengths);
        for task in &made {
            let heights = text(task, "start")
                .split('|')
                .map(|it| it.split_whitespace().count());
            assert_eq!(
                Vec::from_iter(heights),
                [vec![4; tubes], vec![0; 2]].concat()
            );
        }
    }
}

#[test]
fn levels_with_new_walls_are_spread_evenly_too() {
    let folder = Folder::new().with(
        "room.toml",
        "game = 'sokoban'\nstart = '#######/#@    #/# $   #/#    .#/#######'",
    );
    let made = tasks(&folder, "room.toml --walls 1..3 --moves 2..5 --count 12");
    assert_eq!(
        tally(&made, |task| &task["optimum"]),
        [(2, 3), (3, 3), (4, 3), (5, 3)]
    );
    (folder.run("generate eight-puzzle --walls 1..2"))
        .exits(2)
        .complains("every empty cell");
}

#[test]
fn cars_and_goals_vary_and_a_level_is_a_file_of_its_own() {
    let folder = Folder::new().with("cars.toml", CARS);
    for (puzzle, key) in [("cars.toml", "start ="), ("table", "goal =")] {
        let made = tasks(&folder, &format!("{puzzle} --moves 4..7 --count 12"));
        assert_eq!(
            tally(&made, |task| &task["optimum"]),
            [(4, 3), (5, 3), (6, 3), (7, 3)]
        );
        let layout = |task| {
            let line = text(task, "level").lines().find(|it| it.starts_with(key));
            let mut signs = Vec::from_iter(line.unwrap().chars());
            if puzzle != "table" {
                signs.sort_unstable();
            }
            signs
        };
        assert!(
            BTreeSet::from_iter(made.iter().map(layout)).len() > 6,
            "{puzzle}"
        );
        let solved = folder
            .feed("solve - --json", text(&made[11], "level"))
            .json();
        assert_eq!(
            (&solved["cost"], &solved["path"][0]),
            (&json!(7), &made[11]["start"])
        );
        assert_eq!(
            made,
            tasks(&folder, &format!("{puzzle} --moves 4..7 --count 12"))
        );
    }
}

#[test]
fn a_prompt_has_the_rules_of_its_own_case() {
    let folder = Folder::new();
    let prompt =
        |flags: &str| text(&tasks(&folder, &format!("{flags} --count 1"))[0], "prompt").to_owned();
    let cyclic = prompt("hanoi --set n=3 --variant cyclic");
    assert!(cyclic.contains("target == (source + 1) % 3") && cyclic.contains("`source` is"));
    assert!(
        cyclic.contains("A: (empty)\n  B: 3 2 1\n  C: (empty)"),
        "{cyclic}"
    );
    let ice = "kind = 'board'\nstart = '@...'\nfloor = '.~..'\ngoal = '...@'\nmoves = ['step']\n\
               then = [{ name = 'ice', pattern = '{a}:~ . -> . {a}', directions = ['same'] }]";
    std::fs::write(folder.path("ice.toml"), ice).unwrap();
    assert!(prompt("ice.toml").contains("{a}:~ . -> . {a}"));
    assert!(!prompt("ice.toml --without ice").contains("Consequence"));
    assert!(prompt("water-sort --lang zh").contains("只能倒入空管"));
}
