//! Families whose structure some heuristic, pruning rule or engine derives and relies on.

use super::families::Family;
use super::*;
use fewest_model::{Arithmetic, Consequence, Interchangeable, Stage, ValueSet};

pub const FAMILIES: &[(&str, Family)] = &[
    ("pushes", pushes),
    ("glides", glides),
    ("free", free_moves),
    ("consequences", consequences),
    ("dials", dials),
    ("flips", flips),
    ("stacks", stacks),
    ("tubes", tubes),
    ("towers", towers),
    ("locked", locked),
    ("floods", boards::floods),
    ("clears", boards::clears),
    ("blocks", blocks::blocks),
];

/// Swaps of places. Some need a setting that no move changes, so that places may be locked or
/// fall into separate groups. The setting, and sometimes the pieces, have too many values to list.
fn locked(random: &mut Rng) -> Model {
    let count = random.u32(5..=6);
    let mut start = Vec::from_iter(0..count);
    random.shuffle(&mut start);
    let mut model = cells([count, count, count, 300][random.usize(..4)], &start);
    let size = [2, 257][random.usize(..2)];
    let setting = model.add_var(size, random.u32(..size));
    for _ in 0..random.usize(5..9) {
        let [a, b] = [0, 1].map(|_| random.usize(..start.len()));
        let mut rule = Move::default();
        rule.assign(a, model.var(b));
        rule.assign(b, model.var(a));
        match random.u8(..4) {
            0 => (rule.condition).require_in(setting, ValueSet::range(0..size / 2)),
            1 => (rule.condition).require_in(setting, ValueSet::range(size / 2..size)),
            _ => {}
        }
        model.moves.extend((a != b).then_some(rule));
    }
    let (end, mut goal) = (target(random, &model), Condition::default());
    (random.usize(..4)..start.len()).for_each(|place| goal.require_value(place, end[place]));
    model.goals.push(goal);
    model
}

/// Crates (2, and sometimes 3) that a walker (1) pushes, in a room with some walls.
fn pushes(random: &mut Rng) -> Model {
    let (width, height) = (4, random.usize(3..=4));
    let mut open = Vec::from_iter(0..width * height);
    random.shuffle(&mut open);
    open.truncate(open.len() - random.usize(..4));
    let pieces = [1, 2, random.u32(2..=3), 2];
    let mut start = vec![0; width * height];
    open.iter()
        .zip(&pieces[..random.usize(3..=4)])
        .for_each(|(&cell, &piece)| start[cell] = piece);
    let (mut model, free) = (cells(4, &start), random.bool());
    let is_open = |(line, _): &(Vec<VarId>, u32)| line.iter().all(|cell| open.contains(cell));
    for (line, _) in lines(width, height, 2).into_iter().filter(is_open) {
        model.moves.push(Move {
            free,
            ..changes(&[(line[0], 1, 0), (line[1], 0, 1)])
        });
    }
    let pulling = |(line, _): (Vec<VarId>, u32)| {
        [2, 3].map(|piece| changes(&[(line[0], 0, 1), (line[1], 1, piece), (line[2], piece, 0)]))
    };
    // Pulling the crates about first makes most levels solvable, and in several pushes.
    let (goal, mut pulled) = (model.start.clone(), model.clone());
    pulled.moves.iter_mut().for_each(|rule| rule.free = true);
    pulled.moves.extend(
        lines(width, height, 3)
            .into_iter()
            .filter(is_open)
            .flat_map(pulling),
    );
    model.start = target(random, &pulled);
    for (line, _) in lines(width, height, 3).into_iter().filter(is_open) {
        model
            .moves
            .extend([2, 3].map(|piece| {
                changes(&[(line[0], 1, 0), (line[1], piece, 1), (line[2], 0, piece)])
            }));
    }
    let (mut wanted, style) = (Condition::default(), random.u8(..6));
    for (cell, &piece) in goal.iter().enumerate() {
        match style {
            0 => wanted.require_value(cell, piece),
            1 if piece < 2 && random.u8(..6) > 0 => wanted.require_in(cell, ValueSet::range(0..2)),
            2.. if piece >= 2 => wanted.require_value(cell, piece),
            _ => {}
        }
    }
    model.goals = vec![wanted];
    model
}

