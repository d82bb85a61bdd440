//! The flags that several commands share, other than those that choose the puzzle.

use super::cases::Job;
use super::console::{Console, Style};
use super::usage::say;
use super::watch::Watch;
use super::watchdog::{self, Phase};
use crate::solver::MOST_THREADS;
use crate::{Engine, Error, Moves, Puzzle, Revisit, Scope, Solver, system::memory, words};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// What a process comes to hold beside its searches: stacks, code paged in later, output.
const OVERHEAD: usize = 2 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = say(words!("Which solutions", "选择解")))]
pub struct ScopeArgs {
    #[arg(long, value_name = "N", group = "range", allow_negative_numbers = true)]
    #[arg(help = say(words!("Solutions of exactly N moves, not the shortest", "恰好 N 步的解，而不是最短解")))]
    exactly: Option<u64>,
    #[arg(long, value_name = "N", group = "range", allow_negative_numbers = true)]
    #[arg(help = say(words!("Solutions of up to N moves", "不超过 N 步的解")))]
    max_moves: Option<u64>,
    #[arg(long, value_name = "RULE", value_parser = one_of(Revisit::ALL, Revisit::name))]
    #[arg(help = say(words!(
        "Whether those may return to a position: never (default), no-undo (not to the one just left), any",
        "这些解能否回到走过的局面：never 不能（默认），no-undo 不能立刻退回，any 随意",
    )), hide_possible_values = true)]
    revisit: Option<Revisit>,
}

impl ScopeArgs {
    pub fn scope(&self) -> Scope {
        let range = self.exactly.map(Moves::Exactly);
        let range = range.or(self.max_moves.map(Moves::AtMost));
        Scope {
            moves: range.unwrap_or(Moves::Shortest),
            revisit: self.revisit.unwrap_or_default(),
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = say(words!("Output", "输出")))]
pub struct OutputArgs {
    #[arg(long, help = say(words!("One JSON object a line", "每行输出一个 JSON 对象")))]
    pub json: bool,
    #[arg(long, conflicts_with = "json")]
    #[arg(help = say(words!("A table of comma-separated values", "输出 CSV 表格")))]
    pub csv: bool,
    #[arg(long, help = say(words!("Moves without pictures", "只列步骤，不画图")))]
    pub brief: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = say(words!("Resources", "资源")))]
pub struct ResourceArgs {
    #[arg(long, value_name = "N", value_parser = parse_threads, allow_negative_numbers = true)]
    #[arg(help = say(words!("How many threads to use (default: every core)", "使用的线程数（默认用上所有核心）")))]
    threads: Option<usize>,
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    #[arg(help = say(words!(
        "Memory for the whole run, such as 2G (default: three quarters of what is free)",
        "整个进程可用的内存，如 2G（默认为空闲内存的四分之三）",
    )))]
    memory: Option<usize>,
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, allow_negative_numbers = true)]
    #[arg(help = say(words!(
        "Stop the run after this long, and say what is proven",
        "运行这么多秒后停止，并说明已证明的结论",
    )))]
    timeout: Option<Duration>,
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, allow_negative_numbers = true)]
    #[arg(help = say(words!(
        "Stop each case after this long, and go on to the next",
        "每个情形最多运行这么多秒，然后继续下一个",
    )))]
    timeout_each: Option<Duration>,
    #[arg(long, value_name = "NAME", value_parser = one_of(Engine::ALL, Engine::name))]
    #[arg(help = say(words!("Override the choice of search", "指定搜索方法，不自动选择")))]
    engine: Option<Engine>,
    #[arg(long, help = say(words!("Say how the search is chosen, and why", "说明选用了哪种搜索方法及其原因")))]
    explain: bool,
    #[arg(long)]
    #[arg(help = say(words!(
        "Neither read nor write distance tables on disk (FEWEST_CACHE_DIR says where they are)",
        "不读写磁盘上缓存的距离表（缓存位置由 FEWEST_CACHE_DIR 指定）",
    )))]
    no_cache: bool,
}

impl ResourceArgs {
    pub fn memory(&self) -> Option<usize> {
        self.memory
    }

    /// Holds the run to these limits from now on, until the result is dropped.
    pub fn guard(&self, console: &Console) -> impl Sized + use<> {
        watchdog::start(self.timeout, self.memory, console)
    }

