//! Decides what leaves for another sim, and with whom.
//!
//! Whatever is attached, joined, touching, trading or open to each other goes as one group. Two that
//! must deal with each other across a border are brought together first, so no deal ever spans two sims.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};
use throng_wire::{
    CellKey, EntityId,
    chart::{Chart, OPEN_WORLD, SimId},
    schema::{BodyKind, Schema},
};

use super::{Cargo, Sequel, Word};
use crate::{
    Event, Sim,
    border::Ghost,
    game::{Game, Joint, MessageId, runner::Call, saving::Waiting},
    id_map::IdMap,
};

/// An entity stays with its owner until it is this far into another's sector, so that it cannot flap.
const MARGIN_M: f64 = 6.0;
/// This far in, it goes however lately it came.
const FAR_M: f64 = 24.0;
/// How long it stays after arriving, and how long what it is busy with can hold it up.
const DWELL_S: u64 = 1;
const MEETING_S: u64 = 3;
const MOST_PER_TICK: usize = 2000;

/// What one entity is to do with another, once the same sim has both.
#[derive(Clone, Serialize, Deserialize)]
pub enum Deed {
    Drive,
    Join(Box<Joint>),
}

#[derive(Serialize, Deserialize)]
pub struct Meeting {
    other: EntityId,
    deed: Deed,
    since: u64,
}

/// Those that go to one sim at the end of this tick, each with whether that must wait for a commit.
#[derive(Default, Serialize, Deserialize)]
pub struct Party {
    pub members: Vec<(EntityId, bool)>,
    pub commit: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Departures {
    pub is_still: bool,
    pub chosen: BTreeMap<SimId, Party>,
    /// Each that wants to be where a ghost's owner is, on this tick.
    visits: BTreeMap<EntityId, EntityId>,
    pub meetings: Vec<(EntityId, Meeting)>,
    /// Avatars that are bound for an instance, each with that and since when.
    pub voyages: BTreeMap<EntityId, (u32, u64)>,
    /// Until which tick each stays for another, and stays because it has just come.
    pins: IdMap<u64>,
    pub dwelling: IdMap<u64>,
    /// Since when each has been too busy to go.
    overdue: IdMap<u64>,
    /// By sim, when each parcel that it has not accepted went.
    unaccepted: BTreeMap<SimId, VecDeque<u64>>,
}

impl Departures {
    pub fn pin(&mut self, id: EntityId, until: u64) {
        self.pins.insert(id, until);
    }

    pub fn book_voyage(&mut self, id: EntityId, instance: u32, tick: u64) {
        self.voyages.insert(id, (instance, tick));
    }

    pub fn note_sent(&mut self, to: SimId, tick: u64) {
        self.unaccepted.entry(to).or_default().push_back(tick);
    }

    pub fn note_accepted(&mut self, by: SimId) {
        self.unaccepted.get_mut(&by).map(VecDeque::pop_front);
    }

    pub fn are_accepted(&self) -> bool {
        self.unaccepted.values().all(VecDeque::is_empty)
    }

    pub fn forget_fallen(&mut self, chart: &Chart) {
        self.unaccepted.retain(|sim, _| !chart.has_fallen(sim.number));
    }

    pub fn is_leaving(&self, id: EntityId) -> bool {
        self.chosen.values().any(|party| party.members.iter().any(|(member, _)| *member == id))
    }
}

type Ties = BTreeMap<EntityId, Vec<EntityId>>;

impl Game {
    /// Has `me` go to wherever `other` is, unless that is here and may be written.
    pub(in crate::game) fn meet(
        &mut self,
        sim: &mut Sim,
        me: EntityId,
        other: EntityId,
    ) -> Result<(), Waiting> {
        if sim.entities.ghosts.contains_key(&other) {
            self.cluster.departures.visits.insert(me, other);
        } else if self.is_sure_of(other) {
            return Ok(());
        }
        self.dispatch(sim, vec![other], Cargo::Hold);
        Err(Waiting)
    }

