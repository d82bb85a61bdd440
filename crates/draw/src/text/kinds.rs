//! Rivers, stacks, jugs and variables as text.

use super::{Ink, Picture, widest, width};
use crate::look::{SKY, colours, disc_sizes, row_length, stack_colours, tube_room};
use fewest_scene::{Jugs, Motion, River, Screen, Spot, Stack, Stacks, Variable};

const BOAT: &str = r"\__/";
const LONGEST_JUG: u64 = 12;
/// Travellers beyond this column go on to another line.
const WIDEST_BANK: usize = 72;
const WIDEST_DISC: usize = 21;

impl Picture {
    /// Each cell is two columns wide, which is about square, in the colour of its sprite.
    pub(super) fn screen(&mut self, screen: &Screen) {
        for (cell, &tile) in screen.cells.iter().enumerate() {
            let tile = &screen.tiles[tile];
            let ink = Ink::paint(tile.colour.into()).at(Spot::Place(cell));
            self.centre(tile.sign.encode_utf8(&mut [0; 4]), 2, ink);
            if (cell + 1) % screen.columns == 0 {
                self.end_line();
            }
        }
    }

    /// A line for each bank, with water between.
    pub(super) fn river(&mut self, river: &River, arrival: Option<&Motion>) {
        let colours = colours(&river.travellers, &river.palette);
        let margin = widest(river.banks.iter().map(|bank| &bank.name));
        for (index, bank) in river.banks.iter().enumerate() {
            if index > 0 {
                self.fill(
                    '~',
                    margin + BOAT.len() + 8,
                    Ink {
                        colour: Some(SKY),
                        ..Ink::NONE
                    },
                );
                self.end_line();
            }
            let shore = Ink::NONE.at(Spot::Place(index));
            self.put(&bank.name, shore);
            self.fill(' ', margin - width(&bank.name) + 1, shore);
            let boat = if river.boat == Some(index) { BOAT } else { "" };
            self.centre(boat, BOAT.len(), shore);
            let landed = match arrival {
                Some(Motion::River { to, load, .. }) if *to == index => &load[..],
                _ => &[],
            };
            for moved in [false, true] {
                let mut first = true;
                for (name, &present) in bank.counts.iter().enumerate() {
                    let new = landed.get(name).map_or(0, |&count| count.min(present));
                    let count = if moved { new } else { present - new };
                    if count == 0 {
                        continue;
                    }
                    if self.open.width + width(&river.travellers[name]) > WIDEST_BANK {
                        self.end_line();
                        self.space(margin + 1 + BOAT.len());
                    }
                    if moved && first {
                        self.space(1);
                    }
                    self.between(moved && !first, moved);
                    first = false;
                    let spot = Spot::Traveller { bank: index, name };
                    let ink = Ink::piece(colours[name], moved).at(spot);
                    self.put(&river.travellers[name], ink);
                    if count > 1 {
                        self.put(&format!("×{count}"), ink);
                    }
                }
                if moved && !first {
                    self.between(true, false);
                }
            }
            self.end_line();
        }
    }

    pub(super) fn stacks(&mut self, scene: &Stacks, arrival: Option<&Motion>, roomy: bool) {
        let colours = stack_colours(scene);
        let sizes = roomy.then(|| disc_sizes(scene)).flatten();
        let label = widest(scene.pieces.iter());
        let growth = (sizes.as_ref()).map_or(0, |sizes| (2 * sizes.len()).min(WIDEST_DISC) / 2);
        let is_named = !scene.goes_by_pieces();
        let names = scene.stacks.iter().map(|stack| &stack.name);
        let columns = widest(names.filter(|_| is_named)).max(label + 2 * growth);
        let total: usize = scene.stacks.iter().map(Stack::height).sum();
        let room = |stack: &Stack| match stack.capacity {
            Some(capacity) => tube_room(capacity, total).max(1),
            None if roomy => total.max(1),
            None => stack.height().max(1),
        };
        // The bare parts of a table matter only to someone who may put a block there.
        let stacks = scene.stacks.iter().enumerate();
        let shown = Vec::from_iter(stacks.filter(|(_, it)| roomy || is_named || it.height() > 0));
        let gap = |index: usize| usize::from(index > shown[0].0);
        for level in (0..scene.stacks.iter().map(room).max().unwrap_or(0)).rev() {
            for &(index, stack) in &shown {
                let spot = Spot::Place(index);
                let walled = stack.capacity.is_some() && level < room(stack);
                let sides = if walled { '|' } else { ' ' };
                self.space(gap(index));
                let Some(&piece) = stack.pieces.as_ref().and_then(|all| all.get(level)) else {
                    let text = match stack.pieces {
                        None if level == 0 => "?",
                        _ if sizes.is_some() => "|",
                        _ => "",
                    };
                    self.framed(text, columns, Ink::FAINT.at(spot), sides);
                    continue;
                };
                if scene.hidden == Some(piece) {
                    self.framed("?", columns, Ink::NONE.at(spot), sides);
                    continue;
                }
                let moved = matches!(arrival, Some(&Motion::Stacks { to, count, ref leaving, .. })
                    if to == index && level + count
                        >= stack.height() + leaving.iter().filter(|gone| gone.0 == to).count());
                let ink = Ink::piece(colours[piece], moved).at(spot);
                let own = sizes.as_ref().map_or(columns, |sizes| {
                    label + 2 * (sizes[piece] * growth as f64).round() as usize
                });
                self.fill(' ', (columns - own).div_ceil(2), Ink::NONE.at(spot));
                self.framed(&scene.pieces[piece], own, ink, sides);
                self.fill(' ', (columns - own) / 2, Ink::NONE.at(spot));
            }
            self.end_line();
        }
        for names in [false, true]
            .into_iter()
            .filter(|&names| is_named || !names)
        {
            for &(index, stack) in &shown {
                let spot = Spot::Place(index);
                self.space(gap(index));
                if names {
                    self.framed(&stack.name, columns, Ink::NONE.at(spot), ' ');
                } else {
                    self.fill('-', columns + 2, Ink::FAINT.at(spot));
                }
            }
            self.end_line();
        }
    }

