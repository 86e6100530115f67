//! Land, zones and assets through the real binary: serving them, packing them and weighing them.

use serde_json::json;
use throng_client::{Client, Controls, Transport, internal::fetch};
use throng_lab::processes::LocalNats;
use throng_store::scratch::ScratchPostgres;
use throng_wire::content::Hash;

use crate::{
    made::{Kept, Made},
    served::{Served, TRANSPORTS, ask, run, until},
};

const SETTINGS: &str = "[world]\nspawn_radius_m = 0\ncorner_m = [-50, -50]\nside_m = 100\n[terrain]\nendless = true\ntile_m = 100\ntile_samples = 51\n\
    load_m = 160\nhorizon_m = 800\n";
const SCRIPT: &str = "local world = require('@throng')
    world.prefab('Avatar', { body = 'avatar' }):on(world.action('Dig', {}), function()
        world.reshape(world.vec(20, 0, 20), { radius_m = 8, level_m = -5 })
    end)
    world.prefab('Sheep', { look = { model = 'models/wall.gltf' } })";

/// So many upright triangles, which make a wall 80 m wide.
fn write_wall(world: &Made, name: &str, triangles: usize) {
    world.write(
        &format!("models/{name}.bin"),
        [-40.0f32, -9.0, 0.0, 40.0, -9.0, 0.0, 0.0, 90.0, 0.0]
            .map(f32::to_le_bytes)
            .as_flattened()
            .repeat(triangles),
    );
    let gltf = json!({
        "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3 * triangles, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 * triangles }], "buffers": [{ "uri": format!("{name}.bin"), "byteLength": 36 * triangles }],
    });
    world.write(&format!("models/{name}.gltf"), gltf.to_string());
}

fn furnish(world: &Made) {
    world.write("world.toml", SETTINGS);
    world.write("scripts/main.luau", SCRIPT);
    world.write("zones/gate.toml", "[[ground]]\nradius_m = 10\nheight_m = 30\n[[model]]\nfile = 'models/wall.gltf'\nat = [0, 3]");
    write_wall(world, "wall", 1);
}

fn made() -> Made {
    let world = Made(tempfile::tempdir().unwrap());
    furnish(&world);
    world
}

/// Its client has had the ground and the wall, as it stops where the server stops it.
fn run_into_the_wall(server: &Served, transport: Transport) -> [Client; 1] {
    let mut clients = [server.join(transport)];
    clients[0].set_controls(Controls::sprinting(0.0));
    let at = |client: &Client| client.pose(client.avatar().unwrap()).unwrap().position;
    until(&mut clients, |[client], _| client.is_ready() && at(client).z > 1.5);
    let confirmed = clients[0].stats().confirmations;
    until(&mut clients, |[client], _| {
        client.stats().confirmations > confirmed + 15 && client.ground_height(20.0, 20.0).is_some()
    });
    assert!(
        at(&clients[0]).z < 3.0 && (at(&clients[0]).y - 30.0).abs() < 0.1,
        "{:?}",
        at(&clients[0])
    );
    clients
}

fn wall_hash(client: &Client) -> Hash {
    client.session().world().unwrap().assets["models/wall.gltf"].blob.hash
}

