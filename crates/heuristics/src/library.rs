//! The heuristics that a task has so far, and the best lower bound that they make together.

use super::{Allowance, Offer, SOURCES};
use crate::tuning;
use crate::{Estimate, Heuristic, Request, UNIT};
use fastrand::Rng;
use fewest_model::{Cost, Halt, Limit};
use fewest_task::reports::event::Event;
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::{Encoding, Positions};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A source, and one of the heuristics that it offers.
pub type GuideId = (usize, usize);

/// A bound, if there is one, and the work of making it.
pub type Derived = (Option<Arc<dyn Heuristic>>, Work);

pub struct Heuristics {
    slots: Vec<Slot>,
    /// Of the admissible heuristics, and of the consistent ones.
    choices: [Choice; 2],
    /// Done so far.
    pub work: Work,
}

/// The greatest of some heuristics.
#[derive(Default)]
struct Choice {
    bound: Option<Arc<dyn Heuristic>>,
    sources: Vec<usize>,
    /// Rises whenever the bound changes.
    version: u32,
}

const ADMISSIBLE: usize = 0;
const CONSISTENT: usize = 1;

fn qualifies(heuristic: &dyn Heuristic, choice: usize) -> bool {
    heuristic.is_admissible() && (choice == ADMISSIBLE || heuristic.is_consistent())
}

#[derive(Default)]
struct Slot {
    offer: Offer,
    savings: Work,
    /// What it had when it was last asked, and when it last made an offer.
    asked_with: Option<Work>,
    built_with: Work,

    /// What its last two offers said of the start.
    bounds: [Option<Cost>; 2],
}

impl Slot {
    /// Whether larger tables may soon say more than `to_beat`.
    fn is_promising(&self, to_beat: Cost) -> bool {
        match self.bounds {
            _ if self.offer.saving_for.is_some() => true,
            [Some(earlier), Some(latest)] => latest + 2 * latest.saturating_sub(earlier) > to_beat,
            [_, latest] => {
                latest.is_some_and(|latest| latest * tuning::PROMISING_TABLES_ONE_IN >= to_beat)
            }
        }
    }
}

/// Work to share among the sources of each standing.
#[derive(Clone, Copy, Default)]
pub struct Funding {
    pub untried: Work,
    /// For those that the bound is made of, or soon may be.
    pub in_use: Work,
    pub idle: Work,
}

impl Default for Heuristics {
    fn default() -> Self {
        Self {
            slots: SOURCES.iter().map(|_| Slot::default()).collect(),
            choices: Default::default(),
            work: 0,
        }
    }
}

impl Heuristics {
    /// The greatest of the admissible heuristics that are worth their time.
    pub fn bound(&self) -> Option<&Arc<dyn Heuristic>> {
        self.choices[ADMISSIBLE].bound.as_ref()
    }

    /// Rises whenever that bound changes.
    pub fn version(&self) -> u32 {
        self.choices[ADMISSIBLE].version
    }

    /// The same of those that are consistent too.
    pub fn consistent_bound(&self) -> Option<&Arc<dyn Heuristic>> {
        self.choices[CONSISTENT].bound.as_ref()
    }

    pub fn consistent_version(&self) -> u32 {
        self.choices[CONSISTENT].version
    }

    /// All of them, each with the entries of its tables, by which a change shows.
    pub fn guides(&self) -> impl Iterator<Item = (GuideId, u64, &Arc<dyn Heuristic>)> {
        self.slots
            .iter()
            .enumerate()
            .flat_map(|(source, Slot { offer, .. })| {
                let each = offer.heuristics.iter().enumerate();
                each.map(move |(index, heuristic)| ((source, index), offer.entries, heuristic))
            })
    }

    /// The guidance that came with a bound, or else that bound, or else any.
    pub fn best_guide(&self) -> Option<&Arc<dyn Heuristic>> {
        let sources = &self.choices[ADMISSIBLE].sources;
        let finer = self
            .slots
            .iter()
            .enumerate()
            .rev()
            .find_map(|(source, slot)| match &slot.offer.heuristics[..] {
                [bound, .., guide]
                    if bound.is_admissible()
                        && (sources.contains(&source) || sources.is_empty()) =>
                {
                    Some(guide)
                }
                _ => None,
            });
        let in_bound = sources
            .first()
            .map(|&source| &self.slots[source].offer.heuristics[0]);
        // Guidance that is listed before every bound knows something that they do not.
        let first = self.guides().next().map(|guide| guide.2);
        first
            .filter(|first| !first.is_admissible())
            .or(finer)
            .or(in_bound)
            .or(first)
    }

