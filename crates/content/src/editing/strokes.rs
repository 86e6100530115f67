//! Strokes of the terrain editor, which become the files of painted tiles and of templates.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    path::Path,
};

use serde::{Deserialize, Serialize};
use throng_space::{
    MAX_DISTANCE_M, MAX_HEIGHT_M, Tile,
    tile::{Pixel, STEPS_PER_M, pure},
};

use super::Files;
use crate::{Land, Pipeline, Problem, Shape, land};

const MAX_TILES: usize = 36;

/// `web/studio/src/api/land.ts` says what its lists hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stroke {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<String>,
    pub verb: String,
    pub heights: Vec<i64>,
    pub blends: Vec<i64>,
    pub objects: Vec<i64>,
}

pub struct Applied {
    pub undo: Stroke,
    /// Objects that were no longer as the stroke found them.
    pub conflicts: u32,
    pub files: Files,
}

/// The tiles that a stroke has reached, each as it was and as it is.
struct Easel<'a> {
    tiles: BTreeMap<[i32; 2], [Tile; 2]>,
    load: &'a mut dyn FnMut([i32; 2]) -> Result<Tile, Problem>,
    land: &'a Land,
    is_template: bool,
}

fn wrong(cause: impl Into<String>) -> Problem {
    Problem::new(Path::new("land"), cause)
}

/// Each by its folder's name.
pub fn templates(
    pipeline: &Pipeline,
    land: &Land,
) -> Result<BTreeMap<String, (Shape, Tile)>, Problem> {
    let all = pipeline.building(|mut build| land::read_all(&mut build, "templates", &land.info))?;
    let unpacked = |(name, (shape, packed)): (String, (Option<Shape>, land::Packed))| {
        Some((name, (shape?, packed.unpack(land.info.samples.into())?)))
    };
    Ok(all.into_iter().filter_map(unpacked).collect())
}

/// A plain one, under a name that is free.
pub fn add_template(
    pipeline: &Pipeline,
    land: &Land,
    shape: Shape,
) -> Result<(String, Files), Problem> {
    let (known, stem) = (templates(pipeline, land)?, serde_json::json!(shape));
    let mut names = (1..).map(|number| format!("{}_{number}", stem.as_str().unwrap_or_default()));
    let name = names.find(|name| !known.contains_key(name)).unwrap_or_default();
    let files = files_of(&format!("land/templates/{name}"), &land.template(shape), Some(shape));
    Ok((name, files.collect()))
}

fn files_of(
    folder: &str,
    tile: &Tile,
    shape: Option<Shape>,
) -> impl Iterator<Item = (String, Vec<u8>)> + use<> {
    let files = land::tile_files(tile, shape).into_iter();
    files.map(|(name, bytes)| (format!("{folder}/{name}"), bytes)).collect::<Vec<_>>().into_iter()
}

impl Stroke {
    /// It is laid over the files as they are now. `stored` gives a tile as the store has it, or would make it.
    pub fn apply(
        &self,
        pipeline: &Pipeline,
        mut stored: impl FnMut(&Land, [i32; 2]) -> Result<Tile, Problem>,
    ) -> Result<Applied, Problem> {
        let content = pipeline.build()?;
        let land =
            content.land.as_deref().ok_or_else(|| wrong("only endless land can be edited"))?;
        let template = self.template.as_ref().map(|name| {
            let found = templates(pipeline, land)?.remove(name);
            found
                .map(|it| (name, it))
                .ok_or_else(|| wrong(format!("there is no template `{name}`")))
        });
        let template = template.transpose()?;
        let mut load = |at| match &template {
            Some((_, (_, tile))) => Ok(tile.clone()),
            None => stored(land, at).map(|tile| land.authored_over(at, &tile).unwrap_or(tile)),
        };
        let mut easel = Easel {
            tiles: BTreeMap::new(),
            load: &mut load,
            land,
            is_template: template.is_some(),
        };
        let mut undo = Stroke {
            template: self.template.clone(),
            verb: "undid a stroke on".into(),
            ..Stroke::default()
        };
        self.lay_ground(&mut easel, &mut undo)?;
        let conflicts = self.lay_objects(&mut easel, &mut undo)?;

        let (mut files, folders) = (Files::new(), tile_folders(pipeline)?);
        for (at @ [x, z], [_, tile]) in easel.tiles.iter().filter(|(_, [old, new])| old != new) {
            if !land::fits_a_picture(tile) {
                return Err(wrong(format!(
                    "the tile at {x}, {z} would span more heights than its picture holds"
                )));
            }
            files.extend(match &template {
                Some((name, (shape, _))) => {
                    files_of(&format!("land/templates/{name}"), tile, Some(*shape))
                }
                None => files_of(
                    &folders.get(at).cloned().unwrap_or(format!("land/tiles/{x}_{z}")),
                    tile,
                    None,
                ),
            });
        }
        Ok(Applied { undo, conflicts, files })
    }

