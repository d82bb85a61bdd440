//! `fewest draw PUZZLE -o FILE`

use crate::cli::args::{ResourceArgs, ScopeArgs};
use crate::cli::cases::PuzzleArgs;
use crate::cli::console::Console;
use crate::cli::usage::say;
use crate::cli::{Ending, Status, output, show};
use crate::pictures::{Artist, Format, Subject, Undrawn};
use crate::{Error, Moves, SolveOptions, Solver, answers::phrases, words};
use fewest_draw::Theme;
use std::path::{Path, PathBuf};

/// How much of a timeout the search for a solution may take.
const SEARCH_SHARE: f64 = 0.8;

#[derive(clap::Args)]
pub struct Args {
    #[arg(short, long, value_name = "FILE")]
    #[arg(help = say(words!(
        "The file to write: .svg, .png or .gif (default: SVG on standard output)",
        "要写入的文件：.svg、.png 或 .gif（默认把 SVG 写到标准输出）",
    )))]
    output: Option<PathBuf>,
    #[arg(long, help = say(words!("A numbered sheet of a solution's moves", "把一个解逐步画成带编号的图解")))]
    solution: bool,
    #[arg(long, help = say(words!("A solution that plays itself (.svg or .gif)", "把一个解画成动画（.svg 或 .gif）")))]
    animate: bool,
    #[arg(long, conflicts_with_all = ["solution", "animate", "range"])]
    #[arg(help = say(words!(
        "Every position of a small puzzle, with the shortest solutions marked",
        "画出小谜题的全部局面，并标出最短解",
    )))]
    graph: bool,
    #[arg(long, value_name = "auto|light|dark", value_parser = parse_theme)]
    #[arg(help = say(words!(
        "The page's colours (default: an SVG follows its reader's setting)",
        "页面配色（默认：SVG 跟随读者的设置）",
    )))]
    theme: Option<Theme>,
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    scope: ScopeArgs,
    #[arg(long, conflicts_with_all = ["range", "graph"], help_heading = say(words!("Which solutions", "选择解")))]
    #[arg(help = say(words!(
        "Draw the first reasonable solution, proven shortest or not",
        "画出最先找到的像样的解，不要求证明最短",
    )))]
    any: bool,
    #[command(flatten)]
    pub resources: ResourceArgs,
}

pub fn run(args: &Args, console: &mut Console) -> Ending {
    let path = args
        .output
        .as_deref()
        .filter(|path| *path != Path::new("-"));
    let format = path.map_or(Ok(Format::Svg), format_of)?;
    let (job, style) = (args.puzzle.only(console)?, console.style);
    let resources = args.resources.start(style);
    let puzzle = resources.compile(&job)?;
    let scope = args.scope.scope();
    let subject = match args {
        Args { graph: true, .. } => Subject::Graph,
        Args { animate: true, .. } => Subject::Animation,
        _ if args.solution || args.any || scope.moves != Moves::Shortest => Subject::Sheet,
        _ => Subject::Ends,
    };
    let artist = Artist {
        theme: args.theme.unwrap_or_default(),
        ..Artist::new(&puzzle, style.lang)
    };
    let solver = resources.solver();
    let made = artist.file((subject, format), solver, || {
        // The best solution at the deadline would leave no time to draw it.
        let time = resources.time_left().map(|time| time.mul_f64(SEARCH_SHARE));
        let searcher = time.into_iter().fold(solver.clone(), Solver::timeout);
        searcher.solve_with(&puzzle, &SolveOptions::new().scope(scope).any(args.any))
    });
    resources.watch.clear();
    let file = match made {
        Ok(file) => file,
        Err(Undrawn::Input(error)) => return Err(error.into()),
        Err(Undrawn::NoSolution(answer)) => {
            console.print_aside(&show::verdict(&answer, style))?;
            return Ok(answer.outcome().into());
        }
        Err(Undrawn::Stopped(limit)) => {
            let stopped = style.say(phrases::stopped(limit));
            console.print_aside(&format!("{stopped}\n{}", show::advice(Some(limit), style)))?;
            return Ok(Status::Stopped);
        }
    };
    match path {
        Some(path) => output::write_all(&[(path, &file.bytes)])?,
        None => console.stream(|out| out.write_all(&file.bytes))?,
    }
    if let Some(answer) = &file.unproven {
        console.print_aside(&show::verdict(answer, style))?;
    }
    if file.missing.contains(|c: char| c.is_ascii_alphanumeric()) {
        let warning = words!(
            "warning: no fonts are installed, so the picture has no text. Install one, or draw an .svg.",
            "警告：没有安装任何字体，图中不会有文字。请安装字体，或改画 .svg。"
        );
        console.print_aside(&(style.say(warning) + "\n"))?;
    } else if !file.missing.is_empty() {
        let warning = style.say(words!(
            "warning: no installed font has {missing}. Install one, such as Noto Sans CJK or Noto Color Emoji, or draw an .svg.",
            "警告：已安装的字体里没有 {missing}。请安装 Noto Sans CJK、Noto Color Emoji 等字体，或改画 .svg。",
            missing = file.missing,
        ));
        console.print_aside(&(warning + "\n"))?;
    }
    Ok((file.unproven).map_or(Status::Answered, |answer| answer.outcome().into()))
}

fn format_of(path: &Path) -> Result<Format, Error> {
    match path
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase()
        .to_str()
    {
        Some("svg") => Ok(Format::Svg),
        Some("png") => Ok(Format::Png),
        Some("gif") => Ok(Format::Gif),
        _ => Err(Error::new(words!(
            "cannot tell what kind of picture `{name}` should be",
            "无法判断 `{name}` 应当是哪种图片",
            name = path.display(),
        ))
        .hint(words!(
            "end the name in .svg, .png or .gif",
            "请让文件名以 .svg、.png 或 .gif 结尾"
        ))),
    }
}

fn parse_theme(given: &str) -> Result<Theme, String> {
    match given {
        "auto" => Ok(Theme::Auto),
        "light" => Ok(Theme::Light),
        "dark" => Ok(Theme::Dark),
        _ => Err(say(words!(
            "write auto, light or dark",
            "请写 auto、light 或 dark",
        ))),
    }
}
