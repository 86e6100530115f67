//! From a course to a velocity that runs into as little as it can.
//!
//! A walker keeps to the right of those coming towards it, takes the cheapest of a fan of headings,
//! and slows behind whoever has right of way. As a queue does not push, no crush builds up in it.

use crate::steering::{
    Memory,
    aim::{Course, EXACT_M},
    chance::{fraction, mix},
    fan::Fan,
    flat::Flat,
    grid::Figure,
    surroundings::{Neighbour, Surroundings},
};

/// Two ways are opposed if the cosine between them is under the first, and alike over the second.
const OPPOSED: f32 = -0.3;
const ALIKE: f32 = 0.7;
/// It bears right of oncoming walkers until they are this far to its left, in widths of the two.
const LANE: f32 = 1.2;
const FARTHEST_LANE_M: f32 = 2.0;
/// Metres to the right for each metre ahead: for each of those, at most, and while it pushes.
const VEER_EACH: f32 = 0.4;
const MAX_VEER: f32 = 1.2;
const PUSHING_VEER: f32 = 0.25;
/// One that it would only brush is not in its path.
const PATH: f32 = 0.85;
/// The gap that it keeps at rest and under way, and how far it trusts the one ahead to keep going.
const GAP_M: f32 = 0.1;
const GAP_S: f32 = 0.3;
const TRUST: f32 = 0.6;
const MAX_EDGING_M_PER_S: f32 = 1.0;
/// It tries this long to get round one that stands, and then asks for room.
pub(crate) const PATIENCE_S: f32 = 1.5;
const WEDGED_S: f32 = 8.0;
const RELENTING_S: f64 = 1.5;
const WARY_S: f32 = 3.0;

pub(crate) fn avoid(seen: &Surroundings, memory: &mut Memory, course: Course) -> Flat {
    let way = keep_right(seen, &course, memory.is_pushing);
    let mut fan = Fan::new(way, memory.wanted.unit_or(way), seen.walls().first());
    fan.weigh_others(seen, &course, memory);
    for wall in seen.walls() {
        fan.weigh_wall(seen, &course, wall);
    }
    let heading = fan.cheapest_first().find(|it| is_safe(seen, memory, &course, *it));
    heading.map_or(Flat::ZERO, |it| it * speed_along(seen, memory, &course, it))
}

/// Opposed streams sort themselves into two lanes this way, and clear a door's mouth for each other.
fn keep_right(seen: &Surroundings, course: &Course, is_pushing: bool) -> Flat {
    let way = course.way;
    let is_oncoming = |(it, other): &(&Neighbour, &Figure)| {
        let lane_m = LANE * (seen.own().radius_m + other.radius_m);
        way.dot(other.way) < OPPOSED
            && (0.0..course.remaining_m).contains(&it.offset.dot(way))
            && (-lane_m..FARTHEST_LANE_M).contains(&it.offset.dot(way.right()))
    };
    // One alone is passed on whichever side is nearer.
    let more = seen.neighbours().filter(is_oncoming).count() as f32 - 1.0;
    let least = if is_pushing { PUSHING_VEER } else { 0.0 };
    (way + way.right() * (more * VEER_EACH).clamp(least, MAX_VEER)).unit()
}

fn is_safe(seen: &Surroundings, memory: &mut Memory, course: &Course, heading: Flat) -> bool {
    if course.is_charted && heading.dot(course.way) > 0.99 {
        // A route may lead over a ledge or a ford on purpose.
        memory.wary_s = 0.0;
        return true;
    }
    let is_wary = memory.wary_s > 0.0;
    let is_pitfall = match course.remaining_m < 1.0 {
        true => seen.is_pitfall_at(heading * (course.remaining_m + EXACT_M)),
        false => seen.is_pitfall(heading) || (is_wary && seen.skirts_a_pitfall(heading)),
    };
    if is_pitfall {
        memory.wary_s = WARY_S;
    }
    !is_pitfall
}

/// It keeps its distance from all in its path who have right of way, and edges into the rest.
fn speed_along(seen: &Surroundings, memory: &mut Memory, course: &Course, heading: Flat) -> f32 {
    let (own, mut speed) = (seen.own(), course.speed_m_per_s);
    let edging = (0.5 * speed).min(MAX_EDGING_M_PER_S);
    let is_patient = !memory.is_pushing && memory.stalled_s < PATIENCE_S;
    (memory.is_queueing, memory.is_pushing) = (false, false);
    for (it, other) in seen.neighbours() {
        let (ahead_m, aside_m) = (it.offset.dot(heading), it.offset.dot(heading.right()));
        let clear_m = own.radius_m + other.radius_m;
        if ahead_m <= 0.0 || aside_m.abs() >= PATH * clear_m {
            continue;
        }
        let free_m = ahead_m - (clear_m * clear_m - aside_m * aside_m).sqrt();
        let leaving = TRUST * other.velocity.dot(heading).max(0.0);
        let safe = (leaving + (free_m - GAP_M) / GAP_S).max(0.0);
        if safe >= course.speed_m_per_s || free_m > course.remaining_m {
            continue;
        }
        let yields = match other.is_resting() {
            true => is_patient,
            false => yields_to(own, other, it.offset) || relents(seen, memory),
        };
        memory.is_queueing |= yields && !other.is_resting();
        memory.is_pushing |= !yields && safe < edging;
        speed = speed.min(if yields { safe } else { safe.max(edging) });
    }
    memory.is_pushing &= speed >= edging;
    speed
}

/// Two that push into a door can wedge each other there. The arch falls when either lets up.
fn relents(seen: &Surroundings, memory: &Memory) -> bool {
    let spell = || seen.now.0 / seen.ticks_in(RELENTING_S).max(1) as u32;
    memory.stalled_s > WEDGED_S && fraction(mix(seen.walker.id.0, spell().into())) < 0.4
}

/// No two yield to each other. Nobody waits for one that is itself waiting, unless they are going the
/// same way, so a ring of waiting would have to be a queue that bites its own tail.
fn yields_to(own: &Figure, other: &Figure, offset: Flat) -> bool {
    match own.way.dot(other.way) > ALIKE {
        true => offset.dot(own.way + other.way) > 0.0,
        false => other.is_walker && !other.is_waiting && other.rank > own.rank,
    }
}
