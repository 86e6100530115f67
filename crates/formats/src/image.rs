//! PNG and JPEG images, as 8-bit RGBA.

use std::{array, io::Cursor, sync::LazyLock};

use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

use crate::Error;

const MAX_SIDE: u32 = 8192;

#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

impl Image {
    pub fn read(path: &str, bytes: &[u8]) -> Result<Image, Error> {
        let image = match bytes {
            [0x89, b'P', b'N', b'G', ..] => read_png(bytes),
            [0xff, 0xd8, ..] => read_jpeg(bytes),
            _ => Err("this is not a PNG or JPEG image".into()),
        };
        image.map_err(|cause| {
            Error::new(path, cause)
                .help(&format!("save it as a PNG or a JPEG of at most {MAX_SIDE} pixels a side"))
        })
    }

    /// As it looks from afar, as `#rrggbb`. Transparent pixels do not count.
    pub fn mean_colour(&self) -> String {
        let mut mean = Mean::default();
        for pixel in self.rgba.as_chunks().0 {
            mean.add_pixel(*pixel);
        }
        mean.colour()
    }

    /// Panics unless `rgba` is `width` by `height` pixels, and at least one.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        let written = encoder.write_header().and_then(|mut png| png.write_image_data(&self.rgba));
        written.expect("an image's size matches its pixels");
        bytes
    }

    pub(crate) fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        (x < self.width && y < self.height)
            .then(|| self.rgba.as_chunks().0[(y * self.width + x) as usize])
    }
}

fn check_size(width: u32, height: u32) -> Result<(), String> {
    let fits = [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side));
    fits.then_some(()).ok_or_else(|| format!("the image is {width} by {height} pixels"))
}

/// The decoder panics on a palette that does not hold up to 256 whole colours.
pub fn check_palette(info: &png::Info) -> Result<(), String> {
    match info.palette.as_ref().map_or(0, |it| it.len()) {
        bytes @ ..=768 if bytes % 3 == 0 => Ok(()),
        bytes => Err(format!("the PNG is damaged: its palette has {bytes} bytes")),
    }
}

fn read_png(bytes: &[u8]) -> Result<Image, String> {
    let damaged = |error| format!("the PNG is damaged: {error}");
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(damaged)?;
    check_palette(reader.info())?;
    let (width, height) = reader.info().size();
    check_size(width, height)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    let rgba = to_rgba(&samples[..frame.buffer_size()], frame.color_type.samples());
    Ok(Image { width: frame.width, height: frame.height, rgba })
}

fn read_jpeg(bytes: &[u8]) -> Result<Image, String> {
    let damaged = |error| format!("the JPEG is damaged: {error}");
    let options = DecoderOptions::default()
        .set_max_width(u16::MAX.into())
        .set_max_height(u16::MAX.into())
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    check_size(width as u32, height as u32)?;
    let samples = decoder.decode().map_err(damaged)?;
    let channels = samples.len() / (width * height);
    if channels == 0 || samples.len() != channels * width * height {
        return Err("the JPEG is damaged: its pixels do not match its size".into());
    }
    Ok(Image { width: width as u32, height: height as u32, rgba: to_rgba(&samples, channels) })
}

fn to_rgba(samples: &[u8], channels: usize) -> Vec<u8> {
    let widen = |pixel: &[u8]| match *pixel {
        [grey] => [grey, grey, grey, 255],
        [grey, alpha] => [grey, grey, grey, alpha],
        [red, green, blue] => [red, green, blue, 255],
        _ => array::from_fn(|channel| pixel[channel]),
    };
    samples.chunks_exact(channels).map(widen).collect::<Vec<_>>().into_flattened()
}

/// A weighted mean of colours, taken in linear light.
#[derive(Default)]
pub(crate) struct Mean {
    sum: [f64; 3],
    weight: f64,
}

impl Mean {
    pub fn add(&mut self, linear: [f64; 3], weight: f64) {
        self.sum = array::from_fn(|channel| self.sum[channel] + linear[channel] * weight);
        self.weight += weight;
    }

    pub fn add_pixel(&mut self, [red, green, blue, alpha]: [u8; 4]) {
        self.add([red, green, blue].map(to_linear), alpha.into());
    }

    /// Grey if nothing was added.
    pub fn colour(&self) -> String {
        let [red, green, blue] =
            self.sum.map(|sum| if self.weight > 0.0 { to_srgb(sum / self.weight) } else { 128 });
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

pub(crate) fn to_linear(srgb: u8) -> f64 {
    static TABLE: LazyLock<[f64; 256]> = LazyLock::new(|| {
        array::from_fn(|step| match step as f64 / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        })
    });
    TABLE[usize::from(srgb)]
}

fn to_srgb(linear: f64) -> u8 {
    let share = match linear {
        ..=0.003_130_8 => linear * 12.92,
        _ => 1.055 * linear.powf(1.0 / 2.4) - 0.055,
    };
    (share * 255.0).round() as u8
}
