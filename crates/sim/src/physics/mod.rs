//! Physics: everything that moves without a player's inputs, and what touches what.
//!
//! Each part starts from the entities that are awake, so one that sleeps costs nothing.

mod bumping;
mod dynamics;
mod explosions;
mod movers;
mod patches;
mod shapes;
mod travel;
mod triggers;

pub use self::{
    dynamics::{Joint, JointKind, Physics},
    explosions::Explosion,
    travel::{Bond, Rigid},
};
use crate::{Sim, System};

impl Sim {
    pub(crate) fn step_physics(&mut self) {
        self.bump_avatars();
        self.move_movers();
        self.lap(System::Physics);
        self.move_walkers();
        self.lap(System::Walkers);
        self.look_as(None);
        self.step_dynamics();
        self.sense_triggers();
        self.lap(System::Physics);
    }
}
