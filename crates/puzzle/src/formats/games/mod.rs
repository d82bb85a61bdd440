//! Ready-made games: `game = NAME` stands for the keys of `games/NAME.toml`, and for those that
//! follow from the level, such as its goal. Nothing after this module knows of them.
//!
//! Each game has one reader, whether its level comes from such a file, from a file in the game's own
//! format or from a paste. A reader drops no sign and reshapes no board without evidence in the
//! text. Where two readings remain it gives an error, and what it does assume goes with the answer.

mod assumption;
mod block_jam;
mod colours;
mod cube;
mod floods;
mod gates;
mod grid;
mod imported;
mod klotski;
mod level;
mod loopover;
mod marks;
mod match_boxes;
mod mazes;
mod parking_jam;
mod pasted;
mod pegs;
mod ricochet;
pub(crate) mod rush_hour;
mod side;
mod towers;
mod tube_text;
mod tubes;
mod turning;

pub(crate) use assumption::{Assumption, ReadLevel, goal_words};
pub(crate) use grid::{Grid, is_gap};
pub use pasted::PastedLevel;

use crate::language::error::{Result, Span};
use crate::language::file::shape::Key;
use crate::language::file::{Data, Item, Table, Text, keyword, syntax};
use crate::{Words, words};
use level::{Level, name_of};
use std::collections::HashMap;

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
    "one-stroke" "一笔画" "一筆畫" "一笔画完": "board", mazes::one_stroke, "S.../..#./..../....";
    "loopover" "循环拼图" "滚动拼图" "循环滑块": "board", loopover::read, "3 1 2/4 5 6/7 8 9";
    "flood-it" "floodit" "泛洪填色" "洪水填充" "颜色填充": "board", floods::flood_it, "rgb/gbr/brg";
    "kami" "神之折纸" "神折纸" "折纸填色": "board", floods::kami, "rgr/gbg/rgr";
    "block-jam" "color-block-jam" "colour-block-jam" "彩块出门" "方块出门" "色块逃脱": "board", block_jam::read, "###b#/#r..r/#rb.r/#####";
    "parking-jam" "挪车出库" "挪车" "停车场": "board", parking_jam::read, "#AAB/C..B/CDD#/...#";
    "match-boxes" "移箱消除" "移动箱子" "箱子消除": "board", match_boxes::read, ".b../.ab./aba.";
    "paint-maze" "涂色迷宫" "滚球涂色": "board", mazes::paint_maze, "@.../.##./....";
    "ice-maze" "溜冰迷宫" "冰面迷宫" "滑冰迷宫": "board", mazes::ice_maze, "@..#/..../#.E./..#.";
    "cube" "rubiks-cube" "魔方": "board", cube::read, "R U2 F'";
    "blocks-world" "blocksworld" "积木世界" "积木": "stacks", towers::read, "c a | b -> a b c";
};

const GOAL_KEYS: [&str; 2] = ["goal", "goal_when"];
/// Keys that only a game's reader takes, and puts into others.
const READERS_KEYS: [&str; 4] = ["car", "exit", "turn", "size"];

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

    /// The keys of its kind that it takes in more forms.
    pub(crate) fn keys(&self) -> &'static [Key] {
        match self.name() {
            "block-jam" => gates::KEYS,
            _ => &[],
        }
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
    read(table, None).map(|(table, _)| table)
}

/// Whether `table` is a level of Rush Hour, the one game that has a `car`.
pub(crate) fn has_cars(table: &Table) -> bool {
    let game = table.get("game").and_then(|item| Game::named(item).ok());
    game.is_some_and(|game| game.name() == "rush-hour")
}

/// As [`expand`], with what was assumed in reading its level. `metric` replaces the file's own.
pub(crate) fn read(table: Table, metric: Option<&str>) -> Result<(Table, Vec<Assumption>)> {
    let Some(named) = table.get("game") else {
        return Ok((table, Vec::new()));
    };
    let game = Game::named(named)?;
    let mut items = parse_at(game.rules, named.span)?.items.to_vec();
    let table = with_legend_applied(table)?;
    let start = table.require("start", &format!("start = \"{}\"", game.example))?;
    let own_metric = table.get("metric").and_then(|item| item.text().ok());
    let level = Level {
        table: &table,
        start,
        metric: metric.or(own_metric.map(Text::as_str)),
    };
    // With a legend that draws a floor, the start is an ordinary picture.
    let read = match level.has("legend") {
        true => ReadLevel::default(),
        false => (game.read)(&level).map_err(|error| error.at(start.span))?,
    };
    let derived = parse_at(&read.keys, start.span)?;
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
    items.retain(|item| !READERS_KEYS.contains(&item.key.as_str()));
    for new in parse_at(&read.restated, start.span)?.items.iter() {
        items.retain(|old| old.key.as_str() != new.key.as_str());
        items.push(moved(
            new,
            table.get(&new.key).map_or(start.span, |own| own.span),
        ));
    }
    let table = Table {
        items: items.into(),
        span: table.span,
    };
    Ok((table, read.assumed))
}

/// A `legend` that only renames signs, as for the numbers of a CSV file, gives the game's own.
fn with_legend_applied(table: Table) -> Result<Table> {
    let mut meanings = HashMap::new();
    for entry in table.entries("legend")? {
        meanings.insert(entry.key.as_str(), name_of(entry)?);
    }
    let has_floor = |meaning: &String| meaning.contains([':', '：']);
    if table.get("legend").is_none() || meanings.values().any(has_floor) {
        return Ok(table);
    }
    let applied = |item: &Item| {
        if item.key.as_str() != "start" {
            return Ok(item.clone());
        }
        let grid = Grid::read(item).map_err(|error| error.at(item.span))?;
        let cell = |sign: &String| Item {
            data: Data::Text(Text::derived(
                meanings.get(&**sign).unwrap_or(sign),
                item.span,
            )),
            ..item.clone()
        };
        let list = |items| Item {
            data: Data::List(items),
            ..item.clone()
        };
        let row = |row: &Vec<String>| list(row.iter().map(cell).collect());
        Ok(list(grid.rows.iter().map(row).collect()))
    };
    let kept = table
        .items
        .iter()
        .filter(|item| item.key.as_str() != "legend");
    let items = kept.map(applied).collect::<Result<_>>()?;
    Ok(Table {
        items,
        span: table.span,
    })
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
