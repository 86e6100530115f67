//! Zones: layers of a place, each in a file of its own, and the regions that load them.

mod dungeon;
mod file;
mod regions;
mod stand_in;

use serde::{Deserialize, Serialize};
use throng_sim::game::ZonePlan;
use throng_wire::content::{MAX_PHASES, Region, ZONE_FORMAT, ZoneDocument};

use crate::{
    Land, Problem,
    land::Pad,
    pipeline::{Build, Library},
};

const REGIONS_FILE: &str = "zones/regions.toml";
const MAX_ZONES: usize = 20_000;

/// A zone's document before it is set on the ground.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Draft {
    /// Each y is over the ground at an anchor.
    pub(crate) document: ZoneDocument,
    anchors: Anchors,
}

/// An x and a z for each item of the document's list of the same name.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Anchors {
    pieces: Vec<[f64; 2]>,
    models: Vec<[f64; 2]>,
    lights: Vec<[f64; 2]>,
    sounds: Vec<[f64; 2]>,
    floors: Vec<[f64; 2]>,
}

impl Anchors {
    fn all(&self) -> impl Iterator<Item = &[f64; 2]> {
        [&self.pieces, &self.models, &self.lights, &self.sounds, &self.floors].into_iter().flatten()
    }
}

impl Draft {
    pub fn is_empty(&self) -> bool {
        self.anchors.all().next().is_none()
    }

    /// `ground_m` gives the height of the ground at x and z.
    pub fn on_ground<E>(
        &self,
        mut ground_m: impl FnMut([f64; 2]) -> Result<f64, E>,
    ) -> Result<ZoneDocument, E> {
        let mut document = ZoneDocument { format: ZONE_FORMAT, ..self.document.clone() };
        let ZoneDocument { pieces, models, lights, sounds, floors, .. } = &mut document;
        let places = (pieces.iter_mut().map(|it| &mut it.at))
            .chain(models.iter_mut().map(|it| &mut it.at))
            .chain(lights.iter_mut().map(|it| &mut it.at))
            .chain(sounds.iter_mut().map(|it| &mut it.at))
            .chain(floors.iter_mut().map(|it| &mut it.at));
        for (at, anchor) in places.zip(self.anchors.all()) {
            // To the millimetre, which keeps the text short.
            *at = <[f64; 3]>::from(at.raised(ground_m(*anchor)?))
                .map(|metres| (metres * 1000.0).round() / 1000.0)
                .into();
        }
        Ok(document)
    }

    /// The paths of those that it names. Some may come twice.
    pub(crate) fn assets(&self) -> impl Iterator<Item = &String> {
        let ZoneDocument { models, sounds, floors, .. } = &self.document;
        models
            .iter()
            .map(|it| &it.file)
            .chain(sounds.iter().map(|it| &it.file))
            .chain(floors.iter().map(|it| &it.image))
    }
}

#[derive(Default)]
pub(crate) struct Zones {
    pub plans: Vec<ZonePlan>,
    pub drafts: Vec<[Draft; 2]>,
    pub regions: Vec<Region>,
    pub pads: Vec<Pad>,
}

pub(crate) fn read(
    build: &mut Build,
    library: &mut Library,
    land: Option<&Land>,
) -> Result<Zones, Problem> {
    let is_zone =
        |file: &&String| file.starts_with("zones/") && !file.eq_ignore_ascii_case(REGIONS_FILE);
    let named = |file: &String| {
        Some((
            file.rsplit_once('.').filter(|it| it.1.eq_ignore_ascii_case("toml"))?.0
                ["zones/".len()..]
                .to_owned(),
            file.clone(),
        ))
    };
    let mut files: Vec<_> = build.files.keys().filter(is_zone).filter_map(named).collect();
    files.sort();
    let (mut zones, mut phases) = (Zones::default(), 0);
    for (name, file) in files {
        let wrong = |cause: String| Problem::new(&build.pipeline.folder.join(&file), cause);
        if zones.plans.len() == MAX_ZONES {
            return Err(wrong(format!("a world has at most {MAX_ZONES} zones")));
        } else if zones.plans.last().is_some_and(|last| *last.name == name) {
            return Err(wrong(format!("this and another file both stand for the zone `{name}`")));
        }
        let too_many = wrong(format!("more than {MAX_PHASES} zones can be loaded for one party"));
        let file::Zone { mut plan, draft, pads, is_for_parties } =
            file::read(build, library, land, &name, &file)?;
        phases += u8::from(is_for_parties);
        if phases > MAX_PHASES {
            return Err(too_many.with_help(
                "write `parties = false` in those that scripts load only for everyone",
            ));
        }
        let stand_in = stand_in::of(&draft, library);
        (plan.phase, plan.has_stand_in) =
            (if is_for_parties { phases } else { 0 }, !stand_in.is_empty());
        zones.plans.push(plan);
        zones.drafts.push([draft, stand_in]);
        zones.pads.extend(pads);
    }
    zones.regions = regions::read(build, &zones.plans)?;
    Ok(zones)
}
