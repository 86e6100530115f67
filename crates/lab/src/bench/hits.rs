//! How fairly shots are judged over a bad network: two real clients, in virtual time.

use std::{f64::consts::FRAC_PI_2, time::Duration};

use serde::Serialize;
use throng_client::{Controls, Event};
use throng_content::{Code, World};
use throng_sim::game::Notice;
use throng_space::{Body, Terrain, Vec3};
use throng_wire::CellKey;

use crate::{Deployment, Lab, Link};

const TICK_RATE: u8 = 30;
const BUS_DELAY: Duration = Duration::from_millis(1);
const SHOOTER: usize = 0;
const TARGET: usize = 1;
/// From the target's middle.
const WIDE_M: f64 = 1.0;
/// A shot at the target is aimed anywhere within this of its middle. Its radius is 0.375 m.
const SPREAD_M: f64 = 0.25;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    pub distance_m: f64,
    /// Shots aimed at the target as it was drawn, and how many of those hit.
    pub aimed: u32,
    pub aimed_hits: u32,
    /// Shots aimed a metre to one side of it.
    pub wide: u32,
    pub wide_hits: u32,
    /// Hits whose message reached the target, and how many ticks after the shot was judged.
    pub landed: u32,
    pub landing_ticks_mean: f64,
    pub landing_ticks_max: f64,
}

/// Both players strafe at a sprint, turning back every 0.2 to 1.2 s, and both have the `link`.
/// Across a border, each has its gateway on the other's node, and the bus takes 1 to 2 ms.
pub fn run((distance_m, is_across): (f64, bool), link: Link, shots: u32, seed: u64) -> Report {
    let mut world = World::on(Terrain::flat([-500.0; 2], 1000.0).expect("the size is sound"));
    (world.settings.world.tick_rate, world.settings.world.view_m) = (TICK_RATE, 150);
    let scripts = [("scripts/duel.luau".into(), include_str!("duel.luau").into())].into();
    world.code = Code { scripts, ..Code::default() }.into();
    let deployment = Deployment::cluster(1 + usize::from(is_across));
    let mut lab = Lab::try_new(&world, None, deployment, seed, |_| {}).expect("the duel loads");
    (lab.bus.weather.delay, lab.bus.weather.jitter) = (BUS_DELAY, BUS_DELAY);
    let middle = super::cluster::border(&lab).unwrap_or(Vec3::new(distance_m / 2.0, 0.0, 0.0));
    let spots = [-0.5, 0.5].map(|side| middle + Vec3::new(side * distance_m, 0.0, 0.0));
    for spot in spots.into_iter().rev() {
        let owner = lab.chart().owner_of(CellKey::containing(0, spot.x, spot.z));
        let player = lab.join(link, None);
        lab.players[player].gateway = owner.and_then(|sim| lab.node_of(sim));
    }
    lab.run(Duration::from_secs(3));
    let avatars =
        [SHOOTER, TARGET].map(|it| lab.players[it].session.avatar().expect("it has joined"));
    // An avatar changes owner only some way past a border, so each comes from well within its side.
    for extra_m in [30.0, 0.0] {
        for (avatar, spot) in avatars.into_iter().zip(spots) {
            let body = Body::standing(
                &world.terrain,
                spot.x + extra_m * (spot.x - middle.x).signum(),
                spot.z,
                0,
            );
            lab.host_of(avatar)
                .and_then(|it| it.sim.teleport(avatar, body).ok())
                .expect("it is in the world");
        }
        lab.run(Duration::from_secs(2));
    }

    let mut report = Report { distance_m, ..Report::default() };
    let (mut controls, mut turn_at) = ([Controls::facing(FRAC_PI_2); 2], [lab.now(); 2]);
    let mut fired = Vec::new();
    while fired.len() < 2 * shots as usize {
        lab.step();
        for player in
            [SHOOTER, TARGET].into_iter().filter(|it| lab.now() >= turn_at[*it]).collect::<Vec<_>>()
        {
            // Each heads back towards the line between them, so their distance stays as it is.
            let z = lab.body(avatars[player]).map_or(0.0, |body| body.position.z - middle.z);
            let right = if z.abs() > 3.0 { -z.signum() } else { -controls[player].right.signum() };
            (controls[player].right, controls[player].sprint) = (right, true);
            turn_at[player] = lab.now() + Duration::from_millis(lab.rng.u64(200..1200));
            lab.players[player].session.set_controls(controls[player]);
        }
        let (now, is_wide) = (lab.players[SHOOTER].clock(), fired.len() % 2 == 1);
        let aside_m = match is_wide {
            true => WIDE_M * [-1.0, 1.0][lab.rng.usize(..2)],
            false => SPREAD_M * (2.0 * lab.rng.f64() - 1.0),
        };
        let session = &mut lab.players[SHOOTER].session;
        if session.ready_in(now, "Fire") == Some(Duration::ZERO)
            && let Some((drawn, own)) =
                session.pose(now, avatars[TARGET]).zip(session.pose(now, avatars[SHOOTER]))
        {
            let way = (drawn.position - own.position).unit();
            let at = drawn.position.raised(1.0) + Vec3::new(way.z, 0.0, -way.x) * aside_m;
            throng_script::aim_at(session, now, &mut controls[SHOOTER].clone(), at);
            fired.extend(session.act(now, "Fire", &[]).map(|ticket| (ticket, is_wide)));
            session.set_controls(controls[SHOOTER]);
        }
    }
    lab.run(Duration::from_secs(3));
    assert_eq!(lab.owner(avatars[SHOOTER]) != lab.owner(avatars[TARGET]), is_across);
    let ticks = |notice: &Notice| match notice {
        Notice::Printed(seconds) => {
            Some((seconds.parse::<f64>().ok()? * f64::from(TICK_RATE)).round())
        }
        _ => None,
    };
    let landings: Vec<_> = lab.notices.iter().filter_map(ticks).collect();
    report.landed = landings.len() as u32;
    report.landing_ticks_mean = landings.iter().sum::<f64>() / landings.len().max(1) as f64;
    report.landing_ticks_max = landings.into_iter().fold(0.0, f64::max);

    let hits = lab.players[SHOOTER].events.iter().filter_map(|event| match event {
        Event::Answered { ticket, outcome: Ok(result), .. } if result.read("hit") == Some(true) => {
            Some(*ticket)
        }
        _ => None,
    });
    let hits: std::collections::HashSet<_> = hits.collect();
    for (ticket, is_wide) in fired {
        let Report { aimed, aimed_hits, wide, wide_hits, .. } = &mut report;
        let (shots, hit) = if is_wide { (wide, wide_hits) } else { (aimed, aimed_hits) };
        (*shots, *hit) = (*shots + 1, *hit + u32::from(hits.contains(&ticket)));
    }
    report
}
