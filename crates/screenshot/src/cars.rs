//! Rush Hour: cars of two or three cells on a square of floor.
//!
//! Long shapes are collected from several segmentations of the picture. The lattice is the one on
//! which most of them lie, and the board is the square of it that cars and floor explain best.

use crate::colours::{Colour, best, chroma, distance, median_colour};
use crate::picture::{Area, Lattice, Picture};
use crate::reading::{Content, Place, Sighting, Worry, car_letters};
use crate::regions::regions;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// The changes of colour that are tried as the least at the border of a car.
const BORDERS: [f32; 5] = [10.0, 18.0, 30.0, 48.0, 75.0];
/// So many of the commonest colours are tried as the floor, for cars that are not of one colour.
const FLOORS_TRIED: usize = 6;
/// The furthest that the floor's colour strays.
const SAME_FLOOR: f32 = 30.0;
/// Paint is further from grey than this, and roads, shadows and windows are not.
const PAINT: f32 = 45.0;
const MOST_SHAPES: usize = 200;
const USUAL_SIDE: usize = 6;
const LEAST_CARS: usize = 3;

type Cell = (i32, i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Car {
    first: Cell,
    length: i32,
    is_upright: bool,
}

impl Car {
    fn cells(self) -> impl Iterator<Item = Cell> {
        let ((row, column), down) = (self.first, i32::from(self.is_upright));
        (0..self.length).map(move |step| (row + step * down, column + step * (1 - down)))
    }

    /// The car that a shape would be, and how many cells its centre is off.
    fn of(shape: Area, lattice: Lattice) -> Option<(Self, f32)> {
        let across = shape.width() / lattice.origin.width();
        let down = shape.height() / lattice.origin.height();
        let (long, short, is_upright) = (across.max(down), across.min(down), down > across);
        let length = (long + 0.35).floor();
        if !(2.0..=3.0).contains(&length) || long > length + 0.1 || !(0.55..1.1).contains(&short) {
            return None;
        }
        let (mut row, mut column) = lattice.locate(shape.centre());
        *(if is_upright { &mut row } else { &mut column }) -= (length - 1.0) / 2.0;
        let error = (row - row.round()).hypot(column - column.round());
        let car = Self {
            first: (row.round() as i32, column.round() as i32),
            length: length as i32,
            is_upright,
        };
        (error < 0.2).then_some((car, error))
    }
}

pub fn find(picture: &Picture, size: Option<(usize, usize)>) -> Option<Sighting> {
    let shapes = long_shapes(picture);
    let lattice = lattice(&shapes)?;
    let scene = Scene::new(picture, lattice, &shapes, -9..10);
    let sizes = size.map_or(Vec::from_iter((4..=8).map(|it| (it, it))), |it| vec![it]);
    let mut boards = Vec::new();
    for size in sizes {
        for top in 1 - size.0 as i32..=0 {
            let corners = (1 - size.1 as i32..=0).map(|left| (top, left));
            boards.extend(corners.filter_map(|corner| scene.board(corner, size)));
        }
    }
    let board = best(&boards, |it| it.score())?;
    let rivals = boards.iter().filter(|it| it.score() > board.score() - 0.5);
    let is_unusual = size.is_none() && board.size.0 != USUAL_SIDE;
    let mut sighting = scene.sighting(board);
    sighting.doubt_all_if(rivals.count() > 1 || is_unusual, Worry::Edge);
    (board.cars.len() >= LEAST_CARS && board.score() > 0.0).then_some(sighting)
}

pub fn in_frame(picture: &Picture, frame: Area, size: (usize, usize)) -> Sighting {
    let (lattice, side) = (Lattice::filling(frame, size), size.0.max(size.1) as i32);
    let scene = Scene::new(picture, lattice, &long_shapes(picture), 0..side);
    let board = scene.board((0, 0), size);
    scene.sighting(&board.unwrap_or(Board {
        size,
        ..Board::default()
    }))
}

fn long_shapes(picture: &Picture) -> Vec<Area> {
    let edges = picture.edges();
    let flat = BORDERS.map(|border| regions(picture, |pixel| edges[pixel] < border));
    let on_floor = common_colours(picture).into_iter().map(|floor| {
        let is_off = Vec::from_iter(
            picture
                .colours
                .iter()
                .map(|&it| distance(it, floor) > SAME_FLOOR),
        );
        // The lines between cells would join the cars, so whatever is thin is worn away.
        let reach = 1 + picture.width.min(picture.height) / 250;
        let steps = [reach, reach * picture.width];
        let is_thick = |pixel: usize, step: usize| {
            [pixel.wrapping_sub(step), pixel + step]
                .iter()
                .all(|&it| is_off.get(it) != Some(&false))
        };
        regions(picture, |pixel| {
            is_off[pixel] && steps.iter().all(|&step| is_thick(pixel, step))
        })
    });
    let painted = regions(picture, |pixel| chroma(picture.colours[pixel]) > PAINT);
    let all = flat.into_iter().chain(on_floor).chain([painted]);
    let mut shapes = Vec::from_iter(all.flatten().filter_map(|it| {
        let (width, height) = (it.area.width(), it.area.height());
        let (long, short) = (width.max(height), width.min(height));
        (it.fullness > 0.55 && short >= 8.0 && (1.6..5.0).contains(&(long / short)))
            .then_some(it.area)
    }));
    shapes.sort_by_key(|it| Reverse((it.width() * it.height()) as usize));
    let mut distinct: Vec<Area> = Vec::new();
    for shape in shapes {
        let is_same = |it: &Area| {
            let sides = [
                it.left - shape.left,
                it.top - shape.top,
                it.right - shape.right,
                it.bottom - shape.bottom,
            ];
            sides
                .iter()
                .all(|it| it.abs() <= 0.06 * shape.width().min(shape.height()))
        };
        if distinct.len() < MOST_SHAPES && !distinct.iter().any(is_same) {
            distinct.push(shape);
        }
    }
    distinct
}

fn common_colours(picture: &Picture) -> Vec<Colour> {
    let mut counts = BTreeMap::new();
    for &colour in picture.colours.iter().step_by(37) {
        counts
            .entry(colour.map(|part| part as u8 / 12))
            .or_insert((0, colour))
            .0 += 1;
    }
    let mut counts = Vec::from_iter(counts.into_values());
    counts.sort_by_key(|it| Reverse(it.0));
    let mut common: Vec<Colour> = Vec::new();
    for (_, colour) in counts {
        if common.len() < FLOORS_TRIED && common.iter().all(|&it| distance(it, colour) > SAME_FLOOR)
        {
            common.push(colour);
        }
    }
    common
}

/// The lattice on which the shapes make most cars. One of them begins at its origin.
fn lattice(shapes: &[Area]) -> Option<Lattice> {
    let through = |shape: Area, length: f32, pitch: f32| {
        let (back, origin) = (
            (1.0 - length) / 2.0 * pitch,
            Area::around(shape.centre(), pitch, pitch),
        );
        let origin = match shape.height() > shape.width() {
            true => origin.shifted(0.0, back),
            false => origin.shifted(back, 0.0),
        };
        Lattice { origin }
    };
    let lattices = shapes.iter().flat_map(|&shape| {
        let long = shape.width().max(shape.height());
        [2.0, 3.0].into_iter().flat_map(move |length| {
            (0..30).map(move |step| {
                through(shape, length, long / length * (0.98 + 0.01 * step as f32))
            })
        })
    });
    best(lattices, |&lattice| {
        let mut fits = BTreeMap::new();
        for (car, error) in shapes.iter().filter_map(|&it| Car::of(it, lattice)) {
            if car.first.0.abs().max(car.first.1.abs()) < 8 {
                let fit = fits.entry(car).or_insert(0.0);
                *fit = f32::max(*fit, 1.0 - 3.0 * error);
            }
        }
        // Lettering also makes small lattices.
        fits.values().sum::<f32>() * lattice.origin.width().sqrt()
    })
}

/// Whether a line runs round the inside of a car's cells, and none between them. Such a car may have
/// the floor's colour. The lines round a gap lie in the cells of its neighbours.
fn is_outlined(picture: &Picture, lattice: Lattice, car: Car) -> bool {
    let cells = Vec::from_iter(car.cells().map(|(row, column)| lattice.cell(row, column)));
    let inside = picture.colour(cells[0].middle(0.5, 0.5));
    let has_line = |cell: Area, (across, down): (f32, f32)| {
        (14..23).any(|step| {
            let reach = 0.02 * step as f32 * cell.width();
            let spot = cell.middle(0.4 * down.abs(), 0.4 * across.abs());
            distance(
                picture.colour(spot.shifted(across * reach, down * reach)),
                inside,
            ) > 1.5 * SAME_FLOOR
        })
    };
    let (x, y) = if car.is_upright {
        (0.0, 1.0)
    } else {
        (1.0, 0.0)
    };
    cells.iter().enumerate().all(|(index, &cell)| {
        has_line(cell, (y, x))
            && has_line(cell, (-y, -x))
            && has_line(cell, (-x, -y)) == (index == 0)
            && has_line(cell, (x, y)) == (index + 1 == cells.len())
    })
}

/// What lies on a lattice.
struct Scene {
    lattice: Lattice,
    /// The longest first, since a part of a lorry may look like a car. Some are gaps between cars.
    cars: Vec<Car>,
    /// The colour of each cell that is in the picture, and whether it is plain enough to be floor.
    looks: BTreeMap<Cell, (Colour, bool)>,
}

#[derive(Default)]
struct Board {
    corner: Cell,
    size: (usize, usize),
    cars: Vec<Car>,
    /// The cells that are neither floor nor part of a car.
    unexplained: Vec<Cell>,
}

impl Board {
    fn covered(&self) -> usize {
        self.cars.iter().map(|car| car.length as usize).sum()
    }

    fn score(&self) -> f32 {
        let usual = if self.size.0 == USUAL_SIDE { 4.0 } else { 0.0 };
        let has_exit = self.cars.iter().any(|&car| self.is_in_exit_row(car));
        self.covered() as f32 - 1.5 * self.unexplained.len() as f32 + usual + f32::from(has_exit)
    }

    fn is_in_exit_row(&self, car: Car) -> bool {
        !car.is_upright && self.place(car.first).0 == (self.size.0 - 1) / 2
    }

    fn place(&self, (row, column): Cell) -> Place {
        (
            (row - self.corner.0) as usize,
            (column - self.corner.1) as usize,
        )
    }
}

impl Scene {
    fn new(
        picture: &Picture,
        lattice: Lattice,
        shapes: &[Area],
        lines: std::ops::Range<i32>,
    ) -> Self {
        let cars = shapes
            .iter()
            .filter_map(|&it| Some(Car::of(it, lattice)?.0));
        let mut cars = Vec::from_iter(BTreeSet::from_iter(cars));
        cars.sort_by_key(|car| Reverse(car.length));
        let cells = lines
            .clone()
            .flat_map(|row| lines.clone().map(move |column| (row, column)));
        let possible = cells.clone().flat_map(|first| {
            [(2, false), (2, true), (3, false), (3, true)].map(|(length, is_upright)| Car {
                first,
                length,
                is_upright,
            })
        });
        let outlined = possible.filter(|&car| is_outlined(picture, lattice, car));
        let outlined = BTreeSet::from_iter(outlined.flat_map(Car::cells));
        let looks = cells.filter_map(|(row, column)| {
            let middle = lattice.cell(row, column).middle(0.55, 0.55);
            let colour = picture.colour(middle);
            let is_plain = picture.share_near(middle, colour, SAME_FLOOR) > 0.7
                && !outlined.contains(&(row, column));
            picture
                .holds(middle)
                .then_some(((row, column), (colour, is_plain)))
        });
        Self {
            lattice,
            cars,
            looks: looks.collect(),
        }
    }

    fn colour(&self, car: Car) -> Colour {
        median_colour(car.cells().map(|cell| self.looks[&cell].0))
    }

    /// The best reading of one rectangle of cells, if it lies in the picture.
    fn board(&self, corner: Cell, size: (usize, usize)) -> Option<Board> {
        let (rows, columns) = (
            corner.0..corner.0 + size.0 as i32,
            corner.1..corner.1 + size.1 as i32,
        );
        let cells = rows
            .clone()
            .flat_map(|row| columns.clone().map(move |column| (row, column)));
        let looks: Vec<_> = cells
            .map(|cell| Some((cell, self.looks.get(&cell)?)))
            .collect::<Option<_>>()?;
        let mut floors: Vec<Colour> = Vec::new();
        for (_, (colour, _)) in &looks {
            if floors
                .iter()
                .all(|&it| distance(it, *colour) > SAME_FLOOR / 3.0)
            {
                floors.push(*colour);
            }
        }
        let on_floor = |floor: Colour| {
            let is_floor = |cell: &Cell| {
                let (colour, is_plain) = self.looks[cell];
                is_plain && distance(colour, floor) < SAME_FLOOR
            };
            let mut open =
                BTreeSet::from_iter(looks.iter().map(|it| it.0).filter(|it| !is_floor(it)));
            let mut cars = self.cars.clone();
            cars.retain(|car| {
                car.cells().all(|it| open.contains(&it)) && car.cells().all(|it| open.remove(&it))
            });
            let floor = Vec::from_iter(looks.iter().map(|it| it.0).filter(is_floor));
            if self.is_chequered(&floor, &open) {
                open.clear();
            }
            Board {
                corner,
                size,
                cars,
                unexplained: Vec::from_iter(open),
            }
        };
        // Under a wrong floor, the gaps between cars look like cars, but seldom all of them.
        best(floors.into_iter().map(on_floor), |board| {
            let floor = looks.len() - board.covered() - board.unexplained.len();
            board.score() - 3.0 * board.unexplained.len() as f32 - 12.0 * f32::from(floor < 4)
        })
    }

    /// Whether some cells are the light squares of a chequered floor, and others the dark ones.
    fn is_chequered(&self, some: &[Cell], others: &BTreeSet<Cell>) -> bool {
        let Some(first) = others.first() else {
            return false;
        };
        let is_odd = |cell: &Cell| (cell.0 + cell.1 + first.0 + first.1) % 2 != 0;
        let is_like = |cell: &Cell| {
            let (colour, is_plain) = self.looks[cell];
            is_plain && distance(colour, self.looks[first].0) < SAME_FLOOR / 2.0
        };
        some.len().min(others.len()) >= 3
            && some.iter().all(is_odd)
            && others.iter().all(|it| !is_odd(it) && is_like(it))
    }

    /// Cars that have no outline: lines of unexplained cells of one colour.
    fn guessed_cars(&self, board: &Board) -> Vec<Car> {
        let mut open = BTreeSet::from_iter(board.unexplained.iter().copied());
        let mut cars = Vec::new();
        while let Some(first) = open.pop_first() {
            let is_like = |cell: &Cell| {
                open.contains(cell)
                    && distance(self.looks[cell].0, self.looks[&first].0) < SAME_FLOOR
            };
            let reach = |is_upright| {
                let rest = Car {
                    first,
                    length: 4,
                    is_upright,
                }
                .cells()
                .skip(1)
                .take_while(is_like);
                Car {
                    first,
                    length: [1, 2, 3, 2][rest.count()],
                    is_upright,
                }
            };
            if let Some(car) = [false, true]
                .map(reach)
                .into_iter()
                .find(|it| it.length > 1)
            {
                open.retain(|&cell| car.cells().all(|it| it != cell));
                cars.push(car);
            }
        }
        cars
    }

    /// The car to free, and whether that is sure: it lies in the exit row, no other looks like
    /// it, and it is the red one if there is a red one.
    fn car_to_free(&self, board: &Board, cars: &[Car]) -> Option<(Car, bool)> {
        let likes = |car: Car| {
            cars.iter()
                .filter(|&&it| distance(self.colour(it), self.colour(car)) < 35.0)
                .count()
        };
        let redness = |car: Car| {
            let [red, green, blue] = self.colour(car);
            (red - green.max(blue) - (green - blue).abs()) / red.max(80.0)
        };
        let lying = cars.iter().copied().filter(|car| !car.is_upright);
        let chosen = best(lying, |&car| {
            4.0 * f32::from(board.is_in_exit_row(car)) + f32::from(likes(car) == 1) + redness(car)
        })?;
        let is_red = |car: Car| redness(car) > 0.45;
        let has_rival = cars.iter().any(|&it| {
            it != chosen
                && !is_red(chosen)
                && likes(it) == 1
                && (is_red(it) || board.is_in_exit_row(it))
        });
        let is_out = chosen
            .cells()
            .any(|it| board.place(it).1 + 1 == board.size.1);
        let stands_out = likes(chosen) == 1 || is_red(chosen) && 2 * likes(chosen) < cars.len();
        Some((
            chosen,
            board.is_in_exit_row(chosen) && stands_out && !has_rival && !is_out,
        ))
    }

    fn sighting(&self, board: &Board) -> Sighting {
        let (rows, columns) = board.size;
        let area = |row, column| {
            self.lattice
                .cell(board.corner.0 + row as i32, board.corner.1 + column as i32)
        };
        let mut sighting = Sighting {
            contents: vec![vec![Content::Sign('.'); columns]; rows],
            areas: (0..rows)
                .map(|row| (0..columns).map(|it| area(row, it)).collect())
                .collect(),
            ..Sighting::default()
        };
        let mut cars = [board.cars.clone(), self.guessed_cars(board)].concat();
        let to_free = self.car_to_free(board, &cars);
        cars.sort_by_key(|&car| (Some(car) != to_free.map(|it| it.0), car));
        let unexplained = board.unexplained.iter().map(|&cell| board.place(cell));
        unexplained
            .clone()
            .for_each(|(row, column)| sighting.contents[row][column] = Content::Sign('#'));
        for (number, &car) in cars.iter().take(car_letters().count()).enumerate() {
            sighting.palette.push(self.colour(car));
            for (row, column) in car.cells().map(|cell| board.place(cell)) {
                sighting.contents[row][column] = Content::Piece(number);
            }
        }
        sighting.doubt(Worry::Cell, unexplained);
        sighting.doubt_all_if(cars.len() > sighting.palette.len(), Worry::Cell);
        // So many shapes on the floor suggest that it is the cars' colour.
        let is_on_floor = |car: &&Car| {
            let content = |(row, column): Place| sighting.contents.get(row)?.get(column);
            car.cells()
                .all(|it| content(board.place(it)) == Some(&Content::Sign('.')))
        };
        let ignored = self.cars.iter().filter(is_on_floor).count();
        sighting.doubt_all_if(ignored > cars.len(), Worry::Cell);
        match to_free {
            Some((_, true)) => {}
            Some((car, false)) => {
                sighting.doubt(Worry::CarToFree, car.cells().map(|it| board.place(it)))
            }
            None => sighting.doubt_all_if(true, Worry::CarToFree),
        }
        sighting
    }
}
