//! Real nodes, on a real NATS and a real PostgreSQL.

use std::{ffi::OsString, fs, ops::ControlFlow};

use serde_json::Value as Json;
use throng_client::{Client, Status, Value};
use throng_lab::{
    bots::{self, Behaviour, Plan, Progress},
    processes::LocalNats,
};
use throng_store::scratch::ScratchPostgres;

use crate::{
    certificates::issue,
    made::Made,
    served::{FIELD, Finished, Served, TRANSPORTS, move_and_be_seen, run, throng, until},
};

fn after(failure: &str) -> Json {
    let world = Made::from("homestead");
    let report = run(&[
        "bench",
        "failover",
        world.path(),
        "--set",
        "bots.behaviour=trade",
        "--failure",
        failure,
        "--bots",
        "30",
        "--json",
    ])
    .json();
    let counts =
        ["playing_at_end", "avatars_changed", "discrepancies"].map(|name| report[name].as_u64());
    assert!(
        counts == [30, 0, 0].map(Some) && report["transactions_after"] != 0,
        "{failure}: {report}"
    );
    report
}

#[test]
fn no_bot_is_disconnected_and_no_item_is_lost_whatever_befalls_the_sims_the_bus_or_the_store() {
    for (failure, sims_left) in [
        ("kill-steward", 1),
        ("freeze-steward", 2),
        ("restart-nats", 2),
        ("restart-postgres", 2),
        ("replace-sims", 2),
    ] {
        let report = after(failure);
        assert!(
            report["disconnects"] == 0 && report["sims_at_end"] == sims_left,
            "{failure}: {report}"
        );
    }
}

#[test]
fn the_bots_of_a_gateway_that_is_killed_go_on_at_another() {
    assert_eq!(after("kill-gateway")["disconnects"], 30);
}

fn gems(client: &Client) -> Option<Value> {
    client.entity(client.avatar()?)?.get("Purse", "gems").cloned()
}

#[test]
fn a_save_on_one_node_reaches_all_a_joining_node_adopts_it_and_one_of_another_world_is_told_why_not()
 {
    let (nats, postgres) = (LocalNats::start(&[], false).unwrap(), ScratchPostgres::start(None));
    let (flags, folders) = (
        ["--cluster", &nats.url(), "--store", &postgres.url()],
        [(); 2].map(|()| Made::from("starter")),
    );
    let mut first = Served::world(folders[0].path(), "127.0.0.1:0", &flags);
    let other_nats = LocalNats::start(&[], false).unwrap();
    let astray = run(&[
        "run",
        folders[1].path(),
        "--listen",
        "127.0.0.1:0",
        "--store",
        flags[3],
        "--cluster",
        &other_nats.url(),
    ]);
    assert!(
        astray.status == Some(1) && astray.stderr.contains("the same --cluster"),
        "{}",
        astray.stderr
    );

    let mut clients = [first.join(TRANSPORTS[0])];
    let (script, avatar) = (folders[0].read("scripts/main.luau"), clients[0].avatar());
    let with_gems = |count: u8| {
        script.replacen("{ coins =", &format!("{{ gems = field.int(0, 9, {count}), coins ="), 1)
    };
    folders[0].write("scripts/main.luau", with_gems(4));
    until(&mut clients, |[client], _| gems(client) == Some(4.into()));

    let other = run(&[&["run", FIELD, "--listen", "127.0.0.1:0"], &flags[..]].concat());
    assert!(
        other.status == Some(1) && other.stderr.contains("the terrain's hash is"),
        "{}",
        other.stderr
    );
    let lone =
        run(&["run", folders[1].path(), "--listen", "127.0.0.1:0", "--store", &postgres.url()]);
    assert!(lone.stderr.contains("another server is using"), "{}", lone.stderr);

    let second = Served::world(folders[1].path(), "127.0.0.1:0", &flags);
    let ([old], new) = (clients, second.join(TRANSPORTS[1]));
    let mut clients = [old, new];
    until(&mut clients, |[_, new], _| gems(new) == Some(4.into()));
    folders[1].write("scripts/main.luau", format!("{script}\nlocal = 1"));
    until(&mut clients, |all, _| all.iter().all(|it| it.fault().is_some() && gems(it).is_some()));
    folders[1].write("scripts/main.luau", with_gems(4));
    until(&mut clients, |all, _| all.iter().all(|it| it.fault().is_none()));
    let shown = run(&["status", &second.url]).stdout;
    assert!(
        shown.contains(&first.address.to_string())
            && shown.contains("steward")
            && shown.contains("A B"),
        "{shown}"
    );

    // Its client was never told of the second node when it connected.
    std::thread::scope(|scope| {
        let stopping = scope.spawn(|| assert!(first.interrupt().success()));
        until(&mut clients, |[old, _], _| {
            stopping.is_finished()
                && old.stats().disconnects == 1
                && *old.status() == Status::Playing
        });
    });
    assert_eq!((clients[0].avatar(), clients[1].stats().disconnects), (avatar, 0));
}

