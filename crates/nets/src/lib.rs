//! Place/transition nets: [`pnml::read`] reads one, [`explore`] lists its states to prove what a
//! player can and cannot do, and [`svg`] draws it.

mod drawing;
mod explore;
mod net;
pub mod pnml;
mod prose;
mod report;

pub use drawing::svg;
pub use explore::{Limits, explore};
pub use net::{Arcs, Goal, MAX_TOKENS, Net, Place, PlaceId, Transition, TransitionId};
pub use report::{Extent, Report, Run, Wander};
