//! A model's mean colour: that of each triangle's middle, weighted by its area.
//!
//! The mean of its textures would not do, since many models use a corner of a shared palette.

use std::array;

use super::{
    accessor::Rows,
    document::Document,
    matrix::cross,
    shape::{Part, Shape, attribute},
};
use crate::{
    Image,
    image::{Mean, to_linear},
};

pub struct Paints<'a> {
    document: &'a Document,
    accessors: &'a [Rows],
    shape: &'a Shape<'a>,
    mean: Mean,
}

impl<'a> Paints<'a> {
    pub fn new(document: &'a Document, accessors: &'a [Rows], shape: &'a Shape<'a>) -> Paints<'a> {
        Paints { document, accessors, shape, mean: Mean::default() }
    }

    /// Adds the parts that have this image, or that have none: one image is in memory at a time.
    pub fn sample(&mut self, image: Option<(usize, &Image)>) {
        for part in self.shape.drawn() {
            let material = part.primitive.material.map(|index| &self.document.materials[index]);
            let surface = material.map(|material| &material.pbr_metallic_roughness);
            let texture = surface.and_then(|surface| surface.base_color_texture.as_ref());
            let source = texture.and_then(|it| self.document.textures.get(it.index)?.source);
            if source != image.map(|(index, _)| index) {
                continue;
            }
            let factor = surface.and_then(|surface| surface.base_color_factor).unwrap_or([1.0; 4]);
            let rows = |name: &str| attribute(part.primitive, name, self.accessors);
            let places = texture.and_then(|it| rows(&format!("TEXCOORD_{}", it.tex_coord)));
            let tints = rows("COLOR_0");
            for face in &part.faces {
                let tint: [f64; 3] = middle(tints, face).unwrap_or([1.0; 3]);
                let texel = image.and_then(|(_, image)| texel(image, middle(places, face)?));
                let texel = texel.unwrap_or([255; 4]);
                let colour = array::from_fn(|it| factor[it] * tint[it] * to_linear(texel[it]));
                self.mean.add(colour, area(part, face) * f64::from(texel[3].max(1)));
            }
        }
    }

    pub fn colour(&self) -> String {
        self.mean.colour()
    }
}

fn middle<const N: usize>(rows: Option<&Rows>, face: &[u32; 3]) -> Option<[f64; N]> {
    let [a, b, c] = face.map(|corner| rows?.get::<N>(corner as usize));
    let (a, b, c) = (a?, b?, c?);
    Some(array::from_fn(|part| (a[part] + b[part] + c[part]) / 3.0))
}

fn texel(image: &Image, [u, v]: [f64; 2]) -> Option<[u8; 4]> {
    let wrap = |share: f64, side: u32| (share.rem_euclid(1.0) * f64::from(side)) as u32;
    image.pixel(wrap(u, image.width), wrap(v, image.height))
}

fn area(part: &Part, face: &[u32; 3]) -> f64 {
    let [a, b, c] = face.map(|corner| part.vertices[corner as usize].map(f64::from));
    let from_a = |to: [f64; 3]| array::from_fn(|axis| to[axis] - a[axis]);
    cross(from_a(b), from_a(c)).iter().map(|part| part * part).sum::<f64>().sqrt() / 2.0
}
