//! The gap heuristic (Helmert 2010): neighbours that do not belong together must be parted, and
//! one move parts only so many.
//!
//! It is strong where moves carry long stretches as they stand, or reversed and turned over, and in
//! stacks: just where tables of a few pieces are weak. Which variables are neighbours is found
//! from the moves.

mod incremental;
mod neighbours;

pub use incremental::{IncrementalGaps, PermutationSet};

use super::{Allowance, Offer};
use crate::{Estimate, Heuristic, Request};
use fewest_model::{Cost, Halt, Limit, Value, VarId};
use fewest_task::key::{by_width, width};
use fewest_task::resources::budget::{Budget, Reservation, Work};
use fewest_task::{
    Action, DisjointSets, Encoding, Ground, Machine, Positions, Rule, Task, Write, is_ruled_out,
    watchers,
};
use foldhash::HashSet;
use std::sync::Arc;

/// With more, the tables of pairs grow too large.
const MAX_VARS: usize = 512;
const MAX_PAIRS: usize = 1 << 23;
/// A larger formula is not tried on every pair of values.
const MAX_GOAL_WORK: u64 = 1 << 14;

pub(super) fn offer(request: &Request, _: Allowance) -> Result<Offer, Halt> {
    let Some(mut gaps) = Gaps::new(request.task, request.context)? else {
        return Ok(Offer::default());
    };
    gaps.tabulate_codes()?;
    Ok(Offer::only(gaps))
}

/// Two neighbouring variables. One paired with itself stands for an end of a row.
type Seam = (VarId, VarId);

pub struct Gaps {
    machine: Arc<Machine>,
    seams: Vec<Seam>,
    /// By seam, then the value of each of its variables: whether they belong together there.
    belongs: Vec<bool>,
    values: usize,
    /// The opposite by seam, then the codes of its variables; made for searches that hold keys.
    by_codes: Vec<Vec<bool>>,
    /// Closing `rate.1` gaps costs at least `rate.0`.
    rate: (Cost, u32),
    memory: Reservation,
}

/// Where a rule takes what a seam held.
struct Carry {
    from: usize,
    to: usize,
    is_reversed: bool,
    /// How both values change on the way.
    map: Option<Arc<[Value]>>,
}

/// What a rule does to the seams: those that it carries, and how many that may be gaps it parts.
fn effect(action: &Action, seams: &[Seam], blank: Option<Value>) -> (Vec<Carry>, u32) {
    let origin = |var: VarId| match action.writes.iter().find(|write| write.0 == var) {
        None => Some((var, None)),
        Some((_, Write::Copy(source))) => Some((*source, None)),
        Some((_, Write::Map(source, table))) => Some((*source, Some(Arc::clone(table)))),
        Some(_) => None,
    };
    let is_touched =
        |&index: &usize| action.writes_to(seams[index].0) || action.writes_to(seams[index].1);
    let touched = Vec::from_iter((0..seams.len()).filter(is_touched));
    let (mut parted, mut carries) = (touched.clone(), Vec::new());
    for to in touched {
        let Some(((a, map_a), (b, map_b))) = origin(seams[to].0).zip(origin(seams[to].1)) else {
            continue;
        };
        // Turning one of a pair over, and not the other, parts it.
        if map_a == map_b
            && let Some(found) = parted
                .iter()
                .position(|&from| [(a, b), (b, a)].contains(&seams[from]))
        {
            let from = parted.swap_remove(found);
            carries.push(Carry {
                from,
                to,
                is_reversed: seams[from] != (a, b),
                map: map_a,
            });
        }
    }
    let may_be_gap = |&&seam: &&usize| {
        blank.is_none()
            || ![seams[seam].0, seams[seam].1]
                .iter()
                .any(|&var| action.known(var) == blank)
    };
    (carries, parted.iter().filter(may_be_gap).count() as u32)
}

/// The least cost of parting some number of seams; `None` if it can be done for nothing.
fn rate(
    rules: &[Rule],
    seams: &[Seam],
    blank: Option<Value>,
    budget: &Budget,
) -> Result<Option<(Cost, u32)>, Limit> {
    let mut cheapest = (1, 0);
    for (index, Rule { action, .. }) in rules.iter().enumerate() {
        budget.check_now_and_then(index * 256)?;
        let (cost, parted) = (action.least_cost(), effect(action, seams, blank).1);
        if cost * Cost::from(cheapest.1) < cheapest.0 * Cost::from(parted) {
            cheapest = (cost, parted);
        }
    }
    Ok((cheapest.0 > 0 && cheapest.1 > 0).then_some(cheapest))
}

