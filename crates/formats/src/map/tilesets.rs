//! A map's tilesets: which tile a number means, and what is known of it.

use std::collections::BTreeMap;

use super::{affine::Affine, document};
use crate::{
    Error, Reader,
    reference::{fetch, locate},
};

const MAX_TILESETS: usize = 1024;

#[derive(Debug, Default)]
pub struct Tilesets {
    all: Vec<Tileset>,
    by_first_number: BTreeMap<u32, u16>,
    by_path: BTreeMap<String, u16>,
}

#[derive(Debug)]
pub struct Tileset {
    pub settings: document::Tileset,
    /// Absent if each tile has an image of its own.
    pub sheet: Option<Picture>,
    pub tiles: BTreeMap<u32, (document::Tile, Option<Picture>)>,
}

#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Picture {
    pub path: String,
    pub named_in: String,
    /// The colour that stands for transparency.
    pub key: Option<[u8; 4]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Tile {
    pub id: u32,
    set: u16,
    flips: u8,
}

impl Picture {
    pub fn new(file: &str, reference: &str, key: &str) -> Result<Option<Picture>, Error> {
        if reference.is_empty() {
            return Ok(None);
        }
        let path = locate(file, reference)?;
        Ok(Some(Picture { path, named_in: file.into(), key: document::colour(key) }))
    }
}

impl Tile {
    /// `number` counts from its tileset's `first`, and has the flips in its top four bits.
    pub fn new(set: u16, first: u32, number: u32) -> Option<Tile> {
        Some(Tile { id: unflipped(number).checked_sub(first)?, set, flips: (number >> 28) as u8 })
    }

    pub fn is_flipped(self) -> bool {
        self.flips != 0
    }

    pub fn is_transposed(self) -> bool {
        self.flips & 2 != 0
    }

    /// From the unit square of its picture to the unit square in which it is shown.
    pub fn flip(self) -> Affine {
        let mirror = |bit: u8| if self.flips & bit == 0 { (0.0, 1.0) } else { (1.0, -1.0) };
        let ((left, across), (top, down)) = (mirror(8), mirror(4));
        let mirrored = Affine::boxed([left, top], [across, down]);
        if self.is_transposed() {
            Affine { x: mirrored.y, y: mirrored.x, ..mirrored }
        } else {
            mirrored
        }
    }
}

fn unflipped(number: u32) -> u32 {
    number & 0x0fff_ffff
}

impl Tilesets {
    pub fn read(path: &str, listed: Vec<document::Tileset>, read: Reader) -> Result<Self, Error> {
        let mut tilesets = Tilesets::default();
        for entry in listed {
            let first = entry.firstgid;
            let set = tilesets.add(path, entry, read)?;
            tilesets.by_first_number.insert(first, set);
        }
        Ok(tilesets)
    }

    /// `entry` is in `file`, and is a tileset or names the file of one.
    pub fn add(
        &mut self,
        file: &str,
        entry: document::Tileset,
        read: Reader,
    ) -> Result<u16, Error> {
        let Some(source) = &entry.source else { return self.push(file, entry) };
        let path = locate(file, source)?;
        if let Some(set) = self.by_path.get(&path) {
            return Ok(*set);
        }
        let set =
            self.push(&path, document::parse(&path, "tileset", &fetch(file, &path, read)?)?)?;
        self.by_path.insert(path, set);
        Ok(set)
    }

    fn push(&mut self, file: &str, mut settings: document::Tileset) -> Result<u16, Error> {
        if self.all.len() == MAX_TILESETS {
            return Err(Error::new(file, format!("the map has more than {MAX_TILESETS} tilesets")));
        }
        let sheet = Picture::new(file, &settings.image, &settings.transparentcolor)?;
        if sheet.is_some() && (settings.tilewidth == 0 || settings.tileheight == 0) {
            let cause = format!("the tiles of `{}` have no width or no height", settings.name);
            return Err(Error::new(file, cause));
        }
        let mut tiles = BTreeMap::new();
        for tile in std::mem::take(&mut settings.tiles) {
            let picture = Picture::new(file, &tile.image, "")?;
            tiles.insert(tile.id, (tile, picture));
        }
        self.all.push(Tileset { settings, sheet, tiles });
        Ok(self.all.len() as u16 - 1)
    }

    /// Nothing, for an empty cell.
    pub fn find(&self, number: u32) -> Result<Option<Tile>, String> {
        let plain = unflipped(number);
        match self.by_first_number.range(..=plain).next_back() {
            _ if plain == 0 => Ok(None),
            Some((first, set)) => Ok(Tile::new(*set, *first, number)),
            None => Err(format!("uses tile {plain}, which is in no tileset")),
        }
    }

    pub fn set_of(&self, tile: Tile) -> &Tileset {
        &self.all[usize::from(tile.set)]
    }

    pub fn details(&self, tile: Tile) -> Option<&document::Tile> {
        self.set_of(tile).tiles.get(&tile.id).map(|(details, _)| details)
    }
}
