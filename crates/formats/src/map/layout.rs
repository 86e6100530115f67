//! An orthogonal map as a place to play in: a floor, walls and things.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{
    Content, Layer, Map, Style,
    affine::Affine,
    cells::Cell,
    floor::{Floor, Sprite, Sprites},
    objects::{Object, class_of},
    tilesets::Tile,
    walls::{Wall, Walls, is_solid, names_a_wall, size_of, turn_of},
};
use crate::{Error, Image, Reader};

const MAX_SIDE_CELLS: f64 = 4096.0;

/// In cells, from the map's top left. An infinite map's is that of the cells that hold tiles.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub size: [f64; 2],
    pub floor: Image,
    pub walls: Vec<Wall>,
    pub things: Vec<Thing>,
    /// What was left out or changed, for the map's author.
    pub notes: Vec<String>,
}

/// An object that is not a wall.
#[derive(Clone, Debug, PartialEq)]
pub struct Thing {
    pub id: u32,
    pub name: String,
    pub class: String,
    /// Its middle; of a polygon or a line, the point that Tiled gives as its position.
    pub at: [f64; 2],
    /// Clockwise, seen from above.
    pub radians: f64,
    pub properties: Vec<(String, Value)>,
}

impl Map {
    pub fn lay_out(&self, read: Reader) -> Result<Layout, Error> {
        if self.orientation != "orthogonal" {
            let cause = format!("this map is {}, so it cannot be played on", self.orientation);
            return Err(Error::new(&self.path, cause).help("use an orthogonal map"));
        }
        let (corner, size @ [width, height]) = self.extent();
        if !size.iter().all(|side| (1.0..=MAX_SIDE_CELLS).contains(side)) {
            return Err(Error::new(&self.path, format!("the map is {width} by {height} cells"))
                .help(&format!("a side may be 1 to {MAX_SIDE_CELLS} cells")));
        }
        let mut builder = Builder {
            map: self,
            sprites: Sprites::new(read),
            floor: Floor::new(size, self.cell_px, self.background.unwrap_or_default()),
            walls: Walls::default(),
            things: Vec::new(),
            notes: BTreeSet::new(),
        };
        let to_cells = Affine::boxed(corner.map(|it| -it), self.cell_px.map(f64::recip));
        for layer in &self.layers {
            builder.add_layer(
                layer,
                &to_cells.times(&Affine::boxed(layer.style.offset_px, [1.0; 2])),
            )?;
        }
        let Builder { floor, walls, things, mut notes, .. } = builder;
        let walls = walls.finish(&floor).map_err(|cause| Error::new(&self.path, cause))?;
        let floor = floor.image;
        if f64::from(floor.width) < width * self.cell_px[0] {
            notes.insert(format!(
                "the floor is shrunk to {} by {} pixels",
                floor.width, floor.height
            ));
        }
        Ok(Layout { size, floor, walls, things, notes: notes.into_iter().collect() })
    }

    /// Its top left cell and its size.
    fn extent(&self) -> ([f64; 2], [f64; 2]) {
        let cells = self.layers.iter().flat_map(|layer| match &layer.content {
            Content::Cells(cells) if self.is_infinite => &cells[..],
            _ => &[],
        });
        let [(left, width), (top, height)] = [0, 1].map(|axis| {
            let along = cells.clone().map(|cell| cell.at[axis]);
            match along.clone().min().map(f64::from).zip(along.max().map(f64::from)) {
                Some((least, most)) => (least, most - least + 1.0),
                None => (0.0, self.size[axis].into()),
            }
        });
        ([left, top], [width, height])
    }
}

/// Each `frame` takes a layer's pixels to cells, and each `place` is in cells.
struct Builder<'a> {
    map: &'a Map,
    sprites: Sprites<'a>,
    floor: Floor,
    walls: Walls,
    things: Vec<Thing>,
    notes: BTreeSet<String>,
}

