//! What a handler does with the land, its objects, and zones.

use throng_space::{MAX_HEIGHT_M, Tiles, Vec3, tile::Pixel, yaw};
use throng_wire::{EntityId, content::Bounds};

use super::{Effect, Turn, queries::point};
use crate::game::{Fault, fault::within, streaming::Edit};

const MAX_BRUSH_M: f64 = 64.0;
/// Each sample that changes is a record in the store.
const WORK_PER_SAMPLE: f64 = 12.0;

/// A round brush. It has its whole effect in the middle, and less and less over the last `falloff_m` to its rim.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Brush {
    pub radius_m: f64,
    pub falloff_m: f64,
}

impl Brush {
    /// It falls off over half its radius.
    pub fn new(radius_m: f64) -> Brush {
        Brush { radius_m, falloff_m: radius_m / 2.0 }
    }

    pub fn falloff_m(self, falloff_m: f64) -> Brush {
        Brush { falloff_m, ..self }
    }
}

/// A tree, a rock or the like, which is part of a tile and no entity.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LandObject {
    pub kind: String,
    pub at: Vec3,
    pub yaw: f64,
}

impl LandObject {
    /// Those within a radius, nearest first.
    #[doc(hidden)]
    pub fn near(
        tiles: &Tiles,
        at: Vec3,
        radius_m: f64,
        kind: Option<&str>,
    ) -> Result<Vec<LandObject>, Fault> {
        kind.map(|name| kind_named(tiles, name)).transpose()?;
        let found = tiles.objects_near(at, radius_m, kind).into_iter();
        Ok(found
            .map(|(kind, it)| LandObject {
                kind: kind.into(),
                at: it.at,
                yaw: yaw::to_radians(it.pixel.yaw()),
            })
            .collect())
    }
}

fn kind_named(tiles: &Tiles, name: &str) -> Result<u16, Fault> {
    let kinds = &tiles.info().objects;
    let found = kinds.iter().find(|(_, kind)| kind.name == name).map(|(number, _)| *number);
    found.ok_or_else(|| {
        Fault::unknown(
            format!("the land has no object `{name}`"),
            name,
            kinds.values().map(|it| it.name.as_str()),
        )
    })
}

impl<'a> Turn<'a> {
    /// Raises the ground, or with less than zero lowers it.
    pub fn raise(&mut self, at: Vec3, brush: Brush, by_m: f64) -> Result<(), Fault> {
        self.check_brush(at, brush)?;
        self.request(Effect::Edit(Edit::Raise(
            at,
            brush,
            within("raise_m", by_m, -MAX_HEIGHT_M..=MAX_HEIGHT_M)?,
        )))
    }

    /// Brings the ground to a height.
    pub fn level(&mut self, at: Vec3, brush: Brush, height_m: f64) -> Result<(), Fault> {
        self.check_brush(at, brush)?;
        self.request(Effect::Edit(Edit::Level(
            at,
            brush,
            within("level_m", height_m, -MAX_HEIGHT_M..=MAX_HEIGHT_M)?,
        )))
    }

    pub fn paint(&mut self, at: Vec3, brush: Brush, texture: &str) -> Result<(), Fault> {
        let names = self.check_brush(at, brush)?.info().textures.iter().map(|it| it.name.as_str());
        let found = names.clone().position(|name| name == texture);
        let index = found.ok_or_else(|| {
            Fault::unknown(format!("the land has no texture `{texture}`"), texture, names)
        })?;
        self.request(Effect::Edit(Edit::Paint(at, brush, index)))
    }

    /// Puts an object in the pixel that a point is in, in the place of any that is there.
    pub fn add_object(&mut self, kind: &str, at: Vec3, yaw: f64) -> Result<(), Fault> {
        let tiles = self.land_at(at)?;
        let ((tile, index), yaw) = (tiles.object_cell(at.x, at.z), within("yaw", yaw, -1e9..=1e9)?);
        self.request(Effect::Edit(Edit::Object(
            tile,
            index,
            Pixel::upright(kind_named(tiles, kind)?, yaw),
        )))
    }

    /// Of one kind, or of all.
    pub fn remove_objects(
        &mut self,
        at: Vec3,
        radius_m: f64,
        kind: Option<&str>,
    ) -> Result<(), Fault> {
        let tiles = self.loaded_land(at, radius_m, 0.25)?;
        kind.map(|name| kind_named(tiles, name)).transpose()?;
        let mut found = tiles.objects_near(at, radius_m, kind).into_iter();
        found.try_for_each(|(_, it)| {
            self.request(Effect::Edit(Edit::Object(it.tile, it.index, Pixel::default())))
        })
    }

