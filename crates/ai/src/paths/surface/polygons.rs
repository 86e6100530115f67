//! A navigation mesh: convex polygons on any number of storeys, with spots along their shared edges.

use super::{Line, LineEnd, Opening, Point, cost_of, distance_m, nearest_on_segment, on_side};

const SPOT_SPACING_M: f32 = 2.0;
/// A point this far inside a polygon is not moved out of it by rounding.
const INSET_M: f32 = 0.02;
/// A line may stray this far over an edge without crossing it.
const GRAZE_M: f32 = 0.001;
/// Marks an edge's neighbour as a side of the chunk, whose number is in the low bits.
const OUTSIDE: u16 = 0x8000;
const WALL: u16 = u16::MAX;
/// Past this many, a chunk's remaining polygons are joined to nothing.
const MAX_SPOTS: usize = 24_000;

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Polygon {
    /// Each with what lies beyond the edge that starts at it, as rerecast numbers that.
    pub corners: Vec<(Point, u16)>,
    pub heights: [f32; 2],
    pub toll: u8,
    pub spots: Vec<u16>,
}

impl Polygon {
    fn edges(&self) -> impl Iterator<Item = (Point, Point, u16)> {
        let ends = self.corners[1..].iter().chain(&self.corners[..1]);
        self.corners.iter().zip(ends).map(|(from, to)| (from.0, to.0, from.1))
    }

    fn middle(&self) -> Point {
        let sum = |axis: usize| self.corners.iter().map(|it| it.0[axis]).sum::<f32>();
        [0, 1].map(|axis| sum(axis) / self.corners.len() as f32)
    }

    fn inset(&self, at: Point) -> Point {
        let middle = self.middle();
        between(at, middle, (INSET_M / distance_m(at, middle)).min(1.0))
    }

    pub fn nearest(&self, at: Point) -> Point {
        if self.edges().all(|(from, to, _)| outside(from, to, at) < 0.0) {
            return at;
        }
        let points = self.edges().map(|(from, to, _)| nearest_on_segment(from, to, at));
        let nearest = points.min_by(|a, b| distance_m(*a, at).total_cmp(&distance_m(*b, at)));
        self.inset(nearest.unwrap_or(at))
    }
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Polygons {
    pub all: Vec<Polygon>,
    /// Each with the polygons that it is on.
    pub spots: Vec<(Point, [u16; 2])>,
}

impl Polygons {
    /// `exit` gives the height at which a polygon is left through a point on a side, if it can be.
    pub fn new(
        all: Vec<Polygon>,
        exit: impl Fn(&Polygon, usize, Point) -> Option<f32>,
    ) -> (Polygons, [Vec<Opening>; 4]) {
        let mut mesh = Polygons { all, spots: Vec::new() };
        let mut openings = <[Vec<Opening>; 4]>::default();
        for cell in 0..mesh.all.len() as u16 {
            let edges: Vec<_> = mesh.all[usize::from(cell)].edges().collect();
            for (from, to, beyond) in edges {
                if beyond == WALL || mesh.spots.len() > MAX_SPOTS {
                    continue;
                }
                if beyond & OUTSIDE != 0 {
                    let side = usize::from(beyond & 3);
                    mesh.open(cell, side, [from, to], &exit, &mut openings[side]);
                } else if beyond > cell {
                    let count = (distance_m(from, to) / SPOT_SPACING_M) as usize + 1;
                    for index in 0..count {
                        let at = between(from, to, (index as f32 + 0.5) / count as f32);
                        mesh.add_spot(at, [cell, beyond]);
                    }
                }
            }
            if mesh.all[usize::from(cell)].spots.is_empty() {
                mesh.add_spot(mesh.all[usize::from(cell)].middle(), [cell; 2]);
            }
        }
        for side in &mut openings {
            side.sort_by(|a, b| a.along_m[0].total_cmp(&b.along_m[0]));
        }
        (mesh, openings)
    }

    /// Cuts an edge that lies on a side of the chunk at each whole metre.
    fn open(
        &mut self,
        cell: u16,
        side: usize,
        ends: [Point; 2],
        exit: impl Fn(&Polygon, usize, Point) -> Option<f32>,
        openings: &mut Vec<Opening>,
    ) {
        let [a, b] = ends.map(|end| end[1 - side % 2]);
        let (low, high) = (a.min(b), a.max(b));
        for metre in low as u16..high.ceil() as u16 {
            let along_m = [low.max(metre.into()), high.min((metre + 1).into())];
            let at = on_side(side, (along_m[0] + along_m[1]) / 2.0);
            let polygon = &self.all[usize::from(cell)];
            if let Some(y) = exit(polygon, side, at) {
                let spot = self.add_spot(polygon.inset(at), [cell; 2]);
                openings.push(Opening { along_m, y, spot, cell });
            }
        }
    }

    fn add_spot(&mut self, at: Point, cells: [u16; 2]) -> u16 {
        let spot = self.spots.len() as u16;
        self.spots.push((at, cells));
        for cell in distinct(&cells) {
            self.all[usize::from(*cell)].spots.push(spot);
        }
        spot
    }

    #[inline(always)]
    pub fn links(&self, spot: u16, mut visit: impl FnMut(u16, u16)) {
        let (at, cells) = &self.spots[usize::from(spot)];
        for polygon in distinct(cells).iter().map(|cell| &self.all[usize::from(*cell)]) {
            for &next in polygon.spots.iter().filter(|next| **next != spot) {
                visit(next, cost_of(distance_m(*at, self.spots[next as usize].0), polygon.toll));
            }
        }
    }

    pub fn follow(&self, line: &mut Line) -> LineEnd {
        let (start, end) = (line.from, [line.from[0] + line.way[0], line.from[1] + line.way[1]]);
        // A line meets no convex polygon twice, but rounding could lead it round a corner for ever.
        for _ in 0..self.all.len() {
            let polygon = &self.all[usize::from(line.cell)];
            let exits = polygon.edges().filter_map(|(from, to, beyond)| {
                let (before, after) = (outside(from, to, start), outside(from, to, end));
                if after <= GRAZE_M * distance_m(from, to) || after <= before {
                    return None;
                }
                // Edges that are in line are all met at once, and only one of them is crossed.
                let done = before / (before - after);
                let at = between(start, end, done);
                Some((distance_m(nearest_on_segment(from, to, at), at), done, beyond))
            });
            let exit = exits.min_by(|a, b| a.0.total_cmp(&b.0));
            line.advance(exit.map_or(1.0, |it| it.1), polygon.toll);
            line.cells_crossed += 8;
            match exit.map(|it| it.2) {
                None => return LineEnd::Arrived,
                Some(WALL) => break,
                Some(beyond) if beyond & OUTSIDE != 0 => return LineEnd::Side((beyond & 3).into()),
                Some(beyond) => line.cell = beyond,
            }
        }
        LineEnd::Blocked
    }
}

fn distinct(cells: &[u16; 2]) -> &[u16] {
    &cells[usize::from(cells[0] == cells[1])..]
}

fn between(from: Point, to: Point, fraction: f32) -> Point {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * fraction)
}

/// How far a point is beyond a polygon's edge, times the edge's length.
fn outside(from: Point, to: Point, at: Point) -> f32 {
    (to[0] - from[0]) * (at[1] - from[1]) - (to[1] - from[1]) * (at[0] - from[0])
}
