//! `throng bench`

mod cluster;
mod npcs;
mod streaming;
mod watching;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use throng_content::{Problem, Trace};
use throng_lab::{
    Link,
    bench::{self, Plan, Scenario},
};

use crate::output::{Outcome, Output, progress_bar};

const LONGEST_TRACE_S: f64 = 50_000.0;
const EXAMPLE: &str = "Example:\n  throng bench replication --scenario field --clients 1000";

/// Measure a part of Throng
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Bench {
    #[command(subcommand)]
    benchmark: Benchmark,
}

#[derive(clap::Subcommand)]
enum Benchmark {
    Replication(Replication),
    Scripts(Scripts),
    Hits(Hits),
    Items(Items),
    Start(Start),
    Cluster(cluster::Cluster),
    Failover(cluster::Failover),
    Crossings(cluster::Crossings),
    Bus(cluster::Bus),
    Sector(cluster::Sector),
    Tiles(streaming::Tiles),
    Journey(streaming::Journey),
    Region(streaming::Region),
    Npcs(npcs::Npcs),
    Paths(npcs::Paths),
    Quests(npcs::Quests),
    Heatmap(watching::Heatmap),
    Watching(watching::Watching),
}

/// Measure how many Luau message handlers one core runs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng bench scripts")]
struct Scripts {
    /// How many ticks of 10,000 handlers to measure
    #[arg(
        long,
        value_name = "N",
        default_value_t = 200,
        value_parser = clap::value_parser!(u32).range(1..=1_000_000),
    )]
    ticks: u32,
    #[command(flatten)]
    output: Output,
}

/// Measure how many durable item transactions a whole server confirms to real clients
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng bench items --clients 300")]
struct Items {
    /// How many clients, each asking for 20 transactions a second
    #[arg(
        long,
        value_name = "N",
        default_value_t = 300,
        value_parser = clap::value_parser!(u16).range(1..),
    )]
    clients: u16,
    /// How long to measure
    #[arg(long, value_name = "S", default_value = "20", value_parser = super::seconds)]
    seconds: Duration,
    /// An empty PostgreSQL database to use [default: SQLite in a temporary folder here]
    #[arg(long, value_name = "URL")]
    store: Option<String>,
    #[command(flatten)]
    output: Output,
}

impl Items {
    fn run(self) -> Outcome {
        let folder = scratch_folder()?;
        let store = super::store_address(self.store.as_deref(), folder.path())?;
        self.output.print(&bench::items::run(
            folder.path(),
            store,
            self.clients.into(),
            self.seconds,
        )?)
    }
}

/// Measure how soon, and in how much memory, a huge saved world lets its first player in
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng bench start --entities 1000000")]
struct Start {
    /// How many entities are saved, over 8 km by 8
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    entities: u32,
    #[command(flatten)]
    output: Output,
}

impl Start {
    fn run(self) -> Outcome {
        let (folder, bar) = (scratch_folder()?, progress_bar("saving", self.entities.into()));
        let program = std::env::current_exe()?;
        let report = bench::start::run(&program, folder.path(), self.entities, |done| {
            bar.set_position(done.into())
        });
        drop(bar);
        self.output.print(&report?)
    }
}

/// The system's temporary folder may be in memory, where syncing costs nothing.
fn scratch_folder() -> Result<tempfile::TempDir, String> {
    let folder = tempfile::Builder::new().prefix(".throng-bench").tempdir_in(".");
    folder.map_err(|cause| format!("cannot make a temporary folder here: {cause}"))
}

/// Measure how fairly shots at a strafing target are judged over a bad network, in virtual time
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng bench hits --distance-m 100")]
struct Hits {
    /// How far apart the two players are
    #[arg(
        long,
        value_name = "M",
        default_value_t = 50,
        value_parser = clap::value_parser!(u8).range(3..=120),
    )]
    distance_m: u8,
    /// How many shots to aim at the target; as many again go a metre wide
    #[arg(
        long,
        value_name = "N",
        default_value_t = 5000,
        value_parser = clap::value_parser!(u32).range(1..=1_000_000),
    )]
    shots: u32,
    /// Put a border between them, and each on a node of its own
    #[arg(long)]
    across_border: bool,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    output: Output,
}

impl Hits {
    fn run(self) -> Outcome {
        let (distance_m, link) = (self.distance_m.into(), self.network.link());
        self.output.print(&bench::hits::run((distance_m, self.across_border), link, self.shots, 1))
    }
}

