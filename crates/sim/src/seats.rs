//! Which avatar each connection controls. Every input looks here, so it is an array.

use std::collections::BTreeMap;

use bevy_ecs::entity::Entity;
use throng_wire::{ConnectionId, EntityId, chart::GatewayId};

/// Where a player is connected.
pub type Seat = (GatewayId, ConnectionId);
type Avatar = (EntityId, Entity);

/// By gateway and by connection index, each with its generation.
#[derive(Default)]
pub struct Seats(BTreeMap<GatewayId, Vec<Option<(u16, Avatar)>>>);

impl Seats {
    #[inline]
    pub fn get(&self, (gateway, connection): Seat) -> Option<Avatar> {
        let (generation, avatar) = (*self.0.get(&gateway)?.get(usize::from(connection.index))?)?;
        (generation == connection.generation).then_some(avatar)
    }

    pub fn insert(&mut self, (gateway, connection): Seat, avatar: Avatar) {
        let (seats, index) = (self.0.entry(gateway).or_default(), usize::from(connection.index));
        seats.resize(seats.len().max(index + 1), None);
        seats[index] = Some((connection.generation, avatar));
    }

    pub fn remove(&mut self, seat @ (gateway, connection): Seat) -> Option<Avatar> {
        let avatar = self.get(seat)?;
        self.0.get_mut(&gateway)?[usize::from(connection.index)] = None;
        Some(avatar)
    }

    pub fn at(&self, gateway: GatewayId) -> impl Iterator<Item = Seat> {
        let seats = (0..=u16::MAX).zip(self.0.get(&gateway).into_iter().flatten());
        seats.filter_map(move |(index, seat)| {
            Some((gateway, ConnectionId { index, generation: (*seat)?.0 }))
        })
    }
}
