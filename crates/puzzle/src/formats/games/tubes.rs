//! Levels of water sort and ball sort: the layers of each tube, and how many a tube holds.

use super::grid::is_gap;
use super::level::{Level, toml_list};
use super::tube_text::{HIDDEN, TubeText, Tubes, is_word_for_room};
use super::{Assumption, ReadLevel};
use crate::language::error::Result;
use crate::language::file::Item;
use crate::{Error, Words, words};
use std::collections::BTreeMap;

/// A lower tube says little of how high tubes are.
const LEAST_TELLING_HEIGHT: usize = 3;

pub(super) fn read(level: &Level) -> Result<ReadLevel> {
    let text = TubeText::read(level.start)?;
    let hidden = level.table.get("hidden").map(Item::text).transpose()?;
    let hidden = hidden.map_or(HIDDEN, |sign| sign.as_str());
    // Without spaces between colours, the reading in which their numbers fit best is meant.
    let readings = text.readings().into_iter().map(|it| Layers::of(it, hidden));
    let mut layers = readings
        .min_by_key(Layers::doubtfulness)
        .unwrap_or_default();
    layers.check()?;
    let usual = layers.capacity();
    let given = level.table.get("capacity");
    if given.is_none() {
        layers.check_fit(usual)?;
    }
    // A `capacity` that is an expression is left to the rules of stacks.
    let sizes = given.map_or(Some(vec![usual]), |item| {
        let size = |item: &Item| usize::try_from(item.plain_integer().ok()?).ok();
        item.one_or_more().iter().map(size).collect()
    });
    let is_full = |layers: &Layers| {
        let heights = layers.tubes.iter().map(Vec::len);
        sizes.as_ref().is_some_and(|sizes| {
            heights
                .zip(sizes.iter().cycle())
                .all(|(height, size)| height == *size)
        })
    };
    let mut assumed = Vec::from_iter(layers.zero.take());
    if is_full(&layers) && !text.blank_lines.is_empty() {
        layers.add_empty_tubes(&text.blank_lines);
        assumed.push(words!(
            "Blank lines were read as empty tubes.",
            "空行被当作空管。"
        ));
    } else if is_full(&layers) && !layers.is_sorted(usual) {
        let cause = words!(
            "every tube is full, so nothing can move",
            "所有的管都是满的，什么也动不了"
        );
        return Err(Error::new(cause).hint(words!(
            "write the empty tubes too, as in \"red blue | blue red | |\"; if tubes hold more than {usual}, a puzzle file says so with `capacity`",
            "空管也要写出来，如 \"红 蓝 | 蓝 红 | |\"；如果每根管不止能装 {usual} 个，请在谜题文件里写明 `capacity`"
        )));
    }
    let height = given.is_none().then(|| {
        Assumption::WithAdvice(
            words!(
                "Each tube was taken to hold {usual}",
                "假定每根管能装 {usual} 个"
            ),
            words!(
                "; `capacity` sets another height.",
                "；可以用 `capacity` 另行指定。"
            ),
        )
    });
    let way_up = Assumption::Tubes {
        count: layers.tubes.len(),
        empty: layers.tubes.iter().filter(|tube| tube.is_empty()).count(),
        is_top_first: layers.is_top_first,
    };
    let assumed = [way_up]
        .into_iter()
        .chain(assumed.into_iter().map(Assumption::from))
        .chain(height);
    Ok(ReadLevel::new(keys(&layers.tubes, usual), assumed))
}

fn keys(tubes: &Tubes, capacity: usize) -> String {
    let start = Vec::from_iter(tubes.iter().map(toml_list)).join(", ");
    let names = toml_list((1..=tubes.len()).map(|number| number.to_string()));
    format!("capacity = {capacity}\nnames = {names}\nstart = [{start}]\n")
}

/// One reading of a level.
#[derive(Default)]
struct Layers {
    /// The colours in each, from the bottom.
    tubes: Tubes,
    /// The length to which signs for empty room bring every tube that has a colour, if they do.
    padded_height: Option<usize>,
    is_top_first: bool,
    /// The first tube, from 1, with room under a colour.
    hollow: Option<usize>,
    /// What `0` was taken for, if it is there.
    zero: Option<Words>,
    /// The sign of a layer that does not show.
    hidden: String,
}

