use throng_content::dungeons::{Dungeon, Error, Recipe, Style};

use crate::dungeons::{STYLES, explorer::Explorer, fitted, recipe};

/// Worlds rely on their seeds, so a change that alters these is a breaking one.
#[test]
fn a_seed_gives_the_same_dungeon_in_every_release() {
    let hash = |style| {
        let recipe = Recipe { seed: 2026, spots: 20, entrance: true, ..recipe(style, [63, 48], 4) };
        let dungeon = Dungeon::generate(&recipe).unwrap();
        let lights = dungeon.lights.iter().flat_map(|it| [it.cell.x, it.cell.z, it.wall as u32]);
        let walls = dungeon.walls.iter().flat_map(|it| it.size_cells);
        let map = dungeon.to_string();
        let numbers = map.bytes().map(u32::from).chain(lights).chain(walls);
        numbers.fold(0u32, |hash, number| (hash ^ number).wrapping_mul(0x0100_0193))
    };
    assert_eq!(STYLES.map(hash), [2097244913, 1496257837, 2293318659, 264409830]);
}

#[test]
fn the_tightest_sizes_hold_all_that_they_promise_with_any_seed() {
    for (style, width, depth) in
        STYLES.into_iter().flat_map(|it| (0..400).map(move |n| (it, 7 + n % 20, 7 + n / 20)))
    {
        for seed in 0..3 {
            let seed = u64::from(width * 1000 + depth * 10 + seed);
            let recipe =
                fitted(Recipe { seed, spots: u32::MAX, ..recipe(style, [width, depth], 8) });
            let dungeon = Dungeon::generate(&recipe).unwrap();
            assert_eq!(
                [dungeon.doors.len() as u32, dungeon.spots.len() as u32],
                [recipe.keys, recipe.spots]
            );
            assert!(Explorer::new(&dungeon).can_win(None), "{recipe:?}\n{dungeon}");
        }
    }
}

#[test]
fn what_cannot_be_made_is_refused_with_the_limit() {
    let refusal = |recipe| Dungeon::generate(&recipe).unwrap_err();
    assert_eq!(refusal(recipe(Style::Maze, [6, 9], 0)), Error::Side(6));
    assert_eq!(refusal(recipe(Style::Caves, [9, u32::MAX], 0)), Error::Side(u32::MAX));
    assert_eq!(refusal(recipe(Style::Rooms, [255, 255], 9)), Error::Keys(9));
    assert_eq!(
        refusal(recipe(Style::Maze, [7, 7], 2)).to_string(),
        "`keys` is 2, but this size and style hold only 1; make it larger"
    );
    let crowded = Recipe { spots: 4, ..recipe(Style::Rooms, [7, 7], 0) };
    assert_eq!(refusal(crowded), Error::NoRoomForSpots { asked: 4, most: 3 });
}

#[test]
fn eight_keys_need_a_maze_of_25_cells_or_rooms_of_37() {
    let least = |style| (7..).find(|&side| recipe(style, [side; 2], 8).check().is_ok()).unwrap();
    assert_eq!(STYLES.map(least), [25, 25, 37, 37]);
}
