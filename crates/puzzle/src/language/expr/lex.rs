//! Text to tokens. What a Chinese keyboard or a word processor makes of punctuation is accepted.

use super::Diagnostic;
use super::syntax::Span;
use crate::{Words, words};
use fewest_model::FaultKind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Int(i64),
    Text(String),
    Name(String),
    /// A keyword or punctuation, in its plain spelling.
    Sign(&'static str),
    End,
}

const KEYWORDS: [&str; 9] = [
    "and", "or", "not", "in", "if", "else", "for", "True", "False",
];

/// Longer signs stand before their prefixes.
const SIGNS: [&str; 17] = [
    "//", "==", "!=", "<=", ">=", "<", ">", "+", "-", "*", "%", "(", ")", "[", "]", ",", ":",
];

/// The keyword that `word` spells, in any letter case.
pub fn keyword(word: &str) -> Option<&'static str> {
    let mut keywords = KEYWORDS.into_iter();
    keywords.find(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// Whether an expression can refer to `text`.
pub fn is_name(text: &str) -> bool {
    text.chars().all(is_name_part) && text.starts_with(|first| !plain(first).is_ascii_digit())
}

/// The ASCII character that `c` stands for outside a string, or `c` itself.
fn plain(c: char) -> char {
    match c {
        '！'..='～' if !c.is_alphabetic() && c != '＿' => {
            char::from_u32(c as u32 - 0xFEE0).unwrap_or(c)
        }
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '【' => '[',
        '】' => ']',
        '、' => ',',
        '。' => '.',
        '−' | '–' => '-',
        '×' => '*',
        '÷' => '/',
        '\u{200B}' | '\u{FEFF}' => ' ',
        _ => c,
    }
}

fn mathematical_sign(c: char) -> Option<&'static str> {
    match c {
        '≤' => Some("<="),
        '≥' => Some(">="),
        '≠' => Some("!="),
        _ => None,
    }
}

/// Letters of any script count, and so do emoji and the marks that join them.
fn is_name_part(c: char) -> bool {
    let c = plain(c);
    if c.is_ascii() {
        return c.is_ascii_alphanumeric() || c == '_';
    }
    let is_punctuation = matches!(c, '\u{2010}'..='\u{205E}' | '〈'..='〟' | '«' | '»');
    !(c.is_whitespace() || c.is_control() || is_punctuation || mathematical_sign(c).is_some())
}

/// The tokens of `text`, the last of which is [`Token::End`].
pub fn tokens(text: &str) -> Result<Vec<(Token, Span)>, Diagnostic> {
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        if plain(first).is_whitespace() {
            start += first.len_utf8();
            continue;
        }
        let rest = &text[start..];
        let (token, length) = match plain(first) {
            '\'' | '"' => string(rest, first, start)?,
            _ if is_name_part(first) => word(rest, start)?,
            _ => sign(rest, first, start)?,
        };
        tokens.push((token, Span::from(start..start + length)));
        start += length;
    }
    tokens.push((Token::End, Span::from(start..start)));
    Ok(tokens)
}

fn string(rest: &str, opening: char, start: usize) -> Result<(Token, usize), Diagnostic> {
    let mut content = String::new();
    let mut chars = rest.char_indices().skip(1);
    while let Some((offset, c)) = chars.next() {
        if plain(c) == plain(opening) {
            return Ok((Token::Text(content), offset + c.len_utf8()));
        }
        match (c == '\\').then(|| escape(&rest[offset + 1..])).flatten() {
            Some((meant, length)) => {
                content.extend(meant);
                chars.nth(length - 1);
            }
            None => content.push(c),
        }
    }
    Err(Diagnostic::syntax(
        Span::from(start..start + rest.len()),
        words!("this string has no closing quote", "字符串缺少结尾的引号"),
        words!(
            "put it between straight quotes, as in 'red'",
            "请在两端都加上英文引号，例如 'red'"
        ),
    ))
}

