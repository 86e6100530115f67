//! A modified client: it sends any bytes that it likes, and reads all that it is sent.

use std::f64::consts::FRAC_PI_2;

use throng_client::{Controls, RefusalReason::*, Value};
use throng_lab::Lab;
use throng_space::{Vec3, yaw};
use throng_wire::{
    ActionId, EntityId, FineTick,
    action::{Aim, Request, Target},
    bits::BitWriter,
    control::ClientControl,
    input::{Input, InputPacket},
    packet::{PacketReader, Record},
    schema,
    stream::Channel,
};

use crate::{
    scripted::*,
    stage::{Stage, seconds},
    visibility::{WORLD, turn_into},
};

const RANGE: &str = "
    local Fire = world.action('Fire', {}, { aimed = true, cooldown_s = 0.2, per_second = 60 })
    Avatar:on(Fire, function(self, _, shot) print(if shot.entity then 'hit' else 'miss') end)
    world.scenery({ at = vec(10, 0, 0), size = vec(0.2, 4, 8) })
    local Chest = world.prefab('Chest')
    for _, x in { 2, 9, 400 } do Chest:place({ at = vec(0, 0, x) }) end
    world.prefab('Secret', { extends = Chest, visible = 'nobody' }):place()
    local Open = world.action('Open', { chest = field.entity() }, { targets = { Chest }, range_m = 3 })
    Avatar:on(Open, function() print('opened') end)
    Avatar:on(world.action('Dig', { spots = field.list(field.position(), 2) }), function() print('dug') end)
    Avatar:on(world.action('Hide', {}), function(self) self.visible = 'nobody' end)";

/// Numbers the actions that it forges for player 0.
#[derive(Default)]
struct Forger(u64);

impl Forger {
    fn send(
        &mut self,
        lab: &mut Lab,
        action: ActionId,
        ticks: f64,
        aim: Option<Aim>,
        value: &[u8],
    ) {
        let request = Request {
            number: self.0,
            action,
            tick: FineTick::after(lab.hosts[0].sim.tick(), ticks),
            aim,
            value,
        };
        lab.forge(0, Channel::Control, &ClientControl::Action(request).encode());
        self.0 += 1;
    }

    /// Aims at `position`, and says that `id` was drawn there so many ticks ago.
    fn shoot(&mut self, lab: &mut Lab, id: EntityId, position: Vec3, ago_ticks: f64) -> String {
        let (yaw, drawn_tick) = (
            yaw::from_radians(position.x.atan2(position.z)),
            FineTick::after(lab.hosts[0].sim.tick(), -ago_ticks),
        );
        let aim = Aim { yaw, pitch: 0, drawn_tick, target: Some(Target { id, position, yaw: 0 }) };
        self.send(lab, id_of(lab, "Fire"), 0.0, Some(aim), &[]);
        lab.run(seconds(0.3));
        printed(lab).concat()
    }
}

fn id_of(lab: &Lab, action: &str) -> ActionId {
    ActionId(schema::find(&lab.hosts[0].sim.world().schema.actions, action).unwrap().0)
}

#[test]
fn a_modified_client_cannot_move_faster_or_through_a_wall() {
    let mut lab = play(RANGE);
    lab.players[0].clock_rate = 3.0;
    for (yaw, most_m) in [(0x4000, 9.53), (0xc000, 10.0 * 6.0 + 5.0 * 4.0)] {
        let from = lab.eye();
        for _tick in 0..300 {
            // Every button but crouching, as far ahead as inputs are taken and farther.
            let input = Input { yaw, forward: 127, right: 0, pitch: 0, buttons: !Input::CROUCH };
            for lead in [1, 8, 16] {
                let mut writer = BitWriter::default();
                InputPacket::new(0, None, (lab.hosts[0].sim.tick() + lead).0 as u16, [input; 8])
                    .write(&mut writer);
                lab.forge(0, Channel::Packet, writer.as_bytes());
            }
            lab.players[0].frozen_until = lab.now() + seconds(1.0);
            lab.run_tick();
        }
        assert!((most_m * 0.7..=most_m).contains(&(lab.eye() - from).length()), "{:?}", lab.eye());
    }
}

