//! `fewest export PUZZLE --to FORMAT`

use crate::cli::cases::PuzzleArgs;
use crate::cli::console::Console;
use crate::cli::usage::text;
use crate::cli::{Ending, Status};
use crate::{Case, Error};
use fewest_draw::text::plain;
use fewest_puzzle::words;
use std::io::{IsTerminal, stdout};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[arg(long, value_name = "FORMAT", ignore_case = true, help_heading = text("Output", "输出"))]
    #[arg(help = text("What to write", "导出的格式"))]
    to: Target,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    Toml,
}

pub fn run(args: &Args, console: &mut Console) -> Ending {
    match args.to {
        Target::Toml => toml(args, console),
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
    if stdout().is_terminal() {
        text.lines()
            .try_for_each(|line| console.print(&format!("{}\n", plain(line))))?;
    } else {
        console.print(&text)?;
    }
    Ok(Status::Answered)
}
