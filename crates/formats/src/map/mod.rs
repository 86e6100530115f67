//! Tiled maps, as TMX or TMJ, with their tilesets and templates.

mod affine;
mod cells;
mod document;
mod floor;
mod layout;
mod objects;
mod tilesets;
mod tmx;
mod walls;

use self::{
    cells::Cell,
    objects::{Object, Templates},
    tilesets::Tilesets,
};
pub use self::{
    layout::{Layout, Thing},
    walls::Wall,
};
use crate::{Error, Reader};

const MAX_OBJECTS: usize = 100_000;

#[derive(Debug)]
pub struct Map {
    pub orientation: String,
    pub tile_layers: usize,
    /// That hold a tile, in all layers.
    pub cells: usize,
    pub flipped_cells: usize,
    pub objects: usize,
    /// In cells, as declared: an infinite map may be of any size.
    pub size: [u32; 2],
    path: String,
    cell_px: [f64; 2],
    is_infinite: bool,
    render_order: String,
    background: Option<[u8; 4]>,
    tilesets: Tilesets,
    /// From the bottom up, without their groups.
    layers: Vec<Layer>,
}

#[derive(Debug)]
struct Layer {
    style: Style,
    content: Content,
}

/// What a layer has of its own and from the groups that it is in.
#[derive(Clone, Copy, Debug)]
struct Style {
    is_visible: bool,
    is_wall: bool,
    offset_px: [f64; 2],
    /// Multiplies red, green, blue and alpha.
    tint: [f32; 4],
}

#[derive(Debug)]
enum Content {
    Cells(Vec<Cell>),
    Objects { objects: Vec<Object>, is_top_down: bool },
    Picture(tilesets::Picture),
}

impl Map {
    /// Reads its tilesets and templates too, but no image.
    pub fn read(path: &str, read: Reader) -> Result<Map, Error> {
        let bytes = read(path).map_err(|why| Error::new(path, why))?;
        let file: document::Map = document::parse(path, "map", &bytes)?;
        if file.tilewidth == 0 || file.tileheight == 0 {
            return Err(Error::new(path, "the map's tiles have no width or no height"));
        }
        let mut map = Map {
            orientation: file.orientation.to_ascii_lowercase(),
            tile_layers: 0,
            cells: 0,
            flipped_cells: 0,
            objects: 0,
            size: [file.width, file.height],
            path: path.into(),
            cell_px: [file.tilewidth, file.tileheight].map(f64::from),
            is_infinite: file.infinite,
            render_order: file.renderorder,
            background: document::colour(&file.backgroundcolor),
            tilesets: Tilesets::read(path, file.tilesets, read)?,
            layers: Vec::new(),
        };
        let style = Style { is_visible: true, is_wall: false, offset_px: [0.0; 2], tint: [1.0; 4] };
        map.add_layers(file.layers, style, &mut Shared::default(), read)?;
        Ok(map)
    }

    fn add_layers(
        &mut self,
        layers: Vec<document::Layer>,
        group: Style,
        shared: &mut Shared,
        read: Reader,
    ) -> Result<(), Error> {
        for layer in layers {
            let style = group.with(&layer);
            let content = match layer.kind.as_str() {
                "group" => {
                    self.add_layers(layer.layers, style, shared, read)?;
                    continue;
                }
                "tilelayer" => self.read_cells(&layer, &mut shared.cells)?,
                "objectgroup" => self.read_objects(layer, &mut shared.templates, read)?,
                "imagelayer" => {
                    match tilesets::Picture::new(&self.path, &layer.image, &layer.transparentcolor)?
                    {
                        Some(picture) => Content::Picture(picture),
                        None => continue,
                    }
                }
                other => {
                    let cause = format!("layer `{}` is of the unknown type `{other}`", layer.name);
                    return Err(Error::new(&self.path, cause));
                }
            };
            self.layers.push(Layer { style, content });
        }
        Ok(())
    }

    fn read_cells(&mut self, layer: &document::Layer, total: &mut u64) -> Result<Content, Error> {
        let cells = cells::read(&self.path, layer, &self.tilesets, total)?;
        self.tile_layers += 1;
        self.cells += cells.len();
        self.flipped_cells += cells.iter().filter(|cell| cell.tile.is_flipped()).count();
        Ok(Content::Cells(cells))
    }

    fn read_objects(
        &mut self,
        layer: document::Layer,
        templates: &mut Templates,
        read: Reader,
    ) -> Result<Content, Error> {
        self.objects += layer.objects.len();
        if self.objects > MAX_OBJECTS {
            let cause = format!("the map has more than {MAX_OBJECTS} objects");
            return Err(Error::new(&self.path, cause).help("split it into several maps"));
        }
        let complete = |object| templates.complete(&self.path, object, &mut self.tilesets, read);
        let objects = layer.objects.into_iter().map(complete).collect::<Result<_, _>>()?;
        Ok(Content::Objects { objects, is_top_down: layer.draworder != "index" })
    }
}

/// What the layers have in common while they are read.
#[derive(Default)]
struct Shared {
    /// Empty ones too.
    cells: u64,
    templates: Templates,
}

impl Style {
    fn with(self, layer: &document::Layer) -> Style {
        let mut tint = document::colour(&layer.tintcolor).unwrap_or([255; 4]).map(f32::from);
        tint[3] *= layer.opacity.unwrap_or(1.0).clamp(0.0, 1.0);
        Style {
            is_visible: self.is_visible && layer.visible.unwrap_or(true),
            is_wall: self.is_wall
                || walls::names_a_wall(&layer.name)
                || walls::names_a_wall(&layer.class)
                || walls::is_solid(&layer.properties),
            offset_px: [self.offset_px[0] + layer.offsetx, self.offset_px[1] + layer.offsety],
            tint: std::array::from_fn(|channel| self.tint[channel] * tint[channel] / 255.0),
        }
    }
}
