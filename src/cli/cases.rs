//! The flags that choose a puzzle, and the cases that they make of it.

use super::Failure;
use super::console::{Console, Style};
use super::import::ImportArgs;
use super::input;
use super::starts::Starts;
use super::usage::say;
use crate::{Case, Error, Label, Limit, Puzzle, Solver, Source, answers::phrases, words};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

/// The most cases in one sweep.
pub const MOST_CASES: usize = 100_000;

#[derive(clap::Args)]
pub struct PuzzleArgs {
    #[arg(help = say(words!(
        "A puzzle file, - for standard input, or a name from `fewest catalog`",
        "谜题文件；- 表示标准输入；也可以是 `fewest catalog` 里的名字",
    )))]
    pub puzzle: PathBuf,
    #[command(flatten, next_help_heading = say(words!("Which puzzle", "选择谜题")))]
    pub choice: Choice,
    #[command(flatten)]
    pub import: ImportArgs,
}

#[derive(clap::Args)]
pub struct Choice {
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    #[arg(help = say(words!(
        "Set a parameter: n=4, or n=2..6 for each in turn",
        "设置参数：n=4；写 n=2..6 则逐个运行",
    )))]
    set: Vec<Setting>,
    #[arg(long, value_name = "NAME", help = say(words!("Use a variant of the file", "使用文件中的某个变体")))]
    variant: Option<String>,
    #[arg(long, conflicts_with = "variant")]
    #[arg(help = say(words!("Run the file and each of its variants", "运行文件本身及其所有变体")))]
    all_variants: bool,
    #[arg(long, value_name = "move|line|piece|push")]
    #[arg(help = say(words!(
        "On a board, count each move, each straight run, each run by one piece, or only pushes",
        "棋盘的计步方式：每走一下、每段直线、同一棋子连续走算一步，或只计推的次数",
    )))]
    metric: Option<String>,
    #[arg(long, value_name = "NAME")]
    #[arg(help = say(words!("Leave out the moves and consequences of this name", "去掉叫这个名字的走法和连锁反应")))]
    without: Vec<String>,
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    #[arg(help = say(words!("Start from this position", "从这个局面开始")))]
    from: Option<String>,
}

#[derive(Clone)]
struct Setting {
    name: String,
    values: RangeInclusive<i64>,
    is_range: bool,
}

/// The cases of one run, none of them compiled yet.
pub struct Cases {
    pub jobs: Vec<Job>,
    pub layout: Layout,
    /// With these, each of `jobs` is run from each of them.
    pub starts: Option<Starts>,
}

impl Cases {
    pub fn each(&self) -> Box<dyn Iterator<Item = Job> + '_> {
        match &self.starts {
            Some(starts) => Box::new(starts.jobs(&self.jobs)),
            None => Box::new(self.jobs.iter().cloned()),
        }
    }

    /// The case, if there is only one.
    pub fn single(&self) -> Option<Job> {
        let mut jobs = self.each();
        jobs.next().filter(|_| jobs.next().is_none())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    One,
    /// Variants or parameters of one puzzle, to be compared in a table.
    Sweep,
    /// A list of puzzles or starts, answered one by one.
    Many,
}

#[derive(Clone)]
pub struct Job {
    pub source: Source,
    pub case: Case,
    /// What tells it from the others in a list, such as its line.
    pub title: Option<String>,
    /// The file and the line that its start was read from.
    pub start_line: Option<(Arc<str>, usize)>,
}

