//! The fast engine, which sees only positions, does what the interpreter does to whole boards.

use crate::{play, source};
use fastrand::Rng;
use fewest_script::{Engine, Game, Guide, Level};
use std::sync::Arc;

/// Rules that fight until they run out of rounds can take the interpreter seconds.
const MOST_WORK: u64 = 100_000;

fn pick<'a>(words: &'a str, random: &mut Rng) -> &'a str {
    random.choice(Vec::from_iter(words.split(','))).unwrap()
}

/// A cell of the left side, and the same of the right.
fn cell(is_late: bool, random: &mut Rng) -> [String; 2] {
    let mut sides = [String::new(), String::new()];
    let layers = [
        ("Player,Player,Crate,Ball,Wall", "Thing", 70),
        ("Ghost,Mist", "Haze", 20),
        ("Target", "Soft", 12),
    ];
    for (objects, property, percent) in layers {
        let name = if random.u8(..4) == 0 {
            property
        } else {
            pick(objects, random)
        };
        let marks = |words, random: &mut Rng| if is_late { "" } else { pick(words, random) };
        let mark = marks(",,,,,>,>,<,stationary,moving,action,perpendicular", random);
        let left = match random.u8(..100) {
            roll if roll < percent => format!("{mark} {name} "),
            roll if roll < percent + 10 => format!("no {name} "),
            _ => String::new(),
        };
        let new_mark = marks(",,>,>,<,^,down,stationary,action", random);
        sides[1] += &match random.u8(..12) {
            0 => String::new(),
            1 | 2 if random.u8(..100) < 2 * percent => {
                format!("{new_mark} {} ", pick(objects, random))
            }
            3..6 if !left.is_empty() && !left.starts_with("no") => format!("{new_mark} {name} "),
            _ => left.clone(),
        };
        sides[0] += &left;
    }
    sides
}

fn rule(random: &mut Rng) -> String {
    let kind = pick(",,,,,late,late,rigid", random);
    let mut sides = [String::new(), String::new()];
    for _ in 0..1 + usize::from(random.u8(..6) == 0) {
        let mut cells = Vec::new();
        for index in 0..random.usize(1..4) {
            cells.extend(
                (index > 0 && random.u8(..5) == 0).then(|| ["...", "..."].map(String::from)),
            );
            cells.push(cell(kind == "late", random));
        }
        for (side, text) in sides.iter_mut().enumerate() {
            *text += &format!(
                "[ {} ] ",
                Vec::from_iter(cells.iter().map(|it| &*it[side])).join(" | ")
            );
        }
    }
    let (joint, way) = (
        pick(",,,+", random),
        pick(",,,up,left,horizontal,down", random),
    );
    let command = pick(
        ",,,,,,,,,,,,,,again,again,cancel,restart,checkpoint,checkpoint,win",
        random,
    );
    format!("{joint} {kind} {way} {}-> {}{command}", sides[0], sides[1])
}

fn game(random: &mut Rng) -> String {
    let is_sound = |rule: &String| Game::parse(&source("", rule, "", "P")).is_ok();
    let count = random.usize(1..6);
    let mut rules = Vec::from_iter(
        std::iter::repeat_with(|| rule(random))
            .filter(is_sound)
            .take(count),
    );
    if random.u8(..6) == 0 {
        rules.insert(random.usize(..count), "startloop".into());
        rules.push("endloop".into());
    }
    // Planes of one word and of several, and columns that are longer than a word.
    // Loops, `again` and second patterns each multiply the work, so they get the small boards.
    let has = |part| usize::from(rules.iter().any(|rule| rule.contains(part)));
    let sizes = [(3, 2), (4, 3), (3, 5), (5, 4), (9, 8), (2, 67)];
    let fitting = [6, 4, 1, 1][has("startloop") + has("again") + has("] [")];
    let (width, height) = sizes[random.usize(..fitting)];
    let signs = format!(
        "{}PCB#{}",
        ".".repeat(width * height / 4),
        pick("O,G,OGM@,OG", random)
    );
    let mut row = |_| {
        String::from_iter(
            (0..width).map(|_| char::from(random.choice(signs.as_bytes()).copied().unwrap())),
        )
    };
    let map = Vec::from_iter((0..height).map(&mut row)).join(" ");
    let prelude = pick(
        ",,,noaction\n,require_player_movement\n,run_rules_on_level_start\n",
        random,
    );
    let goal = pick(
        ",all Thing on Target,no Soft,some Player on Haze,no @,all Target on @\nsome Ball",
        random,
    );
    let text = source(prelude, &rules.join("\n"), goal, &map);
    match random.u8(..10) {
        0 => text.replace("\nHaze\nWIN", "\nHaze, Ball\nWIN"),
        _ => text,
    }
}

