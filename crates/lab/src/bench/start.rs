//! How soon, and in how much memory, a server with a huge saved world lets its first player in.

use std::{
    error::Error,
    fs,
    path::Path,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use serde::Serialize;
use throng_client::{Client, Options, Status};
use throng_content::World;
use throng_server::Assembly;
use throng_sim::game::{DeclaredId, Game, Spawn};
use throng_store::{Address, Store};
use throng_wire::saved::Table;

use super::usage;
use crate::processes::Process;

const SIDE_M: f64 = 8000.0;
/// Fewer than leave memory in a tick.
const SPAWNS_PER_TICK: u32 = 300;
const WATCH: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    pub saved_entities: u64,
    /// From when the process was started.
    pub playing_after_s: Option<f64>,
    /// When the last of the entities around the player reached it.
    pub all_seen_after_s: f64,
    pub entities_seen: usize,
    pub peak_rss_mb: Option<f64>,
}

/// Makes a world in `folder`, and then has `program` serve it. `progress` hears how many entities exist.
pub fn run(
    program: &Path,
    folder: &Path,
    entities: u32,
    progress: impl FnMut(u32),
) -> Result<Report, Box<dyn Error>> {
    fs::create_dir_all(folder.join("scripts"))?;
    fs::write(folder.join("world.toml"), format!("[world]\nside_m = {SIDE_M}\n"))?;
    fs::write(folder.join("scripts/main.luau"), include_str!("forest.luau"))?;
    let mut report =
        Report { saved_entities: plant(folder, entities, progress)?, ..Report::default() };

    let began = Instant::now();
    let mut command = Command::new(program);
    command.arg("run").arg(folder).args(["--listen", "127.0.0.1:0", "--log", "error"]);
    let (server, url) = Process::serve(&mut command)?;
    let (mut client, listening) = (Client::connect(&url, Options::named("First"))?, Instant::now());
    while listening.elapsed() < WATCH {
        client.update();
        if *client.status() == Status::Playing {
            report.playing_after_s.get_or_insert(began.elapsed().as_secs_f64());
        }
        if client.entities().count() > report.entities_seen {
            (report.entities_seen, report.all_seen_after_s) =
                (client.entities().count(), began.elapsed().as_secs_f64());
        }
        thread::sleep(Duration::from_millis(2));
    }
    report.peak_rss_mb = usage::peak_rss_mb(server.id());
    Ok(report)
}

/// The game itself saves them, in ticks that wait for nothing. Gives how many the store then has.
fn plant(
    folder: &Path,
    entities: u32,
    mut progress: impl FnMut(u32),
) -> Result<u64, Box<dyn Error>> {
    let mut store = Address::in_folder(&folder.join(".throng")).open()?;
    let mut assembly = Assembly::new(&World::load(folder, &[])?, None);
    assembly.set_live()?;
    let (mut sim, mut game) = assembly.start(&throng_store::claim(&mut *store)?)?;
    let DeclaredId::Prefab(tree) = game.rules().find("Tree")? else {
        return Err("a tree is a prefab".into());
    };
    let (columns, corner) = (entities.isqrt() + 1, assembly.sim.terrain.min_m());
    let spacing_m = SIDE_M / f64::from(columns);
    for first in (0..entities).step_by(SPAWNS_PER_TICK as usize) {
        for number in first..entities.min(first + SPAWNS_PER_TICK) {
            let [x, z] =
                [number % columns, number / columns].map(|place| f64::from(place) * spacing_m);
            let at = game.rules().ground(corner[0] + x, corner[1] + z);
            game.intervene(&mut sim, None, &|turn| {
                turn.spawn(tree, Spawn::new().at(at)).map(drop)
            })?;
        }
        sim.advance();
        game.tick(&mut sim);
        sim.publish();
        serve(&mut game, &mut *store)?;
        progress(first);
    }
    while !game.save_all(&mut sim) {
        serve(&mut game, &mut *store)?;
    }
    let mut count = 0;
    store.scan(&[Table::Entities], &mut |_, _| {
        count += 1;
        Ok(())
    })?;
    Ok(count)
}

fn serve(game: &mut Game, store: &mut dyn Store) -> Result<(), String> {
    while let Some(request) = game.poll_store() {
        let records =
            throng_store::serve(store, &request).map_err(|failure| format!("{failure:?}"))?;
        game.handle_store(Ok(records));
    }
    Ok(())
}
