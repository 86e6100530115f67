//! glTF and GLB.

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};
use throng_formats::{Error, Image, Model};

use crate::folder::{damaged, reader};

/// Red beside blue.
fn palette() -> Vec<u8> {
    Image { width: 2, height: 1, rgba: vec![255, 0, 0, 255, 0, 0, 255, 255] }.to_png()
}

/// Three corners, their places in the palette, their indices, a number that is not one, a palette.
fn buffer() -> Vec<u8> {
    let numbers = [0., 0., 0., 1., 0., 0., 0., 1., 0., 0.7, 0.5, 0.7, 0.5, 0.7, 0.5f32];
    let numbers = numbers.map(f32::to_le_bytes);
    [numbers.as_flattened(), &[0, 1, 2, 3], &f32::NAN.to_le_bytes(), &palette()].concat()
}

fn triangle() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "translation": [10, 0, 0], "children": [1] }, { "mesh": 0, "scale": [2, 2, 2] }],
        "meshes": [{ "primitives": [
            { "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "indices": 2, "material": 0 }
        ] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 1 }],
        "images": [{ "uri": "unused.webp" }, { "uri": "../textures/my%20palette.png" }],
        "accessors": [
            { "bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC3" },
            { "bufferView": 1, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2" },
            { "bufferView": 1, "byteOffset": 60, "componentType": 5121, "count": 3, "type": "SCALAR" },
        ],
        "bufferViews": [
            { "buffer": 0, "byteOffset": 68, "byteLength": palette().len() },
            { "buffer": 0, "byteLength": 68 },
        ],
        "buffers": [{ "uri": "a.bin" }],
    })
}

fn read(bytes: &[u8]) -> Result<Model, Error> {
    let (buffer, palette) = (buffer(), palette());
    let files = [
        ("models/a.gltf", bytes),
        ("models/a.bin", &buffer),
        ("textures/my palette.png", &palette),
    ];
    Model::read("models/a.gltf", &mut reader(&files))
}

/// Each change is a JSON pointer and its new value.
fn changed(changes: &[(&str, Value)]) -> Result<Model, Error> {
    let mut json = triangle();
    for (pointer, value) in changes {
        match (json.pointer_mut(pointer), pointer.rsplit_once('/').unwrap()) {
            (Some(old), _) => *old = value.clone(),
            (None, (parent, key)) => json.pointer_mut(parent).unwrap()[key] = value.clone(),
        }
    }
    read(json.to_string().as_bytes())
}

fn json_of(glb: &[u8]) -> Value {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    serde_json::from_slice(&glb[20..20 + length]).unwrap()
}

#[test]
fn a_model_is_flattened_and_has_the_colour_that_it_shows_of_its_palette() {
    let model = changed(&[]).unwrap();
    assert_eq!(model.vertices, [[10.0, 0.0, 0.0], [12.0, 0.0, 0.0], [10.0, 2.0, 0.0]]);
    assert_eq!((model.faces, model.colour.as_str()), (vec![[0, 1, 2]], "#0000ff"));
    assert_eq!(model.images, [("textures/my palette.png".into(), palette())]);
    let packed = json_of(&model.glb);
    assert_eq!(packed["images"], json!([{ "uri": "textures/my palette.png" }]));
    assert_eq!(packed["textures"][0]["source"], 0);
}

#[test]
fn an_embedded_image_is_taken_out_of_the_packed_model() {
    let uri = format!("data:image/png;base64,{}", STANDARD.encode(palette()));
    for image in [json!({ "bufferView": 0 }), json!({ "uri": uri })] {
        let model = changed(&[("/images/1", image)]).unwrap();
        assert_eq!(model.images, [("models/a.gltf#1".into(), palette())]);
        assert_eq!(json_of(&model.glb)["buffers"], json!([{ "byteLength": 68 }]));
    }
}

#[test]
fn a_packed_model_needs_no_other_file() {
    let model = changed(&[("/textures/0", json!({}))]).unwrap();
    assert_eq!(Model::read("b.glb", &mut reader(&[("b.glb", &model.glb)])).unwrap(), model);
}

