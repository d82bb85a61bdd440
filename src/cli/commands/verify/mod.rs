//! `fewest verify PUZZLE MOVES`

mod candidates;
mod printing;
mod rows;
mod tally;

use crate::cli::args::{ResourceArgs, Resources, one_of};
use crate::cli::cases::{Cases, Job, Layout, PuzzleArgs};
use crate::cli::console::Console;
use crate::cli::usage::say;
use crate::cli::{Ending, Failure, Status, input};
use crate::questions::marking::Entry;
use crate::questions::tasks::level_of;
use crate::questions::verify::Proven;
use crate::{
    Case, Convention, Error, Label, Limit, Observer, Puzzle, Verification, VerifyOptions, words,
};
use candidates::Candidate;
use printing::{print_line, print_row};
use rows::Row;
use serde::Serialize;
use std::collections::HashMap;
use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tally::Tally;

/// A search that uses up `--timeout` need not cost the other answers their marks, since reading
/// them is quick. They get this much longer.
const GRACE: Duration = Duration::from_millis(250);
/// So many rows are read side by side.
const BATCH_ROWS: usize = 1024;
/// Compiled puzzles are kept until they have this many of the model's moves in all.
const MOST_KEPT_MOVES: usize = 20_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[arg(help_heading = None::<&str>, help = say(words!(
        "The moves in any usual form, \"unsolvable\", what solve prints, or a file of any of these; - for standard input",
        "各种常见写法的走法、“无解”、solve 的输出，或存有这些内容的文件；- 表示标准输入",
    )))]
    moves: Vec<String>,
    #[arg(long, value_name = "FILE", conflicts_with = "moves", help_heading = say(words!("Answers", "答案")))]
    #[arg(help = say(words!(
        "Score each row of JSON lines or CSV: an answer, and optionally an id, variant, params and start, or the rest of a task",
        "给 JSON 行或 CSV 的每一行评分：answer，以及可选的 id、variant、params 和 start，或 `generate --tasks` 的整行",
    )))]
    answers: Option<PathBuf>,
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = say(words!("Answers", "答案")))]
    #[arg(value_parser = one_of(Convention::ALL, Convention::name), help = say(words!(
        "Read directions, numbers or counts only in this way (default: in the way that gets furthest)",
        "只按这种约定理解方向、编号或次数（默认取能走得最远的那种）",
    )))]
    convention: Vec<Convention>,
    #[command(flatten)]
    pub resources: ResourceArgs,
    #[arg(long, help_heading = say(words!("Output", "输出")))]
    #[arg(help = say(words!("One JSON object for each solution", "每个解输出一行 JSON")))]
    json: bool,
}

pub fn run(args: &Args, console: &mut Console) -> Ending {
    let cases = args.puzzle.cases(console)?;
    let text = written(args)?;
    let mut marker = Marker {
        args,
        resources: args.resources.start(console.style),
        puzzles: HashMap::new(),
        kept_moves: 0,
        proven: HashMap::new(),
        stopped_at: None,
    };
    match args.answers {
        Some(_) => marker.score_rows(&text, &cases, console),
        None => marker.score_text(&text, &cases, console),
    }
}

/// The text that MOVES or `--answers` stands for.
fn written(args: &Args) -> Result<String, Error> {
    let is_file = |path: &Path| {
        let typed_as_one = |end| {
            ["txt", "json", "jsonl", "lurd"]
                .map(std::ffi::OsStr::new)
                .contains(&end)
        };
        input::is_stdin(path)
            || path.exists() && !path.is_dir()
            || path.extension().is_some_and(typed_as_one)
    };
    let path = match (&args.answers, &args.moves[..]) {
        (Some(path), _) => path,
        (_, []) if stdin().is_terminal() => {
            let cause = words!("no moves are given", "没有给出走法");
            return Err(Error::new(cause).hint(words!(
                "write them after the puzzle, or give a file that holds them",
                "请把走法写在谜题后面，或给出存有走法的文件"
            )));
        }
        (_, []) => Path::new("-"),
        (_, [only]) if is_file(Path::new(only)) => Path::new(only),
        (_, moves) => return Ok(moves.join(" ")),
    };
    input::not_both_stdin(&args.puzzle.puzzle, path)?;
    // One answer takes about ten times its size as tokens; rows are read a few at a time.
    let share = if args.answers.is_some() { 4 } else { 16 };
    input::text_within(path, args.resources.memory().map(|memory| memory / share))
}

