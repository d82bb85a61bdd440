//! Bytes as people save them, to one form of text.

use crate::language::error::Result;
use crate::{Error, words};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;

/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 4 << 20;

/// The most cells in a picture, those off the board included.
pub(crate) const MAX_CELLS: usize = 10_000;

/// The detector is slow on anything but ASCII, and needs little of it.
const SAMPLED_BYTES: usize = 1 << 16;

/// Reads text in any usual encoding into composed characters with `\n` at the ends of lines.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let sample = &bytes[..bytes
        .len()
        .min(Encoding::ascii_valid_up_to(bytes) + SAMPLED_BYTES)];
    detector.feed(sample, sample.len() == bytes.len());
    let encoding = detector.guess(likely_origin(sample), Utf8Detection::Allow);
    // A byte-order mark overrides the guess.
    let (text, _, _) = encoding.decode(bytes);
    if text.matches('\0').count() * 8 > text.len() {
        let cause = words!(
            "the file is not text, or is UTF-16 without a byte-order mark",
            "文件不是文本，或者是没有字节顺序标记的 UTF-16"
        );
        return Err(Error::new(cause).hint(words!("save it as UTF-8", "请另存为 UTF-8")));
    }
    // Old DOS editors end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\x1a');
    Ok(normalized(text))
}

/// The detector's hint, as a top-level domain. A level has too few words to go by: unhinted, `红 蓝`
/// in GBK is taken for Cyrillic, and always hinted, `Müller` for Chinese. The bytes of Chinese come
/// in pairs, and accented letters stand alone.
fn likely_origin(bytes: &[u8]) -> Option<&'static [u8]> {
    let is_high = |byte: &u8| !byte.is_ascii();
    let pairs = bytes.windows(2).filter(|pair| pair.iter().all(is_high));
    (3 * pairs.count() > bytes.iter().filter(|byte| is_high(byte)).count()).then_some(b"cn")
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
