use throng_client::{Event, RefusalReason, Status, Value};
use throng_lab::Link;

use crate::{
    scripted::*,
    stage::{Stage, link, seconds},
};

fn counter(fields: &str, step: &str, more: &str) -> String {
    format!(
        "local Score = world.component('Score', {{ {fields} }})
        local Board, Beat = world.prefab('Board', {{ components = {{ Score }} }}), world.timer('Beat', {{ every_s = 0.1 }})
        Board:place()
        Board:on(Beat, function(self) local score = self:get(Score); {step} end)
        {more}"
    )
}

fn points(lab: &throng_lab::Lab, player: usize) -> i64 {
    let Some(Value::Int(points)) = seen(lab, player, the(lab, "Board"), "Score.points") else {
        panic!()
    };
    points
}

#[test]
fn scripts_that_reload_under_connected_clients_keep_them_all_updated_with_the_new_schema() {
    let bad = Link { jitter: seconds(0.1), straggling: 0.05, ..link(200, 0.2) };
    let mut lab = play(&counter("points = field.int(0, 9999)", "score.points += 1", ""));
    let players = [0, lab.join(bad, None), lab.join(bad, None), lab.join(bad, None)];
    lab.run(seconds(4.0));
    let (board, avatars) = (the(&lab, "Board"), players.map(|it| avatar(&lab, it)));
    let before = points(&lab, 0);

    for round in 1..=12 {
        let fields =
            format!("points = field.int(0, {}), a{round} = field.text(9, 'new')", 10_000 << round);
        let more = format!("local New = world.prefab('New{round}'); New:place()");
        lab.reload(code(&counter(&fields, "score.points += 1", &more))).unwrap();
        lab.run(seconds(0.25));
    }
    lab.hosts[0].game.is_paused = true;
    lab.run(seconds(5.0));
    for player in players {
        let session = &lab.players[player].session;
        assert_eq!(
            (session.status(), session.stats().disconnects, session.avatar()),
            (&Status::Playing, 0, Some(avatars[player]))
        );
        assert_eq!(
            lab.players[player].events.iter().filter(|it| **it == Event::Reloaded).count(),
            12
        );
        assert_eq!(
            (points(&lab, player), seen(&lab, player, board, "Score.a12")),
            (before + 30, Some("new".into()))
        );
        assert_eq!(throng_lab::simulator::mirror_faults(&lab, player), [""; 0]);
    }
    assert_eq!((all(&lab, "New12").len(), lab.hosts[0].sim.entity_count()), (1, 6));
}

#[test]
fn a_script_that_does_not_load_leaves_the_old_one_running() {
    let mut lab = play(&counter("points = field.int(0, 9999)", "score.points += 1", ""));
    let (before, broken) =
        (points(&lab, 0), counter("other = field.bool()", "", "Board:place(); oops()"));
    let fault = lab.reload(code(&broken)).unwrap_err();
    assert_eq!((fault.cause(), fault.trace()[0].line), ("`oops` is not defined", 5));
    lab.run(seconds(1.0));
    assert_eq!((points(&lab, 0), lab.hosts[0].sim.entity_count()), (before + 10, 2));
}

#[test]
fn a_reload_adds_components_and_timers_narrows_values_and_brings_back_what_was_commented_out() {
    let first = counter("points = field.int(0, 9999, 500)", "", "");
    let mut lab = play(&first);
    let board = the(&lab, "Board");
    lab.reload(code(&counter("points = field.int(0, 99)", "", ""))).unwrap();
    lab.settle();
    assert_eq!(points(&lab, 0), 99);

    lab.reload(code(
        "local Glow = world.component('Glow', { on = field.bool() })
        local Board = world.prefab('Board', { components = { Glow } })
        Board:place()
        Board:on(world.timer('Flicker', { every_s = 0.5 }), function(self) self:get(Glow).on = true end)",
    ))
    .unwrap();
    lab.settle();
    assert_eq!(
        (seen(&lab, 0, board, "Glow.on"), seen(&lab, 0, board, "Score.points")),
        (Some(true.into()), None)
    );
    lab.reload(code(&first)).unwrap();
    lab.settle();
    assert_eq!(points(&lab, 0), 99);
}

#[test]
fn a_message_and_an_action_that_are_under_way_survive_a_change_of_their_fields() {
    let script = |field: &str| {
        format!(
            "local Later = world.message('Later', {{ n = field.int(0, 9), {field} }})
            Avatar:on(world.action('Do', {{ {field} }}), function(self) self:send(Later, {{ n = 7 }}, 1) end)
            Avatar:on(Later, function(_, later) print(later.n, later.extra) end)"
        )
    };
    let mut lab = play_over(&script(""), link(100, 0.0));
    act(&mut lab, 0, "Do", &[]).unwrap();
    lab.reload(code(&script("extra = field.bool(true)"))).unwrap();
    assert_eq!(act(&mut lab, 0, "Do", &[]).unwrap_err().reason, RefusalReason::Invalid);
    assert_eq!(printed(&mut lab), ["7 true"]);
}

#[test]
fn scenery_that_a_reload_takes_away_is_gone_for_the_server_and_the_client() {
    let roof = "world.scenery({ at = vec(0, 0, 0), size = vec(4, 3, 4) })";
    let lift =
        "Avatar:on(world.action('Up', {}), function(self) self.position = vec(0, 3.5, 0) end)";
    let mut lab = play(&format!("{roof}; {lift}"));
    act(&mut lab, 0, "Up", &[]).unwrap();
    lab.settle();
    assert_eq!(lab.eye().y, 3.0);
    lab.reload(code(lift)).unwrap();
    lab.settle();
    assert_eq!(lab.eye().y, 0.0);
}

#[test]
fn others_components_can_be_read_on_the_first_tick_and_on_the_one_after_they_change_shape() {
    let reader = "local other = Board:place({ at = vec(1, 0, 0) })
        Board:on(world.timer('Peek', { every_s = 0 }), function() assert(other:get(Score).points == 5) end)";
    let mut lab = play(&counter("points = field.int(0, 9, 5)", "", reader));
    lab.reload(code(&counter("points = field.int(0, 99), more = field.bool()", "", reader)))
        .unwrap();
    lab.settle();
    assert_eq!(faults(&lab), [""; 0]);
}

#[test]
fn a_body_keeps_its_joint_through_a_change_of_mass_and_a_renamed_avatar_is_replaced() {
    let script = |name: &str, mass_kg: u8| {
        format!(
            "local Lamp = world.prefab('Lamp', {{ body = 'dynamic', mass_kg = {mass_kg}, collider = {{ shape = 'box', size = vec(1, 1, 1) }} }})
            Lamp:place({{ at = vec(9, 5, 0) }})
            Lamp:on(world.Spawned, function(self) self:add_joint(nil, {{ kind = 'fixed', at = self.position }}) end)
            local Hero = world.prefab('{name}', {{ extends = Avatar }})
            world.on_join(function() return Hero:spawn() end)"
        )
    };
    let mut lab = play(&script("Hero", 10));
    lab.reload(code(&script("Heroine", 11))).unwrap();
    lab.run(seconds(2.0));
    assert!(at(&lab, the(&lab, "Lamp")).y > 4.9);
    assert_eq!((all(&lab, "Heroine"), lab.hosts[0].sim.entity_count()), (vec![lab.avatar()], 2));
}
