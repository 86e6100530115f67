//! Gives a figure's nodes their positions and its links their courses, in pixels.

use super::{
    figure::{Figure, Node, columns},
    layers::Layers,
};

pub const RADIUS_PX: f64 = 15.0;
pub const LINE_PX: f64 = 14.0;
pub const COLUMN_PX: f64 = 6.9;
const LAYER_GAP_PX: f64 = 34.0;
const MAX_LAYER_GAP_PX: f64 = 160.0;
const PORT_GAP_PX: f64 = 8.0;
const PASSES: usize = 40;

#[derive(Clone, Copy, Default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub struct Layout {
    /// Of the nodes, and then of the bends.
    pub centres: Vec<Point>,
    /// For each link, level stretches from its source to its target, to be joined by curves.
    pub courses: Vec<Vec<[Point; 2]>>,
    pub size: Point,
}

/// The room that a slot takes around its centre.
struct Room {
    half_width: f64,
    above: f64,
    below: f64,
}

/// Half the width and height of a node's outline.
pub fn half_size(node: &Node) -> Point {
    if node.is_place() {
        return Point { x: RADIUS_PX, y: RADIUS_PX };
    }
    let text = text_size(node);
    Point { x: (text.x / 2.0 + 9.0).max(RADIUS_PX), y: text.y / 2.0 + 8.0 }
}

fn text_size(node: &Node) -> Point {
    let lines = node.lines();
    let widest = lines.iter().map(|line| columns(line.trim_end())).max().unwrap_or(0);
    Point { x: widest as f64 * COLUMN_PX, y: lines.len() as f64 * LINE_PX }
}

fn room(node: Option<&Node>) -> Room {
    let Some(node) = node else { return Room { half_width: 0.0, above: 6.0, below: 6.0 } };
    let (half, text) = (half_size(node), text_size(node));
    let caption = if node.is_place() { text.y } else { 0.0 };
    Room {
        half_width: half.x.max(text.x / 2.0),
        above: half.y + 9.0,
        below: half.y + 9.0 + caption,
    }
}

impl Layout {
    pub fn of(figure: &Figure) -> Self {
        let layers = Layers::of(figure);
        let rooms: Vec<_> =
            (0..layers.layer_of.len()).map(|it| room(figure.nodes.get(it))).collect();
        let ys = heights(&layers, &rooms, figure.nodes.len());
        let spans = spans(&layers, &rooms, &ys);
        let centre = |(&y, &layer): (&f64, &usize)| {
            let [left, right]: [f64; 2] = spans[layer];
            Point { x: (left + right) / 2.0, y }
        };
        let centres: Vec<_> = ys.iter().zip(&layers.layer_of).map(centre).collect();

        let level = |&slot: &usize| spans[layers.layer_of[slot]].map(|x| Point { x, y: ys[slot] });
        let mut courses: Vec<Vec<_>> =
            layers.routes.iter().map(|route| route.iter().map(level).collect()).collect();
        attach(figure, &layers, &centres, &mut courses);
        for ((course, link), route) in courses.iter_mut().zip(&figure.links).zip(&layers.routes) {
            if route[0] != link.from {
                course.as_flattened_mut().reverse();
            }
        }
        let size = Point {
            x: spans.last().map_or(0.0, |span| span[1]),
            y: ys.iter().zip(&rooms).map(|(y, room)| y + room.below).fold(0.0, f64::max),
        };
        Self { centres, courses, size }
    }
}

