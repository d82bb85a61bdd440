//! The answers to score, from MOVES or from the rows of `--answers`, each with the case that it is for.

use crate::{Case, Error, Source, split_answers, words};
use serde_json::{Map, Value};

/// One answer.
#[derive(Default)]
pub struct Candidate {
    /// `None` for JSON that holds no answer.
    pub text: Option<String>,
    /// As far as it says itself.
    pub case: Case,
    /// Whether it is Fewest's own, so that each of its moves is a whole one.
    pub as_written: bool,
}

impl From<&str> for Candidate {
    fn from(text: &str) -> Self {
        Self {
            text: Some(text.to_owned()),
            ..Self::default()
        }
    }
}

impl Candidate {
    /// From what `solve --json` prints, or from a row. Other keys may name parameters of `source`.
    fn of(record: &Map<String, Value>, source: &Source) -> Result<Self, Error> {
        let get = |key: &str| record.get(key).filter(|value| !value.is_null());
        let setting = |key: &str| get(key).map(as_text).filter(|text| !text.trim().is_empty());
        let solution = get("best").and_then(Value::as_object).unwrap_or(record);
        let path = solution.get("path").and_then(|path| path.get(0));
        let mut case = Case::default();
        (case.variant, case.metric) = (setting("variant"), setting("metric"));
        case.from = setting("start").or(setting("from")).or(path.map(as_text));
        case.without = get("without").map_or_else(Vec::new, |names| {
            as_text(names)
                .split(['\n', ',', ';'])
                .map(|name| name.trim().to_owned())
                .filter(|name| !name.is_empty())
                .collect()
        });
        let own = source.parameters(case.variant.as_deref());
        let loose = own.iter().filter_map(|name| {
            let exact = record.get_key_value(name);
            let (key, _) = exact.or_else(|| {
                record
                    .iter()
                    .find(|(key, _)| key.eq_ignore_ascii_case(name) && !own.contains(key))
            })?;
            Some((name.clone(), setting(key)?))
        });
        for (name, value) in loose.chain(listed_parameters(get("params").or(get("parameters")))?) {
            let number = value.trim().trim_end_matches(".0").parse().map_err(|_| {
                let cause = words!(
                    "the parameter `{name}` is `{value}`, which is not a whole number",
                    "参数 `{name}` 的值 `{value}` 不是整数"
                );
                Error::new(cause).hint(parameter_hint())
            })?;
            case.params.insert(name, number);
        }
        let claim = get("outcome").filter(|&outcome| outcome == "unsolvable");
        let answer = get("answer")
            .or(solution.get("moves"))
            .or(get("solution"))
            .or(claim);
        Ok(Self {
            text: answer.filter(|answer| !answer.is_null()).map(as_text),
            case,
            as_written: path.is_some(),
        })
    }
}

/// A text as it is, a list of texts as lines, and anything else as JSON.
fn as_text(value: &Value) -> String {
    let lines = |items: &Vec<Value>| {
        items
            .iter()
            .map(|it| it.as_str().map(|it| format!("{it}\n")))
            .collect()
    };
    let lines = value.as_array().and_then(lines);
    let text = value.as_str().map(str::to_owned).or(lines);
    text.unwrap_or_else(|| value.to_string())
}

fn parameter_hint() -> crate::Words {
    words!(
        "write parameters as {{\"n\": 4}} or as n=4",
        "参数请写成 {{\"n\": 4}} 或 n=4"
    )
}

/// The names and values in `{"n": 4}` or `n=4 seats=3`.
fn listed_parameters(params: Option<&Value>) -> Result<Vec<(String, String)>, Error> {
    let Some(params) = params else {
        return Ok(Vec::new());
    };
    if let Some(table) = params.as_object() {
        return Ok(table
            .iter()
            .map(|(name, value)| (name.clone(), as_text(value)))
            .collect());
    }
    let text = as_text(params);
    let words = text.split(|c: char| c.is_whitespace() || ",;=:{}\"'".contains(c));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()).map(str::to_owned));
    let pairs = words
        .chunks(2)
        .map(|pair| Some((pair[0].clone(), pair.get(1)?.clone())));
    pairs.collect::<Option<_>>().ok_or_else(|| {
        let cause = words!(
            "`{text}` is not a list of parameters",
            "`{text}` 不是参数列表"
        );
        Error::new(cause).hint(parameter_hint())
    })
}

