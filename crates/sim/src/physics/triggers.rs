//! Triggers: volumes that are told when a tangible body comes into them or leaves.

use throng_wire::{EntityId, schema::BodyKind};

use crate::{Event, Sim, entities::Placed, index::Entry};

impl Sim {
    /// Whichever of a pair has moved looks for the other.
    pub(super) fn sense_triggers(&mut self) {
        let mut inside = Vec::new();
        for at in 0..self.index.awake.len() {
            let place = self.index.awake[at];
            let Some(entry) = self.index.get(place) else { continue };
            let meets = |(other_place, other): (u32, &Entry)| {
                (senses(entry, other) || senses(other, entry)).then_some(other_place)
            };
            inside.clear();
            match entry.kind {
                BodyKind::Trigger => inside.extend(self.index.near(entry).filter_map(meets)),
                _ => inside.extend(self.index.sensitive_near(entry).filter_map(meets)),
            }
            if inside.is_empty() && entry.touching.is_empty() {
                continue;
            }
            inside.sort_unstable();
            let lacking = |all: &[u32], known: &[u32]| -> Vec<u32> {
                all.iter().copied().filter(|it| known.binary_search(it).is_err()).collect()
            };
            let (left, came) =
                (lacking(&entry.touching, &inside), lacking(&inside, &entry.touching));
            for other in left {
                self.set_touching([place, other], false);
            }
            for other in came {
                self.set_touching([place, other], true);
            }
        }
    }

    pub(crate) fn part_from_triggers(&mut self, place: u32) {
        for other in self.index.get(place).map(|entry| entry.touching.clone()).unwrap_or_default() {
            self.set_touching([place, other], false);
        }
    }

    /// A trigger that comes from another sim goes on from what it has been told, whatever its ghost sensed.
    pub(crate) fn take_over_trigger(&mut self, trigger: EntityId, inside: &[EntityId]) {
        let place_of = |sim: &Sim, id| sim.entities.seen::<Placed>(id)?.entry;
        let own = place_of(self, trigger);
        let sensed = self.entry_of(trigger).map(|entry| entry.touching.clone()).unwrap_or_default();
        if let Some(own) = own {
            for other in &sensed {
                _ = self.link([own, *other], false);
            }
        }
        for &other in inside {
            match own.zip(place_of(self, other)) {
                Some(pair) => drop(self.link(pair.into(), true)),
                None if self.border.graves.contains_key(&other) => {
                    self.events.push_back(Event::Exited { trigger, other })
                }
                None => drop(self.border.touching.insert([trigger, other], self.tick)),
            }
        }
    }

    /// Gives the trigger of the two, and then the other.
    fn link(&mut self, [a, b]: [u32; 2], touches: bool) -> Option<(EntityId, EntityId)> {
        let mut update = |own: u32, other: u32| {
            let entry = self.index.get_mut(own)?;
            match entry.touching.binary_search(&other) {
                Err(at) if touches => entry.touching.insert(at, other),
                Ok(at) if !touches => drop(entry.touching.remove(at)),
                _ => {}
            }
            Some((entry.identity.id, entry.kind == BodyKind::Trigger))
        };
        match (update(a, b), update(b, a)) {
            (Some((a, true)), Some((b, _))) | (Some((b, _)), Some((a, _))) => Some((a, b)),
            _ => None,
        }
    }

    fn set_touching(&mut self, pair: [u32; 2], touches: bool) {
        let Some((trigger, other)) = self.link(pair, touches) else { return };
        let is_old = self.border.touching.remove(&[trigger, other]).is_some();
        if self.entities.ghosts.contains_key(&trigger) || (touches && is_old) {
            return;
        }
        self.events.push_back(match touches {
            true => Event::Entered { trigger, other },
            false => Event::Exited { trigger, other },
        });
    }
}

#[inline]
fn senses(trigger: &Entry, other: &Entry) -> bool {
    trigger.kind == BodyKind::Trigger
        && trigger.identity.phase.meets(other.identity.phase)
        && other.is_obstacle()
        && other.kind != BodyKind::Static
        && trigger.solid.as_ref().zip(other.solid.as_ref()).is_some_and(|(a, b)| a.overlaps(b))
}
