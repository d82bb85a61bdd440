//! Writes a file whole or not at all: first beside it, then by renaming.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Ends the name of a file that is still being written.
pub(crate) const UNFINISHED: &str = ".fewest-part";

/// New contents for a regular file, which is untouched until [`Self::commit`].
pub(crate) struct Draft {
    file: NamedTempFile,
    target: Target,
}

enum Target {
    Renamed(PathBuf),
    /// A file whose owner or group this process cannot give to another, so the draft is copied in.
    Overwritten(File),
}

impl Draft {
    /// `prefix` begins the draft's own name.
    pub fn write(path: &Path, prefix: &str, parts: &[&[u8]]) -> io::Result<Self> {
        // Opening the old file also shows whether it may be written.
        let old = match File::options().write(true).open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            opened => Some(opened?),
        };
        let about = old.as_ref().map(File::metadata).transpose()?;
        if about.as_ref().is_some_and(|about| !about.is_file()) {
            return Err(ErrorKind::InvalidInput.into());
        }
        // A link stays a link. Opening has shown that the links form no loop.
        let mut place = std::path::absolute(path)?;
        while let Ok(next) = fs::read_link(&place) {
            place = place.with_file_name(next);
        }
        let folder = place.parent().ok_or(ErrorKind::IsADirectory)?;
        let mut names = tempfile::Builder::new();
        let names = names.prefix(prefix).suffix(UNFINISHED);
        let mut file = names.make_in(folder, |name| File::create_new(name))?;
        let mut target = Target::Renamed(place);
        if let Some((old, about)) = old.zip(about.as_ref()) {
            file.as_file().set_permissions(about.permissions())?;
            if give_owners(file.as_file(), about).is_err() {
                target = Target::Overwritten(old);
            }
        }
        parts
            .iter()
            .try_for_each(|part| file.as_file_mut().write_all(part))?;
        // Writing, and a change of owner, each clear the set-ID bits.
        if let (Some(about), Target::Renamed(_)) = (about, &target) {
            file.as_file().set_permissions(about.permissions())?;
        }
        Ok(Self { file, target })
    }

    /// Waits for the disk, so that a failure shows now and a crash leaves no empty file.
    #[cfg(feature = "cli")]
    pub fn synced(self) -> io::Result<Self> {
        self.file.as_file().sync_all()?;
        Ok(self)
    }

    pub fn commit(self) -> io::Result<()> {
        match self.target {
            Target::Renamed(place) => Ok(self.file.into_temp_path().persist(place)?),
            Target::Overwritten(mut old) => {
                let mut draft = self.file.as_file();
                draft.rewind()?;
                let length = io::copy(&mut draft, &mut old)?;
                old.set_len(length)
            }
        }
    }
}

/// Gives `file` the owner and the group that `about` has.
#[cfg(unix)]
fn give_owners(file: &File, about: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let owners = |about: &Metadata| (about.uid(), about.gid());
    match owners(&file.metadata()?) == owners(about) {
        true => Ok(()),
        false => fchown(file, Some(about.uid()), Some(about.gid())),
    }
}

#[cfg(not(unix))]
fn give_owners(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
}
