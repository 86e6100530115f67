//! A world that declares one of everything, and the same world after its scripts have changed.

use std::sync::Arc;

use serde_json::{from_value, json};
use throng_wire::{
    PrefabId, Vec3,
    look::{Collider, Form},
    schema::{Action, Audience, BodyKind, Button, Cost, Event, Prefab, Schema},
    shape::{Kind, Shape},
    world::{MotorSettings, ViewerSettings, WorldInfo},
};

pub const AVATAR: PrefabId = PrefabId(0);
pub const BUGGY: PrefabId = PrefabId(1);

const MAX_EXACT: i64 = (1 << 53) - 1;

pub fn world(tick_rate: u8, terrain_hash: &str) -> WorldInfo {
    WorldInfo {
        land: None,
        assets: Default::default(),
        content_url: None,
        name: "Vectors".into(),
        tick_rate,
        terrain: terrain_hash.into(),
        motor: MotorSettings { dash_m_per_s: 14.0, dash_cooldown_s: 0.7, ..Default::default() },
        viewer: ViewerSettings::default(),
        schema: declare(Schema::default(), false),
        catalogue: Arc::default(),
    }
}

/// A reload that is not `edited` brings the first ids back.
pub fn reloaded(world: &WorldInfo, edited: bool) -> Arc<WorldInfo> {
    Arc::new(WorldInfo { schema: declare(world.schema.successor(), edited), ..world.clone() })
}

fn declare(mut schema: Schema, edited: bool) -> Schema {
    for prefab in prefabs(edited) {
        schema.add_prefab(prefab).expect("the name is free");
    }
    for shape in shapes(edited) {
        schema.add_component(shape.clone(), Audience::Everyone).expect("the shape is sound");
        let event = Event { shape: shape.clone(), ..Event::default() };
        schema.add_event(event).expect("the shape is sound");
        let action = Action { result: shape.clone(), shape, ..Action::default() };
        schema.add_action(action).expect("the shape is sound");
    }
    declare_rifle(&mut schema, edited);
    let inputs = ["a", "b", "c", "d", "e", if edited { "f" } else { "g" }];
    for name in inputs {
        let button = Button { name: name.into(), key: Some(name.to_uppercase()), retired: false };
        schema.add_input(button).expect("the name is free");
    }
    schema
}

fn declare_rifle(schema: &mut Schema, edited: bool) {
    let rounds = ("rounds", Kind::Int { min: 0, max: 9 });
    let fields = [("jammed", Kind::Bool), rounds].into_iter();
    let ammo = Shape::new("Ammo", fields.chain(edited.then_some(("spare", Kind::Bool))));
    let component = schema.add_component(ammo, Audience::Owner).expect("the shape is sound");
    let fired = Event {
        shape: Shape::new("Fired", [("to", Kind::Position)]),
        effects: from_value(json!([
            { "kind": "beam", "at": "to", "colour": "#ffcc00", "size_m": 0.1, "seconds": 0.2 },
            { "kind": "sound", "sound": "shot" },
        ]))
        .expect("the effects are sound"),
        ..Event::default()
    };
    let fire = Action {
        shape: Shape::new("Fire", []),
        result: Shape::new("Fire", [("hit", Kind::Bool)]),
        range_m: 60.0,
        targets: vec![AVATAR, BUGGY],
        aimed: true,
        cooldown_s: 0.13,
        cost: Some(Cost { component, field: 1, amount: 2 }),
        key: Some("Mouse1".into()),
        repeats: true,
        prompt: Some("Shoot".into()),
        shows: Some(schema.add_event(fired).expect("the shape is sound")),
        retired: false,
    };
    schema.add_action(fire).expect("the shape is sound");
}

