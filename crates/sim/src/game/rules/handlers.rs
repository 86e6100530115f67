//! Which handler runs for what.

use rustc_hash::FxHashMap;
use throng_wire::{
    ActionId, ComponentId, EntityId, InputId, PrefabId,
    look::Look,
    schema::{self, BodyKind},
};

use super::{DeclaredId, MessageId, Rules, TimerId};
use crate::game::{Fault, Place, PrefabOptions, Spawn, Turn};

/// Something that an entity can handle.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[non_exhaustive]
pub enum Cue {
    Message(MessageId),
    Action(ActionId),
    Timer(TimerId),
    Input(InputId),
}

macro_rules! cues {
    ($($variant:ident($id:ty)),*) => {
        $(impl From<$id> for Cue {
            fn from(id: $id) -> Cue {
                Cue::$variant(id)
            }
        })*

        impl From<Cue> for DeclaredId {
            fn from(cue: Cue) -> DeclaredId {
                match cue {
                    $(Cue::$variant(id) => DeclaredId::$variant(id),)*
                }
            }
        }

        impl TryFrom<DeclaredId> for Cue {
            type Error = Fault;

            fn try_from(declared: DeclaredId) -> Result<Cue, Fault> {
                match declared {
                    $(DeclaredId::$variant(id) => Ok(Cue::$variant(id)),)*
                    _ => Err(Fault::new("only a message, an action, a timer \
                         or an input is handled")),
                }
            }
        }
    };
}

cues!(Message(MessageId), Action(ActionId), Timer(TimerId), Input(InputId));

pub type HandlerId = usize;
type Code = dyn Fn(&mut Turn) -> Result<(), Fault>;

#[derive(Default)]
pub struct Handlers {
    /// Each with a name for reports.
    all: Vec<(String, Box<Code>)>,
    by_cue: FxHashMap<(PrefabId, Cue), HandlerId>,
    /// Each with its field's position.
    watchers: FxHashMap<(PrefabId, ComponentId), Vec<(usize, HandlerId)>>,
    /// By prefab.
    timers: Vec<Vec<TimerId>>,
    pub(super) cooldowns: Vec<TimerId>,
    join: Option<HandlerId>,
    leave: Option<HandlerId>,
    chat: Option<HandlerId>,
    places: FxHashMap<HandlerId, Place>,
    /// Gives the bytes that the scripts take.
    gauge: Option<Box<dyn Fn() -> usize>>,
}

impl Handlers {
    fn add(
        &mut self,
        name: String,
        code: impl Fn(&mut Turn) -> Result<(), Fault> + 'static,
    ) -> HandlerId {
        self.all.push((name, Box::new(code)));
        self.all.len() - 1
    }
}

impl Rules {
    /// Says what a prefab's entities do with a message, an action, a timer or an input. A prefab
    /// that extends it does the same, unless it has a handler of its own.
    pub fn on(
        &mut self,
        prefab: PrefabId,
        cue: impl Into<Cue>,
        handler: impl Fn(&mut Turn) -> Result<(), Fault> + 'static,
    ) -> Result<(), Fault> {
        let (cue, known) = (cue.into(), &self.schema.prefabs[prefab.index()]);
        let (owner, what) = (&known.name, self.name_of(cue.into()));
        if self.handlers.by_cue.contains_key(&(prefab, cue)) {
            return Err(Fault::new(format!("`{owner}` already has a handler for `{what}`")));
        }
        if matches!(cue, Cue::Action(_) | Cue::Input(_)) && known.body != BodyKind::Avatar {
            return Err(Fault::new(format!(
                "`{what}` goes to a player's avatar, and `{owner}` is not one"
            ))
            .with_help(format!(
                "handle it on the avatar, and send the {owner} a message from there"
            )));
        }
        let id = self.handlers.add(format!("{owner}:on({what})"), handler);
        self.handlers.by_cue.insert((prefab, cue), id);
        Ok(())
    }

