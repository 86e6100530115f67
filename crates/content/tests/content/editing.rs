use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};
use throng_content::{
    Land, Neighbours, Shape, World,
    editing::{Conflict, Forge, Stroke, add_template, templates, write_into_folder},
};
use throng_space::{Tile, tile::Pixel};

use crate::folder::Folder;

const ITEMS: &str = r#"# All that lies about.

# The first thing that anyone finds.
[item.Stick]
stack = 20 # a bundle
roles = ["handle"]

[item.stone]

[loot.ground]
entries = [
  { item = "stick", count = [1, 3] },
  # Rare.
  { item = "stone", chance = 0.1 },
]
"#;
const ENDLESS: &str = "[terrain]\nendless = true\ntile_m = 64\ntile_samples = 17";

fn edited(items: &str, edits: Value) -> Result<(String, Vec<Value>), Conflict> {
    let folder = Folder::new();
    folder.write("items/all.toml", items);
    let mut forge = Forge::open(&folder.load("", &[]).unwrap().pipeline).unwrap();
    for mut edit in edits.as_array().unwrap().iter().cloned() {
        let is_meant =
            |it: &Value| (&it["section"], &it["name"]) == (&edit["section"], &edit["name"]);
        let was = forge.entries().into_iter().find(is_meant).map(|it| it["written"].clone());
        edit.as_object_mut().unwrap().entry("was").or_insert(json!(was));
        forge.edit(&serde_json::from_value(edit).unwrap())?;
    }
    let text = String::from_utf8(forge.changed_files().remove("items/all.toml").unwrap()).unwrap();
    Ok((text, forge.check(&BTreeSet::new()).1))
}

#[test]
fn the_forge_changes_only_what_was_edited_and_keeps_comments_and_line_ends() {
    let entries = json!([{ "item": "stick", "count": [1, 4] }, { "item": "stone", "chance": 0.1 }, { "role": "handle" }]);
    let edits = json!([
        { "section": "item", "name": "stick", "written": { "stack": 30, "roles": ["handle"], "bulk": 0.5 } },
        { "section": "loot", "name": "ground", "written": { "entries": entries } },
        { "section": "recipe", "name": "stone", "written": { "needs": { "stick": 2 } } },
    ]);
    let wanted = ITEMS
        .replace("20 #", "30 #")
        .replace("[\"handle\"]\n", "[\"handle\"]\nbulk = 0.5\n")
        .replace("[1, 3]", "[1, 4]")
        .replace("0.1 },\n", "0.1 },\n  { role = \"handle\" },\n")
        + "\n[recipe.stone]\nneeds = { stick = 2 }\n";
    assert_eq!(edited(ITEMS, edits.clone()), Ok((wanted.clone(), Vec::new())));
    assert_eq!(
        edited(&ITEMS.replace('\n', "\r\n"), edits).unwrap().0,
        wanted.replace('\n', "\r\n")
    );
}

#[test]
fn a_comment_at_the_end_of_a_line_stays_with_its_item() {
    let file = |roles: &[&str]| {
        let line = |role: &&str| {
            format!(
                "  \"{role}\",{}\n",
                if *role == "new" { String::new() } else { format!(" # of {role}") }
            )
        };
        format!("[item.stick]\nroles = [ # all\n{}]\n", roles.iter().map(line).collect::<String>())
    };
    for roles in [&["a", "c"][..], &["b", "c"], &["a", "b"], &["a", "b", "c", "new"]] {
        let edits = json!([{ "section": "item", "name": "stick", "written": { "roles": roles } }]);
        assert_eq!(edited(&file(&["a", "b", "c"]), edits).unwrap().0, file(roles));
    }
}

