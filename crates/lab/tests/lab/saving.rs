use throng_client::{RefusalReason, Status, Value};
use throng_lab::{Ailment, Lab, Link};
use throng_sim::game::{Notice, Transaction, Turn};
use throng_wire::saved::{Record, Table, Write};

use crate::{
    kept::*,
    scripted::{act, all, at, avatar, faults, printed, put, refusals, seen, the},
    stage::seconds,
};

const CROPS: &str = "
    local Growth = world.component('Growth', { stage = field.int(0, 999), sower = field.entity() }, { saved = true })
    local Sheen = world.component('Sheen', { n = field.int(0, 9) })
    local Crop, Grow = world.prefab('Crop', { saved = true, components = { Growth, Sheen } }), world.timer('Grow')
    Avatar:on(world.action('Sow', {}), function(self) Crop:spawn({ at = self.position + vec(2, 0, 0), owner = self }) end)
    Crop:on(world.Spawned, function(self)
        self:get(Growth).sower, self:get(Sheen).n = self.owner, 5
        self:start(Grow, 100)
    end)
    Crop:on(Grow, function(self) self:get(Growth).stage += 1; print('grew') end)
    Crop:on(world.Loaded, function() print('loaded') end)";

fn sown() -> Lab {
    let mut lab = keep(CROPS, 1);
    does(&mut lab, 0, "Sow", &[]);
    lab
}

fn stage(lab: &Lab) -> Option<Value> {
    seen(lab, 0, the(lab, "Crop"), "Growth.stage")
}

#[test]
fn a_restart_keeps_ids_places_saved_components_and_references_and_nothing_else() {
    let mut lab = sown();
    put(&mut lab, 0, [7.0, -9.0]);
    lab.players[0].session.set_controls(throng_client::Controls::sprinting(1.0));
    lab.run(seconds(0.3));
    lab.players[0].session.set_controls(Default::default());
    let (crop, player) = (the(&lab, "Crop"), avatar(&lab, 0));
    let places = [crop, player].map(|it| at(&lab, it));
    restart(&mut lab, 0.0);

    assert_eq!(
        (the(&lab, "Crop"), avatar(&lab, 0), [crop, player].map(|it| at(&lab, it))),
        (crop, player, places)
    );
    assert_eq!(seen(&lab, 0, crop, "Growth.sower"), Some(player.into()));
    assert_eq!(
        (seen(&lab, 0, crop, "Sheen.n"), printed(&mut lab)),
        (Some(0.into()), vec!["loaded".into()])
    );
}

#[test]
fn a_timer_keeps_its_time_over_a_restart_and_one_that_fell_due_meanwhile_fires_once() {
    let mut lab = sown();
    restart(&mut lab, 50.0);
    lab.run(seconds(45.0));
    assert_eq!(stage(&lab), Some(0.into()));
    lab.run(seconds(4.0));
    assert_eq!(stage(&lab), Some(1.into()));

    let mut lab = sown();
    restart(&mut lab, 86_400.0);
    restart(&mut lab, 86_400.0);
    assert_eq!(
        (stage(&lab), printed(&mut lab).join(" ")),
        (Some(1.into()), "loaded grew loaded".into())
    );
}

#[test]
fn what_nobody_is_near_leaves_memory_and_comes_back_with_its_timer_fired() {
    let mut lab = sown();
    put(&mut lab, 0, [480.0, 480.0]);
    lab.run(seconds(120.0));
    assert_eq!((lab.hosts[0].sim.entity_count(), printed(&mut lab).len()), (1, 0));
    put(&mut lab, 0, [0.0, 0.0]);
    assert_eq!((stage(&lab), printed(&mut lab).join(" ")), (Some(1.into()), "loaded grew".into()));
}

