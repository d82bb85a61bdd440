//! PuzzleScript games through the command line.

use crate::support::Folder;
use crate::tasks::{scored, tasks};
use serde_json::json;

/// The player leaves a trail that nothing reads, and each seed sprouts before the first key.
pub const GAME: &str = "title Cellar <&>
run_rules_on_level_start
OBJECTS
Background .
#102030
Target O
yellow
Trail
#aabbcc
Wall #
brown
Player P
white
Crate *
orange
Seed S
green
COLLISIONLAYERS
Background
Trail
Target
Player, Wall, Crate, Seed
RULES
[ > Player | Crate ] -> [ > Player | > Crate ]
[ action Player | Crate ] -> [ Crate | Player ]
[ Seed ] -> [ Crate ]
[ > Player ] -> [ > Player Trail ]
WINCONDITIONS
all Target on Crate
LEVELS
message One (of three
(fewest: shortest = 3)
P.S.O

(fewest: shortest = 3, solutions = 1)
(fewest: without = 'line 25', shortest = 'unsolvable')
O.P*#

*.PO
";

pub fn folder() -> Folder {
    Folder::new().with("game.txt", GAME)
}

#[test]
fn each_board_is_a_variant_and_answers_read_back() {
    let folder = folder();
    let lengths = folder.run("solve game.txt --json").column("length");
    assert_eq!(lengths, json!([3, 3, 4]));
    let printed = folder.run("solve game.txt --variant 2").exits(0).out;
    for answer in [
        &*printed,
        "XLL",
        "x2l",
        "X←←",
        "action, left twice",
        "动作，向左，向左",
    ] {
        (folder.feed("verify game.txt --variant 2 -", answer)).prints("Valid and shortest");
    }
    // The first key walks into the edge.
    (folder.run("verify game.txt --variant 2 UXLL")).prints("1 more than the shortest");
}

#[test]
fn comments_above_a_board_are_claims() {
    folder().run("check game.txt").exits(0).prints("3 passed");
    let changed = |to| Folder::new().with("game.txt", GAME.replacen("shortest = 3", to, 1));
    (changed("shortest = 4").run("check game.txt"))
        .exits(1)
        .prints("game.txt:32");
    (changed("shortst = 3").run("check game.txt"))
        .exits(2)
        .complains("game.txt:32:10");
}

#[test]
fn analyze_names_rules_by_line_and_opens_the_level_anew_without_each() {
    let run = folder().run("analyze game.txt --variant 1").exits(0);
    let run = run.prints("line 24: needed").prints("line 25: not needed");
    assert!(!run.out.contains("line 27"), "{}", run.out);
    (folder().run("solve game.txt --variant 1 --without 26")).prints("Unsolvable");
}

#[test]
fn what_nothing_reads_is_drawn_but_is_no_part_of_a_position() {
    let bare = GAME.replace("[ > Player ] -> [ > Player Trail ]", "");
    let positions = |game| {
        Folder::new()
            .feed("explore - --variant 1 --json", game)
            .json()["positions"]
            .clone()
    };
    assert_eq!(positions(GAME), positions(&bare));
    let folder = folder();
    let path = &folder.run("solve game.txt --variant 1 --json").json()["path"];
    assert_eq!(path[1], "(Background+Trail)P*.O");
    let from = format!(
        "solve game.txt --variant 1 --json --from {}",
        path[1].as_str().unwrap()
    );
    assert_eq!(folder.run(&from).json()["path"][1], path[2]);
    folder
        .run("draw game.txt --variant 1 --from (Background+Trail)P*.O -o out.svg")
        .exits(0);
    let svg = std::fs::read_to_string(folder.path("out.svg")).unwrap();
    roxmltree::Document::parse(&svg).unwrap();
    assert!(svg.contains("#aabbcc") && svg.contains("#102030"), "{svg}");
}

#[test]
fn chance_and_other_forms_are_refused() {
    let random = Folder::new().with("game.txt", GAME.replace("[ Seed ]", "random [ Seed ]"));
    random
        .run("solve game.txt")
        .exits(2)
        .complains("game.txt:26:1");
    random
        .run("solve game.txt --lang zh")
        .exits(2)
        .complains("随机");
    for form in ["toml", "pddl --variant 1 --out task"] {
        (folder().run(&format!("export game.txt --to {form}")))
            .exits(2)
            .complains("cannot be written");
    }
}

#[test]
fn new_levels_are_a_game_with_the_same_walls_and_its_own_claims() {
    let room = GAME.split("message One").next().unwrap().to_owned() + "..#..\n.*#..\n..#.S\nPO#..";
    for flags in ["", "--without 25 --unique"] {
        let command = format!("generate - --moves 2..4 --count 6 {flags}");
        let pack = Folder::new().feed(&command, &room).exits(0).out;
        Folder::new()
            .feed("check -", &pack)
            .exits(0)
            .prints("6 passed");
        for length in 2..=4 {
            assert_eq!(
                pack.matches(&format!("shortest = {length}")).count(),
                2,
                "{pack}"
            );
        }
        let rows = pack
            .split("LEVELS")
            .nth(1)
            .unwrap()
            .lines()
            .filter(|row| row.len() == 5);
        let beyond = Vec::from_iter(rows.map(|row| &row[2..]));
        assert_eq!(beyond, ["#..", "#..", "#.S", "#.."].repeat(6));
    }
}

#[test]
fn tasks_begin_with_the_games_own_levels_and_give_no_answer_away() {
    let folder = folder();
    let own = tasks(&folder, "game.txt --count 3");
    assert_eq!(
        Vec::from_iter(own.iter().map(|task| &task["start"])),
        ["P.*.O", "O.P*#", "*.PO"]
    );
    let made = tasks(
        &folder,
        "game.txt --variant 2 --without 27 --count 3 --lang zh",
    );
    assert!(made[0]["level"].is_null() && made[1]["level"].is_string());
    let prompt = made[1]["prompt"].as_str().unwrap();
    assert!(
        prompt.contains("[ action Player | Crate ]") && prompt.contains("* = Crate"),
        "{prompt}"
    );
    assert!(
        !prompt.contains("Player Trail") && !prompt.contains("shortest"),
        "{prompt}"
    );
    let trusted = scored(&folder, "game.txt", &made, |_| ()).exits(0);
    assert_eq!(
        (trusted.column("shortest"), &*trusted.err),
        (json!([true, true, true, null]), "")
    );
    let searched = scored(&folder, "game.txt", &made, |task| {
        task["optimum"] = json!(99)
    });
    assert_eq!(searched.out, trusted.out);
}
