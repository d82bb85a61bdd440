//! Seeded random games that combine the keys of a board, held to plain solvers.

use crate::grid_oracle::{
    CYCLE, Cell, Exit, Formula, Game, Grid, How, Position, Rule, TOGGLE_SHAPE, WAYS, When, at,
    cells, plus,
};
use crate::support::compile;
use fastrand::Rng;
use fewest_model::{FaultKind, Meter, Step};
use fewest_puzzle::{Lang, Puzzle, ReadOptions, State};
use std::collections::BTreeSet;

const PATTERNS: &[&str] = &[
    "a . -> . a",
    "a b+ . -> . a b+",
    "b+ .:~ -> . b+",
    "{x}:~ . -> . {x}",
    "{x} {y} -> {y} {x}",
    "{x} {x} -> . .",
    "{x} {y} / . ? -> {y} . / {x} ?",
    "a . / b|# ? -> . a / ? ?",
    ". . / a b|# -> . a / . ?",
    "a|b:~ -> c",
    "c:. -> .",
    "a b -> a c",
    "a|c . # -> . b #",
    "?:~ b|. -> ? .",
    "a # . -> . ? a",
];

/// These read nothing of the move.
const WHENS: &[When] = &[
    ("count('b', '~') == 0", |game, (grid, _), _, _| {
        cells(grid)
            .iter()
            .all(|&cell| (at(grid, cell), at(&game.floor, cell)) != ('b', '~'))
    }),
    ("count('c') < 2", |_, (grid, _), _, _| {
        grid.concat().iter().filter(|&&name| name == 'c').count() < 2
    }),
    ("n != 1", |_, here, _, _| here.1 != 1),
    (
        "regions() != 2 + regions('b') + n",
        |game, (grid, n), _, _| {
            let is_first = |&cell: &Cell| {
                at(grid, cell) != 'b' && game.region(grid, cell).first() == Some(&cell)
            };
            cells(grid).into_iter().filter(is_first).count() as i64 != 2 + n
        },
    ),
];

const WHENS_OF_A_PIECE: &[When] = &[
    (
        "floor(ahead) != '~' or direction == 'right'",
        |game, _, cell, way| at(&game.floor, plus(cell, way)) != '~' || way == (0, 1),
    ),
    (
        "at(source) == 'a' or at(ahead) == '#'",
        |_, (grid, _), cell, way| at(grid, cell) == 'a' || at(grid, plus(cell, way)) == '#',
    ),
    ("not joined(source, 'b2')", |game, (grid, _), cell, _| {
        !game.region(grid, cell).contains(&(1, 1))
    }),
];

const SETS: &[Formula<i64>] = &[
    ("n + 1", |_, here, _, _| here.1 + 1),
    ("2 - n", |_, here, _, _| 2 - here.1),
    ("1", |_, _, _, _| 1),
    ("count('b', '.') - n", |game, (grid, n), _, _| {
        let is_counted = |&cell: &Cell| (at(grid, cell), at(&game.floor, cell)) == ('b', '.');
        cells(grid).into_iter().filter(is_counted).count() as i64 - n
    }),
];

const SETS_OF_A_PIECE: &[Formula<i64>] = &[
    (
        "(n + 1) % 3 if floor(ahead) == '~' else n",
        |game, here, cell, way| (here.1 + i64::from(at(&game.floor, plus(cell, way)) == '~')) % 3,
    ),
    (
        "n + (at(source) == 'a') - (direction == 'up')",
        |_, (grid, n), cell, way| n + i64::from(at(grid, cell) == 'a') - i64::from(way == (-1, 0)),
    ),
];

