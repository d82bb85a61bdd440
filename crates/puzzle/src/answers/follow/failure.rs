//! Why a written move cannot be made, in words for a marker and for a player.

use crate::{Words, words};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// Which written move, from 0.
    pub index: usize,
    /// A whole sentence: "move 3 leaves chicken with rice on the far bank: never = ...".
    pub reason: Words,
    /// The same for a player, with no number and no rule quoted.
    pub plain: Words,
    /// The text that could not be read; `None` if the move was read, and breaks a rule.
    pub unread: Option<String>,
}

impl Failure {
    pub(crate) fn illegal(index: usize, text: &str, why: Words) -> Self {
        let (number, text) = (index + 1, text.replace('\n', " "));
        let reason = words!(
            "move {number} ({text}) is illegal: {why}",
            "第 {number} 步（{text}）不合法：{why}",
            why
        );
        Self::new(index, reason, &why)
    }

    pub(crate) fn unreadable(index: usize, text: &str, why: Words) -> Self {
        let number = index + 1;
        let reason = words!(
            "move {number} ({text}) cannot be read: {why}",
            "第 {number} 步（{text}）无法识别：{why}",
            why
        );
        let unread = Some(text.to_owned());
        Self {
            unread,
            ..Self::new(index, reason, &why)
        }
    }

    /// `deed` follows "move 3".
    pub(super) fn doing(index: usize, deed: Words) -> Self {
        let number = index + 1;
        let reason = words!("move {number} {deed}", "第 {number} 步{deed}", deed);
        Self::new(index, reason, &words!("that {deed}", "这一步{deed}", deed))
    }

    fn new(index: usize, reason: Words, why: &Words) -> Self {
        let plain = Words::build(|lang| {
            let clause = without_rule(why.get(lang));
            Words::new(clause, clause)
        });
        let unread = None;
        Self {
            index,
            reason,
            plain,
            unread,
        }
    }
}

/// A reason without its last clause, if that quotes a rule as [`crate::kinds::names::quoted`] does.
fn without_rule(reason: &str) -> &str {
    let before = reason.split_once(" = \"").map(|(before, _)| before);
    let end = before.and_then(|before| before.rfind([':', '：', ',', '，']));
    &reason[..end.unwrap_or(reason.len())]
}
