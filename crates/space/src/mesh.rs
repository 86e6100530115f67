//! A model's triangles as a collider: what they keep a motor's cylinder out of, and where a ray meets them.
//!
//! Every answer is the most or the least of something, so it does not depend on the grid that finds them.

use std::sync::Arc;

use throng_wire::{Malformed, Vec3, content::Bounds};

use crate::{Contact, Hull, Ray, yaw};

const HEADER: &[u8; 8] = b"THRM\x01\0\0\0";
/// Of a triangle that can be a floor or a ceiling, as rise over run.
const STEEPEST_FLOOR: f64 = 5.0;

type Triangle = [Vec3; 3];

#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Mesh {
    vertices: Vec<[f32; 3]>,
    faces: Vec<[u32; 3]>,
    low: Vec3,
    high: Vec3,
    /// Squares along each side of its bounds, and the faces that reach into each.
    side: usize,
    by_square: Vec<Vec<u32>>,
}

impl Mesh {
    pub fn to_bytes(vertices: &[[f32; 3]], faces: &[[u32; 3]]) -> Vec<u8> {
        let counts = [vertices.len() as u32, faces.len() as u32];
        let vertices = vertices.as_flattened().iter().map(|it| it.to_bits());
        let words = counts.into_iter().chain(vertices).chain(faces.as_flattened().iter().copied());
        HEADER.iter().copied().chain(words.flat_map(u32::to_le_bytes)).collect()
    }

    pub fn bytes(&self) -> Vec<u8> {
        Mesh::to_bytes(&self.vertices, &self.faces)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Mesh, Malformed> {
        let wrong = Malformed("a collider is not in Throng's format");
        let words = bytes.strip_prefix(HEADER).ok_or(wrong)?.as_chunks().0;
        let words: Vec<_> = words.iter().map(|word| u32::from_le_bytes(*word)).collect();
        let ([vertices, faces], rest) = words.split_first_chunk().ok_or(wrong)?;
        let (points, indices) =
            rest.as_chunks::<3>().0.split_at_checked(*vertices as usize).ok_or(wrong)?;
        let points: Vec<_> = points.iter().map(|point| point.map(f32::from_bits)).collect();
        let is_sound = indices.len() == *faces as usize
            && indices.as_flattened().iter().all(|index| index < vertices)
            && points.as_flattened().iter().all(|part| part.is_finite());
        is_sound.then(|| Mesh::new(points, indices.into())).ok_or(wrong)
    }

    fn new(vertices: Vec<[f32; 3]>, faces: Vec<[u32; 3]>) -> Mesh {
        let extreme = |pick: fn(f32, f32) -> f32| {
            let along =
                |axis: usize| vertices.iter().map(|it| it[axis]).reduce(pick).unwrap_or(0.0);
            Vec3::from([0, 1, 2].map(|axis| f64::from(along(axis))))
        };
        let (low, high, side) =
            (extreme(f32::min), extreme(f32::max), faces.len().isqrt().clamp(1, 128));
        let mut mesh = Mesh { vertices, faces, low, high, side, by_square: Vec::new() };
        let faces = 0..mesh.faces.len() as u32;
        // Long triangles would be in very many small squares.
        while faces.clone().map(|it| mesh.squares_of(it).count()).sum::<usize>() > 16 * faces.len()
        {
            mesh.side /= 2;
        }
        let mut by_square = vec![Vec::new(); mesh.side * mesh.side];
        faces.for_each(|face| mesh.squares_of(face).for_each(|at| by_square[at].push(face)));
        Mesh { by_square, ..mesh }
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        (0..self.faces.len() as u32).map(|face| self.triangle(face, 1.0))
    }

    /// The least and the greatest corner of the box around it.
    pub fn extent(&self) -> [Vec3; 2] {
        [self.low, self.high]
    }

    #[inline]
    fn triangle(&self, face: u32, scale: f64) -> Triangle {
        self.faces[face as usize]
            .map(|it| Vec3::from(self.vertices[it as usize].map(f64::from)) * scale)
    }

    fn squares_of(&self, face: u32) -> impl Iterator<Item = usize> + use<> {
        let [a, b, c] =
            self.triangle(face, 1.0).map(|corner| Bounds::around(corner.x, corner.z, 0.0));
        self.squares(a.with(b).with(c))
    }

    #[inline]
    fn squares(&self, Bounds(bounds): Bounds) -> impl Iterator<Item = usize> + use<> {
        let (side, low, high) = (self.side, [self.low.x, self.low.z], [self.high.x, self.high.z]);
        let [left, top, right, bottom] = [0, 1, 2, 3].map(|it| {
            let fraction = (bounds[it] - low[it % 2]) / (high[it % 2] - low[it % 2]);
            ((fraction * side as f64) as usize).min(side - 1)
        });
        (top..=bottom).flat_map(move |row| row * side + left..row * side + right + 1)
    }
}

/// A mesh at some place in the world.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Placement {
    #[serde(with = "throng_wire::snapshot::shared")]
    mesh: Arc<Mesh>,
    at: Vec3,
    yaw: u16,
    scale: f64,
    pub bounds: Bounds,
}

