//! Boards with floods, clears and questions about regions, on grids of every kind.

use super::*;
use fewest_model::{Clear, Consequence, Fill, Grid, Stage, Survey, ValueSet};
use std::sync::Arc;

/// Rows and columns with some holes and thin walls. Now and then the rows are rings, or there are
/// diagonals too, as on a hexagonal board.
pub fn grid(random: &mut Rng, height: usize, width: usize) -> Arc<Grid> {
    let gaps = [0, 0, 1][random.usize(..3)];
    let mut places = Vec::from_iter((0..height * width).map(|it| (it / width, it % width)));
    places.retain(|&(row, _)| row == 0 || random.u8(..8) >= gaps);
    let is_ring = width > 2 && random.u8(..5) == 0;
    let ways = &[(0, 1), (1, 0), (1, 1)][..if random.u8(..5) == 0 { 3 } else { 2 }];
    let (mut neighbours, mut lines) = (vec![Vec::new(); places.len()], Vec::new());
    for &(down, right) in ways {
        let step = |&(row, column): &(usize, usize)| {
            let column = (column + right) % if is_ring { width } else { usize::MAX };
            let next = places.binary_search(&(row + down, column)).ok();
            next.filter(|_| random.u8(..12) >= gaps)
        };
        let mut next = Vec::from_iter(places.iter().map(step));
        // Open lines are followed from their first cells, and what is left are loops.
        let mut firsts = Vec::from_iter(0..places.len());
        firsts.sort_by_key(|&cell| next.contains(&Some(cell)));
        for first in firsts {
            let line = std::iter::successors(Some(first), |&cell| next[cell].take());
            lines.extend(Some(Vec::from_iter(line)).filter(|line| line.len() > 1));
        }
    }
    for two in lines.iter().flat_map(|line| line.windows(2)) {
        neighbours[two[0]].push(two[1]);
        neighbours[two[1]].push(two[0]);
    }
    Arc::new(Grid {
        places,
        neighbours,
        lines,
    })
}

/// A board of `names` names with no moves yet, on which about `empty` cells in eight are empty.
pub fn board(random: &mut Rng, grid: &Arc<Grid>, names: Value, empty: u8) -> Model {
    let value = |_| random.u32(1..=names) * Value::from(random.u8(..8) >= empty);
    Model {
        grid: Some(grid.clone()),
        ..cells(names + 1, &Vec::from_iter((0..grid.cells()).map(value)))
    }
}

pub fn survey(model: &Model, survey: Survey) -> Expr {
    Expr::regions(model.grid.as_ref().unwrap(), model.domains[0], survey)
}

pub fn at_most_regions(model: &Model, comparison: Comparison, most: u32) -> Expr {
    let all = Survey::Count(ValueSet::range(1..model.domains[0]));
    Expr::compare(comparison, survey(model, all), constant(most))
}

/// Moves that give each of `values` to the region of `cell`, or else to any region.
pub fn add_fills(model: &mut Model, cell: Option<VarId>, values: &[Value], least: usize) {
    let grid = model.grid.clone().unwrap();
    for at in cell.map_or(0..grid.cells(), |cell| cell..cell + 1) {
        model.moves.extend(values.iter().map(|&value| Move {
            fill: Some(Fill {
                grid: grid.clone(),
                cell: at,
                is_first: cell.is_none(),
                least,
                value,
            }),
            ..Move::default()
        }));
    }
}

/// Each cell with the one so many rows down and columns right, if that is its neighbour.
fn pairs(grid: &Grid, (down, right): (isize, isize)) -> Vec<(VarId, VarId)> {
    let pair = |cell: VarId| {
        let (row, column) = grid.places[cell];
        let place = (
            row.checked_add_signed(down)?,
            column.checked_add_signed(right)?,
        );
        let mut others = grid.neighbours[cell].iter();
        Some((cell, *others.find(|&&other| grid.places[other] == place)?))
    };
    (0..grid.cells()).filter_map(pair).collect()
}

