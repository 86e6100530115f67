//! `throng inspect`

use std::{error::Error, path::PathBuf};

use serde_json::{Value, json};
use throng_content::{
    ByteOrder, Encoding, FileKind, Heightmap, HeightmapOptions, Problem, Trace, read_beside,
};
use throng_formats::{Image, Map, Model, Sound};

use crate::output::{Outcome, Output};

/// Say what Throng reads from a heightmap, a trace, a model, a Tiled map, an image or a sound
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng inspect canyon.png --encoding terrarium --at 128,85")]
pub struct Inspect {
    file: PathBuf,
    /// Also give the height at this sample, counted from the top left
    #[arg(long, value_name = "X,Y", value_parser = super::pair::<u32>)]
    at: Vec<(u32, u32)>,
    /// How a colour image holds heights: terrarium, terrain-rgb, packed-rgb or luminance
    #[arg(long)]
    encoding: Option<Encoding>,
    /// Of a raw file: little or big
    #[arg(long, value_name = "ORDER", default_value = "little")]
    byte_order: ByteOrder,
    /// The samples in a row of a raw file that is not square
    #[arg(long, value_name = "N")]
    width: Option<u32>,
    /// Read a PNG as a texture, and not as heights
    #[arg(long, conflicts_with_all = ["at", "encoding"])]
    image: bool,
    #[command(flatten)]
    output: Output,
}

impl Inspect {
    pub fn run(self) -> Outcome {
        self.output.print(&match FileKind::of(&self.file)? {
            FileKind::Heightmap if self.image => self.image()?,
            FileKind::Heightmap => self.heightmap()?,
            FileKind::Model => {
                let Model { nodes, meshes, skins, animations, triangles, images, .. } =
                    read_beside(&self.file, Model::read)?;
                json!({
                    "kind": "gltf",
                    "nodes": nodes,
                    "meshes": meshes,
                    "skins": skins,
                    "animations": animations.len(),
                    "animation_names": animations,
                    "triangles": triangles,
                    "images": images.len(),
                })
            }
            FileKind::Map => {
                let Map { orientation, tile_layers, cells, objects, .. } =
                    read_beside(&self.file, Map::read)?;
                json!({
                    "kind": "tiled",
                    "orientation": orientation,
                    "tile_layers": tile_layers,
                    "cells": cells,
                    "objects": objects,
                })
            }
            FileKind::Image => self.image()?,
            FileKind::Sound => {
                let Sound { format, seconds } = self.whole(Sound::read)?;
                json!({ "kind": "sound", "format": format, "seconds": seconds })
            }
            FileKind::Trace => {
                let trace = Trace::read(&self.file)?;
                json!({
                    "kind": "trace",
                    "rows": trace.rows(),
                    "entities": trace.tracks().len(),
                    "seconds": trace.seconds(),
                })
            }
        })
    }

    fn whole<T>(
        &self,
        import: fn(&str, &[u8]) -> Result<T, throng_formats::Error>,
    ) -> Result<T, Problem> {
        read_beside(&self.file, |name, read| {
            let missing =
                |cause| throng_formats::Error { cause, help: None, file: name.into(), line: None };
            import(name, &read(name).map_err(missing)?)
        })
    }

    fn image(&self) -> Result<Value, Problem> {
        let image = self.whole(Image::read)?;
        Ok(json!({
            "kind": "image",
            "width": image.width,
            "height": image.height,
            "colour": image.mean_colour(),
        }))
    }

    fn heightmap(&self) -> Result<Value, Box<dyn Error>> {
        let options = HeightmapOptions {
            encoding: self.encoding,
            byte_order: self.byte_order,
            width: self.width,
        };
        let map = Heightmap::read(&self.file, &options)?;
        let (width, height) = (map.width(), map.height());
        let outside = |x, y| {
            Problem::new(
                &self.file,
                format!(
                    "--at {x},{y} is outside its {width} × {height} samples, which count from 0"
                ),
            )
        };
        let samples = self.at.iter().map(|&(x, y)| map.sample(x, y).ok_or_else(|| outside(x, y)));
        Ok(json!({
            "kind": "heightmap",
            "width": width,
            "height": height,
            "unit": if map.in_metres() { "metres" } else { "fraction" },
            "min": map.min(),
            "max": map.max(),
            "samples": samples.collect::<Result<Vec<_>, _>>()?,
        }))
    }
}
