//! Guidance for stacks: the moves that it takes to get at the deepest gap of each, and a little
//! for every gap.
//!
//! It proves nothing, so it may guess what belongs together: the pairs that the goal names
//! anywhere, and equal values if it names none.

use super::{Gaps, effect};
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
        Ok(Some(Self {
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
        let mut deepest = vec![0; self.stacks.iter().max().map_or(0, |last| last + 1)];
        for (key, estimate) in positions
            .packed()
            .chunks_exact(self.gaps.machine.words())
            .zip(estimates)
        {
            deepest.fill(0);
            let mut count = 0;
            for seam in self.gaps.in_key(key) {
                deepest[self.stacks[seam]] = self.depths[seam].max(deepest[self.stacks[seam]]);
                count += 1;
            }
            *estimate = estimate_of(4 * deepest.iter().sum::<Cost>() + count, 2);
        }
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        false
    }

    fn work(&self, encoding: Encoding) -> Work {
        self.gaps.work(encoding)
    }
}
