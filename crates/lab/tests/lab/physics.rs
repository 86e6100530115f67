use std::f64::consts::FRAC_PI_2;

use throng_client::Controls;

use crate::{
    scripted::*,
    stage::{Stage, seconds},
};

const CRATE: &str = "local Crate = world.prefab('Crate', { body = 'dynamic', collider = { shape = 'box', size = vec(1, 1, 1) } });";

fn bytes_in_a_second(lab: &mut throng_lab::Lab) -> u64 {
    let before = lab.client().stats().bytes_received;
    lab.run(seconds(1.0));
    lab.client().stats().bytes_received - before
}

#[test]
fn crates_fall_stack_and_sleep_and_then_cost_no_bytes_until_an_avatar_shoves_them() {
    let mut idle = play("");
    let mut lab = play(&format!(
        "{CRATE} world.scenery({{ at = vec(0, 0, 9), size = vec(4, 2, 4) }})
        for y = 3, 7, 2 do Crate:place({{ at = vec(0, y, 9) }}) end
        Crate:place({{ at = vec(4, 2, 0) }})"
    ));
    lab.run(seconds(5.0));
    lab.settle();
    let crates = all(&lab, "Crate");
    let heights: Vec<_> = crates.iter().map(|it| at(&lab, *it).y.round()).collect();
    assert_eq!(heights, [2.0, 3.0, 4.0, 0.0]);
    assert!(bytes_in_a_second(&mut lab) <= bytes_in_a_second(&mut idle) + 4);

    lab.client().set_controls(Controls::sprinting(FRAC_PI_2));
    lab.run(seconds(1.5));
    assert!((at(&lab, crates[3]) - [4.0, 0.0, 0.0].into()).length() > 2.0);
}

#[test]
fn a_ball_rolls_to_rest_on_hills_and_not_under_them() {
    let mut world = crate::stage::hills();
    world.code = code(
        "local Ball = world.prefab('Ball', { body = 'dynamic', bounce = 0.5, collider = { shape = 'ball', size = vec(0.2, 0.2, 0.2) } })
        for _ = 1, 40 do Ball:place({ at = world.spawn_point() + vec(0, 9, 0), velocity = vec(3, -150, 0) }) end",
    );
    let mut lab = throng_lab::Lab::new(&world, 1, 1, |_| {});
    for _second in 0..20 {
        lab.run(seconds(1.0));
        for at in all(&lab, "Ball").into_iter().map(|ball| at(&lab, ball)) {
            assert!(at.y > world.terrain.height_m(at.x, at.z) - 0.1, "{at:?}");
        }
    }
}

#[test]
fn no_projectile_tunnels_through_a_thin_wall_or_a_body_and_none_strikes_its_owner() {
    let mut lab = play(
        "local Dart = world.prefab('Dart', { body = 'projectile' })
        world.scenery({ at = vec(50, 0, 0), size = vec(0.01, 9, 9) })
        world.prefab('Leaf', { body = 'kinematic', collider = { shape = 'box', size = vec(0.01, 2, 1) } }):place({ at = vec(-50, 0, 0) })
        Dart:on(world.Struck, function(self, struck)
            print(math.round(struck.at.x), struck.other and struck.other.prefab.name, math.round(struck.normal.x))
            self:despawn()
        end)
        Avatar:on(world.action('Throw', { speed = field.int(-9000, 9000) }), function(self, it)
            Dart:spawn({ at = self.eye, velocity = vec(it.speed, 0, 0), owner = self })
        end)",
    );
    for speed in [77, 900, 9000] {
        for (speed, struck) in [(speed, "50 nil -1"), (-speed, "-50 Leaf 1")] {
            act(&mut lab, 0, "Throw", &[("speed", speed.into())]).unwrap();
            lab.run(seconds(1.0));
            assert_eq!(printed(&mut lab), [struck]);
        }
    }
}

#[test]
fn a_trigger_hears_of_each_coming_and_going_even_of_what_turns_intangible_or_despawns() {
    let mut lab = play(&format!(
        "{CRATE} local Zone = world.prefab('Zone', {{ body = 'trigger', collider = {{ shape = 'cylinder', size = vec(20, 3, 20) }} }})
        Zone:place({{ at = vec(30, 0, 0) }})
        Zone:on(world.Entered, function(_, it) print('in', it.other.prefab.name) end)
        Zone:on(world.Exited, function(_, it) print('out', it.other and it.other.prefab.name) end)
        local Rot = world.timer('Rot')
        Crate:on(world.Spawned, function(self) self:start(Rot, 0.15) end)
        Crate:on(Rot, function(self) self:despawn() end)
        Avatar:on(world.action('Drop', {{}}), function(self) Crate:spawn({{ at = vec(33, 0, 0) }}) end)
        Avatar:on(world.action('Fade', {{}}), function(self) self.tangible = false end)"
    ));
    for x in [19.0, 21.0, 39.0, 41.0, 30.0] {
        put(&mut lab, 0, [x, 0.0]);
    }
    act(&mut lab, 0, "Drop", &[]).unwrap();
    act(&mut lab, 0, "Fade", &[]).unwrap();
    assert_eq!(
        printed(&mut lab),
        ["in Avatar", "out Avatar", "in Avatar", "in Crate", "out nil", "out Avatar"]
    );
}

