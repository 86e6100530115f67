//! A fan of headings, and the risk of running into something on each.

use std::array;

use throng_space::{Outline, Wall};

use crate::steering::{
    Memory,
    aim::Course,
    avoidance::PATIENCE_S,
    flat::Flat,
    surroundings::{Surroundings, WALL_REACH_M},
};

const HEADINGS: usize = 16;
/// The cosine and sine of 0°, 8°, 18°, 32°, 50°, 72° and 100°, to the right and to the left. The
/// other headings are the present one, and both ways along the nearest wall.
const TURNS: [(f32, f32); HEADINGS - 3] = [
    (1.0, 0.0),
    (0.9903, 0.1392),
    (0.9903, -0.1392),
    (0.9511, 0.3090),
    (0.9511, -0.3090),
    (0.8480, 0.5299),
    (0.8480, -0.5299),
    (0.6428, 0.7660),
    (0.6428, -0.7660),
    (0.3090, 0.9511),
    (0.3090, -0.9511),
    (-0.1736, 0.9848),
    (-0.1736, -0.9848),
];
const HORIZON_S: f32 = 1.5;
/// On a route, walls are only kept clear of, and need not be found a way round.
const ROUTED_HORIZON_S: f32 = 0.6;
const BERTH_M: f32 = 0.1;
/// What it costs to run straight into something at once, against 1 for turning a right angle from
/// its way: something that stays put, a walker, and one that it means to queue behind or push past.
const FIXED: f32 = 3.0;
const MOVING: f32 = 1.0;
const SLIGHT: f32 = 0.3;
/// What it costs to turn a right angle from its present heading, and to go left and not right.
const SWERVE: f32 = 0.3;
const LEFT: f32 = 0.03;
/// One whose rank is less is being held up.
const HELD_UP: f32 = 0.6;

/// Laid out so that the compiler takes several headings at once.
pub(crate) struct Fan {
    x: [f32; HEADINGS],
    z: [f32; HEADINGS],
    risk: [f32; HEADINGS],
    way: Flat,
    present: Flat,
}

impl Fan {
    pub fn new(way: Flat, present: Flat, nearest: Option<&Wall>) -> Fan {
        let along = nearest.map_or(way, |it| Flat::from(it.outward).right());
        let headings: [Flat; HEADINGS] = array::from_fn(|index| match TURNS.get(index) {
            Some(&(cos, sin)) => way * cos + way.right() * sin,
            None => [present, along, -along][index - TURNS.len()],
        });
        let (x, z) = (headings.map(|it| it.x), headings.map(|it| it.z));
        Fan { x, z, risk: [0.0; HEADINGS], way, present }
    }

    pub fn cheapest_first(&self) -> impl Iterator<Item = Flat> {
        let liked = self.way + self.present * SWERVE + self.way.right() * LEFT;
        let mut costs: [f32; HEADINGS] =
            array::from_fn(|index| self.risk[index] - self.heading(index).dot(liked));
        // When its way is free it takes exactly that, and so walks a straight line.
        if self.risk[0] == 0.0 && self.way.dot(self.present) > 0.8 {
            costs[0] = f32::MIN;
        }
        (0..HEADINGS).map(move |_| {
            let cheaper = |best: usize, it: usize| if costs[it] < costs[best] { it } else { best };
            let best = (0..HEADINGS).fold(0, cheaper);
            costs[best] = f32::INFINITY;
            self.heading(best)
        })
    }

    pub fn weigh_others(&mut self, seen: &Surroundings, course: &Course, memory: &Memory) {
        let speed = course.speed_m_per_s.max(0.1);
        let horizon_s = (course.remaining_m / speed).min(HORIZON_S);
        let patience = 1.0 - 0.75 * memory.stalled_s / PATIENCE_S;
        for (it, other) in seen.neighbours() {
            let weight = match () {
                _ if memory.is_pushing && (other.is_resting() || other.is_waiting) => SLIGHT,
                _ if other.is_resting() => (FIXED * patience).max(SLIGHT),
                _ if other.rank < HELD_UP && course.way.dot(other.way) > 0.5 => SLIGHT,
                _ => MOVING,
            };
            let radius_m = seen.own().radius_m + other.radius_m + berth_m(it.gap_m);
            let velocity = if other.is_resting() { Flat::ZERO } else { other.velocity };
            let circle = Circle { offset: it.offset, radius_m, velocity };
            self.weigh_circle(circle, speed, horizon_s, weight);
        }
    }

