//! Paths for bots, found as NPCs' are, over what their clients have. A process's bots share one map.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc, time::Duration};

use throng_ai::paths::{Answer, Paths, Reach, Walker};
use throng_client::internal::Session;
use throng_space::{
    Vec3,
    squares::{self, Square},
};
use throng_wire::content::Bounds;

/// Shared among the calls of all who wait for a path, in one round of thoughts: about 15 ms.
const WORK: u32 = 300_000;
/// A bot thinks ten times a second, and at a run could miss a smaller mark.
const CORNER_M: f64 = 0.7;
/// One that is this far off its path asks again, as does one that has gone less far in this time.
const ASTRAY_M: f64 = 1.5;
const STALL: (f64, Duration) = (0.8, Duration::from_millis(1500));
const PATIENCE: Duration = Duration::from_millis(500);
/// Where a bot is held up the ground may have changed, and is surveyed again at most this often.
const RESURVEY: Duration = Duration::from_secs(60);
/// Where it has found no way on, a door may open.
const RECHECK: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct Chart {
    paths: Option<(Walker, Paths)>,
    answers: BTreeMap<u64, Answer>,
    doubted: BTreeMap<Square, Duration>,
}

/// One bot's.
#[derive(Default)]
pub struct Wayfinder {
    chart: Rc<RefCell<Chart>>,
    goal: Option<Vec3>,
    is_asking: bool,
    reach: Option<Reach>,
    /// The last is the one that it has passed.
    corners: Vec<Vec3>,
    /// Where and when it last made headway, and when it last had an answer.
    mark: (Vec3, Duration),
    answered: Duration,
}

impl Wayfinder {
    pub fn new(chart: Rc<RefCell<Chart>>) -> Wayfinder {
        Wayfinder { chart, ..Wayfinder::default() }
    }

    /// The point to head for next, and `found`, `searching` or `none`.
    pub fn way(
        &mut self,
        (key, now): (u64, Duration),
        session: &Session,
        from: Vec3,
        to: Vec3,
    ) -> (Option<Vec3>, &'static str) {
        let Some((scene, world)) = session.scene().zip(session.world()) else {
            return (None, "searching");
        };
        let (chart, walker) = (self.chart.clone(), Walker::of_motor(&world.motor));
        let Chart { paths, answers, doubted } = &mut *chart.borrow_mut();
        paths.take_if(|(known, _)| *known != walker);
        let (_, paths) = paths.get_or_insert_with(|| (walker, Paths::new(walker)));
        let is_at_end = self.corners.first().is_none_or(|end| (*end - from).length() < ASTRAY_M);
        if (from - self.mark.0).length() > STALL.0
            || self.is_asking
            || (is_at_end && self.reach == Some(Reach::Whole))
        {
            self.mark = (from, now);
        }
        let (is_stalled, is_astray) = (now > self.mark.1 + STALL.1, self.is_astray(from));
        let is_spent = is_at_end && self.reach == Some(Reach::Partial);
        let has_moved = self
            .goal
            .is_none_or(|goal| (goal - to).length() > (0.15 * (to - from).length()).max(1.0));
        if has_moved
            || (!self.is_asking
                && now > self.answered + PATIENCE
                && (is_stalled || is_spent || is_astray))
        {
            // The chart may have been made by a bot that lacked this ground.
            let is_walled_off = is_at_end && self.reach == Some(Reach::Unreachable);
            if is_spent || (is_stalled && (is_walled_off || !is_at_end)) {
                doubted.retain(|_, until| now < *until);
                let square = squares::containing(from.x, from.z);
                let until = now + if is_walled_off { RECHECK } else { RESURVEY };
                if is_spent || *doubted.entry(square).or_insert(until) == until {
                    paths.touch(Bounds::around(from.x, from.z, if is_spent { 16.0 } else { 1.0 }));
                }
            }
            answers.remove(&key);
            paths.ask(key, from, to);
            self.corners.retain(|_| !is_astray);
            (self.goal, self.is_asking) = (Some(to), true);
        }
        if self.is_asking && !answers.contains_key(&key) {
            paths.work(scene, WORK / paths.waiting().max(1) as u32);
            answers.extend(std::iter::from_fn(|| paths.poll()));
        }
        if let Some(Answer { reach, route }) = answers.remove(&key) {
            (self.reach, self.corners, self.is_asking, self.answered) =
                (Some(reach), route.corners, false, now);
            self.corners.reverse();
        }
        while let [.., _, next, _] = self.corners[..]
            && (next - from).level_length() < CORNER_M
        {
            self.corners.pop();
        }
        match (self.corners.iter().rev().take(2).next_back().copied(), self.reach) {
            (next, _) if self.is_asking => (next, "searching"),
            (next, Some(Reach::Unreachable)) => (next, "none"),
            (next, _) => (next, "found"),
        }
    }

    fn is_astray(&self, at: Vec3) -> bool {
        let [.., next, passed] = self.corners[..] else { return false };
        let (leg, gone) = (next - passed, at - passed);
        let share = (gone.x * leg.x + gone.z * leg.z) / leg.level_length().powi(2).max(1e-9);
        let off = gone - leg * share.clamp(0.0, 1.0);
        off.level_length() > ASTRAY_M || off.y.abs() > ASTRAY_M + leg.level_length() / 4.0
    }
}
