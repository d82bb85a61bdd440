//! The engines behind one interface, so that they can take turns.

use crate::answer::Found;
use crate::bounded::Bounded;
use crate::layers::{Aim, Meeting, Outcome};
use crate::pieces::Pieces;
use crate::space::Space;
use crate::weighted::Weighted;
use crate::{
    Budget, Engine, Halt, Limit, Machine, Note, Solution, Verdict, any_solution, invariants, note,
};
use fewest_model::{Cost, Proof, Weights};

/// Enough work for the smallest tables over groups of pieces.
const HEAD_START: u64 = 1 << 16;

pub(super) enum Turn {
    Decided(Verdict<Found>),
    Paused,
    /// It has nothing more to offer.
    Withdrawn,
}

pub(super) trait Contender {
    /// What it is and why it applies.
    fn introduction(&self) -> Note;

    /// Goes on until it has done about `work` in all.
    fn run(&mut self, work: u64) -> Result<Turn, Halt>;

    /// No solution costs less.
    fn lower_bound(&self) -> Cost;

    /// The part of the leader's allowance that it gets while it trails is one in this many.
    fn trailing_share(&self) -> u64 {
        16
    }

    /// Tells it what all engines together have proven.
    fn learn(&mut self, _lower_bound: Cost) {}

    /// A solution that it has not proven shortest.
    fn best(&self) -> Option<&Solution> {
        None
    }
}

pub(super) type Entry<'a> = Box<dyn Contender + 'a>;

/// The search that applies to every puzzle, and always ends.
pub(super) fn blind<'a>(
    space: &'a Space<'a>,
    aim: Aim,
    budget: &'a Budget,
) -> Result<Entry<'a>, Limit> {
    Ok(match space.machine.model().has_unit_costs() {
        true => Box::new(Layers(
            Meeting::new(space, aim, [None, None], 0, budget)?,
            budget,
        )),
        false => Box::new(Weighted::new(space, aim, budget)?),
    })
}

/// The other engines that apply, of those that the budget allows.
pub(super) fn informed<'a>(space: &'a Space<'a>, aim: Aim, budget: &'a Budget) -> Vec<Entry<'a>> {
    let allows = |engine| budget.engine == engine || budget.engine == Engine::Auto;
    let machine = space.machine;
    let mut entries: Vec<Entry> = Vec::new();
    if allows(Engine::Beam)
        && aim == Aim::Path
        && let Some(weights) = invariants::equal_lengths(machine.model())
    {
        return vec![Box::new(AnySolution::new(machine, weights, budget))];
    }
    if allows(Engine::IdaStar)
        && let model = space.with_plain_goals()
        && (budget.engine == Engine::IdaStar || Pieces::may_pay(&model))
        && let Some(pieces) = Pieces::new(&model)
        && (budget.engine == Engine::IdaStar || pieces.are_mostly_distinct())
    {
        let mut entry = Deepening(pieces, aim, budget);
        // A short run gives it a bound to compete with. What it finds or meets, it will again.
        let _ = entry.run(if budget.eager { 0 } else { HEAD_START });
        entries.push(Box::new(entry));
    } else if allows(Engine::Bounded)
        && let Some(bounded) = Bounded::new(space, aim, budget)
    {
        entries.push(Box::new(bounded));
    }
    entries
}

fn turn(outcome: Outcome, proof: Proof) -> Turn {
    match outcome {
        Outcome::Found(found) => Turn::Decided(Verdict::Solved(found, proof)),
        Outcome::Exhausted => Turn::Decided(Verdict::Unsolvable(proof)),
        Outcome::Paused => Turn::Paused,
    }
}

struct Layers<'a>(Meeting<'a>, &'a Budget);

impl Contender for Layers<'_> {
    fn introduction(&self) -> Note {
        self.0.introduction()
    }

    fn run(&mut self, work: u64) -> Result<Turn, Halt> {
        let report = |meeting: &Meeting| {
            self.1.report(
                meeting.span() as u64,
                meeting.searched(),
                Some(meeting.lower_bound()),
            )
        };
        let outcome = self.0.run(work, &report)?;
        Ok(turn(
            outcome,
            Proof::Exhausted {
                searched: self.0.searched(),
            },
        ))
    }

    fn lower_bound(&self) -> Cost {
        self.0.lower_bound()
    }
}

