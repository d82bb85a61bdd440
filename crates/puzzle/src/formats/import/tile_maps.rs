//! The maps of level editors, which hold no rules, and whose numbers could pass for sliding tiles.

use super::Line;
use crate::language::error::Result;
use crate::{Error, words};
use std::collections::HashSet;

/// An error that says what the file is, if it is such a map.
pub(super) fn refuse(text: &str, lines: &[Line]) -> Result<()> {
    let has = |parts: &[&str]| parts.iter().any(|part| text.contains(part));
    let what = match text.trim_start().chars().next() {
        Some('<') if has(&["<map", "<tileset"]) => {
            words!("a TMX map from Tiled", "Tiled 的 TMX 地图")
        }
        Some('{') if has(&["LDtk", "\"layerInstances\"", "\"intGridCsv\""]) => {
            words!("a project or level from LDtk", "LDtk 的项目或关卡")
        }
        Some('{') if has(&["\"tiledversion\"", "\"tilewidth\""]) => {
            words!("a JSON map from Tiled", "Tiled 的 JSON 地图")
        }
        _ if is_exported_layer(lines) => words!(
            "a tile map, as Tiled and LDtk export to CSV",
            "Tiled 或 LDtk 导出的 CSV 图块地图"
        ),
        _ => return Ok(()),
    };
    let cause = words!(
        "this looks like {what}, which holds no rules",
        "这看起来是{what}，里面没有规则",
        what
    );
    Err(Error::new(cause).hint(words!(
        "give a puzzle file for the rules, and the map as CSV after `--levels`; if it is sliding tiles after all, add `--format tiles`",
        "请给出写有规则的谜题文件，并把地图导出为 CSV，写在 `--levels` 后面；如果它确实是数字华容道，请加上 `--format tiles`"
    )))
}

/// Whether the lines are equally long rows of numbers between commas that repeat as tiles never do.
fn is_exported_layer(lines: &[Line]) -> bool {
    let row = |line: &Line| -> Option<Vec<i64>> {
        let cells = line.text.trim().trim_end_matches(',').split(',');
        cells.map(|cell| cell.trim().parse().ok()).collect()
    };
    let drawn = lines.iter().filter(|line| !line.text.trim().is_empty());
    let Some(rows) = drawn.map(row).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let repeats = |cells: &[i64]| 3 * HashSet::<&i64>::from_iter(cells).len() <= 2 * cells.len();
    let is_map_row = |row: &&Vec<i64>| row.contains(&-1) || repeats(row);
    // Whole positions, written one digit a tile, are far larger than the number of any tile.
    let is_packed = |cell: &i64| (100_000..1_000_000_000).contains(cell);
    rows.iter()
        .all(|row| row.len() > 2 && row.len() == rows[0].len())
        && !rows.iter().flatten().any(is_packed)
        && 2 * rows.iter().filter(is_map_row).count() >= rows.len().max(1)
        && repeats(&rows.concat())
}
