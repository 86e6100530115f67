use std::{collections::BTreeMap, sync::Arc};

use fastrand::Rng;
use png::{BitDepth, ColorType};
use throng_content::{Land, Neighbours, Shape, write_tile};
use throng_space::{Tile, tile::Pixel};

use crate::folder::{Folder, assert_says, grey_png, png};

const SAMPLES: usize = 17;
const ENDLESS: &str = "[terrain]\nendless = true\ntile_m = 50\ntile_samples = 17\n";
const WOODS: &str = "water_m = 0\n[object.tree]\nkind = 300\nprefab = 'Tree'\n[biome.all]\nobjects = { tree = 200 }\n\
    [biome.steep]\nslope_degrees = [10, 90]\nmoisture = [0.2, 1]\nground = { rock = 1 }\n";

type Visited = BTreeMap<[i32; 2], Arc<Tile>>;

fn land(folder: &Folder, text: &str, seed: u64) -> Arc<Land> {
    folder.write("land/land.toml", text);
    let world = folder
        .load(ENDLESS, &[&format!("world.seed={seed}")])
        .unwrap_or_else(|problem| panic!("{problem}"));
    world.code.content.land.clone().unwrap()
}

fn rough(rng: &mut Rng) -> Tile {
    let count = SAMPLES * SAMPLES;
    let objects = (0..count)
        .map(|index| if index % 31 == 0 { Pixel::upright(300, 1.0) } else { Pixel::default() })
        .collect();
    Tile {
        samples: SAMPLES,
        heights: (0..count).map(|_| rng.i32(0..900)).collect(),
        blends: (0..count).map(|_| rng.u32(..).to_be_bytes()).collect(),
        objects,
    }
}

/// All three sources, with authored tiles that do not match each other and a zone that levels a corner.
fn mixed(rng: &mut Rng) -> (Folder, String) {
    let folder = Folder::new();
    folder.write("land/hill.png", grey_png([4, 4], &[(); 16].map(|()| rng.u8(..))));
    folder.write("zones/camp.toml", "[[ground]]\nat = [-95, 52]\nradius_m = 20\ntexture = 'dirt'");
    for (index, shape) in Shape::ALL.into_iter().chain(Shape::ALL).enumerate().skip(1) {
        write_tile(
            &folder.0.path().join(format!("land/templates/t{index}")),
            &rough(rng),
            Some(shape),
        )
        .unwrap();
    }
    for name in ["1_1", "2_1", "0_0", "-3_2"] {
        write_tile(&folder.0.path().join("land/tiles").join(name), &rough(rng), None).unwrap();
    }
    let sources = "[templates]\nlevel_m = 7.3\narea_m = [-200, -200, 0, 0]\n[heightmap.hill]\nfile = 'land/hill.png'\ncorner_m = [260, 260]\nside_m = 70";
    (folder, format!("{WOODS}[noise]\nwavelength_m = 150\nridges = 0.4\n{sources}"))
}

fn places(rng: &mut Rng, middle: [i32; 2], reach: i32) -> Vec<[i32; 2]> {
    let mut all: Vec<_> = (-reach..=reach)
        .flat_map(|x| (-reach..=reach).map(move |z| [middle[0] + x, middle[1] + z]))
        .collect();
    rng.shuffle(&mut all);
    all
}

fn explore(land: &Land, places: &[[i32; 2]], visited: &mut Visited) {
    for at in places {
        let tile = land
            .make(*at, &Neighbours(Neighbours::around(*at).map(|it| visited.get(&it).cloned())));
        visited.entry(*at).or_insert(tile.into());
    }
}

fn finished(land: &Land, visited: &Visited) -> Visited {
    visited
        .iter()
        .map(|(at, tile)| (*at, land.finish(*at, tile).map_or(tile.clone(), Arc::new)))
        .collect()
}

#[track_caller]
fn assert_edges_match(tiles: &Visited) {
    for (&[x, z], tile) in tiles {
        let (side, last) = (tile.samples, tile.samples - 1);
        for (next, [own, other, step]) in
            [([x + 1, z], [last, 0, side]), ([x, z + 1], [last * side, 0, 1])]
        {
            let edge = |tile: &Tile, first: usize| {
                (0..side)
                    .map(|it| (tile.heights[first + it * step], tile.blends[first + it * step]))
                    .collect::<Vec<_>>()
            };
            tiles.get(&next).inspect(|it| {
                assert_eq!(edge(tile, own), edge(it, other), "{x}, {z} and {next:?}")
            });
        }
    }
}

