//! What a release has stored or said, in `tests/released`, must work in every later one. No sample is ever changed.

mod making;

use std::{
    collections::BTreeSet,
    fs,
    net::TcpStream,
    path::{Path, PathBuf},
};

use serde_json::{Value as Json, json};
use throng_client::{Transport, log_in};
use throng_wire::{
    content::Hash,
    control::ServerControl,
    saved::{Record, Table},
    stream::Channel,
};
use tungstenite::{Message, WebSocket};

use crate::{
    made::{Kept, Made, PASSWORD},
    served::{Served, ask, run, until},
};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released");
const RECALLED: &str = "42 0.75 true glad Grüße 🌳 3 3+1 5 7 1 -5 2 9 Ada 77 true false true";
/// Only a cluster keeps the Studio's edits in its store. One server writes them into the world's folder.
const UNSAMPLED: [Table; 1] = [Table::Files];

fn releases() -> Vec<PathBuf> {
    let all: Vec<_> = fs::read_dir(SAMPLES).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(!all.is_empty());
    all
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

/// With no store yet.
fn world_of(release: &Path) -> Kept {
    let world = Made(tempfile::tempdir().unwrap());
    copy(&release.join("world"), world.0.path());
    Kept { world, postgres: None }
}

fn text(path: PathBuf) -> String {
    path.into_os_string().into_string().unwrap()
}

/// What lies around an avatar, and what waits for it, loads after it.
#[track_caller]
fn assert_comes_to(expected: Json, mut look: impl FnMut() -> Json) {
    let mut seen = Json::Null;
    for _ in 0..100 {
        std::thread::sleep(std::time::Duration::from_millis(200));
        seen = look();
        if seen == expected {
            break;
        }
    }
    assert_eq!(seen, expected);
}

/// The same order each time, which a store grants only once.
fn grant(server: &Served, admin: &str) -> (u16, Json) {
    let order = json!({ "key": "order 1", "items": { "stick": 4 }, "text": "A gift" });
    server.api("POST accounts/Ada/grants", admin, order)
}

fn assert_ada_recalls(server: &Served) {
    let mut clients =
        [server.log_in(&log_in(&server.url, "Ada", PASSWORD).unwrap(), Transport::Quic)];
    let expected = json!({
        "recalled": RECALLED,
        "friend": "Cyd",
        "guild": ["Keepers", "Ada"],
        "mail": ["Cyd", "Hello"],
        "gift": ["A gift", "stick", 4],
        "quest": ["stack", 2],
    });
    assert_comes_to(expected, || {
        let recalled = ask(&mut clients, "Recall", &[]);
        let [company, mail, journal] = ["company", "mail", "journal"]
            .map(|name| clients[0].view(name).cloned().unwrap_or_default());
        let (guild, stack) = (&company["guild"], &mail[1]["stacks"][0]);
        let objective = &journal["quests"][0]["objectives"][0];
        json!({
            "recalled": recalled,
            "friend": company["friends"][0]["name"],
            "guild": [guild["name"], guild["members"][0]["name"]],
            "mail": [mail[0]["from"]["name"], mail[0]["text"]],
            "gift": [mail[1]["text"], stack["item"], stack["count"]],
            "quest": [objective["step"], objective["done"]],
        })
    });
}

fn assert_recalls(server: &Served) {
    assert_ada_recalls(server);
    let cyd = log_in(&server.url, "Cyd", PASSWORD).unwrap();
    let mut clients = [server.log_in(&cyd, Transport::Quic)];
    assert_comes_to(json!("note: Come back"), || ask(&mut clients, "Read", &[]).into());
    assert_eq!(grant(server, &cyd), (200, json!({ "granted": false })));
    assert_eq!(server.studio("changes", json!({}))["changes"][0]["what"], "announced: Welcome");
}

fn greet(server: &Served, said: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let (url, stream) =
        (format!("ws://{}/play", server.address), TcpStream::connect(server.address).unwrap());
    let (mut socket, _): (WebSocket<_>, _) = tungstenite::client(url, stream).unwrap();
    said.iter().for_each(|message| socket.send(Message::binary(message.clone())).unwrap());
    let mut heard: Vec<Vec<u8>> = Vec::new();
    while heard.last().is_none_or(|it| it[0] != Channel::Packet as u8) {
        heard.push(socket.read().unwrap().into_data().into());
    }
    heard
}

fn is_a_welcome(heard: &[Vec<u8>]) -> bool {
    let controls = heard.iter().filter_map(|it| it.strip_prefix(&[Channel::Control as u8]));
    let all: Vec<_> = controls.map(|it| ServerControl::decode(it).unwrap().unwrap()).collect();
    all.iter().any(|it| matches!(it, ServerControl::World(_)))
        && all.iter().any(|it| matches!(it, ServerControl::Welcome(_)))
}

#[test]
fn a_released_world_database_telemetry_and_pack_open_whole() {
    for release in releases() {
        let kept = world_of(&release);
        let (data, picture) =
            (kept.world.0.path().join(".throng"), kept.world.0.path().join("heat.png"));
        copy(&release.join("data"), &data);
        assert_eq!(kept.run(&["items", "audit", "--json"]).json()["held"], 12);
        assert_eq!(
            kept.run(&["heatmap", "--event", "kept", "--out", &text(picture), "--json"]).json()["events"],
            1
        );
        assert_recalls(&kept.serve("127.0.0.1:0"));
        let pack = text(release.join("world.pack"));
        assert_recalls(&Served::world(&pack, "127.0.0.1:0", &["--data", &text(data)]));
    }
}

#[test]
fn a_released_backup_restores_into_each_store() {
    for (release, postgres) in releases().iter().flat_map(|it| [(it, false), (it, true)]) {
        let postgres = postgres.then(|| throng_store::scratch::ScratchPostgres::start(None));
        let kept = Kept { postgres, ..world_of(release) };
        kept.run(&["restore", "--json", &text(release.join("world.backup"))]).json();
        assert_recalls(&kept.serve("127.0.0.1:0"));
    }
}

/// An older release need not have the tables that came after it.
#[test]
fn the_newest_database_and_backup_have_a_row_in_every_lasting_table() {
    let number = |it: &PathBuf| it.file_name().unwrap().to_str().unwrap().parse::<u32>().unwrap();
    let release = releases().into_iter().max_by_key(number).unwrap();
    let (copied, restored) = (world_of(&release), world_of(&release));
    copy(&release.join("data"), &copied.world.0.path().join(".throng"));
    restored.run(&["restore", "--json", &text(release.join("world.backup"))]).json();
    for kept in [copied, restored] {
        let mut empty: BTreeSet<Table> =
            Table::ALL.iter().copied().filter(|it| !Table::FLEETING.contains(it)).collect();
        let mut store = kept.address().open().unwrap();
        let mut visit = |table: Table, _: Record| {
            empty.remove(&table);
            Ok(())
        };
        store.scan(Table::ALL, &mut visit).unwrap();
        assert_eq!(empty, BTreeSet::from(UNSAMPLED));
    }
}

#[test]
fn a_released_clients_handshake_is_answered_and_a_released_servers_answer_is_understood() {
    for release in releases() {
        let transcript = fs::read_to_string(release.join("handshake.txt")).unwrap();
        let [said, heard] = ["> ", "< "].map(|mark| -> Vec<_> {
            transcript
                .lines()
                .filter_map(|it| Some(hex::decode(it.strip_prefix(mark)?).unwrap()))
                .collect()
        });
        let kept = world_of(&release);
        assert!(is_a_welcome(&heard) && is_a_welcome(&greet(&kept.serve("127.0.0.1:0"), &said)));
    }
}

/// If it differs or cannot be run, sims have changed: raise `SIM_VERSION`.
#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_released_recording_runs_again_or_else_has_its_film() {
    for release in releases() {
        let replayed = run(&["replay", &text(release.join("world.replay")), "--json"]).json();
        assert!(
            replayed["ticks"].as_u64() > Some(40) && replayed["diverged_at"].is_null(),
            "{replayed}"
        );
    }
}

