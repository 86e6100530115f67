//! Vectors for streamed scenes: tiles with their objects and their sea, and zones with their pieces and models.

use std::{collections::BTreeMap, sync::Arc};

use fastrand::Rng;
use serde_json::{Value as Json, json};
use throng_space::{Layer, Mesh, Motor, Ray, Scene, Terrain, Tile, Tiles, Vec3, tile::Pixel, yaw};
use throng_wire::{
    content::{
        Bounds, GroundTexture, LandInfo, ObjectKind, PlacedModel, ZONE_FORMAT, ZoneDocument,
    },
    look::{Collider, Form, Piece},
    world::WorldInfo,
};

use crate::{random, runs, schema, solids, text};

const SAMPLES: usize = 33;
const LEGS: usize = 70;
const MODELS: [&str; 2] = ["models/room.glb", "models/soup.glb"];

pub fn land(rng: &mut Rng) -> Json {
    let cases = [
        (20, 48.0, Some([0, 0])),
        (60, 50.0, Some([-1, 2])),
        (20, 50.0, Some([-200_001, 31_337])),
        (60, 48.0, Some([9000, -7])),
        (30, 50.0, None),
    ];
    cases
        .into_iter()
        .map(|(tick_rate, tile_m, middle)| run(rng, tick_rate, tile_m, middle))
        .collect()
}

/// With no tile for its middle, it is in a bounded world.
fn run(rng: &mut Rng, tick_rate: u8, tile_m: f64, middle: Option<[i32; 2]>) -> Json {
    let (info, mut tiles) = (Arc::new(info(tile_m)), Vec::new());
    let terrain = match middle {
        None => random::ground(rng, [-40.0, 7.0], true),
        Some([x, z]) => {
            let mut all = Tiles::new(info.clone(), None);
            for at in (1..9).map(|index| [x + index % 3 - 1, z + index / 3 - 1]) {
                let tile = tile(rng, at);
                let pngs = tile.to_pngs(1);
                tiles.push(json!({
                    "at": at,
                    "base": pngs.base,
                    "height": hex::encode(pngs.height),
                    "objects": pngs.objects.map(hex::encode),
                }));
                all.set(at, Some(tile.into()));
            }
            let corner_m = [x, z].map(|it| (f64::from(it) - 0.8) * tile_m);
            Terrain::flat(corner_m, 2.6 * tile_m)
                .expect("it is in the world")
                .with_tiles(all)
                .into()
        }
    };
    let world =
        WorldInfo { land: middle.map(|_| info), ..schema::world(tick_rate, terrain.hash()) };
    let (scenery, meshes) = (random::scenery(rng, &terrain, 5), [room(), soup(rng)]);
    let (mut scene, mut targets) = (Scene::new(terrain.clone(), &scenery), scenery.clone());
    let zones = ["west/b", "east", "west/a"].map(|name| {
        let document = zone(rng, &terrain, &mut targets);
        let collider = |path: &str| {
            Some(Mesh::from_bytes(&meshes[MODELS.iter().position(|it| *it == path)?]).ok()?.into())
        };
        scene.add_layer(&Layer::new(name, 0, &document, collider).into());
        json!({ "name": name, "document": document })
    });
    let awaited = middle.map(|_| terrain.home_m().1.map(|metres| (metres / 64.0).floor() as i32));
    scene.awaited.extend(awaited);
    let objects = middle.zip(terrain.tiles()).map(|([x, z], tiles)| {
        let first = Vec::from_iter(
            tiles.objects(Bounds::of_square([x, z - 1], tile_m).grown(-0.01), |_| true),
        );
        targets.extend(
            first.iter().take(20).map(|it| Piece::new(Form::Box, it.at, Vec3::new(1.0, 2.0, 1.0))),
        );
        Vec::from_iter(first.iter().map(|it| json!([it.pixel.kind(), text::vector(it.at)])))
    });
    let rays = Vec::from_iter((0..300).map(|_| {
        let to = random::one_of(rng, &targets).at + random::vector(rng, 3.0);
        let from = if rng.bool() {
            random::spot(rng, &terrain).raised(2.0)
        } else {
            to + yaw::direction(rng.u16(..), rng.i16(0..16_384)) * 9.0
        };
        let contact = scene.strike(&Ray::between(from, to), |_| false).map(solids::contact_json);
        json!({ "line": [text::vector(from), text::vector(to)], "contact": contact })
    }));
    let probes = Vec::from_iter((0..100).map(|_| random::spot(rng, &terrain)).map(
        |Vec3 { x, z, .. }| {
            text::floats([x, z, terrain.height_m(x, z)].into_iter().chain(terrain.slope(x, z)))
        },
    ));
    let mut motor = Motor::new(Arc::new(world.clone()), scene);
    json!({
        "world": world,
        "scenery": scenery,
        "terrain": middle.is_none().then(|| hex::encode(terrain.to_bytes())),
        "tiles": tiles,
        "meshes": MODELS.into_iter().zip(meshes.map(hex::encode)).collect::<BTreeMap<_, _>>(),
        "zones": zones,
        "awaited": Vec::from_iter(awaited),
        "legs": Vec::from_iter((0..LEGS).map(|_| runs::leg(rng, &mut motor, &targets))),
        "rays": rays,
        "probes": probes,
        "objects": objects.unwrap_or_default(),
    })
}

