//! Levels with one walker among walls: one stroke, the paint maze and the ice maze.

use super::grid::{Grid, is_gap};
use super::level::{Level, board_text, split_rows};
use super::{Assumption, ReadLevel};
use crate::language::error::Result;
use crate::language::file::plain_form;
use crate::{Error, Words, words};
use std::collections::BTreeSet;

/// Longer glides make too many ground moves, and are left to the game's consequence.
const MOST_GROUND_SIDE: usize = 32;

/// `S` for the walker, `E` for its end, `#` for a wall and `.` for an open cell.
fn usual_sign(name: &str) -> &str {
    match name {
        "s" | "@" | "起" | "人" | "球" => "S",
        "e" | "终" => "E",
        "x" | "X" | "墙" | "石" | "■" => "#",
        "o" | "O" => ".",
        _ if is_gap(name) => ".",
        _ => name,
    }
}

/// The level in the usual signs. `signs` says what they are in this game.
fn maze(level: &Level, signs: &Words) -> Result<(Grid, Vec<Assumption>)> {
    let text = board_text(level.start, " ")?;
    let is_space = |c| plain_form(c) == ' ';
    let is_open = |name: &&str| usual_sign(name) == ".";
    let typed = Grid::parse(&text)?;
    // A maze that has no sign for an open cell is drawn with spaces, between walls.
    let is_spaced = !typed.cells().any(|(name, _)| is_open(&name))
        && split_rows(&text).all(|row| row.trim().chars().next().is_none_or(|c| c == '#'))
        && split_rows(&text).any(|row| row.trim().contains("##"))
        && split_rows(&text).any(|row| row.trim().contains(is_space));
    let (typed, shape) = match is_spaced {
        true => {
            let rows = split_rows(&text).map(|row| row.trim().replace(is_space, "."));
            let note = words!("Spaces were read as empty cells.", "空白被当作空格。");
            let grid = Grid::parse(&Vec::from_iter(rows).join("/"))?;
            (grid.rectangular()?, Some(note.into()))
        }
        false => typed.unfolded()?,
    };
    // With `o` for the cells to pass, `.` is what people draw round them.
    let open = BTreeSet::from_iter(typed.cells().map(|(name, _)| name).filter(is_open));
    if let [one, other, ..] = Vec::from_iter(open)[..] {
        let cause = words!(
            "`{one}` and `{other}` could both be cells to pass, or one of them a wall",
            "`{one}` 和 `{other}` 可能都是要经过的格子，也可能其中一种是墙"
        );
        return Err(Error::new(cause).hint(signs.clone()));
    }
    let grid = typed.map(|name| usual_sign(name).to_owned());
    Ok((grid, Vec::from_iter(shape)))
}

pub(super) fn one_stroke(level: &Level) -> Result<ReadLevel> {
    let signs = words!(
        "`.` is a cell to pass, `#` a wall, and `E` the end if that is fixed",
        "`.` 是要经过的格子，`#` 是墙；如果终点固定，请写 `E`"
    );
    let (grid, assumed) = maze(level, &signs)?;
    let ends = grid.places("E");
    let has_stranger = grid.pieces().keys().any(|name| !matches!(*name, "S" | "E"));
    if grid.places("S").len() != 1 || ends.len() > 1 || has_stranger {
        let cause = words!(
            "a level has one `S`, where the stroke begins, and otherwise `.` and `#`",
            "关卡里应当恰好有一个起点 `S`，其余是 `.` 和 `#`"
        );
        return Err(Error::new(cause).hint(signs));
    }
    let end = ends.first().map(|(row, column)| {
        format!("goal_when = \"count('.') == 0 and at({row}, {column}) == 'S'\"\n")
    });
    let start = grid.map(|name| if name == "E" { "." } else { name }.to_owned());
    let keys = start.line("start") + &end.unwrap_or_default();
    Ok(ReadLevel::new(keys, assumed))
}

/// A maze with one walker, called `@`, and no other sign but `own`.
fn glider_maze(level: &Level, own: &str, signs: &Words) -> Result<(Grid, Vec<Assumption>)> {
    let (grid, assumed) = maze(level, signs)?;
    let count = grid.places("S").len();
    let stranger = (grid.pieces().into_keys()).find(|name| *name != "S" && *name != own);
    let cause = match stranger {
        Some(name) => words!(
            "`{name}` has no meaning in this game",
            "`{name}` 在这个游戏里没有含义"
        ),
        None if count != 1 => words!(
            "a level has one `@`, and this one has {count}",
            "关卡里应当恰好有一个 `@`，这一关有 {count} 个"
        ),
        None => {
            let grid = grid.map(|name| if name == "S" { "@" } else { name }.to_owned());
            return Ok((grid, assumed));
        }
    };
    Err(Error::new(cause).hint(signs.clone()))
}

pub(super) fn ice_maze(level: &Level) -> Result<ReadLevel> {
    let signs = words!(
        "`@` is where you begin, `E` where you must stop, `#` a rock and `.` ice",
        "`@` 是起点，`E` 是要停下的地方，`#` 是石头，`.` 是冰面"
    );
    let (grid, assumed) = glider_maze(level, "E", &signs)?;
    let without = |sign| grid.map(|name| if name == sign { "." } else { name }.to_owned());
    let mut keys = without("E").line("start");
    if grid.has("E") {
        keys += &without("@").line("floor");
    } else if !level.has_own_goal() && !level.has("floor") {
        let cause = words!("the level has no `E` to stop on", "关卡里没有终点 `E`");
        return Err(Error::new(cause).hint(signs));
    }
    Ok(ReadLevel::new(keys, assumed))
}

pub(super) fn paint_maze(level: &Level) -> Result<ReadLevel> {
    let signs = words!(
        "`@` is the ball, `#` a wall, `.` a cell to paint and `*` one that is painted",
        "`@` 是小球，`#` 是墙，`.` 是要涂的格子，`*` 是已经涂过的格子"
    );
    let (grid, mut assumed) = glider_maze(level, "*", &signs)?;
    assumed.extend(grid.has("*").then(|| {
        Assumption::from(words!(
            "`*` was read as a cell that is painted already.",
            "`*` 被当作已经涂过的格子。"
        ))
    }));
    let mut keys = grid.line("start");
    let side = grid.rows.len().max(grid.width());
    let has_own_rules = (["moves", "then", "walls", "portals"].iter()).any(|key| level.has(key));
    if !has_own_rules && (2..=MOST_GROUND_SIDE).contains(&side) {
        keys += &whole_rolls(side);
    }
    Ok(ReadLevel::new(keys, assumed))
}

/// A pattern for a roll of each length. Unlike a step and its consequences, such a move shows the
/// search all that it paints.
fn whole_rolls(side: usize) -> String {
    let roll = |length| {
        let (ahead, painted) = (".|* ".repeat(length), "* ".repeat(length));
        format!(
            "{{ name = {{ en = \"roll\", zh = \"滚\" }}, pattern = \"@ {ahead}# -> {painted}@ #\" }},"
        )
    };
    format!(
        "moves = [{}]\nthen = []\n",
        String::from_iter((1..side).map(roll))
    )
}
