//! What stories about saved worlds are told with.

use std::sync::Arc;

use serde_json::Value as Json;
use throng_client::{Fields, Value};
use throng_content::{Code, Items, World};
use throng_lab::{Ailment, Lab, Link};
use throng_sim::game::Transaction;
use throng_store::audit::{Audit, audit};
use throng_wire::EntityId;

use crate::{
    scripted::{self, avatar, put},
    stage::{Stage, seconds},
};

const PRELUDE: &str = "local world = require('@throng'); local field, vec = world.field, world.vec; \
    local Avatar = world.prefab('Avatar', { body = 'avatar', saved = true, inventory = { slots = 6, bulk = 50 } }); ";

pub const ITEMS: &str = r#"
item.stick = { stack = 20, roles = ["handle"], quality = 20 }
item.bone = { stack = 20, roles = ["handle"], quality = 80 }
item.flint = { stack = 20, roles = ["edge"], quality = 40 }
item.gem = { stack = 100, bulk = 0 }
item.berry = { stack = 10, use = "consume" }
item.rock = { stack = 10, bulk = 20 }
item.axe = { roles = ["chopper", "head"], durability = 4, repair = { edge = 1 } }
item.halberd = {}
item.plank = { stack = 10 }
recipe.axe = { needs = { handle = 1, edge = 1 } }
recipe.halberd = { needs = { head = 1, handle = 1 }, seconds = 600 }
recipe.plank = { needs = { stick = 2 }, tool = "chopper", station = "bench" }
loot.camp.entries = [
  { item = "gem", count = [3, 9] },
  { item = "rock", chance = 0 },
  { item = "axe", parts = { handle = "bone" } },
  { role = "edge" },
]
"#;

pub const AWAY: Ailment =
    Ailment { delay: std::time::Duration::ZERO, failure: 1.0, ambiguity: 0.0 };

pub fn code_with(script: &str, items: &str) -> Arc<Code> {
    let scripts = [("scripts/main.luau".into(), format!("{PRELUDE}{script}"))].into();
    let items = Items::parse([("items/all.toml".as_ref(), items)]).unwrap();
    Code { scripts, items, ..Code::default() }.into()
}

pub fn code(script: &str) -> Arc<Code> {
    code_with(script, ITEMS)
}

pub fn world(script: &str) -> World {
    World { code: code(script), ..scripted::world("") }
}

/// Players stand side by side at the origin, called `Player 0` and so on.
pub fn keep(script: &str, players: usize) -> Lab {
    let mut lab = Lab::on(&world(script), Link::default(), |_| {});
    put(&mut lab, 0, [0.0, 0.0]);
    (1..players).for_each(|player| _ = scripted::join_at(&mut lab, [player as f64, 1.0]));
    lab
}

pub fn crash(lab: &mut Lab, downtime_s: f64) {
    assert_eq!(scripted::faults(lab), [""; 0]);
    lab.restart(seconds(downtime_s)).unwrap();
    lab.run(seconds(2.0));
}

pub fn restart(lab: &mut Lab, downtime_s: f64) {
    lab.save_all();
    crash(lab, downtime_s);
}

pub fn leave(lab: &mut Lab, player: usize) {
    lab.players[player]
        .session
        .close(throng_client::Closed::new(throng_client::CloseReason::Left, ""));
    lab.run(seconds(0.5));
}

pub fn rejoin(lab: &mut Lab, player: usize) {
    lab.rejoin(player);
    lab.run(seconds(1.5));
}

pub fn give(lab: &mut Lab, to: EntityId, item: &str, count: u32) {
    let create =
        |turn: &mut throng_sim::game::Turn| turn.transact(Transaction::new().create(item, count));
    lab.intervene(Some(to), &create).unwrap();
    lab.run(seconds(0.3));
}

pub fn stock(lab: &mut Lab, player: usize, items: &[(&str, u32)]) {
    items.iter().for_each(|(item, count)| give(lab, avatar(lab, player), item, *count));
}

pub fn view(lab: &Lab, player: usize, name: &str) -> Json {
    lab.players[player].session.view(name).cloned().unwrap_or_default()
}

/// Such as `3 stick, 1 axe`.
pub fn listed(stacks: &Json) -> String {
    let text = |stack: &Json| format!("{} {}", stack["count"], stack["item"].as_str().unwrap());
    stacks.as_array().unwrap().iter().map(text).collect::<Vec<_>>().join(", ")
}

pub fn bag(lab: &Lab, player: usize) -> String {
    listed(&view(lab, player, "bag")["stacks"])
}

pub fn stack_in(lab: &Lab, player: usize, name: &str, item: &str) -> Json {
    let stacks = view(lab, player, name)["stacks"].take();
    stacks.as_array().unwrap().iter().find(|stack| stack["item"] == item).expect(item).clone()
}

/// The fields that name some of the first stack of an item in a view.
pub fn some(
    lab: &Lab,
    player: usize,
    name: &str,
    count: i64,
    item: &str,
) -> [(&'static str, Value); 2] {
    [
        ("stack", stack_in(lab, player, name, item)["id"].as_i64().unwrap().into()),
        ("count", count.into()),
    ]
}

pub fn parcel(lab: &Lab, player: usize, count: i64, item: &str) -> (&'static str, Value) {
    let fields: Fields = some(lab, player, "bag", count, item).into_iter().collect();
    ("stacks", Value::List(vec![Value::Record(fields)]))
}

/// Acts, and gives `ok` or why not.
pub fn ask(lab: &mut Lab, player: usize, action: &str, fields: &[(&str, Value)]) -> String {
    let answer = scripted::act(lab, player, action, fields);
    // No rate limit is met by asking in turn.
    lab.run(seconds(0.7));
    answer.map_or_else(|refusal| refusal.detail, |_| "ok".into())
}

#[track_caller]
pub fn does(lab: &mut Lab, player: usize, action: &str, fields: &[(&str, Value)]) {
    assert_eq!(ask(lab, player, action, fields), "ok");
}

/// Sends an action, and lets no time pass.
pub fn send(lab: &mut Lab, player: usize, action: &str, fields: &[(&str, Value)]) {
    let now = lab.players[player].clock();
    lab.players[player].session.act_unready(now, action, fields).unwrap();
}

#[track_caller]
pub fn audited(lab: &mut Lab) -> Audit {
    let audit = audit(&mut *lab.disk.store).unwrap();
    assert_eq!(audit.problems, [""; 0]);
    audit
}
