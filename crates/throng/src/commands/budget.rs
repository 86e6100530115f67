//! `throng budget`

use std::{fmt::Write, path::PathBuf};

use throng_content::{
    Printable,
    budget::{self, MEASURES, Worst},
};
use throng_server::{Assembly, Native};
use throng_wire::saved::Opening;

use super::{WorldArguments, new::write};
use crate::output::{Outcome, Output};

/// Find the worst place to stand for memory, download, triangles and entities, and fail over a limit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng budget examples/homestead --out budget.png")]
pub struct Budget {
    #[command(flatten)]
    world: WorldArguments,
    /// Also draw a map of each as a PNG
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl Budget {
    pub fn run(self, native: Option<Native>) -> Outcome {
        let world = self.world.build(None)?;
        let (_, game) = Assembly::new(&world, native).start(&Opening::default())?;
        let report = budget::check(&world, game.rules());
        self.out.map(|path| write(path, &report.picture)).transpose()?;
        let (mut text, mut over) = (String::new(), Vec::new());
        for measure in MEASURES {
            let Worst { value, limit, at: [x, z], zones, blame } = &report.worst[measure];
            let decimals = if measure.ends_with("_mb") { 2 } else { 0 };
            let verdict = match limit {
                Some(limit) if value > limit => format!("OVER the limit of {limit}"),
                Some(limit) => format!("within the limit of {limit}"),
                None => "with no limit".into(),
            };
            over.extend(limit.filter(|limit| value > limit).map(|_| format!("`budget.{measure}`")));
            writeln!(text, "{measure}: {value:.decimals$} at {x:.0}, {z:.0}, {verdict}")?;
            blame.iter().try_for_each(|(name, amount)| {
                writeln!(text, "  {amount:>12.decimals$}  {}", Printable(name))
            })?;
            (!zones.is_empty())
                .then(|| writeln!(text, "  {:>12}  {}", "zones", Printable(&zones.join(", "))))
                .transpose()?;
        }
        self.output.print_or(&report, &text)?;
        if report.ok {
            Ok(())
        } else {
            Err(format!("the world is over {} in world.toml", over.join(" and ")).into())
        }
    }
}
