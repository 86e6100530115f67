//! A walk: where a script wants a walker to go, and how.

use serde::{Deserialize, Serialize};
use throng_space::Vec3;
use throng_wire::{EntityId, FromValue, Value};

use crate::game::Field;

pub const MAX_POINTS: u16 = 64;

/// A place, or an entity wherever it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Target {
    Point(Vec3),
    Entity(EntityId),
}

impl From<Vec3> for Target {
    fn from(at: Vec3) -> Target {
        Target::Point(at)
    }
}

impl From<EntityId> for Target {
    fn from(id: EntityId) -> Target {
        Target::Entity(id)
    }
}

macro_rules! manners {
    ($($(#[$doc:meta])* $variant:ident $name:ident $within_m:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Manner {
            Along,
            $($variant,)*
        }

        const MANNERS: &[(Manner, &str)] = &[(Manner::Along, "along"), $((Manner::$variant, stringify!($name)),)*];

        impl Walk {
            $($(#[$doc])*
            pub fn $name(target: impl Into<Target>) -> Walk {
                Walk::new(Manner::$variant, target.into(), $within_m)
            })*

            /// Each way of making one that has a target, by its name.
            #[doc(hidden)]
            pub const KINDS: &[(&str, fn(Target) -> Walk)] = &[$((stringify!($name), Walk::$name),)*];
        }
    };
}

manners! {
    /// Finds a way there, and slows to a stop.
    To to 0.5,
    /// Straight there at full speed.
    Seek seek 0.5,
    /// Finds a way to where it will be.
    Pursue pursue 1.2,
    /// Until it is `within_m` away.
    Flee flee 20.0,
    /// Keeps `within_m` behind it.
    Follow follow 2.5,
    /// Takes a `place` in its group, and goes in file where the way is narrow.
    Beside beside 0.0,
    /// From spot to spot `within_m` of it, resting `pause_s` at each.
    Wander wander 10.0,
    /// The same, together with all of its prefab that flock there.
    Flock flock 25.0,
    /// Stands, and turns to it.
    Face face 0.0,
}

/// What a walker does until it is told otherwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Walk {
    pub(crate) manner: Manner,
    pub(crate) target: Target,
    /// The points that come after the target.
    pub(crate) onward: Vec<Vec3>,
    pub(crate) within_m: f64,
    /// At zero it is the prefab's.
    pub(crate) speed_m_per_s: f64,
    pub(crate) pause_s: f64,
    pub(crate) place: u16,
    pub(crate) repeats: bool,
}

/// How a walk is going.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Walking {
    /// It has none.
    #[default]
    Idle,
    Moving,
    Arrived,
    /// There is no way, or its target is gone. It tries again by itself.
    Blocked,
}

impl Walking {
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        ["idle", "moving", "arrived", "blocked"][self as usize]
    }
}

impl Walk {
    fn new(manner: Manner, target: Target, within_m: f64) -> Walk {
        let (onward, speed_m_per_s, pause_s, place, repeats) = Default::default();
        Walk { manner, target, onward, within_m, speed_m_per_s, pause_s, place, repeats }
    }

    /// Finds a way to each point in turn.
    pub fn along(first: Vec3, onward: impl IntoIterator<Item = Vec3>) -> Walk {
        Walk { onward: onward.into_iter().collect(), ..Walk::new(Manner::Along, first.into(), 1.0) }
    }

    pub fn within_m(self, within_m: f64) -> Walk {
        Walk { within_m, ..self }
    }

    pub fn speed_m_per_s(self, speed_m_per_s: f64) -> Walk {
        Walk { speed_m_per_s, ..self }
    }

    pub fn pause_s(self, pause_s: f64) -> Walk {
        Walk { pause_s, ..self }
    }

    /// From 1 to 4: on the leader's right and left by turns.
    pub fn place(self, place: u16) -> Walk {
        Walk { place, ..self }
    }

    /// After the last of its points it goes to the first again.
    pub fn repeats(self, repeats: bool) -> Walk {
        Walk { repeats, ..self }
    }

    /// Whether it can come to an end by arriving.
    pub(crate) fn ends(&self) -> bool {
        matches!(self.manner, Manner::To | Manner::Seek | Manner::Pursue | Manner::Flee)
            || (self.manner == Manner::Along && !self.repeats)
    }

    /// What is left of it at its target, if anything.
    pub(crate) fn rest(&self) -> Option<Walk> {
        let (Target::Point(reached), [next, others @ ..]) = (self.target, &self.onward[..]) else {
            return None;
        };
        let onward = others.iter().copied().chain(self.repeats.then_some(reached)).collect();
        Some(Walk { target: (*next).into(), onward, ..*self })
    }

    /// Those of its component. A target that is an entity has no point.
    pub(crate) fn fields() -> [(&'static str, Field); 8] {
        let number = || Field::number(0.0, 1e6, 0.01);
        [
            ("manner", Field::enumeration(MANNERS.iter().map(|(_, name)| *name))),
            ("entity", Field::entity()),
            ("points", Field::list(Field::position(), MAX_POINTS)),
            ("within_m", number()),
            ("speed_m_per_s", number()),
            ("pause_s", number()),
            ("place", Field::int(0, 4)),
            ("repeats", Field::bool()),
        ]
    }

    pub(crate) fn to_values(&self) -> Vec<Value> {
        let (entity, first) = match self.target {
            Target::Point(at) => (None, Some(at)),
            Target::Entity(id) => (Some(id), None),
        };
        let points: Vec<_> = first.into_iter().chain(self.onward.iter().copied()).collect();
        vec![
            MANNERS[self.manner as usize].1.into(),
            entity.into(),
            points.into(),
            self.within_m.into(),
            self.speed_m_per_s.into(),
            self.pause_s.into(),
            i64::from(self.place).into(),
            self.repeats.into(),
        ]
    }

    pub(crate) fn of_values(values: &[Value]) -> Option<Walk> {
        let [
            Value::Text(name),
            Value::Entity(entity),
            points,
            within,
            speed,
            pause,
            Value::Int(place),
            Value::Bool(repeats),
        ] = values
        else {
            return None;
        };
        let mut points = Vec::<Vec3>::from_value(points)?.into_iter();
        Some(Walk {
            manner: MANNERS.iter().find(|(_, known)| known == name)?.0,
            target: points.next().map(Target::Point).or(entity.map(Target::Entity))?,
            onward: points.collect(),
            within_m: f64::from_value(within)?,
            speed_m_per_s: f64::from_value(speed)?,
            pause_s: f64::from_value(pause)?,
            place: *place as u16,
            repeats: *repeats,
        })
    }
}
