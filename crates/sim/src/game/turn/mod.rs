//! A turn: all that one call of a handler can see and do.

mod dealing;
mod draft;
mod keeping;
mod land;
mod queries;
mod reading;
mod requests;
mod writing;

use throng_space::Vec3;
use throng_wire::{EntityId, FromValue, Value, content::Bounds, schema::BodyKind};

pub(super) use self::{
    draft::{Draft, Effect},
    queries::point,
};
pub use self::{
    keeping::MAX_BODY_BYTES,
    land::{Brush, LandObject},
    queries::Hit,
    reading::EntityRef,
};
use super::{
    Cue, Fault, Game, Given, Layout, Rules, Shot, post::Post, saving::Books, timers::Timers,
};
use crate::Sim;

/// The work that one call may do, in units of about one turn of a Luau loop.
pub const MAX_WORK: u64 = 200_000;
const PRINTS_PER_TICK: u32 = 10;

/// What a handler is given. It writes only its own entity, and nothing that it does takes effect
/// unless it returns `Ok`.
pub struct Turn<'a> {
    sim: &'a Sim,
    rules: &'a Rules,
    timers: &'a Timers,
    post: &'a Post,
    books: &'a Books,
    /// How many of each are under way.
    errands: usize,
    fetches: usize,
    draft: &'a mut Draft,
}

impl Game {
    #[inline]
    pub(super) fn turn<'a>(&'a mut self, sim: &'a Sim) -> Turn<'a> {
        let Game { rules, timers, post, books, draft, .. } = self;
        Turn {
            sim,
            rules,
            timers,
            post,
            books,
            errands: self.errands.len(),
            fetches: self.orders.fetches(),
            draft,
        }
    }
}

impl<'a> Turn<'a> {
    /// A field of the message, action or input that is being handled.
    pub fn field<T: FromValue>(&self, name: &str) -> Result<T, Fault> {
        let call = &self.draft.call;
        let index = match (self.call_layout(), call.cue, name) {
            (Some(layout), ..) => layout.index_of(name)?,
            (_, Some(Cue::Input(_)), "down") => 0,
            _ => call.names.iter().position(|known| *known == name).unwrap_or(usize::MAX),
        };
        let value = call
            .values
            .get(index)
            .ok_or_else(|| Fault::new(format!("this handler has no field `{name}`")))?;
        self.typed(value, name)
    }

    /// Where an aimed action's ray ended, judged as the shooter's screen showed the world.
    pub fn shot(&self) -> Option<Shot> {
        self.draft.call.shot
    }

    /// Gives an action its result.
    pub fn answer(&mut self, values: impl Given) -> Result<(), Fault> {
        let layout =
            self.result_layout().ok_or_else(|| Fault::new("only an action has a result"))?;
        self.draft.result = Some(values.fill(layout)?);
        Ok(())
    }

    /// Seconds since the world began, the time that its server was off included.
    pub fn time_s(&self) -> f64 {
        self.books.age_s + self.draft.tick as f64 * self.sim.tick_s()
    }

    /// From 0 up to 1. The same inputs give the same numbers.
    pub fn random(&mut self) -> f64 {
        self.draft.rng.f64()
    }

    /// The point on the terrain at this x and z.
    pub fn ground(&self, x: f64, z: f64) -> Vec3 {
        let terrain = &self.sim.config.terrain;
        // Land that is not loaded has to be worked out. Whatever is asked next fails if this was too much.
        let _ = self.spend(if terrain.covers(Bounds::around(x, z, 0.0)) { 0 } else { 50 });
        Vec3::new(x, terrain.height_m(x, z), z)
    }

    /// The next of some points that lie evenly within the world's `spawn_radius_m` of its centre.
    pub fn spawn_point(&mut self) -> Vec3 {
        self.draft.spawn_points.next(&self.sim.config.terrain).position
    }

