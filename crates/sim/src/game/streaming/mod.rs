//! Streaming: a sim has the tiles and zones that players are near, and tells each player which to have.
//!
//! The shell makes and stores them. A sim only asks for an [`Item`], and is given it some ticks later.

mod covering;
mod editing;
mod geography;
mod plot;
mod plots;
mod stock;
mod switches;
mod telling;
mod touching;
mod watchers;
mod zones;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use throng_wire::{chart::GatewayId, streaming::Sheet};

pub use self::geography::{Geography, Item, Placing, Surveyed, ZonePlan};
pub(super) use self::{editing::Edit, switches::Switches, telling::Told, zones::ZONE_IDS};
use self::{plots::Plots, stock::Stock, watchers::Watchers, zones::Zones};
use super::{
    Game, Rules,
    cluster::{Sequel, Word},
};
use crate::Sim;

#[derive(Default, Serialize, Deserialize)]
pub struct Streaming {
    stock: Stock,
    watchers: Watchers,
    plots: Plots,
    zones: Zones,
    /// What each gateway has been given to block sight with.
    covered: BTreeMap<GatewayId, BTreeMap<Item, [u64; 2]>>,
}

/// Which of a tile's pixels.
type Place = (Sheet, u32);

/// What one sim of the open world tells the others.
#[derive(Clone, Serialize, Deserialize)]
pub enum News {
    Edited([i32; 2], Vec<(Place, i64)>),
    /// The store has these, and what it has decides between sims that wrote at once.
    EditsSaved([i32; 2], BTreeSet<Place>),
    Switched(Vec<(String, bool)>),
    SwitchesSaved,
    /// Its players have these zones, which stay loaded everywhere.
    Staying(Vec<Item>),
}

impl Game {
    /// Comes before the tick's handlers, which then see what the last tick's did to the land.
    pub(super) fn take_in_land(&mut self, sim: &mut Sim) {
        self.read_switches(sim);
        self.read_edits();
        self.lay_tiles(sim);
    }

    /// Comes after them, so that whoever has just leapt somewhere waits there for it to load.
    pub(super) fn stream(&mut self, sim: &mut Sim) {
        let is_idle = self.streaming.watchers.is_empty() && self.streaming.stock.is_empty();
        if !self.rules.geography.is_streamed() && !self.rules.saves_walls && is_idle {
            return;
        }
        self.touch_objects(sim);
        self.spread_edits(sim);
        self.follow_watchers(sim);
        self.drop_unwanted(sim);
        self.tend_zones(sim);
        self.cover_gateways(sim);
    }

    /// After a reload.
    pub(super) fn review_geography(&mut self, sim: &mut Sim, old: &Rules) {
        let (old_land, new_land) = (old.geography.land_version, self.rules.geography.land_version);
        if let Some(planned) = self.rules.terrain.tiles().filter(|_| old_land != new_land) {
            sim.change_tiles(&Default::default(), |tiles| *tiles = tiles.under(planned));
        }
        if old.geography.version != self.rules.geography.version {
            self.streaming.stock.review(&self.rules.geography);
            self.apply_switches(sim);
        }
        self.review_zones(sim, old);
    }

    /// Whatever a lost sim saved last, it may not have said so.
    pub(super) fn doubt_land(&mut self) {
        self.streaming.plots.doubt();
        self.books.switches.doubt();
    }

    pub(super) fn hear_news(&mut self, sim: &mut Sim, news: News) {
        match news {
            News::Edited(at, pixels) => self.streaming.plots.take_in(at, pixels),
            News::EditsSaved(at, places) => self.streaming.plots.outdate(at, places),
            News::Switched(changes) => self.take_switches(sim, changes),
            News::SwitchesSaved => self.books.switches.doubt(),
            News::Staying(items) => self.keep_for_others(sim, items),
        }
    }

    /// Tells the open world's other sims one thing at once, and another when this tick is saved.
    fn spread(&mut self, sim: &mut Sim, now: News, later: Option<News>) {
        let others: Vec<_> =
            sim.border.chart().world_sims().filter(|it| *it != sim.border.me).collect();
        for other in others
            .into_iter()
            .filter(|_| sim.border.is_shared && sim.config.berth.charter.is_none())
            .collect::<Vec<_>>()
        {
            sim.say(other, Word::Land(now.clone()));
            if let Some(later) = &later {
                self.after_commit(Sequel::Say(other, Word::Land(later.clone())));
            }
        }
    }
}
