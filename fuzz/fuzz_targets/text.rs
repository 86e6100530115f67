//! The files that people type or export: settings, items, quests, zones, land, PNML and telemetry.
//! An input's first byte says which.

#![no_main]

use std::{fs, hint::black_box, path::Path};

use libfuzzer_sys::fuzz_target;
use throng_content::{Code, Items, Problem, World, quests, read_text};
use throng_fuzz::{WORLD, check_problem, files_in, read, scratch, sow, tagged, write_scratch};
use throng_nets::{Limits, Net, explore, pnml, svg};
use throng_telemetry::{Archive, Filter};

const SETTINGS: u8 = 0;
const OVERRIDE: u8 = 1;
const ITEMS: u8 = 2;
const QUEST: u8 = 3;
const ZONE: u8 = 4;
const LAND: u8 = 5;
const PNML: u8 = 6;
const TELEMETRY: u8 = 7;

const LIMITS: Limits = Limits { states: 2000, memory_bytes: 16 << 20 };
/// The only assets in the world that zones and land are loaded in.
const MODEL: &str = "models/crate.glb";
const TEXTURE: &str = "textures/rock.png";

fuzz_target!(init: sow(seeds), |input: &[u8]| run(input));

fn run(input: &[u8]) {
    let Some((&kind, bytes)) = input.split_first() else { return };
    if let Err(problem) = try_read(kind, bytes) {
        check_problem(&problem);
    }
}

fn try_read(kind: u8, bytes: &[u8]) -> Result<(), Problem> {
    let text = || read_text(&write_scratch("input.toml", bytes), 1);
    match kind {
        SETTINGS => apply_settings(text()?, Vec::new())?,
        OVERRIDE => apply_settings(String::new(), vec![String::from_utf8_lossy(bytes).into()])?,
        ITEMS => {
            if let Err(problems) = Items::parse([(Path::new("items/all.toml"), text()?.as_str())]) {
                assert!(!problems.is_empty());
                problems.iter().for_each(check_problem);
            }
        }
        QUEST => prove(&quests::net_of(&quests::read_file(&write_scratch("quest.toml", bytes))?)),
        ZONE => load_with("zones/yard/layer.toml", bytes)?,
        LAND => load_with("land/land.toml", bytes)?,
        PNML => match pnml::read(bytes) {
            Ok(net) => prove(&net),
            Err(error) => assert!(error.line >= 1 && error.column >= 1),
        },
        TELEMETRY => import(bytes)?,
        _ => {}
    }
    Ok(())
}

/// Not through `World::load`, which would read and write wherever the settings say.
fn apply_settings(text: String, overrides: Vec<String>) -> Result<(), Problem> {
    let (path, terrain) = (Path::new("world.toml"), WORLD.terrain.to_bytes());
    let world = World::recalled(path, "world", (text, overrides), &terrain, WORLD.code.clone())?;
    let settings = &world.settings.world;
    assert!(throng_wire::world::TICK_RATES.contains(&settings.tick_rate));
    assert!(settings.side_m.is_finite() && settings.side_m > 0.0);
    Ok(())
}

fn prove(net: &Net) {
    let report = explore(net, LIMITS);
    assert!(report.states <= LIMITS.states);
    black_box(svg(net, &report));
}

/// Loads an endless world that has this one file more. What loads can be handed to a cluster.
fn load_with(name: &str, bytes: &[u8]) -> Result<(), Problem> {
    let folder = scratch().join("world");
    if !folder.exists() {
        write_scratch("world/world.toml", b"[world]\nside_m = 64\n[terrain]\nendless = true\n");
        for asset in [MODEL, TEXTURE] {
            write_scratch(&format!("world/{asset}"), &read(format!("examples/homestead/{asset}")));
        }
    }
    let path = write_scratch(&format!("world/{name}"), bytes);
    let world = World::load(&folder, &[]);
    fs::remove_file(path).unwrap();
    let text = world?.code.to_text();
    assert!(Code::from_text(&text).unwrap().to_text() == text);
    Ok(())
}

/// A file is taken whole or not at all.
fn import(bytes: &[u8]) -> Result<(), Problem> {
    let archive = Archive::in_data(&scratch().join("data"));
    _ = fs::remove_dir_all(archive.folder());
    let outcome = archive.import(&write_scratch("events", bytes), &mut |_| {});
    let kept = serde_json::to_value(archive.newest(&Filter::default(), |_| true, 1 << 20)).unwrap();
    let kept = kept["events"].as_array().unwrap().len() as u64;
    assert_eq!(kept, outcome.clone().unwrap_or(0));
    outcome.map(drop)
}

fn seeds() -> Vec<Vec<u8>> {
    let homestead = |folder: &str| files_in(format!("examples/homestead/{folder}"));
    let sample = |name: &str| read(format!("fuzz/samples/{name}"));
    let worlds = ["field", "homestead", "skirmish", "starter"];
    let kinds: [(u8, Vec<Vec<u8>>); 8] = [
        (SETTINGS, worlds.map(|name| read(format!("examples/{name}/world.toml"))).to_vec()),
        (OVERRIDE, vec![b"world.side_m=793".to_vec(), b"chat.channels=[\"team\"]".to_vec()]),
        (ITEMS, vec![homestead("items").join(&b'\n'), read("fuzz/world/items/all.toml")]),
        (QUEST, homestead("quests")),
        (ZONE, homestead("zones").into_iter().map(with_own_assets).collect()),
        (LAND, homestead("land").into_iter().map(with_own_assets).collect()),
        (PNML, vec![sample("errand.pnml")]),
        (TELEMETRY, vec![sample("events.csv"), sample("events.jsonl")]),
    ];
    let tag = |(kind, files): (u8, Vec<Vec<u8>>)| files.into_iter().map(move |it| tagged(kind, it));
    kinds.into_iter().flat_map(tag).collect()
}

fn with_own_assets(file: Vec<u8>) -> Vec<u8> {
    let text = String::from_utf8(file).unwrap();
    let pieces = text.split('"').map(|piece| match piece.split_once('/') {
        Some(("models", _)) => MODEL,
        Some(("textures", _)) => TEXTURE,
        _ => piece,
    });
    pieces.collect::<Vec<_>>().join("\"").into_bytes()
}
