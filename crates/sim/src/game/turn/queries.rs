//! Queries. They see the world as the last tick left it, and nothing beyond reach.

use throng_space::{Body, MAX_RADIUS_M, Ray, Solid, Vec3, squares::Block};
use throng_wire::{EntityId, look::Collider};

use super::Turn;
use crate::{
    entities::check,
    game::{
        Fault, Filter,
        fault::within,
        rules::{angle, check_collider},
    },
    index::Entry,
    sight::team_number,
};

/// What a ray struck.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Terrain and scenery have none.
    pub entity: Option<EntityId>,
    pub at: Vec3,
    pub normal: Vec3,
    pub distance_m: f64,
}

impl Turn<'_> {
    /// The entities within a radius, nearest first.
    pub fn nearby(&self, at: Vec3, radius_m: f64, filter: &Filter) -> Result<Vec<EntityId>, Fault> {
        let mut found = self.within(at, radius_m, filter)?;
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        Ok(found.into_iter().map(|(_, id)| id).collect())
    }

    pub fn nearest(
        &self,
        at: Vec3,
        radius_m: f64,
        filter: &Filter,
    ) -> Result<Option<EntityId>, Fault> {
        let found = self.within(at, radius_m, filter)?.into_iter();
        Ok(found.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|(_, id)| id))
    }

    /// The entities whose colliders overlap a shape whose base is at `at`, oldest first.
    pub fn overlapping(
        &self,
        shape: Collider,
        at: Vec3,
        yaw: f64,
        filter: &Filter,
    ) -> Result<Vec<EntityId>, Fault> {
        check_collider(shape)?;
        let solid = Solid::new(shape, point(at)?, angle(yaw)?);
        let overlaps = |entry: &Entry| {
            entry.solid.is_some_and(|other| other.overlaps(&solid)).then_some(entry.identity.id)
        };
        let mut found =
            self.search(Block::around(at.x, at.z, solid.extent_m()), filter, overlaps)?;
        found.sort_unstable();
        Ok(found)
    }

    /// The first thing on a line. The filter picks among entities; terrain and scenery always stop it.
    pub fn ray(&self, from: Vec3, to: Vec3, filter: &Filter) -> Result<Option<Hit>, Fault> {
        self.sweep(from, to, 0.0, filter)
    }

    /// As [`Turn::ray`], for a ball that follows the line.
    pub fn sweep(
        &self,
        from: Vec3,
        to: Vec3,
        radius_m: f64,
        filter: &Filter,
    ) -> Result<Option<Hit>, Fault> {
        let radius_m = within("radius_m", radius_m, 0.0..=MAX_RADIUS_M)?;
        let mut ray = Ray { radius_m, ..Ray::between(point(from)?, point(to)?) };
        ray.length_m = ray.length_m.min(self.sim.config.reach_m);
        self.spend(10 + ray.length_m as u64 / 4)?;
        let hit = |contact: throng_space::Contact| {
            let (entity, normal, distance_m) = (contact.entity, contact.normal, contact.distance_m);
            Hit { entity, at: ray.at(distance_m), normal, distance_m }
        };
        let (wanted, tried) = (self.sieve(filter), std::cell::Cell::new(0));
        let contact = self.sim.strike(&ray, |entry| {
            tried.set(tried.get() + 1);
            wanted(entry)
        });
        self.spend(tried.get()).map(|()| contact.map(hit))
    }

    /// Whether its avatar's player and another's may each see the other, and its own has not blocked that one.
    #[doc(hidden)]
    pub fn is_open_to(&self, other: EntityId) -> bool {
        self.draft.me.is_some_and(|me| {
            self.books.cards.get(&me).is_some_and(|card| !card.ties.blocks(other))
                && self.sim.may_see(me, other)
                && self.sim.may_see(other, me)
        })
    }

    fn within(
        &self,
        at: Vec3,
        radius_m: f64,
        filter: &Filter,
    ) -> Result<Vec<(f64, EntityId)>, Fault> {
        let (at, radius_m) = (point(at)?, within("radius_m", radius_m, 0.0..=f64::INFINITY)?);
        let radius_m = radius_m.min(self.sim.config.reach_m);
        self.search(Block::around(at.x, at.z, [radius_m; 2]), filter, |entry| {
            Some(((entry.body.position - at).length(), entry.identity.id))
                .filter(|(it, _)| *it <= radius_m)
        })
    }

    fn search<T>(
        &self,
        block: Block,
        filter: &Filter,
        pick: impl Fn(&Entry) -> Option<T>,
    ) -> Result<Vec<T>, Fault> {
        let sides = [0, 1].map(|axis| u64::from(block.first[axis].abs_diff(block.last[axis])) + 1);
        self.spend(sides[0] * sides[1] / 4)?;
        let (wanted, mut seen) = (self.sieve(filter), 0);
        let entries = self.sim.index.within(block).inspect(|_| seen += 1);
        let found =
            entries.filter_map(|(_, entry)| pick(entry).filter(|_| wanted(entry))).collect();
        self.spend(seen / 2).map(|()| found)
    }

    fn sieve(&self, filter: &Filter) -> impl Fn(&Entry) -> bool {
        let number = |team: &Option<String>| team.as_deref().map(team_number);
        let (team, not_team, origin) =
            (number(&filter.team), number(&filter.not_team), self.origin());
        let phase = self.draft.me.map(|me| self.sim.phase_of(me)).unwrap_or_default();
        move |entry| {
            let identity = &entry.identity;
            Some(identity.id) != self.draft.me
                && phase.meets(identity.phase)
                && team.is_none_or(|team| team == identity.team)
                && not_team.is_none_or(|team| team != identity.team)
                && filter.prefab.is_none_or(|base| self.rules.extends(identity.prefab, base))
                && filter.component.is_none_or(|it| self.sim.get_before(entry.entity, it).is_some())
                && self.reaches(origin, entry)
        }
    }
}

pub(in crate::game) fn point(position: Vec3) -> Result<Vec3, Fault> {
    Ok(check(Body { position, ..Body::default() })?.position)
}
