//! Captioned pictures side by side, as many to a row as fit.

use super::{Ink, Picture, plain, width};
use crate::Colour;
use std::collections::VecDeque;
use std::fmt::Write as _;
use std::io::{self, Write};

const GUTTER: usize = 3;
/// Columns are sized on this many pictures ahead, so a long answer streams in little memory.
const LOOK_AHEAD: usize = 256;
/// Large pictures are looked ahead at only until they cover this many characters.
const LOOK_AHEAD_AREA: usize = 1 << 16;

/// Writes each picture under its caption, in rows of at most `columns` terminal columns with a
/// blank line between. Only a picture or caption that is too wide on its own goes past the edge.
pub fn flow(
    out: &mut dyn Write,
    panels: impl IntoIterator<Item = (String, Picture)>,
    columns: usize,
    colour: bool,
) -> io::Result<()> {
    let mut panels = panels.into_iter().fuse();
    let mut waiting = VecDeque::new();
    let (mut pitch, mut area) = (GUTTER, 0);
    let mut text = String::new();
    loop {
        while waiting.len() < LOOK_AHEAD
            && area < LOOK_AHEAD_AREA
            && let Some((caption, picture)) = panels.next()
        {
            area += picture.area();
            pitch = pitch.max(width(&caption).max(picture.width()) + GUTTER);
            waiting.push_back((caption, picture));
        }
        if waiting.is_empty() {
            return Ok(());
        }
        let fitting = (columns.saturating_add(GUTTER) / pitch).clamp(1, waiting.len());
        let row: Vec<_> = waiting.drain(..fitting).collect();
        area -= row.iter().map(|(_, picture)| picture.area()).sum::<usize>();
        write_row(&mut text, &row, pitch, colour);
        out.write_all(text.as_bytes())?;
        text.replace_range(.., "\n");
    }
}

/// Pictures of unequal height stand on one floor.
fn write_row(text: &mut String, row: &[(String, Picture)], pitch: usize, colour: bool) {
    if row.iter().any(|(caption, _)| !caption.is_empty()) {
        for (caption, _) in row {
            text.push_str(&plain(caption));
            pad(text, pitch - width(caption));
        }
        end_line(text);
    }
    let tallest = row.iter().map(|(_, picture)| picture.height()).max();
    for above_floor in (1..=tallest.unwrap_or(0)).rev() {
        for (_, picture) in row {
            let Some(line) = picture.height().checked_sub(above_floor) else {
                pad(text, pitch);
                continue;
            };
            for (stretch, ink) in picture.line(line) {
                if colour {
                    paint(text, stretch, ink);
                } else {
                    text.push_str(stretch);
                }
            }
            pad(text, pitch - picture.lines[line].width);
        }
        end_line(text);
    }
}

fn paint(text: &mut String, stretch: &str, ink: Ink) {
    let start = text.len();
    if ink.moved {
        text.push_str("\x1b[1m");
    }
    if let Some(colour) = ink.colour.filter(|_| ink.painted) {
        let [ground, letters] = [colour, colour.lettering()].map(Colour::terminal_index);
        let _ = write!(text, "\x1b[48;5;{ground};38;5;{letters}m");
    } else if !stretch.trim_start().is_empty() {
        if let Some(colour) = ink.colour.filter(|colour| colour.suits_letters()) {
            let _ = write!(text, "\x1b[38;5;{}m", colour.terminal_index());
        } else if ink.faint {
            text.push_str("\x1b[2m");
        }
    }
    let styled = text.len() > start;
    text.push_str(stretch);
    if styled {
        text.push_str("\x1b[0m");
    }
}

fn pad(text: &mut String, count: usize) {
    text.extend(std::iter::repeat_n(' ', count));
}

fn end_line(text: &mut String) {
    text.truncate(text.trim_end_matches(' ').len());
    text.push('\n');
}