#[test]
fn an_explosion_throws_and_hurts_what_it_reaches_by_distance_but_not_what_is_behind_cover() {
    let mut lab = play(&format!(
        "{CRATE} world.scenery({{ at = vec(0, 0, 22), size = vec(9, 4, 0.5) }})
        for _, at in {{ vec(2.5, 0, 20), vec(-5.5, 0, 20), vec(0, 0, 24), vec(12, 0, 20) }} do Crate:place({{ at = at }}) end
        Crate:on(world.Blast, function(self, blast) print(math.round(blast.damage), blast.by.name, blast.source) end)
        local Bomb = world.prefab('Bomb')
        Bomb:on(world.Spawned, function(self) self:explode({{ radius_m = 10, damage = 100, push_m_per_s = 12, by = self.owner }}) end)
        Avatar:on(world.action('Bomb_it', {{}}), function(self) Bomb:spawn({{ at = vec(0, 0, 20), owner = self }}) end)"
    ));
    lab.run(seconds(3.0));
    let before: Vec<_> = all(&lab, "Crate").into_iter().map(|it| (it, at(&lab, it))).collect();
    act(&mut lab, 0, "Bomb_it", &[]).unwrap();
    lab.run(seconds(2.0));
    assert_eq!(printed(&mut lab), ["80 Player 0 Bomb", "50 Player 0 Bomb"]);
    let moved: Vec<_> =
        before.iter().map(|(it, was)| (at(&lab, *it) - *was).length() > 1.0).collect();
    assert_eq!(moved, [true, true, false, false]);
}

#[test]
fn joints_hold_bodies_until_they_are_removed() {
    for kind in ["rope", "ball", "hinge", "fixed"] {
        let mut lab = play(&format!(
            "{CRATE} local lamp, Cut = Crate:place({{ at = vec(13, 7.5, 0) }}), world.message('Cut', {{}})
            Crate:on(world.Spawned, function(self) self:add_joint(nil, {{ kind = '{kind}', at = vec(10, 8, 0), axis = vec(0, 0, 1) }}) end)
            Crate:on(Cut, function(self) self:remove_joints() end)
            Avatar:on(world.action('Snip', {{}}), function() lamp:send(Cut) end)"
        ));
        let lamp = the(&lab, "Crate");
        let mut lowest = f64::MAX;
        for _tick in 0..90 {
            lab.run_tick();
            let middle = at(&lab, lamp).raised(0.5);
            assert!((middle - [10.0, 8.0, 0.0].into()).length() < 3.1, "{kind} {middle:?}");
            lowest = lowest.min(middle.y);
        }
        assert_eq!(lowest < 5.2, kind != "fixed", "{kind} {lowest}");
        act(&mut lab, 0, "Snip", &[]).unwrap();
        lab.run(seconds(3.0));
        assert!(at(&lab, lamp).y < 0.3, "{kind}");
    }
}

#[test]
fn avatars_bump_each_other_apart_but_never_into_a_wall() {
    let mut lab = play("world.scenery({ at = vec(3, 0, 0), size = vec(0.1, 3, 20) })");
    let other = join_at(&mut lab, [0.0, 0.0]);
    let it = avatar(&lab, other);
    assert!((at(&lab, it) - lab.eye()).length() > 0.73);
    put(&mut lab, other, [2.0, 0.0]);
    put(&mut lab, 0, [0.0, 0.0]);
    lab.client().set_controls(Controls::sprinting(FRAC_PI_2));
    for _tick in 0..60 {
        lab.run_tick();
        assert!(at(&lab, it).x < 2.58);
    }
    assert!(at(&lab, it).x > 2.5);
}

