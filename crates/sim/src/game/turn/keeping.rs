//! What a handler does with counters, leaderboards, its player's account, and the web.

use throng_wire::{
    EntityId,
    saved::{MAX_SUM, Role},
};

use super::{Effect, Turn, dealing::check_tag};
use crate::game::{
    CounterId, Fault, Fetch, LeaderboardId, Standing, company::Card, orders::MAX_FETCHES,
};

pub const MAX_BODY_BYTES: usize = 60_000;
const MAX_HEAD_BYTES: usize = 8000;
const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
const WORK_PER_SCORE: u64 = 60;

impl<'a> Turn<'a> {
    /// As the last tick left it.
    pub fn counted(&self, counter: CounterId) -> i64 {
        self.books.tallies.value(&self.rules.counters[usize::from(counter.0)])
    }

    pub fn add_to(&mut self, counter: CounterId, amount: i64) -> Result<(), Fault> {
        self.request(Effect::Count(counter, exact("amount", amount)?))
    }

    /// The highest scores as last saved, best first.
    pub fn top(&self, board: LeaderboardId) -> &'a [Standing] {
        self.books.tallies.top(&self.rules.boards[usize::from(board.0)].0)
    }

    /// Gives its own entity a score, under its name, or takes it off the board.
    pub fn set_score(&mut self, board: LeaderboardId, score: Option<i64>) -> Result<(), Fault> {
        self.me()?;
        self.spend(WORK_PER_SCORE)?;
        self.request(Effect::Score(board, score.map(|score| exact("score", score)).transpose()?))
    }

    /// That of its own avatar's account.
    pub fn role(&self) -> Option<Role> {
        Some(self.card()?.account.role)
    }

    /// A number that its own avatar shares with its party.
    pub fn party(&self) -> Option<u64> {
        self.card()?.ties.party.map(|(party, _)| party)
    }

    /// The other members of its own avatar's party.
    pub(in crate::game) fn companions(&self) -> impl Iterator<Item = EntityId> {
        self.card().into_iter().flat_map(|card| card.ties.companions.iter().copied())
    }

    /// The name of its own avatar's guild.
    pub fn guild(&self) -> Option<&'a str> {
        self.card()?.ties.guild.as_deref()
    }

    /// The lobby of the instance that it is in, and nothing in the open world.
    pub fn lobby(&self) -> Option<&'a str> {
        Some(&self.sim.config.berth.charter.as_ref()?.lobby)
    }

    /// Sends a request to a host that the world allows. Its entity gets
    /// [`MessageId::FETCHED`](crate::game::MessageId::FETCHED).
    pub fn fetch(&mut self, mut fetch: Fetch) -> Result<(), Fault> {
        self.me()?;
        check_tag(fetch.tag.as_deref().unwrap_or_default())?;
        let url = fetch.url.as_deref().unwrap_or_default();
        // Only the host as it is listed will do, so no parser can read the address another way.
        let rest = ["http://", "https://"].iter().find_map(|scheme| url.strip_prefix(scheme));
        let host = rest
            .and_then(|rest| rest.split(['/', '?']).next())
            .ok_or_else(|| Fault::new("a `url` starts with `https://` or `http://`"))?;
        if !self
            .sim
            .config
            .policy
            .fetch_hosts
            .iter()
            .any(|allowed| allowed.eq_ignore_ascii_case(host))
        {
            return Err(Fault::new(format!("scripts may not reach {host:?}"))
                .with_help("add it to `fetch_hosts` under [scripts] in world.toml"));
        }
        let head_bytes = url.len()
            + fetch.headers.iter().map(|(name, value)| name.len() + value.len() + 4).sum::<usize>();
        if head_bytes > MAX_HEAD_BYTES
            || fetch.body.as_ref().is_some_and(|body| body.len() > MAX_BODY_BYTES)
        {
            let cause = format!(
                "a request has at most {MAX_HEAD_BYTES} bytes of address and headers, and {MAX_BODY_BYTES} of body"
            );
            return Err(Fault::new(cause));
        }
        let method =
            fetch.method.get_or_insert_with(|| METHODS[usize::from(fetch.body.is_some())].into());
        if !METHODS.contains(&method.as_str()) {
            return Err(Fault::unknown(format!("`method` cannot be {method:?}"), method, METHODS));
        }
        let drafted =
            self.draft.effects.iter().filter(|effect| matches!(effect, Effect::Fetch(_))).count();
        if self.fetches + drafted >= MAX_FETCHES {
            return Err(Fault::limit(format!("{MAX_FETCHES} requests are under way already")));
        }
        self.request(Effect::Fetch(fetch.into()))
    }

    fn card(&self) -> Option<&'a Card> {
        self.books.cards.get(&self.draft.me?)
    }
}

fn exact(name: &str, number: i64) -> Result<i64, Fault> {
    let is_exact = (-MAX_SUM..=MAX_SUM).contains(&number);
    is_exact
        .then_some(number)
        .ok_or_else(|| Fault::new(format!("`{name}` must be within 2^53 of zero")))
}