/// The cases to score an answer in: of a file with many puzzles, the one it names. What a flag
/// sets stands, and the rest comes from the answer.
fn jobs(own: &Case, cases: &Cases) -> Vec<Job> {
    let is_named = |job: &&Job| own.variant.is_some() && own.variant == job.case.variant;
    let names_one = cases.jobs.iter().any(|job| is_named(&job));
    let chosen = cases.jobs.iter().filter(|job| !names_one || is_named(job));
    let completed = |job: &Job| {
        let mut job = job.clone();
        let case = &mut job.case;
        case.variant = case.variant.take().or(own.variant.clone());
        case.metric = case.metric.take().or(own.metric.clone());
        case.from = case.from.take().or(own.from.clone());
        case.without.extend_from_slice(&own.without);
        case.params = (own.params.clone().into_iter().chain(case.params.clone())).collect();
        job
    };
    chosen.map(completed).collect()
}

/// The one case that a row and the flags agree on.
fn job_of_row(own: &Case, cases: &Cases) -> Result<Job, Error> {
    let contradicted = |job: &Job| {
        let settings = [
            ("variant", &own.variant, &job.case.variant),
            ("metric", &own.metric, &job.case.metric),
            ("start", &own.from, &job.case.from),
        ];
        let setting = (settings.iter()).find(|(_, own, taken)| own.is_some() && own != taken);
        let mut params = own.params.iter();
        let param = params.find(|&(name, value)| job.case.params.get(name) != Some(value));
        setting
            .map(|it| it.0.to_owned())
            .or(param.map(|it| it.0.clone()))
    };
    let mut jobs = jobs(own, cases);
    let key = jobs.first().and_then(contradicted);
    jobs.retain(|job| contradicted(job).is_none());
    if let Some(key) = key.filter(|_| jobs.is_empty()) {
        return Err(contradiction(&key));
    }
    let [job] = <[Job; 1]>::try_from(jobs).map_err(|_| no_single_case())?;
    Ok(job)
}

/// A case, of the command's file or else of the level that a row carries.
type Subject = (Option<Arc<str>>, Case);

/// Scores answers, with one search for each case.
struct Marker<'a> {
    args: &'a Args,
    resources: Resources<'a>,
    puzzles: HashMap<Subject, Result<Puzzle, Error>>,
    kept_moves: usize,
    /// This outlasts the puzzles, which take far more memory.
    proven: HashMap<Subject, Arc<Proven>>,
    stopped_at: Option<Instant>,
}

