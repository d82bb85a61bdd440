//! Help and usage errors, in the user's language.

use super::console::Console;
use super::{Ending, Status};
use crate::{Error, Lang};
use clap::error::{ContextKind, ErrorKind};
use fewest_puzzle::{Words, words};
use std::cell::Cell;
use std::ffi::OsString;

thread_local! {
    /// The argument parser is built from attributes, which can be handed nothing.
    static LANGUAGE: Cell<Lang> = const { Cell::new(Lang::En) };
}

/// The wording that the argument parser supplies by itself.
const FIXED_PHRASES: &[(&str, &str)] = &[
    ("Usage:", "用法："),
    ("Commands:", "命令："),
    ("Arguments:", "参数："),
    ("Options:", "选项："),
    (
        "Print this message or the help of the given subcommand(s)",
        "显示本说明，或某个命令的说明",
    ),
    ("Print help", "显示说明"),
    ("Print version", "显示版本"),
    ("[default:", "[默认："),
    ("[possible values:", "[可选值："),
];

/// A line of help, or a value parser's complaint, in the language of this run.
pub fn text(en: &'static str, zh: &'static str) -> &'static str {
    if LANGUAGE.get() == Lang::Zh { zh } else { en }
}

/// Finds the language ahead of parsing, so that a usage error can be told in it.
pub fn choose_language(arguments: &[OsString]) -> Lang {
    let words = || arguments.iter().map(|word| word.to_str().unwrap_or(""));
    let flagged = words().zip(words().skip(1).chain([""]));
    let flagged = flagged.filter_map(|(word, next)| match word {
        "--lang" => Some(next),
        _ => word.strip_prefix("--lang="),
    });
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter();
    let locale = locale.filter_map(|name| std::env::var(name).ok().filter(|v| !v.is_empty()));
    let name = flagged.map(String::from).chain(locale).next();
    let lang = name.and_then(|name| parse_lang(&name).ok());
    LANGUAGE.set(lang.unwrap_or_default());
    LANGUAGE.get()
}

/// Reads `zh`, and also a whole locale such as `zh_CN.UTF-8`.
pub fn parse_lang(name: &str) -> Result<Lang, &'static str> {
    let language = name.split(['_', '-', '.']).next().unwrap_or(name);
    match language.to_ascii_lowercase().as_str() {
        "en" => Ok(Lang::En),
        "zh" => Ok(Lang::Zh),
        _ => Err(text("write en or zh", "请写 en 或 zh")),
    }
}

/// Prints the help or version that was asked for, or turns a usage error into one of ours.
pub fn explain(error: &clap::Error, console: &mut Console) -> Ending {
    let help = |colour: bool| {
        let styled = error.render();
        let help = if colour {
            styled.ansi().to_string()
        } else {
            styled.to_string()
        };
        let translate = |help: String, &(en, zh)| help.replace(en, text(en, zh));
        FIXED_PHRASES.iter().fold(help, translate)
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
            let choices = context(error, ContextKind::ValidValue);
            let choices = choices.split(", ").filter(|choice| !choice.is_empty());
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
    let nearest = suggestions.map(|kind| context(error, kind)).concat();
    // The parser lists its best guess last.
    if let Some(nearest) = nearest.rsplit(", ").find(|name| !name.is_empty()) {
        words!("did you mean `{nearest}`?", "是不是想写 `{nearest}`？")
    } else {
        words!(
            "add --help to see what can be given",
            "加上 --help 可查看用法"
        )
    }
}
