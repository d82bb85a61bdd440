//! Damaged files must give a puzzle or an error, never a panic.
//!
//! `FEWEST_SEEDS=100000` runs more of them, for a soak.

use crate::support::{catalogue, packs};
use fastrand::Rng;
use fewest_puzzle::{Case, Error, Lang, Puzzle, PuzzleFile};

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "0", "1", "-1", "2", "7", "4294967296", "9223372036854775807", "-9223372036854775808", "n", "i",
    "\"", "'", "[", "]", "[]", "[[]]", "{", "}", "{}", "(", ")", ",", ":", "=", ".", "#", "?", "/",
    "\"\"", "\"?\"", "\"any\"", "true", "\n", " ", "\t", "\\", "\\u0000", "\u{feff}", "\u{301}", "　",
    "鸡", "👨‍👩‍👧", "（", "“", "|", "*", ">", "~", "+", "-", "//", "%", "==", "<", " in ", " not ",
    " and ", " or ", " if ", " else ", " for v in ", "[::-1]", "[-1]", "[1:]", "range(", "max(",
    "sum(", "len(", "int(", "at(", "count(", "stacks", "jugs", "top", "'a'",
];

/// Runs of letters and digits, and single other characters.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let word = rest
            .find(|c: char| !c.is_alphanumeric())
            .unwrap_or(rest.len());
        let token;
        (token, rest) = rest.split_at(word.max(first.len_utf8()));
        tokens.push(token);
    }
    tokens
}

fn damaged(text: &str, other: &str, rng: &mut Rng) -> String {
    let (mut parts, donors) = (tokens(text), tokens(other));
    for _ in 0..1 + rng.usize(..6) / 4 {
        let at = rng.usize(..parts.len().max(1)).min(parts.len());
        let is_word = |part: &&str| part.starts_with(char::is_alphanumeric);
        // Words are where damage most often leaves a file that gets past the TOML parser.
        let word = parts[at..].iter().position(is_word).map(|ahead| at + ahead);
        let fragment = FRAGMENTS[rng.usize(..FRAGMENTS.len())];
        let is_number = |part: &str| part.starts_with(|c: char| c.is_ascii_digit());
        let number = parts[at..].iter().position(|part| is_number(part));
        match (rng.u8(..20), word) {
            (8..14, _) if let Some(ahead) = number => parts[at + ahead] = FRAGMENTS[rng.usize(..8)],
            (8.., Some(word)) => {
                let is_alike =
                    |other: &&str| is_word(other) && other.len().abs_diff(parts[word].len()) < 3;
                let alike: Vec<&str> = parts.iter().copied().filter(is_alike).collect();
                parts[word] = alike[rng.usize(..alike.len())];
            }
            (0 | 1, Some(word)) => parts[word] = fragment,
            (2 | 3, Some(word)) => parts[word] = rng.choice(donors.iter().copied()).unwrap_or(""),
            (4, _) => drop(parts.drain(at..parts.len().min(at + rng.usize(1..6)))),
            (5, _) => {
                let lines: Vec<&str> = other.lines().collect();
                let end = parts[at..].iter().position(|&part| part == "\n");
                let end = end.map_or(parts.len(), |ahead| at + ahead);
                parts.splice(end..end, ["\n", rng.choice(lines).unwrap_or("")]);
            }
            _ => parts.insert(at, fragment),
        }
    }
    parts.concat()
}

/// A short random walk through everything that turns positions and moves into text and back.
fn walk(puzzle: &Puzzle, rng: &mut Rng) -> Result<(), Error> {
    puzzle.goal_scenes();
    let (mut state, mut moves) = (puzzle.start().clone(), Vec::new());
    for _ in 0..3 {
        let text = puzzle.position_text(&state);
        let read = puzzle.read_position(&text).expect(&text);
        assert_eq!(puzzle.position_text(&read), text);
        drop(puzzle.read_position(&damaged(&text, &text, rng)));
        puzzle.scene(&state);
        let is_goal = puzzle.model().is_goal(state.values());
        let steps = puzzle.steps(&state)?;
        let step = rng.choice(steps).filter(|_| is_goal == Ok(false));
        let Some((written, step)) = step else { break };
        puzzle.step_words(&state, &step);
        puzzle.motion(&state, &step);
        state = puzzle.after(&state, &step);
        moves.push(written);
    }
    let followed = puzzle.follow(&moves)?;
    assert!(followed.failure.is_none(), "{moves:?}: {followed:?}");
    let moves = moves.join(" ");
    puzzle.read(
        &damaged(&moves, &moves, rng),
        Default::default(),
        &Default::default(),
    )?;
    Ok(())
}

fn exercise(bytes: &[u8], rng: &mut Rng) -> Result<(), Error> {
    let file = PuzzleFile::parse("fuzz.toml", bytes)?;
    let variants: Vec<_> = file.variants().map(Some).chain([None]).collect();
    let case = Case {
        variant: rng.choice(variants).flatten().map(str::to_owned),
        ..Case::default()
    };
    walk(&file.compile(&case)?, rng)?;
    file.claims().map(drop)
}

/// Each built-in puzzle without its prose, and each variant of the packs as a file of its own.
fn samples() -> Vec<String> {
    let without_prose = |text: String| {
        let rules = text.find("kind = ").or(text.find("game = "));
        text[rules.unwrap()..].to_owned()
    };
    let mut samples: Vec<String> = catalogue().into_iter().map(without_prose).collect();
    for game in fewest_puzzle::GAMES {
        let (name, start) = (game.name(), game.example());
        samples.push(format!("game = \"{name}\"\nstart = \"{start}\"\n"));
    }
    for pack in packs() {
        let kind = pack.get("kind").unwrap();
        for variant in pack.text().split("\n[variants.").skip(1) {
            let (_, keys) = variant.split_once('\n').unwrap();
            samples.push(format!("kind = \"{kind}\"\n{keys}"));
        }
    }
    samples
}

#[test]
fn damaged_files_never_panic() {
    let seeds = std::env::var("FEWEST_SEEDS").map_or(2000, |seeds| seeds.parse().unwrap());
    let samples = samples();
    let (mut compiled, mut panicked) = (0, Vec::new());
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let [text, other] = [(); 2].map(|()| &samples[rng.usize(..samples.len())]);
        let mut bytes = damaged(text, other, rng).into_bytes();
        if rng.u8(..20) == 0 {
            let at = rng.usize(..bytes.len());
            bytes[at] = rng.u8(..);
        }
        let run = || {
            let outcome = exercise(&bytes, &mut rng.clone());
            outcome.map_err(|error| [Lang::En, Lang::Zh].map(|lang| error.render(lang, false)))
        };
        match std::panic::catch_unwind(run) {
            Ok(outcome) => compiled += u64::from(outcome.is_ok()),
            Err(_) => panicked.push(String::from_utf8_lossy(&bytes).into_owned()),
        }
    }
    assert!(panicked.is_empty(), "{}", panicked.join("\n-----\n"));
    assert!(compiled * 20 > seeds, "only {compiled} got past the reader");
}
