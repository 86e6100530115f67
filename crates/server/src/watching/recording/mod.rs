//! Recordings: a sim's inputs and its snapshots, as they are kept in memory and in files, and run again.
//!
//! A sim does no I/O, so all that reaches it goes through a [`Deck`]. The same calls in the same order give the same ticks.

mod cost;
mod deck;
mod file;
mod film;
mod library;
mod replay;
mod tape;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use throng_wire::{
    EntityId, Vec3,
    chart::{Berth, Chart},
};

pub use self::{
    cost::time_ticks,
    library::Recording,
    replay::{Divergence, Replay},
};
pub(crate) use self::{
    deck::{Deck, Moment},
    library::Library,
    tape::Tape,
};

/// Raise this with any change after which a sim reads a snapshot or takes its inputs otherwise. Recordings
/// of another number are not run again, and show their film.
const SIM_VERSION: u32 = 1;

/// What a file says of itself, and all that its sim needs beside a snapshot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    /// Of the Throng that wrote it.
    pub version: String,
    sim_version: u32,
    pub time_ms: i64,
    pub world_name: String,
    /// The sim's number.
    pub sim: u32,
    pub tick_rate: u8,
    /// Its `world.toml`, and each `--set`.
    pub written: (String, Vec<String>),
    /// A [`Start`], which only this `sim_version` has to be able to read.
    start: serde_json::Value,
    pub report: Option<Report>,
}

/// What of a sim's configuration does not follow from its world.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Start {
    berth: Berth,
    chart: Arc<Chart>,
    first_id: EntityId,
    ticks: u64,
    now_ms: i64,
    secret: [u8; 32],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub note: String,
    pub player: String,
    pub avatar: EntityId,
    pub at: Vec3,
}

impl Start {
    fn of(config: &throng_sim::Config) -> Start {
        let throng_sim::Config { berth, chart, first_id, ticks, now_ms, secret, .. } =
            config.clone();
        Start { berth, chart, first_id, ticks, now_ms, secret }
    }

    fn restore(self, config: &mut throng_sim::Config) {
        let Start { berth, chart, first_id, ticks, now_ms, secret } = self;
        (config.berth, config.chart, config.first_id) = (berth, chart, first_id);
        (config.ticks, config.now_ms, config.secret) = (ticks, now_ms, secret);
    }
}
