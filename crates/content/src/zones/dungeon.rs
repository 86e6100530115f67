//! A zone's `[[dungeon]]`: walls, a floor, lights and entities, all from a seed.

use throng_sim::game::Placing;
use throng_space::{Terrain, Vec3};
use throng_wire::{
    content::{Bounds, Light},
    look::{Form, Piece, Substance, Surface},
};

use super::file::{FLOOR_M, Reader};
use crate::{
    Pipeline, Problem,
    dungeons::{Cell, Dungeon, Recipe, Side, Style},
    entry::{self, COUNTS, Entry},
};

const ROOF_M: f64 = 0.4;
/// No piece is longer, so that each has a stand-in of its own and few squares.
const LONGEST_M: f64 = 250.0;

/// Where its cells lie.
struct Site {
    corner: Vec3,
    anchor: [f64; 2],
    cell_m: f64,
    line: u32,
}

impl Site {
    /// A bounded world's terrain is not levelled, so it must leave the floor clear as it is.
    fn check(&self, entry: &Entry, dungeon: &Dungeon, terrain: &Terrain) -> Result<(), Problem> {
        let ([width, depth], floor_m) = (
            dungeon.size_cells(),
            terrain.height_m(self.anchor[0], self.anchor[1]) + self.corner.y,
        );
        let edges = Bounds([
            terrain.min_m()[0],
            terrain.min_m()[1],
            terrain.max_m()[0],
            terrain.max_m()[1],
        ]);
        for at in (0..width * depth).map(|it| self.middle(Cell { x: it % width, z: it / width })) {
            let (cause, help) = match terrain.height_m(at.x, at.z) - floor_m {
                _ if edges.distance_m([at.x, at.z]) > 0.0 => {
                    ("runs off the world's edge", "move it, or make it smaller")
                }
                over_m if over_m > 0.0 => (
                    "has hills that rise through its floor",
                    "under [terrain] in world.toml write `endless = true` or `height_m = 0`, or raise it with `at = [x, y, z]`",
                ),
                _ => continue,
            };
            return Err(entry
                .problem(format!("this dungeon {cause}, at {:.0}, {:.0}", at.x, at.z))
                .with_help(help));
        }
        Ok(())
    }

    fn middle(&self, Cell { x, z }: Cell) -> Vec3 {
        self.corner + Vec3::new(f64::from(x) + 0.5, 0.0, f64::from(z) + 0.5) * self.cell_m
    }
}

