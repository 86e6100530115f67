//! What a walker can wish for.

use serde::{Deserialize, Serialize};
use throng_space::{Body, MAX_DISTANCE_M, Vec3};

pub(crate) const MAX_GROUP: u8 = 5;
const MAX_PAUSE_S: f64 = 3600.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wish {
    /// It still makes way for one that cannot get round it.
    Stand {
        facing: Option<Vec3>,
    },
    /// At full speed, until it is on the point.
    Seek {
        point: Vec3,
    },
    Arrive {
        point: Vec3,
        within_m: f64,
    },
    /// To the end of its route.
    Travel {
        within_m: f64,
    },
    /// Along its whole route, if it has one, and then straight away.
    Flee {
        threat: Vec3,
        until_m: f64,
    },
    /// To where the quarry will be.
    Pursue {
        quarry: Target,
        within_m: f64,
    },
    Follow {
        leader: Target,
        distance_m: f64,
    },
    /// Places count from 1, on the leader's right and left by turns, up to 4.
    Accompany {
        leader: Target,
        place: u8,
        formation: Formation,
    },
    Wander(Range),
    /// With those nearby that give the same number.
    Flock {
        number: u64,
        bearing: Bearing,
    },
}

/// Another body, as it is on this tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Target {
    pub position: Vec3,
    pub velocity: Vec3,
    pub yaw: u16,
}

impl From<&Body> for Target {
    fn from(&Body { position, velocity, yaw, .. }: &Body) -> Target {
        Target { position, velocity, yaw }
    }
}

impl From<Vec3> for Target {
    fn from(position: Vec3) -> Target {
        Target { position, ..Target::default() }
    }
}

/// The shape of a small group, wherever it has the room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Formation {
    Abreast,
    /// A V with the leader at its point.
    Wedge,
}

/// The ground that is wandered over.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub home: Vec3,
    pub radius_m: f64,
    /// The mean rest at each spot.
    pub pause_s: f64,
}

/// Where a flock goes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Bearing {
    /// Wherever its members are heading.
    Free,
    Goal(Vec3),
    /// From spot to spot, all together.
    Roam(Range),
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum WishError {
    #[error("`{0}` must be a point within 16,000 km of the origin")]
    Point(&'static str),
    #[error("`{name}` must be from {least} to {most}, but is {value}")]
    Number { name: &'static str, least: f64, most: f64, value: f64 },
}

impl Wish {
    /// A walker whose wish fails this stands still, and is stuck.
    pub fn check(&self) -> Result<(), WishError> {
        let distance = |name, value| number(name, value, 0.0, MAX_DISTANCE_M);
        let target = |name, it: Target| {
            point(name, it.position).and(distance("velocity", it.velocity.length()))
        };
        match *self {
            Wish::Stand { facing } => facing.map_or(Ok(()), |it| point("facing", it)),
            Wish::Seek { point: at } => point("point", at),
            Wish::Arrive { point: at, within_m } => {
                point("point", at).and(distance("within_m", within_m))
            }
            Wish::Travel { within_m } => distance("within_m", within_m),
            Wish::Flee { threat, until_m } => {
                point("threat", threat).and(distance("until_m", until_m))
            }
            Wish::Pursue { quarry, within_m } => {
                target("quarry", quarry).and(distance("within_m", within_m))
            }
            Wish::Follow { leader, distance_m } => {
                target("leader", leader).and(distance("distance_m", distance_m))
            }
            Wish::Accompany { leader, place, .. } => {
                let last = f64::from(MAX_GROUP - 1);
                target("leader", leader).and(number("place", place.into(), 1.0, last))
            }
            Wish::Wander(range) | Wish::Flock { bearing: Bearing::Roam(range), .. } => {
                point("home", range.home)?;
                distance("radius_m", range.radius_m)?;
                number("pause_s", range.pause_s, 0.0, MAX_PAUSE_S)
            }
            Wish::Flock { bearing: Bearing::Goal(goal), .. } => point("goal", goal),
            Wish::Flock { bearing: Bearing::Free, .. } => Ok(()),
        }
    }
}

pub(crate) fn point(name: &'static str, Vec3 { x, y, z }: Vec3) -> Result<(), WishError> {
    let is_sound = [x, y, z].iter().all(|metres| metres.abs() <= MAX_DISTANCE_M);
    is_sound.then_some(()).ok_or(WishError::Point(name))
}

fn number(name: &'static str, value: f64, least: f64, most: f64) -> Result<(), WishError> {
    let error = WishError::Number { name, least, most, value };
    (least..=most).contains(&value).then_some(()).ok_or(error)
}
