//! The plain interpreter: the definition of what rules and movement do to a board.

use crate::game::{Quantifier, WinCondition};
use crate::rule::{Cell, Commands, Row, Rule};
use crate::turn::{Referee, Table, next_choice};
use crate::{Board, Game, Key, Objects, Situation, TooLong};

impl Game {
    /// A level as the player first sees it. `None` if its opening turns never end.
    pub fn open(&self, board: Board) -> Result<Option<Situation>, TooLong> {
        let mut now = Situation {
            saved: board.clone(),
            board,
            is_won: false,
        };
        Ok(self.referee(&now.board).open(&mut now)?.then_some(now))
    }

    /// What a key leads to, with its `again` turns. `None` if they never end.
    pub fn press(&self, before: &Situation, key: Key) -> Result<Option<Situation>, TooLong> {
        let mut now = before.clone();
        let ends = now.is_won || self.referee(&now.board).press(&mut now, key)?;
        Ok(ends.then_some(now))
    }

    fn referee(&self, board: &Board) -> Referee<'_, Plain<'_>> {
        let places = board.cells.len() * self.layers.len();
        Referee {
            table: Plain {
                game: self,
                board: board.clone(),
                marks: vec![None; places],
                rigid_bits: vec![0; places],
                players: Vec::new(),
                seen: Objects::default(),
            },
            phases: &self.phases,
            switches: self.switches,
        }
    }
}

struct Plain<'a> {
    game: &'a Game,
    board: Board,
    /// For each layer of each cell, where it wants to move.
    marks: Vec<Option<Key>>,
    /// For each layer of each cell, the first rigid group that touched its movement.
    rigid_bits: Vec<u32>,
    /// The cells in which the key found a player.
    players: Vec<usize>,
    /// All that has been on the board in this turn.
    seen: Objects,
}

impl Plain<'_> {
    fn place(&self, cell: usize, layer: usize) -> usize {
        cell * self.game.layers.len() + layer
    }

    fn fits(&self, pattern: &Cell, cell: usize) -> bool {
        let here = self.board.cells[cell];
        (pattern.marked.iter()).all(|&(layer, mark)| self.marks[self.place(cell, layer)] == mark)
            && here.includes(pattern.present)
            && !here.meets(pattern.missing)
            && pattern.any.iter().all(|&objects| here.meets(objects))
    }

    /// The board's cells for each match of a row: from the top left, and shorter gaps first.
    fn matches(&self, row: &Row, direction: Key) -> Vec<Vec<usize>> {
        let Board { width, height, .. } = self.board;
        let mut found = Vec::new();
        for index in 0..width * height {
            let first = match direction.is_horizontal() {
                true => index % width * height + index / width,
                false => index,
            };
            if self.fits(&row[0][0], first) {
                self.extend_match(row, direction, first, Vec::new(), &mut found);
            }
        }
        found
    }

    /// Adds each way in which `runs` match from `first` on, after the `cells` that have matched.
    fn extend_match(
        &self,
        runs: &[Vec<Cell>],
        direction: Key,
        first: usize,
        mut cells: Vec<usize>,
        found: &mut Vec<Vec<usize>>,
    ) {
        let beyond = |steps| self.board.beyond(first, direction, steps);
        for (steps, pattern) in runs[0].iter().enumerate() {
            match beyond(steps) {
                Some(cell) if self.fits(pattern, cell) => cells.push(cell),
                _ => return,
            }
        }
        if runs.len() == 1 {
            return found.push(cells);
        }
        for next in (runs[0].len()..).map_while(beyond) {
            self.extend_match(&runs[1..], direction, next, cells.clone(), found);
        }
    }

    /// Says whether it changed anything.
    fn replace(&mut self, pattern: &Cell, cell: usize, rigid_bit: u32) -> bool {
        let objects = (self.board.cells[cell] - pattern.clear) | pattern.set;
        let mut has_changed = std::mem::replace(&mut self.board.cells[cell], objects) != objects;
        self.seen |= objects;
        for &(layer, mark) in &pattern.marks {
            let place = self.place(cell, layer);
            has_changed |= std::mem::replace(&mut self.marks[place], mark) != mark;
        }
        for &layer in &pattern.rigid_layers {
            let place = self.place(cell, layer);
            if self.rigid_bits[place] == 0 {
                self.rigid_bits[place] = rigid_bit;
                has_changed = true;
            }
        }
        has_changed
    }

    /// Moves one layer of a cell, unless the edge or an object of that layer is in the way.
    fn try_move(&mut self, cell: usize, layer: usize, mark: Key) -> bool {
        let layer = self.game.layers[layer];
        let Some(target) = self.board.beyond(cell, mark, 1) else {
            return false;
        };
        let cells = &mut self.board.cells;
        if target != cell && cells[target].meets(layer) {
            return false;
        }
        let moving = cells[cell] & layer;
        cells[cell] = cells[cell] - moving;
        cells[target] |= moving;
        true
    }

    fn holds(&self, condition: &WinCondition) -> bool {
        let cells = self.board.cells.iter();
        let mut are_on = (cells.filter(|&&cell| condition.subject.accepts(cell)))
            .map(|&cell| condition.on.is_none_or(|on| on.accepts(cell)));
        match condition.quantifier {
            Quantifier::All => are_on.all(|is_on| is_on),
            Quantifier::No => !are_on.any(|is_on| is_on),
            Quantifier::Some => are_on.any(|is_on| is_on),
        }
    }
}

