//! All that looks on and changes nothing in the game: metrics, logs, profiles, telemetry and recordings.

pub mod inquiry;
pub mod logbook;
pub mod metrics;
pub mod profiler;
pub mod recording;
pub mod reporter;
pub mod scribe;
