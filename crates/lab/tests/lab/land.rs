use throng_client::Controls;
use throng_content::{Neighbours, write_tile};
use throng_lab::{Deployment, Link};
use throng_sim::game::{Brush, DeclaredId, Spawn};
use throng_space::{Body, Vec3};

use crate::{
    scripted::{act, all, at, avatar, faults, printed, the},
    stage::seconds,
    streamed::{ENDLESS, Folder},
};

const HILLS: &str = "[noise]\nheight_m = 12\nwavelength_m = 200\n";
const TREES: &str = "[object.tree]\nkind = 7\nprefab = 'Tree'\ntouch_m = 3\ncollider = { shape = 'cylinder', size = [3, 5, 3] }\n\
    [object.rock]\nkind = 8\nprefab = 'Tree'\ntouch_m = 0\ncollider = { size = [6, 3, 2] }\n";
const TREE: &str = "world.prefab('Tree', { saved = true, collider = { shape = 'cylinder', size = vec(3, 5, 3) } })";

#[test]
fn a_player_runs_over_hills_for_many_tiles_with_no_correction_and_what_is_behind_is_dropped() {
    let settings = format!("{ENDLESS}[motor]\nsprint_m_per_s = 40\nmax_slope_degrees = 89\n");
    for mut played in Folder::new(&settings, "", &[("land/land.toml", HILLS)]).everywhere(1) {
        assert!(played.run_south(0, 25.0).z > 900.0);
        played.lab.run(seconds(11.0));
        let (session, home) = (&played.lab.players[0].session, Vec3::ZERO);
        assert!(
            played.corrections(0) == 0
                && session.land_len() < 60
                && !session.scene().unwrap().is_ready(home)
        );
        assert!(
            played
                .lab
                .hosts
                .iter()
                .all(|host| host.game.stock_len() < 70 && !host.sim.scene().is_ready(home))
        );
    }
}

#[test]
fn a_vehicle_that_outruns_loading_or_a_player_who_teleports_waits_and_goes_through_nothing() {
    let script = "
        local Car = world.prefab('Car', { collider = { size = vec(2, 1, 3) }, vehicle = { top_m_per_s = 100, acceleration_m_per_s2 = 200 } })
        local Gate = world.prefab('Gate', { collider = { size = vec(100, 9, 1) } })
        local Saved = world.prefab('Saved', { saved = true, collider = { size = vec(100, 9, 1) } })
        Car:place({ at = world.ground(3, 0) })
        Saved:place({ at = world.ground(-3000, 2) })
        Avatar:on(world.action('Drive', {}), function(self) self:drive(world.nearest(self.position, 9, { prefab = Car })) end)";
    let wall = "origin = [0, 600]\n[[piece]]\nsize = [200, 9, 1]";
    let tower = "origin = [5000, 0]\n[[piece]]\nsize = [20, 30, 20]\n[[entity]]\nprefab = 'Gate'\nat = [0, 30, 2]";
    let folder =
        Folder::new(ENDLESS, script, &[("zones/wall.toml", wall), ("zones/tower.toml", tower)]);
    for (deployment, slow_server) in
        [(Deployment::lone(1), true), (Deployment::lone(1), false), (Deployment::cluster(2), true)]
    {
        let mut played = folder.start(deployment, 2);
        act(&mut played.lab, 0, "Drive", &[]).unwrap();
        match slow_server {
            true => {
                (played.lab.disk.survey_time, played.lab.disk.ailment.delay) =
                    (seconds(0.6), seconds(0.1))
            }
            false => played.lab.players.iter_mut().for_each(|it| {
                it.link = Link { round_trip: seconds(0.3), megabits_per_s: Some(0.01), ..it.link }
            }),
        }
        played.lab.players[0].session.set_controls(Controls::sprinting(0.0));
        let mut waits = 0;
        for _ in 0..1400 {
            played.lab.run_tick();
            let (at, session) = (played.at(0), &played.lab.players[0].session);
            waits += u32::from(
                at.z > 100.0
                    && at.z < 590.0
                    && session.predicted_body().unwrap().velocity == Vec3::ZERO,
            );
            assert!(
                at.y >= 8.0 && at.z < 600.0 && session.predicted_body().unwrap().position.y >= 8.0,
                "{at:?}"
            );
        }
        assert!(waits > 0 && played.at(0).z > 595.0, "{waits} {:?}", played.at(0));

        played.lab.players[1].session.set_controls(Controls::sprinting(0.0));
        for to in [Vec3::new(5000.0, 38.0, 0.0), Vec3::new(-3000.0, 8.0, 0.0)] {
            let id = avatar(&played.lab, 1);
            played
                .lab
                .host_of(id)
                .unwrap()
                .sim
                .teleport(id, Body { position: to, ..Body::default() })
                .unwrap();
            for _ in 0..400 {
                played.lab.run_tick();
                let at = played.lab.body(id).map_or(to, |it| it.position);
                assert!(at.y >= to.y && at.z < 1.5, "{at:?}");
            }
            assert!(played.at(1).z > 1.0, "{:?}", played.at(1));
        }
    }
}

