//! The ids of messages and timers, and those that the engine declares itself.

use serde::{Deserialize, Serialize};
use throng_wire::shape::{Kind, Shape};

/// Names a declared message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MessageId(#[doc(hidden)] pub u16);

impl MessageId {
    /// An entity's first message.
    pub const SPAWNED: MessageId = MessageId(0);
    /// What was sent or asked for, whose `name` it has, could not be delivered.
    pub const BOUNCED: MessageId = MessageId(1);
    /// To a trigger: a tangible body, `other`, has come into it.
    pub const ENTERED: MessageId = MessageId(2);
    /// To a trigger: `other` has left it, or has despawned.
    pub const EXITED: MessageId = MessageId(3);
    /// To a projectile or a dynamic body: it struck `other` or the map, with `at` and `normal`.
    pub const STRUCK: MessageId = MessageId(4);
    /// An explosion reached it, with `by`, `damage`, `at`, and the `source`'s prefab by name.
    pub const BLAST: MessageId = MessageId(5);
    /// To an avatar and its vehicle, with `driver` and `vehicle`.
    pub const BOARDED: MessageId = MessageId(6);
    /// To a saved entity, other than an avatar, each time that it comes back into memory.
    pub const LOADED: MessageId = MessageId(7);
    /// What came of a transaction with a `tag`, or of an action that was performed: `ok`, or the `reason`.
    pub const SETTLED: MessageId = MessageId(8);
    /// To an avatar whose player has used an `item` of some `quality`.
    pub const USED: MessageId = MessageId(9);
    /// To an avatar whose bag has had the `count` of an `item` that a `recipe` makes.
    pub const CRAFTED: MessageId = MessageId(10);
    /// The answer to a request, with its `tag`, `status` and `body`. With no answer the status is 0.
    pub const FETCHED: MessageId = MessageId(11);
    /// To an avatar, as the last thing that it handles in one instance before it goes to another.
    pub const LEAVING: MessageId = MessageId(12);
    /// To an avatar that has come from another instance.
    pub const ARRIVED: MessageId = MessageId(13);
    /// To a walker: it has `arrived`, or else there is no way.
    pub const WALKED: MessageId = MessageId(14);
    /// To an avatar that has taken a `step` of a `quest`, whose `ending` is `won`, `lost` or empty.
    pub const PROGRESSED: MessageId = MessageId(15);
    /// To an NPC: the avatar `by` has spoken to it, or has chosen an answer.
    pub const ADDRESSED: MessageId = MessageId(16);
    /// Items from an entity on another sim. The engine handles it.
    pub(in crate::game) const DELIVERY: MessageId = MessageId(17);
    /// How many of the engine's own a script can name.
    #[doc(hidden)]
    pub const NAMED: usize = 17;
    pub(super) const BUILT_IN: usize = 18;

    /// Worlds share these names, so any that is added has a dot in it, which theirs cannot.
    pub(super) fn built_in() -> [Shape; Self::BUILT_IN] {
        let (text, int) = (|max_bytes| Kind::Text { max_bytes }, |max| Kind::Int { min: 0, max });
        let (other, at) = (("other", Kind::Entity), ("at", Kind::Position));
        let normal = ("normal", Kind::Vector { min: -1.0, max: 1.0, step: 0.01 });
        let damage = ("damage", Kind::Number { min: -1e9, max: 1e9, step: 1.0 });
        [
            Shape::new("Spawned", []),
            Shape::new("Bounced", [("name", Kind::Text { max_bytes: 64 })]),
            Shape::new("Entered", [other.clone()]),
            Shape::new("Exited", [other.clone()]),
            Shape::new("Struck", [other, at.clone(), normal]),
            Shape::new(
                "Blast",
                [("by", Kind::Entity), damage, at, ("source", Kind::Text { max_bytes: 64 })],
            ),
            Shape::new("Boarded", [("driver", Kind::Entity), ("vehicle", Kind::Entity)]),
            Shape::new("Loaded", []),
            Shape::new("Settled", [("tag", text(200)), ("ok", Kind::Bool), ("reason", text(400))]),
            Shape::new("Used", [("item", text(64)), ("quality", int(100))]),
            Shape::new(
                "Crafted",
                [("recipe", text(64)), ("item", text(64)), ("count", int(u32::MAX.into()))],
            ),
            Shape::new(
                "Fetched",
                [("tag", text(200)), ("status", int(999)), ("body", text(u16::MAX))],
            ),
            Shape::new("Leaving", []),
            Shape::new("Arrived", []),
            Shape::new("Walked", [("arrived", Kind::Bool)]),
            Shape::new(
                "Progressed",
                [("quest", text(64)), ("step", text(64)), ("ending", text(4))],
            ),
            Shape::new("Addressed", [("by", Kind::Entity)]),
            Shape::new("items.delivery", [("holder", int(i64::MAX)), ("stack", text(u16::MAX))]),
        ]
    }
}

/// Names a declared timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TimerId(#[doc(hidden)] pub u16);

impl TimerId {
    /// An NPC's next thought.
    pub(in crate::game) const THINK: TimerId = TimerId(0);
}
