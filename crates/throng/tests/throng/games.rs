//! Making a game with the binary: `new`, `check`, `test`, `types`, hot reload and scripted bots.

use std::{fs, path::Path};

use throng_client::{Declared, Event, Value};

use crate::{
    made::Made,
    served::{Served, TRANSPORTS, run, until},
};

mod typed {
    include!("typed/world.rs");
}

const TYPED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/throng/typed");

#[track_caller]
fn assert_passes(made: &Made, flags: &[&str]) {
    let tested = run(&[&["test", made.path(), "--json"], flags].concat());
    let has_passed = tested.status == Some(0) && tested.json()["passed"].as_u64() > Some(0);
    assert!(has_passed, "{}", tested.stdout);
}

#[test]
fn every_example_can_be_made_and_passes_its_checks_and_tests_even_with_a_new_vm_on_each_tick() {
    for (example, only) in [("starter", "coin"), ("skirmish", "rifle"), ("homestead", "planks")] {
        let made = Made::from(example);
        assert_eq!(
            made.json("check"),
            (Some(0), serde_json::json!({ "ok": true, "problems": [] }))
        );
        assert_passes(&made, &[]);
        assert_passes(&made, &["--rebuild", "--only", only]);
    }
}

#[test]
fn homestead_passes_its_tests_with_every_entity_handed_off_on_every_tick() {
    assert_passes(&Made::from("homestead"), &["--handoff"]);
}

#[test]
fn the_other_examples_pass_their_tests_with_every_entity_handed_off_on_every_tick() {
    ["starter", "skirmish"].iter().for_each(|it| assert_passes(&Made::from(it), &["--handoff"]));
}

#[test]
fn check_finds_an_event_that_no_quest_waits_for() {
    let made = Made::from("starter");
    made.write("quests/hunt.toml", "title = 'Hunt'\n[step.fell]\non = 'felled'\nends = 'won'");
    made.write(
        "scripts/zz.luau",
        "return function(it, kind)
            it:progress('felled') -- it:progress('old')
            it:progress('fell' .. kind)
            it:progress('feled', 2)
        end",
    );
    let problems = made.json("check").1["problems"].take();
    let problem = problems[0].as_str().unwrap();
    assert!(problem.contains("zz.luau:4") && problem.contains("`felled`?"), "{problem}");
    assert!(problems[1].is_null(), "{problems}");
}

#[test]
fn a_new_world_is_under_forty_lines_and_is_never_written_over() {
    let made = Made::from("starter");
    assert!((made.read("scripts/main.luau") + &made.read("tests/coins.luau")).lines().count() < 40);
    assert!(
        made.read(".luaurc").contains("./types/throng")
            && made.read("types/throng/init.luau").contains("export type Entity")
    );
    made.write("scripts/main.luau", "-- mine");
    let again = run(&["new", made.path()]);
    assert_eq!((again.status, made.read("scripts/main.luau").as_str()), (Some(1), "-- mine"));
    assert!(
        run(&["new", made.path(), "--from", "nope"])
            .stderr
            .contains("field, homestead, skirmish, starter")
    );
}