    /// Does a deed now, or as soon as the two have met.
    pub(in crate::game) fn do_with(
        &mut self,
        sim: &mut Sim,
        me: EntityId,
        other: EntityId,
        deed: Deed,
    ) {
        self.try_meeting(sim, me, Meeting { other, deed, since: self.ticks });
    }

    pub(super) fn keep_meetings(&mut self, sim: &mut Sim) {
        for (me, meeting) in std::mem::take(&mut self.cluster.departures.meetings) {
            if sim.owns(me) {
                self.try_meeting(sim, me, meeting);
            }
        }
    }

    fn try_meeting(&mut self, sim: &mut Sim, me: EntityId, meeting: Meeting) {
        let other = meeting.other;
        if self.meet(sim, me, other).is_err()
            && self.ticks < meeting.since + MEETING_S * sim.ticks_per_s()
        {
            return self.cluster.departures.meetings.push((me, meeting));
        }
        match meeting.deed {
            Deed::Drive if sim.board(me, other) => {
                for to in [me, other] {
                    self.notify(sim, to, MessageId::BOARDED, vec![me.into(), other.into()]);
                }
            }
            Deed::Drive => self.notify(sim, me, MessageId::BOUNCED, vec!["drive".into()]),
            Deed::Join(joint) => sim.add_joint(me, Some(other), &joint),
        }
    }

    pub(super) fn choose_departures(&mut self, sim: &mut Sim) {
        let (departures, tick) = (&mut self.cluster.departures, self.ticks);
        departures.pins.retain(|_, until| tick < *until);
        departures.dwelling.retain(|_, until| tick < *until);
        departures.overdue.retain(|id, _| sim.owns(*id));
        // Of two bodies that collide, the younger goes to the older.
        let is_dynamic = |id| {
            sim.seen_prefab(id).is_some_and(|it| sim.traits[it.index()].body == BodyKind::Dynamic)
        };
        departures.visits.extend(
            sim.border
                .collisions
                .iter()
                .filter(|(own, other)| own > other && is_dynamic(*other))
                .copied(),
        );
        sim.border.collisions.clear();
        let visits = std::mem::take(&mut departures.visits);
        if departures.is_still {
            return;
        }
        let mut chosen = self.launch_voyages(sim);
        sim.border.astray.retain(|id| sim.entities.by_id.contains_key(id));
        let pairs = sim
            .entities
            .attachments
            .pairs()
            .filter(|(_, parent)| sim.entities.ghosts.contains_key(parent));
        let mut candidates: Vec<_> =
            visits.keys().copied().chain(pairs.map(|(child, _)| child)).collect();
        match sim.border.chart().is_restless && sim.border.instance == OPEN_WORLD {
            true => candidates.extend(sim.entities.ids()),
            false => candidates.extend(&sim.border.astray),
        }
        let ties = if candidates.is_empty() { Ties::new() } else { self.ties(sim) };
        let mut seen: BTreeSet<_> = chosen.iter().flat_map(|(_, group)| group.clone()).collect();
        let (restless, mut count) = (sim.border.chart().is_restless, 0);
        for id in candidates {
            if count >= MOST_PER_TICK && !restless {
                break;
            }
            let group = gather(sim, &ties, id, &mut seen);
            if let Some(to) =
                self.destination(sim, &group, &visits).filter(|to| self.can_reach(sim, *to))
            {
                count += group.len();
                chosen.push((to, group));
            }
        }
        for (to, group) in chosen {
            self.book(sim, to, group);
        }
    }

    fn ties(&self, sim: &Sim) -> Ties {
        let mut ties = Ties::new();
        for (a, b) in sim.entities.attachments.pairs().chain(self.books.items.ties()) {
            ties.entry(a).or_default().push(b);
            ties.entry(b).or_default().push(a);
        }
        ties
    }

