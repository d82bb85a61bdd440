//! JSON that is safe to print: nothing in it can steer a terminal or reorder a line.

use fewest_draw::text::steers;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use std::io::{self, Write};

/// Writes `value` on one line.
pub fn write_line(mut out: impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut Serializer::with_formatter(&mut out, Escaping))?;
    out.write_all(b"\n")
}

/// JSON itself asks only for the controls below U+0020 to be escaped.
struct Escaping;

impl Formatter for Escaping {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        mut text: &str,
    ) -> io::Result<()> {
        while let Some((at, found)) = text.char_indices().find(|&(_, c)| steers(c)) {
            write!(out, "{}\\u{:04x}", &text[..at], u32::from(found))?;
            text = &text[at + found.len_utf8()..];
        }
        out.write_all(text.as_bytes())
    }
}
