//! The simplex method (Dantzig 1947) on a dense table, for small programmes that the origin
//! satisfies. It is here and not from a library because it must count its work and stop on demand;
//! any point on its way is feasible, which is all that a bound needs.

use fewest_model::Limit;
use fewest_task::resources::budget::{Budget, Work};

const TOLERANCE: f64 = 1e-7;
/// Only the steepest are reported.
const MAX_RAYS: usize = 16;

/// Terms that must add up to no more than a number, which is not negative.
pub(super) type Constraint = (Vec<(usize, f64)>, f64);

pub(super) struct Maximum {
    /// A corner at which the objective is large. No unknown is negative.
    pub values: Vec<f64>,
    /// Directions in which the objective grows from there for ever.
    pub rays: Vec<Vec<f64>>,
    pub work: Work,
}

pub(super) fn maximise(
    objective: &[f64],
    constraints: &[Constraint],
    budget: &Budget,
) -> Result<Maximum, Limit> {
    let (unknowns, width) = (objective.len(), objective.len() + 1);
    let _memory = budget.reserve(8 * width * (constraints.len() + 1))?;
    let mut table = Vec::new();
    for (index, (terms, limit)) in constraints.iter().enumerate() {
        let mut row = vec![0.0; width];
        terms
            .iter()
            .for_each(|&(unknown, factor)| row[unknown] += factor);
        // Unequal limits keep it from going round in circles at one corner.
        row[unknowns] = limit + TOLERANCE * (1 + index % 97) as f64;
        table.push(row);
    }
    table.push(objective.iter().map(|gain| -gain).chain([0.0]).collect());
    let (mut in_column, mut in_row) = (
        Vec::from_iter(0..unknowns),
        Vec::from_iter(unknowns..unknowns + constraints.len()),
    );
    let (mut work, mut endless) = (0, Vec::new());
    for _ in 0..20 * unknowns {
        budget.check()?;
        let losses = &table[constraints.len()];
        let mut gainful =
            Vec::from_iter((0..unknowns).filter(|&column| losses[column] < -TOLERANCE));
        gainful.sort_by(|&a, &b| losses[a].total_cmp(&losses[b]));
        let limited = |&column: &usize| {
            let room = |row: usize| table[row][unknowns] / table[row][column];
            let limiting = (0..constraints.len()).filter(|&row| table[row][column] > TOLERANCE);
            Some((
                limiting.min_by(|&a, &b| room(a).total_cmp(&room(b)))?,
                column,
            ))
        };
        let Some((row, column)) = gainful.iter().find_map(limited) else {
            endless = gainful;
            break;
        };
        let mut pivot = std::mem::take(&mut table[row]);
        let divisor = std::mem::replace(&mut pivot[column], 1.0);
        pivot.iter_mut().for_each(|entry| *entry /= divisor);
        for other in table
            .iter_mut()
            .filter(|other| other.get(column).is_some_and(|&entry| entry != 0.0))
        {
            let factor = std::mem::take(&mut other[column]);
            other
                .iter_mut()
                .zip(&pivot)
                .for_each(|(entry, pivot)| *entry -= factor * pivot);
            work += 1 + width as Work / 16;
        }
        table[row] = pivot;
        std::mem::swap(&mut in_column[column], &mut in_row[row]);
    }
    let read = |column: usize, sign: f64| {
        let mut values = vec![0.0; unknowns];
        for (&unknown, row) in in_row.iter().zip(&table) {
            if let Some(value) = values.get_mut(unknown) {
                *value = sign * row[column];
            }
        }
        values
    };
    let ray = |column: usize| {
        let mut ray = read(column, -1.0);
        if let Some(value) = ray.get_mut(in_column[column]) {
            *value = 1.0;
        }
        ray
    };
    Ok(Maximum {
        values: read(unknowns, 1.0),
        rays: endless.into_iter().take(MAX_RAYS).map(ray).collect(),
        work,
    })
}
