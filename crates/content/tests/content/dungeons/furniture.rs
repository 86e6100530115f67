use std::collections::BTreeSet;

use crate::dungeons::{THOUSAND, explorer::Explorer};

#[test]
fn everything_has_a_floor_cell_of_its_own() {
    for (recipe, dungeon) in &*THOUSAND {
        let locks = dungeon.doors.iter().flat_map(|door| [door.cell, door.key]);
        let spots = dungeon.spots.iter().map(|spot| spot.cell);
        let cells: BTreeSet<_> = locks.chain(spots).chain([dungeon.start, dungeon.goal]).collect();
        assert_eq!(cells.len() as u32, 2 + 2 * recipe.keys + recipe.spots, "{recipe:?}");
        assert!(cells.iter().all(|&cell| dungeon.is_floor(cell) && cell.z > 0), "{recipe:?}");
    }
}

#[test]
fn a_spot_knows_its_distance_and_the_doors_before_it() {
    for (recipe, dungeon) in THOUSAND.iter().filter(|it| it.0.spots > 0) {
        let explorer = Explorer::new(dungeon);
        let with_keys: Vec<_> = (0..=dungeon.doors.len())
            .map(|keys| explorer.walk(dungeon.start, |it| it >= keys))
            .collect();
        for spot in &dungeon.spots {
            let first = (0..)
                .zip(&with_keys)
                .find_map(|(keys, it)| Some((keys, it[explorer.at(spot.cell)]?)));
            assert_eq!(first, Some((spot.doors_before, spot.distance_cells)), "{recipe:?}");
        }
        assert!(dungeon.spots.is_sorted_by_key(|spot| spot.distance_cells));
    }
}

#[test]
fn lights_hang_on_walls() {
    for (recipe, dungeon) in &*THOUSAND {
        assert!(!dungeon.lights.is_empty(), "{recipe:?}");
        for light in &dungeon.lights {
            assert!(dungeon.is_floor(light.cell) && !dungeon.is_floor(light.cell.step(light.wall)));
        }
    }
}
