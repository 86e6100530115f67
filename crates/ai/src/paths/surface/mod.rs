//! A surface: where one chunk can be walked, as convex cells and a graph of spots on them.

mod polygons;
mod squares;

pub use self::{
    polygons::{Polygon, Polygons},
    squares::{Post, Squares},
};

pub const SIDE: usize = 16;
pub const SIDE_M: f64 = SIDE as f64;
/// The way out through each side of a chunk, in rerecast's order.
pub const SIDES: [[i32; 2]; 4] = [[-1, 0], [0, 1], [1, 0], [0, -1]];
/// The cost of a metre of plain ground. A diagonal's is then within 0.03% of a whole number.
pub const COST_PER_M: f32 = 41.0;
/// The toll of plain ground. Ground with twice the toll costs twice as much.
pub const PLAIN: u8 = 16;

/// A chunk's position along x and along z.
pub type Key = [i32; 2];
/// An x and a z, in metres from a chunk's least corner.
pub type Point = [f32; 2];

pub fn key_of(at: [f64; 2]) -> Key {
    at.map(|metres| throng_wire::floor_i32(metres / SIDE_M))
}

pub fn beside([x, z]: Key, side: usize) -> Key {
    [x + SIDES[side][0], z + SIDES[side][1]]
}

pub fn opposite(side: usize) -> usize {
    side ^ 2
}

pub fn local(key: Key, at: [f64; 2]) -> Point {
    [0, 1].map(|axis| (at[axis] - f64::from(key[axis]) * SIDE_M) as f32)
}

pub fn global(key: Key, at: Point) -> [f64; 2] {
    [0, 1].map(|axis| f64::from(key[axis]) * SIDE_M + f64::from(at[axis]))
}

pub fn on_side(side: usize, along_m: f32) -> Point {
    let far = SIDE as f32;
    [[0.0, along_m], [along_m, far], [far, along_m], [along_m, 0.0]][side]
}

#[inline]
pub fn distance_m(a: Point, b: Point) -> f32 {
    let (x, z) = (a[0] - b[0], a[1] - b[1]);
    (x * x + z * z).sqrt()
}

/// Never zero, so that every step towards a place leaves less to pay.
#[inline]
pub fn cost_of(length_m: f32, toll: u8) -> u16 {
    ((length_m * f32::from(toll) * (COST_PER_M / f32::from(PLAIN)) + 0.5) as u16).max(1)
}

pub fn nearest_on_segment(from: Point, to: Point, at: Point) -> Point {
    let (x, z) = (to[0] - from[0], to[1] - from[1]);
    let along = ((at[0] - from[0]) * x + (at[1] - from[1]) * z) / (x * x + z * z).max(1e-12);
    [from[0] + x * along.clamp(0.0, 1.0), from[1] + z * along.clamp(0.0, 1.0)]
}

/// How badly a floor between two heights fits a point. Points are often a little above their floor,
/// and seldom below it.
pub fn misfit_m(y: f32, [low, high]: [f32; 2]) -> f32 {
    let (under_m, over_m) = ((low - y).max(0.0), (y - high).max(0.0));
    3.0 * under_m + 0.2 * over_m + 1.3 * (over_m - 1.0).max(0.0)
}

/// A point on a surface.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Place {
    pub key: Key,
    pub at: Point,
    /// They differ if it is on the edge between two.
    pub cells: [u16; 2],
}

impl Place {
    pub fn global(&self) -> [f64; 2] {
        global(self.key, self.at)
    }
}

/// A stretch of a chunk's side through which it can be left. It lies within one whole metre.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Opening {
    pub along_m: [f32; 2],
    pub y: f32,
    pub spot: u16,
    pub cell: u16,
}

/// A straight line that is being followed over a surface.
pub struct Line {
    pub from: Point,
    pub way: Point,
    /// The part of it that is behind, from 0 to 1.
    pub done: f32,
    /// The sum of each part that is behind, times its toll.
    pub tolls: f32,
    pub cell: u16,
    pub cells_crossed: u32,
}

impl Line {
    fn advance(&mut self, to: f32, toll: u8) {
        let to = to.clamp(self.done, 1.0);
        self.tolls += (to - self.done) * f32::from(toll);
        self.done = to;
        self.cells_crossed += 1;
    }
}

pub enum LineEnd {
    Arrived,
    Blocked,
    Side(usize),
}

#[derive(serde::Serialize, serde::Deserialize)]
pub enum Shape {
    Squares(Box<Squares>),
    Polygons(Polygons),
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Surface {
    pub key: Key,
    pub shape: Shape,
    /// For each side, in order along it.
    pub openings: [Vec<Opening>; 4],
    /// Heights that differ by less are on the same storey.
    pub storey_m: f32,
    /// Some of its ground has yet to load.
    pub is_partial: bool,
    /// For each spot. Two with the same number are joined within the chunk.
    pub islands: Vec<u16>,
}

impl Surface {
    pub fn new(key: Key, shape: Shape, openings: [Vec<Opening>; 4], storey_m: f32) -> Surface {
        let spots = match &shape {
            Shape::Squares(_) => SIDE * SIDE,
            Shape::Polygons(polygons) => polygons.spots.len(),
        };
        let mut surface =
            Surface { key, shape, openings, storey_m, is_partial: false, islands: Vec::new() };
        let (mut islands, mut frontier) = (vec![u16::MAX; spots], Vec::new());
        for first in 0..spots as u16 {
            if islands[usize::from(first)] == u16::MAX {
                islands[usize::from(first)] = first;
                frontier.push(first);
            }
            while let Some(spot) = frontier.pop() {
                surface.links(spot, |next, _| {
                    if islands[usize::from(next)] == u16::MAX {
                        islands[usize::from(next)] = first;
                        frontier.push(next);
                    }
                });
            }
        }
        surface.islands = islands;
        surface
    }

