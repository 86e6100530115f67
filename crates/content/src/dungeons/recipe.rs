//! What a game maker asks for, and how much a size can hold.

use serde::{Deserialize, Serialize};

use super::Cell;

const MIN_SIDE_CELLS: u32 = 7;
const MAX_SIDE_CELLS: u32 = 255;
const MAX_KEYS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// Just one way between any two cells.
    Maze,
    /// A maze with loops, and no dead ends but those that its doors force.
    Braided,
    Rooms,
    Caves,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub style: Style,
    pub seed: u64,
    /// Along x and z, with the outer wall. A maze of an even size has a far wall two cells thick.
    pub size_cells: [u32; 2],
    /// As many doors are locked.
    #[serde(default)]
    pub keys: u32,
    /// Free cells for monsters and treasure.
    #[serde(default)]
    pub spots: u32,
    /// Whether the outer wall is open at [`Self::entrance_cell`].
    #[serde(default)]
    pub entrance: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("a dungeon's side must be {MIN_SIDE_CELLS} to {MAX_SIDE_CELLS} cells, not {0}")]
    Side(u32),
    #[error("a dungeon can have up to {MAX_KEYS} keys, not {0}")]
    Keys(u32),
    #[error("`keys` is {asked}, but this size and style hold only {most}; make it larger")]
    NoRoomForKeys { asked: u32, most: u32 },
    #[error("`spots` is {asked}, but this size and style hold only {most}; make it larger")]
    NoRoomForSpots { asked: u32, most: u32 },
}

impl Style {
    pub(super) fn is_maze(self) -> bool {
        matches!(self, Self::Maze | Self::Braided)
    }

    /// The least and the most that a plot and one of its walls may measure.
    fn pitch_cells(self) -> (u32, u32) {
        match self {
            Self::Maze | Self::Braided => (2, 2),
            Self::Rooms => (6, 9),
            Self::Caves => (6, 10),
        }
    }

    fn most_keys(self, [columns, rows]: [u32; 2]) -> u32 {
        // No tree can reach the far corner through fewer plots than these.
        let plots_on_the_way = columns / 2 + rows;
        let wards = plots_on_the_way / self.plots_per_ward() as u32;
        (wards - 1).min(MAX_KEYS)
    }

    /// A maze's plot is one cell, and the first ward must hold both the start and a key.
    pub(super) fn plots_per_ward(self) -> usize {
        if self.is_maze() { 2 } else { 1 }
    }

    /// Less than the free floor that the least lucky seed leaves.
    fn most_spots(self, [columns, rows]: [u32; 2]) -> u32 {
        if self.is_maze() { columns * rows / 2 } else { columns * rows * 3 }
    }
}

impl Recipe {
    /// Near the middle of the wall at z = 0. It depends only on the size along x.
    pub fn entrance_cell(&self) -> Cell {
        Cell { x: (self.size_cells[0] / 2) | 1, z: 0 }
    }

    pub(super) fn start_cell(&self) -> Cell {
        Cell { z: 1, ..self.entrance_cell() }
    }

    pub fn check(&self) -> Result<(), Error> {
        self.plots().map(drop)
    }

    /// The columns and rows of the largest plots that hold all that is asked for.
    pub(super) fn plots(&self) -> Result<[u32; 2], Error> {
        let Self { style, keys, spots, .. } = *self;
        let sides = MIN_SIDE_CELLS..=MAX_SIDE_CELLS;
        if let Some(&side) = self.size_cells.iter().find(|side| !sides.contains(side)) {
            return Err(Error::Side(side));
        }
        if keys > MAX_KEYS {
            return Err(Error::Keys(keys));
        }
        let fit = |pitch_cells: u32| {
            let plots = self.size_cells.map(|side| ((side - 1) / pitch_cells).max(1));
            match (style.most_keys(plots), style.most_spots(plots)) {
                (most, _) if keys > most => Err(Error::NoRoomForKeys { asked: keys, most }),
                (_, most) if spots > most => Err(Error::NoRoomForSpots { asked: spots, most }),
                _ => Ok(plots),
            }
        };
        let (least, most) = style.pitch_cells();
        (least..=most).rev().map(fit).find(Result::is_ok).unwrap_or_else(|| fit(least))
    }
}
