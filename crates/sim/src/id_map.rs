//! A map by entity id in which entities that were spawned together lie together in memory.

use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
};

use throng_wire::EntityId;

/// Only for ids that the sim chose: nothing defends it against keys made to collide.
pub type IdMap<T> = HashMap<EntityId, T, BuildHasherDefault<IdHasher>>;

/// This many consecutive ids are given consecutive places.
const RUN: u64 = 16;

#[derive(Default)]
pub struct IdHasher(u64);

impl Hasher for IdHasher {
    fn write(&mut self, bytes: &[u8]) {
        for byte in bytes {
            self.write_u64(self.0 << 8 | u64::from(*byte));
        }
    }

    #[inline]
    fn write_u64(&mut self, id: u64) {
        self.0 = id;
    }

    /// The map picks a place by the low bits, and tells neighbours apart by the top seven.
    #[inline]
    fn finish(&self) -> u64 {
        let scattered = (self.0 / RUN).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
        (scattered.wrapping_mul(RUN) | (self.0 % RUN)) ^ (self.0 << 57)
    }
}
