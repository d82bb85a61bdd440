//! The colours that a file gives to names, and those that names spell.

use std::collections::BTreeMap;
use std::sync::Arc;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// The colours that a file chooses. Cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Palette(Option<Arc<BTreeMap<String, Rgb>>>);

impl Palette {
    pub fn get(&self, name: &str) -> Option<Rgb> {
        self.0.as_ref()?.get(name).copied()
    }
}

impl FromIterator<(String, Rgb)> for Palette {
    fn from_iter<I: IntoIterator<Item = (String, Rgb)>>(colours: I) -> Self {
        Self(Some(Arc::new(colours.into_iter().collect())))
    }
}

/// Everyday colours, as toys have them rather than as CSS does, with their names.
#[rustfmt::skip]
const COMMON: &[(u32, &[&str])] = &[
    (0xd9342b, &["red", "红", "大红", "赤", "🔴", "🟥"]),
    (0x1f6fd0, &["blue", "蓝", "藍", "兰", "🔵", "🟦"]),
    (0x2a9d48, &["green", "绿", "綠", "🟢", "🟩"]),
    (0xf5dd29, &["yellow", "黄", "黃", "🟡", "🟨"]),
    (0xf28c1b, &["orange", "橙", "橘", "桔", "橘黄", "橙黄", "🟠", "🟧"]),
    (0xf48fb9, &["pink", "粉", "粉红", "桃红"]),
    (0x8044b8, &["purple", "紫", "🟣", "🟪"]),
    (0x2cd0d8, &["cyan", "青"]),
    (0x8a5a33, &["brown", "棕", "褐", "咖啡", "咖", "🟤", "🟫"]),
    (0x8d959e, &["grey", "gray", "灰"]),
    (0xfbfaf6, &["white", "白", "○", "⚪", "⬜"]),
    (0x23272e, &["black", "黑", "●", "⚫", "⬛"]),
    (0xa4dd2e, &["lime", "草绿", "黄绿", "青柠"]),
    (0x87ceeb, &["sky", "天蓝", "湖蓝"]),
    (0x14502e, &["墨绿"]),
    (0x000080, &["藏青", "藏蓝"]),
    (0xe0218a, &["玫红", "洋红", "品红", "紫红"]),
    (0x800020, &["wine", "酒红"]),
    (0x98e8c1, &["mint", "薄荷", "薄荷绿"]),
    (0x808000, &["橄榄", "橄榄绿", "军绿"]),
    (0xffcba4, &["peach", "肉", "肤"]),
    (0xf5f5dc, &["米", "米黄"]),
    (0xffd700, &["金", "金黄"]),
    (0xc0c0c0, &["银"]),
];

const LIGHTER: [&str; 5] = ["light", "pale", "浅", "淡", "淺"];
const DARKER: [&str; 4] = ["dark", "deep", "深", "暗"];

/// Any colour of CSS: a name, `#1a7f64` or `rgb(26 127 100)`.
pub fn css_colour(text: &str) -> Option<Rgb> {
    let [red, green, blue, opacity] = csscolorparser::parse(text).ok()?.to_rgba8();
    (opacity > 0).then_some([red, green, blue])
}

/// The colour that a name spells, in English or Chinese: `red`, `light blue`, `深蓝色`, `teal`.
pub fn named_colour(name: &str) -> Option<Rgb> {
    let name = name.to_lowercase().replace([' ', '_', '-'], "");
    let name = name.strip_suffix('色').unwrap_or(&name);
    let shaded = |prefixes: &[&str], towards: f64| {
        let rest = prefixes
            .iter()
            .find_map(|prefix| name.strip_prefix(prefix))?;
        Some(plain_colour(rest)?.map(|part| f64::from(part).midpoint(towards) as u8))
    };
    shaded(&LIGHTER, 255.0)
        .or_else(|| shaded(&DARKER, 0.0))
        .or_else(|| plain_colour(name))
}

fn plain_colour(name: &str) -> Option<Rgb> {
    match COMMON.iter().find(|(_, names)| names.contains(&name)) {
        Some((colour, _)) => colour.to_be_bytes()[1..].try_into().ok(),
        // The parser would also take a name such as `abc` or `100` for hexadecimal digits.
        None if name.bytes().all(|byte| byte.is_ascii_hexdigit()) => None,
        None => css_colour(name),
    }
}

#[cfg(test)]
mod tests {
    use super::named_colour;

    #[test]
    fn a_name_has_the_colour_that_it_spells() {
        assert_eq!(named_colour("Red"), Some([0xd9, 0x34, 0x2b]));
        assert_eq!(named_colour("navy"), Some([0, 0, 128]));
        assert_eq!(named_colour("light blue"), named_colour("浅蓝色"));
        assert!(
            named_colour("深蓝") < named_colour("蓝")
                && named_colour("蓝") < named_colour("light_blue")
        );
        for name in ["abc", "100", "transparent", "farmer", "light", ""] {
            assert_eq!(named_colour(name), None, "{name}");
        }
    }
}
