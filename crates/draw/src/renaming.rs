//! Other names on a scene's pieces, which keep their colours.

use crate::Colour;
use crate::look::{piece_colours, stack_colours, terrain_colours};
use fewest_scene::{Palette, Scene};
use std::sync::Arc;

/// `scene` with the name that `label` gives, if any, on each piece of a board or a stack, and on a floor.
pub fn renamed(mut scene: Scene, label: impl Fn(&str) -> Option<String>) -> Scene {
    let has_label = |names: &[String]| names.iter().any(|name| label(name).is_some());
    match &mut scene {
        Scene::Stacks(stacks) if has_label(&stacks.pieces) => {
            let colours = stack_colours(stacks);
            let names = Arc::make_mut(&mut stacks.pieces);
            stacks.palette = rename(names.iter_mut(), &colours, &label).collect();
        }
        Scene::Board(board) if has_label(&board.layout.pieces) => {
            let colours = piece_colours(&board.layout);
            let layout = Arc::make_mut(&mut board.layout);
            let tints = terrain_colours(layout);
            let floors = rename(
                layout.terrain.iter_mut().map(|it| &mut it.name),
                &tints,
                &label,
            );
            let pieces = rename(layout.pieces.iter_mut(), &colours, &label);
            layout.palette = Palette::from_iter(floors.chain(pieces));
        }
        _ => {}
    }
    scene
}

/// Changes the names, and gives each as it now is with its colour.
fn rename<'a>(
    names: impl Iterator<Item = &'a mut String>,
    colours: &[Colour],
    label: impl Fn(&str) -> Option<String>,
) -> impl Iterator<Item = (String, [u8; 3])> {
    let pieces = names.zip(colours);
    pieces.map(move |(name, &Colour(red, green, blue))| {
        if let Some(label) = label(name) {
            *name = label;
        }
        (name.clone(), [red, green, blue])
    })
}
