//! The server behind the studio's page. `web/page/types.d.ts` lists what the two exchange.
//!
//! One thread takes requests; whatever may be slow runs beside it, so nothing holds up the rest.

mod guard;
mod page;
mod questions;
mod shelf;
mod tables;

use super::allowance::{Allowance, MOST_SEARCHES};
use crate::{Error, Lang, Words, words};
use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::{Deserialize, Serialize};
pub use shelf::Given;
use std::io;
use std::net::TcpListener;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tokio::sync::Semaphore;

/// Far more text than anyone edits by hand.
const MOST_REQUEST_BYTES: usize = 1 << 20;
/// Compiling has limits of its own, but takes no budget, so only a few may go on at once.
const MOST_COMPILES: usize = 3;

struct Studio {
    given: Option<Given>,
    allowance: Allowance,
    lang: Lang,
    tables: tables::Tables,
    tickets: questions::Tickets,
    compiles: Arc<Semaphore>,
    searches: Arc<Semaphore>,
}

type Shared = State<Arc<Studio>>;

/// Serves until the process ends.
pub fn serve(
    listener: TcpListener,
    given: Option<Given>,
    allowance: Allowance,
    lang: Lang,
) -> io::Result<()> {
    let studio = Studio {
        given,
        allowance,
        lang,
        tables: Default::default(),
        tickets: Default::default(),
        compiles: Arc::new(Semaphore::new(MOST_COMPILES)),
        searches: Arc::new(Semaphore::new(MOST_SEARCHES)),
    };
    let routes = Router::new()
        .route("/", get(page::index))
        .route("/{name}", get(page::asset))
        .route("/thumbnails/{name}", get(shelf::thumbnail))
        .route("/api/shelf", post(shelf::list))
        .route("/api/open", post(tables::open))
        .route("/api/act", post(tables::act))
        .route("/api/ask", post(questions::ask))
        .route("/api/picture", post(questions::picture))
        .route("/api/progress", post(questions::progress))
        .route("/api/cancel", post(questions::cancel))
        .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(
            listener.local_addr()?,
            guard::check,
        ))
        .with_state(Arc::new(studio));
    listener.set_nonblocking(true)?;
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    // As much stack as a main thread has, so that whatever `solve` can compile compiles here.
    let runtime = runtime.enable_all().thread_stack_size(8 << 20).build()?;
    runtime
        .block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await })
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Language {
    #[default]
    En,
    Zh,
}

impl From<Language> for Lang {
    fn from(language: Language) -> Self {
        match language {
            Language::En => Self::En,
            Language::Zh => Self::Zh,
        }
    }
}

#[derive(Serialize)]
struct Problem {
    message: String,
    hint: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
}

impl Problem {
    fn new(error: &Error, lang: Lang) -> Self {
        Self {
            message: error.cause().get(lang).to_owned(),
            hint: error.advice().map(|hint| hint.get(lang).to_owned()),
            line: error.line(),
            column: error.column(),
        }
    }
}

/// A request that was understood but cannot be met.
struct Refusal(StatusCode, Problem);

type Reply<T> = Result<T, Refusal>;

impl Refusal {
    fn new(status: StatusCode, cause: Words, lang: Lang) -> Self {
        Self(status, Problem::new(&Error::new(cause), lang))
    }

    fn input(error: &Error, lang: Lang) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, Problem::new(error, lang))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(self.1)).into_response()
    }
}

/// Runs `job` off the thread that takes requests.
async fn aside<T: Send + 'static>(
    lang: Lang,
    job: impl FnOnce() -> Reply<T> + Send + 'static,
) -> Reply<T> {
    tokio::task::spawn_blocking(job).await.unwrap_or_else(|_| {
        let cause = words!(
            "this is a bug in Fewest: please report it with the puzzle",
            "这是 Fewest 的缺陷：请连同谜题一起报告"
        );
        Err(Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, cause, lang))
    })
}

/// Nothing is left half changed under these locks, so a panic spoils none of them.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
