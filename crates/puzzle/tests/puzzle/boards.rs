//! Kind `board`: what its keys mean, its text and words, and the shape of its model.

use crate::support::{built_in, compile, story, survey, try_case, try_compile};
use fewest_model::{Op, Proof, Weight, Weights};
use fewest_puzzle::{Case, Lang, Puzzle};
use fewest_scene::{Content, Motion, Scene};

/// A board whose goal is never met.
fn board(keys: &str) -> Puzzle {
    compile(&format!("kind = 'board'\ngoal_when = 'False'\n{keys}"))
}

fn first_moves(puzzle: &Puzzle) -> String {
    let steps = puzzle.steps(puzzle.start()).unwrap();
    let mut texts: Vec<String> = steps.into_iter().map(|(text, _)| text).collect();
    texts.sort();
    texts.join(" ")
}

fn with_metric(name: &str, metric: &str) -> Puzzle {
    let case = Case {
        metric: Some(metric.to_owned()),
        ..Case::default()
    };
    try_case(&built_in(name), &case).unwrap()
}

#[test]
fn each_way_of_moving_reaches_the_cells_it_should() {
    for (keys, expected) in [
        (
            "start = 'A..x.'\nmoves = [{ how = 'slide', pieces = 'A' }]",
            "a1-b1 a1-c1",
        ),
        (
            "start = '.A..x'\nmoves = [{ how = 'glide', pieces = 'A' }]",
            "b1-a1 b1-d1",
        ),
        (
            "start = '.A..x'\nmoves = [{ how = 'glide', stop = 'piece', pieces = 'A' }]",
            "b1-d1",
        ),
        (
            "start = 'A..x'\nwalls = ['c1 d1']\nmoves = [{ how = 'glide', stop = 'piece' }]",
            "",
        ),
        ("start = 'A...'\ngrid = 'ring'\nmoves = ['glide']", ""),
        (
            "start = 'A.#.'\ngrid = 'ring'\nmoves = ['glide']",
            "a1-b1 a1-d1",
        ),
        (
            "start = 'Axx.'\nmoves = [{ how = 'jump', span = [1, 2] }]",
            "a1-d1 b1-d1",
        ),
        ("start = 'A#.'\nmoves = ['jump']", ""),
        (
            "start = 'A#.'\nmoves = [{ how = 'leap', by = [0, 2] }]",
            "a1-c1",
        ),
        (
            "start = '1 2 .'\nmoves = [{ how = 'jump', pieces = [1], over = [2] }]",
            "a1-c1",
        ),
        (
            "start = '...../...../..N..'\nmoves = [{ how = 'leap', by = [1, 2], directions = 'up' }]",
            "c3-b1 c3-d1",
        ),
        (
            "start = 'A./..'\nwalls = ['a1 b1']\nmoves = [{ how = 'step', directions = 'all' }]",
            "a1-a2 a1-b2",
        ),
        (
            "start = ' . ./. A ./ . .'\ngrid = 'hex'\nmoves = ['step']",
            "b2-a1 b2-a2 b2-a3 b2-b1 b2-b3 b2-c2",
        ),
        (
            "start = 'A./..'\ngrid = 'graph'\nlines = ['a1 b1 b2 a2 a1']\nmoves = ['step']",
            "a1-a2 a1-b1",
        ),
        (
            "start = 'AA/..'\nblocks = true\nwalls = ['a2 b2']\nmoves = ['step']",
            "",
        ),
        (
            "start = 'AA.B./.....'\nblocks = true\nmoves = [{ how = 'slide', directions = 'along' }]",
            "a1-b1",
        ),
    ] {
        assert_eq!(first_moves(&board(keys)), expected, "{keys}");
    }
}

#[test]
fn moves_that_would_share_a_text_are_numbered_by_their_results() {
    let puzzle = board("start = 'Ax.'\nmoves = ['jump', { how = 'jump', capture = true }]");
    assert_eq!(first_moves(&puzzle), "a1-c1~1 a1-c1~2");
    for (written, result) in [("a1-c1~1", ". . A"), ("A1－C1～2", ". x A")] {
        assert_eq!(
            puzzle.position_text(&puzzle.follow(&[written]).unwrap().end),
            result
        );
    }
    for written in ["a1-c1", "a1-c1~3"] {
        let failure = puzzle.follow(&[written]).unwrap().failure.unwrap();
        assert!(failure.reason.get(Lang::En).contains("a1-c1~1 to a1-c1~2"));
    }
}

#[test]
fn a_run_costs_what_its_metric_says_however_it_is_written() {
    for (metric, cost) in [("move", 3), ("line", 2), ("piece", 1)] {
        let puzzle = board(&format!(
            "start = 'A../...'\nmoves = ['step']\nmetric = '{metric}'"
        ));
        for written in ["a1-b1 b1-c1 c1-c2", "a1-b1-c1-c2", "a1-b1-c1 c1-c2"] {
            let followed = puzzle.follow(&Vec::from_iter(written.split(' '))).unwrap();
            assert!(followed.failure.is_none());
            assert_eq!(
                followed.steps.iter().map(|step| step.cost).sum::<u64>(),
                cost,
                "{metric}: {written}"
            );
        }
        let by_its_ends = puzzle.follow(&["a1-c1"]).unwrap();
        assert_eq!(by_its_ends.failure.is_none(), metric != "move");
    }
}

