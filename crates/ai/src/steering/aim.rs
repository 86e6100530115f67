//! From a wish to a course: where a walker would go, and how fast, if nothing were in its way.

use throng_space::Vec3;

use crate::steering::{
    Memory, Range, Status, Target, Wish,
    chance::{fraction, mix},
    company,
    flat::Flat,
    grid::STILL_M_PER_S,
    route::{self, Waypoint},
    surroundings::Surroundings,
    wish,
};

/// No goal is met more exactly.
pub(crate) const EXACT_M: f32 = 0.1;
/// One that has settled sets off again when its goal moves this far, or it is pushed this far away.
const GOAL_MOVED_M: f64 = 0.25;
const PUSHED_AWAY_M: f32 = 1.5;
/// Its speed for each metre that is left, and the least at which it ends an approach.
const BRAKING_PER_S: f32 = 2.0;
const CREEP_M_PER_S: f32 = 0.4;
pub(crate) const CATCHING_UP: f32 = 1.3;
const MAX_LEAD_S: f32 = 2.0;
/// A goal is full when those at rest cover this much of the ground that is nearer to it.
const FULL: f32 = 0.42;
/// Walls may take up most of that ground. So after some seconds without headway, it is enough that
/// they cover this much of the circle between the walker and the goal.
const BARRED: [(f32, f32); 2] = [(1.5, 0.4), (8.0, 0.3)];
const MAX_GATHERING_M: f32 = 25.0;

pub(crate) enum Aim {
    Rest { facing: Option<u16> },
    Go(Course),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    /// One metre long.
    pub way: Flat,
    /// The way in which headway is measured.
    pub onward: Flat,
    pub speed_m_per_s: f32,
    /// How far it goes this way.
    pub straight_m: f32,
    /// How far it goes before it stops. Nobody beyond that is in its way.
    pub remaining_m: f32,
    pub is_charted: bool,
}

impl Course {
    pub fn open(way: Flat, speed_m_per_s: f32) -> Course {
        let (straight_m, remaining_m) = (f32::INFINITY, f32::INFINITY);
        Course { way, onward: way, speed_m_per_s, straight_m, remaining_m, is_charted: false }
    }

    fn to(waypoint: &Waypoint, speed_m_per_s: f32) -> Course {
        let Waypoint { offset, onward, is_charted, most_m_per_s, .. } = *waypoint;
        let course = Course::open(offset.unit(), speed_m_per_s.min(most_m_per_s));
        Course { onward, straight_m: offset.length(), is_charted, ..course }
    }
}

/// How a goal is closed on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Manner {
    Headlong,
    Braking,
    Intercepting,
    Following,
}

/// Also sets the walker's status.
pub(crate) fn aim(seen: &Surroundings, memory: &mut Memory) -> Aim {
    let walker = seen.walker;
    if walker.wish.check().is_err() || !(0.0..1000.0).contains(&walker.speed_m_per_s) {
        memory.status = Status::Stuck;
        return Aim::Rest { facing: None };
    }
    let mut go =
        |goal: Target, within_m: f64, manner| approach(seen, memory, goal, within_m as f32, manner);
    match walker.wish {
        Wish::Stand { facing } => rest(seen, memory, facing),
        Wish::Seek { point } => go(point.into(), walker.hull.radius_m, Manner::Headlong),
        Wish::Arrive { point, within_m } => go(point.into(), within_m, Manner::Braking),
        Wish::Travel { within_m } => match route_end(seen) {
            Some(end) => go(end.into(), within_m, Manner::Braking),
            None => rest(seen, memory, None),
        },
        Wish::Pursue { quarry, within_m } => go(quarry, within_m, Manner::Intercepting),
        Wish::Follow { leader, distance_m } => go(leader, distance_m, Manner::Following),
        Wish::Flee { threat, until_m } => flee(seen, memory, threat, until_m as f32),
        Wish::Wander(range) => wander(seen, memory, range),
        Wish::Accompany { leader, place, formation } => {
            company::accompany(seen, memory, leader, place, formation)
        }
        Wish::Flock { number, bearing } => company::flock(seen, memory, number, bearing),
    }
}

pub(crate) fn rest(seen: &Surroundings, memory: &mut Memory, facing: Option<Vec3>) -> Aim {
    memory.status = Status::Arrived;
    let offset = facing.map(|it| seen.offset_to(it)).filter(|it| it.length() > EXACT_M);
    Aim::Rest { facing: offset.map(Flat::yaw) }
}

fn route_end(seen: &Surroundings) -> Option<Vec3> {
    seen.walker.route.last().copied().filter(|it| wish::point("corner", *it).is_ok())
}

