//! How a world looks: its scenery, its prefabs' shapes and its events' effects.
//!
//! Servers pass most of this on unread. `docs/viewer.md` says what the viewer makes of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Vec3;

/// An upright shape, whose origin is the middle of its base.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Form {
    #[default]
    Box,
    /// A wedge that rises towards +z.
    Ramp,
    Cylinder,
    Ball,
    /// For show only.
    Cone,
    /// For show only.
    Ring,
}

/// The room that an entity takes up. A cylinder or a ball is as wide as `size.x`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Collider {
    pub shape: Form,
    pub size: Vec3,
}

impl Collider {
    pub fn new(shape: Form, size: Vec3) -> Collider {
        Collider { shape, size }
    }
}

/// What a piece of scenery does to those who meet it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Substance {
    #[default]
    Solid,
    Ladder,
    Water,
    Decor,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Surface {
    #[default]
    Plain,
    Concrete,
    Brick,
    Wood,
    Metal,
    Leaves,
    Glow,
}

/// A fixed piece of the map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Piece {
    #[serde(default, skip_serializing_if = "is_default")]
    pub shape: Form,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Substance,
    pub at: Vec3,
    pub size: Vec3,
    /// In radians.
    #[serde(default, skip_serializing_if = "is_default")]
    pub yaw: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub colour: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub surface: Surface,
}

impl Piece {
    /// A plain, solid one.
    pub fn new(shape: Form, at: Vec3, size: Vec3) -> Piece {
        Piece { shape, at, size, ..Piece::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a colour such as \"#ffcc00\", or a table of `by` and `colours`")]
#[non_exhaustive]
pub enum Paint {
    /// `#rrggbb`
    Fixed(String),
    /// A colour for each value of the field `by`, which is named as `Component.field`.
    #[non_exhaustive]
    Chosen { by: String, colours: BTreeMap<String, String> },
}

impl Paint {
    /// From pairs of a value and its colour.
    pub fn chosen<T: Into<String>>(by: &str, colours: impl IntoIterator<Item = (T, T)>) -> Paint {
        let colours = colours.into_iter().map(|(value, colour)| (value.into(), colour.into()));
        Paint::Chosen { by: by.into(), colours: colours.collect() }
    }
}

/// One shape of a [`Look`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    pub shape: Form,
    pub size: Vec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Vec3,
    /// Radians about its own middle: around x, then z, then y.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: Vec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub colour: Option<Paint>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub glow: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub opacity: Option<f64>,
    /// It is in a figure's hands.
    #[serde(default, skip_serializing_if = "is_default")]
    pub held: bool,
    /// It is drawn only while `Component.field=value`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Option<String>,
}

impl Part {
    pub fn new(shape: Form, size: Vec3) -> Part {
        Part { shape, size, ..Part::default() }
    }
}

/// A glTF file for each value of the field `by`, which is named as `Component.field`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Models {
    pub by: String,
    pub files: BTreeMap<String, String>,
}

/// A lamp that an entity carries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Light {
    pub colour: String,
    pub range_m: f64,
    pub intensity: f64,
    /// Above the entity's base.
    pub height_m: f64,
}

impl Default for Light {
    fn default() -> Light {
        Light { colour: "#ffffff".into(), range_m: 10.0, intensity: 1.0, height_m: 1.0 }
    }
}

/// How the viewer draws a prefab. Fields are named as `Component.field`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Look {
    /// [`Look::FIGURE`], or the path of a glTF file.
    #[serde(skip_serializing_if = "is_default")]
    pub model: Option<String>,
    /// In place of `model`, for the values that they name.
    #[serde(skip_serializing_if = "is_default")]
    pub models: Option<Models>,
    /// Of such a file.
    #[serde(skip_serializing_if = "is_default")]
    pub scale: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub colour: Option<Paint>,
    #[serde(skip_serializing_if = "is_default")]
    pub parts: Vec<Part>,
    #[serde(skip_serializing_if = "is_default")]
    pub label: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub bar: Option<String>,
    /// One of [`Look::ANIMATIONS`] or of its model's clips, or a field that may hold one.
    #[serde(skip_serializing_if = "is_default")]
    pub animation: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub trail: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub light: Option<Light>,
}

impl Look {
    pub const FIGURE: &str = "figure";
    pub const ANIMATIONS: &[&str] = &["spin", "bob", "aim", "swing", "fallen"];

    /// Every glTF file that it may be drawn as.
    #[doc(hidden)]
    pub fn files(&self) -> impl Iterator<Item = &String> {
        let chosen = self.models.iter().flat_map(|models| models.files.values());
        self.model.iter().filter(|path| *path != Look::FIGURE).chain(chosen)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EffectKind {
    Beam,
    #[default]
    Burst,
    Text,
    Sound,
}

/// What the viewer shows for an event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Effect {
    pub kind: EffectKind,
    /// The event's position or entity field that a beam goes to, or that the others are at.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<String>,
    /// The event's field that a text shows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: Option<String>,
    /// One of [`Effect::SOUNDS`], or the path of a sound file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sound: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub colour: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub size_m: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub seconds: Option<f64>,
}

impl Effect {
    pub const SOUNDS: &[&str] = &["shot", "boom", "chime", "thud", "whoosh"];
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
