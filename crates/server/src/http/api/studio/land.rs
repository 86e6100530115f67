//! The terrain editor: the tiles and zones that it draws, and its strokes.

use std::{path::Path, sync::Arc};

use axum::http::StatusCode;
use serde_json::{Value as Json, json};
use throng_content::{
    Land, Neighbours, Problem, Shape, Shelf,
    editing::{self, Applied, Stroke},
};
use throng_sim::game::{Item, Surveyed, plain};
use throng_space::{Tile, tile::pure};
use throng_wire::{
    MAX_DISTANCE_M,
    content::Bounds,
    streaming::{TileFiles, TileKey},
};

use super::{Failure, Visit, sound, wrong};

const MAX_TILES: usize = 64;
const MAX_ZONES: usize = 256;
const MAX_VERB_BYTES: usize = 40;

/// As the editor draws it, with its pictures where clients fetch content.
fn template(shelf: &Shelf, name: &str, (shape, mut tile): (Shape, Tile)) -> Json {
    tile.blends.resize(tile.heights.len(), pure(0));
    let pngs = tile.to_pngs(1);
    let (height, blend) = (shelf.put(&pngs.height), shelf.put(&pngs.blend.unwrap_or_default()));
    let files = TileFiles {
        key: TileKey::near([0, 0]),
        base: pngs.base,
        height,
        blend,
        objects: pngs.objects.map(|it| shelf.put(&it)),
    };
    json!({ "name": name, "shape": shape, "tile": files })
}

impl Visit {
    fn land(&self) -> Result<Arc<Land>, Failure> {
        let bounded = || Failure::new(StatusCode::CONFLICT, "only endless land has tiles");
        self.shared().code().content.land.clone().ok_or_else(bounded)
    }

    async fn survey(&self, items: Vec<Item>) -> Result<Vec<Surveyed>, Failure> {
        let away =
            || Failure::new(StatusCode::SERVICE_UNAVAILABLE, "the land cannot be loaded just now");
        self.aside(move |shared| {
            shared.depot.survey(&shared.code().content, items).ok_or_else(away)
        })
        .await
    }

    pub(super) async fn tiles(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { keys: Vec<TileKey> });
        let tile_m = self.land()?.info.tile_m;
        let is_sound = |key: &TileKey| {
            key.level <= 1 && key.bounds(tile_m).0.iter().all(|it| it.abs() <= MAX_DISTANCE_M)
        };
        if keys.len() > MAX_TILES || !keys.iter().all(is_sound) {
            return Err(wrong(format!(
                "ask for at most {MAX_TILES} tiles, of level 0 or 1 and within 16,000 km"
            )));
        }
        let files = |it| {
            if let Surveyed::Tile(files, _) | Surveyed::FarTile(files) = it {
                Some(files)
            } else {
                None
            }
        };
        let surveyed = self.survey(keys.into_iter().map(Item::Tile).collect()).await?;
        Ok(json!({ "tiles": surveyed.into_iter().filter_map(files).collect::<Vec<_>>() }))
    }

    pub(super) async fn zones(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { bounds: Bounds });
        let (bounds, code) = (sound(bounds)?, self.shared().code());
        let near = code
            .content
            .geography
            .zones
            .iter()
            .filter(|zone| zone.is_loaded && zone.bounds.meets(bounds));
        let items = near.take(MAX_ZONES).map(|zone| Item::Zone(zone.name.clone())).collect();
        let file = |it| if let Surveyed::Zone(file, _) = it { file } else { None };
        Ok(json!({
            "zones": self.survey(items).await?.into_iter().filter_map(file).collect::<Vec<_>>(),
        }))
    }

    async fn all_templates(&self) -> Result<Vec<Json>, Failure> {
        self.refuse_pack()?;
        let land = self.land()?;
        self.aside(move |shared| {
            let pipeline = shared.edits.refresh().map(|_| &shared.edits.pipeline)?;
            Ok(editing::templates(pipeline, &land)?
                .into_iter()
                .map(|(name, it)| template(&pipeline.shelf, &name, it))
                .collect())
        })
        .await
    }

    pub(super) async fn templates(self) -> Result<Json, Failure> {
        Ok(json!({
            "templates": self.all_templates().await?,
            "shapes": Shape::ALL,
            "is_used": self.land()?.has_templates(),
        }))
    }

    pub(super) async fn add_template(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { shape: Shape });
        let land = self.land()?;
        let (name, _) = self
            .edit(move |pipeline, _| Ok(editing::add_template(pipeline, &land, shape)?))
            .await?;
        self.log_change(format!("added the template {name}")).await;
        Ok(self
            .all_templates()
            .await?
            .into_iter()
            .find(|it| it["name"] == name)
            .unwrap_or_default())
    }

    pub(super) async fn stroke(self) -> Result<Json, Failure> {
        let (stroke, surveyor): (Stroke, _) =
            (self.call.read()?, self.call.site.assembly.surveyor());
        let verb = plain::text(&stroke.verb, MAX_VERB_BYTES);
        self.land()?;
        let ((undo, conflicts), files) = self
            .edit(move |pipeline, store| {
                let stored = |land: &Land, at| match surveyor.visited_tile(store, land, at) {
                    Ok(tile) => Ok(tile.unwrap_or_else(|| land.make(at, &Neighbours::default()))),
                    Err(error) => Err(Problem::new(Path::new("land"), error.to_string())),
                };
                let Applied { undo, conflicts, files } = stroke.apply(pipeline, stored)?;
                Ok(((undo, conflicts), files))
            })
            .await?;
        let folders: std::collections::BTreeSet<_> =
            files.iter().filter_map(|it| Some(it.rsplit_once('/')?.0)).collect();
        if !folders.is_empty() {
            self.log_change(format!("{verb} {}", Vec::from_iter(folders).join(", "))).await;
        }
        Ok(json!({ "undo": undo, "conflicts": conflicts, "files": files }))
    }

    pub(super) async fn add_object(self) -> Result<Json, Failure> {
        let (name, bytes) = (self.name.clone(), self.call.body.clone());
        self.land()?;
        let ((kind, is_new), files) = self
            .edit(move |pipeline, _| {
                let (kind, is_new, files) = editing::add_object(pipeline, &name, bytes.to_vec())?;
                Ok(((kind, is_new), files))
            })
            .await?;
        self.log_change(format!(
            "{} the object {}",
            if is_new { "added" } else { "replaced the model of" },
            self.name
        ))
        .await;
        Ok(json!({ "kind": kind, "is_new": is_new, "files": files }))
    }
}