impl Marker<'_> {
    fn puzzle(&mut self, job: &Job, level: Option<&Arc<str>>) -> Result<Puzzle, Error> {
        let subject = (level.cloned(), job.case.clone());
        if let Some(kept) = self.puzzles.get(&subject) {
            return kept.clone();
        }
        let own = level.map(|level| level_of(&job.source, &job.case, level));
        let puzzle = own.transpose().and_then(|own| {
            let (source, case) = own.unwrap_or((job.source.clone(), job.case.clone()));
            (self.resources).compile(&Job {
                source,
                case,
                ..job.clone()
            })
        });
        let proven = self.proven.entry(subject.clone()).or_default();
        let puzzle = puzzle.map(|puzzle| puzzle.knowing(proven));
        self.kept_moves += 20 + puzzle.as_ref().map_or(0, |it| it.model().moves.len());
        if self.resources.solver().is_crowded() {
            self.kept_moves += MOST_KEPT_MOVES;
        }
        self.puzzles.insert(subject, puzzle.clone());
        puzzle
    }

    /// A task that was made as a new start of its case is had in the same way, with no compiling.
    fn task_of_kept_case(&mut self, candidate: &Candidate, job: &Job) -> Option<Puzzle> {
        let (optimum, seal) = (candidate.optimum.as_ref()).filter(|_| candidate.level.is_none())?;
        let mut job = job.clone();
        let start = job.case.from.take()?;
        let case = self.puzzle(&job, None).ok()?;
        let start = case.inner().read_position(&start).ok()?;
        let task = Puzzle::new(job.source.name(), case.inner().starting_at(start));
        self.kept_moves += 20;
        task.trust(*optimum, seal).ok()?.then_some(task)
    }

    /// Makes room, unless there is only one puzzle to forget.
    fn forget_puzzles(&mut self) {
        if self.kept_moves > MOST_KEPT_MOVES && self.puzzles.len() > 1 {
            (self.puzzles, self.kept_moves) = (HashMap::new(), 0);
        }
    }

    /// What has ended the run, if anything has.
    fn stop(&mut self) -> Option<Limit> {
        let limit = self.resources.watch.should_stop()?;
        let since = self.stopped_at.get_or_insert_with(Instant::now).elapsed();
        (limit != Limit::Time || since > GRACE).then_some(limit)
    }

    fn entry<'c>(&mut self, candidate: &'c Candidate, job: &Job) -> Result<Entry<'c>, Error> {
        self.stop().map_or(Ok(()), Err)?;
        let (own, flags) = (&candidate.conventions, &self.args.convention);
        if own
            .iter()
            .any(|own| flags.iter().any(|flag| flag.contradicts(*own)))
        {
            return Err(contradiction("convention"));
        }
        let puzzle = match self.task_of_kept_case(candidate, job) {
            Some(puzzle) => puzzle,
            None => {
                let compiled = self.puzzle(job, candidate.level.as_ref())?;
                if let Some((optimum, seal)) = &candidate.optimum {
                    compiled.trust(*optimum, seal)?;
                }
                compiled
            }
        };
        let options = VerifyOptions {
            conventions: [&own[..], flags].concat(),
            as_written: candidate.as_written,
            search_once: self.args.answers.is_some(),
        };
        Ok(Entry {
            puzzle,
            answer: (candidate.text.as_deref())
                .ok_or_else(|| no_answer(self.args.answers.is_some()))?,
            options,
        })
    }

    fn score(&mut self, candidate: &Candidate, job: &Job) -> Result<Verification, Error> {
        self.forget_puzzles();
        let Entry {
            puzzle,
            answer,
            options,
        } = self.entry(candidate, job)?;
        let score = self
            .resources
            .solver()
            .verify_with(&puzzle, answer, &options);
        self.resources.watch.clear();
        score
    }

    /// Scores and prints rows until they need too many puzzles at once, and says how many it took.
    fn score_batch(
        &mut self,
        rows: &[Row],
        cases: &Cases,
        tally: &mut Tally,
        console: &mut Console,
    ) -> Result<usize, Failure> {
        self.forget_puzzles();
        let (mut entries, mut unscored, kept_before) = (Vec::new(), Vec::new(), self.kept_moves);
        for row in rows {
            let mut label = None;
            let candidate = row.candidate.as_ref().map_err(Error::clone);
            let entry = candidate.and_then(|candidate| {
                let job = job_of_row(&candidate.case, cases)?;
                self.entry(candidate, &job)
                    .inspect_err(|_| label = Some(job.label()))
            });
            unscored.push(
                entry
                    .map(|entry| entries.push(entry))
                    .err()
                    .map(|error| (error, label)),
            );
            if self.kept_moves > kept_before + MOST_KEPT_MOVES {
                break;
            }
        }
        let solver = self.resources.solver().clone();
        let mut scores = solver.verify_each(&entries);
        let count = unscored.len();
        for (row, unscored) in rows.iter().zip(unscored) {
            let (score, label) = match (unscored, self.stop()) {
                (Some((error, label)), _) => (Err(error), label),
                (None, Some(limit)) => (Err(limit.into()), None),
                (None, None) => (scores.next().expect("each entry has a score"), None),
            };
            self.resources.watch.clear();
            tally.add(&score);
            console.status = console.status.max(status_of(&score));
            print_row(row, label, &score, console)?;
        }
        Ok(count)
    }

    fn score_text(&mut self, text: &str, cases: &Cases, console: &mut Console) -> Ending {
        let candidates = candidates::in_text(text, &cases.jobs[0].source)?;
        let mut status = Status::Answered;
        for (candidate, number) in candidates.iter().zip(1u64..) {
            // The levels of an imported file are variants that are already named by number.
            let title = Some(number.to_string()).filter(|_| candidates.len() > 1);
            let title = title.filter(|title| candidate.case.variant.as_ref() != Some(title));
            let jobs = jobs(&candidate.case, cases);
            let is_only = candidates.len() == 1 && jobs.len() == 1;
            for mut job in jobs {
                job.title = job.title.or(title.clone());
                let score = self.score(candidate, &job);
                status = status.max(status_of(&score));
                console.status = status;
                match score {
                    Err(error) => job.print_error(
                        &error,
                        if is_only { Layout::One } else { Layout::Many },
                        console,
                    )?,
                    Ok(score) if self.args.json => console.print_json(&score)?,
                    Ok(score) => {
                        let heading = (!is_only).then(|| job.heading(console.style));
                        print_line(
                            &heading.unwrap_or_default(),
                            &score.reason,
                            score.outcome.into(),
                            console,
                        )?;
                        // An answer that falls short may be to the level as its writer read it.
                        if is_only && score.shortest == Some(false) {
                            console.print(&crate::cli::show::lines(&score.notes))?;
                        }
                    }
                }
                if self.resources.watch.was_interrupted() && !is_only {
                    return Ok(Status::Stopped);
                }
            }
        }
        Ok(status)
    }

    fn score_rows(&mut self, text: &str, cases: &Cases, console: &mut Console) -> Ending {
        let (mut tally, mut batch) = (Tally::default(), Vec::new());
        let mut rows = rows::rows(text, &cases.jobs[0].source)?;
        loop {
            batch.extend(rows.by_ref().take(BATCH_ROWS - batch.len()));
            if batch.is_empty() {
                break;
            } else if self.stop().is_some() {
                console.status = Status::Stopped;
                let left = words!(
                    "Stopped: the other rows were not scored.",
                    "已停止：其余各行没有评分。"
                );
                console.print_aside(&(console.style.say(left) + "\n"))?;
                break;
            }
            let count = self.score_batch(&batch, cases, &mut tally, console)?;
            batch.drain(..count);
        }
        #[derive(Serialize)]
        struct Summary<'a> {
            #[serde(flatten)]
            label: Label,
            outcome: &'a str,
            summary: &'a Tally,
        }
        match self.args.json {
            true => console.print_json(&Summary {
                label: console.subject.clone(),
                outcome: "summary",
                summary: &tally,
            })?,
            false => console.print(&format!("\n{}\n", console.style.say(tally.words())))?,
        }
        Ok(console.status)
    }
}

