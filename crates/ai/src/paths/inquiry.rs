//! One question on its way to an answer: its ends are placed, a way is searched for, and that is smoothed.

use throng_space::{Scene, Vec3};
use throng_wire::content::Bounds;

use crate::paths::{
    atlas::{Area, Atlas, Need},
    flows::Flows,
    planner::Counts,
    race::{Goal, Race},
    route::Reach,
    search::Step,
    smoothing::{Smoothing, cost_of_line},
    surface::{COST_PER_M, Place, SIDE_M, Shape, key_of, local},
    survey::{footing, is_in_the_world},
    walker::Walker,
};

/// A goal that is farther, as the crow flies, is approached in stages.
pub const RANGE_M: f64 = 256.0;
/// One search enters no more, which is half a square kilometre.
const MAX_CHUNKS: usize = 2048;
/// How far an end is moved to a place that can be stood on, besides the walker's radius.
const SNAP_M: f64 = 3.0;
/// A goal this near is first tried in a straight line, which is taken if no way could be much cheaper.
const STRAIGHT_M: f64 = 48.0;
const STRAIGHT_EXCESS: f64 = 1.15;

/// All that an inquiry works with.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Desk {
    pub walker: Walker,
    pub atlas: Atlas,
    pub flows: Flows,
    pub counts: Counts,
}

#[derive(serde::Serialize, serde::Deserialize)]
enum Stage {
    Placing,
    /// With the goal's place, if it has one.
    Racing(Box<Race>, Option<Place>),
    Smoothing(Reach, Smoothing),
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Inquiry {
    from: Vec3,
    to: Vec3,
    stage: Stage,
    /// The chunks that the stage rests on, unless it is a race.
    area: Option<Area>,
    blazes_a_trail: bool,
}

impl Inquiry {
    pub fn new(from: Vec3, to: Vec3) -> Inquiry {
        Inquiry { from, to, stage: Stage::Placing, area: None, blazes_a_trail: false }
    }

    /// Whether it must start again if some chunks are dropped.
    pub fn rests_on(&self, area: Area) -> bool {
        self.area.is_some_and(|own| own.meets(area))
            || matches!(&self.stage, Stage::Racing(race, _) if race.has_entered(area.grown()))
    }

    /// Does a little more. In the end it gives the corners.
    pub fn step(
        &mut self,
        desk: &mut Desk,
        scene: &Scene,
        units: &mut u32,
    ) -> Result<Option<(Reach, Vec<Vec3>)>, Need> {
        match &mut self.stage {
            Stage::Placing if !is_in_the_world(self.from) || !is_in_the_world(self.to) => {
                return Ok(Some((Reach::Unreachable, Vec::new())));
            }
            Stage::Placing => {
                let Some(start) = place(desk, scene, self.from, units)? else {
                    return Ok(Some((verdict_at(scene, self.from), Vec::new())));
                };
                self.set_out(desk, scene, start, units)?;
            }
            Stage::Racing(race, end) => {
                let Some((reach, mut way)) = race.step(&mut desk.atlas, units)? else {
                    return Ok(None);
                };
                if let Some(field) = race.backward.take().filter(|_| race.is_shared) {
                    desk.flows.give_back(field);
                }
                // A field's own goal may be elsewhere in the same cell.
                if let (Reach::Whole, Some(end), Some(last)) = (reach, end, way.last_mut()) {
                    last.place = *end;
                }
                self.blazes_a_trail = race.is_shared && reach == Reach::Whole;
                self.smooth(reach, way, Smoothing::new);
            }
            Stage::Smoothing(reach, smoothing) => {
                if let Some(steps) = smoothing.step(&mut desk.atlas, units)? {
                    let corners = steps.iter().map(|it| on_floor(desk, scene, &it.place, units));
                    let corners = corners.collect::<Result<_, _>>()?;
                    if self.blazes_a_trail {
                        desk.flows.add_trail(steps);
                    }
                    return Ok(Some((*reach, corners)));
                }
            }
        }
        Ok(None)
    }

