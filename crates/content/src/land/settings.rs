//! Reads `land/land.toml`, and the tiles and heightmaps that go with it.

use std::{collections::BTreeMap, ops::RangeInclusive};

use throng_sim::game::spelling::suggestion;
use throng_space::{MAX_DISTANCE_M, MAX_HEIGHT_M};
use throng_wire::{
    content::{Bounds, GroundTexture, LandInfo, ObjectKind},
    look::{Collider, Form},
    saved::tile_number,
};

use super::{Biome, Land, Lattice, Noise, files};
use crate::{
    FileKind, HeightmapOptions, Problem,
    content::Bytes,
    entry::{self, Entry},
    heightmap::MAX_SIDE,
    pipeline::{Build, Library},
    problem::line_of,
    world::fit_heightmap,
};

const FILE: &str = "land/land.toml";
const HEIGHTS_M: RangeInclusive<f64> = -MAX_HEIGHT_M / 4.0..=MAX_HEIGHT_M / 4.0;
const PLACES_M: RangeInclusive<f64> = -MAX_DISTANCE_M..=MAX_DISTANCE_M;
const USUAL_TEXTURES: [(&str, &str); 4] =
    [("grass", "#5d8c3e"), ("dirt", "#7d6143"), ("rock", "#85837e"), ("sand", "#cdbb8b")];
const MAX_BIOMES: usize = 64;
const MAX_HEIGHTMAPS: usize = 32;
/// An object's collider must not reach far into the next tile.
const MAX_OBJECT_M: f64 = 8.0;

/// The line that declares each kind of object.
type ObjectLines = BTreeMap<u16, u32>;

/// With the line that each kind of object is on. Nothing in a bounded world.
pub(crate) fn read(
    build: &mut Build,
    library: &Library,
    horizon_m: f64,
) -> Result<Option<(Land, ObjectLines)>, Problem> {
    let (pipeline, written) =
        (build.pipeline, build.find(FILE).ok().map(|name| build.text(name, 1)).transpose()?);
    let terrain = &pipeline.settings.terrain;
    if !terrain.endless {
        let unused = |(path, _): (std::path::PathBuf, _)| {
            Err(Problem::new(&path, "this describes endless land, and the world is bounded")
                .with_help("write `endless = true` under [terrain] in world.toml"))
        };
        return written.map_or(Ok(None), unused);
    }
    let (path, text) = written.unwrap_or_default();
    entry::read_file(&path, &text, |file| {
        let water_m = file.get("water_m", |it| it.real(HEIGHTS_M))?;
        let usual = Noise {
            base_m: 8.0,
            height_m: 40.0,
            wavelength_m: 700.0,
            octaves: 5,
            roughness: 0.45,
            ridges: 0.0,
        };
        let usual = Noise {
            height_m: terrain
                .height_m
                .filter(|_| terrain.heightmap.is_none())
                .unwrap_or(usual.height_m),
            ..usual
        };
        let noise = file.table("noise", |it| noise(it, usual))?.unwrap_or(usual);
        let (textures, has_own) = textures(file, build, library)?;
        let mut info = LandInfo {
            tile_m: terrain.tile_m,
            samples: terrain.tile_samples,
            horizon_m,
            water_m,
            textures,
            objects: BTreeMap::new(),
        };
        let lines =
            file.named("object", |name, it| {
                let (kind, object) = object(name, it, build, library)?;
                match info.objects.insert(kind, object) {
                    Some(other) => Err(it
                        .problem(format!("`{name}` and `{}` are both of kind {kind}", other.name))),
                    None => Ok((kind, line_of(&text, it.offset) as u32)),
                }
            })?;
        let mut biomes = file.named("biome", |_, it| biome(it, &info))?;
        if biomes.len() > MAX_BIOMES {
            return Err(file.problem(format!("there are more than {MAX_BIOMES} biomes")));
        } else if biomes.is_empty() && !has_own {
            biomes = Biome::usual(water_m);
        }
        let lattice = lattice(file, build, &info)?;
        let mut heightmaps: Vec<_> = pipeline.home.iter().cloned().collect();
        file.named("heightmap", |_, it| match heightmaps.len() {
            MAX_HEIGHTMAPS => {
                Err(it.problem(format!("there are more than {MAX_HEIGHTMAPS} heightmaps")))
            }
            _ => heightmap(it, build).map(|bytes| heightmaps.push(bytes)),
        })?;
        let mut authored = BTreeMap::new();
        for (name, (_, packed)) in files::read_all(build, "tiles", &info)? {
            let at = files::place_of(&name);
            let wrong =
                |cause: &str| Problem::new(&pipeline.folder.join("land/tiles").join(&name), cause);
            let at = at.ok_or_else(|| {
                wrong("this folder's name is not a tile's place")
                    .with_help("name it X_Z, as in `-3_12`")
            })?;
            authored
                .insert(tile_number(at), packed)
                .map_or(Ok(()), |_| Err(wrong("another folder is for the same tile")))?;
        }
        let (seed, (pads, sources, lately)) = (pipeline.settings.world.seed, Default::default());
        let land = Land {
            info: info.into(),
            seed,
            noise,
            biomes,
            lattice,
            heightmaps,
            authored,
            pads,
            sources,
            lately,
        };
        build.notes.extend(land.too_steep().map(|[x, z]| {
            format!(
                "the land near {x:.0}, {z:.0} rises more than 1,024 m within a tile, \
                 and is cut off there; make `terrain.tile_m` smaller"
            )
        }));
        Ok(Some((land, lines.into_iter().collect())))
    })
}