fn malformed(line: usize) -> Error {
    let cause = words!(
        "the JSON is malformed on line {line}",
        "JSON 的第 {line} 行格式有误"
    );
    Error::new(cause).hint(words!(
        "give a list such as [\"a1-a2\", \"b1-a1\"], or what `solve --json` prints",
        "请给出形如 [\"a1-a2\", \"b1-a1\"] 的列表，或 `solve --json` 的输出"
    ))
}

/// Plain text is one answer, unless it is several of Fewest's own. JSON may be many, each a list
/// of moves or an object.
pub fn in_text(text: &str, source: &Source) -> Result<Vec<Candidate>, Error> {
    let plain = || {
        let candidate = |(name, text): (Option<&str>, &str)| {
            let variant = source.variants().find(|&variant| Some(variant) == name);
            let mut candidate = Candidate::from(text);
            candidate.case.variant = variant.map(str::to_owned);
            candidate
        };
        Ok(split_answers(text).into_iter().map(candidate).collect())
    };
    if !text.trim_start().starts_with(['[', '{']) {
        return plain();
    }
    let values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let values = match values.collect::<Result<Vec<_>, _>>() {
        Ok(values) => values,
        // Python's lists, and the name of a move, may begin with a bracket too.
        Err(error)
            if text.contains('"') && (error.is_eof() || text.trim_start().starts_with('{')) =>
        {
            return Err(malformed(error.line()));
        }
        Err(_) => return plain(),
    };
    // Lines such as `[1, 0, 2]` or `{"from": "A", "to": "C"}` are the moves of one answer.
    let is_move =
        |value: &Value| value.get(0).is_some_and(Value::is_number) || value.get("to").is_some();
    if values.iter().all(is_move) {
        return plain();
    }
    let candidate = |value: &Value| match value {
        Value::Object(record) => Candidate::of(record, source),
        list => Ok(Candidate::from(&*as_text(list))),
    };
    values.iter().map(candidate).collect()
}

/// One row of `--answers`.
pub struct Row {
    pub id: Value,
    /// Where it begins, from 1.
    pub line: usize,
    pub candidate: Result<Candidate, Error>,
}

impl Row {
    fn new(line: usize, record: Result<Map<String, Value>, Error>, source: &Source) -> Self {
        let id = record
            .as_ref()
            .ok()
            .and_then(|record| record.get("id").cloned());
        Self {
            id: id.unwrap_or_default(),
            line,
            candidate: record.and_then(|record| Candidate::of(&record, source)),
        }
    }
}

/// The rows of JSON lines, of a JSON list or of CSV.
pub fn rows<'a>(
    text: &'a str,
    source: &'a Source,
) -> Result<Box<dyn Iterator<Item = Row> + 'a>, Error> {
    let object = |line: usize, value: Option<Value>| match value {
        Some(Value::Object(record)) => Ok(record),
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
    let table = csv_rows(text, source).filter(|_| !text.trim_start().starts_with('{'));
    if let Some(rows) = table {
        return Ok(Box::new(rows));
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

/// `None` unless one of the first lines heads a column `answer`.
fn csv_rows<'a>(text: &'a str, source: &'a Source) -> Option<impl Iterator<Item = Row> + 'a> {
    const KEYS: [&str; 9] = [
        "id",
        "without",
        "answer",
        "variant",
        "metric",
        "start",
        "from",
        "params",
        "parameters",
    ];
    const MOST_TITLE_ROWS: usize = 10;
    let (headings, records) = b",;\t".iter().find_map(|&delimiter| {
        let mut builder = csv::ReaderBuilder::new();
        builder
            .delimiter(delimiter)
            .flexible(true)
            .has_headers(false)
            .trim(csv::Trim::All);
        let mut records = builder.from_reader(text.as_bytes()).into_records();
        let is_heading = |record: &csv::StringRecord| {
            record
                .iter()
                .any(|name| name.eq_ignore_ascii_case("answer"))
        };
        let headings = records
            .by_ref()
            .take(MOST_TITLE_ROWS)
            .flatten()
            .find(is_heading)?;
        let key = |name: &str| {
            KEYS.iter()
                .find(|key| key.eq_ignore_ascii_case(name))
                .map_or(name, |key| key)
                .to_owned()
        };
        Some((Vec::from_iter(headings.iter().map(key)), records))
    })?;
    // Text is always UTF-8 and rows may differ in length, so no record fails.
    let records = records
        .flatten()
        .filter(|record| record.iter().any(|cell| !cell.is_empty()));
    Some(records.map(move |record| {
        let line = record.position().map_or(0, |place| place.line() as usize);
        let cells = headings.iter().cloned().zip(record.iter().map(Value::from));
        let mut row = Row::new(line, Ok(cells.collect()), source);
        if record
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
    }))
}