#[test]
fn a_modified_client_cannot_shoot_faster_whatever_moments_it_claims() {
    let (mut lab, mut forger) = (play(RANGE), Forger::default());
    let aim = Some(Aim { yaw: 0, pitch: 0, drawn_tick: FineTick(0), target: None });
    let mut most_at_once = 0;
    let mut fired = 0;
    for tick in 0..300 {
        for ticks in [-1000.0 + 6.0 * f64::from(tick), [-6.0, 0.0, 1e6][tick as usize % 3]] {
            forger.send(
                &mut lab,
                ActionId(0),
                ticks.min(if tick < 150 { 0.0 } else { 1e6 }),
                aim,
                &[],
            );
        }
        lab.run_tick();
        let now = printed(&mut lab).len();
        (fired, most_at_once) = (fired + now, most_at_once.max(now));
    }
    assert!((20..=51).contains(&fired) && most_at_once == 1, "{fired} {most_at_once}");
}

#[test]
fn a_modified_client_cannot_shoot_through_a_wall_or_put_its_target_where_it_never_was() {
    let (mut lab, mut forger) = (play(RANGE), Forger::default());
    let victim = join_at(&mut lab, [0.0, -20.0]);
    let id = avatar(&lab, victim);
    assert_eq!(forger.shoot(&mut lab, id, [0.0, 0.0, -20.0].into(), 3.0), "hit");
    assert_eq!(forger.shoot(&mut lab, id, [0.6, 0.0, -20.0].into(), 3.0), "miss");

    put(&mut lab, victim, [11.0, 0.0]);
    for claimed in [[11.0, 0.0, 0.0], [9.0, 0.0, 0.0], [0.0, 0.0, -20.0]] {
        assert_eq!(forger.shoot(&mut lab, id, claimed.into(), 3.0), "miss", "{claimed:?}");
    }
    // Run at the wall from behind, its last motion would carry it on to this side.
    put(&mut lab, victim, [16.0, 0.0]);
    lab.players[victim].session.set_controls(Controls::sprinting(-FRAC_PI_2));
    while lab.body(id).unwrap().position.x > 10.5 {
        lab.run_tick();
    }
    lab.run(seconds(0.25));
    assert_eq!(forger.shoot(&mut lab, id, [9.0, 0.0, 0.0].into(), 0.0), "miss");
}

#[test]
fn a_modified_client_cannot_shoot_at_where_its_target_was_long_ago_or_at_what_is_hidden() {
    let (mut lab, mut forger) = (play(RANGE), Forger::default());
    let victim = join_at(&mut lab, [-20.0, -20.0]);
    let id = avatar(&lab, victim);
    lab.players[victim].session.set_controls(Controls::sprinting(FRAC_PI_2));
    for (ago_ticks, outcome) in [(10, "hit"), (30, "miss")] {
        lab.run(seconds(1.0));
        lab.run_tick();
        let was_at = at(&lab, id);
        (0..ago_ticks).for_each(|_| lab.run_tick());
        assert_eq!(forger.shoot(&mut lab, id, was_at, ago_ticks.into()), outcome);
    }
    act(&mut lab, victim, "Hide", &[]).unwrap();
    lab.run_tick();
    let there = at(&lab, id);
    assert_eq!(forger.shoot(&mut lab, id, there, 0.0), "miss");
}

#[test]
fn a_modified_client_cannot_shoot_past_moving_cover_or_turn_its_target_into_the_ray() {
    let more = "
        local Gate = world.prefab('Gate', { body = 'kinematic', collider = { shape = 'box', size = vec(8, 3, 0.2) } })
        Gate:place({ at = vec(0, 0, -10), velocity = vec(0.05, 0, 0) })
        Gate:place({ at = vec(-20, 0, 3), velocity = vec(0.05, 0, 0) })
        Avatar:on(world.action('Name_it', {}, { aimed = true }), function(_, _, shot) print(shot.entity and shot.entity.prefab.name) end)";
    let (mut lab, mut forger) = (play(&format!("{RANGE}{more}")), Forger::default());
    let victim = join_at(&mut lab, [0.0, -20.0]);
    lab.players[victim].session.set_controls(Controls::facing(1.0));
    let (victim, gate) = (avatar(&lab, victim), all(&lab, "Gate")[1]);
    for (id, yaw, turned) in [(victim, 0x8000, 0), (gate, 0xc000, 0x4000)] {
        let target = Some(Target { id, position: at(&lab, id), yaw: turned });
        let (aim, action) = (
            Aim { yaw, pitch: 0, drawn_tick: lab.hosts[0].sim.tick().into(), target },
            id_of(&lab, "Name_it"),
        );
        forger.send(&mut lab, action, 0.0, Some(aim), &[]);
        lab.run(seconds(0.3));
    }
    assert_eq!(printed(&mut lab), ["Gate", "nil"]);
}

