//! Help and usage errors, in the user's language.

use super::console::Console;
use super::{Ending, Status};
use crate::{Error, Lang, Words, words};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, ArgAction, Command};
use std::cell::Cell;
use std::ffi::OsString;

thread_local! {
    /// The argument parser is built from attributes, which can be handed nothing.
    static LANGUAGE: Cell<Lang> = const { Cell::new(Lang::En) };
}

/// A line of help, or a value parser's complaint, in the language of this run.
pub fn say(words: Words) -> String {
    words.get(language()).to_owned()
}

/// The language that was chosen for this run.
pub fn language() -> Lang {
    LANGUAGE.get()
}

/// Finds the language ahead of parsing, so that a usage error can be told in it.
pub fn choose_language(arguments: &[OsString]) -> Lang {
    let words = || arguments.iter().map(|word| word.to_str().unwrap_or(""));
    let flagged = words().zip(words().skip(1).chain([""]));
    let flagged = flagged.filter_map(|(word, next)| match word {
        "--lang" => Some(next),
        _ => word.strip_prefix("--lang="),
    });
    let lang = flagged
        .map(|name| parse_lang(name).unwrap_or_default())
        .next();
    LANGUAGE.set(lang.or_else(system_language).unwrap_or_default());
    LANGUAGE.get()
}

/// The variables come first on every system, in the order that gettext reads them.
fn system_language() -> Option<Lang> {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let known = |name: &str| parse_lang(name).ok();
    if matches!(variable("LC_ALL").as_deref(), Some("C" | "POSIX")) {
        return None;
    }
    let preferred = variable("LANGUAGE").and_then(|list| list.split(':').find_map(known));
    preferred.or_else(|| {
        match ["LC_ALL", "LC_MESSAGES", "LANG"]
            .into_iter()
            .find_map(variable)
        {
            Some(locale) => known(&locale),
            None => sys_locale::get_locales().find_map(|locale| known(&locale)),
        }
    })
}

/// Gives the parser this run's language for the wording that it supplies by itself.
pub fn localised(command: Command) -> Command {
    if LANGUAGE.get() != Lang::Zh {
        return command;
    }
    let flag = |name, short, action, help| {
        let flag = Arg::new(name).long(name).short(short);
        flag.action(action).help(help).help_heading("选项")
    };
    let mut command = in_chinese(command.disable_help_flag(true).disable_version_flag(true))
        .arg(flag("help", 'h', ArgAction::Help, "显示说明").global(true))
        .arg(flag("version", 'V', ArgAction::Version, "显示版本"));
    command.build();
    command.mut_subcommand("help", |help| help.about("显示本说明，或某个命令的说明"))
}

fn in_chinese(command: Command) -> Command {
    let argument = |mut arg: Arg| {
        let choices = Vec::from_iter(
            arg.get_possible_values()
                .iter()
                .map(|it| it.get_name().to_owned()),
        );
        if arg.get_action().takes_values()
            && !choices.is_empty()
            && !arg.is_hide_possible_values_set()
        {
            let help = arg.get_help().cloned().unwrap_or_default();
            let help = format!("{help} [可选值：{}]", choices.join(", "));
            arg = arg.help(help).hide_possible_values(true);
        }
        match (arg.get_help_heading(), arg.is_positional()) {
            (None, true) => arg.help_heading("参数"),
            (None, false) => arg.help_heading("选项"),
            _ => arg,
        }
    };
    command
        .help_template("{about-with-newline}\n用法：{usage}\n\n{all-args}{after-help}")
        .subcommand_help_heading("命令")
        .mut_args(argument)
        .mut_subcommands(in_chinese)
}

/// Reads `zh`, and also a whole locale such as `zh_CN.UTF-8`.
pub fn parse_lang(name: &str) -> Result<Lang, String> {
    let language = name.split(['_', '-', '.']).next().unwrap_or(name);
    match language.to_ascii_lowercase().as_str() {
        "en" => Ok(Lang::En),
        "zh" => Ok(Lang::Zh),
        _ => Err(say(words!("write en or zh", "请写 en 或 zh"))),
    }
}

