use serde_json::json;
use throng_client::Value;
use throng_lab::{Ailment, Deployment};

use crate::{
    kept::{ask, audited, bag, does, give, send, view},
    scripted::{avatar, printed, the},
    stage::seconds,
    streamed::{Folder, Played},
    walkers::LEVEL,
};

const ITEMS: &str = "[item.coin]\nstack = 100\n[item.log]\nstack = 100\n[item.stick]\n[recipe.stick]\nneeds = { log = 1 }\n";
const SCRIPT: &str = "local world = require('@throng')
    local Avatar = world.prefab('Avatar', { body = 'avatar', saved = true, inventory = { slots = 10 } })
    local Elder = world.prefab('Elder', {})
    world.prefab('Crone', { extends = Elder })
    Elder:place({ at = world.vec(1, 0, 1) })
    Elder:on(world.Addressed, function(self, it) self.name = `Friend of {it.by.prefab.name}` end)
    Avatar:on(world.Progressed, function(self, it)
        assert(self:quest(it.quest).steps[it.step] == 1)
        print(`{it.step}{it.ending}`)
    end)";
const QUEST: &str = r#"
title = "Winter"
party = true
[[greeting]]
talk = "Elder"
says = "Good day."
[step.accept]
talk = "Elder"
says = "Help us."
choice = "Yes."
reply = "Good."
gives = ["hunt", "whittle", "scout"]
log = "I said yes."
[step.hunt]
takes = "hunt"
on = "wolf"
count = 2
gives = "done"
objective = "Wolves"
[step.whittle]
takes = "whittle"
crafts = "stick"
gives = "done"
[step.scout]
takes = "scout"
reaches = [0, 50]
gives = "done"
objective = "The hill"
[step.join]
takes = { done = 3 }
gives = "ready"
[step.report]
takes = "ready"
takes_items = { log = 2 }
gives_items = { coin = 5 }
talk = "Elder"
choice = "Here."
ends = "won"
"#;

fn folder() -> Folder {
    let folder =
        Folder::new(LEVEL, "", &[("items/all.toml", ITEMS), ("quests/winter.toml", QUEST)]);
    folder.write("scripts/main.luau", SCRIPT);
    folder
}

