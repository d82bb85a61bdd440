//! Shortest solutions where every step costs 1: a sweep from the start, until it meets the goal,
//! a sweep from the goal, or its own mirror image.

use super::stepper::Pruning;
use super::sweep::{Aim, Sweep};
use super::tally::big;
use crate::answer::Found;
use crate::key::nth;
use crate::space::Space;
use crate::{Budget, Counts, Halt, Limit, Note, note};
use fewest_model::Cost;
use num_bigint::BigUint;

/// Positions that one job tests for a meeting.
const SLICE: usize = 1 << 14;

enum FarEnd<'a> {
    /// Each position is tested against the goal.
    Test,
    Sweep(Box<Sweep<'a>>),
    /// The layers from the goal are reflections of those from the start.
    Mirror,
}

pub(crate) enum Outcome {
    Found(Found),
    /// No solution exists (within the bound, if there is one).
    Exhausted,
    /// The work given ran out; it can go on.
    Paused,
}

pub(crate) struct Meeting<'a> {
    space: &'a Space<'a>,
    budget: &'a Budget,
    aim: Aim,
    near: Sweep<'a>,
    far: FarEnd<'a>,
    /// No solution is shorter.
    lower_bound: Cost,
    /// Longer solutions are not looked for.
    bound: Option<Cost>,
}

/// The shortest meeting in some part of a frontier.
struct Met {
    length: usize,
    /// The first class where it happens.
    index: usize,
    ways: BigUint,
}

impl Met {
    fn new(length: usize, index: usize, ways: BigUint) -> Self {
        Self {
            length,
            index,
            ways,
        }
    }

    fn join(shortest: &mut Option<Self>, next: Self) {
        match shortest {
            Some(met) if met.length == next.length => met.ways += next.ways,
            Some(met) if met.length < next.length => {}
            _ => *shortest = Some(next),
        }
    }
}

impl<'a> Meeting<'a> {
    /// `pruning` is for the sweep from the start and that from the goal, and `lower_bound` is
    /// already proven.
    pub fn new(
        space: &'a Space<'a>,
        aim: Aim,
        [near_pruning, far_pruning]: [Option<Pruning>; 2],
        lower_bound: Cost,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let (machine, fold) = (space.machine, &space.fold);
        let bound = near_pruning.as_ref().map(|pruning| pruning.bound);
        let far = match (space.backward, &space.goals) {
            _ if fold.has_mirror() => FarEnd::Mirror,
            (Some(backward), Some(goals)) if near_pruning.is_some() == far_pruning.is_some() => {
                FarEnd::Sweep(Box::new(Sweep::new(
                    (backward, Some(machine)),
                    fold,
                    goals,
                    aim,
                    far_pruning,
                    budget,
                )?))
            }
            _ => FarEnd::Test,
        };
        let near = Sweep::new(
            (machine, space.backward),
            fold,
            machine.start(),
            aim,
            near_pruning,
            budget,
        )?;
        Ok(Self {
            space,
            budget,
            aim,
            near,
            far,
            lower_bound,
            bound,
        })
    }

    pub fn introduction(&self) -> Note {
        match self.far {
            FarEnd::Test => note!(
                "forward: layers from the start, each position tested against the goal",
                "forward：从起点逐层搜索，逐个检验是否到达目标",
            ),
            FarEnd::Sweep(_) => note!(
                "two-ended: the goals are few and moves can be run backward, so layers grow from both ends",
                "two-ended：目标局面不多，走法可以倒推，因此从两端逐层搜索",
            ),
            FarEnd::Mirror => note!(
                "two-ended: a symmetry exchanges start and goal, so layers from the start serve for both ends",
                "two-ended：有对称变换能互换起点和目标，从起点搜出的各层两端通用",
            ),
        }
    }

