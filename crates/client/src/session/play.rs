//! One connection's time in the world: state packets in, input packets out.

use std::sync::Arc;

use throng_space::{Body, Motor, Pose, Reckoner, Scene, Solid, Terrain, Tiles, yaw};
use throng_wire::{
    EntityId, Malformed, Tick,
    control::Welcome,
    input::{Ack, Input, InputPacket, patience_ticks},
    look::Piece,
    packet::{Own, PacketReader},
    schema::{BodyKind, Schema},
    state::MotorState,
    world::WorldInfo,
};

use super::{
    Event, Stats,
    clock::Clock,
    land::Land,
    mirror::{Mirror, Moment},
    prediction::Prediction,
};

/// A correction up to this long is not counted as one.
const NOTICEABLE_M: f64 = 0.01;
const SEND_TIMES: usize = 256;

#[derive(Debug)]
pub struct Play {
    pub world: Arc<WorldInfo>,
    pub avatar: EntityId,
    pub mirror: Mirror,
    pub motor: Motor,
    pub clock: Clock,
    /// Ticks here count from this one, the welcome's, so they never wrap.
    pub origin: Tick,
    pub newest_tick: i32,
    /// Of every packet that was read, and of those that were understood whole.
    heard: Option<Ack>,
    ack: Option<Ack>,
    own_state: Option<MotorState>,
    pub prediction: Option<Prediction>,
    /// The first tick that this connection gave an input for.
    first_input: Option<i32>,
    confirmed_tick: i32,
    sequence: u8,
    last_sent: f64,
    packet_sent_at: [Option<f64>; SEND_TIMES],
    input_sent_at: [f64; SEND_TIMES],
}

impl Play {
    pub fn new(
        welcome: &Welcome,
        world: Arc<WorldInfo>,
        terrain: Arc<Terrain>,
        scenery: &[Piece],
    ) -> Play {
        let endless =
            world.land.as_ref().map(|land| terrain.with_tiles(Tiles::new(land.clone(), None)));
        let terrain = endless.map_or(terrain, Arc::new);
        let reckoner =
            Reckoner::new(world.tick_rate, world.motor.gravity_m_per_s2, terrain.clone());
        Play {
            avatar: welcome.avatar,
            mirror: Mirror::new(world.clone(), welcome.avatar, reckoner),
            motor: Motor::new(world.clone(), Scene::new(terrain, scenery)),
            clock: Clock::new(world.tick_rate),
            world,
            origin: welcome.tick,
            newest_tick: 0,
            heard: None,
            ack: None,
            own_state: None,
            prediction: None,
            first_input: None,
            confirmed_tick: 0,
            sequence: 0,
            last_sent: f64::NEG_INFINITY,
            packet_sent_at: [None; SEND_TIMES],
            input_sent_at: [0.0; SEND_TIMES],
        }
    }

    pub fn reload(&mut self, world: Arc<WorldInfo>, scenery: &[Piece]) -> Result<(), Malformed> {
        let (old, new) = (&self.world.schema, &world.schema);
        if new.components.len() < old.components.len() || new.prefabs.len() < old.prefabs.len() {
            return Err(Malformed("a reloaded schema lacks ids that the last one had"));
        }
        let mut scene = self.motor.scene.with_scenery(scenery);
        if let Some(land) = world.land.clone().filter(|_| world.land != self.world.land) {
            scene.change_tiles(|tiles| *tiles = tiles.under(&Tiles::new(land, None)));
        }
        self.motor = Motor::new(world.clone(), scene);
        self.mirror.reload(world.clone());
        self.world = world;
        self.follow_statics();
        Ok(())
    }

    pub fn follow_land(&mut self, land: &mut Land) {
        if land.apply(&mut self.motor.scene) {
            self.mirror.reckoner.set_terrain(self.motor.scene.terrain().clone());
            let statics = self.mirror.entities().filter(|it| it.recipe().body == BodyKind::Static);
            let ids: Vec<_> = statics.map(|entity| entity.id()).collect();
            self.mirror.changed_statics.extend(ids);
            self.follow_statics();
        }
    }

    /// A packet that a newer one overtook is treated as lost, so stale news never undoes fresh.
    pub fn handle_packet(
        &mut self,
        now: f64,
        bytes: &[u8],
        stats: &mut Stats,
        events: &mut Vec<Event>,
    ) -> Result<(), Malformed> {
        let mut packet = PacketReader::new(bytes, self.world.tick_rate)?;
        let header = packet.header;
        let Some(heard) = Ack::after(self.heard, header.sequence) else { return Ok(()) };
        stats.count_packet(self.heard.map_or(0, |old| heard.newest.wrapping_sub(old.newest) - 1));
        self.heard = Some(heard);
        self.newest_tick = self.newest().nearest(header.tick).since(self.origin);
        if let Some(own) = header.own {
            self.handle_own(now, own, stats, events);
        }
        let at = Moment { tick: self.newest_tick, drawn_tick: self.clock.drawn_tick(now) };
        let mut is_whole = true;
        while let Some((slot, record)) = packet.next_record()? {
            match self.mirror.apply(at, slot, record, events) {
                // It overtook a reloaded schema. It goes unacknowledged, so its news comes again.
                Err(Malformed::UNDECLARED) => {
                    is_whole = false;
                    break;
                }
                outcome => outcome?,
            }
        }
        if is_whole {
            self.ack = Ack::after(self.ack, header.sequence).or(Ack::after(None, header.sequence));
        }
        self.follow_statics();
        Ok(())
    }