/// Pieces, some alike, that slide until something stops them.
fn glides(random: &mut Rng) -> Model {
    let mut start = vec![0; 12];
    start[..3].fill_with(|| random.u32(1..=2));
    random.shuffle(&mut start);
    let mut model = cells(3, &start);
    for length in 2..=4 {
        let longer = lines(4, 3, length + 1);
        for (line, _) in lines(4, 3, length) {
            let mut rule = shift(&model, line[0], line[length - 1]);
            line[1..]
                .iter()
                .for_each(|&cell| rule.condition.require_value(cell, 0));
            if let Some((stopper, _)) = longer.iter().find(|(other, _)| other.starts_with(&line)) {
                rule.condition
                    .require_in(stopper[length], ValueSet::range(1..3));
            }
            model.moves.push(rule);
        }
    }
    if random.u8(..3) == 0 {
        finished(random, model)
    } else {
        with_goals(random, model)
    }
}

fn free_moves(random: &mut Rng) -> Model {
    let mut model = variables(random, 5, 3);
    for _ in 0..random.usize(10..20) {
        let rule = changes(&random_changes(random, &model));
        model.moves.push(Move {
            free: random.u8(..4) == 0,
            ..rule
        });
    }
    finished(random, model)
}

/// Pieces that step, and then fall or slide on.
fn consequences(random: &mut Rng) -> Model {
    let mut start = vec![0, 0, 0, 0, 0, 0, 1, 1, 2];
    random.shuffle(&mut start);
    let mut model = cells(3, &start);
    for direction in [random.u32(..4), random.u32(..4)] {
        let mut stage = Stage {
            rules: Vec::new(),
            repeats: random.u8(..4) > 0,
        };
        for (line, _) in lines(3, 3, 2)
            .into_iter()
            .filter(|line| line.1 == direction)
        {
            let Move {
                condition, effects, ..
            } = shift(&model, line[0], line[1]);
            let needs_written = random.bool().then_some(line[0]);
            stage.rules.extend(random.bool().then_some(Consequence {
                condition,
                effects,
                needs_written,
                ..Consequence::default()
            }));
        }
        model.stages.push(stage);
    }
    for (line, _) in lines(3, 3, 2) {
        let stages = (0..2).filter(|_| random.u8(..3) > 0).collect();
        model.moves.push(Move {
            stages,
            free: random.u8(..12) == 0,
            ..shift(&model, line[0], line[1])
        });
    }
    finished(random, model)
}

/// Moves that add constants, modulo sizes that need not be prime or equal.
fn dials(random: &mut Rng) -> Model {
    let mut model = Model::default();
    let usual = random.u32(2..=4);
    for _ in 0..4 {
        model.add_var(if random.u8(..5) == 0 { 6 } else { usual }, 0);
    }
    for _ in 0..random.usize(3..7) {
        let mut rule = Move::default();
        for var in distinct_vars(random, &model, 3) {
            let sum = Expr::sum([model.var(var), constant(random.u32(1..model.domains[var]))]);
            rule.assign(
                var,
                Expr::arithmetic(Arithmetic::Mod, sum, constant(model.domains[var])),
            );
        }
        model.moves.push(Move {
            cost: constant(1 + u8::from(random.u8(..6) == 0)),
            ..rule
        });
    }
    with_goals(random, model)
}

/// Stretches of a row that are reversed, and sometimes turned over.
fn flips(random: &mut Rng) -> Model {
    let is_burnt = random.bool();
    let count = if is_burnt { 4 } else { 6 };
    let mut start =
        Vec::from_iter((0..count as Value).map(|piece| 2 * piece.min(random.u32(2..12))));
    random.shuffle(&mut start);
    let mut model = cells(2 * count as u32, &start);
    for end in 1..=count {
        let first = if random.u8(..5) == 0 {
            random.usize(..end)
        } else {
            0
        };
        let mut rule = Move::default();
        for cell in first..end {
            let other_side = (0..2 * count as Value)
                .map(|value| constant(value ^ 1))
                .collect();
            let source = model.var(first + end - 1 - cell);
            rule.assign(
                cell,
                if is_burnt {
                    Expr::select(source, other_side)
                } else {
                    source
                },
            );
        }
        model.moves.extend((random.u8(..6) > 0).then_some(rule));
    }
    if random.u8(..4) == 0 {
        finished(random, model)
    } else {
        with_goals(random, model)
    }
}