impl Layers {
    fn of(mut tubes: Tubes, hidden: &str) -> Self {
        drop_dashes(&mut tubes);
        let is_sign = |name: &String| name != hidden && (is_gap(name) || is_word_for_room(name));
        let ends_tube =
            |tube: &Vec<String>| tube.iter().skip_while(|name| *name != "0").all(is_sign);
        // Where zeros only begin tubes, a tube of nothing else may be all the room that there is.
        let begins_tube = |tube: &Vec<String>| {
            tube.is_sorted_by_key(|name| name != "0") && tube.len() == tubes[0].len()
        };
        let has_tube_of_zeros = tubes.iter().any(|tube| tube.iter().all(|name| name == "0"));
        let zero_is_room =
            tubes.iter().all(ends_tube) || has_tube_of_zeros && tubes.iter().all(begins_tube);
        let zero = tubes
            .iter()
            .flatten()
            .any(|name| name == "0")
            .then(|| match zero_is_room {
                true => words!(
                    "`0` was read as empty room, since it stands only at one end of the tubes.",
                    "`0` 只出现在管的一端，所以被当作空位。"
                ),
                false => words!("`0` was read as a colour.", "`0` 被当作一种颜色。"),
            });
        let is_room = |name: &String| is_sign(name) && (zero_is_room || name != "0");
        let filled = || tubes.iter().filter(|tube| !tube.iter().all(is_room));
        let height = filled().next().map(Vec::len);
        let is_padded =
            filled().all(|tube| Some(tube.len()) == height) && filled().flatten().any(is_room);
        let is_top_first =
            is_padded && filled().all(|tube| tube.is_sorted_by_key(|name| !is_room(name)));
        if is_top_first {
            tubes.iter_mut().for_each(|tube| tube.reverse());
        }
        let hollow = tubes
            .iter()
            .position(|tube| !tube.is_sorted_by_key(is_room));
        tubes
            .iter_mut()
            .for_each(|tube| tube.retain(|name| !is_room(name)));
        Self {
            tubes,
            padded_height: height.filter(|_| is_padded),
            is_top_first,
            hollow: hollow.map(|index| index + 1),
            zero,
            hidden: hidden.to_owned(),
        }
    }

    fn counts(&self) -> Vec<usize> {
        let mut counts = BTreeMap::new();
        for name in self
            .tubes
            .iter()
            .flatten()
            .filter(|&name| *name != self.hidden)
        {
            *counts.entry(name).or_insert(0) += 1;
        }
        counts.into_values().collect()
    }

    fn hidden_layers(&self) -> usize {
        let names = self.tubes.iter().flatten();
        names.filter(|&name| *name == self.hidden).count()
    }

    /// Whether every colour fills whole tubes of this height, or could with the hidden layers.
    fn fills_tubes_of(&self, height: usize) -> bool {
        let missing = |count: usize| count.next_multiple_of(height) - count;
        let missing: usize = self.counts().into_iter().map(missing).sum();
        let spare = self.hidden_layers().checked_sub(missing);
        spare.is_some_and(|spare| spare.is_multiple_of(height))
    }

    fn tallest(&self) -> usize {
        self.tubes.iter().map(Vec::len).max().unwrap_or(0)
    }

    fn is_sorted(&self, capacity: usize) -> bool {
        let is_done = |tube: &Vec<String>| {
            tube.len() == capacity
                && tube
                    .iter()
                    .all(|name| *name == tube[0] && *name != self.hidden)
        };
        self.tubes
            .iter()
            .all(|tube| tube.is_empty() || is_done(tube))
    }

