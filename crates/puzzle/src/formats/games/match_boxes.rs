//! Levels of boxes that fall, and vanish three in a row.

use super::colours::{self, Digits};
use super::grid::{Gaps, Grid};
use super::level::Level;
use super::{Assumption, ReadLevel};
use crate::kinds::board::cell_name;
use crate::language::error::Result;
use crate::{Error, words};

const MATCH: usize = 3;

pub(super) fn read(level: &Level) -> Result<ReadLevel> {
    let (typed, mut assumed) = colours::read(level.start, Digits::AreColours)?;
    let (typed, shape) = typed.unfolded()?;
    let gaps = Gaps::of(&typed, &[])?;
    let grid = typed.map(|name| gaps.plain(name));
    let keys = grid.line("start") + &level.redrawn_goal(|name| gaps.plain(name))?;
    assumed.extend(shape.into_iter().chain(gaps.assumed));
    if level.has("then") {
        return Ok(ReadLevel::new(keys, assumed));
    }
    check_boxes_rest(&grid)?;
    for (name, cells) in grid.pieces() {
        let count = cells.len();
        assumed.extend((count < MATCH).then(|| {
            Assumption::Suspicion(words!(
                "It takes {MATCH} of a kind to vanish, and `{name}` has only {count}: is a box mistyped or missing?",
                "同类箱子要有 {MATCH} 个才能消除，而 `{name}` 只有 {count} 个：是不是写错或漏掉了箱子？"
            ))
        }));
    }
    Ok(ReadLevel::new(keys, assumed))
}

fn check_boxes_rest(grid: &Grid) -> Result<()> {
    let floats = |&(name, (row, column)): &(&str, (usize, usize))| {
        !matches!(name, "." | "#") && (grid.rows.get(row + 1)).is_some_and(|it| it[column] == ".")
    };
    let Some((name, (row, column))) = grid.cells().find(floats) else {
        return Ok(());
    };
    let cell = cell_name(row, column);
    let cause = words!(
        "the box `{name}` on {cell} floats above an empty cell",
        "{cell} 上的箱子 `{name}` 悬在空格上方"
    );
    Err(Error::new(cause).hint(words!(
        "write the rows from the top down, with the floor last, and look for a box that is missing or in the wrong column",
        "请从上往下写各行，最后一行贴着地面；再看看有没有漏写的箱子，或写错了列"
    )))
}
