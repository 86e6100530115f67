//! What a release has stored or said, in `tests/released`, must work in every later one. No sample is ever changed.

use std::{
    fs,
    net::TcpStream,
    path::{Path, PathBuf},
};

use serde_json::{Value as Json, json};
use throng_client::{Transport, log_in};
use throng_wire::{
    content::Hash,
    control::{ClientControl, Hello, ServerControl},
    stream::Channel,
};
use tungstenite::{Message, WebSocket};

use crate::{
    made::{Kept, Made, PASSWORD},
    served::{Served, ask, run, until},
};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released");
const RECALLED: &str = "42 0.75 true glad Grüße 🌳 3 3+1 5 7 1 -5 2 9 Ada 77";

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

fn assert_recalls(server: &Served) {
    let mut clients =
        [server.log_in(&log_in(&server.url, "Ada", PASSWORD).unwrap(), Transport::Quic)];
    let mut answer = String::new();
    // What lies around the avatar loads after it.
    for _ in 0..100 {
        std::thread::sleep(std::time::Duration::from_millis(200));
        answer = ask(&mut clients, "Recall", &[]);
        if answer == RECALLED {
            break;
        }
    }
    assert_eq!(answer, RECALLED);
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
        assert_eq!(kept.run(&["items", "audit", "--json"]).json()["held"], 8);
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
        format!("{} {pose:?} {:?}", came["id"], own.collect::<std::collections::BTreeSet<_>>())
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

/// When a format changes, copy the newest folder's `world` into a new one, and run this.
#[test]
#[ignore = "it writes the samples that a release lacks"]
fn make_samples() {
    for release in releases().into_iter().filter(|it| !it.join("data").exists()) {
        let (kept, file) = (world_of(&release), |name| text(release.join(name)));
        let (data, login) = (kept.world.0.path().join(".throng"), kept.staff("Ada", "player"));
        let flags = ["--data", &text(data.clone()), "--record", &file("world.replay")];
        let mut server = Served::world(kept.world.path(), "127.0.0.1:0", &flags);
        let mut clients = [server.log_in(&login, Transport::Quic)];
        until(&mut clients, |[client], _| client.is_ready() && client.stats().confirmations > 40);
        assert_eq!(ask(&mut clients, "Keep", &[]), "ok");
        assert_recalls(&server);

        let hello = ClientControl::Hello(Hello { name: "Bo".into(), ..Hello::default() });
        let said = [Channel::Control.wrap(&hello.encode()), Channel::Packet.wrap(&[0; 4])];
        let heard = greet(&server, &said);
        let lines = said.iter().map(|it| ('>', it)).chain(heard.iter().map(|it| ('<', it)));
        let transcript: String =
            lines.map(|(mark, it)| format!("{mark} {}\n", hex::encode(it))).collect();
        fs::write(file("handshake.txt"), transcript).unwrap();
        assert!(server.interrupt().success());

        kept.run(&["backup", "--out", &file("world.backup"), "--json"]).json();
        run(&["pack", kept.world.path(), "--out", &file("world.pack"), "--json"]).json();
        copy(&data.join("telemetry"), &release.join("data/telemetry"));
        fs::copy(data.join("world.sqlite"), file("data/world.sqlite")).unwrap();
    }
}
