//! The surveyor: makes the tiles and zones that sims ask for, and keeps their bytes where every node finds them.
//!
//! It blocks on the store, so a server gives it a thread. The lab calls it in its own.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::{Arc, Mutex, Weak},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use throng_content::{Content, Land, Neighbours, Shelf};
use throng_sim::game::{Item, Surveyed};
use throng_space::{
    Mesh, Structure, Terrain, Tile, Tiles,
    tile::{FAR_STEP, Pngs},
};
use throng_store::{Error, Store};
use throng_wire::{
    content::{Blob, Hash},
    saved::{Guard, Key, Query, REMADE, Record, Table, Write, tile_number},
    streaming::{TileFiles, TileKey, ZoneFile},
};

use crate::bus::office::locked;

/// The record in [`Table::Meta`] with the size of the tiles that are stored.
const TILE_SIZE: &str = "tile_size";
/// Memory has the blobs that were used last: between this much and twice as much.
const RECENT_BYTES: usize = 8 << 20;
const MAX_FAR_TILES: usize = 1024;

/// The newer generation and the older, and the bytes in the newer.
#[derive(Default)]
pub struct Recent([HashMap<Hash, Bytes>; 2], usize);

impl Recent {
    pub fn get(&mut self, hash: Hash) -> Option<Bytes> {
        let newer = self.0[0].get(&hash).cloned();
        newer.or_else(|| self.0[1].remove(&hash).inspect(|bytes| self.put(hash, bytes.clone())))
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().flat_map(HashMap::values).map(Bytes::len).sum()
    }

    pub fn put(&mut self, hash: Hash, bytes: Bytes) {
        if self.1 > RECENT_BYTES {
            (self.0[1], self.1) = (std::mem::take(&mut self.0[0]), 0);
        }
        self.1 += bytes.len();
        self.0[0].insert(hash, bytes);
    }
}

pub struct Surveyor {
    /// What zones stand on, where there is no endless land.
    terrain: Arc<Terrain>,
    pub(crate) shelf: Arc<Shelf>,
    pub(crate) recent: Arc<Mutex<Recent>>,
    meshes: HashMap<Hash, Weak<Mesh>>,
    /// By the version of their land.
    far_tiles: HashMap<(Hash, [i32; 2]), TileFiles>,
    published: HashSet<Hash>,
}

impl Surveyor {
    pub fn new(terrain: Arc<Terrain>, shelf: Arc<Shelf>) -> Surveyor {
        let (recent, meshes, far_tiles, published) = Default::default();
        Surveyor { terrain, shelf, recent, meshes, far_tiles, published }
    }

    /// Gives the side and the samples of the tiles that a store has, if they are not those of this land.
    pub fn check_size(store: &mut dyn Store, land: &Land) -> Result<Option<(f64, u16)>, Error> {
        let size = (land.info.tile_m, land.info.samples);
        store.apply(&[], &[Write::Insert(Table::Meta, Record::new(TILE_SIZE, -1, 0, &size))])?;
        Ok(store
            .get(Table::Meta, TILE_SIZE)?
            .map(|record| record.read())
            .transpose()?
            .filter(|stored| *stored != size))
    }

    /// Deletes every tile and every edit, so that the land is made anew. No server may be running.
    pub fn forget(store: &mut dyn Store) -> Result<(), Error> {
        store.lock()?;
        let tables = [Table::Tiles, Table::Edits, Table::Blobs].map(Write::Clear);
        store.apply(&[], &[&tables[..], &[Write::Delete(Table::Meta, TILE_SIZE.into())]].concat())
    }

    /// Puts a node's assets in the store, for the cluster's other nodes to serve.
    pub fn publish(&mut self, store: &mut dyn Store, content: &Content) -> Result<(), Error> {
        let marker = format!("all of {}", content.geography.version);
        if content.blobs().next().is_none() || store.get(Table::Blobs, marker.as_str())?.is_some() {
            self.published.extend(content.blobs().map(|blob| blob.hash));
            return Ok(());
        }
        for Blob { hash, .. } in content.blobs() {
            if let Some(bytes) =
                (!self.published.contains(&hash)).then(|| self.shelf.blob(hash)).flatten()
            {
                store.apply(
                    &[],
                    &[Write::Insert(Table::Blobs, blob_record(hash, REMADE, &bytes))],
                )?;
                self.published.insert(hash);
            }
        }
        store.apply(&[], &[Write::Insert(Table::Blobs, Record::new(marker, REMADE, 0, &()))])
    }

