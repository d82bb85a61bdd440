//! Keeps distance tables on disk between runs.
//!
//! A table is one file: [`MAGIC`], a checksum of the table, the key's length, the key, the table.
//! The file's name is a hash of the key, but only the whole key identifies it. A file that is
//! wrong in any way counts as absent, and is replaced when the table has been made again.

use crate::system::whole_file::{Draft, UNFINISHED};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use xxhash_rust::xxh3::xxh3_64;

const SIGNATURE: &[u8] = b"fewest table ";
const MAGIC: &[u8] = b"fewest table 1\n";
const FINISHED: &str = "fewest-table";
const CAPACITY: u64 = 2 << 30;
/// An unfinished file this old was left by a run that died.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

#[derive(Clone, Debug)]
pub(crate) struct Cache {
    folder: PathBuf,
    /// The most bytes that its files may take together.
    capacity: u64,
}

impl Cache {
    /// The folder is made when there is first something to store.
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            capacity: CAPACITY,
        }
    }

    pub fn load(&self, key: &[u8]) -> Option<Vec<u8>> {
        let path = self.path(key);
        let size = fs::metadata(&path).ok().filter(|m| m.is_file())?.len();
        let mut found = header(key, 0);
        let length = size.checked_sub(found.len() as u64)?;
        let mut file = File::open(&path).ok().filter(|_| size <= self.capacity)?;
        file.read_exact(&mut found).ok()?;
        let mut table = vec![0; usize::try_from(length).ok()?];
        file.read_exact(&mut table).ok()?;
        if found != header(key, xxh3_64(&table)) {
            return None;
        }
        // Marks it as recently used. A cache that is read-only serves all the same.
        let writable = File::options().append(true).open(&path);
        let _ = writable.and_then(|file| file.set_modified(SystemTime::now()));
        Some(table)
    }

    /// Writes under another name first, so that no reader ever sees half a table.
    pub fn store(&self, key: &[u8], table: &[u8]) -> io::Result<()> {
        let header = header(key, xxh3_64(table));
        let Some(room) = (self.capacity).checked_sub((header.len() + table.len()) as u64) else {
            return Ok(());
        };
        fs::create_dir_all(&self.folder)?;
        self.shrink_to(room)?;
        let prefix = format!("{:016x}.", xxh3_64(key));
        Draft::write(&self.path(key), &prefix, &[&header, table])?.commit()
    }

    fn path(&self, key: &[u8]) -> PathBuf {
        (self.folder).join(format!("{:016x}.{FINISHED}", xxh3_64(key)))
    }

    /// Deletes the tables that have gone unused longest, until the rest take at most `bytes`.
    fn shrink_to(&self, bytes: u64) -> io::Result<()> {
        let mut tables = Vec::new();
        for entry in fs::read_dir(&self.folder)?.flatten() {
            let path = entry.path();
            let Some(about) = entry
                .metadata()
                .ok()
                .filter(|m| m.is_file() && is_ours(&path))
            else {
                continue;
            };
            let used = about.modified()?;
            if path.extension().is_some_and(|ending| ending == FINISHED) {
                tables.push((used, about.len(), path));
            } else if used.elapsed().is_ok_and(|age| age > ABANDONED_AFTER) {
                let _ = fs::remove_file(path);
            }
        }
        tables.sort();
        let mut total = 0;
        for (_, size, path) in tables.into_iter().rev() {
            total += size;
            if total > bytes {
                // Another run may have been quicker.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

fn header(key: &[u8], checksum: u64) -> Vec<u8> {
    let length = key.len() as u64;
    [MAGIC, &checksum.to_le_bytes(), &length.to_le_bytes(), key].concat()
}

/// Whether both the name and the first bytes are those of a table, of any version.
fn is_ours(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str());
    let is_named = name
        .and_then(|name| name.split_once('.'))
        .is_some_and(|(hash, rest)| {
            hash.len() == 16
                && hash.bytes().all(|digit| digit.is_ascii_hexdigit())
                && (rest == FINISHED || rest.ends_with(UNFINISHED))
        });
    let mut first = [0; SIGNATURE.len()];
    is_named
        && (File::open(path).and_then(|mut file| file.read_exact(&mut first))).is_ok()
        && first == SIGNATURE
}

/// `FEWEST_CACHE_DIR`, or else the place where this system keeps a user's caches.
#[cfg(feature = "cli")]
pub(crate) fn usual_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("FEWEST_CACHE_DIR").filter(|folder| !folder.is_empty());
    (chosen.map(PathBuf::from)).or_else(|| Some(dirs::cache_dir()?.join("fewest")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use tempfile::TempDir;

    fn cache(capacity: u64) -> (TempDir, Cache) {
        let parent = TempDir::new().unwrap();
        let folder = parent.path().join("new/folder");
        (parent, Cache { folder, capacity })
    }

    fn backdate(path: &Path, hours: u64) {
        let time = SystemTime::now() - Duration::from_secs(3600 * hours);
        let file = File::options().append(true).open(path).unwrap();
        file.set_modified(time).unwrap();
    }

    #[test]
    fn any_damage_is_noticed_and_mended_by_the_next_store() {
        let (_parent, cache) = cache(CAPACITY);
        assert_eq!(cache.load(b"key"), None);
        cache.store(b"key", b"table").unwrap();
        let path = cache.path(b"key");
        let good = fs::read(&path).unwrap();
        for at in 0..good.len() {
            let mut flipped = good.clone();
            flipped[at] ^= 1;
            for bad in [flipped, good[..at].to_vec(), [&good[..], &[0]].concat()] {
                fs::write(&path, bad).unwrap();
                assert_eq!(cache.load(b"key"), None);
            }
        }
        cache.store(b"key", b"table").unwrap();
        assert_eq!(cache.load(b"key").unwrap(), b"table");
    }

    #[test]
    fn a_file_under_the_name_of_another_key_is_not_used() {
        let (_parent, cache) = cache(CAPACITY);
        cache.store(b"one", b"table").unwrap();
        fs::rename(cache.path(b"one"), cache.path(b"two")).unwrap();
        assert_eq!(cache.load(b"two"), None);
    }

    #[test]
    fn only_its_own_stalest_files_make_room() {
        let (_parent, cache) = cache(2500);
        for (key, hours) in [(b"a", 3), (b"b", 2)] {
            cache.store(key, &[7; 1000]).unwrap();
            backdate(&cache.path(key), hours);
        }
        let table = fs::read(cache.path(b"a")).unwrap();
        let abandoned = cache.path(b"x").with_extension("1-1.fewest-part");
        let strangers = [cache.folder.join("copy.fewest-table"), cache.path(b"y")];
        for (path, content) in [
            (&abandoned, &table[..]),
            (&strangers[0], &table),
            (&strangers[1], &[1; 3000]),
        ] {
            fs::write(path, content).unwrap();
            backdate(path, 9);
        }
        assert!(cache.load(b"a").is_some());
        cache.store(b"c", &[7; 1000]).unwrap();
        cache.store(b"d", &[7; 2500]).unwrap();
        let kept = [b"a", b"b", b"c", b"d"].map(|key| cache.load(key).is_some());
        assert_eq!(kept, [true, false, true, false]);
        assert!(strangers.iter().all(|path| path.exists()) && !abandoned.exists());
    }
}
