//! Asks one question of every case of a run, and prints the answers as text, a table, CSV or JSON.

use super::args::{OutputArgs, ResourceArgs};
use super::batch::{self, Task};
use super::cases::{Cases, Job, Layout};
use super::console::{Console, Style};
use super::table::Table;
use super::{Ending, Failure, Status};
use crate::{Error, Label, Lang, Outcome, Puzzle, Solver};
use fewest_puzzle::{Words, words};
use serde::Serialize;
use std::collections::BTreeSet;

/// A column of a table: its name in CSV, and its heading in English and in Chinese.
pub struct Column(pub &'static str, pub &'static str, pub &'static str);

/// An answer, as the command line shows it. Its JSON is its `Serialize`.
pub trait Report: Serialize {
    /// What a table of several cases shows beside each one's outcome.
    const COLUMNS: &[Column];

    fn outcome(&self) -> Outcome;

    /// One for each of `COLUMNS`; empty where there is nothing to say.
    fn cells(&self, puzzle: &Puzzle) -> Vec<String>;

    /// The whole answer for people, when it is the only one.
    fn text(&self, puzzle: &Puzzle, style: Style) -> String;

    /// The answer in a line or two, for a long list of puzzles. Without it they make a table.
    fn summary(&self, _puzzle: &Puzzle, _style: Style) -> Option<String> {
        None
    }

    /// The CSV of an only answer, if it has more to give than one row.
    fn details(&self) -> Option<Table> {
        None
    }
}

impl From<Outcome> for Status {
    fn from(outcome: Outcome) -> Self {
        use Outcome::*;
        match outcome {
            Solved | Complete | Valid | Passed => Self::Answered,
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
    let asking = Asking {
        question,
        output,
        layout: cases.layout,
        style: console.style,
    };
    let resources = resources.start(console.style);
    let mut rows = Vec::new();
    let cut_short = batch::run(&asking, &cases.jobs, &resources, |job, result| {
        let status = result
            .as_ref()
            .map_or(Status::BadInput, |(outcome, _)| Status::from(*outcome));
        console.status = console.status.max(status);
        deliver(job, result, &asking, &mut rows, console)?;
        console.flush()
    })?;
    if !rows.is_empty() {
        let table = tabulate(
            &rows,
            R::COLUMNS,
            (!output.csv).then_some(console.style.lang),
        );
        console.print(&if output.csv {
            table.csv()
        } else {
            table.text()
        })?;
    }
    if !cut_short {
        return Ok(console.status);
    }
    let left_out = words!(
        "Stopped on request: the other cases were not run.",
        "已按要求中断：其余情形没有运行。"
    );
    console.print_aside(&(console.style.say(left_out) + "\n"))?;
    Ok(Status::Stopped)
}

/// Prints one case's result, or keeps it for the table.
fn deliver<Q>(
    job: &Job,
    result: Result<(Outcome, Shown), Error>,
    asking: &Asking<Q>,
    rows: &mut Vec<Row>,
    console: &mut Console,
) -> Result<(), Failure> {
    let (outcome, shown) = match result {
        Ok(answered) => answered,
        Err(error) => {
            job.print_error(&error, asking.layout, console)?;
            let tabular = asking.output.csv || asking.layout == Layout::Sweep;
            if tabular && !asking.output.json {
                rows.push(Row::new(job, job.label(), None, Vec::new()));
            }
            return Ok(());
        }
    };
    match shown {
        Shown::Text(text) => console.print(&text)?,
        Shown::Row(row) => rows.push(row),
    }
    if asking.output.csv && asking.layout == Layout::One && outcome == Outcome::Limit {
        let partial = words!(
            "Stopped at a limit: the table holds only what is proven.",
            "因达到限制而停止：表中只有已证明的部分。"
        );
        console.print_aside(&(console.style.say(partial) + "\n"))?;
    }
    Ok(())
}

struct Asking<'a, Q> {
    question: Q,
    output: &'a OutputArgs,
    layout: Layout,
    style: Style,
}

/// An answer made ready to print, so that its puzzle need not be kept.
enum Shown {
    Text(String),
    Row(Row),
}

struct Row {
    title: Option<String>,
    label: Label,
    /// `None` for bad input.
    outcome: Option<Outcome>,
    cells: Vec<String>,
}

impl Row {
    fn new(job: &Job, label: Label, outcome: Option<Outcome>, cells: Vec<String>) -> Self {
        Self {
            title: job.title.clone(),
            label,
            outcome,
            cells,
        }
    }
}

impl<R: Report, Q: Fn(&Solver, &Puzzle) -> Result<R, Error> + Sync> Task<Job> for Asking<'_, Q> {
    type Done = (Outcome, Shown);

    fn compile(&self, job: &Job) -> Result<Puzzle, Error> {
        job.compile()
    }

    fn ask(&self, solver: &Solver, job: &Job, puzzle: &Puzzle) -> Result<Self::Done, Error> {
        let report = (self.question)(solver, puzzle)?;
        let text = match self.layout {
            _ if self.output.json => Some(json_line(&report)),
            Layout::One if self.output.csv => report.details().map(|table| table.csv()),
            Layout::One => Some(report.text(puzzle, self.style)),
            Layout::Many if !self.output.csv => (report.summary(puzzle, self.style))
                .map(|summary| job.heading(self.style) + &summary),
            _ => None,
        };
        let outcome = report.outcome();
        let row = || {
            Row::new(
                job,
                puzzle.label().clone(),
                Some(outcome),
                report.cells(puzzle),
            )
        };
        Ok((outcome, text.map_or_else(|| Shown::Row(row()), Shown::Text)))
    }

    fn was_stopped((outcome, _): &Self::Done) -> bool {
        *outcome == Outcome::Limit
    }
}

fn json_line(report: &impl Serialize) -> String {
    serde_json::to_string(report).expect("answers hold only text, numbers and lists") + "\n"
}

/// The rows under headings in `lang`, or without one under the names that JSON uses.
fn tabulate(rows: &[Row], columns: &[Column], lang: Option<Lang>) -> Table {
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
    headings.extend(columns.iter().map(heading));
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
