//! A model restated as pieces, on at most 64 cells, and permutations of those cells.

mod move_pruning;
mod permutation;
mod piece_set;

pub use move_pruning::{MovePruning, PruningState};
pub use permutation::{Permutation, index};
pub use piece_set::{Arrangement, BitSet, MAX_CELLS, PieceSet, set_of};

use super::members;

use crate::task::{Action, Rule, Task};
use fewest_model::{Expr, RunKey};
use permutation::{Effect, Sequence};
use std::collections::{HashMap, VecDeque};

const MAX_PERMUTATIONS: usize = 1024;
const MAX_GOALS: usize = 64;
/// Tables hold bytes, and a rising bound gains little at a time where costs vary widely.
pub const MAX_COST: u32 = 24;

pub struct PermutationTask {
    pub piece_set: PieceSet,
    /// One for each step, so for each whole run. The cheapest come first.
    pub permutations: Vec<Permutation>,
    pub goals: Vec<Goal>,
    pub never: Vec<Expr>,
    /// Equal pieces of which every permutation moves one: the empty cells. There may be none.
    pub blanks: BitSet,
}

pub struct Goal {
    /// For each cell, the pieces that it may hold.
    pub pieces: Vec<BitSet>,
    pub when: Vec<Expr>,
}

impl PermutationTask {
    /// `None` unless every move only rearranges values.
    pub fn new(task: &Task) -> Option<Self> {
        let (machine, model) = (&task.machine, task.model());
        let rules = machine.ground()?.rules;
        let fits = model.domains.len() <= MAX_CELLS
            && rules.len() <= 4 * MAX_PERMUTATIONS
            && model.goals.len() <= MAX_GOALS;
        if !fits || !model.interchangeable.is_empty() || machine.can_fail() {
            return None;
        }
        let rules = Vec::from_iter(rules.iter().flat_map(Rule::alternatives));
        let sends = rules.iter().map(|rule| rule.action.permutation(|_| true));
        let sends: Vec<_> = sends.collect::<Option<_>>()?;
        let goals = task.plain_goals();
        let piece_set = PieceSet::new(model, &goals, sends.iter().flatten().copied());
        let mut moves = Vec::new();
        for (rule, sends) in rules.iter().zip(sends) {
            let Action {
                condition,
                cost,
                after,
                ..
            } = &rule.action;
            let cost = cost
                .as_const()
                .filter(|cost| (1..=MAX_COST.into()).contains(cost) && after.is_empty())?;
            if let Some(passing) = piece_set.passing(model, condition) {
                let permutation = Permutation {
                    cost: cost as u32,
                    sends: sends.iter().map(|&(a, b)| (a as u8, b as u8)).collect(),
                    tests: (0..).zip(passing).collect(),
                    when: condition.when().to_vec(),
                };
                moves.push((permutation, rule));
            }
        }
        // A run becomes one permutation, which cannot evaluate anything along the way.
        let has_conditions = moves
            .iter()
            .any(|(permutation, _)| !permutation.when.is_empty());
        if machine.has_runs() && (has_conditions || !model.never.is_empty()) {
            return None;
        }
        let permutations = steps(&piece_set, &moves)?;
        let goal = |condition| {
            let pieces = piece_set.passing(model, condition)?;
            let when = condition.when().to_vec();
            Some(Goal { pieces, when })
        };
        let derived = Self {
            goals: goals.iter().filter_map(goal).collect(),
            never: model.never.clone(),
            blanks: blanks(&piece_set, &permutations),
            permutations,
            piece_set,
        };
        (!derived.goals.is_empty() && !derived.permutations.is_empty()).then_some(derived)
    }

    /// Whether tables could say much: the goal places a good part of the pieces, and few pieces
    /// are alike. Where many are, many ways lead to each position.
    pub fn suits_tables(&self) -> bool {
        let PieceSet {
            twins, visitors, ..
        } = &self.piece_set;
        let most_alike = twins
            .iter()
            .map(|set| (set & !self.blanks).count_ones())
            .max();
        let placed = |goal: &Goal| {
            goal.pieces
                .iter()
                .zip(visitors)
                .filter(|&(&own, &any)| {
                    own != any && own & self.blanks == 0 && self.piece_set.kind(own).is_some()
                })
                .count()
        };
        most_alike.unwrap_or(0) as usize * 4 <= twins.len()
            && self
                .goals
                .iter()
                .all(|goal| placed(goal) * 3 >= twins.len())
    }

    /// Whether tests alone decide which steps are legal.
    pub fn is_plain(&self) -> bool {
        self.never.is_empty()
            && self
                .permutations
                .iter()
                .all(|permutation| permutation.when.is_empty())
    }

    /// Whether a step from `here` to `next` that passes its tests is legal.
    pub fn permits(
        &self,
        permutation: &Permutation,
        here: &Arrangement,
        next: &Arrangement,
    ) -> bool {
        permutation.when.iter().all(|expr| self.holds(expr, here))
            && !self.never.iter().any(|expr| self.holds(expr, next))
    }