#[test]
fn ground_that_is_reshaped_across_tiles_and_sims_reaches_all_carries_what_is_on_it_and_is_saved() {
    let script = "world.prefab('Post', { saved = true, collider = { size = vec(1, 1, 1) } }):place({ at = world.ground(2, 4) })";
    for mut played in Folder::new(ENDLESS, script, &[]).everywhere(2) {
        [(0, -50.0), (1, 50.0), (0, -20.0), (1, 20.0)]
            .into_iter()
            .for_each(|(player, x)| played.leap(player, [x, 0.0]));
        // Both at once, each on its own side of the same tiles.
        let west = avatar(&played.lab, 0);
        played
            .lab
            .intervene(Some(west), &|turn| {
                turn.raise(Vec3::new(-4.0, 0.0, 30.0), Brush::new(3.0), -2.0)
            })
            .unwrap();
        played.handle(1, |turn| turn.raise(Vec3::ZERO, Brush::new(16.0), 3.0));
        played.handle(0, |turn| {
            turn.level(Vec3::new(-20.0, 0.0, 0.0), Brush::new(3.0).falloff_m(0.0), 20.0)
        });
        for _start in 0..2 {
            let heights = [[0.0, 0.0], [-0.001, -0.001], [12.0, 0.0], [16.0, 0.0], [-4.0, 30.0]]
                .map(|[x, z]| played.ground_m(x, z));
            assert_eq!(heights, [11.0, 11.0, 9.5, 8.0, 6.0]);
            assert_eq!((at(&played.lab, the(&played.lab, "Post")).y, played.at(0).y), (11.0, 20.0));
            played.restart();
        }
    }
}

#[test]
fn every_client_has_the_objects_that_the_sim_has_after_edits_of_objects_and_of_the_ground() {
    for mut played in Folder::new(ENDLESS, TREE, &[("land/land.toml", TREES)]).everywhere(2) {
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..40 {
            let (at, edit) = (Vec3::new(rng.i32(-40..40).into(), 0.0, 30.0), rng.u8(..6));
            played.handle(rng.usize(..2), |turn| match edit {
                0 => turn.raise(at, Brush::new(4.0), 1.0),
                1 => turn.remove_objects(at, 6.0, None),
                _ => turn.add_object("rock", at, 0.0),
            });
        }
        let objects = |scene: &throng_space::Scene| -> Vec<_> {
            let near = scene.terrain().tiles().unwrap().objects_near(Vec3::ZERO, 60.0, None);
            near.into_iter().map(|(_, it)| (it.at, it.pixel)).collect()
        };
        let id = avatar(&played.lab, 0);
        let in_sim = objects(played.lab.host_of(id).unwrap().sim.scene());
        assert!(in_sim.len() > 5, "{in_sim:?}");
        for player in &played.lab.players {
            assert_eq!(objects(player.session.scene().unwrap()), in_sim);
        }
    }
}

