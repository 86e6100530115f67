//! glTF and GLB models: checked, counted, packed for browsers, and flattened for collision.

mod accessor;
mod container;
mod document;
mod links;
mod matrix;
mod paint;
mod shape;

use serde_json::Value;

use self::{document::Document, paint::Paints, shape::Shape};
use crate::{Error, Image, Reader, error::parse_json};

const EXPORT_AGAIN: &str = "export the model again, as glTF 2.0";

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub nodes: usize,
    pub meshes: usize,
    pub skins: usize,
    pub animations: Vec<String>,
    /// Each mesh counts once.
    pub triangles: usize,
    /// A mesh counts for each node of the scene that draws it.
    pub drawn_triangles: usize,
    /// Self-contained but for its images, whose `uri`s are paths in `images`, not percent-encoded.
    pub glb: Vec<u8>,
    /// An embedded image's path is `<the model's path>#<its index>`.
    pub images: Vec<(String, Vec<u8>)>,
    /// The scene at rest. If any nodes are named `collider...`, only they and their children,
    /// which are then not drawn.
    pub vertices: Vec<[f32; 3]>,
    pub faces: Vec<[u32; 3]>,
    /// As it looks from afar, as `#rrggbb`.
    pub colour: String,
}

impl Model {
    pub fn read(path: &str, read: Reader) -> Result<Model, Error> {
        let wrong = |cause: String| Error::new(path, cause).help(EXPORT_AGAIN);
        let bytes = read(path).map_err(|why| Error::new(path, why))?;
        let (text, binary) = container::split(&bytes).map_err(wrong)?;
        let mut json: Value = parse_json(path, "a glTF model", text)?;
        links::check_support(path, &json)?;
        let document: Document = parse_json(path, "a valid glTF model", text)?;
        links::check_indices(&json).and_then(|()| links::check_tree(&document)).map_err(wrong)?;

        let buffers = container::buffers(path, &document, binary, read)?;
        let views = container::views(&document, &buffers).map_err(wrong)?;
        let accessors = accessor::read_all(&document, &views).map_err(wrong)?;
        let files = container::images(path, &document, &views, read)?;
        let shape = Shape::new(&document, &accessors).map_err(wrong)?;

        let mut paints = Paints::new(&document, &accessors, &shape);
        for (index, (name, bytes)) in &files {
            paints.sample(Some((*index, &Image::read(name, bytes)?)));
        }
        paints.sample(None);

        container::undraw(&mut json, &shape.collider_nodes);
        links::drop_unsupported(&mut json);
        let glb = container::pack(json, &views, &files).map_err(wrong)?;
        let mut images: Vec<_> = files.into_values().collect();
        images.sort();
        images.dedup();
        let (vertices, faces) = shape.collider();
        let clips = document.animations.iter().enumerate();
        Ok(Model {
            nodes: document.nodes.len(),
            meshes: document.meshes.len(),
            skins: document.skins.len(),
            // three.js gives a nameless clip this name.
            animations: clips
                .map(|(index, it)| it.name.clone().unwrap_or_else(|| format!("animation_{index}")))
                .collect(),
            triangles: shape.triangles,
            drawn_triangles: shape.drawn().map(|part| part.faces.len()).sum(),
            glb,
            images,
            vertices,
            faces,
            colour: paints.colour(),
        })
    }
}
