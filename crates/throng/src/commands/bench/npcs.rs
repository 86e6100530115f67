//! `throng bench npcs`, `paths` and `quests`

use throng_lab::bench::npcs;

use crate::{
    commands::path::Grid,
    output::{Outcome, Output},
};

/// Measure a tick with a crowd of NPCs that think, find paths and avoid each other, and then sleep
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng bench npcs --count 10000")]
pub struct Npcs {
    /// How many
    #[arg(
        long,
        value_name = "N",
        default_value_t = 10_000,
        value_parser = clap::value_parser!(u32).range(1..=100_000),
    )]
    count: u32,
    /// How many ticks to measure
    #[arg(
        long,
        value_name = "N",
        default_value_t = 600,
        value_parser = clap::value_parser!(u32).range(1..=1_000_000),
    )]
    ticks: u32,
    #[command(flatten)]
    output: Output,
}

impl Npcs {
    pub fn run(self) -> Outcome {
        self.output.print(&npcs::crowd(self.count, self.ticks)?)
    }
}

/// Measure the search that NPCs use beside the `pathfinding` crate's A*, on a Moving AI benchmark
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng bench paths AR0011SR.map --scenarios AR0011SR.map.scen")]
pub struct Paths {
    #[command(flatten)]
    grid: Grid,
    #[command(flatten)]
    output: Output,
}

impl Paths {
    pub fn run(self) -> Outcome {
        let (map, scenario) = self.grid.read()?;
        self.output.print(&npcs::race(&map, &scenario)?)
    }
}

/// Measure how long a net of a million states takes to check
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng bench quests")]
pub struct Quests {
    #[command(flatten)]
    output: Output,
}

impl Quests {
    pub fn run(self) -> Outcome {
        self.output.print(&npcs::proof())
    }
}
