//! Files that are dropped into the Studio: a model for an object of the land, and an item's icon.

use std::path::Path;

use throng_formats::{Image, Model};
use toml_edit::{Item, Table, value};

use super::{Document, Files, merging::plain_key};
use crate::{Pipeline, Problem, entry};

const LAND_FILE: &str = "land/land.toml";

/// Registers an object, or replaces the model of the one that has the name. Gives its kind, and whether it is new.
pub fn add_object(
    pipeline: &Pipeline,
    name: &str,
    glb: Vec<u8>,
) -> Result<(u16, bool, Files), Problem> {
    let wrong = |cause: String| Problem::new(Path::new(name), cause);
    let stem =
        name.rsplit_once('.').filter(|it| it.1.eq_ignore_ascii_case("glb")).map_or(name, |it| it.0);
    let name = entry::name(stem).map_err(wrong)?;
    let land =
        pipeline.build()?.land.ok_or_else(|| wrong("only endless land has objects".into()))?;
    let known = land.info.objects.iter().find(|(_, it)| it.name == name);
    // Whatever else has the same file, such as the prefab that the object turns into, changes with it.
    let own = known
        .and_then(|(_, it)| it.model.clone())
        .filter(|path| path.to_lowercase().ends_with(".glb"));
    let path = own.clone().unwrap_or(format!("models/{name}.glb"));
    if own.is_none() && pipeline.find(&path)?.is_some() {
        return Err(wrong(format!("`{path}` exists, and is not this object's"))
            .with_help("give the object another name"));
    }
    if !glb.starts_with(b"glTF") {
        return Err(wrong("this is not a GLB file".into())
            .with_help("export it as binary glTF, with its textures inside"));
    }
    let mut read = |asked: &str| {
        if asked == path { Ok(glb.clone()) } else { Err(format!("it needs `{asked}` beside it")) }
    };
    Model::read(&path, &mut read).map_err(|error| Problem::of_import(error, Path::new("")))?;

    let unused = || land.info.objects.keys().max().map_or(Some(1), |last| last.checked_add(1));
    let kind = known
        .map(|(kind, _)| *kind)
        .or_else(unused)
        .ok_or_else(|| wrong("no kind is left for it".into()))?;
    let mut files = Files::from([(path.clone(), glb)]);
    if own.is_none() {
        let mut document = Document::read(pipeline, LAND_FILE)?;
        let object = table_in(document.toml.as_item_mut(), "object", true)
            .and_then(|all| table_in(all, &name, false));
        let object = object
            .and_then(Item::as_table_like_mut)
            .ok_or_else(|| wrong("`object` is not a table".into()))?;
        object.entry("kind").or_insert(value(i64::from(kind)));
        object.insert("model", value(path));
        files.insert(LAND_FILE.into(), document.to_bytes());
    }
    Ok((kind, known.is_none(), files))
}

/// However its key is written. It is made if there is none.
fn table_in<'a>(parent: &'a mut Item, name: &str, is_implicit: bool) -> Option<&'a mut Item> {
    let parent = parent.as_table_like_mut()?;
    let written = parent
        .iter()
        .map(|(key, _)| key)
        .find(|key| plain_key(key) == name)
        .unwrap_or(name)
        .to_owned();
    let mut new = Table::new();
    new.set_implicit(is_implicit);
    Some(parent.entry(&written).or_insert(new.into()))
}

/// Gives what an item's `icon` is to be, which has a number if another picture has the name.
pub fn add_icon(
    pipeline: &Pipeline,
    name: &str,
    bytes: Vec<u8>,
) -> Result<(String, Files), Problem> {
    let wrong = |cause: String| Problem::new(Path::new(name), cause);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let stem = entry::name(stem).map_err(wrong)?;
    let mut icon = format!("icons/{stem}.{}", extension.to_lowercase());
    for number in 2.. {
        match pipeline.find(&format!("client/{icon}"))? {
            Some(path) if std::fs::read(&path).is_ok_and(|it| it != bytes) => {
                icon = format!("icons/{stem}_{number}.{}", extension.to_lowercase())
            }
            _ => break,
        }
    }
    let is_one = match &*extension.to_lowercase() {
        "svg" => String::from_utf8_lossy(&bytes).contains("<svg"),
        "png" | "jpg" | "jpeg" => Image::read(name, &bytes).is_ok(),
        "webp" => bytes.get(8..12) == Some(b"WEBP"),
        _ => return Err(wrong("an icon is an SVG, a PNG, a JPEG or a WebP".into())),
    };
    match is_one {
        true => Ok((icon.clone(), [(format!("client/{icon}"), bytes)].into())),
        false => {
            Err(wrong(format!("this is not a picture in the format {}", extension.to_uppercase())))
        }
    }
}
