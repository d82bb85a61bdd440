//! The names of colours in the other language.

use crate::Lang;

/// Where a name stands twice, the first pair translates it.
#[rustfmt::skip]
const PAIRS: &[(&str, &str)] = &[
    ("red", "红"), ("orange", "橙"), ("yellow", "黄"), ("green", "绿"), ("blue", "蓝"),
    ("purple", "紫"), ("pink", "粉"), ("brown", "棕"), ("grey", "灰"), ("white", "白"),
    ("black", "黑"), ("cyan", "青"), ("teal", "蓝绿"), ("lime", "黄绿"), ("sky", "天蓝"),
    ("navy", "藏青"), ("olive", "橄榄"), ("magenta", "洋红"), ("violet", "紫罗兰"), ("indigo", "靛"),
    ("wine", "酒红"), ("mint", "薄荷"), ("peach", "桃"), ("beige", "米"), ("gold", "金"),
    ("silver", "银"), ("maroon", "栗"), ("gray", "灰"), ("orange", "橘"), ("pink", "粉红"),
    ("brown", "褐"), ("lime", "草绿"), ("magenta", "玫红"), ("dark green", "墨绿"),
];
const SHADES: [(&str, &str); 2] = [("light ", "浅"), ("dark ", "深")];

/// What `name` is in `lang`, if it is a colour in the other language. A number after it stays.
pub fn translated(name: &str, lang: Lang) -> Option<String> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &name[stem.len()..];
    let stem = stem.to_lowercase().replace(['_', '-'], " ");
    let stem = stem.strip_suffix('色').unwrap_or(&stem);
    let directed = |&(en, zh): &(&'static str, &'static str)| match lang {
        Lang::Zh => (en, zh),
        _ => (zh, en),
    };
    let mut shades = SHADES.iter().map(directed).chain([("", "")]);
    shades.find_map(|(prefix, shade)| {
        let rest = stem.strip_prefix(prefix)?;
        let (_, colour) = PAIRS.iter().map(directed).find(|pair| pair.0 == rest)?;
        Some(format!("{shade}{colour}{number}"))
    })
}
