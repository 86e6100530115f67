//! What moves and decides for NPCs: paths, steering, cover and planning.
//!
//! Internal to Throng: nothing here is stable API. It knows geometry and no entities, reads no clock,
//! and counts its work, so that a run repeats.

pub mod cover;
pub mod paths;
pub mod planning;
pub mod steering;
