//! What in a map blocks the way, as few boxes as are easily found.

use std::f64::consts::{FRAC_PI_2, PI};

use super::{
    affine::Affine,
    document::{Object, Property},
    floor::Floor,
};

const MAX_PIECES: usize = 1 << 21;
const MAX_WALLS: usize = 20_000;
/// Of a wall along a line.
const THICKNESS_CELLS: f64 = 0.2;
/// Upright boxes are measured in these parts of a cell, so that their edges meet exactly.
const STEPS: f64 = 4096.0;
const FURTHEST_CELLS: f64 = 1e6;

/// In cells, from the map's top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    pub centre: [f64; 2],
    pub size: [f64; 2],
    /// Clockwise, seen from above.
    pub radians: f64,
    pub is_round: bool,
    /// Of the floor where it stands, as `#rrggbb`.
    pub colour: String,
}

/// `Walls`, `collision` and `walls 2` do.
pub fn names_a_wall(name: &str) -> bool {
    let stem = name.trim().trim_end_matches(|it: char| !it.is_alphabetic()).to_ascii_lowercase();
    matches!(stem.as_str(), "wall" | "walls" | "collision" | "collisions")
}

pub fn is_solid(properties: &[Property]) -> bool {
    properties.iter().any(|Property { name, value }| {
        ["collides", "solid"].iter().any(|it| name.trim().eq_ignore_ascii_case(it))
            && (*value == true || value.as_str().is_some_and(|it| it.eq_ignore_ascii_case("true")))
    })
}

/// All places are in cells.
#[derive(Default)]
pub struct Walls {
    /// From and to, along x and along y.
    upright: Vec<[[i64; 2]; 2]>,
    /// With whether each is round.
    others: Vec<(Affine, bool)>,
}

impl Walls {
    pub fn add(&mut self, place: Affine, is_round: bool) -> Result<(), String> {
        let reach = [place.reach(0), place.reach(1)];
        if !reach.as_flattened().iter().all(|edge| edge.abs() < FURTHEST_CELLS) {
            return Err(format!("a wall is more than {FURTHEST_CELLS} cells from the map"));
        }
        if self.upright.len() + self.others.len() == MAX_PIECES {
            return Err(format!("more than {MAX_PIECES} tiles and shapes are walls"));
        }
        let is_upright = [place.x, place.y].iter().all(|[x, y]| x.abs().min(y.abs()) < 1e-9);
        let has_area = [place.x, place.y].iter().all(|[x, y]| x.hypot(*y) * STEPS >= 1.0);
        if has_area && is_upright && !is_round {
            self.upright.push(reach.map(|edges| edges.map(|edge| (edge * STEPS).round() as i64)));
        } else if has_area {
            self.others.push((place, is_round));
        }
        Ok(())
    }

    /// `frame` takes the pixels in which the shape is given to cells. A polygon is its outline.
    pub fn add_shape(&mut self, shape: &Object, frame: &Affine) -> Result<(), String> {
        let frame = frame.times(&turn_of(shape));
        let Some(points) = shape.polygon.as_ref().or(shape.polyline.as_ref()) else {
            let place = frame.times(&Affine::boxed([0.0; 2], size_of(shape)));
            return self.add(place, shape.ellipse == Some(true));
        };
        let closing = points.first().filter(|_| shape.polygon.is_some());
        let points: Vec<_> =
            points.iter().chain(closing).map(|it| frame.apply([it.x, it.y])).collect();
        for ends in points.windows(2) {
            let [x, y] = [0, 1].map(|axis| ends[1][axis] - ends[0][axis]);
            let side = Affine::boxed([0.0, -THICKNESS_CELLS / 2.0], [x.hypot(y), THICKNESS_CELLS]);
            self.add(Affine::turned(ends[0], y.atan2(x)).times(&side), false)?;
        }
        Ok(())
    }

    pub fn finish(mut self, floor: &Floor) -> Result<Vec<Wall>, String> {
        join(&mut self.upright, 0);
        join(&mut self.upright, 1);
        if self.upright.len() + self.others.len() > MAX_WALLS {
            return Err(format!("the map has more than {MAX_WALLS} separate walls"));
        }
        let upright = self.upright.iter().map(|edges| {
            let [[left, right], [top, bottom]] = edges.map(|it| it.map(|edge| edge as f64 / STEPS));
            (Affine::boxed([left, top], [right - left, bottom - top]), false)
        });
        let wall = |(place, is_round): (Affine, bool)| Wall {
            centre: place.apply([0.5, 0.5]),
            size: [place.x, place.y].map(|[x, y]| x.hypot(y)),
            radians: (place.x[1].atan2(place.x[0]) + FRAC_PI_2).rem_euclid(PI) - FRAC_PI_2,
            is_round,
            colour: floor.colour_of(&place),
        };
        Ok(upright.chain(self.others).map(wall).collect())
    }
}

/// Makes one of boxes that touch along an axis and are alike across it.
fn join(boxes: &mut Vec<[[i64; 2]; 2]>, along: usize) {
    let across = 1 - along;
    boxes.sort_unstable_by_key(|it| (it[across], it[along]));
    boxes.dedup_by(|next, kept| {
        let is_joined = next[across] == kept[across] && next[along][0] <= kept[along][1];
        if is_joined {
            kept[along][1] = kept[along][1].max(next[along][1]);
        }
        is_joined
    });
}

pub fn turn_of(object: &Object) -> Affine {
    Affine::turned([object.x, object.y], object.rotation.unwrap_or(0.0).to_radians())
}

pub fn size_of(object: &Object) -> [f64; 2] {
    [object.width, object.height].map(|side| side.unwrap_or(0.0))
}
