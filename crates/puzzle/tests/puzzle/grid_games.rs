//! Floors, consequences, portals and the other keys of grid games.

use crate::grid_oracle::{CYCLE, Game, Grid, How, Rule, TOGGLE_SHAPE, WAYS, When, at, cells, plus};
use crate::support::{compile, story, survey, try_case};
use fastrand::Rng;
use fewest_model::FaultKind;
use fewest_puzzle::{Case, Puzzle, State};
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

const WHENS: &[When] = &[
    (
        "floor(ahead) != '~' or direction == 'right'",
        |game, _, cell, way| at(&game.floor, plus(cell, way)) != '~' || way == (0, 1),
    ),
    ("count('b', '~') == 0", |game, grid, _, _| {
        cells(grid)
            .iter()
            .all(|&cell| (at(grid, cell), at(&game.floor, cell)) != ('b', '~'))
    }),
    (
        "at(source) == 'a' or at(ahead) == '#'",
        |_, grid, cell, way| at(grid, cell) == 'a' || at(grid, plus(cell, way)) == '#',
    ),
    ("count('c') < 2", |_, grid, _, _| {
        grid.concat().iter().filter(|&&name| name == 'c').count() < 2
    }),
];

fn random_rule(random: &mut Rng, is_consequence: bool) -> Rule {
    let how = match random.u8(..if is_consequence { 6 } else { 10 }) {
        0 | 6 => How::Step,
        7 => How::Glide,
        8 => How::Toggle,
        9 => How::Shift,
        _ => How::Pattern(random.choice(PATTERNS).unwrap()),
    };
    let carries = matches!(how, How::Step | How::Glide);
    let together = carries && !is_consequence && random.bool();
    let has_source = !together && !matches!(how, How::Toggle | How::Shift);
    let ways = match random.u8(..4) {
        0 | 1 if is_consequence => Vec::new(),
        2 if how != How::Toggle => vec![WAYS[random.usize(..4)]],
        _ => WAYS.to_vec(),
    };
    let when = WHENS[random.usize(..WHENS.len())];
    Rule {
        how,
        pieces: random.choice(["a", "ab", "abcd"]).unwrap(),
        ways,
        together,
        mirror: matches!(how, How::Pattern(_)) && random.bool(),
        leaves: (carries && !together && random.u8(..4) == 0).then_some('c'),
        when: Some(when)
            .filter(|when| random.u8(..3) == 0 && (has_source || when.0.starts_with("count"))),
    }
}

fn table(rule: &Rule) -> String {
    let quoted = |names: &mut dyn Iterator<Item = char>| format!("{:?}", Vec::from_iter(names));
    let mut keys = vec![match rule.how {
        How::Step => format!(
            "how = 'step', pieces = {}",
            quoted(&mut rule.pieces.chars())
        ),
        How::Glide => format!(
            "how = 'glide', pieces = {}",
            quoted(&mut rule.pieces.chars())
        ),
        How::Toggle => format!("how = 'toggle', shape = '{TOGGLE_SHAPE}', cycle = {CYCLE:?}"),
        How::Shift => "how = 'shift'".to_owned(),
        How::Pattern(text) => format!("pattern = '{text}', mirror = {}", rule.mirror),
    }];
    match &rule.ways[..] {
        [] => keys.push("directions = ['same']".to_owned()),
        [(name, _)] => keys.push(format!("directions = ['{name}']")),
        _ => {}
    }
    keys.extend(rule.together.then(|| "together = true".to_owned()));
    keys.extend(rule.leaves.map(|name| format!("leaves = '{name}'")));
    keys.extend(rule.when.map(|(text, _)| format!("when = {text:?}")));
    format!("{{ {} }}", keys.join(", "))
}

