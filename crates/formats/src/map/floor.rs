//! Draws a map's tiles into one picture.

use std::{collections::BTreeMap, ops::Range, rc::Rc};

use super::{
    affine::Affine,
    tilesets::{Picture, Tile, Tileset},
};
use crate::{Error, Image, Reader, image::Mean, reference::fetch};

const MAX_SIDE_PX: f64 = 4096.0;
const MAX_DRAWN_PX: usize = 1 << 30;
const MAX_IMAGE_BYTES: usize = 512 << 20;

/// The part of an image that a tile shows.
pub struct Sprite {
    image: Rc<Image>,
    corner: [u32; 2],
    size: [u32; 2],
}

impl Sprite {
    pub fn size_px(&self) -> [f64; 2] {
        self.size.map(f64::from)
    }
}

/// The images that have been needed so far.
pub struct Sprites<'a> {
    read: Reader<'a>,
    images: BTreeMap<Picture, Rc<Image>>,
}

impl<'a> Sprites<'a> {
    pub fn new(read: Reader<'a>) -> Sprites<'a> {
        Sprites { read, images: BTreeMap::new() }
    }

    pub fn whole(&mut self, picture: &Picture) -> Result<Sprite, Error> {
        let image = match self.images.get(picture) {
            Some(image) => image.clone(),
            None => self.load(picture)?,
        };
        Ok(Sprite { corner: [0, 0], size: [image.width, image.height], image })
    }

    fn load(&mut self, picture: &Picture) -> Result<Rc<Image>, Error> {
        let Picture { path, named_in, key } = picture;
        let mut image = Image::read(path, &fetch(named_in, path, self.read)?)?;
        let held: usize = self.images.values().map(|image| image.rgba.len()).sum();
        if held + image.rgba.len() > MAX_IMAGE_BYTES {
            return Err(Error::new(named_in, "the map's images need more than 512 MB of memory"));
        }
        let pixels = image.rgba.as_chunks_mut().0.iter_mut();
        pixels.filter(|pixel| Some(**pixel) == *key).for_each(|pixel| *pixel = [0; 4]);
        Ok(self.images.entry(picture.clone()).or_insert(Rc::new(image)).clone())
    }

    /// Nothing, if the tileset has no such tile.
    pub fn of(&mut self, set: &Tileset, tile: Tile) -> Result<Option<Sprite>, Error> {
        if let Some((details, Some(picture))) = set.tiles.get(&tile.id) {
            let whole = self.whole(picture)?;
            let size =
                [details.width.unwrap_or(whole.size[0]), details.height.unwrap_or(whole.size[1])];
            let sprite = Sprite { corner: [details.x, details.y], size, ..whole };
            return Ok((!size.contains(&0)).then_some(sprite));
        }
        let Some(sheet) = &set.sheet else { return Ok(None) };
        let (sheet, settings) = (self.whole(sheet)?, &set.settings);
        let size = [settings.tilewidth, settings.tileheight];
        let step = size.map(|side| side.saturating_add(settings.spacing));
        let [columns, rows] = [0, 1].map(|axis| {
            let room = sheet.size[axis].saturating_sub(settings.margin);
            room.checked_sub(size[axis]).map_or(0, |spare| spare / step[axis] + 1)
        });
        Ok((tile.id < columns * rows).then(|| {
            let corner = [tile.id % columns * step[0], tile.id / columns * step[1]];
            Sprite { corner: corner.map(|part| part + settings.margin), size, ..sheet }
        }))
    }
}

pub struct Floor {
    pub image: Image,
    from_cells: Affine,
    drawn_px: usize,
}

impl Floor {
    pub fn new(cells: [f64; 2], cell_px: [f64; 2], background: [u8; 4]) -> Floor {
        let full_px = [cells[0] * cell_px[0], cells[1] * cell_px[1]];
        let shrink = (MAX_SIDE_PX / full_px[0].max(full_px[1])).min(1.0);
        let size_px = full_px.map(|side| (side * shrink).round().max(1.0));
        let [width, height] = size_px.map(|side| side as u32);
        let image = Image { width, height, rgba: background.repeat((width * height) as usize) };
        let from_cells = Affine::boxed([0.0; 2], [size_px[0] / cells[0], size_px[1] / cells[1]]);
        Floor { image, from_cells, drawn_px: 0 }
    }

    /// The columns and rows whose middles may be inside a place, which is given in pixels.
    fn span(&self, place: &Affine) -> [Range<u32>; 2] {
        [(0, self.image.width), (1, self.image.height)].map(|(axis, side)| {
            let [from, to] = place.reach(axis).map(|edge| ((edge - 0.5).ceil() as u32).min(side));
            from..to
        })
    }

    /// `place` is in cells.
    pub fn draw(&mut self, sprite: &Sprite, place: &Affine, tint: [f32; 4]) -> Result<(), String> {
        let place = self.from_cells.times(place);
        let [columns, rows] = self.span(&place);
        self.drawn_px += columns.len() * rows.len();
        if self.drawn_px > MAX_DRAWN_PX {
            return Err("the map has too many tiles on top of each other to draw".into());
        }
        let to_sprite = Affine::boxed([0.0; 2], sprite.size_px()).times(&place.inverse());
        // A pixel's middle may be on the very edge, which must not leave a gap between tiles.
        let inside = |at: f64, axis: usize| {
            let (side, corner) = (sprite.size[axis], sprite.corner[axis]);
            let is_in = (-1e-6..f64::from(side) + 1e-6).contains(&at);
            is_in.then(|| corner.saturating_add((at as u32).min(side - 1)))
        };
        let (width, pixels) = (self.image.width, self.image.rgba.as_chunks_mut().0);
        for y in rows {
            for x in columns.clone() {
                let [u, v] = to_sprite.apply([f64::from(x) + 0.5, f64::from(y) + 0.5]);
                let at = inside(u, 0).zip(inside(v, 1));
                if let Some(ink) = at.and_then(|(u, v)| sprite.image.pixel(u, v)) {
                    blend(&mut pixels[(y * width + x) as usize], ink, tint);
                }
            }
        }
        Ok(())
    }

    /// The mean of a few points across a place, which is given in cells.
    pub fn colour_of(&self, place: &Affine) -> String {
        let (place, mut mean) = (self.from_cells.times(place), Mean::default());
        for step in 0..49 {
            let [x, y] = place.apply([step % 7, step / 7].map(|it| (f64::from(it) + 0.5) / 7.0));
            mean.add_pixel(self.image.pixel(x as u32, y as u32).unwrap_or_default());
        }
        mean.colour()
    }
}

fn blend(under: &mut [u8; 4], ink: [u8; 4], tint: [f32; 4]) {
    if ink[3] == 255 && tint == [1.0; 4] {
        *under = ink;
    } else if ink[3] > 0 && tint[3] > 0.0 {
        let cover = f32::from(ink[3]) / 255.0 * tint[3];
        let kept = f32::from(under[3]) / 255.0 * (1.0 - cover);
        for it in 0..3 {
            let sum = f32::from(ink[it]) * tint[it] * cover + f32::from(under[it]) * kept;
            under[it] = (sum / (cover + kept)).round() as u8;
        }
        under[3] = ((cover + kept) * 255.0).round() as u8;
    }
}
