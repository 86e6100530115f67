//! Avatars push each other aside. Clients do not predict it, so it is gentle.

use throng_space::Vec3;
use throng_wire::{schema::BodyKind, state::Support};

use crate::{Sim, index::Entry};

/// In a crush, each looks at no more neighbours than this.
const MAX_NEIGHBOURS: usize = 48;
/// Of its radius in a tick, which is within what a motor can be nudged.
const MAX_PUSH: f64 = 0.8;
/// Two that overlap by less are left alone, so that they can come to rest.
const TOUCHING_M: f64 = 0.01;

/// A cylinder that bumps. The wider of two gives way less, and a parked vehicle not at all.
#[derive(Clone, Copy)]
struct Bumper {
    at: Vec3,
    radius_m: f64,
    height_m: f64,
    weight: f64,
}

impl Sim {
    pub(super) fn bump_avatars(&mut self) {
        let mut pushes = Vec::new();
        for entry in self.index.awake.iter().filter_map(|place| self.index.get(*place)) {
            // Walkers keep clear of others by themselves.
            let is_walker = entry.kind == BodyKind::Walker;
            let Some(own) = (!is_walker).then(|| self.bumper(entry)).flatten() else { continue };
            let mut push = Vec3::ZERO;
            for (_, neighbour) in self.index.near(entry).take(MAX_NEIGHBOURS) {
                let Some(other) = self.bumper(neighbour).filter(|_| {
                    neighbour.entity != entry.entity
                        && neighbour.identity.phase.meets(entry.identity.phase)
                }) else {
                    continue;
                };
                let first = if entry.identity.id < neighbour.identity.id { 1.0 } else { -1.0 };
                let Some(apart) = separation(own, other, first) else { continue };
                let share = other.weight / (own.weight + other.weight);
                push = push + apart * share;
                // One that is awake finds this pair for itself.
                if neighbour.stirred != entry.stirred && neighbour.kind == BodyKind::Avatar {
                    pushes.push((neighbour.identity.id, apart * (share - 1.0)));
                }
            }
            if push != Vec3::ZERO && entry.kind == BodyKind::Avatar {
                pushes.push((entry.identity.id, push));
            }
        }
        for (id, push) in pushes {
            let (Ok(entity), Some(body)) = (self.entities.find(id), self.body(id)) else {
                continue;
            };
            self.look_as(Some(id));
            let most_m = MAX_PUSH * self.motor.hull(&body).radius_m;
            self.entities
                .place(entity, self.motor.nudge(&body, push.unit() * push.length().min(most_m)));
        }
    }

    #[inline]
    fn bumper(&self, entry: &Entry) -> Option<Bumper> {
        let bumps = self.traits[entry.identity.prefab.index()].bumps;
        let solid =
            entry.solid.as_ref().filter(|_| bumps && entry.body.gait.support != Support::Parent)?;
        let (radius_m, weight) = match entry.kind {
            BodyKind::Avatar => (self.motor.hull(&entry.body).radius_m, None),
            BodyKind::Walker => (solid.half_x, None),
            BodyKind::Vehicle => ((solid.half_x + solid.half_z) / 2.0, Some(1e9)),
            _ => return None,
        };
        let weight = weight.unwrap_or(radius_m * radius_m * radius_m);
        Some(Bumper { at: entry.body.position, radius_m, height_m: solid.height, weight })
    }
}

/// How `own` would have to move to be clear. Two on one spot part along x, each to its `side`.
#[inline]
fn separation(own: Bumper, other: Bumper, side: f64) -> Option<Vec3> {
    let offset = Vec3 { y: 0.0, ..own.at - other.at };
    let depth_m = own.radius_m + other.radius_m - offset.length();
    let is_level = own.at.y < other.at.y + other.height_m && other.at.y < own.at.y + own.height_m;
    let way = || if offset == Vec3::ZERO { Vec3::new(side, 0.0, 0.0) } else { offset.unit() };
    (depth_m > TOUCHING_M && is_level).then(|| way() * depth_m)
}
