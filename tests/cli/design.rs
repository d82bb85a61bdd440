//! The commands for people who make puzzles: `analyze`, `generate` and `export --to dot`.

use crate::support::{Folder, fewest};
use serde_json::json;
use std::collections::BTreeSet;

/// One-way moves: left is a trap, and right reaches the goal by a step or after a detour.
const FORK: &str = "kind = 'rules'
name = 'A \"fork\" \\N &lt;'
goal_when = 'at == 3'
state = { at = { start = 0, one_of = 'range(5)' } }
moves = [
  { name = 'trap', when = 'at == 0', set = { at = '4' } },
  { name = 'on', when = 'at < 3', set = { at = 'at + 1' } },
  { name = 'skip', when = 'at == 0', set = { at = '2' } },
]";

#[test]
fn analysis_rates_first_moves_and_gives_the_exact_chance() {
    let folder = Folder::new().with("fork.toml", FORK);
    let found = folder.run("analyze fork.toml --json").exits(0).json();
    let expected = json!({
        "outcome": "complete", "positions": 5, "layers": [1, 3, 1], "goals": 1, "dead_ends": 1,
        "hardest": { "cost": 2, "count": 2, "examples": ["at=0", "at=1"] },
        "first_moves": [
            { "move": "skip", "rating": "best", "cost": 2 },
            { "move": "on", "rating": "slower", "cost": 3 },
            { "move": "trap", "rating": "fatal", "cost": null },
        ],
        "bottlenecks": [{ "cost": 1, "position": "at=2" }],
        "chance": { "numerator": "1", "denominator": "3", "approximate": 1.0 / 3.0 },
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&found[key], value, "{key}");
    }
    let report = folder.run("analyze fork.toml").exits(0);
    report
        .prints("slower  on (+1)")
        .prints("fatal   trap")
        .prints("exactly 1/3");
    folder.run("analyze fork.toml --lang zh").prints("1 个死局");
    let table = "distance,from_start,to_goal\n0,1,1\n1,3,1\n2,1,2\n";
    assert_eq!(folder.run("analyze fork.toml --csv").out, table);
}

#[test]
fn the_known_hardest_positions_are_found() {
    for (puzzle, cost) in [("english-sixteen", 47), ("eight-puzzle", 31)] {
        let found = fewest(&format!("analyze {puzzle} --json")).exits(0).json();
        let hardest = &found["hardest"];
        assert_eq!(
            (&hardest["cost"], &hardest["count"]),
            (&json!(cost), &json!(2))
        );
        assert_eq!(found["dead_ends"], 0);
    }
}

#[test]
fn an_analysis_fits_one_screen() {
    for puzzle in ["english-sixteen", "ferry", "hanoi", "bridge-and-torch"] {
        let report = fewest(&format!("analyze {puzzle}")).exits(0).out;
        assert!(report.lines().count() <= 40, "{report}");
        assert!(
            report.lines().all(|line| line.chars().count() <= 80),
            "{report}"
        );
    }
}

#[test]
fn an_unsolvable_or_unfinished_analysis_claims_no_more_than_it_knows() {
    let found = fewest("analyze missionaries --set n=4 --json")
        .exits(0)
        .json();
    assert_eq!(
        (&found["dead_ends"], &found["hardest"]),
        (&json!(11), &json!(null))
    );
    let stopped = fewest("analyze fifteen --memory 30M --json")
        .exits(3)
        .json();
    assert_eq!(
        (&stopped["outcome"], stopped.get("dead_ends")),
        (&json!("limit"), None)
    );
    assert_eq!(stopped["layers"][0], 1);
}

#[test]
fn a_generated_pack_passes_check_and_its_seed_repeats_it() {
    for case in [
        "eight-puzzle --moves 20..25 --unique",
        "hanoi --variant four-pegs --set n=5 --moves 7..9",
        "triangle-solitaire --metric piece --moves 3..5",
        "bridge-and-torch --moves 10..20",
        "crates --moves 15..",
        "water-sort --moves 4",
        "ferry-zh --moves 2..6",
    ] {
        let generate = |seed| fewest(&format!("generate {case} --count 3 --seed {seed}")).exits(0);
        let pack = generate(1).out;
        assert_eq!(generate(1).out, pack, "{case}");
        let folder = Folder::new().with("pack.toml", &pack);
        folder.run("check pack.toml").exits(0).prints("3 passed");
    }
    let pack = |seed| fewest(&format!("generate pancakes --seed {seed}")).out;
    assert_ne!(pack(1), pack(2));
}

