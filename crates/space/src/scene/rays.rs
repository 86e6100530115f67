//! What a ray strikes in a scene, and what is in sight.

use throng_wire::{EntityId, Vec3, content, look::Substance};

use super::{Scene, cell_of, is_new};
use crate::{
    Contact, Placement, Ray, Solid,
    squares::{self, Square},
};

const MAX_RAY_M: f64 = 4000.0;
/// A ray is never moved on by less, so it can miss a ridge that is thinner.
const SHORTEST_STRIDE_M: f64 = 0.5;
/// Something counts as in sight this far from a corner, so that it is known before it shows.
const PEEK_M: f64 = 1.5;

impl Scene {
    /// The first thing on a ray. It passes through the static entities that `spared` picks.
    pub fn strike(&self, ray: &Ray, spared: impl Fn(EntityId) -> bool) -> Option<Contact> {
        let (radius_m, mut ray, mut first, mut tried) = (ray.radius_m, *ray, None, Vec::new());
        // No ray costs more than one across the farthest view, whatever it is given.
        ray.length_m = ray.length_m.min(MAX_RAY_M);
        if !ray.is_sound() {
            return None;
        }
        for (square, ends_m) in squares::along(&ray).take_while(|_| !self.is_bare()) {
            let list = match self.by_square.get(&square) {
                Some(listing) if ray.radius_m > 0.0 => &listing.near[..],
                Some(listing) => &listing.blocking[..],
                None => &[],
            };
            let mut meet = |solid: &Solid| {
                if let Some(contact) = solid.strike(&ray)
                    && solid.substance == Substance::Solid
                    && self.phase.shows(solid.phase)
                    && !solid.entity.is_some_and(&spared)
                {
                    (ray.length_m, first) = (contact.distance_m, Some(contact));
                }
            };
            list.iter().map(|index| &self.solids[*index as usize]).for_each(&mut meet);
            if self.is_streamed() {
                let bounds = content::Bounds::of_square(square, squares::SIDE_M).grown(radius_m);
                self.streamed_in(square, bounds, &mut meet);
                for mesh in self.meshes_in(square) {
                    if let Some(contact) =
                        is_new(&mut tried, mesh).then(|| mesh.strike(&ray)).flatten()
                    {
                        (ray.length_m, first) = (contact.distance_m, Some(contact));
                    }
                }
            }
            if ray.length_m <= ends_m {
                break;
            }
        }
        self.strike_terrain(&ray).or(first)
    }

    /// Strides on by as much as the steepest ground allows, then closes in on the crossing.
    fn strike_terrain(&self, ray: &Ray) -> Option<Contact> {
        let clearance = |distance_m: f64| {
            let at = ray.at(distance_m);
            at.y - ray.radius_m - self.terrain.height_m(at.x, at.z)
        };
        let closing = self.terrain.steepest() * ray.direction.level_length() - ray.direction.y;
        let (mut above, mut below) = (0.0, 0.0);
        loop {
            let gap_m = clearance(below);
            if gap_m < 0.0 {
                break;
            }
            if closing <= 0.0 || below >= ray.length_m {
                return None;
            }
            above = below;
            below = (below + (gap_m / closing).max(SHORTEST_STRIDE_M)).min(ray.length_m);
        }
        for _halving in 0..16 {
            let middle = (above + below) / 2.0;
            *if clearance(middle) < 0.0 { &mut below } else { &mut above } = middle;
        }
        let [x, z] = self.terrain.slope(ray.at(above).x, ray.at(above).z);
        Some(Contact { distance_m: above, normal: Vec3::new(-x, 1.0, -z).unit(), entity: None })
    }

    /// Whether no terrain, scenery or zone lies between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.is_open(&Ray::between(from, to), &mut Blinds::default())
    }

    /// Whether something whose top is at `top` can be seen from `eye`, or could be after a step
    /// to one side. Only terrain, scenery and zones hide it.
    pub fn in_sight(&self, eye: Vec3, top: Vec3, blinds: &mut Blinds) -> bool {
        let side = Vec3::new(top.z - eye.z, 0.0, eye.x - top.x).unit() * PEEK_M;
        let (ray, above) = (Ray::between(eye, top), Vec3::new(0.0, PEEK_M / 2.0, 0.0));
        let is_open = |offset| self.is_open(&Ray { from: eye + offset, ..ray }, blinds);
        [Vec3::ZERO, side, -side, above].into_iter().any(is_open)
    }

    /// As [`Scene::strike`], but any hit will do, and most solids are dismissed by their bounds.
    fn is_open(&self, ray: &Ray, Blinds(blinds): &mut Blinds) -> bool {
        if !ray.is_sound() || ray.length_m > MAX_RAY_M {
            return false;
        }
        let (from, per_m) =
            (<[f64; 3]>::from(ray.from), <[f64; 3]>::from(ray.direction).map(f64::recip));
        let blind_among = |pieces: &[u32]| {
            for &index in pieces {
                if let Some(bounds) = self.scenery_bounds.get(index as usize)
                    && bounds.meets(&from, &per_m, ray.length_m)
                    && (bounds.is_filled || self.solids[index as usize].strike(ray).is_some())
                {
                    return Some(index);
                }
            }
            None
        };
        if blind_among(blinds).is_some() {
            return false;
        }
        let mut tried = Vec::new();
        for (square, _) in squares::along(ray) {
            if !self.layers.is_empty() && self.zones_block(square, ray, &mut tried) {
                return false;
            }
            if let Some(blind) =
                self.by_square.get(&square).and_then(|it| blind_among(&it.blocking))
            {
                *blinds = [blind, blinds[0], blinds[1], blinds[2]];
                return false;
            }
        }
        self.strike_terrain(ray).is_none()
    }

    fn zones_block<'a>(
        &'a self,
        square: Square,
        ray: &Ray,
        tried: &mut Vec<&'a Placement>,
    ) -> bool {
        let mut solids = self.layers_in(cell_of(square)).flat_map(|it| it.solids_in(square));
        solids.any(|solid| solid.substance == Substance::Solid && solid.strike(ray).is_some())
            || self.meshes_in(square).any(|mesh| is_new(tried, mesh) && mesh.strike(ray).is_some())
    }
}

/// The pieces that last blocked an eye's sight. A near wall hides much, so they are tried first.
#[derive(Clone, Copy, Debug)]
pub struct Blinds([u32; 4]);

impl Default for Blinds {
    fn default() -> Blinds {
        Blinds([u32::MAX; 4])
    }
}
