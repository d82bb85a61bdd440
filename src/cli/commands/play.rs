//! `fewest play PUZZLE`

use crate::cli::allowance::{Allowance, CancelOnDrop};
use crate::cli::cases::PuzzleArgs;
use crate::cli::console::Console;
use crate::cli::{Ending, Status, terminal};
use crate::play::player::Player;
use crate::{Error, Session, words};
use fewest_draw::text::plain;
use std::io::{IsTerminal, stdout};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    allowance: Allowance,
}

pub fn run(args: &Args, console: &mut Console) -> Ending {
    let cancel = CancelOnDrop::default();
    let solver = args.allowance.solver(console.style.lang, &cancel);
    let puzzle = args.puzzle.only(console)?.compile(&solver)?;
    if !stdout().is_terminal() {
        let cause = words!("`play` needs a terminal", "`play` 需要在终端里运行");
        let hint = words!(
            "run it without a pipe, or play in a browser with `fewest serve`",
            "请不要使用管道，或者用 `fewest serve` 在浏览器里玩"
        );
        return Err(Error::new(cause).hint(hint).into());
    }
    if puzzle.has_hidden() {
        // What was seen is the work of the whole game, so it is left behind for the next.
        let level = terminal::uncover(&puzzle, args.allowance, console.style)?;
        console.print(&format!("{}\n", plain(&level)))?;
        return Ok(Status::Answered);
    }
    let player = Player::new(Session::new(&puzzle))?;
    let moves = terminal::play(player, args.allowance, console.style)?.moves();
    // The screen is gone, so leave the moves behind, as `verify` reads them.
    if !moves.is_empty() {
        console.print(&format!("{}\n", plain(&moves.join(" "))))?;
    }
    Ok(Status::Answered)
}
