//! What stories about several servers are told with.

use throng_content::World;
use throng_lab::{Deployment, Lab, Link};
use throng_space::Terrain;
use throng_wire::{CellKey, EntityId};

use crate::{
    kept,
    scripted::{avatar, put},
    stage::seconds,
};

/// As `kept` has it, on 512 m of level ground. Two nodes meet where x is zero.
pub fn world(script: &str) -> World {
    let mut world =
        World { terrain: Terrain::flat([-256.0; 2], 512.0).unwrap().into(), ..kept::world(script) };
    world.settings.world.max_instances = 2;
    world
}

pub fn cluster(nodes: usize, script: &str) -> Lab {
    let mut lab =
        Lab::try_new(&world(script), None, Deployment::cluster(nodes), 7, |_| {}).unwrap();
    lab.bus.weather.delay = seconds(0.002);
    lab
}

/// Two nodes, with a player at each x, 60 m along the border.
pub fn astride(script: &str, xs: &[f64]) -> Lab {
    let mut lab = cluster(2, script);
    assert_ne!(node_at(&lab, -1.0), node_at(&lab, 1.0));
    xs.iter().for_each(|x| _ = arrive(&mut lab, *x, None));
    lab
}

pub const Z: f64 = 60.0;

/// A player who is on the sim of its side, however near the border. It is on that node's gateway unless one is given.
pub fn arrive(lab: &mut Lab, x: f64, gateway: Option<usize>) -> usize {
    let player = lab.join(Link::default(), None);
    lab.players[player].gateway = gateway.or(Some(node_at(lab, x)));
    lab.run(seconds(1.5));
    [x + 40.0 * x.signum(), x].into_iter().for_each(|x| put(lab, player, [x, Z]));
    assert_eq!(node_with(lab, avatar(lab, player)), node_at(lab, x));
    player
}

pub fn node_at(lab: &Lab, x: f64) -> usize {
    lab.node_of(lab.chart().owner_of(CellKey::containing(0, x, Z)).unwrap()).unwrap()
}

#[track_caller]
pub fn node_with(lab: &Lab, entity: EntityId) -> usize {
    lab.node_of(lab.hosts[lab.owner(entity).expect("a sim has it")].id()).unwrap()
}

pub fn disconnects(lab: &Lab) -> Vec<u64> {
    lab.players.iter().map(|player| player.session.stats().disconnects).collect()
}
