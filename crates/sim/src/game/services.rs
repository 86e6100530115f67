//! The engine's own actions. They are declared and checked like any other, and run here.

use std::collections::{BTreeSet, VecDeque};

use throng_wire::{
    ActionId, EntityId, Fields, Value,
    action::{Refusal, RefusalReason},
    saved::Person,
};

use super::{
    Fault, Field, Game, MessageId,
    actions::check_values,
    company::Petition,
    saving::{PATIENCE_S, Waiting},
};
use crate::Sim;

pub const WORK_PER_SERVICE: u64 = 60;
/// While this many wait, a handler that asks for another fails.
pub const MAX_ERRANDS: usize = 10_000;

type Run = fn(&mut Game, &mut Sim, &Asked) -> Served;
pub type Served = Result<(), Setback>;

pub struct Service {
    pub name: &'static str,
    pub per_second: u8,
    pub fields: fn() -> Vec<(&'static str, Field)>,
    pub range_m: Option<f64>,
    /// It is refused while saving fails.
    pub is_durable: bool,
    /// On the avatar's own sim. It may refer the rest to the steward.
    run: Run,
    /// What the steward then does. Without this it finds whom `player` names, and `run` goes again.
    pub at_steward: Option<Run>,
}

impl Service {
    pub const fn new(
        name: &'static str,
        per_second: u8,
        fields: fn() -> Vec<(&'static str, Field)>,
        run: Run,
    ) -> Service {
        Service {
            name,
            per_second,
            fields,
            range_m: None,
            is_durable: false,
            run,
            at_steward: None,
        }
    }

    /// One that the steward carries out.
    pub const fn of_company(
        name: &'static str,
        per_second: u8,
        fields: fn() -> Vec<(&'static str, Field)>,
        at_steward: Run,
    ) -> Service {
        let refer: Run = |_, _, asked| Err(Setback::Referred(asked.fields.clone()));
        Service { at_steward: Some(at_steward), ..Service::new(name, per_second, fields, refer) }
    }

    /// Has the avatar's own sim look at it first.
    pub const fn after(self, run: Run) -> Service {
        Service { run, ..self }
    }

    pub const fn durable(self) -> Service {
        Service { is_durable: true, ..self }
    }

    pub const fn within(self, range_m: f64) -> Service {
        Service { range_m: Some(range_m), ..self }
    }
}

pub fn id() -> Field {
    Field::int(0, u32::MAX.into())
}

pub fn stack() -> (&'static str, Field) {
    ("stack", id())
}

pub fn count() -> (&'static str, Field) {
    ("count", id())
}

pub fn stacks(max: u16) -> (&'static str, Field) {
    ("stacks", Field::list(Field::record([stack(), count()]), max))
}

pub fn player() -> (&'static str, Field) {
    ("player", Field::text(64))
}

/// An action whose fields have been checked.
pub struct Asked {
    pub avatar: EntityId,
    pub fields: Fields,
    /// Tells it from the avatar's others, while it waits for the steward.
    pub ticket: u64,
    pub is_first_try: bool,
    pub is_scripted: bool,
    pub person: Option<Person>,
}

impl Asked {
    pub fn new(avatar: EntityId, fields: Fields) -> Asked {
        Asked { avatar, fields, ticket: 0, is_first_try: true, is_scripted: false, person: None }
    }

    /// Has the steward go on with it, with one of its texts changed.
    pub fn refer_with(&self, name: &str, text: String) -> Setback {
        let value = |(field, old): (&str, &Value)| {
            (field.to_owned(), if field == name { text.as_str().into() } else { old.clone() })
        };
        Setback::Referred(self.fields.iter().map(value).collect())
    }

    /// Whom its `player` names, which only the steward knows.
    pub fn find_person(&self) -> Result<Person, Setback> {
        self.person.clone().ok_or_else(|| Setback::Referred(self.fields.clone()))
    }

    pub fn number(&self, name: &str) -> u32 {
        self.fields.read::<i64>(name).unwrap_or(0) as u32
    }

    pub fn text(&self, name: &str) -> &str {
        if let Some(Value::Text(text)) = self.fields.get(name) { text } else { "" }
    }

    pub fn entity(&self, name: &str) -> Result<EntityId, &'static str> {
        self.fields.read::<Option<EntityId>>(name).flatten().ok_or("that names nothing")
    }

    /// Each one's id and count.
    pub fn stacks(&self) -> impl Iterator<Item = (u32, u32)> {
        let read = |it: Fields| {
            ["stack", "count"].map(|name| it.read::<i64>(name).unwrap_or(0) as u32).into()
        };
        self.fields.read::<Vec<Fields>>("stacks").into_iter().flatten().map(read)
    }
}

pub enum Setback {
    /// It needs something from the store, has changed nothing, and is to be tried again.
    Waiting,
    /// The steward is to be asked, with these fields.
    Referred(Fields),
    Refused(Refusal),
    Unsaved,
}

impl From<Waiting> for Setback {
    fn from(_: Waiting) -> Setback {
        Setback::Waiting
    }
}

impl From<String> for Setback {
    fn from(reason: String) -> Setback {
        Refusal::new(RefusalReason::Rules, reason).into()
    }
}

impl From<&str> for Setback {
    fn from(reason: &str) -> Setback {
        reason.to_owned().into()
    }
}

impl From<Refusal> for Setback {
    fn from(refusal: Refusal) -> Setback {
        Setback::Refused(refusal)
    }
}

impl Setback {
    /// Nothing while it is worth another try.
    pub fn refusal(self, sim: &Sim, tries: u32) -> Option<Refusal> {
        let unsaved = |detail| Some(Refusal::new(RefusalReason::Unsaved, detail));
        match self {
            Setback::Waiting if u64::from(tries) < PATIENCE_S * sim.ticks_per_s() => None,
            Setback::Waiting | Setback::Referred(_) => {
                unsaved("the world is not answering just now; try again soon")
            }
            Setback::Unsaved => Some(Fault::unsaved().refusal_of("")),
            Setback::Refused(refusal) => Some(refusal),
        }
    }
}

/// One of these actions that a script has asked for.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Errand {
    pub action: String,
    pub fields: Fields,
    pub tag: String,
    pub avatar: EntityId,
    pub tries: u32,
    /// The tick on which it was first tried.
    pub began: u64,
}

pub type Errands = VecDeque<Errand>;

impl Game {
    pub(super) fn serve(&mut self, sim: &mut Sim, service: &Service, mut asked: Asked) -> Served {
        self.work += WORK_PER_SERVICE;
        if service.is_durable && self.books.journal.trouble.is_some() {
            return Err(Setback::Unsaved);
        }
        let (avatar, ticket) = (asked.avatar, asked.ticket);
        let card = self.books.cards.get_mut(&avatar).ok_or("you have left")?;
        card.referrals.retain(|(known, _)| *known != ticket || !asked.is_first_try);
        let served = match card
            .referrals
            .iter()
            .find(|(known, _)| *known == ticket)
            .map(|it| it.1.clone())
        {
            Some(None) => return Err(Setback::Waiting),
            Some(Some(Err(refusal))) => Err(refusal.into()),
            Some(Some(Ok(None))) => Ok(()),
            Some(Some(Ok(person))) => (service.run)(self, sim, &Asked { person, ..asked }),
            None => match (service.run)(self, sim, &asked) {
                Err(Setback::Referred(fields)) => {
                    self.books.cards.entry(avatar).and_modify(|card| card.refer(ticket));
                    let (name, is_scripted) = (service.name.into(), asked.is_scripted);
                    self.petition(
                        sim,
                        Petition::Serve { avatar, ticket, service: name, fields, is_scripted },
                    );
                    // If this sim is the steward, the reply may be there already.
                    asked.is_first_try = false;
                    return self.serve(sim, service, asked);
                }
                served => served,
            },
        };
        let is_waiting = matches!(served, Err(Setback::Waiting));
        self.books.journal.end_try(is_waiting);
        self.books
            .cards
            .entry(avatar)
            .and_modify(|card| card.referrals.retain(|it| it.0 != ticket || is_waiting));
        served
    }