    fn set_out(
        &mut self,
        desk: &mut Desk,
        scene: &Scene,
        start: Place,
        units: &mut u32,
    ) -> Result<(), Need> {
        let (to, distance_m) = (self.to, (self.to - self.from).level_length());
        let end = if distance_m > RANGE_M { None } else { place(desk, scene, to, units)? };
        if let Some(end) = end
            && distance_m <= STRAIGHT_M
            && let Some(cost) = cost_of_line(&mut desk.atlas, &start, &end, units)?
            && f64::from(cost) <= (distance_m * STRAIGHT_EXCESS + 1.0) * f64::from(COST_PER_M)
        {
            let way = vec![Step { place: start, cost: 0 }, Step { place: end, cost }];
            self.smooth(Reach::Whole, way, Smoothing::needless);
            return Ok(());
        }
        if let Some(end) = end
            && let Some(way) = desk.flows.join_trail(&mut desk.atlas, [start, end], units)?
        {
            desk.counts.shared += 1;
            self.smooth(Reach::Whole, way, Smoothing::needless);
            return Ok(());
        }
        let goal = match end {
            Some(end) => Goal::At(end),
            None if distance_m > RANGE_M => Goal::Far((RANGE_M / 2.0) as f32),
            None => Goal::Nowhere(verdict_at(scene, to)),
        };
        let Desk { atlas, flows, counts, .. } = desk;
        let flow = || {
            let (is_shared, field) = end.map_or((false, None), |end| flows.borrow(&end));
            counts.fields += u64::from(is_shared && field.is_none());
            (is_shared, field)
        };
        let point = ([to.x, to.z], above_ground(scene, to));
        let race = Race::new(atlas, (start, goal), point, MAX_CHUNKS, flow, units)?;
        *if race.is_shared { &mut counts.shared } else { &mut counts.searches } += 1;
        self.stage = Stage::Racing(race.into(), end);
        Ok(())
    }

    fn smooth(&mut self, reach: Reach, way: Vec<Step>, by: fn(Vec<Step>) -> Smoothing) {
        let first = Area([way[0].place.key; 2]);
        self.area = Some(way.iter().fold(first, |area, it| area.with(it.place.key)));
        self.stage = Stage::Smoothing(reach, by(way));
    }
}

/// What it means that no place near a point can be stood on.
fn verdict_at(scene: &Scene, at: Vec3) -> Reach {
    if scene.is_ready(at) { Reach::Unreachable } else { Reach::Partial }
}

fn above_ground(scene: &Scene, at: Vec3) -> f32 {
    at.y.max(scene.terrain().height_m(at.x, at.z)) as f32
}

/// The place that best fits a point.
fn place(desk: &mut Desk, scene: &Scene, at: Vec3, units: &mut u32) -> Result<Option<Place>, Need> {
    let (point, y, reach_m) =
        ([at.x, at.z], above_ground(scene, at), SNAP_M + desk.walker.radius_m);
    let own = key_of(point);
    let others = Bounds::around(at.x, at.z, reach_m).squares(SIDE_M).filter(|key| *key != own);
    let mut best: Option<(f32, Place)> = None;
    *units += 4;
    for key in std::iter::once(own).chain(others) {
        let gap_m = Bounds::of_square(key, SIDE_M).distance_m(point) as f32;
        if best.is_some_and(|it| it.0 <= gap_m) {
            continue;
        }
        let surface = desk.atlas.surface(key)?;
        let found = surface.nearest((local(key, point), y), reach_m as f32, |_| true, units);
        best = found.filter(|new| best.is_none_or(|old| new.0 < old.0)).or(best);
        // Open land has one storey, so height does not matter there.
        if matches!(surface.shape, Shape::Squares(_))
            && best.is_some_and(|it| it.1.at == local(own, point) && key == own)
        {
            break;
        }
    }
    Ok(best.map(|(_, place)| place))
}

fn on_floor(desk: &mut Desk, scene: &Scene, place: &Place, units: &mut u32) -> Result<Vec3, Need> {
    let (surface, [x, z], walker) = (desk.atlas.surface(place.key)?, place.global(), &desk.walker);
    let [low, high] = surface.heights(place.cells[0]).map(f64::from);
    if matches!(surface.shape, Shape::Squares(_)) {
        *units += 2;
        let ground_m = scene.terrain().height_m(x, z);
        let is_afloat = walker.swims && ground_m < low;
        return Ok(Vec3::new(x, if is_afloat { (low + high) / 2.0 } else { ground_m }, z));
    }
    let middle = Vec3::new(x, (low + high) / 2.0, z);
    let is_its_own = |it: &Vec3| (low - walker.step_m..=high + 0.01).contains(&it.y);
    let floor =
        (high - low > 0.01).then(|| footing(*walker, scene, Vec3 { y: high, ..middle }, units));
    Ok(floor.flatten().filter(is_its_own).unwrap_or(middle))
}
