//! How many of each piece there can be: goals that no move can bring about, and well-formed positions.

use super::Board;
use super::exits::Exit;
use super::goal::Goal;
use super::pattern::Token;
use super::picture::EMPTY;
use super::piece_classes::{PieceClasses, VACANT};

use super::rules::{How, Jump, Over, Rule};
use crate::language::error::Result;
use crate::language::expr::Refusal;
use crate::{Error, Words, words};
use fewest_model::{Comparison, Expr, Meter, Value, ValueSet};

/// Counting every name on every cell takes a test for each pair, of about this size.
const TEST_BYTES: usize = 128;
const MOST_COUNTING_TESTS: usize = 5_000_000;

/// Which way moves can change the number of cells that hold a value.
#[derive(Clone, Copy, Default)]
pub(super) struct Trend {
    rises: bool,
    falls: bool,
}

impl Trend {
    pub fn is_steady(self) -> bool {
        !self.rises && !self.falls
    }
}

/// One for each value.
pub(super) fn trends(classes: &PieceClasses, rules: &[Rule], exits: &[Exit]) -> Vec<Trend> {
    let mut trends = vec![Trend::default(); classes.size() as usize];
    let mut note = |values: &ValueSet, gain: isize| {
        for value in values.iter() {
            trends[value as usize].rises |= gain > 0;
            trends[value as usize].falls |= gain < 0;
        }
    };
    let (vacant, occupied) = (ValueSet::one(VACANT), classes.occupied());
    for rule in rules {
        if let Some(left) = rule.leaves {
            note(&ValueSet::one(left), 1);
            note(&vacant, -1);
        }
        for exit in exits.iter().filter(|_| rule.can_exit()) {
            for first in rule.pieces.intersection(&exit.pieces).iter() {
                let class = classes.class_of_value(first);
                if rule.directions_for(class).contains(exit.direction) {
                    note(&ValueSet::range(class.values()), -1);
                    note(&vacant, 1);
                }
            }
        }
        match &rule.how {
            How::Jump(Jump {
                capture: true,
                over,
                ..
            }) => {
                note(&vacant, 1);
                match (over, rule.pieces.single()) {
                    (Over::These(values), _) => note(values, -1),
                    (Over::Own, _) => note(&rule.pieces, -1),
                    (Over::Other, only) => note(
                        &occupied
                            .iter()
                            .filter(|&value| Some(value) != only)
                            .collect(),
                        -1,
                    ),
                }
            }
            How::Pattern(pattern) => {
                for form in pattern.forms() {
                    for (token, _) in form.before.iter().chain(&form.after) {
                        let gain = form.gain(token);
                        for option in token.options() {
                            match option {
                                Token::Empty => note(&vacant, gain),
                                Token::Piece(name) => note(&classes.values_seen_as(name), gain),
                                Token::Variable(_) => note(&occupied, gain),
                                _ => {}
                            }
                        }
                    }
                }
            }
            How::Flood { .. } => {
                note(&occupied, -1);
                note(&rule.pieces, 1);
            }
            How::Clear { .. } => {
                note(&rule.pieces, -1);
                note(&vacant, 1);
            }
            How::Toggle(toggle) => {
                let cycle = toggle.cycle.iter().copied().collect();
                note(&cycle, 1);
                note(&cycle, -1);
            }
            _ => {}
        }
    }
    trends
}

impl Board {
    /// How many cells hold each value.
    pub fn tally(&self, values: &[Value]) -> Vec<usize> {
        let mut tally = vec![0; self.trends.len()];
        for &value in &values[..self.geometry.len()] {
            tally[value as usize] += 1;
        }
        tally
    }

    /// Why no moves from a position with these values can give the goal's numbers of pieces.
    /// With `is_midgame`, counts that moves change are not checked: the player may simply have lost.
    pub fn miscount(&self, goal: &Goal, values: &[Value], is_midgame: bool) -> Option<Error> {
        let tally = self.tally(values);
        let mut wanted = vec![0; tally.len()];
        let mut open = 0;
        for cell in &goal.cells {
            match cell {
                Some(values) => wanted[values.iter().next()? as usize] += 1,
                None => open += 1,
            }
        }
        let cells = self.geometry.len();
        if wanted[VACANT as usize] == cells && self.removes_pieces() {
            return None;
        }
        let kinds = self
            .classes
            .all
            .iter()
            .filter(|class| class.is_named)
            .map(|class| class.values());
        for values in kinds.chain(std::iter::once(VACANT..VACANT + 1)) {
            let sum = |counts: &[usize]| {
                values
                    .clone()
                    .map(|value| counts[value as usize])
                    .sum::<usize>()
            };
            let (has, needs) = (sum(&tally), sum(&wanted));
            let Trend { rises, falls } = self.trends[values.start as usize];
            let name = self.classes.seen_as(values.start);
            let cause = if is_midgame && (rises || falls) {
                continue;
            } else if needs > has && !rises {
                words!(
                    "the goal needs {needs} of `{name}`, the start has {has}, and no move adds any",
                    "目标需要 {needs} 个 `{name}`，起始局面只有 {has} 个，而且没有任何走法能增加它"
                )
            } else if needs + open < has && !falls {
                let room = needs + open;
                words!(
                    "the goal has room for {room} of `{name}`, the start has {has}, and no move removes any",
                    "目标只容得下 {room} 个 `{name}`，起始局面却有 {has} 个，而且没有任何走法能减少它"
                )
            } else {
                continue;
            };
            let hint = if wanted[VACANT as usize] == cells {
                words!(
                    "pieces leave a board by `exits`, by how = \"clear\" or by a pattern",
                    "棋子要靠 `exits`、how = \"clear\" 或模式才能离开棋盘"
                )
            } else if !is_midgame && wanted[VACANT as usize] > tally[VACANT as usize] {
                words!(
                    "`.` means that a cell must be empty; write `?` where anything will do",
                    "`.` 表示这一格必须是空的；放什么都行的格子请写 `?`"
                )
            } else {
                words!(
                    "count the pieces in both pictures",
                    "请核对两个图案里的棋子数"
                )
            };
            return Some(Error::new(cause).at(goal.span).hint(hint));
        }
        let is_cleared = wanted[VACANT as usize] == cells && tally[VACANT as usize] < cells;
        (is_cleared
            && !self
                .rules
                .iter()
                .any(|rule| matches!(rule.how, How::Pattern(_) | How::Toggle(_))))
        .then(|| {
            let cause = words!(
                "the goal is an empty board, but the piece that captures last always stays",
                "目标是空棋盘，但最后吃子的那个棋子总会留下"
            );
            Error::new(cause).at(goal.span).hint(words!(
                "draw the last piece, or write goal_when = \"count('{name}') == 1\"",
                "请画出最后剩下的棋子，或者写 goal_when = \"count('{name}') == 1\"",
                name = self.classes.names[0],
            ))
        })
    }

