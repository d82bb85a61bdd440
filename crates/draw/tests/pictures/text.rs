//! Text pictures.

use crate::scenes::*;
use fewest_draw::text::{Picture, flow};
use fewest_scene::{Exit, Grid, Motion, Scene, Side, Surface};

fn flowed(panels: Vec<(String, Picture)>, columns: usize, colour: bool) -> String {
    let mut out = Vec::new();
    flow(&mut out, panels, columns, colour).unwrap();
    String::from_utf8(out).unwrap()
}

#[track_caller]
fn assert_looks(scene: &Scene, arrival: Option<Motion>, expected: &[&str]) {
    let panel = (String::new(), Picture::new(scene, arrival.as_ref()));
    let text = flowed(vec![panel], 80, false);
    assert_eq!(text.lines().collect::<Vec<_>>(), expected, "\n{text}");
}

#[test]
fn wide_characters_and_emoji_line_up() {
    let scene = board(&["卒", "x", "👩‍🌾"], "卒 x #/. 👩‍🌾 x", |_| {});
    let expected = ["   a  b  c", "1 卒  x", "2  .[👩‍🌾] x"];
    assert_looks(&scene, Some(route(&[2, 3])), &expected);
}

#[test]
fn a_moved_block_is_bracketed_whole() {
    let scene = board(&["A", "B"], ". A A/B A A", |layout| layout.blocks = true);
    assert_looks(
        &scene,
        Some(route(&[0, 1])),
        &["  a b c", "1 .[A A]", "2 B[A A]"],
    );
}

#[test]
fn walls_lines_and_hex_rows_show() {
    let walled = board(&["R"], "R ./. .", |layout| {
        layout.walls = vec![(0, 1), (1, 3)]
    });
    assert_looks(
        &walled,
        None,
        &["  a   b", "1 R | .", "     ---", "2 .   ."],
    );
    let lined = board(&["o"], "# o #/. # .", |layout| {
        layout.grid = Grid::Graph;
        layout.lines = vec![vec![0, 1], vec![0, 2], vec![1, 2]];
    });
    let expected = ["  a   b   c", "1     o", r"    /   \", "2 . ----- ."];
    assert_looks(&lined, None, &expected);
    let hex = board(&["o"], "# o/. # o", |layout| layout.grid = Grid::Hex);
    assert_looks(&hex, Some(route(&[1, 2])), &["1   o", "2 .  [o]"]);
}

#[test]
fn a_river_shows_both_banks_and_who_crossed() {
    let scene = river(&["monk", "ogre"], &[2, 0], &[1, 3], 1);
    let (from, to, load) = (0, 1, vec![1, 1]);
    let expected = [
        "near      monk×2",
        "~~~~~~~~~~~~~~~~",
        r"far  \__/ ogre×2 [monk ogre]",
    ];
    assert_looks(&scene, Some(Motion::River { from, to, load }), &expected);
}

#[test]
fn stacks_jugs_and_lists_mark_what_changed() {
    let tubes = stacks(&["r", "g"], Some(2), &[&[0], &[0, 1]]);
    let (from, to, count) = (0, 1, 1);
    let expected = ["| | [g]", "|r| |r|", "--- ---", " A   B"];
    assert_looks(
        &tubes,
        Some(Motion::Stacks {
            from,
            to,
            count,
            leaving: Vec::new(),
        }),
        &expected,
    );
    let (from, to) = (None, Some(1));
    let expected = ["A  2/5  ██░░░", "B [3/3] ███"];
    assert_looks(
        &jugs(&[(2, 5), (3, 3)]),
        Some(Motion::Jugs { from, to }),
        &expected,
    );
    let changed = vec![(0, 0), (0, 1)];
    assert_looks(
        &list("p", &[1, 0, 2], 2),
        Some(Motion::Variables { changed, tap: None }),
        &["p [1 0]2"],
    );
}

#[test]
fn pictures_flow_in_order_within_the_width() {
    let scene = board(&["人"], "人 .", |_| {});
    let panel = |number: usize| (format!("第{number}步"), Picture::new(&scene, None));
    let text = flowed((1..=3).map(panel).collect(), 20, false);
    let expected =
        "第1步      第2步\n   a  b       a  b\n1 人  .    1 人  .\n\n第3步\n   a  b\n1 人  .\n";
    assert_eq!(text, expected);
    let long = flowed((1..=1000).map(panel).collect(), 0, false);
    assert_eq!(long.matches('步').count(), 1000);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let name = "a\x1b[2J\u{9b}\u{202e}";
    let scenes = [
        board(&[name], name, |_| {}),
        river(&[name], &[1], &[0], 0),
        stacks(&[name], None, &[&[0]]),
        list(name, &[0], 1),
    ];
    let panels = scenes
        .iter()
        .map(|scene| (name.into(), Picture::new(scene, None)));
    let text = flowed(panels.collect(), 80, false);
    assert_eq!(text.matches("a\u{fffd}[2J\u{fffd}\u{fffd}").count(), 8);
    assert!(!text.contains(['\x1b', '\u{9b}', '\u{202e}']));
}

#[test]
fn colour_makes_the_moved_piece_bold() {
    let scene = board(&["○"], ". ○", |_| {});
    let panel = (String::new(), Picture::new(&scene, Some(&route(&[0, 1]))));
    assert!(flowed(vec![panel], 80, true).contains("\x1b[1m○\x1b[0m"));
}

#[test]
fn gates_stand_in_the_wall_and_say_what_they_take() {
    let scene = board(&["R"], "R .", |layout| {
        let exit = |side, cells, pieces| Exit {
            side,
            cells,
            pieces,
        };
        layout.exits = vec![
            exit(Side::Up, vec![1], Some(vec![0])),
            exit(Side::Left, vec![0], None),
        ];
    });
    let expected = ["    a b", "  # # ^ #", "1 < R . #", "  # # # #", "^ b1: R"];
    assert_looks(&scene, None, &expected);
}

#[test]
fn painted_cells_show_initials_on_their_colour() {
    let scene = board(&["red", "white"], "red white", |it| {
        it.surface = Surface::Regions
    });
    assert_looks(&scene, None, &["  a b", "1 r w"]);
    let panel = (String::new(), Picture::new(&scene, None));
    assert_eq!(
        flowed(vec![panel], 80, true).matches("\x1b[48;5;").count(),
        2
    );
}
