//! Writes a file whole or not at all: first beside it, then by renaming.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Ends the name of a file that is still being written.
pub(crate) const UNFINISHED: &str = ".fewest-part";

/// New contents for a file, which is untouched until [`Self::commit`].
pub(crate) struct Draft {
    /// `None` for a device or a pipe, which cannot be replaced and has been written directly.
    file: Option<NamedTempFile>,
    target: PathBuf,
}

impl Draft {
    /// `prefix` begins the draft's own name.
    pub fn write(path: &Path, prefix: &str, parts: &[&[u8]]) -> io::Result<Self> {
        let fill = |file: &mut File| parts.iter().try_for_each(|part| file.write_all(part));
        // Opening the old file also shows whether it may be written.
        let mut old = match File::options().write(true).open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            opened => Some(opened?),
        };
        let about = old.as_ref().map(File::metadata).transpose()?;
        if let Some((device, about)) = old.as_mut().zip(about.as_ref())
            && !about.is_file()
        {
            let (file, target) = (None, path.to_owned());
            return fill(device).map(|()| Self { file, target });
        }
        // A link stays a link. Opening has shown that the links form no loop.
        let mut target = std::path::absolute(path)?;
        while let Ok(next) = fs::read_link(&target) {
            target = target.with_file_name(next);
        }
        let folder = target.parent().ok_or(ErrorKind::IsADirectory)?;
        let mut names = tempfile::Builder::new();
        let names = names.prefix(prefix).suffix(UNFINISHED);
        let mut file = names.make_in(folder, |name| File::create_new(name))?;
        if let Some(about) = about {
            file.as_file().set_permissions(about.permissions())?;
        }
        fill(file.as_file_mut())?;
        let file = Some(file);
        Ok(Self { file, target })
    }

    /// Waits for the disk, so that a failure shows now and a crash leaves no empty file.
    #[cfg(feature = "cli")]
    pub fn synced(self) -> io::Result<Self> {
        (self.file.iter()).try_for_each(|file| file.as_file().sync_all())?;
        Ok(self)
    }

    pub fn commit(self) -> io::Result<()> {
        match self.file {
            Some(file) => Ok(file.into_temp_path().persist(self.target)?),
            None => Ok(()),
        }
    }
}
