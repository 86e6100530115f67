//! All that a sim is told when it is made.

use std::sync::Arc;

use throng_space::Terrain;
use throng_wire::{
    EntityId, Tick,
    chart::{Berth, Chart},
    world::WorldInfo,
};

use crate::{Admission, ErrorBound, game};

#[derive(Clone, Debug)]
pub struct Config {
    /// The game's rules fill in its schema.
    pub world: Arc<WorldInfo>,
    pub terrain: Arc<Terrain>,
    pub bound: ErrorBound,
    pub admission: Admission,
    pub view_m: u16,
    /// How far a handler can read, and a ray or a shot can go.
    pub reach_m: f64,
    /// How far back a shooter's screen is believed.
    pub max_rewind_s: f64,
    /// Avatars appear within this distance of the centre or, if unset, anywhere.
    pub spawn_radius_m: Option<f64>,
    /// Of all that handlers draw at random.
    pub seed: u64,
    /// The tick that the count begins at, and how many have gone by before this sim starts.
    pub first_tick: Tick,
    pub ticks: u64,
    pub berth: Berth,
    pub chart: Arc<Chart>,
    /// What the editions of the scripts before this one left, from [`game::Game::lineage`].
    pub lineage: Option<Arc<str>>,
    /// Ids count up from here.
    pub first_id: EntityId,
    /// Sessions' tokens and guests' logins are derived from this.
    pub secret: [u8; 32],
    /// When it starts, in milliseconds since 1970.
    pub now_ms: i64,
    pub policy: Policy,
}

/// What a world allows its players and its scripts.
#[derive(Clone, Debug)]
pub struct Policy {
    pub guests: bool,
    pub login_s: i64,
    pub channels: Vec<game::Channel>,
    pub nearby_m: f64,
    pub fetch_hosts: Vec<String>,
    /// How many of the newest are kept.
    pub ledger_entries: u32,
    /// How many may be open at once.
    pub instances: u16,
    /// The `Component.field` whose fall to zero is a death, unless that is to be guessed.
    pub health: Option<String>,
}