impl Table for Plain<'_> {
    type Rule = Rule;
    type Board = Board;

    fn begin(&mut self, board: &Board, key: Option<Key>) {
        self.board.clone_from(board);
        self.seen = board.objects();
        self.players.clear();
        let player = self.game.player;
        for (cell, &here) in board.cells.iter().enumerate() {
            if key.is_some() && player.accepts(here) {
                self.players.push(cell);
                for object in (here & player.objects).iter() {
                    let place = self.place(cell, self.game.objects[object].layer);
                    self.marks[place] = key;
                }
            }
        }
    }

    fn apply(&mut self, rule: &Rule, rigid_bit: u32, commands: &mut Commands) -> bool {
        if !rule.cells().all(|cell| self.seen.includes(cell.present)) {
            return false;
        }
        let mut matches = Vec::new();
        for row in &rule.rows {
            matches.push(self.matches(row, rule.direction));
            if matches.last().is_some_and(Vec::is_empty) {
                return false;
            }
        }
        commands.add(rule.commands);
        let (mut choice, mut has_changed) = (vec![0; matches.len()], false);
        loop {
            let cells = matches.iter().zip(&choice).flat_map(|(row, &i)| &row[i]);
            let pairs = || rule.cells().zip(cells.clone().copied());
            // An earlier replacement may have spoilt this match.
            if pairs().all(|(pattern, cell)| self.fits(pattern, cell)) {
                for (pattern, cell) in pairs() {
                    has_changed |= self.replace(pattern, cell, rigid_bit);
                }
            }
            if !next_choice(&mut choice, |row| matches[row].len()) {
                return has_changed;
            }
        }
    }

    fn move_objects(&mut self) -> u32 {
        let layers = self.game.layers.len();
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            for place in 0..self.marks.len() {
                if let Some(mark) = self.marks[place]
                    && self.try_move(place / layers, place % layers, mark)
                {
                    self.marks[place] = None;
                    has_moved = true;
                }
            }
        }
        // Each cell blames only its lowest layer that failed.
        let mut failed = 0;
        for (marks, bits) in (self.marks.chunks(layers)).zip(self.rigid_bits.chunks(layers)) {
            let mut stuck = marks.iter().zip(bits);
            let blamed = stuck.find(|&(mark, &bit)| mark.is_some() && bit != 0);
            failed |= blamed.map_or(0, |(_, &bit)| bit);
        }
        self.marks.fill(None);
        self.rigid_bits.fill(0);
        failed
    }

    fn players_stayed(&self) -> bool {
        let has_player = |&cell: &usize| self.board.cells[cell].meets(self.game.player.objects);
        !self.players.is_empty() && self.players.iter().all(has_player)
    }

    fn store(&self, board: &mut Board) -> bool {
        let has_changed = *board != self.board;
        board.clone_from(&self.board);
        has_changed
    }

    fn meets_win_conditions(&self) -> bool {
        let conditions = &self.game.win_conditions;
        !conditions.is_empty() && conditions.iter().all(|condition| self.holds(condition))
    }
}
