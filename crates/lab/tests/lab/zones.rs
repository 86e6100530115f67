use throng_client::Value;
use throng_lab::{Deployment, Lab};

use crate::{
    kept::ask,
    scripted::{all, at, avatar, seen, the},
    stage::seconds,
    streamed::{ENDLESS, Folder, Played},
};

const BOUNDED: &str = "[world]\ncorner_m = [-2048, -2048]\nside_m = 4096\nspawn_radius_m = 0\n[terrain]\nheight_m = 0\n";
const SCRIPT: &str = "
    local Stock = world.component('Stock', { coins = field.int(0, 99), note = field.text(20) }, { saved = true })
    world.prefab('Wolf', {})
    world.prefab('Chest', { saved = true, components = { Stock } })
    world.prefab('Captain', {})";
const WALL: &str = "[[piece]]\nat = [0, 10]\nsize = [40, 5, 1]\n";

fn wolves(origin: [i32; 2], count: i32) -> String {
    (0..count).fold(format!("origin = {origin:?}\n"), |text, n| {
        format!("{text}[[entity]]\nprefab = 'Wolf'\nat = [{}, {}]\n", n % 20 * 2 - 19, n / 20)
    })
}

fn count(played: &Played, prefab: &str) -> usize {
    all(&played.lab, prefab).len()
}

#[test]
fn a_region_comes_and_goes_with_a_player_a_slice_on_each_tick() {
    for settings in [ENDLESS, BOUNDED] {
        for mut played in
            Folder::new(settings, SCRIPT, &[("zones/pack.toml", &wolves([0, 1500], 400))])
                .everywhere(1)
        {
            for (z, wanted) in [(1490.0, 400), (0.0, 0), (1490.0, 400)] {
                let (id, mut counts) = (avatar(&played.lab, 0), vec![count(&played, "Wolf")]);
                played
                    .lab
                    .intervene(Some(id), &|turn| turn.set_position(turn.ground(0.0, z)))
                    .unwrap();
                for _ in 0..if wanted == 0 { 260 } else { 60 } {
                    played.lab.run_tick();
                    counts.push(count(&played, "Wolf"));
                }
                assert_eq!(
                    (count(&played, "Wolf"), played.lab.players[0].session.entity_count()),
                    (wanted, wanted + 1)
                );
                assert!(
                    played.lab.hosts.len() > 1
                        || counts.array_windows().all(|[a, b]| a.abs_diff(*b) <= 125),
                    "{counts:?}"
                );
            }
        }
    }
}

#[test]
fn a_zone_that_is_swapped_for_everyone_takes_its_walls_and_entities_along_and_stays_so() {
    let ruin = format!("{WALL}[[entity]]\nprefab = 'Wolf'\nat = [5, 5]");
    let town = "loaded = false\nparties = false\n[[entity]]\nprefab = 'Chest'\nat = [-5, 5]\nfields = { Stock = { coins = 7, note = 'hi' } }";
    for mut played in
        Folder::new(ENDLESS, SCRIPT, &[("zones/ruin.toml", &ruin), ("zones/town/goods.toml", town)])
            .everywhere(1)
    {
        assert!(played.run_south(0, 3.0).z < 10.0 && played.corrections(0) == 0);
        assert_eq!([count(&played, "Wolf"), count(&played, "Chest")], [1, 0]);
        played.handle(0, |turn| turn.swap_zones("ruin", "town", None));
        assert!(played.run_south(0, 1.0).z > 12.0);
        let chest = the(&played.lab, "Chest");
        assert_eq!(seen(&played.lab, 0, chest, "Stock.coins"), Some(Value::Int(7)));
        let stock = |turn: &mut throng_sim::game::Turn| {
            let throng_sim::game::DeclaredId::Component(stock) = turn.rules().find("Stock")? else {
                panic!()
            };
            turn.set(stock, "coins", 3)
        };
        played.lab.intervene(Some(chest), &stock).unwrap();
        played.restart();
        assert_eq!((count(&played, "Wolf"), the(&played.lab, "Chest")), (0, chest));
        played.handle(0, |turn| turn.swap_zones("town", "ruin", None));
        assert_eq!([count(&played, "Wolf"), count(&played, "Chest")], [1, 0]);
        played.handle(0, |turn| turn.load_zone("town", None));
        assert_eq!(seen(&played.lab, 0, chest, "Stock.coins"), Some(Value::Int(3)));
    }
}

