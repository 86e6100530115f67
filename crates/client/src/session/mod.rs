//! The client as a state machine: time and bytes go in, bytes and events come out.
//!
//! A session outlives its connections. Its shell calls `open` for each, and `lose` when one ends.

mod acting;
mod actions;
mod clock;
mod entity;
mod event;
mod fade;
mod land;
mod mirror;
mod need;
mod picture;
mod play;
mod prediction;
mod purse;
mod stats;
mod track;

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use throng_space::{Body, Pose, Scene, Terrain, yaw};
use throng_wire::{
    EntityId, InputId, Malformed, Tick,
    bits::BitWriter,
    control::{ClientControl, CloseReason, Closed, Gateways, Hello, ServerControl, View, Welcome},
    input::{Input, InputPacket},
    look::Piece,
    schema,
    stream::Channel,
    world::WorldInfo,
};

use self::{actions::Actions, land::Land, play::Play};
pub use self::{
    actions::{ActError, Ticket},
    entity::Entity,
    event::{Event, Status},
    need::{Loaded, Need},
    picture::{Hit, Picture},
    stats::Stats,
};
use crate::Controls;

/// A connection on which nothing has come for this long is given up.
const SILENCE_S: f64 = 5.0;
/// The same where there are other gateways to go to. A player is sent something about twice a second.
const FAILOVER_SILENCE_S: f64 = 2.0;
const WAITING_PACKET_INTERVAL_S: f64 = 1.0;
/// A receipt only lets the server forget what it has sent, so there is no hurry.
const MESSAGES_PER_RECEIPT: u64 = 16;

#[derive(Debug)]
pub struct Session {
    hello: Hello,
    status: Status,
    /// Present while a connection is open.
    terrain: Option<Arc<Terrain>>,
    /// Stays through a reconnection, so that there is something to draw.
    play: Option<Play>,
    input: Option<Input>,
    /// The world's own buttons that are down.
    held: u16,
    /// Buttons that have been down since the last tick.
    pressed: u16,
    actions: Actions,
    /// What this connection has been told ahead of its welcome.
    announced: Option<Arc<WorldInfo>>,
    scenery: Arc<[Piece]>,
    land: Land,
    fault: Option<String>,
    views: BTreeMap<String, Arc<serde_json::Value>>,
    gateways: Gateways,
    receipted: u64,
    controls_out: VecDeque<Vec<u8>>,
    packet_out: BitWriter,
    last_heard: f64,
    last_waiting_packet: f64,
    events: Vec<Event>,
    stats: Stats,
}

impl Session {
    /// With a `token`, the first connection resumes the session that it names.
    pub fn new(name: &str, token: Option<String>) -> Session {
        Session {
            hello: Hello { name: name.into(), token, ..Hello::default() },
            status: Status::Connecting,
            terrain: None,
            play: None,
            input: None,
            held: 0,
            pressed: 0,
            actions: Actions::default(),
            announced: None,
            scenery: Arc::default(),
            land: Land::default(),
            fault: None,
            views: BTreeMap::new(),
            gateways: Gateways::default(),
            receipted: 0,
            controls_out: VecDeque::new(),
            packet_out: BitWriter::default(),
            last_heard: 0.0,
            last_waiting_packet: 0.0,
            events: Vec::new(),
            stats: Stats::default(),
        }
    }

    /// A connection has opened to a world with this terrain.
    pub fn open(&mut self, now: Duration, terrain: Arc<Terrain>) {
        (self.terrain, self.announced) = (Some(terrain), None);
        self.last_heard = now.as_secs_f64();
        self.last_waiting_packet = self.last_heard;
        self.controls_out = [ClientControl::Hello(self.hello.clone()).encode()].into();
        self.hello.attempt = self.hello.attempt.saturating_add(1);
    }

