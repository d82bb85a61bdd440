//! Permutation groups: a stabiliser chain tells at once whether a goal can be reached, and words
//! for its elements give a solution, though a long one.

mod words;

use crate::Halt;
use crate::answer::Verdict;
use crate::budget::Work;
use crate::context::Context;
use crate::engines::{Problem, SearchEngine, Standing, Started, Status, Turn};
use crate::event::{Method, Unfit};
use crate::heuristics::Heuristics;
use crate::task::{Element, PermutationGroup, StabiliserChain};
use fewest_model::{Proof, Value, ValueSet, VarId};
use std::collections::BTreeSet;

pub(super) use words::start as start_finder;

/// Where many pieces are alike, a goal can be aimed at in too many ways to rule them all out.
const MAX_ATTEMPTS: usize = 1 << 16;

pub(super) fn start<'a>(problem: &'a Problem<'a>, _: &Heuristics) -> Started<'a> {
    let engine = |group| {
        Box::new(Membership {
            problem,
            group,
            work: 0,
        }) as _
    };
    Ok(problem.task.group().map(engine).ok_or(Unfit::Moves))
}

/// About what the chain of a group on so many points takes.
fn chain_price(group: &PermutationGroup, context: &Context) -> Work {
    if context.eager {
        0
    } else {
        (group.points.len() as Work).pow(4) / 100
    }
}

/// A backtracking search through the levels of a chain, for an element that meets a goal.
struct Sifter<'a> {
    chain: &'a StabiliserChain,
    wanted: &'a [ValueSet],
    attempts_left: usize,
    /// The point brought to each level so far.
    choices: Vec<usize>,
}

impl<'a> Sifter<'a> {
    fn new(chain: &'a StabiliserChain, wanted: &'a [ValueSet], attempts: usize) -> Self {
        Self {
            chain,
            wanted,
            attempts_left: attempts,
            choices: Vec::new(),
        }
    }

    /// Whether the goal can be met from `colours`; `None` if the attempts ran out. `options` gives
    /// the elements for a level, each with the point that it brings there, in the order to try.
    fn sift<'e>(
        &mut self,
        colours: &[Value],
        options: &impl Fn(usize) -> &'e [(usize, Element)],
    ) -> Option<bool> {
        let level = self.choices.len();

        if level == colours.len() {
            return Some(true);
        }
        for (from, element) in options(level)
            .iter()
            .filter(|option| self.wanted[level].contains(colours[option.0]))
        {
            if self.chain.settled_at[level]
                .iter()
                .all(|&point| self.wanted[point].contains(colours[usize::from(element[point])]))
            {
                self.attempts_left = self.attempts_left.checked_sub(1)?;
                self.choices.push(*from);
                if self.sift(
                    &Vec::from_iter(element.iter().map(|&point| colours[usize::from(point)])),
                    options,
                )? {
                    return Some(true);
                }
                self.choices.pop();
            }
        }
        Some(false)
    }

    /// The points that stay wrong if each level does the best that it can.
    fn nearest_miss(
        &self,
        mut colours: Vec<Value>,
        options: &[Vec<(usize, Element)>],
    ) -> Vec<usize> {
        for (options, settled) in options.iter().zip(&self.chain.settled_at) {
            let wrong = |element: &&Element| {
                settled
                    .iter()
                    .filter(|&&point| {
                        !self.wanted[point].contains(colours[usize::from(element[point])])
                    })
                    .count()
            };
            if let Some(element) = options.iter().map(|option| &option.1).min_by_key(wrong) {
                colours = element
                    .iter()
                    .map(|&point| colours[usize::from(point)])
                    .collect();
            }
        }
        (0..colours.len())
            .filter(|&point| !self.wanted[point].contains(colours[point]))
            .collect()
    }
}

struct Membership<'a> {
    problem: &'a Problem<'a>,
    group: &'a PermutationGroup,
    work: Work,
}

impl SearchEngine for Membership<'_> {
    fn method(&self) -> Method {
        Method::StabiliserChain
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        let (
            Problem {
                task,
                context,
                start,
                ..
            },
            group,
        ) = (self.problem, self.group);
        if turn.incumbent.best.is_some() {
            return Ok(Status::Withdrawn);
        }
        if turn.until < chain_price(group, context) {
            return Ok(Status::Paused);
        }
        let chain = task.stabiliser_chain(group, context)?;
        self.work = chain.work;
        let colours = group.colours(&task.machine.unpack(start));
        let listed = |level: &Vec<Option<Element>>| {
            Vec::from_iter(
                level
                    .iter()
                    .enumerate()
                    .filter_map(|(from, element)| Some((from, element.clone()?))),
            )
        };
        let options = Vec::from_iter(chain.transversals.iter().map(listed));
        let mut nearest: Option<BTreeSet<VarId>> = None;
        for goal in task.plain_goals().iter() {
            context.check()?;
            let wanted = group.wanted(&task.machine, goal);
            let mut sifter = Sifter::new(chain, &wanted, MAX_ATTEMPTS);
            if sifter.sift(&colours, &|level| &options[level]) != Some(false) {
                return Ok(Status::Withdrawn);
            }
            let wrong = BTreeSet::from_iter(
                sifter
                    .nearest_miss(colours.clone(), &options)
                    .into_iter()
                    .map(|point| group.points[point].0),
            );
            nearest = nearest
                .filter(|nearest| nearest.len() <= wrong.len())
                .or(Some(wrong));
        }
        let (order, wrong) = (
            chain.order().to_string(),
            nearest.into_iter().flatten().collect(),
        );
        Ok(Status::Decided(Verdict::Unsolvable(Proof::OutsideGroup {
            order,
            wrong,
        })))
    }

    fn standing(&self) -> Standing {
        Standing {
            work: self.work,
            ..Standing::default()
        }
    }
}
