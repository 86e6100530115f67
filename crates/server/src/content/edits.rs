//! Where the Studio's edits go: into the world's folder or, on a cluster, into the store, from which every node lays
//! them over its own folder.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::Duration,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use throng_content::{
    Pipeline, Problem,
    editing::{Files, write_file, write_into_folder},
};
use throng_store::{Address, Error, Store};
use throng_wire::{
    content::Hash,
    saved::{Guard, Record, Table, Write},
};

use crate::bus::office::locked;

/// The groups of [`Table::Files`]: a file's [`Entry`] under its path, its bytes under `#` and its path, and the
/// record whose rank counts the changes.
const ENTRIES: i64 = 0;
const BODIES: i64 = 1;
const REVISION: (&str, i64) = ("#", 2);
/// A copy that is no longer wanted stays this long, as another node may share the folder.
const STALE: Duration = Duration::from_secs(3600);

#[derive(Serialize, Deserialize)]
struct Entry {
    hash: Hash,
    /// What the folder had. Once it has something else, by an export or by hand, that counts again.
    replaces: Option<Hash>,
}

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error(transparent)]
    File(#[from] Problem),
    #[error(transparent)]
    Store(#[from] Error),
}

pub struct Edits {
    pub pipeline: Arc<Pipeline>,
    store: Address,
    /// On a cluster, where this node has its copies.
    copies: Option<PathBuf>,
    turn: Mutex<()>,
}

/// The files that a store has for the world in a folder, and that the folder has nothing newer of.
pub fn edited_files(store: &mut dyn Store, folder: &Path) -> Result<Files, Error> {
    entries_for(store, folder)?
        .into_keys()
        .map(|name| Ok((name.clone(), body(store, &name)?)))
        .collect()
}

/// Takes all edited files out of a store, and gives their names. Nodes see it at their next edit, save or start.
pub fn forget_edits(store: &mut dyn Store) -> Result<Vec<String>, Error> {
    let names =
        store.group(Table::Files, ENTRIES)?.iter().map(|it| it.key.name().to_owned()).collect();
    store
        .apply(&[], &[ENTRIES, BODIES].map(|group| Write::DeleteGroup(Table::Files, group)))
        .map(|()| names)
}

fn hash_in(folder: &Path, name: &str) -> Option<Hash> {
    fs::read(folder.join(name)).ok().map(|bytes| Hash::of(&bytes))
}

fn entries_for(store: &mut dyn Store, folder: &Path) -> Result<BTreeMap<String, Hash>, Error> {
    let mut all = BTreeMap::new();
    for record in store.group(Table::Files, ENTRIES)? {
        let (name, Entry { hash, replaces }) = (record.key.name(), record.read()?);
        let is_inside =
            Path::new(name).components().all(|it| matches!(it, std::path::Component::Normal(_)));
        all.extend(
            (is_inside && hash_in(folder, name) == replaces).then(|| (name.to_owned(), hash)),
        );
    }
    Ok(all)
}

fn body(store: &mut dyn Store, name: &str) -> Result<Vec<u8>, Error> {
    let text: Option<String> =
        store.get(Table::Files, format!("#{name}"))?.map(|it| it.read()).transpose()?;
    let bytes = text.and_then(|text| BASE64_STANDARD.decode(text).ok());
    bytes.ok_or_else(|| Error::Unavailable(format!("the store's copy of {name} is damaged")))
}

impl Edits {
    pub fn new(pipeline: Arc<Pipeline>, store: Address, copies: Option<PathBuf>) -> Edits {
        Edits { pipeline, store, copies, turn: Mutex::default() }
    }

    pub fn are_stored(&self) -> bool {
        self.copies.is_some()
    }

    /// Has the pipeline see all that the store has, and says whether there is any. It waits for the store.
    pub fn refresh(&self) -> Result<bool, EditError> {
        let _turn = locked(&self.turn);
        if self.are_stored() { self.lay_over(&mut *self.store.open()?) } else { Ok(false) }
    }

    fn lay_over(&self, store: &mut dyn Store) -> Result<bool, EditError> {
        let Some(copies) = &self.copies else { return Ok(false) };
        let mut laid = BTreeMap::new();
        for (name, hash) in entries_for(store, &self.pipeline.folder)? {
            let mut path = copies.join(hash.to_string()).join(&name);
            if !path.exists() {
                // It may have changed again meanwhile.
                let bytes = body(store, &name)?;
                path = copies.join(Hash::of(&bytes).to_string()).join(&name);
                write_file(&path, &bytes)?;
            }
            laid.insert(name, path);
        }
        for copy in fs::read_dir(copies).into_iter().flatten().flatten() {
            let is_old = copy
                .metadata()
                .and_then(|it| it.modified())
                .is_ok_and(|it| it.elapsed().is_ok_and(|age| age > STALE));
            if is_old && !laid.values().any(|path| path.starts_with(copy.path())) {
                let _ = fs::remove_dir_all(copy.path());
            }
        }
        let is_any = !laid.is_empty();
        self.pipeline.set_edits(laid);
        Ok(is_any)
    }

    /// Saves the files that `make` gives. It is run again if another node has saved some meanwhile, so no edit is
    /// made from files that are out of date.
    pub fn change<T, E: From<EditError>>(
        &self,
        make: impl Fn(&Pipeline, &mut dyn Store) -> Result<(T, Files), E>,
    ) -> Result<T, E> {
        let _turn = locked(&self.turn);
        let store = &mut *self.store.open().map_err(EditError::from)?;
        loop {
            let revision = store
                .get(Table::Files, REVISION.0)
                .map_err(EditError::from)?
                .map(|record| record.rank);
            self.lay_over(store)?;
            let (made, files) = make(&self.pipeline, store)?;
            let saved = match self.are_stored() {
                _ if files.is_empty() => Ok(()),
                true => self.store_files(store, revision, &files).map_err(EditError::from),
                false => write_into_folder(&self.pipeline, &files).map_err(EditError::from),
            };
            if !matches!(saved, Err(EditError::Store(Error::Conflict(_)))) {
                return Ok(saved.and_then(|()| self.lay_over(store)).map(|_| made)?);
            }
        }
    }

    fn store_files(
        &self,
        store: &mut dyn Store,
        revision: Option<i64>,
        files: &Files,
    ) -> Result<(), Error> {
        let records = files.iter().flat_map(|(name, bytes)| {
            let entry =
                Entry { hash: Hash::of(bytes), replaces: hash_in(&self.pipeline.folder, name) };
            [
                Record::new(name.as_str(), ENTRIES, 0, &entry),
                Record::new(format!("#{name}"), BODIES, 0, &BASE64_STANDARD.encode(bytes)),
            ]
        });
        let next = Record::new(REVISION.0, REVISION.1, revision.unwrap_or(0) + 1, &());
        let writes: Vec<_> =
            records.chain([next]).map(|record| Write::Put(Table::Files, record)).collect();
        store.apply(&[Guard(Table::Files, REVISION.0.into(), revision)], &writes)
    }
}
