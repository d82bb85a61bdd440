//! For permutation groups: goes into a subgroup that fewer moves make, and on within that
//! (Thistlethwaite 1981), and tries ever longer first phases for a shorter whole (Kociemba 1992).
//!
//! Each phase is a depth-first search that ends in a table around its subgroup: perimeter search
//! (Dillenburg and Nelson 1994). Every solution is a first phase too, so once those of one length
//! are tried, no solution has that length.

mod chain;
mod perimeter;
mod phase;

use super::group::{chain_price, element_for};
use crate::engines::{Aim, Problem, SearchEngine, Standing, Started, Status, Turn};
use crate::{Halt, Limit, tuning};
use chain::MoveSet;
use fewest_heuristics::Heuristics;
use fewest_model::Cost;
use fewest_task::reports::event::{Method, Unfit};
use fewest_task::resources::budget::Work;
use fewest_task::{Element, PermutationGroup, inverse, then};
use phase::Phase;

/// Colours and moves are bytes.
const MAX_POINTS: usize = 128;
const MAX_LENGTH: usize = 200;
/// The positions of the first phase in one job, and the most jobs in a round.
const JOB: u64 = 1 << 13;
const ROUND: usize = 256;

pub(super) fn start<'a>(problem: &'a Problem<'a>, _: &Heuristics) -> Started<'a> {
    if problem.aim != Aim::Path {
        return Ok(Err(Unfit::Question));
    }
    let fits = |group: &&PermutationGroup| {
        group.points.len() <= MAX_POINTS && group.generators.len() <= MoveSet::BITS as usize
    };
    Ok(match problem.task.group().filter(fits) {
        None => Err(Unfit::Moves),
        Some(group) => Ok(Box::new(Subgroups {
            problem,
            group,
            state: Vec::new(),
            is_only_way: false,
            phases: Vec::new(),
            length: 0,
            prefixes: vec![Vec::new()],
            spent: Vec::new(),
            standing: Standing::default(),
        })),
    })
}

struct Subgroups<'a> {
    problem: &'a Problem<'a>,
    group: &'a PermutationGroup,
    /// Where each point's content belongs.
    state: Element,
    /// If not, alike pieces were told apart in one of several ways, and nothing is proven.
    is_only_way: bool,
    phases: Vec<Phase>,
    /// Of the first phases that are being tried, and the beginnings of those that are left.
    length: usize,
    prefixes: Vec<Vec<u8>>,
    /// The work that each phase has searched since its table last grew.
    spent: Vec<Work>,
    standing: Standing,
}

/// One thread's search.
struct Job<'j> {
    group: &'j PermutationGroup,
    phases: &'j [Phase],
    /// Only solutions with fewer moves are wanted.
    ceiling: usize,
    best: Option<Vec<usize>>,
    /// The rules of the phases so far.
    rules: Vec<usize>,
    /// The positions that each phase has searched, and those that the later ones may for each first.
    searched: Vec<u64>,
    spare: u64,
}

impl Job<'_> {
    fn after(&self, phase: usize, state: &[u16], word: &[u8]) -> Element {
        let generator =
            |&option: &u8| &self.group.generators[self.phases[phase].rules[usize::from(option)]];
        word.iter()
            .map(generator)
            .fold(state.to_vec(), |state, generator| then(&state, generator))
    }

    /// Tries the words of `length` in one phase, and goes on from each. Gives the prefixes that are left.
    fn search(
        &mut self,
        phase: usize,
        state: &[u16],
        prefix: &[u8],
        length: usize,
        allowance: &mut u64,
    ) -> Vec<Vec<u8>> {
        let (own, granted) = (&self.phases[phase], *allowance);
        let mut lent = 0;
        let left = own.search(
            &self.after(phase, state, prefix),
            prefix,
            length,
            allowance,
            &mut |word, allowance| {
                let (state, before) = (self.after(phase, state, word), self.rules.len());
                self.rules
                    .extend(word.iter().map(|&option| own.rules[usize::from(option)]));
                // If its last move is the subgroup's own, a shorter word has led here.
                let is_new = self.rules[before..]
                    .last()
                    .is_none_or(|&rule| own.next.moves >> rule & 1 == 0);
                *allowance = allowance.saturating_sub(word.len() as u64 / 2);
                if self.rules.len() < self.ceiling
                    && state.iter().zip(0..).all(|(&home, point)| home == point)
                {
                    (self.ceiling, self.best) = (self.rules.len(), Some(self.rules.clone()));
                } else if is_new && phase + 1 < self.phases.len() && own.membership.contains(&state)
                {
                    let offered = if phase == 0 {
                        self.spare
                    } else {
                        *allowance / 2
                    };
                    let mut share = offered;
                    self.go_on(phase + 1, &state, &mut share);
                    let used = (offered - share).min(*allowance);
                    (*allowance, lent) = (*allowance - used, lent + used);
                }
                self.rules.truncate(before);
                before + length < self.ceiling
            },
        );
        self.searched[phase] += granted - *allowance - lent;
        left
    }

    fn go_on(&mut self, phase: usize, state: &[u16], allowance: &mut u64) {
        let mut length = 0;
        while *allowance > 0 && self.rules.len() + length < self.ceiling {
            self.search(phase, state, &[], length, allowance);
            length += 1;
        }
    }
}

