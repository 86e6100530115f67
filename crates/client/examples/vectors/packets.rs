//! Vectors for state packets: headers, records and every form of motion, whole and damaged.

use fastrand::Rng;
use serde_json::{Value as Json, json};
use throng_wire::{
    ComponentId, EventId, Malformed, PrefabId,
    bits::BitWriter,
    motion::Motion,
    packet::{Echo, Header, MIN_SLOT_BITS, Own, PacketReader, Progress, Record, record},
    state::{Gait, MotorState, Support},
};

use crate::{random, text};

pub fn state_packets(rng: &mut Rng) -> Json {
    let case = |index| {
        let tick_rate = random::one_of(rng, &[5, 20, 30, 120]);
        let mut bytes = packet(rng);
        if index % 2 == 1 {
            random::damage(rng, &mut bytes);
        }
        let mut parts = Vec::new();
        let error = read(&bytes, tick_rate, &mut parts).err().map(|error| error.to_string());
        json!({
            "tickRate": tick_rate,
            "bytes": hex::encode(bytes),
            "parts": parts,
            "error": error,
        })
    };
    (0..3000).map(case).collect()
}

/// Writes a motion's age and its short form if it has one that reaches `distance_m`.
pub fn write_motion(writer: &mut BitWriter, motion: &Motion, age_ticks: u8, distance_m: f32) {
    if age_ticks > 0 {
        record::age(writer, age_ticks);
    }
    match motion.compact() {
        compact if distance_m < compact.reach_m() => compact.write(writer),
        _ => motion.full().write(writer),
    }
}

fn packet(rng: &mut Rng) -> Vec<u8> {
    let place_m = random::one_of(rng, &random::PLACES_M);
    let header = header(rng, place_m);
    let writer = &mut BitWriter::default();
    header.write(writer);
    let motion = |rng: &mut Rng, writer: &mut BitWriter| {
        let range_m = random::one_of(rng, &[10.0, 10.0, 100.0, 2000.0]);
        let age_ticks = if rng.bool() { 0 } else { rng.u8(..) };
        write_motion(writer, &random::motion(rng, place_m, range_m), age_ticks, range_m as f32);
    };
    for _ in 0..rng.usize(..12) {
        writer.put(rng.u64(..1 << header.slot_bits), header.slot_bits);
        let (component, value) = (ComponentId(rng.u16(..)), random::bytes(rng, 6));
        match rng.u8(..8) {
            0 => record::exit(writer),
            1 => record::component(writer, component, rng.bool().then_some(&value)),
            3 => record::event(writer, EventId(rng.u16(..)), &value),
            2 => {
                record::enter(writer, random::entity_id(rng), PrefabId(rng.u16(..)));
                motion(rng, writer);
                (0..rng.u8(..3))
                    .for_each(|_| record::entering_component(writer, component, &value));
                record::end_of_entry(writer);
            }
            _ => motion(rng, writer),
        }
    }
    writer.as_bytes().to_vec()
}

fn header(rng: &mut Rng, place_m: [f64; 2]) -> Header {
    let [x, z] = place_m.map(|metres| (metres * 1024.0) as i64 + rng.i64(-2000..2000));
    let state = MotorState {
        position: [x, rng.i64(-66_000_000..66_000_000), z],
        velocity: [(); 3].map(|()| rng.i32(-16_000..16_000) >> rng.u8(..16)),
        grounded: rng.bool(),
        gait: if rng.bool() { gait(rng) } else { Gait::PLAIN },
    };
    let progress = Progress { lag_ticks: rng.u8(..64), idle: rng.bool() };
    let own = Own {
        progress: if rng.bool() { progress } else { Progress::default() },
        echo: rng.bool().then(|| Echo { sequence: rng.u8(..), early_ms: rng.u8(..) }),
        state: rng.bool().then_some(state),
    };
    Header {
        sequence: rng.u16(..),
        tick: rng.u16(..),
        slot_bits: rng.u32(MIN_SLOT_BITS..=16),
        anchor_m: state.anchor_m(),
        own: (rng.u8(..4) > 0).then_some(own),
    }
}

fn gait(rng: &mut Rng) -> Gait {
    use Support::*;
    Gait {
        support: random::one_of(rng, &[None, Solid, Ladder, Water, Parent]),
        crouched: rng.bool(),
        dash_wait_ticks: if rng.bool() { rng.u16(..1024) } else { 0 },
        speed: if rng.bool() { rng.u16(..4096) } else { 256 },
        heading: if rng.bool() { rng.u16(..) } else { 0 },
        turns: if rng.bool() { rng.u8(..16) } else { 0 },
        vehicle: rng.bool().then(|| PrefabId(rng.u16(..2000))),
    }
}

fn read(bytes: &[u8], tick_rate: u8, parts: &mut Vec<Json>) -> Result<(), Malformed> {
    let mut reader = PacketReader::new(bytes, tick_rate)?;
    let Header { sequence, tick, anchor_m, own, .. } = reader.header;
    parts.push(json!([sequence, tick, anchor_m, own.map(own_json)]));
    while let Some((slot, record)) = reader.next_record()? {
        parts.push(match record {
            Record::Move(aged) => json!(["move", slot, text::motion(&aged.motion, aged.age_ticks)]),
            Record::Enter { id, prefab, motion, components } => {
                let motion = text::motion(&motion.motion, motion.age_ticks);
                let components = components.iter().map(|(id, value)| (id.0, hex::encode(value)));
                json!(["enter", slot, motion, id, prefab.0, Vec::from_iter(components)])
            }
            Record::Event(id, value) => json!(["event", slot, id.0, hex::encode(value)]),
            Record::Exit => json!(["exit", slot]),
            Record::Component(id, value) => {
                json!(["component", slot, id.0, value.map(hex::encode)])
            }
        });
    }
    Ok(())
}

fn own_json(Own { progress, echo, state }: Own) -> Json {
    json!({
        "lagTicks": progress.lag_ticks,
        "idle": progress.idle,
        "echo": echo.map(|echo| json!({ "sequence": echo.sequence, "earlyMs": echo.early_ms })),
        "state": state.map(text::state),
    })
}
