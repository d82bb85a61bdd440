//! Rivers: banks side by side with water between, a boat, and a seat for everyone on each bank.

use super::{Carry, Figure, body, slab, token};
use crate::Colour;
use crate::look::{BROWN, SKY, WHITE, colours};
use crate::pen::{Pen, Point, Tone, fill, point, size_to_fit, stroke, text_width};
use crate::text::width;
use fewest_scene::{Motion, River, Spot};

const WATER: f64 = 170.0;
const RADIUS: f64 = 19.0;
const HEADING: f64 = 30.0;
const NAME: f64 = 13.0;
/// More identical travellers than this are drawn as one, with their number.
const CROWD: u64 = 6;

/// Where everything goes. It depends only on how many travellers there are in all.
struct Shores<'a> {
    river: &'a River,
    colours: Vec<Colour>,
    totals: Vec<u64>,
    /// The first seat of each name, then the number of seats.
    first_seats: Vec<usize>,
    seat: Point,
    columns: usize,
    bank: Point,
}

pub(super) fn figure(river: &River, arrival: Option<&Motion>) -> Figure {
    boarded(river, arrival, &[])
}

/// `load` has how many of each name sit in the boat.
pub(super) fn boarded(river: &River, arrival: Option<&Motion>, load: &[u64]) -> Figure {
    let shores = Shores::new(river);
    let aboard = |name: usize| load.get(name).copied().unwrap_or(0);
    let banks = river.banks.len();
    let mut figure = Figure {
        size: point(shores.left(banks) - WATER, shores.bank.y),
        ..Figure::default()
    };
    shores.scenery(&mut figure);
    if let Some(bank) = river.boat {
        let dock = shores.dock(bank);
        figure.add(boat(), dock, Some(Spot::Boat));
        figure.add_area(
            Spot::Boat,
            "⛵",
            dock + point(0.0, 22.0),
            point(108.0, 72.0),
            false,
        );
    }
    for (bank, ashore) in river.banks.iter().enumerate() {
        for (name, &count) in ashore.counts.iter().enumerate() {
            let spot = Spot::Traveller { bank, name };
            let gone = if river.boat == Some(bank) {
                aboard(name)
            } else {
                0
            };
            for (index, number) in shores.tokens(name, 0, count.saturating_sub(gone)) {
                let at = shores.seat(bank, name, index);
                figure.add(shores.traveller(name, number), at, Some(spot));
                let size = point(1.0, 1.0) * (2.0 * RADIUS + 10.0);
                figure.add_area(spot, &river.travellers[name], at, size, true);
            }
        }
    }
    let tokens = |name| {
        shores
            .tokens(name, 0, aboard(name))
            .into_iter()
            .map(move |it| (name, it.1))
    };
    let crew = Vec::from_iter((0..load.len()).flat_map(tokens));
    for (index, &(name, number)) in crew.iter().enumerate() {
        let at = shores.dock(river.boat.unwrap_or(0)) + thwart(index, crew.len());
        let (spot, size) = (Spot::Aboard(name), point(1.0, 1.0) * (2.0 * RADIUS + 6.0));
        figure.add(shores.traveller(name, number), at, Some(spot));
        figure.add_area(spot, &river.travellers[name], at, size, true);
    }
    if let Some(&Motion::River { from, to, ref load }) = arrival {
        shores.show_crossing(&mut figure, from, to, load);
    }
    figure
}

/// Where one of `count` tokens sits, from the middle of the boat.
fn thwart(index: usize, count: usize) -> Point {
    let spacing = (84.0 / count as f64).min(2.0 * RADIUS + 2.0);
    point((index as f64 - (count as f64 - 1.0) / 2.0) * spacing, -14.0)
}

fn boat() -> Pen {
    let mut art = Pen::default();
    art.path(
        "M-50 -4Q0 3 50 -4Q42 20 28 22H-28Q-42 20 -50 -4Z",
        body(BROWN),
    );
    art.path("M-41 7Q0 13 41 7", stroke(BROWN.blend(WHITE, 0.35), 1.5));
    art
}