#[test]
fn a_passenger_rides_with_the_driver_and_is_set_down_when_the_vehicle_is_gone() {
    let mut lab = play(
        "local Car = world.prefab('Car', { vehicle = { top_m_per_s = 10 }, collider = { shape = 'box', size = vec(2, 1, 3) } })
        local Wreck = world.message('Wreck', {})
        local car = Car:place({ at = vec(0, 0, 3) })
        Car:on(Wreck, function(self) self:despawn() end)
        Avatar:on(world.action('Drive', {}), function(self) self:drive(car) end)
        Avatar:on(world.action('Ride', {}), function(self) self:attach(car, vec(0, 1, -1)) end)
        Avatar:on(world.action('Crash', {}), function() car:send(Wreck) end)
        Avatar:on(world.Boarded, function(self) print('boarded', self.stance, self.vehicle == car) end)
        Avatar:on(world.Bounced, function(_, it) print('bounced', it.name) end)",
    );
    let driver = join_at(&mut lab, [4.0, 0.0]);
    act(&mut lab, driver, "Drive", &[]).unwrap();
    act(&mut lab, 0, "Drive", &[]).unwrap();
    act(&mut lab, 0, "Ride", &[]).unwrap();
    assert_eq!(printed(&mut lab), ["boarded driving true", "bounced drive"]);
    lab.players[driver].session.set_controls(Controls::sprinting(0.0));
    lab.run(seconds(3.0));
    let (car, own) = (lab.drawn(the(&lab, "Car")).unwrap(), lab.drawn(lab.avatar()).unwrap());
    assert!(car.z > 20.0 && (own - car - [0.0, 1.0, -1.0].into()).length() < 0.01);
    lab.players[driver].session.set_controls(Controls::default());
    act(&mut lab, 0, "Crash", &[]).unwrap();
    lab.run(seconds(1.0));
    lab.settle();
    assert_eq!((lab.eye().y, lab.body(avatar(&lab, driver)).unwrap().gait.vehicle), (0.0, None));
}

#[test]
fn a_shell_fired_straight_up_comes_down_and_one_that_bursts_under_a_roof_spares_those_on_it() {
    let mut lab = play(
        "world.scenery({ at = vec(20, 3, 0), size = vec(6, 0.1, 6) })
        local Post = world.prefab('Post', { collider = { shape = 'box', size = vec(1, 1, 1) } })
        for _, y in { 0, 3.1 } do Post:place({ at = vec(21.5, y, 0) }) end
        Post:on(world.Blast, function(self) print('blast at', self.position.y) end)
        local Shell = world.prefab('Shell', { body = 'projectile', gravity_scale = 1 })
        Shell:on(world.Struck, function(self, struck) print(struck.normal.y); self:explode({ radius_m = 5 }) end)
        Shell:place({ at = vec(20, 1, 0), velocity = vec(0, 20, 0) })
        Shell:place({ at = vec(-20, 1, 0), velocity = vec(0, 20 / 30, 0) })",
    );
    assert_eq!(printed(&mut lab), ["-1", "blast at 0", "1"]);
}

#[test]
fn what_stands_on_something_falls_when_that_despawns_or_turns_intangible() {
    let mut lab = play(&format!(
        "{CRATE} local Go, size = world.message('Go', {{}}), vec(3, 2, 3)
        local Plinth = world.prefab('Plinth', {{ collider = {{ shape = 'box', size = size }} }})
        local plinth, lower = Plinth:place({{ at = vec(20, 0, 0) }}), Crate:place({{ at = vec(9, 0, 0) }})
        world.prefab('Car', {{ body = 'vehicle', collider = {{ shape = 'box', size = size }} }}):place({{ at = vec(20, 2.2, 0) }})
        Crate:place({{ at = vec(9, 1.1, 0) }})
        Plinth:on(Go, function(self) self:despawn() end)
        Crate:on(Go, function(self) self.tangible = false end)
        Avatar:on(world.action('Do', {{}}), function() plinth:send(Go); lower:send(Go) end)"
    ));
    let heights = |lab: &throng_lab::Lab| {
        [the(lab, "Car"), all(lab, "Crate")[1]].map(|it| at(lab, it).y.round())
    };
    lab.run(seconds(4.0));
    assert_eq!(heights(&lab), [2.0, 1.0]);
    act(&mut lab, 0, "Do", &[]).unwrap();
    lab.run(seconds(2.0));
    assert_eq!(heights(&lab), [0.0, 0.0]);
}

#[test]
fn no_mix_of_attaching_jointing_pushing_and_despawning_upsets_the_physics() {
    let mut lab = play(&format!(
        "{CRATE} for x = 1, 12 do Crate:place({{ at = vec(x, 2, 5) }}) end
        Crate:on(world.timer('Fidget', {{ every_s = 0.2 }}), function(self)
            local other, kinds = world.nearest(self.position, 30, {{ prefab = Crate }}), {{ 'ball', 'rope', 'hinge', 'fixed' }}
            local deeds = {{
                function() self:attach(other, vec(0, 1.5, 0)) end,
                function() self:detach() end,
                function() self:add_joint(if world.random() < 0.5 then other else nil,
                    {{ kind = kinds[world.random(4)], at = self.position + vec(1, 1, 0) }}) end,
                function() self:remove_joints() end,
                function() self:push(vec(1, 9, 0)); self.tangible = world.random() < 0.7 end,
                function() Crate:spawn({{ at = vec(world.random(12), 3, 5) }}); self:despawn() end,
            }}
            pcall(deeds[world.random(#deeds)])
        end)"
    ));
    lab.run(seconds(60.0));
    assert_eq!((faults(&lab), all(&lab, "Crate").len()), (vec![], 12));
}