/// A game on 3 by 4 cells, and its file.
fn random_game(random: &mut Rng) -> (Game, String) {
    let mut names: Vec<char> = "abcd.....#"
        .chars()
        .chain([
            random.choice(['b', '.']).unwrap(),
            random.choice(['#', '.']).unwrap(),
        ])
        .collect();
    random.shuffle(&mut names);
    let start: Grid = names.chunks(4).map(<[char]>::to_vec).collect();
    let mut open = cells(&start);
    random.shuffle(&mut open);
    let mut floor: Grid = start
        .iter()
        .map(|row| {
            row.iter()
                .map(|&name| if name == '#' { '#' } else { '.' })
                .collect()
        })
        .collect();
    for &(row, column) in &open[..4] {
        floor[row as usize][column as usize] = '~';
    }
    random.shuffle(&mut open);
    let game = Game {
        portals: open
            .chunks_exact(2)
            .take(random.usize(..3))
            .map(|ends| (ends[0], ends[1]))
            .collect(),
        moves: (0..random.usize(1..3))
            .map(|_| random_rule(random, false))
            .collect(),
        then: (0..random.usize(..3))
            .map(|_| random_rule(random, true))
            .collect(),
        floor,
    };
    let picture = |grid: &Grid| Vec::from_iter(grid.iter().map(String::from_iter)).join("/");
    let tables = |rules: &[Rule]| Vec::from_iter(rules.iter().map(table)).join(", ");
    let name =
        |(row, column): (isize, isize)| format!("{}{}", char::from(b'a' + column as u8), row + 1);
    let portals = Vec::from_iter(
        game.portals
            .iter()
            .map(|&(a, b)| format!("{} {}", name(a), name(b))),
    );
    let text = format!(
        "kind = 'board'\nstart = '{}'\nfloor = '{}'\nportals = {portals:?}\nmoves = [{}]\nthen = [{}]\ngoal_when = \"count('a') == 99\"",
        picture(&start),
        picture(&game.floor),
        tables(&game.moves),
        tables(&game.then),
    );
    (game, text)
}

fn grid_of(puzzle: &Puzzle, state: &State) -> Grid {
    let text = puzzle.position_text(state).replace(' ', "");
    text.split('/').map(|row| row.chars().collect()).collect()
}

