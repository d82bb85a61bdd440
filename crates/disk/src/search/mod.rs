//! The search itself: one layer after another, in step with the other hosts.
//!
//! Where moves differ in cost, a layer holds the positions of one cost, and is expanded again for
//! each cost of move that it has. Nothing is then pending between layers, so the finished layers
//! are a whole checkpoint.

pub(crate) mod collect;
pub(crate) mod merge;
pub(crate) mod plan;
pub(crate) mod space;
pub(crate) mod trace;
pub(crate) mod workers;

use crate::Listener;
use crate::Site;
use crate::failure::Fallible;
use crate::runs::cursor::Cursor;
use crate::runs::keys::place_of;
use crate::runs::run::{Run, Store};
use crate::search::collect::Collector;
use crate::search::merge::Merger;
use crate::search::plan::Plan;
use crate::search::space::{ALL_LAYERS, Question, Space};
use crate::search::workers::Workers;
use crate::work_folder::folder::Folder;
use crate::work_folder::journal::{Entry, Identity};
use crate::work_folder::layers::{Layer, Layers};
use fewest_model::Cost;
use fewest_search::{BigUint, Context};
use fewest_words::words;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// How many words of keys are expanded at once.
const BATCH_WORDS: usize = 256;

/// What stands proven, however the search ends.
#[derive(Default)]
pub(crate) struct Record {
    /// In each finished layer.
    pub(crate) positions: Vec<BigUint>,
    pub(crate) lower_bound: Cost,
}

/// Runs, by the host that owns their keys.
type Parcels = Vec<Vec<Arc<Run>>>;

pub(crate) struct Search<'a> {
    pub(crate) space: &'a Space,
    pub(crate) workers: Workers<'a>,
    listener: &'a dyn Listener,
    pub(crate) record: &'a mut Record,
    /// The keys that may turn up again, and must then be dropped.
    old: Vec<Arc<Run>>,
    pub(crate) layers: Layers,
    /// By cost, the layers that may have successors of that cost and have none cheaper left.
    agenda: BTreeMap<Cost, Vec<usize>>,
    collectors: Vec<Mutex<Collector>>,
    expanded: AtomicU64,
    store: Store,
    plan: Plan,
}

impl<'a> Search<'a> {
    /// Goes on from the work folder's last layer, or begins with the start.
    pub(crate) fn open(
        space: &'a Space,
        site: Site<'a>,
        budget: &'a Context,
        record: &'a mut Record,
    ) -> Fallible<Self> {
        let (folder, mut entries) = open_folder(space, site)?;
        let store = Store {
            words: space.words(),
            fingerprint: space.puzzle,
            names: folder.as_ref().map(|folder| folder.names.clone()),
            budget: budget.budget.clone(),
        };
        let hosts = site.peers.count();
        let plan = Plan::new(&store, hosts, budget.threads())?;
        let workers = Workers::new(budget, site.peers, plan.workers);
        let layers = Layers::resume(
            folder,
            &mut entries,
            space.layers_needed(),
            &store,
            &workers,
        )?;
        record.positions = entries.into_iter().map(|entry| entry.positions).collect();
        let collector =
            |_| Collector::new(plan.collector_bytes, &space.start, hosts).map(Mutex::new);
        let mut search = Self {
            space,
            record,
            old: layers.latest(space.recurring),
            agenda: BTreeMap::new(),
            collectors: (0..plan.workers).map(collector).collect::<Result<_, _>>()?,
            expanded: AtomicU64::new(0),
            workers,
            listener: site.listener,
            layers,
            store,
            plan,
        };
        search.explain_plan();
        search.begin()?;
        Ok(search)
    }

    fn begin(&mut self) -> Fallible<()> {
        let count = self.layers.all.len();
        if let Some(last) = self.layers.all.last() {
            let first = if self.space.has_costs { 0 } else { count - 1 };
            self.agenda.insert(last.cost + 1, (first..count).collect());
            self.record.lower_bound = last.cost;
            return Ok(());
        }
        let peers = self.workers.peers;
        let mut writer = self.store.writer();
        if place_of(&self.space.start, peers.count()) == peers.index() {
            writer.push(&self.space.start)?;
        }
        let runs = writer.finish()?.into_iter().collect();
        self.add_layer(0, runs).map(drop)
    }

