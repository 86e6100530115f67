//! Runs a host on its sim's thread: joins it to the store, the web and the other parts, and reports on it.

use std::{
    path::Path,
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use throng_cluster::Standing;
use throng_content::{Printable, Problem, Reporters};
use throng_gateway::Overload;
use throng_sim::{System, game::Notice};

use crate::{
    Keeper, Shared,
    bus::office::locked,
    content::{depot::Surveys, watcher::Saved},
    sims::{
        crew::Visit,
        fetcher::Fetcher,
        host::{Change, Host, Refusal},
        ticker::TickTimer,
    },
    watching::{
        profiler::Profiler,
        recording::{Deck, Moment, Tape},
        reporter::Reporter,
    },
};

/// Arrivals and departures beyond this many between summaries are left to the summary.
const LINES_PER_SUMMARY: u32 = 6;
/// A sim's load is the mean of about this long.
const LOAD_S: f32 = 3.0;
const REPORT_INTERVAL: Duration = Duration::from_millis(250);

pub struct Director {
    pub deck: Deck,
    pub keeper: Keeper,
    pub shared: Arc<Shared>,
    pub profiler: Profiler,
    reporter: Reporter,
    visits: mpsc::Receiver<Visit>,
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
    pub fn new(host: Host, keeper: Keeper, shared: Arc<Shared>) -> Result<Director, Problem> {
        let (is_stale, logged, busy, worked, counted, totals) = Default::default();
        let for_reports = || (shared.reporters != Reporters::Nobody).then(Tape::in_memory);
        let tape = shared.library.tape_for(&host.assembly)?.or_else(for_reports);
        let mut deck = Deck::new(host, tape);
        deck.notebook().is_open = shared.scribe.settings.enabled;
        let mut director = Director {
            profiler: Profiler::start(&mut deck),
            deck,
            keeper,
            visits: shared.crew.open_door(),
            shared,
            fetcher: Fetcher::new(),
            surveys: Surveys::new(),
            reporter: Reporter::new(),
            is_stale,
            logged,
            busy,
            worked,
            reported_at: Instant::now(),
            counted,
            totals,
        };
        director.report();
        Ok(director)
    }

    /// Takes in all that has come, and sends on what follows from it at once.
    pub fn attend(&mut self) {
        let began = Instant::now();
        self.deck.stopwatch().restart();
        for post in self.shared.office.collect(self.deck.id()) {
            let from = post.from;
            self.deck
                .handle(post)
                .unwrap_or_else(|malformed| tracing::error!("{from:?} sent {malformed}"));
        }
        self.keeper.exchange_with(&mut self.deck);
        self.deck.stopwatch().lap(System::Inputs);
        self.deck
            .confer()
            .unwrap_or_else(|malformed| tracing::error!("another sim sent {malformed}"));
        for post in self.deck.posts() {
            self.shared.office.send(post, None);
        }
        self.deck.stopwatch().lap(System::Borders);
        self.worked += began.elapsed();
    }

    /// Lets the Studio in, between two ticks.
    pub fn receive_visits(&mut self) {
        while let Ok(visit) = self.visits.try_recv() {
            self.deck.stopwatch().restart();
            visit(self);
            self.deck.stopwatch().lap(System::Watching);
        }
    }

    /// All of a tick between its inputs and its frames.
    pub fn tick(&mut self, timer: &Arc<TickTimer>, moment: Moment) {
        let (began, shared, deck) = (Instant::now(), self.shared.clone(), &mut self.deck);
        let (handlers_run, health) = (deck.game.handlers_run, deck.game.health());
        self.fetcher.exchange(deck);
        self.surveys.exchange(&shared.depot, deck);
        deck.stopwatch().lap(System::Inputs);
        deck.slow_minds(shared.metrics.overload.get() >= Overload::SlowerMinds as i64);
        deck.play(moment);
        self.surveys.exchange(&shared.depot, deck);
        self.keeper.exchange_with(deck);
        self.fetcher.exchange(deck);
        deck.stopwatch().lap(System::Saving);
        shared.metrics.handlers.inc_by(deck.game.handlers_run - handlers_run);
        shared
            .metrics
            .item_transactions
            .inc_by(deck.game.health().transactions - health.transactions);
        for notice in deck.notices() {
            self.log(notice);
        }
        self.deck.publish();
        self.deck.stopwatch().lap(System::Watching);
        for post in self.deck.posts() {
            shared.office.send(post, Some(timer));
        }
        for charter in self.deck.charters() {
            locked(&shared.crew.charters).push(charter);
            shared.office.wake_warden();
        }
        self.deck.stopwatch().lap(System::Publishing);
        self.watch();
        let rate = f32::from(self.deck.sim.world().tick_rate);
        // One slow tick, as for a reload, is no reason to move a border.
        let share =
            ((std::mem::take(&mut self.worked) + began.elapsed()).as_secs_f32() * rate).min(1.5);
        self.busy += (share - self.busy) / (LOAD_S * rate);
        self.count(false);
        if self.deck.is_done || self.reported_at.elapsed() >= REPORT_INTERVAL {
            self.report();
        }
    }

    /// Telemetry, the tape and the profiler, once the frames are on their way.
    fn watch(&mut self) {
        let sightings = std::mem::take(&mut self.deck.notebook().sightings);
        let count = sightings.len() as u64;
        if count > 0 && !self.shared.scribe.take(&self.deck, sightings) {
            self.shared.metrics.telemetry_dropped.inc_by(count);
        }
        self.deck.wind();
        self.reporter.attend(&mut self.deck, &self.profiler, &self.shared);
        self.profiler.end_tick(&mut self.deck);
    }

    fn report(&mut self) {
        let (host, shared) = (&*self.deck, &self.shared);
        shared.crew.report(
            host.load(self.busy),
            host.lineage.clone(),
            host.assembly.sim.berth.charter.is_some(),
        );
        shared.review_strain(Duration::ZERO);
        self.reported_at = Instant::now();
        if host.is_done {
            shared.office.wake_warden();
        }
    }

    /// Adds its part to the node's metrics, or once it `has_ended` takes that back.
    pub fn count(&mut self, has_ended: bool) {
        let (Host { sim, game, .. }, metrics) = (&*self.deck, &self.shared.metrics);
        let (health, gauges) = (
            game.health(),
            [
                &metrics.entities,
                &metrics.queued_clients,
                &metrics.unsaved_records,
                &metrics.sims_not_saving,
            ],
        );
        let values =
            [sim.entity_count(), sim.queued_count(), health.backlog, health.is_failing.into()];
        for ((gauge, value), counted) in gauges.into_iter().zip(values).zip(&mut self.counted) {
            let value = if has_ended { 0 } else { value as i64 };
            gauge.inc_by(value - std::mem::replace(counted, value));
        }
        let totals =
            [(&metrics.handoffs, health.handoffs), (&metrics.store_commits, health.commits)];
        for ((counter, value), counted) in totals.into_iter().zip(&mut self.totals) {
            counter.inc_by(value - std::mem::replace(counted, value));
        }
    }

    /// For a lone sim, which needs nobody's agreement.
    pub fn reload(&mut self, saved: Saved) {
        let (began, folder) = (Instant::now(), self.deck.assembly.folder.clone());
        let code =
            saved.map_err(|it| Box::new(Refusal { shown: it.clone().within(&folder), logged: it }));
        match code.and_then(|code| {
            self.deck.reload(code.clone()).map_err(|fault| self.deck.refusal(&fault, &code))
        }) {
            Ok(()) => {
                self.shared.set_code(self.deck.assembly.code.clone());
                self.note_loaded(began);
            }
            Err(refusal) => self.note_refused(&refusal),
        }
        self.deck.stopwatch().lap(System::Reloading);
    }

    /// Says whether the sim can go on.
    pub fn follow(&mut self, standing: &Arc<Standing>) -> bool {
        self.deck.stopwatch().restart();
        let (began, vote) = (Instant::now(), self.deck.vote.clone());
        match self.deck.follow(standing) {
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
        self.deck.stopwatch().lap(System::Reloading);
        if self.deck.vote != vote {
            self.report();
            self.shared.office.wake_warden();
        }
        true
    }

    fn note_loaded(&mut self, began: Instant) {
        self.is_stale = false;
        self.profiler.forget_handlers(&mut self.deck);
        self.deck.announce_fault(None);
        tracing::info!("reloaded in {} ms", began.elapsed().as_millis());
    }

    fn note_refused(&mut self, Refusal { logged, shown }: &Refusal) {
        tracing::error!("the world did not load, so it goes on as it was: {logged}");
        self.is_stale = false;
        self.show(shown);
        self.is_stale = true;
    }

    fn log(&mut self, notice: Notice) {
        let assembly = &self.deck.assembly;
        match notice {
            Notice::Printed(line) => return tracing::info!("script: {}", Printable(&line)),
            Notice::Failed(fault) => {
                self.shared.metrics.handler_faults.inc();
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
            self.deck.announce_fault(Some(problem.to_string()));
        }
    }
}