    /// Visits the spots that one is joined to, with the cost, which is the same both ways.
    #[inline(always)]
    pub fn links(&self, spot: u16, visit: impl FnMut(u16, u16)) {
        match &self.shape {
            Shape::Squares(squares) => squares.links(spot, visit),
            Shape::Polygons(polygons) => polygons.links(spot, visit),
        }
    }

    #[inline]
    pub fn place_of(&self, spot: u16) -> Place {
        let (at, cells) = match &self.shape {
            Shape::Squares(_) => (Squares::middle(spot), [spot; 2]),
            Shape::Polygons(polygons) => polygons.spots[usize::from(spot)],
        };
        Place { key: self.key, at, cells }
    }

    /// The spots of a place's cell, each with the cost of getting there. There is at least one.
    pub fn ties(&self, place: &Place) -> Vec<(u16, u16)> {
        let toll = self.toll(place.cells[0]);
        let tie = |&spot: &u16| (spot, cost_of(distance_m(self.place_of(spot).at, place.at), toll));
        self.spots_of(&place.cells[0]).iter().map(tie).collect()
    }

    fn spots_of<'a>(&'a self, cell: &'a u16) -> &'a [u16] {
        match &self.shape {
            Shape::Squares(_) => std::slice::from_ref(cell),
            Shape::Polygons(polygons) => &polygons.all[usize::from(*cell)].spots,
        }
    }

    pub fn island_of(&self, cell: u16) -> u16 {
        self.islands[usize::from(self.spots_of(&cell)[0])]
    }

    pub fn toll(&self, cell: u16) -> u8 {
        match &self.shape {
            Shape::Squares(squares) => squares.tolls[usize::from(cell)],
            Shape::Polygons(polygons) => polygons.all[usize::from(cell)].toll,
        }
    }

    /// The least and the greatest height of a cell.
    pub fn heights(&self, cell: u16) -> [f32; 2] {
        match &self.shape {
            Shape::Squares(squares) => squares.heights(cell),
            Shape::Polygons(polygons) => polygons.all[usize::from(cell)].heights,
        }
    }

    /// The place within reach that best fits a point, on a wanted island, and how far off it is.
    pub fn nearest(
        &self,
        (at, y): (Point, f32),
        reach_m: f32,
        is_wanted: impl Fn(u16) -> bool,
        units: &mut u32,
    ) -> Option<(f32, Place)> {
        let mut best: Option<(f32, Place)> = None;
        let mut offer = |cell: u16, point: Point| {
            let (off_m, misfit_m) = (distance_m(point, at), misfit_m(y, self.heights(cell)));
            let score_m = distance_m([off_m, misfit_m], [0.0; 2]);
            if off_m <= reach_m
                && best.is_none_or(|it| score_m < it.0)
                && is_wanted(self.island_of(cell))
            {
                best = Some((score_m, Place { key: self.key, at: point, cells: [cell; 2] }));
            }
        };
        match &self.shape {
            Shape::Squares(squares) => {
                match squares.holding(at).filter(|cell| is_wanted(self.island_of(*cell))) {
                    Some(cell) => offer(cell, at),
                    None => {
                        *units += 40;
                        squares.open().for_each(|cell| offer(cell, Squares::middle(cell)));
                    }
                }
            }
            Shape::Polygons(polygons) => {
                *units += polygons.all.len() as u32;
                (0..).zip(&polygons.all).for_each(|(cell, it)| offer(cell, it.nearest(at)));
            }
        }
        best
    }

    /// Follows a line until it ends, or leaves the chunk or what can be walked.
    pub fn follow(&self, line: &mut Line) -> LineEnd {
        match &self.shape {
            Shape::Squares(squares) => squares.follow(line),
            Shape::Polygons(polygons) => polygons.follow(line),
        }
    }

    /// For a place that is on a cell as seen from above.
    pub fn is_same_storey(&self, cell: u16, place: &Place) -> bool {
        matches!(self.shape, Shape::Squares(_))
            || (self.key == place.key && place.cells.contains(&cell))
    }

    pub fn openings_at(&self, side: usize, along_m: f32) -> impl Iterator<Item = &Opening> {
        let openings = &self.openings[side];
        let first = openings.partition_point(|it| it.along_m[0] < along_m - 1.001);
        let near = openings[first..].iter().take_while(move |it| it.along_m[0] <= along_m + 0.001);
        near.filter(move |it| along_m <= it.along_m[1] + 0.001)
    }

    pub fn bytes(&self) -> usize {
        let openings: usize = self.openings.iter().map(|it| size_of_val(&it[..])).sum();
        let shape = match &self.shape {
            Shape::Squares(squares) => size_of::<Squares>() + size_of_val(&squares.posts[..]),
            Shape::Polygons(it) => 200 * it.all.len() + size_of_val(&it.spots[..]),
        };
        size_of::<Surface>() + shape + openings + size_of_val(&self.islands[..])
    }
}
