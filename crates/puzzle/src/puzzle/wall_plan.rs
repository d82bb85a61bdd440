//! Where new levels of a board may have walls, and its pictures with them.

/// A picture as rows of names.
pub(crate) type Rows = Vec<Vec<String>>;
/// A row and a column.
pub(crate) type Place = (usize, usize);

/// What it takes to add walls to a level.
#[derive(Clone, Debug)]
pub struct WallPlan {
    pub(crate) start: Rows,
    pub(crate) goals: Vec<Rows>,
    /// The cells that may become walls.
    pub(crate) sites: Vec<Place>,
    pub(crate) existing: usize,
}

impl WallPlan {
    /// The walls that the level has already, but for a frame round it.
    pub fn existing(&self) -> usize {
        self.existing
    }

    /// How many cells may become walls.
    pub fn sites(&self) -> usize {
        self.sites.len()
    }

    /// How many of those can be walls at once, with room left for the pieces.
    pub fn room(&self) -> usize {
        self.gaps().min(self.sites.len())
    }

    /// The empty cells. Each new wall takes one.
    pub fn gaps(&self) -> usize {
        (self.start.iter().flatten().filter(|name| *name == ".")).count()
    }

    /// The start and the goals with walls on some of the sites. A piece that is in the way goes to
    /// the first empty cell.
    pub(crate) fn pictures(&self, chosen: &[usize]) -> (String, Vec<String>) {
        let (mut start, mut goals) = (self.start.clone(), self.goals.clone());
        let mut displaced = Vec::new();
        for (row, column) in chosen.iter().map(|&site| self.sites[site]) {
            displaced.push(std::mem::replace(&mut start[row][column], "#".to_owned()));
            goals
                .iter_mut()
                .for_each(|goal| goal[row][column] = "#".to_owned());
        }
        let gaps = start.iter_mut().flatten().filter(|name| *name == ".");
        gaps.zip(displaced.into_iter().filter(|name| name != "."))
            .for_each(|(gap, piece)| *gap = piece);
        let text = |rows: &Rows| Vec::from_iter(rows.iter().map(|row| row.join(" "))).join("/");
        (text(&start), goals.iter().map(text).collect())
    }
}

/// Whether two positions, as they are written, have the same pieces.
pub(crate) fn have_same_pieces(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|text| {
        let mut names = Vec::from_iter(text.split([' ', '/']));
        names.sort_unstable();
        names
    });
    a == b
}

/// The `#` of a picture that are no part of a frame: an unbroken edge of `#`, and all that touch it.
pub(crate) fn inner_walls(rows: &Rows) -> usize {
    let (height, width) = (rows.len(), rows[0].len());
    let all = || (0..height).flat_map(|row| (0..width).map(move |column| (row, column)));
    let mut walls: std::collections::HashSet<Place> = all()
        .filter(|&(row, column)| rows[row][column] == "#")
        .collect();
    let mut frame: Vec<Place> = all()
        .filter(|&(row, column)| {
            row == 0 || column == 0 || row + 1 == height || column + 1 == width
        })
        .collect();
    if frame.iter().all(|place| walls.contains(place)) {
        while let Some((row, column)) = frame.pop() {
            if walls.remove(&(row, column)) {
                frame.extend([
                    (row.wrapping_sub(1), column),
                    (row + 1, column),
                    (row, column.wrapping_sub(1)),
                    (row, column + 1),
                ]);
            }
        }
    }
    walls.len()
}
