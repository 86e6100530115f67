//! A sim's thread: it sleeps until each tick is due, and waits for nothing else.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use throng_wire::{
    chart::{Load, SimId},
    saved::Opening,
};

use crate::{
    Assembly, Host, Keeper, Shared, StartError, bus::office::locked, content::watcher::Saved,
    now_ms, sims::director::Director, watching::recording::Moment,
};

/// Luau's compiler recurses once for each level that a script nests, up to its own limit.
const STACK_BYTES: usize = 16 << 20;
/// How often a sim that has no lease looks whether it has one again.
const PAUSE: Duration = Duration::from_millis(10);
/// A sim that is further behind than this, as after a suspend, skips the ticks, which count as late.
const MAX_BACKLOG: Duration = Duration::from_secs(1);
const SUMMARY_INTERVAL: Duration = Duration::from_secs(10);

/// Travels with a tick's messages. When the last gateway has dealt with them, the tick is over.
pub struct TickTimer {
    sim: SimId,
    pub began: Instant,
    due: Instant,
    period: Duration,
    abandoned: AtomicBool,
    shared: Arc<Shared>,
}

impl TickTimer {
    fn start(director: &Director, due: Instant, shared: &Arc<Shared>) -> Arc<TickTimer> {
        let (sim, period) = (director.deck.id(), crate::sims::keeper::period(&director.deck.sim));
        Arc::new(TickTimer {
            sim,
            began: Instant::now(),
            due,
            period,
            abandoned: false.into(),
            shared: shared.clone(),
        })
    }

    /// A gateway was too far behind to be given this tick.
    pub fn abandon(&self) {
        self.abandoned.store(true, Ordering::Relaxed);
    }
}

impl Drop for TickTimer {
    fn drop(&mut self) {
        let metrics = &self.shared.metrics;
        metrics.ticks.inc_by(self.shared.crew.count_tick(self.sim).into());
        metrics.tick_seconds.observe(self.began.elapsed().as_secs_f64());
        locked(&self.shared.strain).note_tick(self.due.elapsed(), self.period);
        if self.due.elapsed() > self.period || *self.abandoned.get_mut() {
            metrics.ticks_late.inc();
        }
    }
}

/// A game stays on the thread that made it.
pub fn spawn<T: Send + 'static>(
    run: impl FnOnce() -> T + Send + 'static,
) -> std::io::Result<JoinHandle<T>> {
    thread::Builder::new().name("sim".into()).stack_size(STACK_BYTES).spawn(run)
}

/// For a command that runs a game by itself.
pub fn on_a_sims_stack<T: Send + 'static>(
    run: impl FnOnce() -> T + Send + 'static,
) -> std::io::Result<T> {
    spawn(run)?.join().map_err(|_| std::io::Error::other("a sim has panicked"))
}

/// Runs the one sim of a world, by this machine's clock, until the server stops.
pub fn run_alone(
    assembly: Assembly,
    (opening, keeper): (Opening, Keeper),
    saves: &mpsc::Receiver<Saved>,
    shared: &Arc<Shared>,
) -> Result<(), StartError> {
    let mut director =
        Director::new(Host::start(assembly, &opening, None)?, keeper, shared.clone())?;
    let (mut summary, mut due) = (Summary::new(), shared.time());
    while !shared.stopping.load(Ordering::Relaxed) && !director.deck.game.health().is_fenced {
        director.receive_visits();
        let (began, now, pace) = (Instant::now(), shared.time(), shared.pace());
        if now < due {
            if pace.is_paused {
                director.attend();
            }
            thread::park_timeout(pace.wait(due - now));
            continue;
        }
        let timer =
            TickTimer::start(&director, began.checked_sub(now - due).unwrap_or(began), shared);
        director.attend();
        if let Some(saved) = saves.try_iter().last() {
            director.reload(saved);
        }
        director.tick(&timer, Moment::At(now_ms()));
        summary.log_when_due(&mut director, shared);
        due += timer.period;
        let backlog = shared.time().saturating_sub(due);
        if backlog > MAX_BACKLOG {
            shared.metrics.ticks_late.inc_by(backlog.div_duration_f64(timer.period) as u64);
            due += backlog;
        }
    }
    shared.crew.close_door();
    let Director { deck, keeper, .. } = director;
    let mut host = deck.into_host();
    Ok(keeper.finish(&mut host.sim, &mut host.game)?)
}

