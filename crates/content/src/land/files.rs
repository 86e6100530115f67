//! A tile as a folder of files that any paint program opens.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::Path,
};

use serde::{Deserialize, Serialize};
use throng_formats::Image;
use throng_space::{
    MAX_HEIGHT_M, Tile,
    tile::{Pixel, Pngs, STEPS_PER_M},
};
use throng_wire::content::LandInfo;

use super::Shape;
use crate::{Heightmap, HeightmapOptions, Problem, content::Bytes, entry, pipeline::Build};

const SHEETS: [&str; 3] = ["height.png", "blend.png", "objects.png"];
const METADATA: &str = "tile.toml";
/// In a PNG file.
const BIT_DEPTH_AT: usize = 24;
/// A tile is written with this much room under its lowest point.
const FOOTROOM: i32 = 128 * STEPS_PER_M as i32;

/// A tile's PNGs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Packed(i32, Bytes, Option<Bytes>, Option<Bytes>, bool);

impl Packed {
    fn of(tile: &Tile) -> Packed {
        let Pngs { base, height, blend, objects } = tile.to_pngs(1);
        Packed(base, Bytes(height), blend.map(Bytes), objects.map(Bytes), !tile.objects.is_empty())
    }

    pub fn unpack(&self, samples: usize) -> Option<Tile> {
        let Packed(base, Bytes(height), blend, objects, has_objects) = self.clone();
        let mut tile = Tile::from_pngs(
            samples,
            &Pngs { base, height, blend: blend.map(|it| it.0), objects: objects.map(|it| it.0) },
        )
        .ok()?;
        // An empty picture of objects says that there are none, where no picture leaves them to the biomes.
        tile.objects.resize(if has_objects { samples * samples } else { 0 }, Pixel::default());
        Some(tile)
    }
}

/// Each folder of a tile within one of the land's, by its name, with the shape that its metadata gives.
pub(crate) fn read_all(
    build: &mut Build,
    within: &str,
    info: &LandInfo,
) -> Result<BTreeMap<String, (Option<Shape>, Packed)>, Problem> {
    let prefix = format!("land/{within}/");
    let inside = build.files.keys().filter(|name| name.to_lowercase().starts_with(&prefix));
    let mut folders: Vec<_> = inside
        .filter_map(|name| {
            Some(name.rsplit_once('/').filter(|it| it.0.len() > prefix.len())?.0.to_owned())
        })
        .collect();
    folders.dedup();
    folders
        .into_iter()
        .map(|folder| Ok((folder[prefix.len()..].into(), read(build, &folder, info)?)))
        .collect()
}

