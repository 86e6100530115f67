//! Models, colliders, images and sounds. An input's first byte says which.

#![no_main]

use libfuzzer_sys::fuzz_target;
use throng_formats::{Image, Model, Sound};
use throng_fuzz::{files_in, read, sow, split, tagged};
use throng_space::Mesh;

const MODEL: u8 = 0;
const COLLIDER: u8 = 1;
const IMAGE: u8 = 2;
const SOUND: u8 = 3;

const NAME: &str = "model.glb";
const MAX_SEED_BYTES: usize = 32 << 10;

fuzz_target!(init: sow(seeds), |input: &[u8]| run(input));

fn run(input: &[u8]) {
    match input {
        [MODEL, bytes @ ..] => check_model(&split(bytes)),
        [COLLIDER, bytes @ ..] => {
            if let Ok(mesh) = Mesh::from_bytes(bytes) {
                assert!(bytes.starts_with(&mesh.bytes()));
            }
        }
        [IMAGE, bytes @ ..] => {
            if let Ok(Image { width, height, rgba }) = Image::read("image.png", bytes) {
                assert_eq!(rgba.len(), 4 * width as usize * height as usize);
            }
        }
        [SOUND, bytes @ ..] => {
            if let Ok(Sound { seconds, .. }) = Sound::read("sound.wav", bytes) {
                assert!(seconds.is_finite() && seconds >= 0.0);
            }
        }
        _ => {}
    }
}

/// The second part stands for every file that the first refers to.
fn check_model(parts: &[&[u8]]) {
    let Some(model) = read_model(parts[0], parts.get(1).copied()) else { return };
    if !model.faces.is_empty() {
        let collider = Mesh::to_bytes(&model.vertices, &model.faces);
        assert!(Mesh::from_bytes(&collider).is_ok(), "a client takes a model's collider");
    }
    let image = model.images.first().map(|(_, bytes)| &bytes[..]);
    let again = read_model(&model.glb, image).expect("what is packed for browsers is a model too");
    assert_eq!((again.nodes, again.triangles), (model.nodes, model.triangles));
}

fn read_model(own: &[u8], other: Option<&[u8]>) -> Option<Model> {
    let mut reader = |path: &str| -> Result<Vec<u8>, String> {
        let bytes = if path == NAME { Some(own) } else { other };
        bytes.map(|it| it.to_vec()).ok_or("it is missing".into())
    };
    Model::read(NAME, &mut reader).ok()
}

fn seeds() -> Vec<Vec<u8>> {
    let mut models = files_in("examples/homestead/models");
    models.retain(|it| it.len() <= MAX_SEED_BYTES);
    models.push(read("web/e2e/plain/models/bush.gltf"));
    let smallest = models.iter().filter_map(|it| read_model(it, None));
    let smallest = smallest.filter(|it| !it.faces.is_empty()).min_by_key(|it| it.faces.len());
    let Model { vertices, faces, .. } = smallest.unwrap();

    let mut seeds: Vec<_> = models.iter().map(|it| tagged(MODEL, it)).collect();
    seeds.extend([
        tagged(COLLIDER, Mesh::to_bytes(&vertices, &faces)),
        tagged(IMAGE, read("examples/homestead/textures/rock.png")),
        tagged(IMAGE, b"\xff\xd8\xff\xe0"),
        tagged(SOUND, read("examples/homestead/sounds/knock.wav")),
        tagged(SOUND, b"OggS"),
        tagged(SOUND, b"ID3"),
    ]);
    seeds
}
