//! Situations as text: rows in the characters of the legend, with spaces between them.
//!
//! A cell for which the legend has no character lists its objects, as in `(Player+Target)`.
//! Parentheses open comments in a source, so no legend has them.

use crate::error::Result;
use crate::{Board, Error, Game, ObjectId, Objects, Situation};
use fewest_words::words;

const WON: &str = "((won))";
const SAVED: &str = "((saved))";

impl Game {
    /// A character that names no floor stands on the game's first background.
    fn on_floor(&self, objects: Objects) -> Objects {
        match objects.meets(self.floors()) {
            true => objects,
            false => objects | Objects::one(self.background),
        }
    }

    /// The legend's character for exactly these objects.
    pub fn glyph(&self, cell: Objects) -> Option<char> {
        let mut glyphs = self.glyphs.iter();
        let (&glyph, _) = glyphs.find(|&(_, &objects)| self.on_floor(objects) == cell)?;
        Some(glyph.to_ascii_uppercase())
    }

    /// The legend's character for an object with nothing but a floor.
    pub fn own_glyph(&self, object: ObjectId) -> Option<char> {
        self.glyph(self.on_floor(Objects::one(object)))
    }

    /// A cell's objects, from the lowest layer.
    pub fn stacked(&self, cell: Objects) -> Vec<ObjectId> {
        let mut objects = Vec::from_iter(cell.iter());
        objects.sort_by_key(|&object| self.objects[object].layer);
        objects
    }

    pub fn names(&self, cell: Objects) -> Vec<&str> {
        let objects = self.stacked(cell).into_iter();
        objects.map(|it| self.objects[it].name.as_str()).collect()
    }

    pub(crate) fn board_text(&self, board: &Board) -> String {
        let cell = |cell| match self.glyph(cell) {
            Some(glyph) => glyph.to_string(),
            None => format!("({})", self.names(cell).join("+")),
        };
        let row = |y| String::from_iter((0..board.width).map(|x| cell(board.at(x, y))));
        Vec::from_iter((0..board.height).map(row)).join(" ")
    }

    pub fn situation_text(&self, situation: &Situation, with_saved: bool) -> String {
        let mut parts = vec![self.board_text(&situation.board)];
        if with_saved {
            parts.extend([SAVED.to_owned(), self.board_text(&situation.saved)]);
        }
        parts.extend(situation.is_won.then(|| WON.to_owned()));
        parts.join(" ")
    }

    /// Reads a situation of the level that is written as `level`.
    pub fn read_situation(&self, text: &str, level: &Board) -> Result<Situation> {
        let before_won = text.trim_end().strip_suffix(WON);
        let boards = before_won.unwrap_or(text);
        let (board, saved) = match boards.split_once(SAVED) {
            Some((board, saved)) => (board, self.read_board(saved, level)?),
            None => (boards, level.clone()),
        };
        Ok(Situation {
            board: self.read_board(board, level)?,
            saved,
            is_won: before_won.is_some(),
        })
    }

    fn read_board(&self, text: &str, level: &Board) -> Result<Board> {
        let rows = text.split_whitespace().map(|row| self.read_row(row));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        let &Board { width, height, .. } = level;
        if rows.len() != height || rows.iter().any(|row| row.len() != width) {
            let cause = words!(
                "a position of this level has {height} rows of {width} cells, with spaces between the rows",
                "这一关的局面应有 {height} 行，每行 {width} 格，行与行之间用空格分开"
            );
            return Err(Error::new(0..0, cause));
        }
        let cells = (0..width * height).map(|cell| rows[cell % height][cell / height]);
        Ok(Board {
            width,
            height,
            cells: cells.collect(),
        })
    }

    fn read_row(&self, mut text: &str) -> Result<Vec<Objects>> {
        let mut cells = Vec::new();
        while let Some(first) = text.chars().next() {
            let list = text.strip_prefix('(').and_then(|rest| rest.split_once(')'));
            let (written, rest) = list.unwrap_or(text.split_at(first.len_utf8()));
            let glyph = first.to_lowercase().next().unwrap_or(first);
            let cell = match list {
                Some(_) => self.read_list(written),
                None => self.glyphs.get(&glyph).map(|&it| self.on_floor(it)),
            };
            cells.push(cell.ok_or_else(|| {
                let cause = words!(
                    "`{written}` is neither in the legend, nor a list of objects in different layers",
                    "`{written}` 既不在图例里，也不是由不同层的对象组成的列表"
                );
                Error::new(0..0, cause)
            })?);
            text = rest;
        }
        Ok(cells)
    }

    fn read_list(&self, names: &str) -> Option<Objects> {
        let mut cell = Objects::default();
        for name in names.split_terminator('+').map(str::to_lowercase) {
            let object = self
                .objects
                .iter()
                .position(|it| it.name.to_lowercase() == name)?;
            if cell.meets(self.layers[self.objects[object].layer]) {
                return None;
            }
            cell |= Objects::one(object);
        }
        Some(cell)
    }
}
