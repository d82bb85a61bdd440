//! Reading what an argument names, where `-` is standard input.

use super::watchdog;
use crate::{Error, Limit, puzzles::source, words};
use std::fs::File;
use std::io::{Read, stdin};
use std::path::Path;

/// The most bytes in a file of moves or positions.
const MOST_TEXT: u64 = 256 << 20;
/// Decoding holds a few copies of a text.
const COPIES: usize = 4;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The bytes of a PUZZLE argument: standard input, a file or a built-in puzzle.
pub fn puzzle(path: &Path) -> Result<Vec<u8>, Error> {
    if !is_stdin(path) {
        return source::find(path);
    }
    file(path)
}

/// The bytes of a file or of standard input, as far as a puzzle file may go.
pub fn file(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = match is_stdin(path) {
        true => source::read_puzzle(stdin()),
        false => File::open(path).and_then(source::read_puzzle),
    };
    bytes.map_err(|cause| source::unreadable(path, &cause))
}

/// The text of a file, in any encoding that a puzzle file may have.
pub fn text(path: &Path) -> Result<String, Error> {
    text_within(path, None)
}

/// As [`text`], but a file of more than `room` bytes is a lack of memory.
pub fn text_within(path: &Path, room: Option<usize>) -> Result<String, Error> {
    let room = room.unwrap_or(usize::MAX).min(watchdog::room() / COPIES);
    let room = (room as u64).clamp(1 << 20, MOST_TEXT);
    let mut bytes = Vec::new();
    let mut read = |reader: &mut dyn Read| reader.take(room + 1).read_to_end(&mut bytes);
    let length = match is_stdin(path) {
        true => read(&mut stdin()),
        false => File::open(path).and_then(|mut file| read(&mut file)),
    };
    if length.map_err(|cause| source::unreadable(path, &cause))? as u64 > room {
        if room < MOST_TEXT {
            return Err(Limit::Memory.into());
        }
        let (name, most) = (path.display(), MOST_TEXT >> 20);
        let cause = words!(
            "`{name}` is larger than {most} MB",
            "`{name}` 超过了 {most} MB"
        );
        return Err(Error::new(cause).hint(words!("split it", "请拆分这个文件")));
    }
    crate::decode(&bytes)
}

/// Standard input can be read only once.
pub fn not_both_stdin(puzzle: &Path, other: &Path) -> Result<(), Error> {
    if !(is_stdin(puzzle) && is_stdin(other)) {
        return Ok(());
    }
    let cause = words!("`-` is given twice", "`-` 给了两次");
    Err(Error::new(cause).hint(words!(
        "standard input can be only one of the two: put the other in a file",
        "标准输入只能用于其中一个，请把另一个放进文件"
    )))
}
