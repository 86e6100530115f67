//! Trades. Nothing moves until both have confirmed the same two offers, and then all moves at once.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use throng_wire::{EntityId, saved::Stack};

use super::goods;
use crate::{
    Sim,
    game::{
        Field, Game,
        services::{Asked, Served, Service, id, stacks},
        views::ViewKind,
    },
};

const RANGE_M: f64 = 10.0;
/// Someone may step back a little without ending it.
const BREAKING_RANGE_M: f64 = 14.0;

pub const SERVICES: &[Service] = &[
    Service::new("trade.ask", 5, || vec![("player", Field::entity())], ask).within(RANGE_M),
    Service::new("trade.offer", 20, || vec![stacks(16)], offer),
    Service::new("trade.confirm", 20, || vec![("version", id())], confirm).durable(),
    Service::new("trade.cancel", 20, Vec::new, cancel),
];

/// One player's half.
#[derive(Serialize, Deserialize)]
struct Half {
    with: EntityId,
    /// As they were when they were offered, so that none can be worn down or swapped afterwards.
    offer: Vec<Stack>,
    is_confirmed: bool,
    version: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Trades {
    open: BTreeMap<EntityId, Half>,
    /// Who was asked, and by whom.
    asked: BTreeSet<(EntityId, EntityId)>,
    /// The same, by who asks. Each asks one at a time.
    asking: BTreeMap<EntityId, EntityId>,
    /// No two states of any trade share one, so a late confirmation never fits a later offer.
    versions: u32,
}

impl Trades {
    pub fn pairs(&self) -> impl Iterator<Item = (EntityId, EntityId)> {
        self.open.iter().map(|(one, half)| (*one, half.with)).chain(self.asked.iter().copied())
    }

    pub fn split_off(&mut self, ids: &BTreeSet<EntityId>) -> Trades {
        Trades {
            open: self.open.extract_if(.., |one, _| ids.contains(one)).collect(),
            asked: self.asked.extract_if(.., |(_, asker)| ids.contains(asker)).collect(),
            asking: self.asking.extract_if(.., |asker, _| ids.contains(asker)).collect(),
            versions: self.versions,
        }
    }

    pub fn append(&mut self, other: Trades) {
        self.open.extend(other.open);
        self.asked.extend(other.asked);
        self.asking.extend(other.asking);
        self.versions = self.versions.max(other.versions);
    }

    fn askers(&self, of: EntityId) -> impl Iterator<Item = EntityId> {
        self.asked.range((of, EntityId(0))..=(of, EntityId(u64::MAX))).map(|(_, by)| *by)
    }
}

fn ask(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let (me, other) = (asked.avatar, asked.entity("player")?);
    game.meet(sim, me, other)?;
    game.check_present(sim, me, other)?;
    game.begin_deal(sim, "trade", &[me, other])?;
    let trades = &mut game.books.items.trades;
    match (trades.open.get(&me), trades.open.get(&other)) {
        (Some(half), _) if half.with == other => return Ok(()),
        (Some(_), _) => return Err("you are trading already".into()),
        (_, Some(_)) => return Err("they are trading already".into()),
        _ => {}
    }
    let is_mutual = trades.asking.get(&other) == Some(&me);
    game.withdraw_asking(sim, me);
    if is_mutual {
        game.withdraw_asking(sim, other);
        for (one, with) in [(me, other), (other, me)] {
            let half = Half { with, offer: Vec::new(), is_confirmed: false, version: 0 };
            game.books.items.trades.open.insert(one, half);
        }
        game.renew_trade(sim, me);
    } else {
        game.books.items.trades.asked.insert((other, me));
        game.books.items.trades.asking.insert(me, other);
        game.views.outdate(sim, other, ViewKind::Trade);
    }
    Ok(())
}

fn offer(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let mut holding = game.holding(asked.avatar).clone();
    let offer = asked
        .stacks()
        .map(|(id, count)| goods::take(&mut holding, id, count))
        .collect::<Result<_, _>>()?;
    game.books.items.trades.open.get_mut(&asked.avatar).ok_or("you are not trading")?.offer = offer;
    game.renew_trade(sim, asked.avatar);
    Ok(())
}

fn confirm(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let (open, me) = (&mut game.books.items.trades.open, asked.avatar);
    let mine = open.get_mut(&me).ok_or("you are not trading")?;
    if mine.version != asked.number("version") {
        return Err("the offers have changed".into());
    }
    mine.is_confirmed = true;
    let both = [me, mine.with];
    for id in &both {
        game.views.outdate(sim, *id, ViewKind::Trade);
    }
    if !open[&both[1]].is_confirmed {
        return Ok(());
    }
    let outcome = exchange(game, sim, both);
    match outcome {
        Ok(()) => game.end_trade(sim, me),
        Err(_) => game.renew_trade(sim, me),
    }
    Ok(outcome?)
}

fn exchange(game: &mut Game, sim: &mut Sim, both: [EntityId; 2]) -> Result<(), String> {
    let mut deal = game.begin_deal(sim, "trade", &both)?;
    let offers = both.map(|id| &game.books.items.trades.open[&id].offer);
    for (side, offer) in deal.sides.iter_mut().zip(offers) {
        for stack in offer {
            let taken = goods::take(&mut side.holding, stack.id, stack.count).ok();
            taken
                .filter(|taken| taken.is_like(stack))
                .ok_or("something that was offered has changed or gone")?;
        }
    }
    for (from, offer) in offers.into_iter().enumerate() {
        offer.iter().try_for_each(|stack| deal.put(stack, deal.holder(from), 1 - from))?;
    }
    game.settle(sim, deal);
    Ok(())
}

fn cancel(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    game.cancel_trades(sim, asked.avatar);
    Ok(())
}

impl Game {
    pub(super) fn cancel_trades(&mut self, sim: &Sim, avatar: EntityId) {
        self.end_trade(sim, avatar);
        self.withdraw_asking(sim, avatar);
        for asker in self.books.items.trades.askers(avatar).collect::<Vec<_>>() {
            self.withdraw_asking(sim, asker);
        }
    }

