//! Bytes as people save them, to one form of text.

use crate::error::Result;
use crate::{Error, words};
use encoding_rs::{Encoding, GB18030, UTF_16BE, UTF_16LE};
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 4 << 20;

/// The most cells in a picture, those off the board included.
pub(crate) const MAX_CELLS: usize = 10_000;

/// Reads UTF-8, UTF-16 or GB18030 into composed characters with `\n` at the ends of lines.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let text = characters(bytes).ok_or_else(|| {
        Error::new(words!(
            "the file is not text in UTF-8, UTF-16 or GBK",
            "文件不是 UTF-8、UTF-16 或 GBK 编码的文本"
        ))
        .hint(words!("save it as UTF-8", "请另存为 UTF-8"))
    })?;
    // Old DOS editors end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\x1a');
    Ok(normalized(text))
}

pub(crate) fn check_size(bytes: usize) -> Result<()> {
    if bytes > MAX_FILE_BYTES {
        let most = MAX_FILE_BYTES >> 20;
        let cause = words!("the file is larger than {most} MB", "文件超过了 {most} MB");
        return Err(Error::new(cause).hint(words!(
            "split it, or compute a large picture from `params`",
            "请拆分文件，或用 `params` 算出大的图案"
        )));
    }
    Ok(())
}

/// Text from outside the file in the form that the file's own text has.
pub(crate) fn normalized(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.is_ascii() || unicode_normalization::is_nfc(&text) {
        text
    } else {
        text.nfc().collect()
    }
}

fn characters(bytes: &[u8]) -> Option<Cow<'_, str>> {
    if let Some((encoding, mark)) = Encoding::for_bom(bytes) {
        return encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    }
    // Without a mark, UTF-16 shows by the zero half of each ASCII character.
    let zeros = |first: usize| {
        let halves = bytes.iter().skip(first).step_by(2);
        halves.filter(|&&byte| byte == 0).count()
    };
    let encoding = if zeros(1) * 8 > bytes.len() {
        UTF_16LE
    } else if zeros(0) * 8 > bytes.len() {
        UTF_16BE
    } else if let Ok(text) = std::str::from_utf8(bytes) {
        return Some(text.into());
    } else {
        GB18030
    };
    encoding.decode_without_bom_handling_and_without_replacement(bytes)
}

/// The ASCII character that a full-width or typographic one stands for; any other, unchanged.
pub(crate) fn plain_form(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        '“' | '”' | '„' | '「' | '」' => '"',
        '‘' | '’' => '\'',
        '、' => ',',
        '。' => '.',
        '【' => '[',
        '】' => ']',
        '‐' | '‑' | '–' | '—' | '−' => '-',
        '\n' => c,
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}
