//! Levels of Klotski: a name on every cell of each block.

use super::grid::{Gaps, Grid, Places, rectangle};
use super::level::{Level, board_text, split_rows};
use super::{Assumption, ReadLevel};
use crate::language::error::Result;
use crate::language::file::{plain_form, toml_string};
use crate::{Error, Words, words};
use std::collections::BTreeMap;

/// The generals of the classic sets, whose names may be spelled across their cells. Each has the
/// forms of his surname, simplified and traditional, and then those of his given name.
const GENERALS: [(&str, &str); 10] = [
    ("曹", "操"),
    ("张張", "飞飛"),
    ("关關", "羽公"),
    ("赵趙", "云雲"),
    ("马馬", "超"),
    ("黄黃", "忠"),
    ("刘劉", "备備"),
    ("魏", "延"),
    ("吕呂", "布"),
    ("周", "瑜"),
];
const USUAL_GAPS: usize = 2;
const SOLDIERS: [&str; 2] = ["卒", "兵"];
/// What Chinese uses as English does A, B, C or 1, 2, 3.
const ORDINALS: &str = "甲乙丙丁戊己庚辛壬癸一二三四五六七八九十";

pub(super) fn read(level: &Level) -> Result<ReadLevel> {
    let (grid, shape) = rows(&board_text(level.start, " ")?)?;
    let gaps = Gaps::of(&grid, &[])?;
    let surnames = surnames(&grid);
    let sign = |name: &str| {
        surnames
            .get(name)
            .map_or_else(|| gaps.plain(name), |it| it.to_string())
    };
    let start = grid.map(sign);
    start.check_has_gap()?;
    let pieces = start.pieces();
    let (singles, blocks): (Vec<_>, Vec<_>) = (pieces.iter())
        .map(|(name, cells)| (*name, cells))
        .partition(|(name, cells)| is_single(name, cells));
    let mut assumed = Vec::from_iter(shape.into_iter().chain(gaps.assumed.clone()));
    if !surnames.is_empty() || SOLDIERS.iter().any(|name| start.has(name)) {
        check_names_are_known(&blocks)?;
    }
    if !surnames.is_empty() {
        let names = (surnames.iter())
            .map(|(given, surname)| words!("{surname}{given}", "{surname}{given}"));
        assumed.push(Assumption::from(words!(
            "Each of these names was read as one block: {names}.",
            "这些名字各被当作一个棋子：{names}。",
            names = Words::list(names)
        )));
    }
    for (name, _) in singles.iter().filter(|(name, _)| !SOLDIERS.contains(name)) {
        assumed.push(Assumption::from(words!(
            "Each `{name}` was read as a block of its own.",
            "每个 `{name}` 都被当作单独的棋子。"
        )));
    }
    let singles = Vec::from_iter(singles.iter().map(|(name, _)| toml_string(name))).join(", ");
    let goal = match level.has_own_goal() {
        true => level.redrawn_goal(sign)?,
        false => exit(&start, &blocks)?.line("goal"),
    };
    let keys = format!("singles = [{singles}]\n{}{goal}", start.line("start"));
    Ok(ReadLevel::new(keys, assumed))
}

fn rows(text: &str) -> Result<(Grid, Option<Assumption>)> {
    let grid = Grid::parse(text)?;
    // In one line, the blocks show the width: only the right one keeps them whole.
    if let Some(cells) = grid.unbroken() {
        let widths = (2..cells.len()).filter(|&width| cells.len().is_multiple_of(width));
        let mut whole = widths
            .map(|width| grid.folded(width))
            .filter(|(it, _)| has_whole_blocks(it));
        if let (false, Some((folded, note)), None) =
            (has_whole_blocks(&grid), whole.next(), whole.next())
        {
            return Ok((folded, Some(note)));
        }
    }
    grid.unfolded().or_else(|ragged| {
        let note = words!(
            "Spaces were read as empty cells, also at the end of a short row.",
            "空白被当作空格，较短的行末尾也算。"
        );
        let spaced = with_spaces_as_gaps(text).ok_or(ragged)?;
        Ok((spaced, Some(note.into())))
    })
}

