//! What a player does with its bag, and with the container that it has open.

use serde::Serialize;
use throng_wire::{
    EntityId,
    catalogue::Usage,
    saved::{Holder, Stack},
};

use super::{goods, loot};
use crate::{
    Sim,
    entities::Named,
    game::{
        Access, Field, Game, MessageId,
        actions::RANGE_SLACK_M,
        services::{Asked, Served, Service, Setback, count, stack},
        views::ViewKind,
    },
};

pub const OPEN_RANGE_M: f64 = 4.0;

pub const SERVICES: &[Service] = &[
    Service::new("items.open", 20, || vec![("container", Field::entity())], open),
    Service::new("items.close", 20, Vec::new, close),
    Service::new(
        "items.take",
        20,
        || vec![stack(), count()],
        |game, sim, it| shift(game, sim, it, true),
    )
    .durable(),
    Service::new(
        "items.put",
        20,
        || vec![stack(), count()],
        |game, sim, it| shift(game, sim, it, false),
    )
    .durable(),
    Service::new("items.split", 20, || vec![stack(), count()], split).durable(),
    Service::new("items.merge", 20, || vec![stack()], merge).durable(),
    Service::new("items.drop", 20, || vec![stack(), count()], drop).durable(),
    Service::new("items.use", 20, || vec![stack()], use_item).durable(),
    Service::new("items.repair", 20, || vec![stack()], repair).durable(),
];

fn open(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let container = asked.entity("container")?;
    game.meet(sim, asked.avatar, container)?;
    game.check_access(sim, asked.avatar, container)?;
    let inventory = sim
        .prefab_of(container)
        .and_then(|it| game.rules.blueprints[it.index()].inventory.as_ref());
    let table =
        inventory.and_then(|it| it.loot.clone()).filter(|_| !game.holding(container).filled);
    if let Some(table) = table {
        if game.books.journal.trouble.is_some() {
            return Err(Setback::Unsaved);
        }
        let mut deal = game.begin_deal(sim, "loot", &[container])?;
        deal.own().filled = true;
        // A crash gives no second roll.
        let mut rng = fastrand::Rng::with_seed(
            sim.config.seed ^ container.0.wrapping_mul(0x9e37_79b9_7f4a_7c15),
        );
        for stack in loot::roll(&game.rules.catalogue, &table, &mut rng) {
            deal.give(stack, Holder::NOBODY, container);
        }
        game.settle(sim, deal);
    }
    game.show_container(sim, asked.avatar, Some(container));
    Ok(())
}

fn close(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    game.show_container(sim, asked.avatar, None);
    Ok(())
}

fn shift(game: &mut Game, sim: &mut Sim, asked: &Asked, takes: bool) -> Served {
    let container = game.books.items.opened_by(asked.avatar).ok_or("you have no container open")?;
    game.check_access(sim, asked.avatar, container)?;
    let mut deal =
        game.begin_deal(sim, if takes { "take" } else { "put" }, &[asked.avatar, container])?;
    let (from, to) = (usize::from(takes), usize::from(!takes));
    let stack =
        goods::take(&mut deal.sides[from].holding, asked.number("stack"), asked.number("count"))?;
    deal.put(&stack, deal.holder(from), to)?;
    game.settle(sim, deal);
    Ok(())
}

fn split(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let mut deal = game.begin_deal(sim, "split", &[asked.avatar])?;
    let mut stack = goods::take(deal.own(), asked.number("stack"), asked.number("count"))?;
    if deal.own().stacks.len() >= deal.sides[0].room.slots {
        return Err("you have no free slot".into());
    }
    stack.id = goods::next_id(deal.own());
    deal.own().stacks.push(stack);
    game.settle(sim, deal);
    Ok(())
}

fn merge(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let mut deal = game.begin_deal(sim, "merge", &[asked.avatar])?;
    let stack = goods::find(deal.own(), asked.number("stack"))?.clone();
    let (most, mut poured) = (goods::most_in_a_slot(&deal.catalogue, &stack), 0);
    for like in deal.own().stacks.iter_mut().filter(|it| it.id != stack.id && it.is_like(&stack)) {
        let more = most.saturating_sub(like.count).min(stack.count - poured);
        (like.count, poured) = (like.count + more, poured + more);
    }
    goods::take(deal.own(), stack.id, poured).map_err(|_| "no stack like it has room")?;
    game.settle(sim, deal);
    Ok(())
}

fn drop(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let mut deal = game.begin_deal(sim, "drop", &[asked.avatar])?;
    let stack = goods::take(deal.own(), asked.number("stack"), asked.number("count"))?;
    deal.drop(stack);
    game.settle(sim, deal);
    Ok(())
}

