//! A game written out again: its rules alone, or with other boards.

use super::lines::{self, Section};
use crate::{Game, Level, Map, Objects};

impl Game {
    /// What decides play, as a source has it. Sprites, sounds, comments, the texts of messages, the
    /// win conditions and the levels are left out, and so are the rules that were taken out.
    pub fn outline(&self) -> String {
        let all = lines::split(&self.source);
        let kept = |section| {
            let lines = all
                .iter()
                .filter(|it| it.section == section && it.has_code());
            let lines = lines.filter(|line| !self.dropped_lines.contains(&line.number));
            Vec::from_iter(lines.map(|line| line.text().to_owned()))
        };
        let switches = [
            (self.switches.requires_movement, "require_player_movement"),
            (
                self.switches.runs_rules_at_start,
                "run_rules_on_level_start",
            ),
        ];
        let switches = switches
            .into_iter()
            .filter(|it| it.0)
            .map(|it| it.1.to_owned());
        // A further name on an object's own line is a line of the legend here.
        let synonyms = self.objects.iter().flat_map(|object| {
            (object.synonyms.iter()).map(|synonym| format!("{synonym} = {}", object.name))
        });
        let sections = [
            ("LEGEND", synonyms.chain(kept(Section::Legend)).collect()),
            ("COLLISIONLAYERS", kept(Section::Layers)),
            ("RULES", kept(Section::Rules)),
        ];
        let sections = sections.map(|(heading, lines)| format!("{heading}\n{}", lines.join("\n")));
        Vec::from_iter(switches.chain(sections)).join("\n")
    }

    /// The source with other text in its LEVELS section. Every rule keeps its line.
    pub fn with_levels(&self, levels: &str) -> String {
        let all = lines::split(&self.source);
        let heading = all.iter().find(|line| line.section == Section::Levels);
        let end = heading.map_or(self.source.len(), |line| line.span().end);
        format!("{}\n\n{levels}", &self.source[..end])
    }
}

impl Map {
    /// As it is written, with a line for each row.
    pub fn text(&self) -> String {
        let signs = self.rows.iter().flat_map(|row| row.iter().chain(&['\n']));
        signs.map(char::to_ascii_uppercase).collect()
    }
}

impl Level {
    /// `map`, which this level was opened from, after two of its cells have exchanged the objects that
    /// a position tracks. `pick` gives a number below its argument. `None` if the draw changes
    /// nothing, or the legend cannot write the result.
    pub fn rearranged(&self, map: &Map, mut pick: impl FnMut(usize) -> usize) -> Option<Map> {
        let (game, board) = (self.game(), self.game().board(map));
        let cells = &board.cells;
        let held = Vec::from_iter((0..cells.len()).filter(|&it| cells[it].meets(self.tracked)));
        let from = *held.get(pick(held.len().max(1)))?;
        // Objects stay on their own side of the walls.
        let walls = |cell: usize| {
            let moved = (cells[cell] & self.tracked).iter();
            Objects::from_iter(moved.map(|it| game.layers[game.objects[it].layer])) - self.tracked
        };
        let distances = board.distances(from, walls(from));
        let is_open =
            |&cell: &usize| distances[cell] != u16::MAX && !cells[cell].meets(walls(from));
        let open = Vec::from_iter((0..cells.len()).filter(is_open));
        let to = *open.get(pick(open.len().max(1)))?;
        let mut changed = map.clone();
        for (cell, other) in [(from, to), (to, from)] {
            let objects = (cells[cell] - self.tracked) | (cells[other] & self.tracked);
            let glyph = game.glyph(objects).filter(|_| objects != cells[cell])?;
            let row = &mut changed.rows[cell % board.height];
            row.resize(board.width, row[row.len() - 1]);
            row[cell / board.height] = glyph.to_ascii_lowercase();
        }
        Some(changed)
    }
}
