//! The programming model: messages, timers, watchers, prefabs, fields and queries.

use std::collections::BTreeMap;

use throng_client::{CloseReason, Closed, Value};

use crate::{
    scripted::*,
    stage::{Stage, seconds},
};

#[test]
fn of_two_who_take_one_coin_one_is_paid_and_the_other_gets_a_bounce() {
    let mut lab = play(
        "local Claim, Paid = world.message('Claim', { by = field.entity() }), world.message('Paid', {})
        local Coin = world.prefab('Coin')
        local coin = Coin:place()
        Avatar:on(world.action('Take', {}), function(self)
            coin:send(Claim, { by = self })
            coin:send(Claim, { by = self })
        end)
        Coin:on(Claim, function(self, claim) claim.by:send(Paid); self:despawn() end)
        Avatar:on(Paid, function() print('paid', coin.present) end)
        Avatar:on(world.Bounced, function(_, bounce) print('bounced', bounce.name) end)",
    );
    act(&mut lab, 0, "Take", &[]).unwrap();
    assert_eq!(printed(&mut lab), ["paid false", "bounced Claim"]);
}

#[test]
fn messages_keep_their_order_and_their_delays_and_others_are_read_as_the_last_tick_left_them() {
    let mut lab = play(
        "local Note, Mark = world.message('Note', { n = field.int(0, 9) }), world.component('Mark', { n = field.int(0, 9) })
        local Pad = world.prefab('Pad', { components = { Mark } })
        local a, b = Pad:place(), Pad:place()
        Avatar:on(world.action('Do', {}), function()
            a:send(Note, { n = 3 }, 0.2)
            a:send(Note, { n = 1 })
            b:send(Note, { n = 2 })
        end)
        Pad:on(Note, function(self, note)
            self:get(Mark).n = note.n
            self.position = vec(note.n, 0, 0)
            print(a:get(Mark).n, b:get(Mark).n, a.position.x, b.position.x)
        end)",
    );
    act(&mut lab, 0, "Do", &[]).unwrap();
    assert_eq!(printed(&mut lab), ["1 0 1 0", "0 2 0 2", "3 2 3 2"]);
}

#[test]
fn repeating_timers_are_spread_evenly_and_a_named_one_can_be_moved_and_stopped() {
    let mut lab = play(
        "local Think, Nap, Never = world.timer('Think', { every_s = 1 }), world.timer('Nap'), world.timer('Never')
        local Sheep = world.prefab('Sheep')
        for x = 1, 3000 do Sheep:place({ at = vec(x / 10, 0, 0) }) end
        Sheep:on(Think, function() end)
        Avatar:on(Nap, function(self) print('woke', self:remaining_s(Nap)) end)
        Avatar:on(Never, function() print('never') end)
        Avatar:on(world.action('Do', {}), function(self)
            self:start(Nap, 0.1); self:start(Nap, 2); self:start(Never, 1); self:stop(Never)
            print(self:remaining_s(Nap), self:remaining_s(Never))
        end)",
    );
    for _ in 0..30 {
        let before = lab.hosts[0].game.handlers_run;
        lab.run_tick();
        assert!((97..=103).contains(&(lab.hosts[0].game.handlers_run - before)));
    }
    act(&mut lab, 0, "Do", &[]).unwrap();
    lab.run(seconds(1.5));
    assert_eq!(printed(&mut lab), ["2 nil"]);
    lab.run(seconds(3.0));
    assert_eq!(printed(&mut lab), ["woke nil"]);
}

#[test]
fn a_watcher_sees_every_change_within_a_tick_and_a_prefab_inherits_all_that_it_does_not_replace() {
    let mut lab = play(
        "local Health = world.component('Health', { points = field.int(0, 99, 10), most = field.int(0, 99, 10) })
        local Hurt = world.message('Hurt', { by = field.int(0, 9) })
        local Beast = world.prefab('Beast', { components = { Health:with({ most = 50 }) }, range_m = 30 })
        local Wolf = world.prefab('Wolf', { extends = Beast, components = { Health:with({ points = 20 }) } })
        local wolf = Wolf:place()
        Beast:on(world.Spawned, function() print('a beast') end)
        Wolf:on(world.Spawned, function(self) print('a wolf', self:is(Beast), self:get(Health).most) end)
        Beast:on(Hurt, function(self, hurt) self:get(Health).points -= hurt.by end)
        Beast:watch(Health, 'points', function(_, new, old) print(old, new) end)
        Avatar:on(world.action('Do', {}), function() for _, by in { 1, 0, 2 } do wolf:send(Hurt, { by = by }) end end)",
    );
    act(&mut lab, 0, "Do", &[]).unwrap();
    assert_eq!(printed(&mut lab), ["a wolf true 50", "20 19", "19 17"]);
    put(&mut lab, 0, [40.0, 0.0]);
    assert!(!lab.players[0].sees(the(&lab, "Wolf")));
}

