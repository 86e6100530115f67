//! Moving AI's grid benchmarks, solved by the search that walkers use, or exactly.

mod exact;
mod files;
mod straightening;

pub use self::files::{GridError, GridMap, Problem, Scenario};
use crate::paths::{
    atlas::{Area, Atlas},
    race::{Goal, Race},
    route::Reach,
    surface::{Key, PLAIN, Place, SIDE, Shape, Squares, Surface},
};

/// An x and a y, from the top left.
type Cell = [i32; 2];

/// That of a path of steps in eight directions.
pub fn length_of(path: &[[u16; 2]]) -> f64 {
    let diagonals =
        path.windows(2).filter(|it| it[0][0] != it[1][0] && it[0][1] != it[1][1]).count();
    (path.len().saturating_sub(1) - diagonals) as f64 + diagonals as f64 * std::f64::consts::SQRT_2
}

/// Its paths have both their ends, step in eight directions, and cut no corner.
pub struct GridSearch {
    map: GridMap,
    atlas: Atlas,
}

impl GridSearch {
    /// Builds every chunk.
    pub fn prepare(map: &GridMap) -> GridSearch {
        let last = [map.width(), map.height()].map(|cells| i32::from(cells - 1) / SIDE as i32);
        let (area, mut atlas) = (Area([[0; 2], last]), Atlas::default());
        area.grown().keys().for_each(|key| atlas.add_surface(surface_of(map, key)));
        for key in area.keys() {
            if let Ok(mut chunk) = atlas.begin_chunk(key, &mut 0) {
                while !chunk.settle(&mut 0) {}
                atlas.add_chunk(chunk);
            }
        }
        GridSearch { map: map.clone(), atlas }
    }

    /// A path that is nearly the shortest. Nothing is kept from one problem to the next.
    pub fn solve(&mut self, start: [u16; 2], goal: [u16; 2]) -> Option<Vec<[u16; 2]>> {
        let (start, goal, atlas) = (self.place(start)?, self.place(goal)?, &mut self.atlas);
        let (ends, point) = ((start, Goal::At(goal)), (goal.global(), 0.0));
        let mut race = Race::new(atlas, ends, point, usize::MAX, || (false, None), &mut 0).ok()?;
        let way = loop {
            if let Some((reach, way)) = race.step(atlas, &mut 0).ok()? {
                break (reach == Reach::Whole).then_some(way)?;
            }
        };
        let mut cells: Vec<_> = way.iter().map(|it| it.place.global().map(|m| m as i32)).collect();
        cells.dedup();
        Some(narrowed(straightening::straighten(&self.map, cells)))
    }

    /// One of the shortest paths.
    pub fn solve_exact(&self, start: [u16; 2], goal: [u16; 2]) -> Option<Vec<[u16; 2]>> {
        exact::shortest(&self.map, start.map(i32::from), goal.map(i32::from)).map(narrowed)
    }

    fn place(&self, at: [u16; 2]) -> Option<Place> {
        let side = SIDE as u16;
        let (key, cell) = (at.map(|it| i32::from(it / side)), at[1] % side * side + at[0] % side);
        self.map.is_open(at.map(i32::from)).then(|| Place {
            key,
            at: Squares::middle(cell),
            cells: [cell; 2],
        })
    }
}

fn surface_of(map: &GridMap, key: Key) -> Surface {
    let tolls = std::array::from_fn(|cell| {
        let at = [(0, cell % SIDE), (1, cell / SIDE)]
            .map(|(axis, it)| key[axis] * SIDE as i32 + it as i32);
        if map.is_open(at) { PLAIN } else { 0 }
    });
    let squares = Squares::new(tolls, [0.0; SIDE * SIDE], Vec::new());
    let openings = squares.openings(|_| 0.0);
    Surface::new(key, Shape::Squares(squares.into()), openings, 1.0)
}

fn narrowed(cells: Vec<Cell>) -> Vec<[u16; 2]> {
    cells.into_iter().map(|cell| cell.map(|it| it as u16)).collect()
}

/// The length of the shortest path on an empty map, in units that keep any two lengths in order.
#[inline]
fn octile(from: Cell, to: Cell) -> u64 {
    const STRAIGHT: u64 = 93_222_358;
    const DIAGONAL: u64 = 131_836_323;
    let [x, y] = [0, 1].map(|axis| u64::from(from[axis].abs_diff(to[axis])));
    x.abs_diff(y) * STRAIGHT + x.min(y) * DIAGONAL
}

fn heading(from: Cell, to: Cell) -> Cell {
    [(to[0] - from[0]).signum(), (to[1] - from[1]).signum()]
}
