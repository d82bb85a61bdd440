//! Bidirectional breadth-first search (Pohl 1971), where every step costs 1: a sweep from the start, until it meets the goal,
//! a sweep from the goal, or its own mirror image.

use super::layers::{Aim, Layers};
use super::stepper::Pruning;
use crate::engines::{SearchEngine, Space, Standing, Status, Turn};
use crate::{Halt, Limit};
use fewest_model::{Cost, Proof};
use fewest_task::key::nth;
use fewest_task::reports::answer::{Counts, Found, Verdict};
use fewest_task::reports::event::Method;
use fewest_task::resources::budget::Work;
use fewest_task::resources::context::Context;
use fewest_task::store::big;
use num_bigint::BigUint;

/// Positions that one job tests for a meeting.
const SLICE: usize = 1 << 14;
/// Batches looked past between two looks at the limits.
const PEEKS: usize = 256;

enum FarEnd<'a> {
    /// Each position is tested against the goal.
    Test,
    Layers(Box<Layers<'a>>),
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

pub(crate) struct Bidirectional<'a> {
    space: &'a Space<'a>,
    budget: &'a Context,
    aim: Aim,
    near: Layers<'a>,
    far: FarEnd<'a>,
    /// No solution is shorter.
    lower_bound: Cost,
    /// Longer solutions are not looked for.
    bound: Option<Cost>,
    /// Once no more layers fit: how much of the last has been looked past, and the work of that.
    peeked: Option<(usize, Work)>,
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

impl<'a> Bidirectional<'a> {
    /// `pruning` is for the sweep from the start and that from the goal, and `lower_bound` is
    /// already proven.
    pub fn new(
        space: &'a Space<'a>,
        aim: Aim,
        [near_pruning, far_pruning]: [Option<Pruning>; 2],
        lower_bound: Cost,
        budget: &'a Context,
    ) -> Result<Self, Limit> {
        let (machine, symmetry) = (space.machine, &space.symmetry);
        let bound = near_pruning.as_ref().map(|pruning| pruning.bound);
        let far = match (space.backward, space.goals) {
            _ if symmetry.has_mirror() => FarEnd::Mirror,
            (Some(backward), Some(goals)) if near_pruning.is_some() == far_pruning.is_some() => {
                FarEnd::Layers(Box::new(Layers::new(
                    (backward, Some(machine)),
                    symmetry,
                    goals,
                    aim,
                    far_pruning,
                    budget,
                )?))
            }
            _ => FarEnd::Test,
        };
        let near = Layers::new(
            (machine, space.backward),
            symmetry,
            space.start,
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
            peeked: None,
        })
    }

    fn sides(&self) -> impl Iterator<Item = &Layers<'a>> {
        let far = if let FarEnd::Layers(far) = &self.far {
            Some(&**far)
        } else {
            None
        };
        std::iter::once(&self.near).chain(far)
    }

    pub fn searched(&self) -> u64 {
        self.sides().map(|layers| layers.searched).sum()
    }

    pub fn work(&self) -> u64 {
        self.sides().map(|layers| layers.work).sum::<Work>()
            + self.peeked.map_or(0, |peeked| peeked.1)
    }

    /// After [`Outcome::Exhausted`], whether a higher bound could still find something.
    pub fn was_cut(&self) -> bool {
        self.sides().all(|layers| layers.cut || layers.width() > 0)
    }

    /// The length of the solutions that the frontiers would make if they met.
    pub fn span(&self) -> usize {
        match &self.far {
            FarEnd::Test => self.near.depth,
            FarEnd::Layers(far) => self.near.depth + far.depth,
            FarEnd::Mirror => 2 * self.near.depth,
        }
    }

    /// Goes on while [`Self::work`] stays within about `work`.
    pub fn run_until(&mut self, work: Work) -> Result<Outcome, Halt> {
        loop {
            if self.span() as Cost >= self.lower_bound {
                if let Some(found) = self.meet()? {
                    return Ok(Outcome::Found(found));
                }
                self.lower_bound = self.span() as Cost + 1;
            }

            let past_bound = self.bound.is_some_and(|bound| self.span() as Cost >= bound);
            if past_bound || self.sides().any(|layers| layers.width() == 0) {
                return Ok(Outcome::Exhausted);
            }
            if self.peeked.is_some()
                || self.aim == Aim::Path
                    && self.bound.is_none()
                    && self.ends().is_some_and(|ends| ends[0].would_overflow())
            {
                return self.look_past_last_layer(work);
            }
            let next_layer = self.sides().map(Layers::work_ahead).min().unwrap_or(0);
            if self.work() + next_layer > work {
                return Ok(Outcome::Paused);
            }
            match &mut self.far {
                FarEnd::Layers(far) if far.work_ahead() < self.near.work_ahead() => {
                    far.advance()?
                }
                _ => self.near.advance()?,
            }
        }
    }

    /// The side whose next layer is the less work, and the other.
    fn ends(&self) -> Option<[&Layers<'a>; 2]> {
        match &self.far {
            FarEnd::Layers(far) if far.work_ahead() < self.near.work_ahead() => {
                Some([far, &self.near])
            }
            FarEnd::Layers(far) => Some([&self.near, far]),
            FarEnd::Test | FarEnd::Mirror => None,
        }
    }

    /// Goes one move further than memory allows, by looking successors up without keeping them.
    fn look_past_last_layer(&mut self, work: Work) -> Result<Outcome, Halt> {
        let words = self.space.machine.words();
        while let Some([side, other]) = self.ends().filter(|_| self.work() < work) {
            let ((first, spent), size) = (self.peeked.unwrap_or_default(), side.batch_size());
            if first >= side.width() {
                self.lower_bound = self.span() as Cost + 2;
                return Err(Limit::Memory.into());
            }
            self.budget.check()?;
            let job = |job: usize| {
                let first = first + job * size;
                let ((batch, work), mut met) = (side.peek(first..first + size)?, None);
                other.look_up(batch.keys.clone(), |index, _, _| met = met.or(Some(index)));
                Ok((
                    met.map(|index| {
                        (
                            first + batch.sources[index] as usize,
                            nth(&batch.keys, words, index).to_vec(),
                        )
                    }),
                    work,
                ))
            };
            let results = self
                .budget
                .run_jobs(PEEKS, job)
                .into_iter()
                .collect::<Result<Vec<_>, Halt>>()?;
            if let Some((parent, middle)) = results.iter().find_map(|result| result.0.as_ref()) {
                let own = side.trace(&side.frontier(*parent..parent + 1), side.depth)?;
                let theirs = other.trace(middle, other.depth)?;
                let mut classes =
                    Vec::from_iter(own.rchunks_exact(words).chain(theirs.chunks_exact(words)));
                if !std::ptr::eq(side, &self.near) {
                    classes.reverse();
                }
                return Ok(Outcome::Found(Found::Solution(
                    self.space.solution(classes.into_iter())?,
                )));
            }
            self.peeked = Some((
                first + PEEKS * size,
                spent + results.iter().map(|result| result.1).sum::<Work>(),
            ));
        }
        Ok(Outcome::Paused)
    }

    fn meet(&self) -> Result<Option<Found>, Halt> {
        // The narrower frontier is looked up in the other.
        let (probing, other) = match &self.far {
            FarEnd::Layers(far) if far.width() < self.near.width() => (&**far, &self.near),
            FarEnd::Layers(far) => (&self.near, &**far),
            FarEnd::Test | FarEnd::Mirror => (&self.near, &self.near),
        };
        let words = self.space.machine.words();
        let job = |job: usize| {
            self.budget.check()?;
            self.meet_in_slice(probing, other, job * SLICE)
        };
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
            FarEnd::Layers(far) => far.trace(middle, far.depth)?,
            FarEnd::Mirror => {
                let mut reflected = middle.to_vec();
                self.space.symmetry.reflect(&mut reflected);
                let mut chain = self.near.trace(&reflected, length - self.near.depth)?;
                self.space.symmetry.reflect(&mut chain);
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
        probing: &Layers,
        other: &Layers,
        first: usize,
    ) -> Result<Option<Met>, Halt> {
        let Space {
            machine, symmetry, ..
        } = self.space;
        let keys = probing.frontier(first..first + SLICE);
        let mut shortest = None;
        if matches!(self.far, FarEnd::Test) {
            for (key, index) in keys.chunks_exact(machine.words()).zip(first..) {
                if machine.is_goal(key, self.budget)? {
                    let met = Met::new(probing.depth, index, big(probing.ways(index)));
                    Met::join(&mut shortest, met);
                }
            }
            return Ok(shortest);
        }
        let mut wanted = keys.to_vec();
        symmetry.reflect(&mut wanted);
        other.look_up(wanted, |offset, depth, theirs| {
            let index = first + offset;
            let mut ways = BigUint::ZERO;
            if self.aim == Aim::Count {
                // Both counts are for the whole class, and a way in must leave from the same member.
                let members = symmetry.class_size(nth(&keys, machine.words(), offset));
                ways = big(probing.ways(index)) * big(theirs) / members;
            }
            Met::join(&mut shortest, Met::new(probing.depth + depth, index, ways));
        });
        Ok(shortest)
    }
}

