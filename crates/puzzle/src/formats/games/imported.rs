//! The games whose levels have a file format of their own, and are read as such a file is.

use super::grid::{Gaps, Grid, is_gap};
use super::level::{Level, board_text, is_closed_row, split_rows};
use super::{Assumption, ReadLevel};
use crate::formats::import::only_level;
use crate::language::error::Result;
use crate::language::file::plain_form;
use crate::{FileFormat, words};

pub(super) fn sokoban(level: &Level) -> Result<ReadLevel> {
    // With a floor or a goal of its own, the start is an ordinary picture.
    if level.has("floor") || level.has_own_goal() {
        return Ok(ReadLevel::default());
    }
    let sign = |c| match c {
        '墙' => '#',
        '人' => '@',
        '箱' => '$',
        '点' | 'o' => '.',
        '空' => '-',
        _ => c,
    };
    let is_title = |row: &str| {
        let is_word = |c: char| c.is_alphabetic() && sign(c) == c && !"pPbBX".contains(c);
        row.trim_start().starts_with(';') || row.matches(is_word).count() >= 2
    };
    let plain = |row: &str| match is_title(row) {
        true => row.to_owned(),
        false => row.chars().map(sign).collect(),
    };
    let text = board_text(level.start, "")?;
    let rows = split_rows(&text).filter(|row| !row.is_empty());
    let mut rows = Vec::from_iter(rows.skip_while(|row| row.trim().is_empty()).map(plain));
    rows.truncate(
        rows.iter()
            .rposition(|row| !row.trim().is_empty())
            .map_or(0, |last| last + 1),
    );
    let is_wall = |row: &String| {
        let signs = || row.chars().map(plain_form).filter(|&c| c != ' ');
        signs().any(|c| c == '#') && !signs().any(|c| "@+$.".contains(c))
            || signs().all(|c| c == '+')
    };
    let has_wall = rows.iter().find(|row| !is_title(row)).is_none_or(is_wall)
        || rows.iter().any(|row| row.contains('|'));
    if has_wall {
        rows.retain(|row| !row.trim().is_empty());
        return only_level(&rows.join("\n"), FileFormat::Xsb, None, None);
    }
    let height = rows.len();
    let width = rows
        .iter()
        .map(|row| row.chars().count())
        .max()
        .unwrap_or(0);
    crate::formats::import::check_cells(height * width)?;
    let edge = "#".repeat(width + 2);
    let inside = String::from_iter(rows.iter().map(|row| format!("#{row:<width$}#\n")));
    let mut read = only_level(
        &format!("{edge}\n{inside}{edge}"),
        FileFormat::Xsb,
        None,
        None,
    )?;
    read.assumed.push(Assumption::from(words!(
        "A wall was put round the level's {height} by {width} cells, spaces included.",
        "已在这一关的 {height}×{width} 格（空白也算）外面加了一圈墙。"
    )));
    Ok(read)
}

pub(super) fn tiles(level: &Level) -> Result<ReadLevel> {
    let text = board_text(level.start, " ")?;
    let is_numbered = |grid: &Grid| {
        let is_tile =
            |name: &str| name.parse::<u32>().is_ok() || is_gap(name) || "xX*".contains(name);
        grid.cells().all(|(name, _)| is_tile(name))
    };
    let goal = level.table.get("goal");
    let goal = match goal.map(|goal| (goal.is_word("spiral"), Grid::read(goal))) {
        Some((true, _)) => Some("spiral".to_owned()),
        Some((_, Ok(goal))) if is_numbered(&goal) => Some(goal.position()),
        _ if level.has_own_goal() => return with_any_goal(level, &text),
        _ => None,
    };
    let row = is_closed_row(&text)
        .then(|| Grid::parse(&text))
        .transpose()?;
    let size = row.map(|row| (1, row.width()));
    let rows = Vec::from_iter(split_rows(&text).filter(|row| !row.trim().is_empty()));
    only_level(&rows.join("\n"), FileFormat::Tiles, size, goal.as_deref())
}

/// Tiles with any names, and a goal that may leave some open.
fn with_any_goal(level: &Level, text: &str) -> Result<ReadLevel> {
    let (grid, shape) = Grid::parse(text)?.squared()?;
    let gaps = Gaps::of(&grid, &[])?;
    let start = grid.map(|name| gaps.plain(name));
    if !level.has("moves") {
        start.check_has_gap()?;
    }
    let keys = start.line("start") + &level.redrawn_goal(|name| gaps.plain(name))?;
    Ok(ReadLevel::new(keys, shape.into_iter().chain(gaps.assumed)))
}
