//! Runs one handler, and keeps one that fails from flooding the log or holding up the tick.

use std::{
    collections::BTreeSet,
    panic::{AssertUnwindSafe, catch_unwind},
};

use rustc_hash::FxHashMap;
use throng_wire::{EntityId, PrefabId, Value, schema::Cost};

use super::{Cue, Fault, Game, MessageId, Notice, Place, Shot, rules::HandlerId};
use crate::Sim;

/// What running any handler costs, beside what it then does.
const WORK_PER_CALL: u64 = 25;
/// An entity whose handler has hit a limit this many times running is rested between tries: for a
/// second, and then twice as long each time, up to about a minute.
const STRIKES: u32 = 3;
const MAX_REPORTS: usize = 200;

/// What a handler is called with.
#[derive(Default)]
pub struct Call {
    pub cue: Option<Cue>,
    pub values: Vec<Value>,
    /// Those of the values, where no cue names them.
    pub names: &'static [&'static str],
    /// The id that a joining player's avatar is to have.
    pub joining: Option<EntityId>,
    /// It handles a saved message, so those that it sends are saved too.
    pub lasts: bool,
    pub shot: Option<Shot>,
    /// Taken before the handler runs, and given back if it is undone.
    pub cost: Option<Cost>,
    /// How many watchers led to this one.
    pub depth: u32,
}

impl Call {
    #[inline]
    pub fn of(cue: Cue, values: Vec<Value>) -> Call {
        Call { cue: Some(cue), values, ..Call::default() }
    }
}

/// What a handler gave back.
pub struct Done {
    pub result: Option<Vec<Value>>,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Watchdog {
    reported: BTreeSet<(HandlerId, Option<Place>)>,
    /// By entity and handler: its strikes, and the tick until which it rests.
    strikes: FxHashMap<Option<EntityId>, FxHashMap<HandlerId, (u32, u64)>>,
}

impl Watchdog {
    pub fn forget(&mut self, entity: EntityId) {
        self.strikes.remove(&Some(entity));
    }
}

impl Game {
    /// Runs an entity's handler for a cue, if it has one. Returns whether the entity exists.
    #[inline]
    pub(super) fn cue(&mut self, sim: &mut Sim, entity: EntityId, call: Call) -> bool {
        self.greet(sim, entity);
        let Some(prefab) = sim.prefab_of(entity) else { return false };
        if call.cue != Some(Cue::Message(MessageId::SPAWNED)) {
            self.run_cue(sim, (entity, prefab), call);
        }
        true
    }

    /// `Spawned` waits in the post, but goes before anything that would overtake it.
    #[inline]
    pub(super) fn greet(&mut self, sim: &mut Sim, entity: EntityId) {
        if !self.unborn.is_empty()
            && self.unborn.remove(&entity)
            && let Some(prefab) = sim.prefab_of(entity)
        {
            self.residents.touch(entity);
            self.run_cue(sim, (entity, prefab), Call::of(MessageId::SPAWNED.into(), Vec::new()));
        }
    }

    #[inline]
    fn run_cue(&mut self, sim: &mut Sim, (entity, prefab): (EntityId, PrefabId), call: Call) {
        if let Some(handler) = call.cue.and_then(|cue| self.rules.handler(prefab, cue)) {
            // A failure has been reported, and nobody waits for an answer.
            let _ = self.run(sim, handler, Some(entity), call);
        }
    }

    pub(super) fn run(
        &mut self,
        sim: &mut Sim,
        handler: HandlerId,
        entity: Option<EntityId>,
        call: Call,
    ) -> Result<Done, Fault> {
        let strikes = self.watchdog.strikes.get(&entity).and_then(|it| it.get(&handler)).copied();
        if strikes.is_some_and(|(count, until)| count >= STRIKES && self.ticks < until) {
            return Err(Fault::limit("this handler is resting after it kept hitting a limit"));
        }
        let depth = call.depth;
        sim.look_as(entity);
        self.draft.begin(sim, entity, call);
        let (began_ns, mut turn) = (sim.stopwatch.read(), self.turn(sim));
        // A handler has changed nothing but its draft, so even a panic leaves the world whole.
        let outcome = catch_unwind(AssertUnwindSafe(|| turn.rules().code(handler).1(&mut turn)))
            .unwrap_or_else(|_| Err(Fault::limit("the handler panicked")));
        self.handlers_run += 1;
        sim.stopwatch.count_handler(handler, began_ns);
        self.work += WORK_PER_CALL + self.labour.count(self.draft.work.get());
        self.notices.extend(self.draft.printed.drain(..).map(Notice::Printed));
        match outcome {
            Ok(()) => {
                if strikes.is_some() {
                    _ = self.watchdog.strikes.get_mut(&entity).map(|it| it.remove(&handler))
                }
                let done = Done { result: self.draft.result.take() };
                self.commit(sim, depth);
                Ok(done)
            }
            Err(fault) => {
                self.report(sim, (handler, entity), &fault);
                Err(fault)
            }
        }
    }

    pub(super) fn report(
        &mut self,
        sim: &Sim,
        (handler, entity): (HandlerId, Option<EntityId>),
        fault: &Fault,
    ) {
        let Watchdog { reported, strikes } = &mut self.watchdog;
        if fault.is_limit() {
            let (count, until) = strikes.entry(entity).or_default().entry(handler).or_default();
            *count += 1;
            *until = self.ticks + (sim.ticks_per_s() << count.saturating_sub(STRIKES).min(6));
        }
        // A limit strikes at another line each time.
        let place = fault.trace().first().filter(|_| !fault.is_limit()).cloned();
        if !fault.is_refusal() && reported.len() < MAX_REPORTS && reported.insert((handler, place))
        {
            self.notices.push(Notice::Failed(fault.clone().in_handler(self.rules.code(handler).0)));
        }
    }
}
