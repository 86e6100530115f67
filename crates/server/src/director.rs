//! Runs a host on its sim's thread: joins it to the store, the web and the other parts, and reports on it.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use throng_cluster::Standing;
use throng_content::{Printable, Problem};
use throng_sim::game::Notice;

use crate::{
    Keeper, Shared,
    depot::Surveys,
    fetcher::Fetcher,
    host::{Change, Host, Refusal},
    office::locked,
    ticker::TickTimer,
    watcher::Saved,
};

/// Arrivals and departures beyond this many between summaries are left to the summary.
const LINES_PER_SUMMARY: u32 = 6;
/// A sim's load is the mean of about this long.
const LOAD_S: f32 = 3.0;
const REPORT_INTERVAL: Duration = Duration::from_millis(250);

pub struct Director {
    pub host: Host,
    pub keeper: Keeper,
    shared: Arc<Shared>,
    fetcher: Fetcher,
    surveys: Surveys,
    /// A save that did not load is what players are shown, until one does.
    is_stale: bool,
    /// Since the last summary.
    pub logged: u32,
    /// The share of its time that it works, and how long it has since the last tick.
    busy: f32,
    worked: Duration,
    reported_at: Instant,
    /// What it has added to the metrics: entities, queued players, unsaved records and failing.
    counted: [i64; 4],
    /// Handoffs and commits.
    totals: [u64; 2],
}

impl Director {
    pub fn new(host: Host, keeper: Keeper, shared: Arc<Shared>) -> Director {
        let (is_stale, logged, busy, worked, counted, totals) = Default::default();
        let (fetcher, reported_at) = (Fetcher::new(), Instant::now());
        let mut director = Director {
            host,
            keeper,
            shared,
            fetcher,
            surveys: Surveys::new(),
            is_stale,
            logged,
            busy,
            worked,
            reported_at,
            counted,
            totals,
        };
        director.report();
        director
    }

    /// Takes in all that has come, and sends on what follows from it at once.
    pub fn attend(&mut self) {
        let began = Instant::now();
        for post in self.shared.office.collect(self.host.id()) {
            let from = post.from;
            self.host
                .handle(post)
                .unwrap_or_else(|malformed| tracing::error!("{from:?} sent {malformed}"));
        }
        self.keeper.exchange(&mut self.host.game);
        self.host
            .confer()
            .unwrap_or_else(|malformed| tracing::error!("another sim sent {malformed}"));
        std::iter::from_fn(|| self.host.poll())
            .for_each(|post| self.shared.office.send(post, None));
        self.worked += began.elapsed();
    }

    /// All of a tick between its inputs and its frames. `play` is the host's part.
    pub fn tick(&mut self, timer: &Arc<TickTimer>, play: impl FnOnce(&mut Host)) {
        let (began, shared, host) = (Instant::now(), self.shared.clone(), &mut self.host);
        let (handlers_run, health) = (host.game.handlers_run, host.game.health());
        self.fetcher.exchange(&host.sim, &mut host.game);
        self.surveys.exchange(&shared.depot, host);
        play(host);
        self.surveys.exchange(&shared.depot, host);
        self.keeper.exchange(&mut host.game);
        self.fetcher.exchange(&host.sim, &mut host.game);
        shared.metrics.handlers.inc_by(host.game.handlers_run - handlers_run);
        shared.metrics.transactions.inc_by(host.game.health().transactions - health.transactions);
        host.game.take_notices().into_iter().for_each(|notice| self.log(notice));
        self.host.publish();
        std::iter::from_fn(|| self.host.poll())
            .for_each(|post| shared.office.send(post, Some(timer)));
        while let Some(charter) = self.host.game.poll_charter() {
            locked(&shared.crew.charters).push(charter);
            shared.office.wake_warden();
        }
        let rate = f32::from(self.host.sim.world().tick_rate);
        // One slow tick, as for a reload, is no reason to move a border.
        let share =
            ((std::mem::take(&mut self.worked) + began.elapsed()).as_secs_f32() * rate).min(1.5);
        self.busy += (share - self.busy) / (LOAD_S * rate);
        self.count(false);
        if self.host.is_done || self.reported_at.elapsed() >= REPORT_INTERVAL {
            self.report();
        }
    }

