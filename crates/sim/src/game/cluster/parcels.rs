//! Parcels: all that the game has of some entities, on its way to their next sim.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use throng_space::Body;
use throng_wire::{
    EntityId,
    chart::{OPEN_WORLD, SimId},
    packed,
    saved::Holding,
};

use super::{
    Word,
    departures::{Meeting, Party},
    relay::{Outbox, Posted},
};
use crate::{
    Sim,
    border::{Grave, Heading, Traveller},
    components::Values,
    game::{
        Game, MessageId, TimerId,
        company::Card,
        items::Dealings,
        post::Letter,
        saving::{Counts, SavedComponents, entities_in},
        services::Errand,
        views::ViewKind,
    },
    physics::Bond,
};

#[derive(Serialize, Deserialize)]
pub struct Parcel {
    /// The sender's commit that has their last rows.
    commit: u64,
    /// They come from another instance.
    is_voyage: bool,
    counts: Counts,
    members: Vec<Member>,
    bonds: Vec<Bond>,
    dealings: Dealings,
    /// What they name that has despawned, each with whether that is final.
    graves: Vec<(EntityId, bool)>,
}

#[derive(Serialize, Deserialize)]
struct Member {
    traveller: Traveller,
    is_on_probation: bool,
    timers: Vec<(TimerId, u64)>,
    is_unborn: bool,
    letters: Vec<Posted>,
    /// Its saved letters that are in memory.
    serials: Vec<i64>,
    outboxes: Vec<(EntityId, Outbox)>,
    /// If it is saved, the parts of its row that are not declared now.
    #[serde(with = "packed::as_json")]
    spare: Option<SavedComponents>,
    #[serde(with = "packed::as_json")]
    holding: Option<Holding>,
    card: Option<Card>,
    views: Vec<ViewKind>,
    errands: Vec<Errand>,
    meetings: Vec<Meeting>,
    voyage: Option<(u32, u64)>,
    /// The store may have letters or mail for it that it has not been told of.
    is_owed: bool,
    /// When a player was last near it, if a spawner made it.
    regarded: Option<u64>,
}

impl Game {
    /// Hands off what was chosen on this tick. It comes after [`Sim::publish`].
    pub fn send_off(&mut self, sim: &mut Sim) {
        let chosen = std::mem::take(&mut self.cluster.departures.chosen);
        let leaving: BTreeSet<_> =
            chosen.values().flat_map(|party| &party.members).map(|(id, _)| *id).collect();
        if leaving.is_empty() {
            return;
        }
        let mut letters = BTreeMap::<_, Vec<_>>::new();
        for posted in
            self.post.take_for(&leaving).into_iter().chain(self.letters.take_held_for(&leaving))
        {
            letters.entry(posted.0.to).or_default().push(posted);
        }
        for (to, Party { members, commit }) in chosen {
            let ids: BTreeSet<_> = members.iter().map(|(id, _)| *id).collect();
            let is_voyage = sim
                .border
                .chart()
                .berth(to.number)
                .is_some_and(|it| it.instance() != sim.border.instance);
            let bonds = ids
                .iter()
                .flat_map(|id| sim.physics.bonds(*id).into_iter().filter(|it| it.own == *id))
                .collect();
            let (graves, dealings) =
                (graves_named_by(sim, &ids), self.books.items.take_dealings(&ids));
            let pack = |(id, is_on_probation)| {
                let letters = letters.remove(&id).unwrap_or_default();
                sim.note_handoff(id, to);
                if is_voyage {
                    sim.note(id, "instance_leave", None);
                }
                self.pack(sim, id, (to, is_voyage), is_on_probation, letters)
            };
            let members: Vec<_> = members.into_iter().filter_map(pack).collect();
            self.cluster.handoffs += members.len() as u64;
            self.cluster.departures.note_sent(to, self.ticks);
            let parcel = Parcel {
                commit,
                is_voyage,
                counts: self.books.counts,
                members,
                bonds,
                dealings,
                graves,
            };
            sim.say(to, Word::Parcel(parcel.into()));
        }
    }

    fn pack(
        &mut self,
        sim: &mut Sim,
        id: EntityId,
        (to, is_voyage): (SimId, bool),
        is_on_probation: bool,
        letters: Vec<Posted>,
    ) -> Option<Member> {
        let timers = self.rules.timers_of(sim.prefab_of(id)?).iter();
        let timers: Vec<_> =
            timers.filter_map(|timer| Some((*timer, self.timers.due(id, *timer)?))).collect();
        for (timer, _) in &timers {
            self.timers.set(id, *timer, None);
        }
        self.watchdog.forget(id);
        // These are numbers of this sim's commits, and probation waits for the last of them.
        sim.players
            .requests_of(id)
            .into_iter()
            .flat_map(|it| &mut it.answers)
            .for_each(|answer| answer.commit = 0);
        let departures = &mut self.cluster.departures;
        let meetings =
            departures.meetings.extract_if(.., |(me, _)| *me == id).map(|(_, it)| it).collect();
        let (card, voyage) = (self.books.cards.remove(&id), departures.voyages.remove(&id));
        let errands = if card.is_some() { self.take_errands(id) } else { Vec::new() };
        Some(Member {
            is_on_probation,
            timers,
            is_unborn: self.unborn.remove(&id),
            letters,
            serials: self.letters.forget(id),
            outboxes: self.cluster.relay.take_outboxes(id),
            spare: self.residents.remove(id).map(|resident| resident.spare),
            holding: self.books.items.give_away(id),
            card,
            views: self.views.take(id),
            errands,
            meetings,
            voyage,
            regarded: self.herds.release(id),
            is_owed: self.cluster.recovery.owed.remove(&id) | self.books.stale_mail.remove(&id),
            traveller: sim.pack(id, to, is_voyage)?,
        })
    }

