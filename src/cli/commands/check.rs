//! `fewest check PATH...`

use crate::cli::args::ResourceArgs;
use crate::cli::console::{Console, Style};
use crate::cli::import::ImportArgs;
use crate::cli::usage::say;
use crate::cli::{Ending, Failure, Status, show};
use crate::questions::check::Test;
use crate::{Check, Error, Fate, Figure, Label, Limit, Solver, puzzles::source, words};
use fewest_draw::text::plain;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    #[arg(required = true, value_name = "PATH", help = say(words!(
        "Puzzle files, folders of them, or built-in names",
        "谜题文件、存放谜题的文件夹，或内置谜题的名字",
    )))]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    import: ImportArgs,
    #[command(flatten)]
    pub resources: ResourceArgs,
    #[arg(long, help_heading = say(words!("Output", "输出")))]
    #[arg(help = say(words!("One JSON object for each claim", "每条断言输出一行 JSON")))]
    json: bool,
    #[arg(long, help_heading = say(words!("Output", "输出")))]
    #[arg(help = say(words!("Leave out the claims that hold", "不列出通过的断言")))]
    brief: bool,
}

/// One line of the report.
struct Entry {
    label: Label,
    test: Result<Test, Error>,
}

pub fn run(args: &Args, console: &mut Console) -> Ending {
    console.style.brief = args.brief;
    let under = |path: &PathBuf| entries_under(path, &args.import);
    let entries = Vec::from_iter(args.paths.iter().flat_map(under));
    let resources = args.resources.start(console.style);
    // How many tests ended with each status.
    let mut tally = [0usize; 4];
    let mut untested = entries.len();
    let ask =
        |solver: &Solver, entry: &Entry| entry.test.as_ref().map_err(Error::clone)?.run(solver);
    let printed = resources.solver().ask_each(&entries, ask, |entry, fate| {
        resources.watch.clear();
        let result = match fate {
            Fate::Asked(result) => result,
            Fate::NotRun(Limit::Interrupt) => return Ok(()),
            Fate::NotRun(_) => {
                (entry.test.as_ref().map(|test| Some(test.untested()))).map_err(Error::clone)
            }
        };
        untested -= 1;
        let status = match &result {
            Ok(check) => check.as_ref().map(|check| Status::from(check.outcome)),
            Err(error) => Some(error.into()),
        };
        if let Some(status) = status {
            tally[status as usize] += 1;
            console.status = console.status.max(status);
        }
        print(&entry.label, &result, status, console)?;
        console.flush()
    });
    // Also where the output was closed early: what is untested has not passed.
    if untested > 0 {
        console.status = Status::Stopped;
    }
    printed?;
    if !args.json {
        let summary = summary(tally, untested > 0, console.style);
        let summary = console.style.tinted(console.status, &summary);
        console.print(&format!("\n{summary}\n"))?;
    }
    Ok(console.status)
}

fn entries_under(path: &Path, import: &ImportArgs) -> Vec<Entry> {
    let broken = |path: &Path, error| {
        let label = Label {
            puzzle: path.to_string_lossy().into_owned(),
            ..Label::default()
        };
        let test = Err(error);
        vec![Entry { label, test }]
    };
    let mut files = Vec::new();
    if !path.is_dir() {
        files.push(path.to_owned());
    } else if let Err(error) = find_files(path, &mut HashSet::new(), &mut files) {
        return broken(path, error);
    } else if files.is_empty() {
        let name = path.display();
        let cause = words!("`{name}` holds no .toml file", "`{name}` 里没有 .toml 文件");
        let hint = words!(
            "give a folder of puzzle files",
            "请给出存放谜题文件的文件夹"
        );
        return broken(path, Error::new(cause).hint(hint));
    }
    let entry = |test: Test| Entry {
        label: test.label(),
        test: Ok(test),
    };
    let entries = |file: &PathBuf| match import.read(file).and_then(|it| Test::all_of(&it)) {
        Ok(tests) => tests.into_iter().map(entry).collect(),
        Err(error) => broken(file, error),
    };
    files.iter().flat_map(entries).collect()
}

