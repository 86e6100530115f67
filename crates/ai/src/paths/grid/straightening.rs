//! Smoothing for a path that must keep to cells: detours give way to a diagonal and a straight run.

use super::{Cell, GridMap, heading, octile};

/// How many turns ahead a shortcut may end.
const REACH: usize = 8;
const PASSES: usize = 2;

pub fn straighten(map: &GridMap, cells: Vec<Cell>) -> Vec<Cell> {
    let mut turns = cells;
    for _ in 0..PASSES {
        keep_turns(&mut turns);
        turns = shortened(map, &turns);
        turns.reverse();
    }
    let mut cells = vec![turns[0]];
    for leg in turns.windows(2) {
        cells
            .extend(run(leg[0], leg[1]).map(|(cell, step)| [cell[0] + step[0], cell[1] + step[1]]));
    }
    cells
}

fn keep_turns(cells: &mut Vec<Cell>) {
    cells.dedup();
    let mut kept = 1;
    for index in 1..cells.len() {
        let (before, cell) = (cells[kept - 1], cells[index]);
        if cells.get(index + 1).is_none_or(|next| heading(cell, *next) != heading(before, cell)) {
            cells[kept] = cell;
            kept += 1;
        }
    }
    cells.truncate(kept);
}

fn shortened(map: &GridMap, turns: &[Cell]) -> Vec<Cell> {
    let mut lengths = vec![0];
    turns
        .windows(2)
        .for_each(|leg| lengths.push(lengths[lengths.len() - 1] + octile(leg[0], leg[1])));
    let (mut kept, mut from) = (vec![turns[0]], 0);
    while from + 1 < turns.len() {
        let ahead = (from + 2..turns.len().min(from + REACH + 1)).rev();
        let mut detours =
            ahead.take_while(|to| lengths[*to] - lengths[from] > octile(turns[from], turns[*to]));
        match detours.find_map(|to| Some((to, elbow(map, turns[from], turns[to])?))) {
            Some((to, elbow)) => {
                kept.extend([elbow, turns[to]]);
                from = to;
            }
            None => {
                from += 1;
                kept.push(turns[from]);
            }
        }
    }
    kept
}

/// The one turn of a shortest path that is open, with its diagonal first or last.
fn elbow(map: &GridMap, from: Cell, to: Cell) -> Option<Cell> {
    let (diagonals, [x, y]) =
        ((to[0] - from[0]).abs().min((to[1] - from[1]).abs()), heading(from, to));
    let is_open = |from, to| run(from, to).all(|(cell, step)| map.allows(cell, step));
    [
        [from[0] + x * diagonals, from[1] + y * diagonals],
        [to[0] - x * diagonals, to[1] - y * diagonals],
    ]
    .into_iter()
    .find(|elbow| is_open(from, *elbow) && is_open(*elbow, to))
}

/// Each cell of a straight or diagonal run but its last, and the step from it.
fn run(from: Cell, to: Cell) -> impl Iterator<Item = (Cell, Cell)> {
    let (steps, [x, y]) = ((to[0] - from[0]).abs().max((to[1] - from[1]).abs()), heading(from, to));
    (0..steps).map(move |it| ([from[0] + x * it, from[1] + y * it], [x, y]))
}
