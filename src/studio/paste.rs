//! A level that is pasted into the painter, read as a file of its game would be.

use super::Reply;
use crate::{Error, Lang, words};
use fewest_puzzle::GAMES;
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
pub struct Paste {
    game: String,
    text: String,
}

pub fn read(Paste { game, text }: &Paste, lang: Lang) -> Result<Reply, Error> {
    let game = GAMES
        .iter()
        .find(|it| it.name() == game)
        .ok_or_else(|| Error::new(words!("there is no such game", "没有这个游戏")))?;
    let level = game.read_level(text)?;
    Ok(Reply::json(&json!({
        "file": level.file,
        "start": level.start,
        "goal": level.goal,
        "singles": level.singles,
        "capacity": level.capacity,
        "isPlain": level.is_plain,
        "notes": Vec::from_iter(level.notes.iter().map(|note| note.get(lang))),
    })))
}