fn choice(played: &Played, step: &str) -> [(&'static str, Value); 3] {
    [("npc", the(&played.lab, "Elder").into()), ("quest", "winter".into()), ("step", step.into())]
}

fn choose(played: &mut Played, player: usize, step: &str) -> String {
    let fields = choice(played, step);
    ask(&mut played.lab, player, "quests.choose", &fields)
}

fn talk(played: &mut Played, player: usize) -> serde_json::Value {
    let npc = [("npc", the(&played.lab, "Elder").into())];
    does(&mut played.lab, player, "quests.talk", &npc);
    view(&played.lab, player, "dialogue")
}

/// Does all but the last step, and comes back with the logs for that.
fn work(played: &mut Played) {
    let id = avatar(&played.lab, 0);
    played.handle(0, |turn| turn.progress(id, "wolf", 2));
    give(&mut played.lab, id, "log", 3);
    does(
        &mut played.lab,
        0,
        "craft.start",
        &[("recipe", "stick".into()), ("stacks", Value::List(Vec::new()))],
    );
    played.leap(0, [0.0, 45.0]);
    played.leap(0, [0.0, 0.0]);
}

#[test]
fn a_quest_is_played_through_dialogue_events_places_and_crafts_and_shown_in_the_journal() {
    for mut played in folder().everywhere(1) {
        assert_eq!(
            view(&played.lab, 0, "journal"),
            json!({ "quests": [], "offers": ["Crone", "Elder"] })
        );
        assert_eq!(choose(&mut played, 0, "report"), "you cannot say that now");
        let dialogue = talk(&mut played, 0);
        assert_eq!(
            [&dialogue["lines"], &dialogue["choices"][0]["text"]],
            [&json!(["Help us."]), &json!("Yes.")]
        );
        assert_eq!(
            [(); 2].map(|()| choose(&mut played, 0, "accept")),
            ["ok", "you cannot say that now"]
        );
        assert_eq!(view(&played.lab, 0, "dialogue")["lines"], json!(["Good."]));
        assert_eq!(view(&played.lab, 0, "dialogue")["name"], "Friend of Avatar");
        let id = avatar(&played.lab, 0);
        played.handle(0, |turn| turn.progress(id, "wolf", 1));
        played.restart();
        let page = &view(&played.lab, 0, "journal")["quests"][0];
        assert_eq!([&page["stage"], &page["log"]], [&json!("active"), &json!(["I said yes."])]);
        assert_eq!(
            [&page["objectives"][0]["done"], &page["objectives"][1]["marker"]],
            [&json!(1), &json!([0.0, 50.0])]
        );

        work(&mut played);

        assert_eq!(choose(&mut played, 0, "report"), "ok");
        played.lab.run(seconds(1.0));
        assert_eq!(
            printed(&mut played.lab),
            ["accept", "hunt", "whittle", "scout", "join", "reportwon"]
        );
        assert_eq!(
            (bag(&played.lab, 0), &talk(&mut played, 0)["lines"]),
            ("1 stick, 5 coin".into(), &json!(["Good day."]))
        );
        assert_eq!(view(&played.lab, 0, "journal")["quests"][0]["stage"], "won");
    }
}

#[test]
fn a_reward_is_given_once_whenever_the_server_dies_and_however_the_quest_is_edited() {
    let folder = folder();
    for ticks in 0..6 {
        let mut played = folder.start(Deployment::lone(1), 1);
        choose(&mut played, 0, "accept");
        work(&mut played);
        played.lab.disk.ailment =
            Ailment { delay: seconds(0.08), ambiguity: 0.3, ..Ailment::default() };
        let fields = choice(&played, "report");
        send(&mut played.lab, 0, "quests.choose", &fields);
        (0..ticks).for_each(|_| played.lab.run_tick());
        played.lab.disk.ailment = Ailment::default();
        played.lab.restart(seconds(1.0)).unwrap();
        played.lab.run(seconds(3.0));
        choose(&mut played, 0, "report");
        folder.write("quests/winter.toml", QUEST.replace("ends = \"won\"", "gives = \"ready\""));
        played.reload();
        let id = avatar(&played.lab, 0);
        give(&mut played.lab, id, "log", 2);
        assert_eq!(choose(&mut played, 0, "report"), "you cannot say that now");
        assert_eq!(bag(&played.lab, 0), "1 stick, 5 coin, 2 log");
        audited(&mut played.lab);
        folder.write("quests/winter.toml", QUEST);
    }
}

#[test]
fn what_one_of_a_party_does_counts_for_each_member_anywhere_and_for_nobody_else() {
    for mut played in folder().everywhere(3) {
        let name = |player| {
            [("player", Value::from(view(&played.lab, player, "account")["id"].as_str().unwrap()))]
        };
        let (leader, friend) = (name(0), name(1));
        does(&mut played.lab, 0, "party.invite", &friend);
        does(&mut played.lab, 1, "party.accept", &leader);
        played.leap(1, [200.0, -400.0]);
        played.leap(0, [0.0, 0.0]);
        assert_eq!(choose(&mut played, 0, "accept"), "ok");
        work(&mut played);
        assert_eq!(choose(&mut played, 0, "report"), "ok");
        played.lab.run(seconds(2.0));
        assert_eq!(
            [0, 1, 2].map(|player| bag(&played.lab, player)),
            ["1 stick, 5 coin", "5 coin", ""]
        );
    }
}

#[test]
fn a_choice_needs_its_items_and_its_speaker_within_range() {
    let mut played = folder().start(Deployment::lone(1), 1);
    choose(&mut played, 0, "accept");
    work(&mut played);
    played.handle(0, |turn| turn.transact(throng_sim::game::Transaction::new().consume("log", 1)));
    assert_eq!(talk(&mut played, 0)["choices"][0]["lacks"], json!(["log"]));
    assert_eq!(choose(&mut played, 0, "report"), "you need 2 log");
    played.leap(0, [0.0, 20.0]);
    assert_eq!(choose(&mut played, 0, "report"), "that is too far away");
    let id = avatar(&played.lab, 0);
    let misspelt =
        played.lab.intervene(Some(id), &|turn| turn.progress(id, "wolv", 1)).unwrap_err();
    assert_eq!(misspelt.help(), Some("did you mean `wolf`?"));
}
