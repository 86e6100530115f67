use throng_content::dungeons::{Cell, Dungeon, Side, Style};

use crate::dungeons::{THOUSAND, explorer::Explorer};

fn cells(dungeon: &Dungeon) -> impl Iterator<Item = Cell> {
    let [width, depth] = dungeon.size_cells();
    (0..depth).flat_map(move |z| (0..width).map(move |x| Cell { x, z }))
}

fn floor(dungeon: &Dungeon) -> impl Iterator<Item = Cell> {
    cells(dungeon).filter(|&cell| dungeon.is_floor(cell))
}

fn ways_from(dungeon: &Dungeon, cell: Cell) -> usize {
    Side::ALL.into_iter().filter(|&side| dungeon.is_floor(cell.step(side))).count()
}

#[test]
fn all_floor_is_reachable_and_all_else_is_in_just_one_rectangle() {
    for (recipe, dungeon) in &*THOUSAND {
        let explorer = Explorer::new(dungeon);
        let steps = explorer.walk(dungeon.start, |_| false);
        for cell in cells(dungeon) {
            let (at, is_floor) = (explorer.at(cell), dungeon.is_floor(cell));
            assert_eq!(
                (steps[at].is_some(), explorer.covers[at]),
                (is_floor, (!is_floor).into()),
                "{recipe:?}"
            );
        }
    }
}

#[test]
fn the_entrance_is_the_only_gap_in_the_outer_wall() {
    for (recipe, dungeon) in &*THOUSAND {
        let [width, depth] = recipe.size_cells;
        let on_rim = |it: &Cell| it.x == 0 || it.z == 0 || it.x == width - 1 || it.z == depth - 1;
        let gaps: Vec<_> = floor(dungeon).filter(on_rim).collect();
        assert_eq!(gaps, dungeon.entrance.as_slice());
        assert_eq!(dungeon.entrance, recipe.entrance.then_some(recipe.entrance_cell()));
        assert_eq!(dungeon.start, recipe.entrance_cell().step(Side::PlusZ));
    }
}

#[test]
fn no_two_floor_cells_touch_only_at_a_corner() {
    for (recipe, dungeon) in &*THOUSAND {
        for Cell { x, z } in cells(dungeon) {
            let [a, b, c, d] =
                [0, 1, 2, 3].map(|n| dungeon.is_floor(Cell { x: x + n % 2, z: z + n / 2 }));
            assert!(a != d || b != c || a == b, "{x}, {z} of {recipe:?}\n{dungeon}");
        }
    }
}

#[test]
fn a_perfect_maze_has_no_loop() {
    for (recipe, maze) in THOUSAND.iter().filter(|it| it.0.style == Style::Maze) {
        let joins = floor(maze).map(|cell| ways_from(maze, cell)).sum::<usize>() / 2;
        assert_eq!(joins, floor(maze).count() - 1, "{recipe:?}");
    }
}

#[test]
fn a_braided_maze_without_keys_has_no_dead_end() {
    for (recipe, maze) in
        THOUSAND.iter().filter(|it| (it.0.style, it.0.keys) == (Style::Braided, 0))
    {
        let mut inside = floor(maze).filter(|cell| cell.z > 0);
        assert!(inside.all(|cell| ways_from(maze, cell) >= 2), "{recipe:?}\n{maze}");
    }
}

#[test]
fn a_rectangle_stands_for_several_cells() {
    for (recipe, dungeon) in THOUSAND.iter().filter(|it| it.0.size_cells.iter().all(|&it| it > 30))
    {
        let wall_cells = cells(dungeon).count() - floor(dungeon).count();
        assert!(dungeon.walls.len() * 3 < wall_cells, "{recipe:?}");
    }
}
