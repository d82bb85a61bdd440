//! TOML to items, and its syntax errors to words that a non-programmer can act on.

use super::text::QUOTES;
use super::{Data, Item, Table, Text, plain_form};
use crate::language::error::{Result, Span};
use crate::{Error, Words, words};
use fewest_model::Limit;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(crate) fn parse(file: &str) -> Result<Table> {
    read(file).or_else(|_| read(&mend(file)))
}

/// Refuses a file whose parsing may take more than `room` bytes. The parser holds every token and
/// value at once, which is 5 to 250 times the file's size, and nothing can stop it midway.
pub(crate) fn check_room(file: &str, room: Option<usize>) -> Result<()> {
    // Measured with `toml` 1.2, and rounded up. A mark is a token, and mostly ends another.
    let of_mark = |(_, mark): (usize, char)| match mark {
        ' ' | '\t' => 50,
        ']' | '{' | '}' => 100,
        ',' => 320,
        '[' => 400,
        '=' | '.' => 620,
        _ if mark.is_alphanumeric() => 0,
        _ => 50,
    };
    let of_byte = |byte| match byte {
        b'\n' => 130,
        b'\\' => 50,
        _ => 10,
    };
    let needed = || unquoted(file).map(of_mark).chain(file.bytes().map(of_byte));
    match room.is_some_and(|room| needed().sum::<u64>() > room as u64) {
        true => Err(Limit::Memory.into()),
        false => Ok(()),
    }
}

fn read(file: &str) -> Result<Table> {
    let root = DeTable::parse(file).map_err(|error| explain(&error, file))?;
    let first_line = file.find('\n').unwrap_or(file.len());
    table(root.get_ref(), (0..first_line).into(), file)
}

fn table(parsed: &DeTable, span: Span, file: &str) -> Result<Table> {
    let items = parsed.iter().map(|(key, value)| {
        let key = Text::in_file(key.get_ref(), key.span().into(), file);
        item(&key, value, file)
    });
    let items = items.collect::<Result<_>>()?;
    Ok(Table { items, span })
}

fn item(key: &Text, value: &Spanned<DeValue>, file: &str) -> Result<Item> {
    let span = Span::from(value.span());
    let data = match value.get_ref() {
        DeValue::String(text) => Data::Text(Text::in_file(text, span, file)),
        DeValue::Boolean(flag) => Data::Flag(*flag),
        DeValue::Integer(digits) => {
            let value = i64::from_str_radix(digits.as_str(), digits.radix());
            Data::Integer(value.map_err(|_| {
                let cause = words!("this number is too large", "这个数太大了");
                Error::new(cause).at(span).hint(words!(
                    "numbers stay below 2^63; a larger count in `expect` goes in quotes",
                    "数字必须小于 2^63；`expect` 里更大的计数请加引号"
                ))
            })?)
        }
        DeValue::Float(_) | DeValue::Datetime(_) => {
            let cause = words!("only whole numbers can be used", "只能使用整数");
            return Err(Error::new(cause).at(span).hint(words!(
                "multiply all such numbers to make them whole, or put text in quotes",
                "请把这些数同乘一个倍数化为整数；如果是文本，请加引号"
            )));
        }
        DeValue::Array(entries) => {
            let entries = entries.iter().map(|entry| item(key, entry, file));
            Data::List(entries.collect::<Result<_>>()?)
        }
        DeValue::Table(inner) => Data::Table(table(inner, span, file)?),
    };
    let key = key.clone();
    Ok(Item { key, span, data })
}

fn explain(error: &toml::de::Error, file: &str) -> Error {
    let range = error.span().unwrap_or(0..0);
    let start = file.floor_char_boundary(range.start);
    let line_start = file[..start].rfind('\n').map_or(0, |newline| newline + 1);
    let line_end = file[start..]
        .find('\n')
        .map_or(file.len(), |rest| start + rest);
    let message = error.message();

    let on_line = unquoted(file).skip_while(|&(at, _)| at < line_start);
    let mut on_line = on_line.take_while(|&(at, _)| at < line_end);
    if let Some((at, mark)) = on_line.find(|&(_, c)| !c.is_ascii() && plain_form(c) != c) {
        return wrong_mark(mark).at((at..at + mark.len_utf8()).into());
    }
    let is_word = |c: char| c.is_alphanumeric() || "_-".contains(c) || !c.is_ascii();
    let word_start = file[..start].trim_end_matches(is_word).len();
    let word_end = file.len() - file[start..].trim_start_matches(is_word).len();
    let word = &file[word_start..word_end];
    let at_word = |cause, hint| {
        Error::new(cause)
            .at((word_start..word_end).into())
            .hint(hint)
    };
    if message.contains("key") && !message.contains("duplicate") && !word.is_ascii() {
        return at_word(
            words!("the key `{word}` needs quotes", "键 `{word}` 需要加引号"),
            words!(
                "add them to any key that is not plain English letters: \"{word}\"",
                "不是英文字母的键都要加引号：\"{word}\""
            ),
        );
    }
    let (cause, hint) = meaning(message);
    Error::new(cause).at(range.into()).hint(hint)
}

