//! `throng replay`

use std::path::PathBuf;

use serde_json::{Value, json};
use throng_content::{Printable, Problem, World};
use throng_server::{Divergence, Native, Replay, on_a_sims_stack};

use crate::output::{Outcome, Output, progress_bar};

/// Run a recording or a report again, and name the first tick, entity and field that differ
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  throng run my-game --record night.replay\n  throng replay night.replay"
)]
pub struct ReplayCommand {
    /// What `--record` or the report key wrote
    file: PathBuf,
    /// Start from the last snapshot at or before this tick [default: the first]
    #[arg(long = "from-tick", value_name = "TICK")]
    from: Option<u64>,
    /// Use the scripts of this world in place of the recorded ones, to see where a change first shows
    #[arg(long, value_name = "WORLD")]
    scripts: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl ReplayCommand {
    pub fn run(self, native: Option<Native>) -> Outcome {
        let ReplayCommand { file, from, scripts, output } = self;
        let code =
            scripts.map(|folder| World::load(&folder, &[]).map(|world| world.code)).transpose()?;
        let (result, divergence) = on_a_sims_stack(move || {
            let (has_own_code, replay) = (code.is_some(), Replay::open(&file, native, code)?);
            match replay.can_run() || has_own_code {
                true => compare(replay, from.unwrap_or(0)),
                false => Ok((read_film(&replay)?, None)),
            }
        })??;
        output.print(&result)?;
        divergence.map_or(Ok(()), |divergence| Err(divergence.to_string().into()))
    }
}

fn compare(mut replay: Replay, from: u64) -> Result<(Value, Option<Divergence>), Problem> {
    // Damage to the film would otherwise show only when it is all that is left.
    replay.filmed_ticks()?;
    replay.seek(from)?;
    let (first, last) = (replay.host().map_or(0, |host| host.game.ticks()), replay.span()[1]);
    let (bar, mut ticks, mut divergence) =
        (progress_bar("ticks", last.saturating_sub(first)), 0_u64, None);
    while divergence.is_none()
        && let Some(outcome) = replay.step()?
    {
        (ticks, divergence) = (ticks + 1, outcome.err());
        bar.inc(1);
    }
    let difference = divergence.clone().map(|it| it.difference).unwrap_or_default();
    let result = json!({
        "ticks": ticks,
        "diverged_at": divergence.as_ref().map(|it| it.tick),
        "entity": difference.entity,
        "field": difference.field,
        "ran_again": true,
        "state_hash": format!("{:016x}", replay.state_hash),
        "snapshots": replay.snapshots().collect::<Vec<_>>(),
        "note": note_of(&replay),
    });
    Ok((result, divergence))
}

fn read_film(replay: &Replay) -> Result<Value, Problem> {
    let (ticks, version) = (replay.filmed_ticks()?, Printable(&replay.header().version));
    eprintln!(
        "Throng {version} made this, and its sims worked otherwise. Nothing was compared, and the Studio can play it."
    );
    Ok(json!({ "ticks": ticks, "diverged_at": null, "ran_again": false, "note": note_of(replay) }))
}

fn note_of(replay: &Replay) -> Option<String> {
    replay.header().report.as_ref().map(|it| Printable(&it.note).to_string())
}
