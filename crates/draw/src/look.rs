//! Choices that text and graphics share: the colour of each piece, and the shape of a list.

use fewest_scene::{Layout, Palette, Rgb, Stacks, Surface, Variable, named_colour};
use std::collections::{HashMap, HashSet};

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u8, pub u8, pub u8);

const fn hex(value: u32) -> Colour {
    Colour((value >> 16) as u8, (value >> 8) as u8, value as u8)
}

// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
const RED: Colour = hex(0xd55e00);
pub(crate) const BLUE: Colour = hex(0x0072b2);
pub(crate) const SKY: Colour = hex(0x56b4e9);
const ORANGE: Colour = hex(0xe69f00);
const GREEN: Colour = hex(0x009e73);
const PINK: Colour = hex(0xcc79a7);
pub(crate) const YELLOW: Colour = hex(0xf0e442);

pub(crate) const PURPLE: Colour = hex(0x6f4fb0);
pub(crate) const BROWN: Colour = hex(0x8a5a33);
const GREY: Colour = hex(0x8d959e);
pub(crate) const WHITE: Colour = hex(0xfbfaf6);
pub(crate) const BLACK: Colour = hex(0x23272e);

const IN_TURN: [Colour; 10] = [
    BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW, PURPLE, BROWN, GREY,
];

impl From<Rgb> for Colour {
    fn from([red, green, blue]: Rgb) -> Self {
        Self(red, green, blue)
    }
}

impl Colour {
    /// The nearest of a terminal's 256 colours.
    pub fn terminal_index(self) -> u8 {
        let level = |value: u8| value.saturating_sub(35) / 40;
        16 + 36 * level(self.0) + 6 * level(self.1) + level(self.2)
    }

    /// Black or white, whichever reads better on this colour.
    pub fn lettering(self) -> Self {
        let [red, green, blue] = [self.0, self.1, self.2].map(u32::from);
        if 299 * red + 587 * green + 114 * blue > 135_000 {
            BLACK
        } else {
            WHITE
        }
    }

    /// Whether letters of this colour show on both light and dark terminals.
    pub fn suits_letters(self) -> bool {
        self != WHITE && self != BLACK
    }

    /// How different two colours look, from 0 to 765: Thiadmer Riemersma's "redmean".
    fn distance(self, other: Self) -> f64 {
        let square = |a: u8, b: u8| f64::from(a.abs_diff(b)).powi(2);
        let red = f64::from(self.0).midpoint(other.0.into()) / 255.0;
        ((2.0 + red) * square(self.0, other.0)
            + 4.0 * square(self.1, other.1)
            + (3.0 - red) * square(self.2, other.2))
        .sqrt()
    }

    pub(crate) fn blend(self, other: Self, share: f64) -> Self {
        let mix = |a: u8, b: u8| (f64::from(a) + (f64::from(b) - f64::from(a)) * share) as u8;
        Self(
            mix(self.0, other.0),
            mix(self.1, other.1),
            mix(self.2, other.2),
        )
    }
}

/// A colour for `value` on a scale that darkens steadily, so that order shows without hue.
pub(crate) fn shade(value: i64, (least, greatest): (i64, i64)) -> Colour {
    const STOPS: [Colour; 3] = [hex(0xf2c14e), hex(0x4fb39c), hex(0x2a62a8)];
    let along = 2.0 * share(value, (least, greatest));
    let stop = usize::from(along > 1.0);
    STOPS[stop].blend(STOPS[stop + 1], along - stop as f64)
}

/// How far `value` lies from the least to the greatest, from 0 to 1.
pub(crate) fn share(value: i64, (least, greatest): (i64, i64)) -> f64 {
    let span = (greatest as f64 - least as f64).max(1.0);
    ((value as f64 - least as f64) / span).clamp(0.0, 1.0)
}

/// Colours nearer than this by [`Colour::distance`] are easily taken for one another.
const ALIKE: f64 = 100.0;
/// More names than this cannot all be told apart by colour.
const MOST_DISTINCT: usize = 64;