    /// A gauge for each jug. The tap and the drain appear only where they can be clicked.
    pub(super) fn jugs(&mut self, scene: &Jugs, arrival: Option<&Motion>, roomy: bool) {
        let margin = widest(scene.jugs.iter().map(|jug| &jug.name));
        let largest = scene.jugs.iter().map(|jug| jug.capacity).max().unwrap_or(0);
        let unit = largest.div_ceil(LONGEST_JUG).max(1);
        let digits = largest.max(1).ilog10() as usize + 1;
        for (index, jug) in scene.jugs.iter().enumerate() {
            let spot = Spot::Place(index);
            let ink = Ink::NONE.at(spot);
            let moved = matches!(arrival, Some(&Motion::Jugs { from, to })
                if from == Some(index) || to == Some(index));
            self.put(&jug.name, ink);
            self.fill(' ', margin - width(&jug.name) + 1, ink);
            let amount = jug.level.map_or("?".into(), |level| level.to_string());
            let amount = format!("{amount:>digits$}/{:<digits$}", jug.capacity);
            self.framed(&amount, 0, Ink { moved, ..ink }, ' ');
            self.fill(' ', 1, ink);
            let length = jug.capacity.div_ceil(unit) as usize;
            let full = (jug.level.unwrap_or(0).div_ceil(unit) as usize).min(length);
            self.fill(
                '█',
                full,
                Ink {
                    colour: Some(scene.palette.get(&jug.name).map_or(SKY, Into::into)),
                    ..ink
                },
            );
            self.fill('░', length - full, Ink::FAINT.at(spot));
            self.end_line();
        }
        let fittings = [
            (scene.tap, "tap", Spot::Tap),
            (scene.drain, "drain", Spot::Drain),
        ];
        for (_, name, spot) in fittings.into_iter().filter(|fitting| roomy && fitting.0) {
            self.put(name, Ink::NONE.at(spot));
            self.end_line();
        }
    }

    pub(super) fn variables(
        &mut self,
        variables: &[Variable],
        arrival: Option<&Motion>,
        has_spots: bool,
    ) {
        let changed = match arrival {
            Some(Motion::Variables { changed, .. }) => &changed[..],
            _ => &[],
        };
        let margin = widest(variables.iter().map(|variable| &variable.name));
        let mut entries = 0..;
        for (index, variable) in variables.iter().enumerate() {
            let columns = widest([variable.range.0, variable.range.1].map(|end| end.to_string()));
            let length = row_length(variable);
            for (row, values) in variable.values.chunks(length).enumerate() {
                let name = if row == 0 { &variable.name[..] } else { "" };
                self.put(name, Ink::FAINT);
                self.space(margin - width(name) + 1);
                let mut after_moved = false;
                for (column, value) in values.iter().enumerate() {
                    let moved = changed.contains(&(index, row * length + column));
                    self.between(after_moved, moved);
                    let colour = variable.palette.get(&value.to_string()).map(Into::into);
                    let spot = entries.next().filter(|_| has_spots).map(Spot::Place);
                    self.put(
                        &format!("{value:>columns$}"),
                        Ink {
                            moved,
                            colour,
                            spot,
                            ..Ink::NONE
                        },
                    );
                    after_moved = moved;
                }
                self.between(after_moved, false);
                self.end_line();
            }
        }
    }
}
