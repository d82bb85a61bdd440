//! Seeded random files of every kind, from their text to answers: every engine agrees with the
//! reference solver, and every question with the others.
//!
//! `FEWEST_SEEDS=1000` tries that many of each kind in place of the usual few.

mod files;

use fastrand::Rng;
use fewest::{BigUint, Case, Engine, LevelSpec, Outcome, Puzzle, Scope, Solver, Source};
use std::collections::BTreeSet;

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

#[test]
fn every_engine_agrees_with_the_reference() {
    for_each_puzzle(12, |puzzle| {
        let expected = figures(&Solver::new().engine(Engine::Reference), puzzle);
        for &engine in Engine::ALL.iter().filter(|&&it| it != Engine::Reference) {
            for threads in [1, 3] {
                let solver = Solver::new().engine(engine).threads(threads);
                assert_eq!(
                    figures(&solver, puzzle),
                    expected,
                    "{engine:?} on {threads}"
                );
            }
        }
    });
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

#[test]
fn generated_levels_read_back_as_what_they_claim() {
    let (solver, reference) = (Solver::new(), Solver::new().engine(Engine::Reference));
    let mut levels = 0;
    for_each_puzzle(5, |puzzle| {
        let spec = LevelSpec::default().moves(2..=6).count(2).unique(true);
        let pack = solver.generate(puzzle, &spec).unwrap();
        let source = Source::from_text("pack", &pack.toml).unwrap();
        assert_eq!(source.variants().count(), pack.levels.len());
        for (name, level) in source.variants().zip(&pack.levels) {
            let reread = source.puzzle(&Case::default().variant(name)).unwrap();
            let claimed = level.answer.found().unwrap();
            let counted = reference.count(&reread).unwrap();
            let counted = counted.found().unwrap();
            assert_eq!(
                (counted.cost, &counted.solutions),
                (claimed.cost, &1u8.into())
            );
            assert!((2..=6).contains(&claimed.cost));
            levels += 1;
        }
    });
    assert!(levels > 30, "{levels}");
}
