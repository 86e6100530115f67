//! Prediction and lag compensation, over a bad network.

use throng_client::{ActError, Controls, Event, RefusalReason, Value};
use throng_lab::{Lab, Link, bench::hits};

use crate::{
    scripted::*,
    stage::{Stage, link, seconds},
};

fn bad_link() -> Link {
    Link { jitter: seconds(0.02), ..link(150, 0.05) }
}

#[test]
fn shots_at_a_strafing_target_as_drawn_hit_and_those_a_metre_wide_do_not() {
    for distance_m in [10.0, 50.0, 100.0] {
        let report = hits::run((distance_m, false), bad_link(), 2000, 2);
        assert!(report.aimed_hits * 100 >= report.aimed * 99 && report.aimed == 2000, "{report:?}");
        assert_eq!((report.wide, report.wide_hits), (2000, 0), "{report:?}");
    }
}

#[test]
fn without_rewinding_most_of_those_shots_would_miss() {
    let hits_at = |latency_ms| hits::run((10.0, false), link(latency_ms, 0.0), 200, 2).aimed_hits;
    // Past the half second that a world believes by default.
    assert!(hits_at(150) == 200 && hits_at(900) < 100, "{}", hits_at(900));
}

const YARD: &str = "
    for _ = 1, 150 do
        local shape = ({ 'box', 'box', 'ramp', 'cylinder' })[world.random(4)]
        local at = vec(world.random() * 40 - 20, if world.random() < 0.2 then 1.5 else 0, world.random() * 40 - 20)
        world.scenery({ shape = shape, at = at, size = vec(0.2 + world.random() * 3, 0.2 + world.random() * 2.5, 0.2 + world.random() * 4),
            yaw = world.random() * 6 })
    end
    world.scenery({ kind = 'water', at = vec(8, 0, 8), size = vec(8, 2, 8) })
    world.scenery({ kind = 'ladder', at = vec(-4, 0, 0), size = vec(0.2, 4, 8) })
    local Crate = world.prefab('Crate', { collider = { shape = 'box', size = vec(1.3, 1.1, 0.7) } })
    for _ = 1, 30 do Crate:place({ at = vec(world.random() * 30 - 15, 0, world.random() * 30 - 15), yaw = world.random() * 6 }) end
    local car = world.prefab('Car', { body = 'vehicle', bumps = false, collider = { shape = 'box', size = vec(1.5, 1, 2.5) } }):place({ at = vec(30, 0, 0) })
    Avatar:on(world.action('Drive', {}), function(self) self:drive(car) end)
    Avatar:on(world.action('Alight', {}), function(self) self:alight() end)";

/// Heads back to the middle at random, pressing every button, and gives how far it went.
fn roam(lab: &mut Lab, turns: u32) -> f64 {
    let mut gone_m = 0.0;
    for _ in 0..turns {
        let from = lab.eye();
        let mut controls =
            Controls::sprinting((-from.x).atan2(-from.z) + 4.0 * (lab.rng.f64() - 0.5));
        controls.right = lab.rng.f64() * 2.0 - 1.0;
        [controls.jump, controls.crouch, controls.dash] =
            [3, 6, 5].map(|odds| lab.rng.u8(..odds) == 0);
        lab.client().set_controls(controls);
        let lasting = seconds(0.1 + lab.rng.f64());
        lab.run(lasting);
        gone_m += (lab.eye() - from).length();
    }
    gone_m
}

#[test]
fn running_and_driving_among_walls_cause_no_correction_over_a_centimetre() {
    let mut lab = play_over(YARD, bad_link());
    lab.run(seconds(2.0));
    let before = lab.client().stats().corrections;
    assert!(roam(&mut lab, 500) > 400.0);
    assert_eq!(lab.client().stats().corrections, before);

    act(&mut lab, 0, "Drive", &[]).unwrap();
    let (before, car) = (lab.client().stats().corrections, the(&lab, "Car"));
    assert!(roam(&mut lab, 100) > 100.0);
    assert_eq!(
        (lab.client().stats().corrections, lab.drawn(car)),
        (before, lab.drawn(lab.avatar()))
    );
    assert_eq!(at(&lab, car), lab.eye());
    lab.client().set_controls(Controls::default());
    act(&mut lab, 0, "Alight", &[]).unwrap();
    lab.run(seconds(4.0));
    lab.settle();
    assert!(at(&lab, car) != lab.eye() && seen(&lab, 0, lab.avatar(), "Stance.state").is_none());
}

