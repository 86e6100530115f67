//! Merges wall cells into few rectangles, for colliders.

use super::{Cell, grid::Grid};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rectangle {
    /// Its cell of least x and z.
    pub corner: Cell,
    /// Along x, and along z.
    pub size_cells: [u32; 2],
}

/// No two overlap, so that they can be drawn too.
pub fn merge(floor: &Grid<bool>) -> Vec<Rectangle> {
    let mut bare = floor.map(|is_floor| !is_floor);
    let mut walls = Vec::new();
    for corner in floor.cells() {
        if bare[corner] {
            let [width, depth] = largest_from(&bare, corner);
            let last = Cell { x: corner.x + width - 1, z: corner.z + depth - 1 };
            corner.through(last).for_each(|cell| bare[cell] = false);
            walls.push(Rectangle { corner, size_cells: [width, depth] });
        }
    }
    walls
}

fn largest_from(bare: &Grid<bool>, corner: Cell) -> [u32; 2] {
    let (mut best, mut width) = ([0, 0], bare.size()[0] - corner.x);
    for (z, depth) in (corner.z..bare.size()[1]).zip(1..) {
        width = (corner.x..corner.x + width).take_while(|&x| bare[Cell { x, z }]).count() as u32;
        if width == 0 {
            break;
        }
        if width * depth > best[0] * best[1] {
            best = [width, depth];
        }
    }
    best
}
