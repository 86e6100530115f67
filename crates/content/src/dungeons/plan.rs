//! Decides which plots are joined, and which of those joins are locked.

use super::{Cell, Recipe, Side, Style, dice::Dice, grid::Grid, lattice::Lattice};

/// How often the tree grows from an old plot, which makes a side branch, and not from its tip.
const BRANCHING_PERCENT: usize = 20;
const LOOP_PERCENT: usize = 30;

pub struct Plan {
    /// How many doors lie before each plot.
    wards: Grid<u8>,
    /// Each door, as the plot before it and the way on.
    pub locks: Vec<(Cell, Side)>,
    joins: Grid<[bool; 4]>,
}

/// A plot of the tree. Its parent comes before it in the list.
struct Twig {
    plot: Cell,
    parent: usize,
    from_parent: Side,
    depth: u32,
}

impl Plan {
    pub fn new(recipe: &Recipe, lattice: &Lattice, dice: &mut Dice) -> Self {
        let (wards, joins) = (Grid::new(lattice.size, 0), Grid::new(lattice.size, [false; 4]));
        let mut plan = Self { wards, locks: Vec::new(), joins };
        let tree = plan.grow_tree(lattice.first, dice);
        plan.lock(&tree, &choose_locks(&tree, recipe));
        match recipe.style {
            Style::Maze => {}
            Style::Braided => plan.braid(dice),
            Style::Rooms | Style::Caves => plan.add_loops(dice),
        }
        plan
    }

    pub fn plots(&self) -> impl Iterator<Item = Cell> + use<> {
        self.wards.cells()
    }

    /// Whether a passage leads this way, with no door in it.
    pub fn is_open(&self, plot: Cell, side: Side) -> bool {
        self.is_joined(plot, side) && self.wards[plot] == self.wards[plot.step(side)]
    }

    fn is_joined(&self, plot: Cell, side: Side) -> bool {
        self.joins[plot][side as usize]
    }

    pub fn is_dead_end(&self, plot: Cell) -> bool {
        self.joins[plot].iter().filter(|&&it| it).count() <= 1
    }

    fn join(&mut self, plot: Cell, side: Side) {
        self.joins[plot][side as usize] = true;
        self.joins[plot.step(side)][side.opposite() as usize] = true;
    }

    fn grow_tree(&mut self, root: Cell, dice: &mut Dice) -> Vec<Twig> {
        let mut tree = vec![Twig { plot: root, parent: 0, from_parent: Side::PlusZ, depth: 0 }];
        let mut in_tree = self.wards.map(|_| false);
        in_tree[root] = true;
        let mut growing = vec![0];
        while let Some(tip) = growing.len().checked_sub(1) {
            // Only a recent plot is branched from, lest the longest way be short and straight.
            let back = if dice.percent(BRANCHING_PERCENT) { dice.below(tip.min(8) + 1) } else { 0 };
            let parent = growing[tip - back];
            let Twig { plot, depth, .. } = tree[parent];
            let is_free = |&side: &Side| in_tree.get(plot.step(side)) == Some(false);
            let Some(side) = dice.pick(Side::ALL.into_iter().filter(is_free)) else {
                growing.remove(tip - back);
                continue;
            };
            self.join(plot, side);
            in_tree[plot.step(side)] = true;
            growing.push(tree.len());
            tree.push(Twig { plot: plot.step(side), parent, from_parent: side, depth: depth + 1 });
        }
        tree
    }

    /// Puts a door between each of these twigs and its parent.
    fn lock(&mut self, tree: &[Twig], locked: &[usize]) {
        for (nth, twig) in tree.iter().enumerate().skip(1) {
            let parent = tree[twig.parent].plot;
            self.wards[twig.plot] = self.wards[parent];
            if locked.contains(&nth) {
                self.wards[twig.plot] += 1;
                self.locks.push((parent, twig.from_parent));
            }
        }
    }

    /// Whether a new join here would stay within the ward.
    fn may_join(&self, plot: Cell, side: Side) -> bool {
        !self.is_joined(plot, side) && self.wards.get(plot.step(side)) == Some(self.wards[plot])
    }

    fn braid(&mut self, dice: &mut Dice) {
        for plot in self.plots() {
            if !self.is_dead_end(plot) {
                continue;
            }
            let sides = Side::ALL.into_iter().filter(|&side| self.may_join(plot, side));
            let mends_two = sides.clone().filter(|&side| self.is_dead_end(plot.step(side)));
            if let Some(side) = dice.pick(mends_two).or_else(|| dice.pick(sides)) {
                self.join(plot, side);
            }
        }
    }

    fn add_loops(&mut self, dice: &mut Dice) {
        for plot in self.plots() {
            for side in [Side::PlusX, Side::PlusZ] {
                if self.may_join(plot, side) && dice.percent(LOOP_PERCENT) {
                    self.join(plot, side);
                }
            }
        }
    }
}

/// Twigs on the way to the deepest one, such that the wards between are about equal in area
/// and, if it can be, each has a side branch for its key.
fn choose_locks(tree: &[Twig], recipe: &Recipe) -> Vec<usize> {
    let mut behind = vec![1; tree.len()];
    for (nth, twig) in tree.iter().enumerate().skip(1).rev() {
        behind[twig.parent] += behind[nth];
    }
    let deepest = (0..tree.len()).max_by_key(|&nth| tree[nth].depth);
    let mut way: Vec<_> =
        std::iter::successors(deepest, |&nth| (nth > 0).then(|| tree[nth].parent)).collect();
    way.reverse();

    let least = recipe.style.plots_per_ward();
    let mut ward_start = 0;
    let next_lock = |wards_after: usize| {
        let fair = behind[way[ward_start]] * wards_after / (wards_after + 1);
        let choices = ward_start + least..=way.len() - wards_after * least;
        let is_bare = |at: usize| behind[way[ward_start]] - behind[way[at]] == at - ward_start;
        let flaws =
            |&at: &usize| (recipe.style.is_maze() && is_bare(at), fair.abs_diff(behind[way[at]]));
        ward_start = choices.min_by_key(flaws)?;
        Some(way[ward_start])
    };
    (1..=recipe.keys as usize).rev().map_while(next_lock).collect()
}
