//! What goes on around a search in a terminal: the clock, Ctrl-C, the progress line and `--explain`.

use super::console::Style;
use super::watchdog::{Clock, Watched};
use crate::{Limit, Observer, Progress, Words, words};
use indicatif::{ProgressBar, ProgressStyle};
use std::collections::HashSet;
use std::io::{Write, stderr};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A search that ends sooner shows no progress line.
const FIRST_DRAW: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(200);

/// The observer of all searches of one run.
pub struct Watch {
    style: Style,
    clock: Clock,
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
    /// Dropping it takes it off the screen.
    bar: Option<ProgressBar>,
}

impl Line {
    fn new() -> Self {
        Self {
            latest: None,
            since: Instant::now(),
            next_draw: FIRST_DRAW,
            bar: None,
        }
    }
}

fn bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_msg}").expect("the template is sound");
    ProgressBar::no_length().with_style(style)
}

impl Watch {
    pub fn new(style: Style, clock: Clock, explains: bool) -> Self {
        Self {
            style,
            clock,
            explains,
            shows_progress: !indicatif::ProgressDrawTarget::stderr().is_hidden(),
            line: Mutex::new(Line::new()),
            warned: Mutex::default(),
        }
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.clock.time_left()
    }

    pub fn was_interrupted(&self) -> bool {
        self.clock.limit() == Some(Limit::Interrupt)
    }

    /// Takes the progress line away. Call this between a search and its output.
    pub fn clear(&self) {
        *self.line() = Line::new();
    }

    fn line(&self) -> MutexGuard<'_, Line> {
        self.line.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn tell(&self, sentence: Words) {
        let mut line = self.line();
        line.bar = None;
        let _ = writeln!(Watched(stderr()), "{}", self.style.say(sentence));
    }

    fn redraw(&self, progress: Option<Progress>) {
        // Another thread that holds the line is drawing it.
        let Ok(mut line) = self.line.try_lock() else {
            return;
        };
        line.latest = progress.or(line.latest);
        let elapsed = line.since.elapsed();
        if let Some(progress) = line.latest.filter(|_| elapsed >= line.next_draw) {
            line.next_draw = elapsed + REDRAW;
            let text = self.style.say(describe(progress, elapsed));
            line.bar.get_or_insert_with(bar).set_message(text);
        }
    }
}

fn describe(progress: Progress, elapsed: Duration) -> Words {
    let (depth, seconds) = (progress.depth, elapsed.as_secs());
    let positions = rounded(progress.positions as f64);
    let rate = rounded(progress.positions as f64 / elapsed.as_secs_f64());
    let megabytes = progress.memory >> 20;
    let lower = (progress.lower_bound).map(|bound| words!("at least {bound}", "至少 {bound}"));
    // The bounds come early, since a narrow terminal cuts off the end.
    let parts = [
        Some(words!("{seconds} s", "{seconds} 秒")),
        lower,
        (progress.upper_bound).map(|bound| words!("at most {bound}", "至多 {bound}")),
        Some(words!(
            "depth {depth}  {positions} positions  {rate}/s  {megabytes} MB",
            "深度 {depth}  {positions} 个局面  每秒 {rate}  {megabytes} MB"
        )),
    ];
    Words::join(parts.into_iter().flatten(), "  ", "  ")
}

impl Observer for Watch {
    fn should_stop(&self) -> Option<Limit> {
        if self.shows_progress {
            self.redraw(None);
        }
        self.clock.limit()
    }

    fn progress(&self, progress: Progress) {
        if self.shows_progress {
            self.redraw(Some(progress));
        }
    }

    fn explain(&self, sentence: &str) {
        if self.explains {
            self.tell(words!("plan: {sentence}", "方案：{sentence}"));
        }
    }

    fn warn(&self, sentence: &str) {
        let mut warned = self.warned.lock().unwrap_or_else(PoisonError::into_inner);
        if warned.insert(sentence.to_owned()) {
            self.tell(words!("note: {sentence}", "注意：{sentence}"));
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
