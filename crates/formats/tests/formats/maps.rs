//! Tiled maps. Their cells are 2 pixels a side.

use std::io::Write;

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, write};
use serde_json::json;
use throng_formats::{Error, Image, Layout, Map};

use crate::folder::{damaged, reader};

/// Tile 1 is plain, 2 is solid, and the left half of 3 blocks.
const TILESET: &str = r#"<tileset name="set" tilewidth="2" tileheight="2">
 <image source="../art/set.png"/>
 <tile id="1"><properties><property name="Collides" type="bool" value="true"/></properties></tile>
 <tile id="2"><objectgroup><object width="1" height="2"/></objectgroup></tile>
</tileset>"#;
const TEMPLATE: &str = r#"<template><tileset firstgid="5" source="set.tsx"/>
 <object name="chest" type="Chest" gid="5" width="2" height="2"><properties>
  <property name="coins" type="int" value="1"/><property name="note">a &amp; b</property>
 </properties></object></template>"#;

/// Tile 1's pixels have the reds 1, 2 above 3, 4. The others are blue.
fn sheet() -> Vec<u8> {
    let pixel = |red| if red == 0 { [0, 0, 255, 255] } else { [red, 0, 0, 255] };
    let rgba = [1, 2, 0, 0, 0, 0, 3, 4, 0, 0, 0, 0].map(pixel).concat();
    Image { width: 6, height: 2, rgba }.to_png()
}

fn tmx(body: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="3" height="2" tilewidth="2" tileheight="2" infinite="0">
<tileset firstgid="1" source="set.tsx"/>
{body}</map>"#
    )
}

