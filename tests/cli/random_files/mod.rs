//! Seeded random files of every kind, from their text to answers: every engine agrees with the
//! reference solver, and every question with the others.
//!
//! `FEWEST_SEEDS=1000` tries that many of each kind in place of the usual few.

mod files;

use fastrand::Rng;
use fewest::{
    BigUint, Case, Engine, LevelSpec, Limit, Observer, Outcome, Puzzle, Scope, Session, Solver,
    Source,
};
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

/// Calls `check` with each random file that has no slip.
fn for_each_puzzle(seeds: u64, mut check: impl FnMut(&Puzzle)) {
    let seeds = std::env::var("FEWEST_SEEDS").map_or(seeds, |text| text.parse().unwrap());
    for (kind, write) in files::KINDS {
        let mut sound = 0;
        for seed in 0..seeds {
            let text = write(&mut Rng::with_seed(seed));
            let source = Source::from_text(kind, &text);
            if let Ok(puzzle) = source.and_then(|source| source.puzzle(&Case::default())) {
                // Shown only on failure, when the last one is at fault.
                println!("# {kind} {seed}\n{text}\n");
                check(&puzzle);
                sound += 1;
            }
        }
        assert!(sound * 2 >= seeds, "only {sound} files of {kind} compile");
    }
}

/// The least cost, the number of shortest solutions, and the layers.
fn figures(solver: &Solver, puzzle: &Puzzle) -> (Option<u64>, Option<BigUint>, Vec<BigUint>) {
    let (solved, counted) = (solver.solve(puzzle).unwrap(), solver.count(puzzle).unwrap());
    assert_ne!(solved.outcome(), Outcome::Limit);
    assert_eq!(solved.outcome(), counted.outcome());
    (
        solved.found().map(|solution| solution.cost),
        counted.found().map(|counts| counts.solutions.clone()),
        solver.explore(puzzle).unwrap().layers,
    )
}

/// Stops a search whose engine gives way, since that would only repeat the automatic choice.
#[derive(Default)]
struct StopOnGivingWay(OnceLock<String>);

impl Observer for StopOnGivingWay {
    fn explain(&self, sentence: &str) {
        if sentence.contains("does not apply") {
            self.0.get_or_init(|| sentence.to_owned());
        }
    }

    fn should_stop(&self) -> Option<Limit> {
        self.0.get().map(|_| Limit::Interrupt)
    }
}

/// Holds each of `engines` that applies to `expected`, and drops those that answer other questions.
fn assert_engines_say<T: PartialEq + std::fmt::Debug>(
    engines: &mut Vec<Engine>,
    expected: T,
    ask: impl Fn(&Solver) -> T,
) {
    engines.retain(|&engine| {
        let (solver, observer) = (
            Solver::new().engine(engine),
            Arc::<StopOnGivingWay>::default(),
        );
        let alone = ask(&solver.clone().threads(1).observer(observer.clone()));
        if let Some(why) = observer.0.get() {
            return !why.contains("other questions");
        }
        assert_eq!(alone, expected, "{engine:?}");
        assert_eq!(ask(&solver.threads(3)), expected, "{engine:?} on 3");
        true
    });
}

#[test]
fn every_engine_agrees_with_the_reference() {
    let engines = Engine::ALL.iter().copied();
    let engines = Vec::from_iter(engines.filter(|&it| it != Engine::Reference));
    let [mut solvers, mut counters, mut explorers] = [(); 3].map(|()| engines.clone());
    let mut in_turn = engines.iter().cycle();
    for_each_puzzle(12, |puzzle| {
        let expected = figures(&Solver::new().engine(Engine::Reference), puzzle);
        // One engine for each file goes on to the end, even if it gives way.
        let solver = Solver::new().engine(*in_turn.next().unwrap());
        assert_eq!(figures(&solver, puzzle), expected);

        let (cost, solutions, layers) = expected;
        let outcome = cost.map_or(Outcome::Unsolvable, |_| Outcome::Solved);
        assert_engines_say(&mut solvers, (outcome, cost), |solver| {
            let answer = solver.solve(puzzle).unwrap();
            (answer.outcome(), answer.found().map(|it| it.cost))
        });
        assert_engines_say(&mut counters, (outcome, solutions), |solver| {
            let answer = solver.count(puzzle).unwrap();
            (
                answer.outcome(),
                answer.found().map(|it| it.solutions.clone()),
            )
        });
        assert_engines_say(&mut explorers, layers, |solver| {
            solver.explore(puzzle).unwrap().layers
        });
    });
    assert!(solvers.len() >= 10 && counters.len() >= 6 && explorers.len() >= 3);
}

