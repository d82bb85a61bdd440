//! Shapes like a U: two upright walls, and a mirrored contour that joins their feet.

use crate::colours::distance;
use crate::picture::{Area, Picture};

/// The changes of colour that are tried as the least at a wall, from faint glass to bold lines.
pub const CONTRASTS: [f32; 5] = [7.0, 14.0, 28.0, 55.0, 100.0];
/// Colours are averaged over so many rows above and below, which keeps walls and drops noise.
const BLUR: isize = 2;
const LONGEST_BREAK: usize = 3;
const SHORTEST_WALL: usize = 16;
const NARROWEST_TUBE: usize = 10;
/// In a busy picture, only so many of the longest walls are paired.
const MOST_WALLS: usize = 900;

#[derive(Clone, Copy, Debug)]
pub struct Outline {
    /// From the top of the walls to the lowest point.
    pub area: Area,
    /// The one of [`CONTRASTS`] at which it was seen.
    pub contrast: f32,
    /// How far the ends of its two walls disagree, in pixels.
    pub skew: f32,
}

#[derive(Clone, Copy)]
struct Wall {
    x: usize,
    top: usize,
    end: usize,
}

pub fn outlines(picture: &Picture) -> Vec<Outline> {
    let (ridges, edges) = (upright_ridges(picture), picture.edges());
    let mut outlines = Vec::new();
    for contrast in CONTRASTS {
        let walls = walls(&ridges, picture.height, contrast);
        let is_edge = |x: usize, y: usize| edges[y * picture.width + x] > contrast;
        for (index, left) in walls.iter().enumerate() {
            let in_reach = |right: &&Wall| right.x - left.x <= 3 * (left.end - left.top) / 2;
            for right in walls[index..].iter().take_while(in_reach) {
                let (width, top, end) = (
                    right.x - left.x,
                    left.top.max(right.top),
                    left.end.min(right.end),
                );
                let skew = left.top.abs_diff(right.top) + left.end.abs_diff(right.end);
                let length = end.saturating_sub(top);
                if width < NARROWEST_TUBE
                    || 3 * length < 2 * width
                    || length > 16 * width
                    || 2 * skew > length
                {
                    continue;
                }
                let rows =
                    end.saturating_sub(4 + width / 8)..(end + 3 * width / 4).min(picture.height);
                if let Some(floor) = floor(left.x, right.x, rows, is_edge) {
                    let [left, top, right, bottom] =
                        [left.x, top, right.x + 1, floor].map(|it| it as f32);
                    let area = Area {
                        left,
                        top,
                        right,
                        bottom,
                    };
                    outlines.push(Outline {
                        area,
                        contrast,
                        skew: skew as f32,
                    });
                }
            }
        }
    }
    outlines
}

/// Column by column, how much the colour changes from left to right, where that is most.
fn upright_ridges(picture: &Picture) -> Vec<f32> {
    let (width, height) = (picture.width, picture.height);
    let mut ridges = vec![0.0; width * height];
    for y in 0..height {
        let blurred = Vec::from_iter((-2..width as isize + 2).map(|x| {
            let column = (-BLUR..=BLUR).map(|step| picture.at(x, y as isize + step));
            column.fold([0.0; 3], |sum, it| {
                [sum[0] + it[0], sum[1] + it[1], sum[2] + it[2]]
            })
        }));
        let change = |it: &[[f32; 3]]| distance(it[0], it[2]) / (2 * BLUR + 1) as f32;
        let changes = Vec::from_iter(blurred.windows(3).map(change));
        for (x, near) in changes.windows(3).enumerate() {
            // A wall's sharpest column shifts with the colour beside it, so its neighbours may stand in.
            if near[1] >= 0.45 * near[0].max(near[2]) {
                ridges[x * height + y] = near[1];
            }
        }
    }
    ridges
}

/// From left to right.
fn walls(ridges: &[f32], height: usize, contrast: f32) -> Vec<Wall> {
    let mut walls = Vec::new();
    for (x, column) in ridges.chunks(height).enumerate() {
        let rows = Vec::from_iter((0..height).filter(|&y| column[y] > contrast));
        for run in rows.chunk_by(|a, b| b - a <= LONGEST_BREAK + 1) {
            let (top, end) = (run[0], run[run.len() - 1] + 1);
            if run.len() >= SHORTEST_WALL && 10 * run.len() >= 9 * (end - top) {
                walls.push(Wall { x, top, end });
            }
        }
    }
    walls.sort_by_key(|wall| std::cmp::Reverse(wall.end - wall.top));
    walls.truncate(MOST_WALLS);
    walls.sort_by_key(|wall| wall.x);
    walls
}

/// The lowest row in which edges lead from both walls, inward and down, to the middle.
fn floor(
    left: usize,
    right: usize,
    rows: std::ops::Range<usize>,
    is_edge: impl Fn(usize, usize) -> bool,
) -> Option<usize> {
    let half = (right - left) / 2;
    let near_edge = |x: usize, y| is_edge(x, y) || is_edge(x + 1, y);
    let mut reached = vec![false; half + 1];
    reached[..2].fill(true);
    let mut floor = None;
    for y in rows {
        let (mut comes, mut is_alive) = (false, false);
        for (step, here) in reached.iter_mut().enumerate() {
            let above = *here;
            *here = (above || comes) && near_edge(left + step, y) && near_edge(right - step - 1, y);
            comes = above || *here;
            is_alive |= *here;
        }
        if reached[half] && is_edge(left + half, y) {
            floor = Some(y);
        }
        if !is_alive {
            break;
        }
    }
    floor
}