    /// Where `permutation` leads, if it is legal.
    pub fn after(&self, permutation: &Permutation, here: &Arrangement) -> Option<Arrangement> {
        let mut next = permutation.passes_tests(here).then_some(*here)?;
        permutation.apply(here, &mut next);
        self.permits(permutation, here, &next).then_some(next)
    }

    pub fn is_goal(&self, here: &Arrangement) -> bool {
        self.goals.iter().any(|goal| {
            let mut cells = goal.pieces.iter().zip(here.piece_at);
            cells.all(|(pieces, piece)| pieces >> piece & 1 == 1)
                && goal.when.iter().all(|expr| self.holds(expr, here))
        })
    }

    fn holds(&self, expr: &Expr, here: &Arrangement) -> bool {
        let read = |cell: usize| self.piece_set.values[index(here.piece_at[cell])];
        expr.eval_with(&read).is_ok_and(|value| value != 0)
    }

    /// The cells from which `permutation` may move something other than a blank.
    pub fn carried(&self, permutation: &Permutation) -> BitSet {
        let moved = set_of(permutation.sends.iter().map(|send| send.0.into()));
        moved & !set_of(permutation.cells_moving(self.blanks).map(usize::from))
    }

    /// Everything that a distance table depends on, and nothing else.
    pub fn description(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut list = |numbers: &mut dyn Iterator<Item = u64>| {
            let numbers = Vec::from_iter(numbers);
            bytes.extend((numbers.len() as u32).to_le_bytes());
            bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        };
        let sizes = [self.goals.len() as u64, self.permutations.len() as u64];
        list(&mut sizes.into_iter().chain([self.blanks]));
        list(
            &mut self
                .piece_set
                .twins
                .iter()
                .chain(&self.piece_set.ranges)
                .copied(),
        );
        for goal in &self.goals {
            list(&mut goal.pieces.iter().copied());
        }
        for permutation in &self.permutations {
            let sends = permutation
                .sends
                .iter()
                .map(|&(a, b)| index(a) << 8 | index(b));
            list(
                &mut sends
                    .map(|send| send as u64)
                    .chain([permutation.cost.into()]),
            );
            list(
                &mut permutation
                    .tests
                    .iter()
                    .flat_map(|&(c, set)| [c.into(), set]),
            );
        }
        bytes
    }
}

/// A permutation for each move that opens a step and for each run, unless there are too many.
fn steps(piece_set: &PieceSet, moves: &[(Permutation, &Rule)]) -> Option<Vec<Permutation>> {
    let nothing = Sequence::new(piece_set.visitors.clone());
    let openers = moves.iter().filter(|(_, run)| run.opens);
    let mut pending: VecDeque<_> = openers
        .filter_map(|(first, run)| Some((nothing.then(first, piece_set)?, run.ends, &first.when)))
        .collect();
    let mut seen: HashMap<(Option<RunKey>, Effect), Vec<Sequence>> = HashMap::new();
    let mut permutations = Vec::new();
    let mut made = 0;
    while let Some((sequence, ends, when)) = pending.pop_front() {
        if when.is_empty() {
            let rivals = seen.entry((ends, sequence.outcome(piece_set))).or_default();
            if (rivals.iter()).any(|rival| rival.cost <= sequence.cost && rival.covers(&sequence)) {
                continue;
            }
            rivals.push(sequence.clone());
        }
        made += 1;
        if made > 2 * MAX_PERMUTATIONS {
            return None;
        }
        for (next, run) in moves {
            if ends.is_some_and(|key| run.continues.contains(&key))
                && let Some(mut longer) = sequence.then(next, piece_set)
            {
                longer.cost = sequence.cost;
                pending.push_back((longer, run.ends, when));
            }
        }
        let mut permutation = sequence.as_shuffle(piece_set)?;
        permutation.when.clone_from(when);
        if !permutation.sends.is_empty() && !permutations.contains(&permutation) {
            permutations.push(permutation);
        }
    }
    permutations.sort_by_key(|permutation| permutation.cost);
    (permutations.len() <= MAX_PERMUTATIONS).then_some(permutations)
}

fn blanks(piece_set: &PieceSet, permutations: &[Permutation]) -> BitSet {
    let pieces = || 0..piece_set.len();
    let with_value = |value| set_of(pieces().filter(|&piece| piece_set.values[piece] == value));
    let mut candidates = piece_set.values.iter().map(|&value| with_value(value));
    let always_moves = |&equal: &BitSet| {
        let moves = |permutation: &Permutation| permutation.cells_moving(equal).next().is_some();
        members(equal).count() < piece_set.len() && permutations.iter().all(moves)
    };
    candidates.find(always_moves).unwrap_or(0)
}