#[test]
fn edges_match_and_the_land_is_the_same_in_any_order_of_exploring() {
    for seed in 0..8 {
        let rng = &mut Rng::with_seed(seed);
        let ((folder, text), middle) =
            (mixed(rng), if seed == 7 { [-300_000, 250_000] } else { [0, 0] });
        let [first, second] = [(); 2].map(|()| {
            let (land, mut visited) = (land(&folder, &text, seed), Visited::new());
            explore(&land, &places(rng, middle, 6), &mut visited);
            finished(&land, &visited)
        });
        assert!(
            first == second
                && first.values().any(|tile| tile.objects.iter().any(|it| it.kind() == 300))
        );
        assert_edges_match(&first);
        let land = land(&folder, &text, seed);
        for (at, tile) in &first {
            let [column, row] = [(); 2].map(|()| rng.usize(..SAMPLES));
            assert_eq!(
                land.planned(*at, [column, row]),
                tile.heights[row * SAMPLES + column],
                "{at:?}"
            );
        }
        assert_edges_match(
            &places(rng, [0, 0], 1)
                .into_iter()
                .filter(|_| seed == 0)
                .map(|at| (at, land.far(at).into()))
                .collect(),
        );
    }
}

#[test]
fn new_tiles_meet_those_that_were_made_under_other_settings() {
    for seed in 0..8 {
        let (rng, mut visited) = (&mut Rng::with_seed(seed), Visited::new());
        let (folder, text) = mixed(rng);
        let lands = [
            land(&folder, &text, seed),
            land(&folder, "[noise]\nbase_m = 90", 1),
            land(&folder, "[templates]", seed + 1),
        ];
        places(rng, [0, 0], 4)
            .chunks(9)
            .zip(lands.iter().cycle())
            .for_each(|(some, land)| explore(land, some, &mut visited));
        assert_edges_match(&visited);
        assert_edges_match(&finished(&lands[0], &visited));
    }
}

#[test]
fn a_tiles_corners_differ_by_at_most_one_level_and_every_shape_turns_up() {
    let (land, mut shapes) = (
        land(&Folder::new(), "[noise]\nbase_m = 0\n[templates]\nlevel_m = 10", 3),
        BTreeMap::new(),
    );
    for at in places(&mut Rng::with_seed(1), [0, 0], 60) {
        let corners = [[0, 0], [16, 0], [16, 16], [0, 16]].map(|corner| land.planned(at, corner));
        let rises = corners.map(|it| it - corners.iter().min().unwrap());
        assert!(
            corners[0] % 640 == 0 && rises.iter().all(|it| [0, 640].contains(it)),
            "{corners:?}"
        );
        shapes.insert(rises, at);
    }
    // All sixteen ways but the one in which every corner is high.
    assert_eq!(shapes.len(), 15);
}

#[test]
fn a_tile_comes_back_from_its_files_exactly_and_one_that_a_paint_program_saved_reads_too() {
    let (folder, mut tile) = (Folder::new(), rough(&mut Rng::with_seed(1)));
    tile.objects[5] = Pixel(0xfffe_0000);
    write_tile(&folder.0.path().join("land/tiles/-2_5"), &tile, None).unwrap();
    let loaded = || {
        let land = land(&folder, "", 1);
        land.finish([-2, 5], &land.make([-2, 5], &Neighbours::default())).unwrap()
    };
    assert_eq!(loaded(), tile);
    std::fs::remove_dir_all(folder.0.path().join("land/tiles")).unwrap();
    folder.write(
        "land/Tiles/-2_5/HEIGHT.PNG",
        png([17, 17], ColorType::Rgb, BitDepth::Sixteen, &[1, 64].repeat(17 * 17 * 3)),
    );
    folder.write(
        "land/Tiles/-2_5/blend.png",
        png([17, 17], ColorType::Rgb, BitDepth::Eight, &[0, 255, 0].repeat(17 * 17)),
    );
    folder.write("land/Tiles/-2_5/tile.toml", "\u{feff}Base_M = -2\r\n");
    assert_eq!((loaded().heights[40], loaded().blends[40]), (320 - 128, [0, 255, 0, 0]));
}

