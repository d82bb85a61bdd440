//! The OBJECTS section: names, colours and sprites.

use super::lines::{Line, Word};
use crate::error::Result;
use crate::{Colour, SPRITE_SIDE};
use fewest_words::words;

const TRANSPARENT: Colour = [0; 4];

/// The language's usual palette, after Arne Niklas Jansson's.
const PALETTE: [(&str, u32); 21] = [
    ("black", 0x000000),
    ("white", 0xffffff),
    ("grey", 0x9d9d9d),
    ("darkgrey", 0x697175),
    ("lightgrey", 0xcccccc),
    ("red", 0xbe2633),
    ("darkred", 0x732930),
    ("lightred", 0xe06f8b),
    ("brown", 0xa46422),
    ("darkbrown", 0x493c2b),
    ("lightbrown", 0xeeb62f),
    ("orange", 0xeb8931),
    ("yellow", 0xf7e26b),
    ("green", 0x44891a),
    ("darkgreen", 0x2f484e),
    ("lightgreen", 0xa3ce27),
    ("blue", 0x1d57f7),
    ("lightblue", 0xb2dcef),
    ("darkblue", 0x1b2632),
    ("purple", 0x342a97),
    ("pink", 0xde65e2),
];

pub(super) fn colour(word: &str) -> Option<Colour> {
    if word == "transparent" {
        return Some(TRANSPARENT);
    }
    let Some(hex) = word.strip_prefix('#') else {
        let name = word.replace("gray", "grey");
        let (_, rgb) = PALETTE.iter().find(|entry| entry.0 == name)?;
        return Some((rgb << 8 | 0xff).to_be_bytes());
    };
    let digits: Vec<u32> = hex.chars().map(|c| c.to_digit(16)).collect::<Option<_>>()?;
    let channels = match digits.len() {
        3 | 4 => Vec::from_iter(digits.iter().map(|digit| 17 * digit)),
        6 | 8 => Vec::from_iter(digits.chunks(2).map(|pair| 16 * pair[0] + pair[1])),
        _ => return None,
    };
    Some(std::array::from_fn(|i| {
        channels.get(i).map_or(0xff, |&it| it as u8)
    }))
}

pub(super) struct Definition {
    /// Its name, and any others for it.
    pub names: Vec<Word>,
    pub sprite: [Colour; SPRITE_SIDE * SPRITE_SIDE],
}

/// `lines` all have code.
pub(super) fn read(lines: &[&Line]) -> Result<Vec<Definition>> {
    let (mut lines, mut definitions) = (lines.iter().peekable(), Vec::new());
    while let Some(first) = lines.next() {
        let colours = lines.next().ok_or_else(|| {
            first.error(words!(
                "this object needs a line of colours below it",
                "这个对象下面还需要一行颜色"
            ))
        })?;
        let colours = read_colours(colours)?;
        let is_pixel = |c: char| c == '.' || c.is_ascii_digit();
        let is_row = |line: &&&Line| line.text().len() > 1 && line.text().chars().all(is_pixel);
        let rows = Vec::from_iter(std::iter::from_fn(|| lines.next_if(is_row)).take(SPRITE_SIDE));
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

fn read_colours(line: &Line) -> Result<Vec<Colour>> {
    let mut colours = Vec::new();
    for word in line.words(&[]) {
        // Codes need no space between them.
        let spaced = word.text.replace('#', " #");
        for text in spaced.split_whitespace() {
            colours.push(colour(text).ok_or_else(|| {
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