    pub fn blob(&self, store: &mut dyn Store, hash: Hash) -> Result<Option<Bytes>, Error> {
        if let Some(bytes) = locked(&self.recent).get(hash) {
            return Ok(Some(bytes));
        }
        let bytes = match self.shelf.blob(hash) {
            Some(bytes) => Some(Bytes::from_owner(bytes)),
            None => {
                let text = store
                    .get(Table::Blobs, hash.to_string())?
                    .and_then(|record| record.read::<String>().ok());
                text.and_then(|text| BASE64_STANDARD.decode(text).ok())
                    .filter(|it| Hash::of(it) == hash)
                    .map(Bytes::from)
            }
        };
        Ok(bytes.inspect(|bytes| locked(&self.recent).put(hash, bytes.clone())))
    }

    pub fn survey(
        &mut self,
        store: &mut dyn Store,
        content: &Content,
        item: &Item,
    ) -> Result<Surveyed, Error> {
        let mut writes = Vec::new();
        let surveyed = match (item, content.land.as_deref()) {
            (Item::Tile(TileKey { level: 0, at }), Some(land)) => {
                let (files, stored) = self.stored_tile(store, land, *at)?;
                match land.finish(*at, &stored) {
                    Some(tile) => Surveyed::Tile(
                        self.keep_tile(files.key, tile.to_pngs(1), REMADE, &mut writes),
                        tile.into(),
                    ),
                    None => Surveyed::Tile(files, stored.into()),
                }
            }
            (Item::Tile(key), Some(land)) => {
                let place = (content.geography.land_version, key.at);
                let known = self.far_tiles.get(&place).copied();
                let files = known.unwrap_or_else(|| {
                    self.keep_tile(*key, land.far(key.at).to_pngs(FAR_STEP), REMADE, &mut writes)
                });
                write_all(store, &std::mem::take(&mut writes))?;
                if self.far_tiles.len() == MAX_FAR_TILES {
                    self.far_tiles.clear();
                }
                Surveyed::FarTile(*self.far_tiles.entry(place).or_insert(files))
            }
            (Item::Tile(_), None) => Surveyed::Nothing,
            (Item::Zone(name) | Item::StandIn(name), _) => match content.geography.zone(name) {
                Some(zone) => self.zone(
                    store,
                    content,
                    (zone, matches!(item, Item::StandIn(_))),
                    &mut writes,
                )?,
                None => Surveyed::Nothing,
            },
        };
        write_all(store, &writes).map(|()| surveyed)
    }

    pub fn visited_tile(
        &self,
        store: &mut dyn Store,
        land: &Land,
        at: [i32; 2],
    ) -> Result<Option<Tile>, Error> {
        let record = store.get(Table::Tiles, tile_number(at))?;
        Ok(self.read_tile(store, land, record.as_ref())?.map(|(_, tile)| tile))
    }

    /// The tile that the store has, or else a new one that it then has.
    fn stored_tile(
        &self,
        store: &mut dyn Store,
        land: &Land,
        at: [i32; 2],
    ) -> Result<(TileFiles, Tile), Error> {
        let keys = Neighbours::around(at).map(|at| Key::from(tile_number(at)));
        loop {
            let records = store.read(&Query::Get(Table::Tiles, keys.to_vec()))?;
            let record = |index: usize| records.iter().find(|record| record.key == keys[index]);
            if let Some(own) = self.read_tile(store, land, record(4))? {
                return Ok(own);
            }
            let mut neighbours = Neighbours::default();
            for (index, neighbour) in
                neighbours.0.iter_mut().enumerate().filter(|(index, _)| *index != 4)
            {
                *neighbour =
                    self.read_tile(store, land, record(index))?.map(|(_, tile)| tile.into());
            }
            let (tile, mut writes) = (land.make(at, &neighbours), Vec::new());
            let files = self.keep_tile(TileKey::near(at), tile.to_pngs(1), 0, &mut writes);
            writes.push(Write::Put(Table::Tiles, Record::new(keys[4].clone(), 0, 0, &files)));
            // Another node may be making this one or a neighbour, and with other settings.
            match store.apply(
                &std::array::from_fn::<_, 9, _>(|it| {
                    Guard(Table::Tiles, keys[it].clone(), record(it).map(|it| it.rank))
                }),
                &writes,
            ) {
                Err(Error::Conflict(_)) => {}
                // It is read back, as its PNG may have cut off a very high peak.
                outcome => {
                    return outcome
                        .and_then(|()| self.read_files(store, land, files))
                        .map(|read| (files, read.unwrap_or(tile)));
                }
            }
        }
    }

    /// One that is damaged counts as none, and is made again.
    fn read_tile(
        &self,
        store: &mut dyn Store,
        land: &Land,
        record: Option<&Record>,
    ) -> Result<Option<(TileFiles, Tile)>, Error> {
        let Some(record) = record else { return Ok(None) };
        let files = record.read::<TileFiles>().ok();
        let tile = files.map(|files| self.read_files(store, land, files)).transpose()?.flatten();
        if tile.is_none() {
            tracing::warn!("the stored tile {} is damaged: {}", record.key.number(), record.body)
        }
        Ok(files.zip(tile))
    }