    fn lay_ground(&self, easel: &mut Easel, undo: &mut Stroke) -> Result<(), Problem> {
        let most = (MAX_HEIGHT_M / 2.0 * STEPS_PER_M) as i64;
        for &[x, z, rise] in rows(&self.heights, "heights")? {
            let change = easel.change([x, z], |tile, index| {
                let old = i64::from(tile.heights[index]);
                tile.heights[index] = old.saturating_add(rise).clamp(-most, most) as i32;
                [old - i64::from(tile.heights[index])]
            })?;
            undo.heights.extend(change.into_iter().flat_map(|[back]| [x, z, back]));
        }
        for &[x, z, ref rises @ ..] in rows::<6>(&self.blends, "blends")? {
            let change = easel.change([x, z], |tile, index| {
                tile.blends.resize(tile.heights.len(), pure(0));
                let old = tile.blends[index].map(i64::from);
                tile.blends[index] =
                    [0, 1, 2, 3].map(|it| old[it].saturating_add(rises[it]).clamp(0, 255) as u8);
                [0, 1, 2, 3].map(|it| old[it] - i64::from(tile.blends[index][it]))
            })?;
            undo.blends.extend(change.into_iter().flat_map(|back| [x, z].into_iter().chain(back)));
        }
        Ok(())
    }

    fn lay_objects(&self, easel: &mut Easel, undo: &mut Stroke) -> Result<u32, Problem> {
        let (mut conflicts, mut done) = (0, Vec::new());
        for &[x, z, index, old, new] in rows(&self.objects, "objects")? {
            // JavaScript's bit operators give a pixel a sign.
            let (old, new) = (Pixel(old as u32), Pixel(new as u32));
            if new != Pixel::default() && !easel.land.info.objects.contains_key(&new.kind()) {
                return Err(wrong(format!("land.toml has no object of kind {}", new.kind())));
            }
            let tile = easel.tile([x, z])?;
            tile.objects.resize(tile.heights.len(), Pixel::default());
            let pixel = usize::try_from(index).ok().and_then(|index| tile.objects.get_mut(index));
            match pixel.ok_or_else(|| wrong(format!("a tile has no pixel {index}")))? {
                pixel if *pixel == old => {
                    *pixel = new;
                    done.push([x, z, index, new.0.into(), old.0.into()]);
                }
                _ => conflicts += 1,
            }
        }
        undo.objects.extend(done.into_iter().rev().flatten());
        Ok(conflicts)
    }
}

fn rows<'a, const N: usize>(list: &'a [i64], name: &str) -> Result<&'a [[i64; N]], Problem> {
    match list.as_chunks() {
        (rows, []) => Ok(rows),
        _ => Err(wrong(format!("a stroke's `{name}` come {N} numbers at a time"))),
    }
}

/// Those that painted tiles have already.
fn tile_folders(pipeline: &Pipeline) -> Result<BTreeMap<[i32; 2], String>, Problem> {
    let folder_of = |(name, _): (String, _)| {
        let (folder, _) =
            name.rsplit_once('/').filter(|_| name.to_lowercase().starts_with("land/tiles/"))?;
        Some((land::place_of(folder.get("land/tiles/".len()..)?)?, folder.to_owned()))
    };
    Ok(pipeline.list("land")?.into_iter().filter_map(folder_of).collect())
}

impl Easel<'_> {
    fn tile(&mut self, at: [i64; 2]) -> Result<&mut Tile, Problem> {
        let most = if self.is_template { 0.0 } else { MAX_DISTANCE_M / self.land.info.tile_m };
        if at.iter().any(|it| (*it as f64).abs() > most) {
            return Err(wrong("the stroke goes beyond the land"));
        }
        let count = self.tiles.len();
        match self.tiles.entry(at.map(|it| it as i32)) {
            Entry::Occupied(known) => Ok(&mut known.into_mut()[1]),
            Entry::Vacant(_) if count == MAX_TILES => {
                Err(wrong(format!("a stroke reaches at most {MAX_TILES} tiles")))
            }
            Entry::Vacant(place) => {
                let tile = (self.load)(*place.key())?;
                Ok(&mut place.insert([tile.clone(), tile])[1])
            }
        }
    }

    /// Changes a sample in every tile that has it, and gives what would take that back, if anything.
    fn change<const N: usize>(
        &mut self,
        sample: [i64; 2],
        change: impl Fn(&mut Tile, usize) -> [i64; N],
    ) -> Result<Option<[i64; N]>, Problem> {
        let last = i64::from(self.land.info.samples) - 1;
        if self.is_template && sample.iter().any(|it| !(1..last).contains(it)) {
            return Ok(None);
        }
        let [columns, rows] = sample.map(|it| {
            let (tile, within) = (it.div_euclid(last), it.rem_euclid(last));
            [Some((tile, within)), (within == 0).then_some((tile.saturating_sub(1), last))]
        });
        let mut back = None;
        for (z, row) in rows.into_iter().flatten() {
            for (x, column) in columns.into_iter().flatten() {
                let own = change(self.tile([x, z])?, (row * (last + 1) + column) as usize);
                back = back.or(Some(own));
            }
        }
        Ok(back.filter(|it| *it != [0; N]))
    }
}
