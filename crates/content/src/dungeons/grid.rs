//! Cells, their sides, and a value for each cell of a rectangle.

use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub x: u32,
    pub z: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    MinusX,
    PlusX,
    MinusZ,
    PlusZ,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::MinusX, Self::PlusX, Self::MinusZ, Self::PlusZ];

    /// One cell's step, along x and z.
    pub fn offset(self) -> [i32; 2] {
        [[-1, 0], [1, 0], [0, -1], [0, 1]][self as usize]
    }

    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    pub fn is_along_x(self) -> bool {
        matches!(self, Self::MinusX | Self::PlusX)
    }
}

impl Cell {
    /// A step below zero wraps round, to a cell that is in no dungeon.
    pub fn step(self, side: Side) -> Self {
        let [dx, dz] = side.offset();
        Self { x: self.x.wrapping_add_signed(dx), z: self.z.wrapping_add_signed(dz) }
    }

    /// All from this corner to that, both included, row by row.
    pub(super) fn through(self, last: Self) -> impl Iterator<Item = Self> + Clone {
        (self.z..last.z + 1).flat_map(move |z| (self.x..last.x + 1).map(move |x| Self { x, z }))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    size: [u32; 2],
    values: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub fn new(size: [u32; 2], value: T) -> Self {
        Self { size, values: vec![value; (size[0] * size[1]) as usize] }
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn get(&self, cell: Cell) -> Option<T> {
        (cell.x < self.size[0] && cell.z < self.size[1]).then(|| self[cell])
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<T> {
        Cell { x: 0, z: 0 }.through(Cell { x: self.size[0] - 1, z: self.size[1] - 1 })
    }

    /// The cells that are not on the rim.
    pub fn inner_cells(&self) -> impl Iterator<Item = Cell> + use<T> {
        Cell { x: 1, z: 1 }.through(Cell { x: self.size[0] - 2, z: self.size[1] - 2 })
    }

    pub fn map<U>(&self, convert: impl FnMut(T) -> U) -> Grid<U> {
        Grid { size: self.size, values: self.values.iter().copied().map(convert).collect() }
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.values[(cell.z * self.size[0] + cell.x) as usize]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.values[(cell.z * self.size[0] + cell.x) as usize]
    }
}

/// The shortest walk to each floor cell from the nearest of some sources.
pub struct Walks {
    pub steps: Grid<u32>,
}

impl Walks {
    pub const NONE: u32 = u32::MAX;

    pub fn new(size: [u32; 2]) -> Self {
        Self { steps: Grid::new(size, Self::NONE) }
    }

    /// Adds a source, and gives the cells that it has brought nearer, the nearest first.
    /// The floor must not touch the rim.
    pub fn spread(&mut self, floor: &Grid<bool>, source: Cell, most_steps: u32) -> Vec<Cell> {
        let (mut reached, mut done) = (vec![source], 0);
        self.steps[source] = 0;
        while let Some(&cell) = reached.get(done).filter(|&&it| self.steps[it] < most_steps) {
            let steps = self.steps[cell] + 1;
            for next in Side::ALL.map(|side| cell.step(side)) {
                if floor[next] && steps < self.steps[next] {
                    self.steps[next] = steps;
                    reached.push(next);
                }
            }
            done += 1;
        }
        reached
    }
}
