//! What a handler asks of the engine: messages, events, timers, spawns and physics.

use throng_space::{Body, Vec3, squares::Block};
use throng_wire::{EntityId, EventId, PrefabId, schema::BodyKind};

use super::{Effect, Turn};
use crate::{
    entities::check,
    game::{
        Cue, Explosion, Fault, Given, Joint, MessageId, Spawn, TimerId,
        fault::within,
        post::{Letter, MAX_LETTERS},
        timers::first_wait,
    },
};

const MAX_ENTITIES: usize = 2_000_000;
const MAX_JOINTS: usize = 16;
const WORK_PER_EFFECT: u64 = 10;
const WORK_PER_SPAWN: u64 = 40;

impl Turn<'_> {
    /// Sends an entity a message, which arrives on the next tick. If the entity is gone by then, the
    /// sender gets [`MessageId::BOUNCED`].
    pub fn send(
        &mut self,
        to: EntityId,
        message: MessageId,
        values: impl Given,
    ) -> Result<(), Fault> {
        self.send_after(0.0, to, message, values)
    }

    #[inline]
    pub fn send_after(
        &mut self,
        delay_s: f64,
        to: EntityId,
        message: MessageId,
        values: impl Given,
    ) -> Result<(), Fault> {
        self.check_post()?;
        let due = Some(self.rules.ticks("delay_s", delay_s)?).filter(|ticks| *ticks > 1);
        let values = values.fill(&self.rules.messages[usize::from(message.0)])?;
        let letter = Letter { from: self.draft.me, to, cue: message.into(), values, serial: None };
        self.request(Effect::Send(letter, due.map(|ticks| self.draft.tick + ticks)))
    }

    /// Shows an event to the clients that see its entity.
    pub fn emit(&mut self, event: EventId, values: impl Given) -> Result<(), Fault> {
        self.me()?;
        self.request(Effect::Emit(event, values.fill(&self.rules.events[event.index()].0)?))
    }

    /// Shows an event to an avatar's own player alone. It always arrives.
    pub fn tell(&mut self, event: EventId, values: impl Given) -> Result<(), Fault> {
        self.require(&[BodyKind::Avatar], "only an avatar has a player to `tell`")?;
        self.request(Effect::Tell(event, values.fill(&self.rules.events[event.index()].0)?))
    }

    /// Starts one of its timers, or starts it again. A repeating one needs no `seconds`.
    pub fn start(&mut self, timer: TimerId, seconds: Option<f64>) -> Result<(), Fault> {
        let (own, known) = (self.own()?, &self.rules.timers[usize::from(timer.0)]);
        if self.rules.handler(own.prefab(), Cue::Timer(timer)).is_none() {
            let (owner, name) =
                (&self.rules.schema.prefabs[own.prefab().index()].name, &known.name);
            return Err(Fault::new(format!("`{owner}` does nothing when `{name}` fires"))
                .with_help(format!(
                    "add `{owner}:on({name}, function(self) ... end)`, \
                     or declare it with `world.cooldown`"
                )));
        }
        let ticks = match (seconds, known.every_ticks) {
            (Some(seconds), _) => self.rules.ticks("seconds", seconds)?,
            (None, Some(period)) => first_wait(own.id(), period),
            (None, None) => {
                return Err(Fault::new(format!(
                    "`{}` does not repeat, so it needs seconds",
                    known.name
                )));
            }
        };
        self.request(Effect::Timer(timer, Some(self.draft.tick + ticks)))
    }

    pub fn stop(&mut self, timer: TimerId) -> Result<(), Fault> {
        self.me()?;
        self.request(Effect::Timer(timer, None))
    }

    /// Makes an entity. It can be sent messages at once, and read from the next tick.
    pub fn spawn(&mut self, prefab: PrefabId, spawn: Spawn) -> Result<EntityId, Fault> {
        self.spend(WORK_PER_SPAWN)?;
        if self.sim.entity_count() + self.draft.effects.len() >= MAX_ENTITIES {
            return Err(Fault::limit(format!("the world has {MAX_ENTITIES} entities already")));
        }
        let usual = match (self.draft.me, spawn.at) {
            (_, Some(_)) => Body::default(),
            (Some(_), _) => self.own()?.body(),
            (None, _) => self.draft.spawn_points.next(&self.sim.config.terrain),
        };
        let is_avatar = self.rules.blueprints[prefab.index()].traits.body == BodyKind::Avatar;
        let own = self
            .draft
            .call
            .joining
            .filter(|id| is_avatar && self.draft.births().all(|it| it.id != *id));
        let id = own.unwrap_or(EntityId(self.draft.next_id));
        let birth = self.rules.conceive(id, prefab, &spawn, (usual.position, usual.yaw))?;
        self.request(Effect::Spawn(birth.into()))?;
        self.draft.next_id += u64::from(own.is_none());
        Ok(id)
    }

    /// Asks for an avatar to drive a vehicle. Both get [`MessageId::BOARDED`], or if the vehicle is
    /// taken the avatar gets [`MessageId::BOUNCED`].
    pub fn drive(&mut self, vehicle: EntityId) -> Result<(), Fault> {
        self.require(&[BodyKind::Avatar], "only an avatar can drive")?;
        if self.sim.traits[self.entity(vehicle)?.prefab().index()].body != BodyKind::Vehicle {
            return Err(Fault::new("this is not a vehicle")
                .with_help("give its prefab `body = \"vehicle\"`"));
        }
        self.request(Effect::Drive(vehicle))
    }

    /// Gets out of the vehicle, if it is in one.
    pub fn alight(&mut self) -> Result<(), Fault> {
        self.me()?;
        self.request(Effect::Alight)
    }

    /// Joins a dynamic body to another, or to the ground.
    pub fn add_joint(&mut self, other: Option<EntityId>, joint: Joint) -> Result<(), Fault> {
        self.require(&[BodyKind::Dynamic], "only a dynamic body can have joints")?;
        let drafted =
            self.draft.effects.iter().filter(|effect| matches!(effect, Effect::Joint(..)));
        if self.sim.joint_count(self.me()?) + drafted.count() >= MAX_JOINTS {
            return Err(Fault::new(format!("a body has at most {MAX_JOINTS} joints")));
        }
        let reach_m = self.sim.config.reach_m;
        within("at", (joint.at - self.own()?.position()).length(), 0.0..=reach_m).map_err(
            |_| Fault::new("a joint's `at` is a position in the world, within reach of the body"),
        )?;
        within("axis", joint.axis.length(), 1e-6..=1e6)?;
        within("length_m", joint.length_m.unwrap_or(0.0), 0.0..=reach_m)?;
        self.request(Effect::Joint(other, joint.into()))
    }

    pub fn remove_joints(&mut self) -> Result<(), Fault> {
        self.me()?;
        self.request(Effect::RemoveJoints)
    }

    /// Pushes the bodies around it that are not behind cover, and sends each [`MessageId::BLAST`].
    pub fn explode(&mut self, explosion: Explosion) -> Result<(), Fault> {
        within("radius_m", explosion.radius_m, 0.01..=self.sim.config.reach_m)?;
        within("damage", explosion.damage, -1e9..=1e9)?;
        check(Body { velocity: Vec3::new(explosion.push_m_per_s, 0.0, 0.0), ..Body::default() })?;
        let at = self.own()?.eye();
        let near = self.sim.index.within(Block::around(at.x, at.z, [explosion.radius_m; 2]));
        self.spend(
            (explosion.radius_m * explosion.radius_m) as u64
                + WORK_PER_EFFECT * near.count() as u64,
        )?;
        self.request(Effect::Explode(at, explosion))
    }

    #[inline]
    pub(in crate::game) fn check_post(&self) -> Result<(), Fault> {
        match self.post.has_room(self.draft.effects.len() + 1) {
            true => Ok(()),
            false => Err(Fault::limit(format!("{MAX_LETTERS} messages are waiting already"))
                .with_help("look for handlers that each send more than one to another")),
        }
    }

    #[inline]
    pub(in crate::game) fn request(&mut self, effect: Effect) -> Result<(), Fault> {
        self.spend(WORK_PER_EFFECT)?;
        self.draft.effects.push(effect);
        Ok(())
    }
}
