//! Sokoban collections as plain text: finding the levels among titles, comments and solutions.
//!
//! Whatever may be a level is taken for one, so that a spoilt level is an error and not a comment.

use super::sokoban::{self, FLOOR, WALL, gym_row, is_board_sign, sign};
use super::{Level, Line};
use crate::language::file::plain_form;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    /// A row of a level.
    Row,
    /// A row if it touches one: it has no `#`, or it has signs that are not Sokoban's.
    Doubtful,
    /// Nothing but `-` or `_`: an empty row, or a rule between levels.
    Rule,
    /// Neither words nor a row. A block of these may be a level in other signs.
    Signs,
    /// A row in the signs of reasoning-gym.
    Gym,
    Text,
}

/// Whether a line begins and ends with a wall, as every row of a level does.
fn is_walled(line: &str) -> bool {
    let cells = line.trim_matches(|c: char| sign(c) == Some(FLOOR) || "|()".contains(c));
    let cells = cells
        .trim_start_matches(|c: char| sign(c) == Some(FLOOR) || c.is_ascii_digit() || c == '(');
    let cells = match cells.trim_end_matches(|c: char| c.is_ascii_digit()) {
        // A count at the very end belonged to floor that is trimmed away.
        shorter if line.trim_end().ends_with(['-', '_', '|']) => shorter,
        _ => cells,
    };
    let is_wall = |c: char| matches!(sign(c), Some(WALL | b'*'));
    cells.starts_with(is_wall) && cells.ends_with(is_wall)
}

fn has_sign(text: &str, signs: &[u8]) -> bool {
    text.contains(|c| sign(c).is_some_and(|sign| signs.contains(&sign)))
}

/// Whether it has a word: three letters that are not all the same, or a letter outside ASCII.
fn has_word(text: &str) -> bool {
    let is_word = |run: &str| {
        !run.is_ascii() || run.len() >= 3 && run.bytes().any(|byte| byte != run.as_bytes()[0])
    };
    text.split(|c: char| !c.is_alphabetic()).any(is_word)
}

fn sort_of(line: &Line) -> Sort {
    let text = line.text.trim();
    let is_wall = |c| plain_form(c) == '#';
    if text.chars().all(is_board_sign) && is_walled(line.text) {
        if text.contains(is_wall) {
            return Sort::Row;
        } else if text.contains(['*', '＊']) {
            return Sort::Doubtful;
        }
    }
    if gym_row(text).is_some() {
        return Sort::Gym;
    }
    let is_prose = has_word(text) || text.contains(':');
    if text.is_empty() || text.starts_with(';') {
        Sort::Text
    } else if text.contains("#|") && text.contains('$') {
        // A whole level in one line, with words beside it.
        Sort::Row
    } else if text.starts_with(is_wall) && (!is_prose || text.contains('$')) {
        Sort::Doubtful
    } else if text.chars().all(|c| sign(c) == Some(FLOOR)) {
        Sort::Rule
    } else if is_prose {
        Sort::Text
    } else if text.ends_with(is_wall) {
        Sort::Doubtful
    } else {
        Sort::Signs
    }
}

/// The sort of each line. What stands between `Comment:` and `Comment-End:` is text, unless another
/// `Comment:` comes between them.
fn sorts(lines: &[Line]) -> Vec<Sort> {
    let mut sorts: Vec<Sort> = lines.iter().map(sort_of).collect();
    let mut opening = None;
    for (index, line) in lines.iter().enumerate() {
        let word = line.text.trim().trim_end_matches(':').to_ascii_lowercase();
        match &*word {
            "comment" => opening = Some(index),
            "comment-end" | "comment_end" => {
                sorts[opening.take().unwrap_or(index)..index].fill(Sort::Text);
            }
            _ if word.starts_with("comment:") => opening = None,
            _ => {}
        }
    }
    sorts
}

/// The longest runs of lines whose sort is one of `wanted`.
fn runs<'a>(sorts: &'a [Sort], wanted: &'a [Sort]) -> impl Iterator<Item = Range<usize>> + 'a {
    let chunks = sorts.chunk_by(|a, b| wanted.contains(a) == wanted.contains(b));
    let ranges = chunks.scan(0, |start, chunk| {
        *start += chunk.len();
        Some(*start - chunk.len()..*start)
    });
    ranges.filter(|range| wanted.contains(&sorts[range.start]))
}

