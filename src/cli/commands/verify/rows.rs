//! The rows of `--answers`: JSON lines, a JSON list or CSV.

use super::candidates::{Candidate, Record, record};
use crate::{Error, Source, words};
use serde_json::Value;

/// The headings are among so many first rows.
const MOST_TITLE_ROWS: usize = 10;

/// One row of `--answers`.
pub struct Row {
    pub id: Value,
    /// Where it begins, from 1.
    pub line: usize,
    pub candidate: Result<Candidate, Error>,
}

impl Row {
    fn new(line: usize, record: Result<Record, Error>, source: &Source) -> Self {
        let id = record
            .as_ref()
            .ok()
            .and_then(|record| record.get("id").cloned());
        Self {
            id: id.unwrap_or_default(),
            line,
            candidate: record.and_then(|record| Candidate::of_row(&record, source)),
        }
    }
}

/// The rows of JSON lines, of a JSON list or of CSV.
pub fn rows<'a>(
    text: &'a str,
    source: &'a Source,
) -> Result<Box<dyn Iterator<Item = Row> + 'a>, Error> {
    let text = without_fence(text);
    let object = |line: usize, value: Option<Value>| match value {
        Some(Value::Object(entries)) => record(entries),
        _ => Err(Error::new(words!(
            "line {line} is not a JSON object",
            "第 {line} 行不是 JSON 对象"
        ))
        .hint(words!(
            "write each row as {{\"id\": 1, \"answer\": \"...\"}}",
            "每一行请写成 {{\"id\": 1, \"answer\": \"...\"}}"
        ))),
    };
    if text.trim_start().starts_with('[')
        && let Ok(list) = serde_json::from_str::<Vec<Value>>(text)
    {
        let row = move |(value, number)| Row::new(number, object(number, Some(value)), source);
        return Ok(Box::new(list.into_iter().zip(1..).map(row)));
    }
    if !text.trim_start().starts_with('{')
        && let Some((headings, table)) = Table::find(text)
    {
        record(headings.iter().map(|name| (name.clone(), Value::Null)))?;
        return Ok(Box::new(table.map(move |line| line.row(&headings, source))));
    }
    if !text.lines().any(|line| line.trim_start().starts_with('{')) {
        let cause = words!(
            "the file has no column `answer`",
            "文件里没有 `answer` 这一列"
        );
        return Err(Error::new(cause).hint(words!(
            "give CSV whose first line names the columns, as in id,answer, or JSON lines",
            "请给出第一行为列名（如 id,answer）的 CSV，或每行一个 JSON 对象"
        )));
    }
    let lines = text
        .lines()
        .zip(1..)
        .filter(|(line, _)| !line.trim().is_empty());
    Ok(Box::new(lines.map(move |(line, number)| {
        Row::new(
            number,
            object(number, serde_json::from_str(line).ok()),
            source,
        )
    })))
}

/// A table as a chat gives it, without the code fence round it. Its lines keep their numbers.
fn without_fence(text: &str) -> &str {
    let inside = text
        .strip_prefix("```")
        .and_then(|text| text.trim_end().strip_suffix("```"));
    inside.map_or(text, |inside| inside.trim_start_matches(|c| c != '\n'))
}

/// The records of CSV that are not blank.
struct Table<'a> {
    /// What `reader` was given, and the number of the line at which it stands.
    text: &'a str,
    line: usize,
    delimiter: u8,
    reader: csv::Reader<&'a [u8]>,
}

/// One of them.
struct Cells {
    line: usize,
    cells: csv::StringRecord,
    /// If so, the cells are those of its first line.
    has_open_quote: bool,
}

impl<'a> Table<'a> {
    fn new(text: &'a str, line: usize, delimiter: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder
            .delimiter(delimiter)
            .flexible(true)
            .has_headers(false)
            .trim(csv::Trim::All);
        let reader = builder.from_reader(text.as_bytes());
        Self {
            text,
            line,
            delimiter,
            reader,
        }
    }

