//! Best-first width search (Lipovetzky and Geffner 2017), with novelty taken from counts (Rosa and
//! Lipovetzky 2024). It crosses plateaus, on which a guide says the same of millions of positions.
//!
//! A *fact* is a variable with its value. A position goes first if its last move made a fact true,
//! or a pair of facts, that has seldom been seen among the positions which the guide rates alike.
//! The guide only breaks ties.

use super::frontier::{Frontier, Node, Repeats};
use crate::engines::{Problem, SearchEngine, Standing, Started, Status, Turn};
use crate::{Halt, Limit, tuning};
use fewest_heuristics::{Heuristic, Heuristics, UNIT};
use fewest_model::{Cost, Value};
use fewest_task::key::hash;
use fewest_task::reports::event::Method;
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::store::BudgetedVec;
use fewest_task::{Positions, Stacks, Transitions};
use std::sync::Arc;

/// The level at which successors wait for their novelty. Threads make them, but the counts must
/// rise in a fixed order.
const UNJUDGED: Cost = 0;

pub(super) fn start<'a>(problem: &'a Problem<'a>, _: &Heuristics) -> Started<'a> {
    let mut values = problem.machine().unpack(problem.start);
    values.sort_unstable();
    let commonest = values.chunk_by(Value::eq).max_by_key(|alike| alike.len());
    let tests = problem.task.model().goals.iter().flat_map(|it| it.tests());
    let mut heroes = Vec::from_iter(tests.filter_map(|test| test.values.single()));
    heroes.retain(|hero| values.iter().filter(|&value| value == hero).count() == 1);
    if heroes.len() > tuning::MOST_HEROES {
        heroes.clear();
    }
    Ok(Ok(Box::new(Novelty {
        problem,
        space: problem.plain_space(true)?,
        background: commonest
            .filter(|alike| 2 * alike.len() > values.len())
            .map(|alike| alike[0]),
        heroes,
        stacks: problem.task.stacks(problem.context)?.map(Arc::as_ref),
        attempt: None,
        standing: Standing::default(),
    })))
}

struct Novelty<'a> {
    problem: &'a Problem<'a>,
    space: Arc<dyn Transitions + 'a>,
    /// A value that most variables hold, such as that of an empty cell. It makes no pairs.
    background: Option<Value>,
    /// The values that the goal asks for, if they are few and the start has each once. Positions are
    /// compared only with those that have them in the same places.
    heroes: Vec<Value>,
    /// They are read from the bottom, so that a move changes the facts of its own pieces alone.
    stacks: Option<&'a Stacks>,
    attempt: Option<Attempt<'a>>,
    standing: Standing,
}

/// The search with one guide and one table of counts.
struct Attempt<'a> {
    guide: Arc<dyn Heuristic>,
    frontier: Frontier<'a>,
    counts: Counts,
    expanded: usize,
}

/// How often each fact and each pair was made true. They share counters by a hash, which can cost
/// time but never an answer.
struct Counts {
    counters: BudgetedVec<u8>,
    /// How many of them are not 0.
    used: usize,
}

impl Counts {
    fn new(size: usize, budget: &Budget) -> Result<Self, Limit> {
        Ok(Self {
            counters: BudgetedVec::filled(size, 0, budget)?,
            used: 0,
        })
    }

    /// Counts one more, and gives the count before.
    #[inline(always)]
    fn note(&mut self, hash: u64) -> u8 {
        let index = (hash >> 32) as usize & (self.counters.len() - 1);
        let before = self.counters[index];
        self.counters[index] = before.saturating_add(1);
        self.used += usize::from(before == 0);
        before
    }

    /// 0 if one of `new` was never seen, and else more, the commoner its rarest pair with one of `all`.
    fn novelty(&mut self, class: u64, new: &[u64], all: &[u64]) -> Cost {
        let (mut is_first, mut rarest) = (false, u8::MAX);
        let class = hash(&[class]);
        for fact in new {
            is_first |= self.note(fact.wrapping_add(class).rotate_left(32)) == 0;
            for other in all {
                rarest = rarest.min(self.note(fact.wrapping_add(class).wrapping_add(*other)));
            }
        }
        match is_first {
            true => 0,
            false => 1 + Cost::from((1 + u32::from(rarest)).ilog2()),
        }
    }
}

