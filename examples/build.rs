//! Lists the example worlds' files for `throng new` to embed.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

fn main() -> io::Result<()> {
    let examples = Path::new(".").canonicalize()?;
    let (mut list, mut waiting) = (Vec::new(), vec![examples.clone()]);
    while let Some(folder) = waiting.pop() {
        for entry in fs::read_dir(&folder)? {
            let path = entry?.path();
            let name = path
                .strip_prefix(&examples)
                .expect("it is under it")
                .to_string_lossy()
                .replace('\\', "/");
            // What running a world or `throng types` leaves behind is not part of it.
            if path
                .file_name()
                .is_some_and(|it| it.to_string_lossy().starts_with('.') || it == "types")
            {
                continue;
            }
            if folder == examples && !path.join("world.toml").exists() {
                continue;
            }
            // Watching a whole world would rebuild this whenever that had saved.
            if folder.parent() == Some(&examples) {
                println!("cargo::rerun-if-changed={}", path.display());
            }
            match path.is_dir() {
                true => waiting.push(path),
                false => list.push(format!("({name:?}, include_bytes!({path:?}))")),
            }
        }
    }
    list.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(out.join("files.rs"), format!("&[{}]", list.join(",")))
}
