//! The studio over HTTP: the page's files, and a budget and a thread for each request.
//!
//! One thread takes requests; whatever may be slow runs beside it, so nothing holds up the rest.

mod given;
mod guard;
mod page;

use super::allowance::{Allowance, CancelOnDrop, MOST_SEARCHES, SearchControl};
use crate::studio::{self, Reply, Studio, locked};
use crate::{Lang, words};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
pub use given::Given;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io;
use std::net::TcpListener;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;
use tokio::sync::Semaphore;

/// Far more text than anyone edits by hand.
const MOST_REQUEST_BYTES: usize = 1 << 20;
/// The pixels of a screenshot, in base64.
const MOST_SCREENSHOT_BYTES: usize = 8 << 20;
/// How many requests that are no search are answered at one time.
const MOST_OTHERS: usize = 3;
/// Long enough for abandoned searches to wind up, and for quick ones to end.
const LONGEST_QUEUE: Duration = Duration::from_secs(3);

struct Server {
    studio: Studio,
    given: Option<Given>,
    allowance: Allowance,
    lang: Lang,
    /// The searches that a page may watch or cancel, by the names that it gave them.
    tickets: Mutex<HashMap<String, Weak<SearchControl>>>,
    searches: Arc<Semaphore>,
    others: Arc<Semaphore>,
}

type Shared = State<Arc<Server>>;

/// Serves until the process ends.
pub fn serve(
    listener: TcpListener,
    given: Option<Given>,
    allowance: Allowance,
    lang: Lang,
) -> io::Result<()> {
    let server = Server {
        studio: Studio::default(),
        given,
        allowance,
        lang,
        tickets: Mutex::default(),
        searches: Arc::new(Semaphore::new(MOST_SEARCHES)),
        others: Arc::new(Semaphore::new(MOST_OTHERS)),
    };
    let routes = Router::new()
        .route("/", get(page::index))
        .route("/{*name}", get(page::asset))
        .route("/api/{route}", post(request))
        .layer(middleware::from_fn_with_state(
            listener.local_addr()?,
            guard::check,
        ))
        .with_state(Arc::new(server));
    listener.set_nonblocking(true)?;
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    // As much stack as a main thread has, so that whatever `solve` can compile compiles here.
    let runtime = runtime.enable_all().thread_stack_size(8 << 20).build()?;
    runtime
        .block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await })
}

async fn request(
    State(server): Shared,
    Path(route): Path<String>,
    Json(request): Json<Value>,
) -> Response {
    let search = || {
        locked(&server.tickets)
            .get(request["ticket"].as_str()?)?
            .upgrade()
    };
    match route.as_str() {
        "progress" => Json(search().map(|it| progress(&it))).into_response(),
        // Says whether there was such a search.
        "cancel" => Json(search().inspect(|control| control.cancel()).is_some()).into_response(),
        _ => respond(handle(server, route, request).await),
    }
}

fn progress(search: &SearchControl) -> Value {
    let mut progress = studio::progress(*locked(&search.progress));
    progress["best"] = json!(*locked(&search.best));
    progress
}

/// The work stops when this future is dropped, as it is once the page has gone.
async fn handle(server: Arc<Server>, route: String, request: Value) -> Reply {
    let lang = match request["lang"].as_str() {
        Some("zh") => Lang::Zh,
        Some(_) => Lang::En,
        None => server.lang,
    };
    let cancel = CancelOnDrop::default();
    if let Some(ticket) = request["ticket"].as_str() {
        let mut tickets = locked(&server.tickets);
        tickets.retain(|_, control| control.strong_count() > 0);
        tickets.insert(ticket.to_owned(), Arc::downgrade(&cancel.0));
    }
    let turn = match route.as_str() {
        "ask" | "picture" => {
            tokio::time::timeout(LONGEST_QUEUE, server.searches.clone().acquire_owned()).await
        }
        _ => Ok(server.others.clone().acquire_owned().await),
    };
    let Ok(turn) = turn else {
        let cause = words!(
            "too many searches are running: cancel one, or try again soon",
            "正在运行的搜索太多：请取消一个，或稍后再试"
        );
        return Reply::refusal(StatusCode::SERVICE_UNAVAILABLE.into(), cause, lang);
    };
    let solver = server.allowance.solver(lang, &cancel);
    let job = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        let mut reply = server.studio.handle(&route, request, &solver);
        if let (Some(given), "shelf") = (&server.given, route.as_str()) {
            let mut shelf: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
            shelf["given"] = given.describe();
            reply.body = shelf.to_string().into();
        }
        reply
    });
    job.await.unwrap_or_else(|_| {
        let cause = words!(
            "this is a bug in Fewest: please report it with the puzzle",
            "这是 Fewest 的缺陷：请连同谜题一起报告"
        );
        Reply::refusal(StatusCode::INTERNAL_SERVER_ERROR.into(), cause, lang)
    })
}

/// The header `missing-glyphs` lists the code points that no font had.
fn respond(reply: Reply) -> Response {
    let status = StatusCode::from_u16(reply.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let missing = Vec::from_iter(reply.missing.chars().take(100).map(u32::from));
    let headers = [
        ("content-type", reply.kind.to_owned()),
        ("missing-glyphs", json!(missing).to_string()),
    ];
    (status, headers, reply.body).into_response()
}
