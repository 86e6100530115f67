//! Flow fields: searches outward from a goal that many ask for, kept so that each question only extends them.
//!
//! Smoothing a way costs as much as finding it. So a field also keeps the routes that it has given, as
//! *trails*, and whoever starts near one joins it if that costs no more than the field promises.

use rustc_hash::FxHashMap;

use crate::paths::{
    atlas::{Area, Atlas, Need},
    search::{Search, Step},
    smoothing::cost_of_line,
    surface::{Key, Place},
};

/// A goal gets a field when it is asked for this often.
const POPULAR: u8 = 3;
const MAX_FIELDS: usize = 32;
const MAX_FIELD_CHUNKS: usize = 2048;
const MAX_COUNTED_GOALS: usize = 4096;
const TRAILS_PER_CHUNK: usize = 4;
const MAX_TRAIL_CHUNKS: usize = 512;
/// A trail is joined at one of its first corners.
const JOINING_CORNERS: usize = 2;

/// Goals within the same cell and the same square metre count as one.
type Name = (Key, u16, [u8; 2]);

fn name_of(goal: &Place) -> Name {
    (goal.key, goal.cells[0], goal.at.map(|metres| metres as u8))
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Field {
    name: Name,
    /// Nothing while it is lent.
    search: Option<Search>,
    /// By the chunk that they start in, the newest first.
    trails: FxHashMap<Key, Vec<Vec<Step>>>,
    /// All the trails lie in it.
    area: Area,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Flows {
    demand: FxHashMap<Name, u8>,
    /// The last to be lent is last.
    fields: Vec<Field>,
}

impl Flows {
    fn field(&mut self, goal: &Place) -> Option<&mut Field> {
        let name = name_of(goal);
        self.fields.iter_mut().rfind(|it| it.name == name)
    }

    /// Counts a question. Says whether its goal should have a field, and lends that if it has.
    pub fn borrow(&mut self, goal: &Place) -> (bool, Option<Search>) {
        let name = name_of(goal);
        let mut field = match self.fields.iter().position(|it| it.name == name) {
            Some(index) => self.fields.remove(index),
            None if self.count(name) < POPULAR => return (false, None),
            None => Field {
                name,
                search: None,
                trails: FxHashMap::default(),
                area: Area([goal.key; 2]),
            },
        };
        if self.fields.len() == MAX_FIELDS {
            self.fields.remove(0);
        }
        let search = field.search.take();
        self.fields.push(field);
        (true, search)
    }

    fn count(&mut self, name: Name) -> u8 {
        if self.demand.len() >= MAX_COUNTED_GOALS {
            self.demand.clear();
        }
        let demand = self.demand.entry(name).or_default();
        *demand = demand.saturating_add(1);
        *demand
    }

    pub fn give_back(&mut self, search: Search) {
        if let Some(field) = self.field(search.source()) {
            field.search = Some(search).filter(|it| it.chunks() <= MAX_FIELD_CHUNKS);
        }
    }

    pub fn add_trail(&mut self, corners: &[Step]) {
        if let [first, .., last] = corners
            && let Some(field) = self.field(&last.place)
            && field.trails.len() < MAX_TRAIL_CHUNKS
        {
            field.area = corners.iter().fold(field.area, |area, it| area.with(it.place.key));
            let trails = field.trails.entry(first.place.key).or_default();
            trails.truncate(TRAILS_PER_CHUNK - 1);
            trails.insert(0, corners[1..].into());
        }
    }

    /// The corners of a way that goes straight onto a trail. Their costs are not filled in.
    pub fn join_trail(
        &mut self,
        atlas: &mut Atlas,
        [start, goal]: [Place; 2],
        units: &mut u32,
    ) -> Result<Option<Vec<Step>>, Need> {
        let Some(Field { search: Some(search), trails, .. }) = self.field(&goal) else {
            return Ok(None);
        };
        let Some(trails) = trails.get(&start.key) else { return Ok(None) };
        search.seek(start, atlas.chunk(start.key)?, units);
        let Some(promised) = search.best_cost() else { return Ok(None) };
        for trail in trails {
            let end = trail[trail.len() - 1];
            for rest in (0..JOINING_CORNERS.min(trail.len())).rev().map(|first| &trail[first..]) {
                let line = cost_of_line(atlas, &start, &rest[0].place, units)?;
                if line.is_some_and(|line| line + end.cost - rest[0].cost <= promised) {
                    let [first, last] = [start, goal].map(|place| Step { place, cost: 0 });
                    let last = (goal != end.place).then_some(last);
                    return Ok(Some(
                        [first].into_iter().chain(rest.iter().copied()).chain(last).collect(),
                    ));
                }
            }
        }
        Ok(None)
    }

    /// Drops what rests on the chunks of an area. It grows again over those that are still built.
    pub fn remove(&mut self, area: Area) {
        for field in &mut self.fields {
            if field.search.take_if(|it| it.has_entered(area.grown())).is_some()
                || field.area.meets(area)
            {
                field.trails.clear();
            }
        }
    }
}
