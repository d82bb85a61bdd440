//! Grid games played on a grid of characters, straight from the manual's words. It shares nothing
//! with the compiler, and is slow.

use std::collections::{BTreeSet, HashSet};

pub type Grid = Vec<Vec<char>>;
pub type Cell = (isize, isize);
type Writes = Vec<(Cell, char)>;

pub const WAYS: [(&str, Cell); 4] = [
    ("up", (-1, 0)),
    ("down", (1, 0)),
    ("left", (0, -1)),
    ("right", (0, 1)),
];

#[derive(Clone, Copy, PartialEq)]
pub enum How {
    Step,
    Glide,
    Toggle,
    Shift,
    Pattern(&'static str),
}

/// A `when`: its text, and its meaning from the game, the position, the first cell and the direction.
pub type When = (&'static str, fn(&Game, &Grid, Cell, Cell) -> bool);

pub struct Rule {
    pub how: How,
    pub pieces: &'static str,
    /// Empty for `same`.
    pub ways: Vec<(&'static str, Cell)>,
    pub together: bool,
    pub mirror: bool,
    pub leaves: Option<char>,
    pub when: Option<When>,
}

pub struct Game {
    pub floor: Grid,
    pub portals: Vec<(Cell, Cell)>,
    pub moves: Vec<Rule>,
    pub then: Vec<Rule>,
}

pub const TOGGLE_SHAPE: &str = ".x./.xx/...";
pub const CYCLE: [char; 2] = ['.', 'a'];

pub fn at(grid: &Grid, (row, column): Cell) -> char {
    let row = grid.get(row as usize);
    row.and_then(|row| row.get(column as usize))
        .copied()
        .unwrap_or('#')
}

fn set(grid: &mut Grid, (row, column): Cell, name: char) {
    grid[row as usize][column as usize] = name;
}

pub fn cells(grid: &Grid) -> Vec<Cell> {
    let row = |row| (0..grid[0].len() as isize).map(move |column| (row, column));
    (0..grid.len() as isize)
        .flat_map(row)
        .filter(|&cell| at(grid, cell) != '#')
        .collect()
}

pub fn plus(cell: Cell, way: Cell) -> Cell {
    (cell.0 + way.0, cell.1 + way.1)
}

fn is_piece(name: char) -> bool {
    !".#".contains(name)
}

impl Game {
    /// Every position one move away; `None` if some move's consequences never settle.
    pub fn successors(&self, grid: &Grid) -> Option<BTreeSet<Grid>> {
        let mut all = BTreeSet::new();
        for rule in &self.moves {
            for &(_, way) in &rule.ways {
                for (_, writes) in self.matches(rule, grid, way) {
                    let way = Some(way).filter(|_| rule.how != How::Toggle);
                    all.insert(self.settle(grid.clone(), writes, way)?);
                }
            }
        }
        all.remove(grid);
        Some(all)
    }

    fn settle(&self, mut grid: Grid, mut writes: Writes, moved: Option<Cell>) -> Option<Grid> {
        let (mut written, mut seen) = (BTreeSet::new(), HashSet::new());
        loop {
            writes
                .iter()
                .for_each(|&(cell, name)| set(&mut grid, cell, name));
            written.extend(writes.iter().map(|write| write.0));
            let is_fed = |end: Cell| writes.iter().any(|write| write.0 == end);
            for &(a, b) in &self.portals {
                let acts = |&(from, to): &(Cell, Cell)| {
                    is_fed(from) && is_piece(at(&grid, from)) && at(&grid, to) == '.'
                };
                if let Some((from, to)) = [(a, b), (b, a)].into_iter().find(acts) {
                    let piece = at(&grid, from);
                    set(&mut grid, to, piece);
                    set(&mut grid, from, '.');
                    written.insert(to);
                }
            }
            seen.insert((grid.clone(), written.clone())).then_some(())?;
            let first = self
                .then
                .iter()
                .find_map(|rule| match rule.ways.is_empty() {
                    true => {
                        let is_fresh = |(cell, _): &(Cell, _)| {
                            written.contains(cell) && is_piece(at(&grid, *cell))
                        };
                        self.matches(rule, &grid, moved?).into_iter().find(is_fresh)
                    }
                    false => rule
                        .ways
                        .iter()
                        .find_map(|way| self.matches(rule, &grid, way.1).into_iter().next()),
                });
            match first {
                Some((_, next)) => writes = next,
                None => return Some(grid),
            }
        }
    }

    /// The first cell and the writes of each match that changes something, in order.
    fn matches(&self, rule: &Rule, grid: &Grid, way: Cell) -> Vec<(Cell, Writes)> {
        let mut found = Vec::new();
        for cell in cells(grid) {
            let all = match rule.how {
                How::Pattern(text) => self.rewrites(text, rule.mirror, grid, cell, way),
                How::Toggle => {
                    let around = [(-1, 0), (0, 0), (0, 1)].map(|part| plus(cell, part));
                    let next = |cell| {
                        Some((
                            cell,
                            CYCLE[1 - CYCLE.iter().position(|&name| name == at(grid, cell))?],
                        ))
                    };
                    vec![around.into_iter().filter_map(next).collect()]
                }
                How::Shift => {
                    let is_in_line = |other: &Cell| {
                        if way.0 == 0 {
                            other.0 == cell.0
                        } else {
                            other.1 == cell.1
                        }
                    };
                    let line: Vec<Cell> = cells(grid).into_iter().filter(is_in_line).collect();
                    let onward = |index: usize| {
                        line[(index as isize + way.0 + way.1).rem_euclid(line.len() as isize)
                            as usize]
                    };
                    vec![
                        (0..line.len())
                            .map(|index| (onward(index), at(grid, line[index])))
                            .collect(),
                    ]
                }
                _ if rule.together => {
                    let (mut order, mut moved) = (cells(grid), grid.clone());
                    order.sort_by_key(|cell| -(cell.0 * way.0 + cell.1 * way.1));
                    let mut writes = Vec::new();
                    for cell in order {
                        for (cell, name) in carry(rule, &moved, cell, way) {
                            set(&mut moved, cell, name);
                            writes.push((cell, name));
                        }
                    }
                    vec![writes]
                }
                _ => vec![carry(rule, grid, cell, way)],
            };
            let is_allowed = rule
                .when
                .is_none_or(|(_, holds)| holds(self, grid, cell, way));
            let changes = |writes: &Writes| {
                is_allowed && writes.iter().any(|&(cell, name)| at(grid, cell) != name)
            };
            found.extend(all.into_iter().filter(changes).map(|writes| (cell, writes)));
        }
        found
    }

    fn rewrites(
        &self,
        text: &str,
        mirror: bool,
        grid: &Grid,
        first: Cell,
        way: Cell,
    ) -> Vec<Writes> {
        let lengths = if text.contains('+') { 1..6 } else { 1..2 };
        let images: &[isize] = if mirror { &[1, -1] } else { &[1] };
        let forms = lengths.flat_map(|length| images.iter().map(move |&side| (length, side)));
        let rewrite = |(length, side)| {
            self.rewrite(
                &text.replace("b+", &"b ".repeat(length)),
                side,
                grid,
                first,
                way,
            )
        };
        forms.filter_map(rewrite).collect()
    }

    fn rewrite(
        &self,
        text: &str,
        side: isize,
        grid: &Grid,
        first: Cell,
        way: Cell,
    ) -> Option<Writes> {
        let words = |half: &str| -> Vec<(Cell, String)> {
            let mut placed = Vec::new();
            for (row, words) in (0..).zip(half.split('/')) {
                for (column, word) in (0..).zip(words.split_whitespace()) {
                    let mut offset: Cell = (row * side, column);
                    let mut facing = (0, 1);
                    while facing != way {
                        (facing, offset) = ((facing.1, -facing.0), (offset.1, -offset.0));
                    }
                    placed.push((plus(first, offset), word.to_owned()));
                }
            }
            placed
        };
        let (left, right) = text.split_once("->")?;
        let mut bound = std::collections::HashMap::new();
        for (cell, word) in words(left) {
            let (word, floor) = word.split_once(':').unwrap_or((&word, ""));
            let held = at(grid, cell);
            let fits = match word {
                "?" => held != '#',
                _ if word.starts_with('{') => {
                    is_piece(held) && *bound.entry(word.to_owned()).or_insert(held) == held
                }
                _ => word.split('|').any(|name| name.starts_with(held)),
            };
            (fits && (floor.is_empty() || floor.starts_with(at(&self.floor, cell))))
                .then_some(())?;
        }
        let name = |word: &String| bound.get(word).copied().or(word.chars().next());
        let named = words(right)
            .into_iter()
            .filter(|(_, word)| word != "?" && word != "#");
        named
            .map(|(cell, word)| Some((cell, name(&word)?)))
            .collect()
    }
}

fn carry(rule: &Rule, grid: &Grid, from: Cell, way: Cell) -> Writes {
    let (piece, mut to) = (at(grid, from), from);
    while at(grid, plus(to, way)) == '.' && (to == from || rule.how == How::Glide) {
        to = plus(to, way);
    }
    match rule.pieces.contains(piece) && to != from {
        true => vec![(from, rule.leaves.unwrap_or('.')), (to, piece)],
        false => Vec::new(),
    }
}
