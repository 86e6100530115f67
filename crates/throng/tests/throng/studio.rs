//! The Studio's routes, on one process and on a cluster.

use std::fs;

use serde_json::{Value as Json, json};
use throng_client::{Client, CloseReason, Options, Value};
use throng_lab::processes::LocalNats;
use throng_server::STUDIO_ROUTES;
use throng_store::scratch::ScratchPostgres;

use crate::{
    made::{Kept, Made},
    served::{Served, ask, closed, run, until},
};

const ENDLESS: &str = "[terrain]\nendless = true\ntile_m = 64\ntile_samples = 17\nload_m = 160\nhorizon_m = 200\n[world]\nspawn_radius_m = 3";
const SCRIPT: &str = "local world = require('@throng')
local Health = world.component('Health', { points = world.field.int(0, 100, 100) })
local Avatar = world.prefab('Avatar', { body = 'avatar', components = { Health } })
Avatar:on(world.action('Slow', {}), function() for _ = 1, 100000 do end end)
Avatar:on(world.action('Break', {}), function() error('bang') end)
Avatar:on(world.action('Note', {}), function(self) world.record('note', { detail = self.name }) end)";
const HOSTILE: &str = "=<b>Ada</b>";

fn atelier() -> Made {
    let made = Made(tempfile::tempdir().unwrap());
    made.write("world.toml", ENDLESS);
    made.write("scripts/main.luau", SCRIPT);
    made.write("items/all.toml", "# Kept.\n[item.stick]\n[item.axe]\n");
    made
}

fn join(server: &Served, name: &str, telemetry: bool) -> [Client; 1] {
    let mut options = Options::named(name);
    options.telemetry = telemetry;
    let mut clients = [Client::connect(&server.url, options).unwrap()];
    until(&mut clients, |[client], _| client.stats().confirmations > 0);
    clients
}

#[test]
fn every_route_refuses_a_stranger_a_player_a_moderator_and_another_origin() {
    let kept = Kept::on_sqlite("starter");
    let [player, moderator, builder] =
        ["player", "moderator", "builder"].map(|role| kept.staff(&format!("the_{role}"), role));
    let server = kept.serve("127.0.0.1:0");
    let as_one = |login: &str| format!("Authorization: Bearer {login}\r\n");
    let callers = [
        (String::new(), 401),
        (as_one(&server.studio_key[1..]), 401),
        (as_one(&player), 403),
        (as_one(&moderator), 403),
        (as_one(&server.studio_key) + "Origin: http://127.0.0.1:1\r\n", 403),
        (as_one(&server.studio_key) + "Sec-Fetch-Site: same-site\r\n", 403),
    ];
    let described = include_str!("../../../../web/studio/src/api/routes.ts");
    for route in STUDIO_ROUTES {
        let name = route.trim_end_matches('/');
        assert!(
            described.contains(&format!("\"{name}\":")) || described.contains(&format!(" {name}:")),
            "{name}"
        );
        let path = if route.ends_with('/') { format!("{route}a.png") } else { route.to_string() };
        callers.iter().for_each(|(headers, status)| {
            assert_eq!(server.post(&path, headers, "{}").0, *status, "{route} {headers}")
        });
    }
    let statuses = ["me", "player/ban", "recordings/download"]
        .map(|route| server.post(route, &as_one(&builder), "{}").0);
    assert_eq!(statuses, [200, 403, 403]);
    assert!(server.get("/studio", "").contains("frame-ancestors 'none'"));
}

