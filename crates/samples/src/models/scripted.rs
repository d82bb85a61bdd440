//! Small random levels of a PuzzleScript game.

use fastrand::Rng;
use fewest_model::Model;
use std::sync::Arc;

/// A ball can be pushed, or set rolling to the right until it stops or falls into a pit.
const ROLLING: &str = "OBJECTS\nBackground .\nblack\nPit O\nblue\nPlayer P\nwhite\nWall #\ngrey\n\
    Ball B\nred\nRoller\nred\nCOLLISIONLAYERS\nBackground\nPit\nPlayer, Wall, Ball, Roller\nRULES\n\
    [ > Player | Ball ] -> [ > Player | > Ball ]\n[ action Player | Ball ] -> [ Player | Roller ]\n\
    [ Roller ] -> [ right Roller ] again\nlate [ Roller Pit ] -> [ ]\n\
    WINCONDITIONS\nno Ball\nno Roller\nLEVELS\n";

pub fn rolling(seed: u64) -> Model {
    let mut cells = Vec::from_iter("PBOO#.......".chars());
    Rng::with_seed(seed).shuffle(&mut cells);
    let rows = Vec::from_iter(cells.chunks(4).map(String::from_iter)).join("\n");
    let game = fewest_script::Game::parse(&format!("{ROLLING}{rows}")).unwrap();
    let start = game.open(game.board(&game.maps[0])).unwrap().unwrap();
    Model::of_script(Arc::new(fewest_script::Level::new(game.into(), start)))
}
