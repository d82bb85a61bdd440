//! The cube and the pocket cube, from a scramble or from their stickers, as a board that is their net.

mod assembly;
mod stickers;

use super::colours::{self, Digits, are_alike};
use super::grid::{Grid, is_gap};
use super::level::{Level, board_text, split_rows, toml_list};
use super::{Assumption, ReadLevel};
use crate::kinds::board::cell_name;
use crate::language::error::Result;
use crate::language::file::{Data, Item, Text, keyword, plain_form};
use crate::{Error, words};
use std::collections::BTreeSet;
use stickers::{Cube, FACES};

/// The usual colour of each face. The board calls them by their first letters.
const COLOURS: [&str; 6] = ["white", "red", "green", "yellow", "orange", "blue"];
/// So many letters with no `'` or `2` among them may be stickers, of which some are missing.
const FEWEST_STICKERS: usize = 18;

pub(super) fn read(level: &Level) -> Result<ReadLevel> {
    let size = level.table.get("size").map(size).transpose()?;
    let text = String::from_iter(board_text(level.start, " ")?.chars().map(plain_sign));
    let is_heading =
        |(label, _): &(&str, &str)| keyword(label, ["scramble", "打乱", "打乱公式"]).is_some();
    let text = (text.split_once(':').filter(is_heading)).map_or(&*text, |(_, rest)| rest);
    let (cube, stickers, assumed) = match is_scramble(text) {
        true => scrambled(
            Cube {
                size: size.unwrap_or(3),
            },
            text,
        )?,
        false => copied(size, text, level.start)?,
    };
    let mut keys = net(cube, &stickers).line("start") + &moves(cube);
    if !level.has_own_goal() {
        let colours = assembly::face_colours(cube, &stickers)?;
        if !level.has("moves") {
            assembly::check_is_solvable(cube, &stickers, &colours)?;
        }
        keys += &goal(cube, &colours, level.has("moves"));
    }
    Ok(ReadLevel::new(keys, assumed))
}

fn size(item: &Item) -> Result<usize> {
    match item.plain_integer()? {
        2 => Ok(2),
        3 => Ok(3),
        other => Err(item
            .error(words!("`size` cannot be {other}", "`size` 不能是 {other}"))
            .hint(words!(
                "write 2 for the pocket cube, or 3",
                "二阶魔方请写 2，三阶请写 3"
            ))),
    }
}

fn plain_sign(c: char) -> char {
    match plain_form(c) {
        '′' | '`' | '´' | 'ʼ' => '\'',
        '²' => '2',
        other => other,
    }
}

fn is_scramble(text: &str) -> bool {
    let letters = Vec::from_iter(text.chars().filter(|c| c.is_alphabetic()));
    let is_marked = |pair: &[u8]| pair[0].is_ascii_alphabetic() && matches!(pair[1], b'\'' | b'2');
    // No one turns a face twice running, and no cube is without two like stickers in a row.
    let is_spelled_out = text.split_whitespace().all(|word| word.len() == 1)
        && letters.windows(2).all(|pair| pair[0] != pair[1])
        && !matches!(letters.len(), 24 | 54);
    text.contains(|c: char| c.is_ascii_alphabetic())
        && (letters.len() < FEWEST_STICKERS && !text.contains(':')
            || is_spelled_out
            || text.as_bytes().windows(2).any(is_marked))
}

fn usual_sticker(face: usize) -> String {
    COLOURS[face][..1].to_owned()
}

