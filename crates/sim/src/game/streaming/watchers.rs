//! Watchers: the players that a sim has or has ghosts of, and what each wants loaded.

use std::collections::{BTreeMap, BTreeSet};

use throng_space::{Body, Vec3};
use throng_wire::{EntityId, content::Bounds, floor_i32, frame::Phase, streaming::TileKey};

use super::{Item, News};
use crate::{Sim, driver::Driver, game::Game, id_map::IdMap};

/// What a player wants is worked out again when it enters another square of this side.
pub const SPOT_M: f64 = 32.0;
/// What it has been told to have stays for this much farther than it is wanted.
const SLACK_M: f64 = 64.0;
/// It waits for walls within this distance of the middle of its spot.
const NEAR_M: f64 = 40.0;
/// Anything faster than this also wants what it will be near after a few seconds.
const FAST_M_PER_S: f64 = 12.0;
const FORESIGHT_S: f64 = 4.0;
/// A reload or a zone for everyone concerns all players at once.
const PLANS_PER_TICK: u32 = 100;
const TELLINGS_PER_TICK: u32 = 300;
const FAR_RANK: u32 = 1 << 20;

#[derive(Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Outlook {
    spot: [i32; 2],
    ahead: [i32; 2],
    pub phase: Phase,
    is_own: bool,
    epoch: u32,
}

impl Outlook {
    pub fn at(&self) -> [f64; 2] {
        Bounds::of_square(self.spot, SPOT_M).middle()
    }
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Watcher {
    pub outlook: Outlook,
    /// The most urgent first.
    pub wants: Vec<Item>,
    /// Its player may have something to be told.
    is_due: bool,
    /// If not, it has only the edits of these tiles to be told.
    edited: Vec<[i32; 2]>,
    is_held: bool,
    /// Its party's zones have changed since its outlook was taken.
    has_switched: bool,
    at: Vec3,
    strode_at: Vec3,
    seen: u64,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Watchers {
    pub all: IdMap<Watcher>,
    /// Grows whenever all may want something else.
    pub epoch: u32,
}

impl Watchers {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn holds_any(&self) -> bool {
        self.all.values().any(|it| it.is_held)
    }

    pub fn alert<'a>(&mut self, ids: impl IntoIterator<Item = &'a EntityId>) {
        for id in ids {
            if let Some(watcher) = self.all.get_mut(id) {
                watcher.is_due = true;
            }
        }
    }

    pub fn alert_to_edits(
        &mut self,
        ids: &BTreeSet<EntityId>,
        at: [i32; 2],
        is_near: impl Fn([f64; 2]) -> bool,
    ) {
        for id in ids {
            let watcher = self.all.get_mut(id).filter(|it| is_near([it.at.x, it.at.z]));
            if let Some(watcher) = watcher {
                watcher.edited.push(at);
            }
        }
    }

    /// Where those are who have gone so far since they were last given here, or whose turn it is.
    pub fn strides(&mut self, stride_m: f64, is_turn: impl Fn(EntityId) -> bool) -> Vec<Vec3> {
        let is_due = |(id, it): &(&EntityId, &mut Watcher)| {
            (it.at - it.strode_at).length() >= stride_m || is_turn(**id)
        };
        let note = |(_, it): (_, &mut Watcher)| {
            it.strode_at = it.at;
            it.at
        };
        self.all.iter_mut().filter(is_due).map(note).collect()
    }
}

impl Game {
    pub(in crate::game) fn note_own_switches(&mut self, avatar: EntityId) {
        self.streaming.watchers.all.entry(avatar).and_modify(|it| it.has_switched = true);
    }

