//! Levels of peg solitaire, whose rows may be typed without what lies beside them.

use super::grid::Grid;
use super::level::{Level, board_text, split_rows};
use super::marks::TwoSigns;
use super::{Assumption, ReadLevel};
use crate::formats::import::check_cells;
use crate::language::error::Result;
use crate::language::file::{plain_form, toml_string};
use crate::{Error, Words, words};
use unicode_segmentation::UnicodeSegmentation;

pub(super) fn read(level: &Level) -> Result<ReadLevel> {
    let text = board_text(level.start, " ")?;
    let holed = with_space_as_hole(&text).filter(|_| !level.has("moves"));
    let space = words!(
        "The space among the pegs was read as the empty hole.",
        "棋子中间的空白被当作空孔。"
    );
    let space = holed.is_some().then(|| space.into());
    let text = holed.unwrap_or(text);
    let typed = Grid::parse(&text)?;
    let signs = TwoSigns::of(&typed)?;
    let is_triangle = typed.rows.len() > 2
        && (typed.rows.iter().zip(1..)).all(|(row, length)| row.len() == length);
    let redrawn = |key: &str, text: &str| -> Result<(String, Option<Assumption>)> {
        let grid = Grid::parse(text)?.map(|name| signs.plain(name));
        if is_triangle {
            let note = words!(
                "The rows were read as a triangle, with jumps in six directions.",
                "各行被读作三角形棋盘，可以朝六个方向跳。"
            );
            return Ok((triangle(key, &grid), Some(note.into())));
        }
        let (grid, note) = match grid.rows.len() {
            1 if level.has("grid") => (grid, None),
            1 => grid.unfolded()?,
            _ => aligned(grid, text)?,
        };
        Ok((grid.line(key), note))
    };
    let (mut keys, shape) = redrawn("start", &text)?;
    if !level.has("moves") {
        let start = typed.map(|name| signs.plain(name));
        if start.places("o").len() > 1 {
            start.check_has_gap()?;
        }
    }
    keys.extend(is_triangle.then_some("grid = \"hex\"\n"));
    if let Some(goal) = level.drawn_goal() {
        keys += &board_text(goal, " ")
            .and_then(|text| redrawn("goal", &text))
            .map_err(|error| error.at(goal.span))?
            .0;
    }
    let peg = signs.assumed(words!("a peg", "棋子"));
    Ok(ReadLevel::new(
        keys,
        [shape, space, peg].into_iter().flatten(),
    ))
}

/// A board that has only pegs, with `.` for the one space among them that is as wide as a hole.
/// Where there are more, some may as well be off the board.
fn with_space_as_hole(text: &str) -> Option<String> {
    let text = String::from_iter(text.chars().map(plain_form));
    let mut pegs = text
        .chars()
        .filter(|&c| !c.is_whitespace() && !"/#".contains(c));
    let peg = pegs.next().filter(|&first| pegs.all(|c| c == first))?;
    let (hole, marked) = match text.contains(&format!("{peg}{peg}")) {
        true => (format!("{peg} {peg}"), format!("{peg}.{peg}")),
        false => (format!("{peg}   {peg}"), format!("{peg} . {peg}")),
    };
    let holed = text.replacen(&hole, &marked, 1);
    (holed != text && !holed.contains(&hole)).then_some(holed)
}

fn triangle(key: &str, grid: &Grid) -> String {
    let width = grid.rows.iter().map(Vec::len).max().unwrap_or(0);
    let row = |row: &Vec<String>| " ".repeat(width - row.len()) + &row.join(" ") + "\n";
    let picture = String::from_iter(grid.rows.iter().map(row));
    format!("{key} = {}\n", toml_string(&picture))
}

