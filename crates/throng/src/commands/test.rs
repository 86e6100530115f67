//! `throng test`

use std::io::{self, Write};

use throng_content::Printable;
use throng_lab::testing::{self, Case, Plan};
use throng_server::Native;

use super::WorldArguments;
use crate::output::{Outcome, Output};

/// Run a world's own Luau tests, in virtual time
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng test examples/skirmish --only rifle --rebuild")]
pub struct Test {
    #[command(flatten)]
    world: WorldArguments,
    /// Run only the cases whose name or file holds this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Load the scripts afresh on every tick, which proves that they hold no state
    #[arg(long)]
    rebuild: bool,
    /// Hand every entity to another sim on every tick, which proves that no border shows
    #[arg(long)]
    handoff: bool,
    #[command(flatten)]
    output: Output,
}

impl Test {
    pub fn run(self, native: Option<Native>) -> Outcome {
        let (world, mut cases) = (self.world.load()?, Vec::new());
        let plan = Plan {
            native,
            filter: self.only.clone(),
            rebuilds: self.rebuild,
            hands_off: self.handoff,
        };
        testing::run(&world, &plan, |case| {
            if !self.output.is_json() {
                // Nobody may be reading, which fails no test.
                let _ = io::stdout().write_all(describe(&case).as_bytes());
            }
            cases.push(case);
        })?;
        let failed = cases.iter().filter(|case| case.problem.is_some()).count();
        let passed = cases.len() - failed;
        let summary = match (cases.is_empty(), &self.only) {
            (true, None) => {
                "There are no tests: they are Luau files in the world's `tests` folder.\n".into()
            }
            _ => format!("\n{passed} passed, {failed} failed\n"),
        };
        self.output.print_or(
            &serde_json::json!({ "passed": passed, "failed": failed, "cases": cases }),
            &summary,
        )?;
        match (failed, self.only) {
            (0, Some(only)) if passed == 0 => {
                Err(format!("no case has {only:?} in its name or file").into())
            }
            (0, _) => Ok(()),
            _ => Err(format!("{failed} of {} tests failed", cases.len()).into()),
        }
    }
}

fn describe(Case { file, name, problem, printed }: &Case) -> String {
    let verdict = if problem.is_some() { "FAILED" } else { "ok" };
    let mut text = format!("{verdict:<7}{}: {}\n", Printable(file), Printable(name));
    text.extend(printed.iter().map(|line| format!("       {}\n", Printable(line))));
    text.extend(problem.iter().map(|problem| format!("\nerror: {problem}\n\n")));
    text
}
