//! The wishes that keep walkers together: a small group by its leader, and a flock.

use throng_space::Vec3;

use crate::steering::{
    Bearing, Formation, Memory, Range, Status, Target, Wish,
    aim::{self, Aim, CATCHING_UP, Course, Manner},
    chance::mix,
    flat::Flat,
    grid::STILL_M_PER_S,
    surroundings::Surroundings,
};

/// Between the sides of two companions, and of two in a flock.
const PERSONAL_M: f32 = 0.45;
const FLOCKING_M: f32 = 0.9;
/// It stays in file this long after a narrow place, so that a row of posts does not make it weave.
const FILE_S: f64 = 1.5;
/// Its speed towards its place, for each metre that it is out of it.
const DRESSING_PER_S: f32 = 1.2;
const IN_PLACE_M: f32 = 0.4;
/// What each urge of a flock weighs, against 1 for its bearing.
const ALIGNMENT: f32 = 1.0;
const COHESION_PER_M: f32 = 0.25;
const SEPARATION: f32 = 0.9;
const GRAZING_WITHIN_M: f32 = 2.5;

pub(crate) fn accompany(
    seen: &Surroundings,
    memory: &mut Memory,
    leader: Target,
    place: u8,
    formation: Formation,
) -> Aim {
    let (radius_m, drift) = (seen.own().radius_m, Flat::from(leader.velocity));
    let (spacing_m, ahead) = (2.0 * radius_m + PERSONAL_M, Flat::facing(leader.yaw));
    let out_m = f32::from(place.div_ceil(2)) * spacing_m;
    let side = ahead.right() * if place % 2 == 1 { 1.0 } else { -1.0 };
    let back_m = if formation == Formation::Wedge { 0.7 * out_m } else { 0.0 };
    let beside = |offset: Flat| leader.position + offset.into();
    let spot = beside(side * out_m - ahead * back_m);

    // It needs time to drop back, so the farther out it walks, the farther ahead it looks.
    let shoulder = side * (out_m + radius_m);
    let soon = drift * (1.0 + 0.5 * f32::from(place));
    let lines = [
        (seen.own().at, spot),
        (leader.position, beside(shoulder)),
        (beside(shoulder), beside(shoulder + soon)),
    ];
    if seen.is_pitfall_at(seen.offset_to(spot).at_most(2.0) + drift.at_most(1.0))
        || !lines.iter().all(|(from, to)| seen.is_clear(*from, *to, 12.0))
    {
        memory.until = Some(seen.now + seen.ticks_in(FILE_S));
    }
    let has_corners_left = memory.corner() + 1 < seen.walker.route.len();
    if memory.ticks_left(seen.now) > 0 || has_corners_left {
        let behind_m = f32::from(place) * spacing_m;
        return aim::approach(seen, memory, leader, behind_m, Manner::Following);
    }
    memory.until = None;
    if drift.length() < STILL_M_PER_S {
        return aim::approach(seen, memory, spot.into(), IN_PLACE_M, Manner::Braking);
    }

    let astray = seen.offset_to(spot);
    let velocity = drift + astray * DRESSING_PER_S;
    memory.status =
        if astray.length() < 2.0 * IN_PLACE_M { Status::Arrived } else { Status::Moving };
    let speed_m_per_s = velocity.length().min(seen.walker.top_m_per_s() * CATCHING_UP);
    Aim::Go(Course::open(velocity.unit_or(ahead), speed_m_per_s))
}

pub(crate) fn flock(
    seen: &Surroundings,
    memory: &mut Memory,
    number: u64,
    bearing: Bearing,
) -> Aim {
    let top_m_per_s = seen.walker.top_m_per_s();
    let mut go =
        |goal: Vec3, within_m| aim::approach(seen, memory, goal.into(), within_m, Manner::Braking);
    let aim = match bearing {
        Bearing::Goal(goal) => go(goal, 1.0),
        Bearing::Roam(range) => {
            let (spot, ticks_left) = pasture(seen, number, range);
            let aim = go(spot, GRAZING_WITHIN_M);
            memory.until = matches!(aim, Aim::Rest { .. }).then_some(seen.now + ticks_left);
            aim
        }
        Bearing::Free => {
            memory.status = Status::Moving;
            let way = memory.wanted.unit_or(Flat::facing(seen.walker.body.yaw));
            Aim::Go(Course::open(way, top_m_per_s))
        }
    };
    let Aim::Go(course) = aim else { return aim };

    let (mut mates, mut middle, mut heading, mut apart) = (0.0, Flat::ZERO, Flat::ZERO, Flat::ZERO);
    for (it, other) in seen.neighbours().filter(|(_, it)| it.is_flocking && !it.is_resting()) {
        let wish = &seen.walkers[other.index as usize].wish;
        if matches!(wish, Wish::Flock { number: theirs, .. } if *theirs == number) {
            mates += 1.0;
            middle += it.offset;
            heading += other.velocity;
            apart += it.offset.unit() * (it.gap_m / FLOCKING_M - 1.0).min(0.0);
        }
    }
    if mates == 0.0 {
        return aim;
    }
    let heading = (heading * (1.0 / (mates * top_m_per_s.max(0.1)))).at_most(1.0);
    let spacing = middle * (COHESION_PER_M / mates) + apart * SEPARATION;
    // Near a corner or the goal, getting there comes first.
    let urge = (heading * ALIGNMENT + spacing) * (course.straight_m / 4.0).min(1.0);
    let way = (course.way + urge).unit_or(course.way);
    // Those in front ease off, or stragglers could never close up.
    let speed_m_per_s = course.speed_m_per_s * (0.9 + 0.4 * spacing.dot(way)).clamp(0.6, 1.0);
    Aim::Go(Course { way, speed_m_per_s, is_charted: false, ..course })
}

/// A roaming flock's spot, and the ticks until the next. The tick alone gives it, so that members
/// agree without a word, even on two servers.
fn pasture(seen: &Surroundings, number: u64, range: Range) -> (Vec3, i32) {
    // Whole metres a second, so that members of about one speed keep one calendar.
    let walk_s = range.radius_m / seen.walker.speed_m_per_s.floor().max(1.0);
    let spell_ticks = seen.ticks_in(walk_s + range.pause_s).max(seen.ticks_in(2.0)).max(1) as u64;
    let ticks = u64::from(seen.now.0) + mix(number, 0) % spell_ticks;
    let spot = aim::spot_in(range, mix(number, ticks / spell_ticks));
    (spot, (spell_ticks - ticks % spell_ticks) as i32)
}
