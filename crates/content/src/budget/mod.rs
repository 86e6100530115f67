//! Finds the worst place to stand: what a client there has to download, hold and draw, with every zone loaded.

mod ground;
mod picture;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;
use throng_sim::game::Rules;
use throng_wire::{
    content::{Bounds, Region},
    look::Look,
    schema::{self, BodyKind},
};

use self::ground::Ground;
use crate::World;

pub const MEASURES: [&str; 4] = ["memory_mb", "download_mb", "triangles", "entities"];
const MEGABYTE: f64 = 1e6;
/// The map is tried at this many points along its longer side.
const GRID: usize = 64;
const BLAMED: usize = 5;
/// About what the viewer makes of a built-in shape or figure, and what a client holds for each thing.
const SHAPE_TRIANGLES: f64 = 40.0;
const FIGURE_TRIANGLES: f64 = 500.0;
const BYTES_PER_THING: f64 = 600.0;

/// In the order of [`MEASURES`].
type Amounts = [f64; 4];
/// By what is to blame.
type Bill = BTreeMap<String, Amounts>;

#[derive(Debug, Serialize)]
pub struct Report {
    pub ok: bool,
    pub worst: BTreeMap<&'static str, Worst>,
    /// A PNG with a map of each measure.
    #[serde(skip)]
    pub picture: Vec<u8>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Worst {
    pub value: f64,
    pub limit: Option<f64>,
    pub at: [f64; 2],
    pub zones: Vec<String>,
    /// The assets and zones that add most to it, with how much.
    pub blame: Vec<(String, f64)>,
}

/// What is the same wherever a thing is seen from: its bill, and the assets that it needs.
#[derive(Clone, Default)]
struct Load {
    bill: Bill,
    assets: BTreeSet<String>,
}

struct Survey<'a> {
    world: &'a World,
    ground: Ground<'a>,
    everywhere: Load,
    zones: Vec<Load>,
    /// What scripts have placed, by squares as wide as the view.
    placed: HashMap<[i32; 2], Vec<([f64; 2], &'a Look)>>,
}

fn charge(bill: &mut Bill, name: &str, amounts: Amounts) {
    let sums = bill.entry(name.into()).or_default();
    sums.iter_mut().zip(amounts).for_each(|(sum, amount)| *sum += amount);
}

pub fn check(world: &World, rules: &Rules) -> Report {
    let (mut survey, budget) = (Survey::new(world, rules), world.settings.budget);
    let limits = [
        budget.memory_mb,
        budget.download_mb,
        budget.triangles.map(f64::from),
        budget.entities.map(f64::from),
    ];
    let (bounds, mut worst) =
        (survey.bounds(), limits.map(|limit| Worst { limit, value: -1.0, ..Worst::default() }));
    let step_m = (bounds.0[2] - bounds.0[0]) / GRID as f64;
    let grid = (0..GRID * GRID).map(|it| {
        [(0, it % GRID), (1, it / GRID)]
            .map(|(axis, index)| bounds.0[axis] + (index as f64 + 0.5) * step_m)
    });
    let mut totals = Vec::new();
    for at in crossings(world).into_iter().chain(grid) {
        let (bill, zones) = survey.bill_at(at);
        totals.push(std::array::from_fn(|measure| {
            bill.values().map(|amounts| amounts[measure]).sum()
        }));
        for (measure, (worst, value)) in worst
            .iter_mut()
            .zip::<Amounts>(totals[totals.len() - 1])
            .enumerate()
            .filter(|(_, (it, value))| *value > it.value)
        {
            let mut blame: Vec<_> = bill
                .iter()
                .map(|(name, amounts)| (name.clone(), amounts[measure]))
                .filter(|it| it.1 > 0.0)
                .collect();
            blame.sort_by(|a, b| b.1.total_cmp(&a.1));
            blame.truncate(BLAMED);
            *worst = Worst {
                value,
                limit: worst.limit,
                at: at.map(|it| (it * 10.0).round() / 10.0),
                zones: zones.clone(),
                blame,
            };
        }
    }
    let picture = picture::draw(world, bounds, &totals[totals.len() - GRID * GRID..], &worst);
    let ok = worst.iter().all(|it| it.limit.is_none_or(|limit| it.value <= limit));
    Report { ok, worst: MEASURES.into_iter().zip(worst).collect(), picture }
}

/// Regions' middles, and the points where two rims cross. Wherever the most regions overlap, one of these is there,
/// however thin the overlap. After them come samples of the rest of the land.
fn crossings(world: &World) -> Vec<[f64; 2]> {
    let (geography, mut points) = (&world.code.content.geography, Vec::new());
    for own @ Region { at: [x, z], .. } in &geography.regions {
        points.push(own.at);
        for (other, _) in
            geography.regions_near(own.at, own.radius_m).filter(|(it, _)| it.name > own.name)
        {
            let ([a, b], [east, south]) =
                ([own, other].map(|it| it.radius_m - 0.01), [other.at[0] - x, other.at[1] - z]);
            let apart = east.hypot(south);
            let along = (apart * apart + a * a - b * b) / (2.0 * apart);
            let sides = [1.0, -1.0]
                .map(|side| side * (a * a - along * along).sqrt())
                .into_iter()
                .filter(|it| it.is_finite());
            points.extend(sides.map(|aside| {
                [
                    x + (east * along - south * aside) / apart,
                    z + (south * along + east * aside) / apart,
                ]
            }));
        }
    }
    points.extend(world.code.content.land.iter().flat_map(|land| land.landmarks()));
    points
}

impl<'a> Survey<'a> {
    fn new(world: &'a World, rules: &'a Rules) -> Survey<'a> {
        let (content, prefabs) = (&*world.code.content, &rules.schema().prefabs);
        let look_of = |name: &str| schema::find(prefabs, name).map(|(_, prefab)| &prefab.look);
        let (everywhere, zones, placed) = Default::default();
        let mut survey = Survey { world, ground: Ground::new(world), everywhere, zones, placed };
        let mut everywhere = Load::default();
        let avatars =
            schema::current(prefabs).filter(|(_, it)| it.body == BodyKind::Avatar).take(1);
        avatars
            .for_each(|(_, prefab)| survey.add_entity(&mut everywhere, "the avatar", &prefab.look));
        everywhere.assets.extend(
            content
                .geography
                .land
                .iter()
                .flat_map(|land| &land.textures)
                .flat_map(|it| it.image.clone()),
        );
        for (kind, object) in content.geography.land.iter().flat_map(|land| &land.objects) {
            let look = object.prefab.as_deref().and_then(look_of).cloned().unwrap_or_default();
            let model = object.model.clone().or(look.model.clone());
            let triangles = object.model.as_ref().map_or_else(
                || survey.triangles_of(&look),
                |path| content.costs[path].triangles as f64,
            );
            survey.ground.describe(
                *kind,
                model.unwrap_or(object.name.clone()),
                triangles,
                object.range_m,
            );
        }
        for (plan, [draft, _]) in content.geography.zones.iter().zip(&content.drafts) {
            let (mut load, document) = (
                Load { assets: draft.assets().cloned().collect(), ..Load::default() },
                &draft.document,
            );
            let bytes = serde_json::to_vec(document).map_or(0, |json| json.len()) as f64;
            let things = (document.pieces.len() + document.models.len()) as f64;
            charge(
                &mut load.bill,
                &plan.file,
                [
                    things * BYTES_PER_THING / MEGABYTE,
                    bytes / MEGABYTE,
                    document.pieces.len() as f64 * SHAPE_TRIANGLES,
                    0.0,
                ],
            );
            for it in &document.models {
                charge(
                    &mut load.bill,
                    &it.file,
                    [0.0, 0.0, content.costs[&it.file].triangles as f64, 0.0],
                )
            }
            for path in document.models.iter().filter(|it| it.solid).map(|it| &it.file) {
                load.assets.insert(format!("{path}{COLLIDER}"));
            }
            plan.entities
                .iter()
                .filter_map(|it| look_of(&it.prefab))
                .for_each(|look| survey.add_entity(&mut load, &plan.file, look));
            survey.zones.push(load);
        }
        for (prefab, at) in rules.placed() {
            let square = [at.x, at.z]
                .map(|metres| (metres / f64::from(world.settings.world.view_m)).floor() as i32);
            survey
                .placed
                .entry(square)
                .or_default()
                .push(([at.x, at.z], &prefabs[prefab.index()].look));
        }
        Survey { everywhere, ..survey }
    }

