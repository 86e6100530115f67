//! `throng heatmap`

use std::{fs, path::PathBuf};

use serde_json::json;
use throng_content::picture::from_above;
use throng_server::{Assembly, Native};
use throng_telemetry::{Archive, Filter, parse_time, picture};
use throng_wire::content::Bounds;

use super::{StoreArguments, WorldArguments};
use crate::output::{Outcome, Output};

/// Draw where an event has happened, over the world's map
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng heatmap my-game --event death --out deaths.png")]
pub struct Heatmap {
    #[command(flatten)]
    world: WorldArguments,
    /// Such as death, quit or stuck
    #[arg(long, value_name = "NAME")]
    event: String,
    /// Where to write the picture
    #[arg(long, value_name = "FILE.png")]
    out: PathBuf,
    /// Only those on this map: `world`, or a lobby's name
    #[arg(long, value_name = "NAME")]
    map: Option<String>,
    /// Only those of this version of the content
    #[arg(long, value_name = "NAME")]
    version: Option<String>,
    /// Only those from this time on, in RFC 3339 or Unix seconds
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    since: Option<i64>,
    /// Only those up to this time
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    until: Option<i64>,
    /// The square to draw: its middle and its side, in metres [default: a bounded world, or else all the events]
    #[arg(long, value_name = "X,Z,SIDE", allow_hyphen_values = true, value_parser = square)]
    around: Option<Bounds>,
    /// How many squares events are counted in along each side
    #[arg(
        long,
        value_name = "N",
        default_value_t = 128,
        value_parser = clap::value_parser!(u32).range(8..=512),
    )]
    squares: u32,
    #[command(flatten)]
    store: StoreArguments,
    #[command(flatten)]
    output: Output,
}

impl Heatmap {
    pub fn run(self, native: Option<Native>) -> Outcome {
        let (world, event) = (self.world.load()?, self.event.trim());
        let archive = Archive::in_data(&self.store.data_folder(&self.world.world)?);
        let filter = Filter {
            event: Some(event.into()),
            from_ms: self.since,
            until_ms: self.until,
            map: self.map,
            version: self.version,
        };
        let ([min_x, min_z], [max_x, max_z]) = world.terrain.home_m();
        let all_events =
            || world.code.content.land.as_ref().and_then(|_| archive.facets(&filter).square());
        let home = Bounds::around(
            (min_x + max_x) / 2.0,
            (min_z + max_z) / 2.0,
            (max_x - min_x).max(max_z - min_z) / 2.0,
        );
        let bounds = self.around.or_else(all_events).unwrap_or(home);

        let heat = archive.heat(&filter, bounds, self.squares);
        let (sim, _) = Assembly::new(&world, native).start(&Default::default())?;
        let land =
            from_above(&world.terrain, &world.code.content, sim.scenery(), bounds, picture::SIDE);
        let title = [Some(event), filter.map.as_deref(), filter.version.as_deref()]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(", ");
        fs::write(&self.out, picture::draw(&heat, &land, &title))
            .map_err(|cause| format!("cannot write {}: {cause}", self.out.display()))?;
        if heat.events == 0 {
            let known =
                Vec::from_iter(archive.facets(&Filter::default()).events.into_keys().take(40));
            let known = if known.is_empty() { "none yet".into() } else { known.join(", ") };
            eprintln!(
                "warning: no event matches\nhelp: {} has {}",
                archive.folder().display(),
                throng_content::Printable(&known)
            );
        }
        let on_the_map: u64 = heat.cells.values().sum();
        self.output.print(&json!({
            "events": heat.events,
            "on_the_map": on_the_map,
            "sessions": heat.sessions.count(),
            "bounds": bounds,
        }))
    }
}

fn square(text: &str) -> Result<Bounds, &'static str> {
    match text
        .split(',')
        .map(|it| it.trim().parse::<f64>().ok().filter(|it| it.abs() <= 3e7))
        .collect::<Vec<_>>()[..]
    {
        [Some(x), Some(z), Some(side_m)] if side_m >= 1.0 => Ok(Bounds::around(x, z, side_m / 2.0)),
        _ => Err("it must be three numbers, such as 0,0,500"),
    }
}
