//! Heightmaps, terrain, tiles, Tiled maps and Moving AI benchmarks. An input's first byte says which.

#![no_main]

use libfuzzer_sys::fuzz_target;
use throng_ai::paths::{GridMap, GridSearch, Scenario};
use throng_content::{ByteOrder, Encoding, Heightmap, HeightmapOptions};
use throng_formats::{Image, Map};
use throng_fuzz::{WORLD, check_problem, join, read, sow, split, tagged, write_scratch};
use throng_space::{
    Terrain, Tile,
    tile::{Pixel, Pngs},
};

const HEIGHTMAP: u8 = 0;
const TERRAIN: u8 = 1;
const TILE: u8 = 2;
const TILED: u8 = 3;
const MOVING_AI: u8 = 4;

const TILE_SAMPLES: usize = 5;

fuzz_target!(init: sow(seeds), |input: &[u8]| run(input));

fn run(input: &[u8]) {
    match input {
        [HEIGHTMAP, choices, width, bytes @ ..] => read_heightmap(*choices, *width, bytes),
        [TERRAIN, bytes @ ..] => read_terrain(bytes),
        [TILE, bytes @ ..] => read_tile(&split(bytes)),
        [TILED, bytes @ ..] => read_tiled(&split(bytes)),
        [MOVING_AI, bytes @ ..] => read_benchmark(&split(bytes)),
        _ => {}
    }
}

fn read_heightmap(choices: u8, width: u8, bytes: &[u8]) {
    let encodings =
        [Encoding::Terrarium, Encoding::TerrainRgb, Encoding::PackedRgb, Encoding::Luminance];
    let options = HeightmapOptions {
        encoding: encodings.get(usize::from(choices & 7)).copied(),
        byte_order: if choices & 8 == 0 { ByteOrder::Little } else { ByteOrder::Big },
        width: (width > 0).then_some(u32::from(width)),
    };
    // A PNG is known by its bytes, whatever its name.
    let map = match Heightmap::read(&write_scratch("heights.r16", bytes), &options) {
        Ok(map) => map,
        Err(problem) => return check_problem(&problem),
    };
    assert!(map.width().max(map.height()) <= 8192);
    for (x, y) in [(0, 0), (map.width() - 1, map.height() - 1)] {
        assert!((map.min()..=map.max()).contains(&map.sample(x, y).unwrap()));
    }
}

fn read_terrain(bytes: &[u8]) {
    let Ok(terrain) = Terrain::from_bytes(bytes) else { return };
    assert!(terrain.to_bytes() == bytes);
    for [x, z] in [terrain.min_m(), terrain.max_m(), [0.0; 2]] {
        assert!(terrain.height_m(x, z).is_finite());
    }
}

/// The parts are the PNGs of its heights, its blend and its objects.
fn read_tile(parts: &[&[u8]]) {
    let png = |index: usize| parts.get(index).map(|it| it.to_vec());
    let pngs = Pngs { base: -640, height: parts[0].to_vec(), blend: png(1), objects: png(2) };
    let Ok(tile) = Tile::from_pngs(TILE_SAMPLES, &pngs) else { return };
    assert_eq!(tile.heights.len(), TILE_SAMPLES * TILE_SAMPLES);
    let again = Tile::from_pngs(TILE_SAMPLES, &tile.to_pngs(1)).unwrap();
    assert_eq!((again.heights, again.blends), (tile.heights, tile.blends));
}

/// The parts are the map, its tileset and its template. Any other file is one small picture.
fn read_tiled(parts: &[&[u8]]) {
    let mut reader = |path: &str| -> Result<Vec<u8>, String> {
        match ["map.tmx", "set.tsx", "thing.tx"].iter().position(|name| *name == path) {
            Some(index) => parts.get(index).map(|it| it.to_vec()).ok_or("it is missing".into()),
            None => Ok(picture()),
        }
    };
    let Ok(map) = Map::read("map.tmx", &mut reader) else { return };
    assert!(map.flipped_cells <= map.cells);
    let Ok(layout) = map.lay_out(&mut reader) else { return };
    let floor = &layout.floor;
    assert_eq!(floor.rgba.len(), 4 * floor.width as usize * floor.height as usize);
    for wall in &layout.walls {
        assert!(wall.centre.iter().chain(&wall.size).all(|it| it.is_finite()), "{wall:?}");
    }
}

/// The parts are the map and its scenario.
fn read_benchmark(parts: &[&[u8]]) {
    let text = |index: usize| String::from_utf8_lossy(parts.get(index).copied().unwrap_or(&[]));
    let (Ok(map), Ok(scenario)) = (GridMap::parse(&text(0)), Scenario::parse(&text(1))) else {
        return;
    };
    if scenario.check(&map).is_err() {
        return;
    }
    let mut search = GridSearch::prepare(&map);
    for problem in scenario.problems.iter().take(4) {
        if let Some(path) = search.solve(problem.start, problem.goal) {
            assert_eq!((path[0], path[path.len() - 1]), (problem.start, problem.goal));
            assert!(path.iter().all(|cell| map.is_open(cell.map(i32::from))));
        }
    }
}

fn picture() -> Vec<u8> {
    Image { width: 6, height: 2, rgba: (200..248).collect() }.to_png()
}

fn seeds() -> Vec<Vec<u8>> {
    let count = TILE_SAMPLES * TILE_SAMPLES;
    let tile = Tile {
        samples: TILE_SAMPLES,
        heights: (0..count as i32).collect(),
        blends: vec![[200, 55, 0, 0]; count],
        objects: vec![Pixel::upright(1, 0.5); count],
    };
    let Pngs { height, blend, objects, .. } = tile.to_pngs(1);
    let heightmap = |choices: u8, bytes: &[u8]| [&[HEIGHTMAP, choices, 0][..], bytes].concat();
    let samples = |names: &[&str]| {
        join(&names.iter().map(|name| read(format!("fuzz/samples/{name}"))).collect::<Vec<_>>())
    };
    vec![
        heightmap(7, &height),
        heightmap(0, &picture()),
        heightmap(3, &read("examples/homestead/textures/rock.png")),
        heightmap(7, &(0..32).collect::<Vec<u8>>()),
        tagged(TERRAIN, WORLD.terrain.to_bytes()),
        tagged(TERRAIN, Terrain::flat([0.0; 2], 8.0).unwrap().to_bytes()),
        tagged(TILE, join(&[height, blend.unwrap(), objects.unwrap()])),
        tagged(TILED, samples(&["map.tmx", "set.tsx", "thing.tx"])),
        tagged(TILED, samples(&["map.tmj"])),
        tagged(MOVING_AI, samples(&["room.map", "room.scen"])),
    ]
}
