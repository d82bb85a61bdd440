//! What searches may spend, and how a caller watches and stops them.

use crate::system::cache::Cache;
use crate::system::surplus::Surplus;
use crate::{
    Engine, Lang, Limit, Progress, Puzzle, Solution, Words, answers::events, system::memory, words,
};
use fewest_disk::Listener;
use fewest_search::{Event, Host, Searcher};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use web_time::Instant;

/// More threads than any machine has cores.
pub(crate) const MOST_THREADS: usize = 4096;

/// Answers questions about puzzles, within limits of memory and time.
///
/// A solver keeps the distance tables that it builds, so ask one solver about many positions.
/// Clones share those tables, the threads and the memory limit.
///
/// ```
/// use fewest::{Lang, Solver};
/// use std::time::Duration;
///
/// let solver = Solver::new()
///     .memory(512 << 20)
///     .timeout(Duration::from_secs(10))
///     .lang(Lang::Zh);
/// ```
#[derive(Clone)]
pub struct Solver {
    searcher: Searcher,
    timeout: Option<Duration>,
    /// Set where one timeout spans several questions.
    deadline: Option<Instant>,
    cache: Option<Cache>,
    /// Set where the memory limit is for the whole process.
    surplus: Option<Arc<Surplus>>,
    /// Whether its solutions are only printed, so that a long one need not hold its text.
    pub(crate) only_prints: bool,
    pub(crate) observer: Arc<dyn Observer>,
    /// The puzzle whose solutions the observer hears of as they are found.
    pub(crate) announced: Option<Puzzle>,
    pub(crate) lang: Lang,
}

/// Watches a search. Any of its threads may call these methods, and often, so keep them cheap.
pub trait Observer: Send + Sync {
    /// Ends the search with this limit, if one is given.
    fn should_stop(&self) -> Option<Limit> {
        None
    }

    /// How far the search has come.
    fn progress(&self, _progress: Progress) {}

    /// A solution cheaper than any before, in a search that a [`Studio`](crate::studio::Studio) runs.
    fn found(&self, _solution: &Solution) {}

    /// A choice of method, with its reason.
    fn explain(&self, _sentence: &str) {}

    /// Something that the user should hear at once, such as that a count will be slow.
    fn warn(&self, _sentence: &str) {}
}

impl Observer for () {}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// Uses every core, three quarters of the free memory, English, and as long as it takes.
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            searcher: Searcher::new(cores, memory::free_memory() / 4 * 3),
            timeout: None,
            deadline: None,
            cache: None,
            surplus: None,
            only_prints: false,
            observer: Arc::new(()),
            announced: None,
            lang: Lang::En,
        }
    }

    /// Sets the number of threads, which changes no answer. Kept tables are dropped.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        let memory = self.searcher.memory();
        self.resized(threads.min(MOST_THREADS), memory)
    }

    /// Sets how many bytes searches may hold at one time. Kept tables are dropped.
    #[must_use]
    pub fn memory(self, bytes: usize) -> Self {
        let threads = self.searcher.threads();
        self.resized(threads, bytes)
    }

    /// Sets how long each question may take.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// Sets a folder in which large distance tables are kept for later runs, up to 2 GiB of them.
    /// By default there is none, and a solver writes no tables to disk.
    #[must_use]
    pub fn cache(mut self, folder: Option<PathBuf>) -> Self {
        self.cache = folder.map(Cache::new);
        self
    }

    /// Overrides the automatic choice of search, which changes no length or count.
    #[must_use]
    pub fn engine(mut self, engine: Engine) -> Self {
        self.searcher.engine = engine;
        self
    }

    /// Sets the language of the sentences in answers.
    #[must_use]
    pub fn lang(mut self, lang: Lang) -> Self {
        self.lang = lang;
        self
    }

    /// Sets who is told of progress, and asked whether to stop.
    #[must_use]
    pub fn observer(mut self, observer: Arc<dyn Observer>) -> Self {
        self.observer = observer;
        self
    }

    fn resized(mut self, threads: usize, memory: usize) -> Self {
        let engine = self.searcher.engine;
        self.searcher = Searcher::new(threads, memory);
        self.surplus = None;
        self.engine(engine)
    }

    /// This solver for the command line. All that the process comes to hold from now on counts
    /// against its memory, and a long solution is worded only as it is printed.
    #[cfg(feature = "cli")]
    pub(crate) fn owning_the_process(mut self) -> Self {
        self.surplus = Some(Arc::new(Surplus::new(&self.searcher)));
        self.only_prints = true;
        self
    }

    /// Call between one piece of work and the next, to charge what the first has left behind.
    pub(crate) fn take_stock(&self) {
        self.surplus.iter().for_each(|surplus| surplus.take_stock());
    }

    /// Whether so much is held beside the searches that whatever can be forgotten should be.
    #[cfg(feature = "cli")]
    pub(crate) fn is_crowded(&self) -> bool {
        self.surplus.iter().any(|surplus| surplus.is_large())
    }

    /// This solver with its timeout running from now, across all that it is asked.
    pub(crate) fn started(&self) -> Self {
        Self {
            deadline: self.deadline(),
            ..self.clone()
        }
    }

    fn deadline(&self) -> Option<Instant> {
        (self.deadline).or_else(|| {
            self.timeout
                .and_then(|time| Instant::now().checked_add(time))
        })
    }

    /// The limits, threads and tables for one question, whose time runs from now.
    pub(crate) fn budget(&self) -> Searcher {
        let mut searcher = self.searcher.clone();
        let (deadline, observer) = (self.deadline(), Arc::clone(&self.observer));
        searcher.context.budget.stop_when(move || {
            let late = deadline.is_some_and(|end| Instant::now() >= end);
            observer.should_stop().or(late.then_some(Limit::Time))
        });
        searcher.context.budget.timeout = self.timeout;
        searcher.context.host = Arc::new(self.surroundings());
        searcher
    }

    pub(crate) fn surroundings(&self) -> Surroundings {
        Surroundings {
            cache: self.cache.clone(),
            observer: Arc::clone(&self.observer),
            announced: self.announced.clone().map(|puzzle| (self.clone(), puzzle)),
            lang: self.lang,
        }
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("threads", &self.searcher.threads())
            .field("memory", &self.searcher.memory())
            .field("timeout", &self.timeout)
            .field("engine", &self.searcher.engine)
            .field("lang", &self.lang)
            .finish_non_exhaustive()
    }
}