    pub(super) fn follow_watchers(&mut self, sim: &mut Sim) {
        let own =
            sim.entities.driven.iter(&sim.entities.ecs).map(|(driver, placed, _, named, _)| {
                (named.0.id, placed.body, Some(driver.is_held))
            });
        let mut all: Vec<_> = own.collect();
        let ghosts = sim
            .border
            .ghost_players
            .iter()
            .filter_map(|id| Some((*id, sim.entry_of(*id)?.body, None)));
        all.extend(ghosts);
        let mut budget = [PLANS_PER_TICK, TELLINGS_PER_TICK];
        let first = self.ticks as usize * PLANS_PER_TICK as usize % all.len().max(1);
        for (id, body, was_held) in all[first..].iter().chain(&all[..first]) {
            let is_held = self.follow_watcher(sim, (*id, body), was_held.is_some(), &mut budget);
            if *was_held == Some(!is_held)
                && let Some(mut driver) =
                    sim.entities.any(*id).and_then(|it| sim.entities.ecs.get_mut::<Driver>(it))
            {
                driver.is_held = is_held;
            }
        }
        if self.streaming.watchers.all.len() > all.len() {
            for (id, watcher) in
                self.streaming.watchers.all.extract_if(|_, it| it.seen != self.ticks)
            {
                for item in &watcher.wants {
                    self.streaming.stock.unwatch(item, id, self.ticks);
                }
            }
        }
        if sim.border.is_shared && self.ticks.is_multiple_of(sim.ticks_per_s()) {
            self.ask_others_to_keep(sim);
        }
    }

    /// Says whether it has to wait for something near it.
    fn follow_watcher(
        &mut self,
        sim: &mut Sim,
        (id, body): (EntityId, &Body),
        is_own: bool,
        [plans, tellings]: &mut [u32; 2],
    ) -> bool {
        let watchers = &self.streaming.watchers;
        let is_current = |it: &&Watcher| {
            !it.has_switched && it.outlook.is_own && it.outlook.epoch == watchers.epoch
        };
        let phase = match (sim.world_phase, is_own) {
            (None, _) => Phase::default(),
            (_, false) => sim.phase_of(id),
            (_, true) => match watchers.all.get(&id).filter(is_current) {
                Some(watcher) => watcher.outlook.phase,
                None => self.give_phase(sim, id),
            },
        };
        let (speed, watchers) = (body.velocity.level_length(), &mut self.streaming.watchers);
        let lead_s = if speed > FAST_M_PER_S {
            FORESIGHT_S.min(self.rules.geography.load_m / speed)
        } else {
            0.0
        };
        let square = |at: Vec3| [at.x, at.z].map(|metres| floor_i32(metres / SPOT_M));
        let (spot, ahead) = (square(body.position), square(body.position + body.velocity * lead_s));
        let outlook = Outlook { spot, ahead, phase, is_own, epoch: watchers.epoch };
        let watcher = watchers.all.entry(id).or_default();
        let has_leapt = watcher.seen == 0
            || (0..2).any(|axis| spot[axis].abs_diff(watcher.outlook.spot[axis]) > 1);
        (watcher.at, watcher.seen) = (body.position, self.ticks);
        watcher.has_switched &= watcher.outlook.phase != phase;
        let is_planned = (watcher.outlook != outlook && *plans > 0) || has_leapt;
        let (mut is_alerted, mut is_held) = (watcher.is_due, watcher.is_held);
        let has_only_moved = !has_leapt && Outlook { spot, ahead, ..watcher.outlook } == outlook;
        for at in std::mem::take(&mut watcher.edited) {
            is_alerted = is_alerted || (is_own && !self.tell_edits(sim, id, at));
        }
        let is_due = is_alerted || is_planned;
        if !is_due && !is_held {
            return false;
        }
        if is_planned {
            *plans = plans.saturating_sub(1);
            self.plan(sim, id, outlook);
        }
        let is_told = !is_own
            || (is_due && *tellings > 0 && self.tell(sim, id, has_only_moved && !is_alerted));
        *tellings = tellings.saturating_sub(u32::from(is_own && is_due));
        let watcher = &self.streaming.watchers.all[&id];
        let near = Bounds::of_square(spot, SPOT_M).grown(NEAR_M - SPOT_M / 2.0);
        is_held = self.awaits_saved_walls(sim, body.position, NEAR_M)
            || watcher.wants.iter().any(|item| self.awaits_zone(sim, item, near));
        self.streaming
            .watchers
            .all
            .entry(id)
            .and_modify(|it| (it.is_due, it.is_held) = (is_due && !is_told, is_held));
        is_held
    }