/// The same recording, as if from a release whose sims worked otherwise.
fn outdated(recording: &[u8]) -> Vec<u8> {
    let (start, head, rest) = (&recording[..12], &recording[12..41], &recording[41..]);
    let (packed, rest) =
        rest.split_at(u32::from_le_bytes(*head[9..].first_chunk().unwrap()) as usize);
    let mut header: Json =
        serde_json::from_slice(&lz4_flex::decompress_size_prepended(packed).unwrap()).unwrap();
    header["sim_version"] = 0.into();
    let (packed, hash) =
        (lz4_flex::compress_prepend_size(header.to_string().as_bytes()), |it: &[u8]| {
            Hash::of(it).short().to_le_bytes()
        });
    let head = [&head[..9], &(packed.len() as u32).to_le_bytes(), &hash(&packed)].concat();
    [start, &head, &hash(&head), &packed, rest].concat()
}

/// Each entity's pose and components in the first frame, and how many poses each later one has.
fn seen_in(film: &Json) -> (Vec<String>, Vec<usize>) {
    let (frames, list) =
        (film["frames"].as_array().unwrap(), |it: &Json| it.as_array().unwrap().clone());
    let describe = |came: Json| {
        let (poses, components) = (list(&frames[0]["poses"]), list(&frames[0]["components"]));
        let pose = poses.chunks(6).find(|it| it[0] == came["slot"]).map(|it| it[1..].to_vec());
        let own = components
            .iter()
            .filter(|it| it[0] == came["slot"])
            .map(|it| format!("{} {}", it[1], it[2]));
        format!("{} {pose:?} {:?}", came["id"], own.collect::<BTreeSet<_>>())
    };
    let mut first: Vec<_> = list(&frames[0]["came"]).into_iter().map(describe).collect();
    first.sort();
    first.push(frames[0]["world"]["info"]["name"].to_string());
    (first, frames[1..].iter().map(|it| list(&it["poses"]).len()).collect())
}

