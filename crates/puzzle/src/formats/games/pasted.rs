//! A level of a ready-made game as plain rows, for a page on which it is painted.

use super::colours::colour_of;
use super::level::split_rows;
use super::{Assumption, Game, read};
use crate::Words;
use crate::language::error::Result;
use crate::language::file::{Item, Table, normalized, syntax, toml_string};
use fewest_scene::Palette;
use std::collections::BTreeSet;

/// What [`Game::read_level`] makes of a text. Its counts may still be off.
#[derive(Clone, Debug)]
pub struct PastedLevel {
    /// A puzzle file with the text as its `start`.
    pub file: String,
    /// Rows of names, with `.` for an empty cell and `#` off the board; or tubes, from the bottom.
    pub start: Vec<Vec<String>>,
    /// Rows as those of `start`, with `?` for anything; none where the game's goal needs no picture.
    pub goal: Vec<Vec<String>>,
    /// Rows as those of `start`, if it has a floor.
    pub floor: Vec<Vec<String>>,
    /// The names of which each cell is a block of its own.
    pub singles: Vec<String>,
    /// What a tube holds: one number, or one for each.
    pub capacity: Vec<i64>,
    /// The two cells of each thin wall.
    pub walls: Vec<String>,
    /// For each gate: its side, its cells, and the colour that it takes.
    pub gates: Vec<[String; 3]>,
    /// The names in `start` that have a colour. Blocks that leave by one gate share a name here.
    pub coloured: Vec<String>,
    /// The colours that the file gives them.
    pub palette: Palette,
    /// Whether the fields above say all. A triangle, or a choice of goals, needs the file.
    pub is_plain: bool,
    /// What was assumed in reading it, without the advice that is for a file's author.
    pub notes: Vec<Words>,
}

impl Game {
    /// Reads `text` exactly as the `start` of a file that names this game is read.
    ///
    /// # Errors
    /// If it is no level of the game.
    pub fn read_level(&self, text: &str) -> Result<PastedLevel> {
        let start = toml_string(&normalized(text));
        self.read_file(format!("game = \"{}\"\nstart = {start}\n", self.name()))
    }

    /// As [`Self::read_level`], for a whole puzzle file. One with rules of its own is not plain.
    ///
    /// # Errors
    /// If its level cannot be read.
    pub fn read_file(&self, file: String) -> Result<PastedLevel> {
        let written = syntax::parse(&file)?;
        let is_only_a_level = written.get("game").is_some()
            && (written.items.iter()).all(|item| self.is_part_of_level(item));
        let (table, assumed) = read(written, None)?;
        let own_rules = syntax::parse(self.rules)?;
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
        let all = |key| table.get(key).map_or(&[][..], Item::one_or_more);
        let start = rows(table.require("start", "")?)?;
        let gates = match self.name() {
            "block-jam" => all("exits").iter().map(gate).collect::<Result<_>>()?,
            _ => Vec::new(),
        };
        let palette = crate::context::colours::read(&table)?;
        // The painter has its own colours for cars and the like, with red for the one to free.
        let are_labels = table.get("blocks").is_some() && gates.is_empty();
        let coloured = (start.iter().flatten())
            .filter(|name| !matches!(name.as_str(), "." | "#" | "?"))
            .filter(|name| !are_labels || palette.get(name).is_some())
            .map(|name| {
                if gates.is_empty() {
                    name
                } else {
                    colour_of(name)
                }
                .to_owned()
            });
        Ok(PastedLevel {
            goal: goals.first().map(rows).transpose()?.unwrap_or_default(),
            floor: (table.get("floor").map(rows).transpose()?).unwrap_or_default(),
            singles: names(&table, "singles")?,
            capacity: (all("capacity").iter().map(Item::plain_integer)).collect::<Result<_>>()?,
            walls: names(&table, "walls")?,
            coloured: Vec::from_iter(coloured.collect::<BTreeSet<_>>()),
            // The pocket cube's goals are the ways to hold it.
            is_plain: is_only_a_level
                && (goals.len() <= 1 || self.name() == "cube")
                && table.get("grid").is_none()
                && !has_own_condition,
            notes: assumed.iter().filter_map(Assumption::plain_note).collect(),
            start,
            gates,
            palette,
            file,
        })
    }

    /// Whether a painter of this game keeps all that this line of a file says.
    fn is_part_of_level(&self, item: &Item) -> bool {
        match (item.key.as_str(), self.name()) {
            ("game", name) => Self::named(item).is_ok_and(|game| game.name() == name),
            ("metric", "sokoban") => item.is_word("push"),
            ("start" | "colours", _)
            | ("capacity", "water-sort" | "ball-sort")
            | ("car", "rush-hour")
            | ("goal" | "walls", "ricochet") => true,
            _ => false,
        }
    }
}

fn names(table: &Table, key: &str) -> Result<Vec<String>> {
    Ok(table.texts(key)?.iter().map(|it| it.to_string()).collect())
}

fn rows(item: &Item) -> Result<Vec<Vec<String>>> {
    let layers = |tube: &Item| Ok(tube.texts()?.iter().map(|it| it.to_string()).collect());
    let cells = |row: &str| row.split_whitespace().map(str::to_owned).collect();
    match item.list() {
        Ok(tubes) => tubes.iter().map(layers).collect(),
        Err(_) => Ok(split_rows(item.text()?)
            .filter(|row| !row.is_empty())
            .map(cells)
            .collect()),
    }
}

fn gate(exit: &Item) -> Result<[String; 3]> {
    let first = |key| -> Result<String> {
        let item = exit
            .table()?
            .get(key)
            .and_then(|it| it.one_or_more().first());
        Ok((item.map(Item::text).transpose()?).map_or_else(String::new, |it| it.to_string()))
    };
    let colour = colour_of(&first("pieces")?).to_owned();
    Ok([first("side")?, first("cells")?, colour])
}
