//! The shortest path on a grid, by jump point search: an A* that stops only where a path may have to turn.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashMap;

use super::{Cell, GridMap, heading, octile};

const WAYS: [Cell; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

pub fn shortest(map: &GridMap, start: Cell, goal: Cell) -> Option<Vec<Cell>> {
    if !map.is_open(start) || !map.is_open(goal) {
        return None;
    }
    // Each with its length, and the jump point before it.
    let mut reached = FxHashMap::from_iter([(start, (0, start))]);
    // Of two that promise the same, the one that has come farther is first.
    let mut open = BinaryHeap::from([(Reverse(0), 0, start)]);
    while let (_, length, cell) = open.pop()?
        && cell != goal
    {
        let (best, before) = reached[&cell];
        let back = heading(cell, before);
        let is_onward = |way: &Cell| length == best && way[0] * back[0] + way[1] * back[1] <= 0;
        for next in WAYS.into_iter().filter(is_onward).filter_map(|way| jump(map, cell, way, goal))
        {
            let length = length + octile(cell, next);
            if reached.get(&next).is_none_or(|(known, _)| length < *known) {
                reached.insert(next, (length, cell));
                open.push((Reverse(length + octile(next, goal)), length, next));
            }
        }
    }
    let (mut path, mut towards) = (vec![goal], goal);
    while let Some(cell @ [x, y]) = path.last().copied().filter(|cell| *cell != start) {
        towards = if cell == towards { reached[&cell].1 } else { towards };
        let [dx, dy] = heading(cell, towards);
        path.push([x + dx, y + dy]);
    }
    path.reverse();
    Some(path)
}

/// The first cell along a way that is the goal, is just past a wall's end, or on a diagonal is in line with one.
fn jump(map: &GridMap, mut cell: Cell, way @ [dx, dy]: Cell, goal: Cell) -> Option<Cell> {
    while map.allows(cell, way) {
        cell = [cell[0] + dx, cell[1] + dy];
        let opens = |side: i32| {
            let [x, y] = [cell[0] + side * dy, cell[1] + side * dx];
            map.is_open([x, y]) && !map.is_open([x - dx, y - dy])
        };
        let may_turn = match way {
            [0, _] | [_, 0] => opens(1) || opens(-1),
            _ => [[dx, 0], [0, dy]].into_iter().any(|way| jump(map, cell, way, goal).is_some()),
        };
        if may_turn || cell == goal {
            return Some(cell);
        }
    }
    None
}