#[test]
fn lists_and_maps_change_in_place_reach_clients_and_forget_the_despawned() {
    let mut lab = play(
        "local Bag = world.component('Bag', {
            things = field.list(field.entity(), 4),
            counts = field.map(field.text(8), field.int(0, 9), 4),
            best = field.record({ thing = field.entity(), at = field.position() }),
        })
        local Thing, Go = world.prefab('Thing'), world.message('Go', {})
        Thing:on(Go, function(self) self:despawn() end)
        Avatar:on(world.action('Fill', {}), function(self)
            self:add(Bag)
            local bag, gone = self:get(Bag), Thing:spawn()
            table.insert(bag.things, gone)
            table.insert(bag.things, self)
            bag.counts.gems = 3
            bag.counts.axes = 1
            bag.best.thing = gone
            gone:send(Go)
        end)
        Avatar:on(world.action('Look', {}), function(self)
            local bag = self:get(Bag)
            print(#bag.things, bag.things[1] == self, bag.best.thing)
        end)",
    );
    act(&mut lab, 0, "Fill", &[]).unwrap();
    act(&mut lab, 0, "Look", &[]).unwrap();
    assert_eq!(printed(&mut lab), ["1 true nil"]);
    let counts = BTreeMap::from([("axes", 1), ("gems", 3)]);
    assert_eq!(seen(&lab, 0, lab.avatar(), "Bag.counts"), Some(Value::from(counts)));
}

#[test]
fn queries_find_what_is_there_in_order_and_nothing_beyond_reach() {
    let mut lab = play(
        "local Post = world.prefab('Post', { collider = { shape = 'cylinder', size = vec(1, 2, 1) } })
        for _, x in { 30, 10, -20, 140 } do Post:place({ at = vec(x, 0, 0), team = if x > 0 then 'east' else 'west' }) end
        world.scenery({ at = vec(0, 0, 5), size = vec(4, 4, 2) })
        local function xs(all) local text = '' for _, it in all do text ..= `{it.position.x};` end return text end
        Avatar:on(world.action('Do', {}), function(self)
            local eye = vec(0, 1, 0)
            print(xs(world.nearby(self.position, 1000)), xs(world.nearby(vec(100, 0, 0), 80)))
            print(world.nearest(self.position, 50, { not_team = 'east' }).position.x, world.nearest(self.position, 9))
            print(xs(world.overlapping({ shape = 'box', size = vec(1, 1, 41) }, vec(10, 0, 0), math.pi / 2)))
            local hit = world.ray(eye, vec(50, 1, 0))
            print(math.round(hit.distance_m * 10), hit.entity.team, math.round(hit.normal.x))
            print(world.ray(vec(0, 1, 0.8), vec(50, 1, 0.8)), world.ray(vec(0, 1, 0.8), vec(50, 1, 0.8), nil, 0.5) ~= nil)
            local wall, sky, ground = unpack(world.rays(eye, { vec(0, 1, 9), vec(0, 9, 0), vec(0, -1, 0) }))
            print(math.round(wall.at.z), wall.entity, sky, math.round(ground.distance_m))
        end)",
    );
    act(&mut lab, 0, "Do", &[]).unwrap();
    assert_eq!(
        printed(&mut lab),
        ["10;-20;30; 30;", "-20 nil", "30;10;", "95 east -1", "nil true", "4 nil false 1"]
    );
}

#[test]
fn inputs_joining_leaving_and_chance_reach_handlers_the_same_way_on_every_run() {
    let run = || {
        let mut lab = play(
            "local Wave = world.input('Wave', { key = 'g' })
            world.on_join(function(player) print(player.name, world.random(1000000), math.random()) return Avatar:spawn() end)
            Avatar:on(Wave, function(self, wave) print(wave.down, self:holds(Wave)) end)
            world.on_leave(function(self) print('bye', self.name) end)",
        );
        assert!(lab.client().set_input("Wave", true) && lab.client().set_input("Wave", false));
        lab.run(seconds(0.5));
        lab.client().close(Closed::new(CloseReason::Left, ""));
        lab.run(seconds(0.5));
        assert_eq!(lab.hosts[0].sim.entity_count(), 0);
        printed(&mut lab)
    };
    assert_eq!(run()[1..], ["true true", "false false", "bye Player 0"]);
    assert_eq!(run(), run());
}

#[test]
fn spawned_comes_before_any_timer_however_soon_that_fires() {
    let mut lab = play(
        "local Seed, Root = world.prefab('Seed'), world.component('Root', {})
        for x = 1, 20 do Seed:place({ at = vec(x, 0, 0) }) end
        Seed:on(world.Spawned, function(self) assert(not self:has(Root)); self:add(Root) end)
        Seed:on(world.timer('Grow', { every_s = 0 }), function(self) assert(self:has(Root)); self:despawn() end)",
    );
    assert_eq!((printed(&mut lab), lab.hosts[0].sim.entity_count()), (vec![], 1));
}

#[test]
fn a_cooldown_runs_down_on_any_entity_with_no_handler() {
    let mut lab = play(
        "local Rested = world.cooldown('Rested')
        Avatar:on(world.action('Rest', {}), function(self)
            print(self:remaining_s(Rested) ~= nil)
            self:start(Rested, self:remaining_s(Rested) or 1)
        end)",
    );
    for wait_s in [0.1, 1.0, 0.0] {
        act(&mut lab, 0, "Rest", &[]).unwrap();
        lab.run(seconds(wait_s));
    }
    assert_eq!(printed(&mut lab), ["false", "true", "false"]);
}

#[test]
fn entities_that_have_come_and_gone_take_no_memory() {
    let mut lab = play(
        "local Spark, Fountain = world.prefab('Spark', {}), world.prefab('Fountain', {})
        Spark:on(world.Spawned, function(self) self:despawn() end)
        Fountain:on(world.timer('Spray', { every_s = 0 }), function() Spark:spawn() end)
        Fountain:place()",
    );
    let [early, late] = [1.0, 20.0].map(|for_s| {
        lab.run(seconds(for_s));
        lab.hosts[0].game.memory(&lab.hosts[0].sim)[0]
    });
    assert!(early.0 == "entities" && early.1 > 0 && late == early, "{early:?} became {late:?}");
}
