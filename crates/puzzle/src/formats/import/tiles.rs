//! Files of sliding tiles: a puzzle on each line, or as a grid of lines.

use super::tile_fields::{List, Record, fields, rows};
use super::tile_labels::{GoalLabel, Placed, labelled, split_at_labels, with_labelled_goals};
use super::tray::{Size, TileGoal, Tray};
use super::{Blank, Import, Level, Line, TilePuzzle, check_cells};
use crate::language::error::Result;
use crate::language::file::plain_form;
use crate::{Error, words};

/// What a heading may call a column of a table.
const COLUMNS: [&str; 9] = [
    "start", "state", "board", "tiles", "puzzle", "position", "initial", "goal", "moves",
];

/// A file's paragraphs of puzzles, without what only describes them.
struct Body<'a> {
    paragraphs: Vec<Vec<Line<'a>>>,
    /// The last heading above the first puzzle, which may name the columns.
    heading: Option<Line<'a>>,
    goal_labels: Vec<GoalLabel>,
}

impl<'a> Body<'a> {
    fn of(lines: &[Line<'a>]) -> Self {
        let (mut bare, mut goal_labels) = (Vec::new(), Vec::new());
        for parts in lines.iter().map(|&line| split_at_labels(line)) {
            let is_inline = parts.len() > 1;
            for part in parts {
                match labelled(part) {
                    // What stands before the first label, such as an id, is no puzzle.
                    None if is_inline && rows(part).is_err() && is_heading(part) => {}
                    None => bare.push(without_index(part)),
                    Some((is_goal, rest)) => {
                        let end = rest.start;
                        goal_labels.extend(is_goal.then_some(GoalLabel { end, is_inline }));
                        // A label begins a paragraph.
                        bare.extend([rest.part(&rest.text[..0]), rest]);
                    }
                }
            }
        }
        let (mut paragraphs, mut heading) = (Vec::new(), None);
        for mut lines in Line::paragraphs(&bare) {
            // A line of nothing but brackets or rules is decoration.
            lines.retain(|line| {
                line.text.contains(char::is_alphanumeric) || line.text.trim() == "."
            });
            let mut last = heading;
            let is_next = |line: &&Line<'a>| {
                is_heading(**line) && !line.is_row_under(last.replace(**line), &COLUMNS)
            };
            let count = lines.iter().take_while(is_next).count();
            let last = lines.drain(..count).next_back();
            heading = last.filter(|_| paragraphs.is_empty()).or(heading);
            paragraphs.extend((!lines.is_empty()).then_some(lines));
        }
        Self {
            paragraphs,
            heading,
            goal_labels,
        }
    }

    fn lines(&self) -> impl Iterator<Item = Line<'a>> + Clone {
        self.paragraphs.iter().flatten().copied()
    }
}

fn digit_runs(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c| !plain_form(c).is_ascii_digit());
    runs.filter(|run| !run.is_empty())
}

/// Without a first `1.`, `1)` or `#1`, which is no tile and no comment.
fn without_index(line: Line) -> Line {
    let Some((first, rest)) = line.text.trim_start().split_once(char::is_whitespace) else {
        return line;
    };
    let rest = line.part(rest);
    let is_number = |text: &str| text.parse::<usize>().is_ok();
    let closes = |c| matches!(plain_form(c), '.' | ')');
    let holds_puzzle = || {
        let numbers = rows(rest.uncommented()).unwrap_or_default().concat();
        numbers.len() >= 4 && numbers.contains(&0)
    };
    let number = first.strip_suffix(closes).or(first.strip_prefix('#'));
    match number.map(|number| number.trim_end_matches(':')) {
        Some(number) if is_number(number) && holds_puzzle() => rest,
        _ => line,
    }
}