    /// Adds the next layer; false when there is none.
    pub(crate) fn advance(&mut self) -> Fallible<bool> {
        while let Some((cost, sources)) = self.agenda.pop_first() {
            self.record.lower_bound = cost;
            let mut parcels = vec![Vec::new(); self.workers.peers.count()];
            for source in sources {
                let layer = &self.layers.all[source];
                if let Some(step) = self.expand(layer, cost - layer.cost, &mut parcels)? {
                    self.agenda
                        .entry(layer.cost + step)
                        .or_default()
                        .push(source);
                }
            }
            let runs = self.workers.peers.shuffle(&self.store, parcels)?;
            if self.add_layer(cost, runs)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Collects where steps that cost `step` lead, and gives the next dearer step on any host.
    fn expand(&self, layer: &Layer, step: Cost, parcels: &mut Parcels) -> Fallible<Option<Cost>> {
        let Self {
            space,
            workers,
            store,
            ..
        } = self;
        let results = workers.share(&workers.stretches(&layer.runs), |worker, stretches| {
            let collector = self.collectors[worker].lock();
            let mut collector = collector.unwrap_or_else(PoisonError::into_inner);
            let mut stepper = space.stepper();
            for (run, blocks) in stretches {
                let mut cursor = Cursor::over_blocks(run, blocks.clone());
                while let keys @ [_, ..] = cursor.take()? {
                    for batch in keys.chunks(BATCH_WORDS.next_multiple_of(store.words)) {
                        workers.check()?;
                        collector.add(store, stepper.expand(batch, step)?)?;
                    }
                    self.report(keys.len() / store.words);
                }
            }
            Ok((collector.finish(store)?, stepper.dearer))
        })?;
        let dearer = results.iter().filter_map(|&(_, dearer)| dearer).min();
        for (made, _) in results {
            (parcels.iter_mut().zip(made)).for_each(|(runs, made)| runs.extend(made));
        }
        if !space.has_costs {
            return Ok(None);
        }
        let least = workers
            .peers
            .least(dearer.as_ref().map(std::slice::from_ref))?;
        Ok(least.map(|words| words[0]))
    }

    /// Makes a layer of the new keys in `runs`; false if no host has any.
    fn add_layer(&mut self, cost: Cost, runs: Vec<Arc<Run>>) -> Fallible<bool> {
        let (space, workers, store) = (self.space, &self.workers, &self.store);
        let merger = Merger {
            store,
            workers,
            fan_in: self.plan.fan_in,
        };
        let weigh = |total: &mut BigUint, keys: &[u64]| *total += space.positions_in(keys);
        let (runs, mine): (Vec<_>, Vec<_>) = merger
            .merge(runs, &mut self.old, weigh)?
            .into_iter()
            .unzip();
        let shares = workers
            .peers
            .gather(mine.iter().sum::<BigUint>().to_bytes_le())?;
        let positions: BigUint = shares
            .iter()
            .map(|share| BigUint::from_bytes_le(share))
            .sum();
        if positions == BigUint::ZERO {
            return Ok(false);
        }
        self.layers
            .commit(Layer { cost, runs }, &positions, workers)?;
        self.record.positions.push(positions);
        self.agenda
            .entry(cost + 1)
            .or_default()
            .push(self.layers.all.len() - 1);
        match space.recurring {
            // The earlier ones may have been united to make them fewer, and that work is kept.
            ALL_LAYERS => self.old.extend(self.layers.latest(1)),
            count => self.old = self.layers.latest(count),
        }
        Ok(true)
    }

    fn report(&self, keys: usize) {
        let expanded = self.expanded.fetch_add(keys as u64, Relaxed);
        let bound = (self.space.question == Question::Solve).then_some(self.record.lower_bound);
        self.workers
            .budget
            .report(self.layers.all.len() as u64, expanded, bound);
    }

    fn explain_plan(&self) {
        let Plan {
            workers, fan_in, ..
        } = self.plan;
        let host = self.listener;
        host.explain(words!(
            "breadth-first search over sorted, compressed runs; threads: {workers}; \
             runs merged at once: {fan_in}",
            "广度优先搜索，各层排序后压缩存放；线程数：{workers}；一次归并的段数：{fan_in}"
        ));
        if let done @ 1.. = self.layers.all.len() {
            host.explain(words!(
                "resuming; layers already in the work folder: {done}",
                "接着上次继续；工作文件夹中已完成的层数：{done}"
            ));
        }
    }

    /// Says what this host has stored, and gives the number of keys that all have.
    pub(crate) fn conclude(&self) -> Fallible<u64> {
        let Layers { keys, bytes, .. } = self.layers;
        let total: u64 = self
            .workers
            .peers
            .gather_words(&[keys])?
            .concat()
            .iter()
            .sum();
        let host = self.workers.peers.index();
        self.listener.explain(match self.workers.peers.count() {
            1 => words!(
                "stored {keys} positions in {bytes} bytes",
                "共存储 {keys} 个局面，占 {bytes} 字节"
            ),
            _ => words!(
                "host {host} stored {keys} of {total} positions in {bytes} bytes",
                "第 {host} 号主机存储了 {total} 个局面中的 {keys} 个，占 {bytes} 字节"
            ),
        });
        Ok(total)
    }
}

/// Each host of several has a subfolder, so all can be given the same shared folder.
fn open_folder(space: &Space, site: Site) -> Fallible<(Option<Folder>, Vec<Entry>)> {
    let Some(work_dir) = site.work_dir else {
        return Ok((None, Vec::new()));
    };
    let (host, hosts) = (site.peers.index(), site.peers.count());
    let path = match hosts {
        1 => work_dir.to_owned(),
        _ => work_dir.join(format!("host-{host}")),
    };
    let Space {
        puzzle, encoding, ..
    } = *space;
    let identity = Identity {
        puzzle,
        encoding,
        host,
        hosts,
    };
    let (folder, entries) = Folder::open(&path, identity)?;
    Ok((Some(folder), entries))
}
