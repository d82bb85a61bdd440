//! Asks one question of every case of a run, and prints the answers as text, a table, CSV or JSON.

use super::args::{OutputArgs, ResourceArgs, Resources};
use super::assumptions::Assumptions;
use super::cases::{Cases, Job, Layout, MOST_CASES};
use super::console::{Console, Style};
use super::rows::{Row, Rows};
use super::{Ending, Failure, Status, json};
use crate::{
    Error, Fate, Limit, Outcome, Puzzle, Solver, Stoppable, Words, answers::phrases, words,
};
use serde::Serialize;
use std::cell::Cell;
use std::io::{self, Write};

/// The table of a run may take half its memory, or else this many bytes.
const LEAST_TABLE: usize = 1 << 20;

/// A column of a table: its name in CSV, and its heading.
pub type Column = (&'static str, Words);

/// An answer, as the command line shows it. Its JSON is its `Serialize`.
pub trait Report: Serialize + Send + Sync {
    /// What a table of several cases shows beside each one's outcome.
    const COLUMNS: &[Column];
    /// More columns, which are left out unless a row has something in them.
    const RARE_COLUMNS: &[Column] = &[];

    fn outcome(&self) -> Outcome;

    /// One for each of `COLUMNS`; empty where there is nothing to say.
    fn cells(&self, puzzle: &Puzzle) -> Vec<String>;

    /// The whole answer for people, when it is the only one.
    fn write(&self, puzzle: &Puzzle, style: Style, out: &mut dyn Write) -> io::Result<()>;

    /// The answer in a line or two, for a long list of puzzles. Without it they make a table.
    fn summary(&self, _puzzle: &Puzzle, _style: Style) -> Option<String> {
        None
    }

    /// Whether its JSON is too long to hold until its turn.
    fn is_long(&self) -> bool {
        false
    }

    /// Writes the CSV of an only answer, if it has more to give than one row.
    fn write_details(&self, _out: &mut dyn Write) -> Option<io::Result<()>> {
        None
    }
}

impl From<Outcome> for Status {
    fn from(outcome: Outcome) -> Self {
        use Outcome::*;
        match outcome {
            Solved | Found | Complete | Valid | Passed => Self::Answered,
            Unsolvable | NoneInRange | Illegal | Unfinished | Failed => Self::ProvenNo,
            Limit | Uncover => Self::Stopped,
        }
    }
}

/// Prints the answer to `question` for each case, going on past bad ones.
pub fn answer_each<R: Report>(
    cases: &Cases,
    resources: &ResourceArgs,
    output: &OutputArgs,
    console: &mut Console,
    question: impl Fn(&Solver, &Puzzle) -> Result<R, Error> + Sync,
) -> Ending {
    console.style.brief = output.brief;
    let resources = resources.start(console.style);
    let mut printer = Printer {
        output,
        layout: cases.layout,
        style: console.style,
        rows: Rows::new((!output.csv).then_some(console.style.lang)),
        skipped: 0,
        assumed: Assumptions::default(),
    };
    let cut_short = match (cases.single(), cases.layout) {
        (Some(job), Layout::One) => printer
            .only(&job, &resources, question, console)
            .map(|()| None),
        _ => printer.each(cases, &resources, question, console),
    }?;
    if !printer.rows.is_empty() {
        console.stream(|out| printer.rows.write::<R>(out))?;
    }
    let assumed = printer.assumed.text(console.style);
    if !assumed.is_empty() {
        console.print_aside(&assumed)?;
    }
    if let Some(limit) = cut_short {
        console.status = Status::Stopped;
        let left_out = match limit {
            Limit::Interrupt => words!(
                "Stopped on request: the other cases were not run.",
                "已按要求中断：其余情形没有运行。"
            ),
            _ => words!(
                "{stopped} The other cases were not run.",
                "{stopped}其余情形没有运行。",
                stopped = phrases::stopped(limit),
            ),
        };
        console.print_aside(&(console.style.say(left_out) + "\n"))?;
    }
    Ok(console.status)
}

struct Printer<'a> {
    output: &'a OutputArgs,
    layout: Layout,
    style: Style,
    /// Kept for the table, which comes last.
    rows: Rows,
    /// How many cases were reported as not run.
    skipped: usize,
    assumed: Assumptions,
}

/// An answer made ready to print, so that its puzzle need not be kept.
struct Ready<R> {
    outcome: Outcome,
    shown: Shown<R>,
    /// What was assumed, where the answer as shown does not say it.
    assumed: Vec<String>,
}

enum Shown<R> {
    Text(Vec<u8>),
    LongJson(Box<R>),
    Row(Row),
}

impl<R> Stoppable for Ready<R> {
    fn was_stopped(&self) -> bool {
        self.outcome == Outcome::Limit
    }
}

