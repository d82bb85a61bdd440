//! The text of a level of tubes: where each tube ends, and the ways to part it into layers.

use super::level::{lists, name_of};
use crate::language::error::Result;
use crate::language::file::{Item, plain_form};
use crate::{Error, words};
use fewest_scene::named_colour;
use unicode_segmentation::UnicodeSegmentation;

pub(super) type Tubes = Vec<Vec<String>>;

/// The usual sign of a layer that does not show.
pub(super) const HIDDEN: &str = "?";

/// The characters in the longest Chinese name of a colour.
const LONGEST_NAME: usize = 4;

pub(super) struct TubeText {
    /// Each without its label.
    tubes: Vec<String>,
    /// For each blank line, how many tubes stand before it.
    pub blank_lines: Vec<usize>,
}

impl TubeText {
    pub fn read(start: &Item) -> Result<Self> {
        let (tubes, blank_lines) = match lists(start)? {
            Some(lists) => (
                lists.iter().map(|list| list.join(", ")).collect(),
                Vec::new(),
            ),
            None => between_bars(&name_of(start)?)?,
        };
        let tubes = tubes
            .iter()
            .zip(1..)
            .map(|(tube, number)| without_label(tube, number));
        let tubes = tubes.collect();
        Ok(Self { tubes, blank_lines })
    }

    pub fn has(&self, sign: char) -> bool {
        self.tubes.iter().any(|tube| tube.contains(sign))
    }

    /// The layers of each tube, with the signs for empty room, in each way that they may be meant:
    /// as the entries between commas, as words, as characters, and as Chinese names of colours.
    pub fn readings(&self) -> [Tubes; 4] {
        let words = Vec::from_iter(self.tubes.iter().map(|tube| words_of(tube)));
        let has_spaces = words.iter().any(|tube| tube.len() > 1);
        let split = |split: fn(&str) -> Vec<String>| -> Tubes {
            let is_whole = |word: &str| {
                word.is_ascii()
                    && (has_spaces || named_colour(word).is_some() || is_word_for_room(word))
            };
            let known = |word: &str| match word.is_empty() || !is_whole(word) {
                true => split(word),
                false => vec![word.to_owned()],
            };
            let parts = |word: &String| {
                Vec::from_iter(word.split(HIDDEN).map(known)).join(&HIDDEN.to_owned())
            };
            words
                .iter()
                .map(|tube| tube.iter().flat_map(parts).collect())
                .collect()
        };
        let entries = |tube: &String| {
            let entries = tube.split(',').map(|entry| words_of(entry).join(" "));
            entries.filter(|entry| !entry.is_empty()).collect()
        };
        let entries = match self.has(',') {
            true => self.tubes.iter().map(entries).collect(),
            false => words.clone(),
        };
        let readings = [
            entries,
            words.clone(),
            split(characters),
            split(colour_names),
        ];
        readings.map(|tubes| {
            tubes
                .into_iter()
                .map(|tube| tube.into_iter().map(spelling).collect())
                .collect()
        })
    }
}

pub(super) fn is_word_for_room(word: &str) -> bool {
    ["empty", "none", "null", "-1", "空管"]
        .iter()
        .any(|room| word.eq_ignore_ascii_case(room))
}

/// The text of each tube, and where the blank lines are.
fn between_bars(text: &str) -> Result<(Vec<String>, Vec<usize>)> {
    let is_bar = |c| matches!(plain_form(c), '|' | '/' | ';' | '丨' | '│');
    // What stands before the closing quotes is no line.
    let mut lines = Vec::from_iter(text.trim_end_matches([' ', '\t']).lines().map(str::trim));
    // Where every line begins with a bar, it draws the tube's foot, and one at the end its mouth.
    let drawn = || lines.iter().filter(|line| !line.is_empty());
    let is_framed = drawn().count() > 1
        && drawn()
            .all(|line| line.starts_with(is_bar) && !line.trim_matches(is_bar).contains(is_bar));
    let is_table = drawn().count() > 1
        && drawn().all(|line| line.starts_with(is_bar) && line.ends_with(is_bar));
    if is_table && !is_framed {
        let cause = words!(
            "in this table, the tubes could be the rows or the columns",
            "在这张表里，管既可能是各行，也可能是各列"
        );
        return Err(Error::new(cause).hint(words!(
            "write one tube a line, from the bottom up, with spaces between its colours",
            "请每行写一根管，从下往上，颜色之间用空格隔开"
        )));
    }
    for line in lines
        .iter_mut()
        .filter(|line| is_framed && !line.is_empty())
    {
        *line = Some(line.trim_matches(is_bar).trim())
            .filter(|it| !it.is_empty())
            .unwrap_or("-");
    }
    let (mut tubes, mut blank_lines) = (Vec::<String>::new(), Vec::new());
    // A line break parts two tubes, unless a bar stands next to it.
    let mut follows_bar = false;
    for line in lines {
        if line.is_empty() {
            blank_lines.push(tubes.len() - usize::from(follows_bar));
            continue;
        }
        let mut parts = line.split(is_bar).map(str::to_owned);
        if follows_bar {
            tubes.pop();
        } else if line.starts_with(is_bar) && !tubes.is_empty() {
            parts.next();
        }
        tubes.extend(parts);
        follows_bar = line.ends_with(is_bar);
    }
    Ok((tubes, blank_lines))
}

/// Without a first `3:`, `Tube 3:`, `C:`, or the tube's own number as `3.` or `3)`.
fn without_label(tube: &str, number: usize) -> String {
    let tube: String = tube.trim().chars().map(plain_form).collect();
    let tube = tube.replace(['❓', '❔'], HIDDEN);
    let is_label = |label: &str| {
        let label = label.trim();
        label.contains(|c: char| c.is_ascii_digit()) && label.split_whitespace().count() <= 2
            || label.len() == 1
    };
    let after_colon = tube.split_once(':').filter(|(label, _)| is_label(label));
    let after_number = || {
        let rest = tube
            .strip_prefix(&number.to_string())?
            .strip_prefix(['.', ')'])?;
        Some(rest).filter(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    after_colon
        .map(|(_, rest)| rest)
        .or_else(after_number)
        .unwrap_or(&tube)
        .to_owned()
}

/// The words of one tube, with `light blue` as one.
pub(super) fn words_of(tube: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let parts = tube.split([' ', ',', '\n', '[', ']', '"', '\u{200b}']);
    for word in parts
        .map(|word| word.trim_matches('\''))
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
pub(super) fn characters(word: &str) -> Vec<String> {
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
pub(super) fn colour_names(word: &str) -> Vec<String> {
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

/// One spelling for `Red` and `red`, or `红` and `红色`.
pub(super) fn spelling(name: String) -> String {
    match name.strip_suffix('色') {
        Some(stem) if !stem.is_empty() => stem.to_owned(),
        _ if name.len() > 2 => name.to_lowercase().replace(['_', '-'], " "),
        _ => name,
    }
}
