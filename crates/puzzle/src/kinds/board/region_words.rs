//! Floods and clears as text and in words, and why one cannot be made.

use super::Board;
use super::geometry::CellId;
use super::moves::{Action, Detail};
use super::piece_classes::VACANT;
use super::rules::{How, Rule};
use crate::kinds::names::{listed, verbatim};
use crate::language::file::plain_form;
use crate::{State, Words, words};
use fewest_model::{Value, ValueSet};
use fewest_scene::GroupMove;
use std::collections::BTreeMap;

/// A flood or a clear as it is written: `red`, `b2:red` or `b2`.
#[derive(Clone, Copy)]
struct Written {
    cell: Option<CellId>,
    paint: Option<Value>,
}

impl Written {
    /// Whether the moves of a rule are written so.
    fn suits(self, rule: &Rule) -> bool {
        match (&rule.how, self.paint) {
            (How::Flood { at }, Some(_)) => at.is_some() != self.cell.is_some(),
            (How::Clear { .. }, None) => true,
            _ => false,
        }
    }
}

impl Board {
    /// The floods and clears that a player may make.
    pub fn region_rules(&self) -> impl Iterator<Item = &Rule> {
        self.played_rules().filter(|rule| rule.acts_on_regions())
    }

    /// The names that some flood paints with; with `is_anchored`, some flood that has `at`.
    pub fn paints(&self, is_anchored: bool) -> ValueSet {
        let floods = self
            .region_rules()
            .filter(|rule| matches!(rule.how, How::Flood { at } if at.is_some() || !is_anchored));
        floods.fold(ValueSet::default(), |all, rule| all.union(&rule.pieces))
    }

    fn written_form(&self, action: &Action) -> Option<Written> {
        let (cell, paint) = match (&self.rules[action.rule].how, action.detail) {
            (How::Flood { at }, Detail::Paint(paint)) => {
                (at.is_none().then_some(action.from), Some(paint))
            }
            (How::Clear { .. }, _) => (Some(action.from), None),
            _ => return None,
        };
        Some(Written { cell, paint })
    }

    fn text_of_written(&self, Written { cell, paint }: Written) -> String {
        let (cell, paint) = (
            cell.map(|cell| self.geometry.name(cell)),
            paint.map(|paint| self.classes.seen_as(paint)),
        );
        Vec::from_iter(cell.into_iter().chain(paint)).join(":")
    }

    pub fn region_text(&self, action: &Action) -> Option<String> {
        Some(self.text_of_written(self.written_form(action)?))
    }

    /// A text as a move of one of the rules, whether or not that can be made.
    fn read_written(&self, text: &str) -> Option<Written> {
        let paint = |name: &str| {
            let is_alike = |other: &String| other.eq_ignore_ascii_case(name);
            let piece = self
                .classes
                .id(name)
                .or_else(|| self.classes.names.iter().position(is_alike));
            Some(self.classes.class_of_piece(piece?).first)
        };
        let both = text.split_once(|c| plain_form(c) == ':');
        let both = both.and_then(|(cell, name)| self.geometry.cell_named(cell).zip(paint(name)));
        let readings = [
            paint(text).map(|paint| (None, Some(paint))),
            both.map(|(cell, paint)| (Some(cell), Some(paint))),
            self.geometry
                .cell_named(text)
                .map(|cell| (Some(cell), None)),
        ];
        let mut readings = readings
            .into_iter()
            .flatten()
            .map(|(cell, paint)| Written { cell, paint });
        readings.find(|written| self.region_rules().any(|rule| written.suits(rule)))
    }

    /// Fewest's own text for a flood or a clear, which may be written by any cell of its region.
    pub fn region_leg(&self, before: &State, text: &str) -> Option<String> {
        let written = self.read_written(text)?;
        let first = |cell| {
            self.grid
                .region(&before.values, cell)
                .first()
                .map_or(cell, |&first| first)
        };
        let cell = written.cell.map(first);
        Some(self.text_of_written(Written { cell, ..written }))
    }

    /// Why the flood or clear that is written `leg` cannot be made; `None` if it is neither.
    pub fn why_no_fill(&self, before: &State, leg: &str) -> Option<Words> {
        let written = self.read_written(leg)?;
        let rules = self.rules.iter().enumerate();
        let suited = rules.filter(|(_, rule)| rule.is_played() && written.suits(rule));
        let reasons = suited.filter_map(|(number, _)| self.why_not_by(number, before, written));
        Some(reasons.max_by_key(|(nearness, _)| *nearness)?.1)
    }

