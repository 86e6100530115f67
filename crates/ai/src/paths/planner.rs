//! The queue of questions, and the budget that their searches and surveys share.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use throng_space::{Scene, Vec3};
use throng_wire::content::Bounds;

use crate::paths::{
    atlas::{Area, Need},
    inquiry::{Desk, Inquiry},
    portals::Chunk,
    route::{Answer, Changes, Route},
    surface::{Key, Shape, key_of},
    survey::{Survey, influence_m},
    walker::Walker,
};

/// Nothing moves this near to a tile that is not loaded.
const TILE_MARGIN_M: f64 = 8.0;

/// How much has been done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Counts {
    pub answers: u64,
    /// Questions that had a search of their own, and those that used a flow field. Others were straight.
    pub searches: u64,
    pub shared: u64,
    /// Flow fields that were begun.
    pub fields: u64,
    /// Chunks that were surveyed, of each kind.
    pub grids: u64,
    pub meshes: u64,
    pub units: u64,
}

enum Build {
    Surface(Box<Survey>),
    Portals(Chunk),
}

/// Finds paths for one kind of walker, in one phase of one scene.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Paths {
    desk: Desk,
    /// Keys by their turns, and each key's turn and ends.
    queue: BTreeMap<u64, u64>,
    questions: FxHashMap<u64, (u64, [Vec3; 2])>,
    turns: u64,
    /// That of the first in the queue.
    inquiry: Option<Inquiry>,
    /// No snapshot is taken while there is one.
    #[serde(skip)]
    build: Option<(Key, Build)>,
    answers: BTreeMap<u64, Answer>,
    changes: Changes,
}

impl Paths {
    pub fn new(walker: Walker) -> Paths {
        let (atlas, flows, counts, queue, questions, answers, changes) = Default::default();
        let desk = Desk { walker: walker.bounded(), atlas, flows, counts };
        Paths { desk, queue, questions, turns: 0, inquiry: None, build: None, answers, changes }
    }

    /// Replaces the key's earlier question, whose turn it keeps, and any answer that was not polled.
    pub fn ask(&mut self, key: u64, from: Vec3, to: Vec3) {
        let turn = self.withdraw(key).unwrap_or_else(|| {
            self.turns += 1;
            self.turns
        });
        self.queue.insert(turn, key);
        self.questions.insert(key, (turn, [from, to]));
    }

    pub fn is_surveying(&self) -> bool {
        self.build.is_some()
    }

    pub fn memory_bytes(&self) -> usize {
        self.desk.atlas.bytes
    }

    pub fn forget(&mut self, key: u64) {
        self.withdraw(key);
    }

    fn withdraw(&mut self, key: u64) -> Option<u64> {
        self.answers.remove(&key);
        if self.first().is_some_and(|(first, _)| first == key) {
            self.inquiry = None;
        }
        let (turn, _) = self.questions.remove(&key)?;
        self.queue.remove(&turn);
        Some(turn)
    }

    fn first(&self) -> Option<(u64, [Vec3; 2])> {
        self.queue.first_key_value().map(|(_, key)| (*key, self.questions[key].1))
    }

    /// Works on the questions in the order of their asking, and returns the units used. One is about 50 ns.
    pub fn work(&mut self, scene: &Scene, budget_units: u32) -> u32 {
        let (mut units, budget_units) = (0, budget_units.min(u32::MAX / 2));
        while units < budget_units
            && let Some((key, [from, to])) = self.first()
        {
            if self.build.is_some() {
                self.build_on(scene, &mut units);
                continue;
            }
            let inquiry = self.inquiry.get_or_insert_with(|| Inquiry::new(from, to));
            let mut outcome = Ok(None);
            while matches!(outcome, Ok(None)) && units < budget_units {
                outcome = inquiry.step(&mut self.desk, scene, &mut units);
            }
            match outcome {
                Ok(None) => {}
                Err(need) => self.begin(need, scene, &mut units),
                Ok(Some((reach, corners))) => {
                    let route = Route { corners, revision: Some(self.changes.revision) };
                    self.finish(key, Answer { reach, route }, &mut units);
                }
            }
        }
        self.desk.counts.units += u64::from(units);
        units
    }

