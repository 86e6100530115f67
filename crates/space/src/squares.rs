//! Squares of ground, by which solids and entities are found.

use throng_wire::floor_i32;

use crate::Ray;

pub const SIDE_M: f64 = 8.0;

/// Its position along x and along z.
pub type Square = [i32; 2];

#[inline]
pub fn containing(x: f64, z: f64) -> Square {
    [x, z].map(|metres| floor_i32(metres / SIDE_M))
}

/// A rectangle of squares, with both corners in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Block {
    pub first: Square,
    pub last: Square,
}

impl Block {
    #[inline]
    pub fn around(x: f64, z: f64, [x_m, z_m]: [f64; 2]) -> Block {
        Block { first: containing(x - x_m, z - z_m), last: containing(x + x_m, z + z_m) }
    }

    #[inline]
    pub fn squares(self) -> impl Iterator<Item = Square> {
        let Block { first, last } = self;
        (first[1]..=last[1]).flat_map(move |z| (first[0]..=last[0]).map(move |x| [x, z]))
    }
}

/// The squares that a ray crosses, in order, each with how far along the ray it ends.
#[inline]
pub fn along(ray: &Ray) -> impl Iterator<Item = (Square, f64)> + use<> {
    let Ray { from, direction, length_m, .. } = *ray;
    let mut square = containing(from.x, from.z);
    let (from, direction) = ([from.x, from.z], [direction.x, direction.z]);
    let stride = direction.map(|part| SIDE_M / part.abs());
    let mut border = [0, 1].map(|axis| {
        let edge = f64::from(square[axis]) + f64::from(u8::from(direction[axis] > 0.0));
        let distance = (edge * SIDE_M - from[axis]) / direction[axis];
        if direction[axis] == 0.0 { f64::INFINITY } else { distance }
    });
    let mut goes_on = true;
    std::iter::from_fn(move || {
        let axis = usize::from(border[1] < border[0]);
        let crossed = goes_on.then_some((square, border[axis]))?;
        goes_on = border[axis] < length_m;
        square[axis] = square[axis].wrapping_add(if direction[axis] > 0.0 { 1 } else { -1 });
        border[axis] += stride[axis];
        Some(crossed)
    })
}
