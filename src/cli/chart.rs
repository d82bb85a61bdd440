//! A column chart of positions by distance, in block characters.

use crate::{BigUint, Distance};

const ROWS: usize = 6;
const BLOCKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// The widest that one column is drawn, its gap included.
const WIDEST_COLUMN: usize = 4;

pub struct Chart {
    pub text: String,
    /// How many distances each column adds up.
    pub per_column: u64,
}

/// `distances` are in rising order.
pub fn chart(distances: &[Distance], width: usize) -> Chart {
    let farthest = distances.last().map_or(0, |last| last.cost);
    let total: BigUint = distances.iter().map(|it| &it.positions).sum();
    let room = width.saturating_sub(total.to_string().len() + 3).max(10);
    let per_column = (farthest + 1).div_ceil(room as u64);
    let mut columns = vec![BigUint::ZERO; (farthest / per_column) as usize + 1];
    for distance in distances {
        columns[(distance.cost / per_column) as usize] += &distance.positions;
    }
    let tallest = columns.iter().max().cloned().unwrap_or_default();
    // Rounded up, so that a column that is not empty never looks it.
    let eighths = |count: &BigUint| match *count == BigUint::ZERO {
        true => 0,
        false => usize::try_from((count * (8 * ROWS) - 1u8) / &tallest).unwrap_or(0) + 1,
    };
    let heights: Vec<usize> = columns.iter().map(eighths).collect();
    let pitch = (room / columns.len()).clamp(1, WIDEST_COLUMN);
    let (top, bar) = (tallest.to_string(), (pitch - 1).max(1));
    let margin = top.len();
    let mut text = String::new();
    for row in (0..ROWS).rev() {
        let label = if row + 1 == ROWS { top.as_str() } else { "" };
        let mut line = format!("{label:>margin$} │");
        for height in &heights {
            let block = BLOCKS[height.saturating_sub(8 * row).min(8)];
            line += &format!("{:pitch$}", block.to_string().repeat(bar));
        }
        text = text + line.trim_end() + "\n";
    }
    text += &format!(
        "{:margin$}  {}\n",
        "",
        axis(columns.len(), pitch, per_column)
    );
    Chart { text, per_column }
}

/// Round numbers, each under its column.
fn axis(columns: usize, pitch: usize, per_column: u64) -> String {
    let room_each = (columns as u64 * per_column).to_string().len() + 1;
    let mut strides = [1, 2, 5, 10, 20].into_iter();
    let stride = strides.find(|stride| stride * pitch > room_each);
    let mut axis = String::new();
    for column in (0..columns).step_by(stride.unwrap_or(50)) {
        axis = format!("{axis:0$}{1}", column * pitch, column as u64 * per_column);
    }
    axis
}

#[cfg(test)]
mod tests {
    use super::*;

    fn distances(counts: impl IntoIterator<Item = u32>) -> Vec<Distance> {
        let distance = |(cost, count): (u64, u32)| Distance {
            cost,
            positions: count.into(),
        };
        (0..).zip(counts).map(distance).collect()
    }

    #[test]
    fn a_single_position_shows_beside_a_thousand() {
        let text = chart(&distances([1, 1000, 500]), 80).text;
        let lines: Vec<&str> = text.lines().collect();
        assert_eq!(lines[0], "1000 │    ███");
        assert_eq!(lines[5..], ["     │▁▁▁ ███ ███", "      0   1   2"]);
    }

    #[test]
    fn many_distances_share_columns_to_fit_the_width() {
        let chart = chart(&distances([1; 500]), 56);
        assert_eq!(chart.per_column, 10);
        assert!(chart.text.lines().all(|line| line.chars().count() <= 56));
    }
}