/// Whether a line is a title or names columns: it begins with a word, and has too few numbers
/// to be a puzzle with a slip in it.
fn is_heading(line: Line) -> bool {
    let text = line.text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let words = text.split(|c: char| c.is_whitespace() || ",;[](){}\"/|".contains(c));
    let numbers = words.filter(|word| word.parse::<usize>().is_ok()).count();
    text.starts_with(|c: char| c.is_alphabetic() && !matches!(c, 'x' | 'X'))
        && numbers < 3
        && digit_runs(text).all(|run| run.len() < 6)
        && digit_runs(text).filter(|run| run.len() == 3).count() < 2
        && rows(line)
            .and_then(|rows| Tray::from_rows(&rows, None))
            .is_err()
}

pub(super) fn resembles(lines: &[Line]) -> bool {
    let body = Body::of(lines);
    let has_tiles = |line: Line| {
        let numbers = rows(line).map(|rows| rows.concat().len());
        line.text.contains(char::is_numeric) && numbers.is_ok_and(|count| count > 1)
    };
    2 * body.lines().filter(|&line| has_tiles(line)).count() >= body.lines().count().max(1)
}

/// Whether half the lines have many digits, whatever else they have.
pub(super) fn faintly_resembles(lines: &[Line]) -> bool {
    let body = Body::of(lines);
    let is_numeric = |line: &Line| {
        let digits: usize = digit_runs(line.text).map(str::len).sum();
        digits >= 8 || digit_runs(line.text).count() >= 2 && 3 * digits >= line.text.len()
    };
    2 * body.lines().filter(is_numeric).count() >= body.lines().count().max(1)
}

/// A sliding-tile line of this many rows and columns, as the text of a board's position.
pub(crate) fn as_position(text: &str, size: Size) -> Option<String> {
    let line = without_index(Line { text, start: 0 });
    let list = List::settle([line].into_iter(), None, Some(size));
    Some(list.read(line).ok()?.start.text())
}

fn read_goal(text: &str) -> Result<TileGoal> {
    if ["spiral", "snail", "螺旋"].contains(&&*text.trim().to_lowercase()) {
        return Ok(TileGoal::Spiral);
    }
    let lines = Line::all(text.trim()).into_iter().map(rows);
    let rows = lines.collect::<Result<Vec<_>>>().map(|rows| rows.concat());
    let is_sound = |rows: &Vec<Vec<usize>>| Tray::new(&rows.concat(), 1).is_ok();
    let rows = rows.ok().filter(is_sound).ok_or_else(|| {
        let cause = words!("`{text}` is not a goal", "`{text}` 不是一个目标");
        Error::new(cause).hint(words!(
            "write `spiral`, or every tile once and 0 for the gap, as in 123/804/765",
            "请写 `spiral`（螺旋），或把每一块各写一次、空位写 0，如 123/804/765"
        ))
    })?;
    Ok(TileGoal::Position(rows))
}

/// The size that a line such as `3`, `4 4` or `3x4` gives to the `rest` of the lines.
fn stated_size(line: Line, rest: &[Line]) -> Option<Option<Size>> {
    let sides = line
        .text
        .split(|c: char| c.is_whitespace() || ",;xX×*".contains(c));
    let sides = sides
        .filter(|side| !side.is_empty())
        .map(str::parse::<usize>);
    let next = *rest.first()?;
    let width = rows(next).map_or_else(|_| fields(next).len(), |rows| rows.concat().len());
    match sides.collect::<Result<Vec<_>, _>>().ok()?[..] {
        // One number is the side of a square, or how many puzzles follow.
        [side] => (side == rest.len() && width > 1
            || side > 1 && (side == width || side.checked_pow(2) == Some(width)))
        .then_some(None),
        [a @ 2..=100, b @ 2..=100] if width >= a * b => Some(Some((a, b))),
        [a @ 2..=100, b @ 2..=100] => {
            let fits = |(rows, columns): Size| width == columns && rest.len().is_multiple_of(rows);
            [(a, b), (b, a)]
                .into_iter()
                .find(|&size| fits(size))
                .map(Some)
        }
        _ => None,
    }
}

