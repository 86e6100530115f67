//! The notebook: what a sim notes for those who watch it, such as telemetry's events. Nothing in it changes the game.

use std::collections::VecDeque;

use throng_space::Vec3;
use throng_wire::{EntityId, Tick, chart::SimId, control::Report, schema::Schema};

use crate::{
    Sim,
    components::Values,
    driver::Driver,
    entities::{Entities, Placed},
    id_map::IdMap,
};

/// On one tick. More are dropped.
const MAX_SIGHTINGS: usize = 20_000;
const MAX_HANDOFFS: usize = 512;
const TRAIL_S: usize = 8;
/// A player is stuck who has tried to move for this long, and has got no farther than this.
const STUCK_S: u8 = 5;
const STUCK_M: f64 = 0.75;
const PERFORMANCE_INTERVAL_S: i32 = 5;
const MAX_REPORTED_MS: f64 = 60_000.0;
const MAX_MOMENTS: usize = 8;

/// One event for telemetry.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    pub event: String,
    pub at: Vec3,
    /// An account, and a number for its session that tells nothing else.
    pub player: Option<(EntityId, u64)>,
    pub value: Option<f64>,
    pub detail: Option<String>,
    pub seconds_ago: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handoff {
    pub tick: Tick,
    pub entity: EntityId,
    pub to: SimId,
    pub at: Vec3,
}

#[derive(Default)]
struct Track {
    /// Where it was at each second, newest first.
    places: VecDeque<Vec3>,
    pushing_s: u8,
    reported_on: Option<Tick>,
}

#[derive(Default)]
pub struct Notebook {
    /// Whether telemetry's events are wanted.
    pub is_open: bool,
    pub sightings: Vec<Sighting>,
    /// Players who have pressed the report key, each with a note.
    pub moments: Vec<(EntityId, String)>,
    pub handoffs: VecDeque<Handoff>,
    tracks: IdMap<Track>,
}

impl Sighting {
    pub fn new(event: &str, at: Vec3) -> Sighting {
        Sighting {
            event: event.into(),
            at,
            player: None,
            value: None,
            detail: None,
            seconds_ago: 0,
        }
    }
}

impl Sim {
    /// Notes an event of a player's, where its avatar is.
    pub(crate) fn note(&mut self, avatar: EntityId, event: &str, value: Option<f64>) {
        if let Some(body) =
            self.body(avatar).filter(|_| self.notebook.is_open && self.players.has(avatar))
        {
            self.note_sighting(
                Some(avatar),
                Sighting { value, ..Sighting::new(event, body.position) },
            );
        }
    }

    /// It is the event of an entity's player, if that is here. One who has opted out leaves none.
    pub(crate) fn note_sighting(&mut self, of: Option<EntityId>, mut sighting: Sighting) {
        let session = of.and_then(|avatar| Some((avatar, self.players.sessions.get(&avatar)?)));
        let Notebook { is_open, sightings, tracks, .. } = &mut self.notebook;
        if !*is_open
            || sightings.len() >= MAX_SIGHTINGS
            || session.is_some_and(|it| it.1.has_opted_out())
        {
            return;
        }
        let number = |token: &str| {
            u64::from_le_bytes(blake3::hash(token.as_bytes()).as_bytes().as_chunks().0[0])
        };
        sighting.player = session.map(|(avatar, session)| (avatar, number(&session.token)));
        let track =
            of.filter(|_| sighting.event == "death").and_then(|avatar| tracks.get_mut(&avatar));
        for (seconds_ago, at) in (1..).zip(track.into_iter().flat_map(|it| it.places.drain(..))) {
            let (player, value) = (sighting.player, Some(f64::from(seconds_ago)));
            sightings.push(Sighting { player, value, seconds_ago, ..Sighting::new("trail", at) });
        }
        sightings.push(sighting);
    }

    pub(crate) fn note_handoff(&mut self, entity: EntityId, to: SimId) {
        let (body, handoffs) = (self.body(entity), &mut self.notebook.handoffs);
        handoffs.truncate(MAX_HANDOFFS - 1);
        if let Some(it) = body {
            handoffs.push_front(Handoff { tick: self.tick, entity, to, at: it.position })
        }
    }

    pub(crate) fn note_report(&mut self, avatar: EntityId, report: Report) {
        match report {
            Report::Moment { note } if self.notebook.moments.len() < MAX_MOMENTS => {
                self.notebook.moments.push((avatar, note))
            }
            Report::Performance { frame_ms, stall_ms } if self.notebook.is_open => {
                let least = PERFORMANCE_INTERVAL_S * i32::from(self.config.world.tick_rate);
                let last = &mut self.notebook.tracks.entry(avatar).or_default().reported_on;
                if last.is_some_and(|last| self.tick.since(last) < least) {
                    return;
                }
                *last = Some(self.tick);
                for (event, ms) in [("frame_time", frame_ms), ("load_stall", stall_ms)] {
                    if ms > 0.0 {
                        self.note(avatar, event, Some(ms.min(MAX_REPORTED_MS)));
                    }
                }
            }
            _ => {}
        }
    }

    /// Call it once a second.
    pub(crate) fn track_players(&mut self) {
        if !self.notebook.is_open {
            return;
        }
        let (Entities { ecs, .. }, mut stuck) = (&self.entities, Vec::new());
        self.notebook.tracks.retain(|avatar, _| self.players.has(*avatar));
        for (avatar, session) in &self.players.sessions {
            let Ok(it) = ecs.get_entity(session.entity) else { continue };
            let Some((driver, Placed { body, .. })) = it.get::<Driver>().zip(it.get::<Placed>())
            else {
                continue;
            };
            let (track, input) =
                (self.notebook.tracks.entry(*avatar).or_default(), driver.last_input());
            let is_free = !driver.is_held
                && body.gait.speed > 0
                && it.get::<Values>().is_some_and(|it| it.get(Schema::ATTACHMENT).is_none());
            let began = track.places.get(usize::from(track.pushing_s.min(STUCK_S)));
            let is_near = began.is_some_and(|at| (*at - body.position).length() < STUCK_M);
            let is_pushing = is_free && is_near && (input.forward, input.right) != (0, 0);
            track.pushing_s = if is_pushing { track.pushing_s.saturating_add(1) } else { 0 };
            stuck.extend((track.pushing_s == STUCK_S).then_some(*avatar));
            track.places.truncate(TRAIL_S - 1);
            track.places.push_front(body.position);
        }
        for avatar in stuck {
            self.note(avatar, "stuck", None);
        }
    }
}
