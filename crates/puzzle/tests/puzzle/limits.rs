//! Work before a search is bounded: what is too large is refused, and what is not stays small.

use crate::support::{built_in, compile, try_case, try_compile};
use fewest_puzzle::{Case, Lang};

fn assert_refused(text: &str) {
    let error = try_compile(text).expect_err(text);
    assert!(error.cause().get(Lang::En).contains("limit"), "{error}");
    assert!(error.line().is_some(), "{error}");
}

fn with_goal(goal: &str) -> String {
    format!("kind = 'jugs'\ncapacity = [9, 1000000]\ntap = true\ngoal_when = \"{goal}\"")
}

#[test]
fn expressions_that_would_grow_without_end_are_refused() {
    let doubling = |twice: &str, first: &str| {
        let clauses = (0..40).map(|i| {
            format!(
                "for a{} in [{}]",
                i + 1,
                twice.replace('a', &format!("a{i}"))
            )
        });
        format!(
            "any(a40 for a0 in [{first}] {})",
            clauses.collect::<Vec<_>>().join(" ")
        )
    };
    for goal in [
        "1 in range(1000000000)",
        "1 in range(-9223372036854775807, 9223372036854775807)",
        "len([0] * 1000000000000)",
        "len('ab' * 9000000000000000000)",
        "len(range(jugs[1] * jugs[1]))",
        "'abc'[jugs[1] * 1000:]",
        &doubling("a + a", "[1]"),
        &doubling("a + a", "'x'"),
        &doubling("a * a % 7", "jugs[0] + jugs[1]"),
        &format!("{}1", "-".repeat(100_000)),
        &format!("{}1", "not ".repeat(100_000)),
        &format!("jugs{}", "[:]".repeat(100_000)),
        &format!("{}1", "[".repeat(100_000)),
        &format!("jugs[0]{}", " * jugs[1] % 7".repeat(1000)),
    ] {
        assert_refused(&with_goal(goal));
    }
}

#[test]
fn long_and_deep_expressions_within_the_limits_compile() {
    let terms = vec!["(jugs[0] == 3)"; 300].join(" + ");
    let nested = format!("{}jugs[0]{}", "(1 - ".repeat(60), ")".repeat(60));
    for (goal, level) in [
        (format!("{terms} == 300"), 3),
        (format!("{nested} == 9"), 9),
    ] {
        let puzzle = compile(&with_goal(&goal));
        assert_eq!(puzzle.model().is_goal(&[level, 0]), Ok(true));
        assert_eq!(puzzle.model().is_goal(&[0, 0]), Ok(false));
    }
}

#[test]
fn large_counts_make_no_more_moves() {
    let moves = |name, params: &[(&str, i64)]| {
        let params = params.iter().map(|&(name, n)| (name.to_owned(), n));
        let case = Case {
            params: params.collect(),
            ..Case::default()
        };
        let puzzle = try_case(&built_in(name), &case).unwrap();
        puzzle.model().moves.len()
    };
    let million = [("n", 1_000_000), ("seats", 4)];
    assert_eq!(moves("missionaries", &million), 2 * 12);
    assert_eq!(moves("hanoi", &[("n", 17)]), 17 * 6);
    assert_eq!(moves("ferry-schedules", &[("n", 60)]), 60 * 61);
}

#[test]
fn compiling_stops_at_the_callers_limits() {
    let board = "kind = 'board'\nmoves = ['slide']\ngoal_when = \"at('a1') == '.'\"\nstart = { rows = 40, cols = 40, cell = \"'A' if r + c == 0 else '.'\" }";
    let list =
        "kind = 'jugs'\ncapacity = [3]\ngoal_when = 'jugs[0] == sum([i for i in range(2000000)])'";
    for text in [board, list] {
        let file = fewest_puzzle::PuzzleFile::parse("large.toml", text.as_bytes()).unwrap();
        let small = fewest_model::Meter::new(|bytes| match bytes > 8 << 20 {
            true => Err(fewest_model::Limit::Memory),
            false => Ok(()),
        });
        let late = fewest_model::Meter::new(|_| Err(fewest_model::Limit::Time));
        for (meter, limit) in [(small, "memory"), (late, "time")] {
            let error = file
                .compile_within(&Default::default(), &meter)
                .unwrap_err();
            assert_eq!(error.limit().map(|limit| limit.name()), Some(limit));
            assert!(meter.spent() < 25_000_000, "{}", meter.spent());
        }
    }
}
