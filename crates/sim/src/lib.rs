//! The sim: it owns entities, steps them on a fixed tick, and publishes each changed cell once.
//!
//! Internal to Throng: nothing here is stable API but what the `throng` crate passes on from
//! [`game`]. It does no I/O, reads no clock but a stopwatch that it is lent, and never learns what any
//! one client has been sent. A tick is [`Sim::advance`], the game's handlers, and [`Sim::publish`].

mod attachment;
mod attention;
mod border;
mod cells;
mod checks;
mod components;
mod config;
mod driver;
mod entities;
mod fingerprint;
pub mod game;
mod ground;
mod id_map;
mod index;
mod notebook;
mod outlets;
mod physics;
mod players;
mod publish;
mod reload;
mod requests;
mod rewind;
mod seats;
mod sight;
mod snapshot;
mod spawning;
mod stopwatch;
mod tiers;
mod walking;

use std::{collections::VecDeque, sync::Arc};

use throng_space::{Motor, Scene, Vec3};
use throng_wire::{
    EntityId, InputId, Malformed, Tick,
    bus::{BatchReader, ToSim},
    chart::{GatewayId, Peer},
    frame::Phase,
    look::Piece,
    packed,
    world::WorldInfo,
};

use self::{
    attention::Attention, border::Border, entities::Entities, fingerprint::Fingerprinting,
    index::Index, outlets::Outlets, physics::Physics, players::Players, publish::Publisher,
    reload::Traits, spawning::SpawnPoints, walking::Walkers,
};
pub use self::{
    checks::{Checks, Finding},
    config::{Config, Policy},
    entities::EntityError,
    fingerprint::{Difference, Fingerprint},
    notebook::{Notebook, Sighting},
    players::{Admission, Arrival},
    stopwatch::{Laps, Spent, Stopwatch, System},
    tiers::ErrorBound,
};

/// Something that a game's rules may answer.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Event {
    /// The player is gone for good. The avatar is the game's to despawn.
    Left {
        avatar: EntityId,
    },
    Pressed {
        avatar: EntityId,
        input: InputId,
        down: bool,
    },
    Struck {
        entity: EntityId,
        other: Option<EntityId>,
        at: Vec3,
        normal: Vec3,
    },
    Walked {
        entity: EntityId,
        has_arrived: bool,
    },
    Entered {
        trigger: EntityId,
        other: EntityId,
    },
    Exited {
        trigger: EntityId,
        other: EntityId,
    },
}

pub struct Sim {
    config: Config,
    scenery: Arc<[Piece]>,
    /// By prefab.
    traits: Vec<Traits>,
    tick: Tick,
    motor: Motor,
    entities: Entities,
    index: Index,
    physics: Physics,
    walkers: Walkers,
    attention: Attention,
    players: Players,
    publisher: Publisher,
    outlets: Outlets,
    border: Border,
    spawn_points: SpawnPoints,
    events: VecDeque<Event>,
    /// The zones that are loaded for everyone, in a world where a party can have others.
    world_phase: Option<Phase>,
    /// Something has been hidden behind cover, so gateways need the tiles and the zones.
    uses_sight: bool,
    pub stopwatch: Stopwatch,
    pub notebook: Notebook,
    fingerprinting: Fingerprinting,
}

impl Sim {
    fn new(config: Config) -> Sim {
        Sim {
            scenery: Arc::default(),
            traits: Vec::new(),
            tick: config.first_tick + config.ticks as i32,
            motor: Motor::new(config.world.clone(), Scene::new(config.terrain.clone(), &[])),
            entities: Entities::new(config.first_id),
            index: Index::default(),
            physics: Physics::default(),
            walkers: Walkers::default(),
            attention: Attention::default(),
            players: Players::default(),
            publisher: Publisher::new(&config),
            outlets: Outlets::new(config.world.tick_rate),
            border: Border::new(&config),
            spawn_points: SpawnPoints::new(&config.terrain, config.spawn_radius_m),
            events: VecDeque::new(),
            world_phase: None,
            uses_sight: false,
            stopwatch: Stopwatch::default(),
            notebook: Notebook::default(),
            fingerprinting: Fingerprinting::default(),
            config,
        }
    }

    pub fn handle_bus(&mut self, from: GatewayId, message: &[u8]) -> Result<(), Malformed> {
        if self.border.chart().is_gone(Peer::Gateway(from)) {
            return Ok(());
        }
        self.outlets.introduce(from);
        let mut batch = BatchReader::new(message)?;
        while let Some(entry) = batch.next_entry()? {
            match entry {
                ToSim::Input(connection, tick, input) => {
                    self.handle_input((from, connection), tick, input)
                }
                ToSim::Control(connection, bytes) => self.handle_control((from, connection), bytes),
                ToSim::Dropped(connection) => self.handle_drop((from, connection)),
                ToSim::Reclaim(connection, bytes) => {
                    self.handle_reclaim((from, connection), packed::unpack(bytes)?)
                }
                ToSim::Watch(cell) => {
                    self.outlets.introduce(from).watched.insert(cell);
                    self.publisher.cells.watch(cell, from);
                }
                ToSim::Unwatch(cell) => {
                    self.outlets.introduce(from).watched.remove(&cell);
                    self.publisher.cells.unwatch(cell, from);
                }
            }
        }
        Ok(())
    }

    /// Starts the next tick: notes where the last one left things, and moves everything that moves.
    pub fn advance(&mut self) {
        self.entities.changes.settle();
        self.pay_attention();
        self.refresh_index();
        self.lap(System::Index);
        self.tick = self.tick + 1;
        self.review_players();
        self.lap(System::Players);
        self.drive_avatars();
        self.lap(System::Avatars);
        self.step_physics();
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Ends the tick: tells each gateway what changed in the cells that it watches.
    pub fn publish(&mut self) {
        self.carry_attached();
        self.lap(System::Publishing);
        self.leave_fingerprint();
        self.lap(System::Watching);
        let written = self.border.is_shared.then(|| self.entities.changes.written());
        self.encode_changed_components();
        self.outlets.begin_tick(self.tick);
        self.publisher.publish(self.tick, &mut self.entities, &mut self.outlets);
        self.publish_viewpoints();
        self.outlets.end_tick();
        self.lap(System::Publishing);
        if let Some(written) = written {
            self.share(written);
            self.tend_border();
        }
        self.bury_the_dead();
        self.lap(System::Borders);
    }

    pub fn poll_bus(&mut self) -> Option<(GatewayId, Vec<u8>)> {
        self.outlets.poll()
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn world(&self) -> &WorldInfo {
        &self.config.world
    }

    pub fn scene(&self) -> &Scene {
        &self.motor.scene
    }

    fn ticks_per_s(&self) -> u64 {
        self.config.world.tick_rate.into()
    }

    fn tick_s(&self) -> f64 {
        1.0 / f64::from(self.config.world.tick_rate)
    }
}
