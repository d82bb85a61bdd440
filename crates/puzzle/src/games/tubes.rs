//! Levels of water sort and ball sort: tubes between bars, each from the bottom up.

use super::level::{Level, is_gap, name_of};
use crate::error::Result;
use crate::file::{Data, Item, plain_form, toml_string};
use crate::words;
use fewest_scene::named_colour;
use std::collections::BTreeMap;
use unicode_segmentation::UnicodeSegmentation;

type Tubes = Vec<Vec<String>>;

/// The characters in the longest Chinese name of a colour.
const LONGEST_NAME: usize = 4;

pub(super) fn read(level: &Level) -> Result<String> {
    let words: Tubes = tube_texts(level.start)?
        .iter()
        .map(|text| words_of(text))
        .collect();
    if words.iter().flatten().any(|word| word.contains('?')) {
        return Err(level.error(
            words!(
                "a hidden colour (`?`) cannot be solved for",
                "有未知的颜色（`?`），无法求解"
            ),
            words!(
                "uncover it in the game, then start the level again",
                "请先在游戏里把它翻出来，再重新开始这一关"
            ),
        ));
    }
    let has_spaces = words.iter().any(|tube| tube.len() > 1);
    let split = |split: fn(&str) -> Vec<String>| -> Tubes {
        let parts = |word: &String| {
            if has_spaces && word.is_ascii() {
                vec![word.clone()]
            } else {
                split(word)
            }
        };
        words
            .iter()
            .map(|tube| tube.iter().flat_map(parts).collect())
            .collect()
    };
    // Without spaces between colours, the reading in which their numbers fit best is meant.
    let readings = [
        split(|word| vec![word.to_owned()]),
        split(characters),
        split(colour_names),
    ];
    let tubes = readings
        .map(tidied)
        .into_iter()
        .min_by_key(misfits)
        .unwrap_or_default();
    let capacity = usual_count(&tubes);
    if capacity == 0 {
        return Err(level.error(
            words!("every tube is empty", "所有的管都是空的"),
            words!(
                "write each tube from the bottom up, with `|` between tubes",
                "每根管请从下往上写，管与管之间用 `|` 隔开"
            ),
        ));
    }
    let overfull = tubes
        .iter()
        .zip(1..)
        .find(|(tube, _)| tube.len() > capacity || tubes.len() == 1);
    if let Some((tube, number)) = overfull.filter(|_| level.table.get("capacity").is_none()) {
        let height = tube.len();
        let cause = match tubes.len() {
            1 => words!("the level has only one tube", "这一关只有一根管"),
            _ => words!(
                "tube {number} has {height} in it, and most colours number {capacity}",
                "{number} 号管里有 {height} 个，而大多数颜色只有 {capacity} 个"
            ),
        };
        return Err(level.error(
            cause,
            words!(
                "put `|` between tubes, and look for a colour typed twice",
                "管与管之间请用 `|` 隔开，并检查有没有多写一个颜色"
            ),
        ));
    }
    let list = |entries: &mut dyn Iterator<Item = String>| {
        format!("[{}]", Vec::from_iter(entries).join(", "))
    };
    let start = list(
        &mut tubes
            .iter()
            .map(|tube| list(&mut tube.iter().map(|name| toml_string(name)))),
    );
    let names = list(&mut (1..=tubes.len()).map(|number| format!("\"{number}\"")));
    Ok(format!(
        "capacity = {capacity}\nnames = {names}\nstart = {start}\n"
    ))
}

fn tube_texts(start: &Item) -> Result<Vec<String>> {
    let Data::Text(text) = &start.data else {
        let tube = |tube: &Item| {
            let names = tube
                .one_or_more()
                .iter()
                .map(name_of)
                .collect::<Result<Vec<_>>>()?;
            Ok(names.join(" "))
        };
        return start.list()?.iter().map(tube).collect();
    };
    let is_bar = |c| matches!(plain_form(c), '|' | '/' | ';' | '丨' | '│');
    let mut joined = String::new();
    // A line break parts two tubes, unless a bar stands next to it.
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if !(joined.is_empty() || joined.ends_with(is_bar) || line.starts_with(is_bar)) {
            joined.push('|');
        }
        joined += line;
    }
    Ok(joined.split(is_bar).map(str::to_owned).collect())
}

