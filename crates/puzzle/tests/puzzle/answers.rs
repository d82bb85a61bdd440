//! Reading answers as people write them.

use crate::support::{built_in, catalogue, compile, packs};
use fewest_model::{Limit, Meter};
use fewest_puzzle::{Case, Convention, Lang, Puzzle, PuzzleFile, ReadOptions, Reading};

fn read(puzzle: &Puzzle, answer: &str) -> Reading {
    let reading = puzzle.read(answer, ReadOptions::default(), &Meter::default());
    reading.unwrap()
}

/// As `answers.txt` writes it.
fn outcome(reading: &Reading) -> String {
    let verdict = match (&reading.failure, reading.is_at_goal) {
        _ if reading.claims_unsolvable => return "unsolvable".into(),
        (None, true) => format!("valid {}", reading.length),
        (None, false) => format!("unfinished {}", reading.length),
        (Some(failure), _) => match &failure.unread {
            Some(text) => format!("unreadable {} {text}", failure.index + 1),
            None => format!("rule {}", failure.index + 1),
        },
    };
    match &Vec::from_iter(reading.conventions.iter().map(|it| it.name()))[..] {
        [] => verdict,
        names => format!("{verdict} ({})", names.join(", ")),
    }
}

fn chosen(line: &str) -> Puzzle {
    let (text, params) = match (line.strip_prefix('<'), line.split_once(" n=")) {
        (Some(imported), _) => (imported.replace("\\n", "\n"), Vec::new()),
        (_, Some((name, n))) => (built_in(name), vec![("n".into(), n.parse().unwrap())]),
        _ => (built_in(line), Vec::new()),
    };
    let case = Case {
        params,
        ..Case::default()
    };
    let file = PuzzleFile::parse("puzzle", text.as_bytes()).unwrap();
    file.compile(&case).unwrap()
}

/// Each answer with its puzzle and its outcome.
fn samples() -> Vec<(Puzzle, &'static str, &'static str)> {
    let mut samples = Vec::new();
    for section in include_str!("answers.txt").split("\n\n@ ").skip(1) {
        let mut groups = section.split("\n= ");
        let puzzle = chosen(groups.next().unwrap());
        for (expected, answers) in groups.map(|group| group.split_once('\n').unwrap()) {
            samples.extend(
                answers
                    .split("\n---\n")
                    .map(|it| (puzzle.clone(), it, expected)),
            );
        }
    }
    samples
}

