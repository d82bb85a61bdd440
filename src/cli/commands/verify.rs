//! `fewest verify PUZZLE MOVES`

use crate::cli::args::{ResourceArgs, Resources};
use crate::cli::cases::{Cases, Job, Layout, PuzzleArgs};
use crate::cli::console::Console;
use crate::cli::usage::text;
use crate::cli::{Ending, Status, input};
use crate::{Case, Error, Puzzle};
use fewest_draw::text::plain;
use fewest_puzzle::words;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::io::{IsTerminal, stdin};
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[arg(help_heading = None::<&str>, help = text(
        "The moves, a JSON list of them, the JSON that solve prints, or a file of any of these; - for standard input",
        "走法本身、走法的 JSON 列表、solve 输出的 JSON，或存有这些内容的文件；- 表示标准输入",
    ))]
    moves: Vec<String>,
    #[command(flatten)]
    resources: ResourceArgs,
    #[arg(long, help_heading = text("Output", "输出"))]
    #[arg(help = text("One JSON object for each solution", "每个解输出一行 JSON"))]
    json: bool,
}

/// A solution to score, with what `solve --json` says of its case.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Candidate {
    moves: Option<Vec<String>>,
    variant: Option<String>,
    params: BTreeMap<String, i64>,
    metric: Option<String>,
    #[serde(default)]
    without: Vec<String>,
    path: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Written {
    Moves(Vec<String>),
    Record(Candidate),
}

pub fn run(args: &Args, console: &mut Console) -> Ending {
    let cases = args.puzzle.cases(console)?;
    let candidates = candidates(&written(args)?)?;
    let resources = args.resources.start(console.style);
    let mut jobs = Vec::new();
    for (candidate, number) in candidates.iter().zip(1..) {
        let title = (candidates.len() > 1).then(|| u64::to_string(&number));
        // The levels of an imported file are variants that are already named by number.
        let title = title.filter(|title| candidate.variant.as_ref() != Some(title));
        jobs.extend(candidate.jobs(&cases, title).map(|job| (candidate, job)));
    }
    let layout = if jobs.len() > 1 {
        Layout::Many
    } else {
        Layout::One
    };
    let (mut status, mut compiled) = (Status::Answered, None);
    for (index, (candidate, job)) in jobs.iter().enumerate() {
        if index > 0 && resources.watch.was_interrupted() {
            return Ok(Status::Stopped);
        }
        let score = compile(job, &resources, &mut compiled).and_then(|puzzle| {
            let moves = candidate.moves.as_deref().ok_or_else(no_moves)?;
            resources.solver().verify(puzzle, moves)
        });
        resources.watch.clear();
        let ending = score
            .as_ref()
            .map_or_else(Status::from, |score| score.outcome.into());
        status = status.max(ending);
        match score {
            Err(error) => job.print_error(&error, layout, console)?,
            Ok(score) if args.json => console.print_json(&score)?,
            Ok(score) => {
                let style = console.style;
                let heading = (layout == Layout::Many).then(|| job.heading(style));
                let verdict = style.tinted(ending, &plain(&score.reason));
                console.print(&format!("{}{verdict}\n", heading.unwrap_or_default()))?;
            }
        }
    }
    Ok(status)
}

/// The puzzle of `job`. The last one is kept, since it holds the optimum.
fn compile<'a, 'j>(
    job: &'j Job,
    resources: &Resources,
    last: &'a mut Option<(&'j Job, Puzzle)>,
) -> Result<&'a Puzzle, Error> {
    let same = |other: &Job| other.case == job.case && other.source.name() == job.source.name();
    let puzzle = match last.take() {
        Some((other, puzzle)) if same(other) => puzzle,
        _ => resources.compile(job)?,
    };
    Ok(&last.insert((job, puzzle)).1)
}

/// The text that MOVES stands for.
fn written(args: &Args) -> Result<String, Error> {
    let is_file = |path: &Path| {
        let typed_as_one = |end| {
            ["txt", "json", "jsonl"]
                .map(std::ffi::OsStr::new)
                .contains(&end)
        };
        input::is_stdin(path)
            || path.exists() && !path.is_dir()
            || path.extension().is_some_and(typed_as_one)
    };
    let path = match &args.moves[..] {
        [] if stdin().is_terminal() => {
            let cause = words!("no moves are given", "没有给出走法");
            return Err(Error::new(cause).hint(words!(
                "write them after the puzzle, or give a file that holds them",
                "请把走法写在谜题后面，或给出存有走法的文件"
            )));
        }
        [] => Path::new("-"),
        [only] if is_file(Path::new(only)) => Path::new(only),
        moves => return Ok(moves.join(" ")),
    };
    input::not_both_stdin(&args.puzzle.puzzle, path)?;
    input::text(path)
}

/// Plain text is one solution. JSON may be many, each a list of moves or an object.
fn candidates(text: &str) -> Result<Vec<Candidate>, Error> {
    let of = |moves| Candidate {
        moves: Some(moves),
        ..Candidate::default()
    };
    if !text.trim_start().starts_with(['[', '{']) {
        return Ok(vec![of(vec![text.to_owned()])]);
    }
    let read = serde_json::Deserializer::from_str(text)
        .into_iter()
        .map(|written| match written {
            Ok(Written::Moves(moves)) => Ok(of(moves)),
            Ok(Written::Record(candidate)) => Ok(candidate),
            Err(error) => Err(error),
        });
    read.collect::<Result<_, _>>().or_else(|error| {
        // The name of a move may begin with a bracket, but JSON moves need quotes.
        if !text.contains(['"', '\'']) {
            return Ok(vec![of(vec![text.to_owned()])]);
        }
        let cause = match error.line() {
            0 => words!("the JSON is not a solution", "这段 JSON 不是一个解"),
            line => words!(
                "the JSON is malformed on line {line}",
                "JSON 的第 {line} 行格式有误"
            ),
        };
        Err(Error::new(cause).hint(words!(
            "give a list such as [\"a1-a2\", \"b1-a1\"], or what `solve --json` prints",
            "请给出形如 [\"a1-a2\", \"b1-a1\"] 的列表，或 `solve --json` 的输出"
        )))
    })
}

fn no_moves() -> Error {
    let cause = words!(
        "this JSON object has no `moves`",
        "这个 JSON 对象里没有 `moves`"
    );
    Error::new(cause).hint(words!(
        "only an answer whose outcome is `solved` holds a solution",
        "只有结果为 `solved` 的回答才带有解"
    ))
}

impl Candidate {
    /// The cases to score it in: of a file with many puzzles, the one it names. What a flag sets
    /// stands, and the rest comes from the JSON.
    fn jobs(&self, cases: &Cases, title: Option<String>) -> impl Iterator<Item = Job> {
        let is_named = |job: &&Job| self.variant.is_some() && self.variant == job.case.variant;
        let names_one = cases.jobs.iter().any(|job| is_named(&job));
        let chosen = cases
            .jobs
            .iter()
            .filter(move |job| !names_one || is_named(job));
        chosen.map(
            move |Job {
                      source,
                      case,
                      title: own,
                      ..
                  }| Job {
                source: source.clone(),
                title: own.clone().or(title.clone()),
                start_line: None,
                case: Case {
                    variant: case.variant.clone().or(self.variant.clone()),
                    params: self
                        .params
                        .clone()
                        .into_iter()
                        .chain(case.params.clone())
                        .collect(),
                    metric: case.metric.clone().or(self.metric.clone()),
                    from: case.from.clone().or(self.path.first().cloned()),
                    without: [&case.without[..], &self.without].concat(),
                    goal_optional: false,
                },
            },
        )
    }
}
