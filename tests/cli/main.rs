//! The `fewest` command, run as its users run it.

mod catalog;
mod check;
#[cfg(unix)]
mod docs;
mod founding;
mod imports;
#[cfg(unix)]
mod large;
mod limits;
mod support;
mod sweeps;
mod usage;
mod verify;