    fn plan(&mut self, sim: &Sim, id: EntityId, outlook: Outlook) {
        let mut ranked: Vec<_> =
            self.wants(id, outlook).into_iter().map(|(item, rank)| (rank, item)).collect();
        ranked.sort_unstable();
        for (rank, item) in &ranked {
            self.watch(sim, item, *rank, Some(id));
        }
        let watcher = self.streaming.watchers.all.entry(id).or_default();
        let old = std::mem::replace(
            &mut watcher.wants,
            ranked.into_iter().map(|(_, item)| item).collect(),
        );
        let new: BTreeSet<_> = watcher.wants.iter().collect();
        old.iter()
            .filter(|it| !new.contains(it))
            .for_each(|it| self.streaming.stock.unwatch(it, id, self.ticks));
        watcher.outlook = outlook;
    }

    /// Each with its rank: ground and walls by their distance, and then what is only drawn.
    fn wants(&self, id: EntityId, outlook: Outlook) -> BTreeMap<Item, u32> {
        let (geography, at) = (&self.rules.geography, outlook.at());
        let (ahead, mut wants) =
            (Bounds::of_square(outlook.ahead, SPOT_M).middle(), BTreeMap::new());
        let told = self.books.cards.get(&id).map(|card| &card.told);
        let is_wanted = |item: &Item, outside_m: f64| {
            outside_m <= 0.0 || (outside_m <= SLACK_M && told.is_some_and(|it| it.has(item)))
        };
        let lead_m = Bounds::around(at[0], at[1], 0.0).distance_m(ahead);
        if let Some(land) = &geography.land {
            for (level, reach_m) in [(0, geography.load_m), (1, geography.horizon_m)]
                .into_iter()
                .take(1 + usize::from(outlook.is_own))
            {
                let around = Bounds::around(at[0], at[1], 0.0)
                    .with(Bounds::around(ahead[0], ahead[1], 0.0))
                    .grown(reach_m + SLACK_M);
                for key in around
                    .squares(TileKey::side_m(level, land.tile_m))
                    .map(|at| TileKey { level, at })
                {
                    let [from_here_m, from_ahead_m] =
                        [at, ahead].map(|it| key.bounds(land.tile_m).distance_m(it));
                    if is_wanted(&Item::Tile(key), from_here_m.min(from_ahead_m) - reach_m) {
                        wants.insert(
                            Item::Tile(key),
                            (from_here_m + from_ahead_m) as u32 + FAR_RANK * u32::from(level),
                        );
                    }
                }
            }
        }
        let is_on = |zone: &usize| self.is_on_for(*zone, outlook.phase);
        let listed =
            geography.regions_near(at, lead_m + SLACK_M).flat_map(|(region, outside_m)| {
                let from_ahead_m = Bounds::around(region.at[0], region.at[1], 0.0)
                    .distance_m(ahead)
                    - region.radius_m;
                region.zones.iter().filter_map(move |name| {
                    Some((geography.zone(name)?, outside_m.min(from_ahead_m)))
                })
            });
        for (zone, outside_m) in listed
            .chain(geography.staying().iter().map(|it| (*it, 0.0)))
            .filter(|(it, _)| is_on(it))
        {
            let (item, bounds) =
                (Item::Zone(geography.zones[zone].name.clone()), geography.zones[zone].bounds);
            wants.extend(
                is_wanted(&item, outside_m)
                    .then(|| (item, (2.0 * bounds.distance_m(at)) as u32 % FAR_RANK)),
            );
        }
        for zone in geography
            .zones_near(at, geography.horizon_m + SLACK_M)
            .filter(is_on)
            .map(|it| &geography.zones[it])
        {
            let (item, distance_m) = (Item::StandIn(zone.name.clone()), zone.bounds.distance_m(at));
            let is_far = outlook.is_own
                && zone.has_stand_in
                && !wants.contains_key(&Item::Zone(zone.name.clone()));
            wants.extend(
                (is_far && is_wanted(&item, distance_m - geography.horizon_m))
                    .then(|| (item, FAR_RANK + 2 * distance_m as u32)),
            );
        }
        wants
    }

    /// A zone that stays has its entities on whichever sims have their places, though no player is near those.
    fn ask_others_to_keep(&mut self, sim: &mut Sim) {
        let (geography, stock) = (&self.rules.geography, &self.streaming.stock);
        let items =
            geography.staying().iter().map(|zone| Item::Zone(geography.zones[*zone].name.clone()));
        let items: Vec<_> = items
            .filter(|item| stock.items.get(item).is_some_and(|it| !it.watchers.is_empty()))
            .collect();
        if !items.is_empty() {
            self.spread(sim, News::Staying(items), None);
        }
    }
}
