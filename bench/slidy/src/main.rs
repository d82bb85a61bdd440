//! Baseline: prints the shortest length of each 15-puzzle in a file, as slidy finds it.
//! A line holds 16 tiles, 0 for the blank, and the goal has the blank last.

use slidy::puzzle::{puzzle::Puzzle, size::Size};
use slidy::solver::size4x4::stm::solver::Solver;
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: slidy-driver FILE")?;
    let solver = Solver::new();
    for line in std::fs::read_to_string(path)?.lines() {
        let tiles = line.split_whitespace().map(str::parse);
        let board = Puzzle::with_pieces(tiles.collect::<Result<_, _>>()?, Size::new(4, 4)?)?;
        println!("{}", solver.solve(&board)?.len_stm::<u64>());
    }
    Ok(())
}
