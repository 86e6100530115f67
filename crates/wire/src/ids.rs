//! The numbers that name things.

use std::{fmt, ops};

use serde::{Deserialize, Serialize};

use crate::{Malformed, bits::BitReader, floor_i32};

/// A step of the simulation. Ticks wrap, so they are compared by distance and have no `Ord`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tick(pub u32);

impl Tick {
    /// How many ticks have passed since `earlier`; negative if it is still to come.
    pub fn since(self, earlier: Tick) -> i32 {
        self.0.wrapping_sub(earlier.0) as i32
    }

    /// The tick nearest to this one that ends in the given sixteen bits.
    pub fn nearest(self, low_bits: u16) -> Tick {
        self + i32::from(low_bits.wrapping_sub(self.0 as u16) as i16)
    }
}

impl ops::Add<i32> for Tick {
    type Output = Tick;

    fn add(self, ticks: i32) -> Tick {
        Tick(self.0.wrapping_add_signed(ticks))
    }
}

impl ops::Sub<i32> for Tick {
    type Output = Tick;

    fn sub(self, ticks: i32) -> Tick {
        Tick(self.0.wrapping_sub(ticks as u32))
    }
}

/// A moment in 256ths of a tick. It wraps sooner than a tick does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct FineTick(pub u32);

impl FineTick {
    /// The moment `ticks` after `origin`.
    pub fn after(origin: Tick, ticks: f64) -> FineTick {
        FineTick((origin.0 << 8).wrapping_add((ticks * 256.0).floor() as i64 as u32))
    }

    /// How many ticks after `origin` it is; negative if it is before.
    pub fn since(self, origin: impl Into<FineTick>) -> f64 {
        f64::from(self.0.wrapping_sub(origin.into().0) as i32) / 256.0
    }
}

impl From<Tick> for FineTick {
    fn from(tick: Tick) -> FineTick {
        FineTick(tick.0 << 8)
    }
}

/// Names one entity for its whole life. Never zero and never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EntityId(pub u64);

impl EntityId {
    /// Reads a reference, in which zero stands for no entity.
    #[inline]
    pub(crate) fn read(reader: &mut BitReader) -> Result<Option<EntityId>, Malformed> {
        Ok(Some(reader.varint()?).filter(|id| *id != 0).map(EntityId))
    }
}

impl fmt::Display for EntityId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

// In JSON an id is a string, because a JavaScript number cannot hold it.
impl Serialize for EntityId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() {
            true => serializer.collect_str(self),
            false => serializer.serialize_u64(self.0),
        }
    }
}

impl<'de> Deserialize<'de> for EntityId {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return u64::deserialize(deserializer).map(EntityId);
        }
        String::deserialize(deserializer)?.parse().map(EntityId).map_err(serde::de::Error::custom)
    }
}

macro_rules! positions {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(Serialize, Deserialize)]
        pub struct $name(#[doc(hidden)] pub u16);

        impl $name {
            #[doc(hidden)]
            #[inline]
            pub fn index(self) -> usize {
                self.0.into()
            }
        }
    )*};
}

// Each is a position in one of the schema's lists.
positions! {
    /// Names a declared component.
    ComponentId,
    /// Names a declared prefab.
    PrefabId,
    /// Names a declared action.
    ActionId,
    /// Names a declared event.
    EventId,
    /// Names one of a world's own inputs.
    InputId,
}

/// Names a connection within its gateway. The generation tells apart the users of one index.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct ConnectionId {
    pub index: u16,
    pub generation: u16,
}

/// Names a cell: a square of [`CellKey::SIDE_M`] in one instance of the world.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct CellKey {
    pub instance: u32,
    pub x: i32,
    pub z: i32,
}

impl CellKey {
    pub const SIDE_M: i32 = 64;

    /// Holds the entities that are seen from anywhere. It lies beyond the world's limits.
    pub fn global(instance: u32) -> CellKey {
        CellKey { instance, x: 1 << 20, z: 1 << 20 }
    }

    #[inline]
    pub fn is_global(self) -> bool {
        self == CellKey::global(self.instance)
    }

    pub fn containing(instance: u32, x_m: f64, z_m: f64) -> CellKey {
        let index = |metres: f64| floor_i32(metres / f64::from(Self::SIDE_M));
        CellKey { instance, x: index(x_m), z: index(z_m) }
    }

    /// The corner with the least x and z, in metres.
    pub fn corner_m(self) -> [i32; 2] {
        [self.x.wrapping_mul(Self::SIDE_M), self.z.wrapping_mul(Self::SIDE_M)]
    }
}