    fn read_files(
        &self,
        store: &mut dyn Store,
        land: &Land,
        files: TileFiles,
    ) -> Result<Option<Tile>, Error> {
        let mut get = |blob: Option<Blob>| {
            blob.map(|it| Ok::<_, Error>(self.blob(store, it.hash)?.unwrap_or_default().to_vec()))
                .transpose()
        };
        let (height, blend, objects) = (
            get(Some(files.height))?.unwrap_or_default(),
            get(Some(files.blend))?,
            get(files.objects)?,
        );
        Ok(Tile::from_pngs(
            land.info.samples.into(),
            &Pngs { base: files.base, height, blend, objects },
        )
        .ok())
    }

    fn zone(
        &mut self,
        store: &mut dyn Store,
        content: &Content,
        (zone, is_far): (usize, bool),
        writes: &mut Vec<Write>,
    ) -> Result<Surveyed, Error> {
        let (plan, draft) =
            (&content.geography.zones[zone], &content.drafts[zone][usize::from(is_far)]);
        let mut tiles = content
            .land
            .as_ref()
            .map(|land| (land, Tiles::new(land.info.clone(), content.relief())));
        let document = draft.on_ground(|[x, z]| {
            let Some((land, tiles)) = &mut tiles else {
                return Ok::<_, Error>(self.terrain.height_m(x, z));
            };
            // A stand-in stands on far tiles, which are as the land is planned.
            if let Some(at) =
                Some(tiles.containing(x, z)).filter(|at| !is_far && tiles.get(*at).is_none())
            {
                let (_, stored) = self.stored_tile(store, land, at)?;
                tiles.set(at, Some(land.finish(at, &stored).unwrap_or(stored).into()));
            }
            Ok(tiles.height_m(x, z))
        })?;
        let blob =
            self.keep(serde_json::to_vec(&document).expect("it is plain data"), REMADE, writes);
        let file = ZoneFile { name: plan.name.to_string(), blob, bounds: plan.bounds, is_far };
        if is_far {
            return Ok(Surveyed::StandIn(file));
        }
        self.meshes.retain(|_, mesh| mesh.strong_count() > 0);
        let mut colliders = BTreeMap::new();
        for path in document.models.iter().filter(|model| model.solid).map(|model| &model.file) {
            if let Some(blob) = content
                .geography
                .assets
                .get(path)
                .and_then(|it| it.collider)
                .filter(|_| !colliders.contains_key(path))
            {
                let mesh = self.mesh(store, blob.hash)?;
                if mesh.is_none() {
                    tracing::error!(
                        "the collider of {path} is missing, so nothing collides with it"
                    )
                }
                colliders.extend(mesh.map(|mesh| (path.clone(), mesh)));
            }
        }
        Ok(Surveyed::Zone(
            (!draft.is_empty()).then_some(file),
            Structure::new(&plan.name, plan.phase, document, colliders).into(),
        ))
    }

    fn mesh(&mut self, store: &mut dyn Store, hash: Hash) -> Result<Option<Arc<Mesh>>, Error> {
        if let Some(mesh) = self.meshes.get(&hash).and_then(Weak::upgrade) {
            return Ok(Some(mesh));
        }
        let mesh =
            self.blob(store, hash)?.and_then(|bytes| Mesh::from_bytes(&bytes).ok()).map(Arc::new);
        Ok(mesh.inspect(|mesh| drop(self.meshes.insert(hash, Arc::downgrade(mesh)))))
    }

    fn keep_tile(
        &self,
        key: TileKey,
        Pngs { base, height, blend, objects }: Pngs,
        group: i64,
        writes: &mut Vec<Write>,
    ) -> TileFiles {
        let mut keep = |bytes| self.keep(bytes, group, writes);
        TileFiles {
            key,
            base,
            height: keep(height),
            blend: keep(blend.unwrap_or_default()),
            objects: objects.map(keep),
        }
    }

    /// What must last takes the place of the same bytes that need not.
    fn keep(&self, bytes: Vec<u8>, group: i64, writes: &mut Vec<Write>) -> Blob {
        let (blob, write) =
            (Blob::of(&bytes), if group == REMADE { Write::Insert } else { Write::Put });
        writes.push(write(Table::Blobs, blob_record(blob.hash, group, &bytes)));
        locked(&self.recent).put(blob.hash, bytes.into());
        blob
    }
}

fn blob_record(hash: Hash, group: i64, bytes: &[u8]) -> Record {
    Record::new(hash.to_string(), group, 0, &BASE64_STANDARD.encode(bytes))
}

/// Each is a transaction of its own, as two nodes that wrote the same in another order would wait for each other.
fn write_all(store: &mut dyn Store, writes: &[Write]) -> Result<(), Error> {
    writes.chunks(1).try_for_each(|write| store.apply(&[], write))
}
