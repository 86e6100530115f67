//! Handles: entities and declarations as Luau sees them.
//!
//! Each is a light userdata whose pointer is only a number. So it needs no memory, equals any other
//! handle of the same thing, and as a key orders a table the same way on every run.

use mlua::{LightUserData, Value as LuaValue};
use throng_sim::game::{CounterId, DeclaredId, LeaderboardId, MessageId, TimerId};
use throng_wire::{ActionId, ComponentId, EntityId, EventId, InputId, PrefabId};

const _: () = assert!(usize::BITS == 64, "a handle holds an entity's id in a pointer");
/// No entity's id reaches this bit.
const DECLARED: u64 = 1 << 63;

#[inline]
fn handle(bits: u64) -> LuaValue {
    LuaValue::LightUserData(LightUserData(std::ptr::without_provenance_mut(bits as usize)))
}

#[inline]
fn bits_of(value: &LuaValue) -> Option<u64> {
    if let LuaValue::LightUserData(handle) = value { Some(handle.0.addr() as u64) } else { None }
}

#[inline]
pub fn entity_handle(id: Option<EntityId>) -> LuaValue {
    id.map_or(LuaValue::Nil, |id| handle(id.0))
}

#[inline]
pub fn entity_of(value: &LuaValue) -> Option<EntityId> {
    bits_of(value).filter(|bits| bits & DECLARED == 0).map(EntityId)
}

macro_rules! declared {
    ($($tag:literal $variant:ident($id:ident) $noun:literal,)*) => {
        pub fn declared_handle(declared: DeclaredId) -> LuaValue {
            match declared {
                $(DeclaredId::$variant(id) => handle(DECLARED | $tag << 16 | u64::from(id.0)),)*
                _ => LuaValue::Nil,
            }
        }

        #[inline]
        pub fn declared_of(value: &LuaValue) -> Option<DeclaredId> {
            let bits = bits_of(value).filter(|bits| bits & DECLARED != 0)?;
            match (bits >> 16) as u8 {
                $($tag => Some(DeclaredId::$variant($id(bits as u16))),)*
                _ => None,
            }
        }

        pub fn noun_of(declared: DeclaredId) -> &'static str {
            match declared {
                $(DeclaredId::$variant(_) => $noun,)*
                _ => "a declaration",
            }
        }

        $(impl Declaration for $id {
            const NOUN: &'static str = $noun;

            #[inline]
            fn of(value: &LuaValue) -> Option<Self> {
                if let DeclaredId::$variant(id) = declared_of(value)? { Some(id) } else { None }
            }
        })*
    };
}

/// The id of one kind of declaration.
pub trait Declaration: Sized {
    const NOUN: &'static str;

    fn of(value: &LuaValue) -> Option<Self>;
}

declared! {
    1 Component(ComponentId) "a component",
    2 Prefab(PrefabId) "a prefab",
    3 Action(ActionId) "an action",
    4 Message(MessageId) "a message",
    5 Event(EventId) "an event",
    6 Timer(TimerId) "a timer",
    7 Input(InputId) "an input",
    8 Counter(CounterId) "a counter",
    9 Leaderboard(LeaderboardId) "a leaderboard",
}
