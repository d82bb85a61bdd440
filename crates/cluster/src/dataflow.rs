//! The dataflow: letters go in, are exchanged by addressee, and come out. A round is one timestamp.
//!
//! Each host has one timely worker, on a thread of its own, so it keeps in touch however long the
//! search computes between rounds, and hosts may differ in their numbers of threads.

use crate::Hosts;
use crate::connect::connect;
use crate::link::Link;
use crate::status::{Farewell, Status};
use fewest_disk::{Failure, Peers};
use fewest_search::Budget;
use fewest_words::words;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::net::TcpStream;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, TryRecvError, channel};
use std::sync::{Arc, Mutex};
use std::thread::Thread;
use std::time::{Duration, Instant};
use timely::WorkerConfig;
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{AllocatorBuilder, Hooks, WorkerGuards};
use timely::container::CapacityContainerBuilder;
use timely::dataflow::operators::{Exchange, Input, Inspect, Probe, vec::Map};
use timely::dataflow::{InputHandle, ProbeHandle};
use timely::execute::execute_from;
use timely::worker::Worker;

const HEARTBEAT: Duration = Duration::from_secs(1);
/// How soon a waiting thread notices a loss, a time limit or Ctrl-C.
const TICK: Duration = Duration::from_millis(50);

type Parcels = Vec<Vec<u8>>;

#[derive(Clone, Serialize, Deserialize)]
struct Letter {
    from: usize,
    to: usize,
    round: u64,
    content: Content,
}

#[derive(Clone, Serialize, Deserialize)]
enum Content {
    Parcel(#[serde(with = "serde_bytes")] Vec<u8>),
    Heartbeat,
    Farewell(Farewell),
}

enum Order {
    Exchange(Parcels, Sender<Parcels>),
    Abandon(Failure),
    Close,
}

/// This process's place among the hosts. Dropping it takes leave of the others.
pub struct Cluster {
    status: Arc<Status>,
    budget: Budget,
    orders: Sender<Order>,
    worker: Thread,
    /// Dropping them waits until the last words are sent, and the other hosts have answered or
    /// fallen silent.
    _threads: Mutex<WorkerGuards<()>>,
}

impl Cluster {
    /// Waits for all the other hosts. It listens on this host's own address, and only until then.
    pub fn join(hosts: &Hosts, budget: &Budget) -> Result<Self, Failure> {
        let sockets = connect(hosts, budget)?;
        Self::start(hosts, sockets, budget).map_err(|error| {
            Failure::refused(words!(
                "cannot start talking to the other hosts: {error}",
                "无法与其他主机建立通信：{error}"
            ))
        })
    }

    fn start(hosts: &Hosts, sockets: Vec<Option<TcpStream>>, budget: &Budget) -> io::Result<Self> {
        let lost: Vec<Arc<AtomicBool>> = sockets.iter().map(|_| Arc::default()).collect();
        let links = sockets.into_iter().zip(&lost).map(|(socket, lost)| {
            socket
                .map(|socket| Link::new(socket, Arc::clone(lost)))
                .transpose()
        });
        let links = links.collect::<io::Result<_>>()?;
        let hooks = Hooks::default();
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        let (builders, network) =
            initialize_networking_from_sockets(local, links, hosts.index, 1, hooks)?;
        let builders = builders.into_iter().map(AllocatorBuilder::Tcp).collect();
        let status = Arc::new(Status::new(hosts.clone()));
        let (orders, inbox) = channel();
        let for_worker = Mutex::new(Some((inbox, Arc::clone(&status), lost)));
        let serve = move |worker: &mut Worker| {
            if let Some((inbox, status, lost)) =
                for_worker.lock().ok().and_then(|mut all| all.take())
            {
                Post::new(worker, status, lost).serve(&inbox);
            }
            // Timely would otherwise wait for hosts that are gone.
            for dataflow in worker.installed_dataflows() {
                worker.drop_dataflow(dataflow);
            }
        };
        let threads = execute_from(builders, Box::new(network), WorkerConfig::default(), serve);
        let threads = threads.map_err(io::Error::other)?;
        Ok(Self {
            status,
            budget: budget.clone(),
            orders,
            worker: threads.guards()[0].thread().clone(),
            _threads: Mutex::new(threads),
        })
    }

    fn order(&self, order: Order) {
        // A worker that has ended has left its reason in `status`.
        let _ = self.orders.send(order);
        self.worker.unpark();
    }
}

impl Peers for Cluster {
    fn index(&self) -> usize {
        self.status.hosts.index
    }

    fn count(&self) -> usize {
        self.status.hosts.count()
    }

    fn exchange(&self, parcels: Parcels) -> Result<Parcels, Failure> {
        let (reply, answer) = channel();
        self.order(Order::Exchange(parcels, reply));
        loop {
            match answer.recv_timeout(TICK) {
                Ok(parcels) => return Ok(parcels),
                Err(RecvTimeoutError::Timeout) => self.budget.check()?,
                Err(RecvTimeoutError::Disconnected) => return Err(self.status.failure()),
            }
        }
    }

