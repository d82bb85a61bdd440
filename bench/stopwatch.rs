//! `stopwatch REPORT COMMAND...` runs a command and writes its wall seconds and peak bytes to REPORT.
//!
//! The kernel charges a child with the memory of the process that started it, so a small program
//! measured straight from Python would seem as large as Python.

use std::ffi::{c_int, c_long};
use std::process::{Command, exit};
use std::time::Instant;

/// `struct rusage` on 64-bit Linux and macOS.
#[repr(C)]
#[derive(Default)]
struct Usage {
    times: [c_long; 4],
    peak_resident: c_long,
    counters: [c_long; 13],
}

const RUSAGE_CHILDREN: c_int = -1;
const RESIDENT_UNIT: c_long = if cfg!(target_os = "macos") { 1 } else { 1024 };

unsafe extern "C" {
    fn getrusage(who: c_int, usage: &mut Usage) -> c_int;
}

fn main() -> std::io::Result<()> {
    let arguments: Vec<_> = std::env::args_os().collect();
    let began = Instant::now();
    let status = Command::new(&arguments[2]).args(&arguments[3..]).status()?;
    let seconds = began.elapsed().as_secs_f64();
    let mut usage = Usage::default();
    // SAFETY: `Usage` has the layout that the call fills in.
    if unsafe { getrusage(RUSAGE_CHILDREN, &mut usage) } != 0 {
        return Err(std::io::Error::last_os_error());
    }
    let bytes = usage.peak_resident * RESIDENT_UNIT;
    std::fs::write(&arguments[1], format!("{seconds} {bytes}"))?;
    exit(status.code().unwrap_or(128))
}