    /// Whether its rules are there to take pieces away, so that to empty it is a fair goal.
    pub fn removes_pieces(&self) -> bool {
        !self.exits.is_empty()
            || self
                .rules
                .iter()
                .any(|rule| matches!(rule.how, How::Clear { .. }))
    }

    /// A sentence on a piece that can never go, where the only goal is an empty board.
    pub fn lasting_piece_words(&self) -> Option<Words> {
        let is_empty = |goal: &Goal| goal.names.iter().all(|name| name == EMPTY);
        let mut classes = self.classes.all.iter();
        let class = classes.find(|class| !self.trends[class.first as usize].falls)?;
        let name = &self.classes.names[class.members[0]];
        (self.removes_pieces() && matches!(&self.goals[..], [goal] if is_empty(goal))).then(|| {
            words!(
                "No move takes `{name}` off the board: check that an exit or a `clear` applies to it.",
                "没有任何走法能让 `{name}` 离开棋盘：请检查是否有适用于它的出口或 `clear`。"
            )
        })
    }

    /// 1 where a cell holds one of `values`.
    pub fn holds(&self, cell: usize, values: &ValueSet) -> Expr {
        Expr::is_in(cell, self.classes.size(), values.clone())
    }

    /// How many cells hold one of `values`.
    pub fn cells_holding(&self, values: &ValueSet) -> Expr {
        Expr::sum((0..self.geometry.len()).map(|cell| self.holds(cell, values)))
    }

    /// What says that a position has the variables and the pieces of `start`, or what moves could
    /// leave of those pieces.
    pub fn count_conditions(&self, start: &[Value], meter: &Meter) -> Result<Vec<Expr>> {
        let cells = self.geometry.len();
        if self.trends.len() * cells > MOST_COUNTING_TESTS {
            return Err(Refusal::TooMuchWork.into());
        }
        meter
            .booking()
            .grow(self.trends.len() * cells * TEST_BYTES)?;
        let tally = self.tally(start);
        let as_at_start = |var| Expr::is_in(var, self.domains[var], ValueSet::one(start[var]));
        let mut rules = Vec::from_iter(self.state_vars().map(as_at_start));
        let changes = self.trends.iter().any(|trend| trend.rises || trend.falls);
        let firsts = self.classes.all.iter().map(|class| class.first);
        for value in firsts.chain(changes.then_some(VACANT)) {
            let count = self.cells_holding(&ValueSet::one(value));
            let has = Expr::constant(tally[value as usize] as i64);
            let Trend { rises, falls } = self.trends[value as usize];
            rules.extend(match (rises, falls) {
                (false, false) => Some(Expr::compare(Comparison::Eq, count, has)),
                (false, true) => Some(Expr::compare(Comparison::Le, count, has)),
                (true, false) => Some(Expr::compare(Comparison::Le, has, count)),
                (true, true) => None,
            });
        }
        let Some(ranges) = &self.ranges else {
            return Ok(rules);
        };
        let mut possible = vec![vec![VACANT]; cells];
        for class in &self.classes.all {
            for place in ranges.places(&self.geometry, class) {
                let first = self.holds(place[0], &ValueSet::one(class.first));
                for (&cell, value) in place.iter().zip(class.values()) {
                    possible[cell].push(value);
                    if value != class.first {
                        let part = self.holds(cell, &ValueSet::one(value));
                        rules.push(Expr::compare(Comparison::Eq, first.clone(), part));
                    }
                }
            }
        }
        let possible = possible.into_iter().enumerate();
        rules
            .extend(possible.map(|(cell, values)| self.holds(cell, &values.into_iter().collect())));
        Ok(rules)
    }
}