fn scrambled(cube: Cube, text: &str) -> Result<(Cube, Vec<String>, Vec<Assumption>)> {
    let mut assumed = vec![Assumption::from(words!(
        "The scramble was made with white on top and green in front: hold the cube so.",
        "打乱时白色朝上、绿色朝前，请照这样拿着魔方。"
    ))];
    // Among capitals, a small letter turns two layers. A phone makes the first letter a capital.
    let mut letters = text.chars().filter(char::is_ascii_alphabetic);
    let later = Vec::from_iter(letters.clone().skip(1));
    let is_small = later.iter().all(char::is_ascii_lowercase) && letters.any(char::is_lowercase);
    assumed.extend(is_small.then(|| {
        Assumption::from(words!(
            "Small letters were read as turns of one face.",
            "小写字母被当作只转一层。"
        ))
    }));
    let cycles = [0, 1, 2, 3, 4, 5].map(|face| cube.cycles(face));
    let mut stickers = Vec::from_iter(cube.stickers().map(|it| usual_sticker(cube.face(it))));
    for word in text.split([' ', '\n', ',', ';', '.']) {
        let turns = match is_small {
            true => turns(&word.to_ascii_uppercase()),
            false => turns(word),
        };
        let turns = turns.ok_or_else(|| {
            let cause = words!("`{word}` is not a turn of a face", "`{word}` 不是转动某一面的写法");
            Error::new(cause).hint(words!(
                "write U, R, F, D, L or B as a capital, with ' to turn back or 2 for a half turn; or give all 24 or 54 stickers",
                "请写大写的 U、R、F、D、L、B，逆时针加 '，转半圈加 2；或者写出全部 24 或 54 个贴纸"
            ))
        })?;
        for (face, quarters) in turns {
            for ring in (0..quarters).flat_map(|_| &cycles[face]) {
                ring[1..].iter().for_each(|&it| stickers.swap(ring[0], it));
            }
        }
    }
    Ok((cube, stickers, assumed))
}

/// The faces and the clockwise quarter turns of a word such as `R'` or `RU2F'`.
fn turns(mut word: &str) -> Option<Vec<(usize, usize)>> {
    let mut turns = Vec::new();
    while !word.is_empty() {
        let face = FACES.iter().position(|&face| word.starts_with(face))?;
        let marks = [("2'", 2), ("'2", 2), ("2", 2), ("'", 3), ("", 1)];
        let (mark, quarters) = marks.into_iter().find(|it| word[1..].starts_with(it.0))?;
        turns.push((face, quarters));
        word = &word[1 + mark.len()..];
    }
    Some(turns)
}

/// Stickers face by face, each perhaps after a label such as `U:`, or laid out as the net.
fn copied(
    size: Option<usize>,
    text: &str,
    start: &Item,
) -> Result<(Cube, Vec<String>, Vec<Assumption>)> {
    let (mut stickers, mut lengths, mut labels) = (Vec::new(), Vec::new(), String::new());
    for row in split_rows(text) {
        let before = stickers.len();
        for word in row
            .split([' ', ',', '|', ';'])
            .flat_map(|it| it.split_inclusive(':'))
        {
            match word.strip_suffix(':') {
                Some(label) => labels += &label.to_uppercase(),
                None if word.is_empty() => {}
                None => stickers.extend(stickers_in(word, start)?),
            }
            crate::formats::import::check_cells(stickers.len())?;
        }
        lengths.extend(Some(stickers.len() - before).filter(|&length| length > 0));
    }
    let cube = cube_of(stickers.len(), size, &lengths)?;
    let side = cube.size;
    if lengths == [vec![side; side], vec![4 * side; side], vec![side; side]].concat() {
        let mut order = Vec::from_iter(cube.stickers());
        order.sort_by_key(|&it| cube.place_in_net(it));
        stickers = in_order(order.into_iter().zip(stickers));
    } else if BTreeSet::from_iter(labels.chars()) == FACES.into() && labels.len() == FACES.len() {
        let faces = labels
            .chars()
            .filter_map(|it| FACES.iter().position(|&face| face == it));
        let order = faces.flat_map(|face| std::iter::repeat_n(face, side * side));
        stickers = in_order(order.zip(stickers));
    }
    let names = BTreeSet::from_iter(stickers.iter().cloned());
    let face_of = |name: &str| FACES.iter().position(|it| are_alike(&it.to_string(), name));
    // `r` and `b` are colours too, but `u`, `f`, `d` and `l` are only faces.
    let are_faces = names.iter().filter_map(|name| face_of(name)).count() > 3;
    let usual = |name: &String| {
        let face = match are_faces {
            true => face_of(name),
            false => COLOURS.iter().position(|colour| are_alike(colour, name)),
        };
        face.map_or_else(|| name.clone(), usual_sticker)
    };
    let note = are_faces.then(|| {
        Assumption::from(words!(
            "The faces U, R, F, D, L and B are drawn white (w), red (r), green (g), yellow (y), orange (o) and blue (b).",
            "U、R、F、D、L、B 各面依次画成白（w）、红（r）、绿（g）、黄（y）、橙（o）、蓝（b）。"
        ))
    });
    Ok((
        cube,
        stickers.iter().map(usual).collect(),
        Vec::from_iter(note),
    ))
}

