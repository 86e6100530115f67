//! What telemetry, the profiler and the tape add to a sim's tick, measured by running one recording with and without them.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use throng_content::Problem;

use super::{Deck, Replay, Tape, deck::Input};
use crate::{Native, watching::profiler::Profiler};

/// The two runs take turns of this many ticks, so that a machine whose speed wanders slows both alike.
const TURN_TICKS: usize = 30;

struct Run {
    replay: Replay,
    deck: Deck,
    profiler: Option<Profiler>,
}

impl Run {
    fn start(path: &Path, native: Option<Native>, is_watched: bool) -> Result<Run, Problem> {
        let mut replay = Replay::open(path, native, None)?;
        replay.seek(0)?;
        let mut deck =
            replay.take_deck().ok_or_else(|| Problem::new(path, "it has no snapshot"))?;
        let profiler = is_watched.then(|| Profiler::start(&mut deck));
        (deck.tape, deck.notebook().is_open) = (is_watched.then(Tape::in_memory), is_watched);
        deck.wind();
        Ok(Run { replay, deck, profiler })
    }

    /// Reading the file is not counted. Gives nothing at its end.
    fn time_tick(&mut self) -> Result<Option<Duration>, Problem> {
        let mut inputs = Vec::new();
        loop {
            match self.replay.next_input()? {
                Some(Input::Publish(_)) => break,
                Some(input) => inputs.push(input),
                None => return Ok(None),
            }
        }
        let (began, deck) = (Instant::now(), &mut self.deck);
        for input in inputs {
            drop(deck.repeat(input));
        }
        deck.publish();
        deck.notebook().sightings.clear();
        deck.wind();
        if let Some(profiler) = &mut self.profiler {
            profiler.end_tick(deck);
        }
        Ok(Some(began.elapsed()))
    }

    fn time_turn(&mut self) -> Result<Vec<Duration>, Problem> {
        std::iter::from_fn(|| self.time_tick().transpose()).take(TURN_TICKS).collect()
    }
}

/// The time of each tick, without them and with them.
pub fn time_ticks(path: &Path, native: Option<Native>) -> Result<[Vec<Duration>; 2], Problem> {
    let (mut bare, mut watched) =
        (Run::start(path, native.clone(), false)?, Run::start(path, native, true)?);
    let mut times = [Vec::new(), Vec::new()];
    loop {
        let turns = [bare.time_turn()?, watched.time_turn()?];
        if bare.deck.game.handlers_run != watched.deck.game.handlers_run {
            return Err(Problem::new(path, "the two runs did not do the same work"));
        }
        if turns[0].is_empty() {
            return Ok(times);
        }
        times.iter_mut().zip(turns).for_each(|(all, turn)| all.extend(turn));
    }
}
