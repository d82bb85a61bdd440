//! The exported PDDL, read back and searched by a small planner that knows nothing of puzzles.

use crate::support::{built_in, compile, packs, survey, try_case};
use fewest_puzzle::{Case, Lang, Puzzle};
use std::collections::{BTreeSet, HashMap, HashSet};

enum Form<'a> {
    Word(&'a str),
    List(Vec<Form<'a>>),
}

fn parse<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Form<'a>> {
    match words.next().expect("brackets are balanced") {
        "(" => Some(Form::List(std::iter::from_fn(|| parse(words)).collect())),
        ")" => None,
        word => Some(Form::Word(word)),
    }
}

impl<'a> Form<'a> {
    fn word(&self) -> &'a str {
        match self {
            Self::Word(word) => word,
            Self::List(parts) => parts.first().map_or("", Self::word),
        }
    }

    fn rest(&self) -> &[Self] {
        match self {
            Self::Word(_) => &[],
            Self::List(parts) => &parts[1..],
        }
    }

    fn parts(&self, head: &'a str) -> impl Iterator<Item = &Self> {
        self.rest().iter().filter(move |part| part.word() == head)
    }
}

/// Facts by number: those that hold or are added, and those that are denied or deleted.
#[derive(Default)]
struct Literals {
    positive: Vec<usize>,
    negative: Vec<usize>,
    conditional: Vec<(usize, usize)>,
    cost: u64,
}

#[derive(Default)]
struct Facts<'a>(HashMap<(&'a str, &'a str), usize>);

impl<'a> Facts<'a> {
    fn number(&mut self, fact: &Form<'a>) -> usize {
        let next = self.0.len();
        *self
            .0
            .entry((fact.word(), fact.rest()[0].word()))
            .or_insert(next)
    }

    fn literals(&mut self, conjunction: &Form<'a>) -> Literals {
        let mut found = Literals::default();
        for part in conjunction.rest() {
            match (part.word(), part.rest()) {
                ("=", _) => {}
                ("not", [fact]) => found.negative.push(self.number(fact)),
                ("when", [a, b]) => found.conditional.push((self.number(a), self.number(b))),
                ("increase", [_, cost]) => found.cost = cost.word().parse().unwrap(),
                _ => found.positive.push(self.number(part)),
            }
        }
        found
    }
}

fn cheapest_plan(puzzle: &Puzzle) -> Option<u64> {
    let pddl = puzzle.to_pddl(&Default::default()).unwrap();
    let [domain, problem] = [pddl.domain, pddl.problem].map(|text| {
        let code: Vec<_> = text.lines().filter_map(|l| l.split(';').next()).collect();
        assert!(code.iter().all(|line| line.is_ascii()));
        code.join(" ").replace('(', " ( ").replace(')', " ) ")
    });
    let [domain, problem] = [&domain, &problem].map(|t| parse(&mut t.split_whitespace()).unwrap());
    let mut facts = Facts::default();
    let actions: Vec<[Literals; 2]> = (domain.parts(":action"))
        .map(|action| [4, 6].map(|part| facts.literals(&action.rest()[part])))
        .collect();
    let goal = facts.literals(&problem.parts(":goal").next().unwrap().rest()[0]);
    let start = facts.literals(problem.parts(":init").next().unwrap());
    let mut frontier = BTreeSet::from([(0, BTreeSet::from_iter(start.positive))]);
    let mut expanded = HashSet::new();
    while let Some((cost, state)) = frontier.pop_first() {
        let mut is_true = vec![false; facts.0.len()];
        state.iter().for_each(|&fact| is_true[fact] = true);
        let holds = |condition: &Literals| {
            condition.positive.iter().all(|&fact| is_true[fact])
                && !condition.negative.iter().any(|&fact| is_true[fact])
        };
        if holds(&goal) {
            return Some(cost);
        }
        if !expanded.insert(state.clone()) {
            continue;
        }
        for [_, effect] in actions.iter().filter(|[condition, _]| holds(condition)) {
            let mut next = state.clone();
            next.retain(|fact| !effect.negative.contains(fact));
            next.extend(&effect.positive);
            let fired = effect
                .conditional
                .iter()
                .filter(|&&(cause, _)| is_true[cause]);
            next.extend(fired.map(|&(_, result)| result));
            frontier.insert((cost + effect.cost, next));
        }
    }
    None
}

