//! Guidance for stacks: the moves that it takes to get at the deepest gap of each, and a little
//! for every gap. Among equals, it prefers a position where some piece can soon be put in place.
//!
//! It proves nothing, so it may guess what belongs together: the pairs that the goal names
//! anywhere, and equal values if it names none.

use super::{Gaps, Seam, effect};
use crate::budget::{Budget, Work};
use crate::heuristics::{Estimate, Heuristic, estimate_of};
use crate::task::{DisjointSets, Encoding, Positions, Rule, Task};
use crate::{Halt, Limit};
use fewest_model::{Cost, Expr, Op, Value, VarId};
use std::collections::{BTreeMap, BTreeSet};

pub(super) struct Digging {
    gaps: Gaps,
    /// For each seam, the moves that part what it holds.
    depths: Vec<Cost>,
    /// For each seam, the first variable of its stack.
    stacks: Vec<VarId>,
    /// For each seam, its upper variable and its lower.
    ends: Vec<Seam>,
    /// For each seam and each lower value, the one piece that belongs on it.
    wanted: Vec<Vec<Option<Value>>>,
}

impl Digging {
    /// `None` if every seam can be parted at once.
    pub fn new(plain: &Gaps, task: &Task, budget: &Budget) -> Result<Option<Self>, Limit> {
        let (machine, seams) = (&task.machine, &plain.seams);
        let Some(blank) = machine.blank() else {
            return Ok(None);
        };
        let far = seams.len() as Cost;
        let (mut depths, mut carried) = (vec![far; seams.len()], BTreeSet::new());
        for Rule { action, .. } in &machine.rules {
            budget.check()?;
            let carries = effect(action, seams, Some(blank)).0;
            carried.extend(carries.iter().map(|carry| (carry.from, carry.to)));
            for (seam, &(a, b)) in seams.iter().enumerate() {
                let is_touched = [a, b].iter().any(|&var| action.writes_to(var))
                    && [a, b].iter().all(|&var| action.known(var) != Some(blank));
                if is_touched && carries.iter().all(|carry| carry.from != seam) {
                    depths[seam] = 1;
                }
            }
        }
        for _ in seams {
            carried
                .iter()
                .for_each(|&(from, to)| depths[from] = depths[from].min(depths[to] + 1));
        }
        if depths.iter().all(|&depth| depth == 1 || depth == far) {
            return Ok(None);
        }
        let mut gaps = Gaps::unmarked(machine, seams.clone(), plain.values, plain.rate, budget)?;
        let mut fragments = Vec::new();
        for goal in &machine.model().goals {
            fragments.push(
                goal.tests()
                    .iter()
                    .filter_map(|test| Some((test.var, test.values.single()?)))
                    .collect(),
            );
            goal.when()
                .iter()
                .for_each(|when| collect_fragments(when, &mut fragments));
        }
        let pairs =
            |&(a, b): &(VarId, VarId)| {
                Vec::from_iter(fragments.iter().filter_map(|fragment: &Fragment| {
                    Some((*fragment.get(&a)?, *fragment.get(&b)?))
                }))
            };
        let named = Vec::from_iter(seams.iter().map(pairs));
        let names_pieces = named
            .iter()
            .flatten()
            .any(|&(x, y)| x != blank || y != blank);
        for (seam, mut pairs) in named.into_iter().enumerate() {
            let guessed =
                (0..plain.values as Value).filter(|&value| !names_pieces || value == blank);
            pairs
                .extend(guessed.flat_map(|value| [(value, value), (value, blank), (blank, value)]));
            for (x, y) in pairs
                .into_iter()
                .filter(|pair| (pair.0.max(pair.1) as usize) < plain.values)
            {
                let index = gaps.index(seam, x, y);
                gaps.belongs[index] = true;
            }
        }
        gaps.spread(Some(blank), budget)?;
        let mut rows = DisjointSets::new(machine.model().domains.len());
        seams.iter().for_each(|&(a, b)| rows.join(a, b));
        let neighbour_depth = |seam: usize, var: VarId| {
            (0..seams.len())
                .find(|&other| other != seam && [seams[other].0, seams[other].1].contains(&var))
                .map(|other| depths[other])
        };
        let is_upright = |seam: usize| match [seams[seam].0, seams[seam].1]
            .map(|var| neighbour_depth(seam, var))
        {
            [Some(first), _] => first < depths[seam],
            [None, second] => second > Some(depths[seam]),
        };
        let ends = Vec::from_iter((0..seams.len()).map(|seam| {
            if is_upright(seam) {
                seams[seam]
            } else {
                (seams[seam].1, seams[seam].0)
            }
        }));
        let wanted_on = |seam: usize, lower: Value| {
            let fits = |&upper: &Value| {
                upper != blank
                    && upper != lower
                    && gaps.belongs[if ends[seam] == seams[seam] {
                        gaps.index(seam, upper, lower)
                    } else {
                        gaps.index(seam, lower, upper)
                    }]
            };
            Some(Vec::from_iter((0..plain.values as Value).filter(fits)))
                .filter(|all| all.len() == 1)
                .map(|all| all[0])
        };
        let wanted = (0..seams.len())
            .map(|seam| {
                (0..plain.values as Value)
                    .map(|lower| wanted_on(seam, lower))
                    .collect()
            })
            .collect();
        Ok(Some(Self {
            ends,
            wanted,
            gaps,
            depths,
            stacks: seams.iter().map(|seam| rows.find(seam.0)).collect(),
        }))
    }
}

