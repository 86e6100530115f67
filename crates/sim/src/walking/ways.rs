//! Ways: when a walker needs a path, the searches that all share a budget, and what spoils a path.

use serde::{Deserialize, Serialize};
use throng_ai::paths::{self, Answer, Counts, Paths, Reach, Route};
use throng_space::{Ray, Solid, Vec3};
use throng_wire::{EntityId, PrefabId, Tick, content::Bounds, frame::Phase};

use super::{Manner, Mover, Walker, Walking};
use crate::{Sim, attention::Regard};

/// The work of all searches in a second, in units of about 50 ns.
const WORK_PER_S: u64 = 1_600_000;
/// A walker asks again no sooner, and four times later where no player is close.
const PATIENCE_S: f64 = 0.5;
/// How often a goal that cannot be reached is tried again.
const RETRY_S: f64 = 3.0;
/// A question with no answer by then went with its map.
const LOST_S: f64 = 10.0;
/// One that can see its leader within this goes by no path.
const NEAR_LEADER_M: f64 = 8.0;
/// Kinds of walker times phases. Past this they are all begun afresh.
const MAX_MAPS: usize = 32;

#[derive(Default, Serialize, Deserialize)]
pub struct Way {
    /// What it last asked for, unless it goes by no path.
    pub goal: Option<Vec3>,
    /// Once it has had an answer.
    pub reach: Option<Reach>,
    pub route: Route,
    asked_on: Option<Tick>,
    /// It waits for an answer, and it has asked this sim for that.
    is_unanswered: bool,
    #[serde(with = "throng_wire::snapshot::local")]
    is_asking: bool,
    /// It has got stuck on this route, or come to the end of a partial one.
    pub is_spent: bool,
    pub stalled_at: Option<Vec3>,
    pub stalls: u8,
}

/// The paths of each kind of walker, in each phase.
#[derive(Default, Serialize, Deserialize)]
pub struct Ways(Vec<(paths::Walker, Phase, Paths)>);

impl Ways {
    fn of(&mut self, kind: paths::Walker, phase: Phase) -> &mut Paths {
        let at = self.0.iter().position(|it| (it.0, it.1) == (kind, phase)).unwrap_or_else(|| {
            if self.0.len() == MAX_MAPS {
                self.0.clear();
            }
            self.0.push((kind, phase, Paths::new(kind)));
            self.0.len() - 1
        });
        &mut self.0[at].2
    }

    pub fn is_surveying(&self) -> bool {
        self.0.iter().any(|(.., paths)| paths.is_surveying())
    }

    pub fn memory_bytes(&self) -> usize {
        self.0.iter().map(|(.., paths)| paths.memory_bytes()).sum()
    }

    pub fn forget(&mut self, id: EntityId) {
        for (.., paths) in &mut self.0 {
            paths.forget(id.0);
        }
    }

    /// Colliders have come or gone within some bounds.
    pub fn touch(&mut self, bounds: Bounds) {
        for (.., paths) in &mut self.0 {
            paths.touch(bounds);
        }
    }

    #[inline]
    pub fn touch_solid(&mut self, solid: Option<Solid>) {
        if let Some((at, [x_m, z_m])) =
            solid.filter(|_| !self.0.is_empty()).map(|it| (it.at, it.extent_m()))
        {
            self.touch(Bounds([at.x - x_m, at.z - z_m, at.x + x_m, at.z + z_m]));
        }
    }

    pub fn touch_ground(&mut self, bounds: Bounds) {
        for (.., paths) in &mut self.0 {
            paths.touch_ground(bounds);
        }
    }
}

impl Walker {
    /// For one that has a new walk, or has leapt.
    pub(crate) fn lose_way(&mut self) {
        self.way = Way::default();
        self.memory.restart();
    }
}

impl Sim {
    pub(super) fn plan_ways(&mut self, movers: &[Mover]) {
        for mover in movers {
            self.review_way(mover);
        }
        let mut left = (WORK_PER_S / self.ticks_per_s()) as u32;
        let mut busy: Vec<_> =
            self.walkers.ways.0.iter_mut().filter(|it| it.2.waiting() > 0).collect();
        // Those with the fewest questions go first, and leave the others what they do not use.
        busy.sort_by_key(|it| std::cmp::Reverse(it.2.waiting()));
        let mut answers = Vec::new();
        while let Some((_, phase, paths)) = busy.pop() {
            self.motor.scene.phase = *phase;
            left =
                left.saturating_sub(paths.work(&self.motor.scene, left / (busy.len() as u32 + 1)));
            answers.extend(std::iter::from_fn(|| paths.poll()));
        }
        for (key, answer) in answers {
            self.walkers
                .all
                .get_mut(&EntityId(key))
                .into_iter()
                .zip([answer])
                .for_each(|(it, answer)| it.take(answer));
        }
    }