#[test]
fn each_sample_comes_to_its_outcome_with_any_line_ending() {
    let mut wrong = String::new();
    for (puzzle, answer, expected) in samples() {
        let reading = read(&puzzle, answer);
        let windows = outcome(&read(&puzzle, &answer.replace('\n', "\r\n")));
        if outcome(&reading) != expected || windows != expected {
            let reason = reading.failure.as_ref().map(|it| it.reason.get(Lang::En));
            wrong += &format!(
                "{answer}\n  not {expected} but {}: {reason:?}\n\n",
                outcome(&reading)
            );
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_forced_convention_is_the_only_one_tried() {
    let (puzzle, meter) = (chosen("<1 2 3/4 0 6/7 5 8"), Meter::default());
    let forced = |convention| {
        let options = ReadOptions {
            conventions: &[convention],
            ..ReadOptions::default()
        };
        outcome(&puzzle.read("up left", options, &meter).unwrap())
    };
    assert_eq!(forced(Convention::Tile), "valid 2 (tile)");
    assert_eq!(forced(Convention::Gap), "unfinished 2 (gap)");
}

/// Every case of the catalogue and the packs that compiles.
fn every_puzzle() -> Vec<Puzzle> {
    let built_in = catalogue().into_iter();
    let files = built_in.map(|text| PuzzleFile::parse("p.toml", text.as_bytes()).unwrap());
    let cases = |file: PuzzleFile| {
        let variants = [None]
            .into_iter()
            .chain(file.variants().map(|it| Some(it.to_owned())));
        let case = |variant| Case {
            variant,
            ..Case::default()
        };
        Vec::from_iter(variants.filter_map(|variant| file.compile(&case(variant)).ok()))
    };
    files.chain(packs()).flat_map(cases).collect()
}

#[test]
fn a_random_walk_reads_back_in_every_layout_and_in_its_own_words() {
    let mut rng = fastrand::Rng::with_seed(15);
    let mut wrong = String::new();
    for puzzle in every_puzzle() {
        let (mut end, mut told) = (puzzle.start().clone(), Vec::new());
        while told.len() < 5
            && puzzle.model().meets_goal(end.values()) == Ok(false)
            && let Some((text, step)) = rng.choice(puzzle.moves(&end).unwrap_or_default())
        {
            told.push((text, puzzle.step_words(&end, &step)));
            end = puzzle.after(&end, &step);
        }
        let texts = Vec::from_iter(told.iter().map(|(text, _)| text.as_str()));
        let lines = |line: &dyn Fn(&str, &fewest_puzzle::Words) -> String| {
            let lines = told.iter().zip(1..);
            String::from_iter(
                lines.map(|((text, words), number)| format!("{number}. {}\n", line(text, words))),
            )
        };
        let mut answers = vec![
            texts.join(" "),
            texts.join(", "),
            texts.join("；"),
            format!("{texts:?}"),
            lines(&|text, _| format!("**{text}**")),
        ];
        // Moves that share a text may share their words too.
        for lang in [Lang::En, Lang::Zh]
            .into_iter()
            .filter(|_| !texts.concat().contains('~'))
        {
            answers.push(lines(&|_, words| words.get(lang).to_owned()));
            answers.push(lines(
                &|text, words| match words.get(lang).replace(' ', "_") == text {
                    true => text.to_owned(),
                    false => format!("{text}  {}", words.get(lang)),
                },
            ));
        }
        for answer in answers {
            let options = ReadOptions {
                is_as_written: true,
                ..ReadOptions::default()
            };
            let reading = puzzle.read(&answer, options, &Meter::default()).unwrap();
            if reading.failure.is_some() || reading.end.values() != end.values() {
                wrong += &format!("{puzzle:?}\n{answer}\n  {}\n\n", outcome(&reading));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_strange_word_between_moves_is_never_valid_and_damage_never_panics() {
    let mut rng = fastrand::Rng::with_seed(3);
    let noise = Vec::from_iter("()[]{}<>,;:.-+*`'\"\\#~ \n019aArx→人".chars());
    for (puzzle, answer, expected) in samples() {
        for _ in 0..40 {
            let mut text = Vec::from_iter(answer.chars());
            for _ in 0..rng.usize(1..4) {
                let at = rng.usize(..=text.len());
                text.splice(
                    at..text.len().min(at + rng.usize(..2)),
                    rng.choice(&noise).copied(),
                );
            }
            read(&puzzle, &String::from_iter(text));
        }
        if expected.starts_with("valid") && !answer.contains('\n') && !answer.contains("<answer>") {
            for (at, _) in answer.match_indices(", ") {
                let spoilt = format!("{}, zebra{}", &answer[..at], &answer[at..]);
                assert!(
                    !outcome(&read(&puzzle, &spoilt)).starts_with("valid"),
                    "{spoilt}"
                );
            }
        }
    }
}

#[test]
fn work_is_linear_in_the_moves_and_stops_at_a_limit() {
    let puzzle = compile(
        "kind = 'board'\nmoves = ['step']\ngoal_when = \"at(29, 29) == 'A'\"
        start = { rows = 30, cols = 30, cell = \"'A' if r + c == 0 else '.'\" }",
    );
    let most_bytes = 1 << 20;
    let work = |pair: &str, times: usize| {
        let meter =
            Meter::new(move |bytes| (bytes <= most_bytes).then_some(()).ok_or(Limit::Memory));
        let reading = puzzle.read(&pair.repeat(times), ReadOptions::default(), &meter);
        reading.map(|reading| (reading.length, meter.spent()))
    };
    for pair in ["a1-b1 b1-a1 ", "right, left\n"] {
        let (short, long) = (work(pair, 200).unwrap(), work(pair, 2000).unwrap());
        assert_eq!(long.0, 4000);
        assert!(long.1 <= 11 * short.1, "{short:?} {long:?}");
        assert_eq!(work(pair, 20_000).unwrap_err().limit(), Some(Limit::Memory));
    }
}

#[test]
fn filler_alone_is_counted_work_that_grows_in_proportion() {
    let puzzle = chosen("hanoi n=2");
    for filler in ["* ", "the ", "(", "a: ", "Hello there.\n", "no ", "[[], "] {
        let work = |times| {
            let meter = Meter::new(|_| Ok(()));
            let reading = puzzle.read(&filler.repeat(times), ReadOptions::default(), &meter);
            assert!(!reading.unwrap().is_at_goal);
            meter.spent()
        };
        assert!(work(1200) <= 5 * work(300), "{filler}");
    }
}
