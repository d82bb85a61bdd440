//! The language, on small games that share one set of objects.

mod engine;
mod sources;
mod turns;

use fewest_script::{Game, Key, Situation};

/// Its rules begin on line 20, or later by the lines of `prelude`.
fn source(prelude: &str, rules: &str, goal: &str, map: &str) -> String {
    format!(
        "{prelude}OBJECTS\nBackground .\nblack\nTarget O\nblue\nPlayer P\nwhite\nWall #\ngrey\n\
         Crate C\norange\nBall B\nred\nGhost G\npink\nMist M\ngreen\nRULES\n\n{rules}\n\
         LEGEND\nThing = Crate or Ball\nHaze = Ghost or Mist\nSoft = Ball or Ghost\n@ = Crate and Target\n\
         COLLISIONLAYERS\nBackground\nTarget\nPlayer, Wall, Thing\nHaze\n\
         WINCONDITIONS\n{goal}\nLEVELS\n{}\n",
        map.replace(' ', "\n")
    )
}

/// What these letters of `UDLRX` lead to. `None` where a key's turns never end.
fn play(game: &Game, keys: &str) -> Option<Situation> {
    let start = game.open(game.board(&game.maps[0])).unwrap()?;
    let mut keys = keys.chars().map(|it| Key::ALL["UDLRX".find(it).unwrap()]);
    keys.try_fold(start, |now, key| game.press(&now, key).unwrap())
}