impl Outcome {
    /// `proof` is what a search that ended has shown.
    pub fn status(self, proof: Proof) -> Status {
        match self {
            Self::Found(found) => Status::Decided(Verdict::Solved(found, proof)),
            Self::Exhausted => Status::Decided(Verdict::Unsolvable(proof)),
            Self::Paused => Status::Paused,
        }
    }
}

impl SearchEngine for Bidirectional<'_> {
    fn method(&self) -> Method {
        match self.far {
            FarEnd::Test => Method::BreadthFirst,
            FarEnd::Layers(_) => Method::Bidirectional,
            FarEnd::Mirror => Method::Mirrored,
        }
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        let outcome = self.run_until(turn.until)?;
        Ok(outcome.status(Proof::Exhausted {
            searched: self.searched(),
        }))
    }

    fn standing(&self) -> Standing {
        Standing {
            work: self.work(),
            searched: self.searched(),
            lower_bound: self.lower_bound,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::task;
    use fewest_samples::{Dice, shortest, shuffles};

    #[test]
    fn it_goes_one_move_past_what_memory_holds() {
        let swap = |(a, b)| {
            Vec::from_iter((0..7).map(|cell| {
                if cell == a {
                    b
                } else if cell == b {
                    a
                } else {
                    cell
                }
            }))
        };
        let swaps = Vec::from_iter((0..7).flat_map(|a| (0..a).map(move |b| (a, b))).map(swap));
        let (mut dice, mut found_so) = (Dice(1), 0);
        for _ in 0..6 {
            let model = shuffles(&dice.shuffled(0..7), swaps.clone());
            let (task, least) = (task(&model), shortest(&model).unwrap());
            let machine = &*task.machine;
            let space = Space {
                backward: machine.backward(),
                goals: task.goals(),
                ..Space::plain(machine, machine.start())
            };
            for depth in 1..least {
                let context = Context::new(1, crate::Budget::new(1 << 24));
                let mut search =
                    Bidirectional::new(&space, Aim::Path, [None, None], 0, &context).unwrap();
                while (search.span() as Cost) < depth {
                    search
                        .run_until(search.work() + search.ends().unwrap()[0].work_ahead())
                        .unwrap();
                }
                let _the_rest = context.reserve(context.memory_left()).unwrap();
                match search.run_until(Work::MAX) {
                    Ok(Outcome::Found(found)) => {
                        let solution = found.into_solution();
                        assert_eq!(
                            model
                                .replay(&model.start, &solution.path)
                                .unwrap()
                                .map(|steps| steps.len() as Cost),
                            Some(least)
                        );
                        found_so += usize::from(search.span() as Cost + 1 == least);
                    }
                    _ => assert!(search.lower_bound <= least),
                }
            }
        }
        assert!(found_so > 3, "{found_so}");
    }
}
