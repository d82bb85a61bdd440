//! `const`, `define` and the other keys that shorten a file, against solvers written for one puzzle.

use crate::support::{built_in, compile, story, survey, try_case};
use fewest_puzzle::{Case, Lang, Puzzle};
use fewest_scene::{Motion, Scene, Spot};
use std::collections::{BTreeSet, HashSet};
use std::hash::Hash;

/// The first distance at which a goal is met, by breadth-first search.
fn distance<S: Clone + Eq + Hash>(
    starts: Vec<S>,
    next: impl Fn(&S) -> Vec<S>,
    is_goal: impl Fn(&S) -> bool,
) -> u64 {
    let (mut reached, mut layer) = (HashSet::<S>::from_iter(starts.clone()), starts);
    for depth in 0.. {
        if layer.iter().any(&is_goal) {
            return depth;
        }
        layer = layer
            .iter()
            .flat_map(&next)
            .filter(|state| reached.insert(state.clone()))
            .collect();
        assert!(!layer.is_empty());
    }
    unreachable!()
}

fn successors(puzzle: &Puzzle, position: &str) -> BTreeSet<String> {
    let state = puzzle.read_position(position).unwrap();
    let steps = puzzle.steps(&state).unwrap().into_iter();
    steps
        .map(|(_, step)| puzzle.position_text(&puzzle.after(&state, &step)))
        .collect()
}

#[test]
fn theseus_moves_as_in_a_plain_maze() {
    type Cell = (i32, i32);
    const WALLS: [(Cell, Cell); 6] = [
        ((0, 1), (1, 1)),
        ((0, 2), (1, 2)),
        ((1, 1), (1, 2)),
        ((1, 2), (1, 3)),
        ((2, 1), (2, 2)),
        ((2, 2), (3, 2)),
    ];
    let step = |from: Cell, (down, right): Cell| {
        let to = (from.0 + down, from.1 + right);
        let is_inside = (0..4).contains(&to.0) && (0..4).contains(&to.1);
        (is_inside && !WALLS.contains(&(from.min(to), from.max(to)))).then_some(to)
    };
    let chase = |beast: Cell, hero: Cell| {
        let sideways = step(beast, (0, (hero.1 - beast.1).signum())).filter(|&to| to != beast);
        sideways
            .or(step(beast, ((hero.0 - beast.0).signum(), 0)))
            .unwrap_or(beast)
    };
    let next = |&(hero, beast): &(Cell, Cell)| {
        let heroes = [(-1, 0), (1, 0), (0, -1), (0, 1), (0, 0)]
            .into_iter()
            .filter_map(|way| step(hero, way));
        let pairs = heroes.map(|hero| (hero, chase(chase(beast, hero), hero)));
        Vec::from_iter(pairs.filter(|&pair| pair.0 != pair.1 && pair != (hero, beast)))
    };
    let text = |&(hero, beast): &(Cell, Cell)| {
        format!("t={},{} m={},{}", hero.0, hero.1, beast.0, beast.1)
    };
    let puzzle = compile(&built_in("theseus"));
    let pairs = (0..256).map(|code| ((code / 64, code / 16 % 4), (code / 4 % 4, code % 4)));
    for pair in pairs.filter(|pair| pair.0 != pair.1) {
        assert_eq!(
            successors(&puzzle, &text(&pair)),
            next(&pair).iter().map(text).collect()
        );
    }
    let shortest = distance(vec![((1, 0), (0, 1))], next, |pair| pair.0 == (0, 3));
    assert_eq!(survey(&puzzle).unwrap().shortest, Some(shortest));
}

#[test]
fn inglenook_moves_as_on_plain_tracks() {
    // The engine's wagons from its free end, then each siding from the points.
    type Yard = [Vec<u8>; 4];
    let next = |yard: &Yard| {
        let mut all = Vec::new();
        for (siding, room) in [(1, 5), (2, 3), (3, 3)] {
            let line = Vec::from_iter(yard[0].iter().rev().chain(&yard[siding]).copied());
            for kept in (line.len().saturating_sub(room)..=line.len().min(3))
                .filter(|&kept| kept != yard[0].len())
            {
                let mut after = yard.clone();
                (after[0], after[siding]) = (
                    line[..kept].iter().rev().copied().collect(),
                    line[kept..].to_vec(),
                );
                all.push(after);
            }
        }
        all
    };
    let text = |yard: &Yard| {
        let padded = |track: &Vec<u8>, length| {
            Vec::from_iter((0..length).map(|at| track.get(at).unwrap_or(&0).to_string())).join(",")
        };
        format!(
            "engine={} yard={}",
            padded(&yard[0], 3),
            Vec::from_iter(yard[1..].iter().map(|track| padded(track, 5))).join(",")
        )
    };
    let start: Yard = [vec![], vec![3, 6, 1, 5, 6], vec![2, 6, 4], vec![]];
    let puzzle = compile(&built_in("inglenook"));
    let (mut yard, mut random) = (start.clone(), fastrand::Rng::with_seed(1));
    assert_eq!(puzzle.position_text(puzzle.start()), text(&start));
    for _ in 0..500 {
        assert_eq!(
            successors(&puzzle, &text(&yard)),
            next(&yard).iter().map(text).collect()
        );
        yard = random.choice(next(&yard)).unwrap();
    }
    // Every move can be undone, so the search can go out from both ends.
    let mut near = HashSet::from([start]);
    for _ in 0..6 {
        near.extend(Vec::from_iter(near.iter().flat_map(next)));
    }
    let spare = (0..=3).flat_map(|a| (0..=3 - a).map(move |b| (a, b, 3 - a - b)));
    let goals = spare.map(|(a, b, c)| [vec![6; a], vec![1, 2, 3, 4, 5], vec![6; b], vec![6; c]]);
    let shortest = 6 + distance(goals.collect(), next, |yard| near.contains(yard));
    let claimed = puzzle.file().claims().unwrap()[0].shortest;
    assert_eq!(claimed, Some(fewest_puzzle::Shortest::Cost(shortest)));
}

