//! Large stacks are one operation, which means what their ground rules would.

mod oracle;

use crate::support::{compile, try_compile};
use fewest_model::Meter;

const YARD: &str = r#"
kind = "stacks"
capacity = [28, 6, 6, 6, 6, 6, 6, 6]
start = "[[]] + [[(11 * (4 * s + i)) % 28 + 1 for i in range(4)] for s in range(7)]"
define.due = "len(stacks[0]) + 1"
allow = "piece == due if target == 0 else piece != due and due in stacks[source]"
goal_when = "len(stacks[0]) == 28"
"#;

const TUBES: &str = r#"
kind = "stacks"
capacity = 20
any_order = true
take = "run"
start = "[[['red', 'blue'][(i // 3 + s) % 2] for i in range(10 + 9 * s)] for s in range(2)] + [[]] * 11"
allow = "height == 0 or top == piece"
goal_when = "all(len(s) != 10 for s in stacks)"
"#;

const PILES: &str = r#"
kind = "stacks"
take = "any"
start = "[range(1, 18)] + [[]] * 15"
allow = "amount <= 3 and (piece + target) % 3 != source % 2"
never = ["len(stacks[1]) > 2"]
goal_when = "len(stacks[2]) == 17"
"#;

const DIGGING: &str = r#"
kind = "stacks"
capacity = 4
take = "run"
start = [[1, 2, 2], [2, 1, 1, 1], [3], []]
allow = "piece in below or len(below) <= height"
cost = "piece + len(below) + target"
goal_when = "stacks[3] == [3, 1]"
"#;

fn blocks(count: usize) -> String {
    format!(
        "kind = 'stacks'\nany_order = true\n\
         start = '[range({count})] + [[]] * ({count} - 1)'\n\
         goal = '[range({count} - 1, -1, -1)] + [[]] * ({count} - 1)'\n"
    )
}

#[test]
fn an_operation_has_the_steps_of_its_ground_rules() {
    for text in [YARD, TUBES, PILES, DIGGING, &blocks(17)] {
        let puzzle = compile(text);
        let ground = puzzle.ground(&Meter::default()).unwrap();
        assert!(puzzle.model().operation.is_some(), "{text}");
        assert!(ground.model().operation.is_none());
        assert_eq!(puzzle.model().validate(), Ok(()));
        let (mut here, mut random) = (puzzle.start().clone(), fastrand::Rng::with_seed(0));
        let mut compared = 0;
        for _ in 0..15 {
            let [steps, expected] = [&puzzle, &ground].map(|it| it.steps(&here).unwrap());
            let [shown, expected] = [&steps, &expected].map(|all| {
                Vec::from_iter(all.iter().map(|(text, step)| (text, &step.to, step.cost)))
            });
            assert_eq!(shown, expected, "{text}");
            here = match random.choice(&steps) {
                Some((_, step)) => puzzle.after(&here, step),
                None => puzzle.start().clone(),
            };
            compared += steps.len();
        }
        assert!(compared > 30, "{text}");
    }
}

#[test]
fn stacks_too_large_to_ground_load_and_are_played() {
    let (puzzle, meter) = (compile(&blocks(100)), Meter::default());
    let followed = puzzle.follow(&["A>B", "A>B", "B>C"]).unwrap();
    assert_eq!(followed.steps.len(), 3);
    assert!(
        puzzle
            .stored_form(&meter)
            .unwrap()
            .model()
            .operation
            .is_some()
    );
    let error = try_compile(&(blocks(100) + "allow = 'peice > 0'"))
        .err()
        .unwrap();
    assert!(error.to_string().contains("`piece`"), "{error}");
}
