//! Rigid blocks that step or glide on a small grid, and may leave it.

use super::*;
use fewest_model::ValueSet;

const SHAPES: [&[(isize, isize)]; 5] = [
    &[(0, 0)],
    &[(0, 0), (0, 1)],
    &[(0, 0), (1, 0)],
    &[(0, 0), (0, 1), (1, 0)],
    &[(0, 0), (1, 0), (1, 1)],
];
const WAYS: [(isize, isize); 4] = [(0, 1), (0, -1), (1, 0), (-1, 0)];

#[derive(Clone, Copy)]
struct Grid {
    width: isize,
    height: isize,
}

impl Grid {
    fn cell(self, (row, column): (isize, isize)) -> Option<VarId> {
        let is_inside = (0..self.height).contains(&row) && (0..self.width).contains(&column);
        is_inside.then_some((row * self.width + column) as VarId)
    }

    /// The cells of `shape` at `place`, after so many `steps` along `way`.
    fn cells(self, shape: Shape, place: VarId, way: usize, steps: isize) -> Vec<Option<VarId>> {
        let row = place as isize / self.width + steps * WAYS[way].0;
        let column = place as isize % self.width + steps * WAYS[way].1;
        let cell = |&(down, right): &(isize, isize)| self.cell((row + down, column + right));
        shape.iter().map(cell).collect()
    }

    fn placed(self, shape: Shape, place: VarId, way: usize, steps: isize) -> Option<Vec<VarId>> {
        self.cells(shape, place, way, steps).into_iter().collect()
    }
}

type Shape = &'static [(isize, isize)];

pub fn blocks(random: &mut Rng) -> Model {
    let (width, height) = [(3, 3), (4, 2), (4, 3)][random.usize(..3)];
    blocks_on(random, width, height, 4)
}

/// A block has a value for each of its cells, and 0 is empty.
pub fn blocks_on(random: &mut Rng, width: isize, height: isize, classes: usize) -> Model {
    let (grid, count) = (Grid { width, height }, (width * height) as usize);
    let size = 1 + 3 * classes as Value;
    let mut model = cells(size, &vec![0; count]);
    let (metric, has_stoppers) = (random.u8(..5), random.u8(..6) == 0);
    let (cost, is_uneven) = (random.u8(1..=2), metric == 1 && random.u8(..4) == 0);
    let mut staying = ValueSet::one(0);
    for first in (1..size).step_by(3) {
        let shape = SHAPES[random.usize(..SHAPES.len())];
        let mut copies = 1 + count / 30 + usize::from(random.u8(..4) == 0);
        for _ in 0..6 * copies {
            let free = |cells: &Vec<VarId>| cells.iter().all(|&cell| model.start[cell] == 0);
            let found = grid.placed(shape, random.usize(..count), 0, 0).filter(free);
            if let Some(cells) = found.filter(|_| copies > 0) {
                (cells.into_iter().zip(first..)).for_each(|(at, value)| model.start[at] = value);
                copies -= 1;
            }
        }
        if random.u8(..5) == 0 {
            staying = staying.union(&ValueSet::range(first..first + 3));
        }
        let ways = [0..4, 0..4, 0..2, 2..4][random.usize(..4)].clone();
        let gate = random.usize(ways.clone());
        for (place, way) in (0..count).flat_map(|at| ways.clone().map(move |way| (at, way))) {
            let Some(from) = grid.placed(shape, place, way, 0) else {
                continue;
            };
            let to = grid.placed(shape, place, way, 1);
            if to.is_none() && (way != gate || random.u8(..4) == 0) {
                continue;
            }
            // On the way out it sweeps cells, and while it stays it may need something to stop at.
            let ahead = |steps| grid.cells(shape, place, way, steps).into_iter().flatten();
            let mut rule = Move::default();
            for cell in from.iter().copied().chain(ahead(1)) {
                let value_in = |cells: &[VarId]| {
                    (cells.iter().position(|&it| it == cell)).map_or(0, |at| first + at as Value)
                };
                if rule.condition.values_of(cell).is_none() {
                    rule.change(
                        cell,
                        value_in(&from),
                        value_in(to.as_deref().unwrap_or(&[])),
                    );
                }
            }
            let beyond = ahead(2).find(|&cell| rule.condition.values_of(cell).is_none());
            if let Some(cell) = beyond.filter(|_| has_stoppers && way % 2 == 0) {
                rule.condition.require_in(cell, ValueSet::range(1..size));
            }
            rule.cost = constant(if is_uneven { 1 + way as u8 } else { cost });
            let line = [from[0], to.as_ref().unwrap_or(&from)[0]];
            model.moves.push(match metric {
                0 => rule,
                1 | 2 => joined(rule, &line, Some(way as u32)),
                _ => joined(rule, &line, None),
            });
        }
    }
    let mut goal = Condition::default();
    (0..count).for_each(|cell| goal.require_in(cell, staying.clone()));
    model.goals.push(goal);
    model
}
