//! Builds the viewer and the Studio with npm in Cargo's output folder, and lists their files for the binary to embed.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::{Command, exit},
};

/// What the bundle is made from.
const SOURCES: [&str; 16] = [
    "package.json",
    "package-lock.json",
    "tsconfig.base.json",
    "client/package.json",
    "client/tsconfig.json",
    "client/src",
    "viewer/package.json",
    "viewer/tsconfig.json",
    "viewer/vite.config.ts",
    "viewer/index.html",
    "viewer/src",
    "studio/package.json",
    "studio/tsconfig.json",
    "studio/vite.config.ts",
    "studio/index.html",
    "studio/src",
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let (bundle, mut list) = (build_viewer(&out)?, String::new());
    for file in files_under(&bundle)? {
        let name = file
            .strip_prefix(&bundle)
            .expect("it is under it")
            .to_string_lossy()
            .replace('\\', "/");
        list += &format!("({name:?}, include_bytes!({file:?})),");
    }
    fs::write(out.join("files.rs"), format!("&[{list}]"))
}

fn build_viewer(out: &Path) -> io::Result<PathBuf> {
    let (web, work) = (Path::new("."), out.join("web"));
    for source in SOURCES {
        println!("cargo::rerun-if-changed={}", web.join(source).display());
        if work.join(source).is_dir() {
            fs::remove_dir_all(work.join(source))?;
        }
        for file in files_under(&web.join(source))? {
            let copy = work.join(file.strip_prefix(web).expect("it is under it"));
            fs::create_dir_all(copy.parent().expect("it is in a folder"))?;
            fs::copy(file, copy)?;
        }
    }
    let (lock, installed) =
        (fs::read(work.join("package-lock.json"))?, work.join("installed.json"));
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        npm(&work, &["ci", "--no-audit", "--no-fund", "--include=dev"]);
        fs::write(installed, lock)?;
    }
    for (workspace, folder) in [("viewer", "bundle"), ("studio", "bundle/studio")] {
        let (workspace, folder) =
            (format!("--workspace={workspace}"), format!("--outDir=../../{folder}"));
        npm(&work, &["run", "build", &workspace, "--", &folder, "--emptyOutDir"]);
    }
    Ok(out.join("bundle"))
}

fn npm(folder: &Path, arguments: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    match Command::new(program).args(arguments).current_dir(folder).stdout(io::stderr()).status() {
        Ok(status) if status.success() => return,
        Ok(_) => eprintln!("`npm {}` failed while building the viewer", arguments.join(" ")),
        Err(_) => eprintln!(
            "The viewer needs Node 20.19, 22.12 or later: install it, or build with --no-default-features."
        ),
    }
    exit(1);
}

fn files_under(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        files.extend(files_under(&entry?.path())?);
    }
    files.sort();
    Ok(files)
}
