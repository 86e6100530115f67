//! A sim on its thread: how it is made, driven by the clock, and joined to the store and the web.

pub mod assembly;
pub mod crew;
pub mod director;
pub mod fetcher;
pub mod host;
pub mod keeper;
pub mod pace;
pub mod ticker;