fn counted(name: &str, number: u64) -> String {
    match number {
        1 => name.into(),
        _ => format!("{name}×{number}"),
    }
}

impl<'a> Shores<'a> {
    fn new(river: &'a River) -> Self {
        let total = |name: usize| river.banks.iter().map(|bank| bank.counts[name]).sum();
        let totals: Vec<u64> = (0..river.travellers.len()).map(total).collect();
        let mut first_seats = vec![0];
        let mut seats = 0;
        let mut widest = 0.0_f64;
        for (name, &total) in river.travellers.iter().zip(&totals) {
            seats += if total > CROWD {
                1
            } else {
                total.max(1) as usize
            };
            first_seats.push(seats);
            let label = counted(name, if total > CROWD { total } else { 1 });
            widest = widest.max(text_width(&label, NAME));
        }
        let seat = point((widest + 6.0).clamp(54.0, 130.0), 64.0);
        let columns = (seats as f64 / 1.6).sqrt().ceil().max(1.0) as usize;
        let rows = seats.div_ceil(columns).max(2);
        Self {
            river,
            colours: colours(&river.travellers, &river.palette),
            totals,
            first_seats,
            seat,
            columns,
            bank: point(
                columns as f64 * seat.x + 20.0,
                HEADING + rows as f64 * seat.y + 10.0,
            ),
        }
    }

    fn left(&self, bank: usize) -> f64 {
        bank as f64 * (self.bank.x + WATER)
    }

    fn seat(&self, bank: usize, name: usize, index: usize) -> Point {
        let seat = self.first_seats[name] + index;
        let (row, column) = ((seat / self.columns) as f64, (seat % self.columns) as f64);
        let x = self.left(bank) + 10.0 + (column + 0.5) * self.seat.x;
        point(x, HEADING + RADIUS + 6.0 + row * self.seat.y)
    }

    /// The boat lies to the right of every bank but the last.
    fn dock(&self, bank: usize) -> Point {
        let x = match bank + 1 == self.river.banks.len() {
            true => self.left(bank) - 54.0,
            false => self.left(bank) + self.bank.x + 54.0,
        };
        point(x, self.bank.y * 0.58)
    }

    /// The seat and number shown of each token for `count` travellers who join `seated` others.
    fn tokens(&self, name: usize, seated: u64, count: u64) -> Vec<(usize, u64)> {
        match self.totals[name] > CROWD {
            true => Vec::from_iter((count > 0).then_some((0, count))),
            false => (seated..seated + count)
                .map(|index| (index as usize, 1))
                .collect(),
        }
    }

    /// A short name goes on the token; a longer one gives it an initial and stands beneath.
    fn traveller(&self, name: usize, number: u64) -> Pen {
        let (colour, name) = (self.colours[name], &self.river.travellers[name]);
        let short = width(name) <= 2 || (!name.is_ascii() && width(name) <= 4);
        let index = &name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
        let initial = name.chars().take(1).flat_map(char::to_uppercase);
        let initial: String = initial.chain(index.chars()).collect();
        let mut art = token(if short { name } else { &initial }, colour, RADIUS);
        if !short || number > 1 {
            let label = counted(if short { "" } else { name }, number);
            let size = size_to_fit(&label, NAME, self.seat.x);
            art.text(point(0.0, RADIUS + 10.0), &label, size, Tone::Ink);
        }
        art
    }

    fn scenery(&self, figure: &mut Figure) {
        let water = figure.size - point(40.0, 0.0);
        figure
            .back
            .rect(point(20.0, 0.0), water, 0.0, fill(Tone::Water));
        for (index, bank) in self.river.banks.iter().enumerate() {
            let (left, pen) = (self.left(index), &mut figure.back);
            let (top, height) = (point(left, 0.0), self.bank.y);
            pen.rect(top, self.bank, 10.0, fill(Tone::Land));
            let size = size_to_fit(&bank.name, 14.0, self.bank.x - 10.0);
            pen.bold(
                top + point(self.bank.x / 2.0, 16.0),
                &bank.name,
                size,
                Tone::Faint,
            );
            let ripples = [(0.8, 0.1), (0.35, 0.2), (0.7, 0.87), (0.3, 0.93)];
            for (across, down) in ripples.into_iter().filter(|_| index > 0) {
                let start = point(left - WATER * across - 12.0, height * down);
                pen.path(
                    format_args!("M{start}q6 -5 12 0t12 0t12 0"),
                    stroke(SKY, 1.5),
                );
            }
            figure.add_area(
                Spot::Place(index),
                &bank.name,
                top + self.bank * 0.5,
                self.bank,
                false,
            );
        }
    }