/// A colour for each name: a shade if all are numbers, or else as [`distinct_colours`].
pub(crate) fn colours(names: &[String], palette: &Palette) -> Vec<Colour> {
    let Some((values, range)) = numbers(names).filter(|_| names.len() > 2) else {
        return distinct_colours(names, palette);
    };
    let colour =
        |(name, value): (&String, i64)| palette.get(name).map_or(shade(value, range), Colour::from);
    names.iter().zip(values).map(colour).collect()
}

/// A colour for each name, unlike the others: the file's, the one it spells, or the next unused.
pub fn distinct_colours(names: &[String], palette: &Palette) -> Vec<Colour> {
    let initials = initials(names);
    let spelt = |name: &String| match name.as_str() {
        "W" | "w" if names.len() == 2 => Some(WHITE),
        "B" | "b" if names.len() == 2 && names.iter().any(|n| n == "W" || n == "w") => Some(BLACK),
        letter if let Some(word) = spelt_out(initials, letter) => {
            named_colour(word).map(Colour::from)
        }
        "R" if names.len() <= 4 => Some(RED),
        other => named_colour(family(other)).map(Colour::from),
    };
    let given = names
        .iter()
        .filter_map(|name| Some((name, palette.get(name)?.into())));
    let mut chosen: HashMap<&String, Colour> = given.collect();
    let (spelling, others): (Vec<_>, Vec<_>) = names.iter().partition(|name| spelt(name).is_some());
    for name in spelling.into_iter().chain(others) {
        if !chosen.contains_key(name) {
            let colour = match chosen.len() {
                ..MOST_DISTINCT => unlike(&Vec::from_iter(chosen.values().copied()), spelt(name)),
                count => spelt(name).unwrap_or(IN_TURN[count % IN_TURN.len()]),
            };
            chosen.insert(name, colour);
        }
    }
    names.iter().map(|name| chosen[name]).collect()
}

type Initials = &'static [(&'static str, &'static str)];

#[rustfmt::skip]
const COLOUR_INITIALS: Initials = &[
    ("r", "red"), ("g", "green"), ("b", "blue"), ("y", "yellow"), ("o", "orange"),
    ("p", "purple"), ("w", "white"), ("k", "black"), ("c", "cyan"), ("m", "magenta"),
];
/// The faces of a cube, in the colours that it is usually held with.
#[rustfmt::skip]
const FACE_INITIALS: Initials = &[
    ("u", "white"), ("r", "red"), ("f", "green"), ("d", "yellow"), ("l", "orange"), ("b", "blue"),
];

fn spelt_out(initials: Initials, name: &str) -> Option<&'static str> {
    let found = initials.iter().find(|it| it.0.eq_ignore_ascii_case(name));
    found.map(|it| it.1)
}

/// What single letters stand for among these names. In `a b c` they are only letters.
fn initials(names: &[String]) -> Initials {
    let known = |initials| {
        let spelt = names.iter().filter_map(|name| spelt_out(initials, name));
        spelt.count()
    };
    // A name such as `gray` beside them speaks for colours.
    let spell_colours = names.iter().filter(|name| named_colour(name).is_some());
    let colours = known(COLOUR_INITIALS) + spell_colours.count();
    match names.len() {
        count if count == FACE_INITIALS.len() && known(FACE_INITIALS) == count => FACE_INITIALS,
        count if count > 1 && 4 * colours >= 3 * count => COLOUR_INITIALS,
        _ => &[],
    }
}

/// A name without the number that tells it from others of its colour: `red` for `red2`.
pub(crate) fn family(name: &str) -> &str {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    match named_colour(stem).is_some() || spelt_out(COLOUR_INITIALS, stem).is_some() {
        true => stem,
        false => name,
    }
}

