//! River, stacks, jugs and rules: their answers, their text, their words and their models' shapes.

use crate::support::{built_in, compile, packs, story, survey, try_case};
use fewest_model::Op;
use fewest_puzzle::{Case, Lang, Puzzle, Shortest, State};
use fewest_scene::{Scene, Stack};

#[test]
fn answers_agree_with_an_independent_solver() {
    let mut checked = 0;
    for pack in packs() {
        for claim in pack.claims().unwrap() {
            let found = survey(&pack.compile(&claim.case).unwrap()).unwrap();
            let shortest = found.shortest.map_or(Shortest::Unsolvable, Shortest::Cost);
            let solutions = found.shortest.map(|_| found.solutions.to_string());
            let positions = found.positions.len().to_string();
            assert_eq!(
                (Some(shortest), solutions, Some(positions)),
                (claim.shortest, claim.solutions, claim.positions),
                "{:?}",
                claim.case.variant
            );
            checked += 1;
        }
    }
    assert!(checked >= 30);
}

/// In a sort game, where a new level must also have its tubes filled as the start has.
fn tube_heights(puzzle: &Puzzle, state: &State) -> Option<Vec<usize>> {
    let Scene::Stacks(scene) = puzzle.scene(state) else {
        return None;
    };
    let height = |stack: &Stack| stack.capacity.and(stack.pieces.as_ref().map(Vec::len));
    let heights: Vec<usize> = scene.stacks.iter().map(height).collect::<Option<_>>()?;
    (heights.iter().sum::<usize>() > scene.pieces.len()).then_some(heights)
}

#[test]
fn positions_and_moves_read_back_and_are_well_formed() {
    for pack in packs() {
        for claim in pack.claims().unwrap() {
            let puzzle = pack.compile(&claim.case).unwrap();
            let positions = survey(&puzzle).unwrap().positions;
            let well_formed = puzzle
                .model_for_levels(&Default::default())
                .unwrap()
                .well_formed;
            for values in positions.iter().step_by(positions.len().div_ceil(6)) {
                let state = puzzle.state(values);
                let text = puzzle.position_text(&state);
                assert_eq!(puzzle.read_position(&text).unwrap(), state, "{text}");
                // A new level of a board has the variables of the start.
                let rows = text
                    .rsplit_once("; ")
                    .filter(|(_, rest)| rest.contains('='));
                let level = rows.map_or(state.clone(), |(rows, _)| {
                    puzzle.read_position(rows).unwrap()
                });
                let mut forms = well_formed.iter();
                assert!(
                    forms.all(|form| form.eval(level.values()) == Ok(1))
                        || tube_heights(&puzzle, &state) != tube_heights(&puzzle, puzzle.start()),
                    "{text}"
                );
                let anew = puzzle.starting_from(&text).unwrap();
                assert_eq!(anew.position_text(anew.start()), text);
                if anew.model().is_goal(anew.start().values()).unwrap() {
                    continue;
                }
                for (written, step) in puzzle.steps(&state).unwrap() {
                    let end = anew.follow(&[&written]).unwrap().end;
                    let after = puzzle.position_text(&puzzle.after(&state, &step));
                    assert_eq!(anew.position_text(&end), after, "{written} from {text}");
                }
            }
        }
    }
}

#[test]
fn moves_and_refusals_are_told_in_the_puzzles_own_words() {
    let dial = r#"kind = "rules"
        state = { x = { start = 0, one_of = "range(3)" } }
        moves = [
          { name = "add {k}", for = { k = [1, 3] }, set = { x = "x + k" } },
          { name = "reset", when = "x == 2", set = { x = 0 } },
        ]
        never = ["x == 2"]
        goal_when = "x == 2""#;
    let scripts: &[(&str, &[&str])] = &[
        (
            "ferry",
            &["farmer+chicken farmer chicken+farmer", "farmer+dog", "dog"],
        ),
        (
            "ferry",
            &["farmer+dog+rice", "farmer+chiken", "farmer>near"],
        ),
        ("ferry-zh", &["人＋鸡 人 人+米 人", "鸡"]),
        (
            "missionaries",
            &[
                "2xcannibal cannibal missionary+cannibal",
                "2xcannibal 3xcannibal",
            ],
        ),
        ("crossing-the-stream", &["parent+boy"]),
        ("hanoi", &["A>C a>b B>C", "B>C", "A>D", "A>A", "AC"]),
        ("water-sort", &["A>D B>E B>D A>C"]),
        ("decanting", &["A>B B>C A>C", "tap>B", "B>A"]),
        ("four-from-the-tap", &["tap>A A>B B>drain tap>drain"]),
        ("pancakes", &["flip_3 flip_7"]),
    ];
    let mut told = String::new();
    for (name, scripts) in scripts {
        let puzzle = compile(&built_in(name));
        told.extend(scripts.iter().map(|moves| story(&puzzle, moves)));
    }
    told.extend(["add_3", "reset", "add_1 add_1"].map(|moves| story(&compile(dial), moves)));
    let variant = Some("by-the-island".to_owned());
    let case = Case {
        variant,
        ..Case::default()
    };
    let islands = try_case(&built_in("jealous-couples"), &case).unwrap();
    told.extend(["wife1+wife2>island wife1>near wife1>far", "wife1"].map(|m| story(&islands, m)));
    insta::assert_snapshot!(told);
}

