//! Whether a node has more players than it can carry, and so how much it gives up.
//!
//! That takes two signs. Slow ticks alone may be another program's doing, and busy cores alone that of
//! work which yields to ticks.

use std::{
    collections::HashMap,
    num::NonZero,
    thread::{self, ThreadId},
    time::{Duration, Instant},
};

use throng_cluster::Standing;
use throng_gateway::Overload;

use crate::{Shared, bus::office::locked};

/// Steps are taken back under this part of the greatest load.
const RELIEVED: f32 = 0.9;
/// The share of its time at which a sim has no room.
const FULL_SIM: f32 = 0.9;
/// Ticks that are over within this share of their time leave room, whatever the cores are doing.
const BRISK: f32 = 0.4;
/// With fewer, the load is not the players', and turning others away would not ease it.
const FEWEST_PLAYERS: u32 = 32;
/// A rush of newcomers is soon met. What the steps have saved is tried without them far more slowly.
const STEP_UP: Duration = Duration::from_millis(200);
const STEP_DOWN: Duration = Duration::from_secs(5);
/// Each figure is the mean of about this long.
const MEAN_S: f32 = 1.0;
/// A thread that has not been heard of for this long has ended.
const GONE: Duration = Duration::from_secs(3);

pub struct Strain {
    /// The share of a core, or of all, over which it takes steps.
    max_load: f32,
    cores: f32,
    process: Meter,
    threads: HashMap<ThreadId, Meter>,
    /// From when a tick is due to its last packet, in ticks.
    lag: f32,
    /// Spent on newcomers' handshakes, which end with the rush that brought them.
    excused: Duration,
    overload: Overload,
    stepped_at: Instant,
    strained_at: Instant,
}

struct Meter {
    read_at: Instant,
    used: Duration,
    share: f32,
}

impl Meter {
    fn new(now: Instant, used: Duration) -> Meter {
        Meter { read_at: now, used, share: 0.0 }
    }

    fn read(&mut self, now: Instant, used: Duration) {
        let elapsed_s = now.saturating_duration_since(self.read_at).as_secs_f32();
        if elapsed_s > 0.1 * MEAN_S {
            let share = used.saturating_sub(self.used).as_secs_f32() / elapsed_s;
            self.share += (share - self.share) * (elapsed_s / MEAN_S).min(1.0);
            (self.read_at, self.used) = (now, used);
        }
    }
}

impl Strain {
    pub fn new(max_load: f64) -> Strain {
        Strain {
            max_load: if max_load < 1.0 { max_load as f32 } else { f32::INFINITY },
            cores: thread::available_parallelism().map_or(1, NonZero::get) as f32,
            process: Meter::new(Instant::now(), cpu_times().unwrap_or_default()[0]),
            threads: HashMap::new(),
            lag: 0.0,
            excused: Duration::ZERO,
            overload: Overload::None,
            stepped_at: Instant::now(),
            strained_at: Instant::now(),
        }
    }

    pub fn note_tick(&mut self, lag: Duration, period: Duration) {
        // One slow tick, as for a reload, says little.
        let lag = lag.div_duration_f32(period).min(1.5);
        self.lag += (lag - self.lag) * (period.as_secs_f32() / MEAN_S).min(1.0);
    }

    fn note(&mut self, now: Instant, [process, own]: [Duration; 2], handshakes: Duration) {
        self.excused += handshakes;
        self.process.read(now, process.saturating_sub(self.excused));
        let meter = self.threads.entry(thread::current().id()).or_insert(Meter::new(now, own));
        meter.used += handshakes;
        meter.read(now, own);
        self.threads.retain(|_, it| now < it.read_at + GONE);
    }

    fn review(&mut self, now: Instant, players: u32) -> Overload {
        let busiest = self.threads.values().map(|it| it.share).reduce(f32::max);
        let share = busiest.map_or(self.lag, |it| it.max(self.process.share / self.cores));
        let is_over = |mark| players >= FEWEST_PLAYERS && self.lag > BRISK && share > mark;
        if is_over(self.max_load) && now >= self.stepped_at + STEP_UP {
            (self.overload, self.stepped_at) = (self.overload.worse(), now);
        }
        if is_over(RELIEVED * self.max_load) {
            self.strained_at = now;
        } else if self.overload == Overload::Full || now >= self.strained_at + STEP_DOWN {
            (self.overload, self.strained_at) = (self.overload.better(), now);
        }
        self.overload
    }

    /// While one sim has room, borders move to ease the others.
    fn is_cluster_full(&self, Standing { beats, chart, .. }: &Standing) -> bool {
        let loads = || beats.iter().flat_map(|beat| &beat.loads);
        let is_full = |sim| {
            loads().any(|it| it.sim == sim && it.busy > FULL_SIM && it.players >= FEWEST_PLAYERS)
        };
        self.max_load.is_finite() && loads().next().is_some() && chart.world_sims().all(is_full)
    }
}

