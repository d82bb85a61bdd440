//! A line of sliding tiles, and which of its fields the tiles are.
//!
//! In `9 8 6 7 2 5 4 3 0 1` they could be all ten numbers, or the last nine. One line often cannot
//! tell, so the lines of a list vote on a [`Form`], and all are read in the one that wins.

use super::Line;
use super::lines::count;
use super::tray::{Size, Tray};
use crate::formats::games::is_gap;
use crate::language::error::Result;
use crate::language::file::plain_form;
use crate::{Error, words};
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

/// The most fields that may stand before the tiles.
const MOST_BEFORE: usize = 8;
/// A form that fits this many lines has won.
const ENOUGH_VOTES: usize = 100;
/// What a heading calls the column of shortest lengths, and that of goals.
const LENGTH_WORDS: [&str; 9] = [
    "length", "moves", "optimal", "shortest", "cost", "steps", "depth", "distance", "步数",
];
const GOAL_WORDS: [&str; 4] = ["goal", "target", "final", "目标"];

/// The number of a tile, or 0 for any sign of the gap.
fn tile(word: &str, radix: u32) -> Option<usize> {
    let plain: Cow<str> = match word.is_ascii() {
        true => word.into(),
        false => word.chars().map(plain_form).collect(),
    };
    match &*plain {
        "*" | "x" | "X" => Some(0),
        sign if is_gap(sign) => Some(0),
        _ => usize::from_str_radix(&plain, radix).ok(),
    }
}

/// The numbers of a line, in rows where `/`, `;`, `|` or brackets divide it.
pub(super) fn rows(line: Line) -> Result<Vec<Vec<usize>>> {
    let parts_words = |c| {
        matches!(
            plain_form(c),
            ' ' | ',' | '[' | '(' | '{' | '"' | '\'' | ':'
        )
    };
    let parts = line
        .text
        .split(|c| matches!(plain_form(c), '/' | ';' | '|' | ']' | ')' | '}'));
    let parts =
        parts.map(|part| Vec::from_iter(part.split(parts_words).filter(|word| !word.is_empty())));
    let parts: Vec<Vec<&str>> = parts.filter(|words| !words.is_empty()).collect();
    // A spreadsheet puts `;` between single numbers, which make one row.
    let is_flat = line.text.contains(';') && parts.iter().all(|words| words.len() == 1);
    let parts = if is_flat { vec![parts.concat()] } else { parts };
    let is_packed = parts.iter().all(|words| words.len() == 1);
    let number = |word: &str, radix| tile(word, radix).ok_or_else(|| not_a_tile(line.part(word)));
    let row = |words: &Vec<&str>| match words[..] {
        [word] if is_packed => word
            .split_inclusive(|_| true)
            .map(|digit| number(digit, 16))
            .collect(),
        _ => words.iter().map(|word| number(word, 10)).collect(),
    };
    parts.iter().map(row).collect()
}

/// The [`cells`] of a line that are not empty.
pub(super) fn fields(line: Line) -> Vec<Line> {
    let mut cells = cells(line);
    cells.retain(|cell| !cell.text.is_empty());
    cells
}

/// The parts of a line between separators that stand outside all quotes and brackets. Spaces
/// separate only where nothing stronger does.
fn cells(line: Line) -> Vec<Line> {
    let (mut depth, mut is_quoted) = (0usize, false);
    let (mut strong, mut weak) = (Vec::new(), Vec::new());
    for (at, c) in line.text.char_indices() {
        let cut = at..at + c.len_utf8();
        match plain_form(c) {
            '"' => is_quoted = !is_quoted,
            '[' | '(' | '{' => depth += 1,
            ']' | ')' | '}' => depth = depth.saturating_sub(1),
            _ if depth > 0 || is_quoted => {}
            ',' | ';' => strong.push(cut),
            ' ' if c == '\t' => strong.push(cut),
            ' ' | ':' => weak.push(cut),
            _ => {}
        }
    }
    let is_table = !strong.is_empty();
    let cuts = if is_table { strong } else { weak };
    let starts = [0].into_iter().chain(cuts.iter().map(|cut| cut.end));
    let ends = cuts.iter().map(|cut| cut.start).chain([line.text.len()]);
    let parts = starts.zip(ends).map(|(start, end)| &line.text[start..end]);
    let parts = parts.map(|part| part.trim().trim_matches('"'));
    let parts = parts.filter(|part| is_table || !part.is_empty());
    parts.map(|part| line.part(part)).collect()
}

