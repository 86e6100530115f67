//! The game among other sims: handoff, messages across borders, and coming back from a loss.
//!
//! Three rules carry it. Only the sim that the store names as an entity's holder may save it. What
//! arrives with unsaved changes runs no handler until its last owner has saved them. And a message
//! for an entity follows the trail that its owners left.

mod courier;
mod departures;
mod holders;
mod parcels;
mod recovery;
mod relay;
mod revival;
mod search;

use std::{collections::VecDeque, sync::Arc};

use serde::{Deserialize, Serialize};
use throng_wire::{
    CellKey, EntityId, Malformed,
    chart::{Chart, Load, SimId},
    packed,
};

pub(super) use self::{courier::Cargo, departures::Deed, revival::Checkpoint};
use self::{
    courier::Dispatch, departures::Departures, holders::Claims, parcels::Parcel,
    recovery::Recovery, relay::Relay, search::Search,
};
use super::{Game, Layout, company::Petition, streaming::News};
use crate::{
    Arrival, Sim,
    border::{Heading, Subject, Whereabouts},
    id_map::IdMap,
};

/// A sim that is draining stays for this long, until no other takes it for an owner.
const DRAIN_S: u64 = 5;
/// A player costs about as much as this many other entities that are awake.
const WEIGHT_OF_PLAYER: u32 = 4;
const MAX_REPORTED_SECTORS: usize = 256;

/// What one sim's game says to another's.
#[derive(Serialize, Deserialize)]
pub(super) enum Word {
    Parcel(Box<Parcel>),
    Accepted,
    /// The sender's commit of this number has been saved.
    Saved(u64),
    Dispatch(Dispatch),
    /// The letters from one entity to another that went on this tick have arrived. With its hops.
    Receipt([EntityId; 2], u64, u8),
    /// The sender has these.
    Here(Vec<EntityId>),
    /// No sim has it. With whether the store does.
    Fate(EntityId, bool),
    Seek(u64, Vec<EntityId>),
    Sightings(u64, Vec<(EntityId, Whereabouts)>),
    /// The store has entities that nobody holds, in one area or anywhere.
    Freed(Option<i64>),
    Petition(Petition),
    /// A player whose avatar no sim has, back at the steward.
    Unmet(Box<Arrival>),
    Land(News),
    Census(super::npcs::Census),
    /// To an instance.
    Close,
}

/// What waits for a commit.
#[derive(Serialize, Deserialize)]
pub(super) enum Sequel {
    Say(SimId, Word),
    Send(EntityId, Cargo),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Cluster {
    pub(super) departures: Departures,
    claims: Claims,
    relay: Relay,
    search: Search,
    recovery: Recovery,
    /// Each entity whose last owner has yet to save it, with that sim and its commit.
    probation: IdMap<(SimId, u64)>,
    sequels: VecDeque<(u64, Sequel)>,
    /// The messages' shapes in the edition before this one.
    pub former_messages: Vec<Layout>,
    /// When it was told to stop, and when it last had anything.
    closing_since: Option<u64>,
    busy_at: u64,
    pub handoffs: u64,
}

impl Cluster {
    #[inline]
    pub fn is_on_probation(&self, id: EntityId) -> bool {
        !self.probation.is_empty() && self.probation.contains_key(&id)
    }
}

impl Sim {
    pub(super) fn say(&mut self, to: SimId, word: Word) {
        self.border.send(to, Subject::Game, &word);
    }
}

impl Game {
    /// Takes up what other sims have said and what the store has confirmed. Call it between ticks,
    /// as soon as either has come.
    pub fn confer(&mut self, sim: &mut Sim) -> Result<(), Malformed> {
        while let Some((heading, message)) = sim.next_from_sims() {
            let mut rest = &message[..];
            while !rest.is_empty() {
                match packed::take(&mut rest)? {
                    Subject::Ghosts => sim.handle_news(heading, &mut rest)?,
                    Subject::Game => self.hear(sim, heading, packed::take(&mut rest)?),
                }
            }
        }
        self.follow_commits(sim);
        Ok(())
    }

