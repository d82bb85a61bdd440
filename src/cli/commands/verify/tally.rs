//! The summary that ends `verify --answers`.

use crate::{AnswerFault, Error, Outcome, Verification, Words, words};
use serde::Serialize;

/// How many rows came to what. `shortest` are among `valid`, and `unreadable` among `illegal`.
#[derive(Default, Serialize)]
pub struct Tally {
    rows: u64,
    valid: u64,
    shortest: u64,
    illegal: u64,
    unreadable: u64,
    unfinished: u64,
    limit: u64,
    error: u64,
}

impl Tally {
    pub fn add(&mut self, score: &Result<Verification, Error>) {
        self.rows += 1;
        *match score.as_ref().map(|score| score.outcome) {
            Ok(Outcome::Valid) => &mut self.valid,
            Ok(Outcome::Illegal) => &mut self.illegal,
            Ok(Outcome::Unfinished) => &mut self.unfinished,
            Err(error) if error.limit().is_none() => &mut self.error,
            _ => &mut self.limit,
        } += 1;
        if let Ok(score) = score {
            self.shortest += u64::from(score.shortest == Some(true));
            self.unreadable += u64::from(score.fault == Some(AnswerFault::Unreadable));
        }
    }

    pub fn words(&self) -> Words {
        let Self {
            rows,
            valid,
            shortest,
            illegal,
            unreadable,
            unfinished,
            limit,
            error,
        } = *self;
        let (broken, s) = (illegal - unreadable, if rows == 1 { "" } else { "s" });
        let usual = [
            words!(
                "{valid} valid ({shortest} shortest)",
                "正确 {valid} 个（其中最短 {shortest} 个）"
            ),
            words!("{broken} against the rules", "违规 {broken} 个"),
            words!("{unreadable} unreadable", "无法识别 {unreadable} 个"),
            words!("{unfinished} unfinished", "未完成 {unfinished} 个"),
        ];
        let rare = [
            (limit > 0).then(|| {
                words!(
                    "{limit} left open by a limit",
                    "因达到限制而未判定 {limit} 个"
                )
            }),
            (error > 0).then(|| words!("{error} in bad rows", "所在行有误 {error} 个")),
        ];
        let parts = Words::join(
            usual.into_iter().chain(rare.into_iter().flatten()),
            ", ",
            "，",
        );
        words!(
            "{rows} answer{s}: {parts}.",
            "共 {rows} 个答案：{parts}。",
            parts
        )
    }
}
