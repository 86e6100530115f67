//! A draft: what a handler has done so far, none of which has happened yet.

use std::cell::Cell;

use fastrand::Rng;
use throng_space::{Body, Vec3};
use throng_wire::{ComponentId, EntityId, EventId, Value, frame::Visibility};

use crate::{
    Sim,
    game::{
        CounterId, Explosion, Fetch, Joint, LeaderboardId, TimerId, items::Deal, post::Letter,
        rules::Birth, runner::Call, services::Errand, streaming::Edit,
    },
    spawning::SpawnPoints,
    walking::Walk,
};

pub enum Effect {
    Spawn(Box<Birth>),
    /// With the tick that it is for, unless that is the next.
    Send(Letter, Option<u64>),
    Emit(EventId, Vec<Value>),
    Tell(EventId, Vec<Value>),
    /// With the tick on which it fires, or none to stop it.
    Timer(TimerId, Option<u64>),
    Drive(EntityId),
    Alight,
    Joint(Option<EntityId>, Box<Joint>),
    RemoveJoints,
    Explode(Vec3, Explosion),
    Deal(Box<Deal>),
    /// A transaction's tag, and why it failed.
    Outcome(String, Option<String>),
    Perform(Box<Errand>),
    Fetch(Box<Fetch>),
    Count(CounterId, i64),
    Score(LeaderboardId, Option<i64>),
    Edit(Edit),
    /// With none it halts.
    Walk(Option<Box<Walk>>),
    /// The fields of a noise, and how far it carries.
    Noise(Vec<Value>, f64),
    /// It thinks on this tick, if it is awake.
    Startle,
    /// A view for its player.
    Show(Vec<u8>),
    /// Zones to load or unload, for everyone or for an avatar's party.
    Switch(Vec<(String, bool)>, Option<EntityId>),
    Record(Box<crate::Sighting>),
}

/// One is used for every call in turn, so that its lists keep their room.
pub struct Draft {
    pub me: Option<EntityId>,
    pub call: Call,
    /// Those of its own that it has written, or removed.
    pub components: Vec<(ComponentId, Option<Vec<Value>>)>,
    pub body: Option<Body>,
    /// Its position was set.
    pub leaps: bool,
    pub visibility: Option<Visibility>,
    pub view_m: Option<u16>,
    pub effects: Vec<Effect>,
    pub despawns: bool,
    pub result: Option<Vec<Value>>,
    pub next_id: u64,
    pub spawn_points: SpawnPoints,
    pub rng: Rng,
    pub work: Cell<u64>,
    pub printed: Vec<String>,
    /// Since the game began.
    pub tick: u64,
    /// Each on this tick.
    pub prints: u32,
    calls: u64,
}

impl Draft {
    pub fn new(sim: &Sim) -> Draft {
        Draft {
            me: None,
            call: Call::default(),
            components: Vec::new(),
            body: None,
            leaps: false,
            visibility: None,
            view_m: None,
            effects: Vec::new(),
            despawns: false,
            result: None,
            next_id: 0,
            spawn_points: sim.spawn_points,
            rng: Rng::with_seed(0),
            work: Cell::new(0),
            printed: Vec::new(),
            tick: 0,
            prints: 0,
            calls: 0,
        }
    }

    pub fn begin_tick(&mut self, tick: u64) {
        (self.tick, self.prints, self.calls) = (tick, 0, 0);
    }

    /// The tick, and how many calls it has had, from which the next draws its random numbers.
    pub fn calls_made(&self) -> [u64; 2] {
        [self.tick, self.calls]
    }

    pub fn resume(&mut self, [tick, calls]: [u64; 2]) {
        (self.tick, self.calls) = (tick, calls);
    }

    #[inline]
    pub fn begin(&mut self, sim: &Sim, me: Option<EntityId>, call: Call) {
        self.components.clear();
        self.effects.clear();
        (self.body, self.leaps, self.visibility, self.view_m) = (None, false, None, None);
        (self.despawns, self.result) = (false, None);
        (self.next_id, self.spawn_points) = (sim.entities.next_id, sim.spawn_points);
        self.work.set(0);
        self.calls += 1;
        // Each call has numbers of its own, so none depends on how many another drew.
        let mix = |a: u64, b: u64| Rng::with_seed(a).u64(..) ^ b;
        self.rng = Rng::with_seed(mix(
            mix(mix(sim.config.seed, self.tick), self.calls),
            sim.border.me.number.into(),
        ));
        if let Some((cost, values)) =
            call.cost.and_then(|cost| Some((cost, sim.get(me?, cost.component)?)))
        {
            let mut values = values.to_vec();
            if let Value::Int(n) = &mut values[cost.field] {
                *n -= cost.amount;
            }
            self.components.push((cost.component, Some(values)));
        }
        (self.me, self.call) = (me, call);
    }

    pub fn births(&self) -> impl Iterator<Item = &Birth> {
        self.effects.iter().filter_map(|effect| {
            if let Effect::Spawn(birth) = effect { Some(&**birth) } else { None }
        })
    }

    #[inline]
    pub fn component(&self, component: ComponentId) -> Option<Option<&[Value]>> {
        self.components
            .iter()
            .find(|(known, _)| *known == component)
            .map(|(_, values)| values.as_deref())
    }
}
