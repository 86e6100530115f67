//! What the fuzz targets share: the form of an input, its seeds, and a world to play in.

mod files;
mod parts;
mod stage;
mod tape;

pub use files::{WORLD, check_problem, files_in, read, root, scratch, sow, write_scratch};
pub use parts::{join, split, steps, tagged};
pub use stage::{Stage, TICK, Traffic};
pub use tape::{Tape, step};
