//! Vectors for control messages, with every form of request and outcome.

use fastrand::Rng;
use serde_json::{Value as Json, json};
use throng_wire::{
    ActionId, EntityId, EventId, FineTick, Tick, Vec3,
    action::{Aim, Refusal, RefusalReason, Request, Target},
    control::{ClientControl, CloseReason, Closed, Hello, ServerControl, View, Welcome},
    look::{Form, Piece, Substance, Surface},
};

use crate::{random, schema, text};

pub const REFUSALS: [RefusalReason; 10] = {
    use RefusalReason::*;
    [Invalid, Rate, Range, Target, Cooldown, Cost, Rules, Fault, Unknown, Unsaved]
};

pub fn client_controls() -> Json {
    let name = "Åda \"🌋\"\n".into();
    let resuming =
        Hello { name, token: Some("t".into()), received: 300, attempt: 2, ..Hello::default() };
    let returning = Hello { login: Some("g1".into()), ..Hello::default() };
    let bytes = |control: ClientControl| hex::encode(control.encode());
    json!({
        "hello": bytes(ClientControl::Hello(Hello::default())),
        "resuming": bytes(ClientControl::Hello(resuming)),
        "returning": bytes(ClientControl::Hello(returning)),
        "receipt": bytes(ClientControl::Receipt(1 << 40)),
        "goodbye": bytes(ClientControl::Goodbye),
    })
}

pub fn requests(rng: &mut Rng) -> Json {
    let case = |_| {
        let (origin, ticks) = (Tick(rng.u32(..)), random::within(rng, 2e7));
        let (number, action) = (random::any_width(rng) >> 11, ActionId(rng.u16(..)));
        let (aim, value) = (rng.bool().then(|| aim(rng)), random::bytes(rng, 9));
        let tick = FineTick::after(origin, ticks);
        let request = Request { number, action, tick, aim, value: &value };
        json!({
            "number": number,
            "action": action,
            "origin": origin,
            "ticks": ticks,
            "aim": aim.map(aim_json),
            "value": hex::encode(&value),
            "bytes": hex::encode(ClientControl::Action(request).encode()),
        })
    };
    (0..500).map(case).collect()
}

fn aim(rng: &mut Rng) -> Aim {
    let limit_m = random::one_of(rng, &[0.02, 500.0, 2e7]);
    let position = random::vector(rng, limit_m);
    let target = Target { id: random::entity_id(rng), position, yaw: rng.u16(..) };
    Aim {
        yaw: rng.u16(..),
        pitch: rng.i16(..),
        drawn_tick: FineTick(rng.u32(..)),
        target: rng.bool().then_some(target),
    }
}

fn aim_json(Aim { yaw, pitch, drawn_tick, target }: Aim) -> Json {
    let target = target.map(|it| json!([it.id, text::vector(it.position), it.yaw]));
    json!({ "yaw": yaw, "pitch": pitch, "drawnTick": drawn_tick.0, "target": target })
}

pub fn server_controls() -> Json {
    use CloseReason::*;
    let welcome = Welcome {
        tick: Tick(u32::MAX),
        avatar: EntityId(u64::MAX),
        token: "t".into(),
        received: 1 << 40,
        sent: 3,
        login: None,
    };
    let first_welcome = Welcome { login: Some("g1".into()), ..welcome.clone() };
    let bytes = |control: ServerControl| hex::encode(control.encode());
    let closed = |reason| {
        let closed = Closed::new(reason, "a sentence");
        json!({ "closed": closed, "bytes": bytes(ServerControl::Closed(closed.clone())) })
    };
    let refused = |reason| {
        let outcome = ServerControl::Outcome(7, Err(Refusal::new(reason, "non, désolé")));
        json!({ "reason": reason, "bytes": bytes(outcome) })
    };
    let reasons = [
        Version,
        Malformed,
        Flooding,
        Timeout,
        Full,
        Replaced,
        Stopping,
        Left,
        Refused,
        Unreachable,
        Login,
        Banned,
        Kicked,
    ];
    json!({
        "scenery": bytes(ServerControl::Scenery(plain_and_fancy_pieces().into())),
        "world": bytes(ServerControl::World(schema::reloaded(&schema::world(30, "hash"), true))),
        "fault": bytes(ServerControl::Fault(Some("main.luau:3: oops".into()))),
        "mended": bytes(ServerControl::Fault(None)),
        "welcome": bytes(ServerControl::Welcome(welcome)),
        "firstWelcome": bytes(ServerControl::Welcome(first_welcome)),
        "view": bytes(ServerControl::View(View { name: "bag".into(), value: json!({ "slots": 3 }) })),
        "event": bytes(ServerControl::Event(EventId(300), EntityId(u64::MAX), &[1, 2, 3])),
        "accepted": bytes(ServerControl::Outcome(1 << 40, Ok(&[1, 2, 3]))),
        "refusals": REFUSALS.map(refused),
        "queued": bytes(ServerControl::Queued(200)),
        "closings": reasons.map(closed),
    })
}

fn plain_and_fancy_pieces() -> [Piece; 2] {
    let plain = Piece::new(Form::Box, Vec3::new(1.0, 2.0, 3.0), Vec3::new(4.0, 5.0, 6.0));
    let mut fancy = plain.clone();
    (fancy.shape, fancy.kind, fancy.surface) = (Form::Cone, Substance::Decor, Surface::Leaves);
    (fancy.yaw, fancy.colour) = (0.5, Some("#008800".into()));
    [plain, fancy]
}
