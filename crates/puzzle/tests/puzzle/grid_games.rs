//! Floors, consequences, portals and the other keys of grid games.

use crate::support::{compile, story, survey, try_case};
use fewest_model::Op;
use fewest_puzzle::{Case, Lang, Puzzle};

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

fn worked(variant: &str) -> Puzzle {
    let case = Case {
        variant: Some(variant.to_owned()),
        ..Case::default()
    };
    try_case(include_str!("packs/grid-games.toml"), &case).unwrap()
}

#[test]
fn exits_regions_and_cycles_are_told_as_players_say_them() {
    let scripts: &[(&str, &[&str])] = &[
        (
            "gates",
            &[
                "a1-b1-c1 a2-a1 c3-b3-a3-a2 d1-d2-d3-c3-b3-out c1-out",
                "a1-out",
                "a4-out",
            ],
        ),
        ("car-park", &["e5-out b5-a5-out b2-out", "d2-out", "a3-out"]),
        ("flood-from-the-corner", &["g b b", "purple"]),
        ("flood-anywhere", &["a1:g b1:r b2:r", "a1:r"]),
        ("tapped-jewels", &["b4 a1", "d1"]),
        ("match-three", &["b4-c4 a5-a4"]),
        ("rings", &["L' R R'"]),
        ("switch", &["a1-b1 b1-c1 c1-c2 c2-c1 c1-c2 c2-d2"]),
    ];
    let mut told = String::new();
    for (variant, scripts) in scripts {
        let puzzle = worked(variant);
        told.extend(scripts.iter().map(|moves| story(&puzzle, moves)));
    }
    let counter = board(
        "start = '@..'\ngoal_when = 'n == 9'\nstate.n = { start = 0, one_of = [0, 1, 2] }
        moves = [{ how = 'step', set = { n = 'n + 1' } }, { name = 'rest', pattern = '@ -> @', set = { n = 0 } }]",
    );
    told.extend(["a1-b1 b1-c1 c1-b1", "a1-b1 b1 b1"].map(|moves| story(&counter, moves)));
    let paint = board(
        "start = '@*...'\ngoal_when = 'False'\nmoves = [{ pattern = '@ .|* .|* .|* .|* -> * * * * @' }]",
    );
    told += &story(&paint, "a1-e1 a1-e1");
    insta::assert_snapshot!(told);
}

#[test]
fn exits_and_switches_are_only_tests_and_constants() {
    for variant in ["gates", "car-park", "switch"] {
        for rule in &worked(variant).model().moves {
            let is_plain = rule
                .effects
                .iter()
                .all(|effect| matches!(effect.value.op(), Op::Const(_)));
            assert!(is_plain && rule.condition.when().is_empty(), "{rule:?}");
        }
    }
}

#[test]
fn a_goal_keeps_what_it_says_of_variables() {
    let puzzle = board(
        "start = '@.'\nstate.p = { start = [0, 0], one_of = [0, 1] }\nstate.n = { start = 0, one_of = 'range(9)' }
        moves = [{ how = 'step', set = { n = 'n + 1', 'p[0]' = 'n > 3' } }]
        goal = '.@'\ngoal_when = 'sum(x == 1 for x in p) == 1 and n > 5'",
    );
    assert_eq!(survey(&puzzle).unwrap().shortest, Some(7));
}

#[test]
fn a_position_has_its_turn_and_its_variables_or_else_those_of_the_start() {
    let puzzle = board(
        "start = 'a.b'\nturns = [['a'], ['b']]\nmoves = ['step']\ngoal = 'ab.'\nstate.n = { start = 1, one_of = [0, 1] }",
    );
    let read = |text| puzzle.position_text(&puzzle.read_position(text).unwrap());
    assert_eq!(read(".ab"), ". a b; 1; n=1");
    assert_eq!(read(".ab；n＝0"), ". a b; 1; n=0");
    assert_eq!(read(".ab; n=0; 2"), ". a b; 2; n=0");
}

#[test]
fn a_guide_may_name_a_block_and_changes_no_count() {
    let keys = "blocks = true\nstart = 'AB..'\nmoves = ['step']\ngoal_when = \"count('*') == 9\"";
    let guided = board(&format!(
        "{keys}\nguide = \"(at('a1') == 'A') + 2 * count('B')\""
    ));
    let (model, plain) = (guided.model(), board(keys));
    assert_eq!(model.guide.as_ref().unwrap().eval(&model.start), Ok(5));
    assert_eq!(
        (&model.moves, &model.goals),
        (&plain.model().moves, &plain.model().goals)
    );
}

#[test]
fn a_files_own_names_win_over_empty_and_regions() {
    let spelled =
        board("start = 'ytpme'\ngoal = 'empty'\nmoves = [{ pattern = '{a} {b} -> {b} {a}' }]");
    assert_eq!(survey(&spelled).unwrap().shortest, Some(10));
    let defined = board(
        "start = 'a..'\nmoves = ['step']\ndefine = { 'regions(x)' = 'at(x)' }\ngoal_when = \"regions('c1') == 'a'\"",
    );
    assert_eq!(survey(&defined).unwrap().shortest, Some(2));
}

#[test]
fn a_piece_that_no_exit_takes_is_named_beside_the_verdict() {
    let puzzle = board(
        "start = 'ab'\nmoves = ['step']\ngoal = 'empty'\nexits = [{ side = 'up', pieces = ['a'] }]",
    );
    assert_eq!(survey(&puzzle).unwrap().shortest, None);
    assert!(puzzle.doubts(|_| None)[0].get(Lang::En).contains("`b`"));
}

#[test]
fn new_walls_keep_the_floor_of_a_legend() {
    let puzzle = board(
        "start = '+.$./....'\nlegend = { '+' = '@:o' }\nmoves = ['step']\ngoal_when = \"count('$', 'o') == 1\"
        from = '$.@./....'",
    );
    let plan = puzzle.wall_plan().unwrap();
    let walled = puzzle.with_walls(&plan, &[0], &Default::default()).unwrap();
    assert_eq!(walled.position_text(walled.start()), "$ # @ ./. . . .");
    assert_eq!(survey(&walled).unwrap().shortest, Some(0));
}
