//! Sorts a figure's nodes into layers, and orders each layer so that few links cross.

use super::figure::Figure;

/// Links that would need more bends than this in all are drawn as plain curves.
const MAX_BENDS: usize = 12_000;
const SWEEPS: usize = 24;
/// Sweeping is begun afresh from as many orders as this many slots pay for.
const SLOTS_IN_ALL_ATTEMPTS: usize = 8000;
const MAX_ATTEMPTS: usize = 16;

/// A slot is a node, numbered as in the figure, or a bend by which a link crosses a layer.
pub struct Layers {
    pub slots: Vec<Vec<usize>>,
    pub layer_of: Vec<usize>,
    /// Each slot's neighbours in the layer to its left, and in that to its right.
    pub neighbours: Vec<[Vec<usize>; 2]>,
    /// The slots of each link, from left to right.
    pub routes: Vec<Vec<usize>>,
    row_of: Vec<usize>,
}

impl Layers {
    pub fn of(figure: &Figure) -> Self {
        let layer_of = ranks(&without_cycles(figure));
        let mut layers = Self {
            slots: vec![Vec::new(); layer_of.iter().max().map_or(0, |last| last + 1)],
            neighbours: vec![Default::default(); layer_of.len()],
            layer_of,
            routes: Vec::new(),
            row_of: Vec::new(),
        };
        for link in &figure.links {
            layers.add_route(link.from, link.to, figure.nodes.len() + MAX_BENDS);
        }
        for (slot, &layer) in layers.layer_of.iter().enumerate() {
            layers.row_of.push(layers.slots[layer].len());
            layers.slots[layer].push(slot);
        }
        layers.untangle();
        layers
    }

    fn add_route(&mut self, a: usize, b: usize, max_slots: usize) {
        let (left, right) = if self.layer_of[a] < self.layer_of[b] { (a, b) } else { (b, a) };
        let between = self.layer_of[left] + 1..self.layer_of[right];
        let bends = self.layer_of.len()..self.layer_of.len() + between.len();
        if bends.end > max_slots {
            return self.routes.push(vec![left, right]);
        }
        self.layer_of.extend(between);
        self.neighbours.resize(bends.end, Default::default());
        let route: Vec<_> = [left].into_iter().chain(bends).chain([right]).collect();
        for pair in route.windows(2) {
            self.neighbours[pair[0]][1].push(pair[1]);
            self.neighbours[pair[1]][0].push(pair[0]);
        }
        self.routes.push(route);
    }

    fn untangle(&mut self) {
        let attempts = (SLOTS_IN_ALL_ATTEMPTS / (self.layer_of.len() + 1)).clamp(1, MAX_ATTEMPTS);
        let mut best = (self.crossings(), self.slots.clone());
        for attempt in 0..attempts {
            for sweep in 0..SWEEPS {
                self.sweep(sweep % 2);
                self.swap_neighbours(sweep % 4 < 2);
                let crossings = self.crossings();
                if crossings < best.0 {
                    best = (crossings, self.slots.clone());
                }
            }
            // Multiples of an irrational number scatter, so this shuffles with no need of chance.
            let stride = (attempt + 2) as f64 * std::f64::consts::SQRT_2;
            for layer in 0..self.slots.len() {
                self.sort(layer, |_, slot| (slot as f64 * stride).fract());
            }
        }
        self.slots = best.1;
    }

    /// Moves each slot to the mean row of its neighbours on one side, beginning at that side.
    fn sweep(&mut self, side: usize) {
        let count = self.slots.len();
        for nth in 1..count {
            self.sort(if side == 0 { nth } else { count - 1 - nth }, |layers, slot| {
                let height = |slot: usize| {
                    (layers.row_of[slot] as f64 + 0.5)
                        / layers.slots[layers.layer_of[slot]].len() as f64
                };
                match &layers.neighbours[slot][side][..] {
                    [] => height(slot),
                    all => all.iter().map(|&it| height(it)).sum::<f64>() / all.len() as f64,
                }
            });
        }
    }