/// The first shade of `wanted`, or colour of our own, that is unlike those `taken`; failing that,
/// the least like them.
fn unlike(taken: &[Colour], wanted: Option<Colour>) -> Colour {
    let shades = |colour: Colour| {
        [0.0, 0.15, 0.3, 0.45].map(|share| [colour.blend(BLACK, share), colour.blend(WHITE, share)])
    };
    let (liked, spare) = match wanted {
        Some(colour) => (shades(colour).concat(), Vec::new()),
        None => {
            let level = |code: u8| 20 + 72 * (code % 4);
            (
                IN_TURN.to_vec(),
                (0..64)
                    .map(|code| Colour(level(code), level(code / 4), level(code / 16)))
                    .collect(),
            )
        }
    };
    let room = |colour: &Colour| {
        taken
            .iter()
            .map(|other| colour.distance(*other))
            .fold(f64::MAX, f64::min)
    };
    let roomiest = || {
        liked
            .iter()
            .chain(&spare)
            .max_by(|a, b| room(a).total_cmp(&room(b)))
    };
    *liked
        .iter()
        .find(|colour| room(colour) >= ALIKE)
        .or_else(roomiest)
        .unwrap_or(&GREY)
}

/// A colour for each of the scene's pieces. In tubes, numbers are only labels.
pub fn stack_colours(scene: &Stacks) -> Vec<Colour> {
    let mut names = scene.pieces.to_vec();
    // What is hidden must not use up a colour.
    if let Some(hidden) = scene.hidden {
        names.remove(hidden);
    }
    let mut colours = match scene.stacks.iter().any(|stack| stack.capacity.is_some()) {
        true => distinct_colours(&names, &scene.palette),
        false => colours(&names, &scene.palette),
    };
    if let Some(hidden) = scene.hidden {
        colours.insert(hidden, GREY);
    }
    colours
}

/// A colour for each of a board's pieces. Where names stand for colours, numbers are only labels.
pub(crate) fn piece_colours(layout: &Layout) -> Vec<Colour> {
    let (names, palette) = (&layout.pieces, &layout.palette);
    let mut shared = names.clone();
    if layout.blocks && layout.exits.iter().any(|exit| exit.pieces.is_some()) {
        // `red1` and `red2` are two blocks for the red gate.
        for name in shared.iter_mut().filter(|name| palette.get(name).is_none()) {
            name.truncate(family(name).len());
        }
    }
    let are_labels = match layout.surface {
        Surface::Pieces => !layout.exits.is_empty(),
        Surface::Tiles => names.len() <= IN_TURN.len(),
        Surface::Regions => true,
    };
    match are_labels {
        true => distinct_colours(&shared, palette),
        false => colours(&shared, palette),
    }
}

/// What text shows in each piece's cells: its name, but on a board of colours only as many of the
/// first letters as tell them apart.
pub(crate) fn signs(layout: &Layout) -> Vec<String> {
    let names = &layout.pieces;
    let are_colours =
        layout.surface != Surface::Pieces && names.iter().all(|name| named_colour(name).is_some());
    let cut = |length| Vec::from_iter(names.iter().map(|name| name.chars().take(length).collect()));
    let differ = |signs: &Vec<String>| HashSet::<&String>::from_iter(signs).len() == signs.len();
    let short = are_colours.then(|| (1..=4).map(cut).find(differ));
    short.flatten().unwrap_or_else(|| names.clone())
}

pub(crate) fn terrain_colours(layout: &Layout) -> Vec<Colour> {
    let names = Vec::from_iter(layout.terrain.iter().map(|terrain| terrain.name.clone()));
    let usual = |name: &String| {
        let Colour(red, green, blue) = match name.as_str() {
            "~" => SKY,
            "o" => GREEN,
            _ => return None,
        };
        Some([red, green, blue])
    };
    let own = |name: &String| {
        Some((
            name.clone(),
            layout.palette.get(name).or_else(|| usual(name))?,
        ))
    };
    distinct_colours(&names, &names.iter().filter_map(own).collect())
}

