//! The files that a command writes.

use super::watchdog::{Watched, waiting};
use crate::system::whole_file::Draft;
use crate::{Error, Words, words};
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// Replaces none of the files until all are written.
pub fn write_all(files: &[(&Path, &[u8])]) -> Result<(), Error> {
    let mut drafts = Vec::new();
    for &(path, bytes) in files {
        if path.metadata().is_ok_and(|about| !about.is_file()) {
            write_directly(path, bytes).map_err(|cause| unwritable(path, &cause))?;
            continue;
        }
        let draft = Draft::write(path, ".", &[bytes]).and_then(Draft::synced);
        drafts.push((path, draft.map_err(|cause| unwritable(path, &cause))?));
    }
    (drafts.into_iter())
        .try_for_each(|(path, draft)| draft.commit().map_err(|cause| unwritable(path, &cause)))
}

/// For a device or a pipe, which cannot be replaced. Even opening a pipe waits for a reader.
fn write_directly(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Watched(waiting(|| File::options().write(true).open(path))?).write_all(bytes)
}

pub fn unwritable(path: &Path, cause: &io::Error) -> Error {
    let elsewhere = || words!("choose another place", "请换一个位置");
    let (reason, hint) = match cause.kind() {
        ErrorKind::NotFound => (
            words!("its folder does not exist", "它所在的文件夹不存在"),
            words!("make the folder first", "请先创建这个文件夹"),
        ),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => (
            words!("the disk is full", "磁盘已满"),
            words!(
                "make room, or choose another disk",
                "请腾出空间，或换一个磁盘"
            ),
        ),
        ErrorKind::FileTooLarge => (
            words!(
                "it is larger than a file may be here",
                "文件大小超过了这里的上限"
            ),
            words!(
                "raise the limit that `ulimit -f` shows",
                "请调高 `ulimit -f` 显示的上限"
            ),
        ),
        ErrorKind::PermissionDenied => (words!("permission is denied", "没有权限"), elsewhere()),
        ErrorKind::ReadOnlyFilesystem => {
            (words!("the disk is read-only", "磁盘是只读的"), elsewhere())
        }
        ErrorKind::IsADirectory => (words!("it is a folder", "这是一个文件夹"), elsewhere()),
        ErrorKind::NotADirectory | ErrorKind::AlreadyExists => (
            words!(
                "a file stands where a folder should",
                "路径中应是文件夹的地方是一个文件"
            ),
            elsewhere(),
        ),
        _ => (
            Words::new(cause.to_string(), cause.to_string()),
            elsewhere(),
        ),
    };
    let name = path.display();
    let cause = words!(
        "cannot write `{name}`: {reason}",
        "无法写入 `{name}`：{reason}",
        reason
    );
    Error::new(cause).hint(hint)
}
