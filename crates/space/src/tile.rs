//! One tile of endless land: its heights, its blend of ground textures and its objects, and their PNGs.

use std::{f64::consts::TAU, io::Cursor};

use throng_wire::{Malformed, streaming::Sheet};

pub const STEPS_PER_M: f64 = 64.0;
/// A far tile's PNG has steps this many times as high.
pub const FAR_STEP: i32 = 8;
/// Pitch and roll are level at this value, which also keeps an upright object's pixel from being clear.
const LEVEL: u32 = 16;
const NOT_A_TILE: Malformed =
    Malformed("a tile's PNG is not of the size and kind that it should be");

/// Each sheet goes row by row, from the least z and the least x. Only the heights must be there.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Tile {
    /// Along each side.
    pub samples: usize,
    /// In 64ths of a metre. Neighbours share their edges.
    pub heights: Vec<i32>,
    pub blends: Vec<[u8; 4]>,
    pub objects: Vec<Pixel>,
}

/// One pixel of a tile's objects: red and green are the kind, and blue and alpha the angles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Pixel(pub u32);

impl Pixel {
    pub fn upright(kind: u16, yaw: f64) -> Pixel {
        let sixty_fourths = (yaw / TAU * 64.0).round().rem_euclid(64.0) as u32;
        Pixel(u32::from(kind) << 16 | sixty_fourths << 10 | LEVEL << 5 | LEVEL)
    }

    /// Zero for none.
    #[inline]
    pub fn kind(self) -> u16 {
        (self.0 >> 16) as u16
    }

    #[inline]
    pub fn yaw(self) -> u16 {
        self.0 as u16 & 0xfc00
    }

    /// A quarter turn further, as a template is turned.
    pub fn turned(self) -> Pixel {
        Pixel(self.0 & !0xfc00 | u32::from(self.yaw().wrapping_add(0x4000)))
    }
}

/// A tile as it is stored and sent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pngs {
    /// The height of black.
    pub base: i32,
    pub height: Vec<u8>,
    pub blend: Option<Vec<u8>>,
    pub objects: Option<Vec<u8>>,
}

impl Tile {
    /// A pixel as an edit has it.
    pub fn get(&self, sheet: Sheet, index: u32) -> Option<i64> {
        let index = index as usize;
        Some(match sheet {
            Sheet::Heights => (*self.heights.get(index)?).into(),
            Sheet::Blends => u32::from_be_bytes(*self.blends.get(index)?).into(),
            Sheet::Objects => self.objects.get(index).map_or(0, |pixel| pixel.0).into(),
        })
    }

    /// Does nothing with a pixel that it does not have.
    pub fn set(&mut self, sheet: Sheet, index: u32, value: i64) {
        fn put<T>(sheet: &mut [T], index: u32, value: T) {
            if let Some(pixel) = sheet.get_mut(index as usize) {
                *pixel = value;
            }
        }
        match sheet {
            Sheet::Heights => put(&mut self.heights, index, value as i32),
            Sheet::Blends => put(&mut self.blends, index, (value as u32).to_be_bytes()),
            Sheet::Objects => {
                self.objects.resize(self.heights.len(), Pixel::default());
                put(&mut self.objects, index, Pixel(value as u32));
            }
        }
    }

