//! On public files, in the folder that `THRONG_SHARED` names.

use crate::served::{Served, TRANSPORTS, move_and_be_seen, run};

fn data(path: &str) -> String {
    format!(
        "{}/data/{path}",
        std::env::var("THRONG_SHARED").expect("THRONG_SHARED names the folder")
    )
}

#[test]
fn no_position_in_a_real_trace_breaks_the_error_bound() {
    for trace in ["traces/ucy-students03.csv", "traces/football-real-barcelona.csv"] {
        for mode in [&[][..], &["--exact"]] {
            let report =
                run(&[&["bench", "replication", "--json", "--trace", &data(trace)], mode].concat())
                    .json();
            assert!(
                report["bound_violations"] == 0
                    && report["positions_checked"].as_u64() > Some(100_000),
                "{report}"
            );
        }
    }
}

#[test]
fn players_walk_on_a_real_mountain() {
    let heightmap = format!("terrain.heightmap={}", data("heightmaps/fuji-253-grey16.png"));
    let server = Served::field(&["--set", &heightmap, "--set", "terrain.height_m=6"]);
    let mut clients = TRANSPORTS.map(|transport| server.join(transport));
    move_and_be_seen(&mut clients);
    let sample_m = 60.0 / 252.0;
    let height_m = clients[0].ground_height(126.0 * sample_m, 84.0 * sample_m).unwrap();
    assert!((height_m - 6.0 * 28_995.0 / 65_535.0).abs() < 1e-6, "{height_m}");
}

#[test]
fn every_model_and_every_map_has_the_counts_that_its_sources_give() {
    let model_keys =
        [(2, "nodes"), (3, "meshes"), (4, "skins"), (5, "animations"), (6, "triangles")];
    let map_keys = [(3, "tile_layers"), (4, "cells"), (6, "objects")];
    for (folder, keys, files) in [("gltf", &model_keys[..], 7), ("tiled", &map_keys[..], 5)] {
        let sources = std::fs::read_to_string(data(&format!("{folder}/SOURCES.md"))).unwrap();
        let rows = sources
            .lines()
            .skip_while(|line| !line.starts_with("| File | Shows"))
            .skip(2)
            .take_while(|line| line.starts_with('|'));
        assert_eq!(rows.clone().count(), files);
        for row in rows.map(|row| row.split('|').skip(1).map(str::trim).collect::<Vec<_>>()) {
            let report = run(&["inspect", &data(&format!("{folder}/{}", row[0])), "--json"]).json();
            keys.iter().for_each(|(column, key)| {
                assert_eq!(report[key].to_string(), row[*column], "{key} of {}", row[0])
            });
        }
    }
}

#[test]
fn paths_on_the_published_maps_are_the_shortest_or_within_a_hundredth_of_that() {
    // The crate that searches is held to all four maps.
    for name in ["den520d", "Boston_0_256"] {
        let (map, scenarios) =
            (data(&format!("grids/{name}.map")), data(&format!("grids/{name}.map.scen")));
        let text = std::fs::read_to_string(&scenarios).unwrap();
        let published: Vec<f64> = text
            .lines()
            .skip(1)
            .filter_map(|line| line.split_whitespace().last()?.parse().ok())
            .collect();
        let lengths = |flags: &[&str]| -> Vec<f64> {
            let solved =
                run(&[&["path", &map, "--scenarios", &scenarios, "--json"], flags].concat()).json();
            serde_json::from_value(solved["lengths"].clone()).unwrap()
        };
        let (exact, quick) = (lengths(&["--exact"]), lengths(&[]));
        assert!(
            exact.len() == published.len()
                && exact.iter().zip(&published).all(|(a, b)| (a - b).abs() < 0.006)
        );
        let ratios = quick.iter().zip(&exact).map(|(quick, exact)| quick.max(1.0) / exact.max(1.0));
        assert!((1.0..1.01).contains(&(ratios.sum::<f64>() / exact.len() as f64)), "{name}");
    }
}

#[test]
fn every_published_net_has_its_counts_and_its_verdict() {
    let expected: serde_json::Value =
        serde_json::from_slice(&std::fs::read(data("pnml/expected.json")).unwrap()).unwrap();
    for (name, expected) in expected.as_object().unwrap() {
        let found = run(&["quest", "check", &data(&format!("pnml/{name}")), "--json"]).report();
        assert_eq!(
            ["states", "firings", "dead_states", "never_enabled"].map(|key| &found[key]),
            ["reachable_markings", "firings", "dead_markings", "never_enabled_transitions"]
                .map(|key| &expected[key]),
        );
        assert_eq!(found["always_winnable"], expected["sound_workflow_net"], "{name}");
    }
}
