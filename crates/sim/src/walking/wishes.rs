//! Turns a walk, as its target and its way now stand, into what the crowd steers by, and back.

use throng_ai::{
    paths::Reach,
    steering::{self, Bearing, Formation, Range, Status, Wish},
};
use throng_space::{Hull, Vec3};
use throng_wire::schema::BodyKind;

use super::{Manner, Mover, Target, Walk, Walker, Walking};
use crate::Sim;

/// A route's end cannot be hit more exactly.
const LEAST_WITHIN_M: f64 = 0.3;
/// One that has been stuck this often at one spot, with a new way each time, is blocked.
const MOST_STALLS: u8 = 3;

/// A walk's target on this tick.
#[derive(Clone, Copy)]
pub struct Sighted {
    pub body: steering::Target,
    pub radius_m: f64,
    /// It is a place, or something that never moves.
    pub is_fixed: bool,
}

impl Sim {
    /// An entity is sighted as a handler would read it: as the last tick left it, and within reach.
    #[inline]
    pub(super) fn sight(&self, target: Target, from: Vec3) -> Option<Sighted> {
        let entry = match target {
            Target::Point(at) => {
                return Some(Sighted { body: at.into(), radius_m: 0.0, is_fixed: true });
            }
            Target::Entity(id) => self.entry_of(id)?,
        };
        let is_global = self.traits[entry.identity.prefab.index()].is_global;
        (is_global || (entry.body.position - from).level_length() <= self.config.reach_m).then(
            || Sighted {
                body: (&entry.body).into(),
                radius_m: entry
                    .solid
                    .filter(|_| entry.is_obstacle())
                    .map_or(0.0, |it| it.half_x.max(it.half_z)),
                is_fixed: entry.kind == BodyKind::Static,
            },
        )
    }
}

impl Walk {
    /// Between middles. To an entity `within_m` is measured between sides.
    pub(super) fn reach_m(&self, target: &Sighted, own_radius_m: f64) -> f64 {
        self.within_m + if target.radius_m > 0.0 { target.radius_m + own_radius_m } else { 0.0 }
    }
}

impl Walker {
    /// With the corners to go by. It has none while it lacks a target, or waits for a way.
    #[inline]
    pub(super) fn wish(&self, mover: &Mover, hull: Hull) -> Option<(Wish, &[Vec3])> {
        let (walk, sighted) = self.walk.as_ref().zip(mover.target)?;
        let (target, point, within_m) =
            (sighted.body, sighted.body.position, walk.reach_m(&sighted, hull.radius_m));
        let route = match (self.way.goal, self.way.reach) {
            (None, _) => &[][..],
            (_, reach) => {
                let (route, end) = (&self.way.route.corners[..], self.way.route.corners.last()?);
                let left_m = match walk.manner {
                    _ if reach != Some(Reach::Whole) => Some(0.0),
                    Manner::Wander | Manner::Flock => Some(0.0),
                    _ => sighted.is_fixed.then(|| within_m - (*end - point).level_length()),
                };
                if let Some(left_m) = left_m {
                    return Some((Wish::Travel { within_m: left_m.max(LEAST_WITHIN_M) }, route));
                }
                route
            }
        };
        let range = Range { home: point, radius_m: walk.within_m, pause_s: walk.pause_s };
        let wish = match walk.manner {
            Manner::To | Manner::Along => Wish::Arrive { point, within_m },
            Manner::Seek if (point - mover.body.position).level_length() <= within_m => {
                Wish::Stand { facing: None }
            }
            Manner::Seek => Wish::Seek { point },
            Manner::Pursue => Wish::Pursue { quarry: target, within_m },
            Manner::Flee => Wish::Flee { threat: point, until_m: walk.within_m },
            Manner::Follow => Wish::Follow { leader: target, distance_m: within_m },
            Manner::Beside => Wish::Accompany {
                leader: target,
                place: walk.place.max(1) as u8,
                formation: Formation::Wedge,
            },
            Manner::Wander => Wish::Wander(range),
            Manner::Flock => {
                let place = match walk.target {
                    Target::Point(at) => at.x.to_bits() ^ at.z.to_bits().rotate_left(32),
                    Target::Entity(id) => id.0,
                };
                Wish::Flock {
                    number: place.wrapping_add(mover.prefab.0.into()),
                    bearing: Bearing::Roam(range),
                }
            }
            Manner::Face => Wish::Stand { facing: Some(point) },
        };
        Some((wish, route))
    }

    /// How its walk is going, after a step of some status.
    #[inline]
    pub(super) fn judge(&mut self, mover: &Mover, status: Status) -> Walking {
        let (way, at) = (&mut self.way, mover.body.position);
        let Some(walk) = &self.walk else { return Walking::Idle };
        let is_routed = way.goal.is_some();
        if status == Status::Stuck && !way.is_spent {
            let is_same_spot =
                way.stalled_at.replace(at).is_some_and(|last| (last - at).length() < 2.0);
            (way.stalls, way.is_spent) =
                (if is_same_spot { way.stalls.saturating_add(1) } else { 1 }, true);
        }
        way.is_spent |= status == Status::Arrived && way.reach == Some(Reach::Partial);
        let is_still_stalled = way.stalled_at.is_some_and(|last| (last - at).length() < 2.0);
        match (way.reach, status) {
            _ if mover.target.is_none() && walk.manner == Manner::Flee => Walking::Arrived,
            _ if mover.target.is_none() => Walking::Blocked,
            (Some(Reach::Unreachable), _) => Walking::Blocked,
            (None, _) if is_routed => Walking::Moving,
            (None | Some(Reach::Whole), Status::Arrived) => Walking::Arrived,
            (_, Status::Stuck) if matches!(walk.manner, Manner::Seek | Manner::Flee) => {
                Walking::Blocked
            }
            _ if way.stalls >= MOST_STALLS && is_still_stalled => Walking::Blocked,
            _ => Walking::Moving,
        }
    }
}
