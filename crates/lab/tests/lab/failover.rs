//! What is left when a part of a cluster fails. Time is virtual here, so it can be judged.

use throng_client::{CloseReason, Closed, Controls, Status};
use throng_lab::{Lab, simulator::mirror_faults};
use throng_sim::game::{Order, Sessions};
use throng_wire::saved::{Table, Write};

use crate::{
    clustered::*,
    kept::*,
    scripted::{all, at, avatar, printed, seen},
    stage::{Stage, seconds},
};

const CAMP: &str = "local Mood = world.component('Mood', { n = field.int(0, 9) })
    local Tent, Smoke = world.prefab('Tent', { saved = true }), world.prefab('Smoke', {})
    world.prefab('Rock', {}):place({ at = vec(-30, 0, 65) }); world.find('Rock'):place({ at = vec(30, 0, 65) })
    Avatar:on(world.action('Camp', {}), function(self)
        self:add(Mood, { n = 5 })
        Tent:spawn({ at = self.position + vec(0, 0, 2) })
        Smoke:spawn({ at = self.position })
    end)";

/// The player is on the sim at `x`, and on the other node's gateway. Gives the sim's node.
fn camping(x: f64) -> (Lab, usize) {
    let mut lab = cluster(2, CAMP);
    let node = node_at(&lab, x);
    arrive(&mut lab, x, Some(1 - node));
    stock(&mut lab, 0, &[("gem", 3)]);
    does(&mut lab, 0, "Camp", &[]);
    lab.run(seconds(2.0));
    (lab, node)
}

/// The longest that player 0 goes with no input confirmed, while it turns on the spot.
fn longest_stall_s(lab: &mut Lab, duration_s: f64) -> f64 {
    let (mut count, mut since, mut longest) = (0, lab.now(), seconds(0.0));
    for step in 0..(duration_s * 1000.0) as u32 {
        lab.client().set_controls(Controls::facing(f64::from(step) / 1000.0));
        lab.step();
        let confirmations = lab.client().stats().confirmations;
        if std::mem::replace(&mut count, confirmations) != confirmations {
            since = lab.now();
        }
        longest = longest.max(lab.now() - since);
    }
    longest.as_secs_f64()
}

#[test]
fn when_a_sim_is_lost_its_players_stay_connected_and_only_what_was_never_saved_or_placed_is_gone() {
    let losses: [fn(&mut Lab, usize); 4] = [
        |lab, node| lab.crash(node, false),
        |lab, node| lab.nodes[node].frozen_until = lab.now() + seconds(5.0),
        |lab, node| lab.nodes[node].is_cut_from_bus = true,
        |lab, node| lab.nodes[node].is_cut_from_store = true,
    ];
    // One of the two sims is the steward.
    for (way, x) in (0..losses.len()).flat_map(|way| [(way, -20.0), (way, 20.0)]) {
        let (mut lab, node) = camping(x);
        let (id, place) = (lab.avatar(), lab.eye());
        losses[way](&mut lab, node);
        let stall_s = longest_stall_s(&mut lab, 12.0);
        assert!(stall_s < 3.0, "{stall_s} s, by way {way}");
        assert_eq!(
            (lab.avatar(), at(&lab, id), disconnects(&lab)),
            (id, place, vec![0]),
            "way {way}"
        );
        assert_eq!((bag(&lab, 0), seen(&lab, 0, id, "Mood.n")), ("3 gem".into(), Some(5.into())));
        assert_eq!(["Tent", "Rock", "Smoke"].map(|it| all(&lab, it).len()), [1, 2, 0], "way {way}");
        assert_eq!(
            (mirror_faults(&lab, 0), audited(&mut lab).held, printed(&mut lab)),
            (vec![], 3, vec![])
        );
    }
}

#[test]
fn when_a_gateway_is_lost_its_players_resume_on_another_with_the_same_avatar() {
    let (mut lab, node) = camping(20.0);
    let id = lab.avatar();
    lab.crash(1 - node, false);
    lab.players[0].gateway = Some(node);
    assert!(longest_stall_s(&mut lab, 8.0) < 5.0);
    assert_eq!(
        (lab.avatar(), lab.client().status().clone(), disconnects(&lab)),
        (id, Status::Playing, vec![1])
    );
    assert_eq!((all(&lab, "Avatar").len(), all(&lab, "Smoke").len()), (1, 1));
}

