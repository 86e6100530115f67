//! What a session needs fetched, and making that into something to collide with. It is the shell that runs this.

use std::{collections::BTreeMap, sync::Arc};

use throng_space::{Layer, Mesh, Tile, tile::Pngs};
use throng_wire::{
    Malformed,
    content::{Assets, Blob, Hash, ZONE_FORMAT, ZoneDocument},
    streaming::{TileFiles, ZoneFile},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Need {
    /// With the samples along its side.
    Tile(TileFiles, u16),
    Zone(ZoneFile, Arc<Assets>),
    Drawn(Blob),
}

#[derive(Clone, Debug)]
pub enum Loaded {
    Tile(Arc<Tile>),
    Zone(Arc<Layer>),
    Drawn,
}

impl Need {
    /// `get` gives the bytes that a server has for a blob.
    pub fn load(&self, mut get: impl FnMut(Blob) -> Option<Vec<u8>>) -> Result<Loaded, Malformed> {
        let mut fetch = |blob: Blob| {
            get(blob)
                .filter(|it| Hash::of(it) == blob.hash)
                .ok_or(Malformed("some content is missing or damaged"))
        };
        Ok(match self {
            Need::Tile(files, samples) => {
                let pngs = Pngs {
                    base: files.base,
                    height: fetch(files.height)?,
                    blend: None,
                    objects: files.objects.map(fetch).transpose()?,
                };
                Loaded::Tile(Tile::from_pngs((*samples).into(), &pngs)?.into())
            }
            Need::Zone(file, assets) => {
                let document = serde_json::from_slice::<ZoneDocument>(&fetch(file.blob)?)
                    .ok()
                    .filter(|it| it.format == ZONE_FORMAT);
                let (document, mut meshes) =
                    (document.ok_or(Malformed("a zone is in no known format"))?, BTreeMap::new());
                for path in document
                    .models
                    .iter()
                    .filter(|model| model.solid)
                    .map(|model| model.file.as_str())
                {
                    if let Some(blob) = assets
                        .get(path)
                        .and_then(|it| it.collider)
                        .filter(|_| !meshes.contains_key(path))
                    {
                        meshes.insert(path, Arc::new(Mesh::from_bytes(&fetch(blob)?)?));
                    }
                }
                Loaded::Zone(
                    Layer::new(&file.name, 0, &document, |path| meshes.get(path).cloned()).into(),
                )
            }
            Need::Drawn(blob) => fetch(*blob).map(|_| Loaded::Drawn)?,
        })
    }
}
