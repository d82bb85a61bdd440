//! `fewest check PATH...`

use crate::cli::args::ResourceArgs;
use crate::cli::batch::{self, Task};
use crate::cli::console::{Console, Style};
use crate::cli::import::ImportArgs;
use crate::cli::usage::text;
use crate::cli::{Ending, Failure, Status, show};
use crate::{Check, Error, Figure, Label, Puzzle, Solver, Source, source};
use fewest_draw::text::plain;
use fewest_puzzle::{Case, Claim, words};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    #[arg(required = true, value_name = "PATH", help = text(
        "Puzzle files, folders of them, or built-in names",
        "谜题文件、存放谜题的文件夹，或内置谜题的名字",
    ))]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    import: ImportArgs,
    #[command(flatten)]
    resources: ResourceArgs,
    #[arg(long, help_heading = text("Output", "输出"))]
    #[arg(help = text("One JSON object for each claim", "每条断言输出一行 JSON"))]
    json: bool,
    #[arg(long, help_heading = text("Output", "输出"))]
    #[arg(help = text("Leave out the claims that hold", "不列出通过的断言"))]
    brief: bool,
}

/// One line of the report.
struct Test {
    /// The file's name and the case as written.
    label: Label,
    subject: Result<Subject, Error>,
}

struct Subject {
    source: Source,
    case: Case,
    /// A case without a claim must still compile.
    claim: Option<Claim>,
}

struct Checking;

impl Task<Test> for Checking {
    type Done = Option<Check>;

    fn compile(&self, test: &Test) -> Result<Puzzle, Error> {
        let subject = test.subject.as_ref().map_err(Error::clone)?;
        subject.source.compile(&subject.case)
    }

    fn ask(&self, solver: &Solver, test: &Test, puzzle: &Puzzle) -> Result<Self::Done, Error> {
        let claim = test
            .subject
            .iter()
            .find_map(|subject| subject.claim.as_ref());
        claim
            .map(|claim| solver.check_claim(puzzle, claim))
            .transpose()
    }

    fn was_stopped(check: &Self::Done) -> bool {
        let mut figures = check.iter().flat_map(|check| &check.figures);
        figures.any(|figure| figure.found.is_none())
    }
}

pub fn run(args: &Args, console: &mut Console) -> Ending {
    console.style.brief = args.brief;
    let tests: Vec<Test> = args
        .paths
        .iter()
        .flat_map(|path| tests_under(path, &args.import))
        .collect();
    let resources = args.resources.start(console.style);
    // How many tests ended with each status.
    let mut tally = [0usize; 4];
    let cut_short = batch::run(&Checking, &tests, &resources, |test, result| {
        if let Some(ending) = print(test, result, console)? {
            tally[ending as usize] += 1;
            console.status = console.status.max(ending);
        }
        console.flush()
    })?;
    let status = if cut_short {
        Status::Stopped
    } else {
        console.status
    };
    if !args.json {
        let summary = summary(tally, cut_short, console.style);
        console.print(&format!("\n{}\n", console.style.tinted(status, &summary)))?;
    }
    Ok(status)
}

fn tests_under(path: &Path, import: &ImportArgs) -> Vec<Test> {
    let broken = |path: &Path, error| Test {
        label: label(&path.to_string_lossy(), &Case::default()),
        subject: Err(error),
    };
    let mut files = Vec::new();
    if !path.is_dir() {
        files.push(path.to_owned());
    } else if let Err(error) = find_files(path, &mut files) {
        return vec![broken(path, error)];
    } else if files.is_empty() {
        let name = path.display();
        let cause = words!("`{name}` holds no .toml file", "`{name}` 里没有 .toml 文件");
        let hint = words!(
            "give a folder of puzzle files",
            "请给出存放谜题文件的文件夹"
        );
        return vec![broken(path, Error::new(cause).hint(hint))];
    }
    let tests =
        |file: &PathBuf| tests_in(file, import).unwrap_or_else(|error| vec![broken(file, error)]);
    files.iter().flat_map(tests).collect()
}

/// Adds the `.toml` files under `folder` in order of name. Hidden entries are left out, and so
/// are links to folders, which may form a loop.
fn find_files(folder: &Path, files: &mut Vec<PathBuf>) -> Result<(), Error> {
    let entries = folder
        .read_dir()
        .and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|cause| source::unreadable(folder, &cause))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(|entry| entry.file_name());
    for entry in entries {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            find_files(&path, files)?;
        } else if path
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("toml"))
        {
            files.push(path);
        }
    }
    Ok(())
}

fn tests_in(file: &Path, import: &ImportArgs) -> Result<Vec<Test>, Error> {
    let source = import.read(file)?;
    let test = |case: Case, claim| Test {
        label: label(source.name(), &case),
        subject: Ok(Subject {
            source: source.clone(),
            case,
            claim,
        }),
    };
    let claims = source.file().claims()?;
    let claimed: HashSet<_> = claims
        .iter()
        .map(|claim| claim.case.variant.clone())
        .collect();
    let unclaimed = source
        .every_variant()
        .filter(|variant| !claimed.contains(variant));
    let unclaimed = unclaimed.map(|variant| Case {
        variant,
        ..Case::default()
    });
    let claims = claims
        .into_iter()
        .map(|claim| test(claim.case.clone(), Some(claim)));
    Ok(claims
        .chain(unclaimed.map(|case| test(case, None)))
        .collect())
}

fn label(name: &str, case: &Case) -> Label {
    Label {
        puzzle: name.to_owned(),
        variant: case.variant.clone(),
        params: case.params.iter().cloned().collect(),
        metric: case.metric.clone(),
    }
}

/// Prints one test, and gives its status unless it claims nothing.
fn print(
    test: &Test,
    result: Result<Option<Check>, Error>,
    console: &mut Console,
) -> Result<Option<Status>, Failure> {
    let style = console.style;
    let status = match &result {
        Ok(check) => check.as_ref().map(|check| Status::from(check.outcome)),
        Err(_) => Some(Status::BadInput),
    };
    let quiet = style.brief && status.is_none_or(|status| status == Status::Answered);
    if !console.json && !quiet {
        console.print(&line(&test.label, &result, status, style))?;
    }
    match &result {
        Err(error) => console.print_error(&test.label, error)?,
        Ok(Some(check)) if console.json => console.print_json(check)?,
        Ok(_) => {}
    }
    Ok(status)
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
    format!("{mark} {}\n", plain(text.trim_end()))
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
