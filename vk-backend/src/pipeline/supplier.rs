//! A thread that builds the pipelines of the program's last run ahead of time, and writes down
//! those of this run as it goes, since many programs end by being killed.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use ash::vk;
use rustc_hash::FxHashMap;

use super::Workshop;
use super::journal::{Entries, Journal, Name};
use super::key::PipelineKey;
use super::shaders::Shaders;
use crate::gpu::owned::Owned;
use crate::host;

/// Building ahead rests while this many pipelines lie unclaimed, since this run may go another way than the last.
const MAX_UNCLAIMED: usize = 128;
/// How long a new pipeline waits to be written down. The wait doubles with each writing, up to the second.
const SAVE_DELAYS: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(30)];

/// What the thread is to do.
#[derive(Default)]
struct Orders {
    /// To be built when there is room, in the order of their first use.
    later: VecDeque<Name>,
    /// To be built without fail. The first is being built.
    now: VecDeque<Name>,
    built: FxHashMap<Name, Owned<vk::Pipeline>>,
    unsaved_since: Option<Instant>,
    /// Whether to go on with `later`.
    is_awake: bool,
    stopping: bool,
}

impl Orders {
    fn next(&mut self) -> Option<Name> {
        if self.is_awake && self.now.is_empty() && self.built.len() < MAX_UNCLAIMED {
            self.now.extend(self.later.pop_front());
        }
        self.now.front().cloned()
    }
}

struct Shared {
    workshop: Arc<Workshop>,
    journal: Option<Journal>,
    /// Not `parking_lot`'s, which lists sleeping threads in a global table that would dangle in a forked child.
    orders: Mutex<Orders>,
    changed: Condvar,
}

pub(crate) struct Supplier {
    shared: Arc<Shared>,
    thread: parking_lot::Mutex<Option<JoinHandle<()>>>,
}

impl Supplier {
    pub fn new(workshop: &Arc<Workshop>, cache_dir: Option<&Path>, program: &str) -> Self {
        let (journal, last_run) = cache_dir.map(|dir| Journal::open(&workshop.gpu, dir, program)).unzip();
        let (orders, changed) = Default::default();
        let shared = Arc::new(Shared { workshop: workshop.clone(), journal, orders, changed });
        let thread = last_run.and_then(|Entries { sources, pipelines }| {
            let (worker, mut orders) = (shared.clone(), shared.orders());
            let thread = host::spawn("arbvk-pipelines", move || worker.work(&sources));
            thread.inspect(|_| orders.later = pipelines.into()).ok()
        });
        Self { shared, thread: thread.into() }
    }

    /// Notes that a pipeline is wanted, and hands it over if the last run had it too.
    pub fn claim(&self, source: &Arc<Shaders>, key: &PipelineKey) -> Option<Owned<vk::Pipeline>> {
        let (shared, name) = (&self.shared, (source.digest(), key.clone()));
        if let Some(journal) = &shared.journal {
            journal.note(source, &name);
            shared.orders().unsaved_since.get_or_insert_with(Instant::now);
            shared.changed.notify_all();
        }
        shared.claim(&name)
    }

    /// Writes down what the next run can use.
    pub fn save(&self) {
        self.shared.save();
    }

    /// Lets the thread build ahead.
    pub fn wake(&self) {
        self.shared.orders().is_awake = true;
        self.shared.changed.notify_all();
    }

    /// Waits until the thread has left the driver. It stays out until it is woken, or a pipeline is wanted.
    pub fn rest(&self) {
        let mut orders = self.shared.orders();
        orders.is_awake = false;
        drop(self.shared.changed.wait_while(orders, |orders| !orders.now.is_empty()));
    }

    /// Ends the thread, and with it its use of the driver.
    pub fn stop(&self) {
        let mut orders = self.shared.orders();
        (orders.later, orders.stopping) = (VecDeque::new(), true);
        drop(orders);
        self.shared.changed.notify_all();
        if let Some(thread) = self.thread.lock().take() {
            let _ = thread.join();
        }
    }
}

impl Drop for Supplier {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Shared {
    fn orders(&self) -> MutexGuard<'_, Orders> {
        self.orders.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn save(&self) {
        self.workshop.cache.save();
        self.journal.iter().for_each(Journal::save);
    }

    /// The thread's side.
    fn work(&self, sources: &FxHashMap<u128, Arc<Shaders>>) {
        let [mut delay, longest] = SAVE_DELAYS;
        loop {
            let mut orders = self.orders();
            if let Some(name) = orders.next() {
                drop(orders);
                let pipeline = sources.get(&name.0).and_then(|source| self.workshop.build(source, &name.1).ok());
                let mut orders = self.orders();
                orders.now.pop_front();
                orders.built.extend(pipeline.map(|pipeline| (name, pipeline)));
                self.changed.notify_all();
                continue;
            }
            match orders.unsaved_since.map(|since| delay.saturating_sub(since.elapsed())) {
                _ if orders.stopping => return,
                None => drop(self.changed.wait(orders)),
                Some(Duration::ZERO) => {
                    (orders.unsaved_since, delay) = (None, longest.min(2 * delay));
                    drop(orders);
                    self.save();
                }
                Some(left) => drop(self.changed.wait_timeout(orders, left)),
            }
        }
    }

    /// Takes a pipeline of the last run, waiting for it if need be.
    fn claim(&self, name: &Name) -> Option<Owned<vk::Pipeline>> {
        let mut orders = self.orders();
        orders.is_awake = true;
        if let Some(place) = orders.later.iter().position(|it| it == name) {
            let urgent = orders.later.remove(place);
            orders.now.extend(urgent);
            self.changed.notify_all();
        }
        self.changed.wait_while(orders, |orders| orders.now.contains(name)).ok()?.built.remove(name)
    }
}
