//! Random things that lean towards the edges of their ranges.

use std::sync::Arc;

use fastrand::Rng;
use throng_space::{Grid, Terrain, Vec3};
use throng_wire::{
    EntityId,
    input::Input,
    look::{Form, Piece, Substance},
    motion::{COARSEST_GRAIN, Motion, Path},
};

/// The origin, a negative place and 1,000 km out.
pub const PLACES_M: [[f64; 2]; 3] = [[0.0, 0.0], [-517.25, -70.5], [1_000_000.0, -1_000_000.0]];

pub fn one_of<T: Clone>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())].clone()
}

/// From `-limit` to `limit`.
pub fn within(rng: &mut Rng, limit: f64) -> f64 {
    (2.0 * rng.f64() - 1.0) * limit
}

pub fn vector(rng: &mut Rng, limit: f64) -> Vec3 {
    [(); 3].map(|()| within(rng, limit)).into()
}

/// Every length in bits is as likely as any other.
pub fn any_width(rng: &mut Rng) -> u64 {
    rng.u64(..) >> rng.u32(..64)
}

pub fn entity_id(rng: &mut Rng) -> EntityId {
    EntityId(any_width(rng).max(1))
}

pub fn bytes(rng: &mut Rng, max_len: usize) -> Vec<u8> {
    (0..rng.usize(..=max_len)).map(|_| rng.u8(..)).collect()
}

/// Cuts the bytes short, adds one or flips a bit.
pub fn damage(rng: &mut Rng, bytes: &mut Vec<u8>) {
    let at = rng.usize(..bytes.len().max(1));
    match (rng.u8(..6), bytes.get_mut(at)) {
        (0, _) => bytes.truncate(at),
        (1, _) | (_, None) => bytes.push(rng.u8(..)),
        (_, Some(byte)) => *byte ^= 1 << rng.u8(..8),
    }
}

pub fn input(rng: &mut Rng) -> Input {
    let mut axis = || {
        let any = rng.i8(..);
        one_of(rng, &[0, 0, 127, 127, -127, -128, any])
    };
    let (forward, right) = (axis(), axis());
    let odds = [(Input::JUMP, 5), (Input::SPRINT, 2), (Input::CROUCH, 5), (Input::DASH, 5)];
    let motor: u16 =
        odds.iter().map(|(button, odds)| button * u16::from(rng.u8(..odds) == 0)).sum();
    let own = if rng.bool() { 0 } else { rng.u16(..) << 4 };
    let pitch = if rng.bool() { 0 } else { rng.i16(..) };
    Input { yaw: rng.u16(..), forward, right, pitch, buttons: motor | own }
}

pub fn motion(rng: &mut Rng, near_m: [f64; 2], range_m: f64) -> Motion {
    let [x, z] = near_m.map(|metres| metres + within(rng, range_m));
    let top_m_per_s = one_of(rng, &[0.0, 3.0, 15.0, 300.0]);
    let velocity = [(); 3].map(|()| within(rng, top_m_per_s));
    let path = one_of(rng, &[Path::Ground, Path::Ground, Path::Line, Path::Fall]);
    let top_m = one_of(rng, &[20.0, 65_000.0]);
    let position = [x, within(rng, top_m), z];
    Motion::quantise(position, velocity, rng.u16(..), path, rng.u8(..=COARSEST_GRAIN))
}

/// Bumpy ground around `centre_m`, small enough to reach its edges. Rough ground has cliffs and pits.
pub fn ground(rng: &mut Rng, centre_m: [f64; 2], is_rough: bool) -> Arc<Terrain> {
    let (columns, rows, spacing_m) = (rng.u32(20..30), rng.u32(20..30), 0.9 + rng.f64());
    let corner_m = centre_m.map(|metres| metres - 11.0 * spacing_m);
    let grid = Grid { columns, rows, corner_m, spacing_m, base_m: -12.3, step_m: 0.0011 };
    let samples = (0..columns * rows).map(|at| {
        let terrace = (at % columns / 8 + at / columns / 9) % 3;
        let pit = if rng.u8(..25) == 0 { 0 } else { 3000 };
        if is_rough { terrace as u16 * 3500 + pit + rng.u16(..900) } else { rng.u16(..150) }
    });
    Arc::new(Terrain::new(grid, samples.collect()).expect("the grid is sound"))
}

/// A point on the ground.
pub fn spot(rng: &mut Rng, terrain: &Terrain) -> Vec3 {
    let (min, max) = terrain.home_m();
    let [x, z] = [0, 1].map(|axis| min[axis] + (max[axis] - min[axis]) * rng.f64());
    Vec3::new(x, terrain.height_m(x, z), z)
}

/// A solid one of any form, from a kerb to a wall.
pub fn piece(rng: &mut Rng, at: Vec3) -> Piece {
    use Form::*;
    let shape = one_of(rng, &[Box, Box, Box, Ramp, Ramp, Ramp, Cylinder, Ball, Cone, Ring]);
    let [x, y, z] = [(); 3].map(|()| one_of(rng, &[0.5, 2.0, 5.0]) * (0.2 + rng.f64()));
    let mut piece = Piece::new(shape, at, Vec3::new(x, y, z));
    piece.yaw = if rng.u8(..4) == 0 { 0.0 } else { within(rng, 7.0) };
    piece
}

/// Pieces of every substance, strewn so thickly that some overlap.
pub fn scenery(rng: &mut Rng, terrain: &Terrain, count: usize) -> Vec<Piece> {
    let place = |index: usize| {
        let at = spot(rng, terrain);
        let mut piece = piece(rng, at);
        match index % 12 {
            0 | 1 => (piece.kind, piece.size.y) = (Substance::Ladder, 4.0),
            2 => {
                (piece.kind, piece.size) = (Substance::Water, piece.size + Vec3::new(4.0, 2.0, 4.0))
            }
            3 => piece.kind = Substance::Decor,
            // A roof, which may be too low to stand under.
            4 | 5 => {
                piece.at.y += 1.2 + rng.f64() * 1.5;
                piece.size = piece.size + Vec3::new(2.0, 0.0, 2.0);
            }
            // A ramp that a vehicle can leap from.
            6 => {
                (piece.shape, piece.size) = (Form::Ramp, Vec3::new(4.0, 0.5 + rng.f64() * 2.0, 5.0))
            }
            _ => {}
        }
        piece
    };
    (0..count).map(place).collect()
}
