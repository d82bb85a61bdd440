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
    first: (String, String, Option<String>),
    import: ImportArgs,
    case: Case,
}

/// Its name and its text, and the variant of that text which `case` means.
fn read(
    path: &Path,
    import: &ImportArgs,
    case: &Case,
) -> Result<(String, String, Option<String>), Error> {
    let (bytes, mut variant) = (input::puzzle(path)?, case.variant.clone());
    let source = import.convert(path, &bytes, &mut variant);
    // The editor holds one file, so it cannot show a slip in a file of levels.
    if import.has_levels() {
        source.as_ref().map_err(Error::clone)?.file().export(None)?;
    }
    let (name, text) = editable(&path.to_string_lossy(), &bytes, source)?;
    Ok((name, text, variant))
}

impl Given {
    pub fn read(path: &Path, import: ImportArgs, case: Case) -> Result<Self, Error> {
        Ok(Self {
            path: path.to_owned(),
            first: read(path, &import, &case)?,
            import,
            case,
        })
    }

    /// As the file now is, so that the page can show what another editor saved.
    pub(super) fn describe(&self) -> Value {
        let on_disk = self.path.is_file() && !input::is_stdin(&self.path);
        let fresh = on_disk
            .then(|| read(&self.path, &self.import, &self.case).ok())
            .flatten();
        let (name, text, variant) = fresh.as_ref().unwrap_or(&self.first);
        let case = Case {
            variant: variant.clone(),
            ..self.case.clone()
        };
        let place = std::path::absolute(&self.path).unwrap_or_else(|_| self.path.clone());
        json!({
            "key": format!("file:{}", place.display()),
            "name": name,
            "text": text,
            "case": (case != Case::default()).then(|| Choice::of(case)),
        })
    }
}
