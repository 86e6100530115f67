//! A player in the lab: a real session, with a clock and a link of its own.

use std::time::Duration;

use fastrand::Rng;
use throng_client::{
    Event,
    internal::{Loaded, Need, Session},
};
use throng_script::Brain;
use throng_sim::game::Fault;
use throng_wire::{ConnectionId, EntityId};

use crate::{
    Disk,
    bots::{Behaviour, Mind},
    network::{Cargo, Link, Pipe},
};

const RECONNECT_AFTER: Duration = Duration::from_millis(250);

/// One connection.
pub(crate) struct Line {
    pub gateway: usize,
    pub id: ConnectionId,
    pub up: Pipe,
    pub down: Pipe,
    /// Its gateway has died.
    pub is_dead: bool,
}

pub struct Player {
    pub(crate) name: String,
    pub session: Session,
    pub link: Link,
    /// The one that it always connects to, if not any.
    pub gateway: Option<usize>,
    /// How many seconds its clock counts for each of the server's.
    pub clock_rate: f64,
    /// It does nothing between frames.
    pub frame: Duration,
    /// It does nothing at all until then.
    pub frozen_until: Duration,
    /// While set, its gateway is told that it has stopped reading.
    pub congested: bool,
    /// All that its session has reported.
    pub events: Vec<Event>,
    /// How much content it has fetched, and what is on its way, with when that will have come.
    pub content_bytes: u64,
    download: Option<(Duration, Need, Option<Loaded>)>,
    pub(crate) mind: Option<Mind>,
    /// A behaviour in Luau.
    pub brain: Option<Brain>,
    pub(crate) line: Option<Line>,
    pub(crate) connect_at: Duration,
    clock: Duration,
    next_frame: Duration,
}

impl Player {
    pub(crate) fn new(name: &str, token: Option<String>, link: Link, clock: Duration) -> Player {
        Player {
            name: name.into(),
            session: Session::new(name, token),
            link,
            gateway: None,
            clock_rate: 1.0,
            frame: Duration::ZERO,
            frozen_until: Duration::ZERO,
            congested: false,
            events: Vec::new(),
            content_bytes: 0,
            download: None,
            mind: None,
            brain: None,
            line: None,
            connect_at: Duration::ZERO,
            clock,
            next_frame: Duration::ZERO,
        }
    }

    /// The time by its own clock.
    pub fn clock(&self) -> Duration {
        self.clock
    }

    /// The gateway that it is connected to.
    pub fn connected_to(&self) -> Option<usize> {
        self.line.as_ref().map(|line| line.gateway)
    }

    pub fn sees(&self, entity: EntityId) -> bool {
        self.session.entity(entity).is_some()
    }

    /// Lets a bot's mind, one for each `number`, work the controls, or with `None` stops it.
    pub fn set_behaviour(&mut self, behaviour: Option<Behaviour>, number: usize) {
        self.mind = behaviour.map(|behaviour| Mind::new(behaviour, number));
    }

    /// Ends the connection at the player's end, and returns it.
    pub(crate) fn hang_up(&mut self, now: Duration) -> Option<Line> {
        self.session.lose();
        self.connect_at = now + RECONNECT_AFTER;
        self.line.take()
    }

    /// Moves its clock on, and says whether it runs now.
    pub(crate) fn wake(&mut self, now: Duration, step: Duration) -> bool {
        self.clock += step.mul_f64(self.clock_rate);
        let runs = now >= self.next_frame && now >= self.frozen_until;
        if runs {
            self.next_frame = now + self.frame;
        }
        runs
    }

    /// It fetches one file at a time, and each takes a round trip, which is worse than any browser does.
    pub(crate) fn download(&mut self, now: Duration, disk: &mut Disk) {
        loop {
            if let Some(need) = self.download.is_none().then(|| self.session.poll_need()).flatten()
            {
                let mut until = now;
                let loaded = need.load(|blob| {
                    let seconds = self
                        .link
                        .megabits_per_s
                        .map_or(0.0, |rate| f64::from(blob.bytes) * 8e-6 / rate);
                    until += self.link.round_trip + Duration::from_secs_f64(seconds);
                    self.content_bytes += u64::from(blob.bytes);
                    disk.blob(blob.hash)
                });
                self.download = Some((
                    if loaded.is_ok() { until } else { now + RECONNECT_AFTER },
                    need,
                    loaded.ok(),
                ));
            }
            let Some((_, need, loaded)) = self.download.take_if(|(until, ..)| now >= *until) else {
                return;
            };
            self.session.handle_loaded(&need, loaded);
        }
    }

    pub(crate) fn think(&mut self) -> Result<(), Fault> {
        self.brain.as_mut().map_or(Ok(()), |brain| brain.think(&mut self.session, self.clock))
    }

    /// Reads and writes its line, and says whether that should stay open.
    pub(crate) fn exchange(&mut self, now: Duration, rng: &mut Rng) -> bool {
        let Some(line) = &mut self.line else { return true };
        let mut open = true;
        while let Some(cargo) = line.down.receive(now) {
            match cargo {
                Cargo::Bytes(channel, bytes) => self.session.handle(self.clock, channel, &bytes),
                Cargo::End => open = false,
            }
        }
        if self.session.next_poll_at(self.clock) <= self.clock {
            if let Some((controls, _)) =
                self.mind.as_mut().and_then(|mind| mind.decide(&self.session, now.as_secs_f64()))
            {
                self.session.set_controls(controls);
            }
            while let Some((channel, bytes)) = self.session.poll(self.clock) {
                line.up.send(now, &self.link, rng, Cargo::Bytes(channel, bytes.to_vec()));
            }
        }
        self.events.extend(self.session.take_events());
        open && self.session.wants_connection(self.clock)
    }
}