impl Gaps {
    pub fn new(task: &Task, budget: &Budget) -> Result<Option<Self>, Limit> {
        let (machine, model) = (&task.machine, task.model());
        let values = model.domains.iter().max().map_or(0, |&size| size as usize);
        let carries = |rule: &Rule| {
            rule.action
                .writes
                .iter()
                .any(|(var, write)| write.source(*var).is_some_and(|source| source != *var))
        };
        let fits = model.domains.len() <= MAX_VARS
            && model
                .domains
                .len()
                .saturating_mul(values.saturating_mul(values))
                <= MAX_PAIRS;
        let applies = |it: &Ground| fits && !it.has_runs() && it.rules.iter().any(carries);
        let Some(ground) = machine.ground().filter(applies) else {
            return Ok(None);
        };
        let (blank, mut rated) = (machine.blank(), Vec::new());
        for seams in neighbours::candidates(&ground, budget)? {
            rated.extend(rate(ground.rules, &seams, blank, budget)?.map(|rate| (seams, rate)));
        }
        let reach = |(seams, rate): &(Vec<Seam>, (Cost, u32))| {
            seams.len() as Cost * rate.0 * 1024 / Cost::from(rate.1)
        };
        let Some((mut seams, mut rate)) = rated.into_iter().max_by_key(reach) else {
            return Ok(None);
        };
        let degree = |var: VarId, seams: &[Seam]| {
            seams
                .iter()
                .filter(|seam| seam.0 == var || seam.1 == var)
                .count()
        };
        for end in Vec::from_iter((0..model.domains.len()).filter(|&var| degree(var, &seams) == 1))
        {
            seams.push((end, end));
            match self::rate(ground.rules, &seams, blank, budget)? {
                Some(with) if with.0 * Cost::from(rate.1) >= rate.0 * Cost::from(with.1) => {
                    rate = with
                }
                _ => _ = seams.pop(),
            }
        }
        let pairs = seams.len() * values * values;
        let mut gaps = Self {
            memory: budget.reserve(pairs)?,
            machine: Arc::clone(machine),
            belongs: vec![false; pairs],
            by_codes: Vec::new(),
            seams,
            values,
            rate,
        };
        gaps.mark_goals(task, blank, budget)?;
        gaps.spread(ground.rules, blank, budget)?;
        Ok(Some(gaps))
    }

    fn tabulate_codes(&mut self) -> Result<(), Limit> {
        let layout = &self.machine.layout;
        for (seam, &(a, b)) in self.seams.iter().enumerate() {
            let [rows, columns] = [a, b].map(|var| layout.fields[var].mask as usize + 1);
            self.memory.grow(rows * columns)?;
            let mut table = vec![false; rows * columns];
            for (row, x) in layout.coded(a).iter().enumerate() {
                for (column, y) in layout.coded(b).iter().enumerate() {
                    table[row * columns + column] = !self.belongs[self.index(seam, x, y)];
                }
            }
            self.by_codes.push(table);
        }
        Ok(())
    }

    #[inline(always)]
    fn index(&self, seam: usize, a: Value, b: Value) -> usize {
        (seam * self.values + a as usize) * self.values + b as usize
    }

    /// Marks the pairs that a goal may hold, and those with a blank, which has nothing to be parted from.
    fn mark_goals(
        &mut self,
        task: &Task,
        blank: Option<Value>,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let mut known = vec![None; task.model().domains.len()];
        for goal in task.plain_goals().iter() {
            let small = goal
                .when()
                .iter()
                .filter(|when| when.size() * self.values.pow(2) as u64 <= MAX_GOAL_WORK);
            let Some(watching) = watchers(small.cloned().collect(), known.len()) else {
                continue;
            };
            for (seam, (a, b)) in self.seams.clone().into_iter().enumerate() {
                for x in task.machine.allowed(goal, a).iter() {
                    budget.check()?;
                    for y in task.machine.allowed(goal, b).iter() {
                        (known[a], known[b]) = (Some(x), Some(y));
                        let index = self.index(seam, x, y);
                        self.belongs[index] = self.belongs[index]
                            || !watching[a]
                                .iter()
                                .chain(&watching[b])
                                .any(|when| is_ruled_out(when, &known));
                    }
                }
                (known[a], known[b]) = (None, None);
            }
        }
        for (seam, blank) in (0..self.seams.len()).filter_map(|seam| Some(seam).zip(blank)) {
            for other in 0..self.values as Value {
                for index in [
                    self.index(seam, blank, other),
                    self.index(seam, other, blank),
                ] {
                    self.belongs[index] = true;
                }
            }
        }
        Ok(())
    }