fn use_item(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let mut deal = game.begin_deal(sim, "use", &[asked.avatar])?;
    let stack = goods::find(deal.own(), asked.number("stack"))?.clone();
    match deal
        .catalogue
        .items
        .get(&stack.item)
        .and_then(|kind| kind.usage)
        .ok_or("that has no use")?
    {
        _ if stack.durability == Some(0) => return Err("that is worn out".into()),
        Usage::Consume => {
            let used = goods::take(deal.own(), stack.id, 1)?;
            deal.consume(&used);
        }
        Usage::Wear => deal.wear(stack.id, 1)?,
        _ => {}
    }
    game.settle(sim, deal);
    game.notify_when_saved(
        sim,
        asked.avatar,
        MessageId::USED,
        vec![stack.item.into(), i32::from(stack.quality).into()],
    );
    Ok(())
}

fn repair(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let (mut deal, catalogue) =
        (game.begin_deal(sim, "repair", &[asked.avatar])?, game.rules.catalogue.clone());
    let id = goods::find(deal.own(), asked.number("stack"))?.id;
    let at = deal.own().stacks.iter().position(|stack| stack.id == id).unwrap_or_default();
    // It is taken out meanwhile, or it could be its own spare part.
    let mut stack = deal.own().stacks.remove(at);
    let needs = catalogue.items.get(&stack.item).and_then(|kind| kind.repair.as_ref());
    let needs: Vec<_> = needs
        .ok_or("that cannot be repaired")?
        .iter()
        .map(|(role, n)| (role.as_str(), *n))
        .collect();
    if stack.durability == stack.max_durability {
        return Err("that is as good as new".into());
    }
    let chosen = goods::choose(&catalogue, deal.own(), &needs, &[])?.concat();
    stack.durability = stack.max_durability;
    deal.own().stacks.insert(at, stack);
    for part in &deal.take(&chosen)? {
        deal.consume(part);
    }
    game.settle(sim, deal);
    Ok(())
}

#[derive(Serialize)]
pub struct InventoryView<'a> {
    entity: EntityId,
    slots: usize,
    bulk: f64,
    max_bulk: Option<f64>,
    entry: i64,
    stacks: &'a [Stack],
    jobs: Vec<JobView<'a>>,
}

#[derive(Serialize)]
struct JobView<'a> {
    id: u32,
    recipe: &'a str,
    seconds: f64,
    remaining_s: f64,
}

impl Game {
    fn check_access(
        &self,
        sim: &Sim,
        avatar: EntityId,
        container: EntityId,
    ) -> Result<(), &'static str> {
        let (Some(Named(identity)), true) =
            (sim.entities.get(container), self.residents.is_thing(container))
        else {
            return Err("that is no container");
        };
        let inventory = self.rules.blueprints[identity.prefab.index()].inventory.as_ref();
        let access = inventory.ok_or("that is no container")?.access.unwrap_or_default();
        let is_spilt = Some(identity.prefab) == self.rules.pile && identity.owner.is_some();
        match if is_spilt { Access::Owner } else { access } {
            _ if sim.gap_m(avatar, container) > OPEN_RANGE_M + RANGE_SLACK_M => {
                Err("that is too far away")
            }
            _ if !sim.may_see(avatar, container) => Err("you cannot see that"),
            Access::Everyone => Ok(()),
            Access::Owner if identity.owner == Some(avatar) => Ok(()),
            _ => Err("that is not yours to open"),
        }
    }

    pub(in crate::game) fn show_container(
        &mut self,
        sim: &Sim,
        avatar: EntityId,
        container: Option<EntityId>,
    ) {
        let items = &mut self.books.items;
        items.opened.remove(&avatar).map(|old| items.watchers.remove(&(old, avatar)));
        items.opened.extend(container.map(|container| (avatar, container)));
        items.watchers.extend(container.map(|container| (container, avatar)));
        self.views.outdate(sim, avatar, ViewKind::Container);
    }

    pub(in crate::game) fn end_dealings(&mut self, sim: &Sim, avatar: EntityId) {
        self.cancel_trades(sim, avatar);
        self.show_container(sim, avatar, None);
    }

    /// Closes the containers and the trades that players have walked away from.
    pub(in crate::game) fn review_dealings(&mut self, sim: &Sim) {
        let opened = self.books.items.opened.iter();
        let left = opened
            .filter(|(avatar, container)| self.check_access(sim, **avatar, **container).is_err());
        for avatar in left.map(|(avatar, _)| *avatar).collect::<Vec<_>>() {
            self.show_container(sim, avatar, None);
        }
        self.review_trades(sim);
    }

    pub(in crate::game) fn inventory_view(
        &self,
        sim: &Sim,
        entity: EntityId,
    ) -> Option<InventoryView<'_>> {
        let (room, holding) = (self.rules.room_of(sim, entity)?, self.holding(entity));
        let jobs = holding.jobs.iter().map(|job| {
            let remaining_s = (job.done_ms - self.books.now_ms).max(0) as f64 / 1000.0;
            JobView { id: job.id, recipe: &job.recipe, seconds: job.seconds, remaining_s }
        });
        Some(InventoryView {
            entity,
            slots: room.slots,
            bulk: (goods::bulk(&self.rules.catalogue, holding) * 1000.0).round() / 1000.0,
            max_bulk: room.bulk,
            entry: holding.entry,
            stacks: &holding.stacks,
            jobs: jobs.collect(),
        })
    }
}
