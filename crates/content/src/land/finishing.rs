//! What is laid over a stored tile each time that it loads: authored tiles, and the ground that zones level.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use serde::{Deserialize, Serialize};
use throng_space::{
    Tile, Tiles,
    tile::{Pixel, STEPS_PER_M, ease, mix, pure},
};
use throng_wire::{content::Bounds, saved::tile_number};

use super::{
    Land, Neighbours, Point,
    fit::{Sample, spread},
};

/// Enough for a far tile's rows to find each authored tile decoded.
const DECODED_TILES: usize = 40;

/// A circle of level ground.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pad {
    pub at: [f64; 2],
    pub radius_m: f64,
    /// It gives way to the land over this far beyond its radius.
    pub falloff_m: f64,
    /// Unset, as the land is at its middle.
    pub height_m: Option<f64>,
    pub texture: Option<usize>,
}

#[derive(Default)]
pub(super) struct Lately {
    decoded: Mutex<VecDeque<([i32; 2], Arc<Tile>)>>,
    pads_by_tile: OnceLock<HashMap<[i32; 2], Vec<usize>>>,
}

impl Pad {
    /// It changes no sample that is farther from its middle.
    #[inline]
    fn reach_m(&self, spacing_m: f64) -> f64 {
        self.radius_m + self.falloff_m.max(self.radius_m / 3.0) + spacing_m
    }

    /// How far a point is outside its radius.
    fn outside_m(&self, at: [f64; 2]) -> f64 {
        Bounds::around(self.at[0], self.at[1], 0.0).distance_m(at) - self.radius_m
    }
}

/// Inside a pad the ground is at its height, whatever others fade out there. Where pads overlap, the last wins.
fn level<'a>(pads: impl Iterator<Item = &'a Pad>, at: [f64; 2], height: i32) -> i32 {
    let (mut sum, mut weights, mut inside) = (f64::from(height), 1.0, None);
    for pad in pads {
        let (own, share) = (
            pad.height_m.unwrap_or(0.0) * STEPS_PER_M,
            ease(1.0 - pad.outside_m(at) / pad.falloff_m.max(1e-9)),
        );
        match share < 1.0 {
            true => {
                (sum, weights) =
                    (sum + own * share / (1.0 - share), weights + share / (1.0 - share))
            }
            false => inside = Some(own),
        }
    }
    inside.unwrap_or(sum / weights).round() as i32
}

impl Land {
    pub(crate) fn levelled(self, mut pads: Vec<Pad>) -> Land {
        for pad in &mut pads {
            let point = pad.at.map(|metres| (metres / self.spacing_m()).round() as i64);
            pad.height_m.get_or_insert_with(|| f64::from(self.planned_at(point)) / STEPS_PER_M);
        }
        Land { pads, lately: Lately::default(), ..self }
    }

    /// The height that one sample has in a tile that is made and finished now, with no neighbour stored.
    pub fn planned(&self, at: [i32; 2], sample: Sample) -> i32 {
        let (authored, last) = (self.authored_around(at), self.samples() - 1);
        let own = |sample @ [column, row]: Sample| match &authored.0[4] {
            Some(tile) => tile.heights[row * (last + 1) + column],
            None => self.wild(self.point(at, sample)),
        };
        let gap = |sample| {
            authored.rim(last, sample, &own, &|tile, index| tile.heights.get(index).copied())
                - own(sample)
        };
        let height = own(sample) + if authored.is_empty() { 0 } else { spread(last, sample, gap) };
        level(self.pads_in(at), self.metres(self.point(at, sample)), height)
    }

    /// A stored tile as players get it. Nothing if that is just as it was stored.
    pub fn finish(&self, at: [i32; 2], stored: &Tile) -> Option<Tile> {
        let mut tile = self.authored_over(at, stored);
        let (samples, spots) = (self.samples(), Tiles::new(self.info.clone(), None));
        let (all, mut in_row): (Vec<_>, Vec<&Pad>) = (self.pads_in(at).collect(), Vec::new());
        for index in (0..samples * samples).filter(|_| !all.is_empty()) {
            let tile = tile.get_or_insert_with(|| stored.clone());
            let metres = self.metres(self.point(at, [index % samples, index / samples]));
            let is_near = |pad: &Pad, axis: usize| {
                (pad.at[axis] - metres[axis]).abs() <= pad.reach_m(self.spacing_m())
            };
            if index % samples == 0 {
                in_row = all.iter().copied().filter(|pad| is_near(pad, 1)).collect();
            }
            let pads = in_row.iter().copied().filter(|pad| is_near(pad, 0));
            tile.heights[index] = level(pads.clone(), metres, tile.heights[index]);
            for pad in pads {
                if let Some((texture, blend)) = pad.texture.zip(tile.blends.get_mut(index)) {
                    *blend = mix(
                        *blend,
                        pure(texture),
                        ease(
                            0.5 - pad.outside_m(metres)
                                / (pad.radius_m / 3.0).max(self.spacing_m()),
                        ),
                    );
                }
                if let Some(pixel) = tile.objects.get_mut(index).filter(|pixel| pixel.kind() != 0) {
                    let spot = spots.spot(at, index as u32);
                    *pixel = if pad.outside_m([spot.x, spot.z]) <= 0.0 {
                        Pixel::default()
                    } else {
                        *pixel
                    };
                }
            }
        }
        tile
    }

    /// The same, before any ground is levelled.
    pub fn authored_over(&self, at: [i32; 2], stored: &Tile) -> Option<Tile> {
        let authored = Some(self.authored_around(at)).filter(|it| !it.is_empty())?;
        let mut tile = authored.0[4].as_deref().unwrap_or(stored).clone();
        if tile.blends.is_empty() {
            tile.blends.clone_from(&stored.blends);
        }
        authored.fit(&mut tile);
        Some(tile)
    }

    fn metres(&self, point: Point) -> [f64; 2] {
        point.map(|it| it as f64 * self.spacing_m())
    }

    fn pads_in(&self, at: [i32; 2]) -> impl Iterator<Item = &Pad> {
        let by_tile = self.lately.pads_by_tile.get_or_init(|| {
            let mut by_tile = HashMap::<_, Vec<_>>::new();
            for (index, pad) in self.pads.iter().enumerate() {
                Bounds::around(pad.at[0], pad.at[1], pad.reach_m(self.spacing_m()))
                    .squares(self.info.tile_m)
                    .for_each(|it| by_tile.entry(it).or_default().push(index));
            }
            by_tile
        });
        (!by_tile.is_empty())
            .then(|| by_tile.get(&at))
            .flatten()
            .into_iter()
            .flatten()
            .map(|index| &self.pads[*index])
    }

    fn authored_around(&self, at: [i32; 2]) -> Neighbours {
        let decode = |at: [i32; 2]| {
            let packed = self.authored.get(&tile_number(at))?;
            let mut decoded = self.lately.decoded.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some((_, tile)) = decoded.iter().find(|(its, _)| *its == at) {
                return Some(tile.clone());
            }
            decoded.truncate(DECODED_TILES - 1);
            decoded.push_front((at, packed.unpack(self.samples())?.into()));
            Some(decoded[0].1.clone())
        };
        if self.authored.is_empty() {
            Neighbours::default()
        } else {
            Neighbours(Neighbours::around(at).map(decode))
        }
    }
}