    /// The world's declarations, as when looking up one that Luau made.
    pub fn rules(&self) -> &'a Rules {
        self.rules
    }

    #[doc(hidden)]
    pub fn admit(&mut self, avatar: EntityId) -> Result<(), Fault> {
        let birth = self.draft.births().find(|birth| birth.id == avatar);
        match birth.map(|birth| self.rules.blueprints[birth.prefab.index()].traits.body) {
            Some(BodyKind::Avatar) if self.draft.call.joining == Some(avatar) => Ok(()),
            Some(BodyKind::Avatar) => {
                Err(Fault::new("`on_join` must return the first avatar that it spawns"))
            }
            Some(_) => Err(Fault::new("`on_join` returned an entity that is not an avatar")
                .with_help("give its prefab `body = \"avatar\"`")),
            None => Err(Fault::new("`on_join` must return an entity that it has spawned")),
        }
    }

    pub(super) fn rewrite(&mut self, text: Option<String>) {
        self.draft.result = text.map(|text| vec![text.into()]);
    }

    pub(super) fn sim(&self) -> &'a Sim {
        self.sim
    }

    pub(super) fn effects(&self) -> &[Effect] {
        &self.draft.effects
    }

    pub(super) fn add_effect(&mut self, effect: Effect) {
        self.draft.effects.push(effect);
    }

    pub(super) fn me(&self) -> Result<EntityId, Fault> {
        self.draft.me.ok_or_else(|| Fault::new("this handler has no entity of its own"))
    }

    fn typed<T: FromValue>(&self, value: &Value, name: &str) -> Result<T, Fault> {
        T::from_value(&self.without_the_despawned(value))
            .ok_or_else(|| Fault::new(format!("`{name}` is not a {}", std::any::type_name::<T>())))
    }
}

/// What the Luau binding needs. Not stable API.
#[doc(hidden)]
impl<'a> Turn<'a> {
    pub fn reborrow(&mut self) -> Turn<'_> {
        Turn { draft: self.draft, ..*self }
    }

    pub fn entity_id(&self) -> Option<EntityId> {
        self.draft.me
    }

    pub fn cue(&self) -> Option<Cue> {
        self.draft.call.cue
    }

    pub fn values(&self) -> &[Value] {
        &self.draft.call.values
    }

    pub fn names(&self) -> &'static [&'static str] {
        self.draft.call.names
    }

    pub fn call_layout(&self) -> Option<&'a Layout> {
        self.rules.layout(self.draft.call.cue?.into())
    }

    pub fn result_layout(&self) -> Option<&'a Layout> {
        let Cue::Action(action) = self.draft.call.cue? else { return None };
        Some(&self.rules.actions[action.index()].result)
    }

    /// Counts work against the call's limit.
    #[inline]
    pub fn spend(&self, work: u64) -> Result<(), Fault> {
        self.draft.work.set(self.draft.work.get() + work);
        match self.draft.work.get() <= MAX_WORK {
            true => Ok(()),
            false => Err(Fault::limit("the handler does too much in one call")
                .with_help("look for a loop that never ends, or spread the work with a timer")),
        }
    }

    pub fn print(&mut self, line: String) {
        self.draft.prints += 1;
        match self.draft.prints {
            PRINTS_PER_TICK => {
                self.draft.printed.push("(the rest of this tick's printing is left out)".into())
            }
            prints if prints < PRINTS_PER_TICK => self.draft.printed.push(line),
            _ => {}
        }
    }

    /// Whether an entity exists, in memory or in the store, or will once this handler has taken effect.
    #[inline]
    pub fn exists(&self, id: EntityId) -> bool {
        self.sim.entities.by_id.contains_key(&id)
            || (self.sim.entities.next_id..self.draft.next_id).contains(&id.0)
            || self.draft.call.joining == Some(id)
            || match self.sim.border.is_shared {
                true => self.sim.entities.ghosts.contains_key(&id) || self.sim.exists_elsewhere(id),
                false => self.sim.entities.dormant.contains_key(&id),
            }
    }

    /// A reference to a despawned entity reads as none, and drops out of a list or a map's keys.
    #[inline]
    pub fn without_the_despawned(&self, value: &Value) -> Value {
        match *value {
            Value::Int(n) => Value::Int(n),
            Value::Entity(id) => Value::Entity(id.filter(|id| self.exists(*id))),
            _ => self.purged(value),
        }
    }

    fn purged(&self, value: &Value) -> Value {
        let is_gone = |value: &Value| {
            matches!(
                value,
                Value::Entity(id) if id.is_none_or(|id| !self.exists(id))
            )
        };
        let mut value = value.clone();
        value.walk(&mut |value| match value {
            Value::List(items) => items.retain(|item| !is_gone(item)),
            Value::Map(pairs) => pairs.retain(|(key, _)| !is_gone(key)),
            _ if is_gone(value) => *value = Value::Entity(None),
            _ => {}
        });
        value
    }
}
