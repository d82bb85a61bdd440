//! One level, with its positions as lists of numbers.
//!
//! A position leaves out the objects that never change, and those on which winning cannot depend.
//! Its first number is 1 once the level is won. Then each *slot*, the objects of one layer that are left,
//! has a number for each cell: 0 for none, or which of them it is. The same follows for
//! the saved board, if the level has both `checkpoint` and `restart`.

use crate::game::lines_of;
use crate::relevance::Relevance;
use crate::rule::Commands;
use crate::{Board, Game, Key, ObjectId, Objects, Situation, TooLong};
use std::sync::Arc;

pub struct Level {
    game: Arc<Game>,
    start: Situation,
    pub(crate) relevance: Relevance,
    pub(crate) slots: Vec<Vec<ObjectId>>,
    /// The objects of all slots.
    pub(crate) tracked: Objects,
    pub(crate) tracks_saved: bool,
}

/// The objects that are not in the same cells of both boards.
fn differences(a: &Board, b: &Board) -> Objects {
    let cells = a.cells.iter().zip(&b.cells);
    cells.map(|(&a, &b)| (a - b) | (b - a)).collect()
}

impl Level {
    pub fn new(game: Arc<Game>, start: Situation) -> Self {
        let Situation { board, saved, .. } = &start;
        let mut relevance = Relevance::new(&game, board.objects(), Objects::default());
        if relevance.commands.has(Commands::RESTART) {
            let objects = board.objects() | saved.objects();
            relevance = Relevance::new(&game, objects, differences(board, saved));
        }
        let tracked = relevance.changing & relevance.relevant;
        let slots = game
            .layers
            .iter()
            .map(|&layer| (layer & tracked).iter().collect());
        let mut slots = Vec::from_iter(slots);
        slots.retain(|slot: &Vec<_>| !slot.is_empty());
        let commands = relevance.commands;
        Self {
            tracks_saved: commands.has(Commands::RESTART) && commands.has(Commands::CHECKPOINT),
            game,
            start,
            relevance,
            slots,
            tracked,
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn start(&self) -> &Situation {
        &self.start
    }

    /// Whether the saved board is part of a position.
    pub fn tracks_saved(&self) -> bool {
        self.tracks_saved
    }

    /// Whether a position has every object that can change.
    pub fn tracks_all(&self) -> bool {
        self.tracked == self.relevance.changing
    }

    /// The lines of the rules that can match here, and on which winning can depend.
    pub fn relevant_lines(&self) -> Vec<usize> {
        let rules = self.game.rules();
        let relevant = rules.filter(|it| self.relevance.matters(&self.game, it.0, it.1));
        lines_of(relevant.map(|(rule, _)| rule))
    }

    pub(crate) fn cells(&self) -> usize {
        self.start.board.cells.len()
    }

    pub(crate) fn boards(&self) -> usize {
        1 + usize::from(self.tracks_saved)
    }

    /// How many values each number of a position has.
    pub fn domains(&self) -> Vec<u32> {
        let sizes = |slot: &Vec<_>| std::iter::repeat_n(slot.len() as u32 + 1, self.cells());
        let board = Vec::from_iter(self.slots.iter().flat_map(sizes));
        [vec![2], board.repeat(self.boards())].concat()
    }

    pub fn position(&self, situation: &Situation) -> Vec<u32> {
        let mut position = vec![u32::from(situation.is_won)];
        for board in &[&situation.board, &situation.saved][..self.boards()] {
            for slot in &self.slots {
                let value = |cell: &Objects| slot.iter().position(|&object| cell.contains(object));
                let values = board.cells.iter().map(value);
                position.extend(values.map(|index| index.map_or(0, |it| it as u32 + 1)));
            }
        }
        position
    }

    /// What a position leaves out is as at the start, wherever there is room for it.
    pub fn situation(&self, position: &[u32]) -> Situation {
        let mut situation = self.start.clone();
        situation.is_won = position[0] != 0;
        let mut planes = position[1..].chunks(self.cells());
        for board in &mut [&mut situation.board, &mut situation.saved][..self.boards()] {
            (board.cells.iter_mut()).for_each(|cell| *cell = *cell - self.tracked);
            for (slot, values) in self.slots.iter().zip(&mut planes) {
                for (cell, &value) in board.cells.iter_mut().zip(values).filter(|it| *it.1 != 0) {
                    let object = slot[value as usize - 1];
                    let rivals = self.game.layers[self.game.objects[object].layer] - self.tracked;
                    *cell = (*cell - rivals) | Objects::one(object);
                }
            }
        }
        situation
    }

    /// Whether [`Self::position`] loses nothing that matters of a situation.
    pub fn can_express(&self, situation: &Situation) -> bool {
        let rebuilt = self.situation(&self.position(situation));
        let lost = differences(&situation.board, &rebuilt.board);
        let moved = differences(&situation.board, &self.start.board) - self.relevance.changing;
        self.relevance.possible.includes(situation.board.objects())
            && !(lost | moved).meets(self.relevance.relevant)
    }

    /// The position after a key, by the interpreter. `None` if its turns never end.
    pub fn after(&self, position: &[u32], key: Key) -> Result<Option<Vec<u32>>, TooLong> {
        let after = self.game.press(&self.situation(position), key)?;
        Ok(after.map(|it| self.position(&it)))
    }

    /// About how many cells the interpreter looks at for one key.
    pub fn work(&self) -> u64 {
        (self.cells() * (self.game.layers.len() + self.game.rules().count())) as u64
    }

    /// A text that differs between levels whose positions or keys mean different things.
    pub fn identity(&self) -> String {
        let Game {
            source,
            dropped_lines,
            ..
        } = &*self.game;
        let [board, saved] =
            [&self.start.board, &self.start.saved].map(|it| self.game.board_text(it));
        format!("{source}\n{dropped_lines:?}\n{board}\n{saved}")
    }
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.identity() == other.identity()
    }
}

impl Eq for Level {}

impl std::hash::Hash for Level {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (
            &self.game.source,
            &self.game.dropped_lines,
            &self.start.board,
        )
            .hash(state);
    }
}

impl std::fmt::Debug for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Level({})", self.game.board_text(&self.start.board))
    }
}
