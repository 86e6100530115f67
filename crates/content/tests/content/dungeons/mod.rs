//! What the generator promises, a module for each feature.

mod explorer;
mod furniture;
mod locks;
mod recipes;
mod shapes;

use std::sync::LazyLock;

use throng_content::dungeons::{Dungeon, Error, Recipe, Style};

const STYLES: [Style; 4] = [Style::Maze, Style::Braided, Style::Rooms, Style::Caves];

fn recipe(style: Style, size_cells: [u32; 2], keys: u32) -> Recipe {
    Recipe { style, seed: 1, size_cells, keys, spots: 0, entrance: false }
}

/// The recipe, with its keys and spots cut down to what its size holds.
fn fitted(recipe: Recipe) -> Recipe {
    match recipe.check() {
        Err(Error::NoRoomForKeys { most, .. }) => fitted(Recipe { keys: most, ..recipe }),
        Err(Error::NoRoomForSpots { most, .. }) => fitted(Recipe { spots: most, ..recipe }),
        _ => recipe,
    }
}

/// Every style with every count of keys. Most are small, as a tight fit is the hard case.
static THOUSAND: LazyLock<Vec<(Recipe, Dungeon)>> = LazyLock::new(|| {
    let mut rng = fastrand::Rng::with_seed(6);
    let dungeon = |nth: u32| {
        let size_cells = match nth {
            0..12 => [[255, 255], [7, 255], [255, 7]][nth as usize / 4],
            _ => [(); 2].map(|()| rng.u32(7..=[16, 40, 70, 70, 110][nth as usize % 5])),
        };
        let recipe = fitted(Recipe {
            style: STYLES[nth as usize % 4],
            seed: rng.u64(..),
            size_cells,
            keys: 8 - nth % 9,
            spots: [0, 5, 40, u32::MAX][rng.usize(..4)],
            entrance: rng.bool(),
        });
        (recipe, Dungeon::generate(&recipe).unwrap())
    };
    (0..1000).map(dungeon).collect()
});
