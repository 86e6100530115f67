//! An archive: one folder of files, what it has, and what is deleted from it.

use std::{
    collections::BTreeMap,
    fs,
    hash::{BuildHasher, RandomState},
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use parquet::errors::Result as Outcome;
use serde::{Deserialize, Serialize};
use throng_wire::content::Bounds;

use crate::{
    Filter,
    reading::{Group, visit_groups},
};

/// Its name starts as those do that Parquet's readers pass over.
const SALT_FILE: &str = "_salt";
/// A file that was being written this long ago was cut off.
const ABANDONED: Duration = Duration::from_secs(86_400);

#[derive(Clone, Debug)]
pub struct Archive {
    folder: PathBuf,
}

#[derive(Clone, Copy, Debug)]
pub struct Retention {
    pub age: Duration,
    pub bytes: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facets {
    pub events: BTreeMap<String, u64>,
    pub maps: BTreeMap<String, u64>,
    /// Each with its newest time too.
    pub versions: BTreeMap<String, (u64, i64)>,
    pub span_ms: Option<[i64; 2]>,
    pub bounds: Option<Bounds>,
}

impl Facets {
    pub fn merge(mut self, other: Facets) -> Facets {
        for (name, count) in other.events {
            *self.events.entry(name).or_default() += count;
        }
        for (name, count) in other.maps {
            *self.maps.entry(name).or_default() += count;
        }
        for (name, (count, newest)) in other.versions {
            let own = self.versions.entry(name).or_insert((0, newest));
            *own = (own.0 + count, own.1.max(newest));
        }
        self.span_ms = self
            .span_ms
            .into_iter()
            .chain(other.span_ms)
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        self.bounds = self.bounds.into_iter().chain(other.bounds).reduce(Bounds::with);
        self
    }

    /// A square with a margin round all of its events.
    pub fn square(&self) -> Option<Bounds> {
        let bounds @ Bounds([min_x, min_z, max_x, max_z]) = self.bounds?;
        let [x, z] = bounds.middle();
        Some(Bounds::around(x, z, ((max_x - min_x).max(max_z - min_z) * 0.55).max(32.0)))
    }
}

impl Archive {
    /// Nothing is made until something is written.
    pub fn in_data(data: &Path) -> Archive {
        Archive { folder: data.join("telemetry") }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The folder's own secret. It also tells two nodes that share a folder from two that do not.
    pub fn salt(&self) -> io::Result<[u8; 32]> {
        let path = self.folder.join(SALT_FILE);
        if !path.exists() {
            let [random, own] =
                [0, 1].map(|it| RandomState::new().hash_one((it, SystemTime::now())));
            let partial = self.folder.join(format!(".{own:x}"));
            fs::create_dir_all(&self.folder)?;
            write!(fs::File::create(&partial)?, "{random:016x}{own:016x}")?;
            // Unlike a renaming, this leaves the file of another node that was quicker.
            let linked = fs::hard_link(&partial, &path);
            if linked.is_err() && !path.exists() {
                fs::rename(partial, &path)
            } else {
                fs::remove_file(partial)
            }?;
        }
        Ok(*blake3::hash(&fs::read(path)?).as_bytes())
    }

    /// Each with when it was written and its size, the newest first.
    fn files(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(SystemTime, PathBuf, u64)> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let described =
            entries.filter(|it| is_wanted(&it.file_name().to_string_lossy())).filter_map(|entry| {
                let metadata = entry.metadata().ok()?;
                Some((metadata.modified().ok()?, entry.path(), metadata.len()))
            });
        let mut files: Vec<_> = described.collect();
        files.sort_by(|a, b| b.cmp(a));
        files
    }

    fn whole_files(&self) -> Vec<(SystemTime, PathBuf, u64)> {
        self.files(|name| name.ends_with(".parquet") && !name.starts_with('.'))
    }

    /// The newest files come first. One that cannot be read is named in the log, and the rest still count.
    pub(crate) fn visit(&self, filter: &Filter, mut visit: impl FnMut(&Group) -> Outcome<()>) {
        for (_, path, _) in self.whole_files() {
            if let Some(cause) =
                visit_groups(&path, filter, &mut visit).err().filter(|_| path.exists())
            {
                tracing::warn!("{} is left out of telemetry: {cause}", path.display());
            }
        }
    }

    /// Of the row groups that a filter meets.
    pub fn facets(&self, filter: &Filter) -> Facets {
        let mut all = Facets::default();
        self.visit(filter, |group @ Group { kind, span_ms, .. }| {
            // The steps of trails only belong to deaths.
            let rows = if kind.event == "trail" { 0 } else { group.rows as u64 };
            all = std::mem::take(&mut all).merge(Facets {
                events: [(kind.event.clone(), rows)].into(),
                maps: [(kind.map.clone(), rows)].into(),
                versions: [(kind.version.clone(), (rows, span_ms[1]))].into(),
                span_ms: Some(*span_ms),
                bounds: Some(group.bounds),
            });
            Ok(())
        });
        all
    }

    /// Deletes the files that were written too long ago, and then the oldest until the rest fit. Says how many.
    pub fn prune(&self, Retention { age, bytes }: Retention) -> usize {
        let is_older = |written: &SystemTime, age| written.elapsed().is_ok_and(|it| it > age);
        let partial = self
            .files(|name| name.starts_with('.'))
            .into_iter()
            .filter(|it| is_older(&it.0, ABANDONED));
        let mut total = 0;
        let whole = self.whole_files().into_iter().filter(|(written, _, size)| {
            total += size;
            total > bytes || is_older(written, age)
        });
        whole.chain(partial).filter(|(_, path, _)| fs::remove_file(path).is_ok()).count()
    }

    pub fn bytes(&self) -> u64 {
        self.whole_files().iter().map(|it| it.2).sum()
    }
}