#[test]
fn a_heightmap_is_cut_into_tiles_where_it_is_put() {
    let folder = Folder::new();
    folder.write("land/ramp.png", grey_png([2, 2], &[0, 255, 0, 255]));
    let land = land(
        &folder,
        "[heightmap.ramp]\nfile = 'land\\ramp.png'\ncorner_m = [100, 100]\nside_m = 100\nheight_m = 20\nbase_m = 5",
        1,
    );
    assert_eq!(
        [[2, 2], [3, 2], [4, 3]].map(|at| land.planned(at, [0, 3])),
        [5 * 64, 15 * 64, 25 * 64]
    );
    let world = folder
        .load(
            ENDLESS,
            &["terrain.heightmap=land/ramp.png", "terrain.height_m=8", "world.corner_m=[-2000,0]"],
        )
        .unwrap();
    assert_eq!(world.terrain.height_m(-1750.0, 10.0), 4.0);
}

#[test]
fn a_mistake_in_the_land_is_named_with_its_place() {
    let cases: [(&str, &str, &[&str]); 10] = [
        ("land/land.toml", "[noise]\nheigth_m = 3", &["land.toml:2:1", "did you mean `height_m`?"]),
        (
            "land/land.toml",
            "[biome.a]\nground = { gras = 1 }",
            &["no texture `gras`", "did you mean `grass`?"],
        ),
        (
            "land/land.toml",
            "[biome.a]\nheight_m = [9, 1]",
            &["land.toml:2:12", "the least comes first"],
        ),
        (
            "land/land.toml",
            "[object.a]\nkind = 1\nprefab = 'A'\n[object.b]\nkind = 1\nprefab = 'B'",
            &["`b` and `a` are both of kind 1"],
        ),
        ("land/land.toml", "[object.a]\nkind = 1\nmodel = '../a.glb'", &["land.toml:3:9", "world"]),
        ("land/land.toml", "[object.a]\nkind = 1\nmodle = 'a'", &["did you mean `model`?"]),
        (
            "land/land.toml",
            "[texture.a]\nimage = 'textures/a.png'",
            &["there is no file `textures/a.png`"],
        ),
        ("land/tiles/1_2/tile.toml", "", &["1_2", "has no height.png"]),
        ("land/tiles/1_2/height.png", "text", &["height.png", "not a PNG"]),
        ("world.toml", "", &["at most 400 m"]),
    ];
    for (file, text, parts) in cases {
        let folder = Folder::new();
        folder.write(file, text);
        assert_says(
            folder.load(ENDLESS, if file == "world.toml" { &["terrain.load_m=900"] } else { &[] }),
            parts,
        );
    }
    let folder = Folder::new();
    folder.write("land/tiles/0_0/height.png", grey_png([2, 2], &[0; 4]));
    assert_says(folder.load(ENDLESS, &[]), &["is 2 × 2", "tiles are 17 × 17"]);
    folder.write("land/tiles/0_0/height.png", grey_png([17, 17], &[0; 17 * 17]));
    assert_says(folder.load(ENDLESS, &[]), &["heights need 16"]);
    folder.write(
        "land/tiles/0_0/height.png",
        png([17, 17], ColorType::Grayscale, BitDepth::Sixteen, &[0; 2 * 17 * 17]),
    );
    assert_says(folder.load(ENDLESS, &[]), &["has no tile.toml"]);
    folder.write("land/tiles/0_0/tile.toml", "");
    for name in ["objects", "blends"] {
        folder.write(
            &format!("land/tiles/0_0/{name}.png"),
            png([17, 17], ColorType::Rgba, BitDepth::Eight, &[255; 4 * 17 * 17]),
        );
    }
    folder.write("land/peak.png", grey_png([2, 2], &[0, 255, 0, 255]));
    folder.write(
        "land/land.toml",
        "[heightmap.peak]\nfile = 'land/peak.png'\nside_m = 100\nheight_m = 9000",
    );
    let notes = folder.load(ENDLESS, &[]).unwrap().notes.join("\n");
    assert!(
        ["kind 65535", "nothing reads land/tiles/0_0/blends.png", "more than 1,024 m"]
            .iter()
            .all(|it| notes.contains(it)),
        "{notes}"
    );
    folder.write("land/land.toml", "");
    assert_says(folder.load("", &[]), &["the world is bounded", "endless = true"]);
}
