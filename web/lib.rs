//! The viewer and the Studio, as Vite has built them.
//!
//! Internal to Throng: nothing here is stable API.

/// Each by its path in the bundle.
pub const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