/// The player is on one server, and the Studio may be on another.
fn watch_and_change(players: &Served, studio: &Served) {
    let (mut clients, private) = (join(players, HOSTILE, true), join(players, "Private", false));
    let (id, other) = (clients[0].avatar().unwrap(), private[0].avatar().unwrap());
    let found = studio.studio("search", json!({ "text": "<B>ada" }));
    assert_eq!((&found["dots"][0]["id"], &found["dots"][0]["name"]), (&json!(id), &json!(HOSTILE)));
    let live = studio.studio("live", json!({ "bounds": [0, 0, 500, 500], "instance": 0 }));
    assert!(
        live["dots"].as_array().unwrap().len() == 2 && live["sectors"]["owners"][0].is_u64(),
        "{live}"
    );

    let set = |id, value: i32| json!({ "id": id, "component": "Health", "field": "points", "value": value });
    assert!(studio.try_studio("entity/set", set(id, 101)).1.contains("not 101"));
    studio.studio("entity/teleport", json!({ "id": id, "x": 40, "z": -30 }));
    until(&mut clients, |[it], _| {
        it.pose(id).is_some_and(|pose| (pose.position.x - 40.0).abs() < 0.1)
    });
    for id in [id, other] {
        until(&mut [], |_, _| studio.try_studio("entity/set", set(id, 0)).0 == 200);
    }
    until(&mut clients, |[it], _| {
        it.entity(id).and_then(|it| it.get("Health", "points")) == Some(&Value::Int(0))
    });
    until(&mut clients, |_, _| {
        let sent = studio.studio("player/sent", json!({ "id": id }));
        sent["client"]["round_trip_ms"].is_f64()
            && sent["components"].as_array().unwrap().iter().any(|it| it[0] == "headers")
    });

    for action in ["Slow", "Break", "Note"] {
        ask(&mut clients, action, &[]);
    }
    let profile = studio.studio("profile", json!({ "after": {} }));
    let handlers = profile["sims"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|sim| sim["handlers"].as_array().unwrap());
    let slow = handlers.into_iter().find(|it| it["name"] == "Avatar:on(Slow)").unwrap();
    assert_eq!(
        (&slow["place"], &slow["calls"]),
        (&json!({ "file": "scripts/main.luau", "line": 4 }), &json!(1))
    );
    assert!(studio.try_studio("profile/trace", json!({})).1.contains("\"ph\":\"X\""));
    assert!(
        studio.studio("logs", json!({ "after": {} })).to_string().contains("scripts/main.luau:5")
    );
    assert_eq!(
        studio.studio("source", json!({ "file": "/any/scripts/main.luau" }))["text"],
        SCRIPT
    );

    let deaths = studio.studio(
        "telemetry/heat",
        json!({ "filter": { "event": "death" }, "bounds": [0, -50, 100, 50], "side": 4 }),
    );
    assert_eq!(
        [&deaths["events"], &deaths["sessions"], &deaths["cells"]],
        [&json!(1), &json!(1), &json!([1, 1])]
    );
    let csv = studio.try_studio("telemetry/export", json!({ "filter": {} })).1;
    assert!(
        csv.contains(&format!(",'{HOSTILE}"))
            && csv.contains(",join,")
            && !csv.contains(&id.to_string()),
        "{csv}"
    );

    // A teleported avatar hangs in the air until its ground has loaded.
    let height_m = |client: &Client| client.pose(id).unwrap().position.y;
    until(&mut clients, |[it], _| {
        it.ground_height(40.0, -30.0).is_some_and(|ground_m| (height_m(it) - ground_m).abs() < 0.01)
    });
    let (before_m, around) =
        (height_m(&clients[0]), (6..15).flat_map(|x| (-12..-3).flat_map(move |z| [x, z, 320])));
    let applied = studio
        .studio("land/stroke", json!({ "verb": "raised", "heights": around.collect::<Vec<_>>() }));
    until(&mut clients, |[it], _| (height_m(it) - before_m - 5.0).abs() < 0.05);
    studio.studio("land/stroke", applied["undo"].clone());
    until(&mut clients, |[it], _| (height_m(it) - before_m).abs() < 0.05);
    let recipe = json!({ "section": "recipe", "name": "axe", "was": null, "written": { "needs": { "stick": 2 } } });
    studio.studio("items/save", json!({ "edits": [recipe] }));
    assert_eq!(players.try_studio("items/save", json!({ "edits": [recipe] })).0, 409);
    until(&mut [], |_, _| {
        players.studio("world", json!({}))["info"]["catalogue"]["recipes"]["axe"].is_object()
    });

    studio.studio("player/kick", json!({ "id": id }));
    until(&mut clients, |[it], _| closed(it) == Some(CloseReason::Kicked));
    let newest = &players.studio("changes", json!({}))["changes"][0];
    assert_eq!(
        [&newest["who"], &newest["what"]],
        [&json!("the sign-in link"), &json!(format!("kicked player {id}"))]
    );
}