fn random_rule(random: &mut Rng, open: &[Cell], is_consequence: bool) -> Rule {
    let how = match random.u8(..if is_consequence { 8 } else { 17 }) {
        0 | 8 | 9 => How::Step,
        1 | 2 => How::Clear {
            least: random.usize(1..4),
            straight: is_consequence && random.bool(),
        },
        10 | 11 => How::Glide,
        12 => How::Toggle,
        13 => How::Shift,
        14 | 15 => How::Flood(random.choice(open).copied().filter(|_| random.bool())),
        16 => How::Cycle(random.choice([1, 2, -1, -2]).unwrap()),
        _ => How::Pattern(random.choice(PATTERNS).unwrap()),
    };
    let carries = matches!(how, How::Step | How::Glide);
    let together = carries && !is_consequence && random.u8(..3) == 0;
    let has_source = !together && how.has_direction() && how != How::Shift;
    let ways = match random.u8(..4) {
        _ if !how.has_direction() => WAYS[..1].to_vec(),
        0 | 1 if is_consequence => Vec::new(),
        2 => vec![WAYS[random.usize(..4)]],
        _ => WAYS.to_vec(),
    };
    let whens = if has_source && random.bool() {
        WHENS_OF_A_PIECE
    } else {
        WHENS
    };
    let sets = if has_source && random.bool() {
        SETS_OF_A_PIECE
    } else {
        SETS
    };
    Rule {
        how,
        pieces: random.choice(["a", "ab", "abcd"]).unwrap(),
        ways,
        together,
        mirror: matches!(how, How::Pattern(_)) && random.bool(),
        leaves: (carries && !together && random.u8(..4) == 0).then_some('c'),
        when: random
            .choice(whens)
            .copied()
            .filter(|_| random.u8(..3) == 0),
        set: random
            .choice(sets)
            .copied()
            .filter(|_| !is_consequence && random.u8(..3) == 0),
    }
}

/// As a file lists them: "a1 b2".
pub fn named(cells: &[Cell]) -> String {
    let name = |&(row, column): &Cell| format!("{}{}", char::from(b'a' + column as u8), row + 1);
    Vec::from_iter(cells.iter().map(name)).join(" ")
}

pub fn pairs(pairs: &[(Cell, Cell)]) -> Vec<String> {
    pairs.iter().map(|&(a, b)| named(&[a, b])).collect()
}

pub fn picture(grid: &Grid) -> String {
    Vec::from_iter(grid.iter().map(String::from_iter)).join("/")
}

fn table(game: &Game, rule: &Rule) -> String {
    let pieces = format!("pieces = {:?}", Vec::from_iter(rule.pieces.chars()));
    let mut keys = vec![match rule.how {
        How::Step => format!("how = 'step', {pieces}"),
        How::Glide => format!("how = 'glide', {pieces}"),
        How::Toggle => format!("how = 'toggle', shape = '{TOGGLE_SHAPE}', cycle = {CYCLE:?}"),
        How::Shift => "how = 'shift'".to_owned(),
        How::Pattern(text) => format!("pattern = '{text}', mirror = {}", rule.mirror),
        How::Flood(None) => format!("how = 'flood', {pieces}"),
        How::Flood(Some(cell)) => format!("how = 'flood', at = '{}', {pieces}", named(&[cell])),
        How::Clear {
            least,
            straight: false,
        } => format!("how = 'clear', least = {least}, {pieces}"),
        How::Clear { least, .. } => {
            format!("how = 'clear', least = {least}, straight = true, {pieces}")
        }
        How::Cycle(power) => {
            let rings = Vec::from_iter(game.rings.iter().map(|ring| named(ring)));
            format!("name = 'R', how = 'cycle', cells = {rings:?}, times = [{power}]")
        }
    }];
    match &rule.ways[..] {
        [] => keys.push("directions = ['same']".to_owned()),
        [(name, _)] if rule.how.has_direction() => keys.push(format!("directions = ['{name}']")),
        _ => {}
    }
    keys.extend(rule.together.then(|| "together = true".to_owned()));
    keys.extend(rule.leaves.map(|name| format!("leaves = '{name}'")));
    keys.extend(rule.when.map(|(text, _)| format!("when = {text:?}")));
    keys.extend(
        rule.set
            .map(|(text, _)| format!("set = {{ n = {text:?} }}")),
    );
    format!("{{ {} }}", keys.join(", "))
}

/// Up to `most` thin walls between cells of `grid` that do not hold one block.
pub fn random_walls(random: &mut Rng, grid: &Grid, most: usize) -> Vec<(Cell, Cell)> {
    let wall = |_| {
        let cell = random.choice(cells(grid))?;
        let next = plus(cell, WAYS[random.usize(..4)].1);
        let is_in_block = at(grid, cell) == at(grid, next) && at(grid, cell).is_uppercase();
        (at(grid, next) != '#' && !is_in_block).then_some((cell, next))
    };
    (0..most).filter_map(wall).collect()
}

