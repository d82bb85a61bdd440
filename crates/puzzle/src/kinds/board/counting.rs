//! What one move of a board is, in words, where its players could count in another way.

use super::Board;
use super::notation::Notation;
use super::piece_classes::VACANT;
use super::rules::How;
use crate::{Words, words};
use fewest_model::Model;

/// A move of one piece as a noun; `None` for a move that joins no run.
fn noun(how: &How) -> Option<Words> {
    match how {
        How::Step => Some(words!("step", "走一格")),
        How::Jump(_) => Some(words!("jump", "跳一次")),
        How::Slide => Some(words!("slide of any length", "滑动任意距离")),
        How::Glide { .. } => Some(words!("glide", "滑到底一次")),
        How::Leap(..) => Some(words!("leap", "跃一次")),
        _ => None,
    }
}

impl Board {
    pub fn counting_words(&self, model: &Model, metric: &str) -> Option<Words> {
        let has = |test: fn(&How) -> bool| {
            self.rules
                .iter()
                .any(|rule| !rule.is_consequence && test(&rule.how))
        };
        let walks_and_pushes = has(|how| matches!(how, How::Step))
            && has(
                |how| matches!(how, How::Pattern(pattern) if pattern.mover().0.name() == Some("@")),
            );
        let is_sokoban = self.notation == Some(Notation::Lurd)
            || walks_and_pushes && !model.has_runs() && self.turns.is_empty();
        Some(match metric {
            "push" => words!(
                "One move is a push, and walking is free; `--metric move` counts every step.",
                "推一次算一步，走路不计；`--metric move` 则每走一格都算。"
            ),
            "line" => words!(
                "One move is a straight run by one piece; `--metric move` counts its parts.",
                "同一棋子沿直线连续走算一步；`--metric move` 则每走一下都算。"
            ),
            "piece" => words!(
                "One move is any run by one piece; `--metric move` counts its parts.",
                "同一棋子连续走算一步；`--metric move` 则每走一下都算。"
            ),
            _ if model.has_free_moves() => return Some(crate::kinds::names::free_moves_words()),
            _ if is_sokoban => words!(
                "One move is a step, pushing or not; `--metric push` counts only pushes.",
                "每走一格算一步，不论是否推箱子；`--metric push` 只计推的次数。"
            ),
            _ if self.rules.iter().all(|rule| matches!(rule.how, How::Shift)) => words!(
                "One move shifts one row or column by one cell.",
                "一行或一列移动一格算一步。"
            ),
            _ if self
                .rules
                .iter()
                .all(|rule| matches!(rule.how, How::Toggle(_))) =>
            {
                words!("One move is one tap.", "点一下算一步。")
            }
            _ if self
                .cycle_moves()
                .any(|(_, power)| power.unsigned_abs() == 2) =>
            {
                words!(
                    "A double turn counts as one move, as a single one does.",
                    "连转两次和转一次一样，都算一步。"
                )
            }
            _ if !self.layout.portals.is_empty() => return None,
            _ if model.has_consequences() || !self.allows_runs(model) => return None,
            _ => {
                let mut nouns = Vec::new();
                for noun in self.rules.iter().filter_map(|rule| noun(&rule.how)) {
                    nouns.extend((!nouns.contains(&noun)).then_some(noun));
                }
                let single = Words::join(nouns, " or ", "或");
                let rest = match (self.notation, model.has_runs()) {
                    (Some(Notation::Rush), _) => Words::default(),
                    _ if self
                        .rules
                        .iter()
                        .all(|rule| matches!(rule.how, How::Glide { .. })) =>
                    {
                        Words::default()
                    }
                    (_, true) => words!(
                        ", or a chain where the rules allow one; `--metric piece` counts any run by one piece as one",
                        "，规则允许的连走也算一步；`--metric piece` 把同一棋子的任何连续走法算作一步"
                    ),
                    (_, false) => words!(
                        "; `--metric line` or `piece` counts a run as one",
                        "；`--metric line` 或 `piece` 把连续走算作一步"
                    ),
                };
                words!(
                    "One move is a single {single}{rest}.",
                    "一个棋子{single}算一步{rest}。",
                    single,
                    rest
                )
            }
        })
    }

    /// Whether a piece could move twice in a row to some purpose. With one gap it can only go back.
    fn allows_runs(&self, model: &Model) -> bool {
        let cells = &model.start[..self.geometry.len()];
        let gaps = cells.iter().filter(|&&value| value == VACANT).count();
        let has_room =
            gaps > 1 || !self.exits.is_empty() || self.rules.iter().any(|rule| rule.captures());
        has_room
            && self.rules.iter().all(|rule| {
                rule.leaves.is_none() && rule.when.is_none() && rule.set.is_none() && !rule.together
            })
            && self.rules.iter().any(|rule| noun(&rule.how).is_some())
    }
}
