//! Expands some positions of one side, gives each successor its level, and looks for meetings.

use super::side::Side;
use crate::budget::{Budget, Work};
use crate::engines::Space;
use crate::heuristics::{Estimate, Heuristic};
use crate::key::nth;
use crate::store::NodeId;
use crate::task::{Batch, Machine, Positions};
use crate::{Halt, tuning};
use fewest_model::Cost;
use std::sync::Arc;

pub(super) struct Bounds {
    pub version: u32,
    pub to_goal: Arc<dyn Heuristic>,
    /// `None` if the mirror gives it.
    pub to_start: Option<Arc<dyn Heuristic>>,
}

/// A step from an expanded position to one that the other side has expanded, and the whole cost.
type Meeting = (Cost, NodeId, Vec<u64>);

#[derive(Default)]
pub(super) struct Expansion {
    pub successors: Vec<(Cost, Vec<u64>)>,
    pub meeting: Option<Meeting>,
    pub work: Work,
}

/// What the threads of one round share.
pub(super) struct Round<'r> {
    pub machine: &'r Machine,
    pub space: &'r Space<'r>,
    pub bounds: &'r Bounds,
    pub sides: &'r [Side],
    pub side: usize,
    pub ceiling: Cost,
    pub budget: &'r Budget,
}

impl Round<'_> {
    /// The bounds on what is to come and on what lies behind each of `keys`, and their work. Each
    /// is the greatest over a whole class, or it would not be consistent from class to class.
    fn bounds(&self, keys: &[u64]) -> Result<([Vec<Estimate>; 2], Work), Halt> {
        let (machine, symmetry) = (self.space.machine, &self.space.symmetry);
        let mut images = symmetry.images(keys);
        let count = images.len() / keys.len().max(1);
        let mut work = 0;
        let mut greatest = |heuristic: &Arc<dyn Heuristic>, images: &[u64]| {
            let positions = Positions::of(machine, images);
            work += heuristic.work(positions.encoding).max(1) * positions.len() as Work;
            let estimates = heuristic.estimates(positions, self.budget)?;
            let classes = estimates.chunks_exact(count.max(1));
            Ok::<_, Halt>(Vec::from_iter(classes.map(|class| {
                class
                    .iter()
                    .fold(Estimate::ZERO, |most, &one| one.max(most))
            })))
        };
        let to_goal = greatest(&self.bounds.to_goal, &images)?;
        symmetry.mirror(&mut images);
        let to_start = greatest(
            self.bounds
                .to_start
                .as_ref()
                .unwrap_or(&self.bounds.to_goal),
            &images,
        )?;
        let mut bounds = [to_goal, to_start];
        bounds.rotate_left(self.side);
        Ok((bounds, work))
    }

    pub fn expand(&self, nodes: &[NodeId]) -> Result<Expansion, Halt> {
        self.budget.check()?;
        let (tree, words) = (&self.sides[self.side].expanded, self.machine.words());
        let keys = Vec::from_iter(nodes.iter().flat_map(|&node| tree.key(node)).copied());
        let (mut expander, mut batch) = (self.machine.expander(self.budget), Batch::default());
        expander.expand_with_costs(&keys, &mut batch)?;
        self.space.symmetry.canonicalize(&mut batch.keys);
        for (cost, source) in batch.costs.iter_mut().zip(&mut batch.sources) {
            *source = nodes[*source as usize];
            *cost += tree.cost(*source);
        }
        let mut work = expander.take_effort() * self.machine.work_per_rule();
        if self
            .bounds
            .to_goal
            .work(Positions::of(self.machine, &[]).encoding)
            > tuning::CHEAPER_THAN_LOOKUP
        {
            let known = tree.costs_of(&batch.keys);
            work += 2 * known.len() as Work;
            batch.retain(|index, _| known[index] == u32::MAX);
        }
        let mut expansion = self.rate(&batch, words)?;
        expansion.work += work;
        Ok(expansion)
    }

    /// Sorts successors by level, and looks for them on the other side. Their sources are nodes.
    fn rate(&self, batch: &Batch, words: usize) -> Result<Expansion, Halt> {
        let other = &self.sides[(self.side + 1) % self.sides.len()];
        let other_level = other.level(self.ceiling);
        let ([ahead, behind], work) = self.bounds(&batch.keys)?;
        let (mut expansion, mut near_other, mut wanted) =
            (Expansion::default(), Vec::new(), Vec::new());
        let mut by_level: Vec<(Cost, Vec<u64>)> = Vec::new();
        for (index, (&ahead, &behind)) in ahead.iter().zip(&behind).enumerate() {
            let (cost, key) = (
                Cost::from(batch.costs[index]),
                nth(&batch.keys, words, index),
            );
            let bounds = ahead.bound().zip(behind.bound());
            let Some((ahead, behind)) = bounds.filter(|(ahead, _)| cost + ahead < self.ceiling)
            else {
                continue;
            };
            // Its level on the other side is no less than this.
            if ahead + behind <= other_level || ahead == 0 {
                near_other.push(index);
                key.iter().for_each(|&word| wanted.push(word));
            }
            let level = 2 * cost + ahead - behind;
            if level < self.ceiling {
                let place = by_level
                    .iter()
                    .position(|known| known.0 == level)
                    .unwrap_or_else(|| {
                        by_level.push((level, Vec::new()));
                        by_level.len() - 1
                    });
                let entries = &mut by_level[place].1;
                key.iter().for_each(|&word| entries.push(word));
                entries.push(cost << 32 | u64::from(batch.sources[index]));
            }
        }
        self.space.symmetry.reflect(&mut wanted);
        let meetings = other
            .expanded
            .costs_of(&wanted)
            .into_iter()
            .zip(&near_other)
            .filter(|found| found.0 != u32::MAX);
        let cheapest = meetings
            .map(|(rest, &index)| (Cost::from(rest) + Cost::from(batch.costs[index]), index))
            .min();
        expansion.meeting = cheapest.map(|(cost, index)| {
            (
                cost,
                batch.sources[index],
                nth(&batch.keys, words, index).to_vec(),
            )
        });
        expansion.work = work + (batch.costs.len() + near_other.len()) as Work;
        by_level.iter_mut().for_each(|list| list.1.shrink_to_fit());
        expansion.successors = by_level;
        Ok(expansion)
    }
}