impl Reader<'_> {
    pub(super) fn dungeon(
        &mut self,
        entry: &mut Entry,
        pipeline: &Pipeline,
    ) -> Result<(), Problem> {
        let text = |text: &str| Ok(text.trim().to_owned());
        let mut prefab = |key| entry.get(key, |it| it.parsed(text));
        let [door, key, start, goal] =
            [prefab("door")?, prefab("key")?, prefab("start")?, prefab("goal")?];
        let number = entry.get("number", |it| it.parsed(field))?;
        let mut dwellers = Vec::new();
        entry.each("spots", |it| {
            let (prefab, count) = (
                it.need("prefab", |it| it.parsed(text))?,
                it.need("count", |it| it.whole(COUNTS))?,
            );
            dwellers.push((prefab, count));
            Ok(())
        })?;
        let size = entry.get("size", |it| it.pair(7.0..=255.0))?.unwrap_or([31.0; 2]);
        let recipe = Recipe {
            style: entry.get("style", |it| it.parsed(entry::choice))?.unwrap_or(Style::Rooms),
            seed: entry.get("seed", |it| it.whole(0..=u64::MAX))?.unwrap_or(1),
            size_cells: size.map(|cells| cells as u32),
            keys: entry.get("keys", |it| it.whole(0..=8u32))?.unwrap_or(0),
            spots: dwellers.iter().fold(0u32, |sum, (_, count)| sum.saturating_add(*count)),
            entrance: entry.flag("entrance", true)?,
        };
        let dungeon =
            Dungeon::generate(&recipe).map_err(|error| entry.problem(error.to_string()))?;
        if recipe.keys > 0 && (door.is_none() || key.is_none() || number.is_none()) {
            return Err(entry
                .problem("a dungeon with `keys` needs `door`, `key` and `number`".into())
                .with_help(
                    "name the two prefabs, and the field that pairs \
                     them, as in `number = \"Lock.number\"`",
                ));
        }
        let site =
            self.build_dungeon(entry, &recipe, &dungeon, pipeline.settings.motor.height_m)?;
        pipeline.bounded.as_ref().map_or(Ok(()), |terrain| site.check(entry, &dungeon, terrain))?;
        let mut place = |prefab: &Option<String>, name: String, cell, yaw, lock: Option<usize>| {
            let fields = number
                .clone()
                .zip(lock)
                .map(|((component, field), lock)| (component, field, lock.into()));
            self.entities.extend(prefab.clone().map(|prefab| Placing {
                prefab,
                is_optional: false,
                name: Some(format!("{} {name}", recipe.seed)),
                at: site.middle(cell),
                anchor: site.anchor,
                yaw,
                fields: fields.into_iter().collect(),
                line: site.line,
            }));
        };
        place(&start, "start".into(), dungeon.start, 0.0, None);
        place(&goal, "goal".into(), dungeon.goal, 0.0, None);
        for (lock, it) in (1..).zip(&dungeon.doors) {
            place(&door, format!("door {lock}"), it.cell, yaw_of(it.onward), Some(lock));
            place(&key, format!("key {lock}"), it.key, 0.0, Some(lock));
        }
        // Each prefab is spread evenly from the start to the far end.
        let spread = |(prefab, count): (String, u32)| {
            (0..count).map(move |it| ((f64::from(it) + 0.5) / f64::from(count), prefab.clone()))
        };
        let mut dwellers: Vec<_> = dwellers.into_iter().flat_map(spread).collect();
        dwellers.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (at, (spot, (_, prefab))) in dungeon.spots.iter().zip(dwellers).enumerate() {
            place(&Some(prefab), format!("spot {at}"), spot.cell, at as f64 * 2.4, None);
        }
        Ok(())
    }

    /// Its `at` is the middle of its entrance's outer side, and it runs from there towards +z.
    fn build_dungeon(
        &mut self,
        entry: &mut Entry,
        recipe: &Recipe,
        dungeon: &Dungeon,
        headroom_m: f64,
    ) -> Result<Site, Problem> {
        let ((at, own), cell_m) = (self.at(entry)?, entry.real("cell_m", 1.5..=16.0, 2.5)?);
        let (wall_m, has_roof) =
            (entry.real("wall_m", 0.5..=64.0, 3.5)?, entry.flag("roof", false)?);
        if has_roof && wall_m <= headroom_m {
            return Err(entry.problem(format!("nobody could stand under a roof at {wall_m} m")));
        }
        let surface =
            entry.get("surface", |it| it.parsed(entry::choice))?.unwrap_or(Surface::Brick);
        let colour = entry.get("colour", |it| it.parsed(entry::colour))?;
        let torches = entry.get("lights", |it| it.parsed(entry::colour))?;
        let size_m = recipe.size_cells.map(|cells| f64::from(cells) * cell_m);
        if size_m[0].max(size_m[1]) > LONGEST_M {
            let cause = format!(
                "this dungeon would be {} m by {}, and the limit is {LONGEST_M}",
                size_m[0], size_m[1]
            );
            return Err(entry.problem(cause).with_help("make `size` or `cell_m` smaller"));
        }
        let west = Vec3::new((f64::from(recipe.entrance_cell().x) + 0.5) * cell_m, 0.0, 0.0);
        let corner = (at - west).raised(FLOOR_M);
        let middle = corner + Vec3::new(size_m[0], 0.0, size_m[1]) * 0.5;
        let anchor = self.lay_slab(
            entry,
            middle,
            size_m,
            Some(own).filter(|own| *own != [at.x, at.z] || at.y != 0.0),
        )?;
        let site = Site { corner, anchor, cell_m, line: self.line(entry.offset) };
        let piece = |at, size| {
            let mut piece = Piece::new(Form::Box, at, size);
            (piece.surface, piece.colour) = (surface, colour.clone());
            piece
        };
        for wall in &dungeon.walls {
            let [width_m, depth_m] = wall.size_cells.map(|cells| f64::from(cells) * cell_m);
            let at =
                site.middle(wall.corner) + Vec3::new(width_m - cell_m, 0.0, depth_m - cell_m) * 0.5;
            self.add_piece(
                entry,
                piece(at.raised(-FLOOR_M), Vec3::new(width_m, wall_m + FLOOR_M, depth_m)),
                anchor,
            )?;
        }
        if has_roof {
            self.add_piece(
                entry,
                piece(middle.raised(wall_m), Vec3::new(size_m[0], ROOF_M, size_m[1])),
                anchor,
            )?;
        }
        for (light, colour) in dungeon.lights.iter().filter_map(|it| Some((it, torches.clone()?))) {
            let (sin, cos) = yaw_of(light.wall).sin_cos();
            let out = |from_wall_m: f64| {
                (site.middle(light.cell) + Vec3::new(sin, 0.0, cos) * (cell_m / 2.0 - from_wall_m))
                    .raised(0.6 * wall_m)
            };
            let mut flame = Piece::new(Form::Ball, out(0.15), Vec3::new(0.25, 0.25, 0.25));
            (flame.kind, flame.surface, flame.colour) =
                (Substance::Decor, Surface::Glow, Some(colour.clone()));
            self.add_piece(entry, flame, anchor)?;
            self.add_light(
                entry,
                Light { at: out(0.6), colour, range_m: 4.0 * cell_m, intensity: 1.0 },
                anchor,
            )?;
        }
        Ok(site)
    }
}

fn yaw_of(side: Side) -> f64 {
    let [x, z] = side.offset();
    f64::from(x).atan2(z.into())
}

fn field(text: &str) -> Result<(String, String), String> {
    let (component, field) = text.trim().split_once('.').ok_or("write it as `Component.field`")?;
    Ok((component.into(), field.into()))
}
