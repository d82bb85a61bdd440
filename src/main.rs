//! The `fewest` command.

fn main() -> std::process::ExitCode {
    fewest::cli::main(std::env::args_os()).into()
}