/// Pulls each slot level with its neighbours, as far as the order of its layer allows.
fn heights(layers: &Layers, rooms: &[Room], nodes: usize) -> Vec<f64> {
    let mut ys = vec![0.0_f64; rooms.len()];
    for pass in 0..PASSES {
        for nth in 0..layers.slots.len() {
            let layer =
                &layers.slots[if pass % 2 == 0 { nth } else { layers.slots.len() - 1 - nth }];
            let wish = |&slot: &usize| {
                let (mut sum, mut weight) = (ys[slot] * 1e-6, 1e-6);
                for &other in layers.neighbours[slot].iter().flatten() {
                    // Later passes favour links that are nearly level, which makes them quite so.
                    let slack = if pass < PASSES / 2 { 0.0 } else { (ys[other] - ys[slot]).abs() };
                    let pull = if slot.min(other) >= nodes { 3.0 } else { 1.0 } / (1.0 + slack);
                    (sum, weight) = (sum + ys[other] * pull, weight + pull);
                }
                (sum / weight, weight)
            };
            let wishes: Vec<_> = layer.iter().map(wish).collect();
            for (&slot, y) in layer.iter().zip(stacked(layer, rooms, &wishes)) {
                ys[slot] = y;
            }
        }
    }
    let top = ys.iter().zip(rooms).map(|(y, room)| y - room.above).fold(f64::MAX, f64::min);
    ys.iter().map(|y| (y - top).round()).collect()
}

/// The heights nearest to the weighted wishes at which no rooms overlap: slots that would are
/// pooled into a block, which takes their mean.
fn stacked(layer: &[usize], rooms: &[Room], wishes: &[(f64, f64)]) -> Vec<f64> {
    let mut blocks: Vec<(f64, f64, usize)> = Vec::new();
    let (mut offsets, mut bottom) = (Vec::new(), 0.0);
    for (&slot, &(wish, mut weight)) in layer.iter().zip(wishes) {
        let offset = bottom + rooms[slot].above;
        bottom = offset + rooms[slot].below;
        offsets.push(offset);
        let (mut shift, mut len) = (wish - offset, 1);
        while let Some(above) = blocks.pop_if(|above| above.0 > shift) {
            shift = (shift * weight + above.0 * above.1) / (weight + above.1);
            (weight, len) = (weight + above.1, len + above.2);
        }
        blocks.push((shift, weight, len));
    }
    let shifts = blocks.iter().flat_map(|&(shift, _, len)| std::iter::repeat_n(shift, len));
    shifts.zip(offsets).map(|(shift, offset)| shift + offset).collect()
}

/// The left and right of each layer. A gap is wider where links climb far across it.
fn spans(layers: &Layers, rooms: &[Room], ys: &[f64]) -> Vec<[f64; 2]> {
    let mut left = 0.0;
    let span = |layer: &Vec<usize>| {
        let width = layer.iter().map(|&it| rooms[it].half_width * 2.0).fold(0.0, f64::max);
        let climbs =
            |&a: &usize| layers.neighbours[a][1].iter().map(move |&b| (ys[a] - ys[b]).abs());
        let climb = layer.iter().flat_map(climbs).fold(0.0, f64::max);
        let span = [left, left + width];
        left += width + (LAYER_GAP_PX + climb / 5.0).min(MAX_LAYER_GAP_PX);
        span
    };
    layers.slots.iter().map(span).collect()
}

/// Ends the courses on their nodes' outlines, fanned out so that no two arrowheads coincide.
fn attach(figure: &Figure, layers: &Layers, centres: &[Point], courses: &mut [Vec<[Point; 2]>]) {
    let mut ports = vec![[Vec::new(), Vec::new()]; figure.nodes.len()];
    for (link, route) in layers.routes.iter().enumerate() {
        let last = route.len() - 1;
        ports[route[last]][0].push((centres[route[last - 1]].y, link, last));
        ports[route[0]][1].push((centres[route[1]].y, link, 0));
    }
    for ((node, centre), sides) in figure.nodes.iter().zip(centres).zip(&mut ports) {
        let half = half_size(node);
        for (side, ends) in sides.iter_mut().enumerate() {
            ends.sort_by(|a, b| a.0.total_cmp(&b.0));
            let gaps = ends.len() as f64 - 1.0;
            let gap = PORT_GAP_PX.min((half.y - 4.0) * 2.0 / gaps.max(1.0));
            for (nth, &(_, link, stretch)) in ends.iter().enumerate() {
                let dy = (nth as f64 - gaps / 2.0) * gap;
                let dx = if node.is_place() { (half.x * half.x - dy * dy).sqrt() } else { half.x };
                let stretch = &mut courses[link][stretch];
                stretch[1 - side].x = if side == 0 { centre.x - dx } else { centre.x + dx };
                for point in stretch.iter_mut() {
                    point.y += dy;
                }
            }
        }
    }
}
