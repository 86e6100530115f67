//! Loads a world folder: its settings, the terrain that they describe, and its code.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use throng_space::{Terrain, TerrainError};

use crate::{
    Code, Heightmap, HeightmapOptions, Items, Pipeline, Problem, Settings, Shelf, TerrainSettings,
    code, file, heightmap::Relief, hills, pack, problem::Printable, settings,
};

const FILE_NAME: &str = "world.toml";
const MAX_FILE_MIB: u64 = 1;

#[derive(Clone, Debug)]
pub struct World {
    pub folder: PathBuf,
    pub settings: Settings,
    pub terrain: Arc<Terrain>,
    pub code: Arc<Code>,
    /// What builds its content again, and has the bytes of that.
    pub pipeline: Arc<Pipeline>,
    /// It was read from a pack, in `folder`, and does not change.
    pub is_packed: bool,
    /// As they were written: its `world.toml`, and each `--set`.
    pub written: (String, Vec<String>),
    /// Things worth a line in the log.
    pub notes: Vec<String>,
}

impl World {
    /// One with no folder, no code and the default settings.
    pub fn on(terrain: Terrain) -> World {
        let (folder, settings, code, pipeline, is_packed, written, notes) = Default::default();
        World {
            folder,
            settings,
            terrain: terrain.into(),
            code,
            pipeline,
            is_packed,
            written,
            notes,
        }
    }

    /// Each override is the `KEY=VALUE` of a `--set`.
    pub fn load(folder: &Path, overrides: &[String]) -> Result<World, Problem> {
        World::load_all(folder, overrides, None).map_err(|mut problems| problems.swap_remove(0))
    }

    /// One that a recording describes: its settings as they were written, the bytes of its terrain, and its code.
    pub fn recalled(
        path: &Path,
        name: &str,
        written: (String, Vec<String>),
        terrain: &[u8],
        code: Arc<Code>,
    ) -> Result<World, Problem> {
        let mut settings = Settings::default();
        settings.world.name = name.into();
        settings::apply(&mut settings, path, &written.0, &written.1)
            .into_iter()
            .next()
            .map_or(Ok(()), Err)?;
        let terrain =
            Terrain::from_bytes(terrain).map_err(|cause| Problem::new(path, cause.to_string()))?;
        Ok(World { settings, written, code: code.clone(), ..World::on(code.content.over(terrain)) })
    }

    /// As a pack or a recording keeps it. Of tiled land, that is only where its home is.
    pub fn terrain_bytes(&self) -> std::io::Result<Vec<u8>> {
        let (min_m, max_m) = self.terrain.home_m();
        Ok(match self.terrain.tiles() {
            Some(_) => {
                Terrain::flat(min_m, max_m[0] - min_m[0]).map_err(std::io::Error::other)?.to_bytes()
            }
            None => self.terrain.to_bytes(),
        })
    }

    /// Whether its terrain is the same as another server's.
    pub fn terrain_name(&self) -> String {
        let TerrainSettings { endless, tile_m, tile_samples, .. } = self.settings.terrain;
        if endless {
            format!("tiles of {tile_m} m and {tile_samples} samples")
        } else {
            self.terrain.hash().into()
        }
    }