    /// The objects within a radius, nearest first. There are none where no player is near.
    pub fn objects(
        &self,
        at: Vec3,
        radius_m: f64,
        kind: Option<&str>,
    ) -> Result<Vec<LandObject>, Fault> {
        let (tiles, radius_m) = (
            self.land_at(at)?,
            within("radius_m", radius_m, 0.0..=f64::INFINITY)?.min(self.sim.config.reach_m),
        );
        self.spend((radius_m / tiles.spacing_m()).powi(2) as u64)?;
        let found = LandObject::near(tiles, at, radius_m, kind)?;
        self.spend(10 * found.len() as u64).map(|()| found)
    }

    /// Loads a zone or a folder of them for everyone, or for an avatar's party. It is saved.
    pub fn load_zone(&mut self, name: &str, avatar: Option<EntityId>) -> Result<(), Fault> {
        self.switch(&[(name, true)], avatar)
    }

    pub fn unload_zone(&mut self, name: &str, avatar: Option<EntityId>) -> Result<(), Fault> {
        self.switch(&[(name, false)], avatar)
    }

    /// Players keep the one until they have been told of the other.
    pub fn swap_zones(
        &mut self,
        from: &str,
        to: &str,
        avatar: Option<EntityId>,
    ) -> Result<(), Fault> {
        self.switch(&[(from, false), (to, true)], avatar)
    }

    /// For everyone, or for an avatar within reach. A folder is loaded if all its zones are.
    pub fn is_zone_loaded(&self, name: &str, avatar: Option<EntityId>) -> Result<bool, Fault> {
        let phase = avatar.map(|id| self.entity(id).map(|_| self.sim.phase_of(id))).transpose()?;
        let (geography, own) =
            (&self.rules.geography, avatar.and_then(|id| self.books.cards.get(&id)));
        Ok(self.zones_named(name)?.into_iter().all(|index| {
            let (zone, for_all) = (&geography.zones[index], self.books.switches.is_on(index));
            match (own, phase) {
                (Some(card), _) if zone.phase != 0 => {
                    card.ties.zones.get(&*zone.name).copied().unwrap_or(for_all)
                }
                (_, Some(phase)) if zone.phase != 0 => phase.shows(zone.phase),
                _ => for_all,
            }
        }))
    }

    fn switch(&mut self, names: &[(&str, bool)], party: Option<EntityId>) -> Result<(), Fault> {
        let mut changes = Vec::new();
        for (name, on) in names {
            for zone in
                self.zones_named(name)?.into_iter().map(|it| &self.rules.geography.zones[it])
            {
                if party.is_some() && zone.phase == 0 {
                    return Err(Fault::new(format!(
                        "the zone `{}` is the same for everyone",
                        zone.name
                    ))
                    .with_help(format!("write `parties = true` at the top of {}", zone.file)));
                }
                changes.push((zone.name.to_string(), *on));
            }
        }
        self.spend(100 * changes.len() as u64)?;
        self.request(Effect::Switch(changes, party))
    }

    fn zones_named(&self, name: &str) -> Result<Vec<usize>, Fault> {
        let geography = &self.rules.geography;
        let found: Vec<_> = geography.zones_named(name).collect();
        match found.is_empty() {
            true => Err(Fault::unknown(
                format!("there is no zone `{name}`"),
                name,
                geography.zones.iter().map(|it| &*it.name),
            )),
            false => Ok(found),
        }
    }

    fn land_at(&self, at: Vec3) -> Result<&'a Tiles, Fault> {
        let tiles = self.sim.config.terrain.tiles().ok_or_else(|| {
            Fault::new("only endless land has objects and can be reshaped")
                .with_help("write `endless = true` under [terrain] in world.toml")
        })?;
        match (point(at)?, self.origin()) {
            (at, Some(origin)) if (at - origin).level_length() > self.sim.config.reach_m => {
                Err(Fault::new("that place is out of reach")
                    .with_help("a handler reaches `reach_m` from its entity"))
            }
            _ => Ok(tiles),
        }
    }

    fn loaded_land(
        &self,
        at: Vec3,
        radius_m: f64,
        work_per_sample: f64,
    ) -> Result<&'a Tiles, Fault> {
        let (tiles, radius_m) =
            (self.land_at(at)?, within("radius_m", radius_m, 0.0..=MAX_BRUSH_M)?);
        self.spend((work_per_sample * (2.0 * radius_m / tiles.spacing_m() + 1.0).powi(2)) as u64)?;
        match tiles.cover(Bounds::around(at.x, at.z, radius_m)) {
            true => Ok(tiles),
            false => Err(Fault::refusal("the land there is not loaded")),
        }
    }

    fn check_brush(&self, at: Vec3, brush: Brush) -> Result<&'a Tiles, Fault> {
        let tiles = self.loaded_land(at, brush.radius_m, WORK_PER_SAMPLE)?;
        within("falloff_m", brush.falloff_m, 0.0..=brush.radius_m).map(|_| tiles)
    }
}