#[test]
fn a_message_loads_its_entity_wherever_that_is() {
    let mut lab = keep(
        "local Pet = world.component('Pet', { it = field.entity() }, { saved = true })
        local Dog, Call = world.prefab('Dog', { saved = true }), world.message('Call', {})
        Avatar:on(world.action('Adopt', {}), function(self) self:add(Pet, { it = Dog:spawn({ at = self.position }) }) end)
        Avatar:on(world.action('Whistle', {}), function(self) print(self:get(Pet).it.present); self:get(Pet).it:send(Call) end)
        Dog:on(Call, function() print('woof') end)",
        1,
    );
    does(&mut lab, 0, "Adopt", &[]);
    put(&mut lab, 0, [480.0, 480.0]);
    restart(&mut lab, 0.0);
    does(&mut lab, 0, "Whistle", &[]);
    assert_eq!(printed(&mut lab), ["false", "woof"]);
}

#[test]
fn one_area_with_a_hundred_times_the_usual_number_saves_and_loads_whole() {
    let mut lab = keep(
        "local Mark = world.component('Mark', { n = field.int(0, 1e6) }, { saved = true, visible = 'nobody' })
        local Seed, Total = world.prefab('Seed', { saved = true, visible = 'nobody' }), world.counter('Total')
        Seed:on(world.Spawned, function(self) self:add(Mark, { n = 3 }) end)
        Seed:on(world.Loaded, function(self) Total:add(self:get(Mark).n) end)
        Avatar:on(world.action('Sow', {}), function(self) for _ = 1, 200 do Seed:spawn({ at = vec(5, 0, 5) }) end end)
        Avatar:on(world.action('Tell', {}), function() print(Total:value()) end)",
        1,
    );
    (0..50).for_each(|_| drop(act(&mut lab, 0, "Sow", &[]).unwrap()));
    let before = all(&lab, "Seed");
    restart(&mut lab, 0.0);
    // They come a page at a time.
    lab.run(seconds(5.0));
    does(&mut lab, 0, "Tell", &[]);
    assert_eq!((before.len(), printed(&mut lab)), (10_000, vec!["30000".into()]));
    assert!(all(&lab, "Seed") == before);
}

#[test]
fn after_a_crash_at_any_moment_ordinary_state_is_under_a_second_old() {
    let mut lab = keep(
        "local Pulse = world.component('Pulse', { n = field.int(0, 1e6) }, { saved = true })
        Avatar:on(world.Spawned, function(self) if self:has(Pulse) then print(self:get(Pulse).n) else self:add(Pulse) end end)
        Avatar:on(world.timer('Beat', { every_s = 1 / 30 }), function(self) self:get(Pulse).n += 1 end)",
        1,
    );
    for ticks in 0..20 {
        lab.players[0].session.set_controls(throng_client::Controls::sprinting(f64::from(ticks)));
        (0..20 + ticks).for_each(|_| lab.run_tick());
        let (id, speed) = (avatar(&lab, 0), lab.body(avatar(&lab, 0)).unwrap().velocity.length());
        let (Some(Value::Int(told)), place) = (seen(&lab, 0, id, "Pulse.n"), at(&lab, id)) else {
            panic!()
        };
        lab.players[0].session.set_controls(Default::default());
        crash(&mut lab, 0.0);
        let saved: i64 = printed(&mut lab).concat().parse().unwrap();
        assert!(
            told - saved <= 8 && speed > 1.0 && (at(&lab, id) - place).length() < 0.6 * speed,
            "{told} {saved}"
        );
    }
}