#[derive(clap::Args)]
struct Network {
    /// Each player's round trip
    #[arg(
        long,
        value_name = "MS",
        default_value_t = 150,
        value_parser = clap::value_parser!(u16).range(..=500),
    )]
    latency_ms: u16,
    /// Each direction is delayed by up to this much more, at random
    #[arg(
        long,
        value_name = "MS",
        default_value_t = 20,
        value_parser = clap::value_parser!(u16).range(..=200),
    )]
    jitter_ms: u16,
    /// The percentage of packets dropped in each direction
    #[arg(
        long,
        value_name = "PERCENT",
        default_value_t = 5,
        value_parser = clap::value_parser!(u8).range(..=30),
    )]
    loss_percent: u8,
}

impl Network {
    fn link(&self) -> Link {
        let [round_trip, jitter] =
            [self.latency_ms, self.jitter_ms].map(|ms| Duration::from_millis(ms.into()));
        Link { round_trip, jitter, loss: f64::from(self.loss_percent) / 100.0, ..Link::default() }
    }
}

/// Measure the CPU, bytes and error of replication, on one thread and without sockets
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
struct Replication {
    /// The walkers' world
    #[arg(long, default_value = "field")]
    scenario: ScenarioName,
    /// How many clients, each with one avatar
    #[arg(
        long,
        value_name = "N",
        default_value_t = 1000,
        value_parser = clap::value_parser!(u16).range(1..),
    )]
    clients: u16,
    /// Replay a CSV of t,id,x,y,z,yaw in place of a scenario
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scenario", "clients", "ticks"])]
    trace: Option<PathBuf>,
    /// Send every change on every tick, to 2 cm
    #[arg(long)]
    exact: bool,
    /// Hold each client to the default byte budget, under which the error bound may not hold
    #[arg(long)]
    budget: bool,
    /// Walk on seeded hills, not level ground
    #[arg(long)]
    hills: bool,
    /// How many ticks to measure, after 40 to warm up
    #[arg(
        long,
        value_name = "N",
        default_value_t = 200,
        value_parser = clap::value_parser!(u32).range(1..=1_000_000),
    )]
    ticks: u32,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ScenarioName {
    /// Each client sees about 90 others
    Field,
    /// Everyone sees everyone
    Crowd,
}

fn read_trace(path: &Path) -> Result<Trace, Problem> {
    let trace = Trace::read(path)?;
    if trace.seconds() > LONGEST_TRACE_S {
        let cause =
            format!("the trace spans {} s, and the limit is {LONGEST_TRACE_S}", trace.seconds());
        return Err(Problem::new(path, cause).with_help("give `t` in seconds, all from one clock"));
    }
    Ok(trace)
}

impl Bench {
    pub fn run(self, native: Option<throng_server::Native>) -> Outcome {
        match self.benchmark {
            Benchmark::Replication(benchmark) => benchmark.run(),
            Benchmark::Scripts(Scripts { ticks, output }) => {
                output.print(&bench::scripts::run(ticks)?)
            }
            Benchmark::Hits(benchmark) => benchmark.run(),
            Benchmark::Items(benchmark) => benchmark.run(),
            Benchmark::Start(benchmark) => benchmark.run(),
            Benchmark::Cluster(benchmark) => benchmark.run(),
            Benchmark::Failover(benchmark) => benchmark.run(),
            Benchmark::Crossings(benchmark) => benchmark.run(),
            Benchmark::Bus(benchmark) => benchmark.run(),
            Benchmark::Sector(benchmark) => benchmark.run(),
            Benchmark::Tiles(benchmark) => benchmark.run(),
            Benchmark::Journey(benchmark) => benchmark.run(),
            Benchmark::Npcs(it) => it.run(),
            Benchmark::Paths(it) => it.run(),
            Benchmark::Quests(it) => it.run(),
            Benchmark::Heatmap(it) => it.run(),
            Benchmark::Watching(it) => it.run(native),
            Benchmark::Region(benchmark) => benchmark.run(),
        }
    }
}

impl Replication {
    fn run(self) -> Outcome {
        let Replication { scenario, clients, trace, exact, budget, hills, ticks, output } = self;
        let scenario = match (trace, scenario) {
            (Some(path), _) => Scenario::Trace(read_trace(&path)?),
            (None, ScenarioName::Field) => Scenario::Field { clients },
            (None, ScenarioName::Crowd) => Scenario::Crowd { clients },
        };
        let bar = progress_bar("ticks", 0);
        let report =
            bench::replication(&Plan { scenario, ticks, exact, budget, hills }, |done, all| {
                bar.set_length(all.into());
                bar.set_position(done.into());
            })?;
        drop(bar);
        output.print(&report)?;
        match report.bound_violations {
            0 if report.positions_checked == 0 => {
                Err("nobody sees anybody, so no error was measured".into())
            }
            violations @ 1.. if !budget => {
                Err(format!("the error bound was broken {violations} times").into())
            }
            _ => Ok(()),
        }
    }
}
