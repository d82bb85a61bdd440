//! Every engine alone, held to the reference. In a portfolio another may end the search first.

use super::*;
use crate::heuristics::{Funding, Request, TableCache};
use crate::models;
use crate::samples::{shortest, task};
use fewest_model::Model;
use std::collections::BTreeMap;

const TURNS: u32 = 22;

/// The method, and whether it found a cheapest solution and whether it proved the least cost.
fn run_alone(
    listing: &Listing,
    request: Request,
    heuristics: &Heuristics,
    least: Option<Cost>,
    case: &str,
) -> Option<(Method, [bool; 2])> {
    let problem = Problem::new(
        request,
        Aim::Path,
        listing.names.first().copied().unwrap_or_default(),
    );
    let mut engine = (listing.start)(&problem, heuristics).unwrap().ok()?;
    let (mut incumbent, case) = (
        Incumbent::default(),
        format!("{case}, {:?}", engine.method()),
    );
    for turn in 8..TURNS {
        let status = engine.run(&mut Turn {
            until: 1 << turn,
            incumbent: &mut incumbent,
            heuristics,
            start_bound: 0,
        });
        match status {
            Ok(Status::Decided(Verdict::Solved(found, _))) => {
                incumbent.offer(found.into_solution());
                incumbent.lower_bound = incumbent.cost();
            }
            Ok(Status::Decided(_)) => assert_eq!(least, None, "{case}"),
            Ok(Status::Paused | Status::Withdrawn) => {
                incumbent.lower_bound = engine.standing().lower_bound;
                if matches!(status, Ok(Status::Paused))
                    && least.is_none_or(|least| {
                        incumbent.cost() > least
                            || incumbent.lower_bound < least && listing.role != Role::Finder
                    })
                {
                    continue;
                }
            }
            Err(halt) => panic!("{case}: {halt:?}"),
        }
        break;
    }
    assert!(
        least.is_none_or(|least| incumbent.lower_bound <= least),
        "{case}: the bound is too high"
    );
    if let Some(best) = &incumbent.best {
        let model = problem.task.model();
        let steps = model
            .replay(&model.start, &best.path)
            .unwrap()
            .expect(&case);
        assert_eq!(
            steps.iter().map(|step| step.cost).sum::<Cost>(),
            best.cost,
            "{case}"
        );
    }
    Some((
        engine.method(),
        [incumbent.cost(), incumbent.lower_bound].map(|cost| cost > 2 && Some(cost) == least),
    ))
}

#[test]
fn no_engine_overstates_a_bound_or_offers_a_false_solution() {
    let (mut context, tables) = (Context::default(), &TableCache::default());
    context.eager = true;
    let mut successes = BTreeMap::<String, [usize; 2]>::new();
    let mut check = |model: &Model, case: &str| {
        let (task, least) = (&task(model), shortest(model));
        if least == Some(0) || task.machine.can_fail() {
            return;
        }
        let request = Request {
            task,
            start: task.machine.start(),
            context: &context,
            tables,
        };
        let mut heuristics = Heuristics::default();
        while !heuristics.are_all_tried() {
            heuristics
                .fund(
                    Funding {
                        untried: 1 << 12,
                        ..Funding::default()
                    },
                    &request,
                )
                .unwrap();
        }
        for (method, results) in ENGINES
            .iter()
            .filter_map(|listing| run_alone(listing, request, &heuristics, least, case))
        {
            let counts = successes.entry(format!("{method:?}")).or_default();
            (0..2).for_each(|kind| counts[kind] += usize::from(results[kind]));
        }
    };
    models::for_each(16, |model, case| {
        check(
            &models::shuffled(model, &mut fastrand::Rng::with_seed(0)),
            case,
        )
    });
    for prover in [
        "BoundedLayers",
        "Halfway",
        "AStar",
        "TwoEndedAStar",
        "IdaStar",
        "Subgroups",
    ] {
        assert!(
            successes[prover].iter().all(|&count| count >= 4),
            "{prover} hardly ran: {successes:?}"
        );
    }
    for finder in ["Beam", "Greedy", "Refinement", "Stages", "StabiliserChain"] {
        assert!(
            successes[finder][0] >= 4,
            "{finder} hardly ran: {successes:?}"
        );
    }
}