/// Runs one of several sims, by the store's clock and only while it has a lease, until it is out of the chart.
pub fn run_in_step(
    mut assembly: Assembly,
    keeper: Keeper,
    shared: &Arc<Shared>,
) -> Result<(), StartError> {
    let (office, id, is_instance) =
        (&shared.office, assembly.sim.berth.id, assembly.sim.berth.charter.is_some());
    let standing = || {
        Some(office.standing())
            .filter(|it| it.node == Some(id.node) && !it.chart.has_fallen(id.number))
    };
    let opening = loop {
        match keeper.share().read_opening() {
            Ok(opening) => break opening,
            Err(_) if standing().is_some() => thread::sleep(10 * PAUSE),
            Err(_) => return Ok(()),
        }
    };
    assembly.sim.ticks = assembly.ticks_in(office.standing().age(shared.time()));
    let host = match Host::start(assembly, &opening, None) {
        Err(problem) if is_instance => {
            tracing::error!("an instance could not start: {problem}");
            shared.crew.report(Load { sim: id, is_done: true, ..Load::default() }, None, true);
            std::iter::from_fn(standing).for_each(|_| thread::sleep(PAUSE));
            return Ok(());
        }
        host => host?,
    };
    let (mut director, mut summary) =
        (Director::new(host, keeper, shared.clone())?, Summary::new());
    office.wake_warden();
    let mut is_in_step = false;
    while let Some(standing) =
        standing().filter(|it| director.follow(it) && !director.deck.game.health().is_fenced)
    {
        director.receive_visits();
        let (began, now, host) = (Instant::now(), office.now(), &director.deck);
        let (age, next) =
            (standing.age(shared.time()), host.assembly.age_of(host.game.ticks() + 1));
        let (due, behind) = (host.assembly.ticks_in(age), host.game.ticks());
        if now >= standing.lease || age < next || host.is_done {
            director.attend();
            thread::park_timeout(if age < next {
                shared.pace().wait(next.saturating_sub(standing.age(shared.time())))
            } else {
                PAUSE
            });
            continue;
        }
        // It is not late for the ticks that went by while it loaded.
        let lateness =
            if std::mem::replace(&mut is_in_step, true) { age - next } else { Duration::ZERO };
        if lateness.is_zero() {
            director.deck.skip_to(due);
        }
        let timer =
            TickTimer::start(&director, began.checked_sub(lateness).unwrap_or(began), shared);
        director.attend();
        director.tick(&timer, Moment::InStep(due));
        shared.metrics.ticks_late.inc_by(
            director.deck.game.ticks().saturating_sub(behind + 1) * u64::from(!lateness.is_zero()),
        );
        summary.log_when_due(&mut director, shared);
    }
    shared.crew.close_door();
    director.count(true);
    Ok(())
}

struct Summary {
    at: Instant,
    clients: i64,
    ticks_late: u64,
}

impl Summary {
    fn new() -> Summary {
        Summary { at: Instant::now(), clients: 0, ticks_late: 0 }
    }

    fn log_when_due(&mut self, director: &mut Director, Shared { metrics, office, .. }: &Shared) {
        if self.at.elapsed() < SUMMARY_INTERVAL {
            return;
        }
        (self.at, director.logged) = (Instant::now(), 0);
        // The node's oldest sim speaks for all.
        let id = director.deck.id();
        if office
            .standing()
            .chart
            .sims
            .iter()
            .any(|berth| berth.id.node == id.node && berth.id < id)
        {
            return;
        }
        let now = Summary {
            at: Instant::now(),
            clients: metrics.clients.get(),
            ticks_late: metrics.ticks_late.get(),
        };
        if now.clients != self.clients {
            tracing::info!(
                "players: {} in the world, {} in the queue",
                now.clients,
                metrics.queued_clients.get()
            );
        }
        if now.ticks_late != self.ticks_late {
            let (late, seconds) = (now.ticks_late - self.ticks_late, SUMMARY_INTERVAL.as_secs());
            tracing::warn!("late ticks in the last {seconds} s: {late}");
        }
        *self = now;
    }
}