impl Builder<'_> {
    fn add_layer(&mut self, Layer { style, content }: &Layer, frame: &Affine) -> Result<(), Error> {
        match content {
            Content::Cells(cells) => {
                let order = &self.map.render_order;
                let way = |backwards| if order.contains(backwards) { -1 } else { 1 };
                let (across, down) = (way("left"), way("up"));
                let mut cells = cells.clone();
                cells.sort_by_key(|Cell { at: [x, y], .. }| {
                    (i64::from(*y) * down, i64::from(*x) * across)
                });
                cells.iter().try_for_each(|cell| self.add_cell(cell, style, frame))
            }
            Content::Objects { objects, is_top_down } => {
                let mut objects: Vec<_> = objects.iter().collect();
                if *is_top_down {
                    objects.sort_by(|a, b| a.fields.y.total_cmp(&b.fields.y));
                }
                objects.iter().try_for_each(|object| self.add_object(object, style, frame))
            }
            Content::Picture(picture) if style.is_visible => {
                let sprite = self.sprites.whole(picture)?;
                let place = frame.times(&Affine::boxed([0.0; 2], sprite.size_px()));
                self.floor.draw(&sprite, &place, style.tint).map_err(|cause| self.fault(cause))
            }
            Content::Picture(_) => Ok(()),
        }
    }

    fn add_cell(&mut self, cell: &Cell, style: &Style, frame: &Affine) -> Result<(), Error> {
        let ([width, height], [x, y]) = (self.map.cell_px, cell.at.map(f64::from));
        if style.is_wall {
            let place = frame.times(&Affine::boxed([x * width, y * height], [width, height]));
            self.walls.add(place, false).map_err(|cause| self.fault(cause))?;
        }
        // A hidden layer of walls is often painted with a marker whose image is not shipped.
        if !style.is_visible && (style.is_wall || self.map.tilesets.details(cell.tile).is_none()) {
            return Ok(());
        }
        let Some(sprite) = self.sprite(cell.tile)? else { return Ok(()) };
        let settings = &self.map.tilesets.set_of(cell.tile).settings;
        let mut size = sprite.size_px();
        if settings.tilerendersize == "grid" {
            size = self.map.cell_px;
        } else if cell.tile.is_transposed() {
            size.reverse();
        }
        let offset = settings.tileoffset;
        let corner = [x * width + offset.x, (y + 1.0) * height - size[1] + offset.y];
        let place = frame.times(&Affine::boxed(corner, size)).times(&cell.tile.flip());
        if style.is_visible {
            self.floor.draw(&sprite, &place, style.tint).map_err(|cause| self.fault(cause))?;
        }
        if !style.is_wall {
            self.block(cell.tile, &sprite, &place, false).map_err(|cause| self.fault(cause))?;
        }
        Ok(())
    }

    fn add_object(&mut self, object: &Object, style: &Style, frame: &Affine) -> Result<(), Error> {
        let Object { fields, class, tile } = object;
        let is_wall = style.is_wall || names_a_wall(class) || is_solid(&fields.properties);
        let mut place =
            frame.times(&turn_of(fields)).times(&Affine::boxed([0.0; 2], size_of(fields)));
        let mut is_blocking = is_wall && fields.width.is_some_and(|width| width > 0.0);
        if let Some(tile) = *tile
            && let Some(sprite) = self.sprite(tile)?
        {
            place = frame.times(&self.place_of(object, tile, &sprite));
            if style.is_visible && fields.visible != Some(false) {
                self.floor.draw(&sprite, &place, style.tint).map_err(|cause| self.fault(cause))?;
            }
            // One with a class of its own may become an entity, which a wall would shut in.
            is_blocking = (is_wall || class.is_empty())
                && self.block(tile, &sprite, &place, is_wall).map_err(|cause| self.fault(cause))?;
        } else if is_wall {
            self.walls.add_shape(fields, frame).map_err(|cause| self.fault(cause))?;
            is_blocking |= fields.polygon.is_some() || fields.polyline.is_some();
        }
        if is_blocking {
            return Ok(());
        }
        let at = place.apply([0.5, 0.5]);
        if !at.iter().all(|part| part.is_finite()) {
            return Err(self.fault(format!("object {} is not at a finite place", fields.id)));
        }
        self.things.push(Thing {
            id: fields.id,
            name: fields.name.clone().unwrap_or_default(),
            class: class.clone(),
            at,
            radians: fields.rotation.unwrap_or(0.0).to_radians(),
            properties: fields.properties.iter().cloned().map(|it| (it.name, it.value)).collect(),
        });
        Ok(())
    }

    /// Of a tile object's picture, in its layer's pixels.
    fn place_of(&self, Object { fields, .. }: &Object, tile: Tile, sprite: &Sprite) -> Affine {
        let settings = &self.map.tilesets.set_of(tile).settings;
        let anchor = match settings.objectalignment.as_str() {
            "topleft" => [0.0, 0.0],
            "top" => [0.5, 0.0],
            "topright" => [1.0, 0.0],
            "left" => [0.0, 0.5],
            "center" => [0.5, 0.5],
            "right" => [1.0, 0.5],
            "bottom" => [0.5, 1.0],
            "bottomright" => [1.0, 1.0],
            _ => [0.0, 1.0],
        };
        let (given, natural) = (size_of(fields), sprite.size_px());
        let size = if given.contains(&0.0) { natural } else { given };
        let offset = [settings.tileoffset.x, settings.tileoffset.y];
        let corner = [0, 1].map(|axis| (offset[axis] / natural[axis] - anchor[axis]) * size[axis]);
        turn_of(fields).times(&Affine::boxed(corner, size)).times(&tile.flip())
    }

    /// Adds a tile's collision shapes, or else all of it if it is solid. Says whether it did.
    fn block(
        &mut self,
        tile: Tile,
        sprite: &Sprite,
        place: &Affine,
        is_wall: bool,
    ) -> Result<bool, String> {
        let details = self.map.tilesets.details(tile);
        let shapes = details.map_or(&[][..], |it| &it.objectgroup.objects);
        let frame = place.times(&Affine::boxed([0.0; 2], sprite.size_px().map(f64::recip)));
        shapes.iter().try_for_each(|shape| self.walls.add_shape(shape, &frame))?;
        let is_wall = is_wall
            || details.is_some_and(|it| {
                is_solid(&it.properties)
                    || class_of(&it.class, &it.r#type).is_some_and(|class| names_a_wall(&class))
            });
        if is_wall && shapes.is_empty() {
            self.walls.add(*place, false)?;
        }
        Ok(is_wall || !shapes.is_empty())
    }

    fn sprite(&mut self, tile: Tile) -> Result<Option<Sprite>, Error> {
        let set = self.map.tilesets.set_of(tile);
        let sprite = self.sprites.of(set, tile)?;
        if sprite.is_none() {
            let name = &set.settings.name;
            self.notes
                .insert(format!("tiles that the tileset `{name}` does not have are left out"));
        }
        Ok(sprite)
    }

    fn fault(&self, cause: String) -> Error {
        Error::new(&self.map.path, cause)
    }
}
