//! What was assumed in reading the levels of a run whose answers are rows or single lines.

use super::console::Style;
use crate::words;
use fewest_draw::text::plain;

/// More would bury the answers.
const MOST_SAID: usize = 12;

/// Each sentence once, with the first case that it is about and the number of others.
#[derive(Default)]
pub struct Assumptions {
    said: Vec<(String, String, usize)>,
    has_more: bool,
}

impl Assumptions {
    pub fn add(&mut self, case: impl Fn() -> String, sentences: Vec<String>) {
        for sentence in sentences {
            let is_full = self.said.len() == MOST_SAID;
            match self.said.iter_mut().find(|(said, ..)| *said == sentence) {
                Some((.., others)) => *others += 1,
                None if is_full => self.has_more = true,
                None => self.said.push((sentence, case(), 0)),
            }
        }
    }

    pub fn text(&self, style: Style) -> String {
        let line = |(sentence, case, others): &(String, String, usize)| match others {
            0 => words!("{case}: {sentence}", "{case}：{sentence}"),
            _ => words!(
                "{case} and {others} more: {sentence}",
                "{case} 及另外 {others} 个：{sentence}"
            ),
        };
        let more = self.has_more.then(|| {
            words!(
                "`--json` gives what was assumed for each case, under `notes`.",
                "各个情形的假定见 `--json` 输出里的 `notes`。"
            )
        });
        let lines = self.said.iter().map(line).chain(more);
        lines
            .map(|line| format!("{}\n", plain(&style.say(line))))
            .collect()
    }
}
