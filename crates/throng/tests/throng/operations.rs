//! Looking after a saved world: stops, backups, a second server, and a store that goes away.

use std::{ops::ControlFlow, thread};

use throng_client::{Client, Controls, Event, Status};
use throng_lab::bots::{self, Plan, behaviours};
use throng_wire::saved::Table;

use crate::{
    made::Kept,
    served::{Served, TRANSPORTS, ask, run, until},
};

#[test]
fn a_clean_stop_saves_the_last_tick_and_a_second_server_is_refused() {
    for (kept, transport) in Kept::on_both("homestead").zip(TRANSPORTS) {
        kept.world.write(
            "scripts/count.luau",
            "local world = require('@throng')
            local Seen, Ticks = world.event('Seen', { n = world.field.int(0, 1e9) }), world.counter('Ticks')
            world.find('Survivor'):on(world.timer('Tick', { every_s = 0.05 }), function(self)
                Ticks:add(1)
                self:emit(Seen, { n = Ticks:value() + 1 })
            end)",
        );
        let mut server = kept.serve("127.0.0.1:0");
        let second = kept.run(&["run", "--listen", "127.0.0.1:0"]);
        assert!(
            second.status == Some(1) && second.stderr.contains("another server is using"),
            "{}",
            second.stderr
        );

        let (mut clients, mut seen) = ([server.join(transport)], None);
        let mut hear = |events: &[Event]| {
            let counts = events.iter().filter_map(|it| {
                if let Event::Emitted { fields, .. } = it { fields.read::<i64>("n") } else { None }
            });
            seen = seen.max(counts.max());
            seen.is_some()
        };
        until(&mut clients, |_, [events]| hear(events));
        assert!(server.interrupt().success());
        until(&mut clients, |[client], [events]| {
            hear(events) && *client.status() != Status::Playing
        });
        let saved = kept.address().open().unwrap().get(Table::Counters, "Ticks").unwrap();
        assert!(saved.map(|record| record.rank) >= seen);
    }
}

#[test]
fn a_backup_taken_under_load_restores_into_each_store_to_a_world_that_passes_the_audit() {
    let targets: Vec<_> = Kept::on_both("homestead").collect();
    for kept in Kept::on_both("homestead") {
        let (server, file) =
            (kept.serve("127.0.0.1:0"), format!("{}/monday.backup", kept.world.path()));
        let (plan, mut login) = (
            Plan::new(&server.url, 40, behaviours::fetch(&server.url, Some("trade")).unwrap()),
            String::new(),
        );
        thread::scope(|scope| {
            let backing_up = scope.spawn(|| {
                until(&mut [], |_, _| server.metric("throng_item_transactions_total") > 200.0);
                (0..3).for_each(|_| _ = kept.run(&["backup", "--out", &file, "--json"]).json());
            });
            let played = bots::run(&plan, |_, fleet| {
                login = fleet.clients().next().and_then(Client::login).unwrap_or_default().into();
                if backing_up.is_finished() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            assert_eq!(played.unwrap().first_fault, None);
        });
        assert!(
            kept.run(&["restore", &file, "--replace"]).stderr.contains("another server is using")
        );

        for target in &targets {
            target.run(&["restore", &file, "--replace", "--json"]).json();
            assert!(target.run(&["restore", &file]).stderr.contains("add --replace"));
            let audit = target.run(&["items", "audit", "--json"]).json();
            assert!(
                audit["discrepancies"] == 0 && audit["entries"].as_u64() > Some(100),
                "{audit}"
            );
            let server = target.serve("127.0.0.1:0");
            assert_eq!(
                server.log_in(&login, TRANSPORTS[0]).view("account").unwrap()["name"],
                "Bot 1"
            );
        }
    }
}

#[test]
fn the_world_plays_on_while_postgresql_is_down_and_saves_once_it_is_back() {
    let kept = Kept::on_both("homestead").last().unwrap();
    let (mut server, database) = (kept.serve("127.0.0.1:0"), kept.postgres.as_ref().unwrap());
    let mut clients = [server.join(TRANSPORTS[0])];
    until(&mut clients, |[it], _| it.view("bag").is_some_and(|bag| bag["entry"] != 0));
    let stack = clients[0].view("bag").unwrap()["stacks"][0]["id"].as_i64().unwrap();
    let one = [("stack", stack.into()), ("count", 1.into())];

    database.crash();
    clients[0].set_controls(Controls::sprinting(1.0));
    until(&mut clients, |_, _| server.metric("throng_sims_not_saving") == 1.0);
    assert!(ask(&mut clients, "items.drop", &one).contains("cannot save"));
    assert_eq!(
        server
            .api("POST login", "", serde_json::json!({ "name": "Ada", "password": "whatever" }))
            .0,
        503
    );

    thread::scope(|scope| {
        scope.spawn(|| database.resume());
        until(&mut clients, |_, _| server.metric("throng_sims_not_saving") == 0.0);
    });
    assert_eq!(
        (ask(&mut clients, "items.drop", &one), clients[0].stats().disconnects),
        ("ok".into(), 0)
    );
    assert!(server.interrupt().success());
    assert_eq!(kept.run(&["items", "audit", "--json"]).json()["entries"], 2);
}

#[test]
fn a_stop_gives_up_on_a_frozen_postgresql_and_says_that_not_all_was_saved() {
    let kept = Kept::on_both("starter").last().unwrap();
    let database = kept.postgres.as_ref().unwrap();
    let flags = ["--store", &database.url(), "--set", "world.max_instances=1"];
    let mut server = Served::world(kept.world.path(), "127.0.0.1:0", &flags);
    let _player = server.join(TRANSPORTS[0]);
    database.signal("-STOP");
    let status = server.interrupt();
    database.signal("-CONT");
    assert_eq!(status.code(), Some(1));
}

#[test]
fn a_change_that_would_lose_saved_values_stops_check_and_run_and_no_command_writes_over_other_files()
 {
    let kept = Kept::on_sqlite("starter");
    let main = format!("{}/scripts/main.luau", kept.world.path());
    assert!(kept.run(&["backup", "--out", &main]).stderr.contains("nothing is saved at"));
    assert!(kept.serve("127.0.0.1:0").interrupt().success());
    assert!(kept.run(&["backup", "--out", &main]).stderr.contains("is not a backup"));

    kept.world
        .write("scripts/main.luau", kept.world.read("scripts/main.luau").replace("coins", "gold"));
    let (checked, ran) = (kept.run(&["check"]), kept.run(&["run", "--listen", "127.0.0.1:0"]));
    assert!(
        [checked.stdout, ran.stderr]
            .iter()
            .all(|it| it.contains(r#"Purse:migrate(1, { rename = { coins = "gold" } })"#))
    );
    let wrong = run(&["items", "audit", "--store", "mysql://me:hunter2@localhost"]);
    assert!(wrong.stderr.contains("postgres://") && !wrong.stderr.contains("hunter2"));
}
