//! Levels of Flood-It and Kami: a colour on every cell.

use super::colours::{self, Digits};
use super::grid::{Grid, is_gap};
use super::level::Level;
use super::{Assumption, ReadLevel};
use crate::kinds::board::cell_name;
use crate::language::error::Result;
use crate::{Error, words};

/// Where colours have so many cells on average, one with a single cell is likely a slip.
const CROWD: usize = 10;

pub(super) fn flood_it(level: &Level) -> Result<ReadLevel> {
    read(level, Grid::squared)
}

pub(super) fn kami(level: &Level) -> Result<ReadLevel> {
    read(level, Grid::unfolded)
}

fn read(
    level: &Level,
    shaped: fn(Grid) -> Result<(Grid, Option<Assumption>)>,
) -> Result<ReadLevel> {
    let (typed, mut assumed) = colours::read(level.start, Digits::AreColours)?;
    let typed = typed.rectangular().map_err(|error| {
        error.hint(words!(
            "look for a cell that is missing or doubled; `#` is one that is not part of the board",
            "请找找漏写或多写的格子；不属于棋盘的格子请写 `#`"
        ))
    })?;
    let (grid, shape) = shaped(typed)?;
    assumed.extend(shape);
    let is_blank = |name: &str| name == "?" || is_gap(name) && name != "0";
    if let Some((name, (row, column))) = grid.cells().find(|(name, _)| is_blank(name)) {
        let cell = cell_name(row, column);
        let cause = words!(
            "{cell} has `{name}`, and every cell needs a colour",
            "{cell} 是 `{name}`，而每一格都需要有颜色"
        );
        return Err(Error::new(cause).hint(words!(
            "write its colour, or `#` if it is not part of the board",
            "请写上它的颜色；如果它不属于棋盘，请写 `#`"
        )));
    }
    let colours = grid.pieces();
    let is_crowded = grid.cells().count() >= CROWD * colours.len();
    for (name, cells) in colours.iter().filter(|_| is_crowded) {
        if let [(row, column)] = cells[..] {
            let cell = cell_name(row, column);
            assumed.push(Assumption::from(words!(
                "`{name}`, which only {cell} has, was read as a colour of its own.",
                "只出现在 {cell} 的 `{name}` 被当作单独的一种颜色。"
            )));
        }
    }
    Ok(ReadLevel::new(grid.line("start"), assumed))
}
