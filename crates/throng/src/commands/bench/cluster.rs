//! The benchmarks of a cluster.

use std::{path::Path, time::Duration};

use throng_lab::{
    Weather,
    bench::cluster::{Rig, bus, cost, crossings, failover, sector},
};

use super::Network;
use crate::{
    commands::{WorldArguments, local_cluster, seconds},
    output::{Outcome, Output, progress_bar},
};

/// Measure the CPU of two sims, a gateway and NATS beside that of one process
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng bench cluster --clients 1000")]
pub struct Cluster {
    /// How many real clients walk the field
    #[arg(
        long,
        value_name = "N",
        default_value_t = 1000,
        value_parser = clap::value_parser!(u16).range(1..),
    )]
    clients: u16,
    /// How long to measure each
    #[arg(long, value_name = "S", default_value = "20", value_parser = seconds)]
    seconds: Duration,
    #[command(flatten)]
    output: Output,
}

impl Cluster {
    pub fn run(self) -> Outcome {
        let folder = tempfile::tempdir()?;
        cost::make_world(folder.path(), self.clients.into())?;
        with_rig(folder.path(), &[], |rig| {
            self.output.print(&cost::run(rig, self.clients.into(), self.seconds)?)
        })
    }
}

fn with_rig(
    world: &Path,
    settings: &[String],
    measure: impl FnOnce(&mut Rig) -> Outcome,
) -> Outcome {
    local_cluster::check_installed(true)?;
    let (database, settings) =
        (tempfile::tempdir()?, settings.iter().map(|it| format!("--set={it}")));
    let world = [world.to_string_lossy().into()].into_iter().chain(settings).collect();
    measure(&mut Rig::new(&std::env::current_exe()?, world, database.path())?)
}

/// Break a part of a real cluster while bots play, and measure what they go through
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  throng bench failover examples/homestead --set bots.behaviour=trade --failure kill-steward"
)]
pub struct Failover {
    #[command(flatten)]
    world: WorldArguments,
    /// What goes wrong
    #[arg(long, value_name = "WHAT", default_value = "kill-steward")]
    failure: Failure,
    /// How many bots, each with the world's own behaviour
    #[arg(
        long,
        value_name = "N",
        default_value_t = 300,
        value_parser = clap::value_parser!(u16).range(1..),
    )]
    bots: u16,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Failure {
    /// SIGKILL for the younger of the two sims
    KillSim,
    /// SIGKILL for the older, which also admits players
    KillSteward,
    /// SIGSTOP for that, and SIGCONT 5 s later
    FreezeSteward,
    /// SIGKILL for the gateway that has all the bots
    KillGateway,
    /// NATS is killed, and started again 2 s later
    RestartNats,
    /// The same for PostgreSQL
    RestartPostgres,
    /// SIGTERM for each sim in turn, and a new one in its place
    ReplaceSims,
}

impl Failover {
    pub fn run(self) -> Outcome {
        self.world.load()?;
        let failure = match self.failure {
            Failure::KillSim => failover::Failure::KillSim,
            Failure::KillSteward => failover::Failure::KillSteward,
            Failure::FreezeSteward => failover::Failure::FreezeSteward,
            Failure::KillGateway => failover::Failure::KillGateway,
            Failure::RestartNats => failover::Failure::RestartNats,
            Failure::RestartPostgres => failover::Failure::RestartPostgres,
            Failure::ReplaceSims => failover::Failure::ReplaceSims,
        };
        with_rig(&self.world.world, &self.world.overrides, |rig| {
            self.output.print(&failover::run(rig, failure, self.bots.into())?)
        })
    }
}

/// Measure what players lose or see as they cross a border, in virtual time
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng bench crossings --crossings 10000")]
pub struct Crossings {
    /// How many handoffs to run for
    #[arg(
        long,
        value_name = "N",
        default_value_t = 10_000,
        value_parser = clap::value_parser!(u32).range(1..=10_000_000),
    )]
    crossings: u32,
    #[command(flatten)]
    network: Network,
    /// How long the bus takes, one way; each message takes up to as long again
    #[arg(
        long,
        value_name = "MS",
        default_value_t = 1,
        value_parser = clap::value_parser!(u8).range(..=100),
    )]
    bus_ms: u8,
    #[command(flatten)]
    output: Output,
}

impl Crossings {
    pub fn run(self) -> Outcome {
        let delay = Duration::from_millis(self.bus_ms.into());
        let bus = Weather { delay, jitter: delay, ..Weather::default() };
        self.output.print(&crossings::run(self.crossings.into(), self.network.link(), bus)?)
    }
}

/// Measure each node's bytes on the bus, in virtual time
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng bench bus --nodes 16")]
pub struct Bus {
    /// How many nodes, each with a sim and a gateway
    #[arg(
        long,
        value_name = "N",
        default_value_t = 4,
        value_parser = clap::value_parser!(u16).range(2..=256),
    )]
    nodes: u16,
    /// How many walking players there are for each node
    #[arg(
        long,
        value_name = "N",
        default_value_t = 100,
        value_parser = clap::value_parser!(u16).range(1..),
    )]
    players: u16,
    /// The side of the square of land that there is for each node, in sectors
    #[arg(
        long,
        value_name = "N",
        default_value_t = 4,
        value_parser = clap::value_parser!(u16).range(1..=16),
    )]
    sectors: u16,
    /// Leave each player on the gateway that it reached, as without `cluster.steer`
    #[arg(long)]
    unsteered: bool,
    #[command(flatten)]
    output: Output,
}

impl Bus {
    pub fn run(self) -> Outcome {
        let bar = progress_bar("percent", 100);
        let report = bus::run(
            self.nodes.into(),
            (self.players.into(), self.sectors),
            !self.unsteered,
            |it| bar.set_position(it),
        );
        drop(bar);
        self.output.print(&report?)
    }
}

/// Measure the tick of a sim that has a whole crowd in one sector
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng bench sector --players 10000")]
pub struct Sector {
    /// How many players walk in it
    #[arg(
        long,
        value_name = "N",
        default_value_t = 10_000,
        value_parser = clap::value_parser!(u32).range(1..=1_000_000),
    )]
    players: u32,
    /// How many of them each gateway has
    #[arg(
        long,
        value_name = "N",
        default_value_t = 500,
        value_parser = clap::value_parser!(u16).range(1..),
    )]
    per_gateway: u16,
    #[command(flatten)]
    output: Output,
}

impl Sector {
    pub fn run(self) -> Outcome {
        self.output.print(&sector::run(self.players as usize, self.per_gateway)?)
    }
}