#[test]
fn nats_is_reached_over_tls_with_a_password_or_a_certificate_and_a_failure_names_no_secret() {
    let (folder, postgres) = (tempfile::tempdir().unwrap(), ScratchPostgres::start(None));
    let file = |name: &str| folder.path().join(name).to_str().unwrap().to_string();
    issue(folder.path(), "authority");
    fs::write(
        file("plain.pem"),
        fs::read_to_string(file("cert.pem")).unwrap().replace(['\u{feff}', '\r'], ""),
    )
    .unwrap();
    let (authority, chain, key) = (file("authority.pem"), file("cert.pem"), file("key.pem"));
    let secured = [
        "--tlsverify",
        "--tlscert",
        &file("plain.pem"),
        "--tlskey",
        &key,
        "--tlscacert",
        &authority,
        "--user",
        "me",
        "--pass",
        "hunter@2",
    ];
    let nats = LocalNats::start(&secured.map(OsString::from), false).unwrap();
    let (right, wrong) = (
        format!("tls://me:hunter%402@127.0.0.1:{}", nats.port),
        format!("tls://me:hunter3@127.0.0.1:{}", nats.port),
    );
    let (store, tls) = (
        postgres.url(),
        ["--cluster-ca", &authority, "--cluster-cert", &chain, "--cluster-key", &key],
    );

    for (url, more) in [(&wrong, &tls[..]), (&right, &tls[..2]), (&right, &tls[2..])] {
        let failed = run(&[
            &["run", FIELD, "--listen", "127.0.0.1:0", "--store", &store, "--cluster", url],
            more,
        ]
        .concat());
        assert!(
            failed.stderr.contains("cannot reach NATS") && !failed.stderr.contains("hunter"),
            "{}",
            failed.stderr
        );
    }
    let node = |role| {
        Served::field(
            &[&["--store", &store, "--cluster", &right, "--role", role], &tls[..]].concat(),
        )
    };
    let (_sim, gateway) = (node("sim"), node("gateway"));
    move_and_be_seen(&mut TRANSPORTS.map(|transport| gateway.join(transport)));
}

#[test]
fn one_flag_starts_a_whole_cluster_or_says_what_to_install() {
    let mut cluster = Served::field(&[
        "--nodes",
        "3",
        "--set",
        "world.side_m=300",
        "--set",
        "cluster.steer=true",
    ]);
    let status = || run(&["status", &cluster.url, "--json"]).json();
    let mut clients = [cluster.join(TRANSPORTS[0])];
    until(&mut clients, |_, _| {
        status()["sims"].as_array().unwrap().iter().filter(|it| it["sectors"] != 0).count() == 3
    });
    // They all come to the first node, and are steered on.
    let is_spread =
        || status()["nodes"].as_array().unwrap().iter().all(|node| node["clients"] != 0);
    let bots =
        bots::run(&Plan::new(&cluster.url, 40, Behaviour::Stand), |progress, _| match progress {
            Progress::Playing(time) if is_spread() || time.as_secs() > 60 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        });
    assert!(bots.is_ok_and(|it| it.seconds < 60.0 && it.disconnects == 0));
    assert!(cluster.interrupt().success());

    let missing =
        Finished::of(throng(&["run", FIELD, "--nodes", "3"]).env("NATS_SERVER", "no-such-program"));
    assert!(missing.stderr.contains("apt-get install nats-server"), "{}", missing.stderr);
}

#[test]
fn one_process_spreads_its_sims_over_threads() {
    let server = Served::field(&[
        "--sims",
        "2",
        "--set",
        "world.side_m=256",
        "--set",
        "cluster.sector_cells=1",
    ]);
    let bots = run(&["bots", &server.url, "--count", "40", "--seconds", "4", "--json"]).json();
    assert!(bots["disconnects"] == 0 && server.metric("throng_handoffs_total") > 0.0, "{bots}");
}

#[test]
fn a_nats_that_takes_only_small_messages_is_refused_with_the_setting_to_change() {
    let (folder, postgres) = (tempfile::tempdir().unwrap(), ScratchPostgres::start(None));
    let settings = folder.path().join("nats.conf");
    std::fs::write(&settings, "max_payload: 64KB\n").unwrap();
    let nats = LocalNats::start(&["--config".into(), settings.into()], false).unwrap();
    let (bus, store, data) = (nats.url(), postgres.url(), folder.path().to_str().unwrap());
    let failed = run(&[
        "run",
        FIELD,
        "--listen",
        "127.0.0.1:0",
        "--data",
        data,
        "--store",
        &store,
        "--cluster",
        &bus,
    ]);
    assert!(
        failed.status == Some(1) && failed.stderr.contains("`max_payload` is 65536"),
        "{}",
        failed.stderr
    );
}
