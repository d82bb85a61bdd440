//! A work folder: its lock, its journal, and the names of its runs.
//!
//! A layer counts as finished once its line is in the journal, and its runs reach the disk before
//! that line does. Only files named with the folder's random id are ever removed.

use crate::failure::{At, Failure, Fallible};
use crate::work_folder::journal::{self, Entry, Identity, MAGIC, Mark};
use fewest_words::words;
use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// The version of the journal and of the runs.
pub(crate) const FORMAT: u32 = 1;
const JOURNAL: &str = "fewest.journal";

pub(crate) fn fresh_tag() -> u64 {
    RandomState::new().hash_one(())
}

#[derive(Clone)]
pub(crate) struct RunNames {
    folder: PathBuf,
    id: u64,
}

impl RunNames {
    pub(crate) fn path(&self, tag: u64) -> PathBuf {
        self.folder.join(format!("{:016x}-{tag:016x}.run", self.id))
    }

    fn tag_of(&self, path: &Path) -> Option<u64> {
        let (_, tag) = path.file_stem()?.to_str()?.split_once('-')?;
        let tag = u64::from_str_radix(tag, 16).ok()?;
        (self.path(tag) == path).then_some(tag)
    }
}

pub(crate) struct Folder {
    pub(crate) names: RunNames,
    /// Locked for as long as it is open, which ends with the process however that ends.
    journal: File,
    journal_path: PathBuf,
    /// After the heading, and after each layer.
    marks: Vec<Mark>,
}

impl Folder {
    /// Creates or reopens a folder, and gives the layers that it has finished.
    pub(crate) fn open(path: &Path, identity: Identity) -> Fallible<(Self, Vec<Entry>)> {
        fs::create_dir_all(path).at(path)?;
        let journal_path = path.join(JOURNAL);
        let mut journal = lock(&journal_path, path)?;
        let text = read(&mut journal, &journal_path)?;
        let damaged = || Failure::damaged(&journal_path);
        let lines = journal::unseal(&text).ok_or_else(damaged)?;
        let mut folder = Self {
            names: RunNames {
                folder: path.to_owned(),
                id: fresh_tag(),
            },
            journal,
            journal_path: journal_path.clone(),
            marks: lines.iter().map(|&(_, mark)| mark).collect(),
        };
        let Some(((heading, _), layers)) = lines.split_first() else {
            folder.append(&identity.heading(FORMAT, folder.names.id))?;
            return Ok((folder, Vec::new()));
        };
        let (found, id) = Identity::parse(heading).ok_or_else(damaged)?;
        check_identity(path, found, identity)?;
        folder.names.id = id;
        let entries = layers.iter().map(|(line, _)| Entry::parse(line));
        Ok((folder, entries.collect::<Option<_>>().ok_or_else(damaged)?))
    }

    /// Forgets all but the first `layers` layers, and removes every run of ours but the `needed`.
    pub(crate) fn rewind(&mut self, layers: usize, needed: &HashSet<u64>) -> Fallible<()> {
        self.marks.truncate(layers + 1);
        self.write_at_end("").at(&self.journal_path)?;
        let folder = &self.names.folder;
        for file in fs::read_dir(folder).at(folder)? {
            let path = file.at(folder)?.path();
            if self
                .names
                .tag_of(&path)
                .is_some_and(|tag| !needed.contains(&tag))
            {
                fs::remove_file(&path).at(&path)?;
            }
        }
        Ok(())
    }

    /// Records a layer whose runs are on the disk.
    pub(crate) fn commit(&mut self, entry: &Entry) -> Fallible<()> {
        // The runs' names must be as safe as their contents. Not every system can sync a folder.
        let _ = File::open(&self.names.folder).and_then(|folder| folder.sync_all());
        self.append(&entry.line())
    }

    fn end(&self) -> Mark {
        self.marks.last().copied().unwrap_or_default()
    }

    fn append(&mut self, line: &str) -> Fallible<()> {
        let (sealed, mark) = self.end().seal(line);
        self.write_at_end(&sealed).at(&self.journal_path)?;
        self.marks.push(mark);
        Ok(())
    }

    fn write_at_end(&mut self, text: &str) -> std::io::Result<()> {
        let end = self.end().bytes;
        self.journal.set_len(end)?;
        self.journal.seek(SeekFrom::Start(end))?;
        self.journal.write_all(text.as_bytes())?;
        self.journal.sync_data()
    }
}

fn lock(path: &Path, folder: &Path) -> Fallible<File> {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    let file = options.open(path).at(path)?;
    let folder = folder.display();
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(error)) => Err(Failure::io(path, &error)),
        Err(TryLockError::WouldBlock) => Err(Failure::refused(words!(
            "{folder} is in use by another run; wait for it, or choose another folder",
            "{folder} 正被另一个进程使用；请等它结束，或换一个文件夹"
        ))),
    }
}

/// The text of a journal of this format, or of what a process that was killed wrote of one.
fn read(journal: &mut File, path: &Path) -> Fallible<String> {
    let mut bytes = Vec::new();
    journal.read_to_end(&mut bytes).at(path)?;
    let text = String::from_utf8(bytes).map_err(|_| Failure::damaged(path))?;
    if !text.starts_with(MAGIC) && !MAGIC.starts_with(&text) {
        return Err(Failure::damaged(path));
    }
    let format = journal::field(&text, "format").and_then(|format| format.parse::<u32>().ok());
    match format {
        Some(format) if format > FORMAT => {
            let path = path.display();
            Err(Failure::refused(words!(
                "{path} has format {format}, and this version of Fewest reads format {FORMAT}; \
                 use a newer version",
                "{path} 的格式版本是 {format}，而此版本的 Fewest 只能读取格式 {FORMAT}；请使用更新的版本"
            )))
        }
        _ => Ok(text),
    }
}

fn check_identity(path: &Path, found: Identity, wanted: Identity) -> Fallible<()> {
    let path = path.display();
    let Identity { host, hosts, .. } = found;
    let why = if found.puzzle != wanted.puzzle {
        words!(
            "{path} holds the work of another puzzle or another command; choose another folder",
            "{path} 中保存的是另一个谜题或另一条命令的进度；请换一个文件夹"
        )
    } else if found.encoding != wanted.encoding {
        words!(
            "{path} was written by a version of Fewest that packs this puzzle differently; \
             finish with that version, or choose another folder",
            "写入 {path} 的 Fewest 版本对此谜题的编码方式不同；请用那个版本继续，或换一个文件夹"
        )
    } else if found != wanted {
        words!(
            "{path} holds the share of host {host} in a run on {hosts} hosts; \
             resume with the same hosts, or choose another folder",
            "{path} 中保存的是 {hosts} 台主机中第 {host} 号主机的进度；请用相同的主机继续，或换一个文件夹"
        )
    } else {
        return Ok(());
    };
    Err(Failure::refused(why))
}
