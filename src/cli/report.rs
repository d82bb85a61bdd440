//! Asks one question of every case of a run, and prints the answers as text, a table, CSV or JSON.

use super::args::{OutputArgs, ResourceArgs, Resources};
use super::assumptions::Assumptions;
use super::cases::{Cases, Job, Layout};
use super::console::{Console, Style};
use super::table::Table;
use super::{Ending, Failure, Status, json};
use crate::{Error, Fate, Label, Lang, Limit, Outcome, Puzzle, Solver, Stoppable, Words, words};
use serde::Serialize;
use std::collections::BTreeSet;
use std::io::{self, Write};

/// A column of a table: its name in CSV, and its heading in English and in Chinese.
pub struct Column(pub &'static str, pub &'static str, pub &'static str);

/// An answer, as the command line shows it. Its JSON is its `Serialize`.
pub trait Report: Serialize {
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
            Limit => Self::Stopped,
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
        rows: Vec::new(),
        assumed: Assumptions::default(),
        was_interrupted: false,
    };
    match (&cases.jobs[..], cases.layout) {
        ([job], Layout::One) => printer.only(job, &resources, question, console)?,
        (jobs, _) => printer.each(jobs, &resources, question, console)?,
    }
    if !printer.rows.is_empty() {
        let lang = (!output.csv).then_some(console.style.lang);
        let table = tabulate::<R>(&printer.rows, lang);
        console.stream(|out| match output.csv {
            true => table.write_csv(out),
            false => table.write_text(out),
        })?;
    }
    let assumed = printer.assumed.text(console.style);
    if !assumed.is_empty() {
        console.print_aside(&assumed)?;
    }
    if printer.was_interrupted {
        let left_out = words!(
            "Stopped on request: the other cases were not run.",
            "已按要求中断：其余情形没有运行。"
        );
        console.print_aside(&(console.style.say(left_out) + "\n"))?;
    }
    Ok(console.status)
}

struct Printer<'a> {
    output: &'a OutputArgs,
    layout: Layout,
    style: Style,
    /// Kept for the table, which comes last.
    rows: Vec<Row>,
    assumed: Assumptions,
    /// Whether Ctrl-C left some cases out.
    was_interrupted: bool,
}

/// An answer made ready to print, so that its puzzle need not be kept.
struct Ready {
    outcome: Outcome,
    shown: Shown,
    /// What was assumed, where the answer as shown does not say it.
    assumed: Vec<String>,
}

enum Shown {
    Text(Vec<u8>),
    Row(Row),
}

impl Stoppable for Ready {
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
                tabulate::<R>(&[Row::of(job, &puzzle, &report)], None).write_csv(out)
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

    fn each<R: Report>(
        &mut self,
        jobs: &[Job],
        resources: &Resources,
        question: impl Fn(&Solver, &Puzzle) -> Result<R, Error> + Sync,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let (as_json, as_lines, style) = (self.output.json, self.prints_lines(), self.style);
        let ask = |solver: &Solver, job: &Job| {
            let puzzle = job.compile(solver)?;
            let report = question(solver, &puzzle)?;
            let shown = if as_json {
                let mut line = Vec::new();
                json::write_line(&mut line, &report).expect("a vector takes any write");
                Shown::Text(line)
            } else if as_lines && let Some(summary) = report.summary(&puzzle, style) {
                Shown::Text((job.heading(style) + &summary).into())
            } else {
                Shown::Row(Row::of(job, &puzzle, &report))
            };
            let outcome = report.outcome();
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
        resources.solver().ask_each(jobs, ask, |job, fate| {
            resources.watch.clear();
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
                        Shown::Row(row) => self.rows.push(row),
                    }
                }
                Fate::Asked(Err(error)) => self.fail(job, &error, console)?,
                Fate::NotRun(limit) => return self.skip(job, limit, console),
            }
            console.flush()
        })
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
        if limit == Limit::Interrupt {
            self.was_interrupted = true;
        } else if self.output.json || self.prints_lines() && self.rows.is_empty() {
            job.print_not_run(limit, console)?;
        } else {
            self.rows.push(Row::empty(job, Some(Outcome::Limit)));
        }
        Ok(())
    }
}