pub(super) fn read(lines: &[Line], import: &Import, goal: Option<&str>) -> Result<Vec<Level>> {
    let asked = goal.map(read_goal).transpose()?;
    let asked = asked.or(import.blank.map(TileGoal::InOrder));
    let mut size = import.size.or(match &asked {
        Some(TileGoal::Position(rows)) if rows.len() > 1 => Some((rows.len(), rows[0].len())),
        _ => None,
    });
    let mut body = Body::of(lines);
    for index in 0..body.paragraphs.len() {
        let (first, rest) = body.paragraphs[index].split_at(1);
        let next = body.paragraphs.get(index + 1).filter(|_| rest.is_empty());

        if let Some(stated) = stated_size(first[0], next.map_or(rest, |next| next))
            && (rest.is_empty() || grid(&body.paragraphs[index], None).is_err())
        {
            // Grids show their own shape, and those of one file may differ.
            size = size
                .or(stated.filter(|_| body.paragraphs.len() <= 1 + usize::from(rest.is_empty())));
            body.paragraphs[index].remove(0);
        }
    }
    let list = List::settle(body.lines(), body.heading, size);
    let mut records = Vec::new();
    for lines in &body.paragraphs {
        let (mut first, mut is_list) = (0, false);
        while first < lines.len() {
            let is_record = |at: usize| list.read(lines[first + at]).is_ok();
            let listed = is_list.then(|| list.read(lines[first]).ok()).flatten();
            let height = match listed {
                Some(_) => 1,
                None if list.is_row(lines[first]) => 1,
                None => next_height(&lines[first..], first == 0, size, is_record),
            };
            is_list = height == 1;
            let record = match height {
                1 => listed.map_or_else(|| list.read(lines[first]), Ok),
                _ => grid(&lines[first..first + height], size).map(Record::from),
            };
            let span = Line::span(&lines[first..first + height]);
            records.push((span, record));
            first += height;
        }
    }
    let convert = |record: Record| {
        let is_given = asked.is_some() || record.goal.is_some();
        let goal = match (&asked, record.goal) {
            (Some(asked), _) => asked.on(&record.start)?,
            (None, Some(own)) if own.size() == record.start.size() => own,
            (None, Some(_)) => return Err(goal_of_other_size()),
            (None, None) => record.start.in_order(Blank::Last),
        };
        let start = record.start;
        Ok(TilePuzzle { start, goal }.convert(is_given, record.length))
    };
    let level = |(span, record): Placed| Level::new(span, record.and_then(convert));
    Ok(with_labelled_goals(records, &body.goal_labels)
        .into_iter()
        .map(level)
        .collect())
}

fn goal_of_other_size() -> Error {
    let cause = words!(
        "the goal is not of the start's size",
        "目标与起始局面的大小不同"
    );
    Error::new(cause).hint(words!("give both the same tiles", "两者的数字应当相同"))
}

fn grid(lines: &[Line], size: Option<Size>) -> Result<Tray> {
    check_cells(lines.len())?;
    let rows = lines
        .iter()
        .map(|&line| rows(line))
        .collect::<Result<Vec<_>>>()?;
    Tray::from_rows(&rows.concat(), size)
}

/// How many lines the puzzle takes that `lines` begin with, even if it is spoilt.
fn next_height(
    lines: &[Line],
    opens_paragraph: bool,
    size: Option<Size>,
    is_record: impl Fn(usize) -> bool,
) -> usize {
    let width = match rows(lines[0]) {
        Ok(rows) if rows.len() == 1 => rows[0].len(),
        _ => return 1,
    };
    let square = size.map_or(width, |(rows, _)| rows).clamp(1, lines.len());
    // Only the whole of a paragraph can show a shape that is neither square nor given.
    let heights = opens_paragraph.then_some(lines.len()).into_iter();
    let mut heights = heights.chain([square]);
    if let Some(height) = heights.find(|&height| grid(&lines[..height], size).is_ok()) {
        return height;
    }
    let is_row = size.map_or(width < 6 || width == lines.len(), |(rows, columns)| {
        width < rows.saturating_mul(columns) && width <= rows.max(columns)
    });
    // Among whole puzzles, a bad line is one too.
    match is_row && !(0..square).any(is_record) {
        false => 1,
        true if lines.len() < 2 * square => lines.len(),
        true => square,
    }
}