    /// What is sent to a sim that has stopped answering is lost with it.
    fn can_reach(&self, sim: &Sim, to: SimId) -> bool {
        let oldest = self.cluster.departures.unaccepted.get(&to).and_then(VecDeque::front);
        to != sim.border.me
            && sim.border.chart().berth(to.number).is_some()
            && oldest.is_none_or(|sent| self.ticks <= sent + sim.ticks_per_s() / 4 + 1)
    }

    fn can_go(&self, sim: &Sim, id: EntityId) -> bool {
        let concerns = |event: &Event| match *event {
            Event::Left { avatar: it }
            | Event::Pressed { avatar: it, .. }
            | Event::Walked { entity: it, .. }
            | Event::Struck { entity: it, .. } => it == id,
            Event::Entered { trigger, .. } | Event::Exited { trigger, .. } => trigger == id,
        };
        self.is_sure_of(id)
            && !sim.events.iter().any(concerns)
            && !sim.players.came_or_went.contains(&id)
    }

    fn destination(
        &mut self,
        sim: &mut Sim,
        group: &[EntityId],
        visits: &BTreeMap<EntityId, EntityId>,
    ) -> Option<SimId> {
        if group.is_empty() || !group.iter().all(|id| self.can_go(sim, *id)) {
            return None;
        }
        let owner_of = |ghost: EntityId| Some(sim.entities.seen::<Ghost>(ghost)?.owner);
        let is_pinned = group.iter().any(|id| self.cluster.departures.pins.contains_key(id));
        if let Some((me, other)) = group.iter().find_map(|id| Some((*id, *visits.get(id)?))) {
            // Two that are each on the way to the other would only swap.
            let gives_way = !is_pinned || me > other || !sim.border.ghost_players.contains(&other);
            return owner_of(other).filter(|_| gives_way);
        }
        let parent =
            group.iter().find_map(|id| owner_of(sim.entities.attachments.parent_of(*id)?.0));
        let to = parent.or_else(|| self.rightful_owner(sim, group)).filter(|_| !is_pinned)?;
        let Some(&busy) = group.iter().find(|id| self.is_busy(sim, **id)) else { return Some(to) };
        let since = *self.cluster.departures.overdue.entry(busy).or_insert(self.ticks);
        (self.ticks >= since + DWELL_S * sim.ticks_per_s()).then_some(to)
    }

    /// It waits for something from the store, which another sim would have to ask for again.
    fn is_busy(&self, sim: &Sim, id: EntityId) -> bool {
        let action =
            sim.players.sessions.get(&id).and_then(|session| session.requests.waiting.front());
        action.is_some_and(|action| action.tries > 0)
            || self.books.stale_mail.contains(&id)
            || self.cluster.recovery.owed.contains(&id)
            || self.cluster.relay.is_verifying(id)
            || (sim.players.has(id) && self.errands.iter().any(|errand| errand.avatar == id))
    }

    fn rightful_owner(&self, sim: &mut Sim, group: &[EntityId]) -> Option<SimId> {
        // A group is where its oldest thing is, as that is the least likely to walk back.
        let anchor = *group.iter().min_by_key(|id| (sim.players.has(**id), **id))?;
        let (border, at) = (&sim.border, sim.body(anchor)?.position);
        if border.chart().is_restless && border.instance == OPEN_WORLD {
            let others = border
                .chart()
                .world_sims()
                .filter(|it| *it != border.me && !border.chart().is_draining(*it));
            let mut rng = fastrand::Rng::with_seed(anchor.0 ^ self.ticks.rotate_left(32));
            return rng.choice(others.collect::<Vec<_>>());
        }
        let keeper = |x: f64, z: f64| {
            border.atlas.keeper_of(CellKey::containing(border.instance, at.x + x, at.z + z))
        };
        let is_beyond = |m: f64| {
            [[-m, -m], [-m, m], [m, -m], [m, m]]
                .iter()
                .all(|[x, z]| keeper(*x, *z) != Some(border.me))
        };
        let is_new = group.iter().any(|id| self.cluster.departures.dwelling.contains_key(id));
        let (to, goes) = (keeper(0.0, 0.0), is_beyond(if is_new { FAR_M } else { MARGIN_M }));
        if to == Some(border.me) {
            sim.border.astray.remove(&anchor);
        }
        to.filter(|_| goes)
    }