#[test]
fn a_mission_is_there_for_one_party_alone_and_its_lasting_part_wherever_they_go() {
    let camp = format!("loaded = false\n{WALL}[[entity]]\nprefab = 'Wolf'\nat = [5, 5]");
    let orders = "loaded = false\nstays = true\n[[entity]]\nprefab = 'Captain'\nat = [-200, 0]";
    for mut played in Folder::new(
        ENDLESS,
        SCRIPT,
        &[("zones/raid/camp.toml", &camp), ("zones/raid/orders.toml", orders)],
    )
    .everywhere(3)
    {
        let name = |lab: &Lab, player| [("player", avatar(lab, player).to_string().into())];
        let (leader, friend) = (name(&played.lab, 0), name(&played.lab, 1));
        assert_eq!(
            [
                ask(&mut played.lab, 0, "party.invite", &friend),
                ask(&mut played.lab, 1, "party.accept", &leader)
            ],
            ["ok"; 2]
        );
        (0..3).for_each(|player| played.leap(player, [player as f64 * 3.0, 0.0]));
        let leader = avatar(&played.lab, 0);
        played.handle(0, |turn| turn.load_zone("raid", Some(leader)));
        let wolf = the(&played.lab, "Wolf");
        assert_eq!(
            [0, 1, 2].map(|player| played.lab.players[player].sees(wolf)),
            [true, true, false]
        );
        assert_eq!([1, 2].map(|player| played.run_south(player, 3.0).z < 10.0), [true, false]);
        for (player, has_it) in [(1, true), (2, false)] {
            let id = avatar(&played.lab, player);
            played.handle(player, |turn| {
                let found = turn.nearby(turn.ground(5.0, 5.0), 1.0, &Default::default())?;
                assert_eq!(
                    (turn.is_zone_loaded("raid", Some(id))?, found.contains(&wolf)),
                    (has_it, has_it)
                );
                assert!(!turn.is_zone_loaded("raid", None)?);
                Ok(())
            });
        }
        [0, 1].into_iter().for_each(|player| played.leap(player, [3000.0, 0.0]));
        played.restart();
        played.lab.run(seconds(12.0));
        assert_eq!([count(&played, "Wolf"), count(&played, "Captain")], [0, 1]);
        [0, 1].into_iter().for_each(|player| {
            played.handle(player, |turn| turn.unload_zone("raid", Some(turn.own()?.id())))
        });
        played.lab.run(seconds(4.0));
        assert_eq!(count(&played, "Captain"), 0);
    }
}

#[test]
fn saving_a_zone_or_a_model_changes_only_that_for_players_who_are_there() {
    let zone = |x: i32| {
        format!(
            "[[model]]\nfile = 'models/wall.gltf'\nat = [0, 10]\n[[entity]]\nprefab = 'Wolf'\nat = [{x}, 5]\n[[entity]]\nprefab = 'Captain'"
        )
    };
    let folder = Folder::new(ENDLESS, SCRIPT, &[("zones/camp.toml", &zone(5))]);
    folder.write_wall("wall", 30.0);
    for mut played in folder.everywhere(1) {
        played.leap(0, [8.0, 0.0]);
        let (captain, corrections) = (the(&played.lab, "Captain"), played.corrections(0));
        assert!(played.run_south(0, 3.0).z < 10.0 && played.corrections(0) == corrections);
        let fetched = played.lab.players[0].content_bytes;
        folder.write("zones/camp.toml", zone(-5));
        folder.write_wall("wall", 4.0);
        played.reload();
        assert_eq!(
            (at(&played.lab, the(&played.lab, "Wolf")).x, the(&played.lab, "Captain")),
            (-5.0, captain)
        );
        assert!(
            played.run_south(0, 1.0).z > 12.0
                && played.lab.players[0].content_bytes < fetched + 1000
        );
        folder.write("zones/camp.toml", zone(5));
        folder.write_wall("wall", 30.0);
    }
}

#[test]
fn a_zone_comes_back_whole_and_once_when_the_node_that_had_it_is_lost() {
    let mut played = Folder::new(
        ENDLESS,
        SCRIPT,
        &[("zones/pack.toml", &format!("{}{WALL}", wolves([0, 0], 60)))],
    )
    .start(Deployment::cluster(3), 0);
    played.lab.join(Default::default(), None);
    played.lab.players[0].gateway = Some(0);
    played.lab.run(seconds(3.0));
    played.handle(0, |turn| {
        turn.raise(turn.ground(0.0, -20.0), throng_sim::game::Brush::new(6.0), 2.0)
    });
    for node in [1, 2] {
        played.lab.crash(node, true);
        played.lab.run(seconds(12.0));
        assert_eq!(
            (
                count(&played, "Wolf"),
                played.lab.players[0].session.entity_count(),
                played.ground_m(0.0, -20.0)
            ),
            (60, 61, 10.0)
        );
    }
    assert!(played.run_south(0, 3.0).z < 10.0);
}

#[test]
fn a_mistake_in_what_a_zone_or_the_land_asks_of_the_scripts_is_named_with_its_line() {
    let cases = [
        ("zones/a.toml", "\n[[entity]]\nprefab = 'Wolff'", "a.toml:2", "did you mean `Wolf`?"),
        (
            "zones/a.toml",
            "[[entity]]\nprefab = 'Chest'\nfields = { Stock = { coin = 1 } }",
            "a.toml:1",
            "did you mean `coins`?",
        ),
        (
            "zones/a.toml",
            "[[entity]]\nprefab = 'Chest'\nfields = { Stock = { coins = 'x' } }",
            "a.toml:1",
            "`Stock.coins` cannot hold",
        ),
        (
            "zones/a.toml",
            "[[entity]]\nprefab = 'Chest'\nfields = { Stock = { coins = 100 } }",
            "a.toml:1",
            "not 100",
        ),
        (
            "land/land.toml",
            "\n\n[object.den]\nkind = 1\nprefab = 'Wolf'",
            "land.toml:3",
            "`Wolf`, which is not saved",
        ),
        (
            "scripts/more.luau",
            "require('@throng').prefab('Fox', { look = { model = 'models/fox.glb' } })",
            "more.luau:1",
            "no model `models/fox.glb`",
        ),
    ];
    for (file, text, place, cause) in cases {
        let world = Folder::new(ENDLESS, SCRIPT, &[(file, text)]).world();
        let problem =
            Lab::try_new(&world, None, Deployment::lone(1), 1, |_| {}).err().unwrap().to_string();
        assert!(problem.contains(place) && problem.contains(cause), "{problem}");
    }
}
