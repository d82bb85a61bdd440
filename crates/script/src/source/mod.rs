//! Reads a game's source.

mod colours;
mod expand;
mod lines;
mod maps;
mod names;
mod rewriting;
mod rules;
mod sprites;

use crate::error::Result;
use crate::game::{Quantifier, Switches, WinCondition};
use crate::{Error, Game};
use colours::Palette;
use fewest_words::words;
use lines::{Line, Section, Word};
use names::Names;

/// Whether a text has headings that only PuzzleScript has.
pub fn resembles(text: &str) -> bool {
    let has = |heading: &str| {
        let is_padding = |c: char| c == '=' || c.is_whitespace();
        let mut names = text.lines().filter_map(|line| line.split('(').next());
        names.any(|name| name.trim_matches(is_padding).eq_ignore_ascii_case(heading))
    };
    has("collisionlayers") || has("objects") && (has("legend") || has("winconditions"))
}

impl Game {
    /// # Errors
    /// At the first mistake, or the first use of chance or real time.
    pub fn parse(source: &str) -> Result<Self> {
        let all = lines::split(source);
        let section = |section| {
            Vec::from_iter(
                all.iter()
                    .filter(|it| it.section == section && it.has_code()),
            )
        };
        let prelude = Prelude::read(&section(Section::Prelude))?;
        let palette = Palette::named(&prelude.palette);
        let definitions = sprites::read(&section(Section::Objects), palette)?;
        let (legend, layers) = (section(Section::Legend), section(Section::Layers));
        let names = Names::read(source, &definitions, &legend, &layers)?;
        let required = |name: &str| {
            names.get(&name.to_lowercase()).ok_or_else(|| {
                let cause = words!(
                    "the game has no object or legend entry called `{name}`",
                    "游戏里没有名为 `{name}` 的对象或图例"
                );
                Error::new(0..0, cause)
            })
        };
        let (background, player) = (required("Background")?, required("Player")?);
        let phases = rules::read(&section(Section::Rules), &names)?;
        let goal_lines = section(Section::WinConditions);
        let conditions = goal_lines.iter().map(|line| win_condition(line, &names));
        let glyphs = names.glyphs();
        Ok(Self {
            title: prelude.title,
            author: prelude.author,
            backdrop: palette.colour(&prelude.backdrop).unwrap_or([0, 0, 0, 0xff]),
            switches: prelude.switches,
            win_conditions: conditions.collect::<Result<_>>()?,
            goal_lines: Vec::from_iter(goal_lines.iter().map(|line| line.text().to_owned())),
            maps: maps::read(source, &all, &glyphs, &names)?,
            source: source.to_owned(),
            dropped_lines: Vec::new(),
            background: names.members(background)[0],
            player: names.filter(player),
            phases,
            glyphs,
            objects: names.objects,
            layers: names.layers,
        })
    }
}

#[derive(Default)]
struct Prelude {
    title: Option<String>,
    author: Option<String>,
    backdrop: String,
    palette: String,
    switches: Switches,
}

impl Prelude {
    /// What only concerns menus, sound or the editor is passed over.
    fn read(lines: &[&Line]) -> Result<Self> {
        let mut prelude = Self::default();
        for line in lines {
            let halves = line.text().split_once(char::is_whitespace);
            let (key, value) = halves.unwrap_or((line.text(), ""));
            let (key, value) = (key.to_lowercase(), value.trim());
            match key.as_str() {
                "title" => prelude.title = Some(value.to_owned()).filter(|it| !it.is_empty()),
                "author" => prelude.author = Some(value.to_owned()).filter(|it| !it.is_empty()),
                "background_color" => prelude.backdrop = value.to_lowercase(),
                "color_palette" => prelude.palette = value.to_lowercase(),
                "noaction" => prelude.switches.no_action = true,
                "require_player_movement" => prelude.switches.requires_movement = true,
                "run_rules_on_level_start" => prelude.switches.runs_rules_at_start = true,
                "realtime_interval" => {
                    return Err(line.error(words!(
                        "this game runs in real time, and Fewest solves only games that wait for a key",
                        "这个游戏是实时的，而 Fewest 只能求解等待按键的回合制游戏"
                    )));
                }
                _ if key == "case_sensitive" || key.starts_with("mouse_") => {
                    return Err(line.error(words!(
                        "`{key}` belongs to a fork of PuzzleScript, which Fewest does not read",
                        "`{key}` 属于 PuzzleScript 的衍生版本，Fewest 不支持"
                    )));
                }
                _ => {}
            }
        }
        Ok(prelude)
    }
}

fn win_condition(line: &Line, names: &Names) -> Result<WinCondition> {
    let malformed = || {
        line.error(words!(
            "a win condition is `all`, `some` or `no` and a name, and may end with `on` and another",
            "胜利条件应写成 `all`、`some` 或 `no` 加一个名字，后面可以再接 `on` 和另一个名字"
        ))
    };
    let filter = |word: &Word| Ok(names.filter(names.meaning(word)?));
    let words = line.words(&[]);
    let (subject, on) = match &words[1..] {
        [subject] => (subject, None),
        [subject, on, place] if on.text == "on" => (subject, Some(place)),
        _ => return Err(malformed()),
    };
    Ok(WinCondition {
        quantifier: match words[0].text.as_str() {
            "all" => Quantifier::All,
            "no" => Quantifier::No,
            "some" | "any" => Quantifier::Some,
            _ => return Err(malformed()),
        },
        subject: filter(subject)?,
        on: on.map(filter).transpose()?,
    })
}