/// The world as one question's search sees it.
pub(crate) struct Surroundings {
    cache: Option<Cache>,
    observer: Arc<dyn Observer>,
    announced: Option<(Solver, Puzzle)>,
    lang: Lang,
}

impl Surroundings {
    fn tell(&self, sentence: &Words) {
        self.observer.explain(sentence.get(self.lang));
    }
}

impl Listener for Surroundings {
    fn explain(&self, sentence: Words) {
        self.tell(&sentence);
    }

    fn warn(&self, sentence: Words) {
        self.observer.warn(sentence.get(self.lang));
    }
}

impl Host for Surroundings {
    fn progress(&self, progress: Progress) {
        self.observer.progress(progress);
    }

    fn found(&self, found: &fewest_search::Solution) {
        if let Some((solver, puzzle)) = &self.announced
            && let Ok(solution) = solver.replay(puzzle, found.clone())
        {
            self.observer.found(&solution);
        }
    }

    fn event(&self, event: Event) {
        let sentence = events::sentence(&event);
        match event {
            Event::MustEnumerate => self.observer.warn(sentence.get(self.lang)),
            _ => self.tell(&sentence),
        }
    }

    fn load_table(&self, key: &[u8]) -> Option<Vec<u8>> {
        let table = self.cache.as_ref()?.load(key)?;
        let bytes = table.len();
        self.tell(&words!(
            "cache: read a table of {bytes} bytes",
            "缓存：读入一张 {bytes} 字节的距离表",
        ));
        Some(table)
    }

    fn store_table(&self, key: &[u8], table: &[u8]) {
        if let Some(Err(error)) = self.cache.as_ref().map(|cache| cache.store(key, table)) {
            self.tell(&words!(
                "cache: a table could not be stored ({error})",
                "缓存：距离表未能保存（{error}）",
            ));
        }
    }
}

/// The bytes in a size such as `2G`, `1.5 GB` or `512MiB`; every unit is a power of 1024.
///
/// ```
/// assert_eq!(fewest::parse_size("64M"), Some(64 << 20));
/// assert_eq!(fewest::parse_size("lots"), None);
/// ```
pub fn parse_size(text: &str) -> Option<usize> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = match unit {
        "" | "b" => 0,
        "k" | "kb" | "kib" => 10,
        "m" | "mb" | "mib" => 20,
        "g" | "gb" | "gib" => 30,
        "t" | "tb" | "tib" => 40,
        _ => return None,
    };
    let bytes = number.trim().parse::<f64>().ok()? * (1u64 << shift) as f64;
    (bytes >= 1.0).then_some(bytes as usize)
}
