//! Keys of a board that do nothing where they stand.

use super::classify::names_in;
use super::rules::{move_tables, tables_under};
use crate::language::file::{Item, Table};
use crate::{Error, Game, words};
use std::collections::HashSet;

pub(super) fn unused_keys(table: &Table) -> Vec<Error> {
    let mut unused = Vec::new();
    if let Ok(grid) = table.word("grid", crate::language::file::keys::GRIDS) {
        for (key, needs) in [("lines", "graph"), ("walls", "square")] {
            if let Some(item) = table
                .get(key)
                .filter(|item| grid != needs && !item.one_or_more().is_empty())
            {
                unused.push(item.no_effect(words!(
                    "it needs grid = \"{needs}\"",
                    "它只能和 grid = \"{needs}\" 一起用"
                )));
            }
        }
    }
    if let Some(singles) = table
        .get("singles")
        .filter(|_| table.get("game").is_none() && !table.flag("blocks").unwrap_or(true))
    {
        unused.push(singles.no_effect(words!(
            "it needs `blocks = true`",
            "它只能和 `blocks = true` 一起用"
        )));
    }
    unused.extend(keys_of_other_games(table));
    unused.extend(pieces_without_a_turn(table));
    let no_runs = || words!("patterns do not join runs", "模式不参与连走");
    for rule in move_tables(table) {
        let hows = rule.get("how").map_or(&[][..], Item::one_or_more);
        // A missing or misspelt `how` is the real mistake, and is reported later.
        let is_known = |how: &Item| how.word(crate::language::file::keys::HOWS).is_ok();
        if !hows.iter().all(is_known) || hows.is_empty() == rule.get("pattern").is_none() {
            continue;
        }
        let owners = [
            ("span", "jump"),
            ("over", "jump"),
            ("capture", "jump"),
            ("stop", "glide"),
            ("by", "leap"),
            ("shape", "toggle"),
            ("cycle", "toggle"),
            ("cells", "cycle"),
            ("times", "cycle"),
            ("at", "flood"),
            ("least", "clear"),
            ("straight", "clear"),
        ];
        for (key, owner) in owners {
            if let Some(item) = rule
                .get(key)
                .filter(|_| !hows.iter().any(|how| how.is_word(owner)))
            {
                unused.push(item.no_effect(words!(
                    "it belongs with how = \"{owner}\"",
                    "它只能和 how = \"{owner}\" 一起用"
                )));
            }
        }
        let only = |word| !hows.is_empty() && hows.iter().all(|how| how.is_word(word));
        let unusable = [
            (
                "mirror",
                !hows.is_empty(),
                words!("it belongs with a pattern", "它只能和模式一起用"),
            ),
            (
                "directions",
                only("toggle"),
                words!("a tap has no direction", "点击没有方向"),
            ),
            (
                "directions",
                only("flood") || only("clear"),
                words!(
                    "a region is joined in every direction",
                    "区域在各个方向上都是相连的"
                ),
            ),
            (
                "directions",
                only("cycle"),
                words!(
                    "the order of `cells` is its direction; times = [1, -1] adds the way back",
                    "`cells` 的顺序就是它的方向；times = [1, -1] 可以加上反方向"
                ),
            ),
            (
                "pieces",
                only("cycle"),
                words!(
                    "a cycle moves all that its cells hold",
                    "轮换会带上这些格子里的所有棋子"
                ),
            ),
            (
                "pieces",
                only("shift"),
                words!(
                    "a shift moves all that a row holds",
                    "整行移动会带上这一行的所有棋子"
                ),
            ),
            (
                "chain",
                ["toggle", "shift", "cycle", "flood", "clear"]
                    .into_iter()
                    .any(only),
                words!(
                    "only moves of one piece join runs",
                    "只有单个棋子的走法才能连走"
                ),
            ),
        ];
        for (key, _, why) in unusable
            .into_iter()
            .filter(|(_, is_unusable, _)| *is_unusable)
        {
            unused.extend(rule.get(key).map(|item| item.no_effect(why)));
        }
        if let Some(chain) = rule.get("chain").filter(|_| hows.is_empty()) {
            unused.push(chain.no_effect(no_runs()));
        }
    }
    let entries = table
        .get("moves")
        .map_or(0, |moves| moves.one_or_more().len());
    let patterns = tables_under(table, "moves")
        .filter(|rule| rule.get("pattern").is_some())
        .count();
    if let Some(metric) = table.get("metric").filter(|metric| !metric.is_word("move"))
        && patterns == entries
        && entries > 0
    {
        unused.push(metric.no_effect(no_runs()));
    }
    unused
}

/// The keys that only one ready-made game reads.
fn keys_of_other_games(table: &Table) -> impl Iterator<Item = Error> {
    let game = table.get("game").and_then(|item| Game::named(item).ok());
    let owners = [
        ("car", "rush-hour", None),
        ("exit", "rush-hour", Some("exits")),
        ("turn", "ricochet", Some("turns")),
        ("size", "cube", None),
    ];
    owners.into_iter().filter_map(move |(key, owner, near)| {
        let item = table
            .get(key)
            .filter(|_| game.is_none_or(|game| game.name() != owner))?;
        let needs = words!(
            "it needs game = \"{owner}\"",
            "它只能和 game = \"{owner}\" 一起用"
        );
        let guess = near.map(|near| words!("; did you mean `{near}`?", "；是不是想写 `{near}`？"));
        Some(item.no_effect(needs.then(guess.unwrap_or_default())))
    })
}

fn pieces_without_a_turn(table: &Table) -> Vec<Error> {
    let Some(Ok(groups @ [_, ..])) = table.get("turns").map(Item::list) else {
        return Vec::new();
    };
    let playing: HashSet<String> = groups.iter().flat_map(names_in).collect();
    let benched = |list: &Item| {
        let name = names_in(list).find(|name| !playing.contains(name))?;
        let cause = words!(
            "`{name}` has a move but never a turn",
            "`{name}` 有走法，却永远轮不到它"
        );
        let hint = words!(
            "add it to a group of `turns`",
            "请把它加进 `turns` 的某一组"
        );
        Some(list.key.error(cause).hint(hint))
    };
    tables_under(table, "moves")
        .filter_map(|rule| benched(rule.get("pieces")?))
        .collect()
}
