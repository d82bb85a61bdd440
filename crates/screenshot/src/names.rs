//! Everyday names for a game's colours, no two alike.

use crate::colours::{Colour, MOST_COLOURS};
use fewest_scene::named_colour;
use fewest_words::Words;

/// The first so many are preferred, as people prefer them.
const BASIC: usize = 12;
const PREFERENCE: f32 = 0.7;
/// A weaker colour is called grey, black or white.
const GREY: f32 = 32.0;

#[rustfmt::skip]
const NAMES: [(&str, &str); MOST_COLOURS] = [
    ("red", "红"), ("blue", "蓝"), ("green", "绿"), ("yellow", "黄"), ("orange", "橙"), ("pink", "粉"),
    ("purple", "紫"), ("cyan", "青"), ("brown", "棕"), ("grey", "灰"), ("white", "白"), ("black", "黑"),
    ("lime", "草绿"), ("magenta", "品红"), ("olive", "橄榄绿"), ("mint", "薄荷绿"), ("teal", "深青"),
    ("wine", "酒红"), ("peach", "浅橙"), ("navy", "藏青"), ("light blue", "浅蓝"), ("dark blue", "深蓝"),
    ("light green", "浅绿"), ("dark green", "深绿"), ("light purple", "浅紫"), ("dark purple", "深紫"),
    ("light grey", "浅灰"), ("dark grey", "深灰"), ("light red", "浅红"), ("light yellow", "浅黄"),
];

/// Names are exchanged for as long as that brings them nearer to their colours.
pub fn names(palette: &[Colour]) -> Vec<Words> {
    let meant = NAMES.map(|(english, _)| named_colour(english).unwrap_or_default().map(f32::from));
    let cost = |colour: usize, name: usize| {
        let weight = if name < BASIC { PREFERENCE } else { 1.0 };
        let own = palette.get(colour);
        own.map_or(0, |&own| {
            (weight * unlikeness(own, meant[name])).powi(2) as u32
        })
    };
    // The entries past the palette's are the free names.
    let mut chosen: [usize; MOST_COLOURS] = std::array::from_fn(|name| name);
    let gain = |chosen: &[usize], a: usize, b: usize| {
        (cost(a, chosen[a]) + cost(b, chosen[b]))
            .saturating_sub(cost(a, chosen[b]) + cost(b, chosen[a]))
    };
    let pairs = (0..palette.len()).flat_map(|a| (a + 1..MOST_COLOURS).map(move |b| (a, b)));
    while let Some((1.., a, b)) = pairs
        .clone()
        .map(|(a, b)| (gain(&chosen, a, b), a, b))
        .max()
    {
        chosen.swap(a, b);
    }
    let words = |&name: &usize| Words::fixed(NAMES[name].0, NAMES[name].1);
    chosen[..palette.len()].iter().map(words).collect()
}

/// A name says most about hue, less about lightness, and least about strength, unless it is a grey.
fn unlikeness(a: Colour, b: Colour) -> f32 {
    let polar = |[red, green, blue]: Colour| {
        let (x, y) = (red - green.midpoint(blue), 0.866 * (green - blue));
        let lightness = red.max(green).max(blue).midpoint(red.min(green).min(blue));
        (lightness, x.hypot(y), y.atan2(x))
    };
    let (a, b) = (polar(a), polar(b));
    let hue = 2.0 * (a.1 * b.1).sqrt() * ((a.2 - b.2) / 2.0).sin();
    let strength = 12.0 * (a.1.sqrt() - b.1.sqrt());
    let only_one_is_grey = (a.1 < GREY) != (b.1 < GREY);
    (1.5 * hue).hypot(a.0 - b.0).hypot(strength) + 100.0 * f32::from(only_one_is_grey)
}

#[cfg(test)]
mod tests {
    use super::*;
    use fewest_words::Lang;

    #[test]
    fn every_name_is_a_colour_in_both_languages_and_names_itself() {
        for (english, chinese) in NAMES {
            assert!(named_colour(chinese).is_some(), "{chinese}");
            let colour = named_colour(english).unwrap().map(f32::from);
            assert_eq!(names(&[colour])[0].get(Lang::En), english);
        }
    }
}