impl Contender for Weighted<'_> {
    fn introduction(&self) -> Note {
        match self.is_two_ended() {
            true => note!(
                "two-ended: moves differ in cost, so the cheapest positions come first, from the start and from the goal",
                "two-ended：各步代价不同，从起点和目标两端按代价从低到高搜索",
            ),
            false => note!(
                "forward: moves differ in cost, so the cheapest positions come first",
                "forward：各步代价不同，按代价从低到高搜索",
            ),
        }
    }

    fn run(&mut self, work: u64) -> Result<Turn, Halt> {
        let outcome = Weighted::run(self, work)?;
        Ok(turn(
            outcome,
            Proof::Exhausted {
                searched: self.searched(),
            },
        ))
    }

    fn lower_bound(&self) -> Cost {
        self.lower_bound
    }
}

impl Contender for Bounded<'_> {
    fn introduction(&self) -> Note {
        note!(
            "bounded: moves can be run backward, so distance tables of the puzzle's parts may prune the layers",
            "bounded：走法可以倒推，可用谜题各部分的距离表来剪枝",
        )
    }

    fn run(&mut self, work: u64) -> Result<Turn, Halt> {
        let outcome = Bounded::run(self, work)?;
        Ok(outcome.map_or(Turn::Withdrawn, |outcome| {
            turn(
                outcome,
                Proof::Bound {
                    searched: self.searched(),
                },
            )
        }))
    }

    fn lower_bound(&self) -> Cost {
        self.lower_bound
    }

    /// Trailing, it only builds tables: readily, unless they have shown next to nothing.
    fn trailing_share(&self) -> u64 {
        if self.has_tables() && self.lower_bound * 3 < self.rival_bound {
            32
        } else {
            2
        }
    }

    fn learn(&mut self, lower_bound: Cost) {
        self.rival_bound = lower_bound;
    }

    fn best(&self) -> Option<&Solution> {
        self.best.as_ref()
    }
}

struct Deepening<'a>(Pieces, Aim, &'a Budget);

impl Contender for Deepening<'_> {
    fn introduction(&self) -> Note {
        note!(
            "ida-star: moves only rearrange pieces, so distance tables of groups of them can guide a depth-first search",
            "ida-star：走法只是重排棋子，可用各组棋子的距离表引导深度优先搜索",
        )
    }

    fn run(&mut self, work: u64) -> Result<Turn, Halt> {
        let Self(pieces, aim, budget) = self;
        let work = work / pieces.work_per_position();
        let verdict = match aim {
            Aim::Path => (pieces.solve(work, budget)?).map(|v| v.map(Found::Solution)),
            _ => (pieces.count(work, budget)?).map(|v| v.map(Found::Counts)),
        };
        Ok(match verdict {
            Some(verdict) => Turn::Decided(verdict),
            None if pieces.has_given_up() => Turn::Withdrawn,
            None => Turn::Paused,
        })
    }

    fn lower_bound(&self) -> Cost {
        self.0.lower_bound()
    }
}

struct AnySolution<'a> {
    machine: &'a Machine,
    weights: Weights,
    /// What every solution costs.
    cost: Cost,
    budget: &'a Budget,
}

impl<'a> AnySolution<'a> {
    fn new(machine: &'a Machine, weights: Weights, budget: &'a Budget) -> Self {
        let mut expander = machine.expander();
        // Any one step shows at what rate the total falls.
        let step = expander
            .successors(machine.start())
            .ok()
            .and_then(|steps| steps.iter().next());
        let cost = step.and_then(|(next, cost)| {
            let fall = weights.start_total - weights.total(&machine.unpack(next));
            let whole = i128::from(weights.start_total - weights.goal_total) * i128::from(cost);
            Cost::try_from(whole.checked_div(fall.into())?).ok()
        });
        Self {
            machine,
            weights,
            cost: cost.unwrap_or(0),
            budget,
        }
    }
}

impl Contender for AnySolution<'_> {
    fn introduction(&self) -> Note {
        note!(
            "beam: all solutions are proven equally long, so any one will do",
            "beam：已证明所有解一样长，找到任何一个即可",
        )
    }

    fn run(&mut self, work: u64) -> Result<Turn, Halt> {
        Ok(
            match any_solution::solve(self.machine, &self.weights, work / 2, self.budget)? {
                Some(verdict) => Turn::Decided(verdict.map(Found::Solution)),
                None if work > self.budget.memory() as u64 => Turn::Withdrawn,
                None => Turn::Paused,
            },
        )
    }

    fn lower_bound(&self) -> Cost {
        self.cost
    }
}