fn status_of(score: &Result<Verification, Error>) -> Status {
    score
        .as_ref()
        .map_or_else(Status::from, |score| score.outcome.into())
}

fn no_answer(is_row: bool) -> Error {
    if is_row {
        let cause = words!("this row has no `answer`", "这一行没有 `answer`");
        return Error::new(cause).hint(words!("no other key is scored", "其他键的内容不会被评分"));
    }
    let cause = words!(
        "this record has no `answer` or `moves`",
        "这条记录里没有 `answer` 或 `moves`"
    );
    Error::new(cause).hint(words!(
        "a search that a limit stopped may have none to give",
        "因达到限制而停止的搜索可能没有答案"
    ))
}

fn contradiction(key: &str) -> Error {
    let cause = words!(
        "this row's `{key}` differs from what the command asks for",
        "这一行的 `{key}` 与命令指定的不一致"
    );
    Error::new(cause).hint(words!(
        "correct the row, or leave out the flag that sets it",
        "请改正这一行，或去掉指定它的选项"
    ))
}

fn no_single_case() -> Error {
    let cause = words!(
        "this row does not name one of the puzzles",
        "这一行没有指明是哪一个谜题"
    );
    Error::new(cause).hint(words!(
        "give its `variant`, and one value for each parameter",
        "请给出它的 `variant`，每个参数也只给一个值"
    ))
}
