//! `fewest schema`

use crate::cli::console::Console;
use crate::cli::{Ending, Status};

pub fn run(console: &mut Console) -> Ending {
    console.print(&format!("{:#}\n", crate::schema()))?;
    Ok(Status::Answered)
}