    fn hear(&mut self, sim: &mut Sim, heading: Heading, word: Word) {
        let from = heading.from;
        match word {
            Word::Parcel(parcel) => self.unpack(sim, heading, *parcel),
            Word::Accepted => self.cluster.departures.note_accepted(from),
            Word::Saved(commit) => self.end_probation(sim, from, commit),
            Word::Dispatch(dispatch) => self.route(sim, dispatch),
            Word::Receipt(pair, tick, hops) => self.handle_receipt(sim, pair, tick, hops),
            Word::Here(ids) => {
                self.note_found(sim, ids, Whereabouts { sim: from, as_of: heading.tick })
            }
            Word::Fate(id, is_stored) => self.note_fate(sim, id, is_stored),
            Word::Seek(round, ids) => self.answer_search(sim, from, round, ids),
            Word::Sightings(round, found) => self.note_sightings(sim, from, round, found),
            Word::Freed(area) => self.look_again(sim, area),
            Word::Petition(petition) => self.hear_petition(sim, heading.tick, petition),
            Word::Unmet(arrival) => self.take_back(sim, *arrival),
            Word::Land(news) => self.hear_news(sim, news),
            Word::Census(census) => self.herds.hear(from, self.ticks, census),
            Word::Close => drop(self.cluster.closing_since.get_or_insert(self.ticks)),
        }
    }

    pub(super) fn after_commit(&mut self, sequel: Sequel) {
        self.cluster.sequels.push_back((self.books.journal.hurry(), sequel));
    }

    fn follow_commits(&mut self, sim: &mut Sim) {
        while let Some((_, sequel)) =
            self.cluster.sequels.pop_front_if(|it| self.books.journal.is_saved(it.0))
        {
            match sequel {
                Sequel::Say(to, word) => sim.say(to, word),
                Sequel::Send(to, cargo) => self.dispatch(sim, vec![to], cargo),
            }
        }
        self.send_letters(sim);
    }

    pub fn set_chart(&mut self, sim: &mut Sim, chart: Arc<Chart>) {
        let old = sim.border.atlas.chart.clone();
        sim.adopt(chart.clone());
        self.cluster.departures.forget_fallen(&chart);
        let has_dropped = self.drop_orphans(sim);
        if chart.roll != old.roll || has_dropped {
            self.call_roll(sim);
        } else if chart.cuts != old.cuts {
            self.look_again(sim, None);
        }
        if chart.is_draining(sim.border.me) {
            self.cluster.closing_since.get_or_insert(self.ticks);
        }
    }

    /// Makes the next tick the one of this count, after a pause.
    pub fn skip_to(&mut self, sim: &mut Sim, ticks: u64) {
        if let Some(skipped) = ticks.checked_sub(self.ticks + 1) {
            (sim.tick, self.ticks) = (sim.tick + skipped as i32, ticks - 1);
            self.cluster.search.skip(skipped);
        }
    }

    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Comes before the tick's handlers.
    pub(super) fn begin_among_sims(&mut self, sim: &mut Sim) {
        self.follow_commits(sim);
        self.recover(sim);
        self.verify_letters(sim);
        self.read_stale_mail(sim);
        self.search(sim);
    }

    /// Comes after them, and before the tick's commit.
    pub(super) fn end_among_sims(&mut self, sim: &mut Sim) {
        for (id, change) in std::mem::take(&mut sim.border.pushes) {
            self.dispatch(sim, vec![id], Cargo::Push(change));
        }
        let farewells = std::mem::take(&mut sim.players.farewells);
        self.dispatch(sim, farewells, Cargo::Farewell);
        self.ask_after_doubts(sim);
        self.keep_meetings(sim);
        self.review_flights(sim);
        self.send_letters(sim);
        self.leave_checkpoints(sim);
        if self.cluster.closing_since.is_some() && sim.config.berth.charter.is_some() {
            self.clear_instance(sim);
        }
        if self.cluster.closing_since.is_some() && sim.entity_count() == 0 {
            // Their entities have left this sim's memory, and will be found wherever they are.
            self.post.take_delayed().for_each(|(letter, due)| self.relay(letter, Some(due)));
        }
        self.choose_departures(sim);
        self.release_idle_claims(sim);
    }