    /// Does most of [`Self::spread`] at once: seams between which pairs go unchanged get the same marks.
    fn pool(&mut self, carries: &[Carry]) {
        // Each seam read forward, and backward.
        let (values, mut sides) = (self.values, DisjointSets::new(2 * self.seams.len()));
        for carry in carries.iter().filter(|carry| carry.map.is_none()) {
            (0..2).for_each(|side| {
                sides.join(
                    2 * carry.from + side,
                    2 * carry.to + (side ^ usize::from(carry.is_reversed)),
                )
            });
        }
        let before = std::mem::take(&mut self.belongs);
        let mut pooled = vec![false; 2 * before.len()];
        for index in (0..before.len()).filter(|&index| before[index]) {
            let (seam, x, y) = (
                index / values / values,
                index / values % values,
                index % values,
            );
            pooled[(sides.find(2 * seam) * values + x) * values + y] = true;
            pooled[(sides.find(2 * seam + 1) * values + y) * values + x] = true;
        }
        for seam in 0..self.seams.len() {
            self.belongs.extend_from_slice(
                &pooled[sides.find(2 * seam) * values * values..][..values * values],
            );
        }
    }

    /// Marks more pairs, until carrying a pair never changes whether it belongs together.
    fn spread(
        &mut self,
        rules: &[Rule],
        blank: Option<Value>,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let mut seen = HashSet::default();
        let mut carries = Vec::new();
        for rule in rules {
            budget.check()?;
            let own = effect(&rule.action, &self.seams, blank).0.into_iter();
            carries.extend(own.filter(|carry| {
                seen.insert((carry.from, carry.to, carry.is_reversed, carry.map.clone()))
            }));
        }
        self.pool(&carries);
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            let values = 0..self.values as Value;
            let is_symmetric = |&seam: &usize| {
                values.clone().all(|x| {
                    (0..x).all(|y| {
                        self.belongs[self.index(seam, x, y)] == self.belongs[self.index(seam, y, x)]
                    })
                })
            };
            // What grows in this pass is looked at again in the next.
            let symmetric = HashSet::from_iter((0..self.seams.len()).filter(is_symmetric));
            for Carry {
                from,
                to,
                is_reversed,
                map,
            } in &carries
            {
                budget.check()?;
                let (first, second) = self.seams[*from];
                let sources = if *is_reversed {
                    [second, first]
                } else {
                    [first, second]
                };
                let pairs =
                    |seam: usize| &self.belongs[self.index(seam, 0, 0)..self.index(seam + 1, 0, 0)];
                let is_unchanged = map.is_none() && (!is_reversed || symmetric.contains(from));
                if is_unchanged && pairs(*from) == pairs(*to) {
                    continue;
                }
                let [xs, ys] = [0, 1].map(|side| {
                    let image = |value: Value| {
                        (value, map.as_ref().map_or(value, |map| map[value as usize]))
                    };
                    Vec::from_iter(self.machine.possible(sources[side]).iter().map(image))
                });
                for &(x, new_x) in &xs {
                    for &(y, new_y) in &ys {
                        let before = if *is_reversed {
                            self.index(*from, y, x)
                        } else {
                            self.index(*from, x, y)
                        };
                        let after = self.index(*to, new_x, new_y);
                        if self.belongs[before] != self.belongs[after] {
                            (self.belongs[before], self.belongs[after], has_grown) =
                                (true, true, true);
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

impl Heuristic for Gaps {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        _: &Budget,
    ) -> Result<(), Halt> {
        let (keys, layout) = (positions.packed(), &self.machine.layout);
        let mut counts = vec![0u32; estimates.len()];
        // Seam by seam, so that one small table is in use at a time.
        for (&(a, b), table) in self.seams.iter().zip(&self.by_codes) {
            let (a, b) = (layout.fields[a], layout.fields[b]);
            by_width!(layout.words, N => {
                for (key, count) in keys.chunks_exact(width::<N>(layout.words)).zip(&mut counts) {
                    *count += u32::from(table[(a.get(key) * (b.mask + 1) + b.get(key)) as usize]);
                }
            });
        }
        for (estimate, count) in estimates.iter_mut().zip(counts) {
            *estimate = Estimate::of_cost(Cost::from(count) * self.rate.0, self.rate.1);
        }
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        true
    }

    fn is_consistent(&self) -> bool {
        true
    }

    fn work(&self, encoding: Encoding) -> Work {
        1 + self.seams.len() as Work / 12 + encoding.packing_work()
    }
}
