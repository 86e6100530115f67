//! The cost from every spot of a surface to each of several sources, all worked out side by side.

use crate::paths::surface::Surface;

/// The cost where there is no way.
pub const FAR: u16 = u16::MAX;
/// As many sources as one SIMD instruction serves.
const LANES: usize = 8;

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Distances {
    blocks_per_spot: usize,
    blocks: Vec<[u16; LANES]>,
    /// Whether a spot has costs that its neighbours have yet to hear of.
    has_news: Vec<bool>,
    sweeps: u32,
}

impl Distances {
    pub fn new(surface: &Surface, sources: usize) -> Distances {
        let (spots, blocks_per_spot) = (surface.islands.len(), sources.div_ceil(LANES));
        let blocks = vec![[FAR; LANES]; spots * blocks_per_spot];
        Distances { blocks_per_spot, blocks, has_news: vec![false; spots], sweeps: 0 }
    }

    pub fn seed(&mut self, source: usize, spot: u16, cost: u16) {
        let spot = usize::from(spot);
        self.blocks[spot * self.blocks_per_spot + source / LANES][source % LANES] = cost;
        self.has_news[spot] = true;
    }

    /// Passes costs on once, in the opposite order to the last time. Returns whether they are final.
    pub fn sweep(&mut self, surface: &Surface, units: &mut u32) -> bool {
        let (spots, width, mut links) = (self.has_news.len(), self.blocks_per_spot, 0);
        self.sweeps += 1;
        for index in 0..spots {
            let spot = if self.sweeps % 2 == 1 { index } else { spots - 1 - index };
            if !std::mem::take(&mut self.has_news[spot]) {
                continue;
            }
            surface.links(spot as u16, |next, cost| {
                let next = usize::from(next);
                for block in 0..width {
                    let from = self.blocks[spot * width + block];
                    let known = &mut self.blocks[next * width + block];
                    let least =
                        std::array::from_fn(|it| known[it].min(from[it].saturating_add(cost)));
                    self.has_news[next] |= least != *known;
                    *known = least;
                }
                links += 1;
            });
        }
        *units += (spots / 32 + links * (width + 2) / 24) as u32;
        !self.has_news.contains(&true)
    }

    /// A spot's cost to each source, and then some padding.
    #[inline]
    pub fn from(&self, spot: u16) -> &[u16] {
        let first = usize::from(spot) * self.blocks_per_spot;
        self.blocks[first..first + self.blocks_per_spot].as_flattened()
    }

    /// The best of some ties to go to a source by, and the whole cost.
    pub fn best_tie(&self, ties: &[(u16, u16)], source: usize) -> Option<(u32, u16)> {
        let open = ties.iter().filter(|(spot, _)| self.from(*spot)[source] != FAR);
        open.map(|&(spot, tie)| (u32::from(self.from(spot)[source]) + u32::from(tie), spot)).min()
    }

    /// Visits the spots on the cheapest way from one to a source, each with what is left to pay.
    pub fn descend(
        &self,
        surface: &Surface,
        from: u16,
        source: usize,
        mut visit: impl FnMut(u16, u32),
    ) {
        let (costs, stride) = (self.blocks.as_flattened(), self.blocks_per_spot * LANES);
        let left = |spot: u16| u32::from(costs[usize::from(spot) * stride + source]);
        let mut next = Some(from);
        while let Some(spot) = next.take() {
            let here = left(spot);
            visit(spot, here);
            surface.links(spot, |neighbour, cost| {
                if left(neighbour) + u32::from(cost) == here {
                    next = Some(neighbour);
                }
            });
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.blocks[..]) + self.has_news.len()
    }
}
