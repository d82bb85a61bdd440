//! Bounds on the floods that make a board one region.
//!
//! Where all floods begin at one cell, it is Aaron Puchert's bound, which [`Growth`] computes.
//!
//! Where any region may be flooded, it is the greater of two. A flood removes at most one name from
//! the board. It also merges at most one region with its neighbours, which shortens the radius of
//! the graph of regions by at most one (Lagoutte, Noual and Thierry 2014).

use super::{Allowance, Offer};
use crate::{Estimate, Heuristic, Request, UNIT};
use fewest_model::{Cost, Expr, Grid, Halt, Survey, ValueSet};
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::{
    Bits, Encoding, Floods, Growth, MOST_BITS, Machine, Positions, Program, RegionGraph, by_size,
};
use std::sync::Arc;

pub(super) fn offer(request: &Request, _: Allowance) -> Result<Offer, Halt> {
    let machine = &request.task.machine;
    let step = machine.least_cost();
    if let Some(growth) = request.task.growth().cloned() {
        return Ok(Offer::only(FromOneCell { growth, step }));
    }
    let Some(floods) = Floods::new(machine) else {
        return Ok(Offer::default());
    };
    let mut graph = RegionGraph::default();
    graph.read(floods.grid, &machine.unpack(request.start));
    let counter = |name| {
        let survey = Survey::Count(ValueSet::one(name));
        let regions = Expr::regions(floods.grid, machine.model().domains[0], survey);
        Program::new(&machine.layout, regions)
    };
    let bound = Anywhere {
        machine: Arc::clone(machine),
        grid: Arc::clone(floods.grid),
        work: (floods.grid.cells() / 2 + graph.borders.len()) as Work,
        step,
    };
    let guide = RegionsLeft {
        machine: Arc::clone(machine),
        counters: floods.names.iter().map(counter).collect(),
        work: (3 * machine.words() * floods.names.len() as usize + graph.len()) as Work / 2,
        step,
    };
    Ok(Offer {
        heuristics: vec![Arc::new(bound), Arc::new(guide)],
        ..Offer::default()
    })
}

/// The bound of `floods`, less a fraction of a unit that is larger the fewer of `regions` are `left`.
fn estimate_of(floods: Option<u32>, step: Cost, left: usize, regions: usize) -> Estimate {
    let saving = u64::from(UNIT - 1) * (regions - left) as u64 / regions as u64;
    floods.map_or(Estimate::DEAD_END, |floods| {
        Estimate::of_parts((u64::from(floods * UNIT) * step).saturating_sub(saving))
    })
}

struct FromOneCell {
    growth: Arc<Growth>,
    step: Cost,
}

impl Heuristic for FromOneCell {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        _: &Budget,
    ) -> Result<(), Halt> {
        self.growth.survey(positions, |index, floods, left| {
            estimates[index] = estimate_of(floods, self.step, left, self.growth.regions());
        });
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        true
    }

    fn is_consistent(&self) -> bool {
        true
    }

    fn work(&self, encoding: Encoding) -> Work {
        let regions = self.growth.regions() as Work;
        let reading = if let Encoding::Grown(_) = encoding {
            0
        } else {
            regions / 6
        };
        4 + regions * regions / 1024 + reading
    }
}

struct Anywhere {
    machine: Arc<Machine>,
    grid: Arc<Grid>,
    step: Cost,
    work: Work,
}

/// The least distance within which one region has all the others; `None` if they fall apart.
fn radius<const W: usize>(graph: &RegionGraph) -> Option<u32> {
    let all = Bits::<W>::from_iter(0..graph.len());
    let mut within = Vec::from_iter((0..graph.len()).map(Bits::one));
    let (mut wider, mut radius) = (within.clone(), 0);
    while !within.iter().any(|&near| (near ^ all).is_empty()) {
        for &(a, b) in &graph.borders {
            let (a, b) = (a as usize, b as usize);
            wider[a] = wider[a] | within[b];
            wider[b] = wider[b] | within[a];
        }
        if wider == within {
            return None;
        }
        within.copy_from_slice(&wider);
        radius += 1;
    }
    Some(radius)
}

impl Heuristic for Anywhere {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        budget: &Budget,
    ) -> Result<(), Halt> {
        let (machine, mut graph) = (&self.machine, RegionGraph::default());
        let mut position = machine.model().start.clone();
        let mut is_seen = vec![false; machine.model().domains[0] as usize];
        for (key, estimate) in positions
            .packed()
            .chunks_exact(machine.words())
            .zip(estimates)
        {
            budget.check()?;
            machine.unpack_into(key, &mut position);
            graph.read(&self.grid, &position);
            let mut count_name =
                |&cell: &usize| !std::mem::replace(&mut is_seen[position[cell] as usize], true);
            let names = graph
                .first_cells
                .iter()
                .filter(|cell| count_name(cell))
                .count() as u32;
            is_seen.fill(false);
            let radius = match graph.len() {
                count @ 1..=MOST_BITS => by_size!(count, W => radius::<W>(&graph)),
                _ => Some(0),
            };
            let floods = radius.map(|radius| radius.max(names.saturating_sub(1)));
            *estimate = estimate_of(floods, self.step, graph.len(), self.grid.cells());
        }
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        true
    }

    fn is_consistent(&self) -> bool {
        self.grid.cells() <= MOST_BITS
    }

    fn work(&self, encoding: Encoding) -> Work {
        self.work + encoding.packing_work()
    }
}

/// Guidance that is far quicker than that bound: a move for each name but one, and a quarter for
/// each region more than the names.
struct RegionsLeft {
    machine: Arc<Machine>,
    /// The regions of each name.
    counters: Vec<Program>,
    step: Cost,
    work: Work,
}

impl Heuristic for RegionsLeft {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        budget: &Budget,
    ) -> Result<(), Halt> {
        let machine = &self.machine;
        for (key, estimate) in positions
            .packed()
            .chunks_exact(machine.words())
            .zip(estimates)
        {
            budget.check()?;
            let mut quarters: Cost = 0;
            for counter in &self.counters {
                let regions = counter.eval(&machine.layout, key)?.cast_unsigned();
                quarters += regions + 3 * regions.min(1);
            }
            *estimate = Estimate::of_cost(quarters.saturating_sub(4) * self.step, 4);
        }
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        false
    }

    fn work(&self, encoding: Encoding) -> Work {
        self.work + encoding.packing_work()
    }
}
