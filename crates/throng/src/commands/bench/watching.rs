//! `throng bench heatmap` and `watching`

use std::path::PathBuf;

use throng_lab::bench::watching;
use throng_server::Native;

use super::scratch_folder;
use crate::output::{Outcome, Output, progress_bar};

/// Measure how long a heat map of many events takes, and in how much memory
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng bench heatmap --events 14000000")]
pub struct Heatmap {
    /// How many events to write first, at about 20 bytes each
    #[arg(
        long,
        value_name = "N",
        default_value_t = 14_000_000,
        value_parser = clap::value_parser!(u64).range(1..=10_000_000_000),
    )]
    events: u64,
    #[command(flatten)]
    output: Output,
}

impl Heatmap {
    pub fn run(self) -> Outcome {
        let (folder, bar) = (scratch_folder()?, progress_bar("writing", self.events));
        let report = watching::heatmap(folder.path(), self.events, |done| bar.set_position(done));
        drop(bar);
        self.output.print(&report?)
    }
}

/// Measure what telemetry, the profiler and the last 30 seconds add to a sim's tick, by replaying with and without them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng bench watching night.replay")]
pub struct Watching {
    recording: PathBuf,
    /// How often to run it each way
    #[arg(
        long,
        value_name = "N",
        default_value_t = 3,
        value_parser = clap::value_parser!(u8).range(1..),
    )]
    runs: u8,
    #[command(flatten)]
    output: Output,
}

impl Watching {
    pub fn run(self, native: Option<Native>) -> Outcome {
        self.output.print(&watching::watching(&self.recording, native, self.runs)?)
    }
}
