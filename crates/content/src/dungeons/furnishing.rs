//! Chooses the cells for the goal, the keys, the lights and the spots.

use super::{
    Cell, Door, Light, Side, Spot,
    dice::Dice,
    digging::Doorway,
    grid::{Grid, Walks},
};

/// Lights are more than this far apart, on foot.
const LIGHT_REACH_CELLS: u32 = 8;
const MAX_SPACING_CELLS: u32 = 12;

pub struct Furnisher<'a> {
    floor: &'a Grid<bool>,
    doorways: &'a [Doorway],
    /// All the floor, the nearest to the start first.
    cells: Vec<Cell>,
    from_start: Grid<u32>,
    doors_before: Grid<u8>,
    /// A thing is better shown in the open than in a corner or a corridor, if nearly as far away.
    appeal: Grid<u32>,
    taken: Vec<Cell>,
}

impl<'a> Furnisher<'a> {
    pub fn new(floor: &'a Grid<bool>, start: Cell, doorways: &'a [Doorway]) -> Self {
        let mut walks = Walks::new(floor.size());
        let cells = walks.spread(floor, start, Walks::NONE);
        let mut doors_before = floor.map(|_| 0);
        for (nth, &(cell, _)) in (1..).zip(doorways) {
            doors_before[cell] = nth;
        }
        for &cell in &cells {
            let beside = Side::ALL.into_iter().map(|side| cell.step(side));
            let nearer = beside.filter(|&it| walks.steps[it] < walks.steps[cell]);
            doors_before[cell] =
                nearer.map(|it| doors_before[it]).fold(doors_before[cell], u8::max);
        }
        let is_in_the_open = |cell: &&Cell| Side::ALL.into_iter().all(|it| floor[cell.step(it)]);
        let mut appeal = floor.map(|_| 4);
        cells.iter().filter(is_in_the_open).for_each(|&cell| appeal[cell] = 5);
        let taken = doorways.iter().map(|it| it.0).chain([start]).collect();
        Self { floor, doorways, cells, from_start: walks.steps, doors_before, appeal, taken }
    }

    pub fn goal(&mut self) -> Cell {
        self.take_best(|it, cell| (it.doors_before[cell], it.from_start[cell] * it.appeal[cell]))
    }

    /// Each key goes where fetching it is the longest detour: in the ward just before its door, or
    /// in an earlier one if that ward is all on the direct way.
    pub fn doors(&mut self, goal: Cell) -> Vec<Door> {
        let mut to_goal = Walks::new(self.floor.size());
        to_goal.spread(self.floor, goal, Walks::NONE);
        let doorways = self.doorways;
        let door = |(nth, &(cell, onward)): (u8, &Doorway)| {
            let key = self.take_best(|it, cell| {
                let ward = it.doors_before[cell];
                let detour = it.from_start[cell] + to_goal.steps[cell] - it.from_start[goal];
                (ward <= nth)
                    .then(|| (detour > 0, ward, detour * it.appeal[cell], it.from_start[cell]))
            });
            Door { cell, onward, key }
        };
        (0..).zip(doorways).map(door).collect()
    }

    fn take_best<Score: Ord>(&mut self, score: impl Fn(&Self, Cell) -> Score) -> Cell {
        let mut best = (None, self.cells[0]);
        for &cell in &self.cells {
            let score = Some(score(self, cell));
            if score > best.0 && !self.taken.contains(&cell) {
                best = (score, cell);
            }
        }
        self.taken.push(best.1);
        best.1
    }

    pub fn lights(&self) -> Vec<Light> {
        let (mut lit, mut lights) = (Walks::new(self.floor.size()), Vec::new());
        // The start is passed over, as its outer wall may be the entrance.
        for &cell in &self.cells[1..] {
            if lit.steps[cell] == Walks::NONE
                && self.doorways.iter().all(|it| it.0 != cell)
                && let Some(wall) = Side::ALL.into_iter().find(|&it| !self.floor[cell.step(it)])
            {
                lights.push(Light { cell, wall });
                lit.spread(self.floor, cell, LIGHT_REACH_CELLS);
            }
        }
        lights
    }

    /// Random cells, as far from each other and from all that is taken as their number allows.
    pub fn spots(&self, count: usize, dice: &mut Dice) -> Vec<Spot> {
        let Some(cells_each) = self.cells.len().checked_div(count) else { return Vec::new() };
        let widest = (cells_each.isqrt() as u32).min(MAX_SPACING_CELLS);
        let mut clearance = self.floor.map(|_| widest);
        for &cell in &self.taken {
            crowd(&mut clearance, cell, widest);
        }
        let mut shuffled = self.cells.clone();
        dice.shuffle(&mut shuffled);

        let mut spots = Vec::new();
        for spacing in (1..=widest).rev() {
            for &cell in &shuffled {
                if spots.len() < count && clearance[cell] >= spacing {
                    crowd(&mut clearance, cell, spacing);
                    let doors_before = self.doors_before[cell].into();
                    spots.push(Spot { cell, doors_before, distance_cells: self.from_start[cell] });
                }
            }
        }
        spots.sort_by_key(|spot| spot.distance_cells);
        spots
    }
}

/// Lowers the clearance of the cells that are less than `spacing` from a newly taken one.
fn crowd(clearance: &mut Grid<u32>, taken: Cell, spacing: u32) {
    let ([width, depth], reach) = (clearance.size(), spacing - 1);
    let min = Cell { x: taken.x.saturating_sub(reach), z: taken.z.saturating_sub(reach) };
    let max = Cell { x: (taken.x + reach).min(width - 1), z: (taken.z + reach).min(depth - 1) };
    min.through(max).for_each(|cell| {
        let apart = cell.x.abs_diff(taken.x).max(cell.z.abs_diff(taken.z));
        clearance[cell] = clearance[cell].min(apart);
    });
}
