//! Chat.

use serde::{Deserialize, Serialize};
use throng_wire::{
    EntityId, Value,
    action::{Refusal, RefusalReason},
    saved::Person,
    schema::MAX_NAME_BYTES,
};

use crate::{
    Sim,
    game::{
        Field, Game,
        cluster::Cargo,
        plain,
        runner::Call,
        services::{Asked, Served, Service, Setback, player},
    },
};

const MAX_LINE_BYTES: u16 = 240;
/// Each line to the whole world is copied for everyone.
const WORLD_INTERVAL_S: u64 = 3;
const WORLD_LINES_PER_S: u32 = 10;
const WORK_PER_LISTENER: u64 = 20;
const CHANNELS: [&str; 7] = ["nearby", "party", "guild", "team", "world", "private", "system"];

pub const SERVICES: &[Service] = &[Service::of_company(
    "chat.say",
    2,
    || {
        vec![
            ("channel", Field::enumeration(CHANNELS[..6].iter().copied())),
            ("text", Field::text(MAX_LINE_BYTES)),
            player(),
        ]
    },
    pass_on,
)
.after(say)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Nearby,
    Party,
    Guild,
    Team,
    World,
    Private,
}

impl Channel {
    pub const ALL: [Channel; 6] = {
        use Channel::*;
        [Nearby, Party, Guild, Team, World, Private]
    };

    pub fn name(self) -> &'static str {
        CHANNELS[self as usize]
    }
}

pub fn said_fields() -> Vec<(&'static str, Field)> {
    let name = || Field::text(MAX_NAME_BYTES as u16);
    vec![
        ("channel", Field::enumeration(CHANNELS)),
        ("from", Field::entity()),
        ("name", name()),
        ("guest", Field::bool()),
        ("text", Field::text(MAX_LINE_BYTES)),
        ("to", name()),
    ]
}

fn channel_of(sim: &Sim, asked: &Asked) -> Result<Channel, &'static str> {
    let channel = sim.config.policy.channels.iter().find(|it| it.name() == asked.text("channel"));
    channel.copied().ok_or("this world has no such channel")
}

/// Only the speaker's own sim knows who is near.
fn say(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let (me, channel) = (asked.avatar, channel_of(sim, asked)?);
    let text = game.censor(sim, me, channel.name(), asked.text("text"), MAX_LINE_BYTES)?;
    if text.is_empty() {
        return Err("that says nothing".into());
    } else if channel != Channel::Nearby {
        return Err(asked.refer_with("text", text));
    }
    let speaker = game.books.cards.get(&me).ok_or("you have left")?.account.person();
    game.speak(
        sim,
        sim.avatars_near(me, sim.config.policy.nearby_m),
        (channel.name(), Some(speaker)),
        &text,
        "",
    );
    Ok(())
}

fn pass_on(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let (me, channel) = (asked.avatar, channel_of(sim, asked)?);
    let to = (channel == Channel::Private).then(|| game.find_person(asked)).transpose()?;
    let listeners = game.listeners(me, channel, to.as_ref())?;
    if channel == Channel::World {
        game.count_world_line(sim, me)?;
    }
    let (speaker, to) =
        (game.books.company.person(me), to.map_or(String::new(), |person| person.name));
    game.speak(sim, listeners, (channel.name(), speaker), asked.text("text"), &to);
    Ok(())
}

impl Game {
    fn listeners(
        &self,
        me: EntityId,
        channel: Channel,
        to: Option<&Person>,
    ) -> Result<Vec<EntityId>, &'static str> {
        let company = &self.books.company;
        let all = company.members.keys().copied();
        // A team of one instance is not that of the same name in another.
        let team_of =
            |id| company.member(id).filter(|it| it.team != 0).map(|it| (it.team, it.instance));
        Ok(match (channel, to) {
            (Channel::Party, _) => match company.party_of(me) {
                [] => return Err("you are not in a party"),
                party => party.into(),
            },
            (Channel::Guild, _) => company
                .guild_of(me)
                .ok_or("you are not in a guild")?
                .members
                .iter()
                .map(|it| it.id)
                .filter(|id| company.member(*id).is_some())
                .collect(),
            (Channel::Team, _) if team_of(me).is_none() => return Err("you are not in a team"),
            (Channel::Team, _) => all.filter(|id| team_of(*id) == team_of(me)).collect(),
            (_, Some(person)) => {
                self.check_reachable(me, person.id).map(|()| vec![me, person.id])?
            }
            _ => all.collect(),
        })
    }

    fn count_world_line(&mut self, sim: &Sim, speaker: EntityId) -> Served {
        let (company, tick_rate) = (&mut self.books.company, sim.ticks_per_s());
        let second = self.ticks / tick_rate;
        let lines = if company.world_lines.0 == second { company.world_lines.1 } else { 0 };
        let member = company.own(speaker)?;
        if self.ticks < member.quiet_until || lines >= WORLD_LINES_PER_S {
            return Err(Refusal::new(
                RefusalReason::Rate,
                "wait a moment before you speak to everyone",
            )
            .into());
        }
        member.quiet_until = self.ticks + WORLD_INTERVAL_S * tick_rate;
        company.world_lines = (second, lines + 1);
        Ok(())
    }

    /// A player's text as the world lets it pass.
    pub(super) fn censor(
        &mut self,
        sim: &mut Sim,
        me: EntityId,
        channel: &str,
        text: &str,
        max_bytes: u16,
    ) -> Result<String, Setback> {
        let now_s = self.books.now_s();
        if let Some(mute) = self.books.cards.get(&me).ok_or("you have left")?.account.mute(now_s) {
            return Err(mute.into());
        }
        let Some(handler) = self.rules.chat_handler() else { return Ok(text.into()) };
        let call = Call {
            names: &["channel", "text"],
            values: vec![channel.into(), text.into()],
            ..Call::default()
        };
        match self.run(sim, handler, Some(me), call) {
            Ok(done) => match done.result.as_deref() {
                Some([Value::Text(changed)]) => Ok(plain::text(changed, max_bytes.into())),
                _ => Ok(text.into()),
            },
            Err(fault) => Err(fault.refusal_of("on_chat").into()),
        }
    }

    pub(in crate::game) fn announce(&mut self, sim: &mut Sim, text: &str) {
        let text = plain::text(text, MAX_LINE_BYTES.into());
        self.speak(
            sim,
            self.books.company.members.keys().copied().collect(),
            ("system", None),
            &text,
            "",
        );
    }

    fn speak(
        &mut self,
        sim: &mut Sim,
        listeners: Vec<EntityId>,
        (channel, speaker): (&str, Option<Person>),
        text: &str,
        to: &str,
    ) {
        self.work += WORK_PER_LISTENER * listeners.len() as u64;
        let (id, name, guest) =
            speaker.map_or((None, String::new(), false), |it| (Some(it.id), it.name, it.guest));
        let line =
            [channel.into(), Value::Entity(id), name.into(), guest.into(), text.into(), to.into()];
        // An event has a source, and the system's is whoever hears it.
        let audiences = if id.is_some() {
            vec![listeners]
        } else {
            listeners.chunks(1).map(Vec::from).collect()
        };
        for audience in audiences.into_iter().filter(|audience| !audience.is_empty()) {
            if let Some(Ok(control)) =
                self.rules.said.map(|said| sim.telling(id.unwrap_or(audience[0]), said, &line))
            {
                self.dispatch(sim, audience, Cargo::Tell(control, id));
            }
        }
    }
}
