use std::f64::consts::FRAC_PI_2;

use throng_client::Controls;
use throng_lab::Lab;
use throng_sim::{
    Checks, Sighting,
    game::{DeclaredId, Recorded, Turn},
};
use throng_wire::{
    control::{ClientControl, Report},
    stream::Channel,
};

use crate::{
    scripted::{act, avatar, play},
    stage::{Stage, seconds},
};

fn watched(script: &str) -> Lab {
    let mut lab = play(script);
    lab.hosts[0].sim.notebook.is_open = true;
    lab
}

fn seen(lab: &Lab, event: &str) -> Vec<Sighting> {
    lab.hosts[0].sim.notebook.sightings.iter().filter(|it| it.event == event).cloned().collect()
}

#[test]
fn a_player_who_keeps_walking_into_a_wall_is_stuck_once_and_one_who_stands_or_walks_never() {
    let mut lab = watched("world.scenery({ at = vec(40, 0, 0), size = vec(1, 5, 20) })");
    lab.run(seconds(8.0));
    lab.client().set_controls(Controls::sprinting(FRAC_PI_2));
    lab.run(seconds(9.0));
    assert_eq!(seen(&lab, "stuck"), []);
    lab.run(seconds(15.0));
    let [stuck] = &seen(&lab, "stuck")[..] else { panic!("{:?}", seen(&lab, "stuck")) };
    assert!((stuck.at.x - 39.1).abs() < 0.2 && stuck.player.unwrap().0 == avatar(&lab, 0));
}

#[test]
fn a_death_has_its_trail_and_a_handler_that_is_undone_records_nothing() {
    let mut lab = watched(
        "local Health = world.component('Health', { max = field.int(0, 9, 9), points = field.int(0, 9, 9) })
        Avatar:on(world.Spawned, function(self) self:add(Health, {}) end)
        Avatar:on(world.action('Fall', {}), function(self) self:get(Health).points = 0 end)
        Avatar:on(world.action('Dig', { n = field.int(0, 9) }), function(_, dig)
            world.record('dug', { value = dig.n, detail = 'a\\nb' })
            if dig.n == 0 then world.refuse('no') end
        end)",
    );
    lab.client().set_controls(Controls::sprinting(FRAC_PI_2));
    lab.run(seconds(10.0));
    [0, 3].into_iter().for_each(|n| drop(act(&mut lab, 0, "Dig", &[("n", n.into())])));
    (0..2).for_each(|_| drop(act(&mut lab, 0, "Fall", &[])));
    let ([dug], [death], trail) =
        (&seen(&lab, "dug")[..], &seen(&lab, "death")[..], seen(&lab, "trail"))
    else {
        panic!()
    };
    assert!(
        dug.value == Some(3.0)
            && dug.player == death.player
            && !dug.detail.as_ref().unwrap().contains('\n')
    );
    assert!(
        trail.len() == 8
            && trail
                .iter()
                .all(|it| (death.at.x - it.at.x - 6.0 * f64::from(it.seconds_ago)).abs() <= 6.1)
    );
}

#[test]
fn a_client_cannot_flood_telemetry_with_its_reports() {
    let mut lab = watched("");
    for _ in 0..60 {
        let report = Report::Performance { frame_ms: 1e300, stall_ms: -1.0 };
        lab.forge(0, Channel::Control, &ClientControl::Report(report).encode());
        lab.run(seconds(0.1));
    }
    let values: Vec<_> = seen(&lab, "frame_time").iter().map(|it| it.value).collect();
    assert_eq!((values, seen(&lab, "load_stall")), (vec![Some(60_000.0); 2], Vec::new()));
}

#[test]
fn the_full_self_check_finds_a_value_that_changed_with_no_client_told() {
    let mut lab = play(
        "local Purse = world.component('Purse', { coins = field.int(0, 9) })
        Avatar:on(world.Spawned, function(self) self:add(Purse, {}) end)",
    );
    let (Ok(DeclaredId::Component(purse)), id) = (lab.rules().find("Purse"), avatar(&lab, 0))
    else {
        panic!()
    };
    let sim = &mut lab.hosts[0].sim;
    assert_eq!(sim.check(Checks::Full), []);
    sim.plant_silent_change(id, purse, vec![5.into()]);
    assert_eq!(
        (sim.check(Checks::Full), sim.check(Checks::Off)),
        (vec![("clients have other values than the sim", id)], Vec::new())
    );
}

#[test]
fn a_tick_records_20_000_events_each_with_200_bytes_of_detail() {
    let mut lab = watched("");
    let (id, mut more) = (avatar(&lab, 0), Recorded::default());
    more.detail = Some("a".repeat(201));
    let dig = |turn: &mut Turn| (0..1000).try_for_each(|_| turn.record("dug", more.clone()));
    lab.hosts[0].sim.notebook.sightings.clear();
    for _ in 0..21 {
        lab.intervene(Some(id), &dig).unwrap();
    }
    let dug = seen(&lab, "dug");
    assert_eq!((dug.len(), dug[0].detail.clone()), (20_000, Some("a".repeat(200))));
}

#[test]
fn of_2500_npcs_that_are_due_2000_think_on_a_tick() {
    let mut lab = watched(
        "local Npc = world.prefab('Npc', { walker = {}, visible = 'nobody' })
        Npc:mind({
            every_s = 0,
            facts = function() world.record('thought') return {} end,
            plans = { { steps = { 'rest' } } },
            tasks = { rest = { seconds = 999 } },
        })
        for n = 0, 2499 do Npc:place({ at = vec(n % 50 * 0.8 - 20, 0, n // 50 * 0.8 - 20) }) end",
    );
    for _ in 0..3 {
        lab.hosts[0].sim.notebook.sightings.clear();
        lab.run_tick();
        assert_eq!(seen(&lab, "thought").len(), 2000);
    }
}
