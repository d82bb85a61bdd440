//! Finds the moves in what surrounds them: tags, code fences, JSON, and Fewest's own printed answers.

use crate::file::plain_form;
use serde_json::Value;
use std::borrow::Cow;

/// Tags and JSON keys that hold the answer itself, the most telling first.
const HOLDERS: [&str; 5] = ["final_answer", "answer", "solution", "moves", "output"];

pub(super) struct Frame<'a> {
    pub moves: Cow<'a, str>,
    /// Whether it is known that each written move is a whole one, which joins no other in a run.
    pub is_as_written: bool,
}

impl<'a> Frame<'a> {
    /// `titles` are what the first line of Fewest's own answer may begin with.
    pub fn of(text: &'a str, titles: &[&str]) -> Self {
        let text = fenced(tagged(text)).trim();
        if let Some(frame) = from_json(text) {
            return frame;
        }
        let text = without_title(text, titles);
        let own = captions(text).map(Cow::Owned);
        let own = own.or_else(|| summary(text).map(Cow::Borrowed));
        Self {
            is_as_written: own.is_some(),
            moves: own.unwrap_or(Cow::Borrowed(text)),
        }
    }
}

/// What the last `<answer>` or the like holds; or else what follows any `</think>`.
fn tagged(text: &str) -> &str {
    if !text.contains("</") {
        return text;
    }
    let lower = text.to_ascii_lowercase();
    let inside = |name: &&str| {
        let end = lower.rfind(&format!("</{name}>"))?;
        Some(&text[lower[..end].rfind(&format!("<{name}>"))? + name.len() + 2..end])
    };
    let after = |tag: &&str| Some(&text[lower.rfind(tag)? + tag.len()..]);
    let thought = || ["</think>", "</thinking>"].iter().find_map(after);
    HOLDERS
        .iter()
        .find_map(inside)
        .or_else(thought)
        .unwrap_or(text)
}

/// What a code fence holds, if there is just one. Between several, there may be more moves.
fn fenced(text: &str) -> &str {
    let parts = Vec::from_iter(text.splitn(4, "```"));
    let ([_, inside, _] | [_, inside]) = parts[..] else {
        return text;
    };
    match inside.split_once('\n') {
        Some((language, code)) if language.trim().chars().all(char::is_alphanumeric) => code,
        _ => inside,
    }
}

fn from_json(text: &str) -> Option<Frame<'static>> {
    // Other lists read well as they stand, but escapes need undoing and an object a choice.
    if !(text.starts_with('{') || text.starts_with(['[', '"']) && text.contains('\\')) {
        return None;
    }
    let value: Value = serde_json::from_str(text).ok()?;
    let record = value.get("best").unwrap_or(&value);
    let held = HOLDERS.iter().find_map(|key| record.get(key));
    let held = held.or(record
        .get("outcome")
        .filter(|&outcome| outcome == "unsolvable"));
    let moves = match held.unwrap_or(record) {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    Some(Frame {
        moves: moves.into(),
        is_as_written: record.get("path").is_some(),
    })
}

fn without_title<'a>(text: &'a str, titles: &[&str]) -> &'a str {
    let Some((first, rest)) = text.split_once("\n\n") else {
        return text;
    };
    let is_title = |title: &&str| {
        let settings = first.strip_prefix(title);
        settings.is_some_and(|it| it.is_empty() || it.starts_with(" [") && it.ends_with(']'))
    };
    if titles.iter().any(is_title) {
        rest
    } else {
        text
    }
}

