//! Takes quests' steps. Each is a handler of the avatar, so a step and its items are saved together.

use std::{collections::BTreeMap, sync::Arc};

use throng_wire::{ComponentId, EntityId, PrefabId, Value, content::Bounds};

use super::{Ending, Quest, QuestState, Step, Trigger, progress::Progress};
use crate::game::{
    Fault, Field, MessageId, Place, Rules, Transaction, Turn, post::Letter, turn::Effect,
};

const REVIEW_S: f64 = 1.0;
/// The rest wait for the next review.
const STEPS_AT_ONCE: usize = 32;
const WORK_PER_STEP: u64 = 2;
const MAX_COUNT: i64 = u32::MAX as i64;
pub(super) const NAME_BYTES: u16 = 64;

/// What the engine has declared for a world's quests.
#[derive(Clone, Default)]
pub struct Questing {
    pub all: Arc<[Quest]>,
    pub progress: Option<ComponentId>,
    /// For each prefab that a quest has talk, it and all that extend it.
    pub(super) speakers: BTreeMap<String, Vec<String>>,
    /// A script's event, something crafted, and a step of a member of the party.
    event: Option<MessageId>,
    pub crafted: Option<MessageId>,
    shared: Option<MessageId>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Doer {
    Itself,
    /// Another member of its party, who has paid.
    Companion,
}

impl Rules {
    #[doc(hidden)]
    pub fn set_quests(&mut self, quests: Arc<[Quest]>) {
        self.questing.all = quests;
    }

    pub(in crate::game) fn declare_quests(&mut self) -> Result<(), Fault> {
        if self.questing.all.is_empty() {
            return Ok(());
        }
        let (avatars, count) = (self.avatars()?, || Field::int(0, MAX_COUNT));
        self.check_quests(&avatars)?;
        let key = || Field::text(2 * NAME_BYTES + 1);
        let by_step = || Field::map(key(), count(), u16::MAX);
        let fields = [("taken", by_step()), ("counted", by_step())];
        self.questing.progress = Some(self.private_component("quests.progress", fields, true)?);
        let [event, crafted, shared] = ["quests.event", "quests.crafted", "quests.shared"]
            .map(|name| self.message(name, [("name", key()), ("count", count())]));
        let (event, crafted, shared) = (event?, crafted?, shared?);
        (self.questing.event, self.questing.crafted) = (Some(event), Some(crafted));
        self.questing.shared = Some(shared);
        let review = self.timer("quests.review", Some(REVIEW_S))?;
        for &avatar in &avatars {
            self.on(avatar, review, |turn| turn.review_quests())?;
            self.on(avatar, event, |turn| turn.count_trigger(Trigger::Event))?;
            self.on(avatar, crafted, |turn| turn.count_trigger(Trigger::Crafts))?;
            self.on(avatar, shared, |turn| turn.follow_companion())?;
        }
        self.declare_dialogue(&avatars)
    }

