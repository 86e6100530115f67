//! What stories about scripted worlds are told with.

use std::sync::Arc;

use throng_client::{Event, Fields, Refusal, RefusalReason, Value};
use throng_content::{Code, Problem, World};
use throng_lab::{Lab, Link};
use throng_sim::game::{DeclaredId, Notice};
use throng_space::{Body, Terrain, Vec3};
use throng_wire::EntityId;

use crate::stage::{Stage, seconds};

/// On the first line, so that a script's own lines keep their numbers.
const PRELUDE: &str = "local world = require('@throng'); local field, vec = world.field, world.vec; \
    local Avatar = world.prefab('Avatar', { body = 'avatar' }); ";

pub fn code(script: &str) -> Arc<Code> {
    let scripts = [("scripts/main.luau".into(), format!("{PRELUDE}{script}"))].into();
    Code { scripts, ..Code::default() }.into()
}

/// Level ground whose centre is the origin, at 30 ticks a second.
pub fn world(script: &str) -> World {
    let mut world = World::on(Terrain::flat([-500.0; 2], 1000.0).unwrap());
    (world.code, world.settings.world.tick_rate) = (code(script), 30);
    world.settings.motor.dash_m_per_s = 15.0;
    world
}

/// Player 0 stands at the origin.
pub fn play(script: &str) -> Lab {
    play_over(script, Link::default())
}

pub fn play_over(script: &str, link: Link) -> Lab {
    let mut lab = Lab::on(&world(script), link, |_| {});
    put(&mut lab, 0, [0.0, 0.0]);
    lab
}

pub fn load_error(script: &str) -> String {
    Lab::try_new(&world(script), None, throng_lab::Deployment::lone(1), 1, |_| {})
        .err()
        .expect("it should not load")
        .to_string()
}

pub fn avatar(lab: &Lab, player: usize) -> EntityId {
    lab.players[player].session.avatar().unwrap()
}

pub fn put(lab: &mut Lab, player: usize, [x, z]: [f64; 2]) {
    let (id, place) = (avatar(lab, player), Body::standing(lab.terrain(), x, z, 0));
    let gait = lab.body(id).unwrap().gait;
    lab.host_of(id).unwrap().sim.teleport(id, Body { gait, ..place }).unwrap();
    lab.run(seconds(1.0));
}

pub fn join_at(lab: &mut Lab, place: [f64; 2]) -> usize {
    let player = lab.join(Link::default(), None);
    while lab.players[player].session.avatar().is_none() {
        lab.step();
    }
    put(lab, player, place);
    player
}

pub fn at(lab: &Lab, entity: EntityId) -> Vec3 {
    lab.body(entity).unwrap().position
}

pub fn all(lab: &Lab, prefab: &str) -> Vec<EntityId> {
    let Ok(DeclaredId::Prefab(prefab)) = lab.rules().find(prefab) else { panic!("no {prefab}") };
    let mut ids: Vec<_> =
        lab.published().filter(|it| it.1.prefab == prefab).map(|it| it.1.id).collect();
    ids.sort();
    ids
}

pub fn the(lab: &Lab, prefab: &str) -> EntityId {
    let [only] = all(lab, prefab)[..] else { panic!("there is not one {prefab}") };
    only
}

pub fn seen(lab: &Lab, player: usize, entity: EntityId, path: &str) -> Option<Value> {
    let (component, field) = path.split_once('.').unwrap();
    lab.players[player].session.entity(entity)?.get(component, field).cloned()
}

/// Sends an action whatever its cooldown and cost, and gives the answer a few ticks after it came.
pub fn act(
    lab: &mut Lab,
    player: usize,
    name: &str,
    fields: &[(&str, Value)],
) -> Result<Fields, Refusal> {
    let now = lab.players[player].clock();
    let sent = lab.players[player].session.act_unready(now, name, fields).unwrap();
    lab.run(seconds(0.3) + 4 * lab.players[player].link.round_trip);
    let answer = lab.players[player].events.iter().find_map(|event| match event {
        Event::Answered { ticket, outcome, .. } if *ticket == sent => Some(outcome.clone()),
        _ => None,
    });
    answer.expect("it is answered")
}

pub fn refusals(lab: &Lab, player: usize) -> Vec<RefusalReason> {
    let reason = |event: &Event| match event {
        Event::Answered { outcome: Err(refusal), .. } => Some(refusal.reason),
        _ => None,
    };
    lab.players[player].events.iter().filter_map(reason).collect()
}

pub fn emitted(lab: &Lab, player: usize, event: &str) -> usize {
    lab.players[player]
        .events
        .iter()
        .filter(|it| matches!(it, Event::Emitted { name, .. } if name == event))
        .count()
}

pub fn faults(lab: &Lab) -> Vec<String> {
    let text = |notice: &Notice| match notice {
        Notice::Failed(fault) => {
            Some(Problem::of_fault(fault, "".as_ref(), &lab.assembly.code.scripts).to_string())
        }
        _ => None,
    };
    lab.notices.iter().filter_map(text).collect()
}

/// What the scripts have printed since this was last asked. None of them may have failed.
#[track_caller]
pub fn printed(lab: &mut Lab) -> Vec<String> {
    assert_eq!(faults(lab), [""; 0]);
    lab.notices
        .drain(..)
        .filter_map(|notice| if let Notice::Printed(line) = notice { Some(line) } else { None })
        .collect()
}