impl<'a> Novelty<'a> {
    fn begin(&self, guide: &Arc<dyn Heuristic>, counters: usize) -> Result<Attempt<'a>, Limit> {
        let Problem { start, context, .. } = *self.problem;
        let root = self.space.key(start, context);
        Ok(Attempt {
            guide: Arc::clone(guide),
            frontier: Frontier::new(Arc::clone(&self.space), &root, Repeats::Dropped, context)?,
            counts: Counts::new(counters, context)?,
            expanded: 0,
        })
    }

    /// Opens each of `nodes`, which the guide rates at `parts`, at the level of its novelty.
    fn judge(&mut self, attempt: &mut Attempt, parts: u32, nodes: &[Node]) -> Result<(), Limit> {
        let (machine, encoding) = (self.problem.machine(), self.space.encoding());
        let vars = machine.model().domains.len();
        let [mut before, mut after] = [vec![0; vars], vec![0; vars]];
        let (mut new, mut all) = (Vec::new(), Vec::new());
        for &node in nodes {
            let tree = &attempt.frontier.tree;
            let parent = tree.parent(node.0).unwrap_or(node.0);
            for (node, position) in [(parent, &mut before), (node.0, &mut after)] {
                let keys = tree.key(node);
                machine.unpack_into(&Positions { keys, encoding }.packed(), position);
                for (vars, blank) in (self.stacks.iter())
                    .flat_map(|it| it.stacks.iter().zip(std::iter::repeat(it.blank)))
                {
                    let height = vars.partition_point(|&var| position[var] != blank);
                    (0..height / 2)
                        .for_each(|depth| position.swap(vars[depth], vars[height - 1 - depth]));
                }
            }
            let mut class = u64::from(parts / UNIT);
            new.clear();
            all.clear();
            for (var, (&was, &value)) in before.iter().zip(&after).enumerate() {
                let is_background = Some(value) == self.background;
                if was != value || !is_background {
                    let fact = hash(&[(var as u64) << 32 | u64::from(value)]);
                    if self.heroes.contains(&value) {
                        class = class.wrapping_add(fact);
                    }
                    new.extend((was != value).then_some(fact));
                    all.extend((!is_background).then_some(fact));
                }
            }
            if new.len() * all.len() > tuning::MOST_NOVEL_PAIRS {
                all.clear();
            }
            let novelty = attempt.counts.novelty(class, &new, &all);
            (attempt.frontier).open_again(node, (UNJUDGED + 1 + novelty, parts))?;
            self.standing.work +=
                (10 + vars + new.len() * all.len() / 3) as Work + 2 * encoding.packing_work();
        }
        Ok(())
    }

    /// Expands the most novel positions, and offers a solution if one of them ends in a goal.
    fn round(&mut self, attempt: &mut Attempt, turn: &mut Turn) -> Result<(), Halt> {
        let Problem { start, context, .. } = *self.problem;
        while let Some((parts, nodes)) = attempt.frontier.take_list(UNJUDGED)? {
            context.check()?;
            self.judge(attempt, parts, &nodes)?;
        }
        let size = (attempt.expanded / tuning::EXPANSIONS_PER_ROUND_SIZE)
            .clamp(1, attempt.frontier.round_size());
        let nodes = attempt.frontier.take(size, Cost::MAX, &mut self.standing)?;
        attempt.expanded += nodes.len();
        self.standing.work += tuning::WORK_PER_ROUND;
        let (guide, space) = (&attempt.guide, &*self.space);
        let finish = (attempt.frontier).expand(&nodes, &mut self.standing, &|successors| {
            successors.drop_repeats();
            let (keys, encoding) = (&successors.batch.keys, space.encoding());
            let estimates = guide.estimates(Positions { keys, encoding }, context)?;
            successors.work += guide.work(encoding) * estimates.len() as Work;
            for (index, estimate) in estimates.iter().enumerate() {
                match estimate.parts() {
                    Some(_) if successors.is_goal(index)? => successors.finish(index, 0),
                    Some(parts) => successors.open(index, (UNJUDGED, parts)),
                    None => {}
                }
            }
            Ok(())
        })?;
        if let Some(finish) = finish {
            let way = attempt.frontier.way(finish);
            turn.incumbent.offer(space.solution(start, &way, context)?);
        }
        Ok(())
    }
}

impl SearchEngine for Novelty<'_> {
    fn method(&self) -> Method {
        Method::Novelty
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        let Some(guide) = turn.heuristics.best_guide() else {
            return Ok(Status::Paused);
        };
        // Its solutions wander, so it seeks only the first.
        while turn.incumbent.best.is_none() {
            if self.standing.work >= turn.until {
                return Ok(Status::Paused);
            }
            let mut attempt = match self.attempt.take() {
                None => self.begin(guide, tuning::FIRST_NOVELTY_COUNTERS)?,
                // In a crowded table nothing looks new. A fresh start also takes the newest guide.
                Some(Attempt { counts, .. }) if 2 * counts.used > counts.counters.len() => {
                    self.begin(guide, 8 * counts.counters.len())?
                }
                Some(attempt) if attempt.frontier.level().is_none() => break,
                Some(attempt) => attempt,
            };
            self.round(&mut attempt, turn)?;
            self.attempt = Some(attempt);
        }
        Ok(Status::Withdrawn)
    }

    fn standing(&self) -> Standing {
        self.standing
    }
}
