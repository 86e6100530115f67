//! What a handler does with items.

use throng_wire::{
    EntityId,
    saved::{Holder, Holding, Stack},
    schema::BodyKind,
};

use super::{Effect, Turn};
use crate::game::{
    Cue, DeclaredId, Fault, Given, Transaction,
    items::{Deal, MAX_SLOTS, Side, goods, loot},
    services::{Errand, MAX_ERRANDS, WORK_PER_SERVICE},
};

const MAX_TAG_BYTES: usize = 200;
const MAX_LINES: usize = 32;
const WORK_PER_DEAL: u64 = 150;
const WORK_PER_STACK: u64 = 4;

impl Turn<'_> {
    /// What its own entity holds, with what it has done so far.
    pub fn stacks(&self) -> Result<&[Stack], Fault> {
        let stacks = &self.holding()?.stacks;
        self.spend(WORK_PER_STACK * stacks.len() as u64).map(|()| &stacks[..])
    }

    /// How many of an item it holds, or of all that fill a role. What is worn out does not count.
    pub fn count(&self, item_or_role: &str) -> Result<u64, Fault> {
        self.check_role(item_or_role)?;
        let serving = self
            .stacks()?
            .iter()
            .filter(|it| goods::serves(&self.rules.catalogue, it, item_or_role));
        Ok(serving.map(|stack| u64::from(stack.count)).sum())
    }

    /// Changes items, with the rest of the handler. If its entity lacks something this fails with a
    /// refusal, unless it has a tag: then [`MessageId::SETTLED`](crate::game::MessageId::SETTLED) tells.
    pub fn transact(&mut self, transaction: Transaction) -> Result<(), Fault> {
        let to = self.check_transaction(&transaction)?;
        let journal = &self.books.journal;
        let is_answered = matches!(self.draft.call.cue, Some(Cue::Action(_)));
        let deal = match journal.is_overfull() || (is_answered && journal.trouble.is_some()) {
            true => Err(Fault::unsaved()),
            false => self.work_out(&transaction, to).map_err(Fault::refusal),
        };
        let failure = match (deal, &transaction.tag) {
            (Ok(deal), _) => {
                self.spend(
                    WORK_PER_DEAL
                        + WORK_PER_STACK
                            * deal
                                .sides
                                .iter()
                                .map(|it| it.holding.stacks.len() as u64)
                                .sum::<u64>(),
                )?;
                self.draft.effects.push(Effect::Deal(deal.into()));
                None
            }
            (Err(fault), None) => return Err(fault),
            (Err(fault), _) => Some(fault.cause().into()),
        };
        transaction.tag.map_or(Ok(()), |tag| self.request(Effect::Outcome(tag, failure)))
    }

    /// Has an avatar do one of the engine's own actions, such as `craft.start`, after this handler.
    pub fn perform(&mut self, action: &str, values: impl Given, tag: &str) -> Result<(), Fault> {
        self.require(&[BodyKind::Avatar], "only an avatar can `perform`")?;
        self.spend(WORK_PER_SERVICE)?;
        check_tag(tag)?;
        if self.errands + self.draft.effects.len() >= MAX_ERRANDS {
            return Err(Fault::limit(format!(
                "{MAX_ERRANDS} actions wait to be performed already"
            )));
        }
        let layout = &self.rules.actions[self.rules.engine_action(action)?.index()].fields;
        let fields = layout.shape.named(values.fill(layout)?);
        let errand = Errand {
            action: action.into(),
            fields,
            tag: tag.into(),
            avatar: self.me()?,
            tries: 0,
            began: 0,
        };
        self.request(Effect::Perform(errand.into()))
    }

    fn holding(&self) -> Result<&Holding, Fault> {
        let me = self.me()?;
        let drafted = self.draft.effects.iter().rev().find_map(|effect| match effect {
            Effect::Deal(deal) => deal.sides.first(),
            _ => None,
        });
        Ok(drafted.map_or_else(|| self.books.items.holding(me), |side| &side.holding))
    }

    fn check_role(&self, name: &str) -> Result<(), Fault> {
        let catalogue = &self.rules.catalogue;
        match catalogue.items.contains_key(name) || catalogue.fillers(name).next().is_some() {
            true => Ok(()),
            false => Err(Fault::unknown(
                format!("there is no item or role `{name}`"),
                name,
                catalogue.names(),
            )),
        }
    }

    /// Finds a script's mistakes, and gives who receives.
    fn check_transaction(&self, it: &Transaction) -> Result<EntityId, Fault> {
        let (catalogue, own) =
            (&self.rules.catalogue, [&it.consumed, &it.worn, &it.moved, &it.dropped]);
        let own = || own.iter().copied().flatten();
        if own().count() + it.created.len() > MAX_LINES {
            return Err(Fault::new(format!(
                "a transaction names at most {MAX_LINES} items and roles"
            )));
        }
        own().try_for_each(|(role, _)| self.check_role(role))?;
        it.loot.as_deref().map_or(Ok(()), |table| self.rules.check_loot(table))?;
        it.tag.as_deref().map_or(Ok(()), |tag| self.me().and_then(|_| check_tag(tag)))?;
        let mut slots = 0;
        for (item, count) in &it.created {
            let unknown = || {
                Fault::unknown(
                    format!("there is no item `{item}`"),
                    item,
                    catalogue.items.keys().map(String::as_str),
                )
            };
            slots += count.div_ceil(catalogue.items.get(item).ok_or_else(unknown)?.stack) as usize;
        }
        if slots > MAX_SLOTS {
            return Err(Fault::new(format!(
                "a transaction creates at most {MAX_SLOTS} slots' worth"
            )));
        }
        let to = it.to.map_or_else(|| self.me(), Ok)?;
        for id in own().next().map(|_| self.me()).transpose()?.into_iter().chain([to]) {
            let born =
                || self.draft.births().find(|birth| birth.id == id).map(|birth| birth.prefab);
            let Some(prefab) = self.sim.seen_prefab(id).or_else(born) else { continue };
            if self.rules.blueprints[prefab.index()].inventory.is_none() {
                return Err(Fault::new(format!(
                    "this {} holds no items",
                    self.rules.name_of(DeclaredId::Prefab(prefab))
                ))
                .with_help("give its prefab an `inventory`"));
            }
            let is_played = self.books.cards.contains_key(&id)
                || self.sim.border.ghost_players.contains(&id)
                || self.draft.call.joining == Some(id);
            if self.sim.traits[prefab.index()].body == BodyKind::Avatar && !is_played {
                return Err(Fault::new(
                    "an avatar with no player is not saved, so it holds no items",
                )
                .with_help("give it a prefab with another `body`"));
            }
        }
        Ok(to)
    }

    fn work_out(&mut self, it: &Transaction, to: EntityId) -> Result<Deal, String> {
        if !self.exists(to) {
            return Err("they are not in the world".into());
        }
        let (catalogue, me) = (&self.rules.catalogue, self.draft.me);
        let own = me.and_then(|id| {
            Some(Side {
                id,
                room: self.rules.room_of(self.sim, id)?,
                holding: self.holding().ok()?.clone(),
            })
        });
        let mut deal = self.rules.deal("script", own.into_iter().collect());
        let taken = [&it.consumed, &it.moved, &it.dropped]
            .into_iter()
            .flatten()
            .map(|(role, count)| (role.as_str(), *count));
        let needs: Vec<_> =
            taken.chain(it.worn.iter().map(|(role, _)| (role.as_str(), 1))).collect();
        if !needs.is_empty() {
            let mut chosen = goods::choose(catalogue, deal.own(), &needs, &[])?.into_iter();
            let mut take = |deal: &mut Deal, lines: usize| {
                deal.take(&chosen.by_ref().take(lines).flatten().collect::<Vec<_>>())
            };
            let (consumed, moved) =
                (take(&mut deal, it.consumed.len())?, take(&mut deal, it.moved.len())?);
            for stack in take(&mut deal, it.dropped.len())? {
                deal.drop(stack);
            }
            chosen
                .flatten()
                .zip(&it.worn)
                .try_for_each(|((id, _), (_, uses))| deal.wear(id, *uses))?;
            for stack in &consumed {
                deal.consume(stack);
            }
            for stack in moved {
                deal.give(stack, deal.holder(0), to);
            }
        }
        if it.move_all == Some(true) && !deal.sides.is_empty() {
            let all = std::mem::take(&mut deal.own().stacks);
            for stack in all {
                deal.give(stack, deal.holder(0), to);
            }
        }
        let created =
            it.created.iter().map(|(item, count)| goods::make(catalogue, item, *count, Vec::new()));
        let found =
            it.loot.iter().flat_map(|table| loot::roll(catalogue, table, &mut self.draft.rng));
        created.chain(found).for_each(|stack| deal.give(stack, Holder::NOBODY, to));
        Ok(deal)
    }
}

pub(super) fn check_tag(tag: &str) -> Result<(), Fault> {
    match tag.len() <= MAX_TAG_BYTES {
        true => Ok(()),
        false => Err(Fault::new(format!("a `tag` is at most {MAX_TAG_BYTES} bytes"))),
    }
}
