//! Tiled's files, as its JSON format has them. XML is turned into the same first.

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use super::tmx;
use crate::{
    Error,
    error::{parse_json, without_bom},
};

/// `root` is `map`, `tileset` or `template`. The format is told by the bytes, whatever the name.
pub fn parse<T: DeserializeOwned>(path: &str, root: &str, bytes: &[u8]) -> Result<T, Error> {
    let what = format!("a Tiled {root}");
    if without_bom(bytes).trim_ascii_start().starts_with(b"{") {
        return parse_json(path, &what, bytes);
    }
    serde_json::from_value(tmx::to_json(path, root, bytes)?)
        .map_err(|error| Error::new(path, format!("this is not {what}: {error}")))
}

/// RGBA, from `#rrggbb` or `#aarrggbb`.
pub fn colour(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim_start_matches('#');
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue, if digits.len() > 6 { alpha } else { 255 }])
}

#[derive(Deserialize)]
pub struct Map {
    pub orientation: String,
    pub width: u32,
    pub height: u32,
    pub tilewidth: u32,
    pub tileheight: u32,
    #[serde(default)]
    pub infinite: bool,
    #[serde(default)]
    pub renderorder: String,
    #[serde(default)]
    pub backgroundcolor: String,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    #[serde(default)]
    pub layers: Vec<Layer>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    pub class: String,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub tintcolor: String,
    pub offsetx: f64,
    pub offsety: f64,
    pub properties: Vec<Property>,
    pub width: u32,
    pub height: u32,
    pub compression: String,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    pub draworder: String,
    pub objects: Vec<Object>,
    pub image: String,
    pub transparentcolor: String,
    pub layers: Vec<Layer>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "a layer's data is neither a list of tiles' numbers nor base64")]
pub enum Data {
    Numbers(Vec<u32>),
    Base64(String),
}

#[derive(Debug, Deserialize)]
pub struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

/// What is absent comes from its template, if it has one.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub id: u32,
    pub template: Option<String>,
    pub name: Option<String>,
    /// Tiled 1.9 alone writes `class`; other versions write `type`.
    pub class: Option<String>,
    pub r#type: Option<String>,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    pub visible: Option<bool>,
    pub gid: Option<u32>,
    pub ellipse: Option<bool>,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub properties: Vec<Property>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Property {
    pub name: String,
    #[serde(default)]
    pub value: Value,
}

#[derive(Deserialize)]
pub struct Template {
    pub tileset: Option<Tileset>,
    pub object: Object,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    pub firstgid: u32,
    pub source: Option<String>,
    pub name: String,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub margin: u32,
    pub spacing: u32,
    pub image: String,
    pub transparentcolor: String,
    pub tileoffset: Point,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub tiles: Vec<Tile>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Tile {
    pub id: u32,
    pub class: Option<String>,
    pub r#type: Option<String>,
    pub properties: Vec<Property>,
    pub image: String,
    pub x: u32,
    pub y: u32,
    pub width: Option<u32>,
    pub height: Option<u32>,
    /// Its collision shapes.
    pub objectgroup: Layer,
}