fn assert_edited(made: &Made) {
    assert_eq!(
        made.read("items/all.toml"),
        "# Kept.\n[item.stick]\n[item.axe]\n\n[recipe.axe]\nneeds = { stick = 2 }\n"
    );
    assert!(made.0.path().join("land/tiles/0_-1/height.png").is_file());
}

#[test]
fn a_lone_server_is_watched_and_changed_and_its_edits_are_files() {
    let made = atelier();
    let server = Served::world(made.path(), "127.0.0.1:0", &[]);
    watch_and_change(&server, &server);
    assert_edited(&made);
}

#[test]
fn the_clock_of_one_process_is_paused_and_stepped_with_one_sim_or_several() {
    for sims in ["1", "2"] {
        let made = atelier();
        let server = Served::world(made.path(), "127.0.0.1:0", &["--sims", sims]);
        let ticks = || {
            let profile = server.studio("profile", json!({ "after": {} }));
            profile["sims"][0]["ticks"].as_array().and_then(|all| all.last()?["tick"].as_u64())
        };
        // A sim that is behind runs a tick between any two answers.
        let at_rest = || {
            std::iter::repeat_with(|| [ticks(), ticks()]).find(|[a, b]| a == b).and_then(|[a, _]| a)
        };
        until(&mut [], |_, _| ticks().is_some());
        server.studio("clock", json!({ "is_paused": true }));
        let paused_at = at_rest().unwrap();
        server.studio("clock", json!({ "step": true }));
        until(&mut [], |_, _| ticks() > Some(paused_at));
        assert_eq!(at_rest(), Some(paused_at + 1));
        server.studio("clock", json!({ "is_paused": false, "speed": 0.5 }));
        until(&mut [], |_, _| ticks() > Some(paused_at + 3));
    }
}

#[test]
fn a_cluster_is_watched_and_changed_from_any_node_and_its_edits_wait_in_the_store_for_an_export() {
    let (nats, postgres, folders) = (
        LocalNats::start(&[], false).unwrap(),
        ScratchPostgres::start(None),
        [(); 2].map(|()| atelier()),
    );
    let flags = ["--cluster", &nats.url(), "--store", &postgres.url()];
    let first = Served::world(folders[0].path(), "127.0.0.1:0", &flags);
    let second = Served::world(
        folders[1].path(),
        "127.0.0.1:0",
        &[&flags[..], &["--role", "gateway"]].concat(),
    );
    watch_and_change(&first, &second);
    assert_eq!(second.try_studio("clock", json!({ "is_paused": true })).0, 409);

    assert!(
        !folders[1].0.path().join("land").exists()
            && second.try_studio("edits/export", json!({})).1.contains("[recipe.axe]")
    );
    let export =
        || run(&["edits", "export", folders[1].path(), "--store", flags[3], "--json"]).json();
    assert_eq!(export()["files"], first.studio("edits", json!({}))["files"]);
    assert_edited(&folders[1]);
    assert_eq!(export()["files"], json!([]));
    assert_eq!(run(&["edits", "clear", folders[1].path(), "--store", flags[3]]).status, Some(0));
    assert_eq!(first.studio("edits", json!({}))["files"], json!([]));
}

#[test]
fn imported_events_are_counted_on_the_map_or_off_it_and_drawn() {
    let made = Made::from("starter");
    made.write(
        "events.csv",
        "time,event,x,z\n1,death,10,10\n2,death,10,10\n3,death,-9000,0\n4,quit,5,5\n",
    );
    let [events, picture] =
        ["events.csv", "deaths.png"].map(|name| format!("{}/{name}", made.path()));
    assert_eq!(run(&["telemetry", "import", &events, made.path(), "--json"]).json()["events"], 4);
    let drawn: Json =
        run(&["heatmap", made.path(), "--event", "death", "--out", &picture, "--json"]).json();
    assert_eq!([&drawn["events"], &drawn["on_the_map"]], [3, 2]);
    assert!(fs::read(&picture).unwrap().starts_with(b"\x89PNG"));
    assert!(
        run(&["heatmap", made.path(), "--event", "deth", "--out", &picture])
            .stderr
            .contains("death, quit")
    );
}
