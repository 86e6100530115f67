//! Worlds to find paths in, and a real motor to walk them.

use std::sync::Arc;

use throng_ai::paths::{Answer, Paths, Reach, Route, Walker};
use throng_space::{
    Body, Layer, Mesh, Motor, Scene, Solid, Terrain, Tile, Tiles, Vec3, tile::Pixel, yaw,
};
use throng_wire::{
    EntityId,
    content::{Bounds, LandInfo, ObjectKind, PlacedModel, ZoneDocument},
    input::Input,
    look::{Collider, Form, Piece},
    world::{MotorSettings, WorldInfo},
};

pub const TILE_M: f64 = 128.0;
const SAMPLES: usize = 65;

pub fn at(x: f64, y: f64, z: f64) -> Vec3 {
    Vec3::new(x, y, z)
}

/// From its least corner to its greatest.
pub fn block(low: [f64; 3], high: [f64; 3]) -> Piece {
    let (low, high) = (Vec3::from(low), Vec3::from(high));
    Piece::new(Form::Box, Vec3 { y: low.y, ..low.towards(high, 0.5) }, high - low)
}

/// Four walls round the origin, with a gap in the middle of the east one.
pub fn room(half_m: f64, gap_m: f64) -> Vec<Piece> {
    let (a, b, door) = (half_m, half_m + 0.2, gap_m / 2.0);
    vec![
        block([-b, 0.0, -b], [-a, 3.0, b]),
        block([-b, 0.0, -b], [b, 3.0, -a]),
        block([-b, 0.0, a], [b, 3.0, b]),
        block([a, 0.0, -b], [b, 3.0, -door]),
        block([a, 0.0, door], [b, 3.0, b]),
    ]
}

/// Turned about the origin, and then moved.
pub fn placed(mut pieces: Vec<Piece>, radians: f64, to: Vec3) -> Vec<Piece> {
    for piece in &mut pieces {
        piece.at = yaw::rotate(piece.at, yaw::from_radians(radians)) + to;
        piece.yaw += radians;
    }
    pieces
}

/// What endless land has at one sample.
#[derive(Default)]
pub struct Sample {
    pub height_m: f64,
    pub texture: usize,
    pub has_tree: bool,
}

pub struct Lab {
    pub motor: Motor,
    pub paths: Paths,
}

impl Lab {
    pub fn new(terrain: Terrain, scenery: &[Piece], walker: Walker) -> Lab {
        let Walker { radius_m, height_m, .. } = walker;
        let (name, hash, viewer, schema, catalogue, assets) = Default::default();
        let world = WorldInfo {
            name,
            tick_rate: 20,
            terrain: hash,
            motor: MotorSettings { radius_m, height_m, ..MotorSettings::default() },
            viewer,
            schema,
            catalogue,
            land: None,
            assets,
            content_url: None,
        };
        let motor = Motor::new(world.into(), Scene::new(terrain.into(), scenery));
        Lab { motor, paths: Paths::new(walker) }
    }

    pub fn among(scenery: &[Piece]) -> Lab {
        Lab::new(plain(), scenery, Walker::default())
    }

    pub fn answer(&mut self, from: Vec3, to: Vec3) -> Answer {
        self.paths.ask(0, from, to);
        self.paths.work(&self.motor.scene, 100_000_000);
        self.paths.poll().expect("five seconds of work are enough").1
    }

    /// Finds a whole route, and has the motor walk it.
    #[track_caller]
    pub fn travel(&mut self, from: Vec3, to: Vec3) -> Route {
        let Answer { reach, route } = self.answer(from, to);
        assert_eq!(reach, Reach::Whole, "from {from:?} to {to:?}: {route:?}");
        let end = self.walk(from, &route);
        assert!((end - to).level_length() < 1.5, "{end:?} is not at {to:?}");
        route
    }

    /// Heads for each corner in turn, with no steering. It must not be held up, nor fall.
    #[track_caller]
    pub fn walk(&self, from: Vec3, route: &Route) -> Vec3 {
        let body = Body { position: from, ..Body::default() }.for_motor(self.motor.terrain());
        let mut body = self.motor.step(&body, Input::default());
        for corner in &route.corners {
            let mut ticks_left = 20 + ((*corner - body.position).length() * 12.0) as u32;
            while (*corner - body.position).level_length() > 0.2 {
                let way = *corner - body.position;
                let yaw = yaw::from_radians(way.x.atan2(way.z));
                body = self.motor.step(&body, Input { yaw, forward: 127, ..Input::default() });
                ticks_left -= 1;
                assert!(
                    ticks_left > 0 && body.velocity.y > -6.0,
                    "{body:?} to {corner:?} of {route:?}"
                );
            }
            assert!(
                (corner.y - body.position.y).abs() < 0.9,
                "{body:?} at {corner:?} of {route:?}"
            );
        }
        body.position
    }