    pub(super) fn unpack(&mut self, sim: &mut Sim, heading: Heading, parcel: Parcel) {
        sim.say(heading.from, Word::Accepted);
        self.books.counts.follow(&parcel.counts);
        for (id, is_final) in
            parcel.graves.into_iter().filter(|(id, _)| sim.entities.any(*id).is_none())
        {
            sim.border.graves.entry(id).or_insert(Grave { since: heading.tick, is_final });
        }
        for member in parcel.members {
            let id = member.traveller.id();
            self.cluster
                .probation
                .extend(member.is_on_probation.then_some((id, (heading.from, parcel.commit))));
            self.unpack_member(sim, heading, member, parcel.is_voyage);
            self.check_zone(id);
        }
        for bond in &parcel.bonds {
            sim.bind(bond);
        }
        self.books.items.put_dealings(parcel.dealings);
    }

    fn unpack_member(&mut self, sim: &mut Sim, heading: Heading, member: Member, is_voyage: bool) {
        let (id, departures) = (member.traveller.id(), &mut self.cluster.departures);
        sim.unpack(member.traveller, heading.tick);
        departures.dwelling.insert(id, self.ticks + sim.ticks_per_s());
        departures.meetings.extend(member.meetings.into_iter().map(|meeting| (id, meeting)));
        departures.voyages.extend(member.voyage.map(|voyage| (id, voyage)));
        sim.border.astray.insert(id);
        for (timer, due) in member.timers {
            self.timers.set(id, timer, Some(due));
        }
        self.unborn.extend(member.is_unborn.then_some(id));
        for serial in member.serials {
            _ = self.letters.note_in_memory(id, serial);
        }
        self.cluster.relay.put_outboxes(id, member.outboxes);
        self.errands.extend(member.errands);
        if let Some(spare) = member.spare {
            self.residents.add(sim, id, self.ticks);
            self.residents
                .get_mut(id)
                .into_iter()
                .zip([spare])
                .for_each(|(it, spare)| it.spare = spare);
        }
        if let Some(holding) = member.holding {
            self.books.items.take_over(id, holding);
        }
        if let Some(card) = member.card {
            self.books.cards.insert(id, Card { mail_commit: 0, ..card });
            self.views.put(sim, id, member.views);
            if is_voyage {
                self.land(sim, id);
            }
        }
        for (letter, due) in member.letters {
            self.post.send(letter, due);
        }
        if let Some(tick) = member.regarded {
            self.herds.note(id, tick);
        }
        if member.is_owed || heading.roll < sim.border.chart().roll {
            self.cluster.recovery.owed.insert(id);
            self.report_presence(sim, id);
        }
    }

    /// For an avatar that has come from another instance.
    pub(super) fn land(&mut self, sim: &mut Sim, id: EntityId) {
        let card = self.books.cards.get_mut(&id).filter(|_| sim.border.instance == OPEN_WORLD);
        if let Some((home, body)) = card.and_then(|card| card.home.take()).zip(sim.body(id)) {
            let _ = sim.teleport(
                id,
                Body { position: home.position, velocity: Default::default(), ..body },
            );
        }
        sim.note(id, "instance_enter", None);
        self.post.send(Letter::from_engine(id, MessageId::ARRIVED, Vec::new()), None);
        self.report_presence(sim, id);
    }

    pub(super) fn end_probation(&mut self, sim: &mut Sim, giver: SimId, commit: u64) {
        let is_saved = |_: &EntityId, it: &mut (SimId, u64)| it.0 == giver && it.1 <= commit;
        let ids: BTreeSet<_> =
            self.cluster.probation.extract_if(is_saved).map(|(id, _)| id).collect();
        self.books.journal.forget(&ids);
        ids.into_iter().filter(|id| sim.owns(*id)).for_each(|id| self.books.items.schedule(id));
    }

    /// What came from a sim that has fallen, before it could say that it had saved that, is lost with it.
    pub(super) fn drop_orphans(&mut self, sim: &mut Sim) -> bool {
        let is_orphan = |_: &EntityId, (giver, _): &mut (SimId, u64)| {
            sim.border.chart().has_fallen(giver.number)
        };
        let orphans: BTreeMap<_, _> = self.cluster.probation.extract_if(is_orphan).collect();
        let ids = orphans.keys().copied().collect();
        self.books.items.take_dealings(&ids);
        // The store has those that last.
        self.post.take_for(&ids);
        for (&id, &(giver, _)) in &orphans {
            sim.pack_session(id, giver);
            sim.events.retain(|event| *event != crate::Event::Left { avatar: id });
            self.books.cards.remove(&id);
            self.books.items.give_away(id);
            self.residents.remove(id);
            self.letters.forget(id);
            self.views.take(id);
            self.take_errands(id);
            self.cluster.relay.take_outboxes(id);
            self.remove_entity(sim, id, false);
        }
        !orphans.is_empty()
    }
}

fn graves_named_by(sim: &Sim, ids: &BTreeSet<EntityId>) -> Vec<(EntityId, bool)> {
    let mut named = Vec::new();
    let components =
        ids.iter().filter_map(|id| sim.entities.get::<Values>(*id)).flat_map(|it| &it.current);
    let values =
        components.flat_map(|(_, values)| values).filter(|value| value.may_name_entities());
    values.for_each(|value| entities_in(&mut value.clone(), &mut named));
    named.into_iter().filter_map(|id| Some((id, sim.border.graves.get(&id)?.is_final))).collect()
}
