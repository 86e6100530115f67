//! `throng completions`

use std::io::Write;

use clap_complete::Shell;

use crate::output::Outcome;

/// Print a script that has a shell complete commands and flags
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  throng completions bash > ~/.local/share/bash-completion/completions/throng"
)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut all: clap::Command) -> Outcome {
        // The generator panics if it cannot write, as to a pipe that has closed.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut all, "throng", &mut script);
        Ok(std::io::stdout().write_all(&script)?)
    }
}
