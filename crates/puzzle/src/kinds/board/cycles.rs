//! `how = "cycle"`: moves that send what some cells hold round rings, as the turns of a cube do.

use super::Board;
use super::geometry::CellId;
use super::moves::{Action, Detail, Grounder};
use super::rules::{How, RuleReader};
use crate::kinds::names::{check_signs, written};
use crate::language::error::Result;
use crate::language::file::{Item, Table};
use crate::{Lang, Words, words};
use fewest_model::{Expr, Move};
use std::collections::HashSet;

pub(super) struct Cycle {
    name: Words,
    pub rings: Vec<Vec<CellId>>,
    /// The powers that are moves.
    pub times: Vec<i64>,
}

impl Cycle {
    /// Where one power takes what each cell holds.
    pub fn hops(&self, power: i64) -> impl Iterator<Item = (CellId, CellId)> {
        self.rings.iter().flat_map(move |ring| {
            let onward = ring
                .iter()
                .cycle()
                .skip(power.rem_euclid(ring.len() as i64) as usize);
            ring.iter().copied().zip(onward.copied())
        })
    }

    /// `R`, `R2`, `R'` or `R2'`, with the name in one language.
    pub fn text_in(&self, lang: Lang, power: i64) -> String {
        let count = Some(power.unsigned_abs()).filter(|&count| count != 1);
        let count = count.map_or(String::new(), |count| count.to_string());
        let prime = if power < 0 { "'" } else { "" };
        format!("{}{count}{prime}", written(self.name.get(lang)))
    }

    pub fn text(&self, power: i64) -> String {
        self.text_in(Lang::En, power)
    }

    /// "turn R back twice".
    pub fn words(&self, power: i64) -> Words {
        let (name, count) = (&self.name, power.unsigned_abs());
        let turn = match power {
            0.. => words!("turn {name}", "转动 {name}", name),
            _ => words!("turn {name} back", "反向转动 {name}", name),
        };
        turn.then(match count {
            1 => Words::default(),
            2 => words!(" twice", " 两次"),
            _ => words!(" {count} times", " {count} 次"),
        })
    }
}

impl RuleReader<'_> {
    pub fn cycle(&self, table: &Table) -> Result<Cycle> {
        let list = table.require(
            "cells",
            "{ name = \"R\", how = \"cycle\", cells = [\"a1 b1 b2 a2\"] }",
        )?;
        let item = table.require("name", "name = \"R\"")?;
        let name = item.words()?;
        check_signs(name.get(Lang::En), "~", item.span)?;
        let times = table.get("times").map(|item| self.powers(item));
        Ok(Cycle {
            name,
            rings: self.rings(list)?,
            times: times.unwrap_or(Ok(vec![1]))?,
        })
    }

    fn rings(&self, list: &Item) -> Result<Vec<Vec<CellId>>> {
        let too_short = |item: &Item| {
            item.error(words!("a ring needs two or more cells", "一个环至少要有两格"))
                .hint(words!(
                    "write the cells of each ring in order in one text, as in [\"a1 b1 b2 a2\", \"c1 c2\"]",
                    "请把每个环的格子按顺序写在同一项里，例如 [\"a1 b1 b2 a2\", \"c1 c2\"]"
                ))
        };
        let (mut rings, mut used) = (Vec::new(), HashSet::new());
        for entry in list.one_or_more() {
            let ring = self.geometry.cells_named(entry.text()?)?;
            if let Some(&cell) = ring.iter().find(|&&cell| !used.insert(cell)) {
                let name = self.geometry.name(cell);
                let cause = words!(
                    "{name} stands twice in this cycle",
                    "{name} 在这个轮换里出现了两次"
                );
                return Err(entry.error(cause).hint(words!(
                    "name each cell once: the last of a ring goes on to the first by itself",
                    "每一格只写一次：环的最后一格会自动接回第一格"
                )));
            } else if ring.len() < 2 {
                return Err(too_short(entry));
            }
            rings.push(ring);
        }
        Some(rings)
            .filter(|rings| !rings.is_empty())
            .ok_or_else(|| too_short(list))
    }

    fn powers(&self, item: &Item) -> Result<Vec<i64>> {
        let times = self.context.integer_or_integers(item)?;
        let mut seen = HashSet::new();
        if times.is_empty() || times.iter().any(|&power| power == 0 || !seen.insert(power)) {
            let cause = words!(
                "`times` needs different numbers, and none may be 0",
                "`times` 应是互不相同的数，且不能是 0"
            );
            return Err(item.error(cause).hint(words!(
                "[1, 2, -1] gives the moves R, R2 and R'",
                "[1, 2, -1] 给出 R、R2 和 R' 三种走法"
            )));
        }
        Ok(times)
    }
}

impl Grounder<'_> {
    pub fn cycle(&mut self, action: Action, cycle: &Cycle) -> Result<()> {
        for &power in &cycle.times {
            let mut turn = Move::default();
            for (from, to) in cycle.hops(power) {
                turn.assign(to, Expr::var(from, self.classes.size()));
            }
            let detail = Detail::Power(power);
            self.add(Action { detail, ..action }, turn)?;
        }
        Ok(())
    }
}

impl Board {
    /// The cycle and the power that an action is, if it is one.
    pub fn turn_of(&self, action: &Action) -> Option<(&Cycle, i64)> {
        match (&self.rules[action.rule].how, action.detail) {
            (How::Cycle(cycle), Detail::Power(power)) => Some((cycle, power)),
            _ => None,
        }
    }

    /// Each power of each cycle that the case keeps.
    pub fn cycle_moves(&self) -> impl Iterator<Item = (&Cycle, i64)> {
        let cycles = self.played_rules().filter_map(|rule| match &rule.how {
            How::Cycle(cycle) => Some(cycle),
            _ => None,
        });
        cycles.flat_map(|cycle| cycle.times.iter().map(move |&power| (cycle, power)))
    }
}