    /// The headings and what is below them; `None` unless one is `answer`.
    fn find(text: &'a str) -> Option<(Vec<String>, Self)> {
        b",;\t".iter().find_map(|&delimiter| {
            let mut table = Self::new(text, 1, delimiter);
            let is_heading =
                |it: &Cells| it.cells.iter().any(|it| it.eq_ignore_ascii_case("answer"));
            let headings = table.by_ref().take(MOST_TITLE_ROWS).find(is_heading)?;
            Some((headings.cells.iter().map(str::to_owned).collect(), table))
        })
    }

    /// Whether a record as written has a quote that is not closed where a cell ends. The reader
    /// accepts that, and takes the rows below it into the cell.
    fn has_open_quote(&self, mut written: &str) -> bool {
        let delimiter = char::from(self.delimiter);
        loop {
            if let Some(mut rest) = written.strip_prefix('"') {
                // Within quotes, a quote is doubled.
                while let Some((_, after)) = rest.split_once('"').filter(|it| it.1.starts_with('"'))
                {
                    rest = &after[1..];
                }
                let Some((_, after)) = rest.split_once('"') else {
                    return true;
                };
                let spans_lines = written[..written.len() - after.len()].contains('\n');
                let next = after.trim_start_matches(' ').chars().next();
                if spans_lines && next.is_some_and(|next| next != delimiter && next != '\n') {
                    return true;
                }
                written = after;
            }
            match written.split_once(delimiter) {
                Some((_, rest)) => written = rest,
                None => return false,
            }
        }
    }
}

impl Iterator for Table<'_> {
    type Item = Cells;

    fn next(&mut self) -> Option<Cells> {
        let mut cells = csv::StringRecord::new();
        loop {
            let start = self.reader.position().byte() as usize;
            // Text is always UTF-8 and rows may differ in length, so no record fails.
            self.reader
                .read_record(&mut cells)
                .ok()
                .filter(|&is_read| is_read)?;
            let end = self.reader.position().byte() as usize;
            // The reader passes over blank lines before a record.
            let written = self.text[start..end].trim_start_matches('\n');
            let line = self.line + (end - start - written.len());
            self.line = line + written.matches('\n').count();
            let has_open_quote = self.has_open_quote(written);
            if has_open_quote {
                let rest = &self.text[end - written.len()..];
                let (first, below) = rest.split_once('\n').unwrap_or((rest, ""));
                _ = Self::new(first, line, self.delimiter)
                    .reader
                    .read_record(&mut cells);
                *self = Self::new(below, line + 1, self.delimiter);
            }
            if has_open_quote || cells.iter().any(|cell| !cell.is_empty()) {
                return Some(Cells {
                    line,
                    cells,
                    has_open_quote,
                });
            }
        }
    }
}

impl Cells {
    fn row(self, headings: &[String], source: &Source) -> Row {
        let line = self.line;
        // A row may leave off its last cells, if they are empty.
        let cells = self
            .cells
            .iter()
            .chain(std::iter::repeat(""))
            .map(Value::from);
        let mut row = Row::new(line, record(headings.iter().cloned().zip(cells)), source);
        if self.has_open_quote {
            let cause = words!(
                "a quote that opens on line {line} is not closed",
                "第 {line} 行的引号没有闭合"
            );
            row.candidate = Err(Error::new(cause).hint(words!(
                "end the cell with a double quote, and write any within it twice",
                "请在单元格末尾加上双引号，里面的双引号要写两遍"
            )));
        } else if self
            .cells
            .iter()
            .skip(headings.len())
            .any(|cell| !cell.is_empty())
        {
            let cause = words!(
                "line {line} has more cells than there are columns",
                "第 {line} 行的单元格比列数多"
            );
            row.candidate = Err(Error::new(cause).hint(words!(
                "put an answer that has commas in double quotes",
                "含有逗号的答案请加上双引号"
            )));
        }
        row
    }
}