#[test]
fn a_coin_that_despawns_and_pays_is_neither_lost_nor_doubled_by_a_crash_on_any_tick() {
    let script = "local Purse = world.component('Purse', { coins = field.int(0, 99) }, { saved = true })
        local Coin, Take, Paid = world.prefab('Coin', { saved = true }), world.message('Take', { by = field.entity() }), world.message('Paid', {})
        Coin:place({ at = vec(1, 0, 0) })
        Avatar:on(world.Spawned, function(self) if not self:has(Purse) then self:add(Purse) end end)
        Avatar:on(world.action('Grab', { coin = field.entity() }), function(self, it) it.coin:send(Take, { by = self }) end)
        Coin:on(Take, function(self, it) it.by:send(Paid, {}, 0.2); self:despawn() end)
        Avatar:on(Paid, function(self) self:get(Purse).coins += 1 end)";
    let mut outcomes = std::collections::BTreeSet::new();
    for ticks in 0..24 {
        let mut lab = keep(script, 1);
        let coin = the(&lab, "Coin");
        send(&mut lab, 0, "Grab", &[("coin", coin.into())]);
        (0..ticks).for_each(|_| lab.run_tick());
        crash(&mut lab, 0.0);
        let Some(Value::Int(coins)) = seen(&lab, 0, avatar(&lab, 0), "Purse.coins") else {
            panic!()
        };
        outcomes.insert((all(&lab, "Coin").len(), coins));
    }
    assert_eq!(outcomes, [(0, 1), (1, 0)].into());
}

#[test]
fn the_bounce_of_a_saved_message_outlasts_a_stop_on_any_tick() {
    let script = "local Purse = world.component('Purse', { coins = field.int(0, 9, 5) }, { saved = true })
        local Shop, Buy, Shut = world.prefab('Shop', { saved = true }), world.message('Buy', {}), world.message('Shut', {})
        local shop = Shop:place()
        Shop:on(Shut, function(self) self:despawn() end)
        Shop:on(Buy, function() end)
        Avatar:on(world.action('Pay', {}), function(self) self:add(Purse, { coins = 4 }); shop:send(Shut); shop:send(Buy) end)
        Avatar:on(world.Bounced, function(self) self:get(Purse).coins += 1 end)";
    for ticks in 2..8 {
        let mut lab = keep(script, 1);
        send(&mut lab, 0, "Pay", &[]);
        (0..ticks).for_each(|_| lab.run_tick());
        restart(&mut lab, 0.0);
        assert_eq!(seen(&lab, 0, avatar(&lab, 0), "Purse.coins"), Some(5.into()), "{ticks}");
    }
}

#[test]
fn while_the_store_is_away_the_world_plays_on_durable_actions_are_refused_and_saving_catches_up() {
    for ailment in [AWAY, Ailment { delay: seconds(60.0), ..Ailment::default() }] {
        let mut lab = keep(
            &format!(
                "{CROPS} Avatar:on(world.action('Vow', {{}}, {{ durable = true }}), function() print('vow') end)"
            ),
            1,
        );
        lab.disk.ailment = ailment;
        does(&mut lab, 0, "Sow", &[]);
        lab.run(seconds(4.0));
        assert_eq!(act(&mut lab, 0, "Vow", &[]).unwrap_err().reason, RefusalReason::Unsaved);

        lab.disk.ailment = Ailment::default();
        lab.run(seconds(1.0));
        does(&mut lab, 0, "Vow", &[]);
        let said = lab.notices.iter().filter_map(|it| {
            if let Notice::Saving(cause) = it { Some(cause.is_some()) } else { None }
        });
        assert_eq!(said.collect::<Vec<_>>(), [true, false]);
        crash(&mut lab, 0.0);
        assert_eq!(
            (stage(&lab), printed(&mut lab).join(" ")),
            (Some(0.into()), "vow loaded".into())
        );
    }
}

#[test]
fn a_returning_player_waits_for_a_store_that_is_away_and_is_not_given_a_blank_avatar() {
    let mut lab = keep("", 1);
    stock(&mut lab, 0, &[("gem", 3)]);
    leave(&mut lab, 0);
    lab.disk.ailment = AWAY;
    rejoin(&mut lab, 0);
    lab.run(seconds(20.0));
    assert_eq!(
        (lab.players[0].session.status(), lab.hosts[0].sim.entity_count()),
        (&Status::Connecting, 0)
    );
    lab.disk.ailment = Ailment::default();
    lab.run(seconds(3.0));
    assert_eq!((bag(&lab, 0), refusals(&lab, 0)), ("3 gem".into(), vec![]));
}

