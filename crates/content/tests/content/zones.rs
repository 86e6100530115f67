use fastrand::Rng;
use throng_wire::content::Bounds;

use crate::folder::{Folder, assert_says};

#[test]
fn whoever_could_see_any_of_a_zone_is_in_one_of_its_hexagons() {
    let (folder, rng) = (Folder::new(), &mut Rng::with_seed(1));
    for index in 0..60 {
        let [x, z, east, south] = [(); 4].map(|()| rng.i32(-900..900));
        folder.write(
            &format!("zones/z{index}.toml"),
            format!(
                "origin = [{x}, {z}]\n[[light]]\n[[light]]\nat = [{}, {}]",
                east / (1 + index),
                south / 3
            ),
        );
    }
    let world = folder.load("[regions]\nspacing_m = 250", &[]).unwrap();
    let geography = &world.code.content.geography;
    for zone in &geography.zones {
        let Bounds([min_x, min_z, max_x, max_z]) = zone.bounds.grown(100.0);
        let points = (0..300)
            .map(|_| [min_x + rng.f64() * (max_x - min_x), min_z + rng.f64() * (max_z - min_z)]);
        let is_loaded = |at| {
            geography
                .regions_near(at, 0.0)
                .any(|(region, _)| region.zones.iter().any(|it| **it == *zone.name))
        };
        assert!({ points }.all(is_loaded) && !is_loaded([max_x + 500.0, max_z]), "{}", zone.name);
    }
}

#[test]
fn a_region_that_is_written_down_takes_a_folder_of_zones_out_of_the_hexagons() {
    let folder = Folder::new();
    ["town/a", "town/b", "township"]
        .iter()
        .for_each(|name| drop(folder.write(&format!("Zones/{name}.TOML"), "")));
    folder.write(
        "Zones/regions.toml",
        "\u{feff}[region.Old-Town]\r\nat = [5, 6]\r\nradius_m = 70\r\nzones = ['town/']\r\n",
    );
    let world = folder.load("", &[]).unwrap();
    let regions = world
        .code
        .content
        .geography
        .regions
        .iter()
        .map(|it| format!("{}: {}", it.name, it.zones.join(" ")));
    assert_eq!(regions.collect::<Vec<_>>(), ["old_town: town/a town/b", "hex 0,0: township"]);
}

#[test]
fn a_thing_stands_on_its_own_ground_or_over_the_origins_and_only_large_ones_stand_in() {
    let folder = Folder::new();
    folder.write("zones/a.toml", "origin = [100, 0]\n[[piece]]\nat = [5, 0]\nsize = [9, 9, 9]\nShape = 'Ramp'\n[[piece]]\nat = [5, 2, 0]\nsize = [1, 1, 1]");
    let world = folder.load("", &[]).unwrap();
    let heights = world.code.content.drafts[0].each_ref().map(|it| {
        it.on_ground(|[x, _]| Ok::<_, ()>(x))
            .unwrap()
            .pieces
            .iter()
            .map(|piece| piece.at.y)
            .collect::<Vec<_>>()
    });
    assert_eq!(heights, [vec![105.0, 102.0], vec![105.0]]);
}

#[test]
fn a_mistake_in_a_zone_is_named_with_its_place() {
    let cases: [(&str, &str, &[&str]); 11] = [
        ("a", "[[peice]]", &["a.toml:1", "did you mean `piece`?"]),
        ("a", "[[piece]]\nsize = [1, 2]", &["a.toml:2:8", "numbers such as"]),
        ("a", "[[piece]]\nsiz = [1, 2, 1]", &["`piece` needs `size`", "is `siz` meant"]),
        ("a", "[[piece]]\nsize = [1, 1, 1]\nshape = 'cube'", &["a.toml:3:9", "`box`, `ramp`"]),
        ("a", "[[piece]]\nsize = [1, 1, 1]\nat = [9000, 0]", &["from -2000 to 2000"]),
        ("a", "[[model]]\nfile = 'models/a.glb'", &["there is no file `models/a.glb`"]),
        ("a", "[[model]]\nfile = '/etc/passwd'", &["a.toml:2:8"]),
        ("a", "[[map]]\nfile = '.throng/world.sqlite'", &["in none of the folders"]),
        ("a", "[[ground]]\nradius_m = 5", &["only endless land can be levelled"]),
        (
            "a",
            "[[entity]]\nprefab = 'A'\nfields = { points = 5 }",
            &["a.toml:3:10", "a table for each component"],
        ),
        (
            "regions",
            "[region.a]\nat = [0, 0]\nradius_m = 5\nzones = ['b']",
            &["regions.toml:4:10", "name a file or a folder"],
        ),
    ];
    for (name, text, parts) in cases {
        let folder = Folder::new();
        folder.write(&format!("zones/{name}.toml"), text);
        assert_says(folder.load("", &[]), parts);
    }
    let folder = Folder::new();
    (0..64)
        .for_each(|index| drop(folder.write(&format!("zones/{index:02}.toml"), "loaded = false")));
    assert_says(folder.load("", &[]), &["63.toml", "more than 63 zones", "parties = false"]);
}

#[test]
fn a_zone_that_lies_outside_the_regions_that_list_it_is_named() {
    let folder = Folder::new();
    folder.write("zones/keep.toml", "origin = [500, 0]\n[[light]]");
    folder
        .write("zones/regions.toml", "[region.old]\nat = [0, 0]\nradius_m = 300\nzones = ['keep']");
    assert_says(
        folder.load("", &[]),
        &["`keep` lies at 500, 0, which is in no region that lists it"],
    );
}

#[test]
fn level_ground_stays_level_beside_a_higher_neighbour() {
    let folder = Folder::new();
    let pad = |x, height_m| {
        format!("[[ground]]\nat = [{x}, 0]\nradius_m = 20\nfalloff_m = 30\nheight_m = {height_m}\n")
    };
    folder.write("zones/terraces.toml", pad(0, 5) + &pad(50, 25));
    let terrain = folder.load("[terrain]\nendless = true", &[]).unwrap().terrain;
    assert_eq!([18.0, 32.0].map(|x| terrain.height_m(x, 0.0)), [5.0, 25.0]);
    assert!((10.0..20.0).contains(&terrain.height_m(25.0, 0.0)));
}

#[test]
fn a_dungeon_that_could_not_be_walked_through_is_refused() {
    for (settings, more, said) in [
        ("[terrain]\nheight_m = 12", "at = [200, 100]", "has hills that rise through its floor"),
        ("[terrain]\nheight_m = 0", "at = [200, 480]", "runs off the world's edge"),
        ("[terrain]\nendless = true", "roof = true\nwall_m = 1", "nobody could stand under a roof"),
        ("[terrain]\nendless = true", "keys = 1", "needs `door`, `key` and `number`"),
        ("[terrain]\nendless = true", "keys = 8\nsize = [9, 9]", "make it larger"),
    ] {
        let folder = Folder::new();
        folder.write("zones/crypt.toml", format!("[[dungeon]]\n{more}"));
        assert_says(folder.load(settings, &[]), &["crypt.toml:1", said]);
    }
}