#[test]
fn prediction_follows_a_scripts_speed_push_teleport_and_turn() {
    let mut lab = play_over(
        "Avatar:on(world.action('Haste', {}), function(self) self.speed_scale = 2 end)
        Avatar:on(world.action('Leap', {}), function(self) self:push(vec(0, 20, 0)) end)
        Avatar:on(world.action('Home', {}), function(self) self.position, self.yaw, self.speed_scale = vec(-300, 0, 9), 1.5, 0 end)",
        link(100, 0.0),
    );
    lab.client().set_controls(Controls::sprinting(0.0));
    act(&mut lab, 0, "Haste", &[]).unwrap();
    assert_eq!(lab.client().predicted_body().unwrap().velocity.z, 12.0);
    act(&mut lab, 0, "Leap", &[]).unwrap();
    assert!(lab.drawn(lab.avatar()).unwrap().y > 5.0);
    lab.run(seconds(3.0));
    assert_eq!(
        lab.client().stats().corrections,
        3,
        "one for each, and for being put at the origin"
    );
    act(&mut lab, 0, "Home", &[]).unwrap();
    lab.settle();
    let turned = lab.players[0]
        .events
        .iter()
        .any(|it| matches!(it, Event::Turned(yaw) if (yaw - 1.5).abs() < 0.001));
    assert!(turned && (lab.eye().x, lab.body(lab.avatar()).unwrap().yaw) == (-300.0, 15_646));
}

const GUN: &str = "
    local Gun = world.component('Gun', { ammo = field.int(0, 200, 200), jammed = field.bool() }, { visible = 'owner' })
    world.on_join(function() return Avatar:spawn({ components = { Gun } }) end)
    local Fire = world.action('Fire', {}, { cooldown_s = 0.1, cost = { component = Gun, field = 'ammo' } })
    Avatar:on(Fire, function(self) if self:get(Gun).jammed then world.refuse('Jammed') end end)
    Avatar:on(world.action('Jam', {}), function(self) self:get(Gun).jammed = true end)";

fn fire(lab: &mut Lab) -> Result<(), RefusalReason> {
    let now = lab.players[0].clock();
    lab.client().act(now, "Fire", &[]).map(drop).map_err(|error| match error {
        ActError::NotReady(refusal) => refusal.reason,
        other => panic!("{other}"),
    })
}

#[test]
fn ammunition_shown_is_right_at_every_instant_and_the_server_accepts_every_shot() {
    let mut lab = play_over(GUN, bad_link());
    let (mut left, began) = (200, lab.now());
    while left > 0 {
        left -= i64::from(fire(&mut lab).is_ok());
        assert_eq!(seen(&lab, 0, lab.avatar(), "Gun.ammo"), Some(Value::Int(left)));
        lab.step();
    }
    assert!((lab.now() - began).abs_diff(seconds(20.0)) < seconds(0.5));
    lab.run(seconds(2.0));
    assert_eq!((fire(&mut lab), refusals(&lab, 0)), (Err(RefusalReason::Cost), vec![]));
}

#[test]
fn a_refused_shot_gives_back_its_round_and_its_cooldown() {
    let mut lab = play_over(&GUN.replace("0.1", "60"), link(150, 0.0));
    act(&mut lab, 0, "Jam", &[]).unwrap();
    let ammo = |lab: &Lab| seen(lab, 0, lab.avatar(), "Gun.ammo");
    assert_eq!(
        (fire(&mut lab), fire(&mut lab), ammo(&lab)),
        (Ok(()), Err(RefusalReason::Cooldown), Some(199.into()))
    );
    lab.run(seconds(0.5));
    assert_eq!(
        (ammo(&lab), refusals(&lab, 0), fire(&mut lab)),
        (Some(200.into()), vec![RefusalReason::Rules], Ok(()))
    );
}
