//! Proofs about a board, as arguments that can be checked with a pencil.

use super::Board;
use super::geometry::CellId;
use super::piece_classes::VACANT;
use super::rules::How;
use crate::{Words, words};
use fewest_model::{Proof, Value, Weights};
use fewest_scene::Grid;
use std::collections::BTreeMap;

impl Board {
    /// `None` where the general words are as good.
    pub fn board_proof_words(&self, proof: &Proof) -> Option<Words> {
        match proof {
            Proof::Parity { blank } => Some(self.parity_words(*blank)),
            Proof::Invariant(weights) => {
                let parity = odd_or_even(weights.goal_total);
                let goal = words!(
                    ", but at the goal it is {parity}",
                    "，而目标里是{parity}",
                    parity
                );
                Some(self.colouring(weights)?.then(goal))
            }
            Proof::Invariants(all) => {
                let numbered = |(weights, n)| {
                    Some(words!(" ({n}) ", "（{n}）").then(self.colouring(weights)?))
                };
                let each: Vec<Words> = all.iter().zip(1..).map(numbered).collect::<Option<_>>()?;
                let lead = words!(
                    "every goal goes against one of these colourings:",
                    "每个目标都至少与下列一种染色矛盾："
                );
                Some(lead.then(Words::join(each, ";", "；")))
            }
            _ => None,
        }
    }

    /// The argument for weights that only count one piece on some cells, modulo 2.
    fn colouring(&self, weights: &Weights) -> Option<Words> {
        let value = weights.weights.first()?.value;
        let cells = weights.weights.iter().map(|weight| {
            let is_plain = weight.value == value && weight.weight % 2 != 0;
            (is_plain && weight.var < self.geometry.len()).then(|| self.geometry.name(weight.var))
        });
        let cells = cells.collect::<Option<Vec<_>>>()?.join(" ");
        let (name, parity) = (self.value_words(value), odd_or_even(weights.start_total));
        (weights.modulus == Some(2)).then(|| {
            words!(
                "colour the cells {cells}. Every move changes the number of {name} on them by an even amount, so it stays {parity}",
                "把 {cells} 这些格子染色。每走一步，染色格上 {name} 的个数只会增减偶数个，所以它始终是{parity}", name, parity)
        })
    }

    /// "1 for o on each of a1 b2; 2 for x on each of c3".
    pub fn scoring(&self, weights: &Weights) -> Option<Words> {
        let mut groups: BTreeMap<(Value, i64), Vec<CellId>> = BTreeMap::new();
        for weight in &weights.weights {
            if weight.var >= self.geometry.len() {
                return None;
            }
            groups
                .entry((weight.value, weight.weight))
                .or_default()
                .push(weight.var);
        }
        let colouring = groups
            .values()
            .any(|cells| self.is_one_colour(cells))
            .then(|| {
                words!(
                    ", in a chessboard colouring where the top left corner is dark",
                    "（把格子像国际象棋棋盘那样染色，左上角为深色）"
                )
            });
        let each = groups.into_iter().map(|((value, weight), cells)| {
            let name = self.value_words(value);

            let names: Vec<&str> = cells.iter().map(|&cell| self.geometry.name(cell)).collect();
            let names = names.join(" ");
            if cells.len() == self.geometry.len() {
                words!(
                    "{weight} for {name} anywhere",
                    "每个 {name} 记 {weight} 分",
                    name
                )
            } else if self.is_one_colour(&cells) {
                let colour = match self.is_dark(cells[0]) {
                    true => words!("dark", "深色"),
                    false => words!("light", "浅色"),
                };
                words!(
                    "{weight} for {name} on each {colour} cell",
                    "{colour}格上的每个 {name} 记 {weight} 分",
                    name,
                    colour
                )
            } else {
                words!(
                    "{weight} for {name} on each of {names}",
                    "{names} 上的每个 {name} 记 {weight} 分",
                    name
                )
            }
        });
        Some(Words::join(each, "; ", "；").then(colouring.unwrap_or_default()))
    }

    fn is_dark(&self, cell: CellId) -> bool {
        let place = &self.layout.cells[cell];
        (place.row + place.column).is_multiple_of(2)
    }

    /// Whether `cells` are all the dark ones or all the light ones of a square grid.
    fn is_one_colour(&self, cells: &[CellId]) -> bool {
        let is_dark = self.is_dark(cells[0]);
        let alike = (0..self.geometry.len()).filter(|&cell| self.is_dark(cell) == is_dark);
        self.layout.grid == Grid::Square && cells.len() > 2 && alike.eq(cells.iter().copied())
    }

    fn parity_words(&self, blank: Option<Value>) -> Words {
        let Some(blank) = blank else {
            return words!(
                "every move rearranges the pieces by an even number of swaps, but it takes an odd number to turn the start into the goal",
                "每一步都相当于把棋子对换偶数次，而把起始局面变成目标需要对换奇数次"
            );
        };
        let name = if blank == VACANT {
            words!("the gap", "空位")
        } else {
            self.value_words(blank)
        };

        let premise = if self.rules.iter().all(|rule| matches!(rule.how, How::Step))
            && self.layout.portals.is_empty()
            && blank == VACANT
        {
            words!(
                "every move swaps {name} with a piece and takes it to the other colour",
                "每一步都是{name}与一个棋子对换，同时{name}换到另一种颜色上",
                name
            )
        } else {
            words!(
                "a move amounts to an odd number of swaps just when it takes {name} to the other colour",
                "一步棋相当于奇数次对换，当且仅当它把{name}换到另一种颜色上",
                name
            )
        };
        words!("colour the cells like a chessboard; ", "把格子像国际象棋棋盘那样染成两色，").then(premise).then(words!(
            ". So after an odd number of swaps {name} has changed colour, and after an even number it has not. The goal breaks this parity rule",
            "。所以对换奇数次之后{name}必定换了颜色，偶数次之后必定没换。目标不符合这条奇偶规律", name
        ))
    }
}

fn odd_or_even(total: i64) -> Words {
    if total % 2 == 0 {
        words!("even", "偶数")
    } else {
        words!("odd", "奇数")
    }
}