#[test]
fn the_cheapest_plan_costs_what_the_shortest_solution_does() {
    let case = |metric: Option<&str>| Case {
        metric: metric.map(str::to_owned),
        ..Case::default()
    };
    let mut puzzles = vec![try_case(&built_in("guarini"), &case(Some("piece"))).unwrap()];
    for name in [
        "ferry-zh",
        "missionaries",
        "pancakes",
        "star-coins",
        "water-sort",
        "car-park",
        "switch",
    ] {
        puzzles.push(compile(&built_in(name)));
    }
    puzzles.push(compile(
        "kind = 'board'\nstart = 'oo.o..'\ngoal = ['.....o', 'o.....']
        moves = [{ how = 'jump', capture = true, chain = true }, { how = 'step', cost = 3 }]",
    ));
    for level in [
        "game = 'block-jam'\nstart = '#####/r.b.#/#r..b/#####'",
        "game = 'ricochet'\nstart = 'R.r/.../B..'",
        "game = 'paint-maze'\nstart = '@../.#./...'",
        "kind = 'board'\nstart = 'ab/cd'\ngoal = 'da/cb'\nguide = \"at('a1') != 'd'\"
        moves = [{ name = 'A', how = 'cycle', cells = ['a1 b1'] }, { name = 'B', how = 'cycle', cells = ['a1 b1 b2 a2'] }]",
        "kind = 'stacks'\nstart = [[3, 1], [2], []]\ngoal = [[], [3, 2, 1], []]\ncost = 'piece + len(below)'",
    ] {
        puzzles.push(compile(level));
    }
    for pack in packs() {
        let claims = pack.claims().unwrap();
        let is_small = |claim: &&fewest_puzzle::Claim| claim.positions.as_ref().unwrap().len() < 3;
        let small = claims.iter().filter(is_small);
        puzzles.extend(small.map(|claim| pack.compile(&claim.case).unwrap()));
    }
    for puzzle in puzzles {
        if puzzle.model().turn.is_some() {
            assert!(
                puzzle
                    .to_pddl(&Default::default())
                    .unwrap_err()
                    .to_string()
                    .contains("`turns`")
            );
            continue;
        }
        let shortest = survey(&puzzle).unwrap().shortest;
        assert_eq!(cheapest_plan(&puzzle), shortest, "{puzzle:?}");
    }
}

#[test]
fn a_key_that_actions_cannot_express_is_refused_by_name() {
    let board = "kind = 'board'\nstart = 'aab/b..'\n";
    let stacks = "kind = 'stacks'\nstart = [[2, 1], [3]]\n";
    for (kind, keys, key) in [
        (board, "moves = ['flood']\ngoal = 'aaa/a..'", "`flood`"),
        (board, "moves = ['clear']\ngoal = 'empty'", "`clear`"),
        (
            board,
            "moves = ['step']\nthen = [{ how = 'clear' }]\ngoal = 'empty'",
            "`then`",
        ),
        (
            board,
            "moves = ['step']\ngoal_when = 'regions() == 2'",
            "`regions`",
        ),
        (
            board,
            "moves = ['step']\ngoal = '?.?/???'\nnever = \"joined('a2', 'b2')\"",
            "`joined`",
        ),
        (stacks, "table = true\ngoal = [[1, 2, 3]]", "`table`"),
        (stacks, "leave = 'piece == 2'\ngoal = 'empty'", "`leave`"),
    ] {
        let error = compile(&format!("{kind}{keys}"))
            .to_pddl(&Default::default())
            .unwrap_err();
        assert!(error.cause().get(Lang::En).contains(key), "{error}");
    }
}

#[test]
fn the_authors_text_stays_text() {
    let puzzle = compile(
        r#"kind = "river"
        name = "x\n(define (domain evil))\r(\u2028)"
        travellers = ["a)", "(:action", "b;\u001b"]
        boat = { seats = 2 }"#,
    );
    assert_eq!(cheapest_plan(&puzzle), Some(3));
    let domain = puzzle.to_pddl(&Default::default()).unwrap().domain;
    assert!(domain.starts_with("; x (define (domain evil)) ( )\n(define (domain puzzle)"));
    assert!(!domain.contains('\x1b'));
}

#[test]
fn too_many_actions_are_refused() {
    let text = "kind = 'jugs'\ncapacity = [900, 800, 700]\ntap = true\ngoal = [1, 0, 0]";
    let error = compile(text).to_pddl(&Default::default()).unwrap_err();
    assert!(
        error
            .cause()
            .get(Lang::En)
            .contains("100000 ground actions")
    );
}
