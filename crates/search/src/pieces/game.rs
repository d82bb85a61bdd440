//! A model restated as pieces that shuffles move between cells.

use super::shuffle::{Outcome, Sequence, Shuffle, index};
use super::stock::{Arrangement, MAX_CELLS, Set, Stock, members, set_of};
use crate::rewrite::Rewrite;
use fewest_model::{Expr, Model, Run, RunKey};
use std::collections::{HashMap, VecDeque};

const MAX_SHUFFLES: usize = 1024;
const MAX_GOALS: usize = 64;
/// Tables hold bytes, and a rising bound gains little at a time where costs vary widely.
pub(super) const MAX_COST: u32 = 24;

pub(super) struct Game {
    pub stock: Stock,
    /// One for each step, so for each whole run. The cheapest come first.
    pub shuffles: Vec<Shuffle>,
    pub goals: Vec<Goal>,
    pub never: Vec<Expr>,
    /// Equal pieces of which every shuffle moves one: the empty cells. There may be none.
    pub blanks: Set,
}

pub(super) struct Goal {
    /// For each cell, the pieces that it may hold.
    pub pieces: Vec<Set>,
    pub when: Vec<Expr>,
}

impl Game {
    /// The game and its start, if every move of `model` only rearranges values.
    pub fn new(model: &Model) -> Option<(Self, Arrangement)> {
        let fits = model.domains.len() <= MAX_CELLS
            && model.moves.len() <= 4 * MAX_SHUFFLES
            && model.goals.len() <= MAX_GOALS;
        if !fits || !model.interchangeable.is_empty() {
            return None;
        }
        let rewrites = Rewrite::all(model)?;
        let permutations = rewrites.iter().map(|rewrite| rewrite.permutation(|_| true));
        let permutations: Vec<_> = permutations.collect::<Option<_>>()?;
        let (stock, start) = Stock::new(model, permutations.iter().flatten().copied());

        let mut moves = Vec::new();
        for (rewrite, sends) in rewrites.iter().zip(permutations) {
            let cost = rewrite.cost.filter(|&cost| cost <= MAX_COST.into())?;
            if let Some(passing) = stock.passing(model, &rewrite.condition) {
                let shuffle = Shuffle {
                    cost: cost as u32,
                    sends: sends.iter().map(|&(a, b)| (a as u8, b as u8)).collect(),
                    tests: (0..).zip(passing).collect(),
                    when: rewrite.condition.when().to_vec(),
                };
                moves.push((shuffle, &rewrite.run));
            }
        }
        // A run becomes one shuffle, which cannot evaluate anything along the way.
        let has_conditions = moves.iter().any(|(shuffle, _)| !shuffle.when.is_empty());
        if model.has_runs() && (has_conditions || !model.never.is_empty()) {
            return None;
        }
        let shuffles = steps(&stock, &moves)?;
        let goal = |condition| {
            let pieces = stock.passing(model, condition)?;
            let when = condition.when().to_vec();
            Some(Goal { pieces, when })
        };
        let game = Self {
            goals: model.goals.iter().filter_map(goal).collect(),
            never: model.never.clone(),
            blanks: blanks(&stock, &shuffles),
            shuffles,
            stock,
        };
        (!game.goals.is_empty() && !game.shuffles.is_empty()).then_some((game, start))
    }

    /// Whether tests alone decide which steps are legal.
    pub fn is_plain(&self) -> bool {
        self.never.is_empty() && self.shuffles.iter().all(|shuffle| shuffle.when.is_empty())
    }

    /// Whether a step from `here` to `next` that passes its tests is legal.
    pub fn permits(&self, shuffle: &Shuffle, here: &Arrangement, next: &Arrangement) -> bool {
        shuffle.when.iter().all(|expr| self.holds(expr, here))
            && !self.never.iter().any(|expr| self.holds(expr, next))
    }

    /// Where `shuffle` leads, if it is legal.
    pub fn after(&self, shuffle: &Shuffle, here: &Arrangement) -> Option<Arrangement> {
        let mut next = shuffle.passes_tests(here).then_some(*here)?;
        shuffle.apply(here, &mut next);
        self.permits(shuffle, here, &next).then_some(next)
    }