/// Rows of one length, with `#` beside the short ones: as they are drawn, where spaces say how.
fn aligned(grid: Grid, text: &str) -> Result<(Grid, Option<Assumption>)> {
    let width = grid.rows.iter().map(Vec::len).max().unwrap_or(0);
    let spare = Vec::from_iter(grid.rows.iter().map(|row| width - row.len()));
    let is_ragged = spare.iter().any(|&spare| spare > 0);
    let centred = Vec::from_iter(
        (grid.rows.iter().zip(&spare))
            .map(|(row, spare)| Vec::from_iter(spare / 2..spare / 2 + row.len())),
    );
    let can_centre = spare.iter().all(|spare| spare.is_multiple_of(2));
    let is_symmetric = spare.iter().eq(spare.iter().rev());
    let centring = words!("The short rows were centred.", "较短的行已居中。");
    let Some(drawn) = drawn_columns(&grid, text)? else {
        // The arms of a cross are typed without what is beside them.
        let widens = spare.is_sorted_by(|above, below| above > below);
        if !is_ragged || !can_centre || !(widens || is_symmetric) {
            return Ok((grid.rectangular()?, None));
        }
        return Ok((placed(&grid, &centred)?, Some(centring.into())));
    };
    // A space is narrower than a sign such as 子 or ●, so it takes more than one to pass a cell.
    let indents = Vec::from_iter(drawn.iter().map(|row| row[0]));
    let is_scaled = |scale: &usize| {
        indents
            .iter()
            .zip(&spare)
            .all(|(indent, spare)| *indent == scale * spare / 2)
    };
    if !text.is_ascii() && can_centre && is_ragged && (2..=3).any(|scale| is_scaled(&scale)) {
        return Ok((placed(&grid, &centred)?, None));
    }
    // Copying often trims the first line alone.
    if can_centre && spare[0] > 0 && indents[0] == 0 && drawn[1..] == centred[1..] {
        if is_symmetric {
            return Ok((placed(&grid, &centred)?, Some(centring.into())));
        }
        return Err(unclear(words!(
            "the first row is not indented as the others are",
            "第一行的缩进与其他行不一致"
        )));
    }
    Ok((placed(&grid, &drawn)?, None))
}

/// The column of each cell, going by the spaces before it; `None` if they say nothing.
fn drawn_columns(grid: &Grid, text: &str) -> Result<Option<Vec<Vec<usize>>>> {
    let margin = |row: &str| row.len() - row.trim_start().len();
    let mut lines = Vec::from_iter(split_rows(text).filter(|row| !row.trim().is_empty()));
    // Spaces round each `/`, or before all but the line that the quotes open, are only layout.
    let is_even = grid.rows.iter().all(|row| row.len() == grid.width());
    let later = lines[1..].iter().map(|line| margin(line));
    let is_layout = lines.len() > 1
        && margin(lines[0]) == 0
        && later
            .clone()
            .all(|it| it > 0 && Some(it) == later.clone().next());
    if is_layout && (is_even || text.contains('/')) {
        lines.iter_mut().for_each(|line| *line = line.trim_start());
    }
    let offsets = |line: &&str| {
        let signs = line.graphemes(true).enumerate();
        let is_cell = |sign: &str| sign.chars().all(|c| plain_form(c) != ' ');
        Vec::from_iter(
            signs
                .filter(|(_, sign)| is_cell(sign))
                .map(|(offset, _)| offset),
        )
    };
    let offsets = Vec::from_iter(lines.iter().map(offsets));
    // Commas, bars and tabs part cells without showing where they stand.
    let has_tabs = lines.iter().any(|line| line.trim().contains('\t'));
    if has_tabs
        || !offsets
            .iter()
            .map(Vec::len)
            .eq(grid.rows.iter().map(Vec::len))
    {
        return Ok(None);
    }
    let left = offsets.iter().map(|row| row[0]).min().unwrap_or(0);
    let pitch_of = |row: &Vec<usize>| row.windows(2).map(|pair| pair[1] - pair[0]).min();
    let pitch = offsets.iter().filter_map(pitch_of).min().unwrap_or(1);
    // One row may be typed with a space between its cells, and the next without.
    let is_flush = |row: &Vec<usize>| {
        let own = pitch_of(row).unwrap_or(pitch);
        row[0] == left && own <= pitch.max(2) && row.windows(2).all(|pair| pair[1] - pair[0] == own)
    };
    if offsets.iter().all(is_flush) {
        return Ok(None);
    }
    if offsets
        .iter()
        .flatten()
        .any(|offset| !(offset - left).is_multiple_of(pitch))
    {
        return Err(unclear(words!(
            "the holes do not stand in columns",
            "各个孔没有按列对齐"
        )));
    }
    let columns = |row: &Vec<usize>| row.iter().map(|offset| (offset - left) / pitch).collect();
    Ok(Some(offsets.iter().map(columns).collect()))
}

/// Each cell in its column, and `#` elsewhere.
fn placed(grid: &Grid, columns: &[Vec<usize>]) -> Result<Grid> {
    let width = columns.iter().flatten().max().map_or(0, |last| last + 1);
    check_cells(width * columns.len())?;
    let mut rows = vec![vec!["#".to_owned(); width]; columns.len()];
    for (name, (row, index)) in grid.cells() {
        rows[row][columns[row][index]] = name.to_owned();
    }
    Ok(rows.into())
}

fn unclear(cause: Words) -> Error {
    Error::new(cause).hint(words!(
        "write `#` for every place that is off the board, so that all rows are of one length",
        "棋盘之外的位置请都写上 `#`，使各行一样长"
    ))
}
