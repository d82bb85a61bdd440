//! The first reason why the hosts cannot go on together, shared by all threads of one host.

use crate::Hosts;
use fewest_disk::Failure;
use fewest_search::{Limit, Note, note};
use std::sync::OnceLock;

pub(crate) struct Status {
    pub(crate) hosts: Hosts,
    broken: OnceLock<Note>,
}

impl Status {
    pub(crate) fn new(hosts: Hosts) -> Self {
        let broken = OnceLock::new();
        Self { hosts, broken }
    }

    pub(crate) fn broken(&self) -> Option<&Note> {
        self.broken.get()
    }

    pub(crate) fn failure(&self) -> Failure {
        Failure::Stopped(Limit::Host, self.broken().cloned())
    }

    pub(crate) fn lost(&self, host: usize) {
        let Note { en, zh } = self.hosts.name(host);
        self.break_off(note!("lost the connection to {en}", "与{zh}的连接已断开"));
    }

    pub(crate) fn stopped(&self, host: usize, reason: &Note) {
        let Note { en, zh } = self.hosts.name(host);
        let Note {
            en: why,
            zh: why_zh,
        } = reason;
        self.break_off(note!("{en} stopped: {why}", "{zh}已停止：{why_zh}"));
    }

    pub(crate) fn break_off(&self, why: Note) {
        let plain = |text: String| text.replace(char::is_control, " ");
        let (en, zh) = (plain(why.en), plain(why.zh));
        self.broken.get_or_init(|| Note { en, zh });
    }
}
