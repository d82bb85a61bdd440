//! Hosts as threads of one process, joined by channels.

use fewest_disk::{Failure, Peers, Site};
use fewest_search::Limit;
use std::path::Path;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};

struct Threads {
    index: usize,
    to: Vec<Sender<Vec<u8>>>,
    from: Mutex<Vec<Receiver<Vec<u8>>>>,
}

impl Peers for Threads {
    fn index(&self) -> usize {
        self.index
    }

    fn count(&self) -> usize {
        self.to.len()
    }

    fn exchange(&self, parcels: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, Failure> {
        (self.to.iter().zip(parcels)).for_each(|(to, parcel)| _ = to.send(parcel));
        let from = self.from.lock().unwrap();
        from.iter()
            .map(|from| from.recv().map_err(|_| Limit::Host.into()))
            .collect()
    }

    fn check(&self) -> Result<(), Failure> {
        Ok(())
    }

    fn abandon(&self, _failure: &Failure) {}
}

/// What `search` gives on each of `count` hosts.
pub fn on_each<T: Send>(
    count: usize,
    work_dir: Option<&Path>,
    search: impl Fn(Site) -> T + Sync,
) -> Vec<T> {
    let host = |index| Threads {
        index,
        to: Vec::new(),
        from: Mutex::default(),
    };
    let mut hosts: Vec<Threads> = (0..count).map(host).collect();
    for (from, to) in (0..count * count).map(|pair| (pair / count, pair % count)) {
        let (sender, receiver) = channel();
        hosts[from].to.push(sender);
        hosts[to].from.get_mut().unwrap().push(receiver);
    }
    let search = &search;
    std::thread::scope(|scope| {
        let start = |peers: Threads| {
            scope.spawn(move || {
                search(Site {
                    work_dir,
                    peers: &peers,
                    listener: &(),
                })
            })
        };
        let threads: Vec<_> = hosts.into_iter().map(start).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect()
    })
}
