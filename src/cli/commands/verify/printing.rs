//! The result of one answer, as a line of text or JSON.

use super::rows::Row;
use super::status_of;
use crate::cli::console::Console;
use crate::cli::{Failure, Status};
use crate::{Error, Label, Limit, Verification, Words, words};
use serde::Serialize;
use serde_json::Value;

pub fn print_line(
    heading: &str,
    verdict: &str,
    status: Status,
    console: &mut Console,
) -> Result<(), Failure> {
    let verdict = console.style.say(Words::new(verdict, verdict));
    console.print(&format!(
        "{heading}{}\n",
        console.style.tinted(status, &verdict)
    ))
}

/// One line for a row, even for a bad one.
pub fn print_row(
    row: &Row,
    label: Option<Label>,
    score: &Result<Verification, Error>,
    console: &mut Console,
) -> Result<(), Failure> {
    #[derive(Serialize)]
    struct Record<'a, T> {
        id: &'a Value,
        line: usize,
        #[serde(flatten)]
        result: T,
    }
    #[derive(Serialize)]
    struct Unscored<'a> {
        #[serde(flatten)]
        label: &'a Label,
        outcome: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        limit: Option<&'a str>,
        message: &'a str,
        hint: Option<&'a str>,
    }
    let (Row { id, line, .. }, style) = (row, console.style);
    let line = *line;
    let verdict = match score {
        Ok(result) if console.json => return console.print_json(&Record { id, line, result }),
        Err(error) if console.json => {
            let result = Unscored {
                label: &label.unwrap_or_else(|| console.subject.clone()),
                outcome: error.limit().map_or("error", |_| "limit"),
                limit: error.limit().map(Limit::name),
                message: error.cause().get(style.lang),
                hint: error.advice().map(|hint| hint.get(style.lang)),
            };
            return console.print_json(&Record { id, line, result });
        }
        Ok(score) => score.reason.clone(),
        Err(error) => {
            let hint = error
                .advice()
                .map(|hint| words!(" ({hint})", "（{hint}）", hint));
            let (cause, hint) = (error.cause(), hint.unwrap_or_default());
            style.say(words!(
                "Not scored: {cause}{hint}.",
                "未判定：{cause}{hint}。",
                cause,
                hint
            ))
        }
    };
    let heading = match id {
        Value::Null => words!("line {line}: ", "第 {line} 行："),
        Value::String(id) => words!("{id}: ", "{id}："),
        id => words!("{id}: ", "{id}："),
    };
    print_line(
        &style.bold(&style.say(heading)),
        &verdict,
        status_of(score),
        console,
    )
}
