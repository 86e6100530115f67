//! `throng quest check`

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use throng_content::{Printable, Problem, quests, read_bytes};
use throng_nets::{Extent, Limits, Net, Report, Run, explore, pnml, svg};

use crate::output::{Outcome, Output};

const MAX_PNML_MIB: u64 = 64;
const EXAMPLE: &str = "Example:\n  throng quest check my-game/quests/wolves.toml --svg wolves.svg";

/// Work with quests
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Quest {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Check(Check),
}

/// Explore every state of a quest or a PNML net, and say whether a player can get stuck
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
struct Check {
    /// A quest's TOML file, or a place/transition net in PNML
    file: PathBuf,
    /// Draw the net, with what is wrong in red
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Give up past this many states
    #[arg(
        long,
        value_name = "N",
        default_value_t = Limits::default().states as u32,
        value_parser = clap::value_parser!(u32).range(1..=1_000_000_000),
    )]
    max_states: u32,
    #[command(flatten)]
    output: Output,
}

impl Quest {
    pub fn run(self) -> Outcome {
        let Command::Check(Check { file, svg: picture, max_states, output }) = self.command;
        let net = read(&file)?;
        let report = explore(&net, Limits { states: max_states as usize, ..Limits::default() });
        if let Some(path) = picture {
            fs::write(&path, svg(&net, &report))
                .map_err(|cause| format!("cannot write {}: {cause}", path.display()))?;
        }
        let text: String =
            report.text(&net).lines().map(|line| format!("{}\n", Printable(line))).collect();
        output.print_or(&findings(&net, &report), &text)?;
        match quests::passes(&net, &report) {
            true => Ok(()),
            false => Err(format!("{} does not pass", file.display()).into()),
        }
    }
}

fn read(path: &Path) -> Result<Net, Problem> {
    if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) {
        return Ok(quests::net_of(&quests::read_file(path)?));
    }
    let help = |problem: Problem| match path.extension() {
        None => problem.with_help(format!(
            "a quest is named by its file, as in quests/{}.toml",
            path.display()
        )),
        Some(_) => problem,
    };
    pnml::read(&read_bytes(path, MAX_PNML_MIB).map_err(help)?).map_err(
        |pnml::Error { line, column, cause }| {
            Problem::new(path, format!("line {line}, column {column}: {cause}"))
        },
    )
}

fn findings(net: &Net, report: &Report) -> Value {
    let names = |run: &Option<Run>| json!(run.as_ref().map(|run| net.names(run)));
    let (extent, pump) = match &report.extent {
        Extent::Complete => ("complete", None),
        Extent::Unbounded { place, lead_in, pump } => (
            "unbounded",
            Some(json!({
                "place": net[*place].name,
                "after": net.names(lead_in),
                "loop": net.names(pump),
            })),
        ),
        _ => ("past_limit", None),
    };
    let wander = report.wander.as_ref().map(|it| {
        json!({
            "steps": it.steps,
            "for_ever": it.steps.is_none(),
            "after": net.names(&it.lead_in),
            "run": net.names(&it.run),
        })
    });
    json!({
        "ok": quests::passes(net, report),
        "sound": report.is_sound(),
        "verdict": report.verdict(net),
        "extent": extent,
        "places": net.places().len(),
        "transitions": net.transitions().len(),
        "states": report.states,
        "firings": report.firings,
        "dead_states": report.dead_states,
        "deadlocks": report.deadlocks,
        "never_enabled": report.never_enabled.as_ref().map(Vec::len),
        "never_enabled_steps": report.never_enabled,
        "winnable": report.winnable,
        "always_winnable": report.always_winnable,
        "never_stuck": report.never_stuck,
        "max_tokens_in_a_place": report.most_tokens_in_a_place,
        "max_tokens_in_a_marking": report.most_tokens_in_a_marking,
        "to_win": names(&report.win),
        "to_lose": names(&report.lost),
        "to_stuck": names(&report.stuck),
        "to_deadlock": names(&report.deadlock),
        "wander": wander,
        "pump": pump,
    })
}