    /// Runs after each handler that changes a field of one of a prefab's entities, with the fields
    /// `new` and `old`.
    pub fn watch(
        &mut self,
        prefab: PrefabId,
        component: ComponentId,
        field: &str,
        watcher: impl Fn(&mut Turn) -> Result<(), Fault> + 'static,
    ) -> Result<(), Fault> {
        let layout = &self.components[component.index()];
        let (index, owner) = (layout.index_of(field)?, &self.schema.prefabs[prefab.index()].name);
        let id =
            self.handlers.add(format!("{owner}:watch({}.{field})", layout.shape.name), watcher);
        self.handlers.watchers.entry((prefab, component)).or_default().push((index, id));
        Ok(())
    }

    /// Says what a player controls: the handler, which gets the fields `name`, `role`, `guest` and `first`,
    /// spawns an avatar. That is then given what was saved of the last.
    pub fn on_join(
        &mut self,
        handler: impl Fn(&mut Turn) -> Result<EntityId, Fault> + 'static,
    ) -> Result<(), Fault> {
        let id = self.handlers.add("on_join".into(), move |turn| {
            let avatar = handler(turn)?;
            turn.admit(avatar)
        });
        self.handlers
            .join
            .replace(id)
            .map_or(Ok(()), |_| Err(Fault::new("a world has one `on_join`")))
    }

    /// Runs as an avatar's last handler, when its player is gone for good.
    pub fn on_leave(
        &mut self,
        handler: impl Fn(&mut Turn) -> Result<(), Fault> + 'static,
    ) -> Result<(), Fault> {
        let id = self.handlers.add("on_leave".into(), handler);
        self.handlers
            .leave
            .replace(id)
            .map_or(Ok(()), |_| Err(Fault::new("a world has one `on_leave`")))
    }

    /// Runs on the speaker for each line of chat or mail, with the fields `channel` and `text`. It may give
    /// other text, or refuse.
    pub fn on_chat(
        &mut self,
        handler: impl Fn(&mut Turn) -> Result<Option<String>, Fault> + 'static,
    ) -> Result<(), Fault> {
        let id = self
            .handlers
            .add("on_chat".into(), move |turn| handler(turn).map(|text| turn.rewrite(text)));
        self.handlers
            .chat
            .replace(id)
            .map_or(Ok(()), |_| Err(Fault::new("a world has one `on_chat`")))
    }

    /// One that the engine runs when it sees fit.
    pub(in crate::game) fn add_handler(
        &mut self,
        name: String,
        handler: impl Fn(&mut Turn) -> Result<(), Fault> + 'static,
    ) -> HandlerId {
        self.handlers.add(name, handler)
    }

    /// Ends the declarations: hands handlers down to the prefabs that extend theirs.
    pub(in crate::game) fn finish(&mut self) -> Result<(), Fault> {
        if self.handlers.join.is_none() {
            let prefab = self.avatars()?[0];
            self.on_join(move |turn| turn.spawn(prefab, Spawn::new()))?;
        }
        self.is_engine = true;
        self.declare_npcs()?;
        self.declare_quests()?;
        self.widen_targets();
        let (own, own_watchers) = (self.handlers.by_cue.clone(), self.handlers.watchers.clone());
        self.handlers.timers.resize(self.blueprints.len(), Vec::new());
        for (prefab, _) in schema::current(&self.schema.prefabs) {
            let prefab = PrefabId(prefab);
            for base in &self.blueprints[prefab.index()].bases {
                for (&(_, cue), &id) in own.iter().filter(|((owner, _), _)| owner == base) {
                    self.handlers.by_cue.entry((prefab, cue)).or_insert(id);
                }
                for (&(_, component), ids) in
                    own_watchers.iter().filter(|((owner, _), _)| owner == base)
                {
                    self.handlers.watchers.entry((prefab, component)).or_default().extend(ids);
                }
            }
        }
        for timer in self.handlers.cooldowns.clone() {
            let nothing =
                self.handlers.add(self.name_of(DeclaredId::Timer(timer)).into(), |_| Ok(()));
            for (prefab, _) in schema::current(&self.schema.prefabs) {
                self.handlers.by_cue.entry((PrefabId(prefab), timer.into())).or_insert(nothing);
            }
        }
        for &(prefab, cue) in self.handlers.by_cue.keys() {
            if let Cue::Timer(timer) = cue {
                self.handlers.timers[prefab.index()].push(timer);
            }
        }
        for timers in &mut self.handlers.timers {
            timers.sort_unstable();
        }
        let handled: std::collections::BTreeSet<_> =
            self.handlers.by_cue.keys().map(|(_, cue)| *cue).collect();
        for (name, declared) in &self.names {
            let is_idle =
                |cue| matches!(cue, Cue::Action(_) | Cue::Timer(_)) && !handled.contains(&cue);
            if Cue::try_from(*declared).is_ok_and(is_idle) {
                self.printed.push(format!("no prefab handles `{name}`, so it does nothing"));
            }
        }
        self.declare_engine()?;
        self.sum_up_keeping();
        self.settle_geography()
    }

