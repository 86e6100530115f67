//! The steps for models, images, sounds and maps, and the library of all that they make.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};
use throng_formats::{Image, Map, Model, Sound};
use throng_sim::game::spelling::suggestion;
use throng_space::Mesh;
use throng_wire::{
    Vec3,
    content::{Asset, Assets},
    look::{Form, Piece},
};

use super::{Build, Step};
use crate::{FileKind, Problem, content::Cost, file};

/// A model's outline from afar is this many columns along each side.
const COLUMNS: usize = 3;
const FOREIGN_MODELS: [&str; 5] = ["fbx", "obj", "dae", "stl", "ply"];
/// As a browser has a sound once it is decoded.
const SOUND_BYTES_PER_S: f64 = 48_000.0 * 2.0 * 4.0;

type Made = Vec<(String, Asset, Cost)>;

#[derive(Default)]
pub(crate) struct Library {
    pub assets: Assets,
    pub costs: BTreeMap<String, Cost>,
    pub models: BTreeMap<String, ModelFacts>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ModelFacts {
    pub clips: Vec<String>,
    /// No part of it is farther from its origin, seen from above.
    pub radius_m: f64,
    /// The least and the greatest corner of each of a few boxes that look like it from afar.
    pub outline: Vec<[Vec3; 2]>,
}

/// A Tiled map, in cells from its top left.
#[derive(Serialize, Deserialize)]
pub(crate) struct MapFacts {
    pub size: [f64; 2],
    /// An asset's path.
    pub floor: String,
    /// Each is one high.
    pub walls: Vec<Piece>,
    pub things: Vec<Thing>,
    notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Thing {
    pub id: u32,
    pub class: String,
    pub at: [f64; 2],
    pub yaw: f64,
    pub properties: Vec<(String, serde_json::Value)>,
}

impl Library {
    pub fn gather(build: &mut Build) -> Result<Library, Problem> {
        let mut library = Library::default();
        for name in build.files.keys().cloned().collect::<Vec<_>>() {
            let (folder, path) = (name.split('/').next().unwrap_or_default(), Path::new(&name));
            let kind = FileKind::named(path)
                .or(file::has_extension(path, &["png"]).then_some(FileKind::Image));
            match (folder, kind) {
                ("models", Some(FileKind::Model)) => {
                    let (made, facts) = build.step(&name, "model", |step| model(step, &name))?;
                    library.models.insert(name, facts);
                    library.add(made);
                }
                ("textures", Some(FileKind::Image)) => {
                    library.add(build.step(&name, "image", |step| lone(step, &name, image))?)
                }
                ("sounds", Some(FileKind::Sound)) => {
                    library.add(build.step(&name, "sound", |step| lone(step, &name, sound))?)
                }
                ("models", _) if file::has_extension(path, &FOREIGN_MODELS) => {
                    build.notes.push(format!("{name} is left out: export it as glTF or GLB"))
                }
                _ => {}
            }
        }
        Ok(library)
    }

    /// Only a map that a zone uses is laid out.
    pub fn map(&mut self, build: &mut Build, name: &str) -> Result<MapFacts, Problem> {
        let (made, facts) = build.step(name, "map", |step| map(step, name))?;
        self.add(made);
        build.notes.extend(facts.notes.iter().map(|note| format!("{name}: {note}")));
        Ok(facts)
    }

    /// An asset's own path, from one that a file gives. Else help.
    pub fn find(&self, build: &Build, kind: FileKind, written: &str) -> Result<String, String> {
        let is_of_kind = |(path, asset): &(&String, &Asset)| match (
            self.models.contains_key(*path),
            &asset.colour,
        ) {
            (true, _) => kind == FileKind::Model,
            (_, Some(_)) => kind == FileKind::Image,
            _ => kind == FileKind::Sound,
        };
        let help = |otherwise: String| {
            suggestion(written, self.assets.iter().filter(is_of_kind).map(|it| &**it.0))
                .unwrap_or(otherwise)
        };
        let found =
            self.assets.get_key_value(build.find(written).map_err(help)?).filter(is_of_kind);
        found.map(|(path, _)| path.clone()).ok_or_else(|| {
            match kind {
                FileKind::Model => "a model is a .gltf or .glb file in `models`",
                FileKind::Image => "an image is a .png or .jpg file in `textures`",
                _ => "a sound is a .wav, .ogg or .mp3 file in `sounds`",
            }
            .into()
        })
    }

