//! The game: a world's rules, and the handlers that they run on each tick.
//!
//! A handler writes only its own entity, reads others as the last tick left them, and works on a
//! draft that takes effect whole or not at all. Rust and Luau are two ways to write one.

mod actions;
mod adjusting;
mod cluster;
mod commit;
mod company;
mod fault;
mod field;
mod filming;
mod inspecting;
mod install;
mod items;
mod joining;
mod npcs;
mod options;
mod orders;
pub mod plain;
mod post;
mod quests;
mod rules;
mod runner;
mod saving;
mod services;
mod snapshot;
pub mod spelling;
mod streaming;
mod telemetry;
mod timers;
mod turn;
mod views;

use rustc_hash::FxHashSet;
use throng_wire::{EntityId, Value, saved::Opening};

pub use self::{
    adjusting::Adjustment,
    company::Channel,
    fault::{Fault, Place},
    field::{Field, Given, InOrder, Layout},
    filming::Film,
    items::loot::roll as roll_loot,
    npcs::{Facts, Mind, Noise, Task, TaskOutcome},
    options::{
        Access, ActionOptions, ComponentOptions, EventOptions, Fetch, Filter, Inventory,
        LobbyOptions, PrefabOptions, Senses, Spawn, SpawnerOptions, Transaction, WalkerOptions,
    },
    orders::{Order, Sessions, Verdict},
    quests::{Counts, Ending, Exchange, Quest, QuestStage, QuestState, Speech, Step, Trigger},
    rules::{CounterId, Cue, DeclaredId, LeaderboardId, MessageId, Rules, TimerId},
    saving::{Health, Migration, Standing},
    streaming::{Geography, Item, Placing, Surveyed, ZonePlan},
    telemetry::Recorded,
    turn::{Brush, EntityRef, Hit, LandObject, MAX_BODY_BYTES, MAX_WORK, Turn},
};
use self::{
    cluster::Cluster,
    company::{Petition, Petitions},
    npcs::Herds,
    orders::Orders,
    post::{Letter, Post},
    runner::{Call, Watchdog},
    saving::{Books, Histories, Letters, Loader, Residents},
    services::Errands,
    snapshot::Labour,
    streaming::Streaming,
    telemetry::Vital,
    timers::Timers,
    turn::Draft,
    views::Views,
};
use crate::{Config, Event, Sim, System};
pub use crate::{
    physics::{Explosion, Joint, JointKind},
    rewind::Shot,
    walking::{Target, Walk, Walking},
};

/// The work that handlers may do in a second, in units of about one turn of a Luau loop. What is
/// over a tick's share waits for the next tick.
const WORK_PER_S: u64 = 18_000_000;

/// Declares a world's rules. It is run again for each reload.
pub type Setup<'a> = &'a dyn Fn(&mut Rules) -> Result<(), Fault>;

/// Something for the log.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Joined {
        avatar: EntityId,
        name: String,
    },
    Left {
        avatar: EntityId,
    },
    Printed(String),
    /// A handler failed in a way that it had not since the last reload.
    Failed(Fault),
    /// Why saving has begun to fail, or nothing once it works again.
    Saving(Option<String>),
}

pub struct Game {
    rules: Rules,
    /// Since the game began, or on a cluster since that did.
    ticks: u64,
    post: Post,
    /// The entities whose handler for `Spawned` has yet to run.
    unborn: FxHashSet<EntityId>,
    timers: Timers,
    books: Books,
    residents: Residents,
    loader: Loader,
    letters: Letters,
    histories: Histories,
    is_commit_due: bool,
    was_failing: bool,
    errands: Errands,
    orders: Orders,
    views: Views,
    petitions: Petitions,
    cluster: Cluster,
    streaming: Streaming,
    herds: Herds,
    draft: Draft,
    watchdog: Watchdog,
    /// On this tick.
    work: u64,
    /// The avatar whose actions were the last to be handled.
    last_served: EntityId,
    notices: Vec<Notice>,
    labour: Labour,
    health: Option<Vital>,
    /// While set, timers and messages wait.
    pub is_paused: bool,
    pub handlers_run: u64,
}

impl Game {
    pub fn start(config: Config, opening: &Opening, setup: Setup) -> Result<(Sim, Game), Fault> {
        Game::begin(config, opening, setup, false)
    }

    fn begin(
        config: Config,
        opening: &Opening,
        setup: Setup,
        resumes: bool,
    ) -> Result<(Sim, Game), Fault> {
        let mut sim = Sim::new(config);
        let mut game = Game {
            books: Books::open(&mut sim, opening)?,
            rules: Rules::inherit(&sim, resumes)?,
            ticks: sim.config.ticks,
            post: Post::default(),
            unborn: FxHashSet::default(),
            timers: Timers::default(),
            residents: Residents::default(),
            loader: Loader::default(),
            letters: Letters::default(),
            histories: Histories::open(opening)?,
            is_commit_due: false,
            was_failing: false,
            errands: Errands::default(),
            orders: Orders::default(),
            views: Views::default(),
            petitions: Petitions::default(),
            cluster: Cluster::default(),
            streaming: Streaming::default(),
            herds: Herds::default(),
            draft: Draft::new(&sim),
            watchdog: Watchdog::default(),
            work: 0,
            last_served: EntityId(0),
            notices: Vec::new(),
            labour: Labour::default(),
            health: None,
            is_paused: false,
            handlers_run: 0,
        };
        let viewer = sim.world().viewer.clone();
        let edition = sim.border.edition;
        game.reload(&mut sim, setup, viewer, edition)?;
        if let Some(ticket) = sim.config.berth.charter.as_ref().map(|charter| charter.ticket) {
            game.petition(&mut sim, Petition::Ready(ticket));
        }
        Ok((sim, game))
    }

