//! The pipeline: turns the files of a world's content into what servers and clients use, a step at a time.
//!
//! A step's result is kept under the hash of all that the step read, so it is made once for a whole team.

mod assets;
mod shelf;

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, SystemTime},
};

use serde::{Serialize, de::DeserializeOwned};
use throng_space::Terrain;
use throng_wire::content::{Blob, Hash};

pub(crate) use self::assets::{Library, MapFacts};
pub use self::shelf::Shelf;
use crate::{Content, Problem, Settings, code, content::Bytes, file};

/// It grows whenever a step would make something else of the same files.
const STEP_FORMAT: u32 = 1;
const MAX_FILE_MIB: u64 = 128;
/// A file that is newer than this could be written again with no change to its time.
const SETTLED: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub struct Pipeline {
    pub folder: PathBuf,
    pub(crate) settings: Settings,
    /// The terrain of `terrain.heightmap`, in an endless world.
    pub(crate) home: Option<Bytes>,
    /// That of a world that is not endless.
    pub(crate) bounded: Option<Arc<Terrain>>,
    pub shelf: Arc<Shelf>,
    memory: Mutex<Memory>,
    /// Files elsewhere that take the place of the folder's, by their paths in the world.
    edits: Mutex<BTreeMap<String, PathBuf>>,
    /// Held while files are read, and while several are written that belong together.
    stillness: Mutex<()>,
}

#[derive(Debug, Default)]
struct Memory {
    /// Each file's hash, with the length and the time that it had.
    hashes: HashMap<PathBuf, ((u64, SystemTime), Hash)>,
    /// The blobs that are known to be whole on the shelf.
    checked: HashSet<Hash>,
}

/// One run of the pipeline.
pub(crate) struct Build<'a> {
    pub pipeline: &'a Pipeline,
    memory: &'a mut Memory,
    /// By their paths in the world.
    pub files: BTreeMap<String, PathBuf>,
    in_lower_case: BTreeMap<String, String>,
    /// The files whose steps had to be run.
    pub rebuilt: Vec<String>,
    pub notes: Vec<String>,
}

/// What a step reads and writes through.
pub(crate) struct Step<'a, 'b> {
    build: &'a mut Build<'b>,
    inputs: Vec<(String, Hash)>,
    outputs: Vec<Hash>,
}

impl Pipeline {
    pub(crate) fn new(
        folder: &Path,
        settings: &Settings,
        terrain: Option<&Terrain>,
        shelf: Shelf,
    ) -> Pipeline {
        let bounded = terrain.filter(|_| !settings.terrain.endless).cloned().map(Arc::new);
        let home =
            terrain.filter(|_| settings.terrain.endless && settings.terrain.heightmap.is_some());
        let (home, memory) = (home.map(|it| Bytes(it.to_bytes())), Mutex::default());
        Pipeline {
            folder: folder.into(),
            settings: settings.clone(),
            home,
            bounded,
            shelf: shelf.into(),
            memory,
            edits: Mutex::default(),
            stillness: Mutex::default(),
        }
    }

    pub fn set_edits(&self, edits: BTreeMap<String, PathBuf>) {
        let _still = self.hold_still();
        *self.edits.lock().unwrap_or_else(PoisonError::into_inner) = edits;
    }

    pub(crate) fn hold_still(&self) -> MutexGuard<'_, ()> {
        self.stillness.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The files under one of the world's folders, each by its path in the world.
    pub(crate) fn list(&self, within: &str) -> Result<Vec<(String, PathBuf)>, Problem> {
        let (mut all, edits) = (
            code::list(&self.folder, within)?,
            self.edits.lock().unwrap_or_else(PoisonError::into_inner),
        );
        let edits: Vec<_> =
            edits.iter().filter(|(name, _)| name.split('/').next() == Some(within)).collect();
        all.retain(|(name, _)| !edits.iter().any(|(edited, _)| edited.eq_ignore_ascii_case(name)));
        all.extend(edits.into_iter().map(|(name, path)| (name.clone(), path.clone())));
        all.sort();
        Ok(all)
    }

    /// Where a file of the world is, in whatever letter case.
    pub fn find(&self, name: &str) -> Result<Option<PathBuf>, Problem> {
        let all = self.list(name.split('/').next().unwrap_or_default())?;
        Ok(all.into_iter().find(|(its, _)| its.eq_ignore_ascii_case(name)).map(|(_, path)| path))
    }

    pub(crate) fn build(&self) -> Result<Content, Problem> {
        self.building(Content::make)
    }

    pub(crate) fn building<T>(
        &self,
        make: impl FnOnce(Build) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let _still = self.hold_still();
        let mut files = BTreeMap::new();
        for within in Content::FOLDERS {
            files.extend(self.list(within)?);
        }
        let in_lower_case = files.keys().map(|name| (name.to_lowercase(), name.clone())).collect();
        let memory = &mut self.memory.lock().unwrap_or_else(PoisonError::into_inner);
        make(Build {
            pipeline: self,
            memory,
            files,
            in_lower_case,
            rebuilt: Vec::new(),
            notes: Vec::new(),
        })
    }
}

impl<'a> Build<'a> {
    /// A file's own name, from one that may be written as Windows would let it be.
    pub fn find(&self, name: &str) -> Result<&str, String> {
        let name = throng_formats::resolve("", name)?;
        let found = self
            .files
            .get_key_value(&name)
            .map(|(name, _)| name)
            .or(self.in_lower_case.get(&name.to_lowercase()));
        let is_outside = !Content::FOLDERS
            .iter()
            .any(|folder| name.to_lowercase().starts_with(&format!("{folder}/")));
        found.map(String::as_str).ok_or_else(|| match is_outside {
            true => format!("`{name}` is in none of the folders {}", Content::FOLDERS.join(", ")),
            false => format!("there is no file `{name}`"),
        })
    }

