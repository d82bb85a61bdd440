//! Grid games through the command line: a player's two lines, and a designer's loop.

use crate::support::{Folder, fewest};
use serde_json::json;

const ICE: &str = r#"
kind = "board"
start = "@...../.$..../....#./......"
floor = "..~~../..~~~./..~~#./.....o"
moves = [{ pattern = "@ . -> . @" }, { name = "push", pattern = "@ $+ . -> . @ $+" }]
then = [{ name = "ice", pattern = "{a}:~ . -> . {a}", directions = ["same"] }]
goal_when = "count('$', 'o') == 1"
"#;

fn with_ice(more: &str) -> Folder {
    Folder::new().with("ice.toml", format!("{ICE}{more}"))
}

#[test]
fn a_player_types_two_lines_in_either_language() {
    let water = "game = '倒水'\nstart = '红 红 蓝 绿 | 蓝 绿 绿 红 | 绿 红 蓝 蓝 | |'";
    Folder::new()
        .feed("solve - --lang zh", water)
        .exits(0)
        .prints("号管倒入")
        .prints("共 7 步");
    let klotski = "game = 'klotski'\nstart = '张曹曹马/张曹曹马/黄关关赵/黄卒卒赵/卒..卒'";
    assert_eq!(
        Folder::new().feed("solve - --json", klotski).json()["length"],
        81
    );
    let full = Folder::new()
        .feed("export - --to toml", klotski)
        .exits(0)
        .out;
    assert_eq!(
        Folder::new().feed("solve - --json", &full).json()["length"],
        81
    );
    let sokoban = "game = 'sokoban'\nstart = '######/#@ $.#/######'";
    Folder::new()
        .feed("solve -", sokoban)
        .exits(0)
        .prints("## @  .  $  .o ##")
        .prints("push right");
}

#[test]
fn an_answer_without_a_mechanic_says_so_and_verifies() {
    let folder = with_ice("");
    assert_eq!(folder.run("solve ice.toml --json").json()["length"], 7);
    let answer = folder.run("solve ice.toml --without ice --json");
    assert_eq!(
        (&answer.json()["length"], &answer.json()["without"]),
        (&json!(9), &json!(["ice"]))
    );
    folder.feed("verify ice.toml -", &answer.out).exits(0);
    folder
        .run("solve ice.toml --without push --without ice")
        .exits(1);
    folder
        .run("solve ice.toml --without icy")
        .exits(2)
        .complains("did you mean `ice`?");
}

#[test]
fn a_beaten_par_comes_with_the_shorter_way() {
    let folder = with_ice("expect = [{ shortest = 9 }, { shortest = 5 }]");
    let report = folder.run("check ice.toml").exits(1).out;
    let ways = Vec::from_iter(
        report
            .lines()
            .filter_map(|line| line.trim().strip_prefix("a shorter way: ")),
    );
    assert_eq!(ways.len(), 1, "{report}");
    assert_eq!(ways[0].split(' ').count(), 7);
    folder.run(&format!("verify ice.toml {}", ways[0])).exits(0);
}

#[test]
fn analyze_says_which_mechanics_a_level_needs() {
    let folder = with_ice("");
    assert_eq!(
        folder.run("analyze ice.toml --json").json()["mechanics"],
        json!([
            { "name": "push", "needed": true, "cost_without": null },
            { "name": "ice", "needed": false, "cost_without": 9 },
        ])
    );
    folder
        .run("analyze ice.toml")
        .prints("push: needed")
        .prints("ice: not needed; 9 moves");
}

#[test]
fn mechanics_are_told_even_where_the_positions_are_too_many() {
    let folder = Folder::new().with(
        "wide.toml",
        r#"kind = "board"
        start = "a.bcde/fghijk/lmnopq"
        goal = ".a????/??????/??????"
        moves = [{ how = "step", name = "walk" }, { how = "jump", name = "hop" }]"#,
    );
    let run = folder.run("analyze wide.toml --memory 64M --json");
    let answer = run.exits(3).json();
    assert_eq!(answer["outcome"], "limit");
    let hop = json!({ "name": "hop", "needed": false, "cost_without": 1 });
    assert_eq!(answer["mechanics"][1], hop);
}

#[test]
fn generated_levels_have_their_walls_and_keep_the_floor() {
    let folder = with_ice("");
    let command = "generate ice.toml --walls 4..6 --moves 6.. --count 4 --seed 2";
    let pack = folder.run(command).exits(0).out;
    assert_eq!(folder.run(command).out, pack);
    let starts = Vec::from_iter(
        pack.lines()
            .filter(|line| line.starts_with("start"))
            .skip(1),
    );
    assert_eq!(starts.len(), 4, "{pack}");
    let floor = "..~~....~~~...~~#......o".chars();
    for start in starts {
        let cells: String = start["start".len()..]
            .matches(['.', '#', '@', '$'])
            .collect();
        assert!((4..=6).contains(&cells.matches('#').count()), "{start}");
        assert_eq!(
            (cells.matches('@').count(), cells.matches('$').count()),
            (1, 1)
        );
        assert!(
            cells
                .chars()
                .zip(floor.clone())
                .all(|(cell, floor)| cell != '#' || ".#".contains(floor)),
            "{start}"
        );
    }
    folder.feed("check -", &pack).exits(0);
    folder
        .run("generate ice.toml --walls 40..")
        .exits(2)
        .complains("room for 16");
    fewest("generate hanoi --walls 2")
        .exits(2)
        .complains("square grid");
}

#[test]
fn walls_go_into_goal_pictures_and_inside_a_frame() {
    let sokoban = "game = 'sokoban'\nstart = '######/#@   #/# $  #/#   .#/######'";
    for (command, file) in [("generate -", sokoban), ("generate crates", "")] {
        let pack = Folder::new()
            .feed(&format!("{command} --walls 2..3 --count 2"), file)
            .exits(0)
            .out;
        Folder::new()
            .feed("check -", &pack)
            .exits(0)
            .prints("2 passed");
    }
}

#[test]
fn only_explore_does_without_a_goal() {
    let file = "kind = 'board'\nstart = 'a../...'\nmoves = ['step']";
    assert_eq!(
        Folder::new().feed("explore - --json", file).json()["positions"],
        6
    );
    Folder::new()
        .feed("solve -", file)
        .exits(2)
        .complains("no goal");
}

#[test]
fn endless_consequences_are_bad_input_in_every_search() {
    let file = "kind = 'board'\nstart = 'a.../....'\nfloor = '..~~/....'\ngoal = '..../...a'\nmoves = ['step']\nthen = [{ pattern = 'a:~ .:~ -> . a' }]";
    for command in ["solve", "count", "explore", "analyze"] {
        let run = Folder::new().feed(&format!("{command} -"), file);
        run.exits(2)
            .complains("never settle")
            .complains("from the position")
            .complains("then = [");
    }
}

#[test]
fn pictures_show_the_floor_and_play_each_consequence() {
    let folder = with_ice("");
    folder.run("draw ice.toml --animate -o ice.svg").exits(0);
    let film = std::fs::read_to_string(folder.path("ice.svg")).unwrap();
    assert!(film.contains(">~ ice<") && film.contains("fill-wall"));
    folder
        .run("export ice.toml --to pddl --out task")
        .exits(2)
        .complains("`then`");
    folder
        .run("export ice.toml --to pddl --out task --without ice")
        .exits(0);
}
