//! Turns a plan into floor: a maze's cells, rooms or caverns, and the passages between them.

use super::{
    Cell, Recipe, Side, Style,
    dice::Dice,
    grid::{Grid, Walks},
    lattice::{Area, Lattice},
    plan::Plan,
};

const MIN_ROOM_CELLS: u32 = 3;
const JUNCTION_PERCENT: usize = 40;
const HOLLOW_PERCENT: usize = 47;
const EROSIONS: usize = 4;

/// A door's cell, and the way on through it.
pub type Doorway = (Cell, Side);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ground {
    /// Keeps plots apart, and gives way only to a passage of the plan.
    Bedrock,
    Rock,
    /// Open by erosion, which may close it again.
    Hollow,
    Dug,
}

impl Ground {
    fn is_open(self) -> bool {
        matches!(self, Self::Hollow | Self::Dug)
    }
}

struct Digger<'a> {
    style: Style,
    lattice: &'a Lattice,
    plan: &'a Plan,
    dice: &'a mut Dice,
    ground: Grid<Ground>,
    /// What was dug in each plot, for its passages to make for.
    rooms: Grid<Area>,
}

/// Gives the floor, and the doorways in their order.
pub fn dig(
    recipe: &Recipe,
    lattice: &Lattice,
    plan: &Plan,
    dice: &mut Dice,
) -> (Grid<bool>, Vec<Doorway>) {
    let ground = Grid::new(recipe.size_cells, Ground::Bedrock);
    let rooms = Grid::new(lattice.size, lattice.inside(lattice.first));
    let mut digger = Digger { style: recipe.style, lattice, plan, dice, ground, rooms };
    for plot in plan.plots() {
        digger.soften(plot);
        digger.room(plot);
    }
    digger.tunnel(recipe.entrance_cell(), Side::PlusZ, lattice.first);
    let doorways =
        plan.locks.iter().map(|&(plot, side)| (digger.passage(plot, side), side)).collect();
    for plot in plan.plots() {
        for side in [Side::PlusX, Side::PlusZ] {
            if plan.is_open(plot, side) {
                digger.passage(plot, side);
            }
        }
    }
    if recipe.style == Style::Caves {
        digger.erode();
        digger.fill_pockets(recipe.start_cell());
    }
    if !recipe.style.is_maze() {
        digger.open_pinches();
    }
    (digger.ground.map(Ground::is_open), doorways)
}

