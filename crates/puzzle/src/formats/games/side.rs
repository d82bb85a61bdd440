//! The sides of a board, as players name them.

use crate::language::error::Result;
use crate::language::file::{Item, keyword};
use crate::{Words, words};
use fewest_scene::Side;

pub(super) fn named(word: &str) -> Option<Side> {
    let others = [
        ["top", "上"],
        ["bottom", "下"],
        ["左", "左手"],
        ["右", "右手"],
    ];
    let word = word.trim().trim_end_matches(['边', '侧', '面', '方']);
    Side::ALL.into_iter().find(|&side| {
        keyword(word, others[side as usize].into_iter().chain([side.name()])).is_some()
    })
}

pub(super) fn read(item: &Item) -> Result<Side> {
    let word = item.text()?;
    named(word).ok_or_else(|| {
        let cause = words!("`{word}` is not a side", "`{word}` 不是棋盘的一边");
        item.error(cause).suggest(word, Side::ALL.map(Side::name))
    })
}

pub(super) fn in_words(side: Side) -> Words {
    match side {
        Side::Up => words!("top", "上"),
        Side::Down => words!("bottom", "下"),
        Side::Left => words!("left", "左"),
        Side::Right => words!("right", "右"),
    }
}
