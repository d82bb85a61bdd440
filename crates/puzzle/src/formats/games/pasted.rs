//! A level of a ready-made game as plain rows, for a page on which it is painted.

use super::level::split_rows;
use super::{Assumption, Game, read};
use crate::Words;
use crate::language::error::Result;
use crate::language::file::{Item, normalized, syntax, toml_string};

/// What [`Game::read_level`] makes of a text. Its counts may still be off.
#[derive(Clone, Debug)]
pub struct PastedLevel {
    /// A puzzle file with the text as its `start`.
    pub file: String,
    /// Rows of names, with `.` for an empty cell and `#` off the board; or tubes, from the bottom.
    pub start: Vec<Vec<String>>,
    /// Rows as those of `start`, with `?` for anything; none where the game's goal needs no picture.
    pub goal: Vec<Vec<String>>,
    /// The names of which each cell is a block of its own.
    pub singles: Vec<String>,
    /// What a tube holds.
    pub capacity: Option<i64>,
    /// Whether the fields above say all. A triangle, or a choice of goals, needs the file.
    pub is_plain: bool,
    /// What was assumed in reading it.
    pub notes: Vec<Words>,
}

impl Game {
    /// Reads `text` exactly as the `start` of a file that names this game is read.
    ///
    /// # Errors
    /// If it is no level of the game.
    pub fn read_level(&self, text: &str) -> Result<PastedLevel> {
        let start = toml_string(&normalized(text));
        let file = format!("game = \"{}\"\nstart = {start}\n", self.name());
        let (table, assumed) = read(syntax::parse(&file)?, None)?;
        let own_rules = syntax::parse(self.rules)?;
        let names = |list: &Item| -> Result<Vec<String>> {
            Ok(list.texts()?.iter().map(|name| name.to_string()).collect())
        };
        let rows = |item: &Item| -> Result<Vec<Vec<String>>> {
            let cells = |row: &str| row.split_whitespace().map(str::to_owned).collect();
            match item.list() {
                Ok(tubes) => tubes.iter().map(names).collect(),
                Err(_) => Ok(split_rows(item.text()?)
                    .filter(|row| !row.is_empty())
                    .map(cells)
                    .collect()),
            }
        };
        let goals = table
            .get("goal")
            .filter(|goal| !goal.is_word("sorted") && !goal.is_word("empty"));
        let goals = match goals {
            Some(towers) if self.kind == "stacks" => std::slice::from_ref(towers),
            pictures => pictures.map_or(&[][..], Item::one_or_more),
        };
        let text_of = |item: Option<&Item>| Some(item?.text().ok()?.to_string());
        // A robot's rule of the turn follows from the start and the goal.
        let has_own_condition = table.get("goal_when").is_some()
            && table.get("state").is_none()
            && text_of(table.get("goal_when")) != text_of(own_rules.get("goal_when"));
        Ok(PastedLevel {
            start: rows(table.require("start", "")?)?,
            goal: goals.first().map(rows).transpose()?.unwrap_or_default(),
            singles: table
                .get("singles")
                .map(names)
                .transpose()?
                .unwrap_or_default(),
            capacity: table.get("capacity").map(Item::plain_integer).transpose()?,
            is_plain: goals.len() <= 1
                && (["grid", "floor", "exits"].iter())
                    .all(|key| table.get(key).is_none() || own_rules.get(key).is_some())
                && !has_own_condition,
            notes: assumed.iter().filter_map(Assumption::note).collect(),
            file,
        })
    }
}
