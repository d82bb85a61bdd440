//! Levels that add pieces to stacks, those that can lie on the fewest others first. A level is the
//! puzzle itself, with the other pieces taken out of the start and of one goal.

use super::{Hierarchy, Level};
use crate::Limit;
use crate::engines::Problem;
use fewest_model::{Attempt, Model, Position, Value};
use fewest_task::{Machine, Stacks, exactly};
use std::collections::BTreeMap;

/// Moves tried to learn which piece may lie on which.
const MAX_TRIALS: usize = 1 << 18;

pub(super) struct Pieces<'a> {
    problem: &'a Problem<'a>,
    stacks: &'a Stacks,
    /// For each value, the first level that has it.
    first_level: Vec<usize>,
    levels: usize,
    goal: Position,
}

impl<'a> Pieces<'a> {
    /// `None` unless there are several levels.
    pub fn new(problem: &'a Problem<'a>) -> Result<Option<Self>, Limit> {
        let (machine, model) = (problem.machine(), problem.task.model());
        let Some(stacks) = problem.task.stacks(problem.context)? else {
            return Ok(None);
        };
        let held = stacks.stacks.iter().flatten().map(|&var| model.start[var]);
        let mut pieces = Vec::from_iter(held.filter(|&piece| piece != stacks.blank));
        pieces.sort_unstable();
        pieces.dedup();
        let ([one, other, ..], Some(&last)) = (&stacks.stacks[..], pieces.last()) else {
            return Ok(None);
        };
        let may_carry = |&id: &usize| {
            let writes = |top| model.moves[id].effects.iter().any(|it| it.var == top);
            model.operation.is_some() || writes(one[0]) && writes(other[0])
        };
        let moves = Vec::from_iter((0..model.moves.len()).filter(may_carry));
        if pieces.len().pow(2) * moves.len() > MAX_TRIALS {
            return Ok(None);
        }
        let may_lie_on = |upper: Value, lower: Value| {
            let mut position = model.start.clone();
            (stacks.stacks.iter().flatten()).for_each(|&var| position[var] = stacks.blank);
            (position[one[0]], position[other[0]]) = (upper, lower);
            let lands = |next: &Position| other.get(1).is_some_and(|&var| next[var] == lower);
            moves.iter().any(
                |&id| matches!(model.attempt(&position, id), Ok(Attempt::Made(it)) if lands(&it)),
            )
        };
        let mut by_freedom = BTreeMap::<usize, Vec<Value>>::new();
        for &piece in &pieces {
            let freedom = pieces.iter().filter(|&&it| may_lie_on(piece, it)).count();
            by_freedom.entry(freedom).or_default().push(piece);
        }
        let goals = (by_freedom.len() > 2)
            .then(|| problem.task.goals())
            .flatten();
        let Some(goal) = goals.and_then(|goals| goals.get(..machine.words())) else {
            return Ok(None);
        };
        let mut first_level = vec![0; last as usize + 1];
        for (level, pieces) in by_freedom.values().enumerate() {
            (pieces.iter()).for_each(|&piece| first_level[piece as usize] = level);
        }
        Ok(Some(Self {
            problem,
            stacks,
            first_level,
            levels: by_freedom.len(),
            goal: machine.unpack(goal),
        }))
    }

    /// `position` with only the pieces of `level`.
    fn thinned(&self, mut position: Position, level: usize) -> Position {
        let blank = self.stacks.blank;
        for vars in &self.stacks.stacks {
            let mut kept = 0;
            for &var in vars {
                let piece = std::mem::replace(&mut position[var], blank);
                if piece != blank && self.first_level[piece as usize] <= level {
                    (position[vars[kept]], kept) = (piece, kept + 1);
                }
            }
        }
        position
    }
}

impl Hierarchy for Pieces<'_> {
    fn levels(&self) -> usize {
        self.levels
    }

    fn level(&self, index: usize) -> Result<Level, Limit> {
        let whole = self.problem.machine();
        let model = Model {
            start: self.thinned(whole.unpack(self.problem.start), index),
            ..whole.model().clone()
        };
        let machine = Machine::from_start(&model, self.problem.context)?;
        Ok(Level {
            start: machine.start().to_vec(),
            goal: exactly(&model.canonical(&self.thinned(self.goal.clone(), index))),
            machine,
        })
    }

    fn coarsen(
        &self,
        index: usize,
        [below, level]: [&Level; 2],
        key: &[u64],
        coarse: &mut [u64],
    ) -> bool {
        let position = self.thinned(level.machine.unpack(key), index - 1);
        let packed = below.machine.try_pack(&position);
        packed
            .map(|packed| coarse.copy_from_slice(&packed))
            .is_some()
    }

    fn coarsening_work(&self) -> u64 {
        self.goal.len() as u64 / 2
    }
}