impl Placement {
    pub fn new(mesh: Arc<Mesh>, at: Vec3, yaw: f64, scale: f64) -> Placement {
        let (yaw, Mesh { low, high, .. }) = (yaw::from_radians(yaw), &*mesh);
        let corner = |x: f64, z: f64| {
            let corner = at + yaw::rotate(Vec3::new(x, 0.0, z) * scale, yaw);
            Bounds::around(corner.x, corner.z, 0.01)
        };
        let [near, far] = [low.z, high.z].map(|z| corner(low.x, z).with(corner(high.x, z)));
        Placement { bounds: near.with(far), mesh, at, yaw, scale }
    }

    /// Where they are in the world.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        let place = |corner: Vec3| self.at + yaw::rotate(corner * self.scale, self.yaw);
        self.mesh.triangles().map(move |triangle| triangle.map(place))
    }

    /// Those that may reach into some bounds, each once.
    pub fn triangles_near(&self, bounds: Bounds) -> impl Iterator<Item = Triangle> {
        let [a, b, c, d] = [[0, 1], [2, 1], [0, 3], [2, 3]].map(|[x, z]| {
            let corner = self.to_local(Vec3::new(bounds.0[x], 0.0, bounds.0[z]));
            Bounds::around(corner.x, corner.z, 0.0)
        });
        let mut faces: Vec<_> = self.faces_in(a.with(b).with(c).with(d)).map(|it| it.0).collect();
        faces.sort_unstable();
        faces.dedup();
        let place = |corner: Vec3| self.at + yaw::rotate(corner, self.yaw);
        faces.into_iter().map(move |face| self.mesh.triangle(face, self.scale).map(place))
    }

    #[inline]
    fn to_local(&self, point: Vec3) -> Vec3 {
        yaw::rotate(point - self.at, self.yaw.wrapping_neg())
    }

    /// Some come more than once.
    #[inline]
    fn faces_in(&self, local: Bounds) -> impl Iterator<Item = (u32, Triangle)> {
        let squares = self.mesh.squares(Bounds(local.grown(0.001).0.map(|it| it / self.scale)));
        let faces = squares.flat_map(|square| &self.mesh.by_square[square]);
        faces.map(|face| (*face, self.mesh.triangle(*face, self.scale)))
    }

    /// How deep a hull is in the triangle that it is deepest in, between a step up and its top, and the way out.
    pub(crate) fn intrusion(&self, at: Vec3, hull: Hull, slack_m: f64) -> Option<(f64, [f64; 2])> {
        let at = self.to_local(at);
        let (low, high) = (at.y + hull.step_m + slack_m, at.y + hull.height_m - slack_m);
        let mut nearest: Option<(f64, u32, Vec3)> = None;
        for (face, triangle) in self.faces_in(Bounds::around(at.x, at.z, hull.radius_m)) {
            let (corners, count) = between(&triangle, low, high);
            let Some(edge) = nearest_on_outline(&corners[..count], at) else { continue };
            let gap_m = (at - edge).level_length();
            if gap_m > 0.0
                && gap_m < hull.radius_m
                && nearest.is_none_or(|it| (gap_m, face) < (it.0, it.1))
            {
                nearest = Some((gap_m, face, edge));
            }
        }
        nearest.map(|(gap_m, _, edge)| {
            let outward = yaw::rotate((at - edge) * (1.0 / gap_m), self.yaw);
            (hull.radius_m - gap_m, [outward.x, outward.z])
        })
    }

    /// The highest floor within a step up of a hull, with its slope, and the lowest ceiling over that.
    pub(crate) fn room(&self, at: Vec3, hull: Hull) -> (Option<(f64, [f64; 2])>, f64) {
        let at = self.to_local(at);
        let (mut floor, mut ceiling_m) = (None::<(f64, u32, Vec3)>, f64::INFINITY);
        for (face, triangle @ [a, b, c]) in self.faces_in(Bounds::around(at.x, at.z, hull.radius_m))
        {
            let normal = (b - a).cross(c - a);
            if normal.level_length() >= STEEPEST_FLOOR * normal.y.abs() {
                continue;
            }
            let slope = Vec3::new(-normal.x / normal.y, 0.0, -normal.z / normal.y);
            let is_within =
                |(from, to): (Vec3, Vec3)| (to - from).cross(at - from).y * normal.y >= 0.0;
            let nearest = match [(a, b), (b, c), (c, a)].into_iter().all(is_within) {
                true => at,
                false => nearest_on_outline(&triangle, at).unwrap_or(a),
            };
            let gap_m = (at - nearest).level_length();
            if gap_m >= hull.radius_m {
                continue;
            }
            // A triangle uphill counts for no more than the one underfoot, so a slope is smooth.
            let (height_m, fall_m) = (a.y + slope.dot(nearest - a), gap_m * slope.level_length());
            let top_m = height_m - fall_m;
            if top_m > at.y + hull.step_m {
                ceiling_m = ceiling_m.min(height_m + fall_m);
            } else if floor.is_none_or(|it| top_m > it.0 || (top_m == it.0 && face < it.1)) {
                floor = Some((top_m, face, slope));
            }
        }
        let floor = floor.map(|(top_m, _, slope)| {
            let slope = yaw::rotate(slope, self.yaw);
            (self.at.y + top_m, [slope.x, slope.z])
        });
        (floor, self.at.y + ceiling_m)
    }

    /// A ball is stopped a radius short of a face, and passes its edges as a line would.
    pub(crate) fn strike(&self, ray: &Ray) -> Option<Contact> {
        let direction = yaw::rotate(ray.direction, self.yaw.wrapping_neg());
        let ray = Ray { from: self.to_local(ray.from), direction, ..*ray };
        let [mut enter_m, mut exit_m] = [0.0, ray.length_m];
        let [from, along, low, high] =
            [ray.from, direction, self.mesh.low, self.mesh.high].map(<[f64; 3]>::from);
        for axis in 0..3 {
            let reach_m = ray.radius_m + 0.01;
            let [a, b] = [low[axis] * self.scale - reach_m, high[axis] * self.scale + reach_m]
                .map(|side| (side - from[axis]) / along[axis]);
            (enter_m, exit_m) = (enter_m.max(a.min(b)), exit_m.min(a.max(b)));
        }
        if enter_m > exit_m {
            return None;
        }
        let (pieces, mut first) = (self.mesh.side, None::<(f64, u32, Vec3)>);
        let end_m = |piece: usize| enter_m + (exit_m - enter_m) * piece as f64 / pieces as f64;
        for piece in 0..pieces {
            let [a, b] = [piece, piece + 1]
                .map(|it| ray.at(end_m(it)))
                .map(|it| Bounds::around(it.x, it.z, ray.radius_m));
            for (face, triangle) in self.faces_in(a.with(b)) {
                if let Some((distance_m, normal)) = pierce(&ray, &triangle)
                    && first.is_none_or(|it| (distance_m, face) < (it.0, it.1))
                {
                    first = Some((distance_m, face, normal));
                }
            }
            if first.is_some_and(|it| it.0 < end_m(piece + 1)) {
                break;
            }
        }
        first.map(|(distance_m, _, normal)| Contact {
            distance_m,
            normal: yaw::rotate(normal, self.yaw),
            entity: None,
        })
    }
}

