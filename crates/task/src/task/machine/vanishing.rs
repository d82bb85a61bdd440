//! The view of a board whose pieces leave only by being cleared.

use super::lanes::Lanes;
use super::{Machine, Rule};
use fewest_model::{Condition, Value};

/// A name that no goal has, and whose number only clears change.
pub struct Vanishing {
    code: u32,
    /// The cells in each word of a key.
    cells: Vec<Lanes>,
    /// No clear takes fewer at once.
    pub least: usize,
}

impl Vanishing {
    /// How many cells hold it.
    #[inline]
    pub fn count(&self, key: &[u64]) -> usize {
        let words = self.cells.iter().zip(key);
        words
            .map(|(lanes, &word)| lanes.holding(word, self.code).count_ones() as usize)
            .sum()
    }
}

impl Machine {
    pub fn vanishing(&self) -> Vec<Vanishing> {
        self.find_vanishing().unwrap_or_default()
    }

    fn find_vanishing(&self) -> Option<Vec<Vanishing>> {
        let model = self.model();
        let count = model
            .grid
            .as_ref()
            .filter(|_| self.changes_regions)?
            .cells();
        if model.fills().any(|fill| fill.value != 0)
            || self.rules_can_fail()
            || self.layout.size(0) < 2
        {
            return None;
        }
        let mut names = Vec::from_iter(self.possible(0).iter().filter(|&name| name != 0));
        for Rule { action, .. } in self.own_rules() {
            let mut on_cells = action.clone();
            on_cells.writes.retain(|write| write.0 < count);
            let changes = on_cells.count_changes()?;
            names.retain(|name| !changes.contains_key(name));
        }
        let lacks = |goal: &Condition, name: Value| {
            (0..count).all(|cell| goal.values_of(cell).is_some_and(|it| !it.contains(name)))
        };
        names.retain(|&name| model.goals.iter().all(|goal| lacks(goal, name)));
        let mut cells = vec![Lanes::default(); self.words()];
        for &field in &self.layout.fields[..count] {
            cells[field.word as usize].add(field);
        }
        let vanishing = |name: Value| {
            let by_moves = model.moves.iter().filter_map(|rule| {
                let fill = rule.fill.as_ref()?;
                let names = rule.condition.values_of(fill.cell);
                names
                    .is_none_or(|it| it.contains(name))
                    .then_some(fill.least)
            });
            let clears = model.clears().filter(|clear| clear.values.contains(name));
            let least = by_moves.chain(clears.map(|clear| clear.least)).min();
            Some(Vanishing {
                code: self.layout.code(0, name)?,
                cells: cells.clone(),
                least: least.unwrap_or(usize::MAX),
            })
        };
        names.into_iter().map(vanishing).collect()
    }
}
