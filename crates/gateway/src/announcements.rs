//! What the sims have for every player: the scenery, the world and any fault, each encoded once.

use std::sync::Arc;

use throng_wire::{Malformed, control::ServerControl, look::Piece};

use crate::mirror::Mirror;

#[derive(Default)]
pub struct Announcements {
    /// In the order in which a newcomer is sent them.
    controls: [Option<Vec<u8>>; 3],
    scenery: Arc<[Piece]>,
    edition: u32,
}

impl Announcements {
    /// Says whether it is news. Every sim announces the same, each in its own time.
    pub fn take_in(
        &mut self,
        edition: u32,
        control: &[u8],
        mirror: &mut Mirror,
    ) -> Result<bool, Malformed> {
        if edition < self.edition || self.all().any(|known| known == control) {
            return Ok(false);
        }
        self.edition = edition;
        let place = match ServerControl::decode(control)? {
            Some(ServerControl::Scenery(scenery)) => {
                // It takes effect with the world that follows, even if that is as it was.
                (self.scenery, self.controls[1]) = (scenery, None);
                0
            }
            Some(ServerControl::World(world)) => {
                mirror.reload(world, &self.scenery)?;
                1
            }
            Some(ServerControl::Fault(_)) => 2,
            _ => return Err(Malformed("an announcement is of no known kind")),
        };
        self.controls[place] = Some(control.to_vec());
        Ok(true)
    }

    pub fn all(&self) -> impl Iterator<Item = &Vec<u8>> {
        self.controls.iter().flatten()
    }
}
