//! What the library needs of the machine: its memory, its files and other hosts.

pub(crate) mod cache;
pub(crate) mod memory;
pub(crate) mod site;
pub(crate) mod surplus;
pub(crate) mod whole_file;
