//! A player who knows nothing of the generator: just the rectangles, the doors and the keys.

use std::collections::VecDeque;

use throng_content::dungeons::{Cell, Dungeon};

/// Round the dungeon lies a strip of open land, so that a hole in the outer wall would be found.
pub struct Explorer<'a> {
    dungeon: &'a Dungeon,
    width: usize,
    /// How many rectangles cover each cell, with a fence round the open land.
    pub covers: Vec<u8>,
}

const MARGIN: usize = 2;

impl<'a> Explorer<'a> {
    pub fn new(dungeon: &'a Dungeon) -> Self {
        let ends = dungeon
            .walls
            .iter()
            .map(|it| (it.corner.x + it.size_cells[0], it.corner.z + it.size_cells[1]));
        let (width, depth) = ends.fold((0, 0), |a, b| (b.0.max(a.0), b.1.max(a.1)));
        let (width, depth) = (width as usize + 2 * MARGIN, depth as usize + 2 * MARGIN);
        let is_fence =
            |at| [0, width - 1].contains(&(at % width)) || [0, depth - 1].contains(&(at / width));
        let covers = (0..width * depth).map(|at| is_fence(at).into()).collect();
        let mut explorer = Self { dungeon, width, covers };
        for wall in &dungeon.walls {
            for row in 0..wall.size_cells[1] as usize {
                let first = explorer.at(wall.corner) + row * width;
                explorer.covers[first..][..wall.size_cells[0] as usize]
                    .iter_mut()
                    .for_each(|it| *it += 1);
            }
        }
        explorer
    }

    pub fn at(&self, cell: Cell) -> usize {
        (cell.z as usize + MARGIN) * self.width + cell.x as usize + MARGIN
    }

    /// The steps to each cell, with some doors shut.
    pub fn walk(&self, from: Cell, is_shut: impl Fn(usize) -> bool) -> Vec<Option<u32>> {
        let mut blocked: Vec<_> = self.covers.iter().map(|&it| it > 0).collect();
        for (nth, door) in self.dungeon.doors.iter().enumerate() {
            blocked[self.at(door.cell)] |= is_shut(nth);
        }
        let mut steps = vec![None; blocked.len()];
        let mut queue = VecDeque::from([(self.at(from), 0)]);
        while let Some((at, walked)) = queue.pop_front() {
            if !std::mem::replace(&mut blocked[at], true) {
                steps[at] = Some(walked);
                let beside = [at - 1, at + 1, at - self.width, at + self.width];
                queue.extend(
                    beside.into_iter().filter(|&it| !blocked[it]).map(|it| (it, walked + 1)),
                );
            }
        }
        steps
    }

    /// Picks up every key in reach, again and again, until the goal is reached or no key is new.
    pub fn can_win(&self, missing_key: Option<usize>) -> bool {
        let mut held = vec![false; self.dungeon.doors.len()];
        loop {
            let steps = self.walk(self.dungeon.start, |door| !held[door]);
            let reaches = |cell| steps[self.at(cell)].is_some();
            let keys = self.dungeon.doors.iter().enumerate();
            let found: Vec<_> =
                keys.map(|(nth, it)| Some(nth) != missing_key && reaches(it.key)).collect();
            if reaches(self.dungeon.goal) || found == held {
                return reaches(self.dungeon.goal);
            }
            held = found;
        }
    }
}
