//! Blocks that leave by exits, under each metric, held to a plain solver.

use crate::grid_oracle::{Cell, Exit, Grid, WAYS, at, cells, has_wall, plus};
use crate::random_games::{pairs, picture, play, position_of, random_exits, random_walls};
use crate::support::compile;
use fastrand::Rng;
use std::collections::BTreeSet;

const SHAPES: &[&[Cell]] = &[
    &[(0, 0)],
    &[(0, 0)],
    &[(0, 0), (0, 1)],
    &[(0, 0), (1, 0)],
    &[(0, 0), (1, 0), (1, 1)],
    &[(0, 1), (1, 0), (1, 1)],
    &[(0, 0), (0, 1), (1, 1), (2, 0), (2, 1)],
];

struct Lot {
    walls: Vec<(Cell, Cell)>,
    exits: Vec<Exit>,
    how: &'static str,
    is_along: bool,
    metric: &'static str,
    /// The groups that take turns, or all blocks as one.
    groups: Vec<String>,
    /// The blocks that an exit names.
    named: String,
}

/// Each block as what tells it from others and its cells, and whose turn it is.
type Identity = (BTreeSet<(String, Vec<Cell>)>, usize);

fn block(grid: &Grid, name: char) -> Vec<Cell> {
    cells(grid)
        .into_iter()
        .filter(|&cell| at(grid, cell) == name)
        .collect()
}

/// The grid with a block on other cells, or on none.
fn moved(grid: &Grid, name: char, cells: &[Cell]) -> Grid {
    let lifted = |&held: &char| if held == name { '.' } else { held };
    let mut grid: Grid = grid
        .iter()
        .map(|row| row.iter().map(lifted).collect())
        .collect();
    for &(row, column) in cells {
        grid[row as usize][column as usize] = name;
    }
    grid
}

impl Lot {
    fn identity(&self, grid: &Grid, turn: usize) -> Identity {
        let mut blocks = BTreeSet::new();
        for group in &self.groups {
            for name in group.chars().filter(|&name| !block(grid, name).is_empty()) {
                let label = if self.named.contains(name) {
                    format!("{name}!")
                } else {
                    group.clone()
                };
                blocks.insert((label, block(grid, name)));
            }
        }
        (blocks, turn)
    }

    fn is_open(&self, grid: &Grid, name: char, from: Cell, to: Cell) -> bool {
        [name, '.'].contains(&at(grid, to)) && !has_wall(&self.walls, from, to)
    }

    fn can_leave(&self, grid: &Grid, name: char, way: Cell) -> bool {
        let is_inside = |&(row, column): &Cell| (0..4).contains(&row) && (0..4).contains(&column);
        let line = |&cell: &Cell| {
            Vec::from_iter(std::iter::successors(Some(cell), |&cell| {
                Some(plus(cell, way)).filter(is_inside)
            }))
        };
        let lines = Vec::from_iter(block(grid, name).iter().map(line));
        let is_clear = |line: &Vec<Cell>| {
            line.windows(2)
                .all(|two| self.is_open(grid, name, two[0], two[1]))
        };
        let takes = |exit: &Exit| {
            exit.way == way
                && exit.pieces.contains(name)
                && lines
                    .iter()
                    .all(|line| exit.cells.contains(&line[line.len() - 1]))
        };
        lines.iter().any(|line| line.len() == 1)
            && lines.iter().all(is_clear)
            && self.exits.iter().any(takes)
    }

    /// The grids after one move of a block in one direction.
    fn moves(&self, grid: &Grid, name: char, way: Cell) -> Vec<Grid> {
        let here = block(grid, name);
        let extent = |pick: fn(&Cell) -> isize| BTreeSet::from_iter(here.iter().map(pick)).len();
        let (rows, columns) = (extent(|cell| cell.0), extent(|cell| cell.1));
        let is_lengthwise = if way.0 == 0 {
            columns > rows
        } else {
            rows > columns
        };
        if here.is_empty() || self.is_along && !is_lengthwise {
            return Vec::new();
        }
        let onward = |cells: &Vec<Cell>| {
            let next = Vec::from_iter(cells.iter().map(|&cell| plus(cell, way)));
            let is_cut = self
                .walls
                .iter()
                .any(|(a, b)| next.contains(a) && next.contains(b));
            let is_free = cells
                .iter()
                .zip(&next)
                .all(|(&from, &to)| self.is_open(grid, name, from, to));
            (is_free && !is_cut).then_some(next)
        };
        let mut places = Vec::from_iter(std::iter::successors(Some(here), onward).skip(1));
        match self.how {
            "step" => places.truncate(1),
            "glide" => places = Vec::from_iter(places.pop()),
            _ => {}
        }
        places.extend(self.can_leave(grid, name, way).then(Vec::new));
        places
            .iter()
            .map(|cells| moved(grid, name, cells))
            .collect()
    }

