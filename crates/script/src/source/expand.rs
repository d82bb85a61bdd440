//! Turns one written rule into the rules that run: one for each direction, each movement that a word
//! such as `moving` allows, and each object of a property that must be told apart.
//!
//! Their order is part of the meaning, since the rules of a group take turns.

use super::lines::Line;
use super::names::{Meaning, Names};
use super::rules::{Directions, Modifier, Pair, Term, Written};
use crate::Key;
use crate::error::Result;
use crate::rule::{Cell, Mark, Row, Rule};
use crate::turn::next_choice;
use fewest_words::words;
use std::collections::HashSet;

/// `room` is how many more cells the game's rules may have.
pub(super) fn expand(
    written: &Written,
    line: &Line,
    names: &Names,
    room: &mut usize,
) -> Result<Vec<Rule>> {
    let expander = Expander {
        written,
        line,
        names,
    };
    let mut rules = Vec::new();
    for &direction in directions(written) {
        let (direction, pairs) = turned(written, direction);
        expander.each_movement(&pairs, direction, &mut |pairs| {
            expander.each_object(pairs, &mut |pairs| {
                *room = room.checked_sub(pairs.len()).ok_or_else(|| {
                    line.error(words!(
                        "with this line, the rules have too many combinations of objects and directions",
                        "加上这一行之后，规则里对象和方向的组合太多了"
                    ))
                })?;
                rules.extend(expander.lower(pairs, direction)?);
                Ok(())
            })
        })?;
    }
    // Of equal rules, the last keeps its place.
    let mut seen = HashSet::new();
    let mut kept = Vec::from_iter(
        rules
            .iter()
            .rev()
            .filter(|&rule| seen.insert(rule))
            .cloned(),
    );
    kept.reverse();
    Ok(kept)
}

/// A rule that looks the same in all its directions runs only in the first.
fn directions(written: &Written) -> &[Key] {
    let all = match written.directions.is_empty() {
        true => &Key::ALL[..4],
        false => &written.directions,
    };
    let is_relative = |term: &Term| {
        use Directions::{Parallel, Perpendicular};
        matches!(
            term.0,
            Modifier::Relative(_) | Modifier::Several(Parallel | Perpendicular)
        )
    };
    let turns =
        |row: &Vec<Pair>| row.len() > 1 || row[0].left.iter().chain(&row[0].right).any(is_relative);
    if written.rows.iter().any(turns) {
        all
    } else {
        &all[..1]
    }
}

/// The cells of all rows with absolute directions. Without an ellipsis, a rule that points up or left
/// is written from its other end.
fn turned(written: &Written, direction: Key) -> (Key, Vec<Pair>) {
    const CLOCKWISE: [Key; 4] = [Key::Up, Key::Right, Key::Down, Key::Left];
    let ahead = CLOCKWISE
        .iter()
        .take_while(|&&key| key != direction)
        .count();
    let mut rows = written.rows.clone();
    for pair in rows.iter_mut().flatten() {
        for (modifier, _) in pair.left.iter_mut().chain(&mut pair.right) {
            if let Modifier::Relative(turns) = *modifier {
                *modifier = Modifier::Marked(CLOCKWISE[(ahead + turns) % 4]);
            }
        }
    }
    if direction.is_backward() && !rows.iter().flatten().any(|pair| pair.is_ellipsis) {
        rows.iter_mut().for_each(|row| row.reverse());
        return (CLOCKWISE[(ahead + 2) % 4], rows.concat());
    }
    (direction, rows.concat())
}

fn replace(terms: &mut [Term], change: impl Fn(Term) -> Option<Term>) {
    for term in terms {
        *term = change(*term).unwrap_or(*term);
    }
}

/// The only item, if there is exactly one.
fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

type Visit<'a> = &'a mut dyn FnMut(&[Pair]) -> Result<()>;

struct Expander<'a> {
    written: &'a Written,
    line: &'a Line,
    names: &'a Names,
}

