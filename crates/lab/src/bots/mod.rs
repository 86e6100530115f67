//! Bots: real clients on real sockets, thousands to a thread.

pub mod behaviours;
mod mind;

use std::{
    io,
    ops::ControlFlow,
    rc::Rc,
    thread,
    time::{Duration, Instant},
};

use serde::Serialize;
use throng_client::{BadAddress, Client, Conditions, Event, Options, Status, Transport, Value};
use throng_content::{Printable, Problem};
use throng_script::{Brain, Brains};
use throng_sim::game::Fault;

pub use self::mind::Behaviour;
pub(crate) use self::mind::Mind;
use crate::percentiles::Percentiles;

/// How many may be connecting at once.
const JOINING: usize = 24;
/// Bots look at their sockets this often. Were they to block on them, the server's core would pay
/// for waking them, which it does not for players on other machines.
const TURN: Duration = Duration::from_millis(1);
const LONGEST_JOIN: Duration = Duration::from_secs(40);
const SAMPLE_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone, Debug)]
pub struct Plan {
    pub url: String,
    pub count: usize,
    pub behaviour: Behaviour,
    pub transport: Option<Transport>,
    pub conditions: Conditions,
    /// For the first bots. The rest are new guests.
    pub logins: Vec<String>,
    /// They arrive evenly over this time.
    pub ramp: Duration,
}

/// The rates and means count from when all have joined.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    pub connected: usize,
    /// Those that never got into the world.
    pub failed: usize,
    pub disconnects: u64,
    pub playing_at_end: usize,
    pub actions_accepted: u64,
    pub actions_refused: u64,
    pub visible_mean: f64,
    pub bytes_per_client_per_s: f64,
    pub input_to_ack_ms_p50: Option<f64>,
    pub input_to_ack_ms_p99: Option<f64>,
    pub longest_stall_ms: f64,
    /// Of a bot's own prediction, by over a centimetre.
    pub corrections: u64,
    pub seconds: f64,
    pub first_failure: Option<String>,
    /// The first error in a behaviour's Luau. The bot that had it thinks again on its next turn.
    pub first_fault: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum BotError {
    #[error(transparent)]
    Address(#[from] BadAddress),
    #[error("{0}")]
    Behaviour(String),
    #[error("cannot run bots: {0}")]
    System(#[from] io::Error),
}

#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// This many are in the world, or have failed or been queued.
    Joining(usize),
    /// All have been for this long.
    Playing(Duration),
}

struct Bot {
    client: Client,
    mind: Mind,
    brain: Option<Brain>,
    next_decision: Instant,
    bytes_sent: u64,
    began: Instant,
    joining: bool,
    gave_up: bool,
    confirmations: u64,
    confirmed_at: Option<Instant>,
}

pub struct Fleet<'a> {
    plan: &'a Plan,
    brains: Option<Rc<Brains>>,
    bots: Vec<Bot>,
    /// Apart from the bots, to be looked through quickly.
    wake_at: Vec<Option<Instant>>,
    poll: mio::Poll,
    started: Instant,
    joining: usize,
    measuring: bool,
    latencies_ms: Percentiles,
    report: Report,
}

/// Runs bots until `watch`, which is called ten times a second, says to stop.
pub fn run(
    plan: &Plan,
    mut watch: impl FnMut(Progress, &Fleet) -> ControlFlow<()>,
) -> Result<Report, BotError> {
    let brains = match &plan.behaviour {
        Behaviour::Script { name, files } => {
            let print = |line: String| eprintln!("bot: {}", Printable(&line));
            Some(
                Brains::load(files, name, print)
                    .map_err(|fault| BotError::Behaviour(plan.explain(&fault)))?,
            )
        }
        _ => None,
    };
    let mut fleet = Fleet {
        plan,
        brains,
        bots: Vec::new(),
        wake_at: Vec::new(),
        poll: mio::Poll::new()?,
        started: Instant::now(),
        joining: 0,
        measuring: false,
        latencies_ms: Percentiles::new(0.1),
        report: Report::default(),
    };
    let mut events = mio::Events::with_capacity(plan.count.max(1));
    let (mut sampled_at, mut all_joined, mut visible) = (fleet.started, None, (0, 0));
    loop {
        let due_at = |number: usize| plan.ramp.mul_f64(number as f64 / plan.count as f64);
        while fleet.bots.len() < plan.count
            && fleet.joining < JOINING
            && due_at(fleet.bots.len()) <= fleet.started.elapsed()
        {
            fleet.add()?;
        }
        fleet.turn(&mut events)?;
        if fleet.bots.len() == plan.count && fleet.joining == 0 && all_joined.is_none() {
            (all_joined, fleet.measuring) = (Some((Instant::now(), fleet.bytes_received())), true);
        }
        if sampled_at.elapsed() < SAMPLE_INTERVAL {
            continue;
        }
        sampled_at = Instant::now();
        for bot in fleet
            .bots
            .iter()
            .filter(|bot| fleet.measuring && *bot.client.status() == Status::Playing)
        {
            visible = (visible.0 + bot.client.session().entity_count(), visible.1 + 1);
        }
        let progress = all_joined
            .map_or(Progress::Joining(fleet.bots.len() - fleet.joining), |(at, _)| {
                Progress::Playing(at.elapsed())
            });
        let all_gone = fleet.measuring && fleet.wake_at.iter().all(Option::is_none);
        if watch(progress, &fleet).is_break() || all_gone {
            let (since, bytes_before) = all_joined.unwrap_or((fleet.started, 0));
            return Ok(fleet.finish(
                since.elapsed(),
                bytes_before,
                visible.0 as f64 / visible.1.max(1) as f64,
            ));
        }
    }
}