    fn sort(&mut self, layer: usize, key: impl Fn(&Self, usize) -> f64) {
        let mut keyed: Vec<_> = self.slots[layer].iter().map(|&it| (key(self, it), it)).collect();
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (row, (_, slot)) in keyed.into_iter().enumerate() {
            (self.slots[layer][row], self.row_of[slot]) = (slot, row);
        }
    }

    /// Swapping on ties too lets a crossing travel along two long links to where it can be undone.
    fn swap_neighbours(&mut self, on_ties: bool) {
        for layer in 0..self.slots.len() {
            for row in 1..self.slots[layer].len() {
                let (upper, lower) = (self.slots[layer][row - 1], self.slots[layer][row]);
                let (now, swapped) = (self.crossed(upper, lower), self.crossed(lower, upper));
                if swapped < now || (on_ties && swapped == now && now > 0) {
                    self.slots[layer].swap(row - 1, row);
                    self.row_of.swap(upper, lower);
                }
            }
        }
    }

    fn crossed(&self, upper: usize, lower: usize) -> usize {
        let on = |side: usize| {
            let (uppers, lowers) = (&self.neighbours[upper][side], &self.neighbours[lower][side]);
            let above =
                |&a: &usize| lowers.iter().filter(|&&b| self.row_of[b] < self.row_of[a]).count();
            uppers.iter().map(above).sum::<usize>()
        };
        on(0) + on(1)
    }

    fn crossings(&self) -> usize {
        let mut crossings = 0;
        for layer in &self.slots {
            let mut rows_reached: Vec<usize> = Vec::new();
            for &slot in layer {
                let rows = || self.neighbours[slot][1].iter().map(|&it| self.row_of[it]);
                for row in rows() {
                    crossings += rows_reached.len() - rows_reached.partition_point(|&it| it <= row);
                }
                for row in rows() {
                    rows_reached.insert(rows_reached.partition_point(|&it| it <= row), row);
                }
            }
        }
        crossings
    }
}

/// The nodes that must lie right of each. A link against the order of play is turned round only if
/// it would close a cycle.
fn without_cycles(figure: &Figure) -> Vec<Vec<usize>> {
    let mut next = vec![Vec::new(); figure.nodes.len()];
    let (onward, back): (Vec<_>, Vec<_>) =
        figure.links.iter().map(|it| (it.from, it.to)).partition(|(from, to)| from < to);
    for (from, to) in onward {
        next[from].push(to);
    }
    for (from, to) in back {
        let starts = figure.nodes[to].tokens > 0 && !leads(&next, from, to);
        if starts || leads(&next, to, from) { next[to].push(from) } else { next[from].push(to) }
    }
    next
}

fn leads(next: &[Vec<usize>], from: usize, to: usize) -> bool {
    let (mut seen, mut open) = (vec![false; next.len()], vec![from]);
    while let Some(node) = open.pop() {
        open.extend(next[node].iter().filter(|&&it| !std::mem::replace(&mut seen[it], true)));
    }
    seen[to]
}

/// Each node as far left as it can be, and then moved right if that adds nothing to its links.
fn ranks(next: &[Vec<usize>]) -> Vec<usize> {
    let mut inputs = vec![0; next.len()];
    next.iter().flatten().for_each(|&to| inputs[to] += 1);
    let (mut awaited, mut ranks) = (inputs.clone(), vec![0; next.len()]);
    let mut order: Vec<_> = (0..next.len()).filter(|&it| inputs[it] == 0).collect();
    for done in 0..next.len() {
        let node = order[done];
        for &to in &next[node] {
            ranks[to] = ranks[to].max(ranks[node] + 1);
            awaited[to] -= 1;
            order.extend((awaited[to] == 0).then_some(to));
        }
    }
    for &node in order.iter().rev().filter(|&&it| next[it].len() >= inputs[it]) {
        ranks[node] = next[node].iter().map(|&to| ranks[to] - 1).min().unwrap_or(ranks[node]);
    }
    ranks
}