    /// Runs between [`Sim::advance`] and [`Sim::publish`]. Actions, timers and messages each get a
    /// third of the tick's work and whatever those before them left, so that none starves another.
    pub fn tick(&mut self, sim: &mut Sim) {
        self.ticks += 1;
        self.work = 0;
        self.draft.begin_tick(self.ticks);
        let share = WORK_PER_S / sim.ticks_per_s() / 3;
        self.take_in_land(sim);
        sim.lap(System::Land);
        self.take_in(sim);
        sim.lap(System::Saving);
        if sim.border.is_shared {
            self.begin_among_sims(sim);
            sim.lap(System::Borders);
        }
        self.post_events(sim, share / 2);
        let letters = self.post.collect(self.ticks);
        sim.lap(System::Messages);
        self.follow_orders(sim);
        self.follow_petitions(sim);
        self.admit_arrivals(sim);
        sim.lap(System::Players);
        if !self.is_settling() {
            self.handle_actions(sim, share.max(self.work + share / 2));
            sim.lap(System::Actions);
        }
        if !self.is_paused && !self.is_settling() {
            self.fire_timers(sim, self.work.max(share) + share);
            sim.lap(System::Timers);
            self.deliver(sim, letters, self.work.max(2 * share) + share);
            sim.lap(System::Messages);
            self.run_npcs(sim, self.work + 2 * share);
            sim.lap(System::Minds);
            self.run_errands(sim, self.work + share / 2);
            self.follow_agenda(sim);
            sim.lap(System::Actions);
        }
        self.stream(sim);
        sim.lap(System::Land);
        if sim.border.is_shared {
            self.end_among_sims(sim);
            sim.lap(System::Borders);
        }
        self.save(sim);
        sim.lap(System::Saving);
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// How many messages are waiting.
    pub fn post_len(&self) -> usize {
        self.post.len()
    }

    /// Runs code as a handler of an entity, or of none, from outside any tick.
    pub fn intervene(
        &mut self,
        sim: &mut Sim,
        entity: Option<EntityId>,
        handler: &dyn Fn(&mut Turn) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        sim.look_as(entity);
        self.draft.begin(sim, entity, Call::default());
        handler(&mut self.turn(sim))?;
        self.commit(sim, 0);
        Ok(())
    }

    /// Turns what the sim has seen into calls, or once `most_work` is done into letters.
    fn post_events(&mut self, sim: &mut Sim, most_work: u64) {
        let mut events: Vec<_> = std::iter::from_fn(|| sim.poll_event()).collect();
        // Triggers hear first, while whatever has entered them is sure to exist.
        events.sort_by_key(|event| !matches!(event, Event::Entered { .. } | Event::Exited { .. }));
        for event in events {
            let (to, cue, values) = match event {
                Event::Entered { trigger, other } => {
                    (trigger, MessageId::ENTERED.into(), vec![other.into()])
                }
                Event::Exited { trigger, other } => {
                    (trigger, MessageId::EXITED.into(), vec![other.into()])
                }
                Event::Struck { entity, other, at, normal } => {
                    (entity, MessageId::STRUCK.into(), vec![other.into(), at.into(), normal.into()])
                }
                Event::Walked { entity, has_arrived } => {
                    self.startle(entity);
                    (entity, MessageId::WALKED.into(), vec![has_arrived.into()])
                }
                Event::Pressed { avatar, input, down } => (avatar, input.into(), vec![down.into()]),
                Event::Left { avatar } if !self.is_sure_of(avatar) => {
                    sim.events.push_back(event);
                    continue;
                }
                Event::Left { avatar } => {
                    self.see_off(sim, avatar);
                    continue;
                }
            };
            // While any of these waits in the post, the rest follow it there, to keep their order.
            match self.work < most_work
                && self.post.is_in_time()
                && self.is_sure_of(to)
                && !self.is_settling()
            {
                true => drop(self.cue(sim, to, Call::of(cue, values))),
                false => self.notify(sim, to, cue, values),
            }
        }
    }

    /// Sends one of the engine's own messages, if its entity has a handler for it.
    fn notify(&mut self, sim: &Sim, to: EntityId, cue: impl Into<Cue>, values: Vec<Value>) {
        let cue = cue.into();
        let is_far = sim.border.is_shared && !sim.border.has_ended(to);
        let is_handled =
            sim.seen_prefab(to).map_or(is_far, |it| self.rules.handler(it, cue).is_some());
        if is_handled && self.post.has_room(1) {
            self.post_letter(sim, Letter::from_engine(to, cue, values), None, false);
        }
    }
}
