//! The studio's requests for a browser's worker. `web/worker.js` is the other side.

#![cfg(feature = "engine")]

use fewest::studio::{self, Studio};
use fewest::{Observer, Progress, Solution, Solver};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use wasm_bindgen::prelude::*;
use web_time::Instant;

const REPORT_EVERY: Duration = Duration::from_millis(200);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(json: &str);
}

#[wasm_bindgen]
pub struct Engine {
    studio: Studio,
    solver: Solver,
}

#[wasm_bindgen(getter_with_clone)]
pub struct Reply {
    pub status: u16,
    pub kind: String,
    pub body: Vec<u8>,
}

#[wasm_bindgen]
impl Engine {
    /// Each request may take so many seconds and megabytes.
    #[wasm_bindgen(constructor)]
    pub fn new(seconds: u32, megabytes: usize) -> Self {
        let solver = Solver::new()
            .threads(1)
            .memory(megabytes << 20)
            .timeout(Duration::from_secs(seconds.into()))
            .observer(Arc::new(Reporter(Mutex::new(Instant::now()))));
        let studio = Studio::default();
        Self { studio, solver }
    }

    pub fn handle(&self, route: &str, request: &str) -> Reply {
        let request = serde_json::from_str(request).unwrap_or_default();
        let reply = self.studio.handle(route, request, &self.solver);
        Reply {
            status: reply.status,
            kind: reply.kind.to_owned(),
            body: reply.body,
        }
    }
}

/// Holds the time of the last report.
struct Reporter(Mutex<Instant>);

impl Observer for Reporter {
    fn found(&self, solution: &Solution) {
        let best = serde_json::json!({ "best": [solution.cost, solution.moves] });
        report_progress(&best.to_string());
    }

    fn progress(&self, progress: Progress) {
        if let Ok(mut last) = self.0.lock()
            && last.elapsed() >= REPORT_EVERY
        {
            *last = Instant::now();
            report_progress(&studio::progress(progress).to_string());
        }
    }
}