    /// An avatar leaves its instance with nothing but what is attached to it and could be made again.
    fn launch_voyages(&mut self, sim: &mut Sim) -> Vec<(SimId, Vec<EntityId>)> {
        let mut chosen = Vec::new();
        for (id, (instance, since)) in std::mem::take(&mut self.cluster.departures.voyages) {
            let (Some(card), Some(body)) = (self.books.cards.get(&id), sim.body(id)) else {
                continue;
            };
            let home = card.home.unwrap_or(body);
            let to = sim.border.atlas.keeper_of(CellKey::containing(
                instance,
                home.position.x,
                home.position.z,
            ));
            let Some(to) = to.filter(|to| self.can_go(sim, id) && self.can_reach(sim, *to)) else {
                let is_due = instance != sim.border.instance
                    && self.ticks < since + MEETING_S * sim.ticks_per_s();
                self.cluster.departures.voyages.extend(is_due.then_some((id, (instance, since))));
                continue;
            };
            if instance == sim.border.instance {
                continue;
            }
            self.cue(sim, id, Call::of(MessageId::LEAVING.into(), Vec::new()));
            self.end_dealings(sim, id);
            sim.alight(id);
            let _ = sim.remove(id, Schema::ATTACHMENT);
            let children = sim
                .entities
                .attachments
                .pairs()
                .filter(|(child, parent)| *parent == id && sim.owns(*child));
            let (stay, go): (Vec<_>, Vec<_>) =
                children.map(|(child, _)| child).partition(|it| self.is_part_of_the_map(*it));
            for child in stay {
                _ = sim.remove(child, Schema::ATTACHMENT);
            }
            self.books.cards.entry(id).and_modify(|card| card.home = Some(home));
            chosen.push((to, [vec![id], go].concat()));
        }
        chosen
    }

    fn is_part_of_the_map(&self, id: EntityId) -> bool {
        self.is_held(id) || self.rules.placed.values().any(|birth| birth.id == id)
    }

    /// Writes all that this sim will ever write of a group.
    fn book(&mut self, sim: &mut Sim, to: SimId, group: Vec<EntityId>) {
        let mut lasts = false;
        for &id in &group {
            lasts |= self.is_held(id)
                || self.letters.has_any_for(id)
                || self.cluster.relay.has_saved_letters(id);
            self.cluster.departures.overdue.remove(&id);
            if self.is_held(id) {
                self.write_last_row(sim, id);
                self.books.items.write_last(&mut self.books.journal, id);
                self.pass_hold(sim, id, to);
            }
        }
        let party = self.cluster.departures.chosen.entry(to).or_default();
        party.members.extend(group.into_iter().map(|id| (id, lasts)));
        if lasts && party.commit == 0 {
            party.commit = self.books.journal.next_commit();
            let saved = Word::Saved(party.commit);
            self.after_commit(Sequel::Say(to, saved));
        }
    }
}

/// Those of its own that are tied to one, however loosely, unless they have been `seen`.
fn gather(sim: &Sim, ties: &Ties, first: EntityId, seen: &mut BTreeSet<EntityId>) -> Vec<EntityId> {
    let (mut group, mut waiting) = (Vec::new(), vec![first]);
    while let Some(id) = waiting.pop() {
        if sim.owns(id) && seen.insert(id) {
            group.push(id);
            waiting.extend(
                ties.get(&id).into_iter().flatten().copied().chain(sim.physics.tied_to(id)),
            );
        }
    }
    group
}
