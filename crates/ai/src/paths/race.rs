//! Two searches, one from each end. One leads; the other is there to find out early that its end is shut in.

use crate::paths::{
    atlas::{Area, Atlas, Need},
    route::Reach,
    search::{Progress, Search, Step},
    surface::Place,
};

const GREED: f32 = 1.0;
/// Once the goal is given up, getting near it matters more than the way there.
const RESIGNED_GREED: f32 = 3.0;
/// The leader closes this many nodes for each of the other's.
const LEAD: u32 = 12;
/// How many nodes a search that cannot arrive may close without getting nearer.
const PATIENCE: u32 = 64;
/// A search that is cut short must have come this much nearer, or asking again would go on for ever.
const WORTHWHILE_M: f64 = 16.0;

#[derive(Clone, Copy)]
pub enum Goal {
    At(Place),
    /// The search ends once it has come this much nearer.
    Far(f32),
    /// No place is near it, which settles the answer.
    Nowhere(Reach),
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Race {
    start: Place,
    point: ([f64; 2], f32),
    forward: Search,
    pub backward: Option<Search>,
    /// The backward search is a flow field, so it leads.
    pub is_shared: bool,
    /// It ends when it is this near.
    enough_m: f32,
    max_chunks: usize,
    /// What the answer will be, once it is known that the goal will not be reached.
    verdict: Option<Reach>,
    turns: u32,
}

impl Race {
    /// `point` is where the goal was asked for. `flow` is taken only if this succeeds.
    pub fn new(
        atlas: &mut Atlas,
        (start, goal): (Place, Goal),
        point: ([f64; 2], f32),
        max_chunks: usize,
        flow: impl FnOnce() -> (bool, Option<Search>),
        units: &mut u32,
    ) -> Result<Race, Need> {
        let first = atlas.chunk(start.key)?;
        let end = if let Goal::At(end) = goal { Some((end, atlas.chunk(end.key)?)) } else { None };
        let mut race = Race {
            start,
            point,
            forward: Search::new(start, first.clone()),
            backward: None,
            is_shared: false,
            enough_m: -1.0,
            max_chunks,
            verdict: None,
            turns: 0,
        };
        *units += 30;
        race.forward.head_for(end.as_ref().map_or(point.0, |it| it.0.global()), GREED, units);
        if let Some((end, last)) = end {
            let (is_shared, flow) = flow();
            let mut backward = flow.unwrap_or_else(|| Search::new(end, last.clone()));
            backward.head_for(start.global(), GREED, units);
            match is_shared {
                true => backward.seek(start, first, units),
                false => race.forward.seek(end, last, units),
            }
            race.max_chunks = max_chunks.saturating_add(backward.chunks());
            (race.backward, race.is_shared) = (Some(backward), is_shared);
        }
        match goal {
            Goal::At(_) => {}
            Goal::Far(gain_m) => race.enough_m = race.left_m(&start) as f32 - gain_m,
            Goal::Nowhere(verdict) => race.resign(verdict, units),
        }
        Ok(race)
    }

    pub fn has_entered(&self, area: Area) -> bool {
        self.forward.has_entered(area) || self.backward.iter().any(|it| it.has_entered(area))
    }

    /// Closes one node. In the end it gives the way, from the start on.
    #[inline]
    pub fn step(
        &mut self,
        atlas: &mut Atlas,
        units: &mut u32,
    ) -> Result<Option<(Reach, Vec<Step>)>, Need> {
        let is_backward =
            self.verdict.is_none() && self.is_shared != (self.turns % LEAD == LEAD - 1);
        if let Some(backward) = self.backward.as_mut().filter(|_| is_backward) {
            match backward.step(atlas, units)? {
                Progress::Searching => {}
                Progress::Found => return Ok(Some((Reach::Whole, backward.way_back(units)))),
                // Only the leader seeks the other end, so this one may have passed it by.
                Progress::Exhausted if !self.is_shared && backward.reaches(&self.start) => {
                    self.backward = None;
                }
                Progress::Exhausted => {
                    let verdict = verdict_on(backward);
                    self.resign(verdict, units);
                }
            }
        } else {
            match self.forward.step(atlas, units)? {
                Progress::Searching => {}
                Progress::Found => return Ok(Some((Reach::Whole, self.way(units)))),
                Progress::Exhausted if self.is_only_waiting() => {}
                Progress::Exhausted => {
                    let is_shut = self.verdict == Some(Reach::Unreachable);
                    let reach =
                        if is_shut { Reach::Unreachable } else { verdict_on(&self.forward) };
                    return Ok(Some((reach, self.way_to_nearest(units))));
                }
            }
        }
        self.turns += 1;
        Ok(self.cut_short(units))
    }

    /// Whether the forward search has run out only because the goal was not its to find.
    fn is_only_waiting(&self) -> bool {
        let is_reached = |flow: &Search| self.forward.reaches(flow.source());
        self.is_shared && self.verdict.is_none() && self.backward.as_ref().is_some_and(is_reached)
    }

    fn cut_short(&mut self, units: &mut u32) -> Option<(Reach, Vec<Step>)> {
        let Search { nearest_m, stalled, has_met_the_unknown, .. } = self.forward;
        let chunks = self.forward.chunks() + self.backward.as_ref().map_or(0, Search::chunks);
        let is_far = self.enough_m >= 0.0;
        let reach = match self.verdict {
            Some(verdict) if stalled > PATIENCE || chunks > self.max_chunks => verdict,
            None if nearest_m <= self.enough_m => Reach::Partial,
            None if is_far && has_met_the_unknown && stalled > 4 * PATIENCE => Reach::Partial,
            None if chunks > self.max_chunks => {
                let way = self.way_to_nearest(units);
                let gain_m = self.left_m(&self.start) - self.left_m(&way[way.len() - 1].place);
                let reach = if gain_m < WORTHWHILE_M { Reach::Unreachable } else { Reach::Partial };
                return Some((reach, way));
            }
            _ => return None,
        };
        Some((reach, self.way_to_nearest(units)))
    }

    fn resign(&mut self, verdict: Reach, units: &mut u32) {
        self.verdict = Some(verdict);
        self.forward.head_for(self.point.0, RESIGNED_GREED, units);
    }

    fn left_m(&self, from: &Place) -> f64 {
        let [x, z] = [0, 1].map(|axis| from.global()[axis] - self.point.0[axis]);
        (x * x + z * z).sqrt()
    }

    fn way_to_nearest(&mut self, units: &mut u32) -> Vec<Step> {
        let (place, chunk) = self.forward.nearest(self.point.0, self.point.1, units);
        self.forward.seek(place, chunk, units);
        self.way(units)
    }

    fn way(&self, units: &mut u32) -> Vec<Step> {
        let mut way = self.forward.way_back(units);
        way.reverse();
        way
    }
}

/// What it means that a search has nowhere left to go.
fn verdict_on(search: &Search) -> Reach {
    if search.has_met_the_unknown { Reach::Partial } else { Reach::Unreachable }
}
