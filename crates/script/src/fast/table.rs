//! A turn on bit planes: matching, replacing and moving.

use super::compile::{FastRule, Run};
use super::{Engine, Goal, Layout, Summary, flip, is_set, summary, window};
use crate::Key;
use crate::game::Quantifier;
use crate::objects::ones;
use crate::rule::Commands;
use crate::turn::{Table, next_choice};

/// The anchor of each run of a row.
type Match = [usize; 3];

#[derive(Default)]
pub(super) struct Scratch {
    words: Vec<u64>,
    /// A plane of matching anchors for each run of a rule.
    hits: Vec<u64>,
    /// The matches of all rows, and where each row's begin.
    matches: Vec<Match>,
    starts: Vec<usize>,
    choice: Vec<usize>,
    /// The cells in which the key found a player.
    players: Vec<u64>,
    /// The cell, the index among the moving layers, and the mark of all that wants to move.
    movers: Vec<(usize, usize, Key)>,
    /// For each layer of each cell, the first rigid group that touched its movement. Empty until one does.
    rigid_bits: Vec<u32>,
}

pub(super) struct Planes<'a> {
    engine: &'a Engine,
    layout: &'a Layout,
    scratch: &'a mut Scratch,
    /// Every plane that has something is among these.
    filled: Summary,
    pub work: u64,
}

impl Run {
    /// One word of the anchors at which it matches.
    #[inline(always)]
    fn hits(&self, words: &[u64], word: usize) -> u64 {
        let mut hits = self.anchors[word];
        for test in &self.tests {
            if hits == 0 {
                return 0;
            }
            hits &= !(window(words, 64 * word + test.offset) ^ test.value);
        }
        for offsets in &self.any {
            if hits == 0 {
                return 0;
            }
            hits &= (offsets.iter()).fold(0, |any, offset| any | window(words, 64 * word + offset));
        }
        hits
    }

    /// One word of the anchors at which its writes would change something.
    #[inline(always)]
    fn changes(&self, words: &[u64], word: usize) -> u64 {
        let writes = self.writes.iter();
        writes.fold(0, |all, it| {
            all | window(words, 64 * word + it.offset) ^ it.value
        })
    }

    #[inline(always)]
    fn fits(&self, words: &[u64], anchor: usize) -> bool {
        (self.tests.iter()).all(|it| is_set(words, anchor + it.offset) == (it.value != 0))
            && (self.any.iter()).all(|any| any.iter().any(|offset| is_set(words, anchor + offset)))
    }
}

impl<'a> Planes<'a> {
    pub fn new(engine: &'a Engine, scratch: &'a mut Scratch) -> Self {
        scratch.words.clone_from(&engine.layout.blank);
        scratch.rigid_bits.clear();
        Self {
            engine,
            layout: &engine.layout,
            scratch,
            filled: 0,
            work: 0,
        }
    }

    #[inline(never)]
    fn match_and_replace(
        &mut self,
        rule: &FastRule,
        rigid_bit: u32,
        commands: &mut Commands,
    ) -> bool {
        let (Scratch { words, hits, .. }, stride) = (&mut *self.scratch, self.layout.stride);
        hits.clear();
        let mut changes = 0;
        for run in rule.rows.iter().flatten() {
            self.work += 2 + stride as u64;
            let mut all = 0;
            for word in 0..stride {
                let found = run.hits(words, word);
                hits.push(found);
                if found != 0 {
                    all |= found;
                    changes |= found & run.changes(words, word);
                    self.work += (run.tests.len() + run.writes.len()) as u64;
                }
            }
            if all == 0 {
                return false;
            }
        }
        let is_idle = changes == 0 && !rule.is_rigid;
        if is_idle && rule.commands.is_empty() {
            return false;
        }
        // Matches of a single cell cannot spoil each other, so all are replaced at once.
        if let [row] = &rule.rows[..]
            && let [run @ Run { length: 1, .. }] = &row[..]
            && !rule.is_rigid
        {
            for write in &run.writes {
                for (word, hits) in words[write.offset / 64..].iter_mut().zip(&*hits) {
                    *word = *word & !hits | write.value & hits;
                }
            }
        } else if !self.list_matches(rule) {
            return false;
        } else if !is_idle {
            changes = self.replace_each(rule, rigid_bit).into();
        }
        commands.add(rule.commands);
        self.filled |= rule.fills;
        changes != 0
    }

