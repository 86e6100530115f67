//! The files that seeds are made of, and a folder for readers that want a path.

use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use tempfile::TempDir;
use throng_content::{Problem, World};

pub static WORLD: LazyLock<World> = LazyLock::new(|| {
    World::load(&root().join("fuzz/world"), &[]).unwrap_or_else(|problem| panic!("{problem}"))
});

/// The repository's folder.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A relative path starts from the repository's folder.
pub fn read(path: impl AsRef<Path>) -> Vec<u8> {
    let path = root().join(path);
    fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The bytes of all the files under a folder.
pub fn files_in(folder: impl AsRef<Path>) -> Vec<Vec<u8>> {
    let entries = fs::read_dir(root().join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().flat_map(|it| if it.is_dir() { files_in(it) } else { vec![read(it)] }).collect()
}

/// Writes a target's seeds into the folder that `THRONG_FUZZ_CORPUS` names, if that is set.
pub fn sow(seeds: fn() -> Vec<Vec<u8>>) {
    let Some(corpus) = env::var_os("THRONG_FUZZ_CORPUS").map(PathBuf::from) else { return };
    for (number, seed) in seeds().iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}

pub fn scratch() -> &'static Path {
    static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());
    FOLDER.path()
}

pub fn write_scratch(name: &str, bytes: &[u8]) -> PathBuf {
    let path = scratch().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

/// A refusal gives a cause, and quotes nothing that would steer a terminal.
pub fn check_problem(problem: &Problem) {
    let text = problem.to_string();
    assert!(!problem.cause().is_empty(), "{text:?}");
    assert!(!text.contains(|it: char| it.is_control() && it != '\n'), "{text:?}");
}