#[test]
fn edits_reach_whoever_is_near_at_once_and_those_far_off_together_within_four_seconds() {
    let mut played =
        Folder::new(ENDLESS, TREE, &[("land/land.toml", TREES)]).start(Deployment::lone(1), 2);
    played.leap(1, [120.0, 0.0]);
    let (lab, editor) = (&mut played.lab, 0);
    let counts = |lab: &throng_lab::Lab| {
        [editor, 1].map(|it| {
            let tiles = lab.players[it].session.scene().unwrap().terrain().tiles().unwrap();
            tiles.objects_near(Vec3::ZERO, 60.0, None).len()
        })
    };
    for round in 0..3 {
        for count in 1..=4 {
            let at = Vec3::new(f64::from(round) * 4.0 + 1.0, 0.0, f64::from(count) * 4.0 + 9.0);
            lab.intervene(Some(avatar(lab, editor)), &|turn| turn.add_object("rock", at, 0.0))
                .unwrap();
            lab.run(seconds(0.3));
            assert_eq!(counts(lab), [4 * round + count, 4 * round].map(|it| it as usize));
        }
        lab.run(seconds(3.2));
        assert_eq!(counts(lab), [4 * round as usize + 4; 2]);
    }
}

#[test]
fn a_crash_keeps_an_edit_with_what_its_handler_saved_or_neither() {
    let script = "
        local Dug = world.component('Dug', { n = field.int(0, 999) }, { saved = true })
        local Digger, Dig = world.prefab('Digger', { saved = true, components = { Dug } }), world.timer('Dig', { every_s = 0.15 })
        Digger:place({ at = world.ground(10, 10) })
        Digger:on(Dig, function(self)
            if world.ground(0, 0).y ~= 8 - self:get(Dug).n then print('out of step') end
            world.reshape(vec(0, 0, 0), { radius_m = 4, raise_m = -1 })
            self:get(Dug).n += 1
        end)
        Digger:on(world.Loaded, function(self) self:start(Dig, 1) end)";
    let mut played = Folder::new(ENDLESS, script, &[]).start(Deployment::lone(1), 1);
    for wait_s in [3.03, 3.11, 3.19] {
        played.lab.restart(seconds(1.0)).unwrap();
        played.lab.run(seconds(wait_s));
    }
    assert!(played.lab.hosts[0].sim.scene().terrain().height_m(0.0, 0.0) < -10.0);
    assert_eq!(printed(&mut played.lab), [""; 0]);
}

#[test]
fn an_object_blocks_with_no_entity_and_becomes_one_only_when_touched() {
    for mut played in Folder::new(ENDLESS, TREE, &[("land/land.toml", TREES)]).everywhere(1) {
        played.handle(0, |turn| {
            turn.add_object("rock", Vec3::new(0.0, 0.0, 10.0), 0.0)?;
            turn.add_object("tree", Vec3::new(0.0, 0.0, 30.0), 1.0)
        });
        assert!((7.0..10.5).contains(&played.run_south(0, 3.0).z) && played.corrections(0) == 0);
        assert_eq!(all(&played.lab, "Tree"), []);
        played.handle(0, |turn| turn.remove_objects(Vec3::new(0.0, 0.0, 10.0), 30.0, Some("rock")));
        played.run_south(0, 4.0);
        for _start in 0..2 {
            let (tree, tiles) = (
                at(&played.lab, the(&played.lab, "Tree")),
                played.lab.players[0].session.terrain().unwrap().tiles().unwrap(),
            );
            assert!(
                (tree - Vec3::new(0.0, 8.0, 30.0)).length() < 2.5
                    && tiles.objects_near(tree, 50.0, None).is_empty()
            );
            played.restart();
        }
    }
}

