//! What this search tells people.

/// A sentence in English and in Chinese.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub en: String,
    pub zh: String,
}

/// Builds a [`Note`] from two format strings.
#[macro_export]
macro_rules! note {
    ($en:literal, $zh:literal $(,)?) => {
        $crate::Note {
            en: format!($en),
            zh: format!($zh),
        }
    };
}

/// Hears notes as the search goes.
pub trait Listener: Sync {
    /// A choice or a figure, for those who asked.
    fn explain(&self, _note: Note) {}

    /// Something to tell the user at once.
    fn warn(&self, _note: Note) {}
}

impl Listener for () {}