/// The words of one tube, without a number such as `3:` before them, and with `light blue` as one.
fn words_of(tube: &str) -> Vec<String> {
    let tube: String = tube.chars().map(plain_form).collect();
    let is_number = |label: &str| label.trim().parse::<u32>().is_ok();
    let tube = tube
        .split_once(':')
        .filter(|(label, _)| is_number(label))
        .map_or(&*tube, |(_, rest)| rest);
    let mut words: Vec<String> = Vec::new();
    for word in tube
        .split([' ', ',', '\n', '[', ']', '\u{200b}'])
        .filter(|word| !word.is_empty())
    {
        match words.last_mut() {
            Some(last) if is_shade(last) => {
                *last += &[if word.is_ascii() { " " } else { "" }, word].concat()
            }
            _ => words.push(word.to_owned()),
        }
    }
    words
}

fn is_shade(word: &str) -> bool {
    ["light", "dark", "pale", "deep", "深", "浅", "淡", "暗"]
        .iter()
        .any(|shade| word.eq_ignore_ascii_case(shade))
}

/// One colour for each character, but for `深` or `浅` before one and `色` after it.
fn characters(word: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for character in word.graphemes(true) {
        match names.last_mut() {
            Some(last) if is_shade(last) || character == "色" => *last += character,
            _ => names.push(character.to_owned()),
        }
    }
    names
}

/// The longest name of a colour that `word` begins with, and so on.
fn colour_names(word: &str) -> Vec<String> {
    let characters: Vec<&str> = word.graphemes(true).collect();
    let (mut names, mut rest) = (Vec::new(), &characters[..]);
    while !rest.is_empty() {
        let is_colour = |&length: &usize| named_colour(&rest[..length].concat()).is_some();
        let (name, after) = rest.split_at(
            (2..=LONGEST_NAME.min(rest.len()))
                .rfind(is_colour)
                .unwrap_or(1),
        );
        names.push(name.concat());
        rest = after;
    }
    names
}

/// Without the signs for empty room, and with one spelling for `Red` and `red`, or `红` and `红色`.
fn tidied(tubes: Tubes) -> Tubes {
    let tidy = |name: String| match name.strip_suffix('色') {
        _ if is_gap(&name) || name.eq_ignore_ascii_case("empty") || name == "空管" => None,
        Some(stem) if !stem.is_empty() => Some(stem.to_owned()),
        _ if name.len() > 2 => Some(name.to_lowercase().replace(['_', '-'], " ")),
        _ => Some(name),
    };
    tubes
        .into_iter()
        .map(|tube| tube.into_iter().filter_map(tidy).collect())
        .collect()
}

fn counts(tubes: &Tubes) -> Vec<usize> {
    let mut counts = BTreeMap::new();
    tubes
        .iter()
        .flatten()
        .for_each(|name| *counts.entry(name).or_insert(0) += 1);
    counts.into_values().collect()
}

/// What a tube holds: the number that most colours have; in doubt, the one that most tubes have.
fn usual_count(tubes: &Tubes) -> usize {
    let mut votes = BTreeMap::<usize, (usize, usize)>::new();
    counts(tubes)
        .into_iter()
        .for_each(|count| votes.entry(count).or_default().0 += 1);
    for tube in tubes {
        votes.entry(tube.len()).and_modify(|votes| votes.1 += 1);
    }
    votes
        .into_iter()
        .max_by_key(|&(_, votes)| votes)
        .map_or(0, |(count, _)| count)
}

/// In thousandths, the share of colours that cannot fill a tube.
fn misfits(tubes: &Tubes) -> usize {
    let (usual, counts) = (usual_count(tubes), counts(tubes));
    let wrong = counts
        .iter()
        .filter(|&&count| count != usual || usual == 1)
        .count();
    1000 * wrong / counts.len().max(1)
}