impl Printer<'_> {
    /// An only answer may be very long, so it is written as it is worded.
    fn only<R: Report>(
        &mut self,
        job: &Job,
        resources: &Resources,
        question: impl Fn(&Solver, &Puzzle) -> Result<R, Error>,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let asked = (resources.compile(job))
            .and_then(|puzzle| Ok((question(resources.solver(), &puzzle)?, puzzle)));
        resources.watch.clear();
        let (report, puzzle) = match asked {
            Ok(asked) => asked,
            Err(error) => return self.fail(job, &error, console),
        };
        console.status = report.outcome().into();
        if self.output.json {
            return console.print_json(&report);
        }
        if !self.output.csv {
            return console.stream(|out| report.write(&puzzle, self.style, out));
        }
        self.assumed
            .add(|| job.name(), puzzle.assumptions(self.style.lang));
        console.stream(|out| {
            report.write_details(out).unwrap_or_else(|| {
                let mut rows = Rows::new(None);
                rows.push(Row::of(job, &puzzle, &report));
                rows.write::<R>(out)
            })
        })?;
        if report.outcome() == Outcome::Limit {
            let partial = words!(
                "Stopped at a limit: the table holds only what is proven.",
                "因达到限制而停止：表中只有已证明的部分。"
            );
            console.print_aside(&(self.style.say(partial) + "\n"))?;
        }
        Ok(())
    }

    /// Gives the limit that left cases out with no line of their own, if one did.
    fn each<R: Report>(
        &mut self,
        cases: &Cases,
        resources: &Resources,
        question: impl Fn(&Solver, &Puzzle) -> Result<R, Error> + Sync,
        console: &mut Console,
    ) -> Result<Option<Limit>, Failure> {
        let (as_json, as_lines, style) = (self.output.json, self.prints_lines(), self.style);
        let ask = |solver: &Solver, job: &Job| {
            let puzzle = job.compile(solver)?;
            let report = question(solver, &puzzle)?;
            let outcome = report.outcome();
            let shown = if as_json && report.is_long() {
                Shown::LongJson(Box::new(report))
            } else if as_json {
                let mut line = Vec::new();
                json::write_line(&mut line, &report).expect("a vector takes any write");
                Shown::Text(line)
            } else if as_lines && let Some(summary) = report.summary(&puzzle, style) {
                Shown::Text((job.heading(style) + &summary).into())
            } else {
                Shown::Row(Row::of(job, &puzzle, &report))
            };
            let assumed = if as_json {
                Vec::new()
            } else {
                puzzle.assumptions(style.lang)
            };
            Ok(Ready {
                outcome,
                shown,
                assumed,
            })
        };
        let solver = resources.solver();
        let (cut_short, is_full) = (Cell::new(None), Cell::new(false));
        let most_rows = (solver.budget().memory() / 2).max(LEAST_TABLE);
        let jobs = cases.each().take_while(|_| {
            cut_short.set(cut_short.get().or(is_full.get().then_some(Limit::Memory)));
            cut_short.get().is_none()
        });
        solver.ask_in_turn(jobs, ask, |job, fate| {
            resources.watch.clear();
            is_full.set(self.rows.bytes() > most_rows);
            match fate {
                Fate::Asked(Ok(Ready {
                    outcome,
                    shown,
                    assumed,
                })) => {
                    self.assumed.add(|| job.name(), assumed);
                    console.status = console.status.max(outcome.into());
                    match shown {
                        Shown::Text(text) => console.stream(|out| out.write_all(&text))?,
                        Shown::LongJson(report) => console.print_json(&report)?,
                        Shown::Row(row) => self.rows.push(row),
                    }
                }
                Fate::Asked(Err(error)) => self.fail(job, &error, console)?,
                // To list millions of them would take the run far past its time.
                Fate::NotRun(limit) if limit == Limit::Interrupt || self.skipped >= MOST_CASES => {
                    cut_short.set(Some(limit));
                }
                Fate::NotRun(limit) => return self.skip(job, limit, console),
            }
            console.flush()
        })?;
        Ok(cut_short.get())
    }

    /// Whether answers come one by one, where they can, and not in a table.
    fn prints_lines(&self) -> bool {
        self.layout == Layout::Many && !self.output.csv
    }

    fn fail(&mut self, job: &Job, error: &Error, console: &mut Console) -> Result<(), Failure> {
        console.status = console.status.max(error.into());
        if !self.output.json && (self.output.csv || self.layout == Layout::Sweep) {
            let outcome = error.limit().map(|_| Outcome::Limit);
            self.rows.push(Row::empty(job, outcome));
            if outcome.is_some() {
                return Ok(());
            }
        }
        job.print_error(error, self.layout, console)
    }

    /// Reports a case that never got time. It has no bound, since nothing was tried.
    fn skip(&mut self, job: &Job, limit: Limit, console: &mut Console) -> Result<(), Failure> {
        console.status = Status::Stopped;
        self.skipped += 1;
        if self.output.json || self.prints_lines() && self.rows.is_empty() {
            job.print_not_run(limit, console)?;
        } else {
            self.rows.push(Row::empty(job, Some(Outcome::Limit)));
        }
        Ok(())
    }
}
