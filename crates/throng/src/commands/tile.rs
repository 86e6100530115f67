//! `throng tile`

use std::path::PathBuf;

use serde_json::json;
use throng_content::{Neighbours, Shape, subfolder, write_tile};
use throng_server::Surveyor;
use throng_space::MAX_DISTANCE_M;

use super::{StoreArguments, WorldArguments};
use crate::output::{Outcome, Output};

/// Write a tile of endless land, or a template, as three PNGs to paint on
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("what").required(true),
    after_help = "Example:\n  throng tile my-game --at 0,-1\n  throng tile my-game --template ramp"
)]
pub struct Tile {
    #[command(flatten)]
    world: WorldArguments,
    /// The tile's place, counted in tiles
    #[arg(
        long,
        group = "what",
        value_name = "X,Z",
        allow_hyphen_values = true,
        value_parser = super::pair::<i32>,
    )]
    at: Option<(i32, i32)>,
    /// A plain template: flat, ramp, outer_corner, inner_corner or saddle
    #[arg(long, group = "what", value_name = "SHAPE")]
    template: Option<Shape>,
    /// Delete every tile and edit from the store, so that the land is made anew from the files
    #[arg(long, group = "what")]
    forget: bool,
    #[command(flatten)]
    store: StoreArguments,
    #[command(flatten)]
    output: Output,
}

impl Tile {
    pub fn run(self) -> Outcome {
        if self.forget {
            Surveyor::forget(&mut *self.store.open_existing(&self.world.world)?)?;
            return self
                .output
                .print_or(&json!({ "forgotten": true }), "The land will be made anew.\n");
        }
        let world = self.world.load()?;
        let bounded = "only endless land has tiles\nhelp: write `endless \
             = true` under [terrain] in world.toml";
        let land = world.code.content.land.as_ref().ok_or(bounded)?;
        if world.is_packed {
            return Err("a pack cannot be changed\nhelp: name the world's folder".into());
        }
        let root = subfolder(&world.folder, "land").unwrap_or(world.folder.join("land"));
        let (folder, tile): (PathBuf, _) = match (self.at, self.template) {
            (Some((x, z)), _)
                if [x, z]
                    .iter()
                    .any(|it| f64::from(*it).abs() * land.info.tile_m > MAX_DISTANCE_M) =>
            {
                return Err(
                    "that tile is more than 16,000 km out\nhelp: --at counts tiles, not metres"
                        .into(),
                );
            }
            (Some((x, z)), _) => {
                let store = self.store.open_if_any(&world.folder)?;
                let surveyor = Surveyor::new(world.terrain.clone(), world.pipeline.shelf.clone());
                let stored = store
                    .map(|mut store| surveyor.visited_tile(&mut *store, land, [x, z]))
                    .transpose()?
                    .flatten();
                let wild = stored.unwrap_or_else(|| land.make([x, z], &Neighbours::default()));
                (
                    root.join(format!("tiles/{x}_{z}")),
                    land.authored_over([x, z], &wild).unwrap_or(wild),
                )
            }
            (None, shape) => {
                let shape = shape.unwrap_or(Shape::Flat);
                let folder = |number: u32| {
                    root.join(format!(
                        "templates/{}_{number}",
                        json!(shape).as_str().unwrap_or_default()
                    ))
                };
                (
                    (1..).map(folder).find(|it| !it.exists()).unwrap_or_default(),
                    land.template(shape),
                )
            }
        };
        if folder.exists() {
            return Err(
                format!("{} exists already, and nothing was written", folder.display()).into()
            );
        }
        write_tile(&folder, &tile, self.template)
            .map_err(|cause| format!("cannot write {}: {cause}", folder.display()))?;
        self.output.print_or(
            &json!({ "folder": folder }),
            &format!("Wrote {}. A running world takes up each save.\n", folder.display()),
        )
    }
}