    fn successors(&self, grid: &Grid, turn: usize) -> BTreeSet<Identity> {
        let mut reached = BTreeSet::new();
        for name in self.groups[turn].chars() {
            for ways in WAYS.chunks(if self.metric == "piece" { 4 } else { 1 }) {
                let (mut run, mut pending) = (BTreeSet::new(), vec![grid.clone()]);
                while let Some(here) = pending.pop() {
                    for next in ways.iter().flat_map(|way| self.moves(&here, name, way.1)) {
                        if run.insert(next.clone()) && self.metric != "move" {
                            pending.push(next);
                        }
                    }
                }
                reached.extend(run);
            }
        }
        reached.remove(grid);
        let next = (turn + 1) % self.groups.len();
        reached
            .iter()
            .map(|grid| self.identity(grid, next))
            .collect()
    }
}

/// A lot of 4 by 4 cells, and its file.
fn random_lot(random: &mut Rng) -> (Lot, String) {
    let (mut grid, mut names) = (vec![vec!['.'; 4]; 4], String::new());
    grid[random.usize(..4)][random.usize(..4)] = random.choice(['#', '.']).unwrap();
    while names.len() < 2 || names.len() < 5 && random.u8(..8) > 0 {
        let (corner, name) = (
            (random.isize(0..4), random.isize(0..4)),
            char::from(b'A' + names.len() as u8),
        );
        let cells = Vec::from_iter(
            random
                .choice(SHAPES)
                .unwrap()
                .iter()
                .map(|&part| plus(corner, part)),
        );
        if cells.iter().all(|&cell| at(&grid, cell) == '.') {
            grid = moved(&grid, name, &cells);
            names.push(name);
        }
    }
    let (exits, exits_line) = random_exits(random, &grid, &names, 3);
    let lot = Lot {
        walls: random_walls(random, &grid, 2),
        exits,
        how: random.choice(["step", "step", "slide", "glide"]).unwrap(),
        is_along: random.u8(..4) == 0,
        metric: random.choice(["move", "line", "piece"]).unwrap(),
        groups: match random.u8(..4) {
            0 => vec![names[..1].to_owned(), names[1..].to_owned()],
            _ => vec![names.clone()],
        },
        named: names
            .chars()
            .filter(|name| exits_line.contains(&format!("{name:?}")))
            .collect(),
    };
    let groups = Vec::from_iter(lot.groups.iter().map(|group| Vec::from_iter(group.chars())));
    let text = format!(
        "kind = 'board'\nblocks = true\nstart = '{}'\nwalls = {:?}\n{exits_line}\nmetric = '{}'\nturns = {groups:?}
        moves = [{{ how = '{}', directions = ['{}'] }}]\ngoal_when = 'False'",
        picture(&grid),
        pairs(&lot.walls),
        lot.metric,
        lot.how,
        if lot.is_along { "along" } else { "orthogonal" },
    );
    (lot, text)
}

#[test]
fn random_lots_have_the_moves_that_a_plain_solver_finds() {
    let (mut random, mut departures, mut long_departures) = (Rng::with_seed(2), 0, 0);
    for _ in 0..150 {
        let (lot, text) = random_lot(&mut random);
        let puzzle = compile(&text);
        assert_eq!(puzzle.model().validate(), Ok(()), "{text}");
        let position = |state: &_| {
            let (grid, turn) = position_of(&puzzle, state);
            (grid, turn as usize - 1)
        };
        let mut state = puzzle.start().clone();
        for _ in 0..6 {
            let ((grid, turn), steps) = (position(&state), puzzle.steps(&state).unwrap());
            let found = steps
                .iter()
                .map(|(_, step)| position(&puzzle.after(&state, step)));
            // As lists, so that two steps to one position would show.
            let mut found = Vec::from_iter(found.map(|(grid, turn)| lot.identity(&grid, turn)));
            found.sort();
            assert_eq!(
                found,
                Vec::from_iter(lot.successors(&grid, turn)),
                "from {grid:?} in\n{text}"
            );
            let Some(chosen) = random.choice(&steps) else {
                break;
            };
            departures += usize::from(chosen.0.ends_with("-out"));
            long_departures += usize::from(chosen.0.ends_with("-out") && chosen.1.moves.len() > 1);
            state = play(&puzzle, &state, chosen);
        }
    }
    assert!(
        departures > 80 && long_departures > 10,
        "{departures} {long_departures}"
    );
}