    fn triangles_of(&self, look: &Look) -> f64 {
        let of_model = |path: &String| {
            self.world
                .code
                .content
                .costs
                .get(path)
                .map_or(FIGURE_TRIANGLES, |cost| cost.triangles as f64)
        };
        look.model.iter().chain(look.files()).map(of_model).fold(0.0, f64::max)
            + look.parts.len() as f64 * SHAPE_TRIANGLES
    }

    fn add_entity(&self, load: &mut Load, source: &str, look: &Look) {
        let model = look.files().next();
        charge(&mut load.bill, source, [BYTES_PER_THING / MEGABYTE, 0.0, 0.0, 1.0]);
        charge(
            &mut load.bill,
            model.map_or(source, |path| path),
            [0.0, 0.0, self.triangles_of(look), 0.0],
        );
        load.assets.extend(look.files().cloned());
    }

    /// A square around where players start and all the regions.
    fn bounds(&self) -> Bounds {
        let ([min_x, min_z], [max_x, max_z]) = self.world.terrain.home_m();
        let regions = self
            .world
            .code
            .content
            .geography
            .regions
            .iter()
            .filter(|_| self.world.terrain.tiles().is_some());
        let all = regions
            .map(|it| Bounds::around(it.at[0], it.at[1], it.radius_m))
            .fold(Bounds([min_x, min_z, max_x, max_z]), Bounds::with);
        Bounds::around(
            all.middle()[0],
            all.middle()[1],
            (all.0[2] - all.0[0]).max(all.0[3] - all.0[1]) / 2.0,
        )
    }