/// The file with plain spaces at the ends of lines and outside strings, and `true` for `True`.
/// Every byte keeps its place, so spans hold for the file as written.
fn mend(file: &str) -> String {
    let mut mended = String::with_capacity(file.len());
    for line in file.split_inclusive('\n') {
        let (text, end) = line.split_at(line.trim_end().len());
        mended += text;
        mended.extend(
            end.bytes()
                .map(|byte| if byte == b'\n' { '\n' } else { ' ' }),
        );
    }
    let mut follows_equals = false;
    for (at, c) in unquoted(file) {
        let is_space = c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}');
        if is_space && !c.is_ascii() {
            mended.replace_range(at..at + c.len_utf8(), &" ".repeat(c.len_utf8()));
        }
        for flag in ["true", "false"].into_iter().filter(|_| follows_equals) {
            let place = at..at + flag.len();
            if file
                .get(place.clone())
                .is_some_and(|word| word.eq_ignore_ascii_case(flag))
            {
                mended.replace_range(place, flag);
            }
        }
        follows_equals = c == '=' || follows_equals && is_space;
    }
    mended
}

/// The characters of a file that are outside its strings and comments, with their offsets.
fn unquoted(file: &str) -> impl Iterator<Item = (usize, char)> {
    // What ends the string or comment that is open.
    let mut closing: Option<&str> = None;
    let mut resume = 0;
    file.char_indices().filter(move |&(at, c)| {
        let rest = &file[at..];
        match closing {
            _ if at < resume => {}
            Some(end) if rest.starts_with(end) => (closing, resume) = (None, at + end.len()),
            Some(end) if c == '\n' && end.len() == 1 => closing = None,
            Some(end) if c == '\\' && end.starts_with('"') => resume = at + 2,
            Some(_) => {}
            None if c == '#' => closing = Some("\n"),
            None => {
                closing = QUOTES.into_iter().find(|quote| rest.starts_with(quote));
                resume = at + closing.map_or(0, str::len);
                return closing.is_none();
            }
        }
        false
    })
}

fn wrong_mark(mark: char) -> Error {
    let plain = plain_form(mark);
    Error::new(words!(
        "`{mark}` is full-width or curly punctuation",
        "`{mark}` 是全角或中文标点"
    ))
    .hint(words!("type the plain `{plain}`", "请改用半角的 `{plain}`"))
}

/// The cause and the hint for one of the TOML parser's messages.
fn meaning(message: &str) -> (Words, Words) {
    let says = |parts: &[&str]| parts.iter().any(|part| message.contains(part));
    if says(&["duplicate", "cannot extend"]) {
        (
            words!("this key is given twice", "这个键出现了两次"),
            words!("keep one of them", "请只保留一个"),
        )
    } else if says(&[
        "must be quoted",
        "invalid boolean",
        "invalid float",
        "missing opening",
    ]) {
        (
            words!("text needs quotes", "文本需要加引号"),
            words!("write it as \"text\"", "请写成 \"文本\""),
        )
    } else if says(&["escape"]) {
        (
            words!(
                "a backslash here starts no known escape",
                "这里的反斜杠不是有效的转义"
            ),
            words!(
                "write `\\\\`, or use single quotes",
                "请写 `\\\\`，或改用单引号"
            ),
        )
    } else if says(&["basic string", "literal string"]) {
        (
            words!(
                "this text is not closed, or holds a control character",
                "这段文本缺少结束引号，或含有控制字符"
            ),
            words!(
                "end it with the quote it began with; text of several lines goes between \"\"\" and \"\"\"",
                "请用相同的引号结束；多行文本要放在 \"\"\" 和 \"\"\" 之间"
            ),
        )
    } else if says(&["comma"]) {
        (
            words!("a comma is missing or extra here", "这里少了或多了一个逗号"),
            words!("put one `,` between entries", "各项之间用一个 `,` 隔开"),
        )
    } else if says(&["unclosed"]) {
        (
            words!("a bracket is not closed", "括号没有闭合"),
            words!("add the missing `]` or `}}`", "请补上 `]` 或 `}}`"),
        )
    } else if says(&["recurs"]) {
        (
            words!("brackets are nested too deeply", "括号嵌套太深"),
            words!(
                "no puzzle needs more than a few levels",
                "谜题文件只需要几层括号"
            ),
        )
    } else {
        (
            words!(
                "this is not valid TOML: {message}",
                "这里不符合 TOML 语法（{message}）"
            ),
            words!(
                "each line is `key = value`, with text in quotes and lists in [ ]",
                "每行的写法是 `键 = 值`，文本加引号，列表放在 [ ] 里"
            ),
        )
    }
}