#[test]
fn a_modified_client_cannot_act_from_afar_and_learns_nothing_from_a_refusal() {
    let mut lab = play(RANGE);
    let ([near, farther, unseen], secret) =
        (all(&lab, "Chest").try_into().unwrap(), the(&lab, "Secret"));
    let own = lab.avatar();
    let mut open =
        |chest: Option<EntityId>| act(&mut lab, 0, "Open", &[("chest", chest.into())]).err();
    assert_eq!((open(Some(near)), open(Some(farther)).map(|it| it.reason)), (None, Some(Range)));
    assert_eq!(open(Some(own)).map(|it| it.reason), Some(Target));
    let absent = open(Some(EntityId(77)));
    assert!(
        absent.is_some()
            && [Some(secret), Some(unseen), None].into_iter().all(|chest| open(chest) == absent)
    );

    let spots = vec![Value::from(Vec3::ZERO), Vec3::new(0.0, 50.0, 0.0).into()];
    assert_eq!(act(&mut lab, 0, "Dig", &[("spots", spots.into())]).unwrap_err().reason, Range);
    assert_eq!(printed(&mut lab), ["opened"]);
}

#[test]
fn an_action_of_the_wrong_shape_never_reaches_a_script() {
    let (mut lab, mut forger) = (play(RANGE), Forger::default());
    let (fire, dig) = (id_of(&lab, "Fire"), id_of(&lab, "Dig"));
    for (action, value) in [
        (ActionId(999), &[][..]),
        (fire, &[]),
        (dig, &[]),
        (dig, &[3]),
        (dig, &[0; 9]),
        (dig, &[0xfd; 14]),
    ] {
        forger.send(&mut lab, action, 0.0, None, value);
        lab.run(seconds(0.3));
    }
    assert_eq!(printed(&mut lab), [""; 0]);
    forger.send(&mut lab, dig, 0.0, None, &[0]);
    lab.run(seconds(0.3));
    assert_eq!(printed(&mut lab), ["dug"]);
}

#[test]
fn a_modified_client_gets_no_byte_of_a_hidden_entity_or_a_private_field() {
    let secrets = "
        local Key = world.component('Key', { word = field.text(20, 'owners-word') }, { visible = 'owner' })
        local Lore = world.component('Lore', { word = field.text(20, 'nobodys-word') }, { visible = 'nobody' })
        local Code = world.component('Code', { word = field.text(20, 'teams-word') }, { visible = 'team' })
        local Open = world.component('Open', { word = field.text(20, 'open-word') })
        Avatar:on(world.action('Learn', {}), function(self) for _, it in { Key, Lore, Code, Open } do self:add(it) end end)";
    for visible in ["everyone", "in_sight", "team", "owner", "nobody"] {
        let mut lab = play(&format!("{WORLD}{secrets}"));
        let other = join_at(&mut lab, [0.0, 300.0]);
        turn_into(&mut lab, other, "red", visible);
        act(&mut lab, other, "Learn", &[]).unwrap();
        act(&mut lab, other, "Dress", &[]).unwrap();
        let (it, mut bytes, mut news) = (avatar(&lab, other), Vec::new(), 0);
        let body = throng_space::Body::standing(lab.terrain(), 0.0, 25.0, 0);
        lab.hosts[0].sim.teleport(it, body).unwrap();
        lab.players[other].session.set_controls(Controls::sprinting(3.1));
        for _tick in 0..90 {
            let now = lab.players[other].clock();
            lab.players[other].session.act(now, "Call", &[]).unwrap();
            lab.run_tick();
            for sent in lab.sent.iter().filter(|sent| sent.player == 0) {
                let mut packet = PacketReader::new(&sent.bytes, 30).unwrap();
                while let Some((_, record)) = packet.next_record().unwrap() {
                    news += usize::from(record != Record::Exit);
                }
                bytes.extend(&sent.bytes);
            }
        }
        let (text, is_open) = (String::from_utf8_lossy(&bytes), visible == "everyone");
        let heard = ["open-word", "owners-word", "nobodys-word", "teams-word"]
            .map(|word| text.contains(word));
        assert_eq!(
            (heard, news > 0, emitted(&lab, 0, "Word") > 0),
            ([is_open, false, false, false], is_open, is_open),
            "{visible}"
        );
    }
}
