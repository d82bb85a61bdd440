//! Plays moves that are written to the letter as Fewest writes them.
//!
//! No grammar takes part, so what Fewest prints reads back whatever the puzzle's names are.

use super::frame::{Frame, Print};
use super::printed::{after_mark, is_closing};
use crate::answers::follow::{Follower, split_rank};
use crate::kinds::names::written;
use crate::language::error::Result;
use crate::{Lang, Puzzle, Words};
use fewest_model::Meter;

/// All the moves of `frame`, made; `None` unless each is written exactly and is legal.
pub(super) fn follow<'a>(
    puzzle: &'a Puzzle,
    frame: &Frame,
    is_as_written: bool,
    meter: &'a Meter,
) -> Result<Option<Follower<'a>>> {
    let (mut follower, mut number) = (Follower::new(puzzle, puzzle.start(), 0, meter), 1);
    let are = |words: &Words, told: &str| {
        [Lang::En, Lang::Zh]
            .iter()
            .any(|&lang| words.get(lang).trim() == told)
    };
    let parts = |c: char| c == '\n' || frame.print == Print::Texts && c == ' ';
    let mut lines = frame
        .moves
        .split(parts)
        .map(str::trim)
        .filter(|line| !line.is_empty());
    while let Some(line) = lines.next() {
        let (text, told) = match (frame.print, after_mark(line, &mut number).map(str::trim)) {
            (Print::Captions, Some(caption)) => {
                // The caption of a named move is its text.
                let name = Some(written(caption)).filter(|name| {
                    (puzzle.moves_by_text()).is_some_and(|all| all.contains_key(split_rank(name).0))
                });
                match name {
                    Some(_) => (name, ""),
                    None => (follower.told_move(|words| are(words, caption))?, ""),
                }
            }
            (Print::Listing, Some(line)) => {
                let (text, told) = line.split_once(' ').unwrap_or((line, ""));
                (Some(text.to_owned()), told.trim())
            }
            // The same moves may follow in a notation and as arrows, and then comes the verdict.
            (Print::Listing, None) => {
                let mut rest = [line].into_iter().chain(lines.by_ref().take(2));
                return Ok(rest.any(is_closing).then_some(follower));
            }
            _ => ((!line.contains(' ')).then(|| line.to_owned()), ""),
        };
        let Some(Ok(before)) = text.map(|text| follower.make(&text)).transpose()? else {
            return Ok(None);
        };
        let is_told = !told.is_empty();
        if is_told
            && !are(
                &puzzle.step_words(before.state(), &follower.last_step()),
                told,
            )
        {
            return Ok(None);
        } else if is_told || is_as_written {
            follower.end_run();
        }
    }
    Ok(Some(follower))
}
