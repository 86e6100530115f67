//! `throng pack`

use std::path::PathBuf;

use throng_content::pack;
use throng_server::{Assembly, Native};
use throng_wire::saved::Opening;

use super::WorldArguments;
use crate::output::{Outcome, Output};

/// Write a whole world as one file, which `throng run` serves
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  throng pack examples/homestead --out homestead.pack && throng run homestead.pack"
)]
pub struct Pack {
    #[command(flatten)]
    world: WorldArguments,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    output: Output,
}

impl Pack {
    pub fn run(self, native: Option<Native>) -> Outcome {
        let world = self.world.build(None)?;
        let (sim, _) = Assembly::new(&world, native).start(&Opening::default())?;
        let schema = &sim.world().schema;
        let sounds =
            schema.events.iter().flat_map(|event| &event.effects).flat_map(|effect| &effect.sound);
        let shared = schema.prefabs.iter().flat_map(|prefab| &prefab.look.model).chain(sounds);
        let summary = pack::write(&world, shared, &self.out)
            .map_err(|cause| format!("cannot write {}: {cause}", self.out.display()))?;
        let mut result = serde_json::to_value(summary)?;
        result["built"] = world.code.content.rebuilt.len().into();
        self.output.print(&result)
    }
}
