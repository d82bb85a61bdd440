//! Finds some solution where all are proven to cost the same, so that any is a shortest.
//!
//! It follows a beam of promising positions down to a goal, and begins again with a wider beam
//! when one dies out. Plain depth-first search is at the mercy of the order of the moves: one bad
//! early move hides millions of dead ends.

use crate::key::{hash, nth, same};
use crate::machine::{Batch, Expander, Field, Machine};
use crate::{Budget, Halt, Limit, Solution, Verdict};
use fewest_model::{Proof, Weights};

const FIRST_WIDTH: usize = 24;
/// What a legal move is worth beside a point of ease. Beams take these in turn, so that no one
/// taste can fail every time.
const TASTES: [i64; 3] = [2, 8, 1];
/// Positions expanded at once.
const BATCH: usize = 256;
const MAX_GOALS_LISTED: usize = 256;

/// `countdown` is the proof that all solutions cost the same. `None` when about `cap` positions,
/// or the memory, did not settle the question.
pub fn solve(
    machine: &Machine,
    countdown: &Weights,
    cap: u64,
    budget: &Budget,
) -> Result<Option<Verdict<Solution>>, Halt> {
    let mut beam = Beam {
        machine,
        expander: machine.expander(),
        batch: Batch::default(),
        targets: targets(machine),
        searched: 0,
    };
    let mut width = FIRST_WIDTH;
    for &taste in TASTES.iter().cycle() {
        let earlier = beam.searched;
        match beam.descend(width, taste, cap, budget) {
            Ok(End::Goal(solution)) => {
                let proof = Proof::EqualLengths(countdown.clone());
                return Ok(Some(Verdict::Solved(solution, proof)));
            }
            Ok(End::Exhausted) => {
                let searched = beam.searched - earlier;
                return Ok(Some(Verdict::Unsolvable(Proof::Exhausted { searched })));
            }
            Ok(End::DiedOut) => width += width / 2,
            Ok(End::Capped) | Err(Halt::Limit(Limit::Memory)) => break,
            Err(halt) => return Err(halt),
        }
    }
    Ok(None)
}

enum End {
    Goal(Solution),
    /// No position was ever dropped, and none is a goal.
    Exhausted,
    DiedOut,
    Capped,
}

/// A variable's code in one goal. `ease` is how many rules can change the variable: work that
/// few rules can do should be done early.
struct Target {
    field: Field,
    code: u32,
    ease: i64,
}

fn targets(machine: &Machine) -> Vec<Target> {
    let goals = machine.goal_keys(MAX_GOALS_LISTED).unwrap_or_default();
    let Some(goal) = goals.get(..machine.words()) else {
        return Vec::new();
    };
    let target = |&field: &Field| Target {
        field,
        code: field.get(goal),
        ease: 0,
    };
    let mut targets: Vec<Target> = machine.layout.fields.iter().map(target).collect();
    for (var, _) in machine.rules.iter().flat_map(|rule| &rule.action.writes) {
        targets[*var].ease += 1;
    }
    targets
}

/// Positions after one number of steps, each with the index of its parent in the layer before.
#[derive(Default)]
struct Layer {
    keys: Vec<u64>,
    parents: Vec<usize>,
}

impl Layer {
    fn only(&self, indices: impl Iterator<Item = usize>, words: usize) -> Self {
        let mut chosen = Self::default();
        for index in indices {
            chosen.keys.extend_from_slice(nth(&self.keys, words, index));
            chosen.parents.push(self.parents[index]);
        }
        chosen
    }
}

struct Beam<'a> {
    machine: &'a Machine,
    expander: Expander<'a>,
    batch: Batch,
    targets: Vec<Target>,
    searched: u64,
}