    fn report(&mut self) {
        let (host, shared) = (&self.host, &self.shared);
        shared.crew.report(
            host.load(self.busy),
            host.lineage.clone(),
            host.assembly.sim.berth.charter.is_some(),
        );
        self.reported_at = Instant::now();
        if host.is_done {
            shared.office.wake_warden();
        }
    }

    /// Adds its part to the node's metrics, or once it `has_ended` takes that back.
    pub fn count(&mut self, has_ended: bool) {
        let (Host { sim, game, .. }, metrics) = (&self.host, &self.shared.metrics);
        let (health, gauges) = (
            game.health(),
            [&metrics.entities, &metrics.queued, &metrics.unsaved, &metrics.saving_fails],
        );
        let values =
            [sim.entity_count(), sim.queued_count(), health.backlog, health.is_failing.into()];
        for ((gauge, value), counted) in gauges.into_iter().zip(values).zip(&mut self.counted) {
            let value = if has_ended { 0 } else { value as i64 };
            gauge.inc_by(value - std::mem::replace(counted, value));
        }
        let totals = [(&metrics.handoffs, health.handoffs), (&metrics.commits, health.commits)];
        for ((counter, value), counted) in totals.into_iter().zip(&mut self.totals) {
            counter.inc_by(value - std::mem::replace(counted, value));
        }
    }

    /// For a lone sim, which needs nobody's agreement.
    pub fn reload(&mut self, saved: Saved) {
        let (began, folder) = (Instant::now(), self.host.assembly.folder.clone());
        let code =
            saved.map_err(|it| Box::new(Refusal { shown: it.clone().within(&folder), logged: it }));
        match code.and_then(|code| {
            self.host.reload(code.clone()).map_err(|fault| self.host.refusal(&fault, &code))
        }) {
            Ok(()) => {
                self.shared.set_code(self.host.assembly.code.clone());
                self.note_loaded(began);
            }
            Err(refusal) => self.note_refused(&refusal),
        }
    }

    /// Says whether the sim can go on.
    pub fn follow(&mut self, standing: &Standing) -> bool {
        let (began, vote) = (Instant::now(), self.host.vote.clone());
        match self.host.follow(standing) {
            Some(Change::Loaded) => self.note_loaded(began),
            Some(Change::Refused(refusal)) => self.note_refused(&refusal),
            Some(Change::LeftBehind(refusal)) => {
                tracing::error!(
                    "this sim cannot take up the cluster's new scripts, so its node starts afresh: {}",
                    refusal.logged
                );
                return false;
            }
            None => {}
        }
        if self.host.vote != vote {
            self.report();
            self.shared.office.wake_warden();
        }
        true
    }

    fn note_loaded(&mut self, began: Instant) {
        self.is_stale = false;
        self.host.sim.announce_fault(None);
        tracing::info!("reloaded in {} ms", began.elapsed().as_millis());
    }

    fn note_refused(&mut self, Refusal { logged, shown }: &Refusal) {
        tracing::error!("the world did not load, so it goes on as it was: {logged}");
        self.is_stale = false;
        self.show(shown);
        self.is_stale = true;
    }

    fn log(&mut self, notice: Notice) {
        let assembly = &self.host.assembly;
        match notice {
            Notice::Printed(line) => return tracing::info!("script: {}", Printable(&line)),
            Notice::Failed(fault) => {
                self.shared.metrics.faults.inc();
                tracing::error!("{}", assembly.explain(&fault));
                return self.show(&Problem::of_fault(
                    &fault,
                    Path::new(""),
                    &assembly.code.scripts,
                ));
            }
            Notice::Saving(Some(cause)) => {
                return tracing::error!(
                    "saving has stopped, and will be tried again: {}",
                    Printable(&cause)
                );
            }
            Notice::Saving(None) => return tracing::info!("saving works again"),
            _ if self.logged == LINES_PER_SUMMARY => return,
            // Debug formatting escapes whatever a player put in a name.
            Notice::Joined { avatar, name } => tracing::info!("{name:?} joined as entity {avatar}"),
            Notice::Left { avatar } => tracing::info!("the player of entity {avatar} left"),
        }
        self.logged += 1;
    }

    fn show(&mut self, problem: &Problem) {
        if self.shared.shows_faults && !self.is_stale {
            self.host.sim.announce_fault(Some(problem.to_string()));
        }
    }
}
