//! Opens a connection between each two hosts, and checks that they belong together.
//!
//! Timely can open them itself, but then waits for ever, and writes to standard output meanwhile.

use crate::Hosts;
use fewest_disk::Failure;
use fewest_search::Budget;
use fewest_words::{Words, words};
use std::io::{ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

/// How long a host waits for the others to start.
const PATIENCE: Duration = Duration::from_secs(20);
const ONE_ATTEMPT: Duration = Duration::from_secs(1);
const PAUSE: Duration = Duration::from_millis(5);

/// A greeting is one line: this word, a version, the sender's index and the number of hosts.
/// Every release must keep that form, so that two releases can tell that they differ.
const GREETING: &str = "fewest-cluster";
const LONGEST_GREETING: usize = 200;
/// The number after the slash rises whenever hosts of one release could misread each other.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/1");

/// A connection whose other end has not yet said who it is.
struct Caller {
    stream: TcpStream,
    heard: Vec<u8>,
    /// The host that should answer, if this end dialled.
    dialled: Option<usize>,
}

struct Greeting {
    version: String,
    index: usize,
    count: usize,
}

/// A stream to each other host. Each dials those before it and answers those after it.
pub(crate) fn connect(hosts: &Hosts, budget: &Budget) -> Result<Vec<Option<TcpStream>>, Failure> {
    check_reachable(hosts, resolve)?;
    let listener = listen(&hosts.addresses[hosts.index])?;
    let began = Instant::now();
    let mut streams: Vec<Option<TcpStream>> = hosts.addresses.iter().map(|_| None).collect();
    let mut callers: Vec<Caller> = Vec::new();
    // Kept until all have met, so that every host hears of a mismatch from the odd one itself.
    let mut objection = None;
    let is_absent =
        |streams: &[Option<_>], host: usize| host != hosts.index && streams[host].is_none();
    while let Some(absent) = (0..hosts.count()).find(|&host| is_absent(&streams, host)) {
        budget.check()?;
        if began.elapsed() > PATIENCE {
            return Err(Failure::refused(
                objection.unwrap_or_else(|| absence(hosts, absent)),
            ));
        }
        while let Ok((stream, _)) = listener.accept() {
            callers.extend(Caller::greet(stream, None, hosts));
        }
        // One at a time, so that hosts that cannot be reached do not add up their delays.
        if let Some(host) = (0..hosts.index).find(|&host| {
            is_absent(&streams, host) && callers.iter().all(|caller| caller.dialled != Some(host))
        }) {
            let stream = dial(&hosts.addresses[host]);
            callers.extend(stream.and_then(|stream| Caller::greet(stream, Some(host), hosts)));
        }
        for mut caller in std::mem::take(&mut callers) {
            match caller.listen() {
                Heard::Nothing => callers.push(caller),
                Heard::Stranger => {}
                Heard::Host(greeting) => {
                    objection = objection.or(greeting.objection(hosts, caller.dialled));
                    let host = caller.dialled.unwrap_or(greeting.index);
                    if host < hosts.count() && is_absent(&streams, host) {
                        streams[host] = Some(caller.stream);
                    }
                }
            }
        }
        // Hosts that start together meet at once, and a long wait costs little.
        std::thread::sleep((began.elapsed() / 8).clamp(PAUSE / 5, PAUSE * 20));
    }
    objection.map_or(Ok(streams), |why| Err(Failure::refused(why)))
}

fn resolve(address: &str) -> Vec<SocketAddr> {
    address.to_socket_addrs().into_iter().flatten().collect()
}

/// Debian and Ubuntu resolve a machine's own name to 127.0.1.1. A host that listened there would
/// wait in vain for the others.
fn check_reachable(
    hosts: &Hosts,
    resolve: impl Fn(&str) -> Vec<SocketAddr>,
) -> Result<(), Failure> {
    let is_remote = |address: &String| {
        let found = resolve(address);
        !found.is_empty() && found.iter().all(|found| !found.ip().is_loopback())
    };
    let own = &hosts.addresses[hosts.index];
    match resolve(own).first().map(SocketAddr::ip) {
        Some(ip) if ip.is_loopback() && hosts.addresses.iter().any(is_remote) => {
            Err(Failure::refused(words!(
                "this host's own entry, {own}, resolves to the loopback address {ip}, which the \
                 other hosts cannot reach; list its network address, or correct /etc/hosts",
                "本机的地址 {own} 解析到了回环地址 {ip}，其他主机连不上；请改写成本机的网络地址，或修改 /etc/hosts"
            )))
        }
        _ => Ok(()),
    }
}

fn listen(address: &str) -> Result<TcpListener, Failure> {
    let listener = TcpListener::bind(address)
        .and_then(|listener| listener.set_nonblocking(true).map(|()| listener));
    listener.map_err(|error| {
        Failure::refused(words!(
            "cannot listen on {address}: {error}; check that the host index names this machine, \
             and that the port is free",
            "无法监听 {address}：{error}；请确认主机编号指的是本机，且端口未被占用"
        ))
    })
}

fn dial(address: &str) -> Option<TcpStream> {
    let mut addresses = address.to_socket_addrs().ok()?;
    let stream = addresses.find_map(|to| TcpStream::connect_timeout(&to, ONE_ATTEMPT).ok())?;
    // Dialling a local port that nobody holds can connect a socket to itself.
    (stream.local_addr().ok() != stream.peer_addr().ok()).then_some(stream)
}

fn absence(hosts: &Hosts, host: usize) -> Words {
    let host = hosts.name(host);
    let seconds = PATIENCE.as_secs();
    words!(
        "{host} did not join within {seconds} s; start the same command on every host",
        "{host}在 {seconds} 秒内没有加入；请在每台主机上运行同一条命令",
        host
    )
}

enum Heard {
    Nothing,
    Stranger,
    Host(Greeting),
}

impl Caller {
    fn greet(mut stream: TcpStream, dialled: Option<usize>, hosts: &Hosts) -> Option<Self> {
        let greeting = format!("{GREETING} {VERSION} {} {}\n", hosts.index, hosts.count());
        stream.set_nodelay(true).ok()?;
        stream.write_all(greeting.as_bytes()).ok()?;
        stream.set_nonblocking(true).ok()?;
        let heard = Vec::new();
        Some(Self {
            stream,
            heard,
            dialled,
        })
    }

    /// Reads a byte at a time, since what follows the greeting is timely's.
    fn listen(&mut self) -> Heard {
        while self.heard.len() < LONGEST_GREETING {
            let mut byte = [0];
            match self.stream.read(&mut byte) {
                Ok(1) if byte == *b"\n" => {
                    return Greeting::parse(&self.heard).map_or(Heard::Stranger, Heard::Host);
                }
                Ok(1) => self.heard.extend(byte),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Heard::Nothing,
                _ => break,
            }
        }
        Heard::Stranger
    }
}

impl Greeting {
    fn parse(line: &[u8]) -> Option<Self> {
        let mut words = str::from_utf8(line)
            .ok()?
            .strip_prefix(GREETING)?
            .split_whitespace();
        Some(Self {
            version: words.next()?.escape_debug().to_string(),
            index: words.next()?.parse().ok()?,
            count: words.next()?.parse().ok()?,
        })
    }

    fn objection(&self, hosts: &Hosts, dialled: Option<usize>) -> Option<Words> {
        let Self {
            version,
            index,
            count,
        } = self;
        let host = hosts.name(dialled.unwrap_or(*index));
        let in_place = dialled.map_or(hosts.index < *index && index < count, |host| host == *index);
        if version != VERSION {
            Some(words!(
                "{host} runs Fewest {version}, and this host runs {VERSION}; use one version on all",
                "{host}运行的是 Fewest {version}，而本机是 {VERSION}；请在所有主机上使用同一版本",
                host
            ))
        } else if *count != hosts.count() || !in_place {
            Some(words!(
                "{host} has a different list of hosts; give all of them the same one",
                "{host}的主机列表与本机不同；请给所有主机同一份列表",
                host
            ))
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_on_loopback_is_told_so_only_if_others_are_not() {
        let resolve = |name: &str| match name {
            "here:1" | "here:2" => vec![SocketAddr::from(([127, 0, 1, 1], 1))],
            "there:1" => vec![SocketAddr::from(([192, 0, 2, 1], 1))],
            _ => Vec::new(),
        };
        let is_told =
            |list, index| check_reachable(&Hosts::parse(list, index).unwrap(), resolve).is_err();
        assert!(is_told("here:1\nthere:1", 0));
        assert!(!is_told("here:1\nthere:1", 1));
        assert!(!is_told("here:1\nhere:2", 0));
        assert!(!is_told("here:1\nunknown:1", 0));
    }
}