    /// The connection has ended.
    pub fn lose(&mut self) {
        if self.terrain.take().is_some() && !matches!(self.status, Status::Closed(_)) {
            self.stats.disconnects +=
                u64::from(self.status == Status::Playing && self.gateways.nearer.is_none());
            self.set_status(if self.play.is_some() {
                Status::Reconnecting
            } else {
                Status::Connecting
            });
        }
    }

    /// What it has been told of the world's other gateways since this was last asked.
    pub fn take_gateways(&mut self) -> Gateways {
        std::mem::take(&mut self.gateways)
    }

    /// Stops for good, with a goodbye if there is a connection to say it on.
    pub fn close(&mut self, closed: Closed) {
        if !matches!(self.status, Status::Closed(_)) {
            self.controls_out.push_back(ClientControl::Goodbye.encode());
            self.set_status(Status::Closed(closed));
        }
    }

    /// Whether the shell should keep its connection.
    pub fn wants_connection(&self, now: Duration) -> bool {
        let most_s = if self.gateways.others.is_empty() { SILENCE_S } else { FAILOVER_SILENCE_S };
        let heard = now.as_secs_f64() - self.last_heard < most_s;
        self.terrain.is_some() && heard && !matches!(self.status, Status::Closed(_))
    }

    pub fn handle(&mut self, now: Duration, channel: Channel, bytes: &[u8]) {
        if self.terrain.is_none() || matches!(self.status, Status::Closed(_)) {
            return;
        }
        self.last_heard = now.as_secs_f64();
        self.stats.bytes_received += bytes.len() as u64;
        let outcome = match (channel, &mut self.play) {
            (Channel::Control, _) => self.handle_control(bytes),
            (Channel::Packet, Some(play)) if self.status == Status::Playing => {
                let before = self.events.len();
                let outcome =
                    play.handle_packet(self.last_heard, bytes, &mut self.stats, &mut self.events);
                if let Some(Event::Turned(yaw)) = self.events.get(before) {
                    let yaw = yaw::from_radians(*yaw);
                    self.input = Some(Input { yaw, ..self.input.unwrap_or_default() });
                }
                outcome
            }
            // It overtook the welcome. It goes unacknowledged, so its news comes again.
            (Channel::Packet, _) => Ok(()),
        };
        if let Err(malformed) = outcome {
            self.close(malformed.into());
        }
    }

    fn handle_control(&mut self, bytes: &[u8]) -> Result<(), Malformed> {
        match ServerControl::decode(bytes)? {
            Some(ServerControl::Welcome(welcome)) => self.handle_welcome(welcome)?,
            Some(ServerControl::Queued(place)) => self.set_status(Status::Queued(place)),
            Some(ServerControl::Scenery(scenery)) => self.scenery = scenery,
            Some(ServerControl::World(world)) => match &mut self.play {
                Some(play) if self.status == Status::Playing => {
                    let inputs = schema::current(&world.schema.inputs);
                    self.held &= inputs.map(|(id, _)| Input::button(InputId(id))).sum::<u16>();
                    self.land.reload(&world);
                    play.reload(world, &self.scenery)?;
                    self.events.push(Event::Reloaded);
                }
                _ => self.announced = Some(world),
            },
            Some(ServerControl::Fault(fault)) if fault != self.fault => {
                self.fault.clone_from(&fault);
                self.events.push(Event::Fault(fault));
            }
            Some(ServerControl::Event(event, source, value)) => {
                let world = self.world().ok_or(Malformed("an event came before the welcome"))?;
                self.events.push(Event::emitted(world, event, source, value)?);
                self.hello.received += 1;
            }
            Some(ServerControl::Outcome(number, outcome)) => {
                self.hello.received += 1;
                self.handle_outcome(number, outcome)?;
            }
            Some(ServerControl::View(View { name, value })) => {
                match value.is_null() {
                    true => self.views.remove(&name),
                    false => self.views.insert(name.clone(), value.into()),
                };
                self.events.push(Event::View(name));
            }
            Some(ServerControl::Closed(closed)) => match closed.reason {
                CloseReason::Timeout | CloseReason::Stopping => self.lose(),
                _ => self.set_status(Status::Closed(closed)),
            },
            Some(ServerControl::Gateways(gateways)) => {
                self.gateways = gateways;
                if self.gateways.nearer.is_some() {
                    self.lose();
                }
            }
            Some(ServerControl::Stream(stream)) => {
                let play = self.play.as_mut().ok_or(Malformed("land came before the welcome"))?;
                self.land.take_in(stream, &play.world);
                play.follow_land(&mut self.land);
            }
            Some(ServerControl::Fault(_) | ServerControl::Paused) | None => {}
        }
        Ok(())
    }

