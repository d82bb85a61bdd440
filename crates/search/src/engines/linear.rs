//! Linear puzzles: eliminates, then goes through the null space for the cheapest solution. The
//! number of solutions is that of the orders of their moves.

use crate::engines::{Aim, Problem, SearchEngine, Standing, Started, Status, Turn};
use crate::{Halt, Limit, tuning};
use fewest_heuristics::Heuristics;
use fewest_model::{Cost, Proof, VarId};
use fewest_task::reports::answer::{Counts, Found, Solution, Verdict};
use fewest_task::reports::event::{Method, Unfit};
use fewest_task::resources::budget::Work;
use fewest_task::{LinearTask, Vector, add_multiple};
use num_bigint::BigUint;

pub(super) fn start<'a>(problem: &'a Problem<'a>, _: &Heuristics) -> Started<'a> {
    let Some(task) = problem
        .machine()
        .ground()
        .and_then(|ground| LinearTask::new(&ground, &ground.unpack(problem.start)))
    else {
        return Ok(Err(Unfit::Moves));
    };
    let targets: Option<Vec<_>> = problem
        .task
        .plain_goals()
        .iter()
        .map(|goal| task.target(goal))
        .collect();
    let Some(targets) = targets.map(|targets| Vec::from_iter(targets.into_iter().flatten())) else {
        return Ok(Err(Unfit::Goals));
    };
    if problem.aim == Aim::Count
        && (targets.len() > 1 || task.dials.iter().any(|dial| dial.moves > 1))
    {
        return Ok(Err(Unfit::Question));
    }
    let costs = |dial: usize| {
        (0..task.modulus)
            .map(|entry| task.dials[dial].turns[task.multiple(dial, entry as u8)].0)
            .collect::<Vec<_>>()
    };
    let costs = (0..task.dials.len()).flat_map(costs).collect();
    Ok(Ok(Box::new(Linear {
        problem,
        task,
        costs,
        targets,
        coset: None,
        best: None,
        counts: Counts::default(),
        standing: Standing::default(),
    })))
}

struct Linear<'a> {
    problem: &'a Problem<'a>,
    task: LinearTask,
    /// By dial, then by its entry.
    costs: Vec<Cost>,
    /// For the goals that are still to be tried.
    targets: Vec<Vec<(VarId, u8)>>,
    coset: Option<Coset>,
    best: Option<(Cost, Vector)>,
    counts: Counts,
    standing: Standing,
}

/// The solutions for one goal, in the order of a Gray code: each is the last plus one vector.
struct Coset {
    turns: Vector,
    kernel: Vec<(Vector, usize)>,
    digits: Vec<usize>,
}

impl Coset {
    /// False at the end.
    fn advance(&mut self, modulus: usize) -> bool {
        for (digit, (vector, radix)) in self.digits.iter_mut().zip(&self.kernel) {
            *digit = (*digit + 1) % radix;
            if *digit != 0 {
                add_multiple(&mut self.turns, vector, 1, modulus);
                return true;
            }
        }
        false
    }
}

impl Linear<'_> {
    fn next_coset(&mut self) -> Result<Option<Coset>, Limit> {
        while let Some(target) = self.targets.pop() {
            let (vars, target) = target.into_iter().unzip();
            let equations = self.task.equations(vars, self.problem.context)?;
            self.standing.work += equations.work;
            if let Some(turns) = equations.solve(target, self.task.dials.len()) {
                let kernel = equations.kernel();
                return Ok(Some(Coset {
                    turns,
                    digits: vec![0; kernel.len()],
                    kernel,
                }));
            }
        }
        Ok(None)
    }

    fn consider(&mut self, turns: &[u8]) {
        let by_dial = self.costs.chunks_exact(self.task.modulus);
        let cost: Cost = by_dial
            .zip(turns)
            .map(|(costs, &entry)| costs[usize::from(entry)])
            .sum();
        if self.best.as_ref().is_none_or(|best| cost < best.0) {
            self.best = Some((cost, turns.to_vec()));
            self.counts = Counts {
                cost,
                ..Counts::default()
            };
        }
        if self.problem.aim == Aim::Count && cost == self.counts.cost {
            let (mut orders, mut length) = (BigUint::from(1u8), 0);
            for (dial, &entry) in turns.iter().enumerate() {
                for repeat in 1..=self.task.multiple(dial, entry) {
                    length += 1;
                    orders = orders * length / repeat;
                }
            }
            *self.counts.by_length.entry(length).or_default() += orders;
        }
    }

    /// A way to one goal may meet another first, and then ends there.
    fn solution(&self, turns: &[u8]) -> Result<Solution, Halt> {
        let machine = self.problem.machine();
        let keys = Vec::from_iter(
            self.task
                .path(turns)
                .iter()
                .flat_map(|position| machine.pack(position)),
        );
        self.problem.solution_along(&keys)
    }
}

impl SearchEngine for Linear<'_> {
    fn method(&self) -> Method {
        Method::Linear
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        // Elimination cannot pause, and moves beyond one for each variable make it slow.
        let excess = self
            .task
            .dials
            .len()
            .saturating_sub(self.problem.machine().model().domains.len());
        if turn.until < (excess as Work).pow(2) * tuning::WORK_PER_REDUNDANT_PAIR {
            return Ok(Status::Paused);
        }
        let mut is_finished = false;
        while self.standing.work < turn.until && !is_finished {
            match self
                .coset
                .take()
                .map_or_else(|| self.next_coset(), |coset| Ok(Some(coset)))?
            {
                Some(mut coset) => {
                    self.consider(&coset.turns);
                    self.standing.work += 2 + coset.turns.len() as Work / 12;
                    self.standing.searched += 1;
                    self.problem
                        .context
                        .check_now_and_then(self.standing.searched as usize)?;
                    self.coset = coset.advance(self.task.modulus).then_some(coset);
                }
                None => is_finished = true,
            }
        }
        let proof = Proof::Linear {
            solutions: self.standing.searched,
        };
        Ok(match &self.best {
            None if is_finished => Status::Decided(Verdict::Unsolvable(proof)),
            Some(_) if is_finished && self.problem.aim == Aim::Count => {
                Status::Decided(Verdict::Solved(Found::Counts(self.counts.clone()), proof))
            }
            Some((_, turns)) if is_finished => Status::Decided(Verdict::Solved(
                Found::Solution(self.solution(turns)?),
                proof,
            )),
            Some((cost, turns))
                if *cost < turn.incumbent.cost() && self.problem.aim == Aim::Path =>
            {
                turn.incumbent.offer(self.solution(turns)?);
                Status::Paused
            }
            _ => Status::Paused,
        })
    }

    fn standing(&self) -> Standing {
        self.standing
    }
}
