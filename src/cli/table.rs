//! Tables, aligned for people or as CSV for spreadsheets.

use fewest_draw::text::{plain, width};
use std::io::{self, Write};
use std::iter::repeat_n;

/// Columns two spaces apart, with numbers to the right. Columns without content are left out.
/// The rows are gone through twice, and never held.
pub fn write_text<Row: AsRef<[String]>>(
    out: &mut dyn Write,
    headings: &[String],
    rows: impl Iterator<Item = Row> + Clone,
) -> io::Result<()> {
    #[derive(Clone, Default)]
    struct Column {
        widest: usize,
        has_text: bool,
    }
    let mut columns = vec![Column::default(); headings.len()];
    for row in rows.clone() {
        for (column, cell) in columns.iter_mut().zip(row.as_ref()) {
            column.widest = column.widest.max(width(cell));
            column.has_text |= !cell.is_empty() && !is_integer(cell);
        }
    }
    let mut line = String::new();
    let mut write = |cells: &[String]| {
        line.clear();
        let cells = columns.iter().zip(headings).zip(cells);
        for ((column, heading), cell) in cells.filter(|((column, _), _)| column.widest > 0) {
            let gap = column.widest.max(width(heading)) - width(cell);
            let (before, after) = if column.has_text { (0, gap) } else { (gap, 0) };
            line.extend(repeat_n(' ', before));
            line += &plain(cell);
            line.extend(repeat_n(' ', after + 2));
        }
        writeln!(out, "{}", line.trim_end())
    };
    write(headings)?;
    rows.into_iter().try_for_each(|row| write(row.as_ref()))
}

pub fn write_csv(
    out: &mut dyn Write,
    headings: &[impl AsRef<str>],
    rows: impl IntoIterator<Item = impl AsRef<[String]>>,
) -> io::Result<()> {
    // Some spreadsheets split at semicolons, and a field with the comment sign gets quotes.
    let mut csv = csv::WriterBuilder::new()
        .comment(Some(b';'))
        .from_writer(out);
    let cause = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        _ => io::ErrorKind::InvalidData.into(),
    };
    (csv.write_record(headings.iter().map(|cell| field(cell.as_ref())))).map_err(cause)?;
    for row in rows {
        (csv.write_record(row.as_ref().iter().map(|cell| field(cell)))).map_err(cause)?;
    }
    csv.flush()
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
    text
}

#[cfg(test)]
mod tests {
    use super::{write_csv, write_text};

    fn cells(row: [&str; 3]) -> [String; 3] {
        row.map(String::from)
    }

    const HEADINGS: [&str; 3] = ["name", "unused", "n"];

    #[test]
    fn wide_characters_and_numbers_line_up() {
        let mut text = Vec::new();
        let rows = [["华容道", "", "5"], ["ab", "", "116"]].map(cells);
        write_text(&mut text, &cells(HEADINGS), rows.iter()).unwrap();
        assert_eq!(text, "name      n\n华容道    5\nab      116\n".as_bytes());
    }

    #[test]
    fn csv_starts_no_formula_and_keeps_numbers() {
        let mut csv = Vec::new();
        let rows = [["=1+1", " @a,\"b\"", "-3"], ["a;=1", "", ""]].map(cells);
        write_csv(&mut csv, &HEADINGS, rows).unwrap();
        assert_eq!(
            csv,
            b"name,unused,n\n'=1+1,\"' @a,\"\"b\"\"\",-3\n\"a;=1\",,\n"
        );
    }
}