#[test]
fn a_pack_stands_without_the_variants_that_it_came_from() {
    let shared = "kind = 'board'
goal_when = \"at('c2') == 'a' and count('k') == 0\"
moves = [{ how = 'step', pieces = ['a', 'b'] }]
variants.bare = { start = 'a../...' }
variants.rich = { start = 'ab./k..', moves = ['step', { name = 'hop', how = 'jump' }] }";
    let captures = "kind = 'board'
start = 'ooo./....'
goal = ['ooo./....', '...o/....']
moves = [{ how = 'jump', capture = true }, 'step']";
    let folder = (Folder::new().with("shared.toml", shared)).with("captures.toml", captures);
    for case in [
        "adventure --variant ice",
        "adventure --variant rows --walls 2..3",
        "shared.toml --variant bare --without hop",
        "shared.toml --variant bare --walls 1",
        "captures.toml --walls 1",
    ] {
        let pack = folder
            .run(&format!("generate {case} --count 3"))
            .exits(0)
            .out;
        let again = Folder::new().with("pack.toml", &pack);
        again.run("check pack.toml").exits(0).prints("3 passed");
        let pack = again
            .run("generate pack.toml --variant level-1 --count 1")
            .exits(0)
            .out;
        again.feed("check -", &pack).exits(0).prints("1 passed");
    }
}

#[test]
fn a_stroke_from_the_rarer_colour_is_unsolvable_by_colouring() {
    let level = format!(
        "game = 'one-stroke'\nstart = '.S.....{}'",
        "/.......".repeat(6)
    );
    let run = Folder::new().feed("solve -", &level).exits(1);
    run.prints("Unsolvable").prints("chessboard colouring");
}

#[test]
fn levels_may_lie_beyond_the_start_but_are_well_formed() {
    // No solution begins at this start, so none passes through anything that it reaches.
    fewest("generate missionaries --set n=4 --moves 3..9 --count 2").exits(0);

    let levels = fewest("generate hanoi --set n=3 --moves 1.. --count 99 --json").exits(1);
    for level in levels.records() {
        for stack in level["path"][0].as_str().unwrap().split('|') {
            assert!(stack.split_whitespace().rev().is_sorted(), "{level}");
        }
    }
    // Of 27 positions, one is the goal, and exchanging the other two pegs pairs off the rest.
    assert_eq!(levels.records().len(), 13);
    levels.complains("The range holds too few");
}

#[test]
fn with_captures_the_number_of_pieces_varies() {
    let levels = fewest("generate triangle-solitaire --moves 2..5 --count 4 --json").exits(0);
    let pegs = |level: &serde_json::Value| level["path"][0].as_str().unwrap().matches('o').count();
    let pegs = BTreeSet::from_iter(levels.records().iter().map(pegs));
    assert_eq!(pegs, [3, 4, 5, 6].into());
}

#[test]
fn the_hardest_level_is_said_to_be_proven() {
    let run = fewest("generate eight-puzzle --hardest --json").exits(0);
    let level = run.complains("Proven hardest").json();
    assert_eq!(
        (&level["cost"], &level["proven_hardest"]),
        (&json!(31), &json!(true))
    );
    let folder = Folder::new().with("level.json", level.to_string());
    folder.run("verify eight-puzzle level.json").exits(0);
}

#[test]
fn an_empty_or_malformed_range_ends_at_once() {
    let run = fewest("generate ferry --moves 8..20").exits(1);
    assert_eq!(run.complains("no level").out, "");
    for flags in ["--moves 9..3", "--moves x", "--moves -1", "--count 0"] {
        fewest(&format!("generate ferry {flags}")).exits(2);
    }
}

#[test]
fn a_dot_graph_has_distances_marks_shortest_solutions_and_keeps_text_as_text() {
    let folder = Folder::new().with("fork.toml", FORK);
    let dot = folder.run("export fork.toml --to dot").exits(0).out;
    let lines_with = |text: &str| dot.lines().filter(|line| line.contains(text)).count();
    assert!(
        dot.starts_with(r#"digraph "A \"fork\" \\N &amp;lt;" {"#),
        "{dot}"
    );
    let counts = [" -> ", "depth=", "to_goal=", "dead end", "shortest=true"].map(lines_with);
    assert_eq!(counts, [5, 5, 4, 1, 3 + 2]);
    fewest("export fifteen --to dot")
        .exits(2)
        .complains("100000");
}