/// Prints the help or version that was asked for, or turns a usage error into one of ours.
pub fn explain(error: &clap::Error, console: &mut Console) -> Ending {
    let help = |colour: bool| {
        let styled = error.render();
        match colour {
            true => styled.ansi().to_string(),
            false => styled.to_string(),
        }
    };
    match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
            console.print(&help(console.style.colour))?;
            Ok(Status::Answered)
        }
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            console.print_aside(&help(false))?;
            Ok(Status::BadInput)
        }
        _ => {
            let value = context(error, ContextKind::InvalidValue);
            let choices = listed(error, ContextKind::ValidValue);
            let error = Error::new(cause(error)).hint(hint(error));
            Err(error.suggest(&value, choices).into())
        }
    }
}

fn context(error: &clap::Error, kind: ContextKind) -> String {
    error
        .get(kind)
        .map(|value| value.to_string())
        .unwrap_or_default()
}

fn listed(error: &clap::Error, kind: ContextKind) -> &[String] {
    match error.get(kind) {
        Some(ContextValue::Strings(items)) => items,
        Some(ContextValue::String(item)) => std::slice::from_ref(item),
        _ => &[],
    }
}

fn cause(error: &clap::Error) -> Words {
    let argument = context(error, ContextKind::InvalidArg);
    let value = context(error, ContextKind::InvalidValue);
    let other = context(error, ContextKind::PriorArg);
    let command = context(error, ContextKind::InvalidSubcommand);
    match error.kind() {
        ErrorKind::InvalidSubcommand => {
            words!(
                "there is no command `{command}`",
                "没有 `{command}` 这个命令"
            )
        }
        ErrorKind::MissingSubcommand => words!("no command is given", "没有给出命令"),
        ErrorKind::UnknownArgument => words!(
            "this command does not take `{argument}`",
            "这个命令不接受 `{argument}`"
        ),
        ErrorKind::MissingRequiredArgument => {
            words!("`{argument}` is missing", "缺少 `{argument}`")
        }
        ErrorKind::ArgumentConflict if other == argument => {
            words!("`{argument}` is given twice", "`{argument}` 给了两次")
        }
        ErrorKind::ArgumentConflict => words!(
            "`{argument}` cannot be used with `{other}`",
            "`{argument}` 不能和 `{other}` 同时使用"
        ),
        ErrorKind::InvalidValue if value.is_empty() => {
            words!("`{argument}` needs a value", "`{argument}` 需要一个值")
        }
        ErrorKind::InvalidValue | ErrorKind::ValueValidation | ErrorKind::TooManyValues => words!(
            "`{value}` is not a value for `{argument}`",
            "`{value}` 不能作为 `{argument}` 的值"
        ),
        ErrorKind::InvalidUtf8 => words!("an argument is not UTF-8", "有参数不是 UTF-8 编码"),
        _ => words!("the arguments cannot be understood", "无法理解这些参数"),
    }
}

fn hint(error: &clap::Error) -> Words {
    if let Some(reason) = std::error::Error::source(error) {
        // Our own value parsers have already chosen the language.
        return match reason.is::<std::num::ParseIntError>() {
            true => words!(
                "write a whole number, not too large",
                "请写一个整数，不要太大"
            ),
            false => Words::new(reason.to_string(), reason.to_string()),
        };
    }
    let suggestions = [ContextKind::SuggestedSubcommand, ContextKind::SuggestedArg];
    // The parser lists its best guess last.
    if let Some(nearest) = suggestions
        .iter()
        .find_map(|&kind| listed(error, kind).last())
    {
        words!("did you mean `{nearest}`?", "是不是想写 `{nearest}`？")
    } else {
        words!(
            "add --help to see what can be given",
            "加上 --help 可查看用法"
        )
    }
}