    /// Puts an entity's solid in, or takes it out.
    pub fn set(&mut self, id: u64, piece: &Piece, is_there: bool) {
        let solid = Solid::of_piece(piece);
        let (Vec3 { x, z, .. }, [x_m, z_m]) = (solid.at, solid.extent_m());
        self.motor.scene.set(EntityId(id), is_there.then_some(solid));
        self.paths.touch(Bounds([x - x_m, z - z_m, x + x_m, z + z_m]));
    }

    /// Adds a zone with one model, whose triangles are those of some boxes and ramps.
    pub fn add_model(&mut self, pieces: &[Piece], at: Vec3, yaw: f64, phase: u8) {
        let (mut vertices, mut faces) = (Vec::new(), Vec::new());
        for piece in pieces {
            let first = vertices.len() as u32;
            for corner in 0..8 {
                let [x, y, z] = [1, 2, 4].map(|bit| f64::from(corner & bit != 0));
                let y = if piece.shape == Form::Ramp { y * z } else { y };
                let offset =
                    Vec3::new((x - 0.5) * piece.size.x, y * piece.size.y, (z - 0.5) * piece.size.z);
                let corner = piece.at + yaw::rotate(offset, yaw::from_radians(piece.yaw));
                vertices.push(<[f64; 3]>::from(corner).map(|it| it as f32));
            }
            let sides = [
                [0, 1, 3, 2],
                [4, 5, 7, 6],
                [0, 1, 5, 4],
                [2, 3, 7, 6],
                [0, 2, 6, 4],
                [1, 3, 7, 5],
            ];
            for [a, b, c, d] in sides.map(|side| side.map(|it| first + it)) {
                faces.extend([[a, b, c], [a, c, d]]);
            }
        }
        let mesh = Arc::new(Mesh::from_bytes(&Mesh::to_bytes(&vertices, &faces)).unwrap());
        let model = PlacedModel { file: "model.glb".into(), at, yaw, scale: 1.0, solid: true };
        let zone = ZoneDocument { models: vec![model], ..Default::default() };
        self.motor
            .scene
            .add_layer(&Layer::new("zone", phase, &zone, |_| Some(mesh.clone())).into());
    }
}

pub fn plain() -> Terrain {
    Terrain::flat([-1000.0; 2], 2000.0).unwrap()
}

/// Endless land with a sea at -1 m, loaded for some tiles on each side of a tile's corner.
pub fn land(middle: [i32; 2], reach: i32, mut sample: impl FnMut(f64, f64) -> Sample) -> Terrain {
    let tree = ObjectKind {
        name: "tree".into(),
        model: None,
        scale: 1.0,
        prefab: None,
        touch_m: 0.0,
        collider: Some(Collider::new(Form::Cylinder, at(0.6, 5.0, 0.6))),
        range_m: 100.0,
    };
    let info = LandInfo {
        tile_m: TILE_M,
        samples: SAMPLES as u16,
        horizon_m: 1000.0,
        water_m: Some(-1.0),
        textures: Vec::new(),
        objects: [(1, tree)].into(),
    };
    let mut tiles = Tiles::new(info.into(), None);
    for [x, z] in (-reach..reach).flat_map(|z| (-reach..reach).map(move |x| [x, z])) {
        let mut tile = Tile { samples: SAMPLES, ..Tile::default() };
        for index in 0..SAMPLES * SAMPLES {
            let metres = |tile: i32, index: usize| f64::from(tile) * TILE_M + 2.0 * index as f64;
            let sample = sample(metres(x, index % SAMPLES), metres(z, index / SAMPLES));
            tile.heights.push((sample.height_m * 64.0) as i32);
            tile.blends.push(throng_space::tile::pure(sample.texture));
            tile.objects.push(if sample.has_tree { Pixel::upright(1, 0.0) } else { Pixel(0) });
        }
        tiles.set([middle[0] + x, middle[1] + z], Some(tile.into()));
    }
    plain().with_tiles(tiles)
}

pub fn hills(x: f64, z: f64) -> f64 {
    6.0 + 3.0 * (x / 9.0).sin() + 3.0 * (z / 13.0 + x / 31.0).cos()
}