#[test]
fn land_and_its_edits_outlast_a_restart_and_new_settings_on_either_store_until_they_are_forgotten()
{
    for (kept, transport) in Kept::on_both("field").zip(TRANSPORTS) {
        furnish(&kept.world);
        let mut server = kept.serve("127.0.0.1:0");
        let mut clients = run_into_the_wall(&server, transport);
        assert_eq!(ask(&mut clients, "Dig", &[]), "ok");
        until(&mut clients, |[client], _| client.ground_height(20.0, 20.0) == Some(-5.0));
        let (hillside_m, path) =
            (clients[0].ground_height(60.0, 60.0), format!("/content/{}", wall_hash(&clients[0])));
        let head = server.send(&format!("HEAD {path} HTTP/1.1\r\nHost: a\r\nOrigin: https://elsewhere.example\r\nConnection: close\r\n\r\n"));
        assert!(
            head.contains("immutable") && head.contains("access-control-allow-origin: *"),
            "{head}"
        );
        for missing in ["/content/..%2fworld.toml", &format!("/content/{:032}", 0)] {
            assert!(server.get(missing, "").contains(" 404 "));
        }
        assert!(server.interrupt().success());

        kept.world.write("land/land.toml", "[noise]\nbase_m = 70\nheight_m = 0");
        let heights = || {
            let mut server = kept.serve("127.0.0.1:0");
            let [client] = run_into_the_wall(&server, transport);
            assert!(server.interrupt().success());
            [20.0, 60.0].map(|it| client.ground_height(it, it))
        };
        assert_eq!(heights(), [Some(-5.0), hillside_m]);
        let refused = kept.run(&["run", "--listen", "127.0.0.1:0", "--set", "terrain.tile_m=64"]);
        assert!(
            refused.stderr.contains("`tile_m = 100`")
                && refused.stderr.contains("throng tile --forget"),
            "{}",
            refused.stderr
        );
        assert_eq!(kept.run(&["tile", "--forget"]).status, Some(0));
        assert_eq!(heights(), [Some(70.0); 2]);
    }
}

#[test]
fn a_tile_that_is_written_out_and_then_changed_reaches_a_player_who_stands_on_it() {
    let world = made();
    let server = Served::world(world.path(), "127.0.0.1:0", &[]);
    let mut clients = run_into_the_wall(&server, TRANSPORTS[0]);
    until(&mut clients, |[client], _| client.ground_height(-50.0, 50.0).is_some());
    let before_m = clients[0].ground_height(-50.0, 50.0).unwrap();
    run(&["tile", world.path(), "--at", "-1,0", "--json"]).json();
    let base_m: f64 = world
        .read("land/tiles/-1_0/tile.toml")
        .rsplit_once("= ")
        .unwrap()
        .1
        .trim()
        .parse()
        .unwrap();
    world.write("land/tiles/-1_0/tile.toml", format!("base_m = {}", base_m + 4.0));
    until(&mut clients, |[client], _| client.ground_height(-50.0, 50.0) == Some(before_m + 4.0));
    assert!(run(&["tile", world.path(), "--at", "-1,0"]).stderr.contains("exists already"));
    run(&["tile", world.path(), "--template", "Outer-Corner", "--json"]).json();
    assert!(
        world.read("land/templates/outer_corner_1/tile.toml").contains("shape = \"outer_corner\"")
            && world.json("check").0 == Some(0)
    );
}

#[test]
fn a_pack_is_served_with_no_folder_and_is_built_from_the_cache_the_second_time() {
    let (world, elsewhere) = (made(), tempfile::tempdir().unwrap());
    let pack = format!("{}/world.pack", elsewhere.path().display());
    let built = [(); 2]
        .map(|()| run(&["pack", world.path(), "--out", &pack, "--json"]).json()["built"].clone());
    assert_eq!(built, [1, 0]);
    drop(world);
    let server = Served::world(&pack, "127.0.0.1:0", &[]);
    assert_eq!(ask(&mut run_into_the_wall(&server, TRANSPORTS[1]), "Dig", &[]), "ok");
}