const WAYS: [(isize, isize); 4] = [(1, 0), (0, 1), (0, -1), (-1, 0)];

pub fn add_steps_and_swaps(model: &mut Model, with_swaps: bool) {
    let grid = model.grid.clone().unwrap();
    for (a, b) in WAYS[1..3].iter().flat_map(|&way| pairs(&grid, way)) {
        model.moves.push(shift(model, a, b));
    }
    for (a, b) in WAYS[..2].iter().flat_map(|&way| pairs(&grid, way)) {
        let mut swap = Move::default();
        for (to, from) in [(a, b), (b, a)] {
            swap.condition.require(model.var(from));
            swap.assign(to, model.var(from));
        }
        model.moves.extend(with_swaps.then_some(swap));
    }
}

fn some_names(random: &mut Rng, model: &Model) -> ValueSet {
    let spared = random.u32(1..3 * model.domains[0]);
    (1..model.domains[0]).filter(|&it| it != spared).collect()
}

/// Pieces that fall, all of them or some, or only those that have just come.
pub fn gravity(random: &mut Rng, model: &Model) -> Vec<Consequence> {
    let way = WAYS[random.usize(..8).saturating_sub(4)];
    let (names, is_ice) = (some_names(random, model), random.u8(..5) == 0);
    let is_spelled_out = random.bool();
    let mut rules = Vec::new();
    for (from, to) in pairs(model.grid.as_ref().unwrap(), way) {
        let mut general = shift(model, from, to);
        general.condition.require_in(from, names.clone());
        let each = names
            .iter()
            .map(|it| changes(&[(from, it, 0), (to, 0, it)]));
        let parts = if is_spelled_out {
            each.collect()
        } else {
            vec![general]
        };
        rules.extend(parts.into_iter().map(|part: Move| Consequence {
            condition: part.condition,
            effects: part.effects,
            needs_written: is_ice.then_some(from),
            ..Consequence::default()
        }));
    }
    rules
}

pub fn clear(random: &mut Rng, model: &Model) -> Consequence {
    Consequence {
        clear: Some(Clear {
            grid: model.grid.clone().unwrap(),
            values: some_names(random, model),
            least: [1, 2, 2, 2, 3, 3, 3, 4, 5][random.usize(..9)],
            straight: random.bool(),
        }),
        ..Consequence::default()
    }
}

/// Ends every move with `rules`.
pub fn add_stage(model: &mut Model, rules: Vec<Consequence>, repeats: bool) {
    for rule in &mut model.moves {
        rule.stages.push(model.stages.len());
    }
    model.stages.push(Stage { rules, repeats });
}

fn question(random: &mut Rng, model: &Model, cells: usize) -> Expr {
    let asked = match random.u8(..3) {
        0 => Survey::Joined(random.usize(..cells), random.usize(..cells)),
        _ => Survey::Count(some_names(random, model)),
    };
    let asked = survey(model, asked);
    let usual = asked.eval(&model.start).unwrap();
    let other = constant([1, usual, usual - 1][random.usize(..3)]);
    let comparisons = [
        Comparison::Eq,
        Comparison::Ne,
        Comparison::Lt,
        Comparison::Le,
    ];
    let comparison = random.choice(comparisons).unwrap();
    match random.bool() {
        true => Expr::compare(comparison, asked, other),
        false => Expr::compare(comparison, other, asked),
    }
}

