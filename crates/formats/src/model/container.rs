//! Gathers a model's bytes from wherever it keeps them, and writes them as one GLB.

use std::collections::BTreeMap;

use base64::{Engine, engine};
use serde_json::{Value, json};

use super::{
    EXPORT_AGAIN,
    document::{Document, Source},
    links::VIEWS_OF_ACCESSORS,
};
use crate::{
    Error, Reader,
    reference::{fetch, locate},
};

/// Of a model's buffers, of its images, and of the GLB that is made.
const MAX_BYTES: usize = 256 << 20;
const TOO_LARGE: &str = "the model is larger than 256 MB";

/// The path and bytes of each image that a texture uses, by its index in the model.
pub type Images = BTreeMap<usize, (String, Vec<u8>)>;

/// A file's JSON and, if it is a GLB that has one, its binary chunk.
pub fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let Some(mut rest) = bytes.strip_prefix(b"glTF").and_then(|rest| rest.get(8..)) else {
        return Ok((bytes, None));
    };
    if bytes[4] != 2 {
        return Err(format!("glTF {} is not supported", bytes[4]));
    }
    let mut chunk = |name: &[u8]| {
        let (length, after) = rest.split_first_chunk()?;
        let length = u32::from_le_bytes(*length) as usize;
        let (body, after) = after.strip_prefix(name)?.split_at_checked(length)?;
        rest = after;
        Some(body)
    };
    Ok((chunk(b"JSON").ok_or("the GLB file is cut short")?, chunk(b"BIN\0")))
}

pub fn buffers(
    path: &str,
    document: &Document,
    binary: Option<&[u8]>,
    read: Reader,
) -> Result<Vec<Vec<u8>>, Error> {
    let mut room = MAX_BYTES;
    let load = |(index, buffer): (usize, &Source)| {
        let bytes = match (&buffer.uri, binary) {
            (Some(uri), _) => follow(path, uri, read)?.1,
            (None, Some(binary)) if index == 0 => binary.into(),
            (None, _) => {
                let cause = format!("buffer {index} has no bytes: the file may be cut short");
                return Err(Error::new(path, cause).help(EXPORT_AGAIN));
            }
        };
        room = room.checked_sub(bytes.len()).ok_or_else(|| Error::new(path, TOO_LARGE))?;
        Ok(bytes)
    };
    document.buffers.iter().enumerate().map(load).collect()
}

pub fn views<'a>(document: &Document, buffers: &'a [Vec<u8>]) -> Result<Vec<&'a [u8]>, String> {
    let all = document.buffer_views.iter().enumerate();
    all.map(|(index, view)| {
        let rest = buffers[view.buffer].get(view.byte_offset as usize..);
        rest.and_then(|rest| rest.get(..view.byte_length as usize)).ok_or_else(|| {
            let uri = document.buffers[view.buffer].uri.as_ref().filter(|uri| !is_data(uri));
            let name = uri.map_or(format!("buffer {}", view.buffer), |uri| format!("`{uri}`"));
            format!("{name} is too short for buffer view {index}")
        })
    })
    .collect()
}

pub fn images(
    path: &str,
    document: &Document,
    views: &[&[u8]],
    read: Reader,
) -> Result<Images, Error> {
    let (mut images, mut room) = (Images::new(), MAX_BYTES);
    for index in document.textures.iter().filter_map(|texture| texture.source) {
        if images.contains_key(&index) {
            continue;
        }
        let (name, bytes) = match &document.images[index] {
            Source { uri: Some(uri), .. } => follow(path, uri, read)?,
            Source { buffer_view: Some(view), .. } => (None, views[*view].into()),
            _ => return Err(Error::new(path, format!("image {index} is empty")).help(EXPORT_AGAIN)),
        };
        room = room.checked_sub(bytes.len()).ok_or_else(|| Error::new(path, TOO_LARGE))?;
        images.insert(index, (name.unwrap_or_else(|| format!("{path}#{index}")), bytes));
    }
    Ok(images)
}

