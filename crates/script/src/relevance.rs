//! What a level's rules show without being played: which rules can match, which objects can
//! change, and which of those have any bearing on winning.

use crate::rule::{Cell, Commands, Rule};
use crate::{Game, Key, Objects};

pub(crate) struct Relevance {
    /// All that can ever be on the board.
    pub possible: Objects,
    /// Those that can appear, vanish or move.
    pub changing: Objects,
    /// Those on which winning can depend.
    pub relevant: Objects,
    /// The commands of the rules that can match.
    pub commands: Commands,
    /// For each layer, the marks that it can bear.
    marks: Vec<[bool; 5]>,
    /// For each layer, whether winning can depend on its marks.
    relevant_layers: Vec<bool>,
}

impl Relevance {
    /// For play from boards that have only `objects`, of which `unsettled` differ between them.
    pub fn new(game: &Game, objects: Objects, unsettled: Objects) -> Self {
        let mut it = Self {
            possible: objects,
            changing: unsettled,
            relevant: game.player.objects,
            commands: Commands::default(),
            marks: vec![[false; 5]; game.layers.len()],
            relevant_layers: vec![false; game.layers.len()],
        };
        for object in game.player.objects.iter() {
            for &key in game.keys() {
                it.marks[game.objects[object].layer][key as usize] = true;
            }
        }
        it.find_possible(game);
        it.find_changing(game);
        it.find_relevant(game);
        it
    }

    fn find_possible(&mut self, game: &Game) {
        let mut waiting = Vec::from_iter(game.rules().map(|(rule, _)| rule));
        let mut count = usize::MAX;
        while std::mem::replace(&mut count, waiting.len()) > waiting.len() {
            waiting.retain(|rule| {
                if !self.can_match(rule) {
                    return true;
                }
                self.commands.add(rule.commands);
                for cell in rule.cells() {
                    self.possible |= cell.set;
                    for &(layer, mark) in &cell.marks {
                        (mark.into_iter()).for_each(|key| self.marks[layer][key as usize] = true);
                    }
                }
                false
            });
        }
    }

    fn find_changing(&mut self, game: &Game) {
        let rules = game.rules().filter(|(rule, _)| self.can_match(rule));
        let cells = rules.flat_map(|(rule, _)| rule.cells());
        let written: Objects = cells.map(|cell| self.written(game, cell)).collect();
        self.changing = (self.changing | written | game.player.objects) & self.possible;
    }

    fn find_relevant(&mut self, game: &Game) {
        for condition in &game.win_conditions {
            self.relevant |= condition.subject.objects;
            self.relevant |= condition.on.map(|on| on.objects).unwrap_or_default();
        }
        // Any change at all lets `again` play another turn.
        if self.commands.has(Commands::AGAIN) {
            self.relevant |= self.changing;
        }
        loop {
            let before = (self.relevant, self.relevant_layers.clone());
            for (layer, &objects) in game.layers.iter().enumerate() {
                self.relevant_layers[layer] |= objects.meets(self.relevant);
                // Whatever shares a layer with something that moves can block it.
                if self.moves_in(layer) {
                    self.relevant |= objects;
                }
            }
            for (rule, is_in_loop) in game.rules() {
                if self.matters(game, rule, is_in_loop) {
                    (rule.cells()).for_each(|cell| self.depend_on(game, cell, is_in_loop));
                }
            }
            if (self.relevant, &self.relevant_layers) == (before.0, &before.1) {
                return;
            }
        }
    }

    fn depend_on(&mut self, game: &Game, cell: &Cell, is_in_loop: bool) {
        self.relevant |= cell.present | cell.missing | cell.any.iter().copied().collect();
        for &layer in &cell.rigid_layers {
            self.relevant_layers[layer] = true;
        }
        // Any change keeps a loop going, and one that runs out of rounds skips the rules after it.
        if is_in_loop {
            self.relevant |= self.written(game, cell);
            (cell.marks.iter()).for_each(|&(layer, _)| self.relevant_layers[layer] = true);
        }
    }

    pub fn can_bear(&self, layer: usize, key: Key) -> bool {
        self.marks[layer][key as usize]
    }

    /// Whether a layer has movement that matters.
    pub fn moves_in(&self, layer: usize) -> bool {
        self.relevant_layers[layer] && self.marks[layer].contains(&true)
    }

    fn can_match(&self, rule: &Rule) -> bool {
        rule.cells().all(|cell| {
            self.possible.includes(cell.present)
                && cell.any.iter().all(|&any| self.possible.meets(any))
                && (cell.marked.iter())
                    .all(|&(layer, mark)| mark.is_none_or(|key| self.can_bear(layer, key)))
        })
    }

    /// Whether winning can depend on a rule.
    pub fn matters(&self, game: &Game, rule: &Rule, is_in_loop: bool) -> bool {
        let has_effect = |cell: &Cell| {
            let mut marks = cell.marks.iter().filter(|mark| !cell.marked.contains(mark));
            !cell.rigid_layers.is_empty()
                || self.written(game, cell).meets(self.relevant)
                || marks.any(|&(layer, _)| self.moves_in(layer))
        };
        self.can_match(rule)
            && (is_in_loop || !rule.commands.is_empty() || rule.cells().any(has_effect))
    }

    /// What can be in a cell that `cell` matches.
    pub fn may_hold(&self, game: &Game, cell: &Cell) -> Objects {
        let mut objects = self.possible - cell.missing;
        let required = cell
            .present
            .iter()
            .map(Objects::one)
            .chain(cell.any.iter().copied());
        for one_of in required {
            if let Some(first) = one_of.iter().next() {
                objects = objects - (game.layers[game.objects[first].layer] - one_of);
            }
        }
        objects
    }

    /// The objects that a replacement can add, remove or set moving.
    fn written(&self, game: &Game, cell: &Cell) -> Objects {
        let held = self.may_hold(game, cell);
        let removed = (cell.clear - cell.set) & held;
        let pushes = (cell.marks.iter()).filter(|it| it.1.is_some() && !cell.marked.contains(it));
        let pushed: Objects = pushes
            .map(|&(layer, _)| game.layers[layer] & held)
            .collect();
        (cell.set - cell.present) | removed | pushed
    }
}
