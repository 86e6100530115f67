//! Pulls a way straight, wherever a straight line can be walked and costs no more.

use crate::paths::{
    atlas::{Atlas, Need},
    search::Step,
    surface::{
        COST_PER_M, Line, LineEnd, PLAIN, Place, Surface, beside, distance_m, local, opposite,
    },
};

/// No line skips more steps in the first pass, which bounds the work between two pauses.
const FIRST_REACH: usize = 64;
/// The second pass only drops the corners that the first left between lines that could be one.
const SECOND_REACH: usize = 4;
/// The third slides each corner along its legs, if it makes a detour of more than this.
const DETOUR_M: f32 = 0.7;
const SLIDE_HALVINGS: usize = 3;

#[derive(serde::Serialize, serde::Deserialize)]
enum Pass {
    /// With how many steps a line may skip.
    Skipping(usize),
    Sliding,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Smoothing {
    pass: Pass,
    /// What the last pass left, and how far through that this one is.
    steps: Vec<Step>,
    anchor: usize,
    /// Their costs are from the start.
    corners: Vec<Step>,
}

impl Smoothing {
    /// There must be a step.
    pub fn new(steps: Vec<Step>) -> Smoothing {
        Smoothing::of(Pass::Skipping(FIRST_REACH), steps)
    }

    /// Of a way that is straight already.
    pub fn needless(corners: Vec<Step>) -> Smoothing {
        Smoothing { pass: Pass::Sliding, steps: Vec::new(), anchor: 0, corners }
    }

    fn of(pass: Pass, steps: Vec<Step>) -> Smoothing {
        Smoothing { pass, corners: vec![Step { cost: 0, ..steps[0] }], steps, anchor: 0 }
    }

    /// Finds one more corner. In the end it gives them all.
    pub fn step(&mut self, atlas: &mut Atlas, units: &mut u32) -> Result<Option<&[Step]>, Need> {
        *units += 1;
        let next = match self.pass {
            Pass::Skipping(reach) if self.anchor + 1 < self.steps.len() => {
                return self.skip(reach, atlas, units).map(|()| None);
            }
            Pass::Sliding if self.anchor + 1 < self.steps.len() => {
                return self.slide(atlas, units).map(|()| None);
            }
            Pass::Skipping(FIRST_REACH) => Pass::Skipping(SECOND_REACH),
            Pass::Skipping(_) => Pass::Sliding,
            Pass::Sliding => return Ok(Some(&self.corners)),
        };
        *self = Smoothing::of(next, std::mem::take(&mut self.corners));
        Ok(None)
    }

    fn skip(&mut self, reach: usize, atlas: &mut Atlas, units: &mut u32) -> Result<(), Need> {
        let from = self.steps[self.anchor];
        let (mut good, mut bad) = (self.anchor + 1, self.steps.len().min(self.anchor + reach + 1));
        let mut cost = from.cost.abs_diff(self.steps[good].cost);
        // On open land the farthest is the likeliest, so the bisection starts there.
        let mut next = bad - 1;
        while next > good {
            let known = from.cost.abs_diff(self.steps[next].cost);
            let line = cost_of_line(atlas, &from.place, &self.steps[next].place, units)?;
            // Each step's cost was rounded.
            match line.filter(|line| *line <= known + known / 64 + 2) {
                Some(line) => (good, cost) = (next, line),
                None => bad = next,
            }
            next = (good + bad) / 2;
        }
        cost += self.corners[self.corners.len() - 1].cost;
        self.corners.push(Step { cost, ..self.steps[good] });
        self.anchor = good;
        Ok(())
    }

    fn slide(&mut self, atlas: &mut Atlas, units: &mut u32) -> Result<(), Need> {
        let (before, index) = (self.corners[self.corners.len() - 1], self.anchor + 1);
        let Step { mut place, cost } = self.steps[index];
        let mut legs = [cost - self.steps[self.anchor].cost, 0];
        if let Some(&after) = self.steps.get(index + 1) {
            let ends = [before.place, after.place];
            let apart_m = |a: &Place, b: &Place| distance_m(way(a, b), [0.0; 2]);
            legs[1] = after.cost - cost;
            for end in 0..2 {
                let by_corner_m = apart_m(&ends[0], &place) + apart_m(&place, &ends[1]);
                if by_corner_m - apart_m(&ends[0], &ends[1]) <= DETOUR_M {
                    break;
                }
                let (leg, mut kept) = (way(&ends[end], &place), [0.0, 1.0]);
                for _ in 0..SLIDE_HALVINGS {
                    let part = (kept[0] + kept[1]) / 2.0;
                    if let Some((near, slid, _)) =
                        trace(atlas, &ends[end], leg.map(|it| it * part), units)?
                        && let Some(far) = cost_of_line(atlas, &slid, &ends[1 - end], units)?
                        && near + far < legs[0] + legs[1]
                    {
                        (place, legs[end], legs[1 - end], kept[1]) = (slid, near, far, part);
                    } else {
                        kept[0] = part;
                    }
                }
            }
            self.steps[index].cost = after.cost.saturating_sub(legs[1]);
        }
        self.corners.push(Step { place, cost: before.cost + legs[0] });
        self.anchor = index;
        Ok(())
    }
}

fn way(from: &Place, to: &Place) -> [f32; 2] {
    [0, 1].map(|axis| (to.global()[axis] - from.global()[axis]) as f32)
}

/// Nothing if it cannot be walked.
pub fn cost_of_line(
    atlas: &mut Atlas,
    from: &Place,
    to: &Place,
    units: &mut u32,
) -> Result<Option<u32>, Need> {
    let traced = trace(atlas, from, way(from, to), units)?;
    Ok(traced.filter(|(_, end, surface)| surface.is_same_storey(end.cells[0], to)).map(|it| it.0))
}

/// What a straight line costs and where it ends, if it can be walked.
fn trace<'a>(
    atlas: &'a mut Atlas,
    from: &Place,
    way: [f32; 2],
    units: &mut u32,
) -> Result<Option<(u32, Place, &'a Surface)>, Need> {
    let mut line =
        Line { from: from.at, way, done: 0.0, tolls: 0.0, cell: from.cells[0], cells_crossed: 0 };
    let mut surface = atlas.surface(from.key)?;
    let key = loop {
        let stop = surface.follow(&mut line);
        *units += 2 + std::mem::take(&mut line.cells_crossed) / 6;
        let side = match stop {
            LineEnd::Side(side) => side,
            LineEnd::Arrived => break surface.key,
            LineEnd::Blocked => return Ok(None),
        };
        let along_m = line.from[1 - side % 2] + way[1 - side % 2] * line.done;
        let exit = surface.openings_at(side, along_m).find(|it| it.cell == line.cell);
        let (Some(y), key) = (exit.map(|it| it.y), beside(surface.key, side)) else {
            return Ok(None);
        };
        surface = atlas.surface(key)?;
        let mut entrances = surface.openings_at(opposite(side), along_m);
        let Some(entrance) = entrances.find(|it| (it.y - y).abs() <= surface.storey_m) else {
            return Ok(None);
        };
        (line.from, line.cell) = (local(key, from.global()), entrance.cell);
    };
    let cost = line.tolls * distance_m(way, [0.0; 2]) * COST_PER_M / f32::from(PLAIN);
    let at = [0, 1].map(|axis| line.from[axis] + way[axis]);
    Ok(Some((cost as u32, Place { key, at, cells: [line.cell; 2] }, atlas.surface(key)?)))
}