fn prefabs(edited: bool) -> Vec<Prefab> {
    let prefab = |name, body, shape, size: [f64; 3]| {
        let collider = Some(Collider::new(shape, Vec3::from(size)));
        Prefab { body, collider, ..Prefab::named(name) }
    };
    let look = from_value(json!({
        "model": "figure",
        "colour": { "by": "Team.name", "colours": { "red": "#ff0000" } },
        "parts": [
            { "shape": "ring", "size": [1, 2, 3] },
            {
                "shape": "cone", "size": [1, 1, 1], "at": [0, 1, 0], "turn": [0.5, 0, 0],
                "colour": "#00ff00", "glow": true, "opacity": 0.5, "held": true,
                "when": "Switch.on=true",
            },
        ],
        "label": "Name.text", "bar": "Ammo.rounds", "animation": "aim", "trail": "#0000ff",
    }))
    .expect("the look is sound");
    let buggy = prefab("Buggy", BodyKind::Vehicle, Form::Box, [1.7, 1.1, 2.9]);
    let mut prefabs = vec![
        Prefab { body: BodyKind::Avatar, look, ..Prefab::named("Avatar") },
        Prefab { vehicle: Some(Default::default()), ..buggy },
        prefab("Crate", BodyKind::Static, Form::Box, [1.3, if edited { 0.4 } else { 2.1 }, 0.9]),
        prefab("Post", BodyKind::Static, Form::Cylinder, [0.8, 3.0, 0.8]),
        prefab("Barrel", BodyKind::Dynamic, Form::Cylinder, [1.2, 1.9, 1.2]),
        prefab("Plank", BodyKind::Kinematic, Form::Ramp, [2.0, 1.5, 3.0]),
        prefab("Rocket", BodyKind::Projectile, Form::Ball, [2.0, 2.0, 2.0]),
        prefab("Zone", BodyKind::Trigger, Form::Box, [3.0, 3.0, 3.0]),
    ];
    prefabs.extend(edited.then(|| prefab("Rock", BodyKind::Static, Form::Ball, [1.5; 3])));
    prefabs
}

/// Has a field of every kind, at its narrowest and its widest.
fn shapes(edited: bool) -> Vec<Shape> {
    let int = |min, max| Kind::Int { min, max };
    let choice = |options: &[&str]| Kind::Enum {
        options: options.iter().map(|option| option.to_string()).collect(),
    };
    let list = |of, max| Kind::List { of: Box::new(of), max };
    let map = |key, value, max| Kind::Map { key: Box::new(key), value: Box::new(value), max };
    let (moods, word) = (choice(&["calm", "wary", "angry"]), Kind::Text { max_bytes: 8 });
    let item = Shape::new("Item", [("name", word.clone()), ("marks", list(Kind::Bool, 4))]).fields;
    vec![
        Shape::new(if edited { "Badge" } else { "Tag" }, []),
        Shape::new("Switch", [("on", Kind::Bool), ("only", choice(&["one"]))]),
        Shape::new(
            "Counts",
            [
                ("fixed", int(7, 7)),
                ("small", int(-5, if edited { 300 } else { 100 })),
                ("word", int(0, u32::MAX.into())),
                ("wide", int(0, 1 << 32)),
                ("debt", int(-MAX_EXACT, 0)),
            ],
        ),
        Shape::new(
            "Measures",
            [
                ("uneven", Kind::Number { min: -1.1, max: 2.0, step: 0.4 }),
                ("fine", Kind::Number { min: -1e6, max: 1e6, step: 1e-6 }),
                ("push", Kind::Vector { min: -10.0, max: 10.0, step: 0.03 }),
                ("home", Kind::Position),
            ],
        ),
        Shape::new(
            "Note",
            [
                ("mood", moods.clone()),
                ("text", Kind::Text { max_bytes: if edited { 900 } else { 200 } }),
                ("about", Kind::Entity),
            ],
        ),
        Shape::new(
            "Bag",
            [
                ("nothing", list(Kind::Bool, 0)),
                ("items", list(Kind::Record { fields: item }, 5)),
                ("scores", map(Kind::Entity, int(0, 99), 3)),
                ("places", map(word, Kind::Position, 2)),
                ("nested", map(moods, map(int(-2, 2), list(Kind::Entity, 2), 2), 3)),
            ],
        ),
    ]
}