    /// The most by which two neighbouring samples differ.
    pub fn steepest_rise(&self) -> u32 {
        let most = |stride: usize, line: &[i32]| {
            line.iter().zip(&line[stride..]).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0)
        };
        let rows = self.heights.chunks(self.samples).map(|row| most(1, row));
        rows.fold(most(self.samples, &self.heights), u32::max)
    }

    /// Heights more than 65,535 steps above the lowest are cut off there.
    pub fn to_pngs(&self, step: i32) -> Pngs {
        self.to_pngs_over(
            self.heights.iter().min().map_or(0, |least| least.div_euclid(step) * step),
            step,
        )
    }

    /// No height may be under the base.
    pub fn to_pngs_over(&self, base: i32, step: i32) -> Pngs {
        let sample = |height: &i32| ((height - base) / step).min(u16::MAX.into()) as u16;
        let heights: Vec<_> = self.heights.iter().flat_map(|it| sample(it).to_be_bytes()).collect();
        let encode = |kind, filter, bytes: &[u8]| encode(self.samples, kind, filter, bytes);
        Pngs {
            base,
            height: encode(GREY, png::Filter::Paeth, &heights),
            blend: (!self.blends.is_empty())
                .then(|| encode(RGBA, png::Filter::Up, self.blends.as_flattened())),
            objects: (self.objects.iter().any(|pixel| pixel.kind() != 0))
                .then(|| self.objects_png()),
        }
    }

    pub fn objects_png(&self) -> Vec<u8> {
        let pixels: Vec<_> = self.objects.iter().flat_map(|it| it.0.to_be_bytes()).collect();
        encode(self.samples, RGBA, png::Filter::NoFilter, &pixels)
    }

    pub fn from_pngs(samples: usize, pngs: &Pngs) -> Result<Tile, Malformed> {
        let rgba = |png: &Option<Vec<u8>>| match png {
            Some(png) => decode(samples, RGBA, png).map(|bytes| bytes.as_chunks().0.to_vec()),
            None => Ok(Vec::new()),
        };
        let height = |pair: &[u8; 2]| pngs.base.saturating_add(u16::from_be_bytes(*pair).into());
        let heights = decode(samples, GREY, &pngs.height)?;
        let objects = rgba(&pngs.objects)?.into_iter().map(|it| Pixel(u32::from_be_bytes(it)));
        Ok(Tile {
            samples,
            heights: heights.as_chunks().0.iter().map(height).collect(),
            blends: rgba(&pngs.blend)?,
            objects: objects.collect(),
        })
    }
}

/// From 0 at 0 to 1 at 1, and level at both.
#[inline]
pub fn ease(fraction: f64) -> f64 {
    let t = fraction.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Goes part of the way from one blend of textures to another.
#[inline]
pub fn mix(from: [u8; 4], to: [u8; 4], share: f64) -> [u8; 4] {
    [0, 1, 2, 3].map(|it| {
        (f64::from(from[it]) + (f64::from(to[it]) - f64::from(from[it])) * share + 0.5) as u8
    })
}

/// The blend of one texture alone.
pub fn pure(texture: usize) -> [u8; 4] {
    [0, 1, 2, 3].map(|it| if it == texture { 255 } else { 0 })
}

/// Where in its cell an object stands, along x and z, each from 0.15 to 0.85.
#[inline]
pub fn offset_in_cell([x, z]: [i32; 2], index: u32) -> [f64; 2] {
    let mut hash = (x as u32).wrapping_mul(0x9e37_79b1)
        ^ (z as u32).wrapping_mul(0x85eb_ca77)
        ^ index.wrapping_mul(0xc2b2_ae3d);
    hash = (hash ^ hash >> 15).wrapping_mul(0x2c1b_3c6d);
    hash ^= hash >> 13;
    [hash, hash >> 8].map(|bits| 0.15 + 0.7 * f64::from(bits & 255) / 255.0)
}

type Kind = (png::ColorType, png::BitDepth);
const GREY: Kind = (png::ColorType::Grayscale, png::BitDepth::Sixteen);
const RGBA: Kind = (png::ColorType::Rgba, png::BitDepth::Eight);

fn encode(side: usize, (colour, depth): Kind, filter: png::Filter, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side as u32, side as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.set_deflate_compression(png::DeflateCompression::Level(1));
    encoder.set_filter(filter);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels));
    written.expect("a vector takes any square of pixels");
    bytes
}

fn decode(side: usize, kind: Kind, bytes: &[u8]) -> Result<Vec<u8>, Malformed> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().map_err(|_| NOT_A_TILE)?;
    if reader.info().size() != (side as u32, side as u32) || reader.output_color_type() != kind {
        return Err(NOT_A_TILE);
    }
    let mut pixels = vec![0; reader.output_buffer_size().ok_or(NOT_A_TILE)?];
    reader.next_frame(&mut pixels).map_err(|_| NOT_A_TILE)?;
    Ok(pixels)
}
