//! The benchmarks that `throng bench` runs.

pub mod cluster;
pub mod hits;
pub mod items;
pub mod npcs;
mod replication;
mod scenario;
pub mod scripts;
pub mod start;
pub mod streaming;
pub(crate) mod usage;
pub mod watching;

pub use self::{
    replication::{Plan, Report, replication},
    scenario::Scenario,
};
