//! Whether a real cube can have these stickers and be solved, and which colour belongs on each face.
//!
//! It can if each piece is there once, the corners' twists add up to whole turns, the edges' flips
//! do too, and corners and edges are permuted with the same parity (Singmaster, "Notes on Rubik's
//! Magic Cube"). A pocket cube has only corners.

use super::stickers::{Cube, FACES};
use crate::language::error::Result;
use crate::{Error, Words, words};
use std::collections::{BTreeMap, BTreeSet};

/// The colour of each face when the cube is solved. A pocket cube may then be held in any way.
pub(super) fn face_colours(cube: Cube, stickers: &[String]) -> Result<Vec<&str>> {
    check_counts(cube, stickers)?;
    let colours = match cube.pieces(1) {
        centres if centres.is_empty() => colours_by_corners(cube, stickers)?,
        _ => Vec::from_iter((stickers.chunks(9)).map(|face| face[4].as_str())),
    };
    if BTreeSet::from_iter(&colours).len() < FACES.len() {
        let cause = words!("two centres have the same colour", "有两个中心块颜色相同");
        return Err(impossible(cause, misread()));
    }
    Ok(colours)
}

fn impossible(why: Words, hint: Words) -> Error {
    let cause = words!(
        "this cube cannot be solved: {why}",
        "这个魔方无法还原：{why}",
        why
    );
    Error::new(cause).hint(hint)
}

fn misread() -> Words {
    words!(
        "look for a misread sticker or a face that is turned round. The order is U R F D L B, each row by row: U with the back at the top, D with the front at the top, and the others upright",
        "请找找有没有看错的贴纸，或方向转错的面。顺序是 U R F D L B，每一面逐行写：U 面以后侧为上，D 面以前侧为上，其余各面正着看"
    )
}

fn check_counts(cube: Cube, stickers: &[String]) -> Result<()> {
    let (mut counts, each) = (BTreeMap::new(), cube.size.pow(2));
    for colour in stickers {
        *counts.entry(colour).or_insert(0) += 1;
    }
    counts.retain(|_, count| *count != each);
    if counts.is_empty() {
        return Ok(());
    }
    let count = |(name, count)| words!("{count} of `{name}`", "`{name}` 有 {count} 个");
    let cause = words!(
        "each colour has {each} stickers, and here there are {counts}",
        "每种颜色应有 {each} 个贴纸，而这里 {counts}",
        counts = Words::list(counts.into_iter().map(count))
    );
    Err(impossible(
        cause,
        words!(
            "look for a sticker that was taken for another colour, as red and orange often are",
            "请找找哪个贴纸的颜色看错了，红色和橙色最容易混淆"
        ),
    ))
}

/// One corner gives three faces, and opposite each is the colour that shares the fewest corners with it.
fn colours_by_corners(cube: Cube, stickers: &[String]) -> Result<Vec<&str>> {
    let corners = cube.pieces(3);
    let mut colours = vec![""; FACES.len()];
    for &sticker in &corners[0] {
        let (face, own) = (cube.face(sticker), &stickers[sticker]);
        let meetings = |other: &&String| {
            let has =
                |corner: &Vec<usize>, it: &String| corner.iter().any(|&at| stickers[at] == *it);
            (corners.iter().filter(|it| has(it, own) && has(it, other))).count()
        };
        colours[face] = own;
        colours[(face + 3) % 6] = stickers.iter().min_by_key(meetings).unwrap_or(own);
    }
    match BTreeSet::from_iter(&colours).len() == FACES.len() {
        true => Ok(colours),
        false => Err(impossible(
            words!(
                "its corners do not agree on which colours are opposite",
                "从各个角块看不出哪两种颜色相对"
            ),
            misread(),
        )),
    }
}

/// `colours` are those of [`face_colours`].
pub(super) fn check_is_solvable(cube: Cube, stickers: &[String], colours: &[&str]) -> Result<()> {
    let corners = Arrangement::of(cube, 3, stickers, colours)?;
    let edges = Arrangement::of(cube, 2, stickers, colours)?;
    let (cause, pieces) = if !corners.twist.is_multiple_of(3) {
        (
            words!(
                "a corner is twisted in its place",
                "有一个角块在原位被拧转了"
            ),
            words!("three stickers of each corner", "每个角块的三个贴纸"),
        )
    } else if !edges.twist.is_multiple_of(2) {
        (
            words!(
                "an edge is flipped in its place",
                "有一个棱块在原位被翻转了"
            ),
            words!("two stickers of each edge", "每个棱块的两个贴纸"),
        )
    } else if !edges.homes.is_empty() && corners.is_odd() != edges.is_odd() {
        (
            words!("two pieces have changed places", "有两个块互换了位置"),
            words!("pieces that look alike", "颜色相近的块"),
        )
    } else {
        return Ok(());
    };
    Err(impossible(
        cause,
        words!(
            "check the {pieces}; if they are copied rightly, the cube was put together wrongly, and the piece must be set right by hand",
            "请核对{pieces}；如果抄写无误，那就是魔方装错了，需要用手把那一块装正",
            pieces
        ),
    ))
}

/// The corners, or the edges.
struct Arrangement {
    /// For each place, the place where its piece belongs.
    homes: Vec<usize>,
    twist: usize,
}

impl Arrangement {
    fn of(cube: Cube, sides: usize, stickers: &[String], colours: &[&str]) -> Result<Self> {
        let places = cube.pieces(sides);
        let (mut homes, mut twist) = (Vec::new(), 0);
        let name =
            |place: &[usize]| String::from_iter(place.iter().map(|&it| FACES[cube.face(it)]));
        for place in &places {
            let shown = Vec::from_iter(place.iter().map(|&it| stickers[it].as_str()));
            let is_piece = |&(home, turn): &(usize, usize)| {
                let own = places[home].iter().map(|&it| colours[cube.face(it)]);
                own.eq(shown.iter().cycle().skip(turn).take(sides).copied())
            };
            let mut ways = (0..places.len()).flat_map(|home| (0..sides).map(move |it| (home, it)));
            let (at, shown_text) = (name(place), shown.join(", "));
            let Some((home, turn)) = ways.find(is_piece) else {
                let cause = words!(
                    "the piece at {at} shows {shown_text}, and no piece of it has these in this order",
                    "{at} 位置的块是 {shown_text}，而魔方上没有颜色这样排列的块"
                );
                return Err(impossible(cause, misread()));
            };
            if let Some(first) = homes.iter().position(|&other| other == home) {
                let first = name(&places[first]);
                let cause = words!(
                    "the piece {shown_text} is both at {first} and at {at}",
                    "{shown_text} 这一块同时出现在 {first} 和 {at} 两个位置"
                );
                return Err(impossible(cause, misread()));
            }
            homes.push(home);
            twist += turn;
        }
        Ok(Self { homes, twist })
    }

    fn is_odd(&self) -> bool {
        let later_and_less = |(index, home): (usize, &usize)| {
            self.homes[index..].iter().filter(|it| *it < home).count()
        };
        self.homes
            .iter()
            .enumerate()
            .map(later_and_less)
            .sum::<usize>()
            % 2
            == 1
    }
}