    pub fn text(&self, name: &str, max_mib: u64) -> Result<(PathBuf, String), Problem> {
        file::read_text(&self.files[name], max_mib).map(|text| (self.files[name].clone(), text))
    }

    /// Gives what `make` made when it last had the same `name`, `options` and files, or else runs it.
    pub fn step<T: Serialize + DeserializeOwned>(
        &mut self,
        name: &str,
        options: impl Serialize,
        make: impl FnOnce(&mut Step) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let shelf = self.pipeline.shelf.clone();
        let key = digest(&(STEP_FORMAT, name, options, self.hash(name)));
        if let Some(made) = self.recall(key) {
            return Ok(made);
        }
        let mut step = Step { build: self, inputs: Vec::new(), outputs: Vec::new() };
        let (made, Step { inputs, outputs, .. }) = (make(&mut step)?, step);
        // A file that was saved meanwhile would put the result under the wrong key.
        if inputs.iter().all(|(name, hash)| self.hash(name) == Some(*hash)) {
            let json = serde_json::to_vec(&(&made, outputs)).expect("it is plain data");
            shelf.write(
                "steps",
                digest(&(key, &inputs)),
                &[&Hash::of(&json).0[..], &json].concat(),
            );
            let names: Vec<_> = inputs.iter().map(|(name, _)| name).collect();
            shelf.write("steps", key, serde_json::json!(names).to_string().as_bytes());
        }
        self.rebuilt.push(name.into());
        Ok(made)
    }

    fn recall<T: DeserializeOwned>(&mut self, key: Hash) -> Option<T> {
        let shelf = self.pipeline.shelf.clone();
        let names: Vec<String> = serde_json::from_slice(&shelf.read("steps", key)?).ok()?;
        let inputs: Vec<_> = names
            .into_iter()
            .map(|name| self.hash(&name).map(|hash| (name, hash)))
            .collect::<Option<_>>()?;
        let record = shelf.read("steps", digest(&(key, inputs)))?;
        let (_, json) =
            record.split_first_chunk().filter(|(hash, json)| Hash::of(json).0 == **hash)?;
        let (made, outputs): (T, Vec<Hash>) = serde_json::from_slice(json).ok()?;
        let checked = &mut self.memory.checked;
        outputs
            .into_iter()
            .all(|it| checked.contains(&it) || (shelf.blob(it).is_some() && checked.insert(it)))
            .then_some(made)
    }

    fn hash(&mut self, name: &str) -> Option<Hash> {
        let path = &self.files[self.find(name).ok()?];
        let stamp = fs::metadata(path).and_then(|it| Ok((it.len(), it.modified()?))).ok()?;
        if let Some((_, hash)) = self.memory.hashes.get(path).filter(|(known, _)| *known == stamp) {
            return Some(*hash);
        }
        let is_settled = stamp.1.elapsed().is_ok_and(|age| age > SETTLED);
        let hash = Hash::of(&file::read(path, MAX_FILE_MIB).ok()?);
        self.memory.hashes.extend(is_settled.then(|| (path.clone(), (stamp, hash))));
        Some(hash)
    }
}

impl Step<'_, '_> {
    pub fn read(&mut self, name: &str) -> Result<Vec<u8>, String> {
        let path = &self.build.files[self.build.find(name)?];
        let bytes = file::read(path, MAX_FILE_MIB)
            .map_err(|problem| format!("`{name}`: {}", problem.cause()))?;
        self.inputs.push((name.into(), Hash::of(&bytes)));
        Ok(bytes)
    }

    /// For a file that the step reads by itself.
    pub fn open(&mut self, name: &str) -> Result<PathBuf, Problem> {
        let path = self.build.pipeline.folder.join(name);
        self.read(name)
            .and_then(|_| Ok(self.build.files[self.build.find(name)?].clone()))
            .map_err(|cause| Problem::new(&path, cause))
    }

    pub fn put(&mut self, bytes: &[u8]) -> Blob {
        let blob = self.build.pipeline.shelf.put(bytes);
        self.outputs.push(blob.hash);
        blob
    }

    pub fn explain(&self, error: throng_formats::Error) -> Problem {
        Problem::of_import(error, &self.build.pipeline.folder)
    }
}

pub(crate) fn digest(value: &impl Serialize) -> Hash {
    Hash::of(&serde_json::to_vec(value).expect("it is plain data"))
}

/// Imports a file by itself. What it refers to must be in the world that it is in or, outside any, in its own folder.
pub fn read_beside<T>(
    path: &Path,
    import: impl FnOnce(&str, throng_formats::Reader) -> Result<T, throng_formats::Error>,
) -> Result<T, Problem> {
    let path = path.canonicalize().unwrap_or(path.into());
    let own = path.with_file_name("");
    let root = own.ancestors().find(|folder| folder.join("world.toml").is_file()).unwrap_or(&own);
    let name = path.strip_prefix(root).unwrap_or(&path).to_string_lossy().replace('\\', "/");
    let mut read = |name: &str| match root.join(name).canonicalize() {
        Ok(path) if path.starts_with(root) => {
            file::read(&path, MAX_FILE_MIB).map_err(|it| format!("`{name}`: {}", it.cause()))
        }
        Ok(_) => Err(format!("`{name}` is a link that leads out of the folder")),
        Err(_) => Err(format!("there is no file `{name}`")),
    };
    import(&name, &mut read).map_err(|error| Problem::of_import(error, root))
}
