//! Public models, maps and PngSuite, under `data` in the folder that THRONG_SHARED names.

use std::{env, fs, path::PathBuf};

use throng_formats::{Image, Map, Model};

fn data(path: &str) -> PathBuf {
    let shared = env::var_os("THRONG_SHARED").expect("THRONG_SHARED must name the data's folder");
    PathBuf::from(shared).join("data").join(path)
}

fn read(path: &str) -> Result<Vec<u8>, String> {
    fs::read(data(path)).map_err(|error| error.to_string())
}

/// Each file's path and counts, from the last table of a set's `SOURCES.md`.
fn counts(set: &str) -> Vec<(String, Vec<String>)> {
    let text = fs::read_to_string(data(set).join("SOURCES.md")).unwrap();
    let rows = text.rsplit("---|\n").next().unwrap().lines().filter(|it| it.starts_with('|'));
    rows.map(|row| {
        let cells: Vec<_> = row.trim_matches('|').split('|').map(|it| it.trim().into()).collect();
        (format!("{set}/{}", cells[0]), cells[2..].to_vec())
    })
    .collect()
}

#[test]
fn every_model_gives_its_published_counts() {
    assert_eq!(counts("gltf").len(), 7);
    for (path, due) in counts("gltf") {
        let it = Model::read(&path, &mut read).unwrap();
        let found = [it.nodes, it.meshes, it.skins, it.animations.len(), it.triangles];
        assert_eq!(found.map(|count| count.to_string())[..], due, "{path}");
        assert_eq!(it.faces.len(), it.drawn_triangles);
    }
}

#[test]
fn the_fox_stands_on_the_ground_and_is_orange() {
    let fox = Model::read("gltf/Fox/Fox.gltf", &mut read).unwrap();
    let heights = || fox.vertices.iter().map(|vertex| vertex[1].round() as i32);
    assert_eq!((heights().min(), heights().max()), (Some(0), Some(79)));
    assert!(fox.colour[1..3] > fox.colour[3..5] && fox.colour[3..5] > fox.colour[5..]);
    assert_eq!(fox.animations, ["Survey", "Walk", "Run"]);
}

#[test]
fn every_map_gives_its_published_counts() {
    assert_eq!(counts("tiled").len(), 5);
    for (path, due) in counts("tiled") {
        let map = Map::read(&path, &mut read).unwrap();
        let found = [map.tile_layers, map.cells, map.flipped_cells, map.objects];
        assert_eq!(format!("{} x {}", map.size[0], map.size[1]), due[0], "{path}");
        assert_eq!(found.map(|count| count.to_string()), due[1..], "{path}");
    }
}

#[test]
fn orthogonal_maps_are_laid_out_if_their_images_are_there() {
    let lay_out = |path| Map::read(path, &mut read).unwrap().lay_out(&mut read);
    let outside = lay_out("tiled/orthogonal-outside.tmx").unwrap();
    assert_eq!((outside.floor.width, outside.floor.height, outside.things.len()), (720, 496, 29));
    assert!(outside.floor.rgba.chunks(4).all(|pixel| pixel[3] == 255));
    let start = outside.things.iter().find(|thing| thing.name == "player-start").unwrap();
    assert_eq!(start.at, [12.0, 10.0]);
    assert_eq!(lay_out("tiled/forest.tmx").unwrap().things.len(), 13);
    let missing = lay_out("tiled/office.tmj").unwrap_err();
    assert!(missing.cause.contains("tiled/tilesets/WA_Special_Zones.png"), "{missing}");
}

#[test]
fn every_kind_of_png_is_read_and_corrupt_ones_are_refused() {
    let files = fs::read_dir(data("pngsuite")).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names.filter(|name| name.ends_with(".png")).collect();
    assert!(names.len() > 20);
    for name in names {
        let image = Image::read(&name, &read(&format!("pngsuite/{name}")).unwrap());
        assert_eq!(image.is_err(), name.starts_with('x'), "{name}");
    }
}
