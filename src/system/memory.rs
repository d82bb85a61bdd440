//! How much memory this process holds, and how much more the machine or container can give it.

use std::fs::read_to_string;
use std::path::Path;

/// What is taken to be free where the system does not say.
const ASSUMED_FREE: u64 = 4 << 30;
/// Address space set aside for the stacks of threads yet to start.
const STACKS: u64 = 16 << 20;

/// Bytes that can be allocated without swapping, or meeting a limit of the container or process.
pub(crate) fn free_memory() -> usize {
    let root = Path::new("/");
    let known = [system_free(), container_free(root), process_free(root)];
    let free = known.into_iter().flatten().min().unwrap_or(ASSUMED_FREE);
    usize::try_from(free).unwrap_or(usize::MAX)
}

/// Bytes past which an allocation fails, where `ulimit -v` or `ulimit -d` sets such a limit.
#[cfg(feature = "cli")]
pub(crate) fn address_space_left() -> Option<usize> {
    usize::try_from(process_free(Path::new("/"))?).ok()
}

/// Bytes that this process holds now, or 0 where the system does not say.
pub(crate) fn resident_memory() -> usize {
    usize::try_from(system_resident().unwrap_or(0)).unwrap_or(0)
}

/// Where address space is limited, makes all threads allocate from one arena, as each further one
/// takes 64 MB of it. Call this before any thread starts.
#[cfg(feature = "cli")]
pub(crate) fn spare_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if address_space_left().is_some() {
        // SAFETY: `mallopt` takes no pointers, and locks the settings that it changes.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

/// Makes the allocator hand back to the system whatever is freed in blocks of a thousandth of
/// `limit` or more. Left to itself it keeps enough to take a process a third over a small limit.
#[cfg(feature = "cli")]
pub(crate) fn keep_within(limit: usize) {
    let threshold = (limit >> 10).clamp(1 << 15, 1 << 25) as std::ffi::c_int;
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` takes no pointers, and locks the settings that it changes.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, threshold);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * threshold);
    }
    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    let _ = threshold;
}

/// Hands back to the system the pages of small blocks that were freed. The allocator keeps them
/// for other small blocks, and so they are lost to the large ones of a search.
pub(crate) fn release_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu", feature = "cli"))]
    // SAFETY: `malloc_trim` takes no pointers, and locks each arena that it trims.
    unsafe {
        libc::malloc_trim(0);
    }
}

#[cfg(target_os = "linux")]
fn system_free() -> Option<u64> {
    Some(field(Path::new("/proc/meminfo"), "MemAvailable:")? * 1024)
}

#[cfg(target_os = "linux")]
fn system_resident() -> Option<u64> {
    Some(field(Path::new("/proc/self/status"), "VmRSS:")? * 1024)
}

#[cfg(not(any(target_os = "linux", target_family = "wasm")))]
fn system_free() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

#[cfg(not(any(target_os = "linux", target_family = "wasm")))]
fn system_resident() -> Option<u64> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};
    let (mut system, own) = (sysinfo::System::new(), sysinfo::get_current_pid().ok()?);
    let memory = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
    Some(system.process(own)?.memory())
}

/// A browser does not say.
#[cfg(target_family = "wasm")]
fn system_free() -> Option<u64> {
    None
}

#[cfg(target_family = "wasm")]
fn system_resident() -> Option<u64> {
    None
}

/// The least room left under Linux's limits on address space and on data.
fn process_free(root: &Path) -> Option<u64> {
    let limits = read_to_string(root.join("proc/self/limits")).ok()?;
    let room = |(name, usage): (&str, &str)| {
        let line = limits.lines().find_map(|line| line.strip_prefix(name))?;
        let soft_limit: u64 = line.split_whitespace().next()?.parse().ok()?;
        let used = field(&root.join("proc/self/status"), usage).unwrap_or(0) * 1024;
        Some(soft_limit.saturating_sub(used + STACKS))
    };
    let kinds = [
        ("Max address space", "VmSize:"),
        ("Max data size", "VmData:"),
    ];
    kinds.into_iter().filter_map(room).min()
}

/// Where one version of Linux's control groups keeps its figures.
struct Controller {
    mount: &'static str,
    /// Past one of these a process is slowed down or killed.
    limits: &'static [&'static str],
    usage: &'static str,
    /// The parts of the usage that are file cache, which the kernel gives back on demand.
    caches: [&'static str; 2],
}

const VERSION_1: Controller = Controller {
    mount: "sys/fs/cgroup/memory",
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    caches: ["total_inactive_file", "total_active_file"],
};

const VERSION_2: Controller = Controller {
    mount: "sys/fs/cgroup",
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    caches: ["inactive_file", "active_file"],
};

impl Controller {
    fn room(&self, group: &Path) -> Option<u64> {
        let number = |file: &str| read_to_string(group.join(file)).ok()?.trim().parse().ok();
        let limit: u64 = self.limits.iter().filter_map(|file| number(file)).min()?;
        // Version 1 writes "no limit" as a number near 2^63.
        if limit >= 1 << 62 {
            return None;
        }
        let figures = read_to_string(group.join("memory.stat")).unwrap_or_default();
        let cache: u64 = self
            .caches
            .into_iter()
            .filter_map(|key| number_after(key, &figures))
            .sum();
        let used = number(self.usage).unwrap_or(0).saturating_sub(cache);
        Some(limit.saturating_sub(used))
    }
}

/// The least room left in any control group that holds this process.
fn container_free(root: &Path) -> Option<u64> {
    let memberships = read_to_string(root.join("proc/self/cgroup")).ok()?;
    let room = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let controller = match controllers {
            "" => VERSION_2,
            _ if controllers.split(',').any(|name| name == "memory") => VERSION_1,
            _ => return None,
        };
        let mount = root.join(controller.mount);
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        let rooms = groups.filter_map(|group| controller.room(&mount.join(group)));
        rooms.min()
    };
    memberships.lines().filter_map(room).min()
}

/// The number after `key` in a file of "key number" lines.
fn field(file: &Path, key: &str) -> Option<u64> {
    number_after(key, &read_to_string(file).ok()?)
}

fn number_after(key: &str, lines: &str) -> Option<u64> {
    lines.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        (words.next()? == key).then(|| words.next()?.parse().ok())?
    })
}

#[cfg(test)]
mod tests {
    use super::{STACKS, container_free, process_free};
    use std::fs;

    fn free_with(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        container_free(root.path()).or(process_free(root.path()))
    }

    #[test]
    fn a_parent_group_limits_its_children_and_file_cache_is_free() {
        let free = free_with(&[
            ("proc/self/cgroup", "0::/pod/job\n"),
            ("sys/fs/cgroup/pod/job/memory.max", "max\n"),
            ("sys/fs/cgroup/pod/memory.max", "1000\n"),
            ("sys/fs/cgroup/pod/memory.current", "700\n"),
            (
                "sys/fs/cgroup/pod/memory.stat",
                "anon 5\ninactive_file 200\nactive_file 100\n",
            ),
        ]);
        assert_eq!(free, Some(600));
    }

    #[test]
    fn the_point_where_a_group_is_throttled_is_a_limit() {
        let free = free_with(&[
            ("proc/self/cgroup", "0::/\n"),
            ("sys/fs/cgroup/memory.max", "max\n"),
            ("sys/fs/cgroup/memory.high", "800\n"),
        ]);
        assert_eq!(free, Some(800));
    }

    #[test]
    fn the_soft_limit_on_address_space_counts_what_is_mapped() {
        let limits = "Max data size  unlimited  unlimited  bytes\n\
            Max address space  100000000  unlimited  bytes\n";
        let free = free_with(&[
            ("proc/self/limits", limits),
            ("proc/self/status", "VmSize:\t 1000 kB\n"),
        ]);
        assert_eq!(free, Some(100_000_000 - 1_024_000 - STACKS));
    }

    #[test]
    fn a_version_1_container_sees_its_own_group_at_the_mount() {
        let free = free_with(&[
            ("proc/self/cgroup", "5:cpu:/docker/a\n4:memory:/docker/a\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n"),
            ("sys/fs/cgroup/memory/memory.usage_in_bytes", "100\n"),
        ]);
        assert_eq!(free, Some(900));
    }

    #[test]
    fn a_group_without_a_limit_says_nothing() {
        let free = free_with(&[
            ("proc/self/cgroup", "0::/\n"),
            ("sys/fs/cgroup/memory.max", "max\n"),
        ]);
        assert_eq!(free, None);
    }
}