#[test]
fn a_visited_tile_outlasts_its_settings_new_ones_meet_it_and_an_authored_one_carries_what_stood_there()
 {
    let folder = Folder::new(ENDLESS, TREE, &[("land/land.toml", HILLS)]);
    for mut played in folder.everywhere(1) {
        let before = [0.0, 100.0, 191.99].map(|z| played.lab.terrain().height_m(10.0, z));
        folder.write("land/land.toml", "[noise]\nbase_m = 40\nheight_m = 0");
        played.reload();
        played.leap(0, [0.0, 150.0]);
        assert_eq!([100.0, 191.99].map(|z| played.ground_m(10.0, z)), before[1..]);
        assert!((played.ground_m(10.0, 192.01) - before[2]).abs() < 0.05);
        played.leap(0, [0.0, 400.0]);
        assert_eq!((played.ground_m(10.0, 400.0), played.at(0).y), (40.0, 40.0));

        // It is in the store when the ground under it changes.
        played.handle(0, |turn| {
            let DeclaredId::Prefab(tree) = turn.rules().find("Tree")? else { panic!() };
            turn.spawn(tree, Spawn::new().at(turn.ground(30.0, 420.0))).map(drop)
        });
        played.leap(0, [0.0, -400.0]);
        played.lab.run(seconds(12.0));
        // What changes sim on every tick never counts as left alone.
        assert_eq!(all(&played.lab, "Tree").len(), usize::from(played.lab.deployment.is_restless));
        let world = folder.world();
        let mut tile =
            world.code.content.land.as_ref().unwrap().make([0, 6], &Neighbours::default());
        tile.heights.fill(50 * 64);
        write_tile(&world.folder.join("land/tiles/0_6"), &tile, None).unwrap();
        played.reload();
        played.leap(0, [0.0, 400.0]);
        assert_eq!(
            [10.0, -0.0001, -32.0].map(|x| played.ground_m(x, 400.0).round()),
            [50.0, 50.0, 45.0]
        );
        assert_eq!((played.at(0).y, at(&played.lab, the(&played.lab, "Tree")).y), (50.0, 50.0));
        std::fs::remove_dir_all(world.folder.join("land/tiles")).unwrap();
        folder.write("land/land.toml", HILLS);
    }
}

#[test]
fn a_dynamic_body_rests_on_tiles_objects_and_zones_and_falls_when_they_go() {
    let script = format!(
        "{TREE} local Crate = world.prefab('Crate', {{ body = 'dynamic', collider = {{ size = vec(1, 1, 1) }} }})
        Avatar:on(world.action('Drop', {{}}), function(self)
            for _, at in {{ vec(-9, 12, 9), world.objects(self.position, 50)[1].at + vec(0, 5, 0), vec(30, 16, 0) }} do Crate:spawn({{ at = at }}) end
        end)"
    );
    let files = [
        ("land/land.toml", TREES),
        ("zones/stage.toml", "[[piece]]\nat = [30, 0]\nsize = [4, 5, 4]"),
    ];
    let mut played = Folder::new(ENDLESS, &script, &files).start(Deployment::lone(1), 1);
    let heights = |played: &mut crate::streamed::Played| {
        played.lab.run(seconds(5.0));
        all(&played.lab, "Crate")
            .into_iter()
            .map(|it| (at(&played.lab, it).y * 10.0).round() / 10.0)
            .collect::<Vec<_>>()
    };
    played.handle(0, |turn| turn.add_object("rock", Vec3::new(0.0, 0.0, 20.0), 0.0));
    act(&mut played.lab, 0, "Drop", &[]).unwrap();
    assert_eq!(heights(&mut played), [8.0, 11.0, 13.0]);
    played.handle(0, |turn| {
        turn.raise(Vec3::new(-9.0, 0.0, 9.0), Brush::new(8.0), -2.0)?;
        turn.remove_objects(Vec3::ZERO, 50.0, None).and_then(|()| turn.unload_zone("stage", None))
    });
    assert_eq!(heights(&mut played), [6.0, 8.0, 8.0]);
}

