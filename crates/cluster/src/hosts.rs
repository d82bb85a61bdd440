//! The list of a run's hosts, and which of them this process is.

use fewest_words::{Words, words};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hosts {
    pub(crate) addresses: Vec<String>,
    pub(crate) index: usize,
}

impl Hosts {
    /// Reads one `address:port` a line, skipping blank lines and comments from `#` on.
    pub fn parse(text: &str, index: usize) -> Result<Self, Words> {
        let mut addresses: Vec<String> = Vec::new();
        for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
            let address = line.split('#').next().unwrap_or_default().trim();
            if address.is_empty() {
                continue;
            }
            if !is_address(address) {
                return Err(words!(
                    "line {number} of the hosts, {address:?}, is not an address and a port, \
                     such as 10.0.0.7:7100",
                    "主机列表第 {number} 行 {address:?} 不是“地址:端口”的形式（例如 10.0.0.7:7100）"
                ));
            }
            if addresses.iter().any(|earlier| earlier == address) {
                return Err(words!(
                    "line {number} of the hosts repeats {address}; each process needs its own port",
                    "主机列表第 {number} 行重复了 {address}；每个进程需要各自的端口"
                ));
            }
            addresses.push(address.to_owned());
        }
        match addresses.len().checked_sub(1) {
            None => Err(words!(
                "the list of hosts is empty; write one address:port a line",
                "主机列表是空的；请每行写一个“地址:端口”"
            )),
            Some(last) if index > last => Err(words!(
                "there is no host {index}; the hosts are numbered from 0 to {last}",
                "没有第 {index} 号主机；主机编号是 0 到 {last}"
            )),
            Some(_) => Ok(Self { addresses, index }),
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.addresses.len()
    }

    /// How a message names a host.
    pub(crate) fn name(&self, host: usize) -> Words {
        let address = self.addresses.get(host).map_or("?", String::as_str);
        words!("host {host} ({address})", "第 {host} 号主机（{address}）")
    }
}

fn is_address(text: &str) -> bool {
    text.rsplit_once(':').is_some_and(|(name, port)| {
        let is_plain = name.chars().all(|c| c.is_ascii_graphic());
        !name.is_empty() && is_plain && port.parse::<u16>().is_ok_and(|port| port != 0)
    })
}
