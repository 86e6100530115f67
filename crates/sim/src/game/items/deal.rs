//! A deal: one transaction, worked out on copies. If any step fails it is thrown away.

use std::sync::Arc;

use throng_wire::{
    EntityId,
    catalogue::Catalogue,
    saved::{Holder, Holding, Line, Stack},
};

use super::goods::{self, Room};

/// One entity's holding, as the deal leaves it.
#[derive(Clone)]
pub struct Side {
    pub id: EntityId,
    pub holding: Holding,
    pub room: Room,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// Into the receiver's holding, as far as it fits.
    Given,
    /// It did not fit, and lies on the ground for its receiver alone.
    Spilt,
    /// It lies on the ground for anyone.
    Dropped,
}

/// Items that go where there may be no room.
pub struct Delivery {
    pub from: Holder,
    pub to: EntityId,
    pub way: Way,
    pub stack: Stack,
}

pub struct Deal {
    pub what: &'static str,
    pub catalogue: Arc<Catalogue>,
    /// The first is that of whoever makes it.
    pub sides: Vec<Side>,
    pub lines: Vec<Line>,
    pub deliveries: Vec<Delivery>,
}

impl Deal {
    pub fn own(&mut self) -> &mut Holding {
        &mut self.sides[0].holding
    }

    pub fn holder(&self, side: usize) -> Holder {
        self.sides[side].id.into()
    }

    pub fn note(&mut self, stack: &Stack, from: Holder, to: Holder) {
        if stack.count > 0 && from != to {
            self.lines.push(Line { item: stack.item.clone(), count: stack.count, from, to });
        }
    }

    /// All of it, or it fails.
    pub fn put(&mut self, stack: &Stack, from: Holder, side: usize) -> Result<(), String> {
        let Side { id, holding, room } = &mut self.sides[side];
        if goods::add(&self.catalogue, holding, *room, stack) < stack.count {
            return Err(if side == 0 {
                "you have no room for that"
            } else {
                "there is no room for that"
            }
            .into());
        }
        let to = (*id).into();
        self.note(stack, from, to);
        Ok(())
    }

    pub fn give(&mut self, stack: Stack, from: Holder, to: EntityId) {
        // A side is written back whole, so what it is given has to be in it by then.
        let side = self.sides.iter_mut().find(|side| side.id == to);
        let fitted =
            side.map(|side| goods::add(&self.catalogue, &mut side.holding, side.room, &stack));
        self.note(&stack.times(fitted.unwrap_or(0)), from, to.into());
        let stack = stack.times(stack.count - fitted.unwrap_or(0));
        if stack.count > 0 {
            let way = if fitted.is_some() { Way::Spilt } else { Way::Given };
            self.deliveries.push(Delivery { from, to, way, stack });
        }
    }

    pub fn drop(&mut self, stack: Stack) {
        self.deliveries.push(Delivery {
            from: self.holder(0),
            to: self.sides[0].id,
            way: Way::Dropped,
            stack,
        });
    }

    pub fn consume(&mut self, stack: &Stack) {
        self.note(stack, self.holder(0), Holder::NOBODY);
    }

    /// Takes what was chosen for one role.
    pub fn take(&mut self, chosen: &[(u32, u32)]) -> Result<Vec<Stack>, String> {
        chosen.iter().map(|(id, count)| goods::take(self.own(), *id, *count)).collect()
    }

    /// What wears out and cannot be repaired is gone.
    pub fn wear(&mut self, id: u32, uses: u32) -> Result<(), String> {
        let stack = self.own().stacks.iter_mut().find(|stack| stack.id == id);
        let Some(stack) = stack.filter(|stack| stack.durability.is_some()) else { return Ok(()) };
        stack.durability = stack.durability.map(|left| left.saturating_sub(uses));
        let (item, count, is_worn_out) =
            (stack.item.clone(), stack.count, stack.durability == Some(0));
        if is_worn_out && self.catalogue.items.get(&item).is_some_and(|kind| kind.repair.is_none())
        {
            let worn = goods::take(self.own(), id, count)?;
            self.consume(&worn);
        }
        Ok(())
    }
}
