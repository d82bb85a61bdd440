//! Text for people, in every crate. Both languages stand side by side, so neither can be forgotten.

use std::borrow::Cow;
use std::fmt::Display;

/// A language that Fewest speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lang {
    #[default]
    En,
    Zh,
}

/// One message in every language.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words {
    en: Cow<'static, str>,
    zh: Cow<'static, str>,
}

/// Marks the ends of a part while a Chinese sentence is formatted. It is no character of any text.
const EDGE: char = '\u{FFFF}';

impl Words {
    pub fn new(en: impl Into<String>, zh: impl Into<String>) -> Self {
        Self {
            en: Cow::Owned(en.into()),
            zh: Cow::Owned(zh.into()),
        }
    }

    /// For constants and static tables.
    pub const fn fixed(en: &'static str, zh: &'static str) -> Self {
        Self {
            en: Cow::Borrowed(en),
            zh: Cow::Borrowed(zh),
        }
    }

    /// Each language takes its own half of what `say` gives for it.
    pub fn build(say: impl Fn(Lang) -> Self) -> Self {
        Self {
            en: say(Lang::En).en,
            zh: say(Lang::Zh).zh,
        }
    }

    /// What [`words!`](crate::words) has formatted. In Chinese, a part gets a space where Latin
    /// letters or digits meet Chinese characters.
    #[doc(hidden)]
    pub fn formatted(en: String, zh: String) -> Self {
        if !zh.contains(EDGE) {
            return Self::new(en, zh);
        }
        let scripts_differ = |(a, b): (char, char)| {
            a.is_alphanumeric() && b.is_alphanumeric() && a.is_ascii() != b.is_ascii()
        };
        let mut spaced = String::new();
        for piece in zh.split(EDGE) {
            let ends = spaced.chars().last().zip(piece.chars().next());
            spaced.extend(ends.is_some_and(scripts_differ).then_some(' '));
            spaced += piece;
        }
        Self::new(en, spaced)
    }

    /// These words with more after them.
    #[must_use]
    pub fn then(mut self, more: Self) -> Self {
        self.en.to_mut().push_str(&more.en);
        self.zh.to_mut().push_str(&more.zh);
        self
    }

    /// The parts with a separator, in each language, between them.
    pub fn join(parts: impl IntoIterator<Item = Self>, en: &str, zh: &str) -> Self {
        let joined = parts
            .into_iter()
            .reduce(|all, part| all.then(Self::new(en, zh)).then(part));
        joined.unwrap_or_default()
    }

    /// "a, b, c".
    pub fn list(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, ", ", "、")
    }

    pub fn get(&self, lang: Lang) -> &str {
        match lang {
            Lang::En => &self.en,
            Lang::Zh => &self.zh,
        }
    }
}

/// What can be named after the two texts of [`words!`](crate::words).
#[doc(hidden)]
pub trait Part {
    fn in_lang(&self, lang: Lang) -> impl Display;
}

impl<T: Display + ?Sized> Part for T {
    fn in_lang(&self, _: Lang) -> impl Display {
        self
    }
}

impl Part for Words {
    fn in_lang(&self, lang: Lang) -> impl Display {
        match lang {
            Lang::En => self.en.clone(),
            Lang::Zh => format!("{EDGE}{}{EDGE}", self.zh).into(),
        }
    }
}

/// Builds [`Words`] from two format strings: `words!("{n} moves", "{n} 步")`.
///
/// Other [`Words`] are named after the two texts, and each text takes its own language of them:
/// `words!("Solved in {size}.", "共 {size}。", size)`, or `size = moves(n)`.
#[macro_export]
macro_rules! words {
    ($en:literal, $zh:literal $(,)?) => {
        $crate::Words::new(format!($en), format!($zh))
    };
    ($en:literal, $zh:literal $(, $name:ident $(= $value:expr)?)+ $(,)?) => {
        match ($(&$crate::words!(@value $name $($value)?),)+) {
            ($($name,)+) => $crate::Words::formatted(
                $crate::words!(@format $en, En, $($name)+),
                $crate::words!(@format $zh, Zh, $($name)+),
            ),
        }
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    (@format $text:literal, $lang:ident, $($name:ident)+) => {{
        use $crate::Part as _;
        $(
            #[allow(unused_variables, reason = "one language may not need a part")]
            let $name = $name.in_lang($crate::Lang::$lang);
        )+
        format!($text)
    }};
}
