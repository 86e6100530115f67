//! What players do across a border, and what crosses it.

use std::f64::consts::FRAC_PI_2;

use throng_client::{Controls, Value};
use throng_lab::{
    Deployment, Lab, Link, Weather,
    bench::{cluster::crossings, hits},
    simulator::mirror_faults,
};

use crate::{
    clustered::*,
    kept::*,
    scripted::{all, at, avatar, emitted, printed, put, seen, the},
    stage::{Stage, link, seconds},
};

#[test]
fn two_players_on_different_servers_take_one_item_on_the_border_and_one_gets_it() {
    let coin = "local Take = world.action('Take', { target = field.entity() })
        local Claim, Paid = world.message('Claim', { by = field.entity() }), world.message('Paid', {})
        local Coin = world.prefab('Coin', { saved = true }); Coin:place({ at = vec(0, 0, 60) })
        Avatar:on(Take, function(self, take) take.target:send(Claim, { by = self }) end)
        Coin:on(Claim, function(self, claim) claim.by:send(Paid); self:despawn() end)
        Avatar:on(Paid, function() print('paid') end)
        Avatar:on(world.Bounced, function() print('too late') end)";
    let mut lab = astride(coin, &[-1.0, 1.0]);
    let coin = the(&lab, "Coin");
    (0..2).for_each(|player| send(&mut lab, player, "Take", &[("target", coin.into())]));
    lab.run(seconds(2.0));
    let mut heard = printed(&mut lab);
    heard.sort();
    assert_eq!(heard, ["paid", "too late"]);

    let mut lab = astride(
        "world.prefab('Chest', { inventory = { slots = 4 } }):place({ at = vec(0, 0, 60) })",
        &[-1.0, 1.0],
    );
    let chest = the(&lab, "Chest");
    give(&mut lab, chest, "gem", 1);
    (0..2).for_each(|player| does(&mut lab, player, "items.open", &[("container", chest.into())]));
    let gem = some(&lab, 0, "container", 1, "gem");
    (0..2).for_each(|player| send(&mut lab, player, "items.take", &gem));
    lab.run(seconds(2.0));
    assert_eq!((bag(&lab, 0) + &bag(&lab, 1), audited(&mut lab).held), ("1 gem".into(), 1));
}

/// It crosses at 20 m/s, and is written to on every tick from both sides.
const SHUTTLE: &str = "
    local Log = world.component('Log', { west = field.int(0, 1e6), east = field.int(0, 1e6) })
    local Sent = world.component('Sent', { n = field.int(0, 1e6) })
    local Note = world.message('Note', { side = field.text(4), n = field.int(0, 1e6) })
    local Shuttle = world.prefab('Shuttle', { body = 'kinematic', components = { Log } })
    local shuttle = Shuttle:place({ at = vec(-15, 0, 60) })
    local Post = world.prefab('Post', { components = { Sent } })
    Post:place({ at = vec(-200, 0, 60) }); Post:place({ at = vec(200, 0, 60) })
    Shuttle:on(world.timer('Turn', { every_s = 0.1 }), function(self)
        if math.abs(self.position.x) > 14 then self.velocity = vec(-20 * math.sign(self.position.x), 0, 0) end
    end)
    Post:on(world.timer('Write', { every_s = 1 / 30 }), function(self)
        local sent = self:get(Sent)
        if sent.n == 600 then return end
        sent.n += 1
        shuttle:send(Note, { side = if self.position.x < 0 then 'west' else 'east', n = sent.n })
    end)
    Shuttle:on(Note, function(self, note)
        self:get(Log)[note.side] += 1
        assert(self:get(Log)[note.side] == note.n, 'out of order')
    end)";

#[test]
fn a_message_that_is_sent_during_its_targets_handoff_arrives_once_on_a_bus_that_loses_and_doubles()
{
    let mut lab = astride(SHUTTLE, &[-20.0]);
    lab.bus.weather =
        Weather { delay: seconds(0.02), jitter: seconds(0.03), loss: 0.05, duplication: 0.2 };
    lab.run(seconds(22.0));
    let counts = ["Log.west", "Log.east"].map(|it| {
        seen(
            &lab,
            0,
            lab.players[0]
                .session
                .entities()
                .find(|it| it.get("Log", "west").is_some())
                .unwrap()
                .id(),
            it,
        )
    });
    assert_eq!((counts, printed(&mut lab)), ([Some(600.into()), Some(600.into())], vec![]));
    assert!(lab.handoffs() > 10);
}