struct Row {
    title: Option<String>,
    label: Label,
    /// `None` for bad input.
    outcome: Option<Outcome>,
    cells: Vec<String>,
}

impl Row {
    fn of(job: &Job, puzzle: &Puzzle, report: &impl Report) -> Self {
        Self {
            title: job.title.clone(),
            label: puzzle.label().clone(),
            outcome: Some(report.outcome()),
            cells: report.cells(puzzle),
        }
    }

    fn empty(job: &Job, outcome: Option<Outcome>) -> Self {
        Self {
            title: job.title.clone(),
            label: job.label(),
            outcome,
            cells: Vec::new(),
        }
    }
}

/// The rows under headings in `lang`, or without one under the names that JSON uses.
fn tabulate<R: Report>(rows: &[Row], lang: Option<Lang>) -> Table {
    let heading = |&Column(name, en, zh): &Column| match lang {
        None => name,
        Some(Lang::Zh) => zh,
        Some(_) => en,
    };
    let params: BTreeSet<&String> = rows.iter().flat_map(|r| r.label.params.keys()).collect();
    let titled = rows.iter().any(|row| row.title.is_some());
    let varied = rows.iter().any(|row| row.label.variant.is_some());
    let mut headings = vec![heading(&Column("puzzle", "puzzle", "谜题"))];
    headings.extend(titled.then(|| heading(&Column("case", "case", "题号"))));
    headings.push(heading(&Column("variant", "variant", "变体")));
    headings.extend(params.iter().map(|name| name.as_str()));
    headings.push(heading(&Column("outcome", "outcome", "结果")));
    headings.extend(R::COLUMNS.iter().map(heading));
    let has_rare = |row: &Row| {
        row.cells
            .iter()
            .skip(R::COLUMNS.len())
            .any(|it| !it.is_empty())
    };
    if rows.iter().any(has_rare) {
        headings.extend(R::RARE_COLUMNS.iter().map(heading));
    }
    let mut table = Table::new(headings);
    for row in rows {
        // A cell left empty in every row drops its column from the text.
        let mut cells = vec![lang.map_or(row.label.puzzle.clone(), |_| String::new())];
        cells.extend(titled.then(|| row.title.clone().unwrap_or_default()));
        let bare = lang
            .filter(|_| varied)
            .map(|lang| words!("(none)", "（无）").get(lang).into());
        cells.push(row.label.variant.clone().or(bare).unwrap_or_default());
        let value = |name: &&String| row.label.params.get(*name).map(i64::to_string);
        cells.extend(params.iter().map(|name| value(name).unwrap_or_default()));
        cells.push(match lang {
            None => row.outcome.map_or("error", Outcome::name).into(),
            Some(lang) => outcome_words(row.outcome).get(lang).into(),
        });
        cells.extend_from_slice(&row.cells);
        table.push(cells);
    }
    table
}

fn outcome_words(outcome: Option<Outcome>) -> Words {
    match outcome {
        None => words!("error", "输入有误"),
        Some(Outcome::Solved) => words!("solved", "有解"),
        Some(Outcome::Found) => words!("found", "已找到"),
        Some(Outcome::Unsolvable) => words!("unsolvable", "无解"),
        Some(Outcome::NoneInRange) => words!("none in range", "范围内无解"),
        Some(Outcome::Complete) => words!("complete", "已完成"),
        Some(Outcome::Valid) => words!("valid", "正确"),
        Some(Outcome::Illegal) => words!("illegal", "违规"),
        Some(Outcome::Unfinished) => words!("unfinished", "未完成"),
        Some(Outcome::Passed) => words!("passed", "通过"),
        Some(Outcome::Failed) => words!("failed", "失败"),
        Some(Outcome::Limit) => words!("stopped at a limit", "达到限制"),
    }
}