/// The captions of moves that are printed with pictures, one a line.
fn captions(text: &str) -> Option<String> {
    let columns = |line| {
        let cells = str::split(line, "   ").map(str::trim);
        cells.filter(|cell: &&str| !cell.is_empty())
    };
    let is_start = |line| matches!(columns(line).next(), Some("Start" | "起始"));
    let mut lines = text
        .lines()
        .skip_while(|line| line.trim().is_empty() || heading(line).is_some());
    let first = lines.next().filter(|&line| is_start(line))?;
    let (mut found, mut number) = (String::new(), 1);
    let mut take = |cell: &str| {
        let is_numbered = cell
            .strip_prefix(&number.to_string())
            .is_some_and(|it| it.starts_with(". "));
        let is_caption = is_numbered || cell.starts_with("(free) ") || cell.starts_with("（不计）");
        number += usize::from(is_numbered);
        found.extend(is_caption.then_some([cell, "\n"]).into_iter().flatten());
        is_caption
    };
    if !columns(first).skip(1).all(&mut take) {
        return None;
    }
    // A row of captions follows a blank line. A person's "Start" above a list has no picture.
    let (mut is_after_blank, mut has_picture) = (false, false);
    for line in lines {
        let is_row = (is_after_blank || !has_picture)
            && columns(line).map(&mut take).filter(|&is| is).count() > 0;
        if is_row && !has_picture {
            return None;
        }
        is_after_blank = line.trim().is_empty();
        has_picture |= !is_after_blank;
    }
    let is_own = number > 1
        || !found.is_empty()
        || text
            .lines()
            .any(|line| is_closing(line) || heading(line).is_some());
    is_own.then_some(found)
}

fn is_closing(line: &str) -> bool {
    line.starts_with("Solved in ") || line.starts_with("共 ")
}

/// What follows "Solution 2, 7 moves" at the start of a line.
fn heading(line: &str) -> Option<&str> {
    let rest = line
        .strip_prefix("Solution ")
        .or(line.strip_prefix("解法 "))?;
    let (number, rest) = rest.split_once(|c| plain_form(c) == ',')?;
    number
        .parse::<u64>()
        .ok()
        .and(after_size(rest.trim_start()))
}

/// What follows "7 moves" or "5 moves at a cost of 15".
fn after_size(text: &str) -> Option<&str> {
    let digits = |text| {
        Some(str::trim_start_matches(text, |c: char| c.is_ascii_digit()))
            .filter(|rest| rest.len() < text.len())
    };
    let rest = digits(text)?;
    let rest = [" moves", " move", " 步"]
        .iter()
        .find_map(|unit| rest.strip_prefix(unit))?;
    let cost = [" at a cost of ", "，代价 "]
        .iter()
        .find_map(|words| rest.strip_prefix(words));
    cost.map_or(Some(rest), digits)
}

/// The moves of an answer in one line, as `list --brief` prints it, or `solve` among many cases.
fn summary(text: &str) -> Option<&str> {
    let mut lines = text.trim_start().lines();
    let line = lines.next()?;
    if let Some(rest) = heading(line) {
        let is_only = lines.all(|line| heading(line).is_none());
        return rest.strip_prefix([':', '：']).filter(|_| is_only);
    }
    let (_, rest) = line
        .split_once([':', '：'])
        .filter(|_| lines.next().is_none())?;
    let rest =
        after_size(rest.trim_start()).filter(|rest| rest.is_empty() || rest.starts_with("  "))?;
    rest.split("  (").next()
}

/// The answers in a text that holds several of Fewest's own, each with the name of its case if
/// it has one; or else the whole text.
pub fn split_answers(text: &str) -> Vec<(Option<&str>, &str)> {
    let lines = || {
        text.split_inclusive('\n')
            .filter(|line| !line.trim().is_empty())
    };
    let offset = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
    let starts = Vec::from_iter(lines().filter(|line| heading(line).is_some()).map(offset));
    if starts.len() > 1 {
        let ends = starts[1..].iter().copied().chain([text.len()]);
        return (starts
            .iter()
            .zip(ends)
            .map(|(&start, end)| (None, &text[start..end])))
        .collect();
    }
    let named = lines().map(|line| {
        let (name, rest) = line.split_once([':', '：'])?;
        let is_unsolvable = ["Unsolvable: ", "无解："]
            .iter()
            .any(|it| rest.trim_start().starts_with(it));
        (is_unsolvable || heading(line).is_none() && summary(line).is_some())
            .then_some((Some(name), if is_unsolvable { rest } else { line }))
    });
    let named = named
        .collect::<Option<Vec<_>>>()
        .filter(|named| !named.is_empty());
    named.unwrap_or_else(|| vec![(None, text)])
}

/// Without the codes that colour text in a terminal.
pub(super) fn without_colour(text: String) -> String {
    if !text.contains("\x1b[") {
        return text;
    }
    let mut parts = text.split("\x1b[");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |plain, part| {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        plain + rest.strip_prefix('m').unwrap_or(part)
    })
}