/// The board, if its rows are of one length once spaces count, and it has no other gap.
fn with_spaces_as_gaps(text: &str) -> Option<Grid> {
    let rows = Vec::from_iter(split_rows(text).filter(|row| !row.trim().is_empty()));
    // A space may also stand between all the cells of a row.
    let is_space = |c| plain_form(c) == ' ';
    let is_spread = (rows.iter()).all(|row| row.chars().skip(1).step_by(2).all(is_space));
    let dotted = |row: &str| {
        String::from_iter(row.chars().step_by(1 + usize::from(is_spread))).replace(is_space, ".")
    };
    let mut grid = Grid::parse(&Vec::from_iter(rows.iter().copied().map(dotted)).join("/")).ok()?;
    // Editors drop the spaces that end a line. Copying may also trim the first line, and squeeze
    // several spaces into one, so a row that shows signs of that stays short.
    let width = grid.rows.iter().map(Vec::len).max()?;
    for (number, (cells, row)) in grid.rows.iter_mut().zip(&rows).enumerate() {
        let has_spaces = row.starts_with(is_space) || row.contains("  ");
        let is_intact = has_spaces || number > 0 && !row.contains(is_space);
        if is_intact && !text.contains('/') && width - cells.len() <= USUAL_GAPS {
            cells.resize(width, ".".to_owned());
        }
    }
    let is_column_of_gaps = |column: usize| {
        grid.rows
            .iter()
            .all(|row| row.get(column).is_none_or(|it| it == "."))
    };
    let is_sound = !Grid::parse(text)
        .ok()?
        .cells()
        .any(|(name, _)| name.contains('.'))
        && !(0..grid.width()).any(is_column_of_gaps);
    grid.rectangular()
        .ok()
        .filter(|grid| is_sound && has_whole_blocks(grid))
}

fn has_whole_blocks(grid: &Grid) -> bool {
    let is_whole = |(name, cells): (&&str, &Places)| {
        super::grid::is_gap(name) || is_single(name, cells) || rectangle(cells).is_some()
    };
    grid.pieces().iter().all(is_whole)
}

/// The surname that each given name on the board belongs to.
fn surnames(grid: &Grid) -> BTreeMap<&'static str, &'static str> {
    let present = |forms: &'static str| {
        forms
            .split_inclusive(|_| true)
            .filter(|form| grid.has(form))
    };
    let pairs = GENERALS.into_iter().flat_map(|(surname, given)| {
        let surname = present(surname).next();
        present(given).filter_map(move |given| Some((given, surname?)))
    });
    pairs.collect()
}

fn touch(a: (usize, usize), b: (usize, usize)) -> bool {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1
}

/// The soldiers share a name. So may any four blocks of which one stands apart.
fn is_single(name: &str, cells: &Places) -> bool {
    let stands_apart = |&a: &(usize, usize)| cells.iter().all(|&b| !touch(a, b));
    SOLDIERS.contains(&name) || cells.len() == 4 && cells.iter().any(stands_apart)
}

/// Where the small blocks are soldiers, or some names are spelled across their blocks, two other
/// characters side by side may be such a name too.
fn check_names_are_known(blocks: &[(&str, &Places)]) -> Result<()> {
    let lone = (blocks.iter())
        .filter(|(name, cells)| cells.len() == 1 && !name.is_ascii() && !ORDINALS.contains(name));
    let mut pairs = lone.clone().flat_map(|a| lone.clone().map(move |b| (a, b)));
    let Some(((first, _), (second, _))) = pairs.find(|(a, b)| a.1 < b.1 && touch(a.1[0], b.1[0]))
    else {
        return Ok(());
    };
    let cause = words!(
        "`{first}` and `{second}` could be one block or two",
        "`{first}` 和 `{second}` 既可能是一个棋子，也可能是两个"
    );
    Err(Error::new(cause).hint(words!(
        "write one block with one character, as {first}{first}; call blocks of one cell 卒",
        "同一个棋子请用同一个字，如 {first}{first}；只占一格的棋子请写 卒"
    )))
}

/// The goal: the one 2 by 2 block at the bottom centre.
fn exit(grid: &Grid, blocks: &[(&str, &Places)]) -> Result<Grid> {
    let squares =
        Vec::from_iter((blocks.iter()).filter(|(_, cells)| rectangle(cells) == Some((2, 2))));
    let ([(name, _)], true) = (&squares[..], grid.width().is_multiple_of(2)) else {
        let (count, width) = (squares.len(), grid.width());
        let cause = words!(
            "the goal needs one 2 by 2 block and an even number of columns; this level has {count} and {width}",
            "目标需要恰好一个 2×2 的大块，且列数为偶数；这一关有 {count} 个大块、{width} 列"
        );
        return Err(Error::new(cause).hint(words!(
            "write a block's name on every cell that it covers, or draw your own `goal`",
            "一个棋子占几格，就把它的名字写几次；或者自己画出 `goal`"
        )));
    };
    let (top, left) = (grid.rows.len() - 2, grid.width() / 2 - 1);
    let cells = [(0, 0), (0, 1), (1, 0), (1, 1)];
    Ok(grid.wanting(cells.map(|(down, right)| (*name, (top + down, left + right)))))
}
