//! The answers to score, from MOVES or from a row, each with the case that it is for.

use crate::questions::tasks::conventions_named;
use crate::{Case, Convention, Error, Source, json_text, split_answers, words};
use serde_json::{Map, Value};
use std::sync::Arc;

/// One answer.
#[derive(Default)]
pub struct Candidate {
    /// `None` for JSON that holds no answer.
    pub text: Option<String>,
    /// As far as it says itself.
    pub case: Case,
    /// Whether it is Fewest's own, so that each of its moves is a whole one.
    pub as_written: bool,
    /// What a line of `generate --tasks` adds.
    pub conventions: Vec<Convention>,
    pub level: Option<Arc<str>>,
    /// The optimum, and the seal that ties it to the task.
    pub optimum: Option<(u64, String)>,
}

impl From<&str> for Candidate {
    fn from(text: &str) -> Self {
        Self {
            text: Some(text.to_owned()),
            ..Self::default()
        }
    }
}

/// The keys that have a meaning of their own, in any letter case.
#[rustfmt::skip]
const KEYS: [&str; 10] = [
    "id", "answer", "variant", "metric", "start", "from", "without", "params", "parameters", "convention",
];

/// Keys with their values: a JSON object, or a row under its headings.
pub type Record = Map<String, Value>;

/// A record in which [`KEYS`] are in small letters. None of those may come twice.
pub fn record(entries: impl IntoIterator<Item = (String, Value)>) -> Result<Record, Error> {
    let mut record = Record::new();
    for (key, value) in entries {
        let known = KEYS
            .iter()
            .find(|known| known.eq_ignore_ascii_case(key.trim()));
        let earlier = record.insert(known.map_or(key, |&known| known.to_owned()), value);
        if let (Some(key), Some(_)) = (known, earlier) {
            let cause = words!("`{key}` is given twice", "`{key}` 出现了两次");
            return Err(Error::new(cause).hint(words!("rename one of the two", "请给其中一个改名")));
        }
    }
    Ok(record)
}

/// Where a record of `solve --json` has its moves and its path.
fn solution(record: &Record) -> &Record {
    record
        .get("best")
        .and_then(Value::as_object)
        .unwrap_or(record)
}

impl Candidate {
    /// From a JSON object that is given as MOVES, such as what `solve --json` prints.
    fn of_object(record: &Record, source: &Source) -> Result<Self, Error> {
        let mut candidate = Self::of_row(record, source)?;
        if !record.contains_key("answer") {
            let claim = record
                .get("outcome")
                .filter(|&outcome| outcome == "unsolvable");
            let held = [solution(record).get("moves"), record.get("solution"), claim];
            candidate.text = held
                .into_iter()
                .flatten()
                .find(|it| !it.is_null())
                .map(json_text);
            candidate.as_written = solution(record).contains_key("path");
            // The reader decides whether these are two answers.
            if !candidate.as_written && held[..2].iter().all(Option::is_some) {
                candidate.text = Some(Value::from(record.clone()).to_string());
            }
        }
        Ok(candidate)
    }

    /// From a row, where only `answer` is scored: other keys may hold a reference solution, or name
    /// parameters of `source`.
    pub fn of_row(record: &Record, source: &Source) -> Result<Self, Error> {
        let get = |key: &str| record.get(key).filter(|value| !value.is_null());
        let setting = |key: &str| {
            get(key)
                .map(json_text)
                .filter(|text| !text.trim().is_empty())
        };
        let path = solution(record).get("path").and_then(|path| path.get(0));
        let mut case = Case::default();
        (case.variant, case.metric) = (setting("variant"), setting("metric"));
        case.from = setting("start").or(setting("from")).or(path.map(json_text));
        case.without = get("without").map_or_else(Vec::new, |names| {
            json_text(names)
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
            let number = whole_number(&value).ok_or_else(|| {
                let cause = words!(
                    "the parameter `{name}` is `{value}`, which is not a whole number",
                    "参数 `{name}` 的值 `{value}` 不是整数"
                );
                Error::new(cause).hint(parameter_hint())
            })?;
            case.params.insert(name, number);
        }
        let optimum = setting("optimum").and_then(|it| u64::try_from(whole_number(&it)?).ok());
        Ok(Self {
            conventions: conventions_named(&setting("convention").unwrap_or_default())?,
            // A sheet may have a `level` of its own, such as 3 or "hard", which is no puzzle file.
            level: setting("level").filter(|it| is_file(it)).map(Arc::from),
            optimum: optimum.zip(setting("seal")),
            text: get("answer").map(json_text),
            case,
            as_written: false,
        })
    }
}

fn is_file(level: &str) -> bool {
    let sets_kind = |(key, _): (&str, &str)| ["kind", "game"].contains(&key.trim());
    (level.lines().filter_map(|line| line.split_once('='))).any(sets_kind)
}

/// Also as spreadsheets write it: `4.0`, `4.00E+00`, or in full width.
fn whole_number(text: &str) -> Option<i64> {
    let narrow = |c: char| match c {
        '０'..='９' => char::from(b'0' + (c as u32 - '０' as u32) as u8),
        _ => c,
    };
    let text = String::from_iter(text.trim().chars().map(narrow));
    let is_exact = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
    let decimal = || Some(text.parse().ok().filter(is_exact)? as i64);
    text.parse().ok().or_else(decimal)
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
            .map(|(name, value)| (name.clone(), json_text(value)))
            .collect());
    }
    let text = json_text(params);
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

/// Plain text is one answer, unless it is several of Fewest's own. JSON is a list of moves,
/// or an object for each answer.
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
    // Lines such as `["A", "C"]` or `{"from": "A", "to": "C"}` are the moves of one answer.
    let is_move = |value: &Value| value.is_array() && values.len() > 1 || value.get("to").is_some();
    if values.iter().all(is_move) {
        return plain();
    }
    let candidate = |value: Value| match value {
        Value::Object(entries) => Candidate::of_object(&record(entries)?, source),
        list => Ok(Candidate::from(&*json_text(&list))),
    };
    values.into_iter().map(candidate).collect()
}