    fn withdraw_asking(&mut self, sim: &Sim, asker: EntityId) {
        if let Some(of) = self.books.items.trades.asking.remove(&asker) {
            self.books.items.trades.asked.remove(&(of, asker));
            self.views.outdate(sim, of, ViewKind::Trade);
        }
    }

    /// Clears both confirmations.
    fn renew_trade(&mut self, sim: &Sim, one: EntityId) {
        let trades = &mut self.books.items.trades;
        trades.versions = trades.versions.wrapping_add(1);
        for id in trades.open.get(&one).map(|half| [one, half.with]).into_iter().flatten() {
            trades
                .open
                .entry(id)
                .and_modify(|half| (half.is_confirmed, half.version) = (false, trades.versions));
            self.views.outdate(sim, id, ViewKind::Trade);
        }
    }

    fn end_trade(&mut self, sim: &Sim, one: EntityId) {
        if let Some(Half { with, .. }) = self.books.items.trades.open.remove(&one) {
            self.books.items.trades.open.remove(&with);
            for id in [one, with] {
                self.views.outdate(sim, id, ViewKind::Trade);
            }
        }
    }

    pub(super) fn review_trades(&mut self, sim: &Sim) {
        let is_off = |game: &Game, (one, other): (EntityId, EntityId)| {
            game.check_present(sim, one, other).is_err()
                || game.check_present(sim, other, one).is_err()
                || sim.gap_m(one, other) > BREAKING_RANGE_M
        };
        let Trades { open, asked, .. } = &self.books.items.trades;
        let open = open.iter().map(|(one, half)| (*one, half.with));
        let [open, asked] = [open.collect(), asked.clone()].map(|pairs: BTreeSet<_>| {
            pairs.into_iter().filter(|pair| is_off(self, *pair)).collect::<Vec<_>>()
        });
        for (one, _) in open {
            self.end_trade(sim, one);
        }
        for (_, asker) in asked {
            self.withdraw_asking(sim, asker);
        }
    }

    pub(in crate::game) fn trade_view(&self, avatar: EntityId) -> Json {
        let (trades, person) =
            (&self.books.items.trades, |id| Some(self.books.cards.get(&id)?.account.person()));
        let open = trades.open.get(&avatar).map(|mine| {
            let theirs = &trades.open[&mine.with];
            json!({
                "with": person(mine.with), "version": mine.version,
                "mine": mine.offer, "theirs": theirs.offer,
                "i_confirmed": mine.is_confirmed, "they_confirmed": theirs.is_confirmed,
            })
        });
        json!({
            "asked_by": trades.askers(avatar).filter_map(person).collect::<Vec<_>>(),
            "open": open,
        })
    }
}
