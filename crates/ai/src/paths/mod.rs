//! Paths over open land and through buildings, found within a budget of work.
//!
//! The world is cut into chunks, and each is *surveyed* when a search first needs it. That gives a
//! *surface* of cells or of polygons. A search goes from *portal* to portal on the chunks' sides, is
//! refined into *spots* of their surfaces, and is then smoothed.

mod atlas;
mod distances;
mod flows;
mod grid;
mod inquiry;
mod planner;
mod portals;
mod race;
mod route;
mod search;
mod smoothing;
mod surface;
mod survey;
mod walker;

pub use self::{
    grid::{GridError, GridMap, GridSearch, Problem, Scenario, length_of},
    inquiry::RANGE_M,
    planner::{Counts, Paths},
    route::{Answer, Reach, Route},
    walker::Walker,
};
