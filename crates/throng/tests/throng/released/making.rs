//! Writes a release's samples, by playing in its world.

use std::fs;

use serde_json::json;
use throng_client::{Transport, Value};
use throng_wire::{
    control::{ClientControl, Hello},
    stream::Channel,
};

use super::{assert_ada_recalls, assert_comes_to, copy, grant, greet, releases, text, world_of};
use crate::served::{Served, ask, run, until};

/// When a format changes, copy the newest folder's `world` into a new one, and run this.
#[test]
#[ignore = "it writes the samples that a release lacks"]
fn make_samples() {
    for release in releases().into_iter().filter(|it| !it.join("data").exists()) {
        let (kept, file) = (world_of(&release), |name| text(release.join(name)));
        let data = kept.world.0.path().join(".throng");
        let (ada, cyd) = (kept.staff("Ada", "player"), kept.staff("Cyd", "admin"));
        let flags = ["--data", &text(data.clone()), "--record", &file("world.replay")];
        let mut server = Served::world(kept.world.path(), "127.0.0.1:0", &flags);
        play(&server, &ada, &cyd);
        // Cyd stays away, or the note would be delivered.
        assert_ada_recalls(&server);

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

/// Leaves something in each table, given the logins of a player and of an admin.
fn play(server: &Served, player: &str, admin: &str) {
    let [mut ada, mut cyd] = [player, admin].map(|login| [server.log_in(login, Transport::Quic)]);
    until(&mut cyd, |[client], _| client.is_ready());
    let other = cyd[0].avatar().unwrap();
    until(&mut ada, |[client], _| {
        client.is_ready() && client.stats().confirmations > 40 && client.entity(other).is_some()
    });
    assert_eq!(ask(&mut ada, "Meet", &[("other", other.into())]), "ok");
    assert_eq!(ask(&mut cyd, "friends.add", &[("player", "Ada".into())]), "ok");
    assert_eq!(ask(&mut ada, "friends.add", &[("player", "Cyd".into())]), "ok");
    assert_eq!(ask(&mut ada, "guild.create", &[("name", "Keepers".into())]), "ok");
    let mail: [(&str, Value); 3] =
        [("player", "Ada".into()), ("text", "Hello".into()), ("stacks", Value::List(Vec::new()))];
    assert_eq!(ask(&mut cyd, "mail.send", &mail), "ok");
    assert_eq!(grant(server, admin), (200, json!({ "granted": true })));
    server.studio("announce", json!({ "text": "Welcome" }));

    drop(cyd);
    // It is refused until the world has heard that Cyd has left.
    assert_comes_to(json!("ok"), || ask(&mut ada, "Keep", &[]).into());
}