#[test]
fn names_with_spaces_are_written_with_underscores() {
    let puzzle = compile(
        r#"kind = "river"
        banks = ["home side", "far side", "isle"]
        travellers = ["old man", "big dog"]
        boat = { seats = 2, rowers = ["old man"] }
        never = ["big_dog and not old_man"]"#,
    );
    let steps = puzzle.steps(puzzle.start()).unwrap();
    let texts: Vec<&str> = steps.iter().map(|(text, _)| &**text).collect();
    assert_eq!(texts, ["old_man+big_dog>far_side", "old_man+big_dog>isle"]);
    let words = puzzle.step_words(puzzle.start(), &steps[0].1);
    let en = "old man and big dog go from home side to far side";
    assert_eq!(words.get(Lang::En), en);
}

#[test]
fn moves_are_tests_with_constants_copies_and_effects_of_one_variable() {
    let names = ["ferry", "hanoi", "missionaries", "decanting", "pancakes"];
    for name in names
        .iter()
        .chain(&["lights-out", "water-sort", "ball-sort"])
    {
        for rule in &compile(&built_in(name)).model().moves {
            assert!(rule.condition.when().is_empty(), "{name}: {rule:?}");
            let mut values = rule.effects.iter().map(|effect| &effect.value);
            assert!(values.all(|value| value.vars().len() <= 1), "{name}");
        }
    }
    let pancakes = compile(&built_in("pancakes"));
    let flip_three = &pancakes.model().moves[1].effects;
    let copies: Vec<_> = flip_three.iter().map(|e| (e.var, e.value.op())).collect();
    assert_eq!(copies, [(0, &Op::Var(2)), (2, &Op::Var(0))]);
}

#[test]
fn a_forced_order_is_derived_from_the_rules_and_the_start() {
    let domains = |from: Option<&str>| {
        let case = Case {
            params: vec![("n".to_owned(), 3)],
            from: from.map(str::to_owned),
            ..Case::default()
        };
        let puzzle = try_case(&built_in("hanoi"), &case).unwrap();
        puzzle.model().domains.clone()
    };
    assert_eq!(domains(None), [3; 3]);
    assert_eq!(domains(Some("3 | 2 1 |")), [3; 3]);
    assert_eq!(domains(Some("3 | 1 2 |")), [4; 9]);
}

#[test]
fn a_list_that_moves_only_rearrange_must_keep_its_values() {
    let is_well_formed = |name, values: &[u32]| {
        let puzzle = compile(&built_in(name));
        let mut forms = puzzle.model().well_formed.iter();
        forms.all(|form| form.eval(values) == Ok(1))
    };
    assert!(is_well_formed("pancakes", &[5, 4, 3, 2, 1, 0]));
    assert!(!is_well_formed("pancakes", &[5, 5, 3, 2, 1, 0]));
    assert!(is_well_formed("lights-out", &[0, 1, 0, 0, 0, 0, 0, 0, 0]));
}

#[test]
fn escapes_and_the_order_of_lists_are_pythons() {
    for truth in [
        r"len('\t') == 1",
        r"'\x41\101\u0041\n' == 'AAA' + '\12'",
        r"len('\d') == 2",
        "[2] > [1, 9]",
        "[1] < [1, 0] <= [1, 0]",
        "not [[1, 2]] >= [[1, 2, 3], [0]]",
    ] {
        let text = format!("kind = 'jugs'\ncapacity = [1]\ngoal_when = {truth:?}");
        let puzzle = crate::support::compile(&text);
        assert_eq!(puzzle.model().is_goal(&[0]), Ok(true), "{truth}");
    }
}
