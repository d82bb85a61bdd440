//! A file that names a ready-made game, with all that the game supplies written out.

use super::PuzzleFile;
use crate::language::error::Result;
use crate::language::file::write::{key, top_level};
use crate::{Error, formats::games, words};

/// The lines of a table, each with its key.
type Lines = Vec<(String, String)>;

impl PuzzleFile {
    pub(super) fn without_games(&self) -> Result<String> {
        let levels = self.variants().map(|name| self.expanded_lines(Some(name)));
        let levels: Vec<Lines> = levels.collect::<Result<_>>()?;
        let mut shared = match self.is_complete() {
            true => self.expanded_lines(None)?,
            false => {
                let is_shared = |line: &&(String, String)| {
                    line.0 != "start" && levels.iter().all(|level| level.contains(line))
                };
                levels[0].iter().filter(is_shared).cloned().collect()
            }
        };
        let mut text: String = shared.iter().map(|(_, line)| line.as_str()).collect();
        text.extend(self.base.get("expect").map(top_level));
        shared.sort();
        for ((name, written), level) in self.variants.iter().zip(levels) {
            if let Some((lacking, _)) = shared
                .iter()
                .find(|(key, _)| level.iter().all(|(own, _)| own != key))
            {
                let cause = words!(
                    "the file has `{lacking}` and variant `{name}` has none, which only `game` can say",
                    "文件本身有 `{lacking}` 而变体 `{name}` 没有，不用 `game` 就写不出来"
                );
                return Err(Error::new(cause).at(name.span()).hint(words!(
                    "move the file's own level into a variant",
                    "请把文件本身的关卡也放进一个变体"
                )));
            }
            text += &format!("\n[variants.{}]\n", key(name));
            text.extend(
                level
                    .into_iter()
                    .filter(|line| shared.binary_search(line).is_err())
                    .map(|(_, line)| line),
            );
            text.extend(written.get("expect").map(top_level));
        }
        Ok(text)
    }

    pub(super) fn expanded_lines(&self, variant: Option<&str>) -> Result<Lines> {
        let table = games::expand(self.layer(variant)?)?;
        let items = table
            .items
            .iter()
            .filter(|item| !matches!(item.key.as_str(), "game" | "expect"));
        Ok(items
            .map(|item| (item.key.to_string(), top_level(item)))
            .collect())
    }
}
