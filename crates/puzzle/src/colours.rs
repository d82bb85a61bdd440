//! The `colours` of a file.

use crate::error::Result;
use crate::file::Table;
use crate::words;
use fewest_scene::{Palette, css_colour, named_colour};

pub(crate) fn read(table: &Table) -> Result<Palette> {
    let entries = table.entries("colours")?.iter().map(|item| {
        let text = item.text()?;
        let colour = css_colour(text)
            .or_else(|| named_colour(text))
            .ok_or_else(|| {
                item.error(words!("`{text}` is not a colour", "`{text}` 不是颜色"))
                    .hint(words!(
                        "write it as CSS does: \"teal\", \"#1a7f64\" or \"rgb(26 127 100)\"",
                        "请按 CSS 的写法：\"teal\"、\"#1a7f64\" 或 \"rgb(26 127 100)\""
                    ))
            })?;
        Ok((item.key.to_string(), colour))
    });
    entries.collect()
}