    fn check_quests(&self, avatars: &[PrefabId]) -> Result<(), Fault> {
        let (catalogue, all) = (&self.catalogue, &self.questing.all);
        let has_bags = avatars.iter().all(|it| self.blueprints[it.index()].inventory.is_some());
        let check = |step: &Step| {
            let crafts = if let Trigger::Crafts(item) = &step.trigger { Some(item) } else { None };
            let is_item = |name: &String| catalogue.items.contains_key(name);
            let is_role = |name: &String| is_item(name) || catalogue.fillers(name).next().is_some();
            let unknown = (step.items.gives.keys().chain(crafts).find(|it| !is_item(it))).or(step
                .items
                .needs
                .keys()
                .find(|it| !is_role(it)));
            let ([min_x, min_z], [max_x, max_z]) = (self.terrain.min_m(), self.terrain.max_m());
            let is_off_the_map = matches!(
                step.trigger,
                Trigger::Reaches { at, radius_m }
                    if Bounds([min_x, min_z, max_x, max_z]).distance_m(at) > radius_m
            );
            let is_unmade =
                crafts.is_some_and(|item| catalogue.recipes.values().all(|it| it.makes != *item));
            match unknown {
                Some(name) => Err(Fault::unknown(
                    format!("there is no item `{name}`"),
                    name,
                    catalogue.names(),
                )),
                None if is_off_the_map => {
                    Err(Fault::new("the place that this step `reaches` is outside the world"))
                }
                None if is_unmade => Err(Fault::new("no recipe makes what this step `crafts`")),
                None if has_bags || step.items == Default::default() => Ok(()),
                None => Err(Fault::new("this step has items, and an avatar has no bag for them")
                    .with_help("give every avatar's prefab an `inventory`")),
            }
        };
        for (quest, step) in all.iter().flat_map(|it| it.steps.iter().map(move |step| (it, step))) {
            let place = || vec![Place { file: quest.file.clone(), line: step.line }];
            check(step).map_err(|fault| fault.traced(place))?;
        }
        Ok(())
    }
}

impl<'a> Turn<'a> {
    /// Tells an avatar's quests, on the next tick, that an event has happened some times.
    pub fn progress(&mut self, avatar: EntityId, event: &str, count: u32) -> Result<(), Fault> {
        let questing = &self.rules().questing;
        let known = questing.all.iter().flat_map(|quest| &quest.steps).filter_map(|step| {
            if let Trigger::Event(name) = &step.trigger { Some(name.as_str()) } else { None }
        });
        match questing.event.filter(|_| known.clone().any(|name| name == event)) {
            Some(message) => self.tell_quests(avatar, message, event, count),
            None => Err(Fault::unknown(format!("no quest has `on = \"{event}\"`"), event, known)),
        }
    }

    /// For an avatar within reach.
    pub fn quest(&self, avatar: EntityId, name: &str) -> Result<QuestState, Fault> {
        let all = &self.rules().questing.all;
        let quest = all.iter().find(|quest| quest.name == name).ok_or_else(|| {
            Fault::unknown(
                format!("there is no quest `{name}`"),
                name,
                all.iter().map(|it| &*it.name),
            )
        })?;
        self.spend(WORK_PER_STEP * quest.steps.len() as u64)?;
        Ok(self.progress_of(avatar)?.state(quest))
    }

    fn progress_of(&self, avatar: EntityId) -> Result<Progress, Fault> {
        let (entity, component) = (self.entity(avatar)?, self.rules().questing.progress);
        Ok(Progress::of(component.and_then(|it| entity.values(it))))
    }

    /// Of every quest, the `wanted` steps that its facts allow now.
    pub(super) fn open_steps(
        &self,
        wanted: impl Fn(&Step) -> bool,
    ) -> Result<Vec<(&'a Quest, &'a Step)>, Fault> {
        let (all, progress) = (&self.rules().questing.all, self.progress_of(self.me()?)?);
        self.spend(WORK_PER_STEP * all.iter().map(|it| it.steps.len() as u64).sum::<u64>())?;
        let open = |quest| progress.open(all, quest).into_iter().map(move |step| (quest, step));
        let may_be_open = |step: &Step| wanted(step) && (step.repeats || progress.times(step) == 0);
        let quests = all.iter().filter(|quest| quest.steps.iter().any(may_be_open));
        Ok(quests.flat_map(open).filter(|(_, step)| wanted(step)).collect())
    }

    /// The items and roles that it has too few of.
    pub(super) fn lacking(&self, step: &'a Step) -> impl Iterator<Item = (&'a String, &'a u32)> {
        let has = |name: &str| self.count(name).unwrap_or(0);
        step.items.needs.iter().filter(move |(name, count)| has(name) < u64::from(**count))
    }

    /// Takes the steps that wait for nothing but items or a place.
    pub(super) fn review_quests(&mut self) -> Result<(), Fault> {
        let (at, is_played) = (self.own()?.position(), self.role().is_some());
        let is_due = |step: &Step| match step.trigger {
            Trigger::Reaches { at: [x, z], radius_m } => {
                (at.x - x).powi(2) + (at.z - z).powi(2) <= radius_m * radius_m
            }
            ref other => *other == Trigger::Itself,
        };
        'review: for _ in (0..STEPS_AT_ONCE).filter(|_| is_played) {
            for (quest, step) in self.open_steps(is_due)? {
                if self.try_step(quest, step, 1, Doer::Itself)? {
                    continue 'review;
                }
            }
            break;
        }
        Ok(())
    }