    /// The reason of one rule, and how near that comes to allowing the move.
    fn why_not_by(&self, number: usize, before: &State, written: Written) -> Option<(u8, Words)> {
        let rule = &self.rules[number];
        let (cell, least) = match rule.how {
            How::Flood { at } => (written.cell.or(at)?, 1),
            How::Clear { least, .. } => (written.cell?, least),
            _ => return None,
        };
        let (held, place) = (before.values[cell], self.geometry.name(cell));
        let (name, size) = (
            self.classes.seen_as(held),
            self.grid.region(&before.values, cell).len(),
        );
        let names = || {
            Words::list(
                rule.pieces
                    .iter()
                    .map(|value| verbatim(self.classes.seen_as(value))),
            )
        };
        Some(match written.paint {
            _ if held == VACANT => (
                0,
                words!("there is no piece on {place}", "{place} 上没有棋子"),
            ),
            Some(paint) if paint == held => (
                1,
                words!(
                    "the region at {place} is {name} already",
                    "{place} 处的区域已经是 {name} 了"
                ),
            ),
            Some(paint) if !rule.pieces.contains(paint) => (
                0,
                words!(
                    "a flood paints only with {names}",
                    "只能涂成{names}",
                    names = names()
                ),
            ),
            None if !rule.pieces.contains(held) => (
                0,
                words!(
                    "{name} cannot be cleared, only {names}",
                    "{name} 不能消除，只能消除{names}",
                    names = names()
                ),
            ),
            _ if size < least => (
                1,
                words!(
                    "a region needs {least} cells to be cleared, and that at {place} has {size}",
                    "区域至少要有 {least} 格才能消除，而 {place} 处的只有 {size} 格"
                ),
            ),
            _ => {
                let guard = self.unmet_guard(before, (cell, cell), |guard| guard.rule == number);
                (
                    2,
                    guard.unwrap_or_else(|| {
                        words!("it is not the turn of {name}", "现在没有轮到 {name}")
                    }),
                )
            }
        })
    }

    /// What a scene shows of a flood or a clear.
    pub fn region_move(&self, before: &[Value], action: &Action) -> Option<GroupMove> {
        let (written, region) = (
            self.written_form(action)?,
            self.grid.region(before, action.from),
        );
        Some(match written.paint {
            Some(paint) => GroupMove::Flood {
                region,
                paint: self.classes.class_of_value(paint).members[0],
                is_anchored: written.cell.is_none(),
            },
            None => GroupMove::Clear { region },
        })
    }

    /// "choose green", "paint the red region at b2 green", "clear 4 × red at b2".
    pub fn region_words(&self, before: &[Value], action: &Action) -> Option<Words> {
        let written = self.written_form(action)?;
        let (cell, name) = (
            self.geometry.name(action.from),
            self.classes.seen_as(before[action.from]),
        );
        let name = verbatim(name);
        Some(
            match (
                written.cell,
                written
                    .paint
                    .map(|paint| verbatim(self.classes.seen_as(paint))),
            ) {
                (None, Some(paint)) => words!("choose {paint}", "选{paint}", paint),
                (_, Some(paint)) => words!(
                    "paint the {name} region at {cell} {paint}",
                    "把 {cell} 处的{name}区域涂成{paint}",
                    name,
                    paint
                ),
                (_, None) => {
                    let size = self.grid.region(before, action.from).len();
                    words!(
                        "clear {size} × {name} at {cell}",
                        "消除 {cell} 处的 {size} 个{name}",
                        name
                    )
                }
            },
        )
    }

    /// "3 × a and 4 × b vanish", for these pieces.
    pub fn vanishing_words(&self, pieces: impl Iterator<Item = Value>) -> Words {
        let mut counts = BTreeMap::new();
        pieces.for_each(|piece| *counts.entry(piece).or_insert(0usize) += 1);
        let verb = if counts.values().sum::<usize>() == 1 {
            "vanishes"
        } else {
            "vanish"
        };
        let each = counts.into_iter().map(|(piece, count)| {
            words!(
                "{count} × {name}",
                "{count} 个{name}",
                name = verbatim(self.classes.seen_as(piece))
            )
        });
        words!(
            "{all} {verb}",
            "{all}消失",
            all = listed(&Vec::from_iter(each))
        )
    }
}
