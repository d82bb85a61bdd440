//! The PUZZLE of the command line, which need not be sound: the studio is where to mend it.

use crate::cli::import::ImportArgs;
use crate::cli::input;
use crate::studio::{Choice, editable};
use crate::{Case, Error};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub struct Given {
    path: PathBuf,
    /// Its name and its text, when the server began.
    first: (String, String),
    import: ImportArgs,
    case: Case,
}

fn read(path: &Path, import: &ImportArgs) -> Result<(String, String), Error> {
    let bytes = input::puzzle(path)?;
    editable(
        &path.to_string_lossy(),
        &bytes,
        import.convert(path, &bytes),
    )
}

impl Given {
    pub fn read(path: &Path, import: ImportArgs, case: Case) -> Result<Self, Error> {
        Ok(Self {
            path: path.to_owned(),
            first: read(path, &import)?,
            import,
            case,
        })
    }

    /// As the file now is, so that the page can show what another editor saved.
    pub(super) fn describe(&self) -> Value {
        let on_disk = self.path.is_file() && !input::is_stdin(&self.path);
        let fresh = on_disk
            .then(|| read(&self.path, &self.import).ok())
            .flatten();
        let (name, text) = fresh.as_ref().unwrap_or(&self.first);
        let place = std::path::absolute(&self.path).unwrap_or_else(|_| self.path.clone());
        json!({
            "key": format!("file:{}", place.display()),
            "name": name,
            "text": text,
            "case": (self.case != Case::default()).then(|| Choice::of(self.case.clone())),
        })
    }
}
