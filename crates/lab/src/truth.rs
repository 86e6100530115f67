//! The world as its sims have it, whichever of them has each entity.

use std::sync::Arc;

use throng_server::Host;
use throng_sim::game::{Fault, Rules, Turn};
use throng_space::Body;
use throng_wire::{ComponentId, EntityId, Value, chart::Chart, frame::Identity, world::WorldInfo};

use crate::Lab;

impl Lab {
    /// The sims that run, and have a right to.
    pub fn live_hosts(&self) -> impl Iterator<Item = (usize, &Host)> {
        self.hosts.iter().enumerate().filter(|(_, host)| !host.is_done && self.may_tick(host.id()))
    }

    /// The index of the host that has an entity.
    pub fn owner(&self, id: EntityId) -> Option<usize> {
        self.live_hosts().find(|(_, host)| host.sim.owns(id)).map(|(index, _)| index)
    }

    pub fn host_of(&mut self, id: EntityId) -> Option<&mut Host> {
        self.owner(id).map(|index| &mut self.hosts[index])
    }

    /// The oldest sim of the open world that runs.
    pub fn steward(&self) -> Option<usize> {
        let world = self.live_hosts().filter(|(_, host)| host.assembly.sim.berth.charter.is_none());
        world.min_by_key(|(_, host)| host.id()).map(|(index, _)| index)
    }

    /// The newest that any node has.
    pub fn chart(&self) -> Arc<Chart> {
        self.nodes
            .iter()
            .map(|node| node.standing.chart.clone())
            .max_by_key(|it| it.epoch)
            .unwrap_or_default()
    }

    /// It must have a sim.
    pub fn world(&self) -> &WorldInfo {
        self.hosts[self.steward().unwrap_or(0)].sim.world()
    }

    pub fn rules(&self) -> &Rules {
        self.hosts[self.steward().unwrap_or(0)].game.rules()
    }

    pub fn body(&self, id: EntityId) -> Option<Body> {
        self.hosts[self.owner(id)?].sim.body(id)
    }

    pub fn get(&self, id: EntityId, component: ComponentId) -> Option<&[Value]> {
        self.hosts[self.owner(id)?].sim.get(id, component)
    }

    /// Every entity that is in the world, with its instance.
    pub fn published(&self) -> impl Iterator<Item = (u32, Identity, Body)> {
        self.live_hosts().flat_map(|(_, host)| {
            let instance = host.assembly.sim.berth.instance();
            host.sim.published_entities().map(move |(identity, body)| (instance, identity, body))
        })
    }

    pub fn handoffs(&self) -> u64 {
        self.bus.past_handoffs
            + self.hosts.iter().map(|host| host.game.health().handoffs).sum::<u64>()
    }

    /// Runs code as a handler of an entity, or of none, from outside any tick.
    pub fn intervene(
        &mut self,
        entity: Option<EntityId>,
        handler: &dyn Fn(&mut Turn) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let index = entity.map_or(self.steward(), |id| {
            self.owner(id).filter(|it| self.hosts[*it].game.is_sure_of(id))
        });
        let Host { game, sim, .. } =
            &mut self.hosts[index.ok_or_else(|| Fault::new("this entity has despawned"))?];
        game.intervene(sim, entity, handler)
    }
}
