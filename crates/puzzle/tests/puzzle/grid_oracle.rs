//! Grid games played on a grid of characters, straight from the manual's words. It shares nothing
//! with the compiler, and is slow.

use std::collections::{BTreeSet, HashSet};

pub type Grid = Vec<Vec<char>>;
pub type Cell = (isize, isize);
/// The cells, and the variable `n`, which is 0, 1 or 2.
pub type Position = (Grid, i64);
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
    Flood(Option<Cell>),
    Clear {
        least: usize,
        straight: bool,
    },
    /// [`Game::rings`], to this power.
    Cycle(isize),
}

/// An expression: its text, and its meaning from the game, the position, the first cell and the direction.
pub type Formula<T> = (&'static str, fn(&Game, &Position, Cell, Cell) -> T);
pub type When = Formula<bool>;

pub struct Rule {
    pub how: How,
    pub pieces: &'static str,
    /// Empty for `same`.
    pub ways: Vec<(&'static str, Cell)>,
    pub together: bool,
    pub mirror: bool,
    pub leaves: Option<char>,
    pub when: Option<When>,
    /// The new value of `n`.
    pub set: Option<Formula<i64>>,
}

pub struct Exit {
    pub way: Cell,
    pub cells: Vec<Cell>,
    pub pieces: String,
}

pub struct Game {
    pub floor: Grid,
    pub portals: Vec<(Cell, Cell)>,
    pub walls: Vec<(Cell, Cell)>,
    pub exits: Vec<Exit>,
    pub rings: Vec<Vec<Cell>>,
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

pub fn has_wall(walls: &[(Cell, Cell)], a: Cell, b: Cell) -> bool {
    walls.contains(&(a, b)) || walls.contains(&(b, a))
}

/// The cells that hold what `first` does and are joined to it, in order. An empty cell has none.
pub fn region<C: Copy + Ord>(
    first: C,
    held: impl Fn(C) -> char,
    neighbours: impl Fn(C) -> Vec<C>,
) -> Vec<C> {
    let (mut region, mut pending) = (BTreeSet::new(), vec![first]);
    while let Some(cell) = pending.pop() {
        if is_piece(held(cell)) && held(cell) == held(first) && region.insert(cell) {
            pending.extend(neighbours(cell));
        }
    }
    region.into_iter().collect()
}

impl How {
    pub fn has_direction(self) -> bool {
        matches!(
            self,
            Self::Step | Self::Glide | Self::Shift | Self::Pattern(_)
        )
    }
}

impl Game {
    /// Every position one move away; `None` if some move's consequences never settle.
    pub fn successors(&self, here: &Position) -> Option<BTreeSet<Position>> {
        let mut all = BTreeSet::new();
        for rule in &self.moves {
            for &(_, way) in &rule.ways {
                for (cell, writes) in self.matches(rule, here, way) {
                    let n = rule
                        .set
                        .map_or(here.1, |(_, value)| value(self, here, cell, way));
                    if (0..3).contains(&n) {
                        let way = Some(way).filter(|_| rule.how.has_direction());
                        all.insert(self.settle((here.0.clone(), n), writes, way)?);
                    }
                }
            }
        }
        all.remove(here);
        Some(all)
    }

    /// The cells after one, up to a wall.
    fn ray(&self, grid: &Grid, from: Cell, way: Cell) -> impl Iterator<Item = Cell> {
        let next = move |&cell: &Cell| {
            Some(plus(cell, way))
                .filter(|&next| at(grid, next) != '#' && !has_wall(&self.walls, cell, next))
        };
        std::iter::successors(Some(from), next).skip(1)
    }

    /// In reading order.
    pub fn region(&self, grid: &Grid, cell: Cell) -> Vec<Cell> {
        let neighbours = |cell| {
            Vec::from_iter(
                WAYS.iter()
                    .filter_map(|way| self.ray(grid, cell, way.1).next()),
            )
        };
        region(cell, |cell| at(grid, cell), neighbours)
    }

    fn carry(&self, rule: &Rule, grid: &Grid, from: Cell, way: Cell, may_leave: bool) -> Writes {
        let (piece, left) = (at(grid, from), (from, rule.leaves.unwrap_or('.')));
        let free = self
            .ray(grid, from, way)
            .take_while(|&cell| at(grid, cell) == '.');
        let takes = |exit: &Exit| {
            exit.way == way && exit.cells.contains(&from) && exit.pieces.contains(piece)
        };
        match free
            .take(if rule.how == How::Glide {
                usize::MAX
            } else {
                1
            })
            .last()
        {
            _ if !rule.pieces.contains(piece) => Vec::new(),
            Some(to) => vec![left, (to, piece)],
            None => Vec::from_iter((may_leave && self.exits.iter().any(takes)).then_some(left)),
        }
    }

    fn settle(
        &self,
        (mut grid, n): Position,
        mut writes: Writes,
        moved: Option<Cell>,
    ) -> Option<Position> {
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
            let here = (grid.clone(), n);
            let first = self
                .then
                .iter()
                .find_map(|rule| match rule.ways.is_empty() {
                    true => {
                        let is_fresh = |(cell, _): &(Cell, _)| {
                            written.contains(cell) && is_piece(at(&grid, *cell))
                        };
                        self.matches(rule, &here, moved?).into_iter().find(is_fresh)
                    }
                    false => rule
                        .ways
                        .iter()
                        .find_map(|way| self.matches(rule, &here, way.1).into_iter().next()),
                });
            match first {
                Some((_, next)) => writes = next,
                None => return Some(here),
            }
        }
    }

    /// The first cell and the writes of each match that changes something, in order.
    fn matches(&self, rule: &Rule, here: &Position, way: Cell) -> Vec<(Cell, Writes)> {
        let (grid, mut found) = (&here.0, Vec::new());
        let is_move = self.moves.iter().any(|other| std::ptr::eq(other, rule));
        let emptied = |cells: Vec<Cell>| Vec::from_iter(cells.into_iter().map(|cell| (cell, '.')));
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
                How::Flood(anchor) => {
                    let region = self.region(grid, cell);
                    let is_chosen =
                        anchor.map_or(region.first() == Some(&cell), |anchor| anchor == cell);
                    let paints = rule.pieces.chars().filter(|&paint| {
                        is_chosen && !region.is_empty() && paint != at(grid, cell)
                    });
                    paints
                        .map(|paint| region.iter().map(|&cell| (cell, paint)).collect())
                        .collect()
                }
                How::Clear { least, straight } => {
                    let goes = |&cell: &Cell| {
                        let reach = |way| {
                            self.ray(grid, cell, way)
                                .take_while(|&next| at(grid, next) == at(grid, cell))
                                .count()
                        };
                        let longest = 1
                            + (reach((0, 1)) + reach((0, -1))).max(reach((1, 0)) + reach((-1, 0)));
                        let size = if straight {
                            longest
                        } else {
                            self.region(grid, cell).len()
                        };
                        rule.pieces.contains(at(grid, cell)) && size >= least
                    };
                    let region = self.region(grid, cell);
                    match is_move {
                        true => Vec::from_iter(
                            (goes(&cell) && region[0] == cell).then(|| emptied(region)),
                        ),
                        false => vec![emptied(cells(grid).into_iter().filter(goes).collect())],
                    }
                }
                How::Cycle(power) => {
                    let turned = |ring: &Vec<Cell>| {
                        let onward = |index: usize| {
                            ring[(index as isize + power).rem_euclid(ring.len() as isize) as usize]
                        };
                        Vec::from_iter(
                            (0..ring.len()).map(|index| (onward(index), at(grid, ring[index]))),
                        )
                    };
                    vec![self.rings.iter().flat_map(turned).collect()]
                }
                _ if rule.together => {
                    let (mut order, mut moved) = (cells(grid), grid.clone());
                    order.sort_by_key(|cell| -(cell.0 * way.0 + cell.1 * way.1));
                    let mut writes = Vec::new();
                    for cell in order {
                        for (cell, name) in self.carry(rule, &moved, cell, way, true) {
                            set(&mut moved, cell, name);
                            writes.push((cell, name));
                        }
                    }
                    vec![writes]
                }
                _ => Vec::from_iter(
                    Some(self.carry(rule, grid, cell, way, is_move))
                        .filter(|writes| !writes.is_empty()),
                ),
            };
            let is_allowed = rule
                .when
                .is_none_or(|(_, holds)| holds(self, here, cell, way));
            let sets = rule
                .set
                .is_some_and(|(_, value)| value(self, here, cell, way) != here.1);
            let changes = |writes: &Writes| {
                is_allowed && (sets || writes.iter().any(|&(cell, name)| at(grid, cell) != name))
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
        let lies_on = |cell: Cell| words(left).iter().any(|(other, _)| *other == cell);
        (!self.walls.iter().any(|&(a, b)| lies_on(a) && lies_on(b))).then_some(())?;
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