fn read(
    build: &mut Build,
    folder: &str,
    info: &LandInfo,
) -> Result<(Option<Shape>, Packed), Problem> {
    let samples = usize::from(info.samples);
    let find = |name: &str| build.find(&format!("{folder}/{name}")).ok().map(String::from);
    let ([height, blend, objects], metadata) = (SHEETS.map(find), find(METADATA));
    let height = height.ok_or_else(|| {
        Problem::new(&build.pipeline.folder.join(folder), "this tile has no height.png")
            .with_help("`throng tile` writes a tile to start from")
    })?;
    let read_metadata = |name: String| {
        let (path, text) = build.text(&name, 1)?;
        entry::read_file(&path, &text, |it| {
            Ok((
                it.real("base_m", -MAX_HEIGHT_M..=MAX_HEIGHT_M, 0.0)?,
                it.get("shape", |it| it.parsed(entry::choice))?,
            ))
        })
    };
    let given = metadata.map(read_metadata).transpose()?;
    let (base_m, shape) = given.unwrap_or_default();
    let (packed, kinds): (_, BTreeSet<_>) =
        build.step(&height, ("painted tile", samples, base_m, &blend, &objects), |step| {
            let check = |path: &Path, size: [u32; 2]| match size == [samples as u32; 2] {
                true => Ok(()),
                false => Err(Problem::new(
                    path,
                    format!(
                        "the picture is {} × {}, and this world's tiles are {samples} × {samples}",
                        size[0], size[1]
                    ),
                )
                .with_help("scale it, or change `terrain.tile_samples` in world.toml")),
            };
            let path = step.open(&height)?;
            let map = Heightmap::read(&path, &HeightmapOptions::default())?;
            check(&path, [map.width(), map.height()])?;
            if step
                .read(&height)
                .is_ok_and(|png| png.get(BIT_DEPTH_AT).is_some_and(|bits| *bits < 16))
            {
                return Err(Problem::new(
                    &path,
                    "this was saved with 8 bits or fewer, and heights need 16",
                )
                .with_help("have the paint program export it as 16-bit grey"));
            }
            let steps = |index: u32| {
                map.sample(index % map.width(), index / map.width()).unwrap_or(0.0)
                    * f64::from(u16::MAX)
            };
            let heights = (0..map.width() * map.height())
                .map(|index| (steps(index).round() + (base_m * STEPS_PER_M).round()) as i32);
            let mut pixels = |name: &Option<String>| -> Result<Vec<[u8; 4]>, Problem> {
                let Some(name) = name else { return Ok(Vec::new()) };
                let path = step.open(name)?;
                let bytes = step.read(name).map_err(|cause| Problem::new(&path, cause))?;
                let image = Image::read(name, &bytes).map_err(|error| step.explain(error))?;
                check(&path, [image.width, image.height])
                    .map(|()| image.rgba.as_chunks().0.to_vec())
            };
            let (mut blends, objects) = (pixels(&blend)?, pixels(&objects)?);
            // A program that saved no alpha did not mean the fourth texture to be everywhere.
            if blends.iter().all(|it| it[3] == 255) && blends.iter().any(|it| it[..3] != [0; 3]) {
                for it in &mut blends {
                    it[3] = 255u8.saturating_sub(it[0].saturating_add(it[1]).saturating_add(it[2]))
                }
            }
            let objects = objects
                .into_iter()
                .map(|it| Pixel(u32::from_be_bytes(it)))
                .map(|it| if it.kind() == 0 { Pixel::default() } else { it });
            let tile =
                Tile { samples, heights: heights.collect(), blends, objects: objects.collect() };
            Ok((Packed::of(&tile), tile.objects.iter().map(|it| it.kind()).collect()))
        })?;
    if given.is_none() {
        return Err(Problem::new(
            &build.pipeline.folder.join(folder),
            "this tile has no tile.toml",
        )
        .with_help("write one with `base_m`, the height of black in height.png"));
    }
    let unknown = kinds.iter().find(|kind| **kind != 0 && !info.objects.contains_key(kind));
    let left_out = unknown.map(|kind| {
        format!("{folder} has objects of kind {kind}, which land.toml lacks, so they are left out")
    });
    let is_stray = |name: &&String| {
        let own =
            name.strip_prefix(folder).and_then(|it| it.strip_prefix('/')).map(str::to_lowercase);
        own.is_some_and(|own| own.ends_with(".png") && !SHEETS.contains(&own.as_str()))
    };
    let near = build
        .files
        .range(folder.to_owned()..)
        .map(|(name, _)| name)
        .take_while(|it| it.starts_with(folder));
    let unread: Vec<_> = near
        .filter(is_stray)
        .map(|it| format!("nothing reads {it}: a tile has {}", SHEETS.join(", ")))
        .collect();
    build.notes.extend(left_out.into_iter().chain(unread));
    Ok((shape, packed))
}

/// That of a painted tile, from its folder's name.
pub(crate) fn place_of(name: &str) -> Option<[i32; 2]> {
    let (x, z) = name.split_once(['_', ','])?;
    Some([x.trim().parse().ok()?, z.trim().parse().ok()?])
}

fn base_of(tile: &Tile) -> i32 {
    let ([least, most], top) = (
        [Iterator::min, Iterator::max].map(|pick| pick(tile.heights.iter()).map_or(0, |it| *it)),
        i32::from(u16::MAX),
    );
    (least - FOOTROOM).max(most - top).min(least)
}

pub(crate) fn fits_a_picture(tile: &Tile) -> bool {
    let base = base_of(tile);
    tile.heights.iter().all(|height| height - base <= u16::MAX.into())
}

/// The files of a tile or, with a shape, of a template, by their names.
pub(crate) fn tile_files(tile: &Tile, shape: Option<Shape>) -> Vec<(&'static str, Vec<u8>)> {
    let pngs = tile.to_pngs_over(base_of(tile), 1);
    let mut metadata = format!(
        "# The height of black in height.png. Each of its 65,536 greys is 1/64 m higher.\nbase_m = {}\n",
        f64::from(pngs.base) / STEPS_PER_M
    );
    metadata.extend(shape.map(|shape| format!("shape = {}\n", serde_json::json!(shape))));
    // An empty picture says that there are no objects.
    let objects = pngs.objects.or_else(|| (!tile.objects.is_empty()).then(|| tile.objects_png()));
    let sheets = SHEETS.into_iter().zip([Some(pngs.height), pngs.blend, objects]);
    sheets
        .filter_map(|(name, bytes)| Some((name, bytes?)))
        .chain([(METADATA, metadata.into_bytes())])
        .collect()
}

/// Writes a tile, or with a shape a template, into a new folder.
pub fn write_tile(folder: &Path, tile: &Tile, shape: Option<Shape>) -> io::Result<()> {
    fs::create_dir_all(folder.with_file_name(""))?;
    // A running world reads the folder as soon as it is there.
    let partial =
        folder.with_file_name(format!(".{}", folder.file_name().unwrap_or_default().display()));
    fs::create_dir_all(&partial)?;
    for (name, bytes) in tile_files(tile, shape) {
        fs::write(partial.join(name), bytes)?;
    }
    fs::rename(partial, folder)
}