/// Where a line's tiles are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// This field holds them all.
    Field(usize),
    /// One in each field, from this one.
    Spread(usize),
}

/// One line of a list, read.
#[derive(Clone)]
pub(super) struct Record {
    pub start: Tray,
    pub goal: Option<Tray>,
    /// The length of a shortest solution, where the line states one.
    pub length: Option<i64>,
}

impl From<Tray> for Record {
    fn from(start: Tray) -> Self {
        let (goal, length) = (None, None);
        Self {
            start,
            goal,
            length,
        }
    }
}

/// The forms of a file's lines.
pub(super) struct List {
    size: Option<Size>,
    /// For each number of fields, the forms that fit the most lines.
    forms: HashMap<usize, Vec<Form>>,
    /// In small letters.
    headings: Vec<String>,
    /// The column that the heading gives to goals.
    goals: Option<usize>,
}

impl List {
    pub fn settle<'a>(
        lines: impl Iterator<Item = Line<'a>> + Clone,
        heading: Option<Line>,
        size: Option<Size>,
    ) -> Self {
        let headings = heading.map(cells).unwrap_or_default();
        let mut list = Self {
            size,
            forms: HashMap::new(),
            headings: (headings.iter().map(|name| name.text.to_lowercase())).collect(),
            goals: None,
        };
        // A column such as `target` may as well hold a number of moves or a time.
        let holds_positions = |&at: &usize| {
            let is_position = |cell: &Line| rows(*cell).is_ok_and(|rows| rows.concat().len() >= 4);
            list.headings[at] == "goal"
                || (lines.clone().take(ENOUGH_VOTES))
                    .any(|line| cells(line).get(at).is_some_and(is_position))
        };
        let is_length = |&at: &usize| list.is_headed(at, &LENGTH_WORDS);
        let named = (0..list.headings.len()).filter(|&at| list.is_headed(at, &GOAL_WORDS));
        let goals = Vec::from_iter(named.filter(|at| !is_length(at)).filter(holds_positions));
        list.goals = goals
            .first()
            .copied()
            .filter(|_| goals.len() == 1 && list.headings.len() > 1);
        let mut votes: HashMap<usize, BTreeMap<Form, usize>> = HashMap::new();
        for line in lines {
            let fields = list.fields(line);
            let cast = votes
                .get(&fields.len())
                .and_then(|tally| tally.values().max());
            if cast.is_some_and(|&votes| votes >= ENOUGH_VOTES) {
                continue;
            }
            // These may be a whole puzzle that is not square, or that lacks a tile.
            if size.is_none() && fields.len() != list.headings.len() && are_distinct_tiles(&fields)
            {
                continue;
            }
            let places =
                (0..fields.len().min(MOST_BEFORE + 1)).filter(|&at| Some(at) != list.goals);
            let forms = places.flat_map(|at| [Form::Field(at), Form::Spread(at)]);
            for form in forms.filter(|&form| list.tray(&fields, form).is_ok()) {
                let tally = votes.entry(fields.len()).or_default();
                *tally.entry(form).or_default() += 1;
            }
        }
        for (count, tally) in votes {
            let most = tally.values().copied().max();
            // A second column of positions is never outvoted: it may be the start, with slips in it.
            let is_position = |form: &Form| matches!(form, Form::Field(_));
            let leads_as_position =
                (tally.iter()).any(|(form, &votes)| is_position(form) && Some(votes) == most);
            let winners = (tally.into_iter()).filter(|(form, votes)| {
                Some(*votes) == most || leads_as_position && is_position(form)
            });
            let winners = winners.map(|(form, _)| form).collect();
            list.forms.insert(count, winners);
        }
        list
    }

    /// Whether a line is a row of a table that has two columns of positions, if only a spoilt row.
    pub fn is_row(&self, line: Line) -> bool {
        let forms = self.forms.get(&self.fields(line).len());
        self.goals.is_some()
            || matches!(
                forms.map(|forms| &forms[..]),
                Some([Form::Field(_), Form::Field(_), ..])
            )
    }

    /// The fields of a line. In a row of the table, empty ones keep their places.
    fn fields<'a>(&self, line: Line<'a>) -> Vec<Line<'a>> {
        let cells = cells(line);
        match cells.len() == self.headings.len() {
            true => cells,
            false => fields(line),
        }
    }

    /// How many fields the tiles take.
    fn width(&self, fields: &[Line], form: Form) -> usize {
        match (form, self.size) {
            (Form::Field(_), _) => 1,
            (_, Some((rows, columns))) => rows.saturating_mul(columns),
            (_, None) => {
                let numbers = fields.iter().filter(|field| tile(field.text, 10).is_some());
                numbers.count().isqrt().pow(2)
            }
        }
    }

    fn tray(&self, fields: &[Line], form: Form) -> Result<Tray> {
        let (Form::Field(first) | Form::Spread(first)) = form;
        let tiles = fields[first..].iter().take(self.width(fields, form));
        let rows = match form {
            Form::Field(_) => {
                rows(fields[first]).map_err(|error| explained(error, fields[first]))?
            }
            Form::Spread(_) => {
                let number = |field: &Line| tile(field.text, 10).ok_or_else(|| not_a_tile(*field));
                vec![tiles.map(number).collect::<Result<_>>()?]
            }
        };
        let tray =
            Tray::from_rows(&rows, self.size).map_err(|error| explained(error, fields[first]))?;
        // Beside other fields, a count such as 1234 or 2031 would pass for a puzzle.
        let least = match form {
            Form::Field(_) if self.size.is_none() && rows.len() == 1 => 9,
            Form::Field(_) => 4,
            Form::Spread(_) => self.width(fields, form),
        };
        let tiles = rows.concat();
        if tiles.len() >= least && tiles.contains(&0) {
            return Ok(tray);
        }
        let cause = words!("this line has no gap", "这一行里没有空位");
        Err(Error::new(cause).hint(words!("write 0 for the gap", "空位请写 0")))
    }

    fn is_headed(&self, column: usize, words: &[&str]) -> bool {
        words
            .iter()
            .any(|word| self.headings[column].contains(word))
    }

    /// The field with the length of a shortest solution, for tiles that end before `after`.
    fn length(&self, fields: &[Line], after: usize) -> Option<i64> {
        let is_named =
            |&at: &usize| self.is_headed(at, &LENGTH_WORDS) || self.headings[at] == "par";
        let mut named = (0..self.headings.len()).filter(is_named);
        let column = match self.headings.len() == fields.len() {
            true => named.next().filter(|_| named.next().is_none()),
            false => (after + 1 == fields.len()).then_some(after),
        };
        count(fields[column?].text)
    }

    /// A tray in the shape that its row states, as `3x4` under `size` or in two columns.
    fn shaped(&self, tray: Tray, fields: &[Line]) -> Result<Tray> {
        let under = |names: &[&str]| {
            let column = self
                .headings
                .iter()
                .position(|heading| names.contains(&heading.as_str()));
            Some(
                fields
                    .get(column?)
                    .filter(|_| fields.len() == self.headings.len())?
                    .text,
            )
        };
        let together =
            under(&["size", "shape"]).and_then(|size| size.split_once(['x', 'X', '×', '*']));
        let sides =
            together.or(under(&["rows", "height"]).zip(under(&["cols", "columns", "width"])));
        let side = |text: &str| usize::try_from(count(text.trim())?).ok();
        match sides.and_then(|(rows, columns)| side(rows).zip(side(columns))) {
            Some(size) => tray.reshaped(size),
            None => Ok(tray),
        }
    }

    pub fn read(&self, line: Line) -> Result<Record> {
        let whole = rows(line).and_then(|rows| Tray::from_rows(&rows, self.size));
        let fields = self.fields(line);
        let has_goal =
            |&at: &usize| fields.len() == self.headings.len() && !fields[at].text.is_empty();
        if self.goals.is_some_and(|at| !has_goal(&at)) {
            return Err(no_goal());
        } else if whole.is_ok() && self.goals.is_none() {
            return whole.map(Record::from);
        }
        let form = match self.forms.get(&fields.len()).map_or(&[][..], |forms| forms) {
            [form] => *form,
            [Form::Field(_), Form::Field(_), ..] => return Err(two_positions()),
            // No row has a sound start. What is wrong with the longest field is the likely cause.
            _ if self.goals.is_some() => {
                let others = (0..fields.len()).filter(|&at| Some(at) != self.goals);
                Form::Field(others.max_by_key(|&at| fields[at].text.len()).unwrap_or(0))
            }
            _ => return whole.map(Record::from),
        };
        let (Form::Field(first) | Form::Spread(first)) = form;
        let start = self.shaped(self.tray(&fields, form)?, &fields)?;
        let goal = self
            .goals
            .map(|at| match fields[at].text.eq_ignore_ascii_case("spiral") {
                true => Ok(start.spiral()),
                false => self.shaped(self.tray(&fields, Form::Field(at))?, &fields),
            });
        Ok(Record {
            goal: goal.transpose()?,
            start,
            length: self.length(&fields, first + self.width(&fields, form)),
        })
    }
}