#[test]
fn random_games_have_the_interpreters_successors() {
    let seeds = std::env::var("FEWEST_SEEDS").map_or(400, |it| it.parse().unwrap());
    // Games that leave out a changing object, that keep a checkpoint, and that were won; and steps.
    let mut seen = [0; 4];
    for seed in 0..seeds {
        let random = &mut Rng::with_seed(seed);
        let text = game(random);
        let Ok(game) = Game::parse(&text).map(Arc::new) else {
            continue;
        };
        let Some(mut now) = play(&game, "") else {
            continue;
        };
        let level = Arc::new(Level::new(game.clone(), now.clone()));
        let engine = Arc::new(Engine::new(level.clone()));
        let guide = Guide::new(engine.clone());
        for _ in 0..8 {
            let here = level.position(&now);
            assert!(level.can_express(&now), "seed {seed}\n{text}");
            let (record, mut records) = (engine.pack(&here).unwrap(), Vec::new());
            guide.estimate(&record, |_, guess| assert_eq!(guess == 0, now.is_won));
            if engine.expand(&record, &mut records).unwrap() > MOST_WORK {
                break;
            }
            let mut nexts = Vec::new();
            for &key in game.keys() {
                let next = game.press(&now, key).unwrap();
                let position = next.as_ref().map(|it| level.position(it));
                assert_eq!(
                    level.after(&here, key),
                    Ok(position.clone()),
                    "seed {seed}\n{text}"
                );
                nexts.extend(next.filter(|_| position.as_ref() != Some(&here)));
            }
            let expected = nexts
                .iter()
                .flat_map(|it| engine.pack(&level.position(it)).unwrap());
            assert_eq!(records, Vec::from_iter(expected), "seed {seed}\n{text}");
            let mut unpacked = vec![9; here.len()];
            engine.unpack(&record, &mut unpacked);
            assert_eq!(unpacked, here);
            let Some(next) = random.choice(nexts) else {
                break;
            };
            (now, seen[3]) = (next, seen[3] + 1);
        }
        let facts = [!level.tracks_all(), level.tracks_saved(), now.is_won];
        (seen.iter_mut().zip(facts)).for_each(|(count, fact)| *count += u64::from(fact));
    }
    assert!(
        seen.iter().all(|&count| count >= 3) && seen[3] > seeds,
        "{seen:?}"
    );
}

#[test]
fn a_position_leaves_out_what_never_changes_and_what_nothing_reads() {
    let level = |more: &str| {
        let rules = format!(
            "[ > Player | Crate ] -> [ > Player | > Crate ]\nlate [ Player ] -> [ Player Mist ]\n{more}"
        );
        let game =
            Arc::new(Game::parse(&source("", &rules, "all Crate on Target", "#PCO")).unwrap());
        Level::new(game.clone(), play(&game, "").unwrap())
    };
    // Whether it is won, and for each cell nothing, the player or a crate.
    assert_eq!(level("").domains(), [2, 3, 3, 3, 3]);
    assert_eq!(level("[ Ball ] -> cancel").relevant_lines(), [20]);
    assert_eq!(
        level("[ > Player | Mist ] -> cancel").relevant_lines(),
        [20, 21, 22]
    );
    assert_eq!(level("[ > Player ] -> again").domains().len(), 9);
}