fn info(tile_m: f64) -> LandInfo {
    let shapes =
        [Some((Form::Cylinder, [0.7, 5.0, 0.7])), Some((Form::Box, [2.5, 0.9, 1.2])), None];
    let kind = |shape: Option<(Form, [f64; 3])>| ObjectKind {
        name: "thing".into(),
        model: None,
        scale: 1.0,
        prefab: None,
        touch_m: 0.0,
        collider: shape.map(|(form, size)| Collider::new(form, size.into())),
        range_m: 100.0,
    };
    let textures = vec![GroundTexture {
        name: "grass".into(),
        colour: "#44aa44".into(),
        image: None,
        size_m: 4.0,
    }];
    let objects = [1, 300, 65_535].into_iter().zip(shapes.map(kind)).collect();
    LandInfo {
        tile_m,
        samples: SAMPLES as u16,
        horizon_m: 1000.0,
        water_m: Some(-1.0),
        textures,
        objects,
    }
}

/// Ridges that cross from tile to tile.
fn tile(rng: &mut Rng, at: [i32; 2]) -> Tile {
    let wave = |axis: usize, sample: usize, length: i32| {
        ((at[axis] * (SAMPLES as i32 - 1) + sample as i32).rem_euclid(2 * length) - length).abs()
    };
    let height = |index: usize| {
        17 * wave(0, index % SAMPLES, 23)
            + 41 * wave(1, index / SAMPLES, 9) * wave(0, index % SAMPLES, 2)
            - 330
    };
    let object = |_| {
        if rng.u8(..25) == 0 {
            Pixel::upright(random::one_of(rng, &[1, 300, 65_535]), rng.f64() * 7.0)
        } else {
            Pixel::default()
        }
    };
    Tile {
        samples: SAMPLES,
        heights: (0..SAMPLES * SAMPLES).map(height).collect(),
        blends: Vec::new(),
        objects: (0..SAMPLES * SAMPLES).map(object).collect(),
    }
}

/// Adds to `targets` what a leg may start by.
fn zone(rng: &mut Rng, terrain: &Terrain, targets: &mut Vec<Piece>) -> ZoneDocument {
    let model = |index: usize| {
        let (at, yaw, scale) = (
            random::spot(rng, terrain),
            random::within(rng, 4.0),
            random::one_of(rng, &[1.0, 0.7, 1.9]),
        );
        PlacedModel { file: MODELS[index % 2].into(), at, yaw, scale, solid: index != 5 }
    };
    let (models, pieces) = (Vec::from_iter((0..6).map(model)), random::scenery(rng, terrain, 8));
    let over = |it: &PlacedModel| Piece::new(Form::Box, it.at, Vec3::new(6.0, 3.0, 6.0) * it.scale);
    targets.extend(models.iter().chain(&models).map(over).chain(pieces.iter().cloned()));
    ZoneDocument { format: ZONE_FORMAT, pieces, models, ..ZoneDocument::default() }
}

/// A floor, two walls, a ramp and a low roof.
fn room() -> Vec<u8> {
    let quads: [[[f32; 3]; 4]; 5] = [
        [[-3.0, 0.25, -3.0], [3.0, 0.25, -3.0], [3.0, 0.25, 3.0], [-3.0, 0.25, 3.0]],
        [[-3.0, -1.0, 3.0], [3.0, -1.0, 3.0], [3.0, 3.0, 3.0], [-3.0, 3.0, 3.0]],
        [[3.0, -1.0, -3.0], [3.0, -1.0, 3.0], [3.0, 3.0, 3.0], [3.0, 3.0, -3.0]],
        [[-3.0, -0.5, -4.0], [-1.0, -0.5, -4.0], [-1.0, 2.9, 2.0], [-3.0, 2.9, 2.0]],
        [[0.0, 1.7, -1.0], [3.0, 1.7, -1.0], [3.0, 2.3, 3.0], [0.0, 2.3, 3.0]],
    ];
    let faces =
        (0..5).flat_map(|quad| [[0, 1, 2], [0, 2, 3]].map(|face| face.map(|it| 4 * quad + it)));
    Mesh::to_bytes(quads.as_flattened(), &Vec::from_iter(faces))
}

fn soup(rng: &mut Rng) -> Vec<u8> {
    let triangle = |_| {
        let middle = random::vector(rng, 3.0);
        [(); 3].map(|()| <[f64; 3]>::from(middle + random::vector(rng, 1.2)).map(|it| it as f32))
    };
    let vertices = Vec::from_iter((0..100).flat_map(triangle));
    Mesh::to_bytes(
        &vertices,
        &Vec::from_iter((0..100).map(|face| [0, 1, 2].map(|it| 3 * face + it))),
    )
}
