//! Reads the part of a world folder that can change while it runs: scripts, items, bots, the client
//! module and content.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use throng_script::Sources;

use crate::{Content, Items, Pipeline, Problem, file};

const MAX_SCRIPT_MIB: u64 = 1;
const MAX_CLIENT_FILE_MIB: u64 = 16;
/// For each folder.
const MAX_FOLDER_MIB: u64 = 64;
const MAX_FILES: usize = 2000;
/// For each folder of content.
const MAX_CONTENT_MIB: u64 = 16_384;
const MAX_CONTENT_FILES: usize = 50_000;
const MAX_DEPTH: usize = 12;
const LUAU: [&str; 2] = ["luau", "lua"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    pub scripts: Sources,
    pub items: Items,
    pub bots: Sources,
    /// By their paths within the `client` folder.
    pub client: BTreeMap<String, Vec<u8>>,
    pub content: Arc<Content>,
}

impl Code {
    pub const FOLDERS: [&str; 4] = ["scripts", "bots", "client", "items"];

    pub fn read(pipeline: &Pipeline) -> Result<Code, Problem> {
        let folder = &*pipeline.folder;
        let mut client = BTreeMap::new();
        for (name, path) in pipeline.list("client")? {
            client.insert(name["client/".len()..].into(), file::read(&path, MAX_CLIENT_FILE_MIB)?);
        }
        Ok(Code {
            scripts: read_luau(folder, "scripts")?,
            items: Items::read_listed(pipeline.list("items")?)
                .map_err(|mut problems| problems.swap_remove(0))?,
            bots: read_luau(folder, "bots")?,
            client,
            content: pipeline.build()?.into(),
        })
    }

    /// As a cluster keeps it for its nodes.
    pub fn to_text(&self) -> String {
        let client: BTreeMap<_, _> =
            self.client.iter().map(|(name, it)| (name, hex::encode(it))).collect();
        serde_json::json!([self.scripts, self.items.files, self.bots, client, self.content])
            .to_string()
    }

    pub fn from_text(text: &str) -> Result<Code, Problem> {
        type Parts =
            (Sources, Vec<(PathBuf, String)>, Sources, BTreeMap<String, String>, Arc<Content>);
        let unreadable = |cause: String| Problem::new(Path::new("the cluster's scripts"), cause);
        let (scripts, items, bots, client, content): Parts =
            serde_json::from_str(text).map_err(|it| unreadable(it.to_string()))?;
        let items = Items::parse(items.iter().map(|(path, text)| (path.as_path(), text.as_str())));
        let client =
            client.into_iter().map(|(name, bytes)| hex::decode(bytes).map(|bytes| (name, bytes)));
        let client = client.collect::<Result<_, _>>().map_err(|it| unreadable(it.to_string()))?;
        Ok(Code {
            scripts,
            items: items.map_err(|mut problems| problems.swap_remove(0))?,
            bots,
            client,
            content,
        })
    }

    /// What telemetry calls it, unless the settings give it a name.
    pub fn version(&self) -> String {
        let all = (
            &self.scripts,
            &self.items.files,
            self.content.geography.version,
            &self.content.quests,
        );
        crate::pipeline::digest(&all).to_string()[..8].into()
    }

    /// Names the client module's files as they are now, if there is one.
    pub fn module_version(&self) -> Option<String> {
        let mut hasher = self.client.contains_key("main.js").then(blake3::Hasher::new)?;
        for (name, bytes) in &self.client {
            hasher
                .update(blake3::hash(name.as_bytes()).as_bytes())
                .update(blake3::hash(bytes).as_bytes());
        }
        Some(hasher.finalize().to_hex()[..16].into())
    }
}

impl serde::Serialize for Code {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&self.to_text())
    }
}

impl<'de> serde::Deserialize<'de> for Code {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Code, D::Error> {
        Code::from_text(&String::deserialize(from)?).map_err(serde::de::Error::custom)
    }
}

/// The Luau files under one of a world's folders, by their paths in the world.
pub fn read_luau(folder: &Path, within: &str) -> Result<Sources, Problem> {
    let mut sources = Sources::new();
    for (name, path) in
        list(folder, within)?.into_iter().filter(|(_, it)| file::has_extension(it, &LUAU))
    {
        let name = format!("{}.luau", name.rsplit_once('.').map_or(&*name, |(stem, _)| stem));
        if sources.insert(name.clone(), file::read_text(&path, MAX_SCRIPT_MIB)?).is_some() {
            return Err(Problem::new(
                &path,
                format!("this and another file both stand for `{name}`"),
            )
            .with_help("remove or rename one of them"));
        }
    }
    Ok(sources)
}

/// A script that lies where nothing loads it.
pub(crate) fn stray_script(folder: &Path) -> Option<PathBuf> {
    let paths = fs::read_dir(folder).ok()?.filter_map(|entry| Some(entry.ok()?.path()));
    paths.filter(|path| file::has_extension(path, &LUAU) && !is_scratch(path)).min()
}

/// One of a world's folders, in whatever letter case it has.
pub fn subfolder(folder: &Path, name: &str) -> Option<PathBuf> {
    let paths = fs::read_dir(folder).ok()?.filter_map(|entry| Some(entry.ok()?.path()));
    paths
        .filter(|path| {
            path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name)) && path.is_dir()
        })
        .max()
}

/// Hidden files, and what editors leave beside the ones that they save.
fn is_scratch(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#']) || name.ends_with('~') || name == "node_modules"
}

pub(crate) fn list(folder: &Path, within: &str) -> Result<Vec<(String, PathBuf)>, Problem> {
    let Some(root) = subfolder(folder, within) else { return Ok(Vec::new()) };
    let is_content = Content::FOLDERS.contains(&within);
    let (max_files, max_mib) =
        if is_content { (MAX_CONTENT_FILES, MAX_CONTENT_MIB) } else { (MAX_FILES, MAX_FOLDER_MIB) };
    // Anyone can fetch these folders, and a link could lead to any file on the machine.
    let refuse_link = |path: &Path| match (is_content || ["bots", "client"].contains(&within))
        && path.is_symlink()
    {
        true => Err(Problem::new(
            path,
            format!("`{within}` is public, so it may not be or hold a link"),
        )
        .with_help("copy the files in")),
        false => Ok(()),
    };
    refuse_link(&root)?;
    let (mut found, mut waiting, mut bytes) =
        (Vec::new(), vec![(within.to_owned(), root.clone())], 0);
    while let Some((prefix, path)) = waiting.pop() {
        let unreadable = |error| Problem::new(&path, format!("cannot read the folder: {error}"));
        if prefix.matches('/').count() > MAX_DEPTH {
            return Err(Problem::new(
                &path,
                format!("folders lie more than {MAX_DEPTH} deep here"),
            ));
        }
        for entry in fs::read_dir(&path).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let (name, path) = (format!("{prefix}/{}", entry.file_name().display()), entry.path());
            if is_scratch(&path) {
                continue;
            }
            refuse_link(&path)?;
            match fs::metadata(&path) {
                Ok(metadata) if metadata.is_dir() => waiting.push((name, path)),
                Ok(metadata) if metadata.is_file() => {
                    bytes += metadata.len();
                    found.push((name, path));
                }
                // It went while the folder was being read, or is no file.
                _ => {}
            }
            if found.len() + waiting.len() > max_files || bytes > max_mib << 20 {
                let cause =
                    format!("the folder holds more than {max_files} files or {max_mib} MiB");
                return Err(Problem::new(&root, cause));
            }
        }
    }
    found.sort();
    Ok(found)
}
