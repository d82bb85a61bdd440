//! Every engine alone, held to the reference. In a portfolio another may end the search first.

use super::*;
use crate::testing::task;
use fewest_heuristics::{Funding, Request, TableCache};
use fewest_model::Model;
use fewest_samples::{cells, models, shift, shortest};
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
    let problem = Problem::new(request, Aim::Path, listing.names[0]);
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

fn first_heuristics(request: &Request) -> Heuristics {
    let (mut heuristics, untried) = (Heuristics::default(), 1 << 12);
    while !heuristics.are_all_tried() {
        heuristics
            .fund(
                Funding {
                    untried,
                    ..Funding::default()
                },
                request,
            )
            .unwrap();
    }
    heuristics
}

#[test]
fn no_informed_engine_goes_far_beyond_its_allowance() {
    // Twelve knights a side: many moves, and a bound that is slow to take.
    let start = Vec::from_iter((0..36).map(|cell| [1, 0, 2][cell / 12]));
    let mut model = cells(3, &start, &Vec::from_iter(start.iter().rev().copied()));
    let is_leap = |&(a, b): &(usize, usize)| (a / 6).abs_diff(b / 6) * (a % 6).abs_diff(b % 6) == 2;
    let leaps = (0..36 * 36)
        .map(|pair| (pair / 36, pair % 36))
        .filter(is_leap);
    model.moves = leaps.map(|(from, to)| shift(&model, from, to)).collect();
    let (mut context, tables, task) = (Context::default(), &TableCache::default(), &task(&model));
    context.eager = true;
    let request = Request {
        task,
        start: task.machine.start(),
        context: &context,
        tables,
    };
    let (heuristics, mut ran) = (&first_heuristics(&request), Vec::new());
    for listing in ENGINES
        .iter()
        .filter(|listing| listing.role == Role::Informed)
    {
        let problem = Problem::new(request, Aim::Path, listing.names[0]);
        let Ok(mut engine) = (listing.start)(&problem, heuristics).unwrap() else {
            continue;
        };
        let incumbent = &mut Incumbent::default();
        for until in [1 << 21, 1 << 22, 1 << 23, 1 << 24] {
            let status = engine.run(&mut Turn {
                until,
                incumbent,
                heuristics,
                start_bound: 0,
            });
            let work = engine.standing().work;
            assert!(work < 2 * until, "{:?}: {work} of {until}", engine.method());
            if !matches!(status.unwrap(), Status::Paused) {
                break;
            }
        }
        ran.push(engine.method().engine());
    }
    assert!(ran.contains(&Engine::TwoEndedAStar));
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
        let heuristics = first_heuristics(&request);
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
    for finder in ["Beam", "Greedy", "Refinement", "Novelty", "Stages", "Words"] {
        assert!(
            successes[finder][0] >= 4,
            "{finder} hardly ran: {successes:?}"
        );
    }
}

#[test]
fn short_cuts_through_every_position_give_a_cheapest_solution() {
    let (mut context, tables) = (Context::default(), &TableCache::default());
    context.eager = true;
    let mut shortened = 0;
    models::for_each(16, |model, case| {
        let (task, least) = (&task(model), shortest(model));
        if least.is_none_or(|least| least == 0) || task.machine.can_fail() {
            return;
        }
        let (machine, start) = (&task.machine, task.machine.start());
        let problem = Problem::new(
            Request {
                task,
                start,
                context: &context,
                tables,
            },
            Aim::Path,
            Engine::Auto,
        );
        // A random walk, which seldom takes the cheapest way.
        let (mut keys, mut random, mut expander) = (
            start.to_vec(),
            fastrand::Rng::with_seed(0),
            machine.expander(&context),
        );
        while let here = &keys[keys.len() - start.len()..]
            && !machine.is_goal(here, &context).unwrap()
        {
            let next = random.choice(
                expander
                    .successors(here)
                    .unwrap()
                    .keys()
                    .chunks_exact(start.len()),
            );
            let Some(next) = next.filter(|_| keys.len() < 500) else {
                return;
            };
            keys.extend_from_slice(next);
        }
        let (mut incumbent, heuristics) = (Incumbent::default(), &Heuristics::default());
        incumbent.offer(problem.solution_along(&keys).unwrap());
        shortened += usize::from(Some(incumbent.cost()) > least);
        let mut engine = neighbourhood::start(&problem, heuristics)
            .unwrap()
            .ok()
            .unwrap();
        engine
            .run(&mut Turn {
                until: Work::MAX,
                incumbent: &mut incumbent,
                heuristics,
                start_bound: 0,
            })
            .unwrap();
        let best = incumbent.best.unwrap();
        let steps = model.replay(&model.start, &best.path).unwrap().expect(case);
        assert_eq!(
            [best.cost, steps.iter().map(|step| step.cost).sum()].map(Some),
            [least; 2],
            "{case}"
        );
    });
    assert!(shortened > 30, "{shortened}");
}