/// Points at the field, and names the likely cause where a spreadsheet has taken it for a number.
fn explained(error: Error, field: Line) -> Error {
    let error = error.at(Line::span(&[field]));
    let is_whole = field.text.bytes().all(|byte| byte.is_ascii_digit());
    let hint = match field.text.parse::<f64>() {
        Ok(_) if is_whole && field.text.len() == 8 && !field.text.contains('0') => words!(
            "the 0 for the gap is missing; a spreadsheet drops it from the front of a number, unless the column is text",
            "缺少表示空位的 0；电子表格会去掉数字开头的 0，除非把这一列设为文本"
        ),
        Ok(number) if !is_whole && number > 1e6 => words!(
            "a spreadsheet has rewritten these tiles as a number: make the column text",
            "电子表格把这些数字块改写成了一个数：请把这一列设为文本"
        ),
        _ => return error,
    };
    error.hint(hint)
}

fn no_goal() -> Error {
    let cause = words!(
        "the table has a column of goals, and this row has nothing in it",
        "表里有一列是目标，而这一行没有填"
    );
    Error::new(cause).hint(words!(
        "give every row a cell under each heading",
        "每一行在每个表头下面都要有一格"
    ))
}

/// Whether the fields are different numbers, none larger than their count.
fn are_distinct_tiles(fields: &[Line]) -> bool {
    let mut seen = vec![false; fields.len() + 1];
    fields.iter().all(|field| {
        let seen = tile(field.text, 10).and_then(|tile| seen.get_mut(tile));
        seen.is_some_and(|seen| !std::mem::replace(seen, true))
    })
}

fn not_a_tile(word: Line) -> Error {
    let text = word.text;
    let cause = words!("`{text}` is not a tile", "`{text}` 不是一块数字");
    Error::new(cause).at(Line::span(&[word])).hint(words!(
        "tiles are numbers, with 0 for the gap",
        "每一块用数字表示，空位写 0"
    ))
}

fn two_positions() -> Error {
    let cause = words!("this line holds two positions", "这一行里有两个局面");
    Error::new(cause).hint(words!(
        "if one is the goal, add a first line that heads its column `goal`",
        "如果其中一个是目标，请加一行表头，把那一列命名为 `goal`"
    ))
}
