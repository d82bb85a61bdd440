//! Permutation groups: a stabiliser chain tells at once whether a goal can be reached, and words
//! for its elements give a solution, though a long one.

mod words;

use crate::engines::{Problem, SearchEngine, Standing, Started, Status, Turn};
use crate::{Halt, Limit};
use fewest_heuristics::Heuristics;
use fewest_model::{Condition, Proof, Value, ValueSet, VarId};
use fewest_task::reports::answer::Verdict;
use fewest_task::reports::event::{Method, Unfit};
use fewest_task::resources::budget::Work;
use fewest_task::resources::context::Context;
use fewest_task::{Element, PermutationGroup, StabiliserChain, then};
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
pub(super) fn chain_price(group: &PermutationGroup, context: &Context) -> Work {
    if context.eager {
        0
    } else {
        (group.points.len() as Work).pow(4) / 16
    }
}

/// A backtracking search through the levels of a chain, for an element that meets a goal.
struct Sifter<'a> {
    chain: &'a StabiliserChain,
    wanted: &'a [ValueSet],
    attempts_left: usize,
    /// The point brought to each level so far.
    choices: Vec<usize>,
    /// How many elements that meet the goal to pass over.
    to_skip: usize,
}

impl<'a> Sifter<'a> {
    fn new(chain: &'a StabiliserChain, wanted: &'a [ValueSet], attempts: usize) -> Self {
        Self {
            chain,
            wanted,
            attempts_left: attempts,
            choices: Vec::new(),
            to_skip: 0,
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
            return Some(
                self.to_skip
                    .checked_sub(1)
                    .map(|left| self.to_skip = left)
                    .is_none(),
            );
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

/// For each level, its elements, each with the point that it brings there.
fn options(chain: &StabiliserChain) -> Vec<Vec<(usize, Element)>> {
    let listed = |level: &Vec<Option<Element>>| {
        Vec::from_iter(
            level
                .iter()
                .enumerate()
                .filter_map(|(from, element)| Some((from, element.clone()?))),
        )
    };
    chain.transversals.iter().map(listed).collect()
}

/// An element that takes the start to `goal`, and whether it is surely the only one.
pub(super) fn element_for(
    problem: &Problem,
    group: &PermutationGroup,
    goal: &Condition,
) -> Result<Option<(Element, bool)>, Limit> {
    let (machine, chain) = (
        problem.machine(),
        problem.task.stabiliser_chain(group, problem.context)?,
    );
    let (colours, wanted, options) = (
        group.colours(&machine.unpack(problem.start)),
        group.wanted(machine, goal),
        options(chain),
    );
    let mut first = Sifter::new(chain, &wanted, MAX_ATTEMPTS);
    if first.sift(&colours, &|level| &options[level]) != Some(true) {
        return Ok(None);
    }
    let factors = first
        .choices
        .iter()
        .zip(&chain.transversals)
        .filter_map(|(&from, level)| level[from].as_ref());
    let element = factors.fold(
        Vec::from_iter(0..colours.len() as u16),
        |product, factor| then(&product, factor),
    );
    let mut second = Sifter {
        to_skip: 1,
        ..Sifter::new(chain, &wanted, MAX_ATTEMPTS)
    };
    Ok(Some((
        element,
        second.sift(&colours, &|level| &options[level]) == Some(false),
    )))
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
        let options = options(chain);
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
