//! Internal to Throng: reads models, Tiled maps, images and sounds.
//!
//! It does no I/O and knows no other part of Throng.

mod error;
mod image;
mod map;
mod model;
mod reference;
mod sound;

pub use error::Error;
pub use image::{Image, check_palette};
pub use map::{Layout, Map, Thing, Wall};
pub use model::Model;
pub use reference::{Reader, resolve};
pub use sound::Sound;
