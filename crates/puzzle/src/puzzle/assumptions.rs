//! What an answer says beside its verdict: what was assumed, and what the user may have meant.

use crate::formats::games::{Assumption, goal_words};
use crate::formats::import::TilePuzzle;
use crate::kinds::board::cell_name;
use crate::language::error::Result;
use crate::{Blank, Case, Error, Puzzle, PuzzleFile, Words, words};
use fewest_model::Cost;
use fewest_scene::{Content, Scene};

/// Larger trays are seldom near enough to another goal for a short search to say how near.
const MOST_MEASURED_TILES: usize = 25;
const MOST_LISTED_CELLS: usize = 40;
/// More tubes than any phone shows, which would be slow to compile a second time.
const MOST_REVERSED_TUBES: usize = 30;

impl Puzzle {
    /// The car to free, on a Rush Hour board that has no goal of its own.
    pub fn car(&self) -> Option<&str> {
        self.assumed()
            .iter()
            .find_map(|assumption| match assumption {
                Assumption::Car(car) => Some(car.as_str()),
                _ => None,
            })
    }

    /// Sentences that say what was assumed in reading the level.
    pub fn assumptions(&self) -> Vec<Words> {
        let notes = self.assumed().iter().filter_map(Assumption::note);
        notes.chain(self.kind().assumptions()).collect()
    }

    /// A sentence on what one move is, where people could count in another way.
    pub fn counting(&self) -> Option<Words> {
        self.kind().counting(self.model(), self.metric())
    }

    /// Sentences to follow "unsolvable": what was assumed, and what may have been meant instead.
    /// `distance` may give the least cost of another puzzle.
    pub fn doubts(&self, distance: impl Fn(&Self) -> Option<Cost>) -> Vec<Words> {
        let mut doubts = Vec::from_iter(self.kind().oddity());
        doubts.extend(self.kind().assumptions());
        for assumption in self.assumed() {
            doubts.extend(assumption.note());
            match assumption {
                Assumption::Boxes(cells) => doubts.push(boxes_words(cells)),
                Assumption::Suspicion(slip) => doubts.push(slip.clone()),
                Assumption::Tiles { puzzle, is_given } => {
                    doubts.extend(is_given.then(|| goal_words(&puzzle.goal.text())));
                    if self.has_usual_start() {
                        doubts.extend(spiral_words(puzzle, &distance));
                        doubts.extend(other_gap_words(puzzle));
                    }
                }
                Assumption::Tubes {
                    count: ..=MOST_REVERSED_TUBES,
                    is_top_first: false,
                    ..
                } if self.is_files_own_level() => doubts.extend(self.top_first_words(&distance)),
                _ => {}
            }
        }
        doubts
    }

    fn top_first_words(&self, distance: impl Fn(&Self) -> Option<Cost>) -> Option<Words> {
        let reversed = |tube: &str| Vec::from_iter(tube.split_whitespace().rev()).join(" ");
        let tubes = Vec::from_iter(self.position_text(self.start()).split('|').map(reversed));
        let other = self.starting_from(&tubes.join(" | ")).ok()?;
        Some(match distance(&other) {
            Some(moves) => words!(
                "Read from the top down, the level takes {moves} moves: if that is how you wrote it, reverse each tube.",
                "如果从上往下读，这一关需要 {moves} 步；若你是从上往下写的，请把每根管倒过来写。"
            ),
            None => words!(
                "If you wrote them from the top down, reverse each tube.",
                "若你是从上往下写的，请把每根管倒过来写。"
            ),
        })
    }

    /// A level that is solved because it holds nothing is a slip, and "0 moves" would hide it. A
    /// position given as `from` is taken as meant, and so is a start that only makes others.
    ///
    /// # Errors
    /// If the file's own level is a goal, and has no piece, no lit light or no box to push.
    pub fn check_has_task(&self) -> Result<()> {
        if !self.is_files_own_level() || self.model().is_goal(&self.start().values) != Ok(true) {
            return Ok(());
        }
        let is_empty = match self.scene(self.start()) {
            Scene::Board(board) => board.contents.iter().all(|cell| *cell == Content::Empty),
            Scene::River(river) => river
                .banks
                .iter()
                .flat_map(|bank| &bank.counts)
                .all(|&count| count == 0),
            Scene::Stacks(stacks) => stacks.pieces.is_empty(),
            Scene::Variables(variables) => variables.iter().all(|it| it.values.is_empty()),
            Scene::Jugs(_) | Scene::Screen(_) => false,
        };
        let (why, hint) = match (is_empty, self.kind_name()) {
            (true, "board") => (
                words!(
                    "the board has no piece, and no light is on",
                    "棋盘上没有棋子，也没有亮着的灯"
                ),
                words!(
                    "`.` is an empty cell and `#` is off the board; write `o` for a lit light or a peg",
                    "`.` 是空格，`#` 在棋盘之外；亮着的灯或棋子请写 `o`"
                ),
            ),
            (true, _) => (
                words!("the start has no piece", "起始局面里什么也没有"),
                words!(
                    "check the start, and the parameters that it is made from",
                    "请检查起始局面，以及它用到的参数"
                ),
            ),
            (false, _) if self.kind().pushes(&[]).is_some() => (
                words!("every box is on a goal already", "每个箱子都已经在目标点上"),
                words!(
                    "`*` is a box on a goal; write `$` for a box to push, and `.` for its goal",
                    "`*` 是已在目标点上的箱子；要推的箱子请写 `$`，目标点写 `.`"
                ),
            ),
            _ => return Ok(()),
        };
        let cause = words!(
            "nothing is left to solve: {why}",
            "没有什么可解的：{why}",
            why
        );
        Err(self.placed_at_start(Error::new(cause).hint(hint)))
    }
}

fn boxes_words(cells: &[(usize, usize)]) -> Words {
    let listed = cells.iter().take(MOST_LISTED_CELLS);
    let listed = listed.map(|&(row, column)| cell_name(row, column));
    let more = (cells.len() > MOST_LISTED_CELLS).then(|| "...".to_owned());
    let cells = Vec::from_iter(listed.chain(more)).join(" ");
    words!(
        "The goal assumed is a box on every goal square: {cells}.",
        "假定的目标是每个目标点上都有箱子：{cells}。"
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
