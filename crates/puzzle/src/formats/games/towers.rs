//! Levels of the blocks world: towers of blocks that all differ, and the towers to build of them.

use super::level::Level;
use super::tube_text::{TubeText, Tubes};
use super::{ReadLevel, is_gap};
use crate::language::error::Result;
use crate::language::file::{Data, Item, Text};
use crate::{Error, words};
use std::collections::{BTreeSet, HashMap};

/// What may stand between the start and the goal in one text.
const ARROWS: [&str; 8] = ["->", "=>", "→", "－＞", "goal:", "Goal:", "目标:", "目标："];

pub(super) fn read(level: &Level) -> Result<ReadLevel> {
    let (start, goal) = start_and_goal(level)?;
    let starts = readings(&start)?;
    let Some(goal) = goal else {
        let start = starts.iter().find(|it| repeated(it).is_none());
        return Ok(ReadLevel::new(
            line("start", start.unwrap_or(&starts[0])),
            [],
        ));
    };
    let goals = readings(&goal)?;
    // `abc` is one block or three: as many as make the start and the goal agree.
    let pairs = || (starts.iter()).flat_map(|start| goals.iter().map(move |goal| (start, goal)));
    let size = |towers: &Tubes| towers.iter().map(Vec::len).sum::<usize>();
    let shared = |(start, goal): &(&Tubes, &Tubes)| {
        let names = BTreeSet::from_iter(start.iter().flatten());
        let count = goal
            .iter()
            .flatten()
            .filter(|it| names.contains(it))
            .count();
        std::cmp::Reverse(count * 1000 / size(start).max(size(goal)).max(1))
    };
    let agreed = pairs().find(|(start, goal)| in_names_of(start, goal).is_ok());
    let (start, goal) = (agreed.or(pairs().min_by_key(shared))).unwrap_or((&starts[0], &goals[0]));
    let goal = in_names_of(start, goal)?;
    let note = words!(
        "The towers were read from the bottom up.",
        "每一摞都是从下往上读的。"
    );
    let keys = line("start", start) + &line("goal", &goal);
    Ok(ReadLevel::new(keys, [note.into()]))
}

fn start_and_goal(level: &Level) -> Result<(Item, Option<Item>)> {
    let (start, goal) = (level.start, level.table.get("goal"));
    let text = start.text().map_or("", Text::as_str);
    let part = |text: &str| {
        let labels = ["start:", "Start:", "起始:", "起始："];
        let text = text.trim();
        let text = (labels.iter().find_map(|it| text.strip_prefix(it))).unwrap_or(text);
        Item {
            data: Data::Text(Text::derived(text, start.span)),
            ..start.clone()
        }
    };
    let hint = words!(
        "write the towers to build once: as `goal = \"a b c\"`, or after `->` in the start",
        "要摆成的样子请写一次：写成 `goal = \"a b c\"`，或写在 `start` 里的 `->` 之后"
    );
    match (ARROWS.iter().find_map(|it| text.split_once(it)), goal) {
        (Some((start, goal)), None) => Ok((part(start), Some(part(goal)))),
        (Some(_), Some(goal)) => Err(goal
            .error(words!("the level has two goals", "这一关有两个目标"))
            .hint(hint)),
        (None, None) if !level.has_own_goal() => {
            Err(Error::new(words!("the level has no goal", "这一关没有目标")).hint(hint))
        }
        (None, goal) => Ok((start.clone(), goal.cloned())),
    }
}

fn readings(item: &Item) -> Result<Vec<Tubes>> {
    let tidied = |mut towers: Tubes| {
        for tower in &mut towers {
            tower.retain(|name| name == "0" || !is_gap(name));
        }
        towers.retain(|tower| !tower.is_empty());
        towers
    };
    let text = TubeText::read(item).map_err(|error| error.at(item.span))?;
    Ok(text.readings().into_iter().map(tidied).collect())
}

fn repeated(towers: &Tubes) -> Option<&String> {
    let mut seen = BTreeSet::new();
    towers.iter().flatten().find(|name| !seen.insert(*name))
}

/// The goal with its blocks spelled as in the start, if the two have the same ones.
fn in_names_of(start: &Tubes, goal: &Tubes) -> Result<Tubes> {
    let blocks = BTreeSet::from_iter(start.iter().flatten());
    let by_small_letters: HashMap<_, _> =
        blocks.iter().map(|it| (it.to_lowercase(), *it)).collect();
    let spelled = |name: &String| match blocks.contains(name) {
        true => name.clone(),
        false => (*by_small_letters.get(&name.to_lowercase()).unwrap_or(&name)).clone(),
    };
    let goal = Tubes::from_iter(goal.iter().map(|it| it.iter().map(spelled).collect()));
    let wanted = BTreeSet::from_iter(goal.iter().flatten());
    let cause = if let Some(name) = repeated(start) {
        words!(
            "the start has `{name}` twice",
            "起始局面里 `{name}` 出现了两次"
        )
    } else if let Some(name) = repeated(&goal) {
        words!("the goal has `{name}` twice", "目标里 `{name}` 出现了两次")
    } else if let Some(name) = wanted.difference(&blocks).next() {
        words!(
            "the goal has a block `{name}`, which the start lacks",
            "目标里有积木 `{name}`，起始局面里却没有"
        )
    } else if let Some(name) = blocks.difference(&wanted).next() {
        words!(
            "the goal does not say where `{name}` goes",
            "目标里没有写 `{name}` 放在哪里"
        )
    } else {
        return Ok(goal);
    };
    Err(Error::new(cause).hint(words!(
        "name every block once in the start and once in the goal, with `|` between towers",
        "每块积木在起始局面和目标里各写一次，各摞之间用 `|` 隔开"
    )))
}

fn line(key: &str, towers: &Tubes) -> String {
    let towers = towers.iter().map(super::level::toml_list);
    format!("{key} = [{}]\n", Vec::from_iter(towers).join(", "))
}