/// Adds the `.toml` files under `folder` in order of name, but for hidden ones. Links may lead
/// to a folder that has been `seen`.
fn find_files(
    folder: &Path,
    seen: &mut HashSet<PathBuf>,
    files: &mut Vec<PathBuf>,
) -> Result<(), Error> {
    let unreadable = |cause| source::unreadable(folder, &cause);
    if !seen.insert(folder.canonicalize().map_err(unreadable)?) {
        return Ok(());
    }
    let entries = folder
        .read_dir()
        .and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(unreadable)?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(|entry| entry.file_name());
    for path in entries.iter().map(|entry| entry.path()) {
        if path.is_dir() {
            find_files(&path, seen, files)?;
        } else if path
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("toml"))
        {
            files.push(path);
        }
    }
    Ok(())
}

fn print(
    label: &Label,
    result: &Result<Option<Check>, Error>,
    status: Option<Status>,
    console: &mut Console,
) -> Result<(), Failure> {
    let style = console.style;
    let quiet = style.brief && status.is_none_or(|status| status == Status::Answered);
    if !console.json && !quiet {
        console.print(&line(label, result, status, style))?;
    }
    match result {
        Err(error) => console.print_error(label, error),
        Ok(Some(check)) if console.json => console.print_json(check),
        Ok(_) => Ok(()),
    }
}

/// "ok      ferry.toml:6  shortest = 7".
fn line(
    label: &Label,
    result: &Result<Option<Check>, Error>,
    status: Option<Status>,
    style: Style,
) -> String {
    let mark = style.say(match status {
        Some(Status::Answered) => words!("ok     ", "通过"),
        Some(Status::ProvenNo) => words!("FAILED ", "失败"),
        Some(Status::BadInput) => words!("ERROR  ", "出错"),
        Some(Status::Stopped) => words!("STOPPED", "未完"),
        None => words!("-      ", "－　"),
    });
    let mark = status.map_or(mark.clone(), |status| style.tinted(status, &mark));
    let (place, details) = match result {
        Ok(Some(check)) => {
            let figures = check.figures.iter().map(|figure| describe(figure, style));
            (
                format!(":{}", check.line),
                Vec::from_iter(figures).join(&style.say(words!("; ", "；"))),
            )
        }
        Ok(None) => (String::new(), style.say(words!("no claims", "没有断言"))),
        Err(_) => Default::default(),
    };
    let text = format!(
        "{}{place}{}  {details}",
        label.puzzle,
        show::bracketed(label)
    );
    let mut line = format!("{mark} {}\n", plain(text.trim_end()));
    if let Ok(Some(Check {
        shortcut: Some(moves),
        ..
    })) = result
    {
        let moves = moves.join(" ");
        let way = match moves.is_empty() {
            true => words!("the start is a goal already", "起始局面已经是目标"),
            false => words!("a shorter way: {moves}", "更短的走法：{moves}"),
        };
        line += &format!("        {}\n", plain(&style.say(way)));
    }
    for note in result.iter().flatten().flat_map(|check| &check.notes) {
        line += &format!("        {}\n", plain(note));
    }
    line
}

fn describe(figure: &Figure, style: Style) -> String {
    let Figure { key, expected, .. } = figure;
    style.say(match &figure.found {
        Some(found) if figure.is_wrong() => words!(
            "{key}: expected {expected}, found {found}",
            "{key}：应为 {expected}，实为 {found}"
        ),
        Some(found) => words!("{key} = {found}", "{key} = {found}"),
        None => words!("{key}: stopped at a limit", "{key}：因达到限制而停止"),
    })
}

fn summary([passed, failed, errors, stopped]: [usize; 4], cut_short: bool, style: Style) -> String {
    let mut text = style.say(words!(
        "{passed} passed, {failed} failed",
        "{passed} 条通过，{failed} 条失败"
    ));
    if errors > 0 {
        text += &style.say(words!(", {errors} with bad input", "，{errors} 处输入有误"));
    }
    if stopped > 0 {
        text += &style.say(words!(
            ", {stopped} stopped at a limit",
            "，{stopped} 条因达到限制而停止"
        ));
    }
    if cut_short {
        text += &style.say(words!(", and the rest were not run", "，其余未运行"));
    }
    text
}
