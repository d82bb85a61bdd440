//! Lets engines and heuristics take turns, until one decides or the bounds meet.

use super::pace::Pace;
use super::planner::disproof;
use super::shares::Situation;
use crate::engines::{
    ENGINES, Incumbent, Listing, Problem, Role, SearchEngine, Standing, Status, Turn,
};
use crate::{Halt, Limit, tuning};
use fewest_heuristics::{Funding, Heuristics};
use fewest_model::{Cost, Fault, Model, Proof, Weights};
use fewest_task::reports::answer::{Found, Solution, Stop, Verdict};
use fewest_task::reports::engine::Engine;
use fewest_task::reports::event::{Event, Unfit};
use fewest_task::resources::budget::{Reservation, Work};
use fewest_task::{Positions, Symmetry};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wish {
    Shortest,
    Any,
    Count,
}

pub(super) struct Scheduler<'a> {
    problem: &'a Problem<'a>,
    heuristics: &'a mut Heuristics,
    wish: Wish,
    entries: Vec<Entry<'a>>,
    /// The engine that was asked for, until it has given way.
    asked_for: Engine,
    incumbent: Incumbent,
    /// For the best solution, which may have millions of moves.
    best_memory: Reservation,
    /// The proof that all solutions cost the same, if there is one.
    equal_lengths: Option<Weights>,
    /// The version of the heuristics that last judged the start, and their bound for it.
    start_bound: (Option<u32>, Cost),
    /// Of the engines that have left, and of heuristics for earlier questions.
    departed: Standing,
    earlier_work: Work,
    /// The work done when a solution was last found that is much cheaper than the one noted before,
    /// and its cost.
    last_gain: Option<(Work, Cost)>,
    /// The work done when the last prover left.
    last_proof_attempt: Option<Work>,
}

pub(super) struct Entry<'a> {
    pub listing: &'static Listing,
    pub engine: Option<Box<dyn SearchEngine + 'a>>,
    /// The work that it has been granted.
    credit: Work,
    /// The work of starting it.
    pub price: Work,
    pub pace: Pace,
    /// Whether it is far behind a prover that ran out of memory.
    is_hopeless: bool,
    /// Whether it found the best solution, short cuts aside.
    pub has_best: bool,
    /// The work that it had done when the best solution was found, by whichever engine.
    pub work_at_best: Work,
}

impl Entry<'_> {
    pub fn standing(&self) -> Standing {
        self.engine
            .as_ref()
            .map(|engine| engine.standing())
            .unwrap_or_default()
    }

    pub fn finds(&self) -> bool {
        matches!(
            self.listing.role,
            Role::Finder | Role::ProvingFinder | Role::Improver
        )
    }

    pub fn proves(&self) -> bool {
        !matches!(self.listing.role, Role::Finder | Role::Improver)
    }
}

