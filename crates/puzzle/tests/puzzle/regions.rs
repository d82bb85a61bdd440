//! Floods and clears on the grids that are not square, held to their definition.

use crate::grid_oracle::region;
use crate::support::compile;
use fastrand::Rng;
use fewest_puzzle::State;
use std::collections::BTreeSet;

/// The keys of a board with `?` for each cell, and its straight lines by the cells' numbers.
#[rustfmt::skip]
const BOARDS: &[(&str, &[&[usize]])] = &[
    ("grid = 'ring'\nstart = '??????'", &[&[0, 1, 2, 3, 4, 5, 0]]),
    ("grid = 'ring'\nstart = '??#????'", &[&[2, 3, 4, 5, 0, 1]]),
    ("grid = 'ring'\nstart = '??'", &[&[0, 1]]),
    (
        "grid = 'hex'\nstart = \"\"\"\n ? ?\n? ? ?\n ? ?\"\"\"",
        &[&[0, 1], &[2, 3, 4], &[5, 6], &[0, 2], &[1, 3, 5], &[4, 6], &[2, 5], &[0, 3, 6], &[1, 4]],
    ),
    (
        "grid = 'graph'\nstart = '???/???'\nlines = ['a1 b1 b2 a2 a1', 'a1 b2 c1', 'c1 c2']",
        &[&[0, 1, 4, 3, 0], &[0, 4, 2], &[2, 5]],
    ),
];

fn region_in(cells: &[char], lines: &[&[usize]], cell: usize) -> Vec<usize> {
    let links = || lines.iter().flat_map(|line| line.windows(2));
    let neighbours = |cell| {
        links()
            .filter(|two| two.contains(&cell))
            .flatten()
            .copied()
            .collect()
    };
    region(cell, |cell| cells[cell], neighbours)
}

/// The cells after groups of three have vanished.
fn cleared(cells: &[char], lines: &[&[usize]], straight: bool) -> Vec<char> {
    let is_in_row = |cell| {
        lines.iter().any(|line| {
            let mut line = line.to_vec();
            line.extend((line.first() == line.last()).then_some(line[1]));
            (line.windows(3)).any(|three| {
                three.contains(&cell) && three.iter().all(|&other| cells[other] == cells[cell])
            })
        })
    };
    let goes = |cell| {
        if straight {
            is_in_row(cell)
        } else {
            region_in(cells, lines, cell).len() >= 3
        }
    };
    (0..cells.len())
        .map(|cell| if goes(cell) { '.' } else { cells[cell] })
        .collect()
}

#[test]
fn regions_follow_the_neighbours_and_lines_of_each_grid() {
    let (mut random, mut vanished) = (Rng::with_seed(3), 0);
    for round in 0..100 {
        let (&(keys, lines), straight) = (&BOARDS[round % BOARDS.len()], random.bool());
        let cells = Vec::from_iter(
            keys.matches('?')
                .map(|_| random.choice(['x', 'x', 'y', 'y', '.']).unwrap()),
        );
        let keys = cells.iter().fold(keys.to_owned(), |keys, name| {
            keys.replacen('?', &name.to_string(), 1)
        });
        let regions =
            BTreeSet::from_iter((0..cells.len()).map(|cell| region_in(&cells, lines, cell)));
        let count = regions.iter().filter(|region| !region.is_empty()).count();
        let text = format!(
            "kind = 'board'\n{keys}\ngoal_when = 'regions() == {count}'
            moves = [{{ how = 'flood', pieces = ['x', 'y'] }}]
            then = [{{ how = 'clear', least = 3, straight = {straight} }}]"
        );
        let puzzle = compile(&text);
        assert_eq!(puzzle.model().validate(), Ok(()), "{text}");
        assert_eq!(
            puzzle.model().is_goal(puzzle.start().values()),
            Ok(true),
            "{text}"
        );
        let flooded = |region: &Vec<usize>| {
            let paint = if cells[*region.first()?] == 'x' {
                'y'
            } else {
                'x'
            };
            let mut cells = cells.clone();
            region.iter().for_each(|&cell| cells[cell] = paint);
            Some(cleared(&cells, lines, straight))
        };
        let expected = BTreeSet::from_iter(regions.iter().filter_map(flooded));
        let held = |state: State| {
            Vec::from_iter(
                puzzle
                    .position_text(&state)
                    .chars()
                    .filter(|name| "xy.".contains(*name)),
            )
        };
        let steps = puzzle.steps(puzzle.start()).unwrap();
        let found = steps
            .iter()
            .map(|(_, step)| held(puzzle.after(puzzle.start(), step)));
        assert_eq!(BTreeSet::from_iter(found), expected, "{text}");
        let gaps = |cells: &[char]| cells.iter().filter(|&&name| name == '.').count();
        vanished += expected
            .iter()
            .filter(|after| gaps(after) > gaps(&cells))
            .count();
    }
    assert!(vanished > 50, "{vanished}");
}