fn noise(entry: &mut Entry, usual: Noise) -> Result<Noise, Problem> {
    Ok(Noise {
        base_m: entry.real("base_m", HEIGHTS_M, usual.base_m)?,
        height_m: entry.real("height_m", 0.0..=2000.0, usual.height_m)?,
        wavelength_m: entry.real("wavelength_m", 10.0..=100_000.0, usual.wavelength_m)?,
        octaves: entry.get("octaves", |it| it.whole(1..=10))?.unwrap_or(usual.octaves),
        roughness: entry.real("roughness", 0.0..=1.0, usual.roughness)?,
        ridges: entry.real("ridges", 0.0..=1.0, usual.ridges)?,
    })
}

/// With whether the file names any.
fn textures(
    file: &mut Entry,
    build: &Build,
    library: &Library,
) -> Result<(Vec<GroundTexture>, bool), Problem> {
    let mut count = 0;
    let own = file.named("texture", |name, entry| {
        count += 1;
        if count > 4 {
            return Err(entry
                .problem("there are more than four textures".into())
                .with_help("a tile blends one for each of red, green, blue and alpha"));
        }
        let image = entry
            .get("image", |it| it.parsed(|path| library.find(build, FileKind::Image, path)))?;
        let of_image = image.as_ref().and_then(|path| library.assets[path].colour.clone());
        let colour = entry.get("colour", |it| it.parsed(entry::colour))?.or(of_image);
        let colour = colour.ok_or_else(|| {
            entry.problem(format!("`{}` needs a `colour` or an `image`", entry.title))
        })?;
        Ok(GroundTexture {
            name: name.into(),
            colour,
            image,
            size_m: entry.real("size_m", 0.1..=1000.0, 4.0)?,
        })
    })?;
    let usual = USUAL_TEXTURES.map(|(name, colour)| GroundTexture {
        name: name.into(),
        colour: colour.into(),
        image: None,
        size_m: 4.0,
    });
    Ok(if own.is_empty() { (usual.into(), false) } else { (own, true) })
}

fn object(
    name: &str,
    entry: &mut Entry,
    build: &Build,
    library: &Library,
) -> Result<(u16, ObjectKind), Problem> {
    let collider = entry.table("collider", |entry| {
        let shape = entry.get("shape", |it| it.parsed(entry::choice))?.unwrap_or_default();
        match entry.need("size", |it| it.triple(0.01..=128.0))? {
            _ if matches!(shape, Form::Cone | Form::Ring) => {
                Err(entry.problem("a collider is a box, a ramp, a cylinder or a ball".into()))
            }
            [x, _, z] if x.max(z) > MAX_OBJECT_M => Err(entry
                .problem(format!("an object is at most {MAX_OBJECT_M} m wide"))
                .with_help("put anything larger in a zone")),
            size => Ok(Collider::new(shape, size.into())),
        }
    })?;
    let object = ObjectKind {
        name: name.into(),
        model: entry
            .get("model", |it| it.parsed(|path| library.find(build, FileKind::Model, path)))?,
        scale: entry.real("scale", 0.0001..=10_000.0, 1.0)?,
        prefab: entry.get("prefab", |it| it.parsed(|name| Ok(name.trim().to_owned())))?,
        touch_m: entry.real("touch_m", 0.0..=16.0, 4.0)?,
        collider,
        range_m: entry.real("range_m", 1.0..=5000.0, 300.0)?,
    };
    let kind = entry.need("kind", |it| it.whole(1..=u16::MAX))?;
    match (&object.model, &object.prefab) {
        (None, None) => entry.finish().and(Err(entry
            .problem(format!("`{}` needs a `model` or a `prefab` to be drawn as", entry.title)))),
        _ => Ok((kind, object)),
    }
}

