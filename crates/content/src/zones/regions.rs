//! Regions: those that are written down, and hexagons for the zones that those leave out.

use std::collections::{BTreeMap, BTreeSet};

use throng_sim::game::{ZonePlan, spelling::suggestion};
use throng_space::MAX_DISTANCE_M;
use throng_wire::content::{Bounds, Region};

use super::REGIONS_FILE;
use crate::{
    Problem,
    entry::{self},
    pipeline::Build,
};

const ROOT_THREE: f64 = 1.732_050_807_568_877_2;
/// A hexagon loads this far before any of it could be seen.
const LEAD_M: f64 = 64.0;

pub fn read(build: &Build, zones: &[ZonePlan]) -> Result<Vec<Region>, Problem> {
    let (path, text) = build
        .find(REGIONS_FILE)
        .ok()
        .map(|name| build.text(name, 8))
        .transpose()?
        .unwrap_or_default();
    let named = |name: &str| {
        let name = name.trim().replace('\\', "/");
        let (name, names) = (name.trim_end_matches(".toml").trim_end_matches('/'), || {
            zones.iter().map(|zone| &*zone.name)
        });
        let from = names()
            .skip(zones.partition_point(|zone| *zone.name < *name))
            .take_while(|it| it.starts_with(name));
        let found: Vec<_> = from
            .filter(|it| it.len() == name.len() || it[name.len()..].starts_with('/'))
            .map(String::from)
            .collect();
        let help = || {
            suggestion(name, names())
                .unwrap_or("name a file or a folder in `zones`, without `.toml`".into())
        };
        if found.is_empty() { Err(help()) } else { Ok(found) }
    };
    let mut regions = entry::read_file(&path, &text, |file| {
        file.named("region", |name, entry| {
            Ok(Region {
                name: name.into(),
                at: entry.need("at", |it| it.pair(-MAX_DISTANCE_M..=MAX_DISTANCE_M))?,
                radius_m: entry.need("radius_m", |it| it.real(1.0..=10_000.0))?,
                zones: entry.need("zones", |it| it.list(named))?.concat(),
            })
        })
    })?;
    check_cover(&regions, zones).map_err(|cause| {
        Problem::new(&path, cause)
            .with_help("a player there would find it unloaded: move the region, or widen it")
    })?;
    let (settings, listed) = (
        &build.pipeline.settings,
        regions.iter().flat_map(|it| it.zones.clone()).collect::<BTreeSet<_>>(),
    );
    let (spacing_m, mut hexagons) = (settings.regions.spacing_m, BTreeMap::<_, Vec<String>>::new());
    for zone in zones.iter().filter(|zone| !zone.stays && !listed.contains(&*zone.name)) {
        touched(zone.bounds, spacing_m)
            .for_each(|hexagon| hexagons.entry(hexagon).or_default().push(zone.name.to_string()));
    }
    let radius_m = (spacing_m / ROOT_THREE + f64::from(settings.world.view_m) + LEAD_M).round();
    let region = |([column, row], zones): ([i32; 2], _)| Region {
        name: format!("hex {column},{row}"),
        at: middle([column, row], spacing_m),
        radius_m,
        zones,
    };
    regions.extend(hexagons.into_iter().map(region));
    Ok(regions)
}

/// Finds a zone whose middle is in none of the regions that list it.
fn check_cover(regions: &[Region], zones: &[ZonePlan]) -> Result<(), String> {
    let mut is_covered = BTreeMap::<usize, bool>::new();
    for Region { at: [x, z], radius_m, zones: listed, .. } in regions {
        for index in
            listed.iter().filter_map(|name| zones.binary_search_by(|it| (*it.name).cmp(name)).ok())
        {
            let [own_x, own_z] = zones[index].bounds.middle();
            *is_covered.entry(index).or_default() |=
                zones[index].stays || (own_x - x).hypot(own_z - z) <= *radius_m;
        }
    }
    is_covered.into_iter().find(|(_, is_covered)| !is_covered).map_or(Ok(()), |(index, _)| {
        let (name, [x, z]) = (&zones[index].name, zones[index].bounds.middle());
        Err(format!(
            "the zone `{name}` lies at {x:.0}, {z:.0}, which is in no region that lists it"
        ))
    })
}

/// Every other row is half a hexagon along.
fn middle([column, row]: [i32; 2], spacing_m: f64) -> [f64; 2] {
    [
        (f64::from(column) + f64::from(row & 1) / 2.0) * spacing_m,
        (f64::from(row) * spacing_m * ROOT_THREE / 2.0).round(),
    ]
}

/// The hexagons that some bounds reach into: those that no line along a side or an axis parts from them.
fn touched(bounds: Bounds, spacing_m: f64) -> impl Iterator<Item = [i32; 2]> {
    let Bounds([min_x, min_z, max_x, max_z]) = bounds;
    let span = |least: f64, most: f64, step_m: f64| {
        (least / step_m).floor() as i32 - 1..=(most / step_m).ceil() as i32 + 1
    };
    let near = span(min_z, max_z, spacing_m * ROOT_THREE / 2.0)
        .flat_map(move |row| span(min_x, max_x, spacing_m).map(move |column| [column, row]));
    near.filter(move |hexagon| {
        let ([x, z], [own_x, own_z]) = (middle(*hexagon, spacing_m), bounds.middle());
        let ways = [
            (1.0, 0.0, 0.5),
            (0.5, ROOT_THREE / 2.0, 0.5),
            (-0.5, ROOT_THREE / 2.0, 0.5),
            (0.0, 1.0, 1.0 / ROOT_THREE),
        ];
        ways.into_iter().all(|(along_x, along_z, reach): (f64, f64, f64)| {
            let own_m = along_x.abs() * (max_x - own_x) + along_z * (max_z - own_z);
            ((own_x - x) * along_x + (own_z - z) * along_z).abs() <= own_m + reach * spacing_m + 1.0
        })
    })
}
