//! Small random puzzle files of every kind. A few have slips, such as an illegal start.

use fastrand::Rng;

type Writer = fn(&mut Rng) -> String;

pub const KINDS: &[(&str, Writer)] = &[
    ("river", river),
    ("pieces", pieces),
    ("captures", captures),
    ("blocks", blocks),
    ("stacks", stacks),
    ("jugs", jugs),
    ("rules", rules),
    ("locked", locked),
];

fn one_of<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// Each of `choices` or not, but at least one.
fn some_of(random: &mut Rng, choices: &[&str]) -> String {
    let surely = one_of(random, choices);
    let chosen = choices
        .iter()
        .filter(|&&it| it == surely || random.u8(..3) == 0);
    Vec::from_iter(chosen.copied()).join(", ")
}

fn picture(cells: &[char], width: usize) -> String {
    Vec::from_iter(cells.chunks(width).map(String::from_iter)).join("/")
}

fn river(random: &mut Rng) -> String {
    let (sheep, wolves, seats) = (random.u8(1..4), random.u8(1..3), random.u8(2..4));
    let boat = one_of(
        random,
        &["", ", rowers = ['guide', 'wolf']", ", rowers = ['guide']"],
    );
    let cost = one_of(random, &["", "", ", cost = '1 + sheep'", ", cost = 2"]);
    let banks = one_of(random, &["", "", "banks = ['near', 'island', 'far']"]);
    let never = one_of(
        random,
        &[
            "",
            "never = ['0 < sheep < wolf and not guide']",
            "never_ashore = ['wolf and sheep and not guide']",
            "never_aboard = ['sheep > 1']",
        ],
    );
    let guide = one_of(random, &["{}", "{ goal = 'any' }", "{ each = 'range(2)' }"]);
    format!(
        "kind = 'river'\n{banks}\n{never}\nboat = {{ seats = {seats}{boat}{cost} }}
        travellers = {{ guide = {guide}, sheep = {{ count = {sheep} }}, wolf = {{ count = {wolves} }} }}"
    )
}

fn pieces(random: &mut Rng) -> String {
    let (width, height) = [(3, 2), (3, 3), (4, 2), (7, 1)][random.usize(..4)];
    let mut start = vec!['.'; width * height];
    for (cell, piece) in start
        .iter_mut()
        .zip(one_of(random, &["ab", "aab", "abc", "aabb"]).chars())
    {
        *cell = piece;
    }
    let mut goal = start.clone();
    random.shuffle(&mut start);
    random.shuffle(&mut goal);
    if random.u8(..3) == 0 {
        goal.iter_mut()
            .filter(|cell| **cell != 'a')
            .for_each(|cell| *cell = '?');
    }
    let moves = some_of(
        random,
        &[
            "'step'",
            "'slide'",
            "'glide'",
            "{ how = 'jump', chain = true }",
            "{ how = 'jump', over = 'other', span = [1, 2] }",
            "{ how = 'step', pieces = ['a'], directions = ['right', 'down'], cost = 2 }",
            "{ how = 'step', directions = 'diagonal' }",
            "{ pattern = 'a b . -> . a b' }",
        ],
    );
    let extra = one_of(
        random,
        &[
            "",
            "",
            "metric = 'piece'",
            "metric = 'line'",
            "turns = [['a'], ['b']]",
            "walls = ['a1 b1']",
            "never = [\"at('b1') == 'b'\"]",
        ],
    );
    let (start, goal) = (picture(&start, width), picture(&goal, width));
    format!("kind = 'board'\nstart = '{start}'\ngoal = '{goal}'\nmoves = [{moves}]\n{extra}")
}

fn captures(random: &mut Rng) -> String {
    let (width, cells, grid) =
        [(4, 12, "square"), (3, 9, "square"), (8, 8, "ring")][random.usize(..3)];
    let mut start = vec!['o'; cells];
    for _ in 0..3 {
        start[random.usize(..cells)] = '.';
    }
    let (start, left) = (picture(&start, width), random.u8(1..4));
    let metric = one_of(random, &["move", "move", "piece", "line"]);
    format!(
        "kind = 'board'\ngrid = '{grid}'\nstart = '{start}'\nmetric = '{metric}'
        goal_when = \"count('o') == {left}\"\nmoves = [{{ how = 'jump', capture = true }}]"
    )
}