    fn add(&mut self, made: Made) {
        for (path, asset, cost) in made {
            self.assets.insert(path.clone(), asset);
            self.costs.insert(path, cost);
        }
    }
}

type Importer = fn(&mut Step, &str, &[u8]) -> Result<(String, Asset, Cost), Problem>;

fn lone(step: &mut Step, name: &str, import: Importer) -> Result<Made, Problem> {
    let bytes = step.read(name).map_err(|cause| Problem::new(Path::new(name), cause))?;
    Ok(vec![import(step, name, &bytes)?])
}

fn image(step: &mut Step, name: &str, bytes: &[u8]) -> Result<(String, Asset, Cost), Problem> {
    let image = Image::read(name, bytes).map_err(|error| step.explain(error))?;
    // Its smaller copies add a third.
    let cost = Cost { memory_bytes: image.rgba.len() as u64 * 4 / 3, ..Cost::default() };
    Ok((
        name.into(),
        Asset { blob: step.put(bytes), colour: Some(image.mean_colour()), collider: None },
        cost,
    ))
}

fn sound(step: &mut Step, name: &str, bytes: &[u8]) -> Result<(String, Asset, Cost), Problem> {
    let seconds = Sound::read(name, bytes).map_err(|error| step.explain(error))?.seconds;
    let cost = Cost { memory_bytes: (seconds * SOUND_BYTES_PER_S) as u64, ..Cost::default() };
    Ok((name.into(), Asset { blob: step.put(bytes), ..Asset::default() }, cost))
}

fn model(step: &mut Step, name: &str) -> Result<(Made, ModelFacts), Problem> {
    let model =
        Model::read(name, &mut |path| step.read(path)).map_err(|error| step.explain(error))?;
    let mut made: Made = model
        .images
        .iter()
        .map(|(path, bytes)| image(step, path, bytes))
        .collect::<Result<_, _>>()?;
    let collider =
        (!model.faces.is_empty()).then(|| step.put(&Mesh::to_bytes(&model.vertices, &model.faces)));
    let asset = Asset { blob: step.put(&model.glb), colour: Some(model.colour.clone()), collider };
    let needs = model.images.iter().map(|(path, _)| path.clone()).collect();
    // It is held as it came, and once more for drawing.
    let cost = Cost {
        memory_bytes: 2 * model.glb.len() as u64,
        triangles: model.drawn_triangles as u64,
        needs,
    };
    made.push((name.into(), asset, cost));
    let radius_m =
        model.vertices.iter().map(|[x, _, z]| f64::from(x * x + z * z).sqrt()).fold(0.0, f64::max);
    Ok((made, ModelFacts { outline: outline(&model), radius_m, clips: model.animations }))
}

/// Cuts a model into columns, each as high as the highest triangle in it.
fn outline(Model { vertices, faces, .. }: &Model) -> Vec<[Vec3; 2]> {
    let extent = |points: &mut dyn Iterator<Item = &[f32; 3]>| {
        points.fold([[f64::MAX; 3], [f64::MIN; 3]], |[low, high], point| {
            [
                [0, 1, 2].map(|it| low[it].min(point[it].into())),
                [0, 1, 2].map(|it| high[it].max(point[it].into())),
            ]
        })
    };
    let ([low, high], mut tops) = (extent(&mut vertices.iter()), [[None::<f64>; COLUMNS]; COLUMNS]);
    let edge = |axis: usize, index: usize| {
        low[axis] + (high[axis] - low[axis]) * index as f64 / COLUMNS as f64
    };
    for face in faces {
        let [from, to] = extent(&mut face.iter().map(|index| &vertices[*index as usize]));
        let spans = |axis: usize| {
            (0..COLUMNS)
                .filter(move |it| from[axis] <= edge(axis, it + 1) && edge(axis, *it) <= to[axis])
        };
        for (x, z) in spans(0).flat_map(|x| spans(2).map(move |z| (x, z))) {
            tops[x][z] = Some(tops[x][z].map_or(to[1], |top| top.max(to[1])));
        }
    }
    let column = |(x, z): (usize, usize)| {
        Some([
            Vec3::new(edge(0, x), low[1], edge(2, z)),
            Vec3::new(edge(0, x + 1), tops[x][z]?, edge(2, z + 1)),
        ])
    };
    (0..COLUMNS * COLUMNS).map(|it| (it % COLUMNS, it / COLUMNS)).filter_map(column).collect()
}

fn map(step: &mut Step, name: &str) -> Result<(Made, MapFacts), Problem> {
    let read = &mut |path: &str| step.read(path);
    let layout = Map::read(name, read)
        .and_then(|map| map.lay_out(read))
        .map_err(|error| step.explain(error))?;
    let floor = format!("{name}#floor");
    let made = vec![image(step, &floor, &layout.floor.to_png())?];
    // Seen from above with z downwards, a yaw turns against the clock.
    let walls = layout.walls.into_iter().map(|wall| {
        let (shape, [x, z], [width, depth]) =
            (if wall.is_round { Form::Cylinder } else { Form::Box }, wall.centre, wall.size);
        let mut piece = Piece::new(shape, Vec3::new(x, 0.0, z), Vec3::new(width, 1.0, depth));
        (piece.yaw, piece.colour) = (-wall.radians, Some(wall.colour));
        piece
    });
    let things = layout.things.into_iter().map(|it| Thing {
        id: it.id,
        class: it.class,
        at: it.at,
        yaw: -it.radians,
        properties: it.properties,
    });
    Ok((
        made,
        MapFacts {
            size: layout.size,
            floor,
            walls: walls.collect(),
            things: things.collect(),
            notes: layout.notes,
        },
    ))
}
