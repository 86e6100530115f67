//! What telemetry, the profiler and the tape add to a sim's tick, measured by running one recording with and without them.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use throng_content::Problem;

use super::{Replay, Tape, deck::Input};
use crate::{Native, profiler::Profiler};

/// The time of each tick, with or without them. Reading the file is not counted.
pub fn time_ticks(
    path: &Path,
    native: Option<Native>,
    is_watched: bool,
) -> Result<Vec<Duration>, Problem> {
    let mut replay = Replay::open(path, native, None)?;
    replay.seek(0)?;
    let Some(mut deck) = replay.take_deck() else { return Ok(Vec::new()) };
    let mut profiler = is_watched.then(|| Profiler::start(&mut deck));
    (deck.tape, deck.notebook().is_open) = (is_watched.then(Tape::in_memory), is_watched);
    deck.wind();
    let (mut times, mut inputs) = (Vec::new(), Vec::new());
    while let Some(input) = replay.next_input()? {
        if !matches!(input, Input::Publish(_)) {
            inputs.push(input);
            continue;
        }
        let began = Instant::now();
        inputs.drain(..).for_each(|input| drop(deck.repeat(input)));
        deck.publish();
        deck.notebook().sightings.clear();
        deck.wind();
        profiler.iter_mut().for_each(|profiler| profiler.end_tick(&mut deck));
        times.push(began.elapsed());
    }
    Ok(times)
}