    #[inline]
    fn review_way(&mut self, mover: &Mover) -> Option<()> {
        let (target, from, tick_s) = (mover.target?, mover.body.position, self.tick_s());
        let (walker, goal) = (self.walkers.all.get(&mover.id)?, target.body.position);
        let (walk, way, gap_m) = (walker.walk.as_ref()?, &walker.way, (goal - from).level_length());
        let waited_s =
            way.asked_on.map_or(f64::INFINITY, |tick| f64::from(self.tick.since(tick)) * tick_s);
        let patience_s = PATIENCE_S * if mover.regard == Regard::Close { 1.0 } else { 4.0 };
        let is_unanswered = way.is_unanswered;
        let wait_s = match (way.is_asking, is_unanswered) {
            (true, _) => LOST_S,
            (_, true) => 0.0,
            _ => patience_s,
        };
        if waited_s < wait_s {
            return None;
        }
        let needs_path = match walk.manner {
            Manner::Seek | Manner::Flee | Manner::Face => return None,
            Manner::Wander | Manner::Flock => {
                gap_m > walk.within_m + if way.goal.is_some() { 0.0 } else { 3.0 }
            }
            Manner::Follow | Manner::Beside if gap_m <= NEAR_LEADER_M && !way.is_spent => {
                self.motor.scene.phase = mover.phase;
                let line = Ray::between(from.raised(1.0), goal.raised(1.0));
                (goal.y - from.y).abs() > 1.0 + gap_m / 2.0
                    || self.motor.scene.strike(&line, |_| false).is_some()
            }
            _ => true,
        };
        let kind = self.path_walker(mover.prefab);
        let walker = self.walkers.all.get_mut(&mover.id)?;
        if !needs_path {
            if walker.way.goal.is_some() || walker.way.is_spent {
                walker.lose_way();
            }
            walker.way.asked_on = Some(self.tick);
            return None;
        }
        let (way, paths) = (&mut walker.way, self.walkers.ways.of(kind, mover.phase));
        let has_moved =
            way.goal.is_none_or(|asked| (asked - goal).length() > (0.15 * gap_m).max(1.0));
        let is_due = match way.reach {
            Some(Reach::Unreachable) => waited_s >= RETRY_S,
            _ if walker.state == Walking::Arrived => false,
            _ => way.is_spent || paths.is_stale(&mut way.route, walker.memory.corner()),
        };
        if has_moved || is_due || is_unanswered {
            paths.ask(mover.id.0, from, goal);
            (way.goal, way.asked_on) = (Some(goal), Some(self.tick));
            (way.is_unanswered, way.is_asking) = (true, true);
        }
        Some(())
    }

    /// Who a prefab's paths are for.
    pub(crate) fn path_walker(&self, prefab: PrefabId) -> paths::Walker {
        let (hull, pace) = (self.hull_of(prefab), self.pace_of(prefab));
        paths::Walker {
            radius_m: hull.radius_m,
            height_m: hull.height_m,
            swims: pace.swims,
            texture_costs: pace.costs,
            ..paths::Walker::of_motor(&self.config.world.motor)
        }
    }

    /// What each kind of walker's searches have done.
    pub fn path_counts(&self) -> impl Iterator<Item = Counts> {
        self.walkers.ways.0.iter().map(|(.., paths)| paths.counts())
    }
}

impl Walker {
    fn take(&mut self, Answer { mut reach, route }: Answer) {
        let (way, within_m) = (&mut self.way, self.walk.as_ref().map_or(0.0, |walk| walk.within_m));
        if !std::mem::take(&mut way.is_asking) {
            return;
        }
        let gap_m = route
            .corners
            .last()
            .zip(way.goal)
            .map_or(f64::INFINITY, |(end, goal)| (goal - *end).length());
        if gap_m <= within_m {
            reach = Reach::Whole;
        } else if reach == Reach::Partial && route.length_m() < 1.0 {
            reach = Reach::Unreachable;
        }
        (way.reach, way.route) = (Some(reach), route);
        (way.is_spent, way.is_unanswered) = (false, false);
        self.memory.restart();
    }
}
