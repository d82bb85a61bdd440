//! Ends a run whose own thread cannot look at its limits: one that waits for input, is inside a
//! parser, or writes to a pipe that nobody reads.
//!
//! A search stops by itself and has something to say, so the watchdog never cuts one short unless
//! the user insists. Its state is global, as signals and the standard streams are.

use super::console::Console;
use super::{Failure, Status};
use crate::{Label, Lang, Limit, Words, answers::phrases, system::memory, words};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Time alone does not stop reading sooner, so that `--timeout 0` still reads a file.
const LEAST_READING: Duration = Duration::from_secs(1);
/// Once a run is over, a reader that takes nothing or a compiler that goes on gets this long.
const PATIENCE: Duration = Duration::from_secs(2);
/// Signals that are closer together are one request: `timeout` and `sudo` deliver each twice.
const ECHO: Duration = Duration::from_secs(1);
/// Reading may take this much memory, however small `--memory` is.
const LEAST_ROOM: usize = 12 << 20;
/// A parser fills about a megabyte in the first of these.
const QUICK_TICK: Duration = Duration::from_millis(2);
const SLOW_TICK: Duration = Duration::from_millis(50);
/// A full pipe takes this much as soon as its reader has taken as much.
const PIPE_PAGE: usize = 4096;

/// How far a run has come. It never goes back.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    #[default]
    Reading,
    /// This has limits of its own, which get time to act first.
    Compiling,
    /// From here on there may be results to lose.
    Answering,
}

/// The time of a whole run, and whether the user has ended it.
#[derive(Clone)]
pub struct Clock {
    began: Instant,
    timeout: Option<Duration>,
    interrupted: Arc<AtomicBool>,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            began: Instant::now(),
            timeout: None,
            interrupted: Arc::default(),
        }
    }
}

impl Clock {
    pub fn time_left(&self) -> Option<Duration> {
        Some(self.timeout?.saturating_sub(self.began.elapsed()))
    }

    /// What has ended the run, if anything has.
    pub fn limit(&self) -> Option<Limit> {
        let is_late = self.time_left() == Some(Duration::ZERO);
        let interrupt = self.interrupted.load(Relaxed).then_some(Limit::Interrupt);
        interrupt.or(is_late.then_some(Limit::Time))
    }
}

#[derive(Default)]
struct Run {
    clock: Clock,
    memory: Option<usize>,
    phase: Phase,
    subject: Label,
}

static RUN: LazyLock<Mutex<Run>> = LazyLock::new(Mutex::default);
/// How many writes have begun, and how many have ended.
static WRITES: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];

fn run() -> MutexGuard<'static, Run> {
    RUN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the clock and takes over Ctrl-C and SIGTERM. The watch ends when the result is dropped.
pub fn start(timeout: Option<Duration>, memory: Option<usize>, console: &Console) -> Sender<()> {
    let clock = Clock {
        timeout,
        ..Clock::default()
    };
    let signalled = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        for flag in [&clock.interrupted, &signalled] {
            // If no handler can be set, the signal ends the process in the usual way.
            let _ = signal_hook::flag::register(signal, Arc::clone(flag));
        }
    }
    *run() = Run {
        clock: clock.clone(),
        memory,
        ..Run::default()
    };
    memory::spare_address_space();
    let watchdog = Watchdog {
        clock,
        signalled,
        lang: console.style.lang,
        json: console.json,
    };
    let (alive, ended) = channel();
    // Without the thread, searches still keep their limits.
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    let _ = thread.spawn(move || watchdog.watch(&ended));
    alive
}

pub fn clock() -> Clock {
    run().clock.clone()
}

pub fn enter(phase: Phase) {
    let mut run = run();
    run.phase = run.phase.max(phase);
}

/// Says which puzzle a run that is stopped while reading was about.
pub fn set_subject(subject: &Label) {
    run().subject = subject.clone();
}

/// The bytes that reading may still take.
pub fn room() -> usize {
    let memory = run().memory;
    let left = |whole: usize| whole.saturating_sub(memory::resident_memory());
    let asked = memory.map_or(usize::MAX, |whole| left(whole).max(LEAST_ROOM));
    asked.min(memory::free_memory() / 4 * 3)
}

/// Does something that may wait for a reader for ever.
pub fn waiting<T>(write: impl FnOnce() -> T) -> T {
    WRITES[0].fetch_add(1, Relaxed);
    let result = write();
    WRITES[1].fetch_add(1, Relaxed);
    result
}

/// Writes in small parts, so that a slow reader can be told from none.
pub struct Watched<W>(pub W);

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        waiting(|| self.0.write(&bytes[..bytes.len().min(PIPE_PAGE)]))
    }

    fn flush(&mut self) -> io::Result<()> {
        waiting(|| self.0.flush())
    }
}

struct Watchdog {
    clock: Clock,
    /// Set by each signal, and cleared here.
    signalled: Arc<AtomicBool>,
    lang: Lang,
    json: bool,
}

impl Watchdog {
    fn watch(&self, ended: &Receiver<()>) {
        let (mut tick, mut most_resident) = (QUICK_TICK, None);
        let (mut first_signal, mut over_since) = (None, None);
        let (mut written, mut written_at) = (0, Instant::now());
        while ended.recv_timeout(tick) == Err(RecvTimeoutError::Timeout) {
            let (now, limit) = (Instant::now(), self.clock.limit());
            let overdue = limit.map(|_| now - *over_since.get_or_insert(now));
            if self.signalled.swap(false, Relaxed) && now - *first_signal.get_or_insert(now) > ECHO
            {
                self.abandon(phrases::stopped(Limit::Interrupt));
            }
            let [begun, done] = WRITES.each_ref().map(|count| count.load(Relaxed));
            if begun == done || done != written {
                (written, written_at) = (done, now);
            }
            if let Some(limit) = limit.filter(|_| now - written_at > PATIENCE) {
                self.abandon(words!(
                    "{stopped} The output is incomplete, because nothing was reading it.",
                    "{stopped}输出一直无人读取，因此不完整。",
                    stopped = phrases::stopped(limit),
                ));
            }
            if run().phase == Phase::Answering || begun != done {
                tick = SLOW_TICK;
                continue;
            }
            let resident = memory::resident_memory();
            let is_full = resident > *most_resident.get_or_insert_with(|| resident + room());
            // While this is held, the run cannot go on to print an answer of its own.
            let run = run();
            let is_due = |&limit: &Limit| match run.phase {
                Phase::Reading => limit != Limit::Time || now - self.clock.began > LEAST_READING,
                _ => overdue > Some(PATIENCE),
            };
            let limit = limit.filter(is_due).or(is_full.then_some(Limit::Memory));
            if let Some(limit) = limit.filter(|_| run.phase != Phase::Answering) {
                let mut console = Console::new(self.lang, self.json);
                console.subject = run.subject.clone();
                exit(console.finish(Err(Failure::Input(limit.into()))));
            }
        }
    }

    /// Standard error may be the very pipe that is full, so another thread tries to say why.
    fn abandon(&self, why: Words) -> ! {
        let (sentence, (saying, said)) = (format!("{}\n", why.get(self.lang)), channel::<()>());
        let _ = std::thread::Builder::new().spawn(move || {
            let _saying = saying;
            io::stderr().write_all(sentence.as_bytes())
        });
        let _ = said.recv_timeout(PATIENCE / 10);
        exit(Status::Stopped)
    }
}

/// Ends the process without flushing, which could wait for ever too.
fn exit(status: Status) -> ! {
    signal_hook::low_level::exit(status as i32)
}
