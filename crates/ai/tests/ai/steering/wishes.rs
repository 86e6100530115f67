//! One walker and what it wishes for.

use throng_ai::steering::{Bystander, Range, Status, Target, Wish};
use throng_space::{Vec3, yaw};
use throng_wire::EntityId;

use crate::steering::field::{Field, at, block};

#[test]
fn one_that_arrives_walks_a_straight_line_at_one_speed_and_comes_to_exact_rest() {
    let (mut field, point) = (Field::new(&[]), at(30.0, 17.0));
    field.add(at(0.0, 0.0), 1.4, Wish::Arrive { point, within_m: 1.0 });
    let mut velocities = Vec::new();
    let seconds = field.settle(40, |it| velocities.push(it.walkers[0].body.velocity));
    assert!(seconds.is_some_and(|it| it <= 26), "{seconds:?}");
    assert!((0.8..=1.0).contains(&(field.place(0) - point).length()));
    assert!(velocities[20..440].iter().all(|it| *it == velocities[20]));
    let resting = field.walkers[0].body;
    field.run(5, |it| assert_eq!(it.walkers[0].body, resting));
}

#[test]
fn one_that_seeks_does_not_slow_before_the_point() {
    let mut field = Field::new(&[]);
    field.add(at(0.0, 0.0), 4.0, Wish::Seek { point: at(20.0, 0.0) });
    let seconds = field.settle(10, |it| {
        let is_near = (15.0..19.6).contains(&it.place(0).x);
        assert!(!is_near || it.walkers[0].body.velocity.x > 3.9);
    });
    assert!(seconds.is_some() && (field.place(0).x - 20.0).abs() < 0.6);
}

#[test]
fn one_that_stands_turns_smoothly_to_face_a_point() {
    let mut field = Field::new(&[]);
    field.add(at(0.0, 0.0), 1.4, Wish::Stand { facing: Some(at(-5.0, 0.0)) });
    let mut before = 0u16;
    field.run(1, |it| {
        let now = it.walkers[0].body.yaw;
        assert!((now.wrapping_sub(before) as i16).abs() <= 4096);
        before = now;
    });
    assert_eq!((before, field.place(0)), (yaw::from_radians(-90f64.to_radians()), Vec3::ZERO));
}

#[test]
fn one_that_flees_runs_along_a_wall_until_it_is_far_enough() {
    let (mut field, threat) = (Field::new(&[block([4.0, 5.0], [-50.0, 50.0], 3.0)]), at(-1.0, 0.0));
    field.add(at(0.0, 0.0), 4.0, Wish::Flee { threat, until_m: 15.0 });
    assert!(field.settle(10, |_| {}).is_some());
    assert!((15.0..18.5).contains(&(field.place(0) - threat).length()), "{:?}", field.place(0));
}

#[test]
fn a_pursuer_cuts_its_quarry_off_sooner_than_a_seeker_catches_it() {
    let ticks_for = |wish: fn(Target) -> Wish| {
        let mut field = Field::new(&[]);
        let mut quarry = Target { position: at(12.0, -10.0), velocity: at(0.0, 3.0), yaw: 0 };
        field.add(at(0.0, 0.0), 4.0, wish(quarry));
        (0..400).find(|_| {
            quarry.position.z += 0.15;
            field.walkers[0].wish = wish(quarry);
            field.tick();
            (field.place(0) - quarry.position).length() < 1.2
        })
    };
    let led = ticks_for(|quarry| Wish::Pursue { quarry, within_m: 1.0 }).unwrap();
    let unled = ticks_for(|quarry| Wish::Seek { point: quarry.position }).unwrap();
    assert!(led * 10 < unled * 9, "{led} against {unled}");
}

#[test]
fn a_pursuer_comes_within_reach_of_a_body_that_it_would_otherwise_avoid() {
    let mut field = Field::new(&[]);
    let (position, velocity) = (at(6.0, 0.0), at(2.0, 0.0));
    field.bystanders.push(Bystander {
        id: EntityId(99),
        position,
        velocity,
        radius_m: 0.35,
        height_m: 1.8,
    });
    field.add(at(0.0, 0.0), 4.0, Wish::Stand { facing: None });
    field.run(8, |it| {
        it.bystanders[0].position.x += 0.1;
        let quarry = Target { position: it.bystanders[0].position, velocity, yaw: 0 };
        it.walkers[0].wish = Wish::Pursue { quarry, within_m: 1.2 };
        assert!(it.now.0 < 120 || it.steps[0].status == Status::Arrived);
    });
}

#[test]
fn a_grazer_stays_near_home_and_says_how_long_it_may_sleep() {
    let (mut field, home) = (Field::new(&[]), at(100.0, 100.0));
    field.add(home, 1.4, Wish::Wander(Range { home, radius_m: 8.0, pause_s: 4.0 }));
    let (mut pauses, mut wakes) = (0, 0);
    field.run(120, |it| {
        assert!((it.place(0) - home).length() < 8.5);
        let step = it.steps[0];
        if it.now.0 < wakes {
            assert_eq!(step.status, Status::Arrived);
        } else if step.pause_ticks > 1 {
            assert!((40..=120).contains(&step.pause_ticks));
            (pauses, wakes) = (pauses + 1, it.now.0 + step.pause_ticks);
        }
    });
    assert!((8..25).contains(&pauses), "{pauses}");
}

#[test]
fn one_that_is_walled_off_is_stuck_within_seconds() {
    let mut field = Field::new(&[block([3.0, 4.0], [-50.0, 50.0], 3.0)]);
    field.send(at(0.0, 0.0), 1.4, vec![at(10.0, 0.0)]);
    field.run(2, |it| assert_eq!(it.steps[0].status, Status::Moving));
    let mut stuck_ticks = 0;
    field.run(18, |it| stuck_ticks += u32::from(it.steps[0].status == Status::Stuck));
    assert!(stuck_ticks > 200, "{stuck_ticks}");
}

#[test]
fn an_unsound_wish_is_named_and_harms_nobody() {
    let wish = Wish::Arrive { point: at(1.0, 0.0), within_m: -1.0 };
    let error = wish.check().unwrap_err().to_string();
    assert_eq!(error, "`within_m` must be from 0 to 16000000, but is -1");
    let mut field = Field::new(&[]);
    field.add(at(0.0, 0.0), 1.4, Wish::Seek { point: at(f64::NAN, 0.0) });
    field.add(at(0.0, 1.0), f64::NAN, Wish::Seek { point: at(9.0, 0.0) });
    field.send(at(-3.0, 0.0), 1.4, vec![at(f64::INFINITY, 0.0), at(5.0, 0.0)]);
    field.run(12, |_| {});
    let statuses: Vec<_> = field.steps.iter().map(|it| it.status).collect();
    assert_eq!(statuses, [Status::Stuck, Status::Stuck, Status::Arrived]);
}