    /// Lists each row's matches in the interpreter's order. False if a row has none.
    fn list_matches(&mut self, rule: &FastRule) -> bool {
        let Scratch {
            hits,
            matches,
            starts,
            ..
        } = &mut *self.scratch;
        let &Layout {
            width,
            height,
            stride,
            ..
        } = self.layout;
        let is_horizontal = rule.direction.is_horizontal();
        // The anchors at which `next` can follow `run`, nearest first.
        let beyond = |anchor: usize, run: &Run, next: &Run| {
            let (along, size, step) = match is_horizontal {
                true => (anchor / height, width, height as isize),
                false => (anchor % height, height, 1),
            };
            let (distances, step) = match rule.direction.is_backward() {
                true => (next.length..along + 1, -step),
                false => (run.length..size - along, step),
            };
            distances.map(move |steps| anchor.wrapping_add_signed(step * steps as isize))
        };
        matches.clear();
        starts.clear();
        starts.push(0);
        let mut hits = &hits[..];
        for row in &rule.rows {
            let start = matches.len();
            let is_hit = |run: usize, anchor: usize| is_set(&hits[run * stride..], anchor);
            for (word, &anchors) in hits[..stride].iter().enumerate() {
                for first in ones(anchors).map(|bit| 64 * word + bit) {
                    if row.len() == 1 {
                        matches.push([first, 0, 0]);
                        continue;
                    }
                    self.work += 8;
                    for second in beyond(first, &row[0], &row[1]).filter(|&it| is_hit(1, it)) {
                        match row.get(2) {
                            None => matches.push([first, second, 0]),
                            Some(last) => {
                                let thirds =
                                    beyond(second, &row[1], last).filter(|&it| is_hit(2, it));
                                matches.extend(thirds.map(|third| [first, second, third]));
                            }
                        }
                    }
                }
            }
            if matches.len() == start {
                return false;
            } else if is_horizontal {
                matches[start..].sort_by_key(|found| found[0] as u32 % height as u32);
            }
            starts.push(matches.len());
            hits = &hits[row.len() * stride..];
        }
        true
    }

    fn replace_each(&mut self, rule: &FastRule, rigid_bit: u32) -> bool {
        let Scratch {
            words,
            matches,
            starts,
            choice,
            rigid_bits,
            ..
        } = &mut *self.scratch;
        let layers = self.engine.level.game().layers.len();
        if rule.is_rigid {
            rigid_bits.resize(layers * self.engine.edges.len(), 0);
        }
        choice.clear();
        choice.resize(rule.rows.len(), 0);
        let mut has_changed = false;
        loop {
            self.work += 6;
            let chosen = |row: usize| {
                rule.rows[row]
                    .iter()
                    .zip(&matches[starts[row] + choice[row]])
            };
            let rows = 0..rule.rows.len();
            if rows
                .clone()
                .all(|row| chosen(row).all(|(run, &at)| run.fits(words, at)))
            {
                for row in rows {
                    for (run, &anchor) in chosen(row) {
                        for write in &run.writes {
                            if is_set(words, anchor + write.offset) != (write.value != 0) {
                                flip(words, anchor + write.offset);
                                has_changed = true;
                            }
                        }
                        for &(offset, layer) in &run.rigid {
                            let bit = &mut rigid_bits[(anchor + offset) * layers + layer];
                            if *bit == 0 {
                                (*bit, has_changed) = (rigid_bit, true);
                            }
                        }
                    }
                }
            }
            if !next_choice(choice, |row| starts[row + 1] - starts[row]) {
                return has_changed;
            }
        }
    }

    /// Moves the marks from their planes to a list. An action goes nowhere, and never fails.
    fn list_movers(&mut self) {
        let (Scratch { words, movers, .. }, stride) = (&mut *self.scratch, self.layout.stride);
        movers.clear();
        for (index, layer) in self.layout.moving.iter().enumerate() {
            for (key, plane) in Key::ALL.into_iter().zip(layer.marks..) {
                if self.filled & summary(plane) == 0 {
                    continue;
                }
                for (word, marks) in words[plane * stride..][..stride].iter_mut().enumerate() {
                    let cells = ones(std::mem::take(marks)).filter(|_| key != Key::Action);
                    movers.extend(cells.map(|bit| (64 * word + bit, index, key)));
                }
            }
        }
        movers.sort_unstable_by_key(|&(cell, layer, _)| (cell, layer));
    }