    pub(super) fn take_errands(&mut self, avatar: EntityId) -> Vec<Errand> {
        let (own, others): (Vec<_>, Vec<_>) =
            self.errands.drain(..).partition(|it| it.avatar == avatar);
        self.errands = others.into();
        own
    }

    pub(super) fn run_errands(&mut self, sim: &mut Sim, most_work: u64) {
        let (mut waiting, mut later) = (BTreeSet::new(), Vec::new());
        for _ in 0..self.errands.len() {
            let Some(mut errand) = self.errands.pop_front_if(|_| self.work < most_work) else {
                break;
            };
            let (avatar, urgent) = (errand.avatar, self.books.journal.urgent);
            if waiting.contains(&avatar) || !self.is_sure_of(avatar) {
                later.push(errand);
                continue;
            }
            errand.began = if errand.tries == 0 { self.ticks } else { errand.began };
            let served = self.run_errand(sim, &errand);
            let reason = match served.map_err(|setback| setback.refusal(sim, errand.tries)) {
                Ok(()) => None,
                Err(Some(refusal)) => Some(refusal.detail),
                Err(None) => {
                    errand.tries += 1;
                    waiting.insert(avatar);
                    later.push(errand);
                    continue;
                }
            };
            self.tell_outcome(sim, avatar, errand.tag, reason, self.books.journal.urgent != urgent);
        }
        later.into_iter().rev().for_each(|errand| self.errands.push_front(errand));
    }

    fn run_errand(&mut self, sim: &mut Sim, errand: &Errand) -> Served {
        let found =
            self.rules.service_named(&errand.action).filter(|_| sim.players.has(errand.avatar));
        let (id, service): (ActionId, _) = found.ok_or("that cannot be done now")?;
        let action = &self.rules.schema.actions[id.index()];
        let mut values: Vec<_> = errand.fields.iter().map(|(_, value)| value.clone()).collect();
        check_values(sim, errand.avatar, action, &mut values)?;
        let asked = Asked::new(errand.avatar, action.shape.named(values));
        // Only one of an avatar's errands at a time waits, and actions have the even tickets.
        let (ticket, is_first_try) = (2 * errand.began + 1, errand.tries == 0);
        self.serve(sim, service, Asked { ticket, is_first_try, is_scripted: true, ..asked })
    }

    pub(super) fn tell_outcome(
        &mut self,
        sim: &Sim,
        to: EntityId,
        tag: String,
        failure: Option<String>,
        is_durable: bool,
    ) {
        let values = vec![tag.into(), failure.is_none().into(), failure.unwrap_or_default().into()];
        match is_durable {
            true => self.notify_when_saved(sim, to, MessageId::SETTLED, values),
            false => self.notify(sim, to, MessageId::SETTLED, values),
        }
    }
}