impl Plan {
    /// New guests, with no faults on their links.
    pub fn new(url: &str, count: usize, behaviour: Behaviour) -> Plan {
        Plan {
            url: url.into(),
            count,
            behaviour,
            transport: None,
            conditions: Conditions::default(),
            logins: Vec::new(),
            ramp: Duration::ZERO,
        }
    }

    fn explain(&self, fault: &Fault) -> String {
        match &self.behaviour {
            Behaviour::Script { files, .. } => {
                Problem::of_fault(fault, "".as_ref(), files).to_string()
            }
            _ => fault.to_string(),
        }
    }
}

impl Fleet<'_> {
    pub fn clients(&self) -> impl Iterator<Item = &Client> {
        self.bots.iter().map(|bot| &bot.client)
    }

    pub fn actions_accepted(&self) -> u64 {
        self.report.actions_accepted
    }

    fn add(&mut self) -> Result<(), BotError> {
        let (plan, number) = (self.plan, self.bots.len());
        let brain = self.brains.as_ref().map(|brains| brains.add(number + 1)).transpose();
        let mut options = Options::named(&format!("Bot {}", number + 1));
        (options.transport, options.conditions) = (plan.transport, plan.conditions);
        options.login = plan.logins.get(number).cloned();
        self.bots.push(Bot {
            client: Client::connect(&plan.url, options)?,
            mind: Mind::new(plan.behaviour.clone(), number),
            brain: brain.map_err(|fault| BotError::Behaviour(plan.explain(&fault)))?,
            next_decision: Instant::now(),
            bytes_sent: 0,
            began: Instant::now(),
            joining: true,
            gave_up: false,
            confirmations: 0,
            confirmed_at: None,
        });
        self.wake_at.push(Some(Instant::now()));
        self.joining += 1;
        Ok(())
    }

    fn turn(&mut self, events: &mut mio::Events) -> io::Result<()> {
        let began = Instant::now();
        match self.poll.poll(events, Some(Duration::ZERO)) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
            _ => events.iter().for_each(|event| self.wake_at[event.token().0] = Some(began)),
        }
        for index in 0..self.bots.len() {
            if self.wake_at[index].is_some_and(|at| at <= began) {
                self.update(index)?;
            }
        }
        thread::sleep(TURN.saturating_sub(began.elapsed()));
        Ok(())
    }

    fn update(&mut self, index: usize) -> io::Result<()> {
        let (bot, now) = (&mut self.bots[index], Instant::now());
        let was_connected = bot.client.transport().is_some();
        for event in bot.client.update() {
            match event {
                Event::Status(
                    status @ (Status::Playing | Status::Queued(_) | Status::Closed(_)),
                ) => {
                    bot.confirmed_at =
                        bot.confirmed_at.or((status == Status::Playing).then_some(now));
                    self.joining -= usize::from(std::mem::take(&mut bot.joining));
                }
                Event::Answered { outcome: Ok(_), .. } => self.report.actions_accepted += 1,
                Event::Answered { .. } => self.report.actions_refused += 1,
                _ => {}
            }
        }
        if bot.joining && now - bot.began > LONGEST_JOIN {
            bot.client.close();
            (bot.joining, bot.gave_up, self.joining) = (false, true, self.joining - 1);
        }
        bot.decide(now, (now - self.started).as_secs_f64());
        let (session, clock) = bot.client.session_mut();
        if let Some(Err(fault)) = bot.brain.as_mut().map(|brain| brain.think(session, clock))
            && self.report.first_fault.is_none()
        {
            eprintln!(
                "error in a bot: {}",
                self.report.first_fault.insert(self.plan.explain(&fault))
            );
        }
        let stats = bot.client.stats();
        if std::mem::replace(&mut bot.confirmations, stats.confirmations) != stats.confirmations {
            let stall = now - bot.confirmed_at.replace(now).unwrap_or(now);
            self.report.longest_stall_ms =
                self.report.longest_stall_ms.max(stall.as_secs_f64() * 1000.0);
            if self.measuring {
                self.latencies_ms.add(stats.input_to_ack.as_secs_f64() * 1000.0);
            }
        }
        self.wake_at[index] = bot.client.next_update_at();
        if !was_connected { self.watch_socket(index) } else { Ok(()) }
    }

    #[cfg(unix)]
    fn watch_socket(&self, index: usize) -> io::Result<()> {
        let Some(socket) = self.bots[index].client.socket() else { return Ok(()) };
        self.poll.registry().register(
            &mut mio::unix::SourceFd(&socket),
            mio::Token(index),
            mio::Interest::READABLE,
        )
    }

    /// Here a bot reads its socket only when it next has something to send.
    #[cfg(not(unix))]
    fn watch_socket(&self, _index: usize) -> io::Result<()> {
        Ok(())
    }

    fn bytes_received(&self) -> u64 {
        self.bots.iter().map(|bot| bot.client.stats().bytes_received).sum()
    }

    fn finish(self, measured: Duration, bytes_before: u64, visible_mean: f64) -> Report {
        let clients = || self.clients();
        let connected = clients().filter(|client| client.avatar().is_some()).count();
        let stalls = self
            .bots
            .iter()
            .filter_map(|bot| Some(bot.confirmed_at?.elapsed().as_secs_f64() * 1000.0));
        let failure = |client: &Client| match client.status() {
            Status::Closed(closed) => Some(closed.detail.clone()),
            Status::Queued(_) => Some("the world is full".into()),
            _ => None,
        };
        let thrown_out = clients()
            .filter(|client| client.avatar().is_some() && failure(client).is_some())
            .count();
        let client_seconds = connected.max(1) as f64 * measured.as_secs_f64();
        Report {
            connected,
            failed: self.plan.count - connected,
            disconnects: clients().map(|client| client.stats().disconnects).sum::<u64>()
                + thrown_out as u64,
            visible_mean,
            bytes_per_client_per_s: (self.bytes_received() - bytes_before) as f64 / client_seconds,
            input_to_ack_ms_p50: self.latencies_ms.at(0.5),
            input_to_ack_ms_p99: self.latencies_ms.at(0.99),
            longest_stall_ms: stalls.fold(self.report.longest_stall_ms, f64::max),
            corrections: clients().map(|client| client.stats().corrections).sum(),
            seconds: measured.as_secs_f64(),
            first_failure: self.bots.iter().find_map(|bot| {
                if bot.gave_up {
                    Some("the server did not answer".into())
                } else {
                    failure(&bot.client)
                }
            }),
            playing_at_end: clients().filter(|client| *client.status() == Status::Playing).count(),
            ..self.report.clone()
        }
    }
}

impl Bot {
    /// Decides once for each input, just after the last was sent.
    fn decide(&mut self, now: Instant, clock_s: f64) {
        let sent = self.client.stats().bytes_sent;
        let Some(tick_rate) = self.client.session().world().map(|world| world.tick_rate) else {
            return;
        };
        if std::mem::replace(&mut self.bytes_sent, sent) == sent || now < self.next_decision {
            return;
        }
        self.next_decision = now + Duration::from_millis(500) / u32::from(tick_rate);
        let Some((controls, speaks)) = self.mind.decide(self.client.session(), clock_s) else {
            return;
        };
        self.client.set_controls(controls);
        if speaks {
            // A world without this channel has quiet bots.
            let fields = [("channel", "nearby"), ("text", "Hello!"), ("player", "")];
            let _ =
                self.client.act("chat.say", &fields.map(|(name, text)| (name, Value::from(text))));
        }
    }
}
