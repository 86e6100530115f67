//! `throng bench tiles`, `journey` and `region`

use throng_lab::bench::streaming;

use super::scratch_folder;
use crate::output::{Outcome, Output};

/// Measure how long a tile of 128 by 128 samples takes to make, from the seed to its three PNGs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng bench tiles")]
pub struct Tiles {
    #[command(flatten)]
    output: Output,
}

impl Tiles {
    pub fn run(self) -> Outcome {
        self.output.print(&streaming::tiles(scratch_folder()?.path())?)
    }
}

/// Measure whether the ground keeps ahead of a player at 60 m/s on a slow link, and memory, in virtual time
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng bench journey --kilometres 200")]
pub struct Journey {
    /// How far to go
    #[arg(
        long,
        value_name = "N",
        default_value_t = 20,
        value_parser = clap::value_parser!(u16).range(1..=10_000),
    )]
    kilometres: u16,
    /// How fast content comes
    #[arg(
        long,
        value_name = "N",
        default_value_t = 10,
        value_parser = clap::value_parser!(u16).range(1..),
    )]
    megabits_per_s: u16,
    #[command(flatten)]
    output: Output,
}

impl Journey {
    pub fn run(self) -> Outcome {
        self.output.print(&streaming::journey(
            scratch_folder()?.path(),
            self.kilometres.into(),
            self.megabits_per_s.into(),
        )?)
    }
}

/// Measure the slowest tick while a region's entities come and go
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng bench region --saved")]
pub struct Region {
    /// How many entities it has
    #[arg(
        long,
        value_name = "N",
        default_value_t = 2000,
        value_parser = clap::value_parser!(u16).range(1..=4000),
    )]
    entities: u16,
    /// They are saved, and come from the store
    #[arg(long)]
    saved: bool,
    #[command(flatten)]
    output: Output,
}

impl Region {
    pub fn run(self) -> Outcome {
        self.output.print(&streaming::activation(
            scratch_folder()?.path(),
            self.entities.into(),
            self.saved,
        )?)
    }
}