/// Three stacks of three slots; a move takes the top piece, or the top two.
fn stacks(random: &mut Rng) -> Model {
    let mut start = vec![0; 9];
    [0, 1, 3, 4]
        .into_iter()
        .for_each(|slot| start[slot] = random.u32(1..5));
    let (mut model, most) = (cells(5, &start), random.usize(1..=2));
    let pairs = |count: usize| (0..count * count).map(move |pair| (pair / count, pair % count));
    for ((from, to), (left, found)) in pairs(3)
        .filter(|pair| pair.0 != pair.1)
        .flat_map(|stacks| pairs(3).map(move |heights| (stacks, heights)))
    {
        for taken in (1..=most).filter(|taken| left.max(found) + taken <= 3) {
            let mut rule = Move::default();
            for offset in 0..taken {
                let (source, target) = (3 * from + left + offset, 3 * to + found + offset);
                rule.condition.require_in(source, ValueSet::range(1..5));
                rule.condition.require_value(target, 0);
                rule.assign(source, constant(0));
                rule.assign(target, model.var(source));
            }
            if left + taken < 3 {
                rule.condition.require_value(3 * from + left + taken, 0);
            }
            if found > 0 {
                rule.condition
                    .require_in(3 * to + found - 1, ValueSet::range(1..5));
            }
            model.moves.push(rule);
        }
    }
    with_goals(random, model)
}

/// Three or four stacks with their tops first, so that a move shifts two of them. Pieces may be
/// alike, may have to match, and may move two at a time; the stacks may be interchangeable.
fn tubes(random: &mut Rng) -> Model {
    let (count, colours) = (random.usize(3..=4), random.u32(2..=5));
    let mut start = vec![0; 3 * count];
    for (slot, piece) in [0, 1, 2, 3, 4].into_iter().zip(0..) {
        start[slot] = 1 + piece % colours;
    }
    random.shuffle(&mut start[..5]);
    let mut model = cells(colours + 1, &start);
    let (most, must_match) = (random.usize(1..=2), colours == 2 && random.bool());
    for (from, to) in (0..count * count)
        .map(|pair| (3 * (pair / count), 3 * (pair % count)))
        .filter(|pair| pair.0 != pair.1)
    {
        for taken in 1..=most {
            let mut rule = Move::default();
            rule.condition
                .require_in(from + taken - 1, ValueSet::range(1..colours + 1));
            (3 - taken..3).for_each(|depth| rule.condition.require_value(to + depth, 0));
            if must_match {
                let matches = Expr::compare(Comparison::Eq, model.var(from), model.var(to));
                rule.condition
                    .require(Expr::any([equals(&model, to, 0), matches]));
            }
            for depth in 0..3 {
                rule.assign(
                    from + depth,
                    if depth + taken < 3 {
                        model.var(from + depth + taken)
                    } else {
                        constant(0)
                    },
                );
                rule.assign(
                    to + depth,
                    model.var(if depth < taken {
                        from + depth
                    } else {
                        to + depth - taken
                    }),
                );
            }
            model.moves.push(rule);
        }
    }
    if random.bool() {
        return with_goals(random, model);
    }
    let target = wander(random, &model);
    let holds = |stack: usize, pieces: &[Value]| {
        Expr::all((0..3).map(|depth| equals(&model, 3 * stack + depth, pieces[depth])))
    };
    let somewhere = |pieces: &[Value]| Expr::any((0..count).map(|stack| holds(stack, pieces)));
    model.goals = vec![Condition::from(Expr::all(target.chunks(3).map(somewhere)))];
    let rows = (0..count)
        .map(|stack| Vec::from_iter(3 * stack..3 * stack + 3))
        .collect();
    model.interchangeable.push(Interchangeable { rows });
    model
}

/// A tower of discs, on pegs of which only some pairs are joined. It is the same from either end.
fn towers(random: &mut Rng) -> Model {
    let (discs, pegs) = (random.usize(3..=4), random.u32(3..=4));
    let mut model = cells(pegs, &vec![0; discs]);
    let pairs = (0..pegs).flat_map(|b| (0..b).map(move |a| (a, b)));
    let joined = Vec::from_iter(pairs.filter(|&(a, b)| a + 1 == b || random.bool()));
    let both_ways = joined.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
    for (from, to) in std::collections::BTreeSet::from_iter(
        both_ways.flat_map(|(a, b)| [(a, b), (pegs - 1 - a, pegs - 1 - b)]),
    ) {
        for disc in 0..discs {
            let mut rule = changes(&[(disc, from, to)]);
            (0..disc).for_each(|smaller| {
                rule.condition
                    .require_in(smaller, ValueSet::from_iter([from, to]).complement(pegs))
            });
            model.moves.push(rule);
        }
    }
    model.goals = vec![exactly(&vec![pegs - 1; discs])];
    model
}