/// Any mixture of floods, clears, ground rules, a variable, conditions and costs.
pub fn mixed(random: &mut Rng, height: usize, width: usize, names: Value) -> Model {
    let (grid, empty) = (grid(random, height, width), random.u8(..4));
    let (mut model, cells) = (board(random, &grid, names, empty), grid.cells());
    let style = random.u8(1..16);
    if style & 1 != 0 {
        let (cell, values) = (random.usize(..cells), some_names(random, &model));
        let cell = (random.u8(..3) > 0).then_some(cell);
        add_fills(&mut model, cell, &Vec::from_iter(values.iter()), 1);
    }
    if style & 2 != 0 {
        add_fills(&mut model, None, &[0], random.usize(1..4));
    }
    if style > 3 {
        add_steps_and_swaps(&mut model, style & 4 != 0);
    }
    let counter = random.bool().then(|| model.add_var(3, 0));
    for id in 0..model.moves.len() {
        let (asked, choice) = (question(random, &model, cells), random.u8(..24));
        let rule = &mut model.moves[id];
        match (choice, counter) {
            (0, _) => rule.condition.require(asked),
            (1, _) => rule.free = cells < 10,
            (2..5, Some(var)) => rule.assign(var, Expr::sum([Expr::var(var, 3), constant(1)])),
            (5, Some(var)) => rule.change(var, 1, 0),
            _ => {}
        }
    }
    for _ in 0..random.u8(..3) {
        let mut tables = vec![gravity(random, &model), vec![clear(random, &model)]];
        tables.push(vec![clear(random, &model)]);
        tables[2][0]
            .condition
            .require(question(random, &model, cells));
        random.shuffle(&mut tables);
        tables.truncate(random.usize(1..=3));
        add_stage(&mut model, tables.concat(), random.u8(..5) > 0);
    }
    let never = question(random, &model, cells);
    if random.u8(..4) == 0 && never.eval(&model.start) == Ok(0) {
        model.never.push(never);
    }
    let mut model = with_costs(random, model);
    model.goals = vec![match random.u8(..4) {
        0 => question(random, &model, cells).into(),
        1 => exactly(&vec![0; cells]),
        _ => at_most_regions(&model, Comparison::Eq, 1).into(),
    }];
    assert_eq!(model.validate(), Ok(()));
    model
}

/// Floods from one cell or from any, until one region is left. Some have further rules.
pub fn floods(random: &mut Rng) -> Model {
    let is_anchored = random.u8(..3) > 0;
    let (height, width, names) = if is_anchored {
        (3, 4, random.u32(3..5))
    } else {
        (2, 3, 3)
    };
    let (grid, empty) = (grid(random, height, width), u8::from(random.u8(..4) == 0));
    let mut model = board(random, &grid, names, empty);
    let (cell, values) = (random.usize(..grid.cells()), some_names(random, &model));
    let values = if random.u8(..4) == 0 {
        values
    } else {
        ValueSet::range(1..names + 1)
    };
    add_fills(
        &mut model,
        is_anchored.then_some(cell),
        &Vec::from_iter(values.iter()),
        1,
    );
    let comparison = [Comparison::Eq, Comparison::Le][random.usize(..2)];
    let mut goal = Condition::from(at_most_regions(&model, comparison, 1));
    match random.u8(..10) {
        0 => goal.require_value(cell, 1),
        1 => goal = at_most_regions(&model, comparison, 2).into(),
        2 => model = with_never(random, model),
        3 => model = with_costs(random, model),
        4 => model.moves[0].condition.require_value(cell, names),
        _ => {}
    }
    model.goals.push(goal);
    model
}

/// Groups that vanish, when they are tapped or by themselves, until nothing is left.
pub fn clears(random: &mut Rng) -> Model {
    let is_tapped = random.bool();
    let grid = if is_tapped {
        grid(random, 3, 4)
    } else {
        grid(random, 2, 4)
    };
    let mut model = board(random, &grid, 2, if is_tapped { 0 } else { 2 });
    let mut rules = gravity(random, &model);
    if is_tapped {
        add_fills(&mut model, None, &[0], random.usize(1..3));
    } else {
        add_steps_and_swaps(&mut model, random.bool());
        // Of two tables, one may clear what the other spares.
        rules.extend([0, 1].map(|_| clear(random, &model)));
    }
    // A piece that changes its name may make up a group after all.
    model
        .moves
        .extend((random.u8(..5) == 0).then(|| changes(&[(grid.cells() - 1, 1, 2)])));
    add_stage(&mut model, rules, true);
    model.goals.push(exactly(&vec![0; grid.cells()]));
    model
}
