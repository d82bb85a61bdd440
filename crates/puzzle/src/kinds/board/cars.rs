//! Car parks with other cars: the walls and the cars that the goal names stay, and the rest vary.

use super::Board;
use super::blocks::placed;
use super::geometry::CellId;
use super::picture::{EMPTY, OFF};
use super::position::anchors;
use crate::State;
use crate::language::file::toml_string;
use fastrand::Rng;
use fewest_scene::Grid;

/// How often a place is drawn for a new car before giving up.
const TRIES: usize = 30;

struct Car<'a> {
    /// Only where the goal or the rules use it.
    name: Option<&'a str>,
    cells: Vec<CellId>,
    /// Whether it is upright, and its column or row.
    lane: (bool, usize),
}

impl Board {
    /// The `start` at `state`, after a small change if `random` is given. `None` unless all
    /// pieces are cars that go only along their length, and some are nameless.
    pub(super) fn cars_keys(&self, state: &State, random: Option<&mut Rng>) -> Option<String> {
        let goes_along = |rule: &super::rules::Rule| rule.along && rule.directions.is_empty();
        let is_car_park = self.layout.blocks
            && self.layout.grid == Grid::Square
            && self.rules.iter().all(goes_along)
            && self.turns.is_empty()
            && self.usual_values.is_empty()
            && self.exits.is_empty()
            && self.classes.all.iter().any(|class| !class.is_named);
        is_car_park.then_some(())?;
        let car = |(piece, anchor)| {
            let class = self.classes.class_of_piece(piece);
            let name = class.is_named.then(|| &*self.classes.names[piece]);
            self.car(name, placed(&self.geometry, class, anchor)?)
        };
        let mut cars: Vec<Car> = anchors(state).map(car).collect::<Option<_>>()?;
        if let Some(random) = random {
            (0..random.u8(1..=2)).for_each(|_| self.change_cars(&mut cars, random));
        }
        // No move changes this order, so a level has the same names however it was come by.
        cars.sort_by_key(|car| (car.lane, car.cells[0]));
        let letters = ('A'..='Z').map(String::from);
        let names = letters.chain((1..).map(|number| format!("C{number}")));
        let mut free = names.filter(|name| cars.iter().all(|car| car.name != Some(name)));
        let mut shown = vec![EMPTY.to_owned(); self.geometry.len()];
        for car in &cars {
            let name = car.name.map(str::to_owned).or_else(|| free.next())?;
            (car.cells.iter()).for_each(|&cell| shown[cell].clone_from(&name));
        }
        let row = |row: &Vec<Option<CellId>>| {
            Vec::from_iter(row.iter().map(|cell| cell.map_or(OFF, |cell| &shown[cell]))).join(" ")
        };
        let rows = Vec::from_iter(self.geometry.rows.iter().map(row));
        Some(format!("start = {}\n", toml_string(&rows.join("/"))))
    }

    /// `None` unless the cells are two or more in a line.
    fn car<'a>(&self, name: Option<&'a str>, cells: Vec<CellId>) -> Option<Car<'a>> {
        let place = |cell: CellId| &self.layout.cells[cell];
        let is_upright = place(cells[0]).column == place(*cells.get(1)?).column;
        let lane = |cell| match is_upright {
            true => (true, place(cell).column),
            false => (false, place(cell).row),
        };
        let is_straight = cells.iter().all(|&cell| lane(cell) == lane(cells[0]));
        let lane = lane(cells[0]);
        is_straight.then_some(Car { name, cells, lane })
    }

    /// Adds a nameless car, removes one or, most often, does both.
    fn change_cars(&self, cars: &mut Vec<Car>, random: &mut Rng) {
        let nameless = Vec::from_iter((0..cars.len()).filter(|&car| cars[car].name.is_none()));
        let (removes, adds) = match random.u8(..8) {
            0 => (true, false),
            1 | 2 => (false, true),
            _ => (true, true),
        };
        if removes && nameless.len() > 1 {
            cars.swap_remove(nameless[random.usize(..nameless.len())]);
        }
        let mut draw = || {
            let (first, is_upright) = (random.usize(..self.geometry.len()), random.bool());
            let length = if random.u8(..4) == 0 { 3 } else { 2 };
            let cell =
                |far| (self.geometry).offset(first, if is_upright { (far, 0) } else { (0, far) });
            let new = self.car(None, (0..length).map(cell).collect::<Option<_>>()?)?;
            // A car in the lane of the one to free would be in its way for ever, or never.
            let clashes = |car: &Car| {
                car.name.is_some() && car.lane == new.lane
                    || car.cells.iter().any(|cell| new.cells.contains(cell))
            };
            (!cars.iter().any(clashes)).then_some(new)
        };
        let new = (0..TRIES).filter(|_| adds).find_map(|_| draw());
        cars.extend(new);
    }
}
