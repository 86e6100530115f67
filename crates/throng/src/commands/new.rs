//! `throng new`

use std::{fs, io, path::PathBuf};

use throng_examples::FILES as EXAMPLES;

use crate::{
    output::{Outcome, Output},
    types,
};

/// Make a world that runs at once
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng new my-game\n  throng new my-shooter --from skirmish")]
pub struct New {
    /// The folder to make it in, which must be new or hold none of its files
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The example to start from
    #[arg(long, value_name = "EXAMPLE", default_value = "starter")]
    from: String,
    #[command(flatten)]
    output: Output,
}

impl New {
    pub fn run(self) -> Outcome {
        let example =
            self.from.trim_end_matches('/').rsplit('/').next().unwrap_or_default().to_lowercase();
        let within = |(path, bytes): &(&'static str, &'static [u8])| {
            Some((path.strip_prefix(&example)?.strip_prefix('/')?.to_owned(), bytes.to_vec()))
        };
        let mut files: Vec<_> = EXAMPLES.iter().filter_map(within).collect();
        if files.is_empty() {
            let known: Vec<_> =
                EXAMPLES.iter().filter_map(|(path, _)| path.strip_suffix("/world.toml")).collect();
            return Err(format!(
                "there is no example {:?}\nhelp: there are: {}",
                self.from,
                known.join(", ")
            )
            .into());
        }
        files.extend(types::for_luau().chain([types::luau_settings()]));
        if let Some((taken, _)) =
            files.iter().find(|(path, _)| self.folder.join(path).symlink_metadata().is_ok())
        {
            let taken = self.folder.join(taken);
            return Err(format!(
                "{} exists already, and nothing was written\nhelp: name a new folder",
                taken.display()
            )
            .into());
        }
        if !self.folder.join(".gitignore").exists() {
            files.push((".gitignore".into(), b".throng/\n".into()));
        }
        for (path, bytes) in &files {
            write(self.folder.join(path), bytes)?;
        }
        let folder = self.folder.display().to_string();
        let written: Vec<_> = files.into_iter().map(|(path, _)| path).collect();
        let next = format!(
            "Made a world in {folder}. Play it with:\n  throng run {}\n",
            super::quoted(&folder)
        );
        self.output.print_or(&serde_json::json!({ "folder": folder, "files": written }), &next)
    }
}

pub fn write(path: PathBuf, bytes: &[u8]) -> Result<(), String> {
    let write = || -> io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&path, bytes)
    };
    write().map_err(|error| format!("cannot write {}: {error}", path.display()))
}
