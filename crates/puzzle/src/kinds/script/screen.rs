//! A board as a scene, in the game's own sprites.

use fewest_scene::{Rgb, Screen, TILE_SIDE, Tile};
use fewest_script::{Board, Colour, Game, ObjectId, Objects};
use std::collections::HashMap;

pub(super) fn of(game: &Game, board: &Board) -> Screen {
    let in_reading_order =
        (0..board.height).flat_map(|y| (0..board.width).map(move |x| board.at(x, y)));
    let (mut tiles, mut known) = (Vec::new(), HashMap::new());
    let (mut cells, mut players) = (Vec::new(), Vec::new());
    for (cell, objects) in in_reading_order.enumerate() {
        players.extend(game.is_player(objects).then_some(cell));
        cells.push(*known.entry(objects).or_insert_with(|| {
            tiles.push(tile(game, objects));
            tiles.len() - 1
        }));
    }
    Screen {
        columns: board.width,
        tiles,
        cells,
        player: players.first().copied().filter(|_| players.len() == 1),
        keys: game.keys().iter().map(|key| key.name()).collect(),
    }
}

fn over(below: Rgb, above: Colour) -> Rgb {
    let opacity = u32::from(above[3]);
    let mixed = |i: usize| u32::from(above[i]) * opacity + u32::from(below[i]) * (255 - opacity);
    std::array::from_fn(|i| (mixed(i) / 255) as u8)
}

fn tile(game: &Game, objects: Objects) -> Tile {
    let stack = game.stacked(objects);
    let sprite = |object: ObjectId| &game.objects[object].sprite;
    let backdrop = over([0; 3], game.backdrop);
    let pixels: [Rgb; TILE_SIDE * TILE_SIDE] = std::array::from_fn(|pixel| {
        (stack.iter()).fold(backdrop, |below, &object| {
            over(below, sprite(object)[pixel])
        })
    });
    // In text a cell shows one object: the player, or the highest that has a sign or can be seen.
    let from_top = || stack.iter().rev().copied();
    let shows = |object: ObjectId| sprite(object).iter().filter(|colour| colour[3] > 0);
    let chief = (from_top().find(|&it| game.is_player(Objects::one(it))))
        .or_else(|| {
            from_top().find(|&it| game.own_glyph(it).is_some() && !game.floors().contains(it))
        })
        .or_else(|| from_top().find(|&it| shows(it).next().is_some()));
    let commonest = chief.and_then(|chief| {
        shows(chief).max_by_key(|&colour| shows(chief).filter(|&other| other == colour).count())
    });
    let initial = |object: ObjectId| game.objects[object].name.chars().next();
    let sign = game
        .glyph(objects)
        .or_else(|| game.own_glyph(chief?).or(initial(chief?)));
    Tile {
        pixels,
        sign: sign.unwrap_or(' '),
        colour: commonest.map_or(pixels[0], |&colour| over(pixels[0], colour)),
        name: game.names(objects).join(" "),
    }
}