    /// Call this once all input is read.
    pub fn start(&self, style: Style) -> Resources<'_> {
        watchdog::enter(Phase::Compiling);
        Resources {
            watch: Arc::new(Watch::new(style, watchdog::clock(), self.explain)),
            flags: self,
            style,
            solver: OnceLock::new(),
            machine: OnceLock::new(),
        }
    }
}

/// What all the cases of one run share.
pub struct Resources<'a> {
    pub watch: Arc<Watch>,
    flags: &'a ResourceArgs,
    style: Style,
    solver: OnceLock<Solver>,
    /// With the whole machine, since asking the system about that takes a millisecond.
    machine: OnceLock<Solver>,
}

impl Resources<'_> {
    /// The run's solver. What the process holds at the first call comes off `--memory`.
    pub fn solver(&self) -> &Solver {
        self.solver.get_or_init(|| {
            watchdog::enter(Phase::Answering);
            self.new_solver()
        })
    }

    /// Before the first call to [`Self::solver`], the puzzle's own size comes off its memory.
    pub fn compile(&self, job: &Job) -> Result<Puzzle, Error> {
        match self.solver.get() {
            Some(solver) => job.compile(solver),
            None => job.compile(&self.new_solver()),
        }
    }

    /// What one case may still take.
    pub fn time_left(&self) -> Option<Duration> {
        self.watch
            .time_left()
            .into_iter()
            .chain(self.flags.timeout_each)
            .min()
    }

    fn new_solver(&self) -> Solver {
        let flags = self.flags;
        let mut solver = self
            .machine
            .get_or_init(Solver::new)
            .clone()
            .lang(self.style.lang)
            .engine(flags.engine.unwrap_or_default())
            .cache(crate::system::cache::usual_folder().filter(|_| !flags.no_cache))
            .observer(self.watch.clone());
        solver = flags.threads.into_iter().fold(solver, Solver::threads);
        // The watch ends the run on time, but a search also plans by how long it has.
        let timeout = flags.timeout_each.into_iter().chain(flags.timeout).min();
        solver = timeout.into_iter().fold(solver, Solver::timeout);
        solver = self.memory_left().into_iter().fold(solver, Solver::memory);
        solver.owning_the_process()
    }

    /// What searches may take of `--memory`, or of an address space that is limited.
    fn memory_left(&self) -> Option<usize> {
        let asked = self.flags.memory.map(|whole| {
            memory::release_freed();
            let left = whole.saturating_sub(memory::resident_memory() + OVERHEAD);
            // A limit that the bare process already exceeds still lets a tiny puzzle be solved.
            left.max(whole / 16)
        });
        let possible = memory::address_space_left();
        let possible = possible.map(|left| memory::free_memory().min(left) / 4 * 3);
        let left = asked.into_iter().chain(possible).min();
        left.inspect(|&left| memory::keep_within(left))
    }
}

/// A parser for a value that is chosen by name.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    // The flag's `ignore_case` has already decided whether another letter case may pass.
    let named = move |given: String| {
        let is_named = |&value: &T| name(value).eq_ignore_ascii_case(&given);
        all.iter().copied().find(is_named)
    };
    PossibleValuesParser::new(all.iter().map(|&value| name(value)))
        .try_map(move |given| named(given).ok_or(""))
}

fn parse_threads(given: &str) -> Result<usize, String> {
    let threads = given
        .parse()
        .ok()
        .filter(|n| (1..=MOST_THREADS).contains(n));
    threads.ok_or(say(words!(
        "write a whole number from 1 to 4096",
        "请写 1 到 4096 之间的整数",
    )))
}

pub fn parse_seconds(given: &str) -> Result<Duration, String> {
    let seconds = given.strip_suffix('s').unwrap_or(given).parse().ok();
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or(say(words!(
        "write a number of seconds, such as 30 or 0.5",
        "请写秒数，如 30 或 0.5",
    )))
}

pub fn parse_size(given: &str) -> Result<usize, String> {
    crate::parse_size(given).ok_or(say(words!(
        "write a size such as 500M or 2G",
        "请写内存大小，如 500M 或 2G",
    )))
}
