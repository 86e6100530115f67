//! Open land as squares of a metre, each with a spot in its middle, and the posts that stand among them.

use super::{Line, LineEnd, Opening, PLAIN, Point, SIDE, distance_m, nearest_on_segment, on_side};

const CELLS: usize = SIDE * SIDE;
/// The diagonals come last, and each way is followed by its opposite.
const WAYS: [[i32; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [-1, 1], [1, -1]];
const STRAIGHT_COST: u32 = 41;
const DIAGONAL_COST: u32 = 58;

/// A circle that a walker's middle stays out of.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Post {
    pub at: Point,
    pub radius_m: f32,
}

impl Post {
    fn blocks(&self, from: Point, to: Point) -> bool {
        distance_m(nearest_on_segment(from, to, self.at), self.at) < self.radius_m
    }

    fn cells_within(&self, margin_m: f32) -> impl Iterator<Item = u16> + use<> {
        let reach_m = self.radius_m + margin_m;
        let [columns, rows] =
            self.at.map(|it| (it - reach_m) as u16..((it + reach_m + 1.0) as u16).min(SIDE as u16));
        rows.flat_map(move |z| columns.clone().map(move |x| z * SIDE as u16 + x))
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Squares {
    /// Zero where it cannot be walked.
    #[serde(with = "throng_wire::snapshot::array")]
    pub tolls: [u8; CELLS],
    pub posts: Vec<Post>,
    #[serde(with = "throng_wire::snapshot::array")]
    heights: [f32; CELLS],
    /// A bit for each of [`WAYS`] that is open.
    #[serde(with = "throng_wire::snapshot::array")]
    ways: [u8; CELLS],
}

impl Squares {
    pub fn new(mut tolls: [u8; CELLS], heights: [f32; CELLS], posts: Vec<Post>) -> Squares {
        for post in &posts {
            let is_inside = |cell: &u16| distance_m(Self::middle(*cell), post.at) < post.radius_m;
            post.cells_within(0.0).filter(is_inside).for_each(|it| tolls[usize::from(it)] = 0);
        }
        let is_open = |x: i32, z: i32| cell_at([x, z]).is_some_and(|it| tolls[usize::from(it)] > 0);
        let mut ways = [0; CELLS];
        for cell in (0..CELLS).filter(|cell| tolls[*cell] > 0) {
            let (x, z) = ((cell % SIDE) as i32, (cell / SIDE) as i32);
            for (way, [dx, dz]) in WAYS.into_iter().enumerate() {
                let is_free = is_open(x + dx, z + dz) && is_open(x + dx, z) && is_open(x, z + dz);
                ways[cell] |= u8::from(is_free) << way;
            }
        }
        for post in &posts {
            for (cell, way) in
                post.cells_within(0.5).flat_map(|it| (0..8).map(move |way| (it, way)))
            {
                if ways[usize::from(cell)] >> way & 1 == 1
                    && post.blocks(Self::middle(cell), Self::middle(along(cell, way)))
                {
                    ways[usize::from(cell)] &= !(1 << way);
                    ways[usize::from(along(cell, way))] &= !(1 << (way ^ 1));
                }
            }
        }
        Squares { tolls, posts, heights, ways }
    }

    pub fn openings(&self, height_at: impl Fn(Point) -> f32) -> [Vec<Opening>; 4] {
        [0, 1, 2, 3].map(|side| {
            let opening = |metre: usize| {
                let along_m = [metre as f32, metre as f32 + 1.0];
                let at = on_side(side, along_m[0] + 0.5);
                let cell = self.holding(at.map(|it| it.min(SIDE as f32 - 0.001)))?;
                Some(Opening { along_m, y: height_at(at), spot: cell, cell })
            };
            (0..SIDE).filter_map(opening).collect()
        })
    }

    #[inline]
    pub fn middle(cell: u16) -> Point {
        [cell % SIDE as u16, cell / SIDE as u16].map(|it| f32::from(it) + 0.5)
    }

    pub fn open(&self) -> impl Iterator<Item = u16> {
        (0..CELLS as u16).filter(|cell| self.tolls[usize::from(*cell)] > 0)
    }

    /// The open cell that a point is in, unless a post keeps it from that cell's middle.
    pub fn holding(&self, at: Point) -> Option<u16> {
        let cell = cell_at(at.map(|it| if it < 0.0 { -1 } else { it as i32 }))?;
        (self.tolls[usize::from(cell)] > 0 && self.is_clear(at, Self::middle(cell))).then_some(cell)
    }

    fn is_clear(&self, from: Point, to: Point) -> bool {
        !self.posts.iter().any(|post| post.blocks(from, to))
    }

    pub fn heights(&self, cell: u16) -> [f32; 2] {
        [-0.5, 0.5].map(|slack_m| self.heights[usize::from(cell)] + slack_m)
    }

    #[inline(always)]
    pub fn links(&self, cell: u16, mut visit: impl FnMut(u16, u16)) {
        let toll = |cell: u16| u32::from(self.tolls[usize::from(cell) % CELLS]);
        let ways = self.ways[usize::from(cell)];
        for way in (0..8).filter(|way| ways >> way & 1 == 1) {
            let next = along(cell, way);
            let cost = if way < 4 { STRAIGHT_COST } else { DIAGONAL_COST };
            visit(next, (cost * (toll(cell) + toll(next)) / (2 * u32::from(PLAIN))) as u16);
        }
    }

    pub fn follow(&self, line: &mut Line) -> LineEnd {
        let Line { from, way, done: entered, .. } = *line;
        let mut at = [line.cell % SIDE as u16, line.cell / SIDE as u16].map(i32::from);
        let stride = way.map(|it| 1.0 / it.abs());
        let mut border = [0, 1].map(|axis| {
            let edge = (at[axis] + i32::from(way[axis] > 0.0)) as f32;
            if way[axis] == 0.0 { f32::INFINITY } else { (edge - from[axis]) / way[axis] }
        });
        let end = loop {
            let (axis, toll) = (usize::from(border[1] < border[0]), self.tolls[line.cell as usize]);
            if toll == 0 {
                return LineEnd::Blocked;
            }
            line.advance(border[axis], toll);
            if line.done >= 1.0 {
                break LineEnd::Arrived;
            }
            at[axis] += if way[axis] > 0.0 { 1 } else { -1 };
            border[axis] += stride[axis];
            match cell_at(at) {
                Some(cell) => line.cell = cell,
                None => break LineEnd::Side([[0, 2], [3, 1]][axis][usize::from(way[axis] > 0.0)]),
            }
        };
        line.cells_crossed += self.posts.len() as u32;
        let [a, b] = [entered, line.done].map(|it| [from[0] + way[0] * it, from[1] + way[1] * it]);
        if self.is_clear(a, b) { end } else { LineEnd::Blocked }
    }
}

#[inline(always)]
fn cell_at([x, z]: [i32; 2]) -> Option<u16> {
    let side = SIDE as i32;
    ((0..side).contains(&x) && (0..side).contains(&z)).then(|| (z * side + x) as u16)
}

#[inline(always)]
fn along(cell: u16, way: usize) -> u16 {
    (i32::from(cell) + WAYS[way][0] + WAYS[way][1] * SIDE as i32) as u16
}
