use throng_client::Value;
use throng_lab::{Deployment, Lab, Link};

use crate::{
    clustered::{disconnects, node_with, world},
    kept::*,
    scripted::{all, at, avatar, printed, put},
    stage::seconds,
};

const LOBBIES: &str = "world.lobby('Duel', { min_players = 2, max_players = 2 }); world.lobby('Crypt', { listed = false })
    world.prefab('Altar', {}):place({ at = vec(0, 0, 5) })
    Avatar:on(world.action('Descend', {}), function(self) self:perform('lobby.open', { lobby = 'Crypt' }) end)
    Avatar:on(world.Arrived, function(self) print(self.name, self.lobby) end)";

fn gathered(nodes: usize) -> Lab {
    let mut lab =
        Lab::try_new(&world(LOBBIES), None, Deployment::cluster(nodes), 3, |_| {}).unwrap();
    (0..3).for_each(|_| _ = lab.join(Link::default(), None));
    lab.run(seconds(2.0));
    (0..3).for_each(|player| put(&mut lab, player, [2.0 * player as f64, 0.0]));
    lab
}

/// Player 0 leads, and player 1 follows.
fn form_party(lab: &mut Lab) {
    does(lab, 0, "party.invite", &[("player", "Player 1".into())]);
    does(lab, 1, "party.accept", &[("player", "Player 0".into())]);
}

fn named(lobby: &str) -> [(&'static str, Value); 1] {
    [("lobby", lobby.into())]
}

fn company_of(lab: &Lab, player: usize) -> Vec<usize> {
    (0..3).filter(|other| lab.players[player].sees(avatar(lab, *other))).collect()
}

#[test]
fn two_who_queue_get_a_copy_of_the_map_on_the_same_connection_which_closes_when_they_have_left() {
    for nodes in [1, 3] {
        let mut lab = gathered(nodes);
        let home = at(&lab, avatar(&lab, 1));
        stock(&mut lab, 1, &[("gem", 2)]);
        assert_eq!(
            ask(&mut lab, 0, "lobby.open", &named("Duel")),
            "`Duel` needs 2 players: queue for it"
        );
        (0..2).for_each(|player| does(&mut lab, player, "lobby.queue", &named("Duel")));
        lab.run(seconds(2.0));
        assert_eq!(
            (company_of(&lab, 0), company_of(&lab, 2), all(&lab, "Altar").len()),
            (vec![0, 1], vec![2], 2)
        );

        does(&mut lab, 2, "lobby.list", &[]);
        let listed = view(&lab, 2, "lobby")["instances"][0].clone();
        assert_eq!((&listed["lobby"], &listed["players"]), (&"Duel".into(), &2.into()));
        assert_eq!(
            ask(&mut lab, 2, "lobby.join", &[("instance", listed["id"].as_i64().unwrap().into())]),
            "that is full"
        );

        put(&mut lab, 1, [30.0, 30.0]);
        (0..2).for_each(|player| does(&mut lab, player, "lobby.leave", &[]));
        lab.run(seconds(8.0));
        assert_eq!(
            (company_of(&lab, 2), at(&lab, avatar(&lab, 1)), bag(&lab, 1)),
            (vec![0, 1, 2], home, "2 gem".into())
        );
        assert_eq!(
            (lab.chart().sims.len(), all(&lab, "Altar").len(), disconnects(&lab)),
            (nodes, 1, vec![0; 3])
        );
    }
}

#[test]
fn a_script_takes_a_party_into_an_instance_that_players_cannot_ask_for_and_each_goes_to_the_idlest_node()
 {
    let mut lab = gathered(2);
    assert_eq!(ask(&mut lab, 0, "lobby.open", &named("Crypt")), "there is no such lobby");
    form_party(&mut lab);
    [0, 2].into_iter().for_each(|player| does(&mut lab, player, "Descend", &[]));
    lab.run(seconds(2.0));
    assert_eq!(printed(&mut lab), ["Player 0 Crypt", "Player 1 Crypt", "Player 2 Crypt"]);
    assert_eq!((company_of(&lab, 1), company_of(&lab, 2)), (vec![0, 1], vec![2]));
    assert_ne!(node_with(&lab, avatar(&lab, 0)), node_with(&lab, avatar(&lab, 2)));
}

#[test]
fn the_players_of_an_instance_that_is_lost_or_drained_are_back_in_the_open_world() {
    for is_crash in [true, false] {
        let mut lab = gathered(2);
        let (id, home) = (avatar(&lab, 0), at(&lab, avatar(&lab, 0)));
        does(&mut lab, 0, "Descend", &[]);
        lab.run(seconds(3.0));
        stock(&mut lab, 0, &[("gem", 1)]);
        let node = node_with(&lab, id);
        lab.players.iter_mut().for_each(|player| player.gateway = Some(1 - node));
        (0..3).for_each(|player| lab.cut(player, true));
        lab.run(seconds(4.0));

        if is_crash {
            lab.crash(node, true)
        } else {
            lab.drain(node)
        }
        lab.run(seconds(10.0));
        assert_eq!(
            (company_of(&lab, 1), at(&lab, id), bag(&lab, 0)),
            (vec![0, 1, 2], home, "1 gem".into())
        );
        assert_eq!(
            (printed(&mut lab), disconnects(&lab)),
            (vec!["Player 0 Crypt".into(), "Player 0 nil".into()], vec![1; 3])
        );
    }
}

#[test]
fn an_instance_whose_players_have_all_dropped_is_given_nobody_new_and_closes() {
    let mut lab = gathered(1);
    form_party(&mut lab);
    does(&mut lab, 0, "lobby.queue", &named("Duel"));
    lab.run(seconds(2.0));
    does(&mut lab, 1, "lobby.leave", &[]);
    lab.cut(0, true);
    lab.players[0].frozen_until = lab.now() + seconds(70.0);
    does(&mut lab, 2, "lobby.queue", &named("Duel"));
    lab.run(seconds(5.0));
    assert_eq!(
        (view(&lab, 2, "lobby")["waiting_for"].take(), all(&lab, "Altar").len()),
        ("Duel".into(), 2)
    );
    lab.run(seconds(70.0));
    assert_eq!((company_of(&lab, 0), all(&lab, "Altar").len()), (vec![0, 1, 2], 1));
}

#[test]
fn a_player_cannot_open_one_instance_after_another() {
    let mut lab = gathered(1);
    form_party(&mut lab);
    does(&mut lab, 0, "lobby.open", &named("Duel"));
    lab.run(seconds(1.0));
    assert_eq!(
        ask(&mut lab, 0, "lobby.open", &named("Duel")),
        "the last one that you opened has not closed yet"
    );
    does(&mut lab, 0, "lobby.queue", &named("Duel"));
    assert_eq!(lab.chart().sims.len(), 2);
}