fn blocks(random: &mut Rng) -> String {
    let mut start = ['.'; 12];
    start[..2].fill('A');
    for name in ['B', 'C', 'D', 'E'] {
        let first = random.usize(..12);
        let second = first + [0, 1, 4][random.usize(..3)];
        let fits = second < 12 && second % 4 >= first % 4;
        if fits && start[first] == '.' && start[second] == '.' {
            (start[first], start[second]) = (name, name);
        }
    }
    let goal = one_of(
        random,
        &["??AA/????/????", "????/????/??AA", "????/?AA?/????"],
    );
    let moves = one_of(
        random,
        &[
            "'step'",
            "'slide'",
            "'glide'",
            "{ how = 'slide', directions = 'along' }",
        ],
    );
    let (start, metric) = (
        picture(&start, 4),
        one_of(random, &["move", "piece", "line"]),
    );
    format!(
        "kind = 'board'\nblocks = true\nstart = '{start}'\ngoal = '{goal}'
        moves = [{moves}]\nmetric = '{metric}'"
    )
}

fn stacks(random: &mut Rng) -> String {
    let pieces = [[4, 3, 2, 1], [2, 2, 1, 1], [1, 2, 1, 2]][random.usize(..3)];
    let mut deal = || {
        let mut stacks = vec![Vec::new(); 3];
        for piece in pieces {
            stacks[random.usize(..3)].push(piece);
        }
        stacks
    };
    let (start, goal) = (deal(), deal());
    let rule = one_of(
        random,
        &[
            "",
            "allow = 'height == 0 or piece <= top'",
            "allow = 'abs(source - target) == 1'",
            "allow = 'target == (source + 1) % 3'",
            "any_order = true",
            "any_order = true\ntake = 'run'\ncapacity = 4",
            "never = ['len(stacks[1]) > 2']",
        ],
    );
    format!("kind = 'stacks'\nstart = {start:?}\ngoal = {goal:?}\n{rule}")
}

fn jugs(random: &mut Rng) -> String {
    let capacity = [random.u8(5..10), random.u8(3..7), random.u8(1..5)];
    let plumbing = one_of(
        random,
        &["", "tap = true", "drain = true", "tap = true\ndrain = true"],
    );
    let allow = one_of(random, &["", "", "allow = 'amount > 1 or target == 0'"]);
    let (full, wanted) = (capacity[0], random.u8(1..5));
    format!(
        "kind = 'jugs'\ncapacity = {capacity:?}\nstart = [{full}, 0, 0]\n{plumbing}\n{allow}
        goal_when = '{wanted} in jugs'"
    )
}

fn rules(random: &mut Rng) -> String {
    let mut start = [0, 1, 2, 3];
    random.shuffle(&mut start);
    let moves = some_of(
        random,
        &[
            "{ name = 'flip {k}', for = { k = 'range(2, 5)' }, set = { p = 'p[:k][::-1] + p[k:]' } }",
            "{ name = 'turn', set = { p = 'p[1:] + p[:1]' } }",
            "{ name = 'swap', set = { 'p[0]' = 'p[1]', 'p[1]' = 'p[0]' }, cost = '1 + p[2]' }",
            "{ name = 'add {k}', for = { k = 'range(3)' }, set = { 'p[k]' = '(p[k] + p[k + 1]) % 4' } }",
            "{ name = 'point', when = 'p[0] > 0', set = { 'p[p[0]]' = 'p[p[0]] - 1' } }",
        ],
    );
    let goal = one_of(
        random,
        &["p == [0, 1, 2, 3]", "p[0] == 3 and p[3] == 1", "sum(p) < 4"],
    );
    format!(
        "kind = 'rules'\ngoal_when = '{goal}'\nmoves = [{moves}]
        state = {{ p = {{ start = {start:?}, one_of = 'range(4)' }} }}"
    )
}

/// Swaps, of which some depend on variables that no move changes.
fn locked(random: &mut Rng) -> String {
    let mut start = [0, 1, 2, 3, 4];
    random.shuffle(&mut start);
    let (power, unlocked) = (random.u16(..257), random.u8(..2));
    let near = one_of(
        random,
        &[
            "i > 0 or unlocked",
            "i != 2 or unlocked",
            "i < 3 or power < 128",
        ],
    );
    let far = one_of(random, &["power >= 128", "unlocked and i > 0", "i == 1"]);
    let goal = one_of(
        random,
        &[
            "p == list(range(5))",
            "all(p[i] < p[i + 1] for i in range(1, 4))",
            "p[1] == 1 and p[4] == 4",
        ],
    );
    let swap = |name, by, when| {
        format!(
            "{{ name = '{name} {{i}}', for = {{ i = 'range(5 - {by})' }}, when = '{when}', \
            set = {{ 'p[i]' = 'p[i + {by}]', 'p[i + {by}]' = 'p[i]' }} }}"
        )
    };
    let (near, far) = (swap("near", 1, near), swap("far", 3, far));
    format!(
        "kind = 'rules'\ngoal_when = '{goal}'\nmoves = [{near}, {far}]
        state.p = {{ start = {start:?}, one_of = 'range(5)' }}
        state.power = {{ start = {power}, one_of = 'range(257)' }}
        state.unlocked = {{ start = {unlocked}, one_of = [0, 1] }}"
    )
}