/// The corners of the part of a triangle that lies between two heights, in order, and how many there are.
#[inline]
fn between(triangle: &Triangle, low: f64, high: f64) -> ([Vec3; 6], usize) {
    let (mut corners, mut count) = ([Vec3::ZERO; 6], 0);
    for side in 0..3 {
        let (from, to) = (triangle[side], triangle[(side + 1) % 3]);
        if from.y.max(to.y) < low || from.y.min(to.y) > high {
            continue;
        }
        for end in [from, to] {
            let y = end.y.max(low).min(high);
            corners[count] =
                if y == end.y { end } else { from.towards(to, (y - from.y) / (to.y - from.y)) };
            count += 1;
        }
    }
    (corners, count)
}

/// As seen from above.
#[inline]
fn nearest_on_outline(corners: &[Vec3], at: Vec3) -> Option<Vec3> {
    let mut nearest: Option<(f64, Vec3)> = None;
    for (index, &from) in corners.iter().enumerate() {
        let to = corners[(index + 1) % corners.len()];
        let (x, z) = (to.x - from.x, to.z - from.z);
        let (along, whole) = ((at.x - from.x) * x + (at.z - from.z) * z, x * x + z * z);
        let point =
            from.towards(to, if whole > 0.0 { (along / whole).clamp(0.0, 1.0) } else { 0.0 });
        let gap_m = (at - point).level_length();
        if nearest.is_none_or(|it| gap_m < it.0) {
            nearest = Some((gap_m, point));
        }
    }
    nearest.map(|(_, point)| point)
}

/// How far along a ray a triangle is, from either side, and its normal on that side.
fn pierce(ray: &Ray, &[a, b, c]: &Triangle) -> Option<(f64, Vec3)> {
    let normal = (b - a).cross(c - a).unit();
    let rate = normal.dot(ray.direction);
    let facing = if rate > 0.0 { -normal } else { normal };
    let height_m = facing.dot(ray.from - a);
    if rate == 0.0 || height_m < 0.0 {
        return None;
    }
    [ray.radius_m.min(height_m), 0.0].into_iter().find_map(|radius_m| {
        let distance_m = (height_m - radius_m) / rate.abs();
        let point = ray.at(distance_m);
        let is_within =
            |(from, to): (Vec3, Vec3)| (to - from).cross(point - from).dot(normal) >= -1e-9;
        (distance_m <= ray.length_m && [(a, b), (b, c), (c, a)].into_iter().all(is_within))
            .then_some((distance_m, facing))
    })
}
