//! Checks that a glTF document asks only for what is supported, and that its parts fit together.

use serde_json::Value;

use super::{EXPORT_AGAIN, document::Document};
use crate::Error;

/// Where an index may stand, and the list that it points into. `*` is every member.
const INDICES: [(&str, &str); 22] = [
    ("scene", "scenes"),
    ("scenes/*/nodes/*", "nodes"),
    ("nodes/*/children/*", "nodes"),
    ("nodes/*/mesh", "meshes"),
    ("nodes/*/skin", "skins"),
    ("nodes/*/camera", "cameras"),
    ("skins/*/joints/*", "nodes"),
    ("skins/*/inverseBindMatrices", "accessors"),
    ("meshes/*/primitives/*/attributes/*", "accessors"),
    ("meshes/*/primitives/*/targets/*/*", "accessors"),
    ("meshes/*/primitives/*/indices", "accessors"),
    ("meshes/*/primitives/*/material", "materials"),
    ("animations/*/channels/*/target/node", "nodes"),
    ("animations/*/samplers/*/input", "accessors"),
    ("animations/*/samplers/*/output", "accessors"),
    ("materials/*/*/index", "textures"),
    ("materials/*/pbrMetallicRoughness/*/index", "textures"),
    ("materials/*/extensions/*/*/index", "textures"),
    ("textures/*/source", "images"),
    ("textures/*/sampler", "samplers"),
    ("images/*/bufferView", "bufferViews"),
    ("bufferViews/*/buffer", "buffers"),
];
pub const VIEWS_OF_ACCESSORS: [&str; 3] =
    ["/bufferView", "/sparse/indices/bufferView", "/sparse/values/bufferView"];
/// Browsers walk the tree by recursion.
const MAX_DEPTH: usize = 256;
const MAX_NODES: usize = 65_536;

fn is_supported(extension: &str) -> bool {
    match extension.strip_prefix("KHR_materials_") {
        Some(name) => !matches!(name, "pbrSpecularGlossiness" | "variants"),
        None => matches!(
            extension,
            "KHR_mesh_quantization" | "KHR_texture_transform" | "KHR_lights_punctual"
        ),
    }
}

pub fn check_support(path: &str, json: &Value) -> Result<(), Error> {
    let version = json["asset"]["version"].as_str();
    if !version.is_some_and(|version| version.starts_with("2.")) {
        let cause = match version {
            Some(version) => format!("glTF {version} is not supported"),
            None => "this is not a glTF model: it has no `asset.version`".into(),
        };
        return Err(Error::new(path, cause).help(EXPORT_AGAIN));
    }
    let required = json["extensionsRequired"].as_array().into_iter().flatten();
    let lacking: Vec<_> =
        required.filter_map(Value::as_str).filter(|name| !is_supported(name)).collect();
    if lacking.is_empty() {
        return Ok(());
    }
    let cause = format!("the model needs {}, which is not supported", lacking.join(" and "));
    Err(Error::new(path, cause)
        .help("export it with no compression, plain materials, and PNG or JPEG textures"))
}

/// An optional extension has a fallback, which a loader uses only if the extension is not there.
pub fn drop_unsupported(json: &mut Value) {
    if let Some(Value::Array(used)) = json.get_mut("extensionsUsed") {
        used.retain(|name| name.as_str().is_some_and(is_supported));
    }
    if let Some(Value::Object(extensions)) = json.get_mut("extensions") {
        extensions.retain(|name, _| is_supported(name));
    }
    match json {
        Value::Array(members) => members.iter_mut().for_each(drop_unsupported),
        Value::Object(members) => members.values_mut().for_each(drop_unsupported),
        _ => {}
    }
}

pub fn check_indices(json: &Value) -> Result<(), String> {
    let check = |within: &Value, at: &str, pattern: &str, list: &str| {
        let count = within[list].as_array().map_or(0, Vec::len) as u64;
        let steps: Vec<_> = pattern.split('/').collect();
        find_beyond(within, &steps, count)
            .map_or(Ok(()), |place| Err(format!("{at}{place}, but there are {count} {list}")))
    };
    for (pattern, list) in INDICES {
        check(json, "", pattern, list)?;
    }
    for pointer in VIEWS_OF_ACCESSORS {
        check(json, "", &format!("accessors/*{pointer}"), "bufferViews")?;
    }
    for (index, clip) in json["animations"].as_array().into_iter().flatten().enumerate() {
        check(clip, &format!("/animations/{index}"), "channels/*/sampler", "samplers")?;
    }
    Ok(())
}

/// Words the first value at `steps` that is not an index below `count`.
fn find_beyond(value: &Value, steps: &[&str], count: u64) -> Option<String> {
    let Some((step, rest)) = steps.split_first() else {
        return value.as_u64().is_none_or(|index| index >= count).then(|| format!(" is {value}"));
    };
    let enter = |name: &dyn std::fmt::Display, member| {
        find_beyond(member, rest, count).map(|place| format!("/{name}{place}"))
    };
    match (*step, value) {
        ("*", Value::Array(all)) => all.iter().enumerate().find_map(|(at, it)| enter(&at, it)),
        ("*", Value::Object(all)) => {
            let mut own = all.iter().filter(|(key, _)| rest.is_empty() || *key != "extras");
            own.find_map(|(key, it)| enter(key, it))
        }
        // serde would read a list as a structure, field by field, and so pass by these checks.
        (_, Value::Array(_)) if *step != "index" => Some(" is a list".into()),
        _ => enter(step, value.get(step)?),
    }
}

pub fn check_tree(document: &Document) -> Result<(), String> {
    let nodes = &document.nodes;
    if nodes.len() > MAX_NODES {
        return Err(format!("the model has more than {MAX_NODES} nodes"));
    }
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for child in &node.children {
            if parents[*child].replace(parent).is_some() {
                return Err(format!("node {child} has two parents"));
            }
        }
    }
    let is_too_deep = |node: &usize| {
        std::iter::successors(Some(*node), |it| parents[*it]).nth(MAX_DEPTH).is_some()
    };
    (0..nodes.len()).find(is_too_deep).map_or(Ok(()), |node| {
        Err(format!("node {node} is in a cycle, or nested more than {MAX_DEPTH} deep"))
    })
}