/// Exits for some of `pieces`, and the line of the file that gives them.
pub fn random_exits(
    random: &mut Rng,
    grid: &Grid,
    pieces: &str,
    tables: usize,
) -> (Vec<Exit>, String) {
    let (mut exits, mut written) = (Vec::new(), Vec::new());
    for _ in 0..tables {
        let (side, ways) = match WAYS.get(random.usize(..5)) {
            Some(way) => (way.0, std::slice::from_ref(way)),
            None => ("all", &WAYS[..]),
        };
        let is_on_edge = |cell, way| {
            let (row, column) = plus(cell, way);
            !(0..grid.len() as isize).contains(&row)
                || !(0..grid[0].len() as isize).contains(&column)
        };
        let (is_gate, is_choosy) = (random.bool(), random.bool());
        let mut edge = cells(grid);
        edge.retain(|&cell| {
            ways.iter().any(|way| is_on_edge(cell, way.1)) && !(is_gate && random.u8(..3) == 0)
        });
        let taken = String::from_iter(pieces.chars().filter(|_| !is_choosy || random.bool()));
        if edge.is_empty() || taken.is_empty() {
            continue;
        }
        let mut keys = vec![format!("side = '{side}'")];
        keys.extend(is_gate.then(|| format!("cells = '{}'", named(&edge))));
        keys.extend(is_choosy.then(|| format!("pieces = {:?}", Vec::from_iter(taken.chars()))));
        written.push(format!("{{ {} }}", keys.join(", ")));
        exits.extend(ways.iter().map(|&(_, way)| {
            Exit {
                way,
                cells: edge
                    .iter()
                    .copied()
                    .filter(|&cell| is_on_edge(cell, way))
                    .collect(),
                pieces: taken.clone(),
            }
        }));
    }
    (exits, format!("exits = [{}]", written.join(", ")))
}

/// The pieces and the floor as two pictures, or as one with a legend.
fn pictures(start: &Grid, floor: &Grid, has_legend: bool) -> String {
    if !has_legend {
        return format!("start = '{}'\nfloor = '{}'", picture(start), picture(floor));
    }
    let mut signs = start.clone();
    for (row, column) in cells(start)
        .into_iter()
        .filter(|&cell| at(floor, cell) == '~')
    {
        let sign = &mut signs[row as usize][column as usize];
        *sign = if *sign == '.' {
            '~'
        } else {
            sign.to_ascii_uppercase()
        };
    }
    let legend = "{ '~' = '.:~', A = 'a:~', B = 'b:~', C = 'c:~', D = 'd:~' }";
    format!("start = '{}'\nlegend = {legend}", picture(&signs))
}

/// A game on 3 by 4 cells, and its file.
fn random_game(random: &mut Rng) -> (Game, String) {
    let extras = ["b.", "#.", "a.", "b."].map(|names| {
        random
            .choice(names.as_bytes())
            .map(|&name| char::from(name))
    });
    let mut names = Vec::from_iter("abcd...#".chars().chain(extras.into_iter().flatten()));
    random.shuffle(&mut names);
    let start: Grid = names.chunks(4).map(<[char]>::to_vec).collect();
    let mut open = cells(&start);
    random.shuffle(&mut open);
    let plain = |&name: &char| if name == '#' { '#' } else { '.' };
    let mut floor: Grid = start
        .iter()
        .map(|row| row.iter().map(plain).collect())
        .collect();
    for &(row, column) in &open[..4] {
        floor[row as usize][column as usize] = '~';
    }
    random.shuffle(&mut open);
    let portals = open.chunks_exact(2).take(random.usize(..3));
    let portals = portals.map(|ends| (ends[0], ends[1])).collect();
    random.shuffle(&mut open);
    let moves = Vec::from_iter((0..random.usize(1..3)).map(|_| random_rule(random, &open, false)));
    let carries = moves
        .iter()
        .any(|rule| matches!(rule.how, How::Step | How::Glide));
    let (exits, exits_line) = random_exits(random, &start, "abcd", 2 * usize::from(carries));
    let game = Game {
        portals,
        walls: random_walls(random, &start, 2),
        exits,
        rings: vec![open[..4].to_vec(), open[4..random.usize(6..8)].to_vec()],
        moves,
        then: (0..random.usize(..3))
            .map(|_| random_rule(random, &open, true))
            .collect(),
        floor,
    };
    let tables =
        |rules: &[Rule]| Vec::from_iter(rules.iter().map(|rule| table(&game, rule))).join(", ");
    let text = format!(
        "kind = 'board'\n{}\nportals = {:?}\nwalls = {:?}\n{exits_line}\nmoves = [{}]\nthen = [{}]
        state.n = {{ start = 0, one_of = [0, 1, 2] }}\ngoal_when = \"count('a') == 99\"",
        pictures(&start, &game.floor, random.bool()),
        pairs(&game.portals),
        pairs(&game.walls),
        tables(&game.moves),
        tables(&game.then),
    );
    (game, text)
}

