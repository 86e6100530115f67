//! How many durable item transactions a whole server confirms to real clients, on a real store.

use std::{error::Error, fs, num::NonZeroU8, ops::ControlFlow, path::Path, time::Duration};

use serde::Serialize;
use throng_content::World;
use throng_server::{Options, Server};
use throng_store::{Address, audit::audit};

use crate::bots::{self, Fleet, Plan, Progress, behaviours};

const WARM_UP: Duration = Duration::from_secs(2);
const COUNTED: [&str; 4] =
    ["ticks_total", "ticks_late_total", "store_commits_total", "tick_seconds_sum"];

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub clients: usize,
    /// Answers that reached their clients, each after its commit.
    pub transactions_per_s: f64,
    pub refused: u64,
    pub commits_per_s: f64,
    pub ticks: f64,
    pub ticks_late: f64,
    pub tick_ms_mean: f64,
    pub discrepancies: usize,
}

/// The world is written into `folder`. Each client asks for 20 transactions a second.
pub fn run(
    folder: &Path,
    store: Address,
    clients: usize,
    duration: Duration,
) -> Result<Report, Box<dyn Error>> {
    if throng_store::backup::is_occupied(&mut *store.open()?)? {
        return Err(format!("{store} holds a world; the benchmark needs an empty store").into());
    }
    let items: String = (0..10).map(|kind| format!("[item.goods{kind}]\nstack = 1000\n")).collect();
    let settings = "[world]\nside_m = 1000\nspawn_radius_m = 450\n[terrain]\nheight_m = 0\n";
    let files = [
        ("world.toml", settings),
        ("items/goods.toml", &items),
        ("scripts/main.luau", include_str!("items.luau")),
        ("bots/shift.luau", include_str!("items_bot.luau")),
    ];
    for (name, text) in files {
        fs::create_dir_all(folder.join(name).with_file_name(""))?;
        fs::write(folder.join(name), text)?;
    }
    let (listen, gateways) = (([127, 0, 0, 1], 0).into(), NonZeroU8::MIN);
    let options = Options {
        listen,
        gateways: gateways.get(),
        certificate: None,
        viewer_folder: None,
        studio_folder: None,
        studio_key: throng_server::new_secret()?,
        data: folder.join(".throng"),
        record: None,
        native: None,
        store,
        sims: 1,
        bus: None,
        advertised: None,
    };
    let server = Server::start(&World::load(folder, &[])?, &options)?;

    let read = |fleet: &Fleet, time: Duration| {
        let text = server.metrics();
        let value = |name| {
            text.lines().find_map(|it| it.strip_prefix(&format!("throng_{name} "))?.parse().ok())
        };
        let [ticks, late, commits, busy_s] = COUNTED.map(|name| value(name).unwrap_or(f64::NAN));
        [time.as_secs_f64(), fleet.actions_accepted() as f64, ticks, late, commits, busy_s]
    };
    let (mut first, mut last) = (None, None);
    let plan = Plan::new(server.url(), clients, behaviours::fetch(server.url(), Some("shift"))?);
    let bots = bots::run(&plan, |progress, fleet| {
        match progress {
            Progress::Playing(time) if time >= WARM_UP && first.is_none() => {
                first = Some(read(fleet, time))
            }
            Progress::Playing(time) if time >= WARM_UP + duration => last = Some(read(fleet, time)),
            _ => {}
        }
        if last.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    server.stop()?;
    let (first, last) = first.zip(last).ok_or_else(|| bots.first_failure.unwrap_or_default())?;
    let [seconds, accepted, ticks, ticks_late, commits, busy_s] =
        std::array::from_fn(|at| last[at] - first[at]);
    Ok(Report {
        clients: bots.playing_at_end,
        transactions_per_s: accepted / seconds,
        refused: bots.actions_refused,
        commits_per_s: commits / seconds,
        ticks,
        ticks_late,
        tick_ms_mean: 1000.0 * busy_s / ticks,
        discrepancies: audit(&mut *options.store.open()?)?.discrepancies,
    })
}
