//! Packs. An input is a file, or else a table and the blobs, which are compressed and hashed here.

#![no_main]

use libfuzzer_sys::fuzz_target;
use serde_json::{Value, json};
use throng_content::{Code, World, pack};
use throng_fuzz::{WORLD, check_problem, join, read, root, scratch, sow, split, write_scratch};
use throng_space::Terrain;
use throng_wire::content::Hash;

const MAGIC: &[u8] = b"THRNPACK";
const FORMAT: u32 = 1;
const HEADER_BYTES: usize = 40;

fuzz_target!(init: sow(seeds), |input: &[u8]| run(input));

fn run(input: &[u8]) {
    let file = if input.starts_with(MAGIC) { input.to_vec() } else { seal(input) };
    let path = write_scratch("world.pack", &file);
    match World::load(&path, &[]).and_then(|world| pack::verify(&world, &path).map(|()| world)) {
        Ok(world) => check(&world),
        Err(problem) => check_problem(&problem),
    }
}

/// What was opened can be handed on, as a cluster and a recording do.
fn check(world: &World) {
    let text = world.code.to_text();
    assert!(Code::from_text(&text).unwrap().to_text() == text);
    if let Ok(bytes) = world.terrain_bytes() {
        assert!(Terrain::from_bytes(&bytes).unwrap().to_bytes() == bytes);
    }
    for blob in world.code.content.blobs() {
        if let Some(bytes) = world.pipeline.shelf.blob(blob.hash) {
            assert_eq!(Hash::of(&bytes), blob.hash);
        }
    }
}

/// The first two blobs are the code and the terrain. A place that the table gives is left as it is.
fn seal(input: &[u8]) -> Vec<u8> {
    let (parts, mut body) = (split(input), Vec::new());
    let mut table = serde_json::from_slice::<Value>(parts[0]).ok();
    table = table.filter(|it| it["blobs"].is_object());
    for (index, blob) in parts[1..].iter().enumerate() {
        let (hash, start) = (Hash::of(blob).to_string(), HEADER_BYTES + body.len());
        body.extend(lz4_flex::compress(blob));
        let Some(table) = &mut table else { continue };
        if table["blobs"].get(&hash).is_none() {
            let end = HEADER_BYTES + body.len();
            table["blobs"][&hash] = json!([{ "start": start, "end": end }, blob.len()]);
        }
        if let Some(key) = ["code", "terrain"].get(index) {
            table[*key] = json!(hash);
        }
    }
    let table = table.map_or(parts[0].to_vec(), |it| it.to_string().into_bytes());
    let table = lz4_flex::compress_prepend_size(&table);
    let mut file = MAGIC.to_vec();
    file.extend(FORMAT.to_le_bytes());
    file.extend(((HEADER_BYTES + body.len()) as u64).to_le_bytes());
    file.extend((table.len() as u32).to_le_bytes());
    file.extend(Hash::of(&table).0);
    [file, body, table].concat()
}

/// The table, and the blobs in the order in which they lie.
fn unseal(file: &[u8]) -> (Value, Vec<Vec<u8>>) {
    let start = u64::from_le_bytes(file[12..20].try_into().unwrap()) as usize;
    let table = lz4_flex::decompress_size_prepended(&file[start..]).unwrap();
    let table: Value = serde_json::from_slice(&table).unwrap();
    let number = |it: &Value| it.as_u64().unwrap() as usize;
    let places = table["blobs"].as_object().unwrap().values();
    let mut places: Vec<_> =
        places.map(|it| [&it[0]["start"], &it[0]["end"], &it[1]].map(number)).collect();
    places.sort();
    let unpack =
        |[start, end, length]: [usize; 3]| lz4_flex::decompress(&file[start..end], length).unwrap();
    let blobs = places.into_iter().map(unpack).collect();
    (table, blobs)
}

fn seeds() -> Vec<Vec<u8>> {
    let zone = b"[[model]]\nfile = \"models/crate.glb\"\nat = [8, 8]\n";
    write_scratch("land/world.toml", b"[terrain]\nendless = true\n");
    write_scratch("land/zones/yard/crate.toml", zone);
    write_scratch("land/models/crate.glb", &read("examples/homestead/models/crate.glb"));
    let land = World::load(&scratch().join("land"), &[]).unwrap();
    let starter = World::load(&root().join("examples/starter"), &[]).unwrap();

    let (mut seeds, path) = (Vec::new(), scratch().join("seed.pack"));
    for world in [&*WORLD, &land, &starter] {
        pack::write(world, std::iter::empty(), &path).unwrap();
        let file = read(&path);
        let (mut table, blobs) = unseal(&file);
        let joined =
            |table: &Value| join(&[vec![table.to_string().into_bytes()], blobs.clone()].concat());
        let with_places = joined(&table);
        table["blobs"] = json!({});
        let without = joined(&table);
        let sealed = write_scratch("world.pack", &seal(&without));
        assert!(World::load(&sealed, &[]).is_ok(), "`seal` no longer makes what `pack` does");
        seeds.extend([file, with_places, without]);
    }
    seeds
}
