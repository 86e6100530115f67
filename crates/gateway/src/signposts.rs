//! Tells clients of the world's other gateways, and sends a new player on to one that is nearer.

use throng_wire::{
    CellKey, ConnectionId,
    bus::Viewpoint,
    chart::Signposts,
    control::{Gateways, ServerControl},
};

use crate::{Gateway, Output};

impl Gateway {
    pub fn set_signposts(&mut self, signposts: Signposts) {
        if std::mem::replace(&mut self.signposts, signposts).others != self.signposts.others {
            for id in self.connections.playing() {
                self.name_gateways(id, None);
            }
        }
    }

    pub(crate) fn name_gateways(&mut self, id: ConnectionId, nearer: Option<String>) {
        let gateways = Gateways { others: self.signposts.others.clone(), nearer };
        self.outputs.push_back((id, Output::Control(ServerControl::Gateways(gateways).encode())));
    }

    /// Only as a player joins, since later it would be felt.
    #[cold]
    pub(crate) fn steer(&mut self, id: ConnectionId, Viewpoint { instance, state, .. }: Viewpoint) {
        let [x, z] = state.anchor_m().map(f64::from);
        let owner = self.mirror.atlas.chart.owner_of(CellKey::containing(instance, x, z));
        let homes =
            owner.and_then(|sim| self.signposts.homes.get(&sim)).filter(|it| !it.is_empty());
        let turn = usize::from(id.index) + usize::from(id.generation);
        if let Some(nearer) = homes.map(|homes| homes[turn % homes.len()].clone()) {
            self.name_gateways(id, Some(nearer));
        }
    }
}
