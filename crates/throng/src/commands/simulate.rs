//! `throng simulate`

use std::{
    panic::{self, AssertUnwindSafe},
    time::Duration,
};

use throng_lab::simulator::{self, Bug, Report};
use throng_server::Native;

use super::{WorldArguments, quoted};
use crate::output::{Outcome, Output, progress_bar};

/// Run a server and its clients in virtual time, with faults, and check the invariants
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  throng simulate examples/field --seed 1 --seeds 100 --seconds 30"
)]
pub struct Simulate {
    #[command(flatten)]
    world: WorldArguments,
    /// Picks the deployment and its faults; the same seed gives the same run
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Run this many seeds, counting up, and stop at the first that fails
    #[arg(
        long,
        value_name = "N",
        default_value_t = 1,
        value_parser = clap::value_parser!(u32).range(1..),
    )]
    seeds: u32,
    /// Virtual seconds of faults; quiet spells between them come on top
    #[arg(long, value_name = "S", default_value = "30", value_parser = super::seconds)]
    seconds: Duration,
    /// How many nodes the deployment has
    #[arg(
        long,
        value_name = "N",
        default_value_t = 1,
        value_parser = clap::value_parser!(u16).range(1..=256),
    )]
    nodes: u16,
    /// Put a bug into the server, to see it caught
    #[arg(long, value_name = "BUG", hide = true)]
    plant: Option<BugName>,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum BugName {
    /// What is lost is never sent again
    NeverResend,
    /// A commit that only seemed to fail is carried out twice
    RepeatCommits,
    /// A sim that has lost its lease goes on, and the store takes its writes
    NoEpochCheck,
    /// What the bus brings twice is taken twice
    NoDeduplication,
}

impl Simulate {
    pub fn run(self, native: Option<Native>) -> Outcome {
        let world = self.world.load()?;
        let bug = self.plant.map(|name| match name {
            BugName::NeverResend => Bug::NeverResend,
            BugName::RepeatCommits => Bug::RepeatCommits,
            BugName::NoEpochCheck => Bug::NoEpochCheck,
            BugName::NoDeduplication => Bug::NoDeduplication,
        });
        let bar = progress_bar("seeds", self.seeds.into());
        let mut total = Report::default();
        for seed in (0..self.seeds).map(|offset| self.seed.wrapping_add(offset.into())) {
            let run = AssertUnwindSafe(|| {
                simulator::simulate(
                    (&world, native.clone()),
                    (seed, self.nodes.into()),
                    self.seconds,
                    bug,
                )
            });
            let report =
                panic::catch_unwind(run).map_err(|_| self.failure(seed, "the run panicked"))??;
            total = Report {
                ticks: total.ticks + report.ticks,
                handoffs: total.handoffs + report.handoffs,
                crashes: total.crashes + report.crashes,
                store_failures: total.store_failures + report.store_failures,
                transactions: total.transactions + report.transactions,
                reconnections: total.reconnections + report.reconnections,
                ..report
            };
            if total.violations > 0 {
                break;
            }
            bar.inc(1);
        }
        drop(bar);
        self.output.print(&total)?;
        match total.problems.first() {
            Some(problem) => Err(self.failure(total.seed, problem).into()),
            None => Ok(()),
        }
    }

    fn failure(&self, seed: u64, problem: &str) -> String {
        let folder = quoted(&self.world.world.to_string_lossy());
        let mut command = format!(
            "throng simulate {folder} --seed {seed} --seconds {}",
            self.seconds.as_secs_f64()
        );
        command.extend(
            self.world.overrides.iter().map(|setting| format!(" --set {}", quoted(setting))),
        );
        command.extend((self.nodes > 1).then(|| format!(" --nodes {}", self.nodes)));
        let planted = self.plant.as_ref().and_then(clap::ValueEnum::to_possible_value);
        command.extend(planted.map(|bug| format!(" --plant {}", bug.get_name())));
        format!("seed {seed} failed: {problem}\nhelp: repeat it with `{command}`")
    }
}
