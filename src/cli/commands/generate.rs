//! `fewest generate PUZZLE`

use crate::LevelSpec;
use crate::cli::args::ResourceArgs;
use crate::cli::cases::PuzzleArgs;
use crate::cli::console::Console;
use crate::cli::usage::say;
use crate::cli::{Ending, Status, show};
use crate::words;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

const USUAL_COUNT: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    levels: LevelArgs,
    #[command(flatten)]
    pub resources: ResourceArgs,
    #[arg(long, help_heading = say(words!("Output", "输出")))]
    #[arg(help = say(words!(
        "One JSON object for each level, with a solution, in place of a level pack",
        "不输出关卡包，而是每个关卡一行 JSON，附带解法",
    )))]
    json: bool,
    #[arg(long, help_heading = say(words!("Output", "输出")))]
    #[arg(help = say(words!(
        "A benchmark: one JSON object for each task, with a prompt, for `verify --answers` to score",
        "生成测试集：每道题一行 JSON，附带题面，可用 `verify --answers` 评分",
    )))]
    tasks: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = say(words!("Which levels", "选择关卡")))]
struct LevelArgs {
    #[arg(long, value_name = "A..B", value_parser = parse_range, allow_hyphen_values = true)]
    #[arg(help = say(words!(
        "The moves of a shortest solution (with costs, its cost): 20..25, 20.. or 20",
        "最短解的步数（有代价时为总代价）：如 20..25、20.. 或 20",
    )))]
    moves: Option<RangeInclusive<u64>>,
    #[arg(long, value_name = "A..B", value_parser = parse_walls, allow_hyphen_values = true)]
    #[arg(help = say(words!("Place walls too, so that each level has this many: 4..8", "同时放墙，使每一关有这么多格墙：如 4..8")))]
    walls: Option<RangeInclusive<u64>>,
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    #[arg(help = say(words!(
        "How many levels (default: 10, or 1 with --hardest)",
        "关卡的个数（默认 10 个，用 --hardest 时默认 1 个）",
    )))]
    count: Option<usize>,
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(help = say(words!("The same seed gives the same levels (default: 0)", "随机种子，种子相同则关卡相同（默认 0）")))]
    seed: Option<u64>,
    #[arg(long, help = say(words!("Only levels with one shortest solution", "只要最短解唯一的关卡")))]
    unique: bool,
    #[arg(long, help = say(words!(
        "The hardest levels, and whether that is proven",
        "找最难的关卡，并说明是否已证明最难",
    )))]
    hardest: bool,
}

pub fn run(args: &Args, console: &mut Console) -> Ending {
    let jobs = match args.tasks {
        true => args.puzzle.cases(console)?.jobs,
        false => vec![args.puzzle.only(console)?],
    };
    let asked = &args.levels;
    let usual_count = if asked.hardest { 1 } else { USUAL_COUNT };
    let count = asked.count.unwrap_or(usual_count);
    let mut spec = (LevelSpec::default().count(count))
        .seed(asked.seed.unwrap_or(0))
        .unique(asked.unique)
        .hardest(asked.hardest);
    if let Some(moves) = &asked.moves {
        spec = spec.moves(moves.clone());
    }
    if let Some(walls) = &asked.walls {
        spec = spec.walls(walls.clone());
    }
    let resources = args.resources.start(console.style);
    let puzzles = jobs.iter().map(|job| resources.compile(job));
    let puzzles = puzzles.collect::<Result<Vec<_>, _>>()?;
    let (made, limit, exhaustive, summary) = if args.tasks {
        let set = resources.solver().tasks(&puzzles, &spec);
        resources.watch.clear();
        let set = set?;
        (set.tasks.iter()).try_for_each(|task| console.print_json(task))?;
        (set.tasks.len(), set.limit, set.exhaustive, set.summary)
    } else {
        let pack = resources.solver().generate(&puzzles[0], &spec);
        resources.watch.clear();
        let pack = pack?;
        if args.json {
            (pack.levels.iter()).try_for_each(|level| console.print_json(level))?;
        } else if !pack.levels.is_empty() {
            console.print(&pack.toml)?;
        }
        (pack.levels.len(), pack.limit, pack.exhaustive, pack.summary)
    };
    let status = match (limit, made < count) {
        (None, false) => Status::Answered,
        (None, true) if exhaustive => Status::ProvenNo,
        _ => Status::Stopped,
    };
    if status != Status::Answered || asked.hardest {
        let advice = show::advice(limit, console.style);
        console.print_aside(&format!("{summary}\n{advice}"))?;
    }
    Ok(status)
}

fn parse_range(given: &str) -> Result<RangeInclusive<u64>, String> {
    let (least, most) = given.split_once("..").unwrap_or((given, given));
    let end = |text: &str, open: u64| match text.trim() {
        "" if given.contains("..") => Some(open),
        text => text.parse().ok(),
    };
    let ends = end(least, 1).zip(end(most.trim_start_matches('='), u64::MAX));
    ends.map(|(least, most)| least..=most).ok_or(say(words!(
        "write a number of moves, or a range such as 20..25",
        "请写一个步数，或 20..25 这样的范围",
    )))
}

fn parse_walls(given: &str) -> Result<RangeInclusive<u64>, String> {
    parse_range(given).map_err(|_| {
        say(words!(
            "write a number of walls, or a range such as 4..8",
            "请写墙的格数，或 4..8 这样的范围",
        ))
    })
}

fn parse_count(given: &str) -> Result<usize, String> {
    let count = given.parse().map(NonZeroUsize::get);
    count.map_err(|_| say(words!("write a whole number from 1", "请写不小于 1 的整数")))
}
