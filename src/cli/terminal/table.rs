//! Where the board, the goal and the list of moves go on the screen.

use super::game::Game;
use crate::pictures::translated;
use fewest_draw::text::Picture;
use ratatui::layout::Rect;

const GUTTER: u16 = 4;
/// The least room for the list, its heading included.
const LIST_COLUMNS: u16 = 30;
const LIST_ROWS: u16 = 4;
/// Widths are rounded up to this, so that things stay put while a river's lines change length.
const STEP: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum GoalPlace {
    Below,
    Beside,
    Nowhere,
}

pub struct Table {
    pub board: Picture,
    pub goal: Option<Picture>,
    pub board_area: Rect,
    /// Its heading included.
    pub goal_area: Rect,
    pub list_area: Rect,
    /// Whether nothing is cut off.
    pub fits: bool,
}

impl Table {
    /// The roomiest arrangement that fits, or else the tightest.
    pub fn new(game: &Game, area: Rect) -> Self {
        let mut ways = vec![
            (true, GoalPlace::Below),
            (true, GoalPlace::Beside),
            (false, GoalPlace::Below),
            (false, GoalPlace::Beside),
        ];
        // A goal that is only a condition is worth less than seeing the whole board.
        if game.player.goal().0.is_none() {
            ways.push((false, GoalPlace::Nowhere));
        }
        let mut tables =
            (ways.into_iter()).map(|(roomy, goal)| Self::arranged(game, area, roomy, goal));
        let fitting = tables.find(|table| table.fits);
        fitting.unwrap_or_else(|| Self::arranged(game, area, false, GoalPlace::Beside))
    }

    fn arranged(game: &Game, area: Rect, roomy: bool, goal_place: GoalPlace) -> Self {
        let session = game.player.session();
        let (goal, condition) = game.player.goal();
        let draw = if roomy { Picture::roomy } else { Picture::new };
        let scene = translated(game.player.scene(), game.style.lang);
        let board = draw(&scene, session.arrival().as_ref()).with_buttons(&scene);
        let goal = goal.map(|goal| Picture::new(&translated(goal, game.style.lang), None));
        let (board_width, board_height) = (board.width(), columns(board.height()));
        let goal_width = goal.as_ref().map_or(STEP, Picture::width);
        let condition_rows = usize::from(condition.is_some());
        let goal_height = columns(1 + goal.as_ref().map_or(0, Picture::height) + condition_rows);
        let spaced = |width: usize| columns(width.next_multiple_of(STEP)).saturating_add(GUTTER);

        let (mut goal_area, width, height) = match goal_place {
            GoalPlace::Nowhere => (Rect::ZERO, spaced(board_width), board_height),
            GoalPlace::Beside => {
                let width = spaced(board_width).saturating_add(columns(goal_width) + GUTTER);
                let goal_area = beyond(area, spaced(board_width), 0);
                (goal_area, width, board_height.max(goal_height))
            }
            GoalPlace::Below => {
                let goal_area = beyond(area, 0, board_height.saturating_add(1));
                let height = board_height.saturating_add(1 + goal_height);
                (goal_area, spaced(board_width.max(goal_width)), height)
            }
        };
        let mut list_area = beyond(area, width, 0);
        if list_area.width >= LIST_COLUMNS {
            goal_area.width = goal_area.width.saturating_sub(list_area.width);
        } else {
            let top = height.saturating_add(1);
            list_area = beyond(area, 0, top.min(area.height.saturating_sub(LIST_ROWS)));
            goal_area.height = goal_area.height.saturating_sub(list_area.height);
        }
        let mut board_area = area;
        if list_area.x == area.x {
            board_area.height -= list_area.height;
        }
        let holds =
            |area: Rect, width, height| columns(width) <= area.width && height <= area.height;
        Self {
            fits: holds(board_area, board_width, board_height)
                && (goal_place == GoalPlace::Nowhere || holds(goal_area, goal_width, goal_height)),
            board,
            goal,
            board_area,
            goal_area,
            list_area,
        }
    }
}

pub fn columns(count: usize) -> u16 {
    count.try_into().unwrap_or(u16::MAX)
}

/// What is left of `area` without its first `left` columns and `top` rows.
pub fn beyond(area: Rect, left: u16, top: u16) -> Rect {
    let (left, top) = (left.min(area.width), top.min(area.height));
    Rect::new(
        area.x + left,
        area.y + top,
        area.width - left,
        area.height - top,
    )
}