#[test]
fn a_rider_and_its_vehicle_straddle_a_border_and_change_owner_together_once() {
    let mut lab = astride(
        "local car = world.prefab('Car', { body = 'vehicle', vehicle = { top_m_per_s = 4 }, collider = { shape = 'box', size = vec(2, 1, 4) } })
            :place({ at = vec(-10, 0, 60), yaw = math.pi / 2 })
        Avatar:on(world.action('Drive', {}), function(self) self:drive(car) end)
        Avatar:on(world.action('Ride', {}), function(self) self:attach(car, vec(0, 1, -9)) end)",
        &[-13.0, -14.0, 30.0],
    );
    does(&mut lab, 0, "Drive", &[]);
    does(&mut lab, 1, "Ride", &[]);
    let (group, before) = ([avatar(&lab, 0), avatar(&lab, 1), the(&lab, "Car")], lab.handoffs());
    let corrections = lab.client().stats().corrections;
    lab.client().set_controls(Controls::sprinting(FRAC_PI_2));
    for _ in 0..10_000 {
        lab.step();
        let owners = group.map(|id| lab.owner(id));
        assert!(
            owners == [owners[0]; 3] && group.iter().all(|id| lab.players[2].sees(*id)),
            "{owners:?}"
        );
    }
    assert!(at(&lab, group[1]).x > 15.0);
    assert_eq!(
        (node_with(&lab, group[2]), lab.handoffs() - before, lab.client().stats().corrections),
        (node_at(&lab, 1.0), 3, corrections)
    );
}

#[test]
fn an_entity_that_returns_to_a_server_that_owned_it_before_brings_back_no_stale_value() {
    let script = "local Mood = world.component('Mood', { n = field.int(0, 9) }, { saved = true })
        local Hat, Nag = world.component('Hat', { n = field.int(0, 9) }), world.timer('Nag')
        Avatar:on(world.action('West', {}), function(self) self:add(Mood, { n = 1 }); self:add(Hat); self:start(Nag, 8) end)
        Avatar:on(world.action('East', {}), function(self) self:get(Mood).n = 2; self:remove(Hat); self:stop(Nag) end)
        Avatar:on(Nag, function() print('stale') end)";
    // Once while the first sim keeps its ghost, and once from beyond that.
    for far_m in [30.0, 250.0] {
        let mut lab = astride(script, &[-20.0, -25.0]);
        stock(&mut lab, 0, &[("berry", 2)]);
        does(&mut lab, 0, "West", &[]);
        put(&mut lab, 0, [far_m, Z]);
        assert_eq!(node_with(&lab, lab.avatar()), node_at(&lab, 1.0));
        does(&mut lab, 0, "East", &[]);
        let [berry, _] = some(&lab, 0, "bag", 1, "berry");
        does(&mut lab, 0, "items.use", &[berry]);
        put(&mut lab, 0, [-30.0, Z]);
        lab.run(seconds(8.0));

        let shown =
            |lab: &_, player| ["Mood.n", "Hat.n"].map(|it| seen(lab, player, avatar(lab, 0), it));
        assert_eq!(node_with(&lab, lab.avatar()), node_at(&lab, -1.0));
        assert_eq!(
            ([shown(&lab, 0), shown(&lab, 1)], printed(&mut lab)),
            ([(); 2].map(|()| [Some(2.into()), None]), vec![])
        );
        restart(&mut lab, 1.0);
        assert_eq!((shown(&lab, 0), bag(&lab, 0)), ([Some(2.into()), None], "1 berry".into()));
    }
}

