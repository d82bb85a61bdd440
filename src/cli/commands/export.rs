//! `fewest export PUZZLE --to FORMAT`

use crate::cli::args::ResourceArgs;
use crate::cli::cases::PuzzleArgs;
use crate::cli::console::Console;
use crate::cli::usage::say;
use crate::cli::watchdog::{self, Phase};
use crate::cli::{Ending, Status, output};
use crate::{Case, Error, answers::phrases, words};
use fewest_draw::text::plain;
use std::io::{IsTerminal, stdout};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[arg(long, value_name = "FORMAT", ignore_case = true, help_heading = say(words!("Output", "输出")))]
    #[arg(help = say(words!("What to write", "导出的格式")))]
    to: Target,
    #[arg(long, value_name = "DIR", required_if_eq("to", "pddl"), help_heading = say(words!("Output", "输出")))]
    #[arg(help = say(words!(
        "The folder to write domain.pddl and problem.pddl in; other formats go to standard output",
        "存放 domain.pddl 和 problem.pddl 的文件夹；其他格式写到标准输出"
    )))]
    out: Option<PathBuf>,
    #[command(flatten)]
    pub resources: ResourceArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Target {
    Toml,
    Pddl,
    Dot,
}

pub fn run(args: &Args, console: &mut Console) -> Ending {
    if args.out.is_some() && args.to != Target::Pddl {
        let cause = words!("`--out` is only for PDDL", "`--out` 只用于 PDDL");
        let hint = words!(
            "this format goes to standard output: end the command with `> FILE`",
            "这种格式写到标准输出：请在命令末尾加上 `> 文件名`"
        );
        return Err(Error::new(cause).hint(hint).into());
    }
    match args.to {
        Target::Toml => toml(args, console),
        Target::Pddl => pddl(args, console),
        Target::Dot => dot(args, console),
    }
}

fn dot(args: &Args, console: &mut Console) -> Ending {
    let job = args.puzzle.only(console)?;
    let resources = args.resources.start(console.style);
    let puzzle = resources.compile(&job)?;
    let graph = resources.solver().dot(&puzzle);
    resources.watch.clear();
    match graph? {
        Ok(text) => console.print(&text).map(|()| Status::Answered),
        Err(limit) => {
            let stopped = console.style.say(phrases::stopped(limit)) + "\n";
            console.print_aside(&stopped).map(|()| Status::Stopped)
        }
    }
}

/// A file in another format as a puzzle file; a collection becomes a level pack.
fn toml(args: &Args, console: &mut Console) -> Ending {
    let jobs = args.puzzle.cases(console)?.jobs;
    let (file, case) = (jobs[0].source.file(), &jobs[0].case);
    let variant = case.variant.as_deref().filter(|_| jobs.len() == 1);
    let chooses_no_more = *case
        == Case {
            variant: case.variant.clone(),
            ..Case::default()
        };
    if !chooses_no_more || variant.is_some() && !file.is_imported() {
        let cause = words!(
            "`--to toml` writes the file as it is, with no other case",
            "`--to toml` 只按原样导出文件，不能另选情形"
        );
        return Err(Error::new(cause)
            .hint(words!(
                "leave out `--set`, `--metric`, `--from` and `--variant`, and edit the result",
                "请去掉 `--set`、`--metric`、`--from` 和 `--variant`，导出后再修改"
            ))
            .into());
    }
    let text = file.export(variant)?;
    watchdog::enter(Phase::Answering);
    if stdout().is_terminal() {
        text.lines()
            .try_for_each(|line| console.print(&format!("{}\n", plain(line))))?;
    } else {
        console.print(&text)?;
    }
    Ok(Status::Answered)
}

/// A planning task, as two files in a folder.
fn pddl(args: &Args, console: &mut Console) -> Ending {
    let job = args.puzzle.only(console)?;
    let resources = args.resources.start(console.style);
    let task = resources.solver().pddl(&resources.compile(&job)?)?;
    let folder = args.out.clone().unwrap_or_default();
    std::fs::create_dir_all(&folder).map_err(|cause| output::unwritable(&folder, &cause))?;
    let [domain, problem] = ["domain.pddl", "problem.pddl"].map(|name| folder.join(name));
    output::write_all(&[
        (&domain, task.domain.as_bytes()),
        (&problem, task.problem.as_bytes()),
    ])?;
    for name in [domain.display(), problem.display()] {
        console.say(words!("Wrote {name}", "已写入 {name}"))?;
    }
    Ok(Status::Answered)
}
