//! `throng telemetry import`

use std::path::PathBuf;

use serde_json::json;
use throng_telemetry::Archive;

use super::{StoreArguments, WorldArguments};
use crate::output::{Outcome, Output, progress_count};

const EXAMPLE: &str = "Example:\n  throng telemetry import deaths.csv my-game";

/// Work with recorded events
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Telemetry {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Import(Import),
}

/// Take events from CSV or JSON Lines, with the columns time,event,x,z and optionally y,session,map,version
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
struct Import {
    file: PathBuf,
    #[command(flatten)]
    world: WorldArguments,
    #[command(flatten)]
    store: StoreArguments,
    #[command(flatten)]
    output: Output,
}

impl Telemetry {
    pub fn run(self) -> Outcome {
        let Command::Import(Import { file, world, store, output }) = self.command;
        let most_mb = u64::from(world.load()?.settings.telemetry.max_mb);
        let (archive, bar) =
            (Archive::in_data(&store.data_folder(&world.world)?), progress_count("events"));
        let events = archive.import(&file, &mut |count| bar.set_position(count))?;
        drop(bar);
        if archive.bytes() > most_mb * 1_000_000 {
            eprintln!(
                "warning: the events now take over `telemetry.max_mb`, {most_mb}, so a server will delete the oldest"
            );
        }
        output.print_or(
            &json!({ "events": events }),
            &format!("Imported {events} events into {}.\n", archive.folder().display()),
        )
    }
}