fn biome(entry: &mut Entry, info: &LandInfo) -> Result<Biome, Problem> {
    let mut limits = |key, range: RangeInclusive<f64>, convert: fn(f64) -> f64| {
        let ordered = |it: &crate::settings::field::Field| match it.pair(range.clone())? {
            [least, most] if least > most => {
                Err(it.problem(format!("in `{key}` the least comes first")))
            }
            // A limit at the end of its range is none, or the biome would fade there.
            [least, most] => Ok([
                if least == *range.start() { Biome::ANY[0] } else { convert(least) },
                if most == *range.end() { Biome::ANY[1] } else { convert(most) },
            ]),
        };
        Ok::<_, Problem>(entry.get(key, ordered)?.unwrap_or(Biome::ANY))
    };
    // To six places, so that machines whose tangents differ in the last bit agree.
    let rise = |degrees: f64| (degrees.to_radians().tan() * 1e6).round() / 1e6;
    let limits = [
        limits("height_m", -MAX_HEIGHT_M..=MAX_HEIGHT_M, |it| it)?,
        limits("slope_degrees", 0.0..=90.0, rise)?,
        limits("moisture", 0.0..=1.0, |it| it)?,
    ];
    let mut shares = |key, what: &str, names: Vec<&str>| {
        let given = entry.roles(key, |it| it.real(0.0..=100_000.0))?.unwrap_or_default();
        let find = |(name, amount): (String, f64)| {
            let help = || {
                suggestion(&name, names.iter().copied())
                    .unwrap_or(format!("declare it as `[{what}.{name}]`"))
            };
            let index = names.iter().position(|known| *known == name);
            Ok((
                index.ok_or_else(|| {
                    entry.problem(format!("there is no {what} `{name}`")).with_help(help())
                })?,
                amount,
            ))
        };
        given.into_iter().map(find).collect::<Result<Vec<_>, Problem>>()
    };
    let ground = shares("ground", "texture", info.textures.iter().map(|it| &*it.name).collect())?;
    let objects = shares("objects", "object", info.objects.values().map(|it| &*it.name).collect())?;
    let (total, kinds): (f64, Vec<_>) =
        (ground.iter().map(|(_, share)| share).sum(), info.objects.keys().collect());
    let share_of = |texture| {
        ground.iter().find(|(it, _)| *it == texture).map_or(0.0, |(_, share)| share / total)
    };
    let objects = objects
        .into_iter()
        .map(|(index, per_hectare)| (*kinds[index], per_hectare / 10_000.0))
        .collect();
    Ok(Biome { limits, ground: (total > 0.0).then(|| [0, 1, 2, 3].map(share_of)), objects })
}

fn lattice(
    file: &mut Entry,
    build: &mut Build,
    info: &LandInfo,
) -> Result<Option<Lattice>, Problem> {
    let mut authored = Vec::new();
    for (name, (shape, packed)) in files::read_all(build, "templates", info)? {
        let path = build.pipeline.folder.join("land/templates").join(name).join("tile.toml");
        let lacking = || {
            Problem::new(&path, "a template needs a `shape`")
                .with_help("it is flat, ramp, outer_corner, inner_corner or saddle")
        };
        authored.push((shape.ok_or_else(lacking)?, packed));
    }
    let has_any = !authored.is_empty();
    let lattice = file.table("templates", |entry| {
        let area = entry.get("area_m", |it| {
            it.numbers(4..=4, PLACES_M, "`[0, 0, 2048, 2048]`: the least x and z, and the greatest")
        })?;
        let on_tiles = |it: Vec<f64>| {
            let corner = |pick: fn(f64, f64) -> f64, round: fn(f64) -> f64| {
                [0, 1].map(|axis| round(pick(it[axis], it[axis + 2]) / info.tile_m) * info.tile_m)
            };
            let ([min_x, min_z], [max_x, max_z]) =
                (corner(f64::min, f64::floor), corner(f64::max, f64::ceil));
            Bounds([min_x, min_z, max_x, max_z])
        };
        Ok(Lattice {
            level_m: entry.real("level_m", 0.1..=500.0, Lattice::USUAL_LEVEL_M)?,
            bounds: area.map(on_tiles),
            authored,
        })
    })?;
    build.notes.extend(
        (has_any && lattice.is_none())
            .then(|| format!("the templates are not used, as {FILE} has no `[templates]`")),
    );
    Ok(lattice)
}

fn heightmap(entry: &mut Entry, build: &mut Build) -> Result<Bytes, Problem> {
    let name = entry.need("file", |it| it.parsed(|path| build.find(path).map(String::from)))?;
    let square = (
        entry.get("corner_m", |it| it.pair(PLACES_M))?.unwrap_or_default(),
        entry.need("side_m", |it| it.real(10.0..=100_000.0))?,
    );
    let heights = (
        entry.get("height_m", |it| it.real(0.0..=MAX_HEIGHT_M))?,
        entry.real("base_m", HEIGHTS_M, 0.0)?,
    );
    let options = HeightmapOptions {
        encoding: entry.get("encoding", |it| it.parsed(str::parse))?,
        byte_order: entry.get("byte_order", |it| it.parsed(str::parse))?.unwrap_or_default(),
        width: entry.get("width", |it| it.whole(1..=MAX_SIDE))?,
    };
    let (bytes, notes) =
        build.step(&name, ("heightmap", square, heights, format!("{options:?}")), |step| {
            let mut notes = Vec::new();
            Ok((
                Bytes(
                    fit_heightmap(&step.open(&name)?, &options, square, heights, &mut notes)?
                        .to_bytes(),
                ),
                notes,
            ))
        })?;
    build.notes.extend(notes);
    Ok(bytes)
}