    pub fn weigh_wall(&mut self, seen: &Surroundings, course: &Course, wall: &Wall) {
        let sight_m = match seen.walker.route {
            [] => WALL_REACH_M,
            _ => ROUTED_HORIZON_S * course.speed_m_per_s.max(1.0),
        };
        let (sight_m, gap_m) = (sight_m.min(course.straight_m).max(0.01), wall.gap_m as f32);
        if gap_m >= sight_m {
            return;
        }
        let (radius_m, per_m) = (seen.own().radius_m, 1.0 / sight_m);
        let risk_at = |distance_m: f32| {
            let soon = larger(1.0 - distance_m * per_m, 0.0);
            FIXED * soon * soon
        };
        match wall.outline {
            Outline::Round { middle, radius_m: wide_m } => {
                let radius_m = radius_m + wide_m as f32 + berth_m(gap_m);
                let circle =
                    Circle { offset: seen.offset_to(middle), radius_m, velocity: Flat::ZERO };
                self.weigh_circle(circle, 1.0, sight_m, FIXED);
            }
            // The box is grown with square corners, which nearer than this could take the walker in.
            Outline::Box { middle, half_m, across } if gap_m > 0.3 * radius_m => {
                let (offset, across) = (seen.offset_to(middle), Flat::from(across));
                let slabs = [(across, half_m[0]), (across.right(), half_m[1])]
                    .map(|(axis, half_m)| (axis, offset.dot(axis), half_m as f32 + 0.9 * radius_m));
                self.weigh(|heading| {
                    let (mut enter_m, mut exit_m) = (0.0, f32::MAX);
                    for (axis, middle_m, half_m) in slabs {
                        let inverse = 1.0 / (heading.dot(axis) + 1e-9);
                        let (middle_m, half_m) = (middle_m * inverse, half_m * inverse.abs());
                        enter_m = larger(enter_m, middle_m - half_m);
                        exit_m = -larger(-exit_m, -middle_m - half_m);
                    }
                    if enter_m < exit_m { risk_at(enter_m) } else { 0.0 }
                });
            }
            // A route's corners hug a mesh's, which are not known here.
            Outline::Face if course.is_charted => {}
            // It can slide along a wall that it only grazes.
            _ => self.weigh(|heading| {
                let into = larger(-heading.dot(wall.outward.into()), 1e-4);
                risk_at(larger(gap_m, 0.0) / into) * into
            }),
        }
    }

    /// The sooner and the more squarely it would be met, the greater the risk.
    #[inline(always)]
    fn weigh_circle(&mut self, circle: Circle, speed: f32, horizon_s: f32, weight: f32) {
        let Circle { offset, radius_m, velocity } = circle;
        let outside_m2 = offset.dot(offset) - radius_m * radius_m;
        let (per_s, per_m2) = (1.0 / horizon_s, 1.0 / larger(radius_m * radius_m, 1e-4));
        self.weigh(|heading| {
            let closing = heading * speed - velocity;
            let (inverse, towards) = (1.0 / (closing.dot(closing) + 1e-4), closing.dot(offset));
            let nearest_s = towards * inverse;
            let half_chord_m2 = towards * nearest_s - outside_m2;
            let meets_s = nearest_s - larger(half_chord_m2 * inverse, 0.0).sqrt();
            let soon = larger(1.0 - larger(meets_s, 0.0) * per_s, 0.0);
            let risk = weight * soon * (0.4 + 0.6 * half_chord_m2 * per_m2);
            if (half_chord_m2 > 0.0) & (towards > 0.0) { risk } else { 0.0 }
        });
    }

    #[inline(always)]
    fn weigh(&mut self, risk_of: impl Fn(Flat) -> f32) {
        for index in 0..HEADINGS {
            self.risk[index] = larger(risk_of(self.heading(index)), self.risk[index]);
        }
    }

    #[inline(always)]
    fn heading(&self, index: usize) -> Flat {
        Flat { x: self.x[index], z: self.z[index] }
    }
}

/// What the walker's middle must stay out of.
struct Circle {
    offset: Flat,
    radius_m: f32,
    velocity: Flat,
}

/// Never so much that the walker is already inside it, when every heading would look alike.
fn berth_m(gap_m: f32) -> f32 {
    BERTH_M.min(gap_m - 0.01)
}

/// Unlike `max`, this is one instruction.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
