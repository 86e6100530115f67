use std::{fs, path::Path};

use throng_content::{Code, World, pack};
use throng_wire::content::Hash;

use crate::folder::{Folder, assert_says, colour_png};

/// One triangle, with a buffer of its own and a texture that others may have too.
fn model(folder: &Folder, name: &str, width_m: f32) {
    folder.write(
        &format!("models/{name}.bin"),
        [0.0, 0.0, 0.0, width_m, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).as_flattened(),
    );
    let gltf = serde_json::json!({
        "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }], "images": [{ "uri": "../Textures/Bark.png" }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "uri": format!("{name}.bin"), "byteLength": 36 }],
    });
    folder.write(&format!("models/{name}.gltf"), gltf.to_string());
}

fn two_models() -> Folder {
    let folder = Folder::new();
    folder.write("textures/bark.png", colour_png([1, 1], &[90, 60, 30]));
    [("oak", 1.0), ("elm", 2.0)]
        .into_iter()
        .for_each(|(name, width_m)| model(&folder, name, width_m));
    folder
}

fn load(folder: &Folder, cache: &Path) -> World {
    folder.write("world.toml", "");
    World::load_all(folder.0.path(), &[], Some(cache.into())).unwrap()
}

#[test]
fn only_what_depends_on_a_change_is_rebuilt_and_a_team_builds_it_once() {
    let (mine, yours, cache) = (two_models(), two_models(), Folder::new());
    let world = load(&mine, cache.0.path());
    let rebuilt = || Code::read(&world.pipeline).unwrap().content.rebuilt.join(" ");
    assert_eq!((world.code.content.rebuilt.len(), rebuilt()), (3, "".into()));
    model(&mine, "oak", 3.0);
    assert_eq!(rebuilt(), "models/oak.gltf");
    mine.write("textures/bark.png", colour_png([1, 1], &[1, 2, 3]));
    assert_eq!(rebuilt(), "models/elm.gltf models/oak.gltf textures/bark.png");
    let (before, after) = (
        &world.code.content.geography.assets,
        Code::read(&world.pipeline).unwrap().content.geography.assets.clone(),
    );
    let changed: Vec<_> = after
        .iter()
        .filter(|(path, it)| before[*path].blob != it.blob)
        .map(|(path, _)| path.to_lowercase())
        .collect();
    assert!(
        !changed.contains(&"models/elm.gltf".into())
            && changed.contains(&"textures/bark.png".into()),
        "{changed:?}"
    );

    let theirs = load(&yours, cache.0.path());
    assert!(theirs.code.content.rebuilt.is_empty() && theirs.code.content == world.code.content);
}

#[test]
fn a_cache_that_is_damaged_or_cannot_be_written_costs_only_time() {
    let (folder, cache) = (two_models(), Folder::new());
    let whole = load(&folder, cache.0.path());
    for kind in ["blobs", "steps"] {
        let files = fs::read_dir(cache.0.path().join(kind))
            .unwrap()
            .flat_map(|it| fs::read_dir(it.unwrap().path()).unwrap());
        files.for_each(|file| fs::write(file.unwrap().path(), "[]").unwrap());
        for world in [load(&folder, cache.0.path()), load(&folder, &cache.write("a file", ""))] {
            assert!(
                world.code.content == whole.code.content
                    && world.code.content.blobs().all(|it| world
                        .pipeline
                        .shelf
                        .blob(it.hash)
                        .is_some())
            );
        }
    }
}

#[test]
fn no_reference_and_no_link_leaves_the_world() {
    let (folder, elsewhere) = (two_models(), Folder::new());
    let text = fs::read_to_string(folder.0.path().join("models/oak.gltf")).unwrap();
    for (uri, cause) in [
        ("../../oak.bin", "../../oak.bin"),
        ("../world.toml", "in none of the folders"),
        ("gone.bin", "no file `models/gone.bin`"),
    ] {
        folder.write("models/oak.gltf", text.replace("oak.bin", uri));
        assert_says(folder.load("", &[]), &["oak.gltf", cause]);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(
            elsewhere.write("secret.png", ""),
            folder.0.path().join("textures/secret.png"),
        )
        .unwrap();
        assert_says(folder.load("", &[]), &["secret.png", "may not be or hold a link"]);
    }
}

#[test]
fn a_pack_is_the_same_world_with_each_regions_blobs_together_and_damage_is_found() {
    let folder = two_models();
    folder.write("scripts/main.luau", "return 1");
    folder.write("zones/east.toml", "origin = [4000, 0]\n[[model]]\nfile = 'models/oak.gltf'");
    folder.write("zones/west.toml", "origin = [-4000, 0]\n[[model]]\nfile = 'models/elm.gltf'");
    let (world, path) = (
        folder.load("[terrain]\nendless = true", &["world.seed=5"]).unwrap(),
        folder.0.path().join("a.pack"),
    );
    assert_eq!(pack::write(&world, [].into_iter(), &path).unwrap().regions, 2);
    let open = |overrides: &[&str]| {
        World::load(&path, &overrides.iter().map(|it| it.to_string()).collect::<Vec<_>>())
    };
    let packed = open(&[]).unwrap();
    assert!((&packed.settings, packed.code.to_text()) == (&world.settings, world.code.to_text()));
    assert_eq!(packed.terrain.height_m(70.0, 9.0), world.terrain.height_m(70.0, 9.0));
    assert_eq!(open(&["players.max=3"]).unwrap().settings.players.max, 3);
    assert_says(open(&["world.seed=6"]), &["cannot be changed"]);

    // Once one blob of a region has been read, the rest of it needs no file.
    let (bytes, assets) = (fs::read(&path).unwrap(), &world.code.content.geography.assets);
    let get = |world: &World, hash| world.pipeline.shelf.blob(hash).map(|it| Hash::of(&it));
    let [oak, elm] = ["models/oak.gltf", "models/elm.gltf"]
        .map(|path| [assets[path].blob.hash, assets[path].collider.unwrap().hash]);
    assert_eq!(get(&packed, oak[0]), Some(oak[0]));
    assert!(pack::write(&world, [].into_iter(), &folder.0.path().join("world.toml")).is_err());
    assert!(pack::verify(&open(&[]).unwrap(), &path).is_ok());
    fs::write(&path, "").unwrap();
    assert_says(pack::verify(&packed, &path), &["copy of `Textures/Bark.png` is damaged"]);
    assert_eq!([oak[1], elm[0]].map(|hash| get(&packed, hash)), [Some(oak[1]), None]);

    for at in (8..bytes.len()).step_by(23) {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x10;
        for damaged in [&damaged[..], &bytes[..at]] {
            fs::write(&path, damaged).unwrap();
            match open(&[]) {
                Ok(world) => assert!(
                    world.code.to_text() == packed.code.to_text()
                        && get(&world, elm[0]).is_none_or(|it| it == elm[0])
                ),
                problem => assert_says(problem, &["the pack is"]),
            }
        }
    }
}