#[test]
fn check_reports_every_problem_with_its_place() {
    let made = Made::from("starter");
    made.write("world.toml", "[world]\nside = 3\ntick_rate = 1\n");
    made.write("scripts/a.luau", "\nlocal = 1");
    made.write("bots/b.luau", "\n\nif x");
    let (status, report) = made.json("check");
    let problems: Vec<_> =
        report["problems"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    let places = ["world.toml:2:1", "world.toml:3:13", "scripts/a.luau:2", "bots/b.luau:3"];
    assert_eq!(
        (status, &report["ok"], problems.len()),
        (Some(1), &false.into(), 4),
        "{problems:?}"
    );
    assert!(
        problems.iter().zip(places).all(|(problem, place)| problem.contains(place)),
        "{problems:?}"
    );
}

#[test]
fn a_test_fails_on_a_wrong_value_or_a_failing_handler_and_the_rest_still_run() {
    let made = Made::from("starter");
    made.write("scripts/zz.luau", "local world = require('@throng')\nworld.find('Avatar'):on(world.message('Boom', {}), function() error('bang') end)");
    made.write(
        "tests/more.luau",
        "local test = require('@throng/test')
        test.case('wrong', function() test.equal({ n = 1 }, { n = 2 }) end)
        test.case('boom', function(stage) stage:send(stage:join('A').avatar, 'Boom'); stage:advance(1) end)",
    );
    let (status, report) = made.json("test");
    assert_eq!((status, &report["passed"], &report["failed"]), (Some(1), &1.into(), &2.into()));
    let problem = |index: usize| report["cases"][index]["problem"].as_str().unwrap();
    assert!(
        problem(1).starts_with("expected { n = 2 }, but got { n = 1 }")
            && problem(1).contains("tests/more.luau:2")
    );
    assert!(problem(2).starts_with("bang") && problem(2).contains("scripts/zz.luau:2"));
}

#[test]
fn a_script_saved_by_any_editor_reads_like_a_clean_one() {
    let made = Made::from("starter");
    let windows = format!("\u{feff}{}", made.read("scripts/main.luau").replace('\n', "\r\n"));
    fs::remove_dir_all(made.0.path().join("scripts")).unwrap();
    made.write(
        "Scripts/Main.LUAU",
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    ["Scripts/.#Main.luau", "Scripts/Main.luau~", "Scripts/notes.txt"]
        .iter()
        .for_each(|it| made.write(it, "not Luau"));
    assert_eq!(made.json("test").1["passed"], 1);
}

#[test]
fn a_saved_script_reaches_live_clients_on_either_transport_and_a_broken_one_is_shown_to_them() {
    let made = Made::from("starter");
    let server = Served::world(made.path(), "127.0.0.1:0", &[]);
    let mut clients = TRANSPORTS.map(|transport| server.join(transport));
    let (script, avatars) =
        (made.read("scripts/main.luau"), clients.each_ref().map(|it| it.avatar()));
    let gems = |client: &throng_client::Client| {
        client.entity(client.avatar()?)?.get("Purse", "gems").cloned()
    };

    made.write("scripts/main.luau", format!("{script}\nlocal = 1"));
    let place = format!("--> scripts/main.luau:{}", script.lines().count() + 2);
    until(&mut clients, |all, _| {
        all.iter().all(|it| it.fault().is_some_and(|fault| fault.contains(&place)))
    });
    // As editors do that save by renaming.
    made.write(
        "scripts/.new",
        script.replacen("{ coins =", "{ gems = field.int(0, 9, 4), coins =", 1),
    );
    fs::rename(made.0.path().join("scripts/.new"), made.0.path().join("scripts/main.luau"))
        .unwrap();
    until(&mut clients, |all, _| {
        all.iter().all(|it| gems(it) == Some(Value::Int(4)) && it.fault().is_none())
    });
    made.write("client/main.js", "export default () => {};");
    until(&mut clients, |_, events| events.iter().all(|events| events.contains(&Event::Reloaded)));

    assert_eq!(
        clients.each_ref().map(|it| (it.avatar(), it.stats().disconnects)),
        avatars.map(|it| (it, 0))
    );
    assert!(server.get("/client/@1/main.js", "").ends_with("export default () => {};"));
    for private in
        ["/client/../scripts/main.luau", "/client/%2e%2e/world.toml", "/scripts/main.luau"]
    {
        assert!(server.get(private, "").contains(" 404 "), "{private}");
    }
}

#[cfg(unix)]
#[test]
fn a_public_folder_may_not_be_or_hold_a_link() {
    for link in ["client", "bots/outside.luau"] {
        let made = Made::from("starter");
        made.write("bots/idle.luau", "return print");
        std::os::unix::fs::symlink(made.0.path().join("scripts"), made.0.path().join(link))
            .unwrap();
        assert!(made.json("check").1["problems"][0].as_str().unwrap().contains("is public"));
    }
}

#[test]
fn bots_fetch_the_worlds_behaviours_and_fight() {
    let made = Made::from("skirmish");
    made.write("bots/broken.luau", "return function(bot)\nbot:act('Nothing')\nend");
    let server = Served::world(made.path(), "127.0.0.1:0", &[]);
    let bots = |more: &[&str]| run(&[&["bots", &server.url, "--json"], more].concat());
    made.write("bots/talk.luau", "return function(bot, memory)
            memory.said = memory.said or bot:act('chat.say', { channel = 'world', text = 'hi', player = '' })
        end");
    until(&mut [], |_, _| server.get("/bots", "").contains("talk.luau"));

    for transport in ["quic", "websocket"] {
        let report = bots(&[
            "--behaviour",
            "talk",
            "--count",
            "3",
            "--seconds",
            "3",
            "--transport",
            transport,
        ])
        .json();
        assert_eq!((&report["connected"], &report["actions_accepted"]), (&3.into(), &3.into()));
    }
    let report = bots(&["--count", "8", "--seconds", "3"]).json();
    assert_eq!(
        (
            &report["connected"],
            &report["first_fault"],
            server.metric("throng_handler_faults_total")
        ),
        (&8.into(), &().into(), 0.0)
    );
    assert!(bots(&["--behaviour", "fihgt"]).stderr.contains("did you mean `fight`?"));
    let broken = bots(&["--behaviour", "broken", "--count", "1", "--seconds", "2"]);
    assert!(
        broken.status == Some(1) && broken.stderr.contains("--> bots/broken.luau:2"),
        "{}",
        broken.stderr
    );
}

#[test]
fn the_rust_that_types_writes_compiles_and_carries_actions_results_events_and_components() {
    let out = tempfile::tempdir().unwrap();
    run(&["types", TYPED, "--out", out.path().to_str().unwrap(), "--json"]).json();
    let read = |folder: &Path| fs::read_to_string(folder.join("world.rs")).unwrap();
    assert_eq!(read(out.path()), read(TYPED.as_ref()), "write it again with `throng types`");
    assert!(!read(out.path()).contains("Secret"));

    let server = Served::world(TYPED, "127.0.0.1:0", &[]);
    let mut clients = [server.join(TRANSPORTS[0])];
    clients[0].act_with(typed::actions::Weigh { name: "tin".into(), kg: 3 }).unwrap();
    until(&mut clients, |[client], [events]| {
        let result = |event: &Event| match event {
            Event::Answered { outcome, .. } => {
                typed::results::Weigh::from_fields(outcome.as_ref().unwrap())
            }
            _ => None,
        };
        let option: typed::components::Option =
            client.entity(client.avatar().unwrap()).unwrap().read().unwrap();
        events.iter().find_map(result).is_some_and(|result| result.rows == 1)
            && events
                .iter()
                .find_map(Event::read::<typed::events::Weighed>)
                .is_some_and(|it| it.name == "tin")
            && option.weights.get("tin") == Some(&1.5)
            && (option.rows[0].at.y, option.rows[0].by, option.r#type.as_str(), option.self_)
                == (2.0, client.avatar(), "a", false)
    });
}