    fn show_crossing(&self, figure: &mut Figure, from: usize, to: usize, load: &[u64]) {
        let (out, back) = (self.dock(from), self.dock(to));
        let mut aboard = Vec::new();
        for (name, &count) in load.iter().enumerate() {
            let left_behind = self.river.banks[from].counts[name];
            let met = self.river.banks[to].counts[name].saturating_sub(count);
            let seats = self.tokens(name, left_behind, count);
            for ((start, number), (end, _)) in seats.into_iter().zip(self.tokens(name, met, count))
            {
                aboard.push((
                    name,
                    number,
                    self.seat(from, name, start),
                    self.seat(to, name, end),
                ));
            }
        }
        let count = aboard.len();
        for (index, (name, number, start, end)) in aboard.into_iter().enumerate() {
            let thwart = thwart(index, count);
            figure.carried.push(Carry {
                vanishes: false,
                art: self.traveller(name, number),
                route: vec![
                    start,
                    out + thwart,
                    out.towards(back, 0.5) + thwart,
                    back + thwart,
                    end,
                ],
            });
            figure
                .arrows
                .circle(end, RADIUS + 3.5, stroke(Tone::Accent, 3.0));
        }
        let (art, route) = (boat(), vec![out, out, out.towards(back, 0.5), back, back]);
        figure.carried.push(Carry::new(art, route));
        let reach = point((back.x - out.x).signum() * 24.0, 0.0);
        let above = point(0.0, -28.0);
        figure.add_arrow(&[out + above - reach, back + above + reach]);
    }
}

/// A narrow river for a graph's nodes: banks one above another, and names in a column.
pub(super) fn sketch(river: &River) -> Figure {
    const ROW: f64 = 25.0;
    const STREAM: f64 = 34.0;
    let shores = Shores::new(river);
    let labels = river.travellers.iter().zip(&shores.totals);
    let widths = labels.map(|(name, &total)| text_width(&counted(name, total), 14.0));
    let bank = point(
        widths.fold(56.0, f64::max) + 24.0,
        ROW * river.travellers.len() as f64 + 8.0,
    );
    let top = |index: usize| index as f64 * (bank.y + STREAM);
    let mut figure = Figure {
        size: point(bank.x, top(river.banks.len()) - STREAM),
        ..Figure::default()
    };
    figure
        .back
        .rect(Point::default(), figure.size, 8.0, fill(Tone::Water));
    for (index, ashore) in river.banks.iter().enumerate() {
        figure
            .back
            .rect(point(0.0, top(index)), bank, 6.0, fill(Tone::Land));
        for (name, &count) in ashore
            .counts
            .iter()
            .enumerate()
            .filter(|(_, count)| **count > 0)
        {
            let label = counted(&river.travellers[name], count);
            let art = slab(
                &label,
                shores.colours[name],
                point(bank.x - 10.0, ROW - 3.0),
                11.0,
            );
            let y = top(index) + 4.0 + (name as f64 + 0.5) * ROW;
            figure.add(art, point(bank.x / 2.0, y), None);
        }
    }
    if let Some(index) = river.boat {
        let y = match index + 1 == river.banks.len() {
            true => top(index) - 13.0,
            false => top(index) + bank.y + 2.0,
        };
        let bow = point(bank.x / 2.0 - 22.0, y);
        figure
            .back
            .path(format_args!("M{bow}h44l-9 11h-26z"), body(BROWN));
    }
    figure
}
