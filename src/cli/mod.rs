//! The command line: a thin shell over the library.
//!
//! A command is one file in `commands/`, with its `Args` and a `run`, and one entry in
//! `commands/mod.rs`. One that answers a question about each case of a PUZZLE implements
//! `report::Report` for its answer and calls `report::answer_each`, which brings sweeps, tables,
//! JSON, CSV, errors and the exit status.

#[cfg(any(feature = "play", feature = "serve"))]
mod allowance;
mod args;
mod assumptions;
mod cases;
mod chart;
mod commands;
mod console;
mod import;
mod input;
mod json;
mod output;
mod report;
mod rows;
#[cfg(feature = "serve")]
mod server;
mod show;
mod site;
mod starts;
mod table;
#[cfg(feature = "play")]
mod terminal;
mod usage;
mod watch;
mod watchdog;

use crate::{Error, Lang, words};
use clap::{CommandFactory, FromArgMatches, Parser};
use console::Console;
use std::ffi::OsString;
use std::io;
use usage::say;

#[derive(Parser)]
#[command(name = "fewest", bin_name = "fewest", version, max_term_width = 100)]
#[command(about = say(words!(
    "Shortest solutions, with proof, and exact counts for move puzzles",
    "求解走子类谜题：给出经过证明的最短解和精确的解数",
)))]
#[command(after_help = say(words!(
    "To begin: fewest solve english-sixteen, or fewest catalog\n\
     Exit status: 0 answered, 1 proven no, 2 bad input, 3 stopped at a limit",
    "入门：fewest solve english-sixteen，或 fewest catalog\n\
     退出状态：0 已作答，1 已证明不行，2 输入有误，3 因达到限制而停止",
)))]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    // Declared for the help and for checking. `usage::language` has already read it.
    #[arg(long, global = true, value_name = "en|zh", value_parser = usage::parse_lang)]
    #[arg(display_order = 900, help = say(words!(
        "The language of messages (default: that of the system)",
        "消息的语言（默认跟随系统区域设置）",
    )))]
    lang: Option<Lang>,
    // A script may give these to any command. Those that they change declare them again, with help.
    #[arg(long, global = true, hide = true)]
    json: bool,
    #[arg(long, global = true, hide = true)]
    brief: bool,
}

/// How a run ends. A run of several cases takes the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Answered = 0,
    ProvenNo = 1,
    BadInput = 2,
    Stopped = 3,
}

impl From<&Error> for Status {
    fn from(error: &Error) -> Self {
        error.limit().map_or(Self::BadInput, |_| Self::Stopped)
    }
}

/// Why a command ends early.
#[derive(Debug)]
enum Failure {
    Input(Error),
    /// Standard output could not be written. Other files' errors are `Input`, with their names.
    Output(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

/// What a command's `run` returns.
type Ending = Result<Status, Failure>;

/// Runs the `fewest` command, whose own name comes first in `arguments`, and gives its exit status.
pub fn main(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let json = arguments.iter().any(|argument| argument == "--json");
    let mut console = Console::new(usage::choose_language(&arguments), json);
    // A file that outgrows `ulimit -f` is then an error to report, and not the end of the process.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    let matches = usage::localised(Cli::command()).try_get_matches_from(arguments);
    let cli = matches.and_then(|matches| Cli::from_arg_matches(&matches));
    let resources = cli.as_ref().ok().and_then(|cli| cli.command.resources());
    let _watchdog = resources.map(|resources| resources.guard(&console));
    let ending = match cli {
        Ok(cli) => cli.command.run(&mut console),
        Err(error) => usage::explain(&error, &mut console),
    };
    watchdog::enter(watchdog::Phase::Answering);
    console.finish(ending) as u8
}
