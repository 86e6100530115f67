//! Nodes that come and go, the sharing of sectors between them, and their scripts.

use throng_cluster::{Exclusion, Identity, VERSION};
use throng_lab::{Deployment, Lab, Link, Player};
use throng_sim::game::Notice;

use crate::{
    clustered::*,
    kept::{code, does},
    scripted::{all, printed},
    stage::seconds,
};

/// They walk to and fro, all in the two sectors at the corner where z is highest and x lowest.
const HERD: &str = "local Deer = world.prefab('Deer', { body = 'kinematic' })
    for n = 0, 399 do Deer:place({ at = vec(-230 + n % 2 * 128 + n % 50, 0, 150 + n % 80) }) end
    Deer:on(world.timer('Turn', { every_s = 1 }), function(self) self.velocity = vec(0, 0, if self.velocity.z > 0 then -1 else 1) end)";

fn herds(lab: &Lab) -> Vec<usize> {
    let mut counts: Vec<_> = lab.live_hosts().map(|(_, host)| host.sim.entity_count()).collect();
    counts.sort();
    counts
}

#[test]
fn load_is_shared_once_and_then_left_alone_and_a_new_node_takes_its_part() {
    let mut lab = cluster(2, HERD);
    lab.run(seconds(25.0));
    let (epoch, handoffs) = (lab.chart().epoch, lab.handoffs());
    lab.run(seconds(60.0));
    assert_eq!((herds(&lab), lab.chart().epoch, lab.handoffs()), (vec![200, 200], epoch, handoffs));

    lab.drain(0);
    lab.run(seconds(10.0));
    assert_eq!(herds(&lab), [400]);
    lab.revive(0, |_| {});
    lab.run(seconds(5.0));
    assert_eq!(herds(&lab), [200, 200]);
}

#[test]
fn the_sims_of_one_process_share_the_sectors_in_the_same_way() {
    let mut lab =
        Lab::try_new(&world(HERD), None, Deployment { sims: 2, ..Deployment::lone(1) }, 1, |_| {})
            .unwrap();
    lab.run(seconds(25.0));
    assert_eq!(herds(&lab), [200, 200]);
}

/// Stops a node and starts another in its place. Gives why that was kept out, if it was.
fn replace(lab: &mut Lab, node: usize, adjust: impl FnOnce(&mut Identity)) -> Option<Exclusion> {
    lab.drain(node);
    lab.run(seconds(8.0));
    lab.revive(node, adjust);
    lab.run(seconds(3.0));
    lab.nodes[node].warden.exclusion().cloned()
}

#[test]
fn a_cluster_is_upgraded_node_by_node_and_keeps_out_one_that_is_further_ahead_or_of_another_world()
{
    let mut lab = cluster(3, HERD);
    let ahead = |by: u16| move |it: &mut Identity| it.version = VERSION + by;
    let refusal = replace(&mut lab, 0, ahead(2)).unwrap().to_string();
    assert!(refusal.contains("speaks version 3") && refusal.contains("speaks 1"), "{refusal}");
    let refusal = replace(&mut lab, 0, |it| it.world[0].1 = "60".into()).unwrap().to_string();
    assert!(
        refusal.contains("world.tick_rate is 60 here, and 30 in the running cluster"),
        "{refusal}"
    );
    (0..3).for_each(|node| assert_eq!(replace(&mut lab, node, ahead(1)), None));
    assert_eq!(
        (replace(&mut lab, 0, ahead(2)), lab.is_whole(), all(&lab, "Deer").len()),
        (None, true, 400)
    );
}

#[test]
fn new_scripts_reach_every_node_or_none_and_a_node_that_joins_adopts_them() {
    let saying = |word: &str| {
        format!("Avatar:on(world.action('Say', {{}}), function() print('{word}') end)")
    };
    let mut lab = astride(&saying("old"), &[-20.0, 20.0]);
    let ask_both = |lab: &mut Lab| {
        lab.run(seconds(2.0));
        (0..2).for_each(|player| does(lab, player, "Say", &[]));
        printed(lab)
    };
    // As a node does whose Rust lacks something that the new scripts use.
    lab.hosts[1].assembly.native =
        Some(std::sync::Arc::new(|_| Err(throng_sim::game::Fault::new("not here"))));
    lab.reload(code(&saying("refused"))).unwrap();
    assert_eq!(ask_both(&mut lab), ["old", "old"]);
    assert!(
        lab.chart()
            .refusal
            .as_ref()
            .is_some_and(|it| it.contains("refused them") && it.contains("not here"))
    );

    lab.hosts[1].assembly.native = None;
    lab.reload(code(&saying("new"))).unwrap();
    assert_eq!(ask_both(&mut lab), ["new", "new"]);

    lab.players.iter_mut().for_each(|player| player.gateway = None);
    replace(&mut lab, 0, |it| it.code = code(&saying("its own")).to_text().into());
    assert_eq!(ask_both(&mut lab), ["new", "new"]);
    assert_ne!(node_at(&lab, -20.0), node_at(&lab, 20.0));
}

#[test]
fn players_who_join_are_steered_to_the_gateway_beside_their_sim_unless_that_is_crowded() {
    let mut lab =
        Lab::try_new(&world(""), None, Deployment::cluster(3), 1, |it| it.steers = true).unwrap();
    (0..30).for_each(|_| _ = lab.join(Link::default(), None));
    lab.run(seconds(3.0));
    let is_beside =
        |it: &&Player| it.connected_to() == Some(node_with(&lab, it.session.avatar().unwrap()));
    // One that appears on a border may stay with the sim of the other side.
    assert!(lab.players.iter().filter(is_beside).count() >= 28);
    assert_eq!((disconnects(&lab), all(&lab, "Avatar").len()), (vec![0; 30], 30));

    let mut standing = lab.nodes[0].standing.clone();
    assert!(standing.signposts(true).homes.values().map(Vec::len).eq([1, 1]));
    standing.beats[1].clients = 100;
    assert_eq!(standing.signposts(true).homes.values().map(Vec::len).sum::<usize>(), 1);
}

#[test]
fn a_sim_that_joins_an_old_cluster_and_commits_on_its_first_tick_does_not_take_that_for_slow() {
    let mut lab = cluster(2, "");
    for ticks in 0..10 {
        lab.run(seconds(0.05 * f64::from(ticks)));
        replace(&mut lab, 1, |_| {});
    }
    assert!(!lab.notices.iter().any(|it| matches!(it, Notice::Saving(_))), "{:?}", lab.notices);
}
