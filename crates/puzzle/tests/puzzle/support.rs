//! Compiling a file's text, and a search that is plain enough to trust.

use fewest_model::{Cost, Position};
use fewest_puzzle::{Case, Error, Lang, Puzzle, PuzzleFile};
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

pub fn try_case(text: &str, case: &Case) -> Result<Puzzle, Error> {
    PuzzleFile::parse("puzzle.toml", text.as_bytes())?.compile(case)
}

pub fn try_compile(text: &str) -> Result<Puzzle, Error> {
    try_case(text, &Case::default())
}

pub fn compile(text: &str) -> Puzzle {
    try_compile(text).unwrap_or_else(|error| panic!("{error}"))
}

fn texts_in(folder: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let paths: BTreeSet<_> = paths.filter(|path| path.is_file()).collect();
    let read = |path| std::fs::read_to_string(path).unwrap();
    paths.into_iter().map(read).collect()
}

/// The text of each built-in puzzle.
pub fn catalogue() -> Vec<String> {
    texts_in("../../puzzles")
}

/// The text of a built-in puzzle.
pub fn built_in(name: &str) -> String {
    let root = env!("CARGO_MANIFEST_DIR");
    std::fs::read_to_string(format!("{root}/../../puzzles/{name}.toml")).unwrap()
}

/// Small puzzles that combine keys in ways that the built-in ones do not, and the built-in grid games.
pub fn packs() -> Vec<PuzzleFile> {
    let parse = |text: String| PuzzleFile::parse("pack.toml", text.as_bytes()).unwrap();
    let texts = texts_in("tests/puzzle/packs");
    let grid_games = [
        "adventure",
        "gravity",
        "lights",
        "loopover",
        "one-stroke",
        "pushes",
        "rolling-block",
        "tilt",
        "twiddle",
    ];
    texts
        .into_iter()
        .chain(grid_games.map(built_in))
        .map(parse)
        .collect()
}

pub struct Survey {
    pub shortest: Option<Cost>,
    pub solutions: u64,
    pub positions: Vec<Position>,
}

/// Dijkstra's search of every position.
pub fn survey(puzzle: &Puzzle) -> Result<Survey, Error> {
    let (model, blame) = (puzzle.model(), |fault| puzzle.fault(fault));
    let start = model.canonical(&model.start);
    let mut reached = HashMap::from([(start.clone(), (0, 1u64))]);
    let mut frontier = BTreeSet::from([(0, start)]);
    let (mut shortest, mut solutions, mut positions) = (None, 0, Vec::new());
    while let Some((cost, position)) = frontier.pop_first() {
        let ways = reached[&position].1;
        if model.is_goal(&position).map_err(blame)? && *shortest.get_or_insert(cost) == cost {
            solutions += ways;
        }
        for step in model.steps(&position).map_err(blame)? {
            let (next, total) = (model.canonical(&step.to), cost + step.cost);
            let known = reached.entry(next.clone()).or_insert((Cost::MAX, 0));
            if total < known.0 {
                frontier.remove(&(known.0, next.clone()));
                frontier.insert((total, next));
                *known = (total, 0);
            }
            if total == known.0 {
                known.1 = ways.saturating_add(known.1);
            }
        }
        positions.push(position);
    }
    Ok(Survey {
        shortest,
        solutions,
        positions,
    })
}

/// Each move in words with the position after it, then why the last is illegal.
pub fn story(puzzle: &Puzzle, moves: &str) -> String {
    let followed = puzzle.follow(&Vec::from_iter(moves.split(' '))).unwrap();
    let mut state = puzzle.start().clone();
    let mut told = format!("> {moves}\n");
    for step in &followed.steps {
        let words = puzzle.step_words(&state, step);
        state = puzzle.after(&state, step);
        let (en, zh) = (words.get(Lang::En), words.get(Lang::Zh));
        told += &format!("{en}  /  {zh}  /  {}\n", puzzle.position_text(&state));
    }
    let reason = followed.failure.expect("the last move is illegal").reason;
    told + &format!("{}\n{}\n\n", reason.get(Lang::En), reason.get(Lang::Zh))
}
