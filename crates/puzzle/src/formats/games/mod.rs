//! Ready-made games: `game = NAME` stands for the keys of `games/NAME.toml`, and for those that
//! follow from the level, such as its goal. Nothing after this module knows of them.
//!
//! Each game has one reader, whether its level comes from such a file, from a file in the game's own
//! format or from a paste. A reader drops no sign and reshapes no board without evidence in the
//! text. Where two readings remain it gives an error, and what it does assume goes with the answer.

mod assumption;
mod grid;
mod imported;
mod klotski;
mod level;
mod loopover;
mod marks;
mod pasted;
mod pegs;
mod ricochet;
pub(crate) mod rush_hour;
mod tube_text;
mod tubes;

pub(crate) use assumption::{Assumption, ReadLevel, goal_words};
pub(crate) use grid::{Grid, is_gap};
pub use pasted::PastedLevel;

use crate::language::error::{Result, Span};
use crate::language::file::{Data, Item, Table, Text, keyword, syntax};
use crate::{Words, words};
use level::Level;

/// A game that a file can name.
#[derive(Debug)]
pub struct Game {
    /// Its own name first.
    names: &'static [&'static str],
    pub(crate) kind: &'static str,
    rules: &'static str,
    example: &'static str,
    read: fn(&Level) -> Result<ReadLevel>,
}

macro_rules! games {
    ($($name:literal $($alias:literal)*: $kind:literal, $read:path, $example:literal;)*) => {
        &[$(Game {
            names: &[$name $(, $alias)*],
            kind: $kind,
            rules: include_str!(concat!("../../../games/", $name, ".toml")),
            example: $example,
            read: $read,
        }),*]
    };
}

/// Every ready-made game.
pub static GAMES: &[Game] = games! {
    "water-sort" "倒水排序" "倒水" "水排序" "彩水分管" "颜色排序": "stacks", tubes::read, "red red blue | blue blue red | |";
    "ball-sort" "彩球排序" "彩球分管" "小球排序" "球排序": "stacks", tubes::read, "red red blue | blue blue red | |";
    "klotski" "华容道" "華容道" "三国华容道": "board", klotski::read, "BAAC/BAAC/DFFE/DGHE/I..J";
    "rush-hour" "塞车时间" "塞车时刻" "汽车华容道" "尖峰时刻": "board", rush_hour::read, "..B.../..B.../XXB.../....../....../......";
    "sokoban" "推箱子" "仓库番": "board", imported::sokoban, "######/#@ $.#/######";
    "tiles" "数字华容道" "數字華容道" "数字滑块" "数字推盘" "八数码" "十五数码": "board", imported::tiles, "1 2 3/4 . 6/7 5 8";
    "lights-out" "点灯" "點燈" "点灯游戏" "关灯" "关灯游戏" "灭灯": "board", marks::lights_out, "o.o/.o./o.o";
    "ricochet" "ricochet-robots" "碰撞机器人" "弹跳机器人" "滑行机器人": "board", ricochet::read, "R..B/..../..../..r.";
    "peg-solitaire" "孔明棋" "独立钻石" "独立钻石棋" "单身贵族": "board", pegs::read, "oo.o";
    "one-stroke" "一笔画" "一筆畫" "一笔画完": "board", marks::one_stroke, "S.../..#./..../....";
    "loopover" "循环拼图" "滚动拼图" "循环滑块": "board", loopover::read, "3 1 2/4 5 6/7 8 9";
};

const GOAL_KEYS: [&str; 2] = ["goal", "goal_when"];

