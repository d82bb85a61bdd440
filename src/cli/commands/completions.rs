//! `fewest completions SHELL`

use crate::catalog;
use crate::cli::console::Console;
use crate::cli::usage::say;
use crate::cli::{Cli, Ending, Status};
use crate::words;
use clap::builder::PossibleValuesParser;
use clap::{Command, CommandFactory};
use clap_complete::Shell;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = say(words!("The shell to complete in", "要启用补全的 shell")))]
    shell: Shell,
}

pub fn run(args: &Args, console: &mut Console) -> Ending {
    let mut command = Cli::command().mut_subcommand("catalog", offer_names);
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "fewest", &mut script);
    console.print(&String::from_utf8_lossy(&script))?;
    Ok(Status::Answered)
}

fn offer_names(catalog: Command) -> Command {
    let names = PossibleValuesParser::new(catalog::entries().map(catalog::Entry::name));
    catalog.mut_arg("name", |name| name.value_parser(names))
}
