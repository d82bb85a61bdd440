//! `fewest list PUZZLE`

use crate::cli::args::{ResourceArgs, Resources, ScopeArgs};
use crate::cli::cases::{Job, PuzzleArgs};
use crate::cli::console::Console;
use crate::cli::usage::say;
use crate::cli::{Ending, Failure, Status, show};
use crate::{Answer, Limit, Observer, Puzzle, Solution, words};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    scope: ScopeArgs,
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(help = say(words!("Stop after N solutions", "列出 N 个解后停止")))]
    limit: Option<u64>,
    #[command(flatten)]
    pub resources: ResourceArgs,
    #[arg(long, help_heading = say(words!("Output", "输出")))]
    #[arg(help = say(words!("One JSON object for each solution", "每个解输出一行 JSON")))]
    json: bool,
    #[arg(long, help_heading = say(words!("Output", "输出")))]
    #[arg(help = say(words!("One line for each solution, without pictures", "每个解一行，不画图")))]
    brief: bool,
}

pub fn run(args: &Args, console: &mut Console) -> Ending {
    console.style.brief = args.brief;
    let cases = args.puzzle.cases(console)?;
    let resources = args.resources.start(console.style);
    for (index, job) in cases.jobs.iter().enumerate() {
        let ended = resources.watch.should_stop().filter(|_| index > 0);
        if ended == Some(Limit::Interrupt) {
            return Ok(Status::Stopped);
        }
        if index > 0 && !args.json {
            console.print("\n")?;
        }
        let ending = match ended {
            Some(limit) => job.print_not_run(limit, console).map(|()| Status::Stopped),
            None => list(args, job, &resources, console),
        };
        let status = match ending {
            Err(Failure::Input(error)) => {
                resources.watch.clear();
                job.print_error(&error, cases.layout, console)?;
                Status::from(&error)
            }
            ending => ending?,
        };
        console.status = console.status.max(status);
    }
    Ok(console.status)
}

fn list(args: &Args, job: &Job, resources: &Resources, console: &mut Console) -> Ending {
    let (style, puzzle) = (console.style, resources.compile(job)?);
    let mut solutions = resources.solver().list(&puzzle, args.scope.scope())?;
    resources.watch.clear();
    if !args.json {
        console.print(&show::title(&puzzle, style))?;
    }
    let mut listed = 0;
    // A limit of none still asks whether there are any.
    while listed < args.limit.unwrap_or(u64::MAX).max(1)
        && let Some(answer) = solutions.next()
    {
        let answer = answer?;
        resources.watch.clear();
        if answer.found().is_some() && args.limit == Some(0) {
            break;
        }
        listed += 1;
        print(&puzzle, &answer, listed, console)?;
        if answer.found().is_none() {
            return Ok(answer.outcome().into());
        }
        // The next one may be long in coming.
        console.flush()?;
    }
    if !args.json {
        let closing = match listed {
            _ if args.limit == Some(listed) => words!(
                "Stopped after {listed}, as --limit asks.",
                "已按 --limit 列出 {listed} 个。"
            ),
            1 => words!("That is the only solution.", "只有这 1 个解。"),
            _ => words!("{listed} solutions in all.", "以上是全部 {listed} 个解。"),
        };
        console.print(if style.brief { "\n" } else { "" })?;
        console.say(closing)?;
        console.print(&show::lines(&puzzle.assumptions(style.lang)))?;
    }
    Ok(Status::Answered)
}

fn print(
    puzzle: &Puzzle,
    answer: &Answer<Solution>,
    number: u64,
    console: &mut Console,
) -> Result<(), Failure> {
    let style = console.style;
    if console.json {
        return console.print_json(answer);
    }
    let Some(solution) = answer.found() else {
        return console.print(&show::verdict(answer, style));
    };
    let size = show::size(puzzle, solution);
    let heading = words!("Solution {number}, {size}", "解法 {number}，{size}", size);
    let heading = style.bold(&style.say(heading));
    console.stream(|out| {
        if style.brief {
            return writeln!(out, "{heading}: {}", show::move_line(solution));
        }
        writeln!(out, "{heading}")?;
        show::solution(puzzle, solution, style, out)?;
        writeln!(out)
    })
}
