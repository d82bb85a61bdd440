//! The `colours` of a file.

use crate::language::error::Result;
use crate::language::file::{Item, Table};
use crate::words;
use fewest_scene::{Palette, Scene, css_colour, named_colour};

pub(crate) fn read(table: &Table) -> Result<Palette> {
    let entries = table.entries("colours")?.iter().map(|item| {
        let text = item.text()?;
        let colour = css_colour(text)
            .or_else(|| named_colour(text))
            .ok_or_else(|| {
                item.error(words!("`{text}` is not a colour", "`{text}` 不是颜色"))
                    .hint(words!(
                        "write it as CSS does: \"teal\", \"#1a7f64\" or \"rgb(26 127 100)\"",
                        "请按 CSS 的写法：\"teal\"、\"#1a7f64\" 或 \"rgb(26 127 100)\""
                    ))
            })?;
        Ok((item.key.to_string(), colour))
    });
    entries.collect()
}

/// A palette may have colours to spare, but one that colours nothing at all is a mistake.
pub(crate) fn check_is_used(table: &Table, scene: &Scene) -> Result<()> {
    let names: Vec<&String> = match scene {
        Scene::Board(board) => {
            let floors = board.layout.terrain.iter().map(|terrain| &terrain.name);
            board.layout.pieces.iter().chain(floors).collect()
        }
        Scene::River(river) => river.travellers.iter().collect(),
        Scene::Stacks(stacks) => stacks.pieces.iter().collect(),
        Scene::Jugs(jugs) => jugs.jugs.iter().map(|jug| &jug.name).collect(),
        Scene::Variables(_) | Scene::Screen(_) => return Ok(()),
    };
    let colours = table.entries("colours")?;
    // `red1` and `red2` are drawn as `red`, where blocks leave by gates.
    let has_gates = matches!(scene, Scene::Board(board) if !board.layout.exits.is_empty());
    let is_called = |name: &str, key: &str| {
        name == key || has_gates && name.trim_end_matches(|c: char| c.is_ascii_digit()) == key
    };
    match colours.first() {
        Some(Item { key, .. })
            if !colours
                .iter()
                .any(|item| names.iter().any(|name| is_called(name, &item.key))) =>
        {
            let cause = words!(
                "nothing here is called `{key}`",
                "这里没有叫 `{key}` 的东西"
            );
            let hint = words!(
                "give each colour to a name that the puzzle has",
                "请把颜色指定给谜题里有的名字"
            );
            Err(key.error(cause).hint(hint).suggest(key, names))
        }
        _ => Ok(()),
    }
}
