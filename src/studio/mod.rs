//! The requests of the studio's page, answered alike over HTTP and in a browser's worker.
//!
//! `web/page/types.d.ts` lists what each request holds and what comes back.
//!
//! ```
//! use fewest::{Solver, catalog, studio::Studio};
//! use serde_json::{Value, json};
//!
//! let (studio, solver) = (Studio::default(), Solver::new());
//! let call = |route, request| -> Value {
//!     serde_json::from_slice(&studio.handle(route, request, &solver).body).unwrap()
//! };
//! let opened = call("open", json!({ "text": catalog::find("hanoi").unwrap().text() }));
//! let table = &opened["game"]["table"];
//! let click = |spot| call("act", json!({ "table": table, "action": { "do": "click", "spot": spot } }));
//! click("p0");
//! assert_eq!(click("p1")["line"][0]["text"], "A>B");
//! ```

mod choice;
mod files;
mod games;
mod paste;
mod questions;
mod screenshot;
mod uncovering;
mod view;

pub(crate) use choice::Choice;
#[cfg(feature = "serve")]
pub(crate) use files::editable;

use crate::{Error, Lang, Progress, Solver, Words, words};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The games that pages are playing. Requests may come from several threads at once.
#[derive(Default)]
pub struct Studio {
    /// The most recently used last.
    games: Mutex<VecDeque<Arc<games::Game>>>,
}

/// The answer to a request.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reply {
    /// As in HTTP.
    pub status: u16,
    /// The media type of the body: JSON, unless it is a picture.
    pub kind: &'static str,
    /// With a status other than 200, an object with a `message`.
    pub body: Vec<u8>,
    /// The characters of a picture that no installed font has.
    pub missing: String,
}

const UNKNOWN_ROUTE: u16 = 404;
const GONE: u16 = 410;
const BAD_INPUT: u16 = 422;

impl Reply {
    fn json(value: &impl Serialize) -> Self {
        let body = serde_json::to_vec(value).expect("replies hold only text, numbers and lists");
        Self::file("application/json", body)
    }

    fn file(kind: &'static str, body: Vec<u8>) -> Self {
        Self {
            status: 200,
            kind,
            body,
            missing: String::new(),
        }
    }

    pub(crate) fn refusal(status: u16, cause: Words, lang: Lang) -> Self {
        Self {
            status,
            ..Self::json(&problem(&Error::new(cause), lang))
        }
    }

    fn bad_input(error: &Error, lang: Lang) -> Self {
        Self {
            status: BAD_INPUT,
            ..Self::json(&problem(error, lang))
        }
    }
}

impl Studio {
    /// Answers one request, within the limits of `solver`.
    pub fn handle(&self, route: &str, request: Value, solver: &Solver) -> Reply {
        let lang = match request["lang"].as_str() {
            Some(name) => Language::named(name).into(),
            None => solver.lang,
        };
        let bad_input = |error| Reply::bad_input(&error, lang);
        let reply = match route {
            "shelf" => Ok(files::shelf(lang)),
            "thumbnail" => read(request, lang).and_then(|it| files::thumbnail(&it, lang)),
            "convert" => read(request, lang).and_then(|it| files::convert(&it).map_err(bad_input)),
            "paste" => read(request, lang).and_then(|it| paste::read(&it, lang).map_err(bad_input)),
            "screenshot" => {
                read(request, lang).and_then(|it| screenshot::read(it, lang).map_err(bad_input))
            }
            "save" => read(request, lang).map(|it| files::save(&it, solver)),
            "open" => read(request, lang).map(|it| self.open(&it, solver)),
            "act" => read(request, lang).and_then(|it| self.act(it, solver)),
            "ask" => read(request, lang).and_then(|it| self.ask(it, solver)),
            "uncover" => read(request, lang).and_then(|it| self.uncover(it, solver)),
            "picture" => read(request, lang).and_then(|it| self.picture(&it, solver)),
            _ => {
                let cause = words!("there is no such request", "没有这种请求");
                Err(Reply::refusal(UNKNOWN_ROUTE, cause, lang))
            }
        };
        reply.unwrap_or_else(|refusal| refusal)
    }
}

impl std::fmt::Debug for Studio {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Studio").finish_non_exhaustive()
    }
}

/// How far a search has come, as the page reads it.
pub fn progress(progress: Progress) -> Value {
    json!({ "positions": progress.positions, "lowerBound": progress.lower_bound, "upperBound": progress.upper_bound })
}

fn read<T: DeserializeOwned>(request: Value, lang: Lang) -> Result<T, Reply> {
    serde_json::from_value(request).map_err(|cause| {
        let cause = words!(
            "the request is malformed: {cause}",
            "请求的格式有误：{cause}"
        );
        Reply::refusal(BAD_INPUT, cause, lang)
    })
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Language {
    #[default]
    En,
    Zh,
}

impl Language {
    fn named(name: &str) -> Self {
        if name == "zh" { Self::Zh } else { Self::En }
    }
}

impl From<Language> for Lang {
    fn from(language: Language) -> Self {
        match language {
            Language::En => Self::En,
            Language::Zh => Self::Zh,
        }
    }
}

fn problem(error: &Error, lang: Lang) -> Value {
    json!({
        "message": error.cause().get(lang),
        "hint": error.advice().map(|hint| hint.get(lang)),
        "line": error.line(),
        "column": error.column(),
    })
}

/// Nothing is left half changed under these locks, so a panic spoils none of them.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