impl Subgroups<'_> {
    /// False if there is no goal to aim at, or no chain.
    fn prepare(&mut self) -> Result<bool, Limit> {
        let (Problem { task, context, .. }, group) = (self.problem, self.group);
        let goals = task.plain_goals();
        let Some(goal) = goals.iter().find(|goal| goal.when().is_empty()) else {
            return Ok(false);
        };
        let Some((element, is_unique)) = element_for(self.problem, group, goal)? else {
            return Ok(false);
        };
        (self.state, self.is_only_way) = (inverse(&element), is_unique && goals.len() == 1);
        let (chain, work) = chain::choose(group, context)?;
        self.standing.work += work;
        for pair in chain
            .windows(2)
            .filter(|pair| pair[0].orbits != pair[1].orbits)
        {
            self.phases
                .push(Phase::new(group, &pair[0], &pair[1], context)?);
        }
        self.spent = vec![0; self.phases.len()];
        Ok(!self.phases.is_empty())
    }

    /// Each table grows once its phase has searched for as long as that takes.
    fn widen_tables(&mut self) -> Result<(), Limit> {
        for (phase, spent) in self.phases.iter_mut().zip(&mut self.spent) {
            while let Some(price) = phase
                .perimeter
                .price()
                .filter(|&price| price <= tuning::TABLE_CREDIT * (*spent + tuning::WORK_PER_ROUND))
            {
                phase.perimeter.widen(self.problem.context)?;
                *spent = 0;
                self.standing.work += price;
            }
        }
        Ok(())
    }

    fn round(&mut self, ceiling: usize) -> Result<Option<Vec<usize>>, Limit> {
        let (context, wanted) = (
            self.problem.context,
            (self.standing.searched as usize >> 14).clamp(1, ROUND),
        );
        let prefixes = self
            .prefixes
            .split_off(self.prefixes.len().saturating_sub(wanted));
        let (group, phases, state, length) = (self.group, &self.phases, &self.state, self.length);
        let spare = tuning::LATER_PHASES.max(self.standing.searched / tuning::LATER_PHASES_ONE_IN);
        let jobs = context.run_jobs(prefixes.len(), |job| {
            context.check()?;
            let mut own = Job {
                group,
                phases,
                ceiling,
                best: None,
                rules: Vec::new(),
                searched: vec![0; phases.len()],
                spare,
            };
            let left = own.search(0, state, &prefixes[job], length, &mut { JOB });
            Ok((own.best, own.searched, left))
        });
        let mut found = Vec::new();
        for job in jobs {
            let (best, searched, left) = job?;
            self.prefixes.extend(left);
            found.extend(best);
            for (spent, searched) in self.spent.iter_mut().zip(searched) {
                let work =
                    searched * (2 + (group.points.len() * group.generators.len()) as Work / 200);
                *spent += work;
                self.standing.work += work;
                self.standing.searched += searched;
            }
        }
        self.standing.work += tuning::WORK_PER_ROUND;
        Ok(found.into_iter().min_by_key(Vec::len))
    }
}

impl SearchEngine for Subgroups<'_> {
    fn method(&self) -> Method {
        Method::Subgroups
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        if turn.until < chain_price(self.group, self.problem.context) {
            return Ok(Status::Paused);
        }
        if self.phases.is_empty() && !self.prepare()? {
            return Ok(Status::Withdrawn);
        }
        let step = self.problem.least_step.max(1);
        while self.standing.work < turn.until {
            if self.prefixes.is_empty() {
                (self.length, self.prefixes) = (self.length + 1, vec![Vec::new()]);
                if self.is_only_way {
                    self.standing.lower_bound =
                        (self.length as Cost * step).min(turn.incumbent.cost());
                }
            }
            let ceiling = turn.incumbent.cost().div_ceil(step).min(MAX_LENGTH as Cost) as usize;
            if self.length >= ceiling {
                return Ok(Status::Withdrawn);
            }
            self.widen_tables()?;
            if let Some(rules) = self.round(ceiling)? {
                // Where costs differ, the first of a length need not be the cheapest.
                self.is_only_way &= self.problem.has_unit_costs;
                let Some(solution) = self.problem.solution_by_rules(self.problem.start, rules)?
                else {
                    return Ok(Status::Withdrawn);
                };
                turn.incumbent.offer(solution);
                if turn.incumbent.is_proven() {
                    break;
                }
            }
        }
        Ok(Status::Paused)
    }

    fn standing(&self) -> Standing {
        self.standing
    }
}