    fn holds(&self, goal: &Goal) -> bool {
        let select = |it, word| self.layout.select(&self.scratch.words, it, word);
        let wanted = if goal.quantifier == Quantifier::All {
            0
        } else {
            u64::MAX
        };
        let is_found = (0..self.layout.stride).any(|word| {
            let on = goal.on.as_ref().map_or(u64::MAX, |on| select(on, word));
            select(&goal.subject, word) & !(on ^ wanted) != 0
        });
        is_found == (goal.quantifier == Quantifier::Some)
    }
}

impl Table for Planes<'_> {
    type Rule = FastRule;
    type Board = Vec<u64>;

    fn begin(&mut self, board: &Vec<u64>, key: Option<Key>) {
        let (Scratch { words, players, .. }, layout) = (&mut *self.scratch, self.layout);
        words[..board.len()].copy_from_slice(board);
        self.work += 20 + board.len() as u64;
        self.filled = layout.fixed;
        for (plane, cells) in board.chunks_exact(layout.stride).enumerate() {
            if cells.iter().any(|&word| word != 0) {
                self.filled |= summary(plane);
            }
        }
        players.clear();
        let Some(key) = key else { return };
        for word in 0..layout.stride {
            let cells = layout.select(words, &self.engine.player, word);
            players.push(cells);
            for layer in layout.moving.iter().filter(|_| cells != 0) {
                let own = (layer.players.iter())
                    .fold(0, |all, it| all | words[it * layout.stride + word]);
                let plane = layer.marks + key as usize;
                words[plane * layout.stride + word] = own & cells;
                self.filled |= if own == 0 { 0 } else { summary(plane) };
            }
        }
    }

    #[inline(always)]
    fn apply(&mut self, rule: &FastRule, rigid_bit: u32, commands: &mut Commands) -> bool {
        self.work += 1;
        rule.needs & !self.filled == 0
            && rule.needs_any.iter().all(|any| any & self.filled != 0)
            && self.match_and_replace(rule, rigid_bit, commands)
    }

    fn move_objects(&mut self) -> u32 {
        self.list_movers();
        let (
            Scratch {
                words,
                movers,
                rigid_bits,
                ..
            },
            layout,
        ) = (&mut *self.scratch, self.layout);
        let mut waiting = usize::MAX;
        while std::mem::replace(&mut waiting, movers.len()) > movers.len() {
            self.work += 4 * movers.len() as u64;
            movers.retain(|&(cell, layer, key)| {
                let (layer, (right, down)) = (&layout.moving[layer], key.step());
                let target = cell.wrapping_add_signed(right * layout.height as isize + down);
                if self.engine.edges[cell] >> key as u8 & 1 == 1
                    || layer
                        .occupants
                        .iter()
                        .any(|&it| is_set(words, layout.bit(it, target)))
                {
                    return true;
                }
                for &plane in &layer.occupants[..layer.tracked] {
                    if is_set(words, layout.bit(plane, cell)) {
                        flip(words, layout.bit(plane, cell));
                        flip(words, layout.bit(plane, target));
                    }
                }
                false
            });
        }
        if rigid_bits.is_empty() {
            return 0;
        }
        let layers = self.engine.level.game().layers.len();
        let bit = |it: &(usize, usize, Key)| rigid_bits[it.0 * layers + layout.moving[it.1].layer];
        let cells = movers.chunk_by(|a, b| a.0 == b.0);
        let blamed = cells.filter_map(|stuck| stuck.iter().map(bit).find(|&bit| bit != 0));
        let failed = blamed.fold(0, |a, b| a | b);
        rigid_bits.clear();
        failed
    }

    fn players_stayed(&self) -> bool {
        let (Scratch { words, players, .. }, layout) = (&*self.scratch, self.layout);
        let planes = &self.engine.player.planes;
        let now = |word: usize| {
            planes
                .iter()
                .fold(0, |all, it| all | words[it * layout.stride + word])
        };
        players.iter().any(|&cells| cells != 0)
            && (players.iter().enumerate()).all(|(word, cells)| cells & !now(word) == 0)
    }

    fn store(&self, board: &mut Vec<u64>) -> bool {
        let words = board.iter_mut().zip(&self.scratch.words);
        words.fold(0, |changes, (old, &new)| {
            changes | std::mem::replace(old, new) ^ new
        }) != 0
    }

    fn meets_win_conditions(&self) -> bool {
        let goals = &self.engine.goals;
        !goals.is_empty() && goals.iter().all(|goal| self.holds(goal))
    }
}
