//! Attention: how near each place is to a player, which decides what an NPC there may cost.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use throng_space::{Vec3, squares};

use crate::{Sim, reload::Traits};

/// A plot is this many of the index's squares along each side.
const PLOT_SQUARES: i32 = 4;
const PLOT_M: f64 = PLOT_SQUARES as f64 * squares::SIDE_M;
const CLOSE_M: f64 = 32.0;
/// Beyond the view, so that nobody sees an NPC wake.
pub const MARGIN_M: f64 = 24.0;
const REVIEW_TICKS: i32 = 10;

type Plot = [i32; 2];

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub enum Regard {
    None,
    Distant,
    Close,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Attention {
    /// Whether any prefab walks, thinks or is spawned.
    pub is_wanted: bool,
    is_due: bool,
    /// The node is overloaded.
    pub is_short: bool,
    /// Where players are, each with how many metres it sees.
    watchers: BTreeSet<(Plot, u16)>,
    plots: FxHashMap<Plot, Regard>,
}

#[inline]
fn plot_of(at: Vec3) -> Plot {
    squares::containing(at.x, at.z).map(|square| square.div_euclid(PLOT_SQUARES))
}

impl Attention {
    pub fn new(is_wanted: bool) -> Attention {
        Attention { is_wanted, is_due: true, ..Attention::default() }
    }

    #[inline]
    pub fn at(&self, at: Vec3) -> Regard {
        self.plots.get(&plot_of(at)).copied().unwrap_or(Regard::None)
    }

    /// At none, the NPC sleeps.
    #[inline]
    pub fn regard(&self, traits: &Traits, at: Vec3) -> Regard {
        self.at(at).max(if traits.is_sleepless { Regard::Distant } else { Regard::None })
    }
}

impl Sim {
    /// Has NPCs think half as often, or no longer. Says whether they did so before.
    pub fn slow_minds(&mut self, are_slow: bool) -> bool {
        std::mem::replace(&mut self.attention.is_short, are_slow)
    }

    /// Its own players and other sims', with where each is.
    pub(crate) fn onlookers(&self) -> impl Iterator<Item = (throng_wire::EntityId, Vec3)> {
        let all = self.players.avatars().chain(self.border.ghost_players.iter().copied());
        all.filter_map(|id| Some((id, self.entry_of(id)?.body.position)))
    }

    /// Wakes the NPCs that a player has come near.
    pub(crate) fn pay_attention(&mut self) {
        let is_due = std::mem::take(&mut self.attention.is_due)
            || self.tick.since(Default::default()) % REVIEW_TICKS == 0;
        if !self.attention.is_wanted || !is_due {
            return;
        }
        let watcher = |(id, at)| (plot_of(at), self.view_range_m(id));
        let watchers: BTreeSet<_> = self.onlookers().map(watcher).collect();
        if watchers == self.attention.watchers {
            return;
        }
        let mut plots = FxHashMap::default();
        for &([x, z], view_m) in &watchers {
            let range_m = f64::from(view_m) + MARGIN_M;
            let most = (range_m / PLOT_M).ceil() as i32;
            for (east, south) in (-most..=most).flat_map(|x| (-most..=most).map(move |z| (x, z))) {
                let [across_m, down_m] =
                    [east, south].map(|it| f64::from((it.abs() - 1).max(0)) * PLOT_M);
                let regard = match (across_m * across_m + down_m * down_m).sqrt() {
                    gap_m if gap_m <= CLOSE_M => Regard::Close,
                    gap_m if gap_m <= range_m => Regard::Distant,
                    _ => continue,
                };
                let known = plots.entry([x + east, z + south]).or_insert(regard);
                *known = regard.max(*known);
            }
        }
        for plot in plots.keys().filter(|plot| !self.attention.plots.contains_key(*plot)) {
            let first = plot.map(|it| it * PLOT_SQUARES);
            let block = squares::Block { first, last: first.map(|it| it + PLOT_SQUARES - 1) };
            for (_, entry) in self.index.within(block) {
                if !entry.is_ghost && self.traits[entry.identity.prefab.index()].is_npc {
                    self.entities.stir(entry.entity);
                }
            }
        }
        (self.attention.watchers, self.attention.plots) = (watchers, plots);
    }
}
