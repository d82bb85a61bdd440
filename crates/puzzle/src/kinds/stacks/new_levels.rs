//! What new levels of stacks keep of the start, and how a table of blocks may vary.

use super::Stacks;
use super::setup::Contents;
use crate::language::expr::{Datum, equals};
use crate::language::file::toml_string;
use fastrand::Rng;
use fewest_model::{Expr, Model, Value};

impl Stacks {
    /// In a sort game, that full tubes are full and empty ones empty. Tubes that are not told
    /// apart are taken in their canonical order, where the empty ones are always the same.
    pub(super) fn looks_like(&self, model: &Model) -> Vec<Expr> {
        let setup = &self.setup;
        let has_tubes = setup.capacities.is_some() && !setup.has_table && setup.leave.is_none();
        if !has_tubes || setup.counts.iter().all(|&count| count <= 1) {
            return Vec::new();
        }
        let tubes = self.encoding.decode(&model.canonical(&model.start));
        let is_full = |tube: usize| tubes[tube].len() == setup.capacity(tube);
        let used = || (0..tubes.len()).filter(|&tube| !tubes[tube].is_empty());
        let holds = |tube, height| self.encoding.holds_at_least(tube, height);
        let mut conditions = Vec::new();
        for (tube, pieces) in tubes.iter().enumerate() {
            match pieces.len() {
                0 => conditions.push(self.encoding.holds(tube, &[])),
                _ if setup.any_order && !used().all(is_full) => conditions.push(holds(tube, 1)),
                height if is_full(tube) => {
                    conditions.extend((1..=height).map(|it| holds(tube, it)))
                }
                _ => {
                    conditions.extend([holds(tube, 1), holds(tube, setup.capacity(tube)).negated()])
                }
            }
        }
        if setup.any_order && !used().all(is_full) {
            let full = Expr::sum(used().map(|tube| holds(tube, setup.capacity(tube))));
            conditions.push(equals(
                &full,
                used().filter(|&it| is_full(it)).count() as i64,
            ));
        }
        conditions
    }

    /// `None` unless the blocks all differ and the goal shows every one.
    pub(super) fn towers_keys(&self, start: &[Value], random: Option<&mut Rng>) -> Option<String> {
        let setup = &self.setup;
        let goal = setup.goal.clone();
        let goal = goal.filter(|_| setup.goes_by_pieces() && setup.leave.is_none())?;
        let mut ends = [
            self.encoding.decode(start),
            goal.into_iter().collect::<Option<_>>()?,
        ];
        if let Some(random) = random {
            let changes = if random.bool() { 1 } else { 2 * setup.total() };
            for towers in &mut ends {
                (0..changes).for_each(|_| displace_block(towers, setup.total(), random));
            }
        }
        let block = |&block: &usize| match &setup.pieces[block] {
            Datum::Int(number) => number.to_string(),
            name => toml_string(&name.to_string()),
        };
        let list = |items: Vec<String>| format!("[{}]", items.join(", "));
        let [start, goal] = ends.map(|mut towers| {
            towers.retain(|tower| !tower.is_empty());
            towers.sort();
            list(Vec::from_iter(
                towers.iter().map(|it| list(it.iter().map(block).collect())),
            ))
        });
        Some(format!("start = {start}\ngoal = {goal}\n"))
    }
}

/// Takes any block out, and puts it back on the table or at any height of any tower.
fn displace_block(towers: &mut Contents, blocks: usize, random: &mut Rng) {
    let block = random.usize(..blocks);
    (towers.iter_mut()).for_each(|tower| tower.retain(|&other| other != block));
    towers.retain(|tower| !tower.is_empty());
    towers.push(Vec::new());
    let places = towers.iter().enumerate();
    let places = places.flat_map(|(tower, it)| (0..=it.len()).map(move |height| (tower, height)));
    if let Some((tower, height)) = random.choice(Vec::from_iter(places)) {
        towers[tower].insert(height, block);
    }
}
