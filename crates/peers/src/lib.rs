//! Peer mode's part on the server: it introduces nearby players who have agreed, and passes on what
//! their browsers need to reach each other.
//!
//! Internal to Throng: nothing here is stable API. It is a set of rules like any game's, so it follows
//! handoffs and replays, and neither the sim nor the gateway knows of it. No peer's motion comes here.

mod settings;

use throng_sim::game::{
    ActionOptions, EventOptions, Fault, Field, Filter, MessageId, Rules, TimerId, Turn,
};
use throng_wire::{ComponentId, EntityId, EventId, Value, schema::Audience};

pub use self::settings::{MAX_LINKS, Settings};

const REVIEW_S: f64 = 0.25;
/// Two who have been introduced stay so until they are this much of the range apart.
const PARTING: f64 = 1.25;
const MAX_TEXT_BYTES: u16 = 900;

/// What it declares, and its settings.
#[derive(Clone, Copy)]
struct Introductions {
    /// Those who have agreed have this, with whom they could be introduced to.
    willing: ComponentId,
    /// Those of them who say the same.
    introduced: ComponentId,
    review: TimerId,
    relay: MessageId,
    signalled: EventId,
    range_m: f64,
    max_links: usize,
}

/// Adds peer mode to a world's rules, if it is enabled.
pub fn declare(settings: &Settings, rules: &mut Rules) -> Result<(), Fault> {
    if !settings.enabled {
        return Ok(());
    }
    let servers = checked_servers(settings)?;
    let avatars = rules.avatars()?;
    rules.begin_engine();
    let list = || [("peers", Field::list(Field::entity(), MAX_LINKS))];
    let signal = || [("peer", Field::entity()), ("text", Field::text(MAX_TEXT_BYTES))];
    let it = Introductions {
        willing: rules.component("peers.willing", list(), Audience::Nobody)?,
        introduced: rules.component("peers.introduced", list(), Audience::Owner)?,
        review: rules.timer("peers.review", Some(REVIEW_S))?,
        relay: rules.message("peers.relay", signal())?,
        signalled: rules.event("peers.signalled", signal(), EventOptions::new())?,
        range_m: settings.range_m.min(rules.reach_m() / PARTING),
        max_links: settings.max_links.into(),
    };
    let terms = ActionOptions::new()
        .result("servers", Field::text(MAX_TEXT_BYTES))
        .result("range_m", Field::number(0.0, 1000.0, 0.1));
    let agree = rules.action("peers.agree", [], terms)?;
    let withdraw = rules.action("peers.withdraw", [], ActionOptions::new())?;
    let signalling = ActionOptions::new().per_second(60.0).range_m(rules.reach_m());
    let signal = rules.action("peers.signal", signal(), signalling)?;
    for avatar in avatars {
        let servers = servers.clone();
        rules.on(avatar, agree, move |turn| it.agree(turn, &servers))?;
        rules.on(avatar, withdraw, move |turn| it.withdraw(turn))?;
        rules.on(avatar, it.review, move |turn| it.review(turn))?;
        rules.on(avatar, signal, move |turn| it.signal(turn))?;
        rules.on(avatar, it.relay, move |turn| it.relay(turn))?;
    }
    Ok(())
}

fn checked_servers(settings: &Settings) -> Result<String, Fault> {
    if !settings.turn.is_empty()
        && (settings.turn_user.is_none() || settings.turn_password.is_none())
    {
        return Err(Fault::new(
            "`peers.turn` in world.toml needs `peers.turn_user` and `peers.turn_password`",
        ));
    }
    Some(settings.servers()).filter(|json| json.len() <= MAX_TEXT_BYTES.into()).ok_or_else(|| {
        Fault::new(format!(
            "`peers.stun` and `peers.turn` in world.toml take over {MAX_TEXT_BYTES} bytes"
        ))
        .with_help("name fewer servers")
    })
}

impl Introductions {
    fn agree(self, turn: &mut Turn, servers: &str) -> Result<(), Fault> {
        turn.add(self.willing, [])?;
        turn.add(self.introduced, [])?;
        turn.answer([("servers", Value::from(servers)), ("range_m", self.range_m.into())])
    }

    fn withdraw(self, turn: &mut Turn) -> Result<(), Fault> {
        turn.remove(self.willing)?;
        turn.remove(self.introduced)
    }

    fn review(self, turn: &mut Turn) -> Result<(), Fault> {
        let own = turn.own()?;
        if !own.has(self.willing) {
            return Ok(());
        }
        let (me, at, before) = (own.id(), own.position(), listed(turn, own.id(), self.willing));
        let is_near = |other: &EntityId| {
            before.contains(other)
                || turn.find(*other).is_some_and(|it| (it.position() - at).length() <= self.range_m)
        };
        let around =
            turn.nearby(at, self.range_m * PARTING, &Filter::new().component(self.willing))?;
        let open = around.into_iter().filter(is_near).filter(|other| turn.is_open_to(*other));
        let mut willing: Vec<_> = open.take(self.max_links + 1).collect();
        if willing.len() > self.max_links {
            willing.clear();
        }
        willing.sort_unstable();
        let is_mutual = |other: &EntityId| listed(turn, *other, self.willing).contains(&me);
        let introduced: Vec<_> = willing.iter().copied().filter(is_mutual).collect();
        for (component, peers) in [(self.willing, willing), (self.introduced, introduced)] {
            turn.set(
                component,
                "peers",
                Value::List(peers.into_iter().map(Value::from).collect()),
            )?;
        }
        Ok(())
    }

    fn signal(self, turn: &mut Turn) -> Result<(), Fault> {
        let (me, peer) = (turn.own()?.id(), turn.field::<Option<EntityId>>("peer")?);
        let is_mutual = |peer: &EntityId| {
            listed(turn, me, self.willing).contains(peer)
                && listed(turn, *peer, self.willing).contains(&me)
        };
        let peer =
            peer.filter(is_mutual).ok_or_else(|| Fault::refusal("you have not been introduced"))?;
        turn.send(peer, self.relay, [("peer", me.into()), ("text", turn.field::<Value>("text")?)])
    }

    fn relay(self, turn: &mut Turn) -> Result<(), Fault> {
        let (me, peer) = (turn.own()?.id(), turn.field::<Option<EntityId>>("peer")?);
        match peer.filter(|peer| listed(turn, me, self.willing).contains(peer)) {
            Some(peer) => turn.tell(
                self.signalled,
                [("peer", peer.into()), ("text", turn.field::<Value>("text")?)],
            ),
            None => Ok(()),
        }
    }
}

fn listed(turn: &Turn, avatar: EntityId, component: ComponentId) -> Vec<EntityId> {
    let peers =
        turn.find(avatar).and_then(|it| it.get::<Vec<Option<EntityId>>>(component, "peers").ok());
    peers.into_iter().flatten().flatten().collect()
}
