//! The shelf: bytes by the hash of what they are, or of what they were made from.
//!
//! A folder of them can be shared by any number of processes, as each file is written whole and never changes.

use std::{
    collections::HashMap,
    fs,
    io::Write,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use throng_wire::content::{Blob, Hash};

use crate::{file, pack::Pack};

#[derive(Debug, Default)]
pub struct Shelf {
    folder: Option<PathBuf>,
    pack: Option<Pack>,
    /// All that the folder could not take.
    memory: Mutex<HashMap<Hash, Arc<[u8]>>>,
}

impl Shelf {
    pub(crate) fn new(folder: Option<PathBuf>) -> Shelf {
        Shelf { folder, ..Shelf::default() }
    }

    pub(crate) fn of_pack(pack: Pack) -> Shelf {
        Shelf { pack: Some(pack), ..Shelf::default() }
    }

    /// Nothing if it is missing or damaged.
    pub fn blob(&self, hash: Hash) -> Option<Arc<[u8]>> {
        let bytes =
            self.pack.as_ref().map_or_else(|| self.read("blobs", hash), |pack| pack.blob(hash))?;
        (Hash::of(&bytes) == hash).then_some(bytes)
    }

    pub fn put(&self, bytes: &[u8]) -> Blob {
        let blob = Blob::of(bytes);
        self.write("blobs", blob.hash, bytes);
        blob
    }

    pub(super) fn read(&self, kind: &str, name: Hash) -> Option<Arc<[u8]>> {
        let known = self.memory().get(&name).cloned();
        known.or_else(|| Some(fs::read(self.path(kind, name)?).ok()?.into()))
    }

    pub(super) fn write(&self, kind: &str, name: Hash, bytes: &[u8]) {
        let write = |path: PathBuf| {
            fs::create_dir_all(path.with_file_name(""))
                .and_then(|()| file::write_whole(&path, |it| it.write_all(bytes)))
                .ok()
        };
        if self.path(kind, name).and_then(write).is_none() {
            self.memory().insert(name, bytes.into());
        }
    }

    fn path(&self, kind: &str, name: Hash) -> Option<PathBuf> {
        let name = name.to_string();
        Some(self.folder.as_ref()?.join(kind).join(&name[..2]).join(&name[2..]))
    }

    fn memory(&self) -> MutexGuard<'_, HashMap<Hash, Arc<[u8]>>> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
