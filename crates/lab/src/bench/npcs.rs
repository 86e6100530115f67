//! What a living world costs: a crowd of NPCs awake and asleep, path searches, and checking a net.

use std::{error::Error, time::Duration};

use serde::Serialize;
use throng_ai::paths::{GridMap, GridSearch, Scenario, length_of};
use throng_content::{Code, World};
use throng_nets::{Goal, Limits, Net, Place, Transition, explore};
use throng_sim::game::Notice;
use throng_space::{Body, Terrain};

use super::usage::cpu_time;
use crate::{Deployment, Lab, Link};

const SCRIPT: &str = include_str!("fair.luau");
/// Players stand in a square of this many a side, and this far apart, so every NPC is close to one.
const PLAYERS: (u32, f64) = (4, 96.0);
const WARM_UP: Duration = Duration::from_secs(30);
const WAYS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
/// A straight step and a diagonal one, as whole numbers whose ratio is √2 to seven places.
const COSTS: [u32; 2] = [2378, 3363];

#[derive(Clone, Debug, Serialize)]
pub struct Crowd {
    pub npcs: u32,
    /// On average: those that were steered, and those of them that moved.
    pub awake: usize,
    pub moving: usize,
    /// Of the sim and the gateway together.
    pub tick_ms_mean: f64,
    pub tick_ms_p99: f64,
    pub paths_per_s: f64,
    pub thoughts_per_s: f64,
    /// With the players far away, and in the same world with no NPCs.
    pub asleep_tick_ms: f64,
    pub empty_tick_ms: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Race {
    pub problems: usize,
    pub percent_over_optimal: f64,
    pub mean_us: f64,
    /// Of the `pathfinding` crate.
    pub astar_mean_us: f64,
    pub times_faster: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Proof {
    pub places: usize,
    pub states: usize,
    pub firings: usize,
    pub is_sound: bool,
    pub seconds: f64,
}

pub fn crowd(npcs: u32, ticks: u32) -> Result<Crowd, Box<dyn Error>> {
    let mut lab = fair(npcs)?;
    stand(&mut lab, 0.0)?;
    lab.run(WARM_UP);
    let counts = |lab: &Lab| {
        (
            lab.hosts[0].sim.path_counts().map(|it| it.answers).sum::<u64>(),
            lab.hosts[0].game.handlers_run,
        )
    };
    let (before, mut times, mut awake, mut moving) = (counts(&lab), Vec::new(), 0, 0);
    for _ in 0..ticks {
        times.push(lab.time_tick_ms()[0]);
        let sim = &lab.hosts[0].sim;
        awake += sim.awake_walkers();
        moving +=
            sim.published_entities().filter(|(_, body)| body.velocity.level_length() > 0.1).count();
    }
    let (after, seconds) =
        (counts(&lab), f64::from(ticks) / f64::from(lab.hosts[0].sim.world().tick_rate));
    times.sort_by(f64::total_cmp);
    if let Some(Notice::Failed(fault)) =
        lab.notices.iter().find(|it| matches!(it, Notice::Failed(_)))
    {
        return Err(fault.clone().into());
    }
    Ok(Crowd {
        npcs,
        awake: awake / ticks as usize,
        moving: moving / ticks as usize,
        tick_ms_mean: times.iter().sum::<f64>() / f64::from(ticks),
        tick_ms_p99: times[times.len() * 99 / 100],
        paths_per_s: (after.0 - before.0) as f64 / seconds,
        thoughts_per_s: (after.1 - before.1) as f64 / seconds,
        asleep_tick_ms: idle_ms(&mut lab, ticks)?,
        empty_tick_ms: idle_ms(&mut fair(0)?, ticks)?,
    })
}

fn fair(npcs: u32) -> Result<Lab, Box<dyn Error>> {
    let mut world = World::on(Terrain::flat([0.0; 2], 2000.0)?);
    let script = SCRIPT.replace("10_000", &npcs.to_string());
    world.code =
        Code { scripts: [("scripts/fair.luau".into(), script)].into(), ..Code::default() }.into();
    let mut lab = Lab::try_new(&world, None, Deployment::lone(1), 1, |it| it.sim.view_m = 40)?;
    (0..PLAYERS.0.pow(2)).for_each(|_| _ = lab.join(Link::default(), None));
    lab.run(Duration::from_secs(1));
    Ok(lab)
}

/// Puts the players in their square, with its corner some way out.
fn stand(lab: &mut Lab, corner_m: f64) -> Result<(), Box<dyn Error>> {
    for index in 0..lab.players.len() {
        let avatar = lab.players[index].session.avatar().ok_or("a player could not join")?;
        let [x, z] = [index as u32 % PLAYERS.0, index as u32 / PLAYERS.0]
            .map(|it| corner_m + (f64::from(it) + 0.5) * PLAYERS.1);
        let body = Body::standing(lab.terrain(), x, z, 0);
        lab.hosts[0].sim.teleport(avatar, body)?;
    }
    Ok(())
}

fn idle_ms(lab: &mut Lab, ticks: u32) -> Result<f64, Box<dyn Error>> {
    stand(lab, 1500.0)?;
    lab.run(Duration::from_secs(5));
    Ok((0..ticks).map(|_| lab.time_tick_ms()[0]).sum::<f64>() / f64::from(ticks))
}

/// Solves every problem by the search that NPCs use, and then by A*.
pub fn race(map: &GridMap, Scenario { problems }: &Scenario) -> Result<Race, Box<dyn Error>> {
    let mut search = GridSearch::prepare(map);
    let (ours, ours_s) = timed(|| {
        problems.iter().map(|it| search.solve(it.start, it.goal)).collect::<Option<Vec<_>>>()
    });
    let (theirs, theirs_s) =
        timed(|| problems.iter().all(|it| astar(map, it.start, it.goal).is_some()));
    let (paths, count) =
        (ours.filter(|_| theirs).ok_or("a problem has no path")?, problems.len() as f64);
    let ratios = paths
        .iter()
        .zip(problems)
        .map(|(path, it)| length_of(path).max(1.0) / it.optimal_length.max(1.0));
    Ok(Race {
        problems: problems.len(),
        percent_over_optimal: (ratios.sum::<f64>() / count - 1.0) * 100.0,
        mean_us: ours_s / count * 1e6,
        astar_mean_us: theirs_s / count * 1e6,
        times_faster: theirs_s / ours_s,
    })
}

fn astar(map: &GridMap, start: [u16; 2], goal: [u16; 2]) -> Option<Vec<[i32; 2]>> {
    let [start, goal] = [start, goal].map(|it| it.map(i32::from));
    let octile = |way: [i32; 2]| {
        let [x, y] = way.map(i32::unsigned_abs);
        x.abs_diff(y) * COSTS[0] + x.min(y) * COSTS[1]
    };
    let neighbours = |&[x, y]: &[i32; 2]| {
        let open = WAYS.into_iter().filter(move |way| map.allows([x, y], *way));
        open.map(move |way| ([x + way[0], y + way[1]], octile(way)))
    };
    let left = |&[x, y]: &[i32; 2]| octile([x - goal[0], y - goal[1]]);
    Some(pathfinding::prelude::astar(&start, neighbours, left, |it| *it == goal)?.0)
}

/// A million states: six tokens that each go round a ring of ten by three strides, and read 40 facts as they do.
pub fn proof() -> Proof {
    let mut net = Net::default();
    let facts: Vec<_> =
        (0..40).map(|it| (net.add_place(Place::new(format!("fact {it}"), 1)), 1)).collect();
    let mut goal = facts.clone();
    for ring in 0..6 {
        let places: Vec<_> = (0..10)
            .map(|it| (net.add_place(Place::new(format!("{ring}.{it}"), u32::from(it == 0))), 1))
            .collect();
        for (at, stride) in (0..10).flat_map(|at| [1, 3, 7].map(|stride| (at, stride))) {
            let fact = facts[(ring * 10 + at) % facts.len()];
            net.add_transition(Transition::step(
                format!("move {ring}"),
                [places[at], fact],
                [places[(at + stride) % 10], fact],
            ));
        }
        goal.push(places[9]);
    }
    net.goal = Goal::Markings(vec![goal]);
    let (report, seconds) = timed(|| explore(&net, Limits::default()));
    let (states, firings) = (report.states, report.firings);
    Proof { places: net.places().len(), states, firings, is_sound: report.is_sound(), seconds }
}

/// With the seconds of this thread's processor time.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let (began, outcome) = (cpu_time(), work());
    (outcome, (cpu_time() - began).as_secs_f64())
}