    pub fn are_all_tried(&self) -> bool {
        self.slots.iter().all(|slot| slot.asked_with.is_some())
    }

    /// Adds to the sources' savings, and asks each that has saved enough.
    pub fn fund(&mut self, funding: Funding, request: &Request) -> Result<(), Halt> {
        let to_beat = self
            .slots
            .iter()
            .filter_map(|slot| slot.bounds[1])
            .max()
            .unwrap_or(0);
        let in_bound = &self.choices[ADMISSIBLE].sources;
        let share = |(source, slot): (usize, &Slot)| match slot.asked_with {
            None => Some((0, funding.untried)),
            Some(_) if !slot.offer.can_grow => None,
            Some(_) if in_bound.contains(&source) || slot.is_promising(to_beat) => {
                Some((1, funding.in_use))
            }
            Some(_) => Some((2, funding.idle)),
        };
        let shares = Vec::from_iter(self.slots.iter().enumerate().map(share));
        let size = request.task.machine.size();
        // The untried are paid one at a time, the cheapest first.
        let next_untried = (0..shares.len())
            .filter(|&index| self.slots[index].asked_with.is_none())
            .min_by_key(|&index| SOURCES[index].1);
        for (index, &share) in shares.iter().enumerate() {
            let Some((standing, work)) = share else {
                continue;
            };
            let slot = &mut self.slots[index];
            slot.savings += match standing {
                0 => work * Work::from(next_untried == Some(index)),
                _ => work / shares.iter().filter(|&&other| other == share).count() as Work,
            };
            let first_price = request.context.scaled(SOURCES[index].1 * size);
            let price = slot.asked_with.map_or(first_price, |last| {
                slot.offer.saving_for.unwrap_or(2 * last + 1)
            });
            let is_outdated = slot.offer.is_outdated.as_ref().is_some_and(|test| test());
            if work > 0 && slot.savings >= price || is_outdated {
                self.ask(index, request)?;
            }
        }
        Ok(())
    }

    fn ask(&mut self, index: usize, request: &Request) -> Result<(), Halt> {
        let ((kind, _, source), slot) = (SOURCES[index], &mut self.slots[index]);
        let allowance = Allowance {
            work: slot.savings,
            entries_so_far: slot.offer.entries,
        };
        let mut offer = match source(request, allowance) {
            Err(Halt::Limit(Limit::Memory)) => Offer::default(),
            offer => offer?,
        };
        slot.asked_with = slot.asked_with.max(Some(allowance.work));
        slot.savings = slot.savings.saturating_sub(offer.work);
        (slot.offer.can_grow, slot.offer.saving_for) = (offer.can_grow, offer.saving_for);
        self.work += offer.work;
        let Some(first) = offer.heuristics.first() else {
            slot.offer.is_outdated = offer.is_outdated.take();
            return Ok(());
        };
        let start = Positions::of(&request.task.machine, request.start);
        let (entries, is_admissible) = (offer.entries, first.is_admissible());
        let bound = match is_admissible {
            true => first.estimates(start, request.context)?[0].bound(),
            false => None,
        };
        let bound = bound.unwrap_or(0);
        request.context.host.event(Event::Heuristic {
            kind,
            entries,
            bound,
        });
        (slot.offer, slot.built_with) = (offer, slot.built_with.max(allowance.work));
        slot.bounds = [slot.bounds[1], Some(bound)];
        if is_admissible {
            let samples = samples(request)?;
            for choice in [ADMISSIBLE, CONSISTENT] {
                self.choose_bound(choice, index, &samples, request)?;
            }
        }
        Ok(())
    }

