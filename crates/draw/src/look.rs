//! Choices that text and graphics share: the colour of each piece, and the shape of a list.

use fewest_scene::{Stacks, Variable};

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

const PURPLE: Colour = hex(0x6f4fb0);
pub(crate) const BROWN: Colour = hex(0x8a5a33);
const GREY: Colour = hex(0x8d959e);
pub(crate) const WHITE: Colour = hex(0xfbfaf6);
pub(crate) const BLACK: Colour = hex(0x23272e);

const IN_TURN: [Colour; 10] = [
    BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW, PURPLE, BROWN, GREY,
];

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

/// A colour for each name: the one it spells, a shade if all are numbers, or the next unused.
pub(crate) fn colours(names: &[String]) -> Vec<Colour> {
    if let Some((values, range)) = numbers(names).filter(|_| names.len() > 2) {
        return values.iter().map(|&value| shade(value, range)).collect();
    }
    let spelt = |name: &String| match name.as_str() {
        "W" | "w" if names.len() == 2 => Some(WHITE),
        "B" | "b" if names.len() == 2 && names.iter().any(|n| n == "W" || n == "w") => Some(BLACK),
        "R" if names.len() <= 4 => Some(RED),
        other => named(other),
    };
    let spelt: Vec<_> = names.iter().map(spelt).collect();
    let mut unused = IN_TURN.to_vec();
    unused.retain(|&colour| !spelt.contains(&Some(colour)));
    let mut spare = unused.iter().chain(IN_TURN.iter().cycle()).copied();
    let choose = |own: &Option<Colour>| own.or_else(|| spare.next()).unwrap_or(GREY);
    spelt.iter().map(choose).collect()
}

/// Where the goal is about one block, it alone is red.
pub(crate) fn block_colours(names: &[String], wanted: impl Fn(usize) -> bool) -> Vec<Colour> {
    const CALM: [Colour; 4] = [BLUE, SKY, GREEN, GREY];
    if (0..names.len()).filter(|&piece| wanted(piece)).count() != 1 {
        return colours(names);
    }
    let colour = |piece| match wanted(piece) {
        true => RED,
        false => CALM[piece % CALM.len()],
    };
    (0..names.len()).map(colour).collect()
}

/// The common colours are those of our own palette; any other is as in CSS.
fn named(name: &str) -> Option<Colour> {
    let name = name.strip_suffix('色').unwrap_or(name);
    Some(match name.to_ascii_lowercase().as_str() {
        "red" | "红" => RED,
        "blue" | "蓝" => BLUE,
        "green" | "绿" => GREEN,
        "yellow" | "黄" => YELLOW,
        "orange" | "橙" => ORANGE,
        "pink" | "粉" => PINK,
        "purple" | "violet" | "紫" => PURPLE,
        "cyan" | "青" => SKY,
        "brown" | "棕" => BROWN,
        "grey" | "gray" | "灰" => GREY,
        "white" | "白" | "○" | "⚪" => WHITE,
        "black" | "黑" | "●" | "⚫" => BLACK,
        // The parser would also take a name such as `abc` or `100` for hexadecimal digits.
        other if other.bytes().all(|byte| byte.is_ascii_hexdigit()) => return None,
        other => {
            let [red, green, blue, opacity] = csscolorparser::parse(other).ok()?.to_rgba8();
            return (opacity == u8::MAX).then_some(Colour(red, green, blue));
        }
    })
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
    if scene.stacks.iter().any(|stack| stack.capacity.is_some()) {
        return None;
    }
    let (values, range) = numbers(&scene.pieces)?;
    Some(values.iter().map(|&value| share(value, range)).collect())
}

/// How many entries of a list go in a row. A square number of entries with few values is
/// nearly always a grid, as in Lights Out; a permutation is not.
pub(crate) fn row_length(variable: &Variable) -> usize {
    const LONGEST_ROW: usize = 20;
    let length = variable.values.len();
    let side = length.isqrt();
    let (least, greatest) = variable.range;
    if side > 2 && side * side == length && greatest.abs_diff(least) <= side as u64 {
        side
    } else {
        length.clamp(1, LONGEST_ROW)
    }
}

#[cfg(test)]
mod tests {
    use super::{Colour, RED, named};

    #[test]
    fn a_name_has_the_colour_that_it_spells() {
        assert_eq!(named("Red"), Some(RED));
        assert_eq!(named("navy"), Some(Colour(0, 0, 128)));
        for name in ["abc", "100", "transparent", "farmer"] {
            assert_eq!(named(name), None, "{name}");
        }
    }
}