#[test]
fn a_node_named_collider_blocks_and_is_not_drawn() {
    let nodes = json!([{ "mesh": 0, "children": [1] }, { "mesh": 0, "name": "Collider.001", "scale": [-3, 1, 1] }]);
    let model = changed(&[("/nodes", nodes)]).unwrap();
    assert_eq!((model.triangles, model.drawn_triangles), (1, 1));
    assert_eq!(model.vertices, [[0.0, 0.0, 0.0], [0.0, 1.0, 0.0], [-3.0, 0.0, 0.0]]);
    let nodes = &json_of(&model.glb)["nodes"];
    assert!(nodes[0]["mesh"] == 0 && nodes[1]["mesh"].is_null());
}

#[test]
fn strips_fans_lines_and_sparse_accessors_are_read() {
    let zeros = json!({ "componentType": 5126, "count": 5, "type": "VEC3", "sparse": {
        "count": 1,
        "indices": { "bufferView": 1, "byteOffset": 62, "componentType": 5121 },
        "values": { "bufferView": 1, "byteOffset": 12 },
    } });
    let with_mode = |mode| {
        let primitive = json!({ "attributes": { "POSITION": 0 }, "mode": mode });
        changed(&[("/accessors/0", zeros.clone()), ("/meshes/0/primitives/0", primitive)]).unwrap()
    };
    assert_eq!(with_mode(5).faces, [[0, 1, 2], [1, 3, 2], [2, 3, 4]]);
    assert_eq!(with_mode(5).vertices[2], [12.0, 0.0, 0.0]);
    assert_eq!([6, 1].map(|mode| with_mode(mode).triangles), [3, 0]);
}

#[test]
fn an_optional_extension_that_is_not_supported_is_left_out() {
    let used = json!(["KHR_draco_mesh_compression", "KHR_materials_unlit"]);
    let draco = ("/meshes/0/primitives/0/extensions", json!({ "KHR_draco_mesh_compression": {} }));
    let packed = json_of(&changed(&[("/extensionsUsed", used), draco]).unwrap().glb).to_string();
    assert!(packed.contains("unlit") && !packed.contains("draco"));
}

#[test]
fn what_is_wrong_with_a_model_is_named() {
    let chain: Value = (1..300).map(|it| json!({ "children": [it] })).chain([json!({})]).collect();
    for (pointer, value, cause) in [
        (
            "/extensionsRequired",
            json!(["EXT_meshopt_compression"]),
            "needs EXT_meshopt_compression",
        ),
        ("/asset/version", json!("1.0"), "glTF 1.0 is not supported"),
        ("/buffers/0/uri", json!("b.bin"), "there is no `models/b.bin`"),
        ("/buffers/0/uri", json!("%2e%2e%2f%2e%2e/a.bin"), "leaves the world's folder"),
        ("/images/1/uri", json!("https://example.com/a.png"), "a URL"),
        ("/nodes/1/mesh", json!(4), "/nodes/1/mesh is 4, but there are 1 meshes"),
        ("/nodes/1", json!([null, [9]]), "/nodes/1 is a list"),
        ("/nodes/1/children", json!([0]), "in a cycle"),
        ("/nodes/1/children", json!([1]), "two parents"),
        ("/nodes", chain, "nested more than 256 deep"),
        ("/nodes/1/scale", json!([1e300, 1, 1]), "not at a finite place"),
        ("/accessors/2/byteOffset", json!(61), "uses vertex 3, but has 3 vertices"),
        ("/accessors/1/byteOffset", json!(44), "accessor 1 holds a number that is not finite"),
        ("/accessors/0/count", json!(9), "accessor 0 does not fit"),
        ("/accessors/0/count", json!(4_000_000_000u32), "too large"),
        ("/bufferViews/1/byteLength", json!(9999), "`a.bin` is too short"),
    ] {
        let error = changed(&[(pointer, value)]).unwrap_err();
        assert!(error.cause.contains(cause) && error.file == "models/a.gltf", "{error}");
    }
    assert_eq!(read(b"{\n\n\"asset\" 2}").unwrap_err().line, Some(3));
    assert!(read("[".repeat(100_000).as_bytes()).is_err());
}

#[test]
fn a_model_saved_on_windows_is_the_same() {
    let text = format!("\u{feff}{:#}", triangle()).replace('\n', "\r\n").replace("../", "..\\\\");
    assert_eq!(read(text.as_bytes()), changed(&[]));
}

#[test]
fn a_damaged_model_is_refused_or_sound() {
    let glb = changed(&[("/textures/0", json!({}))]).unwrap().glb;
    for model in damaged(&glb).flat_map(|bytes| read(&bytes)) {
        assert!(model.faces.as_flattened().iter().all(|it| (*it as usize) < model.vertices.len()));
    }
}
