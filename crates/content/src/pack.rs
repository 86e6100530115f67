//! A pack: a whole world in one file.
//!
//! It has a header, its blobs, each compressed with LZ4, and a table of contents. The blobs that only one region
//! needs lie together, and are read at one go. All numbers are little-endian.
//!
//! | bytes | header |
//! |---|---|
//! | 8 | `THRNPACK` |
//! | 4 | the format |
//! | 8, 4 | where the table starts, and its length |
//! | 16 | the table's hash |

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use serde::{Deserialize, Serialize};
use throng_space::Terrain;
use throng_wire::content::{Blob, Hash};

use crate::{Code, Content, Pipeline, Problem, Settings, Shelf, World, file, settings};

const MEND: &str = "copy it again, or make it again with `throng pack`";
const MAGIC: &[u8; 8] = b"THRNPACK";
const FORMAT: u32 = 1;
const HEADER_BYTES: usize = 40;
/// The regions that were read last are kept, up to this much.
const KEPT_BYTES: usize = 64 << 20;
/// LZ4 cannot do better, so a table that claims more is damaged.
const BEST_RATIO: u64 = 256;

#[derive(Debug, Default, Serialize, Deserialize)]
struct Table {
    name: String,
    /// The world's `world.toml`, and each `--set` that it was packed with.
    settings: (String, Vec<String>),
    code: Hash,
    /// Endless land has a level one, which says where players start.
    terrain: Hash,
    /// Where each lies, and its length once it is unpacked.
    blobs: BTreeMap<Hash, (Range<u64>, u32)>,
    /// In the order in which they lie.
    regions: Vec<(String, Range<u64>)>,
}

/// Where in the file it lies, and its bytes.
type ReadRegion = (Range<u64>, Vec<u8>);

#[derive(Debug)]
pub(crate) struct Pack {
    table: Table,
    reading: Mutex<(File, VecDeque<ReadRegion>)>,
}

#[derive(Debug, Serialize)]
pub struct Summary {
    pub bytes: u64,
    pub unpacked_bytes: u64,
    pub blobs: usize,
    /// Those that have blobs of their own.
    pub regions: usize,
}

/// `shared` are the assets that are needed anywhere, as those of prefabs are.
pub fn write<'a>(
    world: &'a World,
    shared: impl Iterator<Item = &'a String>,
    path: &Path,
) -> io::Result<Summary> {
    if path.metadata().is_ok_and(|it| it.len() > 0) && !is_pack(path) {
        return Err(io::Error::other("there is a file of that name, and it is no pack"));
    }
    let content = &world.code.content;
    let (code, terrain) = (world.code.to_text().into_bytes(), world.terrain_bytes()?);
    let (name, settings) = (world.settings.world.name.clone(), world.written.clone());
    let mut table = Table {
        name,
        settings,
        code: Hash::of(&code),
        terrain: Hash::of(&terrain),
        ..Table::default()
    };
    let mut length = 0;
    file::write_whole(path, |file| {
        file.write_all(&[0; HEADER_BYTES])?;
        let mut add = |file: &mut File, bytes: &[u8]| {
            let start = file.stream_position()?;
            file.write_all(&lz4_flex::compress(bytes))?;
            table
                .blobs
                .insert(Hash::of(bytes), (start..file.stream_position()?, bytes.len() as u32));
            io::Result::Ok(())
        };
        add(file, &code).and_then(|()| add(file, &terrain))?;
        for (region, hashes) in by_region(content, shared) {
            let start = file.stream_position()?;
            for hash in hashes {
                add(
                    file,
                    &world
                        .pipeline
                        .shelf
                        .blob(hash)
                        .ok_or_else(|| io::Error::other("the cache has lost a file; try again"))?,
                )?;
            }
            let end = file.stream_position()?;
            table.regions.extend(region.map(|name| (name.into(), start..end)));
        }
        let (start, packed) = (
            file.stream_position()?,
            lz4_flex::compress_prepend_size(&serde_json::to_vec(&table)?),
        );
        file.write_all(&packed)?;
        length = file.stream_position()?;
        file.rewind()?;
        file.write_all(
            &[
                &MAGIC[..],
                &FORMAT.to_le_bytes(),
                &start.to_le_bytes(),
                &(packed.len() as u32).to_le_bytes(),
                &Hash::of(&packed).0,
            ]
            .concat(),
        )?;
        file.sync_all()
    })?;
    let unpacked_bytes = table.blobs.values().map(|(_, bytes)| u64::from(*bytes)).sum();
    Ok(Summary {
        bytes: length,
        unpacked_bytes,
        blobs: table.blobs.len(),
        regions: table.regions.len(),
    })
}

/// Each blob under the first region that needs it, unless that is needed anywhere or in regions of other zones too.
fn by_region<'a>(
    content: &'a Content,
    shared: impl Iterator<Item = &'a String>,
) -> BTreeMap<Option<&'a str>, BTreeSet<Hash>> {
    let geography = &content.geography;
    let blobs = |paths: Vec<&'a String>| {
        let assets =
            content.with_needs(paths.into_iter()).filter_map(|path| geography.assets.get(path));
        assets
            .flat_map(|asset| asset.collider.into_iter().chain([asset.blob]))
            .map(|blob| blob.hash)
    };
    let land = geography.land.iter().flat_map(|it| {
        it.textures
            .iter()
            .flat_map(|it| &it.image)
            .chain(it.objects.values().flat_map(|it| &it.model))
    });
    let mut homes: BTreeMap<_, _> =
        blobs(shared.chain(land).collect()).map(|hash| (hash, None)).collect();
    for region in &geography.regions {
        let zones = region.zones.iter().filter_map(|name| geography.zone(name));
        for hash in blobs(zones.flat_map(|zone| content.drafts[zone][0].assets()).collect()) {
            let home = homes.entry(hash).or_insert(Some(region));
            *home = home.filter(|first| first.zones == region.zones);
        }
    }
    let mut all = BTreeMap::<_, BTreeSet<_>>::new();
    for blob in content.blobs() {
        all.entry(homes.get(&blob.hash).copied().flatten().map(|it| it.name.as_str()))
            .or_default()
            .insert(blob.hash);
    }
    all
}