    /// What a tube holds: as many as the tallest, if every colour then fills whole tubes and there
    /// is something to sort. Otherwise the number that most colours have.
    fn capacity(&self) -> usize {
        let counts = self.counts();
        let fits = |&height: &usize| {
            height >= LEAST_TELLING_HEIGHT && self.fills_tubes_of(height) && !self.is_sorted(height)
        };
        let mut heights = self.padded_height.into_iter().chain([self.tallest()]);
        heights.find(fits).unwrap_or_else(|| {
            if self.hidden_layers() > 0 {
                let least = counts.iter().copied().fold(self.tallest(), usize::max);
                let mut heights = least..=least + self.hidden_layers().min(least);
                let height = heights.find(|&height| self.fills_tubes_of(height));
                return height.unwrap_or(self.tallest());
            }
            // In doubt, the number that most tubes have.
            let mut votes = BTreeMap::<usize, (usize, usize)>::new();
            counts
                .iter()
                .for_each(|&count| votes.entry(count).or_default().0 += 1);
            for tube in &self.tubes {
                votes.entry(tube.len()).and_modify(|votes| votes.1 += 1);
            }
            let winner = votes.into_iter().max_by_key(|&(_, votes)| votes);
            winner.map_or(0, |(count, _)| count)
        })
    }

    /// In thousandths, the share of colours that cannot fill tubes; then whether each tube is one word.
    fn doubtfulness(&self) -> (usize, bool) {
        let (capacity, counts) = (self.capacity(), self.counts());
        let is_glued = |name: &String| name.contains(HIDDEN) && name != HIDDEN;
        if self.tubes.iter().flatten().any(is_glued) {
            return (usize::MAX, true);
        } else if self.hidden_layers() > 0 {
            return (1000 * usize::from(!self.fills_tubes_of(capacity)), false);
        }
        let is_wrong = |count: &&usize| capacity == 1 || !count.is_multiple_of(capacity);
        let wrong = counts.iter().filter(is_wrong).count();
        (1000 * wrong / counts.len().max(1), self.tallest() == 1)
    }

    fn add_empty_tubes(&mut self, places: &[usize]) {
        let full = std::mem::take(&mut self.tubes);
        let empty = places.iter().map(|&before| (before, Vec::new()));
        let mut all = Vec::from_iter(empty.chain(full.into_iter().enumerate()));
        all.sort_by_key(|&(before, _)| before);
        self.tubes = all.into_iter().map(|(_, tube)| tube).collect();
    }

    fn check(&self) -> Result<()> {
        let cause = match self.hollow {
            _ if self.tallest() == 0 => words!("every tube is empty", "所有的管都是空的"),
            Some(number) => words!(
                "tube {number} has empty room under a colour",
                "{number} 号管里，颜色的下面有空位"
            ),
            None => return Ok(()),
        };
        Err(Error::new(cause).hint(words!(
            "write each tube from the bottom up, with `|` between tubes",
            "每根管请从下往上写，管与管之间用 `|` 隔开"
        )))
    }

    fn check_fit(&self, capacity: usize) -> Result<()> {
        let mut numbered = self.tubes.iter().map(Vec::len).zip(1..);
        let cause = match numbered.find(|&(height, _)| height > capacity) {
            _ if self.tubes.len() == 1 => words!("the level has only one tube", "这一关只有一根管"),
            Some((height, number)) => words!(
                "tube {number} has {height} in it, and most colours number {capacity}",
                "{number} 号管里有 {height} 个，而大多数颜色只有 {capacity} 个"
            ),
            None => return Ok(()),
        };
        Err(Error::new(cause).hint(words!(
            "put `|` between tubes, and look for a colour typed twice",
            "管与管之间请用 `|` 隔开，并检查有没有多写一个颜色"
        )))
    }
}

/// Drops the dashes that are no empty room: those of a bulleted list, and those between all colours.
fn drop_dashes(tubes: &mut Tubes) {
    let is_dash = |name: &String| matches!(name.as_str(), "-" | "·");
    let is_bulleted = |tube: &Vec<String>| {
        tube.first().is_none_or(is_dash)
            && (tube.iter().all(is_dash) || !tube[1..].iter().any(is_dash))
    };
    let is_hyphenated = |tube: &Vec<String>| tube.windows(2).all(|pair| pair.iter().any(is_dash));
    if tubes.iter().all(is_bulleted) || tubes.iter().all(is_hyphenated) {
        tubes
            .iter_mut()
            .for_each(|tube| tube.retain(|name| !is_dash(name)));
    }
}