pub(crate) fn approach(
    seen: &Surroundings,
    memory: &mut Memory,
    goal: Target,
    within_m: f32,
    manner: Manner,
) -> Aim {
    let (within_m, top_m_per_s) = (within_m.max(EXACT_M), seen.walker.top_m_per_s());
    let (offset, drift) = (seen.offset_to(goal.position), Flat::from(goal.velocity));
    let (distance_m, is_still) = (offset.length(), drift.length() < STILL_M_PER_S);
    let facing =
        matches!(manner, Manner::Intercepting | Manner::Following).then_some(goal.position);
    if is_still && has_settled(seen, memory, goal.position, within_m) {
        return rest(seen, memory, facing);
    }
    let waypoint = route::waypoint(seen, memory, goal.position);
    let mut course = Course::to(&waypoint, top_m_per_s);
    (memory.status, memory.spot) = (Status::Moving, None);
    if !waypoint.is_last {
        return Aim::Go(course);
    }

    let left_m = distance_m - if manner == Manner::Intercepting { 0.8 } else { 1.0 } * within_m;
    let closing_m_per_s = match manner {
        Manner::Headlong => top_m_per_s,
        _ if is_still => CREEP_M_PER_S + BRAKING_PER_S * left_m.max(0.0),
        _ => drift.dot(course.way) + BRAKING_PER_S * left_m,
    };
    let hurry = if manner == Manner::Following && !is_still { CATCHING_UP } else { 1.0 };
    course.speed_m_per_s = closing_m_per_s.min(top_m_per_s * hurry);
    course.remaining_m = left_m.max(EXACT_M);
    course.straight_m = course.remaining_m;
    if manner == Manner::Intercepting && !is_still {
        let lead = drift * (left_m / top_m_per_s.max(0.1)).clamp(0.0, MAX_LEAD_S);
        // One that comes this way is met, and not turned away from.
        let towards_m = (-lead.dot(course.way) - 0.5 * distance_m).max(0.0);
        course.way = (offset + lead + course.way * towards_m).unit_or(course.way);
    }
    let slack_m = if manner == Manner::Following { 0.5 } else { 0.0 };
    if !is_still && distance_m <= within_m + slack_m && seen.is_level_with(goal.position) {
        memory.status = Status::Arrived;
    }
    match course.speed_m_per_s > 0.0 && course.way != Flat::ZERO {
        true => Aim::Go(course),
        false => Aim::Rest { facing: facing.map(|_| offset.yaw()) },
    }
}

fn has_settled(seen: &Surroundings, memory: &mut Memory, goal: Vec3, within_m: f32) -> bool {
    let (offset, route) = (seen.offset_to(goal), seen.walker.route);
    let distance_m = offset.length();
    let is_same_goal = memory.spot.is_some_and(|it| (it - goal).length() < GOAL_MOVED_M);
    if is_same_goal && distance_m < memory.settled_m + PUSHED_AWAY_M {
        return true;
    }
    // A goal that comes without a route may come without a height.
    let is_in_reach = route.is_empty() || seen.is_level_with(goal);
    let is_on_last_leg = memory.corner() + 1 >= route.len();
    let is_there = is_in_reach
        && match distance_m <= within_m {
            true => is_on_last_leg || seen.is_clear(seen.own().at, goal, MAX_GATHERING_M),
            false => (is_on_last_leg || memory.stalled_s > 2.0) && is_full(seen, memory, offset),
        };
    if is_there {
        (memory.spot, memory.settled_m) = (Some(goal), distance_m);
    }
    is_there
}

/// Judged by bodies alone, so sleepers, ghosts and those with a new wish all count.
fn is_full(seen: &Surroundings, memory: &Memory, goal: Flat) -> bool {
    let (distance_m, radius_m) = (goal.length(), seen.own().radius_m);
    let is_met = distance_m < MAX_GATHERING_M
        && seen.neighbours().any(|(it, other)| {
            other.is_resting() && it.gap_m < 0.45 && (goal - it.offset).length() < distance_m
        });
    let cover = |middle: Flat, reach_m: f32, inner_m: f32| {
        let mut squares_m2 = 0.0;
        seen.grid.around(seen.slot, middle, reach_m, |_, other, _| {
            squares_m2 += if other.is_resting() { other.radius_m * other.radius_m } else { 0.0 };
        });
        squares_m2 / (inner_m * inner_m)
    };
    let half_m = 0.5 * distance_m;
    let is_barred = |(after_s, enough): (f32, f32)| {
        memory.stalled_s > after_s && cover(goal * 0.5, half_m + 0.1, half_m) >= enough
    };
    is_met
        && (cover(goal, distance_m, distance_m - radius_m) >= FULL
            || BARRED.into_iter().any(is_barred))
}

fn flee(seen: &Surroundings, memory: &mut Memory, threat: Vec3, until_m: f32) -> Aim {
    let (away, top_m_per_s) = (-seen.offset_to(threat), seen.walker.top_m_per_s());
    // It runs a little farther than it must, or it would start and stop at each step of a follower.
    let is_running = memory.way != Flat::ZERO;
    if away.length() >= until_m * if is_running { 1.1 } else { 1.0 } {
        return rest(seen, memory, None);
    }
    memory.status = Status::Moving;
    if let Some(end) = route_end(seen).filter(|_| memory.spot.is_none()) {
        let waypoint = route::waypoint(seen, memory, end);
        if !waypoint.is_last || waypoint.offset.length() > 1.0 {
            return Aim::Go(Course::to(&waypoint, top_m_per_s));
        }
        memory.spot = Some(end);
    }
    Aim::Go(Course::open(away.unit_or(Flat::facing(seen.walker.body.yaw)), top_m_per_s))
}

fn wander(seen: &Surroundings, memory: &mut Memory, range: Range) -> Aim {
    let seed = mix(seen.walker.id.0, seen.now.0.into());
    memory.status = Status::Moving;
    if let Some(spot) = memory.spot
        && (seen.offset_to(spot).length() < 2.0 * seen.own().radius_m || memory.stalled_s > 1.5)
    {
        let pause_s = range.pause_s * (0.5 + fraction(mix(seed, 0)));
        (memory.spot, memory.until) = (None, Some(seen.now + seen.ticks_in(pause_s)));
        memory.forget_stall();
    }
    if memory.ticks_left(seen.now) > 0 {
        return rest(seen, memory, None);
    }
    memory.until = None;
    let offset = seen.offset_to(*memory.spot.get_or_insert_with(|| spot_in(range, seed)));
    let course = Course::open(offset.unit(), seen.walker.top_m_per_s());
    Aim::Go(Course { straight_m: offset.length(), remaining_m: offset.length(), ..course })
}

pub(crate) fn spot_in(range: Range, seed: u64) -> Vec3 {
    range.home + Vec3::from(Flat::facing(seed as u16)) * (range.radius_m * fraction(seed).sqrt())
}