/// The cells, and the number at the end of the position's text, if there is one.
pub fn position_of(puzzle: &Puzzle, state: &State) -> Position {
    let text = puzzle.position_text(state).replace(' ', "");
    let (rows, rest) = text.split_once(';').unwrap_or((&text, "0"));
    let grid = rows.split('/').map(|row| row.chars().collect()).collect();
    (grid, rest.trim_start_matches("n=").parse().unwrap())
}

/// Checks that a step is read back, told and shown, and makes it.
pub fn play(puzzle: &Puzzle, state: &State, (written, step): &(String, Step)) -> State {
    let (after, here) = (puzzle.after(state, step), puzzle.position_text(state));
    let blame = format!("{written} from {here} in\n{}", puzzle.file().text());
    assert_eq!(
        puzzle.follow_from(state, 0, &[written]).unwrap().end,
        after,
        "{blame}"
    );
    assert_eq!(
        puzzle.read_position(&here).as_ref().ok(),
        Some(state),
        "{blame}"
    );
    // With a lead-in, the text goes through the grammar.
    if !written.contains('~') {
        let answer = format!("The answer is: {written}.");
        let reading = puzzle.starting_at(state.clone()).read(
            &answer,
            ReadOptions::default(),
            &Meter::default(),
        );
        let reading = reading.unwrap();
        assert!(
            reading.failure.is_none() && reading.end == after,
            "{:?}: {blame}",
            reading.failure
        );
    }
    let words = puzzle.step_words(state, step);
    assert!(
        !words.get(Lang::Zh).is_empty() && !words.get(Lang::En).contains(": ;"),
        "{blame}"
    );
    let (scene, motion) = (puzzle.scene(state), puzzle.motion(state, step));
    let moves_all = ["up", "down", "left", "right"]
        .iter()
        .any(|way| written.starts_with(way));
    assert!(moves_all || scene.gesture(&motion).is_some(), "{blame}");
    after
}

#[test]
fn random_games_have_the_moves_that_a_plain_solver_finds() {
    let (mut random, mut compared, mut endless) = (Rng::with_seed(1), 0, 0);
    let mut seen = [
        ("-out", 0),
        (":", 0),
        ("R", 0),
        ("vanish", 0),
        ("choose", 0),
        ("now n", 0),
    ];
    for _ in 0..400 {
        let (game, text) = random_game(&mut random);
        let puzzle = compile(&text);
        assert_eq!(puzzle.model().validate(), Ok(()), "{text}");
        let mut state = puzzle.start().clone();
        for _ in 0..8 {
            let here = position_of(&puzzle, &state);
            let Some(expected) = game.successors(&here) else {
                let fault = puzzle.model().steps(state.values()).expect_err(&text);
                assert_eq!(fault.kind, FaultKind::Endless);
                endless += 1;
                break;
            };
            let steps = puzzle
                .steps(&state)
                .unwrap_or_else(|error| panic!("{error}\n{text}"));
            let found = steps
                .iter()
                .map(|(_, step)| position_of(&puzzle, &puzzle.after(&state, step)));
            assert_eq!(
                BTreeSet::from_iter(found),
                expected,
                "from {here:?} in\n{text}"
            );
            compared += steps.len();
            let Some(chosen) = random.choice(&steps) else {
                break;
            };
            let words = puzzle.step_words(&state, &chosen.1);
            for (place, (sign, count)) in seen.iter_mut().enumerate() {
                let told = if place < 3 {
                    &chosen.0
                } else {
                    words.get(Lang::En)
                };
                *count += usize::from(told.contains(*sign));
            }
            state = play(&puzzle, &state, chosen);
        }
    }
    assert!(compared > 5000 && endless > 5, "{compared} {endless}");
    assert!(seen.iter().all(|&(_, count)| count > 20), "{seen:?}");
}