impl Game {
    /// As in `game = NAME`.
    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    /// Its name, then the others that it is known by.
    pub fn names(&self) -> &'static [&'static str] {
        self.names
    }

    /// The `start` of a small level.
    pub fn example(&self) -> &'static str {
        self.example
    }

    /// What players call it.
    pub fn title(&self) -> Words {
        self.prose("name")
    }

    /// Its rules, its goal and what one move is.
    pub fn about(&self) -> Words {
        self.prose("about")
    }

    fn prose(&self, key: &str) -> Words {
        let rules = syntax::parse(self.rules).ok();
        rules
            .and_then(|rules| rules.get(key)?.words().ok())
            .unwrap_or_default()
    }

    /// The game that the key `game` names.
    pub(crate) fn named(item: &Item) -> Result<&'static Self> {
        let written = item.text()?;
        let is_named = |game: &&Self| keyword(written, game.names.iter().copied()).is_some();
        GAMES.iter().find(is_named).ok_or_else(|| {
            let in_own_script = |game: &Self| {
                game.names
                    .iter()
                    .copied()
                    .find(|name| name.is_ascii() == written.is_ascii())
            };
            let cause = words!(
                "there is no ready-made game `{written}`",
                "没有叫 `{written}` 的现成游戏"
            );
            item.error(cause)
                .suggest(written, GAMES.iter().filter_map(in_own_script))
        })
    }
}

/// `table` with all that its `game`, if it has one, supplies.
pub(crate) fn expand(table: Table) -> Result<Table> {
    read(table).map(|(table, _)| table)
}

/// Whether `table` is a level of Rush Hour, the one game that has a `car`.
pub(crate) fn has_cars(table: &Table) -> bool {
    let game = table.get("game").and_then(|item| Game::named(item).ok());
    game.is_some_and(|game| game.name() == "rush-hour")
}

/// As [`expand`], with what was assumed in reading its level.
pub(crate) fn read(table: Table) -> Result<(Table, Vec<Assumption>)> {
    let Some(named) = table.get("game") else {
        return Ok((table, Vec::new()));
    };
    let game = Game::named(named)?;
    let start = table.require("start", &format!("start = \"{}\"", game.example))?;
    let level = Level {
        table: &table,
        start,
    };
    let ReadLevel { keys, assumed } = (game.read)(&level).map_err(|error| error.at(start.span))?;
    let derived = parse_at(&keys, start.span)?;
    let mut items = parse_at(game.rules, named.span)?.items.to_vec();
    if ["moves", "then", "portals"]
        .iter()
        .any(|key| table.get(key).is_some())
    {
        items.retain(|item| item.key.as_str() != "notation");
    }
    // A picture that the game has redrawn replaces the user's own; any other key of theirs stands.
    let is_redrawn = |item: &&Item| {
        matches!(item.key.as_str(), "start" | "goal") && table.get(&item.key).is_some()
    };
    let (redrawn, implied): (Vec<_>, Vec<_>) = derived.items.iter().partition(is_redrawn);
    for layer in [implied, table.items.iter().collect()] {
        let is_goal = |item: &Item| GOAL_KEYS.contains(&item.key.as_str());
        if layer.iter().any(|item| is_goal(item)) {
            items.retain(|item| !is_goal(item));
        }
        items.retain(|old| layer.iter().all(|new| new.key.as_str() != old.key.as_str()));
        items.extend(layer.into_iter().cloned());
    }
    for item in &mut items {
        if let Some(new) = redrawn
            .iter()
            .find(|new| new.key.as_str() == item.key.as_str())
        {
            *item = moved(new, item.span);
        }
    }
    // The goal now says which car it is.
    items.retain(|item| item.key.as_str() != "car");
    let table = Table {
        items: items.into(),
        span: table.span,
    };
    Ok((table, assumed))
}

/// Lines that are not in the user's file. Errors in them point at what they came from.
fn parse_at(text: &str, span: Span) -> Result<Table> {
    let table = syntax::parse(text).map_err(|error| error.relocated(span))?;
    let items = table.items.iter().map(|item| moved(item, span)).collect();
    Ok(Table { items, span })
}

fn moved(item: &Item, span: Span) -> Item {
    let all = |items: &[Item]| items.iter().map(|item| moved(item, span)).collect();
    let data = match &item.data {
        Data::Text(text) => Data::Text(Text::derived(text, span)),
        Data::List(items) => Data::List(all(items)),
        Data::Table(table) => Data::Table(Table {
            items: all(&table.items),
            span,
        }),
        plain => plain.clone(),
    };
    Item {
        key: Text::derived(&item.key, span),
        span,
        data,
    }
}
