use std::process::Command;

use crate::served::Finished;

/// A crate may import only those before it.
const LAYERS: [&str; 20] = [
    "throng-examples",
    "throng-web",
    "throng-wire",
    "throng-space",
    "throng-ai",
    "throng-client",
    "throng-gateway",
    "throng-sim",
    "throng-peers",
    "throng-script",
    "throng-formats",
    "throng-nets",
    "throng-content",
    "throng-telemetry",
    "throng-store",
    "throng-cluster",
    "throng-server",
    "throng-lab",
    "throng",
    "throng-fuzz",
];
/// Those that must know little, and what each may import of Throng.
const CORES: [(&str, &[&str]); 11] = [
    ("throng-wire", &[]),
    ("throng-space", &["throng-wire"]),
    ("throng-client", &["throng-space", "throng-wire"]),
    ("throng-formats", &[]),
    ("throng-nets", &[]),
    ("throng-store", &["throng-wire"]),
    ("throng-cluster", &["throng-store", "throng-wire"]),
    ("throng-peers", &["throng-sim", "throng-wire"]),
    ("throng-ai", &["throng-space", "throng-wire"]),
    ("throng-gateway", &["throng-space", "throng-wire"]),
    ("throng-sim", &["throng-ai", "throng-space", "throng-wire"]),
];

#[test]
fn imports_point_one_way_and_internal_crates_say_so() {
    let metadata = Finished::of(Command::new(env!("CARGO")).args([
        "metadata",
        "--no-deps",
        "--format-version",
        "1",
    ]))
    .json();
    let layer = |name: &str| {
        LAYERS
            .iter()
            .position(|layer| *layer == name)
            .unwrap_or_else(|| panic!("{name} has no layer"))
    };
    for package in metadata["packages"].as_array().unwrap() {
        let name = package["name"].as_str().unwrap();
        let dependencies = package["dependencies"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|dependency| dependency["name"] != name)
            .map(|dependency| dependency["name"].as_str().unwrap());
        let imports: Vec<_> = dependencies.filter(|import| import.starts_with("throng")).collect();
        assert!(
            imports.iter().all(|import| layer(import) < layer(name)),
            "{name} imports {imports:?}"
        );
        CORES
            .iter()
            .filter(|(core, _)| *core == name)
            .for_each(|(_, allowed)| assert_eq!(imports, *allowed));
        let is_internal =
            package["description"].as_str().unwrap().starts_with("Internal to Throng");
        assert_eq!(is_internal, !["throng", "throng-client"].contains(&name), "{name}");
    }
}
