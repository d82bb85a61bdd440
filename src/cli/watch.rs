//! What goes on around a search in a terminal: the clock, Ctrl-C, the progress line and `--explain`.

use super::console::Style;
use crate::{Limit, Observer, Progress};
use fewest_puzzle::words;
use std::collections::HashSet;
use std::io::{IsTerminal, Write, stderr};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A search that ends sooner shows no progress line.
const FIRST_DRAW: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(200);
const CLEAR_LINE: &str = "\r\x1b[K";

/// The observer of all searches of one run.
pub struct Watch {
    style: Style,
    began: Instant,
    timeout: Option<Duration>,
    interrupted: Arc<AtomicBool>,
    explains: bool,
    shows_progress: bool,
    line: Mutex<Line>,
    warned: Mutex<HashSet<String>>,
}

/// The progress line.
struct Line {
    latest: Option<Progress>,
    since: Instant,
    next_draw: Duration,
    visible: bool,
}

impl Line {
    fn new() -> Self {
        Self {
            latest: None,
            since: Instant::now(),
            next_draw: FIRST_DRAW,
            visible: false,
        }
    }

    fn erase(&mut self) {
        if std::mem::take(&mut self.visible) {
            let _ = stderr().write_all(CLEAR_LINE.as_bytes());
        }
    }
}

impl Watch {
    /// Starts the clock. From now on Ctrl-C stops searches and not the process, so read standard
    /// input first.
    pub fn start(style: Style, timeout: Option<Duration>, explains: bool) -> Self {
        let interrupted = Arc::new(AtomicBool::new(false));
        // If no handler can be set, Ctrl-C ends the process in the usual way.
        let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&interrupted));
        let dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        Self {
            style,
            began: Instant::now(),
            timeout,
            interrupted,
            explains,
            shows_progress: stderr().is_terminal() && !dumb,
            line: Mutex::new(Line::new()),
            warned: Mutex::default(),
        }
    }

    pub fn was_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    /// Takes the progress line away. Call this between a search and its output.
    pub fn clear(&self) {
        let mut line = self.line.lock().unwrap_or_else(PoisonError::into_inner);
        line.erase();
        *line = Line::new();
    }

    fn tell(&self, sentence: &str) {
        let mut line = self.line.lock().unwrap_or_else(PoisonError::into_inner);
        line.erase();
        let _ = writeln!(stderr(), "{sentence}");
    }

    fn redraw(&self, progress: Option<Progress>) {
        // Another thread that holds the line is drawing it.
        let Ok(mut line) = self.line.try_lock() else {
            return;
        };
        line.latest = progress.or(line.latest);
        let elapsed = line.since.elapsed();
        if let Some(progress) = line.latest.filter(|_| elapsed >= line.next_draw) {
            (line.next_draw, line.visible) = (elapsed + REDRAW, true);
            let text = self.describe(progress, elapsed);
            // Wrapping is off meanwhile: a line that wrapped could not be erased.
            let _ = write!(stderr(), "{CLEAR_LINE}\x1b[?7l{text}\x1b[?7h");
        }
    }

    fn describe(&self, progress: Progress, elapsed: Duration) -> String {
        let (depth, seconds) = (progress.depth, elapsed.as_secs());
        let positions = rounded(progress.positions as f64);
        let rate = rounded(progress.positions as f64 / elapsed.as_secs_f64());
        let megabytes = progress.memory >> 20;
        let mut text = self.style.say(words!(
            "{seconds} s  depth {depth}  {positions} positions  {rate}/s  {megabytes} MB",
            "{seconds} 秒  深度 {depth}  {positions} 个局面  每秒 {rate}  {megabytes} MB"
        ));
        if let Some(bound) = progress.lower_bound {
            text += &self
                .style
                .say(words!("  at least {bound}", "  至少 {bound}"));
        }
        text
    }
}

impl Observer for Watch {
    fn should_stop(&self) -> Option<Limit> {
        if self.shows_progress {
            self.redraw(None);
        }
        let late = self
            .timeout
            .is_some_and(|time| self.began.elapsed() >= time);
        let interrupt = self.was_interrupted().then_some(Limit::Interrupt);
        interrupt.or(late.then_some(Limit::Time))
    }

    fn progress(&self, progress: Progress) {
        if self.shows_progress {
            self.redraw(Some(progress));
        }
    }

    fn explain(&self, sentence: &str) {
        if self.explains {
            self.tell(
                &self
                    .style
                    .say(words!("plan: {sentence}", "方案：{sentence}")),
            );
        }
    }

    fn warn(&self, sentence: &str) {
        let mut warned = self.warned.lock().unwrap_or_else(PoisonError::into_inner);
        if warned.insert(sentence.to_owned()) {
            self.tell(
                &self
                    .style
                    .say(words!("note: {sentence}", "注意：{sentence}")),
            );
        }
    }
}

/// A number to about three digits, such as `12.3M`.
fn rounded(number: f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    match units.into_iter().find(|&(unit, _)| number >= unit) {
        Some((unit, letter)) => format!("{:.1}{letter}", number / unit),
        None => format!("{number:.0}"),
    }
}
