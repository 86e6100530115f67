//! The benchmarks of telemetry: how long a heat map takes, and what being watched costs a sim.

use std::{
    error::Error,
    path::Path,
    time::{Duration, Instant},
};

use fastrand::Rng;
use serde::Serialize;
use throng_server::{Native, on_a_sims_stack, time_ticks};
use throng_telemetry::{Archive, Diary, Event, Filter, Kind, pseudonym};
use throng_wire::content::Bounds;

use super::usage;

const SIDE_M: f64 = 4000.0;
const CELLS: u32 = 256;
const EVENTS_PER_SESSION: u64 = 70;
const VERSIONS: u64 = 4;
/// Between one event and the next.
const GAP_MS: i64 = 10;

#[derive(Serialize)]
pub struct Heatmap {
    pub events: u64,
    pub stored_mb: f64,
    /// Nine in ten are deaths, and this counts them all.
    pub heat_map_ms: f64,
    pub one_version_ms: f64,
    pub half_the_time_ms: f64,
    pub zoomed_ms: f64,
    pub sessions: u64,
    pub sessions_counted: u64,
    /// Of the whole process, which has written the events too.
    pub peak_rss_mb: Option<f64>,
}

/// The events are written as a server writes them.
pub fn heatmap(
    folder: &Path,
    events: u64,
    mut progress: impl FnMut(u64),
) -> Result<Heatmap, Box<dyn Error>> {
    let (archive, mut rng) = (Archive::in_data(folder), Rng::with_seed(1));
    let (mut diary, sessions) = (Diary::new(&archive, 0), events.div_ceil(EVENTS_PER_SESSION));
    for number in 0..events {
        let (event, version) =
            (if rng.u8(..10) > 0 { "death" } else { "quit" }, number * VERSIONS / events);
        // A thousand sessions take turns at any time.
        let own = (number / EVENTS_PER_SESSION / 1000 * 1000 + number % 1000).min(sessions - 1);
        let session = Some(pseudonym(&[0; 32], &own.to_le_bytes()));
        let [x, z] = [(); 2].map(|()| (rng.f64() + rng.f64()) * SIDE_M / 2.0);
        let kind =
            Kind { event: event.into(), map: "world".into(), version: format!("v{version}") };
        if diary
            .add(kind, Event { time_ms: number as i64 * GAP_MS, x, z, session, ..Event::default() })
        {
            diary.flush(0)?;
            progress(number);
        }
    }
    diary.flush(0)?;

    let (deaths, all) = (
        Filter { event: Some("death".into()), ..Filter::default() },
        Bounds([0.0, 0.0, SIDE_M, SIDE_M]),
    );
    let timed = |filter: Filter, bounds| {
        let (began, heat) = (Instant::now(), archive.heat(&filter, bounds, CELLS));
        (began.elapsed().as_secs_f64() * 1000.0, heat.sessions.count())
    };
    let ((heat_map_ms, sessions_counted), last_ms) =
        (timed(deaths.clone(), all), events as i64 * GAP_MS);
    Ok(Heatmap {
        events,
        stored_mb: archive.bytes() as f64 / 1e6,
        heat_map_ms,
        one_version_ms: timed(Filter { version: Some("v1".into()), ..deaths.clone() }, all).0,
        half_the_time_ms: timed(
            Filter {
                from_ms: Some(last_ms / 3),
                until_ms: Some(last_ms * 5 / 6),
                ..deaths.clone()
            },
            all,
        )
        .0,
        zoomed_ms: timed(deaths, Bounds::around(SIDE_M / 2.0, SIDE_M / 2.0, 200.0)).0,
        sessions,
        sessions_counted,
        peak_rss_mb: usage::peak_rss_mb(std::process::id()),
    })
}

#[derive(Serialize)]
pub struct Watching {
    pub ticks: usize,
    pub unwatched_ms_per_tick: f64,
    pub watched_ms_per_tick: f64,
    pub added_percent: f64,
    /// Such a tick has a snapshot.
    pub most_added_ms: f64,
}

/// Each tick counts with its least time in some runs, which leaves out what else the machine did.
pub fn watching(
    recording: &Path,
    native: Option<Native>,
    runs: u8,
) -> Result<Watching, Box<dyn Error>> {
    let mut least: [Vec<Duration>; 2] = Default::default();
    for _ in 0..runs {
        let (path, native) = (recording.to_owned(), native.clone());
        let both = on_a_sims_stack(move || time_ticks(&path, native))??;
        for (known, mut times) in least.iter_mut().zip(both) {
            times.iter_mut().zip(&*known).for_each(|(time, known)| *time = (*known).min(*time));
            *known = times;
        }
    }
    let [bare, watched] = &least;
    let [unwatched_ms_per_tick, watched_ms_per_tick] = [bare, watched]
        .map(|all| all.iter().sum::<Duration>().as_secs_f64() * 1000.0 / all.len().max(1) as f64);
    let most_added =
        watched.iter().zip(bare).map(|(with, without)| with.saturating_sub(*without)).max();
    Ok(Watching {
        ticks: bare.len(),
        unwatched_ms_per_tick,
        watched_ms_per_tick,
        added_percent: 100.0 * (watched_ms_per_tick / unwatched_ms_per_tick - 1.0),
        most_added_ms: most_added.unwrap_or_default().as_secs_f64() * 1000.0,
    })
}