/// What Python makes of the text after a backslash, and how many characters that takes. `None`
/// where the backslash stands for itself.
fn escape(after: &str) -> Option<(Option<char>, usize)> {
    let code = |digits: &str, radix| {
        let is_number = digits.chars().all(|digit| digit.is_digit(radix));
        char::from_u32(
            u32::from_str_radix(digits, radix)
                .ok()
                .filter(|_| is_number)?,
        )
    };
    let hexadecimal = |length| Some((Some(code(after.get(1..=length)?, 16)?), length + 1));
    let meant = match after.chars().next()? {
        '\n' => return Some((None, 1)),
        'x' => return hexadecimal(2),
        'u' => return hexadecimal(4),
        'U' => return hexadecimal(8),
        '0'..='7' => {
            let length = after.chars().take(3).take_while(|c| c.is_digit(8)).count();
            return Some((code(&after[..length], 8), length));
        }
        same @ ('\\' | '\'' | '"') => same,
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        _ => return None,
    };
    Some((Some(meant), 1))
}

fn word(rest: &str, start: usize) -> Result<(Token, usize), Diagnostic> {
    let length = rest.find(|c| !is_name_part(c)).unwrap_or(rest.len());
    let (word, span) = (&rest[..length], Span::from(start..start + length));
    if is_name(word) {
        let token = keyword(word).map_or_else(|| Token::Name(word.to_owned()), Token::Sign);
        return Ok((token, length));
    }
    let digits: String = word.chars().map(plain).filter(|&c| c != '_').collect();
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Diagnostic::syntax(
            span,
            words!(
                "`{word}` is neither a number nor a name",
                "`{word}` 既不是数字也不是名字"
            ),
            words!(
                "write products with a star: `2 * n`",
                "乘法要写出星号：`2 * n`"
            ),
        ));
    }
    let value = digits.parse();
    let value = value.map_err(|_| Diagnostic::fault(span, FaultKind::Overflow))?;
    Ok((Token::Int(value), length))
}

fn sign(rest: &str, first: char, start: usize) -> Result<(Token, usize), Diagnostic> {
    if let Some(sign) = mathematical_sign(first) {
        return Ok((Token::Sign(sign), first.len_utf8()));
    }
    let ahead: String = rest.chars().take(2).map(plain).collect();
    let bytes_of = |sign: &str| rest.chars().take(sign.len()).map(char::len_utf8).sum();
    let is_foreign = ["**", "<>", "=<", "=>", "&&", "||", "<<", ">>"].contains(&ahead.as_str());
    let known = SIGNS.into_iter().find(|sign| ahead.starts_with(sign));
    let length = match known {
        _ if is_foreign => bytes_of(&ahead),
        Some(sign) => return Ok((Token::Sign(sign), bytes_of(sign))),
        None => first.len_utf8(),
    };
    let written = &rest[..length];
    let spelling: String = written.chars().map(plain).collect();
    Err(Diagnostic::syntax(
        Span::from(start..start + length),
        words!(
            "`{written}` has no meaning in an expression",
            "表达式里不能用 `{written}`"
        ),
        instead_of(&spelling),
    ))
}

fn instead_of(sign: &str) -> Words {
    let proper = match sign {
        "=" => "==",
        "/" => "//",
        "<>" => "!=",
        "=<" => "<=",
        "=>" => ">=",
        "&" | "&&" => "and",
        "|" | "||" => "or",
        "!" | "~" => "not",
        "?" => "a if c else b",
        "{" | "}" => "[ ]",
        "**" | "^" | "<<" | ">>" => {
            return words!(
                "the arithmetic is `+ - * // %`; write a square as `n * n`",
                "可用的运算是 `+ - * // %`；平方请写成 `n * n`"
            );
        }
        "." => {
            return words!(
                "there are no fractions or methods; an empty cell is `'.'`, in quotes",
                "不支持小数和方法调用；空格子要加引号，写成 `'.'`"
            );
        }
        _ => {
            return words!(
                "remove it, or put it in straight quotes if it is a name",
                "请删掉它；如果它是名字，请加上英文引号"
            );
        }
    };
    words!("write `{proper}`", "请改用 `{proper}`")
}
