//! The warden's thread: it keeps this process in its cluster, and starts and stops its sims.

use std::{
    collections::BTreeMap,
    sync::{Arc, atomic::Ordering, mpsc},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use throng_cluster::{Standing, Warden, roster};
use throng_store::Store;
use throng_wire::chart::SimId;

use crate::{
    Assembly, Keeper, SavingError, Shared, StartError,
    bus::office::locked,
    content::watcher::Saved,
    sims::{keeper::LONGEST_STOP, ticker},
};

const LONGEST_WAIT: Duration = Duration::from_millis(50);
/// For its last words to other nodes.
const FAREWELL: Duration = Duration::from_millis(100);

pub struct Node {
    pub warden: Warden,
    pub store: Box<dyn Store>,
    /// One for each sim of the open world. Instances share them.
    pub keepers: Vec<Keeper>,
    pub assembly: Assembly,
    pub saves: mpsc::Receiver<Saved>,
    pub shared: Arc<Shared>,
}

type Threads = BTreeMap<SimId, JoinHandle<Result<(), StartError>>>;

impl Node {
    pub fn run(mut self) -> Result<(), StartError> {
        let (shared, mut threads) = (self.shared.clone(), Threads::new());
        let (mut nudges, mut stops_at, mut trouble) = (0, None, None);
        let _ = shared.office.warden.set(thread::current());
        let mut outcome = Ok(());
        while !self.warden.has_left() {
            if outcome.is_err() || shared.stopping.load(Ordering::Relaxed) {
                self.warden.drain();
                if Instant::now() > *stops_at.get_or_insert(Instant::now() + LONGEST_STOP) {
                    return outcome.and(Err(SavingError::Unsaved.into()));
                }
            }
            if std::mem::replace(&mut nudges, shared.office.nudges.load(Ordering::Relaxed))
                != nudges
            {
                self.warden.look_now();
            }
            self.inform();
            self.visit(&mut trouble);
            if let Some(exclusion) = self.warden.exclusion() {
                return Err(exclusion.clone().into());
            }
            outcome = outcome.and(self.muster(&mut threads));
            thread::park_timeout(
                self.warden.next_visit_at().saturating_sub(shared.office.now()).min(LONGEST_WAIT),
            );
        }
        thread::sleep(FAREWELL);
        outcome
    }

    fn inform(&mut self) {
        let Shared { office, crew, metrics, hearing, .. } = &*self.shared;
        if office.abroad.get().is_some() {
            self.warden.hear(office.now(), locked(hearing).clone());
        }
        self.warden.report(crew.loads(), metrics.clients.get() as u32, crew.lineage());
        locked(&crew.charters).drain(..).for_each(|charter| self.warden.charter(charter));
        match self.saves.try_iter().last() {
            Some(Ok(code)) => self.warden.propose(code.to_text().into()),
            Some(Err(problem)) => {
                tracing::error!("the world did not load, so it goes on as it was: {problem}")
            }
            None => {}
        }
    }

    fn visit(&mut self, trouble: &mut Option<String>) {
        let (shared, old) = (self.shared.clone(), self.shared.office.standing());
        let Some(visit) = self.warden.poll(shared.office.now()) else { return };
        let sighting = roster::visit(&mut *self.store, &visit).map_err(|error| error.to_string());
        match (trouble.is_some(), &sighting) {
            (false, Err(cause)) => {
                tracing::warn!("the store has gone, so the world is paused here: {cause}")
            }
            (true, Ok(_)) => tracing::info!("the store is back"),
            _ => {}
        }
        *trouble = sighting.as_ref().err().cloned();
        self.warden.handle(shared.office.now(), sighting.ok());
        let new = self.warden.standing();
        if let Some(me) = new.node.filter(|_| self.warden.take_news()) {
            shared.office.set_standing(new.clone());
            shared.office.tell_of_news(me, new.chart.nodes.iter().map(|node| node.id));
        }
        self.log(&old, &new);
        shared.office.set_standing(new);
    }

    fn log(&mut self, old: &Standing, new: &Standing) {
        if let Some(edition) = new
            .edition
            .as_ref()
            .filter(|it| old.edition.as_ref().is_none_or(|old| old.number != it.number))
            && let Ok(code) = self.assembly.code_of(&edition.code)
        {
            if old.edition.is_none()
                && self.warden.exclusion().is_none()
                && code != self.assembly.code
            {
                tracing::info!(
                    "the cluster's scripts are not those in this folder; it keeps its own until one is saved"
                );
            }
            self.shared.set_code(code);
        }
        if let Some(refusal) =
            new.chart.refusal.as_ref().filter(|_| old.chart.is_proposed && !new.chart.is_proposed)
        {
            tracing::error!("no node has taken up the new scripts, as {refusal}");
        }
        if self.shared.office.abroad.get().is_none() {
            return;
        }
        match (old.node, new.node) {
            (Some(_), None) if !self.shared.stopping.load(Ordering::Relaxed) => {
                tracing::warn!(
                    "this node was out of touch with the rest, and has been dropped; it will join again"
                )
            }
            (None, Some(id)) => tracing::info!(
                "joined the cluster as node {}, one of {}",
                id.0,
                new.chart.nodes.len()
            ),
            (Some(_), Some(_)) => {
                for (verb, from, to) in
                    [("left", &old.chart, &new.chart), ("joined", &new.chart, &old.chart)]
                {
                    let changed = from.nodes.iter().filter(|node| to.node(node.id).is_none());
                    changed.for_each(|node| {
                        tracing::info!("node {} ({}) has {verb}", node.id.0, node.name)
                    });
                }
            }
            _ => {}
        }
    }

    /// Each sim's thread ends by itself once it is not in the chart.
    fn muster(&mut self, threads: &mut Threads) -> Result<(), StartError> {
        let standing = self.shared.office.standing();
        let is_ours =
            |sim: SimId| Some(sim.node) == standing.node && !standing.chart.has_fallen(sim.number);
        self.shared.crew.retain(is_ours);
        let mut outcome = Ok(());
        for (sim, thread) in
            threads.extract_if(.., |_, thread| thread.is_finished()).collect::<Vec<_>>()
        {
            outcome = outcome.and(
                thread
                    .join()
                    .unwrap_or_else(|_| Err(std::io::Error::other("a sim has panicked").into())),
            );
            if is_ours(sim) {
                self.warden.resign();
                self.shared.office.set_standing(self.warden.standing());
                return outcome;
            }
        }
        let has_scripts =
            standing.edition.as_ref().is_some_and(|it| it.number == standing.chart.edition);
        let own = standing.chart.sims.iter().filter(|berth| is_ours(berth.id) && has_scripts);
        for (berth, keeper) in own.zip(self.keepers.iter().cycle()) {
            if let std::collections::btree_map::Entry::Vacant(place) = threads.entry(berth.id) {
                let (assembly, shared) = (
                    self.assembly.for_berth(&standing, berth, standing.age(self.shared.time()))?,
                    self.shared.clone(),
                );
                let keeper = keeper.share();
                place
                    .insert(ticker::spawn(move || ticker::run_in_step(assembly, keeper, &shared))?);
            }
        }
        outcome
    }
}
