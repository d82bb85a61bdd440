//! The compiler against Python itself, on the expressions that `python_cases.py` made.

use super::{Compiler, Datum, Formula, Item, List, Packing, Scope, Val};
use crate::language::file::Text;
use crate::{Error, Lang};
use fewest_model::{Expr, Value, VarId};
use std::rc::Rc;

const SIZES: [u32; 15] = [5, 3, 3, 3, 3, 3, 2, 2, 2, 3, 3, 3, 3, 3, 3];

/// The names of `python_cases.py`, with `read` giving each variable.
fn scope(read: impl Fn(VarId) -> Expr) -> Scope<'static> {
    let names = |names: [&str; 3]| Rc::from(names.map(|name| Val::Text(name.into())));
    let stack = |top: VarId, options: Rc<[Val]>| {
        let item = |var| Item {
            present: Some(read(var).truth()),
            value: Val::one_of(read(var), &options),
        };
        List::new((top..top + 3).rev().map(item).collect(), Packing::Back).into()
    };
    let disc = |index: usize| Item {
        present: Some(read(6 + index)),
        value: Val::Int(3 - index as i64),
    };
    let mut scope = Scope::default();
    scope.bind("x", Expr::sum([read(0), Expr::constant(-2)]).into());
    scope.bind("y", read(1).into());
    scope.bind("w", Val::one_of(read(2), &names(["a", "b", "12"])));
    scope.bind("p", List::fixed((3..6).map(|var| read(var).into())).into());
    let discs = (0..3).map(disc).collect();
    scope.bind("t", List::new(discs, Packing::Scattered).into());
    scope.bind("s", stack(9, names(["a", "a", "b"])));
    scope.bind("q", stack(12, Rc::from([0, 1, 2].map(Val::Int))));
    scope
}

fn compiled(text: &str, scope: &Scope) -> Result<Expr, Error> {
    let formula = Formula::parse(&Text::outside(text))?;
    Ok(Compiler::new(Default::default(), &Default::default()).number(&formula, scope)?)
}

#[test]
fn expressions_mean_what_they_mean_in_python() {
    let cases = match std::env::var("FEWEST_PYTHON_CASES") {
        Ok(path) => std::fs::read_to_string(path).unwrap(),
        Err(_) => include_str!("python_cases.txt").to_owned(),
    };
    let (positions, cases) = cases.split_once('\n').unwrap();
    let values = |text: &str| text.split(',').map(|n| n.parse().unwrap()).collect();
    let positions: Vec<Vec<Value>> = positions.split(' ').map(values).collect();
    let unknown = scope(|var| Expr::var(var, SIZES[var]));
    let known = |values: &Vec<Value>| scope(|var| Expr::constant(values[var].into()));
    let known: Vec<Scope> = positions.iter().map(known).collect();
    let (mut errors, mut reported, mut wrong) = (0, 0, Vec::new());
    for line in cases.lines() {
        let (text, results) = line.split_once('\t').unwrap();
        let general = compiled(text, &unknown);
        for ((position, known), result) in positions.iter().zip(&known).zip(results.split(' ')) {
            let value = |expr: &Result<Expr, Error>| match expr {
                Ok(expr) => expr.eval(position).map_err(|fault| format!("{fault:?}")),
                Err(error) => Err(error.cause().get(Lang::En).to_owned()),
            };
            let ours = [value(&compiled(text, known)), value(&general)];
            match result.parse::<i64>() {
                Ok(python) if ours == [Ok(python), Ok(python)] => {}
                Ok(python) => wrong.push(format!("{text} at {position:?}: {ours:?}, not {python}")),
                Err(_) => {
                    errors += 2;
                    reported += ours.iter().filter(|ours| ours.is_err()).count();
                }
            }
        }
    }
    wrong.sort_by_key(String::len);
    let first = wrong[..wrong.len().min(30)].join("\n");
    assert!(wrong.is_empty(), "{} wrong:\n{first}", wrong.len());
    // An error in a value that the result does not depend on may fold away.
    assert!(reported * 10 >= errors * 9, "{reported} of {errors}");
}