fn stickers_in(word: &str, start: &Item) -> Result<Vec<String>> {
    let item = Item {
        data: Data::Text(Text::derived(&word.to_lowercase(), start.span)),
        ..start.clone()
    };
    let names = colours::read(&item, Digits::AreColours)?.0.rows.concat();
    let is_sticker = |name: &String| name == "0" || name != "#" && !is_gap(name);
    Ok(names.into_iter().filter(is_sticker).collect())
}

fn in_order(numbered: impl Iterator<Item = (usize, String)>) -> Vec<String> {
    let mut numbered = Vec::from_iter(numbered);
    numbered.sort_by_key(|&(number, _)| number);
    numbered.into_iter().map(|(_, sticker)| sticker).collect()
}

/// `lengths` are the stickers in each row of the text.
fn cube_of(count: usize, size: Option<usize>, lengths: &[usize]) -> Result<Cube> {
    let cube = Cube {
        size: size.unwrap_or(if count < 39 { 2 } else { 3 }),
    };
    let (side, wanted) = (cube.size, cube.stickers().len());
    if count == wanted {
        return Ok(cube);
    }
    let cause = words!(
        "a cube of size {side} has {wanted} stickers, and there are {count} here",
        "{side} 阶魔方有 {wanted} 个贴纸，而这里有 {count} 个"
    );
    let odd = lengths.iter().position(|it| !it.is_multiple_of(side));
    Err(Error::new(cause).hint(match odd.filter(|_| lengths.len() > 1) {
        Some(index) => words!(
            "count those in row {row}",
            "请数一数第 {row} 行",
            row = index + 1
        ),
        None => words!(
            "write them face by face in the order U R F D L B; or write a scramble, such as R U2 F'",
            "请按 U R F D L B 的顺序逐面写出；或者写打乱公式，如 R U2 F'"
        ),
    }))
}

fn net(cube: Cube, stickers: &[impl AsRef<str>]) -> Grid {
    let mut rows = vec![vec!["#".to_owned(); 4 * cube.size]; 3 * cube.size];
    for (sticker, colour) in stickers.iter().enumerate() {
        let (row, column) = cube.place_in_net(sticker);
        rows[row][column] = colour.as_ref().to_owned();
    }
    rows.into()
}

fn moves(cube: Cube) -> String {
    let cell = |sticker| {
        let (row, column) = cube.place_in_net(sticker);
        cell_name(row, column)
    };
    let turn = |(face, name)| {
        let rings = cube.cycles(face).into_iter();
        let cells = toml_list(rings.map(|ring| ring.map(cell).join(" ")));
        format!("{{ name = \"{name}\", how = \"cycle\", cells = {cells}, times = [1, 2, -1] }},")
    };
    let turns = String::from_iter(FACES.into_iter().enumerate().map(turn));
    format!("moves = [{turns}]\n")
}

/// The solved cube. Centres that no move carries away hold it in one position, and without them it
/// may end in any of 24.
fn goal(cube: Cube, colours: &[&str], may_move_centres: bool) -> String {
    let mut solved = vec![Vec::from_iter(
        cube.stickers().map(|it| colours[cube.face(it)]),
    )];
    let mut next = 0;
    while (cube.size == 2 || may_move_centres) && next < solved.len() {
        for face in 0..2 {
            let turned = cube
                .stickers()
                .map(|it| solved[next][cube.rotated(it, face)]);
            let turned = Vec::from_iter(turned);
            if !solved.contains(&turned) {
                solved.push(turned);
            }
        }
        next += 1;
    }
    match &solved[..] {
        [only] => net(cube, only).line("goal"),
        all => format!(
            "goal = {}\n",
            toml_list(all.iter().map(|it| net(cube, it).position()))
        ),
    }
}
