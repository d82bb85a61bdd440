//! What an answer says beside its verdict: what was assumed, and what the user may have meant.

use crate::board::cell_name;
use crate::import::{AssumedGoal, TilePuzzle};
use crate::{Blank, Case, Puzzle, PuzzleFile, Words, words};
use fewest_model::Cost;

/// Larger trays are seldom near enough to another goal for a short search to say how near.
const MOST_MEASURED_TILES: usize = 25;
const MOST_LISTED_CELLS: usize = 40;

impl Puzzle {
    fn assumed_goal(&self) -> Option<&AssumedGoal> {
        let (level, _) = self.file().level(self.case().variant.as_deref())?;
        level.goal.as_ref()
    }

    /// The car to free, on an imported Rush Hour board.
    pub fn car(&self) -> Option<char> {
        match self.assumed_goal()? {
            AssumedGoal::Car(car) => Some(*car),
            _ => None,
        }
    }

    /// Sentences that say how to read a length: which car is freed, and what one move is.
    pub fn notes(&self) -> Vec<Words> {
        let car = self.car().map(car_words);
        let counting = self.kind().counting(self.model(), self.metric());
        car.into_iter().chain(counting).collect()
    }

    /// Sentences to follow "unsolvable". `distance` may give the least cost of another puzzle.
    pub fn doubts(&self, distance: impl Fn(&Self) -> Option<Cost>) -> Vec<Words> {
        let mut doubts = Vec::from_iter(self.kind().oddity());
        match self.assumed_goal() {
            None => {}
            Some(AssumedGoal::Car(car)) => doubts.push(car_words(*car)),
            Some(AssumedGoal::Boxes(cells)) => {
                let listed = cells.iter().take(MOST_LISTED_CELLS);
                let listed = listed.map(|&(row, column)| cell_name(row, column));
                let more = (cells.len() > MOST_LISTED_CELLS).then(|| "...".to_owned());
                let cells = Vec::from_iter(listed.chain(more)).join(" ");
                doubts.push(words!(
                    "The goal assumed is a box on every goal square: {cells}.",
                    "假定的目标是每个目标点上都有箱子：{cells}。"
                ));
            }
            Some(AssumedGoal::Tiles(tiles)) => {
                let goal = tiles.goal.text();
                doubts.push(words!(
                    "The goal assumed is `{goal}`.",
                    "假定的目标是 `{goal}`。"
                ));
                if self.has_usual_start() {
                    doubts.extend(spiral_words(tiles, distance));
                    doubts.extend(other_gap_words(tiles));
                }
            }
        }
        doubts
    }
}

fn car_words(car: char) -> Words {
    words!(
        "The goal assumed is to drive car {car} to the right edge; `--car` names another.",
        "假定的目标是把 {car} 车开到右边缘；要换一辆车请用 `--car`。"
    )
}

fn spiral_words(tiles: &TilePuzzle, distance: impl Fn(&Puzzle) -> Option<Cost>) -> Option<Words> {
    let (start, goal) = (tiles.start.clone(), tiles.start.spiral());
    if !start.can_reach(&goal) {
        return None;
    }
    let (text, (rows, columns)) = (goal.text(), goal.size());
    let measure = || {
        let file = TilePuzzle { start, goal }.file();
        let file = PuzzleFile::parse("spiral.toml", file.as_bytes()).ok()?;
        distance(&file.compile(&Case::default()).ok()?)
    };
    let how_far = match (rows * columns <= MOST_MEASURED_TILES)
        .then(measure)
        .flatten()
    {
        None => words!("can be reached", "是可以到达的"),
        Some(1) => words!("is 1 move away", "只差 1 步"),
        Some(moves) => words!("is {moves} moves away", "只差 {moves} 步"),
    };
    Some(words!(
        "The spiral goal `{text}` {how_far}: add `--goal spiral`.",
        "螺旋形的目标 `{text}` {how_far}：请加上 `--goal spiral`。",
        how_far
    ))
}

fn other_gap_words(tiles: &TilePuzzle) -> Option<Words> {
    let places = [
        (Blank::First, "first", words!("first", "最前")),
        (Blank::Last, "last", words!("last", "最后")),
    ];
    let is_reachable = |blank| tiles.start.can_reach(&tiles.start.in_order(blank));
    let (_, flag, place) = places
        .into_iter()
        .find(|(blank, ..)| is_reachable(*blank))?;
    Some(words!(
        "It can be solved with the gap {place} in the goal: add `--blank {flag}`.",
        "如果目标里的空位在{place}，它就有解：请加上 `--blank {flag}`。",
        place
    ))
}
