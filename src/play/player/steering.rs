//! The arrow keys, on a board where one piece makes every move, and in a game that is played with keys.

use fewest_scene::{Content, Grid, Motion, Scene, Screen, Side};

/// Which way each step takes the one piece that can move.
#[derive(Default)]
pub struct Steering {
    /// A step's way, how many cells it visits, and its number.
    ways: Vec<(Side, usize, usize)>,
    /// The game's own keys, if it has any.
    keys: Vec<&'static str>,
}

impl Steering {
    /// Empty unless the board is a level to walk about in, and one piece makes all of `motions`.
    pub fn new(scene: &Scene, motions: &[Motion]) -> Self {
        let ways = ways(scene, motions).unwrap_or_default();
        let keys = match scene {
            Scene::Screen(screen) => screen.keys.clone(),
            _ => Vec::new(),
        };
        Self { ways, keys }
    }

    pub fn is_possible(&self) -> bool {
        !self.ways.is_empty() || !self.keys.is_empty()
    }

    /// The move that the action key makes, in a game that has one.
    pub fn action(&self) -> Option<&'static str> {
        self.keys.get(Screen::ACTION).copied()
    }

    /// The shortest steps that set off towards `side`.
    pub fn steps(&self, side: Side) -> Vec<usize> {
        let heading = || self.ways.iter().filter(|way| way.0 == side);
        let shortest = heading().map(|way| way.1).min();
        Vec::from_iter(
            heading()
                .filter(|way| Some(way.1) == shortest)
                .map(|way| way.2),
        )
    }
}

fn ways(scene: &Scene, motions: &[Motion]) -> Option<Vec<(Side, usize, usize)>> {
    let Scene::Board(board) = scene else {
        return None;
    };
    let layout = &board.layout;
    let is_level = layout.has_walls || !board.variables.is_empty();
    (is_level && layout.grid == Grid::Square && !layout.blocks).then_some(())?;
    let (mut walker, mut ways) = (None, Vec::new());
    for (step, motion) in motions.iter().enumerate() {
        let (routes, departures) = motion.own_part();
        let (route, side) = match (routes.first(), departures.first()) {
            (_, Some(leaving)) if leaving.route.len() == 1 => (&leaving.route, leaving.side),
            (_, Some(leaving)) => (
                &leaving.route,
                layout.heading(leaving.route[0], leaving.route[1])?,
            ),
            (Some(route), _) => (route, layout.heading(route[0], *route.get(1)?)?),
            // Waiting, say, is chosen from the list.
            _ => continue,
        };
        (*walker.get_or_insert(route[0]) == route[0]).then_some(())?;
        ways.push((side, route.len(), step));
    }
    let name: Content = board.contents[walker?];
    let is_alone = board
        .contents
        .iter()
        .filter(|&&other| other == name)
        .count()
        == 1;
    is_alone.then_some(ways)
}
