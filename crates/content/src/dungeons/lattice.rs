//! Cuts a dungeon into plots, with a line of cells between each two. A plot is a maze's cell, or
//! the ground for one room or cavern, and is itself named by a `Cell` of the lattice.

use super::{Cell, Recipe};

pub struct Lattice {
    pub size: [u32; 2],
    /// The plot that holds the start.
    pub first: Cell,
    /// The x of each line that runs along z, outer walls included, and then the z of the others.
    lines: [Vec<u32>; 2],
}

/// Two corners, both included.
#[derive(Clone, Copy)]
pub struct Area {
    pub min: Cell,
    pub max: Cell,
}

impl Lattice {
    pub fn new(recipe: &Recipe, size: [u32; 2]) -> Self {
        let mut lines = [0, 1].map(|axis| {
            let plots = size[axis];
            let span = if recipe.style.is_maze() { plots * 2 } else { recipe.size_cells[axis] - 1 };
            (0..=plots).map(|nth| nth * span / plots).collect::<Vec<_>>()
        });
        let start = recipe.start_cell();
        let column = lines[0].partition_point(|&x| x <= start.x) - 1;
        if lines[0][column] == start.x {
            lines[0][column] -= 1;
        }
        Self { size, first: Cell { x: column as u32, z: 0 }, lines }
    }

    /// The cells of a plot, without the lines round it.
    pub fn inside(&self, plot: Cell) -> Area {
        let ([xs, zs], x, z) = (&self.lines, plot.x as usize, plot.z as usize);
        let min = Cell { x: xs[x] + 1, z: zs[z] + 1 };
        Area { min, max: Cell { x: xs[x + 1] - 1, z: zs[z + 1] - 1 } }
    }
}

impl Area {
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        self.min.through(self.max)
    }

    pub fn middle(self) -> Cell {
        Cell { x: self.min.x.midpoint(self.max.x), z: self.min.z.midpoint(self.max.z) }
    }
}
