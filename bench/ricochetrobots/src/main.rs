//! Baseline: prints the shortest length for each 16 by 16 board in a file, as ricochetrobots finds it.
//! A line holds cells, numbered row by row: the target, the robot that must reach it, four other
//! robots, and then the two sides of each wall, the lower number first.

use ricochetrobots::{Board, Direction, Game, Position, ROBOTS, Target, solve};
use std::error::Error;

fn cell(number: &str) -> Result<Position, Box<dyn Error>> {
    let number: u8 = number.parse()?;
    Ok(Position::new(number % 16, number / 16))
}

fn game(line: &str) -> Result<Game, Box<dyn Error>> {
    let cells = line.split_whitespace().map(cell);
    let cells = cells.collect::<Result<Vec<_>, _>>()?;
    let (&[position, robots @ ..], walls) =
        cells.split_first_chunk::<6>().ok_or("too few cells")?;
    let mut board = Board::empty();
    for sides in walls.chunks_exact(2) {
        let in_one_row = sides[0].y() == sides[1].y();
        let side = if in_one_row {
            Direction::E
        } else {
            Direction::S
        };
        board.set_wall(sides[0], side);
    }
    let robot = Some(ROBOTS[0]);
    Ok(Game::new(board, robots, Target { position, robot }))
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1);
    let boards = std::fs::read_to_string(path.ok_or("usage: ricochetrobots-driver FILE")?)?;
    for line in boards.lines() {
        println!("{}", solve(game(line)?).len());
    }
    Ok(())
}
