//! Baseline: prints the fewest pushes for each Sokoban level in a file, as soukoban's A* finds them.

use soukoban::level::Level;
use soukoban::solver::{Algorithm, Solver, Strategy};
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1);
    let levels = std::fs::read_to_string(path.ok_or("usage: soukoban-driver FILE")?)?;
    for level in Level::load_from_str(&levels) {
        let solver = Solver::new(level?.map().clone(), Strategy::PushOptimal);
        println!("{}", solver.search(Algorithm::AStar)?.shifts());
    }
    Ok(())
}