    fn begin(&mut self, need: Need, scene: &Scene, units: &mut u32) {
        let chunk = match need {
            Need::Surface(key) => Err(key),
            Need::Portals(key) => self.desk.atlas.begin_chunk(key, units),
        };
        self.build = Some(match chunk {
            Ok(chunk) => (chunk.surface.key, Build::Portals(chunk)),
            Err(key) => {
                (key, Build::Surface(Survey::new(self.desk.walker, scene, key, units).into()))
            }
        });
    }

    fn build_on(&mut self, scene: &Scene, units: &mut u32) {
        let Some((key, mut build)) = self.build.take() else { return };
        let Desk { atlas, counts, .. } = &mut self.desk;
        match build {
            Build::Surface(ref mut survey) => {
                if let Some(surface) = survey.step(scene, units) {
                    let is_grid = matches!(surface.shape, Shape::Squares(_));
                    *if is_grid { &mut counts.grids } else { &mut counts.meshes } += 1;
                    return atlas.add_surface(surface);
                }
            }
            Build::Portals(mut chunk) => match chunk.settle(units) {
                true => return atlas.add_chunk(chunk),
                false => build = Build::Portals(chunk),
            },
        }
        self.build = Some((key, build));
    }

    fn finish(&mut self, key: u64, answer: Answer, units: &mut u32) {
        self.withdraw(key);
        self.answers.insert(key, answer);
        self.desk.counts.answers += 1;
        *units += 8;
        // Between two questions, no search can lose a chunk that it is about to need.
        while let evicted @ [_, ..] = &self.desk.atlas.evict(units)[..] {
            for area in evicted {
                self.desk.flows.remove(*area);
            }
        }
    }

    /// Answers come in the order of their keys.
    pub fn poll(&mut self) -> Option<(u64, Answer)> {
        self.answers.pop_first()
    }

    /// To be called when a collider within some bounds has come, gone or moved, or the ground was edited.
    pub fn touch(&mut self, bounds: Bounds) {
        let walker = &self.desk.walker;
        self.changes.note(bounds.grown(walker.radius_m));
        let Bounds([west, north, east, south]) = bounds.grown(influence_m(walker));
        let area = Area([key_of([west, north]), key_of([east, south])]);
        self.desk.atlas.remove(area);
        self.desk.flows.remove(area);
        let spoilt = self.build.take_if(|(key, build)| match build {
            Build::Surface(_) => area.holds(*key),
            Build::Portals(_) => area.grown().holds(*key),
        });
        if (spoilt.is_some() || self.inquiry.as_ref().is_some_and(|it| it.rests_on(area)))
            && let Some((key, [from, to])) = self.first()
        {
            // It loses its turn, or a door that never rests could hold up everyone.
            self.forget(key);
            self.ask(key, from, to);
        }
    }

    /// To be called when a tile has been loaded or unloaded, or a cell is awaited or no longer so.
    pub fn touch_ground(&mut self, bounds: Bounds) {
        self.touch(bounds.grown(TILE_MARGIN_M));
    }

    /// Whether anything was touched on the way to a route's next corner, or after it. So is any route
    /// that was deserialised. Unless there was a touch since the last call, this costs nothing.
    pub fn is_stale(&self, route: &mut Route, next_corner: usize) -> bool {
        self.changes.spoil(route, next_corner)
    }

    /// How many questions have yet to be answered.
    pub fn waiting(&self) -> usize {
        self.queue.len()
    }

    pub fn counts(&self) -> Counts {
        self.desk.counts
    }

    /// About how much memory the chunks take.
    pub fn bytes(&self) -> usize {
        self.desk.atlas.bytes
    }
}