#[test]
fn random_games_have_the_moves_that_a_plain_solver_finds() {
    let (mut random, mut compared, mut endless) = (Rng::with_seed(1), 0, 0);
    for _ in 0..400 {
        let (game, text) = random_game(&mut random);
        let puzzle = compile(&text);
        assert_eq!(puzzle.model().validate(), Ok(()), "{text}");
        let mut state = puzzle.start().clone();
        for _ in 0..12 {
            let grid = grid_of(&puzzle, &state);
            let Some(expected) = game.successors(&grid) else {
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
                .map(|(_, step)| grid_of(&puzzle, &puzzle.after(&state, step)));
            assert_eq!(
                BTreeSet::from_iter(found),
                expected,
                "from {grid:?} in\n{text}"
            );
            compared += steps.len();
            let Some((written, step)) = random.choice(&steps) else {
                break;
            };
            let followed = puzzle.follow_from(&state, 0, &[written]).unwrap();
            assert_eq!(
                followed.end.values(),
                step.to,
                "{written} from {grid:?} in\n{text}"
            );
            assert!(
                !puzzle
                    .step_words(&state, step)
                    .get(fewest_puzzle::Lang::Zh)
                    .is_empty()
            );
            assert!(
                puzzle
                    .scene(&state)
                    .gesture(&puzzle.motion(&state, step))
                    .is_some()
            );
            state = puzzle.after(&state, step);
        }
    }
    assert!(
        compared > 5000 && endless > 10,
        "{compared} moves, {endless} endless"
    );
}

fn board(keys: &str) -> Puzzle {
    compile(&format!("kind = 'board'\n{keys}"))
}

#[test]
fn a_goal_on_counts_compiles_to_the_tests_of_the_picture() {
    let level = "start = '@.../.$$./....'\nmoves = [{ how = 'step', pieces = ['@'] }, { pattern = '@ $ . -> . @ $' }]";
    let drawn = board(&format!("{level}\ngoal = '???$/????/$???'"));
    for goal in [
        "count('$', 'o') == 2",
        "count('$', 'o') >= 2",
        "count('$') == count('$', 'o')",
        "count('$', '.') == 0",
        "count('.', 'o') + count('@', 'o') == 0",
    ] {
        let counted = board(&format!(
            "{level}\nfloor = '...o/..../o...'\ngoal_when = {goal:?}"
        ));
        assert_eq!(counted.model(), drawn.model(), "{goal}");
    }
}

#[test]
fn goals_that_rely_on_the_number_of_pieces_hold_just_where_they_did() {
    let level = "start = '@.../.$$./....'\nfloor = '...o/...o/o...'\nmoves = [{ how = 'step' }]";
    for goal in [
        "count('$', 'o') == 2",
        "count('$', 'o') == 1",
        "count('.', 'o') != 0",
        "count('$', '.') < 1 and at('a1') == '.'",
    ] {
        let lowered = board(&format!("{level}\ngoal_when = {goal:?}"));
        let opaque = board(&format!(
            "{level}\ngoal_when = {:?}",
            goal.replace("count", "2 * count")
                .replace("== 2", "== 4")
                .replace("== 1", "== 2")
        ));
        for position in survey(&lowered).unwrap().positions {
            assert_eq!(
                lowered.model().is_goal(&position),
                opaque.model().is_goal(&position),
                "{goal}"
            );
        }
    }
    let pinned = board(&format!("{level}\ngoal_when = \"count('$', 'o') == 2\""));
    assert!(pinned.read_position("@.../.$../....").is_err());
    assert_eq!(
        survey(&pinned.starting_from("@.../.$../....").unwrap())
            .unwrap()
            .shortest,
        None
    );
}

#[test]
fn a_word_that_names_a_piece_is_that_piece_whatever_its_signs() {
    let puzzle = board(
        "start = 'a|b $+ x:y .'\ngoal = '. a|b c:d $+'\nmoves = [{ pattern = 'x:y . -> . c:d' }, { pattern = 'a|b $+ . c:d -> . a|b c:d $+' }]",
    );
    assert_eq!(survey(&puzzle).unwrap().shortest, Some(2));
    let hidden = board(
        "params = { source = 1, floor = 2 }\nstart = 'a..'\ngoal = '..a'\nmoves = [{ how = 'step', when = 'source < floor' }]",
    );
    assert_eq!(survey(&hidden).unwrap().shortest, Some(2));
}

#[test]
fn shared_rules_may_name_what_only_other_levels_have() {
    let pack = "kind = 'board'\nmoves = [{ how = 'step', pieces = ['@'], when = \"floor(ahead) != 'G'\" }, { pattern = '@ k|$ -> . @' }]\nthen = [{ pattern = '@:~ . -> . @', directions = ['same'] }]\ngoal = '??@'\n[variants.bare]\nstart = '@..'\n[variants.full]\nstart = '@k$'\nfloor = 'G~.'\n";
    for variant in ["bare", "full"] {
        let case = Case {
            variant: Some(variant.into()),
            ..Case::default()
        };
        assert_eq!(
            survey(&try_case(pack, &case).unwrap()).unwrap().shortest,
            Some(2)
        );
    }
}

#[test]
fn moves_and_their_consequences_are_told_by_name() {
    let stories = [
        (
            "start = '@$...#.'\nfloor = '..~~...'\nportals = ['e1 g1']\ngoal_when = \"at('a1') == '$'\"\nmoves = [{ name = { en = 'push', zh = '推' }, pattern = '@ $+ . -> . @ $+' }, { how = 'step', pieces = ['@'], when = \"floor(ahead) != '~'\" }]\nthen = [{ name = 'ice', pattern = '{a}:~ . -> . {a}', directions = ['same'] }]",
            "a1-c1 b1-c1",
        ),
        (
            "start = 'o./..'\ngoal = '../..'\nmoves = [{ how = 'toggle', shape = 'xxx', cycle = ['.', 'o'] }]",
            "A2 up",
        ),
        (
            "start = 'ab/cc'\ngoal = 'cc/ab'\nmoves = ['shift']",
            "1-left 2-left",
        ),
        (
            "start = 'g.b./....'\nfloor = '..o./....'\ngoal_when = \"count('b') == 0\"\nmoves = [{ how = 'glide', together = true }]\nthen = [{ pattern = 'g:o -> .' }, { pattern = 'b:o -> .' }]",
            "right right",
        ),
    ];
    let told = stories.map(|(keys, moves)| story(&board(keys), moves));
    insta::assert_snapshot!(told.concat());
}