impl Beam<'_> {
    fn descend(
        &mut self,
        width: usize,
        taste: i64,
        cap: u64,
        budget: &Budget,
    ) -> Result<End, Halt> {
        let words = self.machine.words();
        let mut memory = budget.reserve(0)?;
        let mut layers = Vec::new();
        let mut layer = Layer {
            keys: self.machine.start().to_vec(),
            parents: vec![0],
        };
        let mut end = End::Exhausted;
        while !layer.parents.is_empty() {
            self.searched += layer.parents.len() as u64;
            for (index, key) in layer.keys.chunks_exact(words).enumerate() {
                if self.machine.is_goal(key)? {
                    layers.push(layer);
                    return Ok(End::Goal(self.trace(&layers, index)?));
                }
            }
            if self.searched > cap {
                return Ok(End::Capped);
            }
            if layer.parents.len() > width {
                layer = self.best(&layer, width, taste, budget)?;
                end = End::DiedOut;
            }
            let held = size_of::<Layer>() + 16 * (words + 1) * layer.parents.len();
            memory.resize(memory.bytes() + held)?;
            let next = self.children(&layer, budget)?;
            layers.push(std::mem::replace(&mut layer, next));
            budget.report(layers.len() as u64, self.searched, None);
        }
        Ok(end)
    }

    /// The distinct successors of `layer`, in the order of their hashes.
    fn children(&mut self, layer: &Layer, budget: &Budget) -> Result<Layer, Halt> {
        let words = self.machine.words();
        let mut memory = budget.reserve(0)?;
        let mut all = Layer::default();
        for (chunk, keys) in layer.keys.chunks(BATCH * words).enumerate() {
            budget.check()?;
            self.expander.expand(keys, false, &mut self.batch)?;
            memory.resize(memory.bytes() + 32 * (words + 2) * self.batch.sources.len())?;
            all.keys.extend_from_slice(&self.batch.keys);
            let parent = |&source: &u32| chunk * BATCH + source as usize;
            all.parents.extend(self.batch.sources.iter().map(parent));
        }
        let key = |index: usize| nth(&all.keys, words, index);
        let indices = 0..all.parents.len();
        let mut order: Vec<(u64, usize)> = indices.map(|i| (hash(key(i)), i)).collect();
        order.sort_unstable();
        order.dedup_by(|a, b| a.0 == b.0 && same(key(a.1), key(b.1)));
        Ok(all.only(order.iter().map(|entry| entry.1), words))
    }

    /// The `width` positions that have the most legal moves and the easiest work left.
    fn best(
        &mut self,
        layer: &Layer,
        width: usize,
        taste: i64,
        budget: &Budget,
    ) -> Result<Layer, Halt> {
        let words = self.machine.words();
        let _memory = budget.reserve(8 * (words + 3) * layer.parents.len())?;
        let mut ranked: Vec<(i64, usize)> = Vec::with_capacity(layer.parents.len());
        for keys in layer.keys.chunks(BATCH * words) {
            budget.check()?;
            let first = ranked.len();
            for key in keys.chunks_exact(words) {
                let ease = |t: &Target| t.ease * i64::from(t.field.get(key) != t.code);
                ranked.push((-self.targets.iter().map(ease).sum::<i64>(), ranked.len()));
            }
            self.expander.expand(keys, false, &mut self.batch)?;
            for &source in &self.batch.sources {
                ranked[first + source as usize].0 -= taste;
            }
        }
        let (best, ..) = ranked.select_nth_unstable(width);
        Ok(layer.only(best.iter().map(|entry| entry.1), words))
    }

    /// The way to position `index` of the last layer.
    fn trace(&mut self, layers: &[Layer], mut index: usize) -> Result<Solution, Halt> {
        let mut keys = Vec::new();
        for layer in layers.iter().rev() {
            keys.push(nth(&layer.keys, self.machine.words(), index));
            index = layer.parents[index];
        }
        keys.reverse();
        let mut cost = 0;
        for pair in keys.windows(2) {
            let steps = self.expander.successors(pair[0])?.iter();
            cost += (steps
                .filter(|step| same(step.0, pair[1]))
                .map(|step| step.1))
            .sum::<u64>();
        }
        let path = keys.iter().map(|key| self.machine.unpack(key)).collect();
        Ok(Solution { path, cost })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::invariants::equal_lengths;
    use crate::samples::*;
    use fewest_model::{Cost, Model};

    /// The cost of a solution, which has been replayed, or `None` if there is proven to be none.
    fn settle(model: &Model, cap: u64) -> Option<Cost> {
        let (machine, countdown) = (Machine::from_start(model), equal_lengths(model).unwrap());
        match solve(&machine, &countdown, cap, &Budget::default()).unwrap() {
            Some(Verdict::Solved(solution, _)) => {
                assert!(
                    model
                        .replay(&model.start, &solution.path)
                        .unwrap()
                        .is_some()
                );
                Some(solution.cost)
            }
            Some(Verdict::Unsolvable(_)) => None,
            other => panic!("not settled: {other:?}"),
        }
    }

    #[test]
    fn every_hole_of_the_cross_is_refilled_quickly_in_any_move_order() {
        let mut dice = Dice(3);
        for hole in [0, 1, 3, 4, 8, 9, 16] {
            let mut model = pegs(CROSS);
            model.start = (0..33).map(|cell| (cell != hole).into()).collect();
            let goal: Vec<u32> = model.start.iter().map(|peg| 1 - peg).collect();
            model.goals = vec![exactly(&goal)];
            model.moves = dice.shuffled(model.moves);
            assert_eq!(settle(&model, 400_000), Some(31), "hole {hole}");
        }
    }

    #[test]
    fn small_boards_agree_with_the_reference() {
        for picture in ["o.oo/oooo/oooo", "oooo/o.oo/oooo", "o.oo/oooo/oooo/oooo"] {
            let mut model = pegs(picture);
            for goal in [model.goals[0].clone(), ones(&model, 1), ones(&model, 3)] {
                model.goals = vec![goal];
                assert_eq!(settle(&model, u64::MAX), shortest(&model), "{picture}");
            }
        }
    }
}
