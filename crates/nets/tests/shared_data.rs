//! Public nets, under `data/pnml` in the folder that THRONG_SHARED names.

use std::{env, fs, path::PathBuf};

use serde_json::{Map, Value, json};
use throng_nets::{Extent, Goal, Limits, explore, pnml, svg};

fn read(name: &str) -> Vec<u8> {
    let shared = env::var_os("THRONG_SHARED").expect("THRONG_SHARED must name the data's folder");
    fs::read(PathBuf::from(shared).join("data/pnml").join(name)).unwrap()
}

#[test]
fn every_net_gives_its_expected_counts_and_verdicts() {
    let expected: Map<String, Value> = serde_json::from_slice(&read("expected.json")).unwrap();
    assert_eq!(expected.len(), 5);
    for (name, due) in expected {
        let net = pnml::read(&read(&name)).unwrap();
        let report = explore(&net, Limits::default());
        let arcs = || net.transitions().iter().flat_map(|it| it.takes.iter().chain(&it.gives));
        let found = json!({
            "places": net.places().len(),
            "transitions": net.transitions().len(),
            "arcs": arcs().count(),
            "max_arc_weight": arcs().map(|arc| arc.1).max(),
            "reachable_markings": report.states,
            "firings": report.firings,
            "dead_markings": report.dead_states,
            "has_dead_marking": report.dead_states > 0,
            "never_enabled_transitions": report.never_enabled.as_ref().map(Vec::len),
            "max_tokens_in_a_place": report.most_tokens_in_a_place,
            "max_tokens_in_a_marking": report.most_tokens_in_a_marking,
            "sound_workflow_net": report.is_sound(),
            "dead_markings_other_than_final": report.deadlocks,
        });
        for (key, value) in due.as_object().unwrap() {
            if !["net_type", "source_of_figures", "final_place"].contains(&key.as_str()) {
                assert_eq!(found[key], *value, "{key} of {name}");
            }
        }
        assert_eq!(report.extent, Extent::Complete);
        assert_eq!(net.goal != Goal::None, due.get("final_place").is_some(), "{name}");
        let nodes = net.places().len() + net.transitions().len();
        assert_eq!(svg(&net, &report).matches("<g><title>").count(), nodes, "{name}");
    }
}