    fn sweeps(&self) -> impl Iterator<Item = &Sweep<'a>> {
        let far = if let FarEnd::Sweep(far) = &self.far {
            Some(&**far)
        } else {
            None
        };
        std::iter::once(&self.near).chain(far)
    }

    pub fn lower_bound(&self) -> Cost {
        self.lower_bound
    }

    pub fn searched(&self) -> u64 {
        self.sweeps().map(|sweep| sweep.searched).sum()
    }

    pub fn work(&self) -> u64 {
        self.sweeps().map(|sweep| sweep.work).sum()
    }

    /// After [`Outcome::Exhausted`], whether a higher bound could still find something.
    pub fn was_cut(&self) -> bool {
        self.sweeps().all(|sweep| sweep.cut || sweep.width() > 0)
    }

    /// The length of the solutions that the frontiers would make if they met.
    pub fn span(&self) -> usize {
        match &self.far {
            FarEnd::Test => self.near.depth,
            FarEnd::Sweep(far) => self.near.depth + far.depth,
            FarEnd::Mirror => 2 * self.near.depth,
        }
    }

    /// Goes on while [`Self::work`] stays within about `work`, calling `report` after each layer.
    pub fn run(&mut self, work: u64, report: &dyn Fn(&Self)) -> Result<Outcome, Halt> {
        loop {
            if self.span() as Cost >= self.lower_bound {
                if let Some(found) = self.meet()? {
                    return Ok(Outcome::Found(found));
                }
                self.lower_bound = self.span() as Cost + 1;
            }
            report(self);
            let past_bound = self.bound.is_some_and(|bound| self.span() as Cost >= bound);
            if past_bound || self.sweeps().any(|sweep| sweep.width() == 0) {
                return Ok(Outcome::Exhausted);
            }
            let next_layer = self.sweeps().map(Sweep::work_ahead).min().unwrap_or(0);
            if self.work() + next_layer > work {
                return Ok(Outcome::Paused);
            }
            match &mut self.far {
                FarEnd::Sweep(far) if far.work_ahead() < self.near.work_ahead() => far.advance()?,
                _ => self.near.advance()?,
            }
        }
    }

    fn meet(&self) -> Result<Option<Found>, Halt> {
        // The narrower frontier is looked up in the other.
        let (probing, other) = match &self.far {
            FarEnd::Sweep(far) if far.width() < self.near.width() => (&**far, &self.near),
            FarEnd::Sweep(far) => (&self.near, &**far),
            FarEnd::Test | FarEnd::Mirror => (&self.near, &self.near),
        };
        let words = self.space.machine.words();
        let job = |job: usize| self.meet_in_slice(probing, other, job * SLICE);
        let mut shortest = None;
        for met in self.budget.run_jobs(probing.width().div_ceil(SLICE), job) {
            met?.into_iter()
                .for_each(|met| Met::join(&mut shortest, met));
        }
        // Past the bound, pruning may have dropped some of the ways.
        shortest.take_if(|met| self.bound.is_some_and(|bound| met.length as Cost > bound));
        let Some(Met {
            length,
            index,
            ways,
        }) = shortest
        else {
            return Ok(None);
        };
        if self.aim == Aim::Count {
            let by_length = [(length as u64, ways)].into();
            return Ok(Some(Found::Counts(Counts {
                cost: length as Cost,
                by_length,
            })));
        }
        let middle = &*probing.frontier(index..index + 1);
        let toward_start = self.near.trace(middle, self.near.depth)?;
        let toward_goal = match &self.far {
            FarEnd::Test => middle.to_vec(),
            FarEnd::Sweep(far) => far.trace(middle, far.depth)?,
            FarEnd::Mirror => {
                let mut reflected = middle.to_vec();
                self.space.fold.reflect(&mut reflected);
                let mut chain = self.near.trace(&reflected, length - self.near.depth)?;
                self.space.fold.reflect(&mut chain);
                chain
            }
        };
        let classes = toward_start
            .rchunks_exact(words)
            .chain(toward_goal.chunks_exact(words).skip(1));
        Ok(Some(Found::Solution(self.space.solution(classes)?)))
    }

    fn meet_in_slice(
        &self,
        probing: &Sweep,
        other: &Sweep,
        first: usize,
    ) -> Result<Option<Met>, Halt> {
        let Space { machine, fold, .. } = self.space;
        let keys = probing.frontier(first..first + SLICE);
        let mut shortest = None;
        if matches!(self.far, FarEnd::Test) {
            for (key, index) in keys.chunks_exact(machine.words()).zip(first..) {
                if machine.is_goal(key)? {
                    let met = Met::new(probing.depth, index, big(probing.ways(index)));
                    Met::join(&mut shortest, met);
                }
            }
            return Ok(shortest);
        }
        let mut wanted = keys.to_vec();
        fold.reflect(&mut wanted);
        other.look_up(wanted, |offset, depth, theirs| {
            let index = first + offset;
            let mut ways = BigUint::ZERO;
            if self.aim == Aim::Count {
                // Both counts are for the whole class, and a way in must leave from the same member.
                let members = fold.class_size(nth(&keys, machine.words(), offset));
                ways = big(probing.ways(index)) * big(theirs) / members;
            }
            Met::join(&mut shortest, Met::new(probing.depth + depth, index, ways));
        });
        Ok(shortest)
    }
}
