//! One sim's profiler: its last minute of ticks, its worst ones, its handlers' totals and its self-checks.

use std::{
    collections::{BTreeSet, VecDeque},
    sync::{Arc, LazyLock},
    time::Instant,
};

use serde::Serialize;
use serde_json::{Value as Json, json};
use throng_sim::{Checks, Spent, System};

use crate::{Host, now_ms, watching::recording::Deck};

const KEPT_S: usize = 60;
const SPIKES: usize = 20;
const HANDLERS_PER_TICK: usize = 8;

static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);

#[derive(Clone, Serialize)]
struct Tick {
    tick: u64,
    time_ms: i64,
    /// In microseconds, as are the handlers'.
    systems: [u32; System::NAMES.len()],
    /// Each with its calls.
    handlers: Vec<(Arc<str>, u64, u32)>,
}

#[derive(Default)]
pub struct Profiler {
    ticks: VecDeque<Tick>,
    /// Longest first.
    spikes: Vec<Tick>,
    /// By handler, since the rules were loaded.
    totals: Vec<(Arc<str>, Spent)>,
    pub checks: Checks,
    findings: u64,
    found: BTreeSet<&'static str>,
}

fn microseconds(ns: u64) -> u32 {
    ((ns + 500) / 1000).min(u32::MAX.into()) as u32
}

impl Tick {
    fn total_us(&self) -> u64 {
        self.systems.iter().map(|it| u64::from(*it)).sum()
    }
}

impl Profiler {
    pub fn start(deck: &mut Deck) -> Profiler {
        deck.stopwatch().clock = Some(|| STARTED.elapsed().as_nanos() as u64);
        deck.stopwatch().restart();
        Profiler::default()
    }

    /// Handlers have other numbers after a reload.
    pub fn forget_handlers(&mut self, deck: &mut Deck) {
        deck.stopwatch().take_handlers().for_each(drop);
        self.totals.clear();
    }

    pub fn end_tick(&mut self, deck: &mut Deck) {
        self.check(deck);
        let mut run: Vec<_> = deck.stopwatch().take_handlers().collect();
        for &(handler, spent) in &run {
            let named = |number| {
                (
                    deck.game.rules().handler_name(number).map_or("", |it| it.0).into(),
                    Spent::default(),
                )
            };
            self.totals.extend((self.totals.len()..=handler).map(named));
            self.totals[handler].1.add(spent);
        }
        run.sort_unstable_by_key(|(_, spent)| std::cmp::Reverse(spent.ns));
        let slowest = run.iter().take(HANDLERS_PER_TICK);
        let handlers = slowest
            .map(|(handler, it)| (self.totals[*handler].0.clone(), it.calls, microseconds(it.ns)))
            .collect();
        deck.stopwatch().lap(System::Watching);
        let systems = deck.stopwatch().take_laps().map(microseconds);
        let tick = Tick { tick: deck.game.ticks(), time_ms: now_ms(), systems, handlers };

        let rank = self.spikes.partition_point(|spike| spike.total_us() >= tick.total_us());
        if rank < SPIKES {
            self.spikes.truncate(SPIKES - 1);
            self.spikes.insert(rank, tick.clone());
        }
        if self.ticks.len() >= KEPT_S * usize::from(deck.sim.world().tick_rate) {
            self.ticks.pop_front();
        }
        self.ticks.push_back(tick);
    }

    /// Each kind of finding is logged once.
    fn check(&mut self, host: &Host) {
        for (what, entity) in host.sim.check(self.checks) {
            self.findings += 1;
            if self.found.insert(what) {
                tracing::error!("a self-check has failed for entity {entity}: {what}");
            }
        }
    }

    pub fn ticks_after(&self, known: u64) -> Json {
        json!(self.ticks.iter().filter(|it| it.tick > known).collect::<Vec<_>>())
    }

    /// As `SimProfile` in `web/studio/src/api/profile.ts`.
    pub fn report(&self, host: &Host, known: u64) -> Json {
        let mut totals: Vec<_> =
            self.totals.iter().enumerate().filter(|(_, it)| it.1.calls > 0).collect();
        totals.sort_by_key(|(_, it)| std::cmp::Reverse(it.1.ns));
        let handlers =
            totals.into_iter().map(|(handler, (name, Spent { calls, ns, worst_ns }))| {
                let place = host.game.rules().handler_name(handler).and_then(|it| it.1);
                json!({
                    "name": name,
                    "place": place,
                    "calls": calls,
                    "total_us": ns / 1000,
                    "worst_us": worst_ns / 1000,
                })
            });
        let mut all = json!({
            "sim": host.id().number,
            "lobby": host.assembly.sim.berth.charter.as_ref().map(|it| &it.lobby),
            "spikes": self.spikes,
            "handlers": handlers.collect::<Json>(),
            "checks": self.checks,
            "findings": self.findings,
        });
        all["ticks"] = self.ticks_after(known);
        all
    }
}
