//! Frames: what changed in one cell on one tick, as a sim publishes it to gateways.
//!
//! A cell numbers its entities with small slots, which a gateway uses as places in its arrays.

use crate::{
    CellKey, ComponentId, EntityId, EventId, Malformed, PrefabId,
    bits::{BitReader, BitWriter},
    motion::{FORM_BITS, Motion, Near},
    packet::AgedMotion,
};

const MOVE: u64 = 0;
const ARRIVE: u64 = 1;
// One more bit tells a departure from an event.
const BRIEF: u64 = 2;
const COMPONENT: u64 = 3;

/// Who is told of an entity. An avatar's own player always is.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    serde::Serialize,
    serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Visibility {
    #[default]
    Everyone,
    /// Its team, and others while no terrain or scenery is in the way.
    InSight,
    /// Its team and its owner.
    Team,
    Owner,
    Nobody,
}

impl Visibility {
    /// As scripts spell it.
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        ["everyone", "in_sight", "team", "owner", "nobody"][self as usize]
    }
}

/// How a viewer stands to an entity. Each may see all that those before it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Stranger,
    Teammate,
    Owner,
    Itself,
}

/// What is fixed about an entity until it arrives again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Identity {
    pub id: EntityId,
    pub prefab: PrefabId,
    /// The avatar whose player may see this entity's private components.
    pub owner: Option<EntityId>,
    /// A hash of its team's name, or zero for none.
    pub team: u64,
    pub visibility: Visibility,
    pub phase: Phase,
}

/// How an entity stands to the zones that are loaded for some parties alone, which are numbered from 1.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    serde::Serialize,
    serde::Deserialize,
)]
pub struct Phase(u64);

impl Phase {
    /// That of an avatar, from the zones that are loaded for it.
    pub fn seeing(zones: impl IntoIterator<Item = u8>) -> Phase {
        Phase(zones.into_iter().fold(1, |bits, zone| bits | 1 << zone))
    }

    /// That of one zone's own entity.
    pub fn within(zone: u8) -> Phase {
        Phase(1 << zone & !1)
    }

    /// That of an avatar, with one zone loaded or unloaded.
    pub fn switched(self, zone: u8, on: bool) -> Phase {
        Phase(self.0 & !(1 << zone) | u64::from(on) << zone | 1)
    }

    /// One to which the zones of both are shown.
    #[inline]
    pub fn with(self, other: Phase) -> Phase {
        Phase(self.0 | other.0)
    }

    /// The zone that its entity belongs to, or zero.
    #[inline]
    pub fn zone(self) -> u8 {
        if self.0 & 1 == 0 { (self.0.trailing_zeros() % 64) as u8 } else { 0 }
    }

    #[inline]
    pub fn shows(self, zone: u8) -> bool {
        (self.0 | 1) >> zone & 1 == 1
    }

    /// Two entities do not meet if one is an avatar, and the other of a zone that is not loaded for it.
    #[inline]
    pub fn meets(self, other: Phase) -> bool {
        let admits = |a: Phase, b: Phase| a.0 & 1 == 0 || a.shows(b.zone());
        admits(self, other) && admits(other, self)
    }

    pub(crate) fn write(self, writer: &mut BitWriter) {
        writer.put_varint(self.0);
    }

    pub(crate) fn read(reader: &mut BitReader) -> Result<Phase, Malformed> {
        Ok(Phase(reader.varint()?))
    }
}

impl Identity {
    #[inline]
    pub fn relation_to(&self, avatar: EntityId, team: u64) -> Relation {
        match () {
            _ if self.id == avatar => Relation::Itself,
            _ if self.owner == Some(avatar) => Relation::Owner,
            _ if self.team != 0 && self.team == team => Relation::Teammate,
            _ => Relation::Stranger,
        }
    }