#[test]
fn every_kind_sees_constants_and_definitions() {
    for (keys, shortest) in [
        (
            "kind = 'jugs'\ncapacity = 'sizes'\ntap = true\ndrain = true\nconst = { sizes = [5, 3] }\ndefine = { 'has(x)' = 'x in jugs' }\ngoal_when = 'has(4)'",
            6,
        ),
        (
            "kind = 'stacks'\nstart = [[2, 1], [], []]\ngoal = [[], [], [2, 1]]\ndefine = { fits = 'height == 0 or piece < top' }\nallow = 'fits'",
            3,
        ),
        (
            "kind = 'river'\ntravellers = { a = { weight = 2 }, b = { weight = 1 }, c = { weight = 1 } }\nboat = { seats = 2 }\ndefine = { load = 'sum(weight)' }\nnever_aboard = 'load > 2'",
            5,
        ),
        (
            "kind = 'board'\nstart = 'AB.'\nblocks = true\nmoves = ['step']\nconst = { hero = 'B' }\ndefine = { 'floor(x)' = 'x // 2' }\ngoal_when = 'at(0, floor(5)) == hero'",
            1,
        ),
        (
            "kind = 'board'\nconst = { map = ['S.', '..'] }\nstart = { rows = 2, cols = 2, cell = 'map[r][c]' }\nmoves = ['step']\ndefine = { gaps = \"count('.')\" }\ngoal_when = \"gaps == 3 and at('b2') == 'S'\"",
            2,
        ),
    ] {
        assert_eq!(
            survey(&compile(keys)).unwrap().shortest,
            Some(shortest),
            "{keys}"
        );
    }
}

#[test]
fn long_chains_of_definitions_are_refused_without_a_crash() {
    let nested = |inner: String| format!("{}{inner}{}", "abs(".repeat(60), ")".repeat(60));
    let doubled = |inner: String| format!("{inner} + {inner}");
    for (count, wrap) in [
        (30, nested as fn(String) -> String),
        (30, doubled),
        (5000, |inner| inner),
    ] {
        let line = |n| format!("d{n} = '{}'\n", wrap(format!("d{}", n + 1)));
        let lines: String = (0..count).map(line).collect();
        let text = format!(
            "kind = 'jugs'\ncapacity = [1]\ngoal_when = 'd0'\n[define]\n{lines}d{count} = 'len(jugs)'"
        );
        assert!(try_case(&text, &Case::default()).is_err());
    }
}

#[test]
fn any_number_of_pieces_is_taken_in_order() {
    let text = "kind = 'stacks'\ntake = 'any'\nstart = [[1, 2, 3], [], []]\ngoal = [[], [2, 3, 1], []]\nallow = 'amount < 3'";
    assert_eq!(survey(&compile(text)).unwrap().shortest, Some(2));
    let told = story(&compile(text), "A>2>C A>2>B");
    assert!(
        told.contains("move 2 3 from A to C") && told.contains("A has only 1"),
        "{told}"
    );
}

#[test]
fn a_pancake_is_clicked_to_flip_the_pile_down_to_it() {
    let puzzle = compile(&built_in("pancakes"));
    let scene = puzzle.scene(puzzle.start());
    assert!(matches!(&scene, Scene::Variables(all) if all[0].shape == Some((6, 1))));
    for (text, step) in puzzle.steps(puzzle.start()).unwrap() {
        let motion: Motion = puzzle.motion(puzzle.start(), &step);
        let flipped: usize = text.strip_prefix("flip_").unwrap().parse().unwrap();
        assert_eq!(
            scene.gesture(&motion).unwrap().take,
            [Spot::Place(flipped - 1)]
        );
    }
}

#[test]
fn moves_of_rules_are_left_out_by_their_stem_or_their_whole_name() {
    let moves = |name: &str| {
        let case = Case {
            without: vec![name.to_owned()],
            ..Case::default()
        };
        let puzzle = try_case(&built_in("pancakes"), &case)?;
        Ok::<_, fewest_puzzle::Error>(puzzle.steps(puzzle.start())?.len())
    };
    assert_eq!(
        ["flip", "flip {k}", "flip 3", "flip_3"].map(|name| moves(name).unwrap()),
        [0, 0, 4, 4]
    );
    assert_eq!(
        moves("flop").unwrap_err().advice().unwrap().get(Lang::En),
        "did you mean `flip`?"
    );
}

#[test]
fn every_built_in_puzzle_has_its_title_and_rules_in_both_languages() {
    for text in crate::support::catalogue() {
        let file = fewest_puzzle::PuzzleFile::parse("built-in.toml", text.as_bytes()).unwrap();
        let variant = file
            .variants()
            .next()
            .filter(|_| !file.is_complete())
            .map(str::to_owned);
        let puzzle = file
            .compile(&Case {
                variant,
                ..Case::default()
            })
            .unwrap();
        for words in [Puzzle::name_in, Puzzle::about_in] {
            let (en, zh) = (
                words(&puzzle, Lang::En).unwrap(),
                words(&puzzle, Lang::Zh).unwrap(),
            );
            assert!(en != zh && !zh.is_ascii(), "{en}");
        }
    }
}
