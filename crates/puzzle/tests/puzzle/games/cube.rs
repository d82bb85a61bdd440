//! The cube: its turns against published stickers, and cubes that cannot exist.

use super::{file, level};
use crate::support::{compile, try_compile};
use fewest_puzzle::{Lang, Puzzle};

const SOLVED: &str = "UUUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";

fn start(puzzle: &Puzzle) -> String {
    puzzle.position_text(puzzle.start())
}

fn is_solved_by(puzzle: &Puzzle, moves: &str) -> bool {
    let followed = puzzle.follow(&Vec::from_iter(moves.split(' '))).unwrap();
    assert!(followed.failure.is_none(), "{moves}");
    puzzle.model().is_goal(&followed.steps.last().unwrap().to) == Ok(true)
}

/// The stickers and the solution are the example of the `kociemba` solver (muodov/kociemba).
#[test]
fn a_published_solution_solves_its_stickers() {
    let cube = level(
        "cube",
        "DRLUUBFBRBLURRLRUBLRDDFDLFUFUFFDBRDUBRUFLLFDDBFLUBLRBD",
    );
    assert!(is_solved_by(
        &cube,
        "D2 R' D' F2 B D R2 D2 R' F2 D' F2 U' B2 L2 U2 D R2 U"
    ));
    let undone = "U' R2 D' U2 L2 B2 U F2 D F2 R D2 R2 D' B' F2 D R D2";
    assert_eq!(start(&level("cube", undone)), start(&cube));
}

#[test]
fn a_pocket_cube_may_end_held_in_any_way() {
    let cube = compile(&(file("cube", "R U2 B'") + "size = 2"));
    assert_eq!(cube.model().goals.len(), 24);
    assert!(is_solved_by(&cube, "B U2 R'") && is_solved_by(&cube, "B U2 L'"));
    assert!(!is_solved_by(&cube, "B U2 L"));
}

#[test]
fn a_cube_means_the_same_however_it_is_typed() {
    let clean = start(&level("cube", "R U2 F'"));
    for scramble in [
        "RU2F'",
        "Scramble: R U2 F'",
        "Ｒ，Ｕ２，Ｆ’",
        "r u2 f'",
        "R u2 f′",
        "R U2' F F F",
    ] {
        assert_eq!(start(&level("cube", scramble)), clean, "{scramble}");
    }
    let turned = start(&compile(&(file("cube", "R") + "size = 2")));
    for stickers in [
        "UFUF RRRR FDFD DBDB LLLL UBUB",
        "Wgwgrrrrgygyybyboooowbwb",
        "白绿白绿/红红红红/绿黄绿黄/黄蓝黄蓝/橙橙橙橙/白蓝白蓝",
        "F: gygy\nU: wgwg\nR: red red red red\nD: ybyb\nL: oooo\nB: wbwb",
        "  wg\n  wg\noo gy rr wb\noo gy rr wb\n  yb\n  yb",
    ] {
        assert_eq!(start(&level("cube", stickers)), turned, "{stickers}");
    }
}

#[test]
fn an_impossible_cube_is_refused_with_the_likely_slip() {
    let with = |swaps: &[(usize, usize)]| {
        let mut stickers = Vec::from_iter(SOLVED.chars());
        swaps.iter().for_each(|&(a, b)| stickers.swap(a, b));
        String::from_iter(stickers)
    };
    for (text, cause) in [
        (with(&[(8, 9), (8, 20)]), "a corner is twisted"),
        (with(&[(7, 19)]), "an edge is flipped"),
        (with(&[(10, 19)]), "two pieces have changed places"),
        (with(&[(9, 20)]), "the piece at URF shows w, g, r"),
        (with(&[(4, 9)]), "two centres"),
        (SOLVED.replacen('R', "L", 1), "10 of `o`, 8 of `r`"),
        (SOLVED[1..].to_owned(), "there are 53 here"),
        (
            "wwwr grrr gwgg yyyy oooo bbbb".to_owned(),
            "a corner is twisted",
        ),
        ("R U3 F".to_owned(), "`U3` is not a turn"),
        ("R u F'".to_owned(), "`u` is not a turn"),
        ("R E2".to_owned(), "`E2` is not a turn"),
    ] {
        let error = try_compile(&file("cube", &text)).unwrap_err();
        assert!(
            error.cause().get(Lang::En).contains(cause),
            "{text}: {error}"
        );
    }
}

#[test]
fn no_scrambled_cube_is_taken_for_impossible() {
    let mut random = fastrand::Rng::with_seed(2);
    for size in [2, 3].repeat(5) {
        let mut turn = |_| {
            ["U", "R", "F", "D", "L", "B"][random.usize(..6)].to_owned()
                + ["", "2", "'"][random.usize(..3)]
        };
        let scramble = Vec::from_iter((0..25).map(&mut turn)).join(" ");
        let cube = compile(&format!("{}size = {size}", file("cube", &scramble)));
        assert_eq!(level("cube", &start(&cube)).model(), cube.model());
    }
}