    /// As [`World::load`], but it fails with all the problems that it can find, which is one or more.
    /// What is built is kept in `cache`, unless the settings name another folder, or else in memory.
    pub fn load_all(
        folder: &Path,
        overrides: &[String],
        cache: Option<PathBuf>,
    ) -> Result<World, Vec<Problem>> {
        if pack::is_pack(folder) {
            return pack::open(folder, overrides).map_err(|problem| vec![problem]);
        }
        let folder = find_folder(folder).map_err(|problem| vec![problem])?;
        let path = folder.join(FILE_NAME);
        let text = file::read_text(&path, MAX_FILE_MIB).map_err(|problem| vec![problem])?;
        let mut settings = Settings::default();
        if let Some(name) = folder.canonicalize().ok().as_deref().and_then(Path::file_name) {
            settings.world.name = Printable(&name.to_string_lossy()).to_string();
        }
        let (mut problems, mut notes) =
            (settings::apply(&mut settings, &path, &text, overrides), Vec::new());
        let terrain = match &settings.terrain.heightmap {
            Some(heightmap) => heightmap_terrain(&folder.join(heightmap), &settings, &mut notes),
            None => {
                let world = &settings.world;
                hills(
                    world.seed,
                    world.corner_m,
                    world.side_m,
                    if settings.terrain.endless { Some(0.0) } else { settings.terrain.height_m },
                )
                .map_err(|error| out_of_bounds(&path, &error))
            }
        };
        problems.extend(code::stray_script(folder).map(|stray| {
            Problem::new(&stray, "nothing loads a script that lies beside world.toml")
                .with_help("move it into a folder called `scripts`")
        }));
        problems.extend(Some(folder.join("land.toml")).filter(|it| it.is_file()).map(|stray| {
            Problem::new(&stray, "nothing reads this beside world.toml")
                .with_help("move it into a folder called `land`")
        }));
        let cache = settings.content.cache.as_ref().map(|cache| folder.join(cache)).or(cache);
        let pipeline =
            Arc::new(Pipeline::new(folder, &settings, terrain.as_ref().ok(), Shelf::new(cache)));
        match (terrain, Code::read(&pipeline)) {
            (Ok(terrain), Ok(code)) if problems.is_empty() => Ok(World {
                folder: folder.into(),
                settings,
                terrain: code.content.over(terrain).into(),
                notes: [notes, code.content.notes.clone()].concat(),
                code: code.into(),
                pipeline,
                is_packed: false,
                written: (text, overrides.into()),
            }),
            (terrain, code) => {
                let items = Items::read(folder).err().into_iter().flatten().skip(1);
                Err(problems
                    .into_iter()
                    .chain(terrain.err())
                    .chain(code.err())
                    .chain(items)
                    .collect())
            }
        }
    }
}

fn find_folder(given: &Path) -> Result<&Path, Problem> {
    let names_the_file = given.file_name().is_some_and(|name| name == FILE_NAME) && !given.is_dir();
    let folder = given.parent().filter(|_| names_the_file).unwrap_or(given);
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let cause = match folder.try_exists() {
        Ok(false) => "there is no such folder",
        Ok(true) if !folder.is_dir() => "this is a file, not a world folder",
        _ if matches!(folder.join(FILE_NAME).try_exists(), Ok(false)) => {
            "this folder has no world.toml"
        }
        _ => return Ok(folder),
    };
    Err(Problem::new(folder, cause)
        .with_help("name a folder that holds a world.toml; `throng new` makes one"))
}

fn heightmap_terrain(
    path: &Path,
    settings: &Settings,
    notes: &mut Vec<String>,
) -> Result<Terrain, Problem> {
    let Settings { world, terrain, .. } = settings;
    if matches!(path.try_exists(), Ok(false)) {
        return Err(Problem::new(path, "the file that `terrain.heightmap` names does not exist")
            .with_help("a relative path starts from the world's folder"));
    }
    let options = HeightmapOptions {
        encoding: terrain.encoding,
        byte_order: terrain.byte_order,
        width: terrain.width,
    };
    fit_heightmap(path, &options, (world.corner_m, world.side_m), (terrain.height_m, 0.0), notes)
}

/// Lays a heightmap over a square, with full white at some height over `base_m`.
pub(crate) fn fit_heightmap(
    path: &Path,
    options: &HeightmapOptions,
    (corner_m, side_m): ([f64; 2], f64),
    (height_m, base_m): (Option<f64>, f64),
    notes: &mut Vec<String>,
) -> Result<Terrain, Problem> {
    let map = Heightmap::read(path, options)?;
    let relief = Relief::of(&map);
    if relief.columns < map.width() || relief.rows < map.height() {
        let (width, height, Relief { columns, rows, .. }) = (map.width(), map.height(), &relief);
        notes.push(format!(
            "the heightmap was resampled from {width} × {height} to {columns} × {rows}"
        ));
    }
    let (min, max) = relief.range();
    let heights_m = match (map.in_metres(), height_m) {
        (true, None) => [min, max],
        (true, Some(height_m)) => [0.0, height_m],
        (false, height_m) => [min, max].map(|part| part * height_m.unwrap_or(side_m / 5.0)),
    };
    relief
        .into_terrain(corner_m, side_m, heights_m.map(|it| it + base_m))
        .map_err(|error| out_of_bounds(path, &error))
}

fn out_of_bounds(path: &Path, error: &TerrainError) -> Problem {
    Problem::new(path, error.to_string())
        .with_help("check `terrain.encoding`, `terrain.height_m` and `world.corner_m`")
}
