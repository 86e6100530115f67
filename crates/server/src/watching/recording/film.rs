//! A recording's film: what there was to see on each tick, in JSON that every later release reads.
//!
//! Snapshots and inputs mean something only to a sim that works as theirs did. The film outlasts them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use throng_content::Problem;
use throng_sim::game::Film;

use super::{
    file::{Kind, Reader, Record, damaged},
    tape::Piece,
};
use crate::Host;

#[derive(Default)]
pub struct Camera {
    film: Film,
    /// A frame to a line.
    lines: Vec<u8>,
    tick: Option<u64>,
}

impl Camera {
    pub fn shoot(&mut self, host: &Host) {
        let tick = host.game.ticks();
        if self.tick.replace(tick) != Some(tick) {
            let frame = self.film.shoot(&host.sim, tick, None);
            serde_json::to_writer(&mut self.lines, &frame).expect("a vector takes any JSON");
            self.lines.push(b'\n');
        }
    }

    pub fn take_frames(&mut self) -> Option<Piece> {
        let (tick, bytes) = (self.tick?, std::mem::take(&mut self.lines));
        (!bytes.is_empty()).then_some(Piece { kind: Kind::Frames, tick, bytes, shares: Vec::new() })
    }

    /// Of the tick that it has just shot. A viewer can begin there.
    pub fn still(&mut self, host: &Host) -> Piece {
        let tick = host.game.ticks();
        let bytes = self.film.still(&host.sim, tick).to_string().into();
        Piece { kind: Kind::Still, tick, bytes, shares: Vec::new() }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Frame {
    pub tick: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    world: Option<Json>,
    came: Vec<Json>,
    went: Vec<u64>,
    /// A slot and five numbers, in turn.
    poses: Vec<Json>,
    components: Vec<(u64, u64, Json)>,
}

/// All that the frames so far have said, by slot.
#[derive(Default)]
struct Scene {
    world: Option<Json>,
    actors: BTreeMap<u64, Actor>,
}

#[derive(Default)]
struct Actor {
    arrival: Json,
    pose: Vec<Json>,
    components: BTreeMap<u64, Json>,
}

impl Scene {
    fn take_in(&mut self, Frame { world, came, went, poses, components, .. }: Frame) {
        self.world = world.or(self.world.take());
        for slot in &went {
            drop(self.actors.remove(slot));
        }
        let arrival =
            |it: Json| Some((it["slot"].as_u64()?, Actor { arrival: it, ..Actor::default() }));
        self.actors.extend(came.into_iter().filter_map(arrival));
        for pose in poses.chunks_exact(6) {
            let actor = pose[0].as_u64().and_then(|slot| self.actors.get_mut(&slot));
            if let Some(it) = actor {
                it.pose = pose.into();
            }
        }
        for (slot, component, values) in components {
            self.actors.entry(slot).and_modify(|it| drop(it.components.insert(component, values)));
        }
    }

    fn into_frame(self, tick: u64) -> Frame {
        let mut frame = Frame { tick, world: self.world, ..Frame::default() };
        for (slot, Actor { arrival, pose, components }) in self.actors {
            frame.came.push(arrival);
            frame.poses.extend(pose);
            let held = components.into_iter().filter(|(_, values)| !values.is_null());
            frame.components.extend(held.map(|(component, values)| (slot, component, values)));
        }
        frame
    }
}

pub fn frames_in(reader: &Reader, record: &Record) -> Result<Vec<Frame>, Problem> {
    let bytes = reader.read(record)?;
    let frames = serde_json::Deserializer::from_slice(&bytes).into_iter();
    frames.collect::<Result<_, _>>().map_err(|_| damaged(reader.path()))
}

/// A frame for each tick from one to before another, of which the first is whole.
pub fn screen(
    reader: &Reader,
    records: &[Record],
    [from, end]: [u64; 2],
) -> Result<Vec<Frame>, Problem> {
    let still = records.iter().rposition(|it| it.kind == Kind::Still && it.key <= from);
    let mut later =
        records[still.map_or(0, |it| it + 1)..].iter().filter(|it| it.kind == Kind::Frames);
    let (mut scene, mut found) = (Scene::default(), BTreeMap::new());
    let mut next = still.map(|it| &records[it]).or_else(|| later.next());
    while let Some(record) = next {
        for frame in frames_in(reader, record)? {
            match frame.tick <= from {
                true => scene.take_in(frame),
                false => drop(found.insert(frame.tick, frame)),
            }
        }
        next = later.next().filter(|_| record.key.saturating_add(1) < end);
    }
    found.insert(from, scene.into_frame(from));
    // A sim that was late may have skipped some.
    Ok((from..end)
        .map(|tick| found.remove(&tick).unwrap_or(Frame { tick, ..Frame::default() }))
        .collect())
}