#[test]
fn the_goal_is_tested_only_where_a_run_ends() {
    let rules = "kind = 'board'\nstart = 'A...'\ngoal = ['.A..', '...A']\nmoves = ['step']";
    let moves = ["a1-b1", "b1-c1", "c1-d1"];
    let joined = compile(&format!("{rules}\nmetric = 'line'"))
        .follow(&moves)
        .unwrap();
    assert_eq!((joined.steps.len(), joined.failure.is_none()), (1, true));
    assert_eq!(
        compile(rules)
            .follow(&moves)
            .unwrap()
            .failure
            .unwrap()
            .index,
        1
    );
}

#[test]
fn identical_blocks_count_once_and_keep_their_names() {
    let rules = "start = 'AB/..'\nblocks = true\nmoves = ['step']";
    let puzzle = board(rules);
    assert_eq!(survey(&puzzle).unwrap().positions.len(), 6);
    let swapped = puzzle
        .follow(&["a1-a2", "b1-a1", "a2-b2", "b2-b1"])
        .unwrap()
        .end;
    assert_eq!(swapped.values(), puzzle.start().values());
    assert_eq!(puzzle.position_text(&swapped), "B A/. .");
    assert_eq!(puzzle.read_position("BA/..").unwrap(), swapped);
    let named = board(&format!(
        "{rules}\nnever = \"count('A') + count('*') != 2\""
    ));
    assert_eq!(survey(&named).unwrap().positions.len(), 12);
}

#[test]
fn a_block_out_of_its_lane_needs_a_new_model() {
    let puzzle =
        board("start = 'AA./...'\nblocks = true\nmoves = [{ how = 'step', directions = 'along' }]");
    assert!(puzzle.read_position(".../AA.").is_err());
    assert_eq!(
        first_moves(&puzzle.starting_from(".../AA.").unwrap()),
        "a2-b2"
    );
}

#[test]
fn shared_rules_may_name_a_piece_that_only_some_levels_have() {
    let pack = "kind = 'board'
        moves = [{ how = 'step', pieces = ['A', 'x'] }, { pattern = 'A x -> x A' }]
        goal_when = \"at('c1') == 'A' and count('x') < 2\"
        variants = { plain = { start = 'A..' }, full = { start = 'Ax.' } }";
    for variant in ["plain", "full"] {
        let case = Case {
            variant: Some(variant.to_owned()),
            ..Case::default()
        };
        assert_eq!(
            survey(&try_case(pack, &case).unwrap()).unwrap().shortest,
            Some(2)
        );
    }
}

#[test]
fn moves_test_what_they_write_and_write_constants_or_copies() {
    for name in [
        "english-sixteen",
        "klotski",
        "fifteen",
        "crates",
        "ice-rink",
        "knights-in-turn",
    ] {
        let puzzle = compile(&built_in(name));
        assert!(
            puzzle
                .model()
                .goals
                .iter()
                .all(|goal| goal.when().is_empty())
        );
        for rule in &puzzle.model().moves {
            assert!(rule.condition.when().is_empty());
            for effect in &rule.effects {
                assert!(rule.condition.values_of(effect.var).is_some(), "{name}");
                assert!(
                    matches!(effect.value.op(), Op::Const(_) | Op::Var(_)),
                    "{name}"
                );
            }
        }
    }
    assert_eq!(compile(&built_in("fifteen")).model().moves.len(), 48);
}

#[test]
fn well_formed_positions_are_whole_blocks_in_the_right_numbers() {
    let puzzle = board("start = 'AAB/...'\nblocks = true\nmoves = ['step']");
    let model = puzzle.model_for_levels(&Default::default()).unwrap();
    let size = model.domains[0];
    let all = (0..size.pow(6))
        .map(|code| Vec::from_iter((0..6).map(|cell| code / size.pow(cell) % size)));
    let formed = all.filter(|values| {
        model
            .well_formed
            .iter()
            .all(|form| form.eval(values) == Ok(1))
    });
    // Four places for the long block, and four cells left for the other.
    assert_eq!(formed.count(), 16);
}

#[test]
fn motions_and_goals_are_given_as_scenes() {
    let motion = |keys: &str, written: &str| {
        let puzzle = board(keys);
        let step = &puzzle.follow(&[written]).unwrap().steps[0];
        let Motion::Board {
            routes, changed, ..
        } = puzzle.motion(puzzle.start(), step)
        else {
            unreachable!()
        };
        (routes, changed)
    };
    let chain = "start = 'Ax.x.'\nmoves = [{ how = 'jump', capture = true, chain = true }]";
    assert_eq!(motion(chain, "a1-c1-e1"), (vec![vec![0, 2, 4]], vec![1, 3]));
    let push = "start = '.$@'\nmoves = [{ pattern = '@ $ . -> . @ $' }]";
    assert_eq!(
        motion(push, "c1-a1"),
        (vec![vec![2, 1], vec![1, 0]], vec![])
    );

    let [Scene::Board(goal)] = &compile(&built_in("ice-rink")).goal_scenes()[..] else {
        unreachable!()
    };
    let shown = goal
        .contents
        .iter()
        .zip(&goal.layout.cells)
        .filter(|(content, _)| **content != Content::Any);
    assert_eq!(Vec::from_iter(shown.map(|(_, cell)| &cell.name)), ["c3"]);
    assert!(
        compile(&built_in("triangle-solitaire"))
            .goal_scenes()
            .is_empty()
    );
}

