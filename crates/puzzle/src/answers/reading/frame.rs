//! Finds the moves in what surrounds them: tags, code fences, JSON, and Fewest's own printed answers.

use super::printed::{captions, summary, without_title};
use serde_json::Value;
use std::borrow::Cow;

/// Tags and JSON keys that hold the answer itself, the most telling first. Only the first two overrule
/// another key.
const HOLDERS: [&str; 5] = ["final_answer", "answer", "solution", "moves", "output"];

/// How Fewest printed the moves, as far as the text shows that it did.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Print {
    /// A number and words on each line.
    Captions,
    /// Under its title: perhaps a number, a text and words on each line, and then the verdict.
    Listing,
    /// Texts alone.
    Texts,
    Unknown,
}

pub(super) struct Frame<'a> {
    pub moves: Cow<'a, str>,
    pub print: Print,
    /// If so, `moves` is the JSON object that holds them.
    pub has_two_answers: bool,
}

impl<'a> Frame<'a> {
    /// `titles` are what the first line of Fewest's own answer may begin with.
    pub fn of(text: &'a str, titles: &[&str]) -> Self {
        let text = fenced(text).trim();
        let untitled = without_title(text, titles);
        if let Some(frame) = from_json(text).filter(|_| untitled.is_none()) {
            return frame;
        }
        let text = untitled.unwrap_or(text);
        let (moves, print) = match (captions(text), summary(text)) {
            (Some(captions), _) => (captions.into(), Print::Captions),
            (_, Some(summary)) => (summary.into(), Print::Texts),
            _ => (
                text.into(),
                untitled.map_or(Print::Unknown, |_| Print::Listing),
            ),
        };
        Self {
            moves,
            print,
            has_two_answers: false,
        }
    }

    /// Whether it is known that each written move is a whole one, which joins no other in a run.
    pub fn is_as_written(&self) -> bool {
        matches!(self.print, Print::Captions | Print::Texts)
    }
}

/// The moves between tags, of either sort. PlanBench's prompts end with the opening one.
pub(super) fn tagged(text: &str) -> &str {
    let text = in_element(text);
    let plan = text
        .rsplit_once("[PLAN END]")
        .map_or(text, |(plan, _)| plan);
    plan.rsplit_once("[PLAN]").map_or(plan, |(_, plan)| plan)
}

/// What the last `<answer>` or the like holds; or else what follows any `</think>`.
fn in_element(text: &str) -> &str {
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
    let entries = || record.as_object().into_iter().flatten();
    let held = |name: &&str| entries().find(|(key, _)| key.eq_ignore_ascii_case(name));
    // `"moves": 3` is a count, and `"solution": true` a verdict.
    let is_answer =
        |(_, value): &(_, &Value)| value.is_string() || value.is_array() || value.is_object();
    let (labels, lists) = HOLDERS.split_at(2);
    let label = labels.iter().find_map(held);
    let answers = Vec::from_iter(lists.iter().filter_map(held).filter(is_answer));
    let has_two_answers = label.is_none() && answers.iter().any(|it| it.1 != answers[0].1);
    let held = label
        .or(answers.first().copied())
        .or(lists.iter().find_map(held));
    let held = held.map(|(_, value)| value);
    let held = held.or(record
        .get("outcome")
        .filter(|&outcome| outcome == "unsolvable"));
    Some(Frame {
        moves: json_text(held.filter(|_| !has_two_answers).unwrap_or(record)).into(),
        has_two_answers,
        print: record.get("path").map_or(Print::Unknown, |_| Print::Texts),
    })
}

/// A text as it is, a list of texts as lines, and anything else as JSON.
pub fn json_text(value: &Value) -> String {
    let line = |item: &Value| item.as_str().map(|text| format!("{text}\n"));
    let lines = value
        .as_array()
        .and_then(|items| items.iter().map(line).collect());
    let text = value.as_str().map(str::to_owned).or(lines);
    text.unwrap_or_else(|| value.to_string())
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
