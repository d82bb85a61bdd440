//! Solutions that are not proven shortest.

use crate::support::{Folder, fewest};
use fewest::{Case, Outcome, Session, Solver, Source};

/// A 24-puzzle whose proof would take hours.
pub const TILES: &str = "17 1 20 9 16 2 22 19 14 5 15 21 0 3 24 23 18 13 12 7 10 8 6 4 11";

fn folder() -> Folder {
    Folder::new().with("a.txt", TILES)
}

#[track_caller]
pub fn assert_valid(folder: &Folder, printed: &str) {
    let run = folder.feed("verify a.txt - --timeout 0 --json", printed);
    assert_eq!(run.json()["outcome"], "valid", "{}", run.out);
}

#[test]
fn any_solution_is_an_answer_and_says_that_it_is_not_proven() {
    let folder = folder();
    let run = folder.run("solve a.txt --any --json").exits(0);
    let answer = run.json();
    assert_eq!(answer["outcome"], "found");
    assert!(answer["lower_bound"].as_u64().unwrap() < answer["length"].as_u64().unwrap());
    assert_valid(&folder, &run.out);
    let run = folder.run("solve a.txt --any --brief").exits(0);
    assert_valid(&folder, &run.prints("Not proven shortest").out);
    assert_eq!(
        fewest("solve ferry --any --json").json()["outcome"],
        "solved"
    );
    fewest("solve french-solitaire --any").exits(1);
    fewest("solve ferry --any --exactly 9").exits(2);
}

#[test]
fn each_of_many_answers_is_marked() {
    let folder = Folder::new().with("a.txt", format!("{TILES}\n{TILES}\n"));
    let run = folder.run("solve a.txt --any").exits(0);
    assert_eq!(run.out.matches("(not proven shortest").count(), 2);
}

#[test]
fn a_picture_of_one_says_so() {
    let run = folder().run("draw a.txt --any").exits(0);
    run.prints("Not proven shortest").complains("Not proven");
}

#[test]
fn hints_follow_one_to_the_goal() {
    let source = Source::from_text("a.txt", TILES).unwrap();
    let mut game = Session::new(&source.puzzle(&Case::default()).unwrap());
    let solver = Solver::new();
    let first = solver.any_hint(&game).unwrap();
    assert_eq!(first.outcome(), Outcome::Found);
    let hurried = solver.clone().timeout(std::time::Duration::ZERO);
    let stopped = hurried.hint(&game).unwrap();
    assert_eq!(
        (stopped.outcome(), stopped.advice()),
        (Outcome::Limit, first.advice())
    );
    for left in (1..=first.advice().unwrap().cost).rev() {
        let hint = solver.any_hint(&game).unwrap().advice().unwrap();
        assert_eq!(hint.cost, left);
        game.play(&hint.next.unwrap()).unwrap();
    }
    assert!(game.is_solved());
}

#[test]
fn hints_walk_free_moves_one_by_one() {
    let level = "######\n#    #\n# $$ #\n#@ ..#\n######\n";
    let source = Source::from_text("a.xsb", level).unwrap();
    let mut game = Session::new(&source.puzzle(&Case::default().metric("push")).unwrap());
    let solver = Solver::new();
    let pushes = solver.hint(&game).unwrap().found().unwrap().cost;
    while let Some(next) = solver.hint(&game).unwrap().advice().unwrap().next {
        assert!(solver.legal_moves(&game).unwrap().contains(&next) && game.moves().len() < 100);
        game.play(&next).unwrap();
    }
    assert!(game.is_solved() && game.cost() == pushes && game.moves().len() as u64 > pushes);
}
