//! Levels in which each cell holds one of two signs, as in Lights Out.

use super::grid::{Grid, is_gap};
use super::level::Level;
use super::{Assumption, ReadLevel};
use crate::language::error::Result;
use crate::{Error, Words, words};
use std::collections::BTreeSet;

/// The two signs of a level in which a cell is on or off.
pub(super) struct TwoSigns {
    on: &'static str,
    off: &'static str,
}

impl TwoSigns {
    pub fn of(grid: &Grid) -> Result<Self> {
        const ON: [&str; 12] = [
            "1", "x", "X", "*", "●", "⚫", "■", "亮", "子", "o", "O", "○",
        ];
        let names = grid.cells().map(|(name, _)| name);
        let signs: BTreeSet<&str> = names.filter(|&name| name != "#").collect();
        let (off, on): (Vec<&str>, Vec<&str>) = signs.iter().partition(|name| is_off(name));
        let known = |name: &str| ON.into_iter().find(|known| *known == name);
        let (on, off) = match (&on[..], &off[..]) {
            ([], [] | [_]) => (Some("o"), "."),
            ([on], [] | [_]) => (known(on), "."),
            (["O", "o"], [] | [_]) => (Some("O"), "."),
            (["○", "●"], []) => (Some("●"), "○"),
            _ => (None, "."),
        };
        on.map(|on| Self { on, off }).ok_or_else(|| {
            let signs = Vec::from_iter(signs).join(" ");
            let cause = words!(
                "it is not plain what these signs mean: {signs}",
                "看不出这些符号的含义：{signs}"
            );
            Error::new(cause).hint(words!(
                "write the letter `o` for a light or a peg, `.` for none, and `#` off the board",
                "亮着的灯或棋子请写字母 `o`，没有的写 `.`，棋盘之外写 `#`"
            ))
        })
    }

    /// `o` for on and `.` for off.
    pub fn plain(&self, name: &str) -> String {
        match name {
            _ if name == self.on => "o",
            _ if name == self.off || is_off(name) => ".",
            _ => name,
        }
        .to_owned()
    }

    /// `thing` is what a cell that is on holds.
    pub fn assumed(&self, thing: Words) -> Option<Assumption> {
        let on = self.on;
        let note = words!(
            "`{on}` was read as {thing}.",
            "`{on}` 被当作{thing}。",
            thing
        );
        (on != "o").then(|| note.into())
    }
}

fn is_off(name: &str) -> bool {
    is_gap(name) || matches!(name, "灭" | "暗")
}

pub(super) fn lights_out(level: &Level) -> Result<ReadLevel> {
    // With moves of its own, a level may have more than two colours, and is an ordinary picture.
    if level.has("moves") {
        return Ok(ReadLevel::default());
    }
    let (grid, shape) = Grid::read(level.start)?.squared()?;
    let signs = TwoSigns::of(&grid)?;
    let plain = |name: &str| signs.plain(name);
    let start = grid.map(plain);
    // Beside only one other sign, `#` may have been meant as a light.
    let holes = words!(
        "`#` was read as a cell that is off the board.",
        "`#` 被当作棋盘之外的格子。"
    );
    let holes = (start.has("#") && !(start.has(".") && start.has("o"))).then(|| holes.into());
    let assumed = [
        shape,
        signs.assumed(words!("a lit light", "亮着的灯")),
        holes,
    ];
    let keys = start.line("start") + &level.redrawn_goal(plain)?;
    Ok(ReadLevel::new(keys, assumed.into_iter().flatten()))
}
