//! `fewest catalog [NAME]`

use crate::catalog::{self, Entry};
use crate::cli::console::Console;
use crate::cli::usage::say;
use crate::cli::{Ending, Failure, Status};
use crate::{Error, Source, words};
use serde_json::json;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = say(words!(
        "Print this puzzle's file, to start your own from",
        "输出这个谜题的文件，可在它的基础上写自己的谜题",
    )))]
    name: Option<String>,
    #[arg(long, help = say(words!("One JSON object a line", "每行输出一个 JSON 对象")))]
    json: bool,
}

pub fn run(args: &Args, console: &mut Console) -> Ending {
    console.subject.puzzle = args.name.clone().unwrap_or_default();
    let chosen = args.name.as_deref().map(find).transpose()?;
    match chosen {
        _ if args.json => print_records(chosen, console)?,
        Some(entry) => console.print(entry.text())?,
        None => print_families(console)?,
    }
    Ok(Status::Answered)
}

fn find(name: &str) -> Result<&'static Entry, Error> {
    catalog::find(name).ok_or_else(|| {
        let cause = words!(
            "no built-in puzzle is called `{name}`",
            "没有名为 `{name}` 的内置谜题"
        );
        Error::new(cause).hint(catalog::advice(name))
    })
}

fn print_families(console: &mut Console) -> Result<(), Failure> {
    let style = console.style;
    let width = catalog::entries()
        .map(|entry| entry.name().len())
        .max()
        .unwrap_or(0);
    for family in catalog::families() {
        console.print(&format!("{}\n", style.bold(family.title(style.lang))))?;
        for entry in family.entries() {
            let (name, summary) = (entry.name(), entry.summary(style.lang));
            console.print(&format!("  {name:width$}  {summary}\n"))?;
        }
        console.print("\n")?;
    }
    let heading = words!(
        "Ready-made games, for a file of two lines: game = \"NAME\" and start = \"...\"",
        "现成的游戏：文件只需两行，game = \"名字\" 和 start = \"...\""
    );
    console.print(&format!("{}\n", style.bold(&style.say(heading))))?;
    for game in catalog::games() {
        let (name, title, example) = (game.name(), style.say(game.title()), game.example());
        console.print(&format!("  {name:width$}  {title}: {example}\n"))?;
    }
    console.print("\n")?;
    console.say(words!(
        "Solve one with `fewest solve NAME`. `fewest catalog NAME` prints its rules and file.",
        "用 `fewest solve 名字` 求解；用 `fewest catalog 名字` 查看它的规则和文件。"
    ))
}

fn print_records(chosen: Option<&Entry>, console: &mut Console) -> Result<(), Failure> {
    let lang = console.style.lang;
    for family in catalog::families() {
        let wanted = |entry: &&Entry| chosen.is_none_or(|chosen| chosen.name() == entry.name());
        for entry in family.entries().iter().filter(wanted) {
            let source = Source::from_text(entry.name(), entry.text())?;
            console.print_json(&json!({
                "puzzle": entry.name(),
                "family": family.title(lang),
                "summary": entry.summary(lang),
                "variants": Vec::from_iter(source.variants()),
                "text": entry.text(),
            }))?;
        }
    }
    Ok(())
}