    /// With the zones that can be loaded there.
    fn bill_at(&mut self, at: [f64; 2]) -> (Bill, Vec<String>) {
        let (content, view_m) =
            (&*self.world.code.content, f64::from(self.world.settings.world.view_m));
        let (geography, mut load) = (&content.geography, self.everywhere.clone());
        let listed = geography
            .regions_near(at, 0.0)
            .flat_map(|(region, _)| &region.zones)
            .filter_map(|name| geography.zone(name));
        let zones: BTreeSet<_> = listed.chain(geography.staying().iter().copied()).collect();
        for zone in zones.iter().map(|zone| &self.zones[*zone]) {
            for (name, amounts) in &zone.bill {
                charge(&mut load.bill, name, *amounts);
            }
            load.assets.extend(zone.assets.iter().cloned());
        }
        let near = Bounds::around(at[0], at[1], view_m)
            .squares(view_m)
            .filter_map(|square| self.placed.get(&square))
            .flatten();
        for (_, look) in near.filter(|([x, z], _)| (x - at[0]).hypot(z - at[1]) <= view_m) {
            self.add_entity(&mut load, "what scripts place", look);
        }
        self.ground.add(at, &mut load);
        for path in content.with_needs(load.assets.iter()).collect::<BTreeSet<_>>() {
            let (name, is_collider) =
                path.strip_suffix(COLLIDER).map_or((&**path, false), |name| (name, true));
            let Some((asset, cost)) = geography.assets.get(name).zip(content.costs.get(name))
            else {
                continue;
            };
            let collider = asset.collider.map_or(0.0, |blob| blob.bytes.into());
            let [held, fetched] = if is_collider {
                [2.0 * collider, collider]
            } else {
                [cost.memory_bytes as f64, asset.blob.bytes.into()]
            };
            charge(&mut load.bill, name, [held / MEGABYTE, fetched / MEGABYTE, 0.0, 0.0]);
        }
        (load.bill, zones.into_iter().map(|zone| geography.zones[zone].name.to_string()).collect())
    }
}

/// After a model's path, it stands for that model's collider.
const COLLIDER: &str = "\0collider";