    fn count_trigger(&mut self, trigger: fn(String) -> Trigger) -> Result<(), Fault> {
        let trigger = trigger(self.field("name")?);
        self.count_for(|step| step.trigger == trigger, Doer::Itself)
    }

    fn follow_companion(&mut self) -> Result<(), Fault> {
        let key: String = self.field("name")?;
        self.count_for(|step| step.key == key, Doer::Companion)
    }

    /// A trigger counts once in each quest, for the first step that can use it.
    fn count_for(&mut self, is_meant: impl Fn(&Step) -> bool, doer: Doer) -> Result<(), Fault> {
        let (count, mut served) = (self.field::<i64>("count")? as u32, None);
        for (quest, step) in self.open_steps(is_meant)? {
            if served != Some(&quest.name) && self.try_step(quest, step, count, doer)? {
                served = Some(&quest.name);
            }
        }
        self.review_quests()
    }

    /// Says whether it had the items.
    fn try_step(
        &mut self,
        quest: &Quest,
        step: &'a Step,
        count: u32,
        doer: Doer,
    ) -> Result<bool, Fault> {
        if doer == Doer::Itself && self.lacking(step).next().is_some() {
            return Ok(false);
        }
        match self.take_step(quest, step, count, doer) {
            Err(fault) if fault.is_refusal() => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }

    /// Counts some of an open step's triggers, and with enough of them takes it.
    pub(super) fn take_step(
        &mut self,
        quest: &Quest,
        step: &Step,
        count: u32,
        doer: Doer,
    ) -> Result<(), Fault> {
        let (me, questing) = (self.me()?, &self.rules().questing);
        let mut progress = self.progress_of(me)?;
        match progress.counted(step).saturating_add(count) {
            counted if counted < step.count => progress.set_counted(step, counted),
            _ => {
                self.exchange_items(step, doer)?;
                progress.take(step);
                let ending = match step.ends {
                    Some(Ending::Won) => "won",
                    Some(Ending::Lost) => "lost",
                    None => "",
                };
                if quest.has_ending() {
                    let event =
                        format!("quest_{}", if ending.is_empty() { "step" } else { ending });
                    self.record_step(&event, format!("{}/{}", quest.name, step.name))?;
                }
                let fields = [("quest", &*quest.name), ("step", &step.name), ("ending", ending)];
                self.send(me, MessageId::PROGRESSED, fields.map(|(name, it)| (name, it.into())))?;
            }
        }
        questing.progress.map_or(Ok(()), |it| self.write(it, Some(progress.into_values())))?;
        // Each member comes to a step that waits for nothing by itself.
        let is_a_deed = step.trigger != Trigger::Itself || !step.items.needs.is_empty();
        let shared =
            questing.shared.filter(|_| quest.is_for_party && is_a_deed && doer == Doer::Itself);
        for (message, companion) in
            shared.iter().flat_map(|it| self.companions().map(|id| (*it, id))).collect::<Vec<_>>()
        {
            self.tell_quests(companion, message, &step.key, count)?;
        }
        Ok(())
    }

    fn exchange_items(&mut self, step: &Step, doer: Doer) -> Result<(), Fault> {
        let mut deal = Transaction::new();
        deal.created = step.items.gives.clone().into_iter().collect();
        if doer == Doer::Itself {
            deal.consumed = step.items.takes.clone().into_iter().collect();
        }
        if deal == Transaction::new() { Ok(()) } else { self.transact(deal) }
    }

    /// It has no sender, so that no script hears of it bouncing.
    fn tell_quests(
        &mut self,
        to: EntityId,
        message: MessageId,
        name: &str,
        count: u32,
    ) -> Result<(), Fault> {
        self.check_post()?;
        let values = vec![name.into(), Value::Int(count.into())];
        self.request(Effect::Send(Letter::from_engine(to, message, values), None))
    }
}