fn layer(attributes: &str, csv: &str) -> String {
    format!(r#"<layer width="3" height="2" {attributes}><data encoding="csv">{csv}</data></layer>"#)
}

fn lay_out(map: impl AsRef<[u8]>) -> Result<Layout, Error> {
    let sheet = sheet();
    let files = [
        ("maps/a.tmx", map.as_ref()),
        ("maps/set.tsx", TILESET.as_bytes()),
        ("maps/chest.tx", TEMPLATE.as_bytes()),
        ("art/set.png", &sheet),
    ];
    Map::read("maps/a.tmx", &mut reader(&files[..3]))?.lay_out(&mut reader(&files))
}

fn boxes(layout: &Layout) -> Vec<[f64; 4]> {
    let all = layout.walls.iter().map(|it| [it.centre[0], it.centre[1], it.size[0], it.size[1]]);
    all.map(|it| it.map(|part| (part * 1e3).round() / 1e3)).collect()
}

fn first_cell(layout: &Layout) -> [u8; 4] {
    [0, 1, 6, 7].map(|pixel| layout.floor.rgba[pixel * 4])
}

#[test]
fn every_way_of_writing_a_layer_gives_the_same_layout() {
    let numbers = [1u32, 0, 2, 3, 1, 2];
    let plain = lay_out(tmx(&layer("", "1,0,2,\n3,1,2"))).unwrap();
    let bytes = numbers.map(u32::to_le_bytes).concat();
    let mut zlib = write::ZlibEncoder::new(Vec::new(), Compression::fast());
    let mut gzip = write::GzEncoder::new(Vec::new(), Compression::fast());
    zlib.write_all(&bytes).and(gzip.write_all(&bytes)).unwrap();
    let tmj = |layer| {
        json!({
            "orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 2, "tileheight": 2,
            "tilesets": [{ "firstgid": 1, "source": "set.tsx" }],
            "layers": [{ "type": "group", "layers": [layer] }],
        })
        .to_string()
    };
    let with = |data: &str| tmx(&format!(r#"<layer width="3" height="2">{data}</data></layer>"#));
    let chunk = r#"<chunk x="-9" y="-4" width="3" height="3">0,0,0,1,0,2,3,1,2</chunk>"#;
    let mut maps = vec![
        with(&format!("<data>{}", numbers.map(|it| format!(r#"<tile gid="{it}"/>"#)).concat())),
        tmx(&layer("", chunk)).replace(r#"infinite="0""#, r#"infinite="1""#),
        tmj(json!({ "type": "tilelayer", "width": 3, "height": 2, "data": numbers })),
    ];
    for (name, bytes) in
        [("", bytes), ("zlib", zlib.finish().unwrap()), ("gzip", gzip.finish().unwrap())]
    {
        let data = STANDARD.encode(bytes);
        maps.push(with(&format!("<data encoding='base64' compression='{name}'>\n {data}\n")));
        maps.push(tmj(json!({ "type": "tilelayer", "width": 3, "height": 2, "compression": name, "data": data })));
    }
    for map in maps {
        assert_eq!(lay_out(&map).unwrap(), plain, "{map}");
        assert_eq!(lay_out(format!("\u{feff}{}", map.replace('\n', "\r\n"))).unwrap(), plain);
    }
}

#[test]
fn tiles_are_drawn_with_their_flips_and_opacity() {
    for (flips, reds) in [
        (0u32, [1, 2, 3, 4]),
        (8, [2, 1, 4, 3]),
        (4, [3, 4, 1, 2]),
        (2, [1, 3, 2, 4]),
        (8 | 2, [3, 1, 4, 2]),
    ] {
        let map = tmx(&layer("", &format!("{},0,0,0,0,0", flips << 28 | 1)));
        assert_eq!(first_cell(&lay_out(map).unwrap()), reds);
    }
    let blue = |attributes| layer(attributes, "2,0,0,0,0,0");
    let veil = format!(r#"<group opacity="0.5">{}</group>"#, blue(r#"opacity="0.4""#));
    let map = tmx(&[layer("", "1,0,0,0,0,0"), veil, blue(r#"visible="0""#)].concat());
    assert_eq!(lay_out(map).unwrap().floor.rgba[..4], [1, 0, 51, 255]);
}

#[test]
fn walls_come_from_layers_and_tiles_and_are_merged() {
    let named = lay_out(tmx(&layer(r#"name="Collisions" visible="0""#, "1,1,0,1,1,0"))).unwrap();
    assert_eq!(boxes(&named), [[1.0, 1.0, 2.0, 2.0]]);
    let mirrored = 8u32 << 28 | 3;
    let tiles = lay_out(tmx(&layer("", &format!("{mirrored},1,2,{mirrored},1,2")))).unwrap();
    assert_eq!(boxes(&tiles), [[0.75, 1.0, 0.5, 2.0], [2.5, 1.0, 1.0, 2.0]]);
    assert_eq!(tiles.walls[1].colour, "#0000ff");
}

#[test]
fn objects_of_the_class_wall_keep_their_shape_and_turn() {
    let objects = r#"<objectgroup offsetx="2">
        <object class="Wall" width="4" height="2" rotation="30"/>
        <object type="wall" y="2" width="2" height="2"><ellipse/></object>
        <object type="wall" y="4"><polyline points="0,0 4,0"/></object></objectgroup>"#;
    let layout = lay_out(tmx(objects)).unwrap();
    assert_eq!(
        boxes(&layout),
        [[2.0, 2.0, 2.0, 0.2], [1.616, 0.933, 2.0, 1.0], [1.5, 1.5, 1.0, 1.0]]
    );
    assert!((layout.walls[1].radians.to_degrees() - 30.0).abs() < 1e-9);
    assert!(layout.walls[2].is_round && layout.things.is_empty());
}

#[test]
fn an_object_takes_from_its_template_what_it_does_not_say() {
    let objects = r#"<objectgroup><object id="7" template="chest.tx" x="0" y="2"><properties>
        <property name="coins" type="int" value="5"/></properties></object></objectgroup>"#;
    let layout = lay_out(tmx(objects)).unwrap();
    let chest = &layout.things[0];
    assert_eq!(
        (chest.id, &*chest.name, &*chest.class, chest.at),
        (7, "chest", "Chest", [0.5, 0.5])
    );
    assert_eq!(chest.properties, [("coins".into(), json!(5)), ("note".into(), json!("a & b"))]);
    assert_eq!(first_cell(&layout), [1, 2, 3, 4]);
}

#[test]
fn a_large_floor_is_shrunk_and_says_so() {
    let layout = lay_out(tmx("").replace(r#"width="3""#, r#"width="4096""#)).unwrap();
    assert_eq!(layout.notes, ["the floor is shrunk to 4096 by 2 pixels"]);
}

#[test]
fn what_is_wrong_with_a_map_is_named() {
    let full = tmx(&layer(r#"name="Ground""#, "1,1,1,1,1,1"));
    let picture = |source| tmx(&format!(r#"<imagelayer><image source="{source}"/></imagelayer>"#));
    for (map, message) in [
        (full.replace("orthogonal", "isometric"), "a.tmx: this map is isometric"),
        (full.replace("set.tsx", "gone.tsx"), "a.tmx: there is no `maps/gone.tsx`"),
        (full.replace("set.tsx", "../../set.tsx"), "leaves the world's folder"),
        (full.replace("set.tsx", "a.tmx"), "not a Tiled tileset"),
        (picture("gone.png"), "a.tmx: there is no `maps/gone.png`"),
        (picture("C:/art/a.png"), "an absolute path"),
        (tmx("<objectgroup><object template='../../a.tx'/></objectgroup>"), "leaves the world's"),
        (tmx("<objectgroup><object x='NaN'/></objectgroup>"), "a.tmx:3: x is \"NaN\""),
        (full.replace("1,1,1,1,1,1", "1,1"), "layer `Ground` does not hold the 3 by 2 cells"),
        (full.replace(r#"firstgid="1""#, r#"firstgid="2""#), "tile 1, which is in no tileset"),
        (full.replace(r#""csv">1,1,1,1,1,1"#, "'base64' compression='zstd'>AAAA"), "with zstd"),
        (full.replace(r#"width="3""#, r#"width="999999999""#), "more than 16777216 cells"),
        (tmx("").replace(r#"width="3""#, r#"width="5000""#), "5000 by 2 cells"),
        (tmx(&"<group>".repeat(10_000)), "nested more than 64 deep"),
        (tmx("<layer>"), "a.tmx:3: this is not valid XML"),
    ] {
        let error = lay_out(&map).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_damaged_map_is_refused_or_sound() {
    let object = r#"<objectgroup><object gid="3" x="1e01" rotation="10"/></objectgroup>"#;
    let map = tmx(&(layer("", "1,2,3,1,2,3") + object));
    for layout in damaged(map.as_bytes()).flat_map(lay_out) {
        assert!(boxes(&layout).as_flattened().iter().all(|part| part.is_finite()));
    }
}