    pub fn is_goal(&self, here: &Arrangement) -> bool {
        self.goals.iter().any(|goal| {
            let mut cells = goal.pieces.iter().zip(here.piece_at);
            cells.all(|(pieces, piece)| pieces >> piece & 1 == 1)
                && goal.when.iter().all(|expr| self.holds(expr, here))
        })
    }

    fn holds(&self, expr: &Expr, here: &Arrangement) -> bool {
        let read = |cell: usize| self.stock.values[index(here.piece_at[cell])];
        expr.eval_with(&read).is_ok_and(|value| value != 0)
    }

    /// The cells from which `shuffle` may move something other than a blank.
    pub fn carried(&self, shuffle: &Shuffle) -> Set {
        let moved = set_of(shuffle.sends.iter().map(|send| send.0.into()));
        moved & !set_of(shuffle.cells_moving(self.blanks).map(usize::from))
    }

    /// Everything that a distance table depends on, and nothing else.
    pub fn description(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut list = |numbers: &mut dyn Iterator<Item = u64>| {
            let numbers = Vec::from_iter(numbers);
            bytes.extend((numbers.len() as u32).to_le_bytes());
            bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        };
        let sizes = [self.goals.len() as u64, self.shuffles.len() as u64];
        list(&mut sizes.into_iter().chain([self.blanks]));
        list(&mut self.stock.twins.iter().chain(&self.stock.ranges).copied());
        for goal in &self.goals {
            list(&mut goal.pieces.iter().copied());
        }
        for shuffle in &self.shuffles {
            let sends = shuffle.sends.iter().map(|&(a, b)| index(a) << 8 | index(b));
            list(&mut sends.map(|send| send as u64).chain([shuffle.cost.into()]));
            list(&mut shuffle.tests.iter().flat_map(|&(c, set)| [c.into(), set]));
        }
        bytes
    }
}

/// A shuffle for each move that opens a step and for each run, unless there are too many.
fn steps(stock: &Stock, moves: &[(Shuffle, &Run)]) -> Option<Vec<Shuffle>> {
    let nothing = Sequence::new(stock.visitors.clone());
    let openers = moves.iter().filter(|(_, run)| run.opens);
    let mut pending: VecDeque<_> = openers
        .filter_map(|(first, run)| Some((nothing.then(first, stock)?, run.ends, &first.when)))
        .collect();
    let mut seen: HashMap<(Option<RunKey>, Outcome), Vec<Sequence>> = HashMap::new();
    let mut shuffles = Vec::new();
    let mut made = 0;
    while let Some((sequence, ends, when)) = pending.pop_front() {
        if when.is_empty() {
            let rivals = seen.entry((ends, sequence.outcome(stock))).or_default();
            if (rivals.iter()).any(|rival| rival.cost <= sequence.cost && rival.covers(&sequence)) {
                continue;
            }
            rivals.push(sequence.clone());
        }
        made += 1;
        if made > 2 * MAX_SHUFFLES {
            return None;
        }
        for (next, run) in moves {
            if ends.is_some_and(|key| run.continues.contains(&key))
                && let Some(mut longer) = sequence.then(next, stock)
            {
                longer.cost = sequence.cost;
                pending.push_back((longer, run.ends, when));
            }
        }
        let mut shuffle = sequence.as_shuffle(stock)?;
        shuffle.when.clone_from(when);
        if !shuffle.sends.is_empty() && !shuffles.contains(&shuffle) {
            shuffles.push(shuffle);
        }
    }
    shuffles.sort_by_key(|shuffle| shuffle.cost);
    (shuffles.len() <= MAX_SHUFFLES).then_some(shuffles)
}

fn blanks(stock: &Stock, shuffles: &[Shuffle]) -> Set {
    let pieces = || 0..stock.len();
    let with_value = |value| set_of(pieces().filter(|&piece| stock.values[piece] == value));
    let mut candidates = stock.values.iter().map(|&value| with_value(value));
    let always_moves = |&equal: &Set| {
        let moves = |shuffle: &Shuffle| shuffle.cells_moving(equal).next().is_some();
        members(equal).count() < stock.len() && shuffles.iter().all(moves)
    };
    candidates.find(always_moves).unwrap_or(0)
}
