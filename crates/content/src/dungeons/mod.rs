//! Mazes and dungeons from a seed, with locked doors that can always be opened.
//!
//! The land is cut into a lattice of plots, joined by a random tree. Doors go on the tree's longest
//! branch and cut it into wards. Nothing that is dug later joins two wards, so no door can be
//! walked round and no dungeon is ever tried and thrown away.

mod dice;
mod digging;
mod furnishing;
mod grid;
mod lattice;
mod plan;
mod recipe;
mod walls;

use std::fmt::{self, Write};

use dice::Dice;
use furnishing::Furnisher;
use grid::Grid;
pub use grid::{Cell, Side};
use lattice::Lattice;
use plan::Plan;
pub use recipe::{Error, Recipe, Style};
pub use walls::Rectangle;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dungeon {
    /// The one gap in the outer wall, if the recipe asks for it.
    pub entrance: Option<Cell>,
    /// Just inside [`Recipe::entrance_cell`].
    pub start: Cell,
    /// Behind the last door, and at least four fifths as far to walk as any other cell there.
    pub goal: Cell,
    /// In the order in which they must be opened.
    pub doors: Vec<Door>,
    /// Free cells, well apart, the nearest to the start first.
    pub spots: Vec<Spot>,
    pub lights: Vec<Light>,
    /// Every cell that is not floor lies in just one of these.
    pub walls: Vec<Rectangle>,
    floor: Grid<bool>,
}

/// A floor cell with wall on either hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Door {
    pub cell: Cell,
    /// The way through it, from the start towards the goal.
    pub onward: Side,
    pub key: Cell,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub cell: Cell,
    pub doors_before: u32,
    /// The shortest walk from the start, with every door open.
    pub distance_cells: u32,
}

/// A floor cell, and a side of it with a wall to hang a torch on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Light {
    pub cell: Cell,
    pub wall: Side,
}

impl Dungeon {
    /// Fails just when [`Recipe::check`] does, whatever the seed.
    pub fn generate(recipe: &Recipe) -> Result<Self, Error> {
        let lattice = Lattice::new(recipe, recipe.plots()?);
        let mut dice = Dice::new(recipe.seed);
        let plan = Plan::new(recipe, &lattice, &mut dice);
        let (mut floor, doorways) = digging::dig(recipe, &lattice, &plan, &mut dice);

        let start = recipe.start_cell();
        let mut furnisher = Furnisher::new(&floor, start, &doorways);
        let goal = furnisher.goal();
        let doors = furnisher.doors(goal);
        let lights = furnisher.lights();
        let spots = furnisher.spots(recipe.spots as usize, &mut dice);

        // Opened last, so that all else is the same with it and without.
        let entrance = recipe.entrance.then(|| recipe.entrance_cell());
        floor[recipe.entrance_cell()] = recipe.entrance;
        Ok(Self { entrance, start, goal, doors, spots, lights, walls: walls::merge(&floor), floor })
    }

    /// Along x, and along z.
    pub fn size_cells(&self) -> [u32; 2] {
        self.floor.size()
    }

    /// Doors stand on floor. What lies outside the dungeon is none.
    pub fn is_floor(&self, cell: Cell) -> bool {
        self.floor.get(cell) == Some(true)
    }
}

/// A map: `#` wall, `@` start, `>` goal, `A` the first door and `a` its key, `*` a spot.
impl fmt::Display for Dungeon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = self.floor.map(|is_floor| if is_floor { '.' } else { '#' });
        for spot in &self.spots {
            map[spot.cell] = '*';
        }
        for (door, letter) in self.doors.iter().zip('a'..) {
            (map[door.cell], map[door.key]) = (letter.to_ascii_uppercase(), letter);
        }
        (map[self.start], map[self.goal]) = ('@', '>');
        map.cells().try_for_each(|cell| {
            f.write_char(map[cell])?;
            f.write_str(if cell.x + 1 == map.size()[0] { "\n" } else { "" })
        })
    }
}
