//! Searches only as far as a landmark, where a mirror makes the way on from there as long as the
//! way to it (Korf and Felner 2007). Tables then need to bound only half of a solution.

use crate::engines::{
    Aim, Incumbent, Problem, SearchEngine, Standing, Started, Status, Turn, bounded_layers,
};
use crate::{Engine, Halt, tuning};
use fewest_heuristics::{Funding, Heuristics, Request};
use fewest_model::{Cost, VarId};
use fewest_task::reports::answer::{Solution, Verdict};
use fewest_task::reports::event::{Method, Unfit};
use fewest_task::resources::budget::Work;
use fewest_task::{Keep, Machine, Positions, Symmetry};

pub(super) fn start<'a>(problem: &'a Problem<'a>, _: &Heuristics) -> Started<'a> {
    let (machine, context) = (problem.machine(), problem.context);
    let applies =
        problem.aim == Aim::Path && problem.has_unit_costs && problem.start == machine.start();
    let Some(landmark) = applies
        .then(|| problem.task.landmark(context))
        .transpose()?
        .flatten()
    else {
        return Ok(Err(Unfit::Moves));
    };
    if !mirrors_onto_itself(&problem.space()?.symmetry, machine, landmark.var) {
        return Ok(Err(Unfit::Goals));
    }
    let quiet = problem.quiet_context.get_or_init(|| context.quiet());
    let request = Request {
        task: &landmark.task,
        start: landmark.task.machine.start(),
        context: quiet,
        tables: problem.tables,
    };
    let half = problem.part.get_or_init(|| {
        Box::new(Problem {
            may_use_symmetry: problem.may_use_symmetry,
            ..Problem::new(request, Aim::Path, Engine::Bounded)
        })
    });
    Ok(Ok(Box::new(Halfway {
        problem,
        half,
        heuristics: Heuristics::default(),
        search: None,
        granted: 0,
        least_half: 0,
    })))
}

fn mirrors_onto_itself(symmetry: &Symmetry, machine: &Machine, var: VarId) -> bool {
    let (field, mut goal) = (machine.layout.fields[var], machine.start().to_vec());
    let mut changed = goal.clone();
    field.set(
        &mut changed,
        (field.get(&goal) + 1) % machine.layout.size(var),
    );
    symmetry.mirror(&mut goal);
    symmetry.mirror(&mut changed);
    symmetry.has_mirror() && field.get(&changed) != field.get(&goal)
}

struct Halfway<'a> {
    problem: &'a Problem<'a>,
    half: &'a Problem<'a>,
    heuristics: Heuristics,
    search: Option<Box<dyn SearchEngine + 'a>>,
    /// The work that has been shared between those two.
    granted: Work,
    least_half: Cost,
}

impl Halfway<'_> {
    /// A solution that follows an image of `half`, makes one move, and follows its reflection.
    fn completed(&self, half: &Solution) -> Result<Option<Solution>, Halt> {
        let (machine, context, space) = (
            self.problem.machine(),
            self.problem.context,
            self.problem.space()?,
        );
        let (words, around_start) = (
            machine.words(),
            Symmetry::find(machine, Keep::Start, context)?,
        );
        let images = around_start.images(&Vec::from_iter(
            half.path.iter().flat_map(|position| machine.pack(position)),
        ));
        let (count, mut expander) = (
            images.len() / words / half.path.len(),
            machine.expander(context),
        );
        for image in 0..count {
            let mut there = Vec::from_iter(
                images
                    .chunks_exact(words)
                    .skip(image)
                    .step_by(count)
                    .flatten()
                    .copied(),
            );
            space.symmetry.canonicalize(&mut there);
            let mut back = there.clone();
            space.symmetry.reflect(&mut back);
            let mut steps = expander.successors(&there[there.len() - words..])?.iter();
            if steps.any(|(next, _)| {
                space
                    .symmetry
                    .is_in_class(next, &back[back.len() - words..])
            }) {
                return space
                    .solution(there.chunks_exact(words).chain(back.rchunks_exact(words)))
                    .map(Some);
            }
        }
        Ok(None)
    }
}

impl SearchEngine for Halfway<'_> {
    fn method(&self) -> Method {
        Method::Halfway
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        let share = turn
            .until
            .saturating_sub(std::mem::replace(&mut self.granted, turn.until))
            * tuning::HALFWAY_TABLES
            / 100;
        self.heuristics.fund(
            Funding {
                untried: share,
                in_use: share,
                idle: 0,
            },
            &self.half.request(),
        )?;
        let Some(bound) = self.heuristics.bound() else {
            return Ok(if self.heuristics.are_all_tried() {
                Status::Withdrawn
            } else {
                Status::Paused
            });
        };
        let start = Positions::of(self.half.machine(), self.half.start);
        let Some(start_bound) = bound.estimates(start, self.half.context)?[0].bound() else {
            return Ok(Status::Withdrawn);
        };
        let search = match &mut self.search {
            Some(search) => search,
            None => match bounded_layers::start(self.half, &self.heuristics)? {
                Ok(search) => self.search.insert(search),
                Err(_) => return Ok(Status::Withdrawn),
            },
        };
        let until = turn.until / 100 * (100 - tuning::HALFWAY_TABLES);
        // Only a half that makes a shorter whole is of interest.
        let ceiling = turn.incumbent.best.as_ref().map(|best| best.cost / 2);
        let status = search.run(&mut Turn {
            until,
            incumbent: &mut Incumbent {
                ceiling,
                ..Incumbent::default()
            },
            heuristics: &self.heuristics,
            start_bound,
        })?;
        match status {
            Status::Paused => self.least_half = search.standing().lower_bound,
            Status::Decided(Verdict::Solved(found, _)) => {
                let half = found.into_solution();
                self.least_half = half.cost;
                self.completed(&half)?
                    .into_iter()
                    .for_each(|solution| turn.incumbent.offer(solution));
                return Ok(Status::Withdrawn);
            }
            Status::Decided(_) | Status::Withdrawn => return Ok(Status::Withdrawn),
        }
        Ok(Status::Paused)
    }

    fn standing(&self) -> Standing {
        let search = self
            .search
            .as_ref()
            .map(|search| search.standing())
            .unwrap_or_default();
        Standing {
            work: search.work + self.heuristics.work,
            lower_bound: 2 * self.least_half + 1,
            ..search
        }
    }
}
