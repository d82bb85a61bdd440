//! The keys of stacks, in seeded combinations, against a plain program that knows nothing of models.

use crate::support::{compile, story, survey, try_case};
use fastrand::Rng;
use fewest_model::Meter;
use fewest_puzzle::{Case, ReadOptions};
use std::collections::{BTreeMap, BTreeSet};

type Stacks = Vec<Vec<i64>>;

/// What `allow` and `cost` see.
struct Seen<'a> {
    stacks: &'a Stacks,
    piece: i64,
    below: &'a [i64],
    onto: &'a [i64],
}

/// An expression, and what it means.
type OfMove = (&'static str, fn(&Seen) -> i64);
type OfTop = (&'static str, fn(i64, &Stacks) -> bool);

fn due(stacks: &Stacks) -> i64 {
    stacks.iter().flatten().copied().min().unwrap_or(0)
}

const ALLOW: [OfMove; 5] = [
    ("True", |_| 1),
    ("due in below", |it| {
        it.below.contains(&due(it.stacks)).into()
    }),
    ("height == 0 or piece <= top", |it| {
        it.onto.last().is_none_or(|&top| it.piece <= top).into()
    }),
    ("not below or below[-1] != top", |it| {
        (it.below.is_empty() || it.below.last() != it.onto.last()).into()
    }),
    ("height > 0 or len(stacks) < 5", |it| {
        (!it.onto.is_empty() || it.stacks.len() < 5).into()
    }),
];

const COST: [OfMove; 5] = [
    ("1", |_| 1),
    ("piece", |it| it.piece),
    ("1 + sum(below) + height", |it| {
        1 + it.below.iter().sum::<i64>() + it.onto.len() as i64
    }),
    ("below[0] if below else 3", |it| {
        it.below.first().copied().unwrap_or(3)
    }),
    ("1 + sum(s == [] for s in stacks)", |it| {
        1 + it.stacks.iter().filter(|s| s.is_empty()).count() as i64
    }),
];

const LEAVE: [OfTop; 4] = [
    ("piece == due", |piece, stacks| piece == due(stacks)),
    ("piece == 2", |piece, _| piece == 2),
    (
        "sum(len(s) > 0 and s[-1] == piece for s in stacks) > 1",
        |piece, stacks| stacks.iter().filter(|s| s.last() == Some(&piece)).count() > 1,
    ),
    ("piece < max(len(s) for s in stacks)", |piece, stacks| {
        stacks.iter().any(|s| piece < s.len() as i64)
    }),
];

struct Game {
    start: Stacks,
    capacity: Option<usize>,
    take: &'static str,
    any_order: bool,
    table: bool,
    allow: OfMove,
    cost: OfMove,
    leave: Option<OfTop>,
}

impl Game {
    fn new(random: &mut Rng) -> Self {
        let (mut start, capacity) = (vec![Vec::new(); 3], random.bool().then_some(3));
        let all_differ = random.bool();
        for piece in 1..=random.i64(4..=5) {
            let open = start.iter_mut().filter(|stack| stack.len() < 3);
            let stack = random.choice(Vec::from_iter(open)).unwrap();
            let piece = if all_differ { piece } else { random.i64(1..4) };
            stack.insert(random.usize(..=stack.len()), piece);
        }
        Self {
            start,
            capacity,
            take: random.choice(["one", "run", "any"]).unwrap(),
            any_order: random.bool(),
            table: random.u8(..3) == 0,
            allow: random.choice(ALLOW).unwrap(),
            cost: random.choice(COST).unwrap(),
            leave: random.choice(LEAVE).filter(|_| random.bool()),
        }
    }

    fn file(&self, goal: &str) -> String {
        let keys = [
            Some(format!("start = {:?}\ngoal = {goal}", self.start)),
            Some(format!(
                "take = '{}'\nallow = '{}'",
                self.take, self.allow.0
            )),
            self.capacity.map(|it| format!("capacity = {it}")),
            self.any_order.then(|| "any_order = true".into()),
            self.table.then(|| "table = true".into()),
            (self.cost.0 != "1").then(|| format!("cost = '{}'", self.cost.0)),
            self.leave.map(|it| format!("leave = '{}'", it.0)),
        ];
        let keys = Vec::from_iter(keys.into_iter().flatten()).join("\n");
        let due = "define.due = 'min(p for s in stacks for p in s)'";
        let due = if keys.contains("due") { due } else { "" };
        format!("kind = 'stacks'\n{keys}\n{due}")
    }

    fn settled(&self, mut stacks: Stacks) -> Stacks {
        loop {
            if self.table {
                stacks.retain(|stack| !stack.is_empty());
                stacks.push(Vec::new());
            }
            if self.table || self.any_order {
                stacks.sort();
            }
            let before = stacks.clone();
            for stack in &mut stacks {
                stack.pop_if(|top| self.leave.is_some_and(|leave| leave.1(*top, &before)));
            }
            if stacks == before {
                return stacks;
            }
        }
    }

    fn steps(&self, stacks: &Stacks) -> BTreeMap<Stacks, u64> {
        let mut steps = BTreeMap::new();
        for (from, source) in stacks.iter().enumerate() {
            for (to, onto) in stacks.iter().enumerate().filter(|&(to, _)| to != from) {
                let most = source.len().min(self.capacity.unwrap_or(99) - onto.len());
                let run = source
                    .iter()
                    .rev()
                    .take_while(|&it| Some(it) == source.last());
                let amounts = match self.take {
                    "one" => 1..=1,
                    "run" => run.clone().count().min(most)..=run.count(),
                    _ => 1..=most,
                };
                for amount in amounts.filter(|amount| (1..=most).contains(amount)) {
                    let (below, carried) = source.split_at(source.len() - amount);
                    let piece = carried[0];
                    let seen = Seen {
                        stacks,
                        piece,
                        below,
                        onto,
                    };
                    let mut next = stacks.clone();
                    (next[from], next[to]) = (below.to_vec(), [onto, carried].concat());
                    let next = self.settled(next);
                    if self.allow.1(&seen) != 0 && next != *stacks {
                        let cost = steps.entry(next).or_insert(u64::MAX);
                        *cost = (self.cost.1(&seen) as u64).min(*cost);
                    }
                }
            }
        }
        steps
    }

    /// Each position with its least cost, and the number of ways to reach it at that.
    fn distances(&self) -> BTreeMap<Stacks, (u64, u64)> {
        let start = self.settled(self.start.clone());
        let mut reached = BTreeMap::from([(start.clone(), (0, 1))]);
        let mut frontier = BTreeSet::from([(0, start)]);
        while let Some((cost, here)) = frontier.pop_first() {
            let (least, ways) = reached[&here];
            for (next, step) in self.steps(&here).into_iter().filter(|_| least == cost) {
                let known = reached.entry(next.clone()).or_insert((u64::MAX, 0));
                if cost + step < known.0 {
                    *known = (cost + step, 0);
                    frontier.insert((known.0, next));
                }
                known.1 += ways * u64::from(cost + step == known.0);
            }
        }
        reached
    }
}

#[test]
fn combinations_have_the_plain_programs_positions_costs_and_counts() {
    let (mut long, mut emptied, mut read) = (0, 0, 0);
    for seed in 0..90 {
        let random = &mut Rng::with_seed(seed);
        let game = Game::new(random);
        let reached = game.distances();
        let is_empty = |stacks: &Stacks| stacks.iter().all(Vec::is_empty);
        let is_sorted = |stacks: &Stacks| {
            let names = BTreeSet::from_iter(stacks.iter().flatten());
            stacks.iter().flat_map(|it| it.chunk_by(i64::eq)).count() == names.len()
                && stacks.iter().filter(|it| !it.is_empty()).count() == names.len()
        };
        let picture = random.choice(reached.keys()).unwrap();
        let (goal, is_goal): (_, &dyn Fn(&Stacks) -> bool) = match random.u8(..3) {
            0 if game.leave.is_some() => ("'empty'".into(), &is_empty),
            1 if game.capacity.is_none() && (game.table || game.leave.is_some()) => {
                ("'sorted'".into(), &is_sorted)
            }
            _ => (format!("{picture:?}"), &|stacks| stacks == picture),
        };
        let ends = reached.iter().filter(|(stacks, _)| is_goal(stacks));
        let shortest = ends.clone().map(|(_, &(cost, _))| cost).min();
        let solutions = ends.filter(|(_, end)| Some(end.0) == shortest);
        let solutions: u64 = solutions.map(|(_, end)| end.1).sum();
        let file = game.file(&goal);
        let puzzle = compile(&file);
        assert_eq!(puzzle.model().validate(), Ok(()), "{file}");
        let found = survey(&puzzle).unwrap();
        assert_eq!(
            (found.shortest, found.solutions, found.positions.len()),
            (shortest, solutions, reached.len()),
            "{file}"
        );
        long += usize::from(shortest > Some(2));
        emptied += usize::from(goal == "'empty'" && shortest > Some(0));
        // What is printed reads back.
        let start = puzzle.start();
        for (text, step) in puzzle.steps(start).unwrap() {
            let after = puzzle.after(start, &step);
            let from = puzzle.starting_from(&puzzle.position_text(&after)).unwrap();
            assert!(
                puzzle.model().is_same(from.start().values(), &step.to),
                "{file}"
            );
            if shortest != Some(0) {
                assert_eq!(
                    puzzle.follow(&[&text]).unwrap().end,
                    after,
                    "{file}: {text}"
                );
                read += 1;
            }
        }
    }
    assert!(
        long > 20 && emptied > 3 && read > 100,
        "{long} {emptied} {read}"
    );
}

const TABLE: &str = r#"
kind = "stacks"
table = true
start = [["c", "a", "e"], ["f", "b", "d"]]
goal = [["f", "b", "e"], ["c", "a"], ["d"]]
"#;

const BAY: &str = r#"
kind = "stacks"
capacity = 5
start = [[3, 7, 1], [2, 6, 5], [8, 9, 4]]
define.due = "min(p for s in stacks for p in s)"
leave = "piece == due"
allow = "due in below"
goal = "empty"
"#;

#[test]
fn moves_on_a_table_are_read_by_their_pieces() {
    let puzzle = compile(TABLE);
    for answer in [
        "d>table e>b",
        "1. Move d to the table\n2. Move block e onto block b",
        "Put D on the table. Then put E on top of B.",
        "move d from b to the table, move e from a to b",
        "(d, b, table), (e, a, b)",
        "把 d 放到桌上，把 e 放到 b 上",
    ] {
        let reading = puzzle.read(answer, ReadOptions::default(), &Meter::default());
        let reading = reading.unwrap();
        assert!(reading.is_at_goal, "{answer}: {:?}", reading.failure);
    }
}

#[test]
fn moves_and_mistakes_are_told() {
    let twins = "kind = 'stacks'\ntable = true\nstart = [['r', 'b'], ['b', 'r']]\ngoal = 'sorted'";
    let told = [
        (TABLE, "e>d a>table b>c"),
        (TABLE, "e>table e>table"),
        (TABLE, "e>x"),
        (twins, "A>table B>A A>A"),
        (BAY, "B>C B>C C>A"),
    ];
    let told = told.map(|(file, moves)| story(&compile(file), moves));
    insta::assert_snapshot!(told.concat());
}

#[test]
fn a_position_may_lack_pieces_that_can_leave_but_have_no_others() {
    let from = |text: &str| {
        let from = Some(text.to_owned());
        let puzzle = try_case(
            BAY,
            &Case {
                from,
                ..Case::default()
            },
        );
        puzzle.map(|it| it.position_text(it.start())).ok()
    };
    assert_eq!(from("7 9 | 6 | ").as_deref(), Some("7 9 | |"));
    assert_eq!(from("7 7 | 6 | "), None);
    let refusal = compile(BAY)
        .to_pddl(&Default::default())
        .err()
        .unwrap()
        .to_string();
    assert!(refusal.contains("does not cover `leave`"), "{refusal}");
}
