//! The commands, one file each.

mod analyze;
mod catalog;
mod check;
mod completions;
mod count;
mod draw;
mod explore;
mod export;
mod generate;
mod list;
#[cfg(feature = "play")]
mod play;
mod schema;
#[cfg(feature = "serve")]
mod serve;
mod solve;
mod verify;

use super::Ending;
use super::args::ResourceArgs;
use super::console::Console;
use super::usage::say;
use crate::words;

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(about = say(words!(
        "Find a shortest solution, or prove that there is none",
        "求一个最短解，或证明无解",
    )))]
    Solve(solve::Args),
    #[command(about = say(words!("Count the shortest solutions exactly", "精确统计最短解的个数")))]
    Count(count::Args),
    #[command(about = say(words!("Print the shortest solutions, each once", "逐个列出最短解")))]
    List(list::Args),
    #[command(about = say(words!(
        "Count the positions at each distance from the start",
        "按离起点的步数统计局面",
    )))]
    Explore(explore::Args),
    #[command(alias = "analyse", about = say(words!(
        "Report dead ends, the hardest positions, and good and losing first moves",
        "分析死局、最难的局面，以及第一步的好坏",
    )))]
    Analyze(analyze::Args),
    #[command(about = say(words!(
        "Say whether a solution is legal, finished and shortest",
        "检验一个解是否合法、是否走完、是否最短",
    )))]
    Verify(verify::Args),
    #[command(about = say(words!(
        "Test every `expect` in puzzle files and folders",
        "检验谜题文件和文件夹中的每条 `expect` 断言",
    )))]
    Check(check::Args),
    #[command(about = say(words!("Make new levels under the same rules", "按同样的规则生成新关卡")))]
    Generate(generate::Args),
    #[command(about = say(words!(
        "Draw a puzzle, a solution or a graph as SVG, PNG or GIF",
        "把谜题、解法或局面图画成 SVG、PNG 或 GIF",
    )))]
    Draw(draw::Args),
    #[cfg(feature = "play")]
    #[command(about = say(words!("Play in the terminal", "在终端里玩")))]
    Play(play::Args),
    #[cfg(feature = "serve")]
    #[command(about = say(words!("Play and edit in a browser", "在浏览器里玩和编辑")))]
    Serve(serve::Args),
    #[command(about = say(words!("Write the puzzle in another format", "把谜题导出为其他格式")))]
    Export(export::Args),
    #[command(alias = "catalogue", about = say(words!(
        "List the built-in puzzles, or print the file of one",
        "列出内置谜题，或输出其中一个的文件",
    )))]
    Catalog(catalog::Args),
    #[command(about = say(words!("Print a JSON Schema of puzzle files, for editors", "输出谜题文件的 JSON Schema，供编辑器使用")))]
    Schema,
    #[command(about = say(words!("Print completions for a shell", "输出 shell 的自动补全脚本")))]
    Completions(completions::Args),
}

impl Command {
    /// The limits of the whole run, for a command that has them.
    pub fn resources(&self) -> Option<&ResourceArgs> {
        match self {
            Self::Solve(args) => Some(&args.resources),
            Self::Count(args) => Some(&args.resources),
            Self::List(args) => Some(&args.resources),
            Self::Explore(args) => Some(&args.resources),
            Self::Analyze(args) => Some(&args.resources),
            Self::Generate(args) => Some(&args.resources),
            Self::Verify(args) => Some(&args.resources),
            Self::Check(args) => Some(&args.resources),
            Self::Draw(args) => Some(&args.resources),
            Self::Export(args) => Some(&args.resources),
            _ => None,
        }
    }

    pub fn run(self, console: &mut Console) -> Ending {
        match self {
            Self::Solve(args) => solve::run(&args, console),
            Self::Count(args) => count::run(&args, console),
            Self::List(args) => list::run(&args, console),
            Self::Explore(args) => explore::run(&args, console),
            Self::Analyze(args) => analyze::run(&args, console),
            Self::Generate(args) => generate::run(&args, console),
            Self::Verify(args) => verify::run(&args, console),
            Self::Check(args) => check::run(&args, console),
            Self::Draw(args) => draw::run(&args, console),
            #[cfg(feature = "play")]
            Self::Play(args) => play::run(&args, console),
            #[cfg(feature = "serve")]
            Self::Serve(args) => serve::run(&args, console),
            Self::Export(args) => export::run(&args, console),
            Self::Catalog(args) => catalog::run(&args, console),
            Self::Schema => schema::run(console),
            Self::Completions(args) => completions::run(&args, console),
        }
    }
}