    /// The prefabs that are avatars. A world with none is given a plain figure.
    #[doc(hidden)]
    pub fn avatars(&mut self) -> Result<Vec<PrefabId>, Fault> {
        let avatars =
            schema::current(&self.schema.prefabs).filter(|(_, it)| it.body == BodyKind::Avatar);
        let avatars: Vec<_> = avatars.map(|(id, _)| PrefabId(id)).collect();
        if !avatars.is_empty() {
            return Ok(avatars);
        }
        let mut look = Look::default();
        (look.model, look.label) = (Some(Look::FIGURE.into()), Some("Name.text".into()));
        Ok(vec![
            self.prefab("PlainAvatar", PrefabOptions::new().body(BodyKind::Avatar).look(look))?,
        ])
    }

    #[inline]
    pub(in crate::game) fn handler(&self, prefab: PrefabId, cue: Cue) -> Option<HandlerId> {
        self.handlers.by_cue.get(&(prefab, cue)).copied()
    }

    #[inline]
    pub(in crate::game) fn code(&self, handler: HandlerId) -> (&str, &Code) {
        let (name, code) = &self.handlers.all[handler];
        (name, code)
    }

    #[inline]
    pub(in crate::game) fn watchers(
        &self,
        prefab: PrefabId,
        component: ComponentId,
    ) -> &[(usize, HandlerId)] {
        self.handlers.watchers.get(&(prefab, component)).map_or(&[], Vec::as_slice)
    }

    pub(in crate::game) fn timers_of(&self, prefab: PrefabId) -> &[TimerId] {
        self.handlers.timers.get(prefab.index()).map_or(&[], Vec::as_slice)
    }

    pub(in crate::game) fn join_handler(&self) -> HandlerId {
        self.handlers.join.expect("finished rules have one")
    }

    pub(in crate::game) fn chat_handler(&self) -> Option<HandlerId> {
        self.handlers.chat
    }

    pub(in crate::game) fn leave_handler(&self) -> Option<HandlerId> {
        self.handlers.leave
    }
}

/// What the Luau binding and the profiler need. Not stable API.
#[doc(hidden)]
impl Rules {
    /// Says where the handler that was added last is written.
    pub fn place_handler(&mut self, place: Place) {
        self.handlers.places.insert(self.handlers.all.len().saturating_sub(1), place);
    }

    pub fn handler_name(&self, handler: usize) -> Option<(&str, Option<&Place>)> {
        Some((&self.handlers.all.get(handler)?.0, self.handlers.places.get(&handler)))
    }

    pub fn set_script_gauge(&mut self, gauge: impl Fn() -> usize + 'static) {
        self.handlers.gauge = Some(Box::new(gauge));
    }

    pub(in crate::game) fn script_bytes(&self) -> usize {
        self.handlers.gauge.as_ref().map_or(0, |gauge| gauge())
    }
}
