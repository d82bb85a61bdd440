//! A PuzzleScript game as a file: its boards are the variants, and its `fewest:` comments their claims.

use super::{Case, PuzzleFile};
use crate::kinds::script::{FORMAT, error_of};
use crate::language::error::{Result, Span};
use crate::language::file::{Data, Item, Source, Table, Text, keys, shape, syntax};
use crate::{Error, Puzzle, words};
use fastrand::Rng;
use fewest_model::{Meter, Operation};
use fewest_script::{Game, Level, Map};
use std::ops::Range;
use std::sync::Arc;

impl PuzzleFile {
    pub(super) fn of_script(source: &Arc<Source>) -> Result<Self> {
        let game = Game::parse(&source.text).map_err(error_of)?;
        if game.maps.is_empty() {
            return Err(Error::new(words!(
                "the game has no board in its LEVELS section",
                "游戏的 LEVELS 部分里没有任何棋盘"
            )));
        }
        let goal = match game.goal_lines.join(", ") {
            lines if lines.is_empty() => game.has_goal().then(|| "-> win".to_owned()),
            lines => Some(lines),
        };
        let texts = [
            ("kind", Some(FORMAT.name)),
            ("name", game.title.as_deref()),
            ("source", game.author.as_deref()),
            ("goal_when", goal.as_deref()),
        ];
        let item = |(key, text): (&str, Option<&str>)| {
            Some(Item {
                key: Text::outside(key),
                span: Span::NOWHERE,
                data: Data::Text(Text::outside(text?)),
            })
        };
        let base = Table {
            items: texts.into_iter().filter_map(item).collect(),
            span: Span::NOWHERE,
        };
        let variant = |(map, number): (&Map, usize)| {
            Ok((
                Text::outside(&number.to_string()),
                claims(&source.text, map)?,
            ))
        };
        let variants = game
            .maps
            .iter()
            .zip(1..)
            .map(variant)
            .collect::<Result<_>>()?;
        Ok(Self {
            script: Some(Arc::new(game)),
            ..Self::new(source, base, variants)
        })
    }

    /// The game, and which of its boards a case means.
    pub(super) fn script_level(&self, case: &Case) -> Option<(Arc<Game>, usize)> {
        let name = case.variant.as_deref().map(super::normalized);
        let index = name.and_then(|name| self.variant_index.get(&name).copied());
        Some((self.script.clone()?, index.unwrap_or(0)))
    }
}

impl Puzzle {
    /// Of a PuzzleScript game, the level and the board that it was opened from.
    fn script_level(&self) -> Option<(&Level, &Map)> {
        let Some(Operation::Script(level)) = &self.model().operation else {
            return None;
        };
        let (_, index) = self.file().script_level(self.case())?;
        Some((level, &level.game().maps[index]))
    }

    /// Of a PuzzleScript game, the level's board as the source writes it.
    pub fn script_board(&self) -> Option<String> {
        Some(self.script_level()?.1.text())
    }

    /// Of a PuzzleScript game, its source with other text in the LEVELS section.
    pub(super) fn script_with(&self, levels: &str) -> Option<String> {
        Some(self.script_level()?.0.game().with_levels(levels))
    }

    /// Of a PuzzleScript game, the level's board after its movable objects have changed places at random.
    /// `None` if this draw gives no board.
    pub fn rearranged_board(&self, exchanges: usize, random: &mut Rng) -> Option<String> {
        let (level, map) = self.script_level()?;
        let mut changed = None;
        for _ in 0..exchanges {
            let board = changed.as_ref().unwrap_or(map);
            changed = (level.rearranged(board, |count| random.usize(..count))).or(changed);
        }
        Some(changed?.text())
    }

    /// The same case of a PuzzleScript game on another board.
    pub fn with_board(&self, board: &str, meter: &Meter) -> Result<Self> {
        self.sibling(&self.script_with(board).unwrap_or_default(), None, meter)
    }
}

/// A board's table, whose only key is `expect`.
fn claims(source: &str, map: &Map) -> Result<Table> {
    let read = |comment: &Range<usize>| {
        // Padded, so that its spans are those of the source.
        const OPENING: &str = "expect=[{";
        let padding = " ".repeat(comment.start.saturating_sub(OPENING.len()));
        let claim = source[comment.clone()].replace(['\r', '\n'], " ");
        let parsed = syntax::parse(&format!("{padding}{OPENING}{claim}}}]"));
        let table = parsed.map_err(|error| {
            error.relocated(comment.clone().into()).hint(words!(
                "write it like (fewest: shortest = 3, solution = 'RRU')",
                "请写成 (fewest: shortest = 3, solution = 'RRU') 这样"
            ))
        })?;
        shape::conform(&table, keys::COMMON, |item| {
            Err(shape::unknown(item, keys::COMMON))
        })
    };
    let tables = map.claims.iter().map(read).collect::<Result<Vec<_>>>()?;
    let lists = tables.iter().filter_map(|table| table.get("expect"));
    let expect = lists.clone().next().map(|first| Item {
        data: Data::List(lists.flat_map(Item::one_or_more).cloned().collect()),
        ..first.clone()
    });
    Ok(Table {
        items: expect.into_iter().collect(),
        span: map.span.clone().into(),
    })
}