/// Where the goal is about one block, it alone is red.
pub(crate) fn block_colours(layout: &Layout, wanted: impl Fn(usize) -> bool) -> Vec<Colour> {
    const CALM: [Colour; 4] = [BLUE, SKY, GREEN, GREY];
    let names = &layout.pieces;
    if (0..names.len()).filter(|&piece| wanted(piece)).count() != 1 {
        return piece_colours(layout);
    }
    // Blocks that share a name stand together, and share a colour.
    let first_alike = |piece: usize| {
        piece
            - names[..piece]
                .iter()
                .rev()
                .take_while(|name| **name == names[piece])
                .count()
    };
    let colour = |piece: usize| match layout.palette.get(&names[piece]) {
        Some(own) => own.into(),
        None if wanted(piece) => RED,
        None => CALM[first_alike(piece) % CALM.len()],
    };
    (0..names.len()).map(colour).collect()
}

/// The names as numbers, with the least and the greatest, if every one is a number.
fn numbers(names: &[String]) -> Option<(Vec<i64>, (i64, i64))> {
    let values = names.iter().map(|name| name.parse().ok());
    let values: Vec<i64> = values.collect::<Option<_>>()?;
    let range = (*values.iter().min()?, *values.iter().max()?);
    Some((values, range))
}

/// Each piece's size from 0 to 1, if these are discs: numbers on stacks that have no capacity.
pub(crate) fn disc_sizes(scene: &Stacks) -> Option<Vec<f64>> {
    if scene.has_table || scene.stacks.iter().any(|stack| stack.capacity.is_some()) {
        return None;
    }
    let (values, range) = numbers(&scene.pieces)?;
    Some(values.iter().map(|&value| share(value, range)).collect())
}

/// How many pieces a stack is drawn with room for, when `total` are in play. A tube keeps its
/// size while pieces leave, unless its capacity is only a way to say "plenty".
pub(crate) fn tube_room(capacity: usize, total: usize) -> usize {
    const TALLEST_TUBE: usize = 8;
    match capacity {
        ..=TALLEST_TUBE => capacity,
        _ => capacity.min(total),
    }
}

/// How many entries of a list go in a row. A square number of entries with few values is
/// nearly always a grid, as in Lights Out; a permutation is not.
pub(crate) fn row_length(variable: &Variable) -> usize {
    const LONGEST_ROW: usize = 20;
    let length = variable.values.len();
    let side = length.isqrt();
    let (least, greatest) = variable.range;
    if let Some((_, columns)) = variable.shape {
        columns
    } else if side > 2 && side * side == length && greatest.abs_diff(least) <= side as u64 {
        side
    } else {
        length.clamp(1, LONGEST_ROW)
    }
}

#[cfg(test)]
mod tests {
    use super::{ALIKE, Colour, distinct_colours};
    use fewest_scene::Palette;

    #[test]
    fn no_two_names_look_alike() {
        for names in [
            "red blue green yellow orange pink purple cyan brown grey gray lime light_blue dark_green",
            "红 蓝 绿 黄 橙 粉 紫 青 棕 灰 深蓝 浅蓝 浅绿 深绿",
            "r g b y o p w k c m R",
            "red red2 红 0 1 2",
            "a b c d e f g h i j k l m n o p q r s red",
        ] {
            let names = Vec::from_iter(names.split(' ').map(String::from));
            let colours = distinct_colours(&names, &Palette::default());
            for (index, colour) in colours.iter().enumerate() {
                for (other, name) in colours[..index].iter().zip(&names) {
                    assert!(
                        colour.distance(*other) >= ALIKE,
                        "{name} and {}",
                        names[index]
                    );
                }
            }
        }
    }

    #[test]
    fn letters_are_colours_only_in_the_company_of_colours() {
        let colours = |names: &str| {
            let names = Vec::from_iter(names.split(' ').map(String::from));
            distinct_colours(&names, &Palette::default())
        };
        assert_eq!(colours("y b G r"), colours("yellow blue green red"));
        assert_eq!(colours("U R F D L B"), colours("w r g y o b"));
        assert_eq!(colours("a b c"), colours("x y z"));
    }

    #[test]
    fn the_files_colour_comes_before_the_one_that_a_name_spells() {
        let names = ["red", "navy"].map(String::from);
        let palette = [("red".to_owned(), [1, 200, 3])].into_iter().collect();
        assert_eq!(
            distinct_colours(&names, &palette),
            [Colour(1, 200, 3), Colour(0, 0, 128)]
        );
    }
}
