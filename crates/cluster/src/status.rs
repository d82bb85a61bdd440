//! The first reason why the hosts cannot go on together, shared by all threads of one host.

use crate::Hosts;
use fewest_disk::Failure;
use fewest_search::Limit;
use fewest_words::{Lang, Words, words};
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

impl Farewell {
    fn new(why: &Words, is_error: bool) -> Self {
        let [en, zh] = [Lang::En, Lang::Zh].map(|lang| why.get(lang).to_owned());
        Self { en, zh, is_error }
    }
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
            true => Failure::refused(Words::new(en, zh)),
            false => Failure::Stopped(Limit::Host, Some(Words::new(en, zh))),
        }
    }

    pub(crate) fn lost(&self, host: usize) {
        let host = self.hosts.name(host);
        let why = words!(
            "lost the connection to {host}",
            "与{host}的连接已断开",
            host
        );
        self.break_off(Farewell::new(&why, false));
    }

    /// This host gives up.
    pub(crate) fn abandon(&self, failure: &Failure) {
        let (host, why) = (self.hosts.name(self.hosts.index), failure.reason());
        let why = words!("{host} stopped: {why}", "{host}已停止：{why}", host, why);
        self.break_off(Farewell::new(&why, matches!(failure, Failure::Error(_))));
    }

    pub(crate) fn break_off(&self, farewell: Farewell) {
        self.broken.get_or_init(|| farewell);
    }
}