    /// Whether a viewer may be told of it. `in_sight` is asked only if that decides.
    #[inline]
    pub fn is_visible(&self, relation: Relation, in_sight: impl FnOnce() -> bool) -> bool {
        match self.visibility {
            Visibility::Everyone => true,
            Visibility::InSight => relation >= Relation::Teammate || in_sight(),
            Visibility::Team => relation >= Relation::Teammate,
            Visibility::Owner => relation >= Relation::Owner,
            Visibility::Nobody => relation == Relation::Itself,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change<'a> {
    /// A new reference for each tier whose bit is set.
    Move {
        tiers: u8,
        motion: AgedMotion,
    },
    /// An entity takes the slot. Changes follow that give all its tiers and components.
    Arrive(Identity),
    Leave,
    Event(EventId, &'a [u8]),
    Component(ComponentId, Option<&'a [u8]>),
}

impl Change<'_> {
    #[inline]
    pub fn write(&self, slot: u32, frame: &mut BitWriter) {
        frame.put_varint(slot.into());
        match *self {
            Change::Move { tiers, motion: AgedMotion { motion, age_ticks } } => {
                frame.put(MOVE | u64::from(tiers) << 2 | u64::from(age_ticks) << 10, 18);
                motion.full().write(frame);
            }
            Change::Arrive(Identity { id, prefab, owner, team, visibility, phase }) => {
                frame.put(ARRIVE | (visibility as u64) << 2, 5);
                frame.put_varint(id.0);
                frame.put_varint(prefab.0.into());
                frame.put_varint(owner.map_or(0, |owner| owner.0));
                frame.put_varint(team);
                phase.write(frame);
            }
            Change::Leave => frame.put(BRIEF, 3),
            Change::Event(event, value) => {
                frame.put(BRIEF | 1 << 2, 3);
                frame.put_varint(event.0.into());
                frame.put_bytes(value);
            }
            Change::Component(component, value) => {
                frame.put(COMPONENT | u64::from(value.is_some()) << 2, 3);
                frame.put_varint(component.0.into());
                if let Some(value) = value {
                    frame.put_bytes(value);
                }
            }
        }
    }
}

pub struct FrameReader<'a> {
    reader: BitReader<'a>,
    corner_m: [i32; 2],
    tick_rate: u8,
}

impl<'a> FrameReader<'a> {
    pub fn new(cell: CellKey, frame: &'a [u8], tick_rate: u8) -> Self {
        FrameReader { reader: BitReader::new(frame), corner_m: cell.corner_m(), tick_rate }
    }

    /// The next slot and what happened to it.
    #[inline]
    pub fn next_change(&mut self) -> Result<Option<(u32, Change<'a>)>, Malformed> {
        let reader = &mut self.reader;
        if reader.is_finished() {
            return Ok(None);
        }
        let slot = reader.varint()?;
        let change = match reader.get(2)? {
            MOVE => {
                let (tiers, age_ticks) = (reader.get(8)? as u8, reader.get(8)? as u8);
                let near = Near { anchor_m: self.corner_m, age_ticks, tick_rate: self.tick_rate };
                let motion = Motion::read(reader.get(FORM_BITS)?, reader, near)?;
                Change::Move { tiers, motion: AgedMotion { motion, age_ticks } }
            }
            ARRIVE => Change::Arrive(Identity {
                visibility: {
                    use Visibility::*;
                    let known = [Everyone, InSight, Team, Owner, Nobody];
                    *known.get(reader.get(3)? as usize).ok_or(Malformed("unknown visibility"))?
                },
                id: EntityId(reader.varint()?),
                prefab: PrefabId(reader.varint()?),
                owner: EntityId::read(reader)?,
                team: reader.varint()?,
                phase: Phase::read(reader)?,
            }),
            BRIEF if reader.flag()? => Change::Event(EventId(reader.varint()?), reader.bytes()?),
            BRIEF => Change::Leave,
            _ => {
                let (present, component) = (reader.flag()?, ComponentId(reader.varint()?));
                Change::Component(component, if present { Some(reader.bytes()?) } else { None })
            }
        };
        Ok(Some((slot, change)))
    }
}