impl PuzzleArgs {
    /// Reads PUZZLE and gives every case that the flags ask for.
    pub fn cases(&self, console: &mut Console) -> Result<Cases, Error> {
        console.subject.puzzle = self.puzzle.to_string_lossy().into_owned();
        console.subject.variant = self.choice.variant.clone();
        super::watchdog::set_subject(&console.subject);
        let (bytes, mut variant) = (input::puzzle(&self.puzzle)?, self.choice.variant.clone());
        let source = self.import.convert(&self.puzzle, &bytes, &mut variant)?;
        // A collection in another format is a level pack whose every level is meant.
        let is_collection =
            source.file().is_imported() && !source.is_complete() && variant.is_none();
        let swept = self.choice.all_variants || self.choice.set.iter().any(|set| set.is_range);
        let layout = match (swept, is_collection) {
            (true, _) => Layout::Sweep,
            (false, true) if source.variants().nth(1).is_some() => Layout::Many,
            (false, _) => Layout::One,
        };
        let variants = match self.choice.all_variants || is_collection {
            true => source.every_variant().collect(),
            false => vec![variant],
        };
        let cases = self.choice.cases(variants)?;
        let job = |case| Job {
            source: source.clone(),
            case,
            title: None,
            start_line: None,
        };
        let jobs = cases.into_iter().map(job).collect();
        Ok(Cases {
            jobs,
            layout,
            starts: None,
        })
    }

    /// The only case, for a command that can take no more.
    pub fn only(&self, console: &mut Console) -> Result<Job, Error> {
        match <[Job; 1]>::try_from(self.cases(console)?.jobs) {
            Ok([job]) => {
                console.subject = job.label();
                Ok(job)
            }
            Err(jobs) => Err(Error::new(words!(
                "this command takes one puzzle, and these arguments make {count}",
                "这个命令一次只处理一个谜题，而这些参数给出了 {count} 个",
                count = jobs.len(),
            ))
            .hint(one_case())),
        }
    }
}

impl Choice {
    /// The one case that these flags choose, whatever the file.
    #[cfg(feature = "serve")]
    pub fn single(&self) -> Result<Case, Error> {
        match <[Case; 1]>::try_from(self.settings()?) {
            Ok([case]) if !self.all_variants => Ok(Case {
                variant: self.variant.clone(),
                ..case
            }),
            _ => Err(Error::new(words!(
                "this command takes one case",
                "这个命令一次只处理一种情形"
            ))
            .hint(one_case())),
        }
    }

    /// Every combination of the parameters' values.
    fn settings(&self) -> Result<Vec<Case>, Error> {
        let mut cases = vec![Case {
            metric: self.metric.clone(),
            without: self.without.clone(),
            from: self.from.clone(),
            ..Case::default()
        }];
        for (index, Setting { name, values, .. }) in self.set.iter().enumerate() {
            if self.set[..index].iter().any(|other| other.name == *name) {
                let twice = words!("`--set {name}` is given twice", "`--set {name}` 给了两次");
                return Err(Error::new(twice).hint(words!(
                    "for several values write a range, such as `--set {name}=2..6`",
                    "要取多个值，请写成范围，如 `--set {name}=2..6`"
                )));
            }
            cases = multiply(&cases, values.clone(), |case, value| case.set(name, value))?;
        }
        Ok(cases)
    }

    fn cases(&self, variants: Vec<Option<String>>) -> Result<Vec<Case>, Error> {
        if variants.len() > MOST_CASES {
            let count = variants.len();
            let cause = words!(
                "the file holds {count} puzzles, and one run takes at most {MOST_CASES}",
                "文件里有 {count} 个谜题，而一次最多运行 {MOST_CASES} 个"
            );
            return Err(Error::new(cause).hint(words!(
                "split the file, or pick one with `--variant`",
                "请拆分文件，或用 `--variant` 选一个"
            )));
        }
        multiply(&self.settings()?, variants.into_iter(), |case, variant| {
            Case { variant, ..case }
        })
    }
}

fn one_case() -> crate::Words {
    words!(
        "give one puzzle, one variant, and one value for each parameter",
        "请只给一个谜题、一个变体，每个参数也只给一个值"
    )
}