#[test]
fn queries_rays_triggers_explosions_and_bumps_reach_across() {
    let mut lab = astride(
        "local Secret = world.component('Secret', { n = field.int(0, 9, 7) }, { visible = 'nobody' })
        world.on_join(function() return Avatar:spawn({ components = { Secret } }) end)
        local Pad = world.prefab('Pad', { body = 'trigger', collider = { shape = 'box', size = vec(4, 2, 2) } })
        Pad:place({ at = vec(-0.5, 0, 70) })
        Pad:on(world.Entered, function(_, it) print('entered', it.other.name) end)
        Pad:on(world.Exited, function(_, it) print('exited', it.other.name) end)
        world.prefab('Crate', { body = 'dynamic', collider = { shape = 'box', size = vec(1, 1, 1) } }):place({ at = vec(1, 0, 58) })
        Avatar:on(world.action('Look', {}), function(self)
            local other = world.nearest(self.position + vec(4, 0, 0), 1)
            print(other.name, other:get(Secret).n, world.ray(self.eye, self.eye + vec(9, 0, 0)).entity == other)
        end)
        Avatar:on(world.action('Blow', {}), function(self) self:explode({ radius_m = 9, damage = 9, push_m_per_s = 9 }) end)
        Avatar:on(world.Blast, function(self) print('blast', self.name) end)",
        &[-2.0, 2.0],
    );
    let crate_x = at(&lab, the(&lab, "Crate")).x;
    does(&mut lab, 0, "Look", &[]);
    does(&mut lab, 0, "Blow", &[]);
    assert!(at(&lab, the(&lab, "Crate")).x > crate_x + 0.5);
    [[1.0, 70.0], [0.1, 80.0]].into_iter().for_each(|place| put(&mut lab, 1, place));
    assert_eq!(
        printed(&mut lab),
        ["Player 1 7 true", "blast Player 1", "entered Player 1", "exited Player 1"]
    );

    put(&mut lab, 0, [-0.1, 80.0]);
    let avatars = [0, 1].map(|player| avatar(&lab, player));
    assert!((at(&lab, avatars[1]) - at(&lab, avatars[0])).length() > 0.6);
    assert_ne!(node_with(&lab, avatars[0]), node_with(&lab, avatars[1]));
}

#[test]
fn a_projectile_and_a_rolling_body_cross_on_the_paths_that_they_take_in_one_process() {
    let script = "local ball = { shape = 'ball', size = vec(0.5, 0.5, 0.5) }
        local Dart = world.prefab('Dart', { body = 'projectile', gravity_scale = 1, collider = ball })
        local Ball = world.prefab('Ball', { body = 'dynamic', collider = ball })
        Avatar:on(world.action('Throw', {}), function()
            Dart:spawn({ at = vec(-20, 2, 62), velocity = vec(40, 9, 0) })
            Ball:spawn({ at = vec(-5, 0, 64), velocity = vec(9, 0, 0) })
        end)
        Dart:on(world.Struck, function(_, it) print(string.format('%.2f', it.at.x)) end)";
    let throw = |mut lab: Lab| {
        does(&mut lab, 0, "Throw", &[]);
        lab.run(seconds(3.0));
        let ball = the(&lab, "Ball");
        (printed(&mut lab), at(&lab, ball).x, lab.owner(ball) != lab.owner(lab.avatar()))
    };
    let mut lone = keep(script, 1);
    put(&mut lone, 0, [-20.0, Z]);
    let (lone, shared) = (throw(lone), throw(astride(script, &[-20.0])));
    assert!(
        lone.0.len() == 1 && lone.0 == shared.0 && (lone.1 - shared.1).abs() < 0.5 && shared.2,
        "{lone:?} {shared:?}"
    );
}