    /// A static entity lies on the grid of a motion, so the motor has it exactly where the sim does.
    fn follow_statics(&mut self) {
        for id in std::mem::take(&mut self.mirror.changed_statics) {
            let entity = self.mirror.get(id).filter(|entity| {
                entity.recipe().body == BodyKind::Static
                    && entity.values(Schema::INTANGIBLE).is_none()
            });
            let collider = entity.and_then(|entity| entity.recipe().collider);
            let solid = collider.zip(self.reckoned_pose(id)).map(|(collider, pose)| {
                Solid::new(collider, pose.position, yaw::from_radians(pose.yaw))
            });
            self.motor.scene.set(id, solid);
        }
    }

    fn handle_own(&mut self, now: f64, own: Own, stats: &mut Stats, events: &mut Vec<Event>) {
        self.clock.observe_arrival(now, self.newest_tick);
        // An echo can also be of a packet from before the welcome, whose time was not kept.
        if let Some(echo) = own.echo
            && let Some(sent) = self.packet_sent_at[usize::from(echo.sequence)]
        {
            let deadline = sent + f64::from(echo.early_ms) / 1000.0;
            self.clock.observe_deadline(now, self.newest_tick, deadline, stats.loss > 0.01);
            stats.count_round_trip(now - deadline);
        }
        if let Some((old, new)) = self.own_state.zip(own.state)
            && old.gait.turns != new.gait.turns
        {
            events.push(Event::Turned(yaw::to_radians(new.gait.heading)));
        }
        self.own_state = own.state.or(self.own_state);
        let Some(state) = &self.own_state else { return };
        let tick = self.newest_tick - i32::from(own.progress.lag_ticks);
        let truth = Body::from_state(state, 0, self.motor.terrain());
        let prediction = self.prediction.get_or_insert_with(|| Prediction::new(truth, tick));
        let input_tick = self.clock.input_tick(now).unwrap_or(0.0);
        let moved_m = prediction.reconcile(&self.motor, input_tick, tick, truth);
        let Some(first_input) = self.first_input else { return };
        if moved_m > NOTICEABLE_M {
            stats.count_correction(moved_m);
        }
        if !own.progress.idle && tick >= first_input && tick > self.confirmed_tick {
            // After a wait the sim steps several inputs at once; the oldest waited longest.
            let oldest = (self.confirmed_tick + 1).max(tick - patience_ticks(self.world.tick_rate));
            let sent = self.input_sent_at[oldest.max(first_input) as usize % SEND_TIMES];
            stats.count_confirmation(now - sent);
        }
        self.confirmed_tick = self.confirmed_tick.max(tick);
    }

    /// When [`Play::poll_packet`] next has something to send.
    pub fn next_packet_at(&self, now: f64) -> f64 {
        let tick_s = self.clock.tick_s();
        match (&self.prediction, self.clock.input_tick(now)) {
            (Some(prediction), Some(input_tick)) => {
                let due = now + (f64::from(prediction.tick() + 1) - input_tick) * tick_s;
                due.min(self.last_sent + 2.0 * tick_s)
            }
            _ => self.last_sent + tick_s,
        }
    }

    /// Steps the avatar for every tick that has come due, and says whether there was one.
    pub fn sample(&mut self, now: f64, input: Option<Input>) -> bool {
        let input = input.unwrap_or_else(|| self.resting_input());
        let (Some(prediction), Some(input_tick)) =
            (&mut self.prediction, self.clock.input_tick(now))
        else {
            return false;
        };
        let due = input_tick.floor() as i32;
        if due <= prediction.tick() {
            return false;
        }
        // The server no longer waits for older inputs, so a long pause is never replayed.
        if self.first_input.is_none()
            || due - prediction.tick() > patience_ticks(self.world.tick_rate)
        {
            prediction.skip_to(due - 1);
            self.first_input = Some(due);
        }
        while prediction.tick() < due {
            // The server may have the ground already, and would walk the avatar on unseen.
            let still = Input {
                forward: 0,
                right: 0,
                buttons: input.buttons & !(Input::JUMP | Input::DASH),
                ..input
            };
            prediction.step(
                &self.motor,
                if self.motor.scene.is_ready(prediction.body().position) { input } else { still },
            );
            self.input_sent_at[prediction.tick() as usize % SEND_TIMES] = now;
        }
        true
    }

    pub fn poll_packet(&mut self, now: f64, stepped: bool) -> Option<InputPacket> {
        // Rounding can say that a packet is due an instant before its tick is.
        let earliest = self.last_sent + self.clock.tick_s();
        if !stepped && now < self.next_packet_at(now).max(earliest) {
            return None;
        }
        self.sequence = self.sequence.wrapping_add(1);
        self.packet_sent_at[usize::from(self.sequence)] = Some(now);
        self.last_sent = now;
        let last_tick = self.origin + self.prediction.as_ref().map_or(0, Prediction::tick);
        let inputs = self.prediction.iter().flat_map(Prediction::inputs_to_send);
        Some(InputPacket::new(self.sequence, self.ack, last_tick.0 as u16, inputs))
    }

    /// Until a game sets the controls, the avatar keeps facing the way the server put it.
    pub fn resting_input(&self) -> Input {
        let yaw = self.reckoned_pose(self.avatar).map_or(0, |pose| yaw::from_radians(pose.yaw));
        Input { yaw, ..Input::default() }
    }

    pub fn newest(&self) -> Tick {
        self.origin + self.newest_tick
    }

    pub fn predicted_body(&self) -> Option<&Body> {
        self.prediction.as_ref().map(Prediction::body)
    }

    pub fn reckoned_pose(&self, id: EntityId) -> Option<Pose> {
        Some(self.mirror.get(id)?.track.reckoned(&self.mirror.reckoner, self.newest_tick.into()))
    }
}