/// Each case with each option.
fn multiply<T>(
    cases: &[Case],
    options: impl Iterator<Item = T> + Clone,
    with: impl Fn(Case, T) -> Case,
) -> Result<Vec<Case>, Error> {
    let pairs = cases
        .iter()
        .flat_map(|case| options.clone().map(move |option| (case, option)));
    let product = pairs.map(|(case, option)| with(case.clone(), option));
    let product: Vec<Case> = product.take(MOST_CASES + 1).collect();
    if product.len() > MOST_CASES {
        let cause = words!(
            "these flags make more than {MOST_CASES} cases",
            "这些选项产生的情形超过 {MOST_CASES} 个"
        );
        let hint = words!("use shorter ranges in `--set`", "请缩小 `--set` 的范围");
        return Err(Error::new(cause).hint(hint));
    }
    Ok(product)
}

impl Job {
    pub fn compile(&self, solver: &Solver) -> Result<Puzzle, Error> {
        let puzzle = solver.compile(&self.source, &self.case);
        puzzle.map_err(|error| match (&self.start_line, &self.case.from) {
            (Some((name, number)), Some(line)) => error.on_line(name, *number, line),
            _ => error,
        })
    }

    /// What was asked for. A compiled puzzle's label also has what the file supplies.
    pub fn label(&self) -> Label {
        Label {
            puzzle: self.source.name().to_owned(),
            variant: self.case.variant.clone(),
            params: self.case.params.clone(),
            metric: self.case.metric.clone(),
            without: self.case.without.clone(),
            level: self.source.level().map(String::from),
        }
    }

    /// What begins its answer among several, such as "12: " or "forward, n=3: ".
    pub fn heading(&self, style: Style) -> String {
        let name = self.name();
        style.bold(&style.say(words!("{name}: ", "{name}：")))
    }

    /// What tells it from the other cases of a run.
    pub fn name(&self) -> String {
        let label = self.label();
        let parts = self
            .title
            .iter()
            .cloned()
            .chain(super::show::settings(&label));
        let name = Vec::from_iter(parts).join(", ");
        match name.is_empty() {
            true => self.source.name().to_owned(),
            false => name,
        }
    }

    /// Reports that the run was over before this case's turn.
    pub fn print_not_run(&self, limit: Limit, console: &mut Console) -> Result<(), Failure> {
        let why = words!(
            "Not run: the time was up before its turn. `--timeout-each` limits each case.",
            "未运行：轮到它之前时间已到。可用 `--timeout-each` 限制每个情形的时间。"
        );
        if !console.json {
            console.print(&self.heading(console.style))?;
        }
        console.print_stop(&self.label(), limit, None, why)
    }

    pub fn print_error(
        &self,
        error: &Error,
        layout: Layout,
        console: &mut Console,
    ) -> Result<(), Failure> {
        if let Some(limit) = error.limit() {
            if layout != Layout::One && !console.json {
                console.print(&self.heading(console.style))?;
            }
            let why = phrases::proven_so_far(limit, 0, true);
            return console.print_stop(&self.label(), limit, Some(0), why);
        }
        if layout != Layout::One && !console.json {
            let style = Style {
                colour: false,
                ..console.style
            };
            console.print_aside(&self.heading(style))?;
        }
        console.print_error(&self.label(), error)
    }
}

fn parse_setting(given: &str) -> Result<Setting, String> {
    let malformed = || {
        say(words!(
            "write a name and a whole number, such as n=4, or a range, such as n=2..6",
            "请写参数名和整数，如 n=4；或写范围，如 n=2..6",
        ))
    };
    let (name, value) = given.split_once(['=', '＝']).ok_or_else(malformed)?;
    let range = value.split_once("..=").or(value.split_once(".."));
    let (first, last) = range.unwrap_or((value, value));
    let number = |digits: &str| digits.trim().parse::<i64>().map_err(|_| malformed());
    let values = number(first)?..=number(last)?;
    if values.is_empty() {
        return Err(say(words!(
            "put the smaller end of the range first",
            "范围请从小写到大",
        )));
    }
    Ok(Setting {
        name: name.trim().to_owned(),
        values,
        is_range: range.is_some(),
    })
}
