//! What tries Throng out: bots, benchmarks, and a whole deployment in virtual time.
//!
//! Internal to Throng: nothing here is stable API.

pub mod bench;
pub mod bots;
mod cluster;
mod disk;
mod lab;
mod network;
mod percentiles;
mod player;
pub mod processes;
mod props;
pub mod simulator;
pub mod testing;
mod truth;
mod workload;

pub use self::{
    cluster::{Node, Weather},
    disk::{Ailment, Disk},
    lab::{Deployment, Lab},
    network::Link,
    player::Player,
    props::Props,
};