impl Digger<'_> {
    /// Turns a plot's bedrock to rock. Caves may run into each other where no door parts them.
    fn soften(&mut self, plot: Cell) {
        let Area { min, max } = self.lattice.inside(plot);
        let merges = |plot, side| self.style == Style::Caves && self.plan.is_open(plot, side);
        let (by_x, by_z) = (merges(plot, Side::PlusX), merges(plot, Side::PlusZ));
        let all_round = by_x
            && by_z
            && merges(plot.step(Side::PlusX), Side::PlusZ)
            && merges(plot.step(Side::PlusZ), Side::PlusX);
        for cell in min.through(Cell { x: max.x + 1, z: max.z + 1 }) {
            let is_soft = match (cell.x > max.x, cell.z > max.z) {
                (false, false) => true,
                (true, false) => by_x,
                (false, true) => by_z,
                (true, true) => all_round,
            };
            if is_soft {
                self.ground[cell] = Ground::Rock;
            }
        }
    }

    fn room(&mut self, plot: Cell) {
        let Area { min, max } = self.lattice.inside(plot);
        let is_junction = self.style == Style::Rooms && self.is_junction(plot);
        let mut span = |min: u32, max: u32| {
            let most = max + 1 - min;
            let cells = match self.style {
                Style::Maze | Style::Braided => return (min, max),
                Style::Rooms if is_junction => return (min.midpoint(max), min.midpoint(max)),
                Style::Rooms => self.dice.within(MIN_ROOM_CELLS.max(most / 2)..=most),
                Style::Caves => MIN_ROOM_CELLS,
            };
            // Erosion can round off a cavern only if there is rock about it.
            let margin = u32::from(self.style == Style::Caves && most >= cells + 2);
            let first = self.dice.within(min + margin..=max + 1 - cells - margin);
            (first, first + cells - 1)
        };
        let (x, z) = (span(min.x, max.x), span(min.z, max.z));
        self.rooms[plot] = Area { min: Cell { x: x.0, z: z.0 }, max: Cell { x: x.1, z: z.1 } };
        self.rooms[plot].cells().for_each(|cell| self.ground[cell] = Ground::Dug);
    }

    /// Whether corridors meet here with no room. Every other plot is spared, so that there is floor
    /// for all the spots, and so is each before a door, so that its ward has a room for the key.
    fn is_junction(&mut self, plot: Cell) -> bool {
        (plot.x + plot.z) % 2 == 1
            && !self.plan.is_dead_end(plot)
            && self.plan.locks.iter().all(|lock| lock.0 != plot)
            && self.dice.percent(JUNCTION_PERCENT)
    }

    /// Joins two plots' rooms through one cell of the line between them, and gives that cell.
    fn passage(&mut self, plot: Cell, side: Side) -> Cell {
        let (near, far) = (self.rooms[plot], self.rooms[plot.step(side)]);
        let across = |cell: Cell| if side.is_along_x() { cell.z } else { cell.x };
        let facing = across(near.min).max(across(far.min))..=across(near.max).min(across(far.max));
        let at = if facing.is_empty() { across(near.middle()) } else { self.dice.within(facing) };
        let Area { min, max } = self.lattice.inside(plot);
        let gap = match side {
            Side::MinusX => Cell { x: min.x - 1, z: at },
            Side::PlusX => Cell { x: max.x + 1, z: at },
            Side::MinusZ => Cell { x: at, z: min.z - 1 },
            Side::PlusZ => Cell { x: at, z: max.z + 1 },
        };
        self.ground[gap] = Ground::Dug;
        self.tunnel(gap, side.opposite(), plot);
        self.tunnel(gap, side, plot.step(side));
        gap
    }

    /// Digs from a gap in a plot's line to the middle of its room: straight in and then across, or
    /// for a cave by a random mix of the two.
    fn tunnel(&mut self, gap: Cell, inward: Side, plot: Cell) {
        let end = self.rooms[plot].middle();
        let mut cell = gap.step(inward);
        self.ground[cell] = Ground::Dug;
        while cell != end {
            let along_x = match (cell.x != end.x, cell.z != end.z) {
                (true, true) if self.style == Style::Caves => self.dice.percent(50),
                (true, true) => inward.is_along_x(),
                (along_x, _) => along_x,
            };
            let (at, to) = if along_x { (&mut cell.x, end.x) } else { (&mut cell.z, end.z) };
            *at = if *at < to { *at + 1 } else { *at - 1 };
            self.ground[cell] = Ground::Dug;
        }
    }

    /// Riddles the rock at random, and then lets each cell follow the most of the nine about it.
    fn erode(&mut self) {
        let is_loose = |&cell: &Cell| self.ground[cell] == Ground::Rock;
        let loose: Vec<_> = self.ground.inner_cells().filter(is_loose).collect();
        let ground = |is_open| if is_open { Ground::Hollow } else { Ground::Rock };
        for &cell in &loose {
            self.ground[cell] = ground(self.dice.percent(HOLLOW_PERCENT));
        }
        for _ in 0..EROSIONS {
            let open = self.ground.map(|it| u8::from(it.is_open()));
            for &Cell { x, z } in &loose {
                let row = |z| (x - 1..x + 2).map(|x| open[Cell { x, z }]).sum::<u8>();
                self.ground[Cell { x, z }] = ground(row(z - 1) + row(z) + row(z + 1) >= 5);
            }
        }
    }

    fn fill_pockets(&mut self, start: Cell) {
        let mut walks = Walks::new(self.ground.size());
        walks.spread(&self.ground.map(Ground::is_open), start, Walks::NONE);
        for cell in self.ground.inner_cells() {
            if self.ground[cell] == Ground::Hollow && walks.steps[cell] == Walks::NONE {
                self.ground[cell] = Ground::Rock;
            }
        }
    }

    /// Where two open cells touch only at a corner, opens one beside them. Bedrock lies in lines
    /// that meet squarely, so at least one of those two is mere rock.
    fn open_pinches(&mut self) {
        let mut again = true;
        while std::mem::take(&mut again) {
            for a in self.ground.inner_cells() {
                let (b, c) = (a.step(Side::PlusX), a.step(Side::PlusZ));
                let square = [a, b, c, c.step(Side::PlusX)];
                let [a, b, c, d] = square.map(|cell| self.ground[cell].is_open());
                if (a, b) == (d, c)
                    && a != b
                    && let Some(rock) =
                        square.into_iter().find(|&it| self.ground[it] == Ground::Rock)
                {
                    self.ground[rock] = Ground::Dug;
                    again = true;
                }
            }
        }
    }
}