impl<'a> Scheduler<'a> {
    /// `lower_bound` is already proven.
    pub fn new(
        problem: &'a Problem<'a>,
        heuristics: &'a mut Heuristics,
        wish: Wish,
        lower_bound: Cost,
    ) -> Self {
        let entry = |listing: &'static Listing| Entry {
            listing,
            engine: None,
            credit: 0,
            // All that blind search has to derive is symmetry.
            price: match listing.role == Role::Blind && !Symmetry::can_be_found(problem.machine()) {
                true => 0,
                false => listing.price * problem.machine_size,
            },
            pace: Pace::new(problem.context.scaled(tuning::WARM_UP).max(1)),
            is_hopeless: false,
            has_best: false,
            work_at_best: 0,
        };
        let entries = ENGINES
            .iter()
            .map(entry)
            .filter(|entry| wish != Wish::Count || entry.proves());
        Self {
            problem,
            wish,
            entries: entries.collect(),
            asked_for: problem.engine,
            incumbent: Incumbent {
                lower_bound,
                ..Incumbent::default()
            },
            best_memory: problem.context.empty_reservation(),
            equal_lengths: None,
            start_bound: (None, 0),
            departed: Standing::default(),
            earlier_work: heuristics.work,
            heuristics,
            last_gain: None,
            last_proof_attempt: None,
        }
    }

    /// `model` has the problem's start. Its invariants are tried after `invariants_due` work, if at all.
    pub fn run(
        mut self,
        model: &Model,
        invariants_due: Option<Work>,
    ) -> Result<Verdict<Found>, Fault> {
        match self.take_turns(model, invariants_due) {
            Ok(verdict) => Ok(verdict),
            Err(Halt::Fault(fault)) => Err(fault),
            Err(Halt::Limit(limit)) => {
                let Incumbent {
                    best, lower_bound, ..
                } = self.incumbent;
                Ok(match best {
                    Some(best) if self.wish == Wish::Any && limit != Limit::Interrupt => {
                        Verdict::Unproven(best, lower_bound)
                    }
                    best => Verdict::Stopped(Stop {
                        limit,
                        lower_bound,
                        best,
                    }),
                })
            }
        }
    }

    fn take_turns(
        &mut self,
        model: &Model,
        mut invariants_due: Option<Work>,
    ) -> Result<Verdict<Found>, Halt> {
        let (problem, context) = (self.problem, self.problem.context);
        if self.wish != Wish::Count && problem.machine().is_goal(problem.start, context)? {
            let solution = Solution {
                path: vec![model.start.clone()],
                cost: 0,
            };
            return Ok(Verdict::Solved(
                Found::Solution(solution),
                Proof::Exhausted { searched: 1 },
            ));
        }
        if let Some((weights, cost)) = problem.task.equal_lengths(model, problem.start, context)? {
            self.equal_lengths = Some(weights);
            self.incumbent.lower_bound = self.incumbent.lower_bound.max(cost);
        }
        self.give_way_if_gone(Some(Unfit::Question));
        let first_turn = context.scaled(tuning::FIRST_TURN).max(1);
        let mut granted: Work = 0;
        loop {
            context.check()?;
            let turn =
                (granted / tuning::TURN_GROWTH_ONE_IN).clamp(first_turn, tuning::LONGEST_TURN);
            granted = granted.saturating_add(turn);
            if invariants_due
                .take_if(|due| context.scaled(*due) <= granted)
                .is_some()
                && self.incumbent.best.is_none()
                && let Some(proof) = disproof(model, context)
            {
                context.host.event(Event::Disproved);
                return Ok(Verdict::Unsolvable(proof));
            }
            let (grants, funding) = self.situation(granted).divide(turn);
            self.entries
                .iter_mut()
                .zip(grants)
                .for_each(|(entry, grant)| entry.credit += grant);
            if let Some(verdict) = self.improve_heuristics(funding)? {
                // An argument that a reader can check says more than "a bound rules it out".
                let is_open = matches!(verdict, Verdict::Unsolvable(_)) && invariants_due.is_some();
                let argument = is_open.then(|| disproof(model, context)).flatten();
                return Ok(argument.map_or(verdict, Verdict::Unsolvable));
            }
            let mut index = 0;
            while index < self.entries.len() {
                match self.give_turn(index)? {
                    Status::Decided(verdict) => return Ok(verdict),
                    Status::Paused => index += 1,
                    Status::Withdrawn => self.remove(index),
                }
            }
            self.report();

            if self.has_tried_enough() {
                // Only memory makes the blind search leave.
                return Err(Limit::Memory.into());
            }
        }
    }

    fn total(&self) -> Standing {
        let mut total = self.departed;
        total.work += self.heuristics.work - self.earlier_work;
        for engine in self
            .entries
            .iter()
            .filter_map(|entry| entry.engine.as_ref())
        {
            total.work += engine.standing().work + engine.shared_work();
            total.searched += engine.standing().searched;
        }
        total
    }

    fn situation(&self, granted: Work) -> Situation<'_> {
        let is_cost_known = self.equal_lengths.is_some();
        Situation {
            entries: &self.entries,
            asked_for: self.asked_for,
            needs_no_proof: self.wish == Wish::Any || is_cost_known,
            are_bounds_useless: self.wish == Wish::Count && is_cost_known,
            work: self.total().work,
            granted,
            context: self.problem.context,
            incumbent: &self.incumbent,
            heuristics: self.heuristics,
            start_bound: self.start_bound.1,
            last_gain: self.last_gain.map_or(0, |gain| gain.0),
        }
    }

    fn improve_heuristics(&mut self, funding: Funding) -> Result<Option<Verdict<Found>>, Halt> {
        self.heuristics.fund(funding, &self.problem.request())?;
        if let Some(bound) = self
            .heuristics
            .bound()
            .filter(|_| self.start_bound.0 != Some(self.heuristics.version()))
        {
            let start = Positions::of(self.problem.machine(), self.problem.start);
            let Some(least) = bound.estimates(start, self.problem.context)?[0].bound() else {
                return Ok(Some(Verdict::Unsolvable(Proof::Bound {
                    searched: self.total().searched,
                })));
            };
            self.start_bound = (Some(self.heuristics.version()), least);
            self.incumbent.lower_bound = self.incumbent.lower_bound.max(least);
        }
        Ok(self.proven())
    }

    /// Starts an engine or lets it go on, as far as its credit allows.
    fn give_turn(&mut self, index: usize) -> Result<Status, Halt> {
        let (problem, entry) = (self.problem, &mut self.entries[index]);
        let price = problem.context.scaled(entry.price);
        let engine = match &mut entry.engine {
            Some(engine) => engine,
            None if entry.credit <= price => return Ok(Status::Paused),
            None => match (entry.listing.start)(problem, self.heuristics) {
                Ok(Ok(engine)) => {
                    problem.context.host.event(Event::Started(engine.method()));
                    if entry.listing.names.contains(&self.asked_for)
                        && engine.method().engine() != self.asked_for
                    {
                        problem.context.host.event(Event::DoesNotApply(
                            std::mem::take(&mut self.asked_for),
                            Unfit::Goals,
                        ));
                    }
                    entry.credit -= price;
                    entry.engine.insert(engine)
                }
                refused => {
                    let why = refused.map_or_else(
                        |limit| {
                            if limit == Limit::Memory {
                                Ok(Unfit::Size)
                            } else {
                                Err(limit)
                            }
                        },
                        |refused| Ok(refused.err().unwrap_or(Unfit::Moves)),
                    )?;
                    self.entries.remove(index);
                    self.give_way_if_gone(Some(why));
                    return if index < self.entries.len() {
                        self.give_turn(index)
                    } else {
                        Ok(Status::Paused)
                    };
                }
            },
        };
        if engine.standing().work >= entry.credit {
            return Ok(Status::Paused);
        }
        let before = self.incumbent.cost();
        let status = engine.run(&mut Turn {
            until: entry.credit,
            incumbent: &mut self.incumbent,
            heuristics: self.heuristics,
            start_bound: self.start_bound.1,
        });
        let (name, standing, proves) =
            (engine.method().engine(), engine.standing(), entry.proves());
        entry.pace.note(standing);
        if !matches!(status, Ok(Status::Decided(_))) {
            self.incumbent.lower_bound = self.incumbent.lower_bound.max(standing.lower_bound);
        }
        if self.incumbent.cost() < before {
            let best = self.incumbent.best.as_ref();
            self.best_memory.overdraw(best.map_or(0, Solution::bytes));
            let role = self.entries[index].listing.role;
            for (other, entry) in self.entries.iter_mut().enumerate() {
                entry.work_at_best = entry.standing().work;
                if matches!(role, Role::Finder | Role::ProvingFinder) {
                    entry.has_best = other == index;
                }
            }
            let cost = self.incumbent.cost();
            let is_gain = |(_, noted): (Work, Cost)| cost < noted - noted / tuning::GAIN_ONE_IN;
            if self.last_gain.is_none_or(is_gain) {
                self.last_gain = Some((self.total().work, cost));
            }
            problem
                .context
                .host
                .event(Event::Found(name, self.incumbent.cost()));
            if let Some(best) = &self.incumbent.best {
                problem.context.host.found(best);
            }
        }
        let status = match (status, self.proven()) {
            (Ok(Status::Decided(verdict)), _) | (_, Some(verdict)) => Status::Decided(verdict),
            (Err(Halt::Limit(Limit::Memory)), _) => {
                self.drop_hopeless(index);
                Status::Withdrawn
            }
            // A finder may stray to where no proof would look.
            (Err(Halt::Fault(_)), _) if !proves => Status::Withdrawn,
            (status, _) => status?,
        };
        if let Status::Decided(_) = status {
            problem.context.host.event(Event::Decided(name));
        }
        Ok(status)
    }

    /// The verdict, if the bounds have met.
    fn proven(&mut self) -> Option<Verdict<Found>> {
        let lower_bound = self.incumbent.lower_bound;
        let best = self
            .incumbent
            .best
            .take_if(|best| best.cost <= lower_bound)?;
        let searched = self.total().searched;
        Some(Verdict::Solved(
            Found::Solution(best),
            self.equal_lengths
                .take()
                .map_or(Proof::Bound { searched }, Proof::EqualLengths),
        ))
    }

    /// Provers that were beaten by one that ran out of memory have no hope.
    fn drop_hopeless(&mut self, failed: usize) {
        for index in 0..self.entries.len() {
            let lag = self.entries[index]
                .pace
                .lag_behind(&self.entries[failed].pace);
            self.entries[index].is_hopeless |= lag > tuning::HOPELESS_LAG;
        }
    }

    fn remove(&mut self, index: usize) {
        if let Some(engine) = self.entries.remove(index).engine {
            self.departed.work += engine.standing().work + engine.shared_work();
            self.departed.searched += engine.standing().searched;
        }
        self.give_way_if_gone(None);
    }

    fn give_way_if_gone(&mut self, why: Option<Unfit>) {
        if self.asked_for != Engine::Auto
            && !self
                .entries
                .iter()
                .any(|entry| entry.listing.names.contains(&self.asked_for))
        {
            let engine = std::mem::take(&mut self.asked_for);
            why.into_iter().for_each(|why| {
                self.problem
                    .context
                    .host
                    .event(Event::DoesNotApply(engine, why))
            });
        }
    }

    fn report(&self) {
        let (context, incumbent) = (self.problem.context, &self.incumbent);
        let best = incumbent.best.as_ref().map(|best| best.cost);
        context.report_bounds(self.total().searched, incumbent.lower_bound, best);
    }

    /// Whether any solution would do and this one is polished, or no proof can be had and the
    /// finders have had their time.
    fn has_tried_enough(&mut self) -> bool {
        let work = self.total().work;
        let [least, most] = tuning::POLISH.map(|work| self.problem.context.scaled(work));
        let least = if self.incumbent.is_long() {
            most
        } else {
            least
        };
        let is_polished = |(then, _): (Work, Cost)| work >= then + then.clamp(least, most);
        if self.wish == Wish::Any && self.last_gain.is_some_and(is_polished) {
            return true;
        }
        let may_prove = |entry: &Entry| entry.proves() && !entry.is_hopeless;
        if self.entries.iter().any(may_prove) {
            return false;
        }
        self.entries.retain(|entry| !entry.proves());
        let ended = *self.last_proof_attempt.get_or_insert(work);
        let is_busy =
            |entry: &Entry| entry.listing.role == Role::Finder || self.incumbent.best.is_some();
        let allowance = if self.incumbent.best.is_some() {
            ended / 2
        } else {
            ended + self.problem.context.scaled(2 * tuning::PATIENCE)
        };
        work >= ended + allowance || !self.entries.iter().any(is_busy)
    }
}
