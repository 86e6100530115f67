//! Every byte that clients, gateways, sims and stores exchange. `docs/protocol.md` is the same in prose.
//!
//! Internal to Throng: nothing here is stable API. This crate knows formats and nothing of
//! terrain, clocks or sockets.

pub mod action;
pub mod bits;
pub mod bus;
pub mod catalogue;
pub mod chart;
pub mod content;
pub mod control;
pub mod frame;
pub mod input;
pub mod look;
pub mod motion;
pub mod outbox;
pub mod packed;
pub mod packet;
pub mod saved;
pub mod schema;
pub mod shape;
pub mod snapshot;
pub mod state;
pub mod stream;
pub mod streaming;
pub mod world;

mod ids;
mod value;
mod vector;

pub use ids::{
    ActionId, CellKey, ComponentId, ConnectionId, EntityId, EventId, FineTick, InputId, PrefabId,
    Tick,
};
pub use value::{Fields, FromValue, Value};
pub use vector::{Vec3, floor_i32};

/// No x or z lies farther from the origin.
pub const MAX_DISTANCE_M: f64 = 16_000_000.0;

/// The version of the protocol between clients and servers.
pub const PROTOCOL_VERSION: u32 = 1;

/// Bytes that do not follow the format. The text names the part that is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed data: {0}")]
pub struct Malformed(pub &'static str);

impl Malformed {
    /// After a reload, a packet can bring an id before the schema that has it.
    pub const UNDECLARED: Malformed = Malformed("an id is not in the schema");
}
