//! Decodes PNG and raw files to their stored samples.

use std::{io::BufReader, path::Path};

use super::{ByteOrder, HeightmapOptions, MAX_SIDE};
use crate::{Problem, file};

const MAX_RAW_MIB: u64 = (2 * MAX_SIDE as u64 * MAX_SIDE as u64) >> 20;

/// Rows from the top, laid out as a PNG has them: channels together, high byte first.
#[derive(Clone, Debug)]
pub(super) struct Pixels {
    pub width: u32,
    pub height: u32,
    channels: usize,
    bytes_per_channel: usize,
    bytes: Vec<u8>,
}

impl Pixels {
    pub fn from_png(path: &Path) -> Result<Pixels, Problem> {
        let damaged = |error: png::DecodingError| {
            Problem::new(path, format!("the PNG is damaged or cut short: {error}"))
                .with_help("download or export it again")
        };
        let mut decoder = png::Decoder::new(BufReader::new(file::open(path)?));
        decoder.set_transformations(png::Transformations::EXPAND);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        check_size(path, width, height)?;
        let mut reader = decoder.read_info().map_err(damaged)?;
        throng_formats::check_palette(reader.info()).map_err(|cause| Problem::new(path, cause))?;
        let (colour_type, depth) = reader.output_color_type();
        let channels = colour_type.samples();
        let bytes_per_channel = if depth == png::BitDepth::Sixteen { 2 } else { 1 };
        let mut bytes = vec![0; width as usize * height as usize * channels * bytes_per_channel];
        let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
        if (frame.width, frame.height) != (width, height) {
            return Err(Problem::new(path, "the PNG's first frame does not fill the image"));
        }
        Ok(Pixels { width, height, channels, bytes_per_channel, bytes })
    }

    pub fn from_raw(path: &Path, options: &HeightmapOptions) -> Result<Pixels, Problem> {
        let mut bytes = file::read(path, MAX_RAW_MIB)?;
        if bytes.len() % 2 != 0 {
            let cause = format!("{} bytes are not a whole number of 16-bit samples", bytes.len());
            return Err(Problem::new(path, cause)
                .with_help("export the heightmap at 16 bits a sample, with no header"));
        }
        let count = (bytes.len() / 2) as u32;
        let width = options.width.unwrap_or(count.isqrt());
        let height = count.checked_div(width).unwrap_or(0);
        if width * height != count || (options.width.is_none() && width != height) {
            let shape = options.width.map_or("a square".into(), |w| format!("whole rows of {w}"));
            return Err(Problem::new(path, format!("{count} 16-bit samples do not make {shape}"))
                .with_help(
                    "give the samples in a row with `--width` for `throng inspect` or \
                     `terrain.width` in world.toml",
                ));
        }
        check_size(path, width, height)?;
        if options.byte_order == ByteOrder::Little {
            for pair in bytes.as_chunks_mut::<2>().0.iter_mut() {
                pair.reverse();
            }
        }
        Ok(Pixels { width, height, channels: 1, bytes_per_channel: 2, bytes })
    }

    pub fn is_8_bit_colour(&self) -> bool {
        self.channels >= 3 && self.bytes_per_channel == 1
    }

    pub fn colours(&self) -> impl Iterator<Item = [u16; 3]> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| self.colour(x, y)))
    }

    /// Red, green and blue, scaled to 16 bits.
    #[inline]
    pub fn colour(&self, x: u32, y: u32) -> [u16; 3] {
        let first = (y as usize * self.width as usize + x as usize) * self.channels;
        let channel = |index: usize| {
            let at = (first + index) * self.bytes_per_channel;
            // A lone byte is read twice, which scales 255 to 65535.
            u16::from_be_bytes([self.bytes[at], self.bytes[at + self.bytes_per_channel - 1]])
        };
        if self.channels < 3 { [channel(0); 3] } else { [channel(0), channel(1), channel(2)] }
    }
}

fn check_size(path: &Path, width: u32, height: u32) -> Result<(), Problem> {
    if width.max(height) <= MAX_SIDE {
        return Ok(());
    }
    let cause = format!("the heightmap is {width} × {height}, over the limit of {MAX_SIDE} a side");
    Err(Problem::new(path, cause).with_help("scale it down or crop it"))
}
