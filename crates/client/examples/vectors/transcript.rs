//! Whole sessions against the stage, over a bad network: every call, and all that came of it.

use std::{sync::Arc, time::Duration};

use fastrand::Rng;
use serde_json::{Value as Json, json};
use throng_client::{CloseReason, Closed, Event, Status, internal::Session};
use throng_space::Terrain;
use throng_wire::{control::ServerControl, stream::Channel};

use crate::{player, random, stage::Stage, text};

const STEP: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Debug)]
struct Network {
    delay_ms: u64,
    jitter_ms: u64,
    loss: f64,
}

struct Parcel {
    due: Duration,
    is_for_client: bool,
    channel: Channel,
    bytes: Vec<u8>,
}

pub fn transcripts(rng: &mut Rng) -> Json {
    let networks = [
        (20, Network { delay_ms: 1, jitter_ms: 0, loss: 0.0 }),
        (30, Network { delay_ms: 125, jitter_ms: 15, loss: 0.1 }),
        (20, Network { delay_ms: 40, jitter_ms: 90, loss: 0.25 }),
    ];
    let case = |((tick_rate, network), place_m)| {
        let terrain = random::ground(rng, place_m, tick_rate == 30);
        let mut run = Run {
            rng: rng.fork(),
            now: Duration::from_secs(3),
            session: Session::new("Ada", None),
            stage: Stage::new(rng, tick_rate, terrain.clone(), place_m),
            terrain,
            network,
            next_tick_at: Duration::ZERO,
            is_admitted: false,
            is_frozen: false,
            flying: Vec::new(),
            calls: Vec::new(),
        };
        run.play_story();
        json!({
            "name": format!("{tick_rate} Hz, {network:?}"),
            "terrain": hex::encode(run.terrain.to_bytes()),
            "hash": run.terrain.hash(),
            "calls": run.calls,
        })
    };
    networks.into_iter().zip(random::PLACES_M).map(case).collect()
}

struct Run {
    rng: Rng,
    now: Duration,
    session: Session,
    stage: Stage,
    terrain: Arc<Terrain>,
    network: Network,
    next_tick_at: Duration,
    is_admitted: bool,
    /// The client does not run, and what is sent to it waits.
    is_frozen: bool,
    flying: Vec<Parcel>,
    calls: Vec<Json>,
}

impl Run {
    fn play_story(&mut self) {
        self.open();
        for place in [2, 2, 1] {
            self.post(true, Channel::Control, ServerControl::Queued(place).encode());
            self.pass_ms(800);
        }
        self.admit("first", false);
        self.pass_ms(2000);
        self.play_ms(9000);
        self.reload(true);
        self.play_ms(4000);
        self.is_frozen = true;
        self.pass_ms(1500);
        self.is_frozen = false;
        self.play_ms(3000);
        for delay_ms in [self.network.delay_ms + 300, self.network.delay_ms] {
            self.network.delay_ms = delay_ms;
            self.play_ms(3000);
        }

        self.is_admitted = false;
        self.play_ms(6000);
        self.session.lose();
        self.log("lose", Json::Null);
        self.play_ms(500);
        self.open();
        self.admit("first", true);
        self.play_ms(3000);
        self.reload(false);
        self.play_ms(3000);

        let stopping = Closed::new(CloseReason::Stopping, "restarting");
        self.post(true, Channel::Control, ServerControl::Closed(stopping).encode());
        self.is_admitted = false;
        self.play_ms(1000);
        self.open();
        self.admit("second", false);
        self.play_ms(4000);
        self.session.close(Closed::new(CloseReason::Left, "you left"));
        self.log("close", Json::Null);
        self.pass_ms(100);
    }

    fn open(&mut self) {
        self.flying.clear();
        self.session.open(self.now, self.terrain.clone());
        self.log("open", Json::Null);
    }

    fn admit(&mut self, token: &str, resumes: bool) {
        for control in self.stage.welcome(token, resumes) {
            self.post(true, Channel::Control, control);
        }
        self.is_admitted = true;
    }

    /// The new schema is held up, so that packets which use it overtake it.
    fn reload(&mut self, edited: bool) {
        self.network.delay_ms += 700;
        for control in self.stage.reload(&mut self.rng, edited) {
            self.post(true, Channel::Control, control);
        }
        self.network.delay_ms -= 700;
    }

    /// Lets time pass with a player at the controls.
    fn play_ms(&mut self, duration_ms: u32) {
        for _ in 0..duration_ms {
            self.pass_ms(1);
            let Run { rng, session, now, stage, .. } = self;
            match rng.u32(..600) {
                0..3 => self.set_controls(),
                3 => {
                    let data = player::set_input(rng, session);
                    self.log("input", data);
                }
                4..10 => {
                    let data = player::act(rng, session, *now, &stage.world.schema);
                    self.log("act", data);
                }
                _ => {}
            }
        }
    }

