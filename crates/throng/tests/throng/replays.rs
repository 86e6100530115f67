//! Real servers are recorded, and run again.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::{Value as Json, json};

use crate::{
    made::Made,
    served::{Served, run, until},
};

fn ticks_of(server: &Served) -> f64 {
    server.metric("throng_ticks_total")
}

/// Plays with bots and every self-check, with a reload halfway, and gives each sim's file.
fn record(made: &Made, more: &[&str], ticks: f64) -> Vec<PathBuf> {
    let folder = made.0.path().join("recorded");
    fs::create_dir(&folder).unwrap();
    let flags = ["--record", folder.to_str().unwrap(), "--snapshot-every-s", "2"];
    let mut server = Served::world(made.path(), "127.0.0.1:0", &[&flags, more].concat());
    server.studio("profile/checks", json!({ "level": "full" }));
    until(&mut [], |_, _| server.metric("throng_clients") > 0.0);
    let (began, version) =
        (ticks_of(&server), server.studio("world", json!({}))["version"].clone());
    until(&mut [], |_, _| ticks_of(&server) > began + ticks / 2.0);
    made.write("scripts/zz.luau", "require('@throng').component('Added', {})");
    until(&mut [], |_, _| server.studio("world", json!({}))["version"] != version);
    until(&mut [], |_, _| ticks_of(&server) > began + ticks);
    let profile = server.studio("profile", json!({ "after": {} }));
    assert!(profile["sims"].as_array().unwrap().iter().all(|sim| sim["findings"] == 0));
    assert!(server.interrupt().success());
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn assert_repeats_from_every_snapshot(file: &Path) {
    let replay = |from: &Json| {
        run(&["replay", file.to_str().unwrap(), "--from-tick", &from.to_string(), "--json"]).json()
    };
    let whole = replay(&json!(0));
    let snapshots = whole["snapshots"].as_array().unwrap();
    assert!(
        whole["diverged_at"].is_null() && whole["ticks"].as_u64() > Some(60) && snapshots.len() > 1,
        "{whole}"
    );
    let timed = run(&["bench", "watching", file.to_str().unwrap(), "--runs", "1", "--json"]).json();
    assert_eq!(timed["ticks"], whole["ticks"]);
    snapshots[1..].iter().for_each(|from| assert!(replay(from)["diverged_at"].is_null()));
}

#[test]
fn a_fight_with_physics_and_a_reload_replays_on_one_sim_and_on_each_of_two() {
    for sims in [1, 2] {
        let made = Made::from("skirmish");
        let files = record(&made, &["--bots", "12", "--sims", &sims.to_string()], 180.0);
        assert!(files.len() >= sims);
        files.iter().for_each(|it| assert_repeats_from_every_snapshot(it));
    }
}

#[test]
fn a_saved_world_of_endless_land_with_npcs_and_items_replays() {
    let made = Made::from("homestead");
    record(&made, &["--bots", "6"], 160.0)
        .iter()
        .for_each(|it| assert_repeats_from_every_snapshot(it));
}

#[test]
fn a_replay_that_differs_names_the_tick_the_entity_and_the_field_and_a_damaged_one_says_so() {
    let made = Made::from("starter");
    let counting = |at_five: u8| {
        format!(
            "local world = require('@throng')
            local Count = world.component('Count', {{ n = world.field.int(0, 1e6), m = world.field.int(0, 9) }})
            local Clock = world.prefab('Clock', {{ components = {{ Count }} }})
            Clock:on(world.timer('Tock', {{ every_s = 0.05 }}), function(self)
                self:get(Count).n += 1
                self:get(Count).m = if self:get(Count).n == 5 then {at_five} else 0
            end)
            Clock:place({{ at = world.centre }})"
        )
    };
    made.write("scripts/clock.luau", counting(1));
    let file = format!("{}/one.replay", made.path());
    let mut server = Served::world(made.path(), "127.0.0.1:0", &["--record", &file]);
    until(&mut [], |_, _| ticks_of(&server) > 12.0);
    let clock = server.studio("search", json!({ "text": "Clock" }))["dots"][0]["id"].clone();
    server.interrupt();

    made.write("scripts/clock.luau", counting(2));
    let changed = run(&["replay", &file, "--scripts", made.path(), "--json"]);
    let report = changed.report();
    assert_eq!(
        (changed.status, &report["entity"], &report["field"]),
        (Some(1), &clock, &json!("Count.m"))
    );
    assert!((5..=7).contains(&report["diverged_at"].as_u64().unwrap()), "{report}");

    let mut bytes = fs::read(&file).unwrap();
    let first_length = u32::from_le_bytes(*bytes[21..].first_chunk().unwrap()) as usize;
    let mut astray = bytes.clone();
    astray[12 + 29 + first_length + 12] ^= 1;
    fs::write(&file, astray).unwrap();
    assert!(run(&["replay", &file]).stderr.contains("damaged"), "the second record's length");
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&file, &bytes).unwrap();
    assert!(run(&["replay", &file]).stderr.contains("damaged"));
    fs::write(&file, &bytes[..bytes.len() - 3]).unwrap();
    assert_eq!(run(&["replay", &file]).status, Some(0));
    assert!(
        run(&["replay", &format!("{}/world.toml", made.path())]).stderr.contains("not a recording")
    );
}