#[test]
fn listing_and_analysis_agree_with_the_count() {
    let solver = Solver::new();
    for_each_puzzle(12, |puzzle| {
        let (cost, solutions, layers) = figures(&solver, puzzle);
        let analysis = solver.analyze(puzzle).unwrap();
        let survey = analysis.survey.unwrap();
        assert_eq!((survey.cost, analysis.exploration.layers), (cost, layers));
        assert_eq!(survey.solutions, solutions.unwrap_or_default());

        let listed = solver.list(puzzle, Scope::default()).unwrap().take(200);
        let listed = listed.filter_map(|answer| answer.unwrap().found().cloned());
        let listed = BTreeSet::from_iter(listed.map(|solution| solution.moves));
        assert_eq!(survey.solutions.min(200u8.into()), listed.len().into());
    });
}

/// Holds each level of a pack to the reference solver, and says how many there are.
fn assert_pack_is_true(solver: &Solver, puzzle: &Puzzle, spec: &LevelSpec) -> usize {
    let reference = Solver::new().engine(Engine::Reference);
    let pack = solver.generate(puzzle, spec).unwrap();
    println!("{}", pack.toml);
    let source = Source::from_text("pack", &pack.toml).unwrap();
    assert_eq!(source.variants().count(), pack.levels.len());
    for (name, level) in source.variants().zip(&pack.levels) {
        let reread = source.puzzle(&Case::default().variant(name)).unwrap();
        let claimed = level.answer.found().unwrap();
        let solved = reference.solve(&reread).unwrap();
        assert_eq!(solved.found().unwrap().cost, claimed.cost);
        assert!((2..=6).contains(&claimed.cost));
    }
    let checks = reference.check(&source).unwrap();
    assert!(checks.iter().all(|check| check.outcome == Outcome::Passed));
    pack.levels.len()
}

#[test]
fn generated_levels_read_back_as_what_they_claim() {
    let (solver, mut levels) = (Solver::new(), 0);
    for_each_puzzle(5, |puzzle| {
        let spec = LevelSpec::default().moves(2..=6).count(2).unique(true);
        levels += assert_pack_is_true(&solver, puzzle, &spec);
    });
    assert!(levels > 30, "{levels}");
}

/// The automatic choice would answer such small levels before it derived anything.
#[test]
fn levels_that_differ_in_what_no_move_changes_have_their_own_pars() {
    let mut levels = 0;
    for_each_puzzle(4, |puzzle| {
        for engine in [Engine::AStar, Engine::Bounded] {
            if puzzle.start().contains("unlocked") {
                let spec = LevelSpec::default().moves(2..=6).count(12);
                levels += assert_pack_is_true(&Solver::new().engine(engine), puzzle, &spec);
            }
        }
    });
    assert!(levels > 60, "{levels}");
}

#[test]
fn levels_with_new_walls_read_back_as_what_they_claim() {
    let (solver, mut levels) = (Solver::new(), 0);
    for_each_puzzle(6, |puzzle| {
        // Of these, only square boards have several rows.
        if puzzle.kind() == "board" && puzzle.start().contains('/') {
            let spec = LevelSpec::default().moves(2..=6).count(3).walls(0..=2);
            levels += assert_pack_is_true(&solver, puzzle, &spec);
        }
    });
    assert!(levels > 20, "{levels}");
}

#[test]
fn hints_along_a_random_game_agree_with_a_fresh_solve() {
    let (mut random, mut solvable) = (Rng::with_seed(0), 0);
    let reference = Solver::new().engine(Engine::Reference);
    for_each_puzzle(5, |puzzle| {
        let solver = Solver::new().engine(random.choice(Engine::ALL).copied().unwrap());
        let mut game = Session::new(puzzle);
        for _ in 0..5 {
            let fresh = reference.solve(&puzzle.starting_from(&game.position()).unwrap());
            let fresh = fresh.unwrap().found().map(|solution| solution.cost);
            let hint = solver.hint(&game).unwrap();
            assert_eq!(hint.found().map(|hint| hint.cost), fresh);
            solvable += usize::from(fresh.is_some());
            let Some(next) = random.choice(solver.legal_moves(&game).unwrap()) else {
                break;
            };
            game.play(&next).unwrap();
        }
    });
    assert!(solvable > 60, "{solvable}");
}
