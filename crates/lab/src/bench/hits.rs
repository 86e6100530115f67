//! How fairly shots are judged over a bad network: two real clients, in virtual time.

use std::{f64::consts::FRAC_PI_2, time::Duration};

use serde::Serialize;
use throng_client::{Controls, Event};
use throng_content::{Code, World};
use throng_space::{Body, Terrain, Vec3};

use crate::{Lab, Link};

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
}

/// Both players strafe at a sprint, turning back every 0.2 to 1.2 s, and both have the `link`.
pub fn run(distance_m: f64, link: Link, shots: u32, seed: u64) -> Report {
    let mut world = World::on(Terrain::flat([-500.0; 2], 1000.0).expect("the size is sound"));
    (world.settings.world.tick_rate, world.settings.world.view_m) = (30, 150);
    let scripts = [("scripts/duel.luau".into(), include_str!("duel.luau").into())].into();
    world.code = Code { scripts, ..Code::default() }.into();
    let mut lab = Lab::new(&world, 1, seed, |_| {});
    (0..2).for_each(|_| _ = lab.join(link, None));
    lab.run(Duration::from_secs(3));
    let avatars =
        [SHOOTER, TARGET].map(|it| lab.players[it].session.avatar().expect("it has joined"));
    for (avatar, x) in avatars.into_iter().zip([0.0, distance_m]) {
        lab.hosts[0]
            .sim
            .teleport(avatar, Body::standing(&world.terrain, x, 0.0, 0))
            .expect("it is in the world");
    }
    lab.run(Duration::from_secs(2));

    let mut report = Report { distance_m, ..Report::default() };
    let (mut controls, mut turn_at) = ([Controls::facing(FRAC_PI_2); 2], [lab.now(); 2]);
    let mut fired = Vec::new();
    while fired.len() < 2 * shots as usize {
        lab.step();
        for player in
            [SHOOTER, TARGET].into_iter().filter(|it| lab.now() >= turn_at[*it]).collect::<Vec<_>>()
        {
            // Each heads back towards the line between them, so their distance stays as it is.
            let z = lab.body(avatars[player]).map_or(0.0, |body| body.position.z);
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
    let hits = lab.players[SHOOTER].events.iter().filter_map(|event| match event {
        Event::Answered { ticket, outcome: Ok(result) } if result.read("hit") == Some(true) => {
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