    fn pass_ms(&mut self, duration_ms: u32) {
        for _ in 0..duration_ms {
            // Never a whole number of milliseconds, and the server's clock runs a little slow.
            self.now += STEP + Duration::from_nanos(self.rng.u64(..1000));
            self.deliver();
            if self.now >= self.next_tick_at {
                let tick = Duration::from_millis(1001) / self.stage.world.tick_rate.into();
                self.next_tick_at = self.next_tick_at.max(self.now - STEP) + tick;
                self.tick();
            }
            if !self.is_frozen && self.rng.u8(..6) == 0 {
                self.poll();
            }
            if !self.is_frozen && self.rng.u8(..40) == 0 {
                let data = player::look(&mut self.rng, &self.session, self.now);
                self.log("look", data);
            }
        }
    }

    fn tick(&mut self) {
        self.stage.step(&mut self.rng);
        if !self.is_admitted {
            return;
        }
        for index in 0..random::one_of(&mut self.rng, &[1, 1, 1, 2]) {
            let packet = self.stage.packet(&mut self.rng, self.now, index == 0);
            if self.rng.f64() < self.network.loss / 4.0 {
                self.post(true, Channel::Packet, packet.clone());
            }
            self.post(true, Channel::Packet, packet);
        }
        for control in self.stage.controls(&mut self.rng) {
            self.post(true, Channel::Control, control);
        }
    }

    fn post(&mut self, is_for_client: bool, channel: Channel, bytes: Vec<u8>) {
        let Network { delay_ms, jitter_ms, loss } = self.network;
        let mut due = self.now + Duration::from_millis(delay_ms + self.rng.u64(..=jitter_ms));
        if channel == Channel::Control {
            let earlier = self.flying.iter().filter(|parcel| parcel.channel == channel);
            due = earlier.map(|parcel| parcel.due).fold(due, Duration::max);
        } else if self.rng.f64() < loss {
            return;
        }
        self.flying.push(Parcel { due, is_for_client, channel, bytes });
    }

    fn deliver(&mut self) {
        let (now, is_frozen) = (self.now, self.is_frozen);
        let is_due =
            |parcel: &mut Parcel| parcel.due <= now && !(is_frozen && parcel.is_for_client);
        for parcel in Vec::from_iter(self.flying.extract_if(.., is_due)) {
            if parcel.is_for_client {
                self.session.handle(now, parcel.channel, &parcel.bytes);
                self.log("handle", json!([parcel.channel as u8, hex::encode(parcel.bytes)]));
            } else if self.is_admitted {
                self.stage.handle(now, parcel.channel, &parcel.bytes);
            }
        }
    }

    fn poll(&mut self) {
        let mut sent = Vec::new();
        while let Some((channel, bytes)) = self.session.poll(self.now) {
            let bytes = bytes.to_vec();
            sent.push(json!([channel as u8, hex::encode(&bytes)]));
            self.post(false, channel, bytes);
        }
        let next_s = self.session.next_poll_at(self.now).as_secs_f64();
        let wanted = self.session.wants_connection(self.now);
        self.log("poll", json!({ "sent": sent, "nextS": next_s, "wanted": wanted }));
    }

    fn set_controls(&mut self) {
        for controls in player::controls(&mut self.rng, &self.session, self.now) {
            let data = player::set_controls(&mut self.session, controls);
            self.log("controls", data);
        }
    }

    fn log(&mut self, call: &str, data: Json) {
        let events = Vec::from_iter(self.session.take_events().into_iter().map(event_json));
        self.calls.push(json!([text::floats([self.now.as_secs_f64()]), call, data, events]));
    }
}

fn event_json(event: Event) -> Json {
    match event {
        Event::Status(Status::Queued(place)) => {
            json!(["status", { "state": "queued", "place": place }])
        }
        Event::Status(Status::Closed(Closed { reason, detail, .. })) => {
            json!(["status", { "state": "closed", "reason": reason, "detail": detail }])
        }
        Event::Status(other) => json!(["status", { "state": format!("{other:?}").to_lowercase() }]),
        Event::Entered(id) => json!(["enter", id]),
        Event::Exited(id) => json!(["exit", id]),
        Event::Changed { entity, component, .. } => json!(["change", entity, component]),
        Event::Emitted { name, fields, source, .. } => {
            json!(["event", name, text::fields(&fields), source])
        }
        Event::Answered { ticket, outcome, .. } => {
            json!(["answer", format!("{ticket:?}"), text::outcome(&outcome)])
        }
        Event::Turned(yaw) => json!(["turn", text::floats([yaw])]),
        Event::Reloaded => json!(["reload"]),
        Event::Fault(_) => json!(["fault"]),
        other => panic!("{other:?} has no vectors"),
    }
}
