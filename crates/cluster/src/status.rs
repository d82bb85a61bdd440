//! The first reason why the hosts cannot go on together, shared by all threads of one host.

use crate::Hosts;
use fewest_disk::Failure;
use fewest_disk::{Note, note};
use fewest_search::Limit;
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// Why the search is over, as hosts tell each other.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Farewell {
    en: String,
    zh: String,
    /// An error on one host is an error on all. Anything else leaves the finished layers standing.
    is_error: bool,
}

pub(crate) struct Status {
    pub(crate) hosts: Hosts,
    broken: OnceLock<Farewell>,
}

impl Status {
    pub(crate) fn new(hosts: Hosts) -> Self {
        let broken = OnceLock::new();
        Self { hosts, broken }
    }

    pub(crate) fn broken(&self) -> Option<&Farewell> {
        self.broken.get()
    }

    pub(crate) fn failure(&self) -> Failure {
        let Some(Farewell { en, zh, is_error }) = self.broken() else {
            return Limit::Host.into();
        };
        let [en, zh] = [en, zh].map(|text| text.replace(char::is_control, " "));
        match is_error {
            true => Failure::refused(Note { en, zh }),
            false => Failure::Stopped(Limit::Host, Some(Note { en, zh })),
        }
    }

    pub(crate) fn lost(&self, host: usize) {
        let Note { en, zh } = self.hosts.name(host);
        let Note { en, zh } = note!("lost the connection to {en}", "与{zh}的连接已断开");
        self.break_off(Farewell {
            en,
            zh,
            is_error: false,
        });
    }

    /// This host gives up.
    pub(crate) fn abandon(&self, failure: &Failure) {
        let Note { en, zh } = self.hosts.name(self.hosts.index);
        let Note {
            en: why,
            zh: why_zh,
        } = failure.reason();
        let Note { en, zh } = note!("{en} stopped: {why}", "{zh}已停止：{why_zh}");
        let is_error = matches!(failure, Failure::Error(_));
        self.break_off(Farewell { en, zh, is_error });
    }

    pub(crate) fn break_off(&self, farewell: Farewell) {
        self.broken.get_or_init(|| farewell);
    }
}