    /// While set, nothing is handed off, so that no entity is between two editions of the scripts.
    pub fn hold_still(&mut self, is_still: bool) {
        self.cluster.departures.is_still = is_still;
    }

    pub fn is_still(&self) -> bool {
        self.cluster.departures.are_accepted() && self.cluster.probation.is_empty()
    }

    /// Whether it may write an entity, which it has.
    pub fn is_sure_of(&self, id: EntityId) -> bool {
        !self.cluster.is_on_probation(id)
    }

    /// Every sim of the open world is stopping, so there is nothing to do but save.
    pub fn has_no_heir(&self, sim: &Sim) -> bool {
        let chart = sim.border.chart();
        self.cluster.closing_since.is_some() && chart.world_sims().all(|sim| chart.is_draining(sim))
    }

    /// Takes the place of ticks when it has no heir, until it says that all is saved.
    pub fn wind_up(&mut self, sim: &mut Sim) -> bool {
        if sim.config.berth.charter.is_some() {
            self.clear_instance(sim);
        }
        self.save_all(sim)
    }

    pub(super) fn is_closed(&self, sim: &Sim) -> bool {
        let wait_s = if sim.config.berth.charter.is_some() { 0 } else { DRAIN_S };
        self.cluster
            .closing_since
            .is_some_and(|since| self.ticks >= since + wait_s * sim.ticks_per_s())
    }

    /// Whether it was told to stop, and has had nothing for a while. Ask after every tick.
    pub fn is_done(&mut self, sim: &Sim) -> bool {
        let (cluster, journal) = (&self.cluster, &self.books.journal);
        let is_empty = sim.entity_count() + self.post.len() == 0
            && cluster.departures.are_accepted()
            && cluster.sequels.is_empty()
            && cluster.relay.is_empty()
            && cluster.search.is_empty();
        if !is_empty {
            self.cluster.busy_at = self.ticks;
        }
        self.is_closed(sim)
            && self.ticks > self.cluster.busy_at + sim.ticks_per_s() / 2
            && !journal.is_busy()
            && !journal.has_changes()
    }

    /// All of it but how busy the sim is, which only a clock can say.
    pub fn workload(&self, sim: &Sim) -> Load {
        let mut cells = std::collections::BTreeMap::<_, u32>::new();
        let awake = sim.index.awake.iter().filter_map(|place| sim.index.get(*place));
        let awake = awake.filter(|entry| !entry.is_ghost).map(|entry| (entry.body, 1));
        let players =
            sim.players.avatars().filter_map(|id| Some((sim.body(id)?, WEIGHT_OF_PLAYER)));
        for (body, weight) in awake.chain(players).filter(|_| sim.config.berth.charter.is_none()) {
            *cells.entry(CellKey::containing(0, body.position.x, body.position.z)).or_default() +=
                weight;
        }
        let mut sectors: Vec<_> =
            cells.into_iter().map(|(cell, it)| (sim.border.chart().sector_of(cell), it)).collect();
        sectors.sort_unstable();
        // Neighbours on the curve are counted together, until they fit.
        let run = sectors.chunk_by(|a, b| a.0 == b.0).count().div_ceil(MAX_REPORTED_SECTORS).max(1);
        let sum = |run: &[(u64, u32)]| (run[0].0, run.iter().map(|(_, weight)| weight).sum());
        let sectors: Vec<_> = sectors.chunk_by(|a, b| a.0 == b.0).map(sum).collect();
        Load {
            sim: sim.border.me,
            players: self.books.cards.len() as u32,
            entities: sim.entity_count() as u32,
            ghosts: sim.ghost_count() as u32,
            handoffs: self.cluster.handoffs,
            sectors: sectors.chunks(run).map(sum).collect(),
            ..Load::default()
        }
    }
}