#[test]
fn a_bus_or_a_store_that_is_gone_for_a_while_costs_a_pause_and_no_entity() {
    for is_bus in [true, false] {
        let (mut lab, _) = camping(20.0);
        let sims = lab.chart().sims.clone();
        (lab.bus.weather.loss, lab.disk.ailment.failure) =
            if is_bus { (1.0, 0.0) } else { (0.0, 1.0) };
        lab.run(seconds(20.0));
        (lab.bus.weather.loss, lab.disk.ailment.failure) = (0.0, 0.0);
        assert!(longest_stall_s(&mut lab, 5.0) < 2.0);
        assert_eq!(
            (&lab.chart().sims, disconnects(&lab), all(&lab, "Smoke").len()),
            (&sims, vec![0], 1)
        );
    }
}

#[test]
fn a_node_that_drains_hands_on_everything_and_its_players_feel_nothing() {
    for x in [-20.0, 20.0] {
        let (mut lab, node) = camping(x);
        let corrections = lab.client().stats().corrections;
        lab.drain(node);
        assert!(longest_stall_s(&mut lab, 10.0) < 0.2 && !lab.nodes[node].is_up);
        assert_eq!((disconnects(&lab), lab.client().stats().corrections), (vec![0], corrections));
        assert_eq!(["Tent", "Rock", "Smoke"].map(|it| all(&lab, it).len()), [1, 2, 1]);
        assert_eq!(avatar(&lab, 0), all(&lab, "Avatar")[0]);
    }
}

#[test]
fn a_player_who_has_reconnected_and_then_loses_its_sim_can_still_act() {
    let (mut lab, node) = camping(20.0);
    lab.cut(0, true);
    lab.run(seconds(1.0));
    lab.crash(node, false);
    lab.run(seconds(4.0));
    does(&mut lab, 0, "Camp", &[]);
}

#[test]
fn a_player_who_is_kicked_or_logged_out_while_its_sim_is_being_found_lost_does_not_come_back() {
    for is_kick in [true, false] {
        let (mut lab, node) = [-20.0, 20.0]
            .map(camping)
            .into_iter()
            .find(|(lab, _)| lab.owner(lab.avatar()) != lab.steward())
            .unwrap();
        let (id, steward, token) =
            (lab.avatar(), lab.steward().unwrap(), lab.client().token().map(String::from));
        match is_kick {
            true => lab.hosts[steward]
                .game
                .order(1, Order::Close(id, Sessions::Any, Closed::new(CloseReason::Kicked, ""))),
            false => lab.disk.store.apply(&[], &[Write::Clear(Table::Logins)]).unwrap(),
        }
        lab.crash(node, false);
        lab.run(seconds(6.0));
        // A guest whose login has gone starts again as another.
        let is_out = matches!(lab.client().status(), Status::Closed(_))
            || lab.client().token() != token.as_deref();
        assert!(is_out && lab.owner(id).is_none(), "{is_kick}");
    }
}

#[test]
fn a_cluster_that_is_stopped_while_its_bus_is_down_still_saves() {
    let (mut lab, _) = camping(20.0);
    lab.bus.weather.loss = 1.0;
    lab.run(seconds(3.0));
    (0..2).for_each(|node| lab.drain(node));
    lab.run(seconds(5.0));
    assert!(lab.nodes.iter().all(|node| !node.is_up));
}

#[test]
fn a_survivor_does_not_take_a_dead_node_for_a_live_one_while_the_store_is_slow() {
    let mut lab = astride("", &[-20.0, 20.0]);
    let dead = lab.node_of(lab.chart().steward().unwrap()).unwrap();
    let survivor = lab.nodes[1 - dead].standing.node;
    lab.run(seconds(6.0));
    lab.crash(dead, false);
    lab.disk.ailment.delay = seconds(0.9);
    lab.run(seconds(15.0));
    assert_eq!(lab.nodes[1 - dead].standing.node, survivor);
}
