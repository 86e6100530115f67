//! Dialogue: what an NPC says is the steps that it has to offer, and a choice takes one.

use serde::Serialize;
use throng_wire::{EntityId, PrefabId, schema};

use super::{
    Speech, Step, Trigger,
    playing::{Doer, NAME_BYTES},
};
use crate::game::{
    ActionOptions, Fault, Field, MessageId, Place, Rules, Turn, post::Letter, turn::Effect, views,
};

const TALK_RANGE_M: f64 = 4.0;

#[derive(Serialize)]
struct Dialogue<'a> {
    npc: String,
    name: &'a str,
    /// By the world's clock, so that the same words again are a change.
    time_s: f64,
    lines: Vec<&'a str>,
    choices: Vec<Choice<'a>>,
}

#[derive(Serialize)]
struct Choice<'a> {
    quest: &'a str,
    step: &'a str,
    text: &'a str,
    takes: &'a super::Counts,
    gives: &'a super::Counts,
    /// The items that the player has too few of.
    lacks: Vec<&'a str>,
}

impl Rules {
    pub(super) fn declare_dialogue(&mut self, avatars: &[PrefabId]) -> Result<(), Fault> {
        let mut speakers = Vec::new();
        for quest in self.questing.all.iter() {
            for speech in quest.steps.iter().filter_map(Step::speech).chain(&quest.greetings) {
                let place = || vec![Place { file: quest.file.clone(), line: speech.line }];
                speakers.push(self.prefab_named(&speech.prefab).map_err(|it| it.traced(place))?);
            }
        }
        for &base in &speakers {
            let heirs = schema::current(&self.schema.prefabs)
                .filter(|(id, _)| self.extends(PrefabId(*id), base));
            let names = heirs.map(|(_, it)| it.name.clone()).collect();
            self.questing.speakers.insert(self.schema.prefabs[base.index()].name.clone(), names);
        }
        speakers.sort_unstable();
        speakers.dedup();
        if speakers.is_empty() {
            return Ok(());
        }
        let near = ActionOptions::new().targets(speakers).range_m(TALK_RANGE_M.min(self.reach_m));
        let (npc, name) = (("npc", Field::entity()), |field| (field, Field::text(NAME_BYTES)));
        let talk =
            self.action("quests.talk", [npc.clone()], near.clone().key("E").prompt("Talk"))?;
        let choose =
            self.action("quests.choose", [npc, name("quest"), name("step")], near.durable(true))?;
        avatars.iter().try_for_each(|avatar| {
            self.on(*avatar, talk, |turn| turn.converse(None))?;
            self.on(*avatar, choose, |turn| turn.choose())
        })
    }
}

impl<'a> Turn<'a> {
    /// Whom the action names, and a test of whether some words are its own.
    fn speaker(&self) -> Result<(EntityId, impl Fn(&Speech) -> bool + use<'a>), Fault> {
        let npc = self.field::<Option<EntityId>>("npc")?.and_then(|id| self.find(id));
        let npc = npc.ok_or_else(|| Fault::refusal("they are not here"))?;
        let (rules, prefab) = (self.rules(), npc.prefab());
        Ok((npc.id(), move |speech: &Speech| {
            rules.prefab_named(&speech.prefab).is_ok_and(|base| rules.extends(prefab, base))
        }))
    }

    fn choose(&mut self) -> Result<(), Fault> {
        let (_, is_own) = self.speaker()?;
        let key = format!("{}.{}", self.field::<String>("quest")?, self.field::<String>("step")?);
        let is_chosen = |step: &Step| step.key == key && step.speech().is_some_and(&is_own);
        let chosen = self.open_steps(is_chosen)?.into_iter().next();
        let (quest, step) = chosen.ok_or_else(|| Fault::refusal("you cannot say that now"))?;
        if let Some((item, count)) = self.lacking(step).next() {
            return Err(Fault::refusal(format!("you need {count} {}", item.replace('_', " "))));
        }
        self.take_step(quest, step, 1, Doer::Itself)?;
        self.review_quests()?;
        self.converse(Some(step))
    }

    fn converse(&mut self, chosen: Option<&'a Step>) -> Result<(), Fault> {
        let ((npc, is_own), rules) = (self.speaker()?, self.rules());
        let (mut lines, mut choices) = (Vec::new(), Vec::new());
        if let Some(Trigger::Talk { reply, .. }) = chosen.map(|step| &step.trigger) {
            lines.extend(reply.as_deref());
        }
        for (quest, step) in self.open_steps(|_| true)? {
            let Trigger::Talk { speech, choice, .. } = &step.trigger else { continue };
            if is_own(speech) {
                lines.extend(speech.says.as_deref().filter(|it| !lines.contains(it)));
                choices.push(Choice {
                    quest: &quest.name,
                    step: &step.name,
                    text: choice,
                    takes: &step.items.takes,
                    gives: &step.items.gives,
                    lacks: self.lacking(step).map(|(item, _)| item.as_str()).collect(),
                });
            }
        }
        if lines.is_empty() && chosen.is_none() {
            let mut greetings = rules.questing.all.iter().flat_map(|quest| &quest.greetings);
            lines.extend(greetings.find(|it| is_own(it)).and_then(|it| it.says.as_deref()));
        }
        let entity = self.entity(npc)?;
        let name = entity.name().unwrap_or(&rules.schema.prefabs[entity.prefab().index()].name);
        let dialogue =
            Dialogue { npc: npc.to_string(), name, time_s: self.time_s(), lines, choices };
        let control = views::encode("dialogue", dialogue);
        if rules.handler(entity.prefab(), MessageId::ADDRESSED.into()).is_some() {
            let letter = Letter::from_engine(npc, MessageId::ADDRESSED, vec![self.me()?.into()]);
            self.check_post().and_then(|()| self.request(Effect::Send(letter, None)))?;
        }
        self.request(Effect::Show(control))
    }
}