    fn check(&self) -> Result<(), Failure> {
        self.status
            .broken()
            .map_or(Ok(()), |_| Err(self.status.failure()))
    }

    fn abandon(&self, failure: &Failure) {
        self.order(Order::Abandon(failure.clone()));
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.order(Order::Close);
    }
}

/// The worker's side.
struct Post<'w> {
    input: InputHandle<u64, CapacityContainerBuilder<Vec<Letter>>>,
    probe: ProbeHandle<u64>,
    arrived: Rc<RefCell<Vec<Letter>>>,
    worker: &'w mut Worker,
    /// By round, then by sender.
    parcels: BTreeMap<u64, BTreeMap<usize, Vec<u8>>>,
    status: Arc<Status>,
    lost: Vec<Arc<AtomicBool>>,
}

impl<'w> Post<'w> {
    fn new(worker: &'w mut Worker, status: Arc<Status>, lost: Vec<Arc<AtomicBool>>) -> Self {
        let (mut input, probe) = (InputHandle::new(), ProbeHandle::new());
        let arrived = Rc::new(RefCell::new(Vec::new()));
        let tray = Rc::clone(&arrived);
        worker.dataflow(|scope| {
            scope
                .input_from(&mut input)
                // An input's letters wait in the exchange until its round ends, which would hold
                // back heartbeats. An operator's go out each time it runs.
                .map(std::convert::identity)
                .exchange(|letter: &Letter| letter.to as u64)
                .inspect(move |letter: &Letter| tray.borrow_mut().push(letter.clone()))
                .probe_with(&probe);
        });
        let parcels = BTreeMap::new();
        Self {
            input,
            probe,
            arrived,
            worker,
            parcels,
            status,
            lost,
        }
    }

    fn serve(mut self, orders: &Receiver<Order>) {
        let mut waiting: Option<Sender<Parcels>> = None;
        let mut last_beat = Instant::now();
        loop {
            match orders.try_recv() {
                Ok(Order::Exchange(parcels, reply)) => {
                    self.send(parcels.into_iter().map(Content::Parcel));
                    self.input.advance_to(self.input.time() + 1);
                    waiting = Some(reply);
                }
                Ok(Order::Abandon(failure)) => self.status.abandon(&failure),
                Ok(Order::Close) | Err(TryRecvError::Disconnected) => return self.close(),
                Err(TryRecvError::Empty) => {}
            }
            if last_beat.elapsed() >= HEARTBEAT {
                self.send(std::iter::repeat(Content::Heartbeat));
                last_beat = Instant::now();
            }
            self.step();
            if !self.probe.less_than(self.input.time())
                && let Some(reply) = &waiting
                && let Some(parcels) = self.round(self.input.time() - 1)
            {
                let _ = reply.send(parcels);
                waiting = None;
            }
            if let Some(farewell) = self.status.broken().cloned() {
                // Passed on, so that every host names the first cause.
                self.send(std::iter::repeat(Content::Farewell(farewell)));
                return;
            }
        }
    }

    /// Sends one content to each host, in order.
    fn send(&mut self, contents: impl Iterator<Item = Content>) {
        let (from, round) = (self.worker.index(), *self.input.time());
        for (to, content) in (0..self.worker.peers()).zip(contents) {
            self.input.send(Letter {
                from,
                to,
                round,
                content,
            });
        }
        self.input.flush();
        // Now, since a host that says farewell takes no further step.
        self.worker.step();
    }

    fn step(&mut self) {
        self.worker.step_or_park(Some(TICK));
        for Letter {
            from,
            round,
            content,
            ..
        } in self.arrived.take()
        {
            match content {
                Content::Parcel(parcel) => {
                    self.parcels.entry(round).or_default().insert(from, parcel);
                }
                Content::Heartbeat => {}
                Content::Farewell(farewell) => self.status.break_off(farewell),
            }
        }
        if let Some(host) = first_lost(&self.lost) {
            self.status.lost(host);
        }
    }

    /// The parcels of a round that is over. A host that sent none has left too soon.
    fn round(&mut self, round: u64) -> Option<Parcels> {
        let mut parcels = self.parcels.remove(&round).unwrap_or_default();
        let all = (0..self.worker.peers()).map(|host| parcels.remove(&host).ok_or(host));
        all.collect::<Result<_, _>>()
            .map_err(|host| self.status.lost(host))
            .ok()
    }

    /// Lets the others finish their last round. They soon follow, or are lost.
    fn close(self) {
        let Self {
            input,
            worker,
            arrived,
            lost,
            ..
        } = self;
        drop(input);
        let is_farewell = |letter: Letter| matches!(letter.content, Content::Farewell(_));
        while worker.step_or_park(Some(TICK))
            && first_lost(&lost).is_none()
            && !arrived.take().into_iter().any(is_farewell)
        {}
    }
}

fn first_lost(lost: &[Arc<AtomicBool>]) -> Option<usize> {
    lost.iter().position(|lost| lost.load(SeqCst))
}
