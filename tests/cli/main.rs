//! The `fewest` command, run as its users run it.

mod any;
#[cfg(target_os = "linux")]
mod awkward;
mod catalog;
mod check;
mod design;
#[cfg(unix)]
mod docs;
mod draw;
mod founding;
mod grid_games;
mod hidden;
mod imports;
#[cfg(unix)]
mod large;
mod levels;
mod limits;
#[cfg(unix)]
mod output;
#[cfg(all(unix, feature = "play"))]
mod play;
mod puzzlescript;
mod random_files;
mod read_back;
mod screenshots;
#[cfg(feature = "serve")]
mod serve;
mod session;
mod sheets;
mod support;
mod sweeps;
mod tasks;
mod usage;
mod verify;
#[cfg(unix)]
mod waiting;
