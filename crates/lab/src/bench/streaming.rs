//! What streaming costs: making a tile, a fast journey over a slow link, and a region that comes and goes.

use std::{error::Error, fmt::Write, fs, path::Path, time::Duration};

use serde::Serialize;
use throng_client::Controls;
use throng_content::{Neighbours, World};
use throng_space::Body;
use throng_wire::content::Bounds;

use super::usage::{cpu_time, rss_mb};
use crate::{Deployment, Lab, Link};

const SETTINGS: &str = "[terrain]\nendless = true\ntile_m = 500\ntile_samples = 128\n";
const MOTOR: &str = "[motor]\nsprint_m_per_s = 60\nswim_m_per_s = 60\nmax_slope_degrees = 89\nground_acceleration_m_per_s2 = 400\n\
    air_acceleration_m_per_s2 = 400\n";
/// Its objects have no colliders, as the traveller does not steer.
const LAND: &str = r#"
water_m = -12
[object.tree]
kind = 1
prefab = "Tree"
touch_m = 0
[biome.meadow]
objects = { tree = 5 }
[biome.dry]
moisture = [0, 0.3]
ground = { grass = 3, dirt = 2 }
[biome.forest]
moisture = [0.5, 1]
objects = { tree = 80 }
[biome.cliff]
slope_degrees = [30, 90]
ground = { rock = 1 }
[biome.shore]
height_m = [-100, -10]
ground = { sand = 1 }
"#;
const SCRIPT: &str = r#"
local world = require("@throng")
local Health = world.component("Health", { points = world.field.int(0, 100) })
world.prefab("Avatar", { body = "avatar" })
world.prefab("Tree", { saved = true })
world.prefab("Crate", { collider = { size = world.vec(1, 1, 1) }, components = { Health }, saved = SAVED })
"#;
const TILES: i32 = 200;
const SURVEY_TIME: Duration = Duration::from_millis(20);
const ROUNDS: usize = 5;