    fn handle_welcome(&mut self, welcome: Welcome) -> Result<(), Malformed> {
        let world = self.announced.take().ok_or(Malformed("the welcome came before the world"))?;
        let Some(terrain) = self
            .terrain
            .clone()
            .filter(|ours| world.land.is_some() || ours.hash() == world.terrain)
        else {
            // The server restarted with other terrain between the download and now.
            self.lose();
            return Ok(());
        };
        if let Some(old) = self.play.take() {
            self.events.extend(old.mirror.entities().map(|entity| Event::Exited(entity.id())));
            if self.hello.token.as_ref() != Some(&welcome.token) {
                self.abandon_actions();
            }
        }
        self.actions.outbox.resume(welcome.received);
        self.controls_out.extend(self.actions.outbox.waiting().map(<[u8]>::to_vec));
        // A server that has started again may have another world altogether.
        if self.hello.token.as_ref() != Some(&welcome.token) {
            self.land.clear();
        }
        self.land.start_over();
        self.land.reload(&world);
        self.play
            .insert(Play::new(&welcome, world, terrain, &self.scenery))
            .follow_land(&mut self.land);
        (self.hello.received, self.receipted) = (welcome.sent, welcome.sent);
        self.hello.token = Some(welcome.token);
        self.hello.login = welcome.login.or(self.hello.login.take());
        self.events.extend(std::mem::take(&mut self.views).into_keys().map(Event::View));
        self.set_status(Status::Playing);
        Ok(())
    }

    fn abandon_actions(&mut self) {
        let unanswered = self.actions.abandon();
        self.give_up(unanswered);
    }

    /// The next thing to send. Call it until it gives nothing.
    pub fn poll(&mut self, now: Duration) -> Option<(Channel, &[u8])> {
        self.terrain.as_ref()?;
        self.packet_out.clear();
        let channel = match self.controls_out.pop_front() {
            Some(control) => {
                self.packet_out.put_raw(&control);
                Channel::Control
            }
            None => {
                self.poll_packet(now.as_secs_f64())?.write(&mut self.packet_out);
                if self.status == Status::Playing {
                    self.actions.write_repeats(&mut self.packet_out);
                }
                Channel::Packet
            }
        };
        self.stats.bytes_sent += self.packet_out.as_bytes().len() as u64;
        Some((channel, self.packet_out.as_bytes()))
    }

    fn poll_packet(&mut self, now: f64) -> Option<InputPacket> {
        let input = self.current_input();
        let Some(play) = self.play.as_mut().filter(|_| self.status == Status::Playing) else {
            // An empty packet tells the server that a waiting client is still there.
            let due = now >= self.last_waiting_packet + WAITING_PACKET_INTERVAL_S;
            self.last_waiting_packet = if due { now } else { return None };
            return Some(InputPacket::default());
        };
        let stepped = play.sample(now, input);
        self.pressed = if stepped { 0 } else { self.pressed };
        let packet = play.poll_packet(now, stepped)?;
        if self.hello.received - self.receipted >= MESSAGES_PER_RECEIPT {
            self.receipted = self.hello.received;
            self.controls_out.push_back(ClientControl::Receipt(self.receipted).encode());
        }
        Some(packet)
    }

