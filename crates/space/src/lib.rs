//! Coordinates, terrain, solids, the motor and dead reckoning: the geometry that servers and clients share.
//!
//! Internal to Throng: nothing here is stable API. All of it uses only `+ − × ÷`, `sqrt` and
//! `floor`, in a fixed order, so that the TypeScript SDK gets the same bits.

mod body;
mod cover;
mod layer;
mod mesh;
mod motor;
mod objects;
mod reckoning;
mod scene;
mod solid;
pub mod squares;
mod terrain;
pub mod tile;
mod tiles;
pub mod yaw;

pub use body::Body;
pub use cover::{Cover, CoverKey, CoverShape, Structure};
pub use layer::Layer;
pub use mesh::{Mesh, Placement};
pub use motor::{Hull, Motor, Outline, Wall};
pub use objects::Objects;
pub use reckoning::{Pose, Reckoner};
pub use scene::{Blinds, MAX_RADIUS_M, Scene};
pub use solid::{Contact, Footprint, Ray, Solid};
pub use terrain::{Grid, Terrain, TerrainError};
pub use throng_wire::{MAX_DISTANCE_M, Vec3};
pub use tile::Tile;
pub use tiles::{Object, Relief, Tiles};

/// No y lies farther from zero.
pub const MAX_HEIGHT_M: f64 = 65_000.0;
