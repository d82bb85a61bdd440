//! Whatever `solve` prints is a shortest solution to `verify`, however awkward the puzzle's names.
//!
//! `FEWEST_SEEDS=200` tries that many of each kind in place of the usual few.

use crate::support::Folder;
use fastrand::Rng;
use serde_json::json;

/// Words of the grammars, numbers, cells and punctuation.
const AWKWARD: &str = "a A an the to from then with on x X L d U S v no step move take back alone \
    cross returns row left right up far source target disk tile blank fill empty full done answer \
    unsolvable Start free one 0 1 2 3 10 A1 a1 A2 p1 b2 x2 2b r3 step_1 move_2 1. (1) a,b a:b a-b [a] \
    #1 it's _a a_ 人 人鱼 带 把 回 去 和 从 到 上 中 左 号 步 个 第 一 两 水 空 无解 起始 过河 é";
/// A cell of a board holds one character.
const PIECES: &str = "aAbdDeELlRrSsuUvxX0123上下左右到把车号跳空$@○";

fn names(random: &mut Rng, count: usize) -> Vec<String> {
    let letters = Vec::from_iter("aAbx12 人带".chars());
    let mut names = Vec::new();
    while names.len() < count {
        let name = match random.u8(..5) {
            0 => String::from_iter((0..3).filter_map(|_| random.choice(&letters))),
            _ => random
                .choice(Vec::from_iter(AWKWARD.split(' ')))
                .unwrap()
                .to_owned(),
        };
        let name = if random.bool() {
            name.replace('_', " ")
        } else {
            name
        }
        .trim()
        .to_owned();
        if !name.is_empty() && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

fn river(random: &mut Rng) -> String {
    let (travellers, count) = (names(random, 3), random.usize(2..4));
    let groups = travellers
        .iter()
        .map(|name| format!("{name:?} = {{ count = {} }}", random.u8(1..3)));
    let groups = Vec::from_iter(groups).join(", ");
    // One seat gets nobody back to the boat, which makes a proof to read.
    let seats = random.choice([1, 2, 2, 2, 3]).unwrap();
    let banks = names(random, count);
    format!("kind = 'river'\nbanks = {banks:?}\ntravellers = {{ {groups} }}\nboat.seats = {seats}")
}

fn stacks(random: &mut Rng) -> String {
    let (places, pieces) = (names(random, 3), names(random, 2));
    let pile = json!([pieces[0], pieces[1], pieces[1]]);
    let take = random.choice(["", "take = 'any'"]).unwrap();
    format!(
        "kind = 'stacks'\nnames = {places:?}\nstart = [{pile}, [{:?}], []]
        goal = [[{:?}], [], {pile}]\n{take}",
        pieces[1], pieces[1]
    )
}

fn jugs(random: &mut Rng) -> String {
    format!(
        "kind = 'jugs'\nnames = {:?}\ncapacity = [3, 5]\ntap = true\ndrain = true\ngoal = [0, {}]",
        names(random, 2),
        random.u8(..5)
    )
}

fn rules(random: &mut Rng) -> String {
    let names = names(random, 3);
    // Moves may share a name, and one may be free.
    let rule = |(step, when): (&str, &str)| {
        let (name, free) = (random.choice(&names).unwrap(), random.u8(..4) == 0);
        format!("{{ name = {name:?}, when = '{when}', set.n = '{step}', free = {free} }}")
    };
    let moves = [
        ("n + 1", "n < 2"),
        ("n * 3", "n > 0"),
        ("n - 1", "n > 4"),
        ("n + 4", "n > 4"),
    ];
    format!(
        "kind = 'rules'\nstate.n = {{ start = 0, one_of = 'range(20)' }}\ngoal_when = 'n == 14'\nmoves = [{}]",
        moves.map(rule).join(", ")
    )
}

fn board(random: &mut Rng) -> String {
    let mut pieces = Vec::from_iter(PIECES.chars());
    random.shuffle(&mut pieces);
    let (a, b, c, name) = (pieces[0], pieces[1], pieces[2], &names(random, 1)[0]);
    let metric = random.choice(["move", "piece"]).unwrap();
    let rest = match random.u8(..4) {
        0 => format!("start = '{a} {b}/{c} .'\ngoal = '. {c}/{b} {a}'\nmoves = ['step']"),
        1 => format!("start = '{a} . {b} {c}'\ngoal = '{c} {b} . {a}'\nmoves = ['step', 'jump']"),
        2 => format!("start = '{a} . ./# # .'\ngoal = '. . ./# # {a}'\nmoves = ['step']"),
        _ => format!(
            "start = '{a} {b} ./. . .'\ngoal = '{b} . ./. . {a}'\nmoves = [{{ how = 'step', name = {name:?} }}]"
        ),
    };
    format!("kind = 'board'\nmetric = '{metric}'\n{rest}")
}

#[test]
fn what_solve_prints_reads_back_whatever_the_names() {
    let seeds = std::env::var("FEWEST_SEEDS").map_or(8, |text| text.parse().unwrap());
    for write in [river, stacks, jugs, rules, board] {
        let mut sound = 0;
        for seed in 0..seeds {
            let file = write(&mut Rng::with_seed(seed));
            let folder = Folder::new().with("p.toml", &file);
            let solved = folder.run("solve p.toml --json --threads 1");
            // Some names are refused, as they would make Fewest's own text ambiguous.
            if solved.status == 2 {
                continue;
            }
            sound += 1;
            let forms = [
                "--lang en",
                "--lang zh",
                "--lang en --brief",
                "--lang zh --brief",
            ];
            let printed =
                forms.map(|form| folder.run(&format!("solve p.toml --threads 1 {form}")).out);
            let answers = Vec::from_iter(printed.iter().chain([&solved.out]));
            let rows = answers
                .iter()
                .map(|answer| format!("{}\n", json!({ "answer": answer })));
            let scores = folder.feed("verify p.toml --answers - --json", &String::from_iter(rows));
            let mut scores = scores.records();
            scores[answers.len()] = folder.feed("verify p.toml - --json", &solved.out).json();
            let cost = solved.json()["cost"].as_u64().unwrap_or(0);
            for (score, answer) in scores.iter().zip(answers.iter().chain([&&solved.out])) {
                assert!(
                    score["outcome"] == "valid" && score["cost"] == cost,
                    "{file}\n\n{answer}\n{score}"
                );
            }
        }
        assert!(sound * 2 >= seeds, "only {sound} files are sound");
    }
}