#[test]
fn a_recording_that_cannot_be_run_again_shows_the_same_film_from_any_tick() {
    let made = Made::from("starter");
    let file = |name: &str| format!("{}/.throng/recordings/{name}.replay", made.path());
    let (data, own) = (format!("{}/.throng", made.path()), file("own"));
    let flags = ["--data", &data, "--record", &own, "--snapshot-every-s", "1", "--bots", "3"];
    let mut server = Served::world(made.path(), "127.0.0.1:0", &flags);
    until(&mut [], |_, _| server.metric("throng_clients") == 3.0);
    let joined = server.metric("throng_ticks_total");
    until(&mut [], |_, _| server.metric("throng_ticks_total") > joined + 60.0);
    assert!(server.interrupt().success());
    fs::write(file("old"), outdated(&fs::read(&own).unwrap())).unwrap();

    let [ran, read] = ["own", "old"].map(|name| run(&["replay", &file(name), "--json"]).json());
    assert_eq!(
        json!([ran["ran_again"], read["ran_again"], read["ticks"]]),
        json!([true, false, ran["ticks"]])
    );
    let server = Served::world(made.path(), "127.0.0.1:0", &["--data", &data]);
    let opened = server.studio("recordings/open", json!({ "node": 0, "name": "old.replay" }));
    for back in [45, 31, 12] {
        let from = opened["last_tick"].as_u64().unwrap() - back;
        let [own, old] = ["own.replay", "old.replay"].map(|name| {
            seen_in(&server.studio(
                "recordings/film",
                json!({ "node": 0, "name": name, "from": from, "ticks": 30 }),
            ))
        });
        assert!(own.0.len() > 3 && own.1.iter().sum::<usize>() > 0, "{own:?}");
        assert_eq!(own, old);
    }
}
