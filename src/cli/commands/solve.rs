//! `fewest solve PUZZLE`

use crate::cli::args::{OutputArgs, ResourceArgs, ScopeArgs};
use crate::cli::cases::{Layout, PuzzleArgs};
use crate::cli::console::{Console, Style};
use crate::cli::report::{Column, Report};
use crate::cli::site::{Resumable, SiteArgs};
use crate::cli::starts::Starts;
use crate::cli::usage::say;
use crate::cli::{Ending, input, show};
use crate::{
    Answer, Limit, Outcome, Puzzle, Site, Solution, SolveOptions, Solver, Verdict, Words, words,
};
use fewest_draw::text::plain;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    #[arg(help = say(words!(
        "Solve from each position in this file, one a line",
        "从这个文件里的每个局面（每行一个）分别求解",
    )))]
    starts: Option<PathBuf>,
    #[command(flatten)]
    scope: ScopeArgs,
    #[arg(long, conflicts_with_all = ["range", "work_dir", "hosts"], help_heading = say(words!("Which solutions", "选择解")))]
    #[arg(help = say(words!(
        "Stop at the first reasonable solution, proven shortest or not",
        "找到一个像样的解就停止，不要求证明最短",
    )))]
    any: bool,
    #[command(flatten)]
    pub resources: ResourceArgs,
    #[command(flatten)]
    site: SiteArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args, console: &mut Console) -> Ending {
    let mut cases = args.puzzle.cases(console)?;
    if let Some(path) = &args.starts {
        input::not_both_stdin(&args.puzzle.puzzle, path)?;
        cases.starts = Some(Starts::read(path, &cases.jobs[0])?);
        cases.layout = Layout::Many;
    }
    let options = SolveOptions::new().scope(args.scope.scope()).any(args.any);
    let solve = |solver: &Solver, puzzle: &Puzzle, site: &Site| {
        solver.solve_with(puzzle, &options.clone().site(site.clone()))
    };
    (args.site).answer_each(&cases, &args.resources, &args.output, console, solve)
}

impl Resumable for Answer<Solution> {
    fn limit(&self) -> Option<Limit> {
        match self.verdict {
            Verdict::Limit { limit, .. } => Some(limit),
            _ => None,
        }
    }
}

impl Report for Answer<Solution> {
    const COLUMNS: &[Column] = &[
        ("length", Words::fixed("moves", "步数")),
        ("cost", Words::fixed("cost", "代价")),
        ("lower_bound", Words::fixed("at least", "下界")),
    ];
    const RARE_COLUMNS: &[Column] = &[("best", Words::fixed("best found", "已找到"))];

    fn outcome(&self) -> Outcome {
        self.outcome()
    }

    fn is_long(&self) -> bool {
        self.best().is_some_and(Solution::is_deferred)
    }

    fn cells(&self, _: &Puzzle) -> Vec<String> {
        let figure = |of: fn(&Solution) -> u64| {
            self.best()
                .map(of)
                .map_or_else(String::new, |n| n.to_string())
        };
        let (length, cost, bound) = (
            figure(|it| it.length),
            figure(|it| it.cost),
            show::lower_bound(self),
        );
        match self.outcome() {
            Outcome::Limit => vec![String::new(), String::new(), bound, cost],
            _ => vec![length, cost, bound],
        }
    }

    fn write(&self, puzzle: &Puzzle, style: Style, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{}", show::title(puzzle, style))?;
        if let Verdict::Uncover(uncover) = &self.verdict {
            show::solution(puzzle, &uncover.moves, style, out)?;
            let go_on = style.say(words!(
                "Write the colour that appears in place of the hidden sign on top, move over any layers that went along, and run this again with:",
                "请把最上面那个未知符号换成露出来的颜色，跟着倒过去的格子也要挪过去，然后加上下面的选项再运行一次："
            ));
            let (verdict, position) = (show::verdict(self, style), plain(&uncover.position));
            return writeln!(out, "\n{verdict}{go_on}\n  --from \"{position}\"");
        }
        if let Some(solution) = self.best() {
            show::solution(puzzle, solution, style, out)?;
            if solution.move_count() > 0 || !style.brief {
                writeln!(out)?;
            }
        }
        let Some(solution) = self.best() else {
            return write!(out, "{}", show::verdict(self, style));
        };
        let size = show::size(puzzle, solution);
        let headline = style.say(match self.outcome() {
            Outcome::Solved => words!("Solved in {size}.", "共 {size}。", size),
            _ => words!("Found a solution of {size}.", "找到一个 {size}的解。", size),
        });
        let walk = solution
            .walk
            .map(|walk| words!(" That is {walk}.", "即{walk}。", walk = walk.words()));
        let walk = style.say(walk.unwrap_or_default());
        writeln!(
            out,
            "{}{walk}",
            style.tinted(self.outcome().into(), &headline)
        )?;
        match self.outcome() {
            Outcome::Limit => write!(out, "{}", show::verdict(self, style)),
            _ => write!(out, "{}\n{}", plain(&self.proof), show::notes(self)),
        }
    }

    fn summary(&self, puzzle: &Puzzle, style: Style) -> Option<String> {
        if let Verdict::Uncover(uncover) = &self.verdict {
            let (moves, proof) = (show::move_line(&uncover.moves), plain(&self.proof));
            return Some(format!("{moves}  {proof}\n"));
        }
        let Some(solution) = self.best() else {
            return Some(format!("{}\n", plain(&self.proof)));
        };
        let size = style.say(show::size(puzzle, solution));
        let line = format!("{size}  {}", show::move_line(solution));
        let least = show::lower_bound(self);
        let caveat = words!(
            "not proven shortest: at least {least}",
            "未证明最短：至少 {least}"
        );
        let asides = [
            puzzle.aside(solution),
            (self.outcome() != Outcome::Solved).then_some(caveat),
        ];
        let aside = style.say(Words::join(asides.into_iter().flatten(), "; ", "；"));
        Some(match aside.is_empty() {
            true => format!("{}\n", line.trim_end()),
            false => format!("{}  ({aside})\n", line.trim_end()),
        })
    }
}
