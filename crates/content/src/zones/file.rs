//! Reads one zone's file.

use std::ops::RangeInclusive;

use serde_json::Value as Json;
use throng_sim::game::{Placing, ZonePlan, spelling::suggestion};
use throng_space::{MAX_DISTANCE_M, MAX_HEIGHT_M, Vec3};
use throng_wire::{
    content::{Ambience, Bounds, Floor, Light, PlacedModel},
    look::{Form, Piece, Substance, Surface},
};
use toml::de::DeValue;

use super::Draft;
use crate::{
    FileKind, Land, Problem,
    entry::{self, Entry},
    land::Pad,
    pipeline::{Build, Library, MapFacts},
};

const MAX_FILE_MIB: u64 = 8;
const MAX_THINGS: usize = 20_000;
/// From its origin.
const PLACES_M: RangeInclusive<f64> = -2000.0..=2000.0;
const MAX_SIZE_M: f64 = 256.0;
/// Colliders are listed by the square, so this bounds what it costs to load a zone.
const MAX_COVERED_M2: f64 = 16e6;
/// A map's floor is this far over the ground, on a slab that goes this deep.
pub(super) const FLOOR_M: f64 = 0.125;
const SLAB_M: f64 = 8.0;

pub struct Zone {
    pub plan: ZonePlan,
    pub draft: Draft,
    pub pads: Vec<Pad>,
    pub is_for_parties: bool,
}

/// A zone in the making.
pub(super) struct Reader<'a> {
    text: &'a str,
    /// How far the text has been searched for lines, and the line there.
    counted: (usize, u32),
    origin: [f64; 2],
    draft: Draft,
    pub entities: Vec<Placing>,
    pads: Vec<Pad>,
    bounds: Option<Bounds>,
    things: usize,
    covered_m2: f64,
}

pub fn read(
    build: &mut Build,
    library: &mut Library,
    land: Option<&Land>,
    name: &str,
    file: &str,
) -> Result<Zone, Problem> {
    let (path, text) = build.text(file, MAX_FILE_MIB)?;
    entry::read_file(&path, &text, |entry| {
        let farthest_m = MAX_DISTANCE_M - 2.0 * PLACES_M.end();
        let origin =
            entry.get("origin", |it| it.pair(-farthest_m..=farthest_m))?.unwrap_or_default();
        let (is_loaded, stays) = (entry.flag("loaded", true)?, entry.flag("stays", false)?);
        let is_for_parties = entry.flag("parties", !is_loaded)?;
        let (draft, entities, pads, bounds, things, covered_m2) = Default::default();
        let mut zone = Reader {
            text: &text,
            counted: (0, 1),
            origin,
            draft,
            entities,
            pads,
            bounds,
            things,
            covered_m2,
        };
        entry.each("ground", |it| zone.ground(it, land))?;
        entry.each("piece", |it| zone.piece(it))?;
        entry.each("model", |it| zone.model(it, build, library))?;
        entry.each("entity", |it| zone.entity(it))?;
        entry.each("light", |it| zone.light(it))?;
        entry.each("sound", |it| zone.sound(it, build, library))?;
        entry.each("dungeon", |it| zone.dungeon(it, build.pipeline))?;
        entry.each("map", |it| {
            let name =
                it.need("file", |it| it.parsed(|path| build.find(path).map(String::from)))?;
            zone.map(it, &name, library.map(build, &name)?)
        })?;
        let plan = ZonePlan {
            name: name.into(),
            file: file.into(),
            version: Default::default(),
            bounds: zone.bounds.unwrap_or(Bounds::around(origin[0], origin[1], 0.0)),
            is_loaded,
            stays,
            phase: 0,
            has_stand_in: false,
            entities: zone.entities,
        };
        Ok(Zone { plan, draft: zone.draft, pads: zone.pads, is_for_parties })
    })
}

fn yaw(entry: &mut Entry) -> Result<f64, Problem> {
    Ok((entry.real("yaw_degrees", -3600.0..=3600.0, 0.0)?.to_radians() * 1e5).round() / 1e5)
}

