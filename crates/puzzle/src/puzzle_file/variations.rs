//! Levels that differ from a puzzle in more than their start: in their cars, or in their goal.

use crate::language::error::Result;
use crate::language::file::write::{string, top_level};
use crate::{Puzzle, State};
use fastrand::Rng;
use fewest_model::Meter;

/// What such levels share: the rules of one case.
#[derive(Clone, Debug)]
pub struct Variations {
    rules: String,
}

impl Variations {
    /// A level that is a small random change away from `parent` at `state`. `parent` is the puzzle
    /// itself or one of these levels.
    ///
    /// # Errors
    /// If the rules refuse the level, or `meter` stops it.
    pub fn near(
        &self,
        parent: &Puzzle,
        state: &State,
        random: &mut Rng,
        meter: &Meter,
    ) -> Result<Puzzle> {
        let keys = parent.kind().level_keys(state, Some(random));
        let text = self.rules.clone() + &keys.unwrap_or_default();
        parent.sibling(&text, None, meter)
    }

    /// The puzzle file of one of these levels that starts at `state`.
    pub fn file(&self, level: &Puzzle, state: &State) -> String {
        self.rules.clone() + &level.kind().level_keys(state, None).unwrap_or_default()
    }
}

impl Puzzle {
    /// `None` unless it is a car park or a table of blocks.
    pub fn variations(&self) -> Result<Option<Variations>> {
        let Some(keys) = self.kind().level_keys(self.start(), None) else {
            return Ok(None);
        };
        // A title and colours are about the file's own level.
        let own = keys.lines().filter_map(|line| line.split(' ').next());
        let rules = self.own_rules(true, &Vec::from_iter(own.chain(["name", "colours"])))?;
        // A legend draws the floor in the start.
        let rules = (rules.get("legend").is_none()).then(|| rules.items.iter().map(top_level));
        Ok(rules.map(|lines| Variations {
            rules: lines.collect(),
        }))
    }

    /// A file of this case alone, with its start.
    pub fn level_file(&self) -> Result<String> {
        if let Some(game) = (self.script_board()).and_then(|board| self.script_with(&board)) {
            return Ok(game);
        }
        let rules: String = (self.own_rules(false, &[])?.items.iter().map(top_level)).collect();
        let start = string(&self.position_text(self.start()));
        Ok(format!("{rules}from = {start}\n"))
    }
}