pub struct Verdict {
    /// The step that this node's own load calls for.
    pub own: Overload,
    /// Either that is the last, or no sim of the cluster has room.
    pub is_full: bool,
}

impl Shared {
    /// Each sim and each gateway calls this from its own thread, a few times a second, with all the
    /// time that it has spent on handshakes since it last did.
    pub fn review_strain(&self, handshakes: Duration) -> Verdict {
        let simulated = self.crew.loads().iter().map(|it| it.players).sum();
        let (now, players) = (Instant::now(), (self.metrics.clients.get() as u32).max(simulated));
        let standing = self.office.standing();
        let (own, is_cluster_full) = {
            let mut strain = locked(&self.strain);
            if let Some(times) = cpu_times() {
                strain.note(now, times, handshakes);
            }
            (strain.review(now, players), strain.is_cluster_full(&standing))
        };
        let is_full = own == Overload::Full || is_cluster_full;
        let step = if is_full { Overload::Full } else { own };
        match (self.metrics.overload.set(step as i64) == Overload::Full as i64, is_full) {
            (false, true) => {
                tracing::warn!("this node is at its capacity, and turns newcomers away")
            }
            (true, false) => tracing::info!("this node takes newcomers again"),
            _ => {}
        }
        Verdict { own, is_full }
    }
}

/// That of the process, and of the calling thread.
#[cfg(target_os = "linux")]
fn cpu_times() -> Option<[Duration; 2]> {
    use rustix::time::{ClockId, clock_gettime};
    let read = |clock| Duration::try_from(clock_gettime(clock)).unwrap_or_default();
    Some([ClockId::ProcessCPUTime, ClockId::ThreadCPUTime].map(read))
}

/// Here the length of ticks has to stand for both signs.
#[cfg(not(target_os = "linux"))]
fn cpu_times() -> Option<[Duration; 2]> {
    None
}

#[cfg(test)]
mod tests {
    use throng_cluster::roster::Beat;
    use throng_wire::chart::{Berth, Chart, Load, SimId};

    use super::*;

    const TICK: Duration = Duration::from_millis(50);

    /// The steps in nine seconds on one core, for each of these shares: the thread's, its handshakes'
    /// and its ticks' lag.
    fn verdicts<const N: usize>(players: u32, spells: [[f32; 3]; N]) -> [Vec<u8>; N] {
        let (mut now, mut used) = (Instant::now(), Duration::ZERO);
        let mut strain = Strain { cores: 1.0, process: Meter::new(now, used), ..Strain::new(0.8) };
        spells.map(|[busy, handshakes, lag]| {
            let tick = |_| {
                (now, used) = (now + TICK, used + TICK.mul_f32(busy));
                strain.note_tick(TICK.mul_f32(lag), TICK);
                strain.note(now, [used; 2], TICK.mul_f32(handshakes));
                strain.review(now, players) as u8
            };
            let mut steps: Vec<_> = (0..180).map(tick).collect();
            steps.dedup();
            steps
        })
    }

    #[test]
    fn a_node_takes_each_step_in_turn_over_four_fifths_of_its_core_and_back_well_under_that() {
        let spells = [0.75, 0.85, 0.75, 0.7, 0.7].map(|busy| [busy, 0.0, 0.6]);
        let steps = [&[0][..], &[0, 1, 2, 3, 4], &[4], &[4, 3, 2], &[2, 1, 0]];
        assert_eq!(verdicts(1000, spells), steps);
    }

    #[test]
    fn nothing_is_given_up_for_a_load_that_is_not_the_players() {
        let (neighbour, background, rush) = ([0.3, 0.0, 1.4], [1.0, 0.0, 0.2], [0.9, 0.2, 0.6]);
        for spell in [neighbour, rush, background] {
            assert_eq!(verdicts(1000, [spell]), [[0]]);
        }
        assert_eq!(verdicts(FEWEST_PLAYERS - 1, [[1.0, 0.0, 1.0]]), [[0]]);
    }

    #[test]
    fn a_cluster_is_full_when_every_sim_is_unless_its_world_gives_nothing_up() {
        let is_full = |max_load, shares: [f32; 2]| {
            let ids = [0, 1].map(|number| SimId { number, ..SimId::default() });
            let load = |(sim, busy)| Load { sim, busy, players: 100, ..Load::default() };
            let loads = ids.into_iter().zip(shares).map(load).collect();
            let sims = ids.map(|id| Berth { id, ..Berth::default() }).into();
            Strain::new(max_load).is_cluster_full(&Standing {
                chart: Chart { sims, ..Chart::default() }.into(),
                beats: vec![Beat { loads, ..Beat::default() }],
                ..Standing::default()
            })
        };
        assert!(is_full(0.8, [0.95, 0.95]));
        assert!(!is_full(0.8, [0.95, 0.85]));
        assert!(!is_full(1.0, [0.95, 0.95]));
    }
}
