//! The table of a run of several cases. Its columns depend on all its rows, so they are kept,
//! each as a short line of JSON.

use super::cases::Job;
use super::report::{Column, Report};
use super::table::{write_csv, write_text};
use crate::{Label, Lang, Outcome, Puzzle, Words, words};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

pub struct Row {
    title: Option<String>,
    label: Label,
    /// `None` for bad input.
    outcome: Option<Outcome>,
    cells: Vec<String>,
}

impl Row {
    pub fn of(job: &Job, puzzle: &Puzzle, report: &impl Report) -> Self {
        Self {
            title: job.title.clone(),
            label: puzzle.label().clone(),
            outcome: Some(report.outcome()),
            cells: report.cells(puzzle),
        }
    }

    pub fn empty(job: &Job, outcome: Option<Outcome>) -> Self {
        Self {
            title: job.title.clone(),
            label: job.label(),
            outcome,
            cells: Vec::new(),
        }
    }
}

/// A row's title, variant and parameters, then its cells from the outcome on.
#[derive(Serialize, Deserialize)]
struct Packed(
    Option<String>,
    Option<String>,
    BTreeMap<String, i64>,
    Vec<String>,
);

/// Rows about one puzzle file.
#[derive(Default)]
pub struct Rows {
    /// `None` for CSV, which has the names that JSON uses.
    lang: Option<Lang>,
    puzzle: String,
    params: BTreeSet<String>,
    has_titles: bool,
    has_variants: bool,
    /// How many cells after the outcome some row needs.
    filled: usize,
    packed: Vec<u8>,
}

impl Rows {
    pub fn new(lang: Option<Lang>) -> Self {
        Self {
            lang,
            ..Self::default()
        }
    }

    pub fn bytes(&self) -> usize {
        self.packed.len()
    }

    pub fn is_empty(&self) -> bool {
        self.packed.is_empty()
    }

    pub fn push(&mut self, row: Row) {
        let (label, mut cells) = (row.label, row.cells);
        self.puzzle = label.puzzle;
        self.params.extend(label.params.keys().cloned());
        self.has_titles |= row.title.is_some();
        self.has_variants |= label.variant.is_some();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        self.filled = self.filled.max(cells.len());
        let outcome = match self.lang {
            None => row.outcome.map_or("error", Outcome::name).into(),
            Some(lang) => outcome_words(row.outcome).get(lang).into(),
        };
        cells.insert(0, outcome);
        let packed = Packed(row.title, label.variant, label.params, cells);
        serde_json::to_writer(&mut self.packed, &packed).expect("a vector takes any write");
        self.packed.push(b'\n');
    }

    pub fn write<R: Report>(&self, out: &mut dyn Write) -> io::Result<()> {
        let headings = self.headings::<R>();
        let rows = self.packed.split_inclusive(|&byte| byte == b'\n');
        let rows = rows.map(|line| {
            let mut cells = self.cells(serde_json::from_slice(line).expect("it was packed here"));
            cells.resize(headings.len(), String::new());
            cells
        });
        match self.lang {
            None => write_csv(out, &headings, rows),
            Some(_) => write_text(out, &headings, rows),
        }
    }

    fn headings<R: Report>(&self) -> Vec<String> {
        let heading =
            |(name, words): &Column| self.lang.map_or(*name, |lang| words.get(lang)).to_owned();
        let mut headings = vec![heading(&("puzzle", Words::fixed("puzzle", "谜题")))];
        headings
            .extend((self.has_titles).then(|| heading(&("case", Words::fixed("case", "题号")))));
        headings.push(heading(&("variant", Words::fixed("variant", "变体"))));
        headings.extend(self.params.iter().cloned());
        headings.push(heading(&("outcome", Words::fixed("outcome", "结果"))));
        headings.extend(R::COLUMNS.iter().map(heading));
        if self.filled > R::COLUMNS.len() {
            headings.extend(R::RARE_COLUMNS.iter().map(heading));
        }
        headings
    }

    fn cells(&self, Packed(title, variant, params, rest): Packed) -> Vec<String> {
        // A cell left empty in every row drops its column from the text.
        let mut cells = vec![self.lang.map_or(self.puzzle.clone(), |_| String::new())];
        cells.extend(self.has_titles.then(|| title.unwrap_or_default()));
        let bare = self.lang.filter(|_| self.has_variants);
        let bare = || bare.map(|lang| words!("(none)", "（无）").get(lang).into());
        cells.push(variant.or_else(bare).unwrap_or_default());
        let value = |name| params.get(name).map(i64::to_string).unwrap_or_default();
        cells.extend(self.params.iter().map(value));
        cells.extend(rest);
        cells
    }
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
        Some(Outcome::Uncover) => words!("to uncover", "待翻开"),
        Some(Outcome::Limit) => words!("stopped at a limit", "达到限制"),
    }
}