pub(crate) fn is_pack(path: &Path) -> bool {
    path.is_file() && file::read_start(path, MAGIC.len() as u64).is_ok_and(|start| start == MAGIC)
}

/// Reads all of a world's pack, if it has one, which opening it does not.
pub fn verify(world: &World, path: &Path) -> Result<(), Problem> {
    let is_damaged =
        |blob: &Blob| world.is_packed && world.pipeline.shelf.blob(blob.hash).is_none();
    let mut assets = world.code.content.geography.assets.iter();
    match assets.find(|(_, it)| it.collider.iter().chain([&it.blob]).any(is_damaged)) {
        Some((name, _)) => {
            Err(Problem::new(path, format!("the pack's copy of `{name}` is damaged"))
                .with_help(MEND))
        }
        None => Ok(()),
    }
}

pub(crate) fn open(path: &Path, overrides: &[String]) -> Result<World, Problem> {
    let damaged = || Problem::new(path, "the pack is damaged or cut short").with_help(MEND);
    let header = file::read_start(path, HEADER_BYTES as u64)?;
    let header: &[u8; HEADER_BYTES] = header.first_chunk().ok_or_else(damaged)?;
    let number = |bytes: Range<usize>| {
        header[bytes].iter().rfold(0, |sum, byte| sum << 8 | u64::from(*byte))
    };
    if number(8..12) > FORMAT.into() {
        return Err(Problem::new(
            path,
            format!("the pack is in format {}, and this Throng reads {FORMAT}", number(8..12)),
        )
        .with_help("upgrade Throng"));
    }
    let (mut file, start) = (file::open(path)?, number(12..20));
    let packed = read(&mut file, start..start.saturating_add(number(20..24)))
        .filter(|it| Hash::of(it).0 == header[24..])
        .ok_or_else(damaged)?;
    let json = packed
        .split_first_chunk()
        .and_then(|(length, rest)| unpack(rest, u32::from_le_bytes(*length)));
    let table: Table =
        json.and_then(|json| serde_json::from_slice(&json).ok()).ok_or_else(damaged)?;
    let (mut settings, (text, mut all)) = (Settings::default(), table.settings.clone());
    settings.world.name.clone_from(&table.name);
    let problems = settings::apply(&mut settings, path, &text, &all);
    let as_packed = settings.clone();
    all.extend_from_slice(overrides);
    problems
        .into_iter()
        .chain(settings::apply(&mut settings, path, "", overrides))
        .next()
        .map_or(Ok(()), Err)?;
    let shape = |it: &Settings| {
        (it.terrain.clone(), it.regions, it.world.side_m, it.world.corner_m, it.world.seed)
    };
    if shape(&settings) != shape(&as_packed) {
        return Err(Problem::new(path, "the land and the regions of a pack cannot be changed")
            .with_help("give that `--set` to `throng pack`"));
    }
    let (hashes, shelf) = (
        [table.code, table.terrain],
        Shelf::of_pack(Pack { table, reading: Mutex::new((file, VecDeque::new())) }),
    );
    let [code, terrain] = hashes.map(|hash| shelf.blob(hash).ok_or_else(damaged));
    let code = Code::from_text(std::str::from_utf8(&code?).map_err(|_| damaged())?)?;
    let terrain = code.content.over(Terrain::from_bytes(&terrain?).map_err(|_| damaged())?).into();
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let pipeline = Pipeline::new(folder, &settings, None, shelf).into();
    Ok(World {
        folder: folder.into(),
        settings,
        terrain,
        code: code.into(),
        pipeline,
        is_packed: true,
        written: (text, all),
        notes: Vec::new(),
    })
}

impl Pack {
    pub fn blob(&self, hash: Hash) -> Option<Arc<[u8]>> {
        let (place, length) = self.table.blobs.get(&hash)?;
        let (file, kept) = &mut *self.reading.lock().unwrap_or_else(PoisonError::into_inner);
        let Some((_, region)) =
            self.table.regions.iter().find(|(_, region)| region.contains(&place.start))
        else {
            return unpack(&read(file, place.clone())?, *length).map(Arc::from);
        };
        if !kept.iter().any(|(its, _)| its == region) {
            while kept.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() > KEPT_BYTES {
                kept.pop_front();
            }
            kept.push_back((region.clone(), read(file, region.clone())?));
        }
        let (_, bytes) = kept.iter().find(|(its, _)| its == region)?;
        unpack(
            bytes.get(
                (place.start - region.start) as usize
                    ..place.end.checked_sub(region.start)? as usize,
            )?,
            *length,
        )
        .map(Arc::from)
    }
}

fn read(file: &mut File, place: Range<u64>) -> Option<Vec<u8>> {
    let length = place
        .end
        .checked_sub(place.start)
        .filter(|_| file.metadata().is_ok_and(|it| it.len() >= place.end))?;
    let mut bytes = vec![0; length as usize];
    file.seek(SeekFrom::Start(place.start))
        .and_then(|_| file.read_exact(&mut bytes))
        .ok()
        .map(|()| bytes)
}

fn unpack(packed: &[u8], length: u32) -> Option<Vec<u8>> {
    (u64::from(length) <= BEST_RATIO * packed.len() as u64)
        .then(|| lz4_flex::decompress(packed, length as usize).ok())?
}