    /// When [`Session::poll`] next has something to send, if nothing happens first.
    pub fn next_poll_at(&self, now: Duration) -> Duration {
        let at = match &self.play {
            _ if !self.controls_out.is_empty() => 0.0,
            Some(play) if self.status == Status::Playing => play.next_packet_at(now.as_secs_f64()),
            _ => self.last_waiting_packet + WAITING_PACKET_INTERVAL_S,
        };
        Duration::from_secs_f64(at.max(0.0)).max(now)
    }

    pub fn set_controls(&mut self, controls: Controls) {
        self.pressed |=
            self.input.insert(controls.to_input()).buttons & (Input::JUMP | Input::DASH);
    }

    /// Returns whether the world has an input of this name.
    pub fn set_input(&mut self, name: &str, down: bool) -> bool {
        let found = self.world().and_then(|world| schema::find(&world.schema.inputs, name));
        let bit = found.map_or(0, |(id, _)| Input::button(InputId(id)));
        self.held = if down { self.held | bit } else { self.held & !bit };
        self.pressed |= self.held & bit;
        bit != 0
    }

    fn current_input(&self) -> Option<Input> {
        let input = self.input.or_else(|| Some(self.play.as_ref()?.resting_input()))?;
        Some(Input { buttons: input.buttons | self.held | self.pressed, ..input })
    }

    fn set_status(&mut self, status: Status) {
        if self.status != status {
            if matches!(status, Status::Closed(_)) {
                self.abandon_actions();
            }
            self.events.push(Event::Status(status.clone()));
            self.status = status;
        }
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    pub fn token(&self) -> Option<&str> {
        self.hello.token.as_deref()
    }

    pub fn login(&self) -> Option<&str> {
        self.hello.login.as_deref()
    }

    /// For its later connections.
    pub fn set_login(&mut self, login: Option<String>) {
        self.hello.login = login;
    }

    /// Of telemetry, from the next hello.
    pub fn opt_out(&mut self) {
        self.hello.telemetry = Some(false);
    }

    pub fn view(&self, name: &str) -> Option<&serde_json::Value> {
        self.shared_view(name).map(|it| &**it)
    }

    /// It is the same allocation until the view changes.
    pub fn shared_view(&self, name: &str) -> Option<&Arc<serde_json::Value>> {
        self.views.get(name)
    }

    pub fn world(&self) -> Option<&WorldInfo> {
        self.play.as_ref().map(|play| &*play.world)
    }

    pub fn terrain(&self) -> Option<&Terrain> {
        self.scene().map(|scene| &**scene.terrain())
    }

    pub fn scene(&self) -> Option<&Scene> {
        self.play.as_ref().map(|play| &play.motor.scene)
    }

    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    pub fn avatar(&self) -> Option<EntityId> {
        self.play.as_ref().map(|play| play.avatar)
    }

    pub fn entities(&self) -> impl Iterator<Item = &Entity> {
        self.play.iter().flat_map(|play| play.mirror.entities())
    }

    pub fn entity_count(&self) -> usize {
        self.play.as_ref().map_or(0, |play| play.mirror.len())
    }

    pub fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.play.as_ref()?.mirror.get(id)
    }

    /// Where to draw an entity.
    pub fn pose(&self, now: Duration, id: EntityId) -> Option<Pose> {
        self.picture(now)?.pose(id)
    }

    pub fn picture(&self, now: Duration) -> Option<Picture<'_>> {
        Some(Picture::new(self.play.as_ref()?, now.as_secs_f64(), self.current_input()))
    }

    /// The tick of the newest packet.
    pub fn newest_tick(&self) -> Option<Tick> {
        self.play.as_ref().map(Play::newest)
    }

    /// Where the mirror has an entity at the newest tick, with no smoothing.
    pub fn reckoned_pose(&self, id: EntityId) -> Option<Pose> {
        self.play.as_ref()?.reckoned_pose(id)
    }

    /// The avatar after the last input.
    pub fn predicted_body(&self) -> Option<&Body> {
        self.play.as_ref()?.predicted_body()
    }
}