#[test]
fn every_node_of_a_cluster_serves_what_one_of_them_has_made_or_been_saved() {
    let (nats, postgres, folders) =
        (LocalNats::start(&[], false).unwrap(), ScratchPostgres::start(None), [made(), made()]);
    let flags = ["--cluster", &nats.url(), "--store", &postgres.url(), "--role"];
    let _sim = Served::world(folders[0].path(), "127.0.0.1:0", &[&flags[..], &["sim"]].concat());
    let gateway =
        Served::world(folders[1].path(), "127.0.0.1:0", &[&flags[..], &["gateway"]].concat());
    let mut clients = run_into_the_wall(&gateway, TRANSPORTS[0]);
    let old = wall_hash(&clients[0]);
    folders[0].write(
        "models/wall.bin",
        [-1.0f32, 50.0, 0.0, 1.0, 50.0, 0.0, 0.0, 51.0, 0.0].map(f32::to_le_bytes).as_flattened(),
    );
    until(&mut clients, |[client], _| {
        client.pose(client.avatar().unwrap()).unwrap().position.z > 5.0
    });
    let new = wall_hash(&clients[0]);
    assert!(
        new != old
            && Hash::of(&fetch(&gateway.url, &format!("/content/{new}")).unwrap().unwrap()) == new
    );
}

#[test]
fn the_budget_finds_a_sliver_where_two_regions_overlap_counts_missions_and_names_what_to_blame() {
    let world = made();
    write_wall(&world, "palace", 30_000);
    world.write(
        "zones/west.toml",
        "origin = [1000, 0]\n[[model]]\nfile = 'models/palace.gltf'\nscale = 0.1",
    );
    world.write(
        "zones/east.toml",
        format!(
            "origin = [1599, 0]\nloaded = false\n{}",
            "[[entity]]\nprefab = 'Sheep'\n".repeat(40)
        ),
    );
    world.write(
        "zones/regions.toml",
        "[region.a]\nat = [1000, 0]\nradius_m = 300\nzones = ['west']\n\
         [region.b]\nat = [1599, 0]\nradius_m = 300\nzones = ['east']",
    );
    let picture = format!("{}/map.png", world.path());
    let budget =
        |limit: &str| run(&["budget", world.path(), "--json", "--out", &picture, "--set", limit]);
    let report = budget("budget.entities=41").json();
    let (download, triangles) = (&report["worst"]["download_mb"], &report["worst"]["triangles"]);
    assert!(report["ok"] == true && report["worst"]["entities"]["value"] == 41.0, "{report}");
    assert!(
        download["blame"][0][0] == "models/palace.gltf"
            && triangles["blame"]
                .as_array()
                .unwrap()
                .contains(&json!(["models/palace.gltf", 30_000.0])),
        "{report}"
    );
    assert_eq!(run(&["inspect", &picture, "--image", "--json"]).json()["width"], 968);
    write_wall(&world, "wall", 700);
    let over = budget(&format!("budget.triangles={}", triangles["value"]));
    let worst =
        &serde_json::from_str::<serde_json::Value>(&over.stdout).unwrap()["worst"]["triangles"];
    assert!(
        over.status == Some(1)
            && over.stderr.contains("`budget.triangles`")
            && worst["zones"] == json!(["east", "west"]),
        "{worst}"
    );
}

#[test]
fn a_quest_that_can_leave_a_player_stuck_fails_its_check_and_the_worlds() {
    let world = Made::from("starter");
    let step =
        |name: &str, more: &str| format!("[step.{name}]\non = '{name}'\ntakes = 'key'\n{more}\n");
    world.write(
        "quests/door.toml",
        format!("facts = 'key'\n{}{}", step("open", "ends = 'won'"), step("lose_key", "")),
    );
    let (file, picture) =
        (format!("{}/quests/door.toml", world.path()), format!("{}/door.svg", world.path()));
    let checked = run(&["quest", "check", &file, "--svg", &picture, "--json"]);
    assert_eq!(
        (checked.status, &checked.report()["winnable"], &checked.report()["to_stuck"]),
        (Some(1), &json!(true), &json!(["lose_key"]))
    );
    assert!(world.read("door.svg").contains("lose_key"));
    let cut_short = run(&["quest", "check", &file, "--max-states", "1", "--json"]).report();
    assert_eq!([&cut_short["extent"], &cut_short["sound"]], [&json!("past_limit"), &json!(false)]);
    let checked = run(&["check", world.path()]);
    assert!(
        checked.status == Some(1) && checked.stdout.contains("door.toml"),
        "{}",
        checked.stdout
    );
}
