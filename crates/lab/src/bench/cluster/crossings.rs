//! What players can tell of a border that they run back and forth over: real clients, in virtual time.
//!
//! On every tick each one turns a little, presses or releases a button, and has its avatar write to the
//! next one's. Each watches all the others, and half are on the other node's gateway.

use std::{collections::BTreeSet, f64::consts::FRAC_PI_2, time::Duration};

use serde::Serialize;
use throng_client::{Controls, Event, Value};
use throng_content::{Code, World};
use throng_sim::game::DeclaredId;
use throng_space::{Body, Terrain};

use crate::{Deployment, Lab, Link, Weather};

const RUNNERS: usize = 24;
/// Each turns back this far from the border.
const TURN_M: f64 = 8.0;
const SETTLING: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    pub crossings: u64,
    /// Presses and releases that were sent, and that handlers heard of.
    pub inputs: u64,
    pub inputs_handled: u64,
    /// Actions, each of which sends a message and is answered.
    pub messages: u64,
    pub messages_handled: u64,
    pub answers: u64,
    pub out_of_order: u64,
    /// Of a runner's own prediction, by over a centimetre.
    pub corrections: u64,
    /// Times that a runner left another's sight, or came into it again.
    pub vanished: u64,
    pub doubled: u64,
    /// The furthest that any drew another moving in a tick, and what a sprint covers.
    pub longest_step_m: f64,
    pub sprint_step_m: f64,
    pub disconnects: u64,
}

pub fn run(crossings: u64, link: Link, bus: Weather) -> Result<Report, Box<dyn std::error::Error>> {
    let mut world = World::on(Terrain::flat([-256.0; 2], 512.0)?);
    let scripts = [("scripts/crossings.luau".into(), include_str!("crossings.luau").into())].into();
    world.code = Code { scripts, ..Code::default() }.into();
    let mut lab = Lab::try_new(&world, None, Deployment::cluster(2), 1, |_| {})?;
    lab.bus.weather = bus;
    (0..RUNNERS).for_each(|index| {
        lab.join(link, None);
        lab.players[index].gateway = Some(index % 2);
    });
    lab.run(SETTLING);
    let avatars: Option<Vec<_>> = lab.players.iter().map(|it| it.session.avatar()).collect();
    let (avatars, middle) = avatars.zip(super::border(&lab)).ok_or("the cluster did not start")?;
    for (index, avatar) in avatars.iter().enumerate() {
        let x = middle.x + TURN_M * (2.0 * lab.rng.f64() - 1.0);
        let body = Body::standing(&world.terrain, x, middle.z + index as f64, 0);
        lab.host_of(*avatar).ok_or("an avatar is missing")?.sim.teleport(*avatar, body)?;
    }
    lab.run(SETTLING);

    let corrections =
        |lab: &Lab| lab.players.iter().map(|it| it.session.stats().corrections).sum::<u64>();
    let (before, rate) =
        ((lab.handoffs(), corrections(&lab)), f64::from(world.settings.world.tick_rate));
    for player in &mut lab.players {
        player.events.clear();
    }
    let mut report =
        Report { sprint_step_m: world.settings.motor.sprint_m_per_s / rate, ..Report::default() };
    let (mut runners, mut drawn) = ([Runner::default(); RUNNERS], vec![None; RUNNERS * RUNNERS]);
    while lab.handoffs() < before.0 + crossings {
        let is_tick = lab.step();
        for (index, (runner, player)) in runners.iter_mut().zip(&mut lab.players).enumerate() {
            let (now, session) = (player.clock(), &mut player.session);
            let Some(x) = session.predicted_body().map(|body| body.position.x - middle.x) else {
                continue;
            };
            // Its yaw changes with each input that it sends.
            let sampled = session.predicted_body().map(|body| body.yaw);
            if std::mem::replace(&mut runner.sampled, sampled) != sampled {
                runner.is_westward = if x.abs() > TURN_M { x > 0.0 } else { runner.is_westward };
                let (yaw, is_odd) =
                    (if runner.is_westward { -FRAC_PI_2 } else { FRAC_PI_2 }, runner.is_down);
                session.set_controls(Controls::sprinting(yaw + if is_odd { 0.3 } else { -0.3 }));
                runner.is_down = !is_odd;
                session.set_input("Tap", runner.is_down);
                session.act(now, "Write", &[("to", avatars[(index + 1) % RUNNERS].into())])?;
                report.inputs += 1;
            }
            for (other, last) in
                avatars.iter().zip(&mut drawn[index * RUNNERS..]).filter(|_| is_tick)
            {
                let at = session.pose(now, *other).map(|pose| pose.position);
                let step = std::mem::replace(last, at)
                    .zip(at)
                    .map_or(0.0, |(old, new)| (new - old).length());
                report.longest_step_m = report.longest_step_m.max(step);
            }
        }
        if is_tick {
            watch(&mut lab, &mut runners, &mut report);
        }
    }
    report.crossings = lab.handoffs() - before.0;
    for player in &mut lab.players {
        player.session.set_controls(Controls::default());
    }
    lab.run(SETTLING);
    watch(&mut lab, &mut runners, &mut report);

    let DeclaredId::Component(tally) = lab.rules().find("Tally")? else {
        return Err("a tally is a component".into());
    };
    let shape = &lab.world().schema.component(tally)?.shape;
    let total = |name: &str| {
        let at = shape.fields.iter().position(|field| field.name == name);
        let count = |avatar| {
            if let Value::Int(n) = lab.get(avatar, tally)?[at?] { Some(n as u64) } else { None }
        };
        avatars.iter().copied().filter_map(count).sum::<u64>()
    };
    Ok(Report {
        inputs_handled: total("presses"),
        messages: report.inputs,
        messages_handled: total("heard"),
        out_of_order: report.out_of_order + total("misplaced"),
        corrections: corrections(&lab) - before.1,
        disconnects: lab.players.iter().map(|it| it.session.stats().disconnects).sum(),
        ..report
    })
}

#[derive(Clone, Copy, Default)]
struct Runner {
    sampled: Option<u16>,
    is_westward: bool,
    is_down: bool,
    answers: i64,
}

fn watch(lab: &mut Lab, runners: &mut [Runner], report: &mut Report) {
    for (player, runner) in lab.players.iter_mut().zip(runners) {
        let seen: Vec<_> = player.session.entities().map(|entity| entity.id()).collect();
        let different = seen.iter().collect::<BTreeSet<_>>().len();
        report.doubled += (seen.len() - different) as u64;
        report.vanished += RUNNERS.saturating_sub(different) as u64;
        for event in player.events.drain(..) {
            match event {
                Event::Exited(_) => report.vanished += 1,
                Event::Entered(_) => report.doubled += 1,
                Event::Answered { outcome: Ok(result), .. } => {
                    (runner.answers, report.answers) = (runner.answers + 1, report.answers + 1);
                    report.out_of_order += u64::from(result.read("n") != Some(runner.answers));
                }
                _ => {}
            }
        }
    }
}
