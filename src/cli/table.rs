//! Tables, aligned for people or as CSV for spreadsheets.

use fewest_draw::text::{plain, width};

/// Rows of cells; the first holds the headings.
pub struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(headings: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let rows = vec![headings.into_iter().map(Into::into).collect()];
        Self { rows }
    }

    /// Adds a row, which is filled up with empty cells.
    pub fn push(&mut self, mut cells: Vec<String>) {
        cells.resize(self.rows[0].len(), String::new());
        self.rows.push(cells);
    }

    /// Columns two spaces apart, with numbers to the right. Columns without content are left out.
    pub fn text(&self) -> String {
        let mut lines = vec![String::new(); self.rows.len()];
        for column in 0..self.rows[0].len() {
            let cells: Vec<_> = self.rows.iter().map(|row| plain(&row[column])).collect();
            let mut filled = cells[1..].iter().filter(|cell| !cell.is_empty()).peekable();
            if filled.peek().is_none() {
                continue;
            }
            let numeric = filled.all(|cell| is_integer(cell));
            let widest = cells.iter().map(|cell| width(cell)).max().unwrap_or(0);
            for (line, cell) in lines.iter_mut().zip(&cells) {
                let gap = " ".repeat(widest - width(cell));
                *line += &match numeric {
                    true => format!("{gap}{cell}  "),
                    false => format!("{cell}{gap}  "),
                };
            }
        }
        lines
            .iter()
            .flat_map(|line| [line.trim_end(), "\n"])
            .collect()
    }

    pub fn csv(&self) -> String {
        let line = |row: &Vec<String>| Vec::from_iter(row.iter().map(|c| field(c))).join(",");
        self.rows.iter().map(|row| line(row) + "\n").collect()
    }
}

fn is_integer(cell: &str) -> bool {
    let digits = cell.strip_prefix('-').unwrap_or(cell);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// A cell as a CSV field. An apostrophe keeps a spreadsheet from reading text as a formula.
fn field(cell: &str) -> String {
    let mut text = plain(cell).to_string();
    let signs = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    if text.trim_start().starts_with(signs) && !is_integer(&text) {
        text.insert(0, '\'');
    }
    // Some spreadsheets split at semicolons.
    if text.contains([',', '"', ';']) {
        text = format!("\"{}\"", text.replace('"', "\"\""));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::Table;

    fn table(rows: &[[&str; 3]]) -> Table {
        let mut table = Table::new(["name", "unused", "n"]);
        for row in rows {
            table.push(row.map(String::from).to_vec());
        }
        table
    }

    #[test]
    fn wide_characters_and_numbers_line_up() {
        let text = table(&[["华容道", "", "5"], ["ab", "", "116"]]).text();
        assert_eq!(text, "name      n\n华容道    5\nab      116\n");
    }

    #[test]
    fn csv_starts_no_formula_and_keeps_numbers() {
        let csv = table(&[["=1+1", " @a,\"b\"", "-3"]]).csv();
        assert_eq!(csv, "name,unused,n\n'=1+1,\"' @a,\"\"b\"\"\",-3\n");
    }
}
