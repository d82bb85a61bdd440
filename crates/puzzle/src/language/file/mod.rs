//! The text of a puzzle file as a tree of items that know their places, and the keys it may have.

mod item;
pub(crate) mod keys;
pub(crate) mod shape;
mod source;
pub(crate) mod syntax;
mod text;
pub(crate) mod write;

pub(crate) use crate::language::error::Source;
pub(crate) use item::{Data, Item, Table, keyword};
pub(crate) use source::{MAX_CELLS, check_size, normalized, plain_form};
pub use source::{MAX_FILE_BYTES, decode};
pub(crate) use text::Text;
pub(crate) use write::string as toml_string;