#[derive(Clone, Debug, Serialize)]
pub struct Tiles {
    /// From the seed to three PNGs.
    pub tile_ms_mean: f64,
    pub tile_ms_max: f64,
    pub tile_bytes: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Journey {
    pub kilometres: f64,
    pub metres_per_s: f64,
    /// Once under way: those on which the client or the sim lacked the ground around the avatar.
    pub ticks_without_ground: u64,
    /// How near the avatar came to the edge of the ground that its client had.
    pub least_margin_m: f64,
    pub content_megabits_per_s: f64,
    /// The most tiles that the sim and the client had at once.
    pub server_tiles: usize,
    pub client_tiles: usize,
    /// Of the server and the client together, after each fifth of the way.
    pub rss_mb: Vec<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Activation {
    pub entities: usize,
    /// The slowest tick of the sim, the gateway and the store together, in the middle round of five.
    pub activate_tick_ms_max: f64,
    pub drop_tick_ms_max: f64,
    pub idle_tick_ms: f64,
    /// Of the Rust client, in any round. It takes out all that has left its view at once.
    pub client_ms_max: f64,
    pub activate_ticks: u32,
    pub drop_ticks: u32,
}

fn world(folder: &Path, is_saved: bool, more: &[(&str, &str)]) -> Result<World, Box<dyn Error>> {
    let (settings, script) =
        (format!("{SETTINGS}{MOTOR}"), SCRIPT.replace("SAVED", &is_saved.to_string()));
    for (name, text) in
        [("world.toml", &*settings), ("land/land.toml", LAND), ("scripts/main.luau", &script)]
            .iter()
            .chain(more)
    {
        fs::create_dir_all(folder.join(name).with_file_name(""))?;
        fs::write(folder.join(name), text)?;
    }
    Ok(World::load(folder, &[])?)
}

/// With the store on disk, so that what is saved is not counted as memory.
fn start(world: &World, link: Link) -> Result<Lab, Box<dyn Error>> {
    let mut lab =
        Lab::try_new(world, None, Deployment::lone(1), 1, |it| it.sim.spawn_radius_m = Some(0.0))?;
    lab.disk.store = throng_store::Address::in_folder(&world.folder).open()?;
    lab.restart(Duration::ZERO)?;
    lab.disk.survey_time = SURVEY_TIME;
    lab.join(link, None);
    lab.players[0].session.set_drawing();
    lab.run(Duration::from_secs(10));
    Ok(lab)
}

pub fn tiles(folder: &Path) -> Result<Tiles, Box<dyn Error>> {
    let world = world(folder, false, &[])?;
    let (land, mut times, mut bytes) =
        (world.code.content.land.as_ref().ok_or("no land")?, Vec::new(), 0);
    for index in 0..TILES {
        let began = cpu_time();
        let pngs = land.make([index % 20 * 3, index / 20 * 3], &Neighbours::default()).to_pngs(1);
        times.push((cpu_time() - began).as_secs_f64() * 1000.0);
        bytes +=
            pngs.height.len() + pngs.blend.iter().chain(&pngs.objects).map(Vec::len).sum::<usize>();
    }
    let (sum, most) = (times.iter().sum::<f64>(), times.iter().copied().fold(0.0, f64::max));
    Ok(Tiles {
        tile_ms_mean: sum / f64::from(TILES),
        tile_ms_max: most,
        tile_bytes: bytes / TILES as usize,
    })
}

/// Sprints at 60 m/s on a slant across the tiles, over a link with a round trip of 50 ms.
pub fn journey(
    folder: &Path,
    kilometres: f64,
    megabits_per_s: f64,
) -> Result<Journey, Box<dyn Error>> {
    let link = Link {
        round_trip: Duration::from_millis(50),
        megabits_per_s: Some(megabits_per_s),
        ..Link::default()
    };
    let mut lab = start(&world(folder, false, &[])?, link)?;
    let avatar = lab.players[0].session.avatar().ok_or("the traveller could not join")?;
    let place = |lab: &Lab| lab.body(avatar).unwrap_or_default().position;
    let (from, began, bytes) = (place(&lab), lab.now(), lab.players[0].content_bytes);
    let (mut ticks_without_ground, mut least_margin_m, mut most, mut memory) =
        (0, f64::INFINITY, [0; 2], Vec::new());
    lab.players[0].session.set_controls(Controls::sprinting(1.0));
    let mut gone = 0.0;
    while gone < kilometres && (lab.now() - began).as_secs_f64() < 100.0 * kilometres {
        lab.run_tick();
        let (at, session, host) = (place(&lab), &lab.players[0].session, &lab.hosts[0]);
        ticks_without_ground += u64::from(!session.is_ready() || !host.sim.scene().is_ready(at));
        let covers = |metres: &u32| {
            session
                .terrain()
                .is_some_and(|it| it.covers(Bounds::around(at.x, at.z, (*metres).into())))
        };
        least_margin_m =
            least_margin_m.min((10..).step_by(10).take_while(covers).last().unwrap_or(0).into());
        (most, gone) = (
            [most[0].max(host.game.stock_len()), most[1].max(session.land_len())],
            (at - from).level_length() / 1000.0,
        );
        if gone >= kilometres * (memory.len() + 1) as f64 / 5.0 {
            memory.push(rss_mb().unwrap_or(f64::NAN));
        }
        lab.players[0].events.clear();
    }
    let seconds = (lab.now() - began).as_secs_f64();
    Ok(Journey {
        kilometres: gone,
        metres_per_s: gone * 1000.0 / seconds,
        ticks_without_ground,
        least_margin_m,
        content_megabits_per_s: (lab.players[0].content_bytes - bytes) as f64 * 8e-6 / seconds,
        server_tiles: most[0],
        client_tiles: most[1],
        rss_mb: memory,
    })
}

/// A player leaps into a region of solid crates, all of which it sees, and out again.
pub fn activation(
    folder: &Path,
    entities: usize,
    is_saved: bool,
) -> Result<Activation, Box<dyn Error>> {
    let (side, mut zone) = (entities.isqrt() + 1, "origin = [5000, 250]\n".to_owned());
    for index in 0..entities {
        let [x, z] = [index % side, index / side].map(|it| (it as f64 / side as f64 - 0.5) * 130.0);
        writeln!(zone, "[[entity]]\nprefab = \"Crate\"\nat = [{x}, {z}]")?;
    }
    let mut lab = start(&world(folder, is_saved, &[("zones/yard.toml", &zone)])?, Link::default())?;
    let avatar = lab.players[0].session.avatar().ok_or("the player could not join")?;
    let mut client_ms_max = 0.0;
    let mut leap = |x: f64, wanted: usize| -> Result<(f64, u32, f64), Box<dyn Error>> {
        let body = Body::standing(lab.terrain(), x, 250.0, 0);
        lab.hosts[0].sim.teleport(avatar, body)?;
        let (mut times, mut changing, mut count) = (Vec::new(), 0, lab.hosts[0].sim.entity_count());
        for _ in 0..400 {
            let [server_ms, client_ms] = lab.time_tick_ms();
            times.push(server_ms);
            client_ms_max = client_ms.max(client_ms_max);
            changing +=
                u32::from(std::mem::replace(&mut count, lab.hosts[0].sim.entity_count()) != count);
        }
        times.sort_by(f64::total_cmp);
        match [count, lab.players[0].session.entity_count()].map(|it| it - 1) {
            counts if counts == [wanted; 2] => {
                Ok((times[times.len() - 1], changing, times[times.len() / 2]))
            }
            counts => {
                Err(format!("the sim and the client have {counts:?} entities, not {wanted}").into())
            }
        }
    };
    let (mut arrivals, mut departures) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        arrivals.push(leap(5000.0, entities)?);
        departures.push(leap(250.0, 0)?);
    }
    let [(activate_tick_ms_max, activate_ticks, idle_tick_ms), (drop_tick_ms_max, drop_ticks, _)] =
        [arrivals, departures].map(|mut all| {
            all.sort_by(|a, b| a.0.total_cmp(&b.0));
            all[ROUNDS / 2]
        });
    Ok(Activation {
        entities,
        activate_tick_ms_max,
        drop_tick_ms_max,
        idle_tick_ms,
        client_ms_max,
        activate_ticks,
        drop_ticks,
    })
}