#[test]
fn a_server_whose_store_was_taken_over_writes_nothing_more() {
    let mut lab = keep("", 1);
    throng_store::claim(&mut *lab.disk.store).unwrap();
    stock(&mut lab, 0, &[("gem", 3)]);
    assert_eq!(
        (lab.hosts[0].game.health().is_fenced, audited(&mut lab).held, bag(&lab, 0)),
        (true, 0, "".into())
    );
}

#[test]
fn a_damaged_row_is_reported_and_left_as_it_is_and_the_rest_load() {
    let mut lab = sown();
    does(&mut lab, 0, "Sow", &[]);
    lab.save_all();
    let [bad, good] = all(&lab, "Crop")[..] else { panic!() };
    let damaged =
        Record { body: "{".into(), ..lab.disk.store.get(Table::Entities, bad).unwrap().unwrap() };
    lab.disk.store.apply(&[], &[Write::Put(Table::Entities, damaged.clone())]).unwrap();
    crash(&mut lab, 0.0);
    assert!(faults(&lab).concat().contains(&format!("{bad} is damaged")));
    assert_eq!(
        (all(&lab, "Crop"), lab.disk.store.get(Table::Entities, bad).unwrap()),
        (vec![good], Some(damaged))
    );
}

#[test]
fn counters_and_leaderboards_outlast_a_restart_and_those_who_have_left() {
    let mut lab = keep(
        "local Felled, Best = world.counter('Felled'), world.leaderboard('Best', { size = 2 })
        Avatar:on(world.action('Fell', { n = field.int(0, 99) }), function(self, it) Felled:add(it.n); Best:set(self, it.n) end)
        Avatar:on(world.action('Tell', {}), function()
            print(Felled:value())
            for _, entry in Best:top() do print(`{entry.name}: {entry.score}`) end
        end)",
        3,
    );
    for (player, n) in [(0, 50), (1, 9), (2, 30), (0, 5)] {
        does(&mut lab, player, "Fell", &[("n", n.into())]);
    }
    leave(&mut lab, 2);
    restart(&mut lab, 0.0);
    does(&mut lab, 0, "Tell", &[]);
    assert_eq!(printed(&mut lab), ["94", "Player 2: 30", "Player 1: 9"]);
}

#[test]
fn a_commit_that_has_taken_3_s_counts_as_failing() {
    let mut lab = keep("", 1);
    lab.disk.ailment.delay = seconds(60.0);
    // This takes 0.3 s.
    stock(&mut lab, 0, &[("gem", 1)]);
    let is_failing = [2.5, 0.5].map(|more_s| {
        lab.run(seconds(more_s));
        lab.hosts[0].game.health().is_failing
    });
    assert_eq!(is_failing, [false, true]);
}

#[test]
fn with_200_000_records_waiting_for_the_store_scripts_cannot_transact_and_new_guests_wait() {
    let mut lab = keep("", 1);
    lab.disk.ailment = AWAY;
    stock(&mut lab, 0, &[("gem", 1)]);
    let early = lab.join(Link::default(), None);
    lab.run(seconds(1.0));

    let id = avatar(&lab, 0);
    // Each is one entry in the ledger.
    let swap =
        |turn: &mut Turn| turn.transact(Transaction::new().consume("gem", 1).create("gem", 1));
    for _ in lab.hosts[0].game.health().backlog..200_000 {
        lab.intervene(Some(id), &swap).unwrap();
    }
    let fault = lab.intervene(Some(id), &swap).unwrap_err();
    assert_eq!(fault.cause(), "the world cannot save just now; try again soon");

    let late = lab.join(Link::default(), None);
    lab.run(seconds(1.0));
    assert_eq!(
        [0, early, late].map(|player| lab.players[player].session.status().clone()),
        [Status::Playing, Status::Playing, Status::Connecting]
    );
}