impl Reader<'_> {
    /// A place, and the point whose ground its height is measured from.
    pub(super) fn at(&self, entry: &mut Entry) -> Result<(Vec3, [f64; 2]), Problem> {
        let ([x, z], numbers) = (
            self.origin,
            entry.get("at", |it| it.numbers(2..=3, PLACES_M, "`[x, z]` or `[x, y, z]`"))?,
        );
        Ok(match numbers.as_deref() {
            Some(&[east, y, south]) => (Vec3::new(x + east, y, z + south), self.origin),
            Some(&[east, south]) => (Vec3::new(x + east, 0.0, z + south), [x + east, z + south]),
            _ => (Vec3::new(x, 0.0, z), self.origin),
        })
    }

    /// Makes room for one more thing.
    fn include(&mut self, entry: &Entry, at: Vec3, radius_m: f64) -> Result<(), Problem> {
        let own = Bounds::around(at.x, at.z, radius_m);
        self.bounds = Some(self.bounds.map_or(own, |bounds| bounds.with(own)));
        (self.things, self.covered_m2) =
            (self.things + 1, self.covered_m2 + 4.0 * radius_m * radius_m);
        let cause = match self.things {
            ..=MAX_THINGS if self.covered_m2 <= MAX_COVERED_M2 => return Ok(()),
            ..=MAX_THINGS => {
                format!("the things of a zone cover at most {} km² in all", MAX_COVERED_M2 / 1e6)
            }
            _ => format!("a zone has at most {MAX_THINGS} things"),
        };
        Err(entry.problem(cause).with_help("split it into several zones"))
    }

    pub(super) fn line(&mut self, offset: usize) -> u32 {
        let (from, line) = if offset < self.counted.0 { (0, 1) } else { self.counted };
        self.counted = (
            offset,
            line + self.text.as_bytes()[from..offset].iter().filter(|it| **it == b'\n').count()
                as u32,
        );
        self.counted.1
    }

    fn ground(&mut self, entry: &mut Entry, land: Option<&Land>) -> Result<(), Problem> {
        let land = land.ok_or_else(|| {
            entry
                .problem("only endless land can be levelled".into())
                .with_help("write `endless = true` under [terrain] in world.toml")
        })?;
        let names = || land.info.textures.iter().map(|it| it.name.as_str());
        let texture = |name: &str| {
            let found = names().position(|known| Ok(known) == entry::name(name).as_deref());
            found.ok_or_else(|| {
                suggestion(name, names()).unwrap_or(format!(
                    "the textures are {}",
                    names().collect::<Vec<_>>().join(", ")
                ))
            })
        };
        let ((at, _), radius_m) =
            (self.at(entry)?, entry.need("radius_m", |it| it.real(0.5..=500.0))?);
        self.pads.push(Pad {
            at: [at.x, at.z],
            radius_m,
            falloff_m: entry.real("falloff_m", 0.0..=500.0, radius_m / 2.0)?,
            height_m: entry.get("height_m", |it| it.real(-MAX_HEIGHT_M..=MAX_HEIGHT_M))?,
            texture: entry.get("texture", |it| it.parsed(texture))?,
        });
        self.include(entry, at, radius_m)
    }

    fn piece(&mut self, entry: &mut Entry) -> Result<(), Problem> {
        let ((at, anchor), size) =
            (self.at(entry)?, entry.need("size", |it| it.triple(0.001..=MAX_SIZE_M))?);
        let mut piece = Piece::new(
            entry.get("shape", |it| it.parsed(entry::choice))?.unwrap_or_default(),
            at,
            size.into(),
        );
        piece.kind = entry.get("kind", |it| it.parsed(entry::choice))?.unwrap_or_default();
        piece.surface = entry.get("surface", |it| it.parsed(entry::choice))?.unwrap_or_default();
        (piece.yaw, piece.colour) =
            (yaw(entry)?, entry.get("colour", |it| it.parsed(entry::colour))?);
        if matches!(piece.shape, Form::Cone | Form::Ring) && piece.kind != Substance::Decor {
            return Err(entry
                .problem("nothing can collide with a cone or a ring".into())
                .with_help("add `kind = \"decor\"`"));
        }
        self.add_piece(entry, piece, anchor)
    }

    pub(super) fn add_piece(
        &mut self,
        entry: &Entry,
        piece: Piece,
        anchor: [f64; 2],
    ) -> Result<(), Problem> {
        self.include(entry, piece.at, piece.size.level_length() / 2.0)?;
        self.draft.document.pieces.push(piece);
        self.draft.anchors.pieces.push(anchor);
        Ok(())
    }

    fn model(
        &mut self,
        entry: &mut Entry,
        build: &Build,
        library: &Library,
    ) -> Result<(), Problem> {
        let (file, (at, anchor)) = (
            entry
                .need("file", |it| it.parsed(|path| library.find(build, FileKind::Model, path)))?,
            self.at(entry)?,
        );
        let model = PlacedModel {
            at,
            yaw: yaw(entry)?,
            scale: entry.real("scale", 0.0001..=10_000.0, 1.0)?,
            solid: entry.flag("solid", true)?,
            file,
        };
        let radius_m = library.models[&model.file].radius_m * model.scale;
        if radius_m > 2.0 * MAX_SIZE_M {
            let cause = format!(
                "this model would reach {radius_m:.0} m from its origin, and the limit is {}",
                2.0 * MAX_SIZE_M
            );
            return Err(entry
                .problem(cause)
                .with_help("if it was made in centimetres, write `scale = 0.01`"));
        }
        self.draft.document.models.push(model);
        self.draft.anchors.models.push(anchor);
        self.include(entry, at, radius_m)
    }

    fn entity(&mut self, entry: &mut Entry) -> Result<(), Problem> {
        let (text, (at, anchor)) = (|text: &str| Ok(text.trim().to_owned()), self.at(entry)?);
        let (prefab, name) =
            (entry.need("prefab", |it| it.parsed(text))?, entry.get("name", |it| it.parsed(text))?);
        let mut fields = Vec::new();
        if let Some(written) = entry.written("fields") {
            let wrong = || {
                let problem = entry.source.problem(
                    written.span().start,
                    "`fields` must have a table for each component".into(),
                );
                problem.with_help("write it like `fields = { Health = { points = 5 } }`")
            };
            for (component, values) in written.get_ref().as_table().ok_or_else(wrong)? {
                for (field, value) in values.get_ref().as_table().ok_or_else(wrong)? {
                    fields.push((
                        component.get_ref().to_string(),
                        field.get_ref().to_string(),
                        json(value.get_ref()),
                    ));
                }
            }
        }
        let (yaw, line) = (yaw(entry)?, self.line(entry.offset));
        self.entities.push(Placing {
            prefab,
            is_optional: false,
            name,
            at,
            anchor,
            yaw,
            fields,
            line,
        });
        self.include(entry, at, 2.0)
    }

    fn light(&mut self, entry: &mut Entry) -> Result<(), Problem> {
        let ((at, anchor), colour) = (
            self.at(entry)?,
            entry.get("colour", |it| it.parsed(entry::colour))?.unwrap_or("#ffd9a0".into()),
        );
        let (range_m, intensity) = (
            entry.real("range_m", 0.1..=MAX_SIZE_M, 12.0)?,
            entry.real("intensity", 0.0..=100.0, 1.0)?,
        );
        self.add_light(entry, Light { at, colour, range_m, intensity }, anchor)
    }

    pub(super) fn add_light(
        &mut self,
        entry: &Entry,
        light: Light,
        anchor: [f64; 2],
    ) -> Result<(), Problem> {
        self.include(entry, light.at, 0.0)?;
        self.draft.document.lights.push(light);
        self.draft.anchors.lights.push(anchor);
        Ok(())
    }

    fn sound(
        &mut self,
        entry: &mut Entry,
        build: &Build,
        library: &Library,
    ) -> Result<(), Problem> {
        let (file, (at, anchor)) = (
            entry
                .need("file", |it| it.parsed(|path| library.find(build, FileKind::Sound, path)))?,
            self.at(entry)?,
        );
        self.draft.document.sounds.push(Ambience {
            file,
            at,
            range_m: entry.real("range_m", 0.1..=MAX_SIZE_M, 30.0)?,
        });
        self.draft.anchors.sounds.push(anchor);
        self.include(entry, at, 0.0)
    }

    /// A floor whose top is at `middle`. Unless it is raised over some anchor, endless land is levelled
    /// for it. Gives the anchor for what stands on it.
    pub(super) fn lay_slab(
        &mut self,
        entry: &Entry,
        middle: Vec3,
        [width_m, depth_m]: [f64; 2],
        raised: Option<[f64; 2]>,
    ) -> Result<[f64; 2], Problem> {
        let (anchor, slab_m) = raised.map_or(([middle.x, middle.z], SLAB_M), |own| (own, 0.25));
        let mut slab = Piece::new(
            Form::Box,
            middle.raised(-slab_m - 0.01),
            Vec3::new(width_m, slab_m, depth_m),
        );
        slab.surface = Surface::Concrete;
        let radius_m = slab.size.level_length() / 2.0;
        let pad =
            Pad { at: anchor, radius_m, falloff_m: radius_m / 2.0, height_m: None, texture: None };
        self.pads.extend(raised.is_none().then_some(pad));
        self.add_piece(entry, slab, anchor).map(|()| anchor)
    }

    /// A floor on a slab, walls, and entities.
    fn map(&mut self, entry: &mut Entry, name: &str, map: MapFacts) -> Result<(), Problem> {
        let ((corner, own), cell_m, wall_m) = (
            self.at(entry)?,
            entry.real("cell_m", 0.05..=64.0, 1.0)?,
            entry.real("wall_m", 0.05..=MAX_SIZE_M, 2.5)?,
        );
        let (size_m @ [width_m, depth_m], corner) =
            (map.size.map(|cells| cells * cell_m), corner.raised(FLOOR_M));
        if width_m.max(depth_m) > 700.0 {
            return Err(entry
                .problem(format!(
                    "this map would be {width_m} m by {depth_m}, and the limit is 700"
                ))
                .with_help("make `cell_m` smaller"));
        }
        let place = |[x, z]: [f64; 2]| corner + Vec3::new(x * cell_m, 0.0, z * cell_m);
        let middle = place(map.size.map(|cells| cells / 2.0));
        let is_raised = own != [corner.x, corner.z] || corner.y != FLOOR_M;
        let anchor = self.lay_slab(entry, middle, size_m, is_raised.then_some(own))?;
        self.draft.document.floors.push(Floor { image: map.floor, at: corner, size_m });
        self.draft.anchors.floors.push(anchor);
        for mut wall in map.walls {
            (wall.at, wall.size) = (
                place([wall.at.x, wall.at.z]),
                Vec3::new(wall.size.x * cell_m, wall_m, wall.size.z * cell_m),
            );
            self.add_piece(entry, wall, anchor)?;
        }
        let line = self.line(entry.offset);
        for thing in map.things.into_iter().filter(|it| !it.class.is_empty()) {
            let field = |(name, value): (String, Json)| {
                name.split_once('.')
                    .map(|(component, field)| (component.into(), field.into(), value))
            };
            let (fields, name, at) = (
                thing.properties.into_iter().filter_map(field).collect(),
                Some(format!("{name}#{}", thing.id)),
                place(thing.at),
            );
            self.entities.push(Placing {
                prefab: thing.class,
                is_optional: true,
                name,
                at,
                anchor,
                yaw: thing.yaw,
                fields,
                line,
            });
            self.include(entry, at, 0.0)?;
        }
        Ok(())
    }
}

fn json(value: &DeValue) -> Json {
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Integer(number) => {
            i64::from_str_radix(number.as_str(), number.radix()).ok().into()
        }
        DeValue::Float(number) => number.as_str().parse::<f64>().ok().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Datetime(time) => time.to_string().into(),
        DeValue::Array(items) => items.iter().map(|item| json(item.get_ref())).collect(),
        DeValue::Table(pairs) => pairs
            .iter()
            .map(|(key, value)| (key.get_ref().to_string(), json(value.get_ref())))
            .collect(),
    }
}
