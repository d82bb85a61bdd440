//! The OBJECTS section: names, colours and sprites.

use super::colours::{Palette, TRANSPARENT};
use super::lines::{Line, Word};
use crate::error::Result;
use crate::{Colour, SPRITE_SIDE};
use fewest_words::words;

pub(super) struct Definition {
    /// Its name, and any others for it.
    pub names: Vec<Word>,
    pub sprite: [Colour; SPRITE_SIDE * SPRITE_SIDE],
}

/// `lines` all have code.
pub(super) fn read(lines: &[&Line], palette: Palette) -> Result<Vec<Definition>> {
    let (mut lines, mut definitions) = (lines.iter().peekable(), Vec::new());
    while let Some(first) = lines.next() {
        let colours = lines.next().ok_or_else(|| {
            first.error(words!(
                "this object needs a line of colours below it",
                "这个对象下面还需要一行颜色"
            ))
        })?;
        let colours = read_colours(colours, palette)?;
        let is_pixel = |c: char| c == '.' || c.is_ascii_digit();
        let is_row = |line: &&&Line| line.text().len() > 1 && line.text().chars().all(is_pixel);
        let rows = Vec::from_iter(std::iter::from_fn(|| lines.next_if(is_row)).take(SPRITE_SIDE));
        // Further rows that begin with a dot can be no object's name.
        while (lines.next_if(|line| is_row(line) && line.text().starts_with('.'))).is_some() {}
        // A sprite of the wrong size changes nothing in play, so it is cut or padded to fit.
        let sprite = std::array::from_fn(|pixel| {
            let row = rows.get(pixel / SPRITE_SIDE);
            let digit =
                row.and_then(|row| row.text().chars().nth(pixel % SPRITE_SIDE)?.to_digit(10));
            let index = if rows.is_empty() { Some(0) } else { digit };
            index
                .and_then(|it| colours.get(it as usize).copied())
                .unwrap_or(TRANSPARENT)
        });
        let names = first.words(&[]);
        definitions.push(Definition { names, sprite });
    }
    Ok(definitions)
}

fn read_colours(line: &Line, palette: Palette) -> Result<Vec<Colour>> {
    let mut colours = Vec::new();
    for word in line.words(&[]) {
        // Codes need no space between them.
        let spaced = word.text.replace('#', " #");
        for text in spaced.split_whitespace() {
            colours.push(palette.colour(text).ok_or_else(|| {
                let hint = words!(
                    "below an object's name come its colours, such as `red` or `#ff8800`",
                    "对象名的下一行是它的颜色，例如 `red` 或 `#ff8800`"
                );
                (word.error(words!("`{text}` is not a colour", "`{text}` 不是颜色"))).hint(hint)
            })?);
        }
    }
    Ok(colours)
}