#[test]
fn a_raised_bank_and_a_zones_wall_hide_what_is_seen_only_in_sight() {
    let script = "local Spy = world.prefab('Spy', { visible = 'in_sight' }) Spy:place({ at = world.ground(0, 40) }) Spy:place({ at = world.ground(40, 0) })";
    let wall = "loaded = false\nparties = false\n[[piece]]\nat = [20, 0]\nsize = [1, 9, 30]";
    for mut played in Folder::new(ENDLESS, script, &[("zones/wall.toml", wall)]).everywhere(1) {
        let seen = |played: &crate::streamed::Played| {
            all(&played.lab, "Spy")
                .into_iter()
                .map(|it| played.lab.players[0].sees(it))
                .collect::<Vec<_>>()
        };
        assert_eq!(seen(&played), [true, true]);
        played.handle(0, |turn| turn.raise(Vec3::new(0.0, 0.0, 20.0), Brush::new(12.0), 9.0));
        assert_eq!(seen(&played), [false, true]);
        played.handle(0, |turn| turn.load_zone("wall", None));
        assert_eq!(seen(&played), [false, false]);
    }
}

#[test]
fn scripts_reach_the_land_and_their_mistakes_are_named() {
    let calls = [
        ("world.paint(at, { radius_m = 3, texture = 'rock' }) world.add_object('rock', at, 1)", ""),
        (
            "local it = world.objects(at, 3, 'rock')[1] print(it.kind, math.round(it.yaw * 10), it.at.y, world.water_m)",
            "",
        ),
        ("world.remove_objects(at, 3) world.reshape(at, { radius_m = 3, level_m = 1 })", ""),
        ("print(#world.objects(at, 9), world.ground(at.x, at.z).y)", ""),
        ("world.paint(at, { radius_m = 3, texture = 'rok' })", "did you mean `rock`?"),
        ("world.add_object('tre', at)", "did you mean `tree`?"),
        ("world.reshape(at, { radius_m = 3 })", "either `raise_m` or `level_m`"),
        ("world.reshape(at, { radius_m = 0/0, raise_m = 1 })", "`radius_m` must be from 0 to 64"),
        ("world.reshape(vec(500, 0, 0), { radius_m = 3, raise_m = 1 })", "out of reach"),
        ("world.load_zone('cmap')", "did you mean `camp`?"),
        ("world.load_zone('camp', self)", "write `parties = true` at the top of zones/camp.toml"),
    ];
    let handlers = calls.iter().enumerate().map(|(n, (call, _))| {
        format!("\nAvatar:on(world.action('A{n}', {{}}), function(self) {call} end)")
    });
    let (script, land) = (
        format!("{TREE} local at = vec(10, 0, 10){}", handlers.collect::<String>()),
        format!("water_m = -3\n{TREES}"),
    );
    let mut played =
        Folder::new(ENDLESS, &script, &[("land/land.toml", &land), ("zones/camp.toml", "")])
            .start(Deployment::lone(1), 1);
    for (n, (_, mistake)) in calls.iter().enumerate() {
        assert_eq!(
            act(&mut played.lab, 0, &format!("A{n}"), &[]).is_ok(),
            mistake.is_empty(),
            "{:?}",
            faults(&played.lab)
        );
        assert!(
            faults(&played.lab).last().is_none_or(|it| it.contains(mistake)),
            "{:?}",
            faults(&played.lab)
        );
        if n == 3 {
            assert_eq!(printed(&mut played.lab), ["rock 10 8 -3", "0 1"]);
        }
    }
}

#[test]
fn the_benchmarks_traveller_is_never_without_ground() {
    let folder = tempfile::tempdir().unwrap();
    let journey = throng_lab::bench::streaming::journey(folder.path(), 3.0, 10.0).unwrap();
    assert!(
        journey.ticks_without_ground == 0
            && journey.metres_per_s > 58.0
            && journey.kilometres >= 3.0,
        "{journey:?}"
    );
    let starved =
        throng_lab::bench::streaming::journey(tempfile::tempdir().unwrap().path(), 2.0, 0.03);
    assert!(starved.as_ref().unwrap().ticks_without_ground > 0, "{starved:?}");
}