#[test]
fn the_forge_names_the_entry_that_an_edit_breaks_and_refuses_one_that_is_out_of_date() {
    let (text, findings) =
        edited(ITEMS, json!([{ "section": "item", "name": "stick", "written": null }])).unwrap();
    assert!(text.starts_with("# All that lies about.\n\n[item.stone]"), "{text}");
    assert_eq!(
        [&findings[0]["entry"], &findings[0]["is_fatal"]],
        [&json!("loot.ground"), &json!(true)]
    );
    let stale =
        json!([{ "section": "item", "name": "stone", "was": { "stack": 2 }, "written": {} }]);
    assert_eq!(edited(ITEMS, stale), Err(Conflict::Changed("item.stone".into())));
    let astray =
        json!([{ "section": "item", "name": "new", "file": "items/../../x.toml", "written": {} }]);
    assert!(matches!(edited(ITEMS, astray), Err(Conflict::Wrong(_))));
}

fn wild(land: &Land, at: [i32; 2]) -> Tile {
    land.make(at, &Neighbours::default())
}

/// Gives what takes it back, and how many objects it left.
fn lay(world: &World, stroke: &Stroke) -> (Stroke, u32) {
    let applied = stroke.apply(&world.pipeline, |land, at| Ok(wild(land, at))).unwrap();
    write_into_folder(&world.pipeline, &applied.files).unwrap();
    (applied.undo, applied.conflicts)
}

fn tiles(folder: &Folder) -> [Tile; 4] {
    let land = folder.load(ENDLESS, &[]).unwrap().code.content.land.clone().unwrap();
    [[-1, -1], [0, -1], [-1, 0], [0, 0]]
        .map(|at| land.finish(at, &wild(&land, at)).unwrap_or_else(|| wild(&land, at)))
}

#[test]
fn two_editors_strokes_over_a_corner_of_four_tiles_both_count_leave_no_seam_and_can_be_undone() {
    let folder = Folder::new();
    folder.write("land/land.toml", "[object.oak]\nkind = 1\nprefab = 'Oak'");
    let (world, before) = (folder.load(ENDLESS, &[]).unwrap(), tiles(&folder));
    let around = || (-2..=2).flat_map(|x| (-2..=2).map(move |z| [x, z]));
    let stroke = Stroke {
        heights: around().flat_map(|[x, z]| [x, z, 64]).collect(),
        blends: around().flat_map(|[x, z]| [x, z, -200, 0, 200, 0]).collect(),
        objects: vec![0, 0, 40, 0, Pixel::upright(1, 0.0).0.into()],
        ..Stroke::default()
    };
    let [(first, 0), (second, 1)] = [(); 2].map(|()| lay(&world, &stroke)) else {
        panic!("one object has one place")
    };

    let after = tiles(&folder);
    let corners = [288, 272, 16, 0];
    assert_eq!(
        [0, 1, 2, 3].map(|it| after[it].heights[corners[it]]),
        [before[3].heights[0] + 128; 4]
    );
    assert_eq!([0, 1, 2, 3].map(|it| after[it].blends[corners[it]][2]), [255; 4]);
    assert!((0..17).all(|row| after[2].heights[row * 17 + 16] == after[3].heights[row * 17]));
    assert!(
        after[3].objects[40].kind() == 1
            && folder.0.path().join("land/tiles/-1_0/height.png").is_file()
    );

    [second, first].iter().for_each(|undo| drop(lay(&world, undo)));
    assert_eq!(tiles(&folder), before);
}

#[test]
fn a_stroke_leaves_a_templates_edges_as_they_are() {
    let folder = Folder::new();
    let world = folder.load(ENDLESS, &[]).unwrap();
    let land = world.code.content.land.as_ref().unwrap();
    let (name, files) = add_template(&world.pipeline, land, Shape::Flat).unwrap();
    write_into_folder(&world.pipeline, &files).unwrap();
    let heights = (-1..20).flat_map(|x| [x, 5, 64]).collect();
    lay(&world, &Stroke { template: Some(name.clone()), heights, ..Stroke::default() });
    let row = &templates(&world.pipeline, land).unwrap()[&name].1.heights[5 * 17..6 * 17];
    assert_eq!(row, [&[0], &[64; 15][..], &[0]].concat());
    assert!(
        fs::read_to_string(folder.0.path().join("land/templates/flat_1/tile.toml"))
            .unwrap()
            .contains("flat")
    );
}