/// The lines of each level.
fn find_levels(lines: &[Line]) -> Vec<Range<usize>> {
    let sorts = sorts(lines);
    let has = |rows: &Range<usize>, signs: &[u8]| {
        (lines[rows.clone()].iter()).any(|line| has_sign(line.text, signs))
    };
    let mut levels: Vec<Range<usize>> = Vec::new();
    for mut rows in runs(&sorts, &[Sort::Row, Sort::Doubtful]) {
        // A `# 12` above or below a level is its title.
        let is_title = |&index: &usize| {
            let text = lines[index].text;
            sorts[index] != Sort::Row
                && !is_walled(text)
                && !has_sign(text, b"@$")
                && !text.starts_with('>')
        };
        rows.start += rows.clone().take_while(is_title).count();
        rows.end -= rows.clone().rev().take_while(is_title).count();
        if !sorts[rows.clone()].contains(&Sort::Row) && !has(&rows, b"$") {
            continue;
        }
        // One level may be in two parts with an empty row between, but has only one player.
        match levels.last_mut() {
            Some(last)
                if last.end + 1 == rows.start
                    && sorts[last.end] == Sort::Rule
                    && has(last, b"@+") != has(&rows, b"@+")
                    && !(has(last, b"$") && has(&rows, b"$")) =>
            {
                last.end = rows.end;
            }
            _ => levels.push(rows),
        }
    }
    // Lines of nothing but `#` are a banner, and so is a number in a frame.
    let is_content =
        |c: char| !matches!(sign(c), Some(WALL | FLOOR)) && !"0123456789|()".contains(c);
    levels.retain(|rows| {
        let mut drawn = lines[rows.clone()].iter();
        let is_drawn = sorts[rows.clone()].contains(&Sort::Row) || rows.len() >= 3;
        is_drawn && drawn.any(|line| line.text.contains(is_content))
    });
    let is_foreign = |rows: &Range<usize>| rows.len() >= 3 && has(rows, b"@+") && has(rows, b"$*");
    levels.extend(runs(&sorts, &[Sort::Signs]).filter(is_foreign));
    levels.extend(runs(&sorts, &[Sort::Gym]).filter(|rows| rows.len() >= 3 && has(rows, b"@$")));
    levels.sort_by_key(|rows| rows.start);
    levels
}

/// Whether some row has a player or a box.
pub(super) fn resembles(lines: &[Line]) -> bool {
    let has_piece = |line: &Line| match sort_of(line) {
        Sort::Row => has_sign(line.text, b"@+$"),
        Sort::Gym => has_sign(line.text, b"@$"),
        _ => false,
    };
    lines.iter().any(has_piece)
}

/// Whether something is drawn like a level, if only a spoilt one.
pub(super) fn faintly_resembles(lines: &[Line]) -> bool {
    find_levels(lines).iter().any(|rows| rows.len() >= 3)
}

pub(super) fn read(lines: &[Line]) -> Vec<Level> {
    let found = find_levels(lines);
    let level = |(index, rows): (usize, &Range<usize>)| {
        let previous = index.checked_sub(1).map(|index| found[index].end);
        let next = found.get(index + 1).map_or(lines.len(), |rows| rows.start);
        let title = title(
            &lines[previous.unwrap_or(0)..rows.start],
            previous.is_some(),
            &lines[rows.end..next],
        );
        let rows = &lines[rows.clone()];
        Level::new(Line::span(rows), sokoban::convert(rows, title))
    };
    found.iter().enumerate().map(level).collect()
}

/// A `Title:` just under the level; or else the last line above it that is not the previous level's.
fn title<'a>(above: &[Line<'a>], follows_level: bool, below: &[Line<'a>]) -> Option<&'a str> {
    let is_blank = |line: &&Line| line.text.trim().is_empty();
    let titled = |line: &Line<'a>| {
        let (key, title) = line.text.split_once(':')?;
        key.trim()
            .eq_ignore_ascii_case("title")
            .then(|| title.trim())
    };
    let plain = |line: &Line<'a>| {
        let text = line
            .text
            .trim_matches(|c: char| c.is_whitespace() || ";'".contains(c));
        // `Author: Ann` is a field, and `Level 1: Warm up` a title.
        let is_title =
            |(key, _): (&str, &str)| key.contains(char::is_numeric) && !key.contains('/');
        let is_field = text.split_once([':', '：']).is_some_and(|it| !is_title(it));
        titled(line).or((!is_field && !is_solution(text)).then_some(text))
    };
    // Text that touches a level is its own; between two levels that it both touches, the later's.
    let is_parted = above.iter().any(|line| is_blank(&line));
    let theirs = above
        .iter()
        .take_while(|line| follows_level && is_parted && !is_blank(line))
        .count();
    let mut own = below.iter().take_while(|line| !is_blank(line));
    let before = above[theirs..].iter().rfind(|line| !is_blank(line));
    let title = own
        .clone()
        .find_map(titled)
        .or_else(|| plain(before?))
        .or_else(|| plain(own.next()?));
    title.filter(|title| !title.is_empty())
}

/// Whether a line heads a saved solution, or holds its moves.
fn is_solution(text: &str) -> bool {
    let text = text.to_lowercase();
    let first = text
        .split(|c: char| !c.is_alphabetic())
        .find(|word| *word != "best");
    let is_heading = matches!(first, Some("solution" | "savegame" | "snapshot"))
        && text
            .split_whitespace()
            .skip(2)
            .all(|word| word.contains(|c: char| !c.is_alphabetic()));
    let is_move = |c: char| "lurd()".contains(c) || c.is_ascii_digit();
    is_heading || text.contains(char::is_alphabetic) && text.chars().all(is_move)
}
