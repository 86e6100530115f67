//! The example worlds.
//!
//! Internal to Throng: nothing here is stable API.

/// Each by its path in this folder.
pub const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