    /// Takes, greedily, those that do most for some sample positions.
    fn choose_bound(
        &mut self,
        choice: usize,
        renewed: usize,
        samples: &[u64],
        request: &Request,
    ) -> Result<(), Halt> {
        let samples = Positions::of(&request.task.machine, samples);
        let mut candidates = Vec::new();
        for ((source, _), _, heuristic) in
            self.guides().filter(|guide| qualifies(&**guide.2, choice))
        {
            candidates.push((
                source,
                Arc::clone(heuristic),
                heuristic.estimates(samples, request.context)?,
            ));
        }
        let finite = candidates
            .iter()
            .flat_map(|candidate| &candidate.2)
            .filter_map(|estimate| estimate.parts());
        let ceiling = finite
            .max()
            .map_or(UNIT, |most| most.saturating_add(most / 4 + UNIT));
        // To find a dead end is worth somewhat more than any estimate.
        let worth = |estimate: &Estimate| estimate.parts().unwrap_or(ceiling);
        let (mut best, mut chosen) = (vec![0; samples.len()], Vec::new());
        loop {
            let gain = |estimates: &[Estimate]| {
                let gains = estimates
                    .iter()
                    .zip(&best)
                    .map(|(new, old)| worth(new).saturating_sub(*old));
                gains.map(u64::from).sum::<u64>()
            };
            // Each doubling of the time for a position must buy some more of a move.
            let work = |heuristic: &Arc<dyn Heuristic>| heuristic.work(samples.encoding);
            let so_far = tuning::WORK_PER_STORED_POSITION
                + chosen
                    .iter()
                    .map(|chosen: &(_, _)| work(&chosen.1))
                    .sum::<Work>();
            let worthwhile = |heuristic| match chosen.is_empty() {
                true => 1,
                false => {
                    u64::from(UNIT * (1 + 2 * (1 + work(heuristic) / so_far).ilog2()))
                        * samples.len() as u64
                        / tuning::WORTHWHILE_ONE_IN
                }
            };
            let next = candidates
                .iter()
                .rev()
                .max_by_key(|candidate| gain(&candidate.2));
            let Some((source, heuristic, estimates)) =
                next.filter(|next| gain(&next.2) >= worthwhile(&next.1))
            else {
                break;
            };
            best.iter_mut()
                .zip(estimates)
                .for_each(|(old, new)| *old = worth(new).max(*old));
            chosen.push((*source, Arc::clone(heuristic)));
        }
        let sources = Vec::from_iter(BTreeSet::from_iter(chosen.iter().map(|chosen| chosen.0)));
        let choice = &mut self.choices[choice];
        if sources != choice.sources || sources.contains(&renewed) || chosen.is_empty() {
            let bound = greatest(chosen.into_iter().map(|chosen| chosen.1).collect());
            *choice = Choice {
                bound,
                sources,
                version: choice.version + 1,
            };
        }
        Ok(())
    }

    /// A bound for another task, from the same sources and allowances as this one, but with no more than `most` for each.
    pub fn bound_for(&self, request: &Request, most: Work) -> Result<Derived, Halt> {
        self.derive_again(ADMISSIBLE, request, most)
    }

    pub fn consistent_bound_for(&self, request: &Request, most: Work) -> Result<Derived, Halt> {
        self.derive_again(CONSISTENT, request, most)
    }

    fn derive_again(&self, choice: usize, request: &Request, most: Work) -> Result<Derived, Halt> {
        let (mut parts, mut work) = (Vec::new(), 0);
        for &index in &self.choices[choice].sources {
            let (slot, (_, _, source)) = (&self.slots[index], SOURCES[index]);
            let offer = source(
                request,
                Allowance {
                    work: slot.built_with.min(most),
                    entries_so_far: 0,
                },
            )?;
            parts.extend(
                offer
                    .heuristics
                    .into_iter()
                    .filter(|heuristic| qualifies(&**heuristic, choice)),
            );
            work += offer.work;
        }
        Ok((greatest(parts), work))
    }
}

/// The start, and positions that seeded random walks from it meet.
fn samples(request: &Request) -> Result<Vec<u64>, Halt> {
    let mut expander = request.task.machine.expander(request.context);
    let (mut random, mut samples) = (Rng::with_seed(0), request.start.to_vec());
    let mut here = request.start.to_vec();
    for step in 1..=tuning::HEURISTIC_SAMPLES * 4 {
        request.context.check()?;
        let successors = expander.successors(&here)?;
        let next = random.choice(successors.keys().chunks_exact(here.len()));
        here.copy_from_slice(next.unwrap_or(request.start));
        if step % 4 == 0 {
            samples.extend_from_slice(&here);
        }
    }
    Ok(samples)
}

fn greatest(mut parts: Vec<Arc<dyn Heuristic>>) -> Option<Arc<dyn Heuristic>> {
    match parts.len() {
        0 | 1 => parts.pop(),
        _ => Some(Arc::new(Greatest(parts))),
    }
}

struct Greatest(Vec<Arc<dyn Heuristic>>);

impl Heuristic for Greatest {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        budget: &Budget,
    ) -> Result<(), Halt> {
        self.0[0].estimate(positions, estimates, budget)?;
        for part in &self.0[1..] {
            let own = part.estimates(positions, budget)?;
            estimates
                .iter_mut()
                .zip(own)
                .for_each(|(best, own)| *best = own.max(*best));
        }
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        true
    }

    fn is_consistent(&self) -> bool {
        self.0.iter().all(|part| part.is_consistent())
    }

    fn work(&self, encoding: Encoding) -> Work {
        self.0.iter().map(|part| part.work(encoding)).sum()
    }
}