impl Expander<'_> {
    /// Visits the rule with each choice of movements. The first cell's vary fastest.
    fn each_movement(&self, pairs: &[Pair], direction: Key, visit: Visit) -> Result<()> {
        let mut open = Vec::new();
        for (cell, pair) in pairs.iter().enumerate() {
            for &term in pair.left.iter().rev() {
                if let Modifier::Several(several) = term.0 {
                    open.push((cell, term, several.keys(direction)));
                }
            }
        }
        let mut choice = vec![0; open.len()];
        loop {
            let chosen = || {
                let open = open.iter().zip(&choice);
                open.map(|(&(cell, term, keys), &i)| (cell, term, Modifier::Marked(keys[i])))
            };
            let mut pairs = pairs.to_vec();
            for (cell, pair) in pairs.iter_mut().enumerate() {
                // The word in the same cell, or else the only one on that name, or else the only one at all.
                let infer = |term: Term| {
                    let found = (chosen().find(|it| it.0 == cell && it.1 == term))
                        .or_else(|| only(chosen().filter(|it| it.1 == term)))
                        .or_else(|| only(chosen().filter(|it| it.1.0 == term.0)));
                    Some((found?.2, term.1))
                };
                replace(&mut pair.left, infer);
                replace(&mut pair.right, infer);
            }
            visit(&pairs)?;
            if !next_choice(&mut choice, |index| open[index].2.len()) {
                return Ok(());
            }
        }
    }

    /// Visits the rule with each choice of objects. The last cell's vary fastest. A property stays
    /// as it is if it lies in one layer, and the right side has it only where the left does.
    fn each_object(&self, pairs: &[Pair], visit: Visit) -> Result<()> {
        let has = |terms: &[Term], meaning| terms.iter().any(|term| term.1 == meaning);
        let is_carried = |it| {
            pairs
                .iter()
                .any(|pair| has(&pair.right, it) && !has(&pair.left, it))
        };
        let mut open = Vec::new();
        for (cell, pair) in pairs.iter().enumerate().rev() {
            for &(_, meaning) in pair.left.iter().rev() {
                if matches!(meaning, Meaning::Property(_))
                    && (self.names.layer(meaning).is_none() || is_carried(meaning))
                {
                    open.push((cell, meaning, self.names.members(meaning)));
                }
            }
        }
        let mut choice = vec![0; open.len()];
        loop {
            let chosen = || {
                open.iter()
                    .zip(&choice)
                    .map(|(it, &i)| (it.0, it.1, it.2[i]))
            };
            let mut pairs = pairs.to_vec();
            for (cell, pair) in pairs.iter_mut().enumerate() {
                let infer = |(modifier, meaning): Term| {
                    let found = (chosen().find(|it| it.0 == cell && it.1 == meaning))
                        .or_else(|| only(chosen().filter(|it| it.1 == meaning)));
                    Some((modifier, Meaning::Object(found?.2)))
                };
                replace(&mut pair.left, infer);
                replace(&mut pair.right, infer);
            }
            visit(&pairs)?;
            if !next_choice(&mut choice, |index| open[index].2.len()) {
                return Ok(());
            }
        }
    }

    /// `None` for a rule that asks for two things in one layer, and so never matches.
    fn lower(&self, pairs: &[Pair], direction: Key) -> Result<Option<Rule>> {
        for pair in pairs {
            let layers = self.layers_of(&pair.left);
            if (1..layers.len()).any(|i| layers[..i].contains(&layers[i])) {
                return Ok(None);
            }
        }
        let (mut rest, mut rows) = (pairs, Vec::new());
        for written in &self.written.rows {
            let (row, later) = rest.split_at(written.len());
            let runs = row.split(|pair| pair.is_ellipsis);
            let runs = runs.map(|run| run.iter().map(|pair| self.cell(pair)).collect());
            rows.push(runs.collect::<Result<Row>>()?);
            rest = later;
        }
        Ok(Some(Rule {
            line: self.line.number,
            direction,
            rows,
            commands: self.written.commands,
        }))
    }

    /// The layer of each term that says what is there.
    fn layers_of(&self, terms: &[Term]) -> Vec<usize> {
        let there = terms.iter().filter(|term| term.0 != Modifier::No);
        there.filter_map(|term| self.names.layer(term.1)).collect()
    }

    /// What a term says of its layer's movement, if anything.
    fn mark(&self, (modifier, meaning): Term) -> Result<Option<Mark>> {
        let mark = match modifier {
            Modifier::Plain | Modifier::No => return Ok(None),
            Modifier::Stationary => None,
            _ if self.written.is_late => {
                return Err(self.line.error(words!(
                    "a late rule runs after movement, so it cannot have movements",
                    "late 规则在移动之后才执行，所以不能带有移动方向"
                )));
            }
            Modifier::Marked(key) => Some(key),
            Modifier::Relative(_) | Modifier::Several(_) => {
                return Err(self.line.error(words!(
                    "the left side does not tell which movement the right side means",
                    "无法从规则左边推断出右边指的是哪个移动方向"
                )));
            }
        };
        Ok(self.names.layer(meaning).map(|layer| (layer, mark)))
    }

    fn cell(&self, pair: &Pair) -> Result<Cell> {
        let mut cell = Cell::default();
        for &term in &pair.left {
            let objects = self.names.set(term.1);
            match term {
                (Modifier::No, _) => cell.missing |= objects,
                (_, Meaning::Object(_)) => cell.present |= objects,
                _ => cell.any.push(objects),
            }
            cell.marked.extend(self.mark(term)?);
        }
        if self.written.replaces {
            self.add_replacement(pair, &mut cell)?;
        }
        Ok(cell)
    }

    fn add_replacement(&self, pair: &Pair, cell: &mut Cell) -> Result<()> {
        let names = self.names;
        let mentioned = Vec::from_iter(pair.left.iter().filter_map(|term| names.layer(term.1)));
        let mut filled = Vec::new();
        for &term @ (modifier, meaning) in &pair.right {
            if modifier == Modifier::No {
                // Repeated from the left side, it leaves what another pattern has put in this cell.
                if !pair.left.contains(&term) {
                    cell.clear |= names.set(meaning);
                }
                continue;
            }
            let is_object = matches!(meaning, Meaning::Object(_));
            let is_known = is_object || pair.left.iter().any(|it| it.1 == meaning);
            let layer = names.layer(meaning).filter(|_| is_known).ok_or_else(|| {
                self.line.error(words!(
                    "the left side does not tell which object a property on the right side means",
                    "无法从规则左边推断出右边用 `or` 定义的名字指的是哪个对象"
                ))
            })?;
            if filled.contains(&layer) {
                return Err(self.line.error(words!(
                    "this rule puts two objects of one layer into one cell",
                    "这条规则把同一层的两个对象放进了同一个格子"
                )));
            }
            filled.push(layer);
            if is_object {
                cell.clear |= names.layers[layer];
                cell.set |= names.set(meaning);
            }
            // A new object is stationary. One that takes another's place takes its movement too.
            let is_new = !mentioned.contains(&layer) && !self.written.is_late;
            cell.marks
                .extend(self.mark(term)?.or(is_new.then_some((layer, None))));
        }
        for layer in self.layers_of(&pair.left) {
            if !filled.contains(&layer) {
                cell.clear |= names.layers[layer];
                cell.marks.push((layer, None));
            }
        }
        if self.written.is_rigid && !self.written.is_late {
            cell.rigid_layers
                .extend(cell.marks.iter().map(|mark| mark.0));
        }
        // A movement that only the left side has is taken away.
        for &(layer, mark) in &cell.marked {
            if mark.is_some() && cell.marks.iter().all(|it| it.0 != layer) {
                cell.marks.push((layer, None));
            }
        }
        Ok(())
    }
}
