//! Paths for bots, found as NPCs' are, over what their clients have. A process's bots share one map.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc, time::Duration};

use throng_ai::paths::{Answer, Paths, Reach, Walker};
use throng_client::internal::Session;
use throng_space::Vec3;
use throng_wire::content::Bounds;

/// For each call that waits for a path: about a millisecond.
const WORK: u32 = 20_000;
/// A bot thinks ten times a second, and at a run could miss a smaller mark.
const CORNER_M: f64 = 0.7;
/// One that has gone less far in this time asks again, about ground that may have changed.
const STALL: (f64, Duration) = (0.8, Duration::from_millis(1500));
/// One that has not asked for this long has been elsewhere.
const LAPSE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Chart {
    paths: Option<(Walker, Paths)>,
    answers: BTreeMap<u64, Answer>,
}

/// One bot's.
#[derive(Default)]
pub struct Wayfinder {
    chart: Rc<RefCell<Chart>>,
    goal: Option<Vec3>,
    is_asking: bool,
    reach: Option<Reach>,
    /// The next is last.
    corners: Vec<Vec3>,
    /// Where and when it last made headway, and when it last asked.
    mark: (Vec3, Duration),
    asked: Duration,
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
        let Chart { paths, answers } = &mut *chart.borrow_mut();
        paths.take_if(|(known, _)| *known != walker);
        let (_, paths) = paths.get_or_insert_with(|| (walker, Paths::new(walker)));
        if now > std::mem::replace(&mut self.asked, now) + LAPSE {
            (self.goal, self.corners, self.mark) = (None, Vec::new(), (from, now));
        }
        if (from - self.mark.0).length() > STALL.0
            || self.is_asking
            || (to - from).length() < 2.0 * CORNER_M
        {
            self.mark = (from, now);
        }
        let is_stalled = now > self.mark.1 + STALL.1;
        if is_stalled && self.reach != Some(Reach::Unreachable) {
            paths.touch_ground(Bounds::around(from.x, from.z, 0.0));
        }
        let has_moved = self
            .goal
            .is_none_or(|goal| (goal - to).length() > (0.15 * (to - from).length()).max(1.0));
        let is_spent = self.reach == Some(Reach::Partial)
            && self.corners.len() == 1
            && (self.corners[0] - from).length() < 2.0;
        if has_moved || (!self.is_asking && (is_stalled || is_spent)) {
            answers.remove(&key);
            paths.ask(key, from, to);
            (self.goal, self.is_asking, self.mark) = (Some(to), true, (from, now));
        }
        if self.is_asking && !answers.contains_key(&key) {
            paths.work(scene, WORK);
            answers.extend(std::iter::from_fn(|| paths.poll()));
        }
        if let Some(Answer { reach, route }) = answers.remove(&key) {
            (self.reach, self.corners, self.is_asking) = (Some(reach), route.corners, false);
            self.corners.reverse();
        }
        while let [.., _, next] = self.corners[..]
            && (next - from).level_length() < CORNER_M
        {
            self.corners.pop();
        }
        match (self.corners.last().copied(), self.reach) {
            (None, _) if self.is_asking => (None, "searching"),
            (next, Some(Reach::Unreachable)) => {
                (next, if self.is_asking { "searching" } else { "none" })
            }
            (next, _) => (next, "found"),
        }
    }
}
