//! Text for people. Both languages stand side by side, so neither can be forgotten.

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
    en: String,
    zh: String,
}

impl Words {
    pub fn new(en: impl Into<String>, zh: impl Into<String>) -> Self {
        Self {
            en: en.into(),
            zh: zh.into(),
        }
    }

    /// For words made of other words: each language takes its own half of what `say` gives for it.
    pub fn build(say: impl Fn(Lang) -> Self) -> Self {
        Self {
            en: say(Lang::En).en,
            zh: say(Lang::Zh).zh,
        }
    }

    /// These words with more after them.
    #[must_use]
    pub fn then(mut self, more: Self) -> Self {
        self.en += &more.en;
        self.zh += &more.zh;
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

/// Builds [`Words`] from two format strings: `words!("{n} moves", "{n} 步")`.
#[macro_export]
macro_rules! words {
    ($en:literal, $zh:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::Words::new(format!($en $(, $name = $value)*), format!($zh $(, $name = $value)*))
    };
}
