//! A level that is pasted into the painter, read as a file of its game would be.

use super::Reply;
use crate::{Error, Lang, words};
use fewest_draw::{Colour, distinct_colours};
use fewest_puzzle::GAMES;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
pub struct Paste {
    game: String,
    text: String,
    /// Whether the text is a whole puzzle file, as a link holds it.
    #[serde(default, rename = "isFile")]
    is_file: bool,
}

pub fn read(paste: &Paste, lang: Lang) -> Result<Reply, Error> {
    let game = GAMES
        .iter()
        .find(|it| it.name() == paste.game)
        .ok_or_else(|| Error::new(words!("there is no such game", "没有这个游戏")))?;
    let level = match paste.is_file {
        true => game.read_file(paste.text.clone())?,
        false => game.read_level(&paste.text)?,
    };
    let shades = distinct_colours(&level.coloured, &level.palette).into_iter();
    let shades = shades.map(|Colour(red, green, blue)| format!("#{red:02x}{green:02x}{blue:02x}"));
    Ok(Reply::json(&json!({
        "file": level.file,
        "start": level.start,
        "goal": level.goal,
        "floor": level.floor,
        "walls": level.walls,
        "gates": level.gates,
        "colours": Value::from_iter(level.coloured.iter().cloned().zip(shades)),
        "singles": level.singles,
        "capacity": level.capacity,
        "isPlain": level.is_plain,
        "notes": Vec::from_iter(level.notes.iter().map(|note| note.get(lang))),
    })))
}
