//! The cells of a tile layer, from any of the ways in which Tiled writes them.

use std::io::Read;

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::read::{GzDecoder, ZlibDecoder};

use super::{
    document::{Data, Layer},
    tilesets::{Tile, Tilesets},
};
use crate::Error;

/// In all of a map's layers, empty ones too.
const MAX_CELLS: u64 = 1 << 24;

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub at: [i32; 2],
    pub tile: Tile,
}

pub fn read(
    path: &str,
    layer: &Layer,
    tilesets: &Tilesets,
    total: &mut u64,
) -> Result<Vec<Cell>, Error> {
    let wrong = |why: String| Error::new(path, format!("layer `{}` {why}", layer.name));
    let whole = layer.data.iter().map(|data| ([0, 0], layer.width, layer.height, data));
    let chunks = layer.chunks.iter().map(|it| ([it.x, it.y], it.width, it.height, &it.data));
    let mut cells = Vec::new();
    for ([left, top], width, height, data) in whole.chain(chunks) {
        let count = u64::from(width) * u64::from(height);
        *total = total.saturating_add(count);
        if *total > MAX_CELLS {
            let why = format!("brings the map to more than {MAX_CELLS} cells");
            return Err(wrong(why).help("split it into several maps"));
        }
        let numbers = decode(data, &layer.compression, count).map_err(|why| {
            wrong(why).help("in Tiled's Map Properties, set Tile Layer Format to CSV or zlib")
        })?;
        if numbers.len() as u64 != count {
            return Err(wrong(format!(
                "does not hold the {width} by {height} cells that it should"
            )));
        }
        for (index, number) in (0u32..).zip(numbers) {
            let at = [
                left.saturating_add_unsigned(index % width),
                top.saturating_add_unsigned(index / width),
            ];
            cells.extend(tilesets.find(number).map_err(wrong)?.map(|tile| Cell { at, tile }));
        }
    }
    Ok(cells)
}

fn decode(data: &Data, compression: &str, count: u64) -> Result<Vec<u32>, String> {
    let text: String = match data {
        Data::Numbers(numbers) => return Ok(numbers.clone()),
        Data::Base64(text) => text.split_whitespace().collect(),
    };
    let packed = STANDARD.decode(text).map_err(|_| "is not valid base64")?;
    let source: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(GzDecoder::new(&packed[..])),
        other => return Err(format!("is compressed with {other}, which is not supported")),
    };
    let mut bytes = Vec::new();
    // One cell more than is due shows that there are too many, without unpacking them all.
    let unpacked = source.take(4 * (count + 1)).read_to_end(&mut bytes);
    unpacked.map_err(|error| format!("is damaged: {error}"))?;
    Ok(bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect())
}
