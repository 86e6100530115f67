//! Following a route: which corner comes next, and how to get back to it when pushed aside.

use throng_space::Vec3;

use crate::steering::{
    Memory,
    flat::Flat,
    surroundings::{Surroundings, WALL_REACH_M},
    wish,
};

/// Not all of a crowd can touch a corner, so one that is this near may go round outside it.
const ROUNDING_M: f32 = 5.0;
/// Where it tries to rejoin a leg, from the point of it that is nearest.
const REJOINING_M: [f32; 5] = [2.0, 0.7, 0.0, -1.5, -4.0];
/// At a right angle it slows to this.
const TURNING_M_PER_S: f32 = 2.0;
const MAX_CORNERS_AT_ONCE: usize = 8;

/// The point to head for now.
pub(crate) struct Waypoint {
    pub offset: Flat,
    pub onward: Flat,
    /// Only the goal is left.
    pub is_last: bool,
    /// It is on its route, whose ground is known to be good.
    pub is_charted: bool,
    pub most_m_per_s: f32,
}

/// `goal` takes the place of the route's last corner.
pub(crate) fn waypoint(seen: &Surroundings, memory: &mut Memory, goal: Vec3) -> Waypoint {
    let (route, at) = (seen.walker.route, seen.own().at);
    let Some(last) = route.len().checked_sub(1) else {
        let offset = seen.offset_to(goal);
        let (onward, most_m_per_s) = (offset.unit(), f32::MAX);
        return Waypoint { offset, onward, is_last: true, is_charted: false, most_m_per_s };
    };
    let start = *memory.start.get_or_insert(at);
    let corner = |index: usize| {
        let sound = route[..last].get(index).filter(|it| wish::point("corner", **it).is_ok());
        sound.copied().unwrap_or(goal)
    };
    let leg = |index: usize| [index.checked_sub(1).map_or(start, corner), corner(index)];

    let mut index = memory.corner().min(last);
    let farthest = last.min(index + MAX_CORNERS_AT_ONCE);
    while index < farthest && has_rounded(seen, leg(index), corner(index + 1)) {
        index += 1;
    }
    let [from, to] = leg(index);
    let (along, behind) = (Flat::between(from, to).unit(), seen.offset_to(from));
    let is_charted = behind.dot(along.right()).abs() < seen.own().radius_m;
    let mut point = to;
    if !is_charted && !can_head_for(seen, to, WALL_REACH_M + 1.0) {
        match rejoin(seen, from, to) {
            Some(on_leg) => point = on_leg,
            None => (point, index) = (from, index.saturating_sub(1)),
        }
    }
    memory.corner = index as u32;

    let (offset, onward) = (seen.offset_to(point), seen.offset_to(to).unit());
    let is_sharp = index < last && along.dot(Flat::between(to, corner(index + 1)).unit()) < 0.5;
    let most_m_per_s = if is_sharp { TURNING_M_PER_S + 2.0 * offset.length() } else { f32::MAX };
    Waypoint { offset, onward, is_last: index == last && point == to, is_charted, most_m_per_s }
}

fn has_rounded(seen: &Surroundings, [from, corner]: [Vec3; 2], next: Vec3) -> bool {
    let (own, beyond) = (seen.own(), -seen.offset_to(corner));
    let distance_m = beyond.length();
    if distance_m > ROUNDING_M || !seen.is_level_with(corner) {
        return false;
    }
    let stride_m = own.velocity.length() * seen.motor.tick_s() as f32;
    if distance_m < (0.5 * own.radius_m).max(2.0 * stride_m) {
        return true;
    }
    let (before, after) = (Flat::between(from, corner).unit(), Flat::between(corner, next).unit());
    let is_outside = beyond.dot(after.right()) * before.dot(after.right()) > 0.0;
    (is_outside || beyond.dot(before + after) > 0.0)
        && seen.is_clear(own.at, next, distance_m + WALL_REACH_M)
        && !seen.is_pitfall(seen.offset_to(next).unit())
}

fn can_head_for(seen: &Surroundings, point: Vec3, sight_m: f32) -> bool {
    let way = seen.offset_to(point).unit();
    let faces_a_wall = seen.walls().iter().any(|it| way.dot(it.outward.into()) < 0.0);
    (!faces_a_wall || seen.is_clear(seen.own().at, point, sight_m)) && !seen.is_pitfall(way)
}

/// The farthest point along a leg, of those near the walker, that it can head straight for.
fn rejoin(seen: &Surroundings, from: Vec3, to: Vec3) -> Option<Vec3> {
    let leg = Flat::between(from, to);
    let (length_m, abeam_m) = (leg.length().max(0.01), -seen.offset_to(from).dot(leg.unit()));
    let point = |ahead_m: f32| {
        from.towards(
            to,
            ((abeam_m.clamp(0.0, length_m) + ahead_m) / length_m).clamp(0.0, 1.0).into(),
        )
    };
    REJOINING_M.into_iter().map(point).find(|it| can_head_for(seen, *it, 2.0 * ROUNDING_M))
}