fn constant(text: &str) -> Result<Datum, String> {
    let evaluate = || -> Result<Datum, Error> {
        let formula = Formula::parse(&Text::outside(text))?;
        let mut own = super::Definitions::default();
        own.add_constant("鸡", Val::Int(2));
        own.add_constant("🐺", Val::Int(5));
        let compiler = Compiler::new(own, &Default::default());
        Ok(compiler.constant(&formula, &Scope::default())?)
    };
    evaluate().map_err(|error| error.cause().get(Lang::En).to_owned())
}

#[test]
fn precedence_and_rounding_are_pythons() {
    for (text, value) in [
        ("-7 // 2", -4),
        ("-7 % 3", 2),
        ("7 % -3", -2),
        ("2 + 3 * 4 % 5", 4),
        ("not 1 == 2", 1),
        ("1 or 0 and 0", 1),
        ("3 > 2 == 2 in [2]", 1),
        ("1 if 0 else 2 if 0 else 3", 3),
        ("- - 2 * +3", 6),
        ("max([]) + min(v for v in [])", 0),
        ("any(1 // (1 - v) for v in range(3))", 1),
        ("2 in (1, 2,)", 1),
    ] {
        assert_eq!(constant(text), Ok(Datum::Int(value)), "{text}");
    }
}

#[test]
fn any_script_case_and_width_is_read() {
    for (text, value) in [
        ("鸡 * 🐺", 10),
        ("（鸡　＋　１）＞＝３", 1),
        ("“a” in【‘a’，'b'】", 1),
        ("TRUE AND Not false", 1),
        ("Sum([1、2]) ≠ 4", 1),
    ] {
        assert_eq!(constant(text), Ok(Datum::Int(value)), "{text}");
    }
}

#[test]
fn errors_are_errors_even_in_constants() {
    for (text, cause) in [
        ("1 // 0", "division by zero"),
        ("[1, 2][2]", "out of range"),
        ("[1, 2][-3]", "out of range"),
        ("9223372036854775807 + 1", "overflows"),
        ("abs(-9223372036854775807 - 1)", "overflows"),
        ("99999999999999999999", "overflows"),
        ("[1 // 0, 2][1]", "division by zero"),
        ("1 or nonsense", "`nonsense` is not known"),
    ] {
        let error = constant(text).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

/// Operands of any type and size in any place: an error or a value, but never a panic.
#[test]
fn scrambled_expressions_never_panic() {
    const OPERANDS: &str = "x p s t q w [] '' [[1],s] (-9223372036854775807-1) 9223372036854775807 \
        (x*4611686018427387903) (p,w)[y] (1//y) -4 鸡 ） ] , 'é'";
    let seeds = std::env::var("FEWEST_SEEDS").map_or(2000, |seeds| seeds.parse().unwrap());
    let operands: Vec<&str> = OPERANDS.split_whitespace().collect();
    let cases = include_str!("python_cases.txt").lines();
    let cases: Vec<_> = cases.filter_map(|line| line.split_once('\t')).collect();
    let unknown = scope(|var| Expr::var(var, SIZES[var]));
    let (mut accepted, mut panicked) = (0, Vec::new());
    for seed in 0..seeds {
        let mut rng = fastrand::Rng::with_seed(seed);
        let original = cases[rng.usize(..cases.len())].0;
        let mut text = String::new();
        for part in original.split_inclusive(|c: char| !c.is_alphanumeric()) {
            let (word, sign) = part.split_at(part.len() - 1);
            let is_swapped = word.len() == 1 && rng.usize(..original.len()) < 8;
            text += if is_swapped {
                operands[rng.usize(..operands.len())]
            } else {
                word
            };
            text += sign;
        }
        let position = SIZES.map(|size| rng.u32(..size));
        let run = || compiled(&text, &unknown).is_ok_and(|expr| expr.eval(&position).is_ok());
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)) {
            Ok(has_value) => accepted += u64::from(has_value),
            Err(_) => panicked.push(text),
        }
    }
    assert!(panicked.is_empty(), "{}", panicked.join("\n"));
    assert!(accepted * 5 > seeds, "only {accepted} had a value");
}
