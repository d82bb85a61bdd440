//! The library's play session and pictures.

use fewest::{Case, Lang, Outcome, Puzzle, Session, Solver, Source};

fn game(name: &str) -> Session {
    Session::new(&Puzzle::load(name).unwrap())
}

#[test]
fn hints_lead_to_the_goal_at_the_least_cost_in_every_kind() {
    let solver = Solver::new();
    let names = "ferry-zh bridge-and-torch english-sixteen halma-corner rush-hour crates \
        knights-in-turn water-sort four-from-the-tap pancakes";
    for name in names.split_whitespace() {
        let mut game = game(name);
        let best = solver.solve(game.puzzle()).unwrap().found().unwrap().cost;
        loop {
            let hint = solver.hint(&game).unwrap().found().unwrap().clone();
            assert_eq!(game.cost() + hint.cost, best, "{name}");
            let Some(next) = hint.next else { break };
            assert!(solver.legal_moves(&game).unwrap().contains(&next), "{name}");
            game.play(&next).unwrap();
        }
        assert!(game.is_solved() && solver.legal_moves(&game).unwrap().is_empty());
    }
}

#[test]
fn a_new_move_forgets_what_could_be_redone() {
    let mut game = game("ferry");
    let start = game.position();
    assert!(!game.undo() && !game.redo());
    game.play("chicken+farmer").unwrap();
    game.play("farmer").unwrap();
    assert!(game.undo() && game.undo() && game.position() == start);
    assert!(game.redo());
    game.play("farmer+chicken").unwrap();
    assert!(!game.redo());
    assert_eq!(game.moves(), ["farmer+chicken"; 2]);
    game.restart();
    assert!(game.moves().is_empty() && !game.redo());
}

#[test]
fn an_illegal_move_names_its_rule_and_changes_nothing() {
    let mut game = game("ferry");
    for text in ["farmer+chicken", "farmer", "farmer+dog"] {
        game.play(text).unwrap();
    }
    let before = game.position();
    let error = game.play("farmer").unwrap_err();
    let why = error.cause().get(Lang::En);
    assert!(why.contains("move 4") && why.contains("never"), "{why}");
    assert!(game.play("").is_err() && game.play("nobody").is_err());
    assert_eq!((game.position(), game.cost()), (before, 3));
}

#[test]
fn a_dead_end_is_proven_but_a_limit_is_not() {
    let mut game = game("toads-and-frogs");
    game.play("c1-d1").unwrap();
    game.play("b1-c1").unwrap();
    assert_eq!(
        Solver::new().hint(&game).unwrap().outcome(),
        Outcome::Unsolvable
    );
    let hurried = Solver::new().timeout(std::time::Duration::ZERO);
    assert_eq!(
        hurried.hint(&self::game("fifteen")).unwrap().outcome(),
        Outcome::Limit
    );
}

#[test]
fn another_puzzles_solution_is_not_drawn() {
    let hanoi = |case| Source::open("hanoi").unwrap().puzzle(&case).unwrap();
    let plain = hanoi(Case::default().set("n", 3));
    let answer = Solver::new().solve(&plain).unwrap();
    let solution = answer.found().unwrap();
    let draw = |puzzle, animated| Solver::new().draw_moves(puzzle, &solution.moves, animated);
    assert!(draw(&plain, false).unwrap().unwrap().contains(">7. "));
    for other in [
        hanoi(Case::default().set("n", 3).variant("cyclic")),
        hanoi(Case::default()),
    ] {
        assert!(
            Solver::new()
                .draw_moves(&other, &solution.moves, true)
                .is_err()
        );
    }
}
