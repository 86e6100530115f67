//! The chunks that are built, and what must be built before a question about another can be answered.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::paths::{
    portals::Chunk,
    surface::{Key, Surface, beside},
};

const MAX_BYTES: usize = 64 << 20;
const EVICTED_AT_ONCE: usize = 256;

#[derive(Clone, Copy, Debug)]
pub enum Need {
    Surface(Key),
    Portals(Key),
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Entry {
    #[serde(with = "throng_wire::snapshot::shared")]
    surface: Arc<Surface>,
    #[serde(with = "throng_wire::snapshot::shared")]
    chunk: Option<Arc<Chunk>>,
    last_use: u64,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Atlas {
    entries: FxHashMap<Key, Entry>,
    uses: u64,
    pub bytes: usize,
}

impl Atlas {
    fn entry(&mut self, key: Key) -> Result<&Entry, Need> {
        let entry = self.entries.get_mut(&key).ok_or(Need::Surface(key))?;
        self.uses += 1;
        entry.last_use = self.uses;
        Ok(entry)
    }

    pub fn surface(&mut self, key: Key) -> Result<&Surface, Need> {
        Ok(&self.entry(key)?.surface)
    }

    pub fn chunk(&mut self, key: Key) -> Result<Arc<Chunk>, Need> {
        self.entry(key)?.chunk.clone().ok_or(Need::Portals(key))
    }

    /// Finds a chunk's portals, which takes its neighbours' surfaces too.
    pub fn begin_chunk(&self, key: Key, units: &mut u32) -> Result<Chunk, Key> {
        let surface = |key| self.entries.get(&key).map(|it| &it.surface).ok_or(key);
        let [a, b, c, d] = [0, 1, 2, 3].map(|side| surface(beside(key, side)));
        Ok(Chunk::new(surface(key)?.clone(), [a?, b?, c?, d?], units))
    }

    pub fn add_surface(&mut self, surface: Surface) {
        self.bytes += surface.bytes();
        let entry = Entry { surface: surface.into(), chunk: None, last_use: self.uses };
        self.entries.insert(entry.surface.key, entry);
    }

    pub fn add_chunk(&mut self, chunk: Chunk) {
        if let Some(entry) = self.entries.get_mut(&chunk.surface.key) {
            self.bytes += chunk.bytes();
            entry.chunk = Some(chunk.into());
        }
    }

    /// Drops the surfaces from one key to another, and the portals that depend on them.
    pub fn remove(&mut self, area: Area) {
        let keys: Vec<_> = match area.count() <= self.entries.len() as u64 {
            true => area.keys().collect(),
            false => self.entries.keys().copied().filter(|key| area.holds(*key)).collect(),
        };
        for key in keys {
            let Some(entry) = self.entries.remove(&key) else { continue };
            self.bytes -= entry.surface.bytes() + entry.chunk.map_or(0, |it| it.bytes());
            for side in 0..4 {
                let chunk = self.entries.get_mut(&beside(key, side)).and_then(|it| it.chunk.take());
                self.bytes -= chunk.map_or(0, |it| it.bytes());
            }
        }
    }

    /// Drops what has been unused for longest if there is too much, and returns where that was.
    pub fn evict(&mut self, units: &mut u32) -> Vec<Area> {
        if self.bytes <= MAX_BYTES {
            return Vec::new();
        }
        let mut ages: Vec<_> = self.entries.iter().map(|(key, it)| (it.last_use, *key)).collect();
        let count = EVICTED_AT_ONCE.min(ages.len() / 4);
        ages.select_nth_unstable(count);
        *units += (ages.len() / 2 + 20 * count) as u32;
        let areas: Vec<_> = ages[..=count].iter().map(|(_, key)| Area([*key; 2])).collect();
        for area in &areas {
            self.remove(*area);
        }
        areas
    }
}

/// The least and the greatest key of a rectangle of chunks.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Area(pub [Key; 2]);

impl Area {
    pub fn count(self) -> u64 {
        let Area([low, high]) = self;
        let [x, z] = [0, 1].map(|it| (i64::from(high[it]) - i64::from(low[it]) + 1).max(0) as u64);
        x.saturating_mul(z)
    }

    pub fn keys(self) -> impl Iterator<Item = Key> {
        let Area([low, high]) = self;
        (low[1]..=high[1]).flat_map(move |z| (low[0]..=high[0]).map(move |x| [x, z]))
    }

    pub fn holds(self, key: Key) -> bool {
        self.meets(Area([key; 2]))
    }

    pub fn meets(self, Area([low, high]): Area) -> bool {
        (0..2).all(|axis| low[axis] <= self.0[1][axis] && self.0[0][axis] <= high[axis])
    }

    pub fn with(self, key: Key) -> Area {
        let Area([low, high]) = self;
        Area([[0, 1].map(|it| low[it].min(key[it])), [0, 1].map(|it| high[it].max(key[it]))])
    }

    /// With the chunks whose portals depend on it.
    pub fn grown(self) -> Area {
        Area([self.0[0].map(|it| it.saturating_sub(1)), self.0[1].map(|it| it.saturating_add(1))])
    }
}