#[test]
fn players_on_two_servers_chat_and_trade() {
    let mut lab = astride("", &[-2.0, 2.0]);
    does(
        &mut lab,
        0,
        "chat.say",
        &[("channel", "nearby"), ("text", "hello"), ("player", "")]
            .map(|(name, it)| (name, Value::from(it))),
    );
    assert_eq!([0, 1].map(|player| emitted(&lab, player, "chat.said")), [1, 1]);
    for (player, item) in ["gem", "axe"].into_iter().enumerate() {
        stock(&mut lab, player, &[(item, 1)]);
        let other = avatar(&lab, 1 - player);
        does(&mut lab, player, "trade.ask", &[("player", other.into())]);
    }
    for (player, item) in ["gem", "axe"].into_iter().enumerate() {
        let stacks = parcel(&lab, player, 1, item);
        does(&mut lab, player, "trade.offer", &[stacks]);
    }
    let version = view(&lab, 0, "trade")["open"]["version"].as_i64().unwrap();
    (0..2)
        .for_each(|player| does(&mut lab, player, "trade.confirm", &[("version", version.into())]));
    assert_eq!(
        ([bag(&lab, 0), bag(&lab, 1)], audited(&mut lab).held),
        (["1 axe".into(), "1 gem".into()], 2)
    );
    assert_eq!([mirror_faults(&lab, 0), mirror_faults(&lab, 1)].concat(), [""; 0]);
}

#[test]
fn a_message_finds_an_entity_that_is_in_no_sims_memory() {
    let mut lab = astride(
        "local Shrine, Pray = world.prefab('Shrine', { saved = true }), world.message('Pray', { by = field.entity() })
        local shrine, Blessed = Shrine:place({ at = vec(250, 0, -250) }), world.message('Blessed', {})
        Avatar:on(world.action('Kneel', {}), function(self) shrine:send(Pray, { by = self }) end)
        Shrine:on(Pray, function(_, pray) pray.by:send(Blessed) end)
        Avatar:on(Blessed, function() print('blessed') end)",
        &[-250.0],
    );
    lab.run(seconds(40.0));
    assert_eq!(all(&lab, "Shrine"), []);
    does(&mut lab, 0, "Kneel", &[]);
    lab.run(seconds(1.0));
    assert_eq!(printed(&mut lab), ["blessed"]);
}

#[test]
fn a_thousand_crossings_lose_nothing_and_show_nothing() {
    let bus = Weather { delay: seconds(0.001), jitter: seconds(0.001), ..Weather::default() };
    let report = crossings::run(1000, link(80, 0.0), bus).unwrap();
    let crossings::Report { inputs, inputs_handled, messages_handled, answers, .. } = report;
    assert_eq!([inputs_handled, messages_handled, answers], [inputs; 3], "{report:?}");
    let crossings::Report { out_of_order, corrections, vanished, doubled, disconnects, .. } =
        report;
    assert_eq!([out_of_order, corrections, vanished, doubled, disconnects], [0; 5], "{report:?}");
    assert!(report.longest_step_m < 1.5 * report.sprint_step_m, "{report:?}");
}

#[test]
fn shots_across_a_border_hit_as_often_as_within_one_and_land_at_most_a_tick_later() {
    let link = Link { jitter: seconds(0.02), ..link(150, 0.05) };
    for distance_m in [10.0, 100.0] {
        let [within, across] =
            [false, true].map(|is_across| hits::run((distance_m, is_across), link, 1000, 2));
        assert!(
            across.aimed_hits + 3 >= within.aimed_hits && across.wide_hits == 0,
            "{within:?} {across:?}"
        );
        assert!(
            across.landed == across.aimed_hits
                && across.landing_ticks_max <= within.landing_ticks_max + 1.0,
            "{across:?}"
        );
    }
}

#[test]
fn a_trigger_hears_of_each_coming_and_going_once_though_both_change_owner_on_every_tick() {
    let script = "local Pad = world.prefab('Pad', { body = 'trigger', collider = { shape = 'box', size = vec(4, 2, 4) } })
        Pad:place({ at = vec(20, 0, 0) })
        Pad:on(world.Entered, function() print('in') end)
        Pad:on(world.Exited, function() print('out') end)";
    let mut lab =
        Lab::try_new(&crate::clustered::world(script), None, Deployment::restless(), 1, |_| {})
            .unwrap();
    lab.join(Link::default(), None);
    lab.run(seconds(1.0));
    [20.0, 0.0].repeat(20).into_iter().for_each(|x| put(&mut lab, 0, [x, 0.0]));
    assert_eq!(printed(&mut lab), ["in", "out"].repeat(20));
}
