//! `throng edits`

use serde_json::json;
use throng_content::editing::write_into_folder;
use throng_server::{edited_files, forget_edits};

use super::{StoreArguments, WorldArguments};
use crate::output::{Outcome, Output};

const EXAMPLE: &str = "Example:\n  throng edits export my-game --store postgres://db/world";

/// Work with what the Studio has edited on a cluster
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Edits {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Write the edited files from the store into the world's folder
    Export(Place),
    /// Take all edited files out of the store, whether or not they were exported
    Clear(Place),
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
struct Place {
    #[command(flatten)]
    world: WorldArguments,
    #[command(flatten)]
    store: StoreArguments,
    #[command(flatten)]
    output: Output,
}

impl Edits {
    pub fn run(self) -> Outcome {
        match self.command {
            Command::Export(place) => place.export(),
            Command::Clear(place) => place.clear(),
        }
    }
}

impl Place {
    fn clear(self) -> Outcome {
        let names = forget_edits(&mut *self.store.open_existing(&self.world.load()?.folder)?)?;
        let text: String = names.iter().map(|name| format!("Forgot {name}\n")).collect();
        self.output.print_or(
            &json!({ "files": names }),
            if names.is_empty() { "The store has no edits.\n" } else { &text },
        )
    }

    fn export(self) -> Outcome {
        let Place { world, store, output } = self;
        let world = world.load()?;
        if world.is_packed {
            return Err("a pack cannot be changed\nhelp: name the world's folder".into());
        }
        let files = edited_files(&mut *store.open_existing(&world.folder)?, &world.folder)?;
        write_into_folder(&world.pipeline, &files)?;
        let written: String = files.keys().map(|name| format!("Wrote {name}\n")).collect();
        let text = if files.is_empty() {
            "The store has no edits that this folder lacks.\n"
        } else {
            &written
        };
        output.print_or(&json!({ "files": Vec::from_iter(files.keys()) }), text)
    }
}
