//! `legend`: signs with which one picture holds both the pieces and the floor.

use super::grid_keys::cannot_mix;
use super::picture::{ANY, EMPTY, Mark, OFF, Picture, check_name, plain_name};
use super::piece_classes::{PieceClasses, piece_name};
use crate::language::error::Result;
use crate::language::file::{Item, Table, plain_form};
use crate::words;
use std::collections::BTreeMap;

/// The piece and the floor that each sign stands for.
#[derive(Default)]
pub(super) struct Legend(BTreeMap<String, [String; 2]>);

/// `$:o` as a piece and a floor. A piece may itself be called `:`.
fn split(text: &str) -> Option<[&str; 2]> {
    let mut colons = text
        .char_indices()
        .skip(1)
        .filter(|&(_, c)| plain_form(c) == ':');
    let (at, colon) = colons.next()?;
    Some([&text[..at], &text[at + colon.len_utf8()..]])
}

fn read_meaning(item: &Item) -> Result<[String; 2]> {
    let text = item
        .text()
        .map_or_else(|_| piece_name(item), |text| Ok(text.trim().to_owned()))?;
    let parts = split(&text)
        .unwrap_or([&text, EMPTY])
        .map(|part| plain_name(part.trim()));
    let is_malformed = |part: &str| {
        let lacks_piece = part.chars().nth(1).is_some() && part.starts_with([':', '：']);
        part.is_empty() || part == ANY || lacks_piece || part.contains(char::is_whitespace)
    };
    if parts.iter().any(|part| is_malformed(part)) || parts[1] == OFF && parts[0] != OFF {
        let cause = words!(
            "a sign stands for a piece, a colon and a floor",
            "符号代表的内容应是：棋子、冒号、地面"
        );
        return Err(item.error(cause).hint(words!(
            "write \"$:o\" for a `$` on the floor `o`, \".:o\" for that floor alone, and \"#\" for a wall",
            "地面 `o` 上有 `$` 写成 \"$:o\"，只有地面写成 \".:o\"，墙写成 \"#\""
        )));
    }
    parts
        .iter()
        .try_for_each(|part| check_name(part, item.span))?;
    Ok(parts.map(String::from))
}

impl Legend {
    pub fn read(table: &Table) -> Result<Self> {
        let mut legend = Self::default();
        for item in table.entries("legend")? {
            if let Some(floor) = table.get("floor") {
                return Err(cannot_mix("floor", "legend", floor.key.span()));
            } else if item.key.is_empty() || item.key.contains(char::is_whitespace) {
                let cause = words!(
                    "a sign cannot be or hold a space",
                    "符号不能是空格，也不能含有空格"
                );
                return Err(item.key.error(cause).hint(words!(
                    "spaces only separate the cells of a picture: draw a sign such as `-` in their place",
                    "图案里的空格只用来隔开各格：请改画 `-` 之类的符号"
                )));
            }
            check_name(&item.key, item.key.span())?;
            legend
                .0
                .insert(plain_name(&item.key).into(), read_meaning(item)?);
        }
        Ok(legend)
    }

    pub fn signs(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    pub fn pieces(&self) -> impl Iterator<Item = String> {
        self.0.values().map(|[piece, _]| piece.clone())
    }

    pub fn floors(&self) -> impl Iterator<Item = String> {
        self.0.values().map(|[_, floor]| floor.clone())
    }

    /// Leaves only the pieces in `start`, and gives the floor of each cell that is on the board.
    /// A cell may also spell its meaning out, as `$:o`.
    pub fn separate(&self, start: &mut Picture) -> Vec<String> {
        let mut floors = Vec::new();
        for mark in start.rows.iter_mut().flatten() {
            let spelled =
                split(&mark.name).filter(|parts| !self.0.is_empty() && !parts[1].is_empty());
            let meaning = self
                .0
                .get(&*mark.name)
                .cloned()
                .or(spelled.map(|parts| parts.map(str::to_owned)));
            let floor = meaning.map_or(EMPTY.to_owned(), |[piece, floor]| {
                mark.name = piece.into();
                floor
            });
            floors.extend((mark.name != OFF).then_some(floor));
        }
        floors
    }

    /// What to draw in a start for a piece on a floor: the reverse of [`Self::separate`].
    pub fn sign_for(&self, piece: &str, floor: &str) -> String {
        if self.0.is_empty() || floor == EMPTY && !self.0.contains_key(piece) {
            return piece.to_owned();
        }
        let sign = self
            .0
            .iter()
            .find(|(_, meaning)| *meaning == &[piece, floor]);
        sign.map_or_else(|| format!("{piece}:{floor}"), |(sign, _)| sign.clone())
    }

    /// Checks that a goal or a position shows pieces, and not signs.
    pub fn check_has_no_signs(&self, marks: &[&Mark], classes: &PieceClasses) -> Result<()> {
        for mark in marks {
            let name = &*mark.name;
            if let Some([piece, _]) = self.0.get(name)
                && name != ANY
                && classes.id(name).is_none()
                && classes.values_seen_as(name).is_empty()
            {
                let cause = words!(
                    "`{name}` is a sign of the legend, which only `start` uses",
                    "`{name}` 是 `legend` 里的符号，只能用在 `start` 里"
                );
                return Err(mark.error(cause).hint(words!(
                    "the floor never changes, so write only the piece: `{piece}`",
                    "地面永远不变，所以这里只写棋子：`{piece}`"
                )));
            }
        }
        Ok(())
    }
}