#[test]
fn moves_refusals_and_proofs_are_told_in_words() {
    let scripts: &[(&str, &[&str])] = &[
        (
            "english-sixteen",
            &["a3-c3 b3-a3 d3-d4", "c3-c2", "b2-c3", "e1-c3", "right"],
        ),
        (
            "toads-and-frogs",
            &["c1-d1 b1-c1 c1-e1", "b1-d1", "c1-d1 d1-c1"],
        ),
        ("triangle-solitaire", &["a3-a1 a4-a2"]),
        ("crates", &["a1-a2 a2-a3 a3-c3 b3-b1 b2-a1", "a1-b1 b1-b3"]),
        ("ice-rink", &["a1-d1 d1-d2", "a1-a4 a5-e5"]),
        ("knights-in-turn", &["a4-b2 b4-a2", "a4-a3"]),
        ("halma-corner", &["a1-c1 a2-b2 b1-b3 b3-b4-b5 c1-c3"]),
        ("rush-hour", &["d1-e1 a4-b4", "d3-d4"]),
    ];
    let mut told = String::new();
    for (name, scripts) in scripts {
        let puzzle = compile(&built_in(name));
        told.extend(scripts.iter().map(|moves| story(&puzzle, moves)));
    }
    told += &story(&with_metric("klotski", "piece"), "a5-b5-c5 b4-b5-a5 a4-a3");
    let flips = board(
        "start = 'WB./...'\nwalls = ['a1 a2']\nnever = \"at('c2') != '.'\"\nmoves = ['step', { pattern = 'W B . -> . W W' }]",
    );
    told.extend(["a1-c1 c1-c2", "a1-a2"].map(|moves| story(&flips, moves)));

    let weights = [0, 3, 5]
        .map(|var| Weight {
            var,
            value: 1,
            weight: 1,
        })
        .to_vec();
    let colouring = Weights {
        weights,
        modulus: Some(2),
        start_total: 0,
        goal_total: 1,
    };
    let thirds = Weights {
        modulus: Some(3),
        ..colouring.clone()
    };
    for (name, proof) in [
        ("triangle-solitaire", Proof::Invariant(colouring.clone())),
        (
            "triangle-solitaire",
            Proof::Invariants(vec![colouring.clone(), colouring]),
        ),
        ("triangle-solitaire", Proof::Invariant(thirds.clone())),
        (
            "triangle-solitaire",
            Proof::Invariants(vec![
                thirds.clone(),
                Weights {
                    modulus: Some(5),
                    ..thirds
                },
            ]),
        ),
        ("eight-puzzle", Proof::Parity { blank: Some(0) }),
        ("klotski", Proof::OutOfReach { var: 13 }),
    ] {
        let words = compile(&built_in(name)).proof_words(&proof, false);
        told += &format!("{}\n{}\n\n", words.get(Lang::En), words.get(Lang::Zh));
    }
    insta::assert_snapshot!(told);
}

#[test]
fn boards_too_large_to_compile_are_refused() {
    for (side, cell, moves) in [
        (101, "'.'", "step"),
        (100, "r * 100 + c or '.'", "step"),
        (100, "c % 3 or '.'", "slide"),
    ] {
        let start = format!("{{ rows = {side}, cols = {side}, cell = \"{cell}\" }}");
        let text =
            format!("kind = 'board'\ngoal_when = 'False'\nmoves = '{moves}'\nstart = {start}");
        let for_levels = |puzzle: Puzzle| puzzle.model_for_levels(&Default::default());
        let cause = try_compile(&text)
            .and_then(for_levels)
            .unwrap_err()
            .to_string();
        assert!(
            cause.contains("limit") || cause.contains("10000 cells"),
            "{cause}"
        );
    }
}

#[test]
fn a_count_becomes_tests_on_every_board_and_is_stored_as_it_always_was() {
    let goals = |name: &str| {
        let puzzle = compile(&format!(
            "kind = 'board'\nstart = 'aa..'\nmoves = [{{ how = 'step'{name} }}]\n\
             goal_when = \"sum(at(0, c) == 'a' for c in [2, 3]) == 2\""
        ));
        let stored = puzzle.stored_form(&Default::default()).unwrap();
        [puzzle, stored].map(|it| it.model().goals[0].when().len())
    };
    assert_eq!(goals(""), [0, 1]);
    assert_eq!(goals(", name = 'walk'"), [0, 0]);
}