/// Values that some part of a goal asks for together.
type Fragment = BTreeMap<VarId, Value>;

fn collect_fragments(expr: &Expr, fragments: &mut Vec<Fragment>) {
    if let Op::All(parts) = expr.op() {
        let test = |part: &Expr| {
            if let Op::In(var, values) = part.op() {
                Some((*var, values.single()?))
            } else {
                None
            }
        };
        fragments.push(parts.iter().filter_map(test).collect());
    }
    expr.op()
        .operands()
        .iter()
        .for_each(|part| collect_fragments(part, fragments));
}

impl Heuristic for Digging {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        _: &Budget,
    ) -> Result<(), Halt> {
        let mut deepest = vec![(0, 0); self.stacks.iter().max().map_or(0, |last| last + 1)];
        let mut buried = vec![0; self.gaps.values];
        for (key, estimate) in positions
            .packed()
            .chunks_exact(self.gaps.machine.words())
            .zip(estimates)
        {
            let read = |var| self.gaps.machine.layout.read(key, var) as usize;
            deepest.fill((0, 0));
            let mut count = 0;
            for seam in self.gaps.in_key(key) {
                deepest[self.stacks[seam]] =
                    (self.depths[seam], seam).max(deepest[self.stacks[seam]]);
                count += 1;
            }
            self.ends
                .iter()
                .zip(&self.depths)
                .for_each(|(&(upper, _), &depth)| buried[read(upper)] = depth);
            // For each stack: clear it down to what is right, and dig out the piece that goes on that.
            let next_piece = |top: usize| {
                let (depth, seam) = deepest[self.stacks[top]];
                let wanted = if depth == 0 {
                    self.wanted[top][read(self.ends[top].0)]
                } else {
                    self.wanted[seam][read(self.ends[seam].1)]
                };
                Some(depth + buried[wanted? as usize])
            };
            let soonest = (0..self.depths.len())
                .filter(|&seam| self.depths[seam] == 1)
                .filter_map(next_piece)
                .min();
            let digs: Cost = deepest.iter().map(|gap| gap.0).sum();
            *estimate = estimate_of(8 * digs + 2 * count + soonest.unwrap_or(0), 4);
        }
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        false
    }

    fn work(&self, encoding: Encoding) -> Work {
        2 * self.gaps.work(encoding)
    }
}
