//! Why a large search ends without its answer, and the words for it.

use fewest_model::Fault;
use fewest_search::{Halt, Limit};
use fewest_words::{Words, words};
use std::io::{self, ErrorKind};
use std::path::Path;

/// Something that running again will not mend.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    Fault(Fault),
    /// The folder or the hosts cannot be used for this search.
    /// The note gives the cause and then, after a semicolon, what to do.
    Refused(Words),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The finished layers stand. The note says more than the limit alone does.
    Stopped(Limit, Option<Words>),
    Error(Error),
}

pub(crate) type Fallible<T> = Result<T, Failure>;

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Self {
        Self::Stopped(limit, None)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Error(Error::Fault(fault))
    }
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Limit(limit) => limit.into(),
            Halt::Fault(fault) => fault.into(),
        }
    }
}

impl Failure {
    pub fn refused(why: Words) -> Self {
        Self::Error(Error::Refused(why))
    }

    pub(crate) fn io(path: &Path, error: &io::Error) -> Self {
        let shown = path.display();
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                let why = words!(
                    "no room on the disk for {shown}: {error}",
                    "磁盘空间不足，无法写入 {shown}：{error}"
                );
                Self::Stopped(Limit::Disk, Some(why))
            }
            ErrorKind::UnexpectedEof => Self::damaged(path),
            _ => Self::refused(words!(
                "cannot use {shown}: {error}",
                "无法使用 {shown}：{error}"
            )),
        }
    }

    pub(crate) fn damaged(path: &Path) -> Self {
        let path = path.display();
        Self::refused(words!(
            "{path} is damaged or missing; restore it, or start again in an empty folder",
            "{path} 已损坏或丢失；请恢复该文件，或换一个空文件夹重新开始"
        ))
    }

    pub(crate) fn garbled() -> Self {
        Self::refused(words!(
            "another host sent data that cannot be read",
            "另一台主机发来了无法解读的数据"
        ))
    }

    /// What the other hosts are told.
    pub fn reason(&self) -> Words {
        match self {
            Self::Stopped(_, Some(why)) | Self::Error(Error::Refused(why)) => why.clone(),
            Self::Stopped(Limit::Memory, _) => words!("it ran out of memory", "内存不足"),
            Self::Stopped(Limit::Time, _) => words!("it ran out of time", "时间已到"),
            Self::Stopped(..) => words!("it was interrupted", "运行被中断"),
            Self::Error(Error::Fault(_)) => words!(
                "one of the puzzle's expressions failed there",
                "谜题中的某个表达式在该主机上求值失败"
            ),
        }
    }
}

/// Names the file in an I/O error.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Fallible<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Fallible<T> {
        self.map_err(|error| Failure::io(path, &error))
    }
}