fn is_data(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

/// A URI's bytes and, unless it holds them itself, their path.
fn follow(path: &str, uri: &str, read: Reader) -> Result<(Option<String>, Vec<u8>), Error> {
    if is_data(uri) {
        let text = uri.split_once(";base64,").map(|(_, text)| text.trim_end_matches('='));
        let bytes = text.and_then(|it| engine::general_purpose::STANDARD_NO_PAD.decode(it).ok());
        let wrong = || Error::new(path, "a `data:` URI is not valid base64").help(EXPORT_AGAIN);
        return Ok((None, bytes.ok_or_else(wrong)?));
    }
    let file = locate(path, &percent_decoded(uri))?;
    let bytes = fetch(path, &file, read)?;
    Ok((Some(file), bytes))
}

/// A `%` that starts no escape is kept: many exporters write a file's name as it is.
fn percent_decoded(uri: &str) -> String {
    let mut pieces = uri.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece[2..].bytes())),
            None => bytes.extend([b'%'].into_iter().chain(piece.bytes())),
        }
    }
    String::from_utf8(bytes).unwrap_or_else(|_| uri.into())
}

fn members<'a>(json: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    json.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten()
}

pub fn undraw(json: &mut Value, is_undrawn: &[bool]) {
    for (node, _) in members(json, "nodes").zip(is_undrawn).filter(|(_, is)| **is) {
        if let Value::Object(node) = node {
            node.retain(|key, _| !matches!(key.as_str(), "mesh" | "skin" | "weights"));
        }
    }
}

/// Keeps only the buffer views that accessors use, and the images that textures use.
pub fn pack(mut json: Value, views: &[&[u8]], images: &Images) -> Result<Vec<u8>, String> {
    let old_views = json["bufferViews"].take();
    let (mut binary, mut new_views, mut renumbered) = (Vec::new(), Vec::new(), BTreeMap::new());
    for accessor in members(&mut json, "accessors") {
        for pointer in VIEWS_OF_ACCESSORS {
            let Some(link) = accessor.pointer_mut(pointer) else { continue };
            let old = link.as_u64().unwrap_or(0) as usize;
            *link = json!(*renumbered.entry(old).or_insert_with(|| {
                let mut view = old_views[old].clone();
                (view["buffer"], view["byteOffset"]) = (json!(0), json!(binary.len()));
                binary.extend_from_slice(views[old]);
                binary.resize(binary.len().next_multiple_of(4), 0);
                new_views.push(view);
                new_views.len() - 1
            }));
            if binary.len() > MAX_BYTES {
                return Err(TOO_LARGE.into());
            }
        }
    }
    let kept: Vec<_> = images.keys().map(|index| *index as u64).collect();
    for source in members(&mut json, "textures").filter_map(|it| it.get_mut("source")) {
        *source = json!(kept.partition_point(|index| Some(*index) < source.as_u64()));
    }
    json["images"] = images.values().map(|(path, _)| json!({ "uri": path })).collect();
    json["bufferViews"] = new_views.into();
    json["buffers"] =
        if binary.is_empty() { json!([]) } else { json!([{ "byteLength": binary.len() }]) };
    if let Value::Object(lists) = &mut json {
        lists.retain(|_, list| list.as_array().is_none_or(|list| !list.is_empty()));
    }
    Ok(join(json.to_string().into_bytes(), &binary))
}

fn join(mut text: Vec<u8>, binary: &[u8]) -> Vec<u8> {
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let mut glb = [b"glTF\x02\0\0\0\0\0\0\0", &length(text.len())[..], b"JSON", &text].concat();
    if !binary.is_empty() {
        glb.extend([&length(binary.len())[..], b"BIN\0", binary].concat());
    }
    let total = length(glb.len());
    glb[8..12].copy_from_slice(&total);
    glb
}
