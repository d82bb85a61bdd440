//! Labels such as `Start:` and `Goal:` in a file of sliding tiles, and which goal each start has.

use super::Line;
use super::tile_fields::Record;
use crate::language::error::{Result, Span};
use crate::{Error, words};

/// Where a label such as `Goal:` ends in the file.
pub(super) struct GoalLabel {
    pub end: usize,
    /// Whether its line has a start too, to which alone it then belongs.
    pub is_inline: bool,
}

/// A line in parts, each of which but the first begins with a label, as in `start=123..., goal=...`.
pub(super) fn split_at_labels(line: Line) -> Vec<Line> {
    let text = line.uncommented().text;
    let label_before = |(at, _): (usize, &str)| {
        let before =
            text[..at].trim_end_matches(|c: char| c.is_alphabetic() || " _\"'".contains(c));
        let label = line.part(&text[before.len()..=at]);
        (!before.trim_start_matches(['{', ' ']).is_empty() && labelled(label).is_some())
            .then_some(before.len())
    };
    let cuts = Vec::from_iter(text.match_indices([':', '=']).filter_map(label_before));
    let ends = cuts.iter().copied().chain([line.text.len()]);
    let starts = [0].into_iter().chain(cuts.iter().copied());
    starts
        .zip(ends)
        .map(|(start, end)| line.part(&line.text[start..end]))
        .collect()
}

/// For a line that begins with a label such as `Start:` or `Goal state`: whether it is a goal's,
/// and the rest of the line.
pub(super) fn labelled(line: Line) -> Option<(bool, Line)> {
    const GOAL: [&str; 9] = [
        "goal", "to", "target", "final", "end", "solved", "目标", "终止", "最终",
    ];
    const START: [&str; 6] = ["start", "from", "initial", "初始", "起始", "开始"];
    const FILLERS: [&str; 8] = [
        "the",
        "state",
        "position",
        "board",
        "configuration",
        "状态",
        "局面",
        "棋盘",
    ];
    let (label, rest) = line
        .text
        .split_once([':', '：', '='])
        .unwrap_or((line.text, &line.text[line.text.len()..]));
    let label = label.trim_matches(|c: char| !c.is_alphabetic());
    if label.len() > 40 || rest.is_empty() && line.text.matches(char::is_numeric).count() > 3 {
        return None;
    }
    let word = FILLERS.iter().fold(label.to_lowercase(), |label, filler| {
        label.replace(filler, "")
    });
    let word = word.trim_matches([' ', '_']);
    (GOAL.contains(&word) || START.contains(&word))
        .then(|| (GOAL.contains(&word), line.part(rest.trim_start())))
}

/// A position of a file, or what is wrong with it, and where it stands.
pub(super) type Placed = (Span, Result<Record>);

/// The first position after each label is the goal of the starts above it; or of those below it, in
/// a file that begins with a goal. A goal that no start has is an error.
pub(super) fn with_labelled_goals(records: Vec<Placed>, labels: &[GoalLabel]) -> Vec<Placed> {
    if labels.is_empty() {
        return records;
    }
    let mut labels = labels.iter().peekable();
    let mark = |placed: Placed| {
        let passed = std::iter::from_fn(|| labels.next_if(|label| label.end <= placed.0.start));
        (passed.last(), placed)
    };
    let mut records = Vec::from_iter(records.into_iter().map(mark));
    let goals_come_first = records.first().is_some_and(|(label, _)| label.is_some());
    if !goals_come_first {
        records.reverse();
    }
    let mut puzzles = Vec::new();
    for group in records.chunk_by(|_, (label, _)| label.is_none()) {
        match group {
            [(Some(_), (span, _))] => {
                let cause = words!("this goal has no start", "这个目标没有对应的起始局面");
                let hint = words!(
                    "write a start beside each goal",
                    "请给每个目标都写上起始局面"
                );
                puzzles.push((*span, Err(Error::new(cause).hint(hint))));
            }
            [(Some(label), (goal_span, goal)), starts @ ..] => {
                let (starts, others) =
                    starts.split_at(if label.is_inline { 1 } else { starts.len() });
                puzzles.extend(others.iter().map(|(_, placed)| placed.clone()));
                for (_, (span, record)) in starts {
                    let goal = goal.clone().map_err(|error| error.at(*goal_span));
                    let with_goal = |record| {
                        Ok(Record {
                            goal: Some(goal?.start),
                            ..record
                        })
                    };
                    puzzles.push((*span, record.clone().and_then(with_goal)));
                }
            }
            starts => puzzles.extend(starts.iter().map(|(_, placed)| placed.clone())),
        }
    }
    puzzles.sort_by_key(|(span, _)| *span);
    puzzles
}
