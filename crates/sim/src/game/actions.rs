//! Checks each action before a handler sees it, and answers it.

use throng_wire::{
    EntityId, Value,
    action::{Refusal, RefusalReason},
    schema::Action,
    shape::Kind,
};

use super::{
    Cue, Game, plain,
    runner::Call,
    services::{Asked, Setback},
};
use crate::{
    Sim,
    requests::{ActionRate, Answer, Due},
};

/// A client rounds the moment of an action down, to a 256th of a tick.
const COOLDOWN_SLACK_TICKS: f64 = 0.01;
/// A target is drawn a little behind where it is, and has a size.
pub const RANGE_SLACK_M: f64 = 1.0;
const WORK_PER_CHECK: u64 = 20;

fn refuse<T, E: From<Refusal>>(reason: RefusalReason, detail: impl Into<String>) -> Result<T, E> {
    Err(Refusal::new(reason, detail).into())
}

impl Game {
    /// When the work runs out, the next tick starts with the players who were passed over.
    pub(super) fn handle_actions(&mut self, sim: &mut Sim, most_work: u64) {
        let asking = &sim.players.asking;
        let next = EntityId(self.last_served.0 + 1);
        for avatar in asking.range(next..).chain(asking.range(..next)).copied().collect::<Vec<_>>()
        {
            if self.work >= most_work {
                return;
            }
            if !self.is_sure_of(avatar) {
                continue;
            }
            self.last_served = avatar;
            self.greet(sim, avatar);
            while self.work < most_work
                && let Some(due) = sim.next_due(avatar)
                && self.answer_action(sim, avatar, due)
            {
                self.work += WORK_PER_CHECK;
            }
            if sim.players.requests_of(avatar).is_none_or(|requests| requests.waiting.is_empty()) {
                sim.players.asking.remove(&avatar);
            }
        }
    }

    /// Returns false if the action has to wait for the store, and with it those behind it.
    fn answer_action(&mut self, sim: &mut Sim, avatar: EntityId, mut due: Due) -> bool {
        let (urgent, is_service) =
            (self.books.journal.urgent, self.rules.services.contains_key(&due.asked.action));
        let outcome = match self
            .handle_action(sim, avatar, &due)
            .map_err(|it| it.refusal(sim, due.asked.tries))
        {
            Ok(result) => Ok(result),
            Err(Some(refusal)) => Err(refusal),
            Err(None) => {
                due.asked.tries += 1;
                if let Some(it) = sim.players.requests_of(avatar) {
                    it.waiting.push_front(due.asked.clone());
                }
                return false;
            }
        };
        let journal = &self.books.journal;
        let commit = if journal.urgent == urgent { 0 } else { journal.next_commit() };
        // The engine's own follow the views that they change.
        let is_plain = commit == 0 && !is_service;
        self.answer(
            sim,
            avatar,
            Answer { number: due.asked.number, outcome, commit, tick: self.ticks },
            is_plain,
        );
        true
    }

    fn handle_action(
        &mut self,
        sim: &mut Sim,
        avatar: EntityId,
        due: &Due,
    ) -> Result<Vec<u8>, Setback> {
        let (world, id) = (sim.config.world.clone(), due.asked.action);
        let handler =
            sim.prefab_of(avatar).and_then(|prefab| self.rules.handler(prefab, Cue::Action(id)));
        let service = self.rules.services.get(&id).copied();
        let (Ok(action), true) = (world.schema.action(id), handler.is_some() || service.is_some())
        else {
            return refuse(RefusalReason::Invalid, "your avatar has no such action");
        };
        let (name, moment) = (&action.shape.name, self.ticks as f64 + due.ticks);
        let rate = self.rate(sim, avatar, due)?;
        if moment < rate.ready_at - COOLDOWN_SLACK_TICKS {
            return refuse(RefusalReason::Cooldown, format!("`{name}` is not ready yet"));
        }
        let (Ok(mut values), true) =
            (action.shape.decode(&due.asked.value), action.aimed == due.asked.aim.is_some())
        else {
            return refuse(RefusalReason::Invalid, format!("these are not the fields of `{name}`"));
        };
        check_values(sim, avatar, action, &mut values)?;
        let Some(handler) = handler else {
            let (ticket, is_first_try) = (due.asked.number.wrapping_mul(2), due.asked.tries == 0);
            let asked =
                Asked { ticket, is_first_try, ..Asked::new(avatar, action.shape.named(values)) };
            return service
                .map_or(Ok(()), |service| self.serve(sim, service, asked))
                .map(|()| Vec::new());
        };
        let is_durable = self.rules.actions[id.index()].is_durable;
        if is_durable && self.books.journal.trouble.is_some() {
            return Err(Setback::Unsaved);
        }
        if let Some(cost) = action.cost
            && !matches!(
                sim.get(avatar, cost.component).map(|it| &it[cost.field]),
                Some(Value::Int(n)) if *n >= cost.amount
            )
        {
            return refuse(RefusalReason::Cost, format!("`{name}` cannot be paid for"));
        }

        sim.look_as(Some(avatar));
        let shot = due.asked.aim.map(|aim| sim.judge(avatar, due.eye, &aim, action.range_m));
        let call = Call {
            shot,
            cost: action.cost,
            lasts: is_durable,
            ..Call::of(Cue::Action(id), values)
        };
        let done =
            self.run(sim, handler, Some(avatar), call).map_err(|fault| fault.refusal_of(name))?;
        let result =
            done.result.unwrap_or_else(|| self.rules.actions[id.index()].result.defaults.clone());
        if is_durable {
            self.residents.touch(avatar);
            self.books.journal.hurry();
        }
        let rates = sim.players.requests_of(avatar).map(|requests| &mut requests.rates);
        if let Some(rate) =
            rates.into_iter().flatten().find(|rate| rate.action == id && action.cooldown_s > 0.0)
        {
            rate.ready_at = moment + action.cooldown_s * f64::from(world.tick_rate);
        }
        Ok(action.result.encode(&result).unwrap_or_default())
    }

    /// Counts one more use against the action's rate. A second's worth may come at once.
    fn rate(&self, sim: &mut Sim, avatar: EntityId, due: &Due) -> Result<ActionRate, Refusal> {
        let (action, tick_s) = (due.asked.action, sim.tick_s());
        let per_second = self.rules.actions[action.index()].per_second;
        let burst = per_second.max(1.0);
        let Some(rates) = sim.players.requests_of(avatar).map(|requests| &mut requests.rates)
        else {
            return refuse(RefusalReason::Invalid, "you have left");
        };
        let at = rates.iter().position(|rate| rate.action == action).unwrap_or_else(|| {
            rates.push(ActionRate {
                action,
                allowance: burst,
                counted: self.ticks,
                ready_at: f64::MIN,
            });
            rates.len() - 1
        });
        let rate = &mut rates[at];
        let earned = (self.ticks - rate.counted) as f64 * tick_s * per_second;
        (rate.allowance, rate.counted) = ((rate.allowance + earned).min(burst), self.ticks);
        if due.asked.tries > 0 {
            return Ok(*rate);
        }
        if rate.allowance < 1.0 {
            return refuse(RefusalReason::Rate, "you are doing that too often");
        }
        rate.allowance -= 1.0;
        Ok(*rate)
    }
}

pub fn check_values(
    sim: &Sim,
    avatar: EntityId,
    action: &Action,
    values: &mut [Value],
) -> Result<(), Refusal> {
    let mut fields = action.shape.fields.iter().zip(values);
    fields.try_for_each(|(field, value)| check_value(sim, avatar, action, &field.kind, value))
}

/// Also makes its text plain. What is absent, hidden or out of view gets one answer, which gives
/// nothing away.
fn check_value(
    sim: &Sim,
    avatar: EntityId,
    action: &Action,
    kind: &Kind,
    value: &mut Value,
) -> Result<(), Refusal> {
    let check = |kind: &Kind, value: &mut Value| check_value(sim, avatar, action, kind, value);
    let own = sim.body(avatar).unwrap_or_default();
    let in_range = |distance_m: f64| match distance_m <= action.range_m + RANGE_SLACK_M {
        true => Ok(()),
        false => refuse(RefusalReason::Range, "that is too far away"),
    };
    match (kind, value) {
        (Kind::Entity, Value::Entity(None)) if action.targets.is_empty() => Ok(()),
        (Kind::Entity, Value::Entity(id)) => {
            // After a sim is lost, a client may still show what has only just been made again.
            let seen = id.filter(|id| sim.may_see(avatar, *id) && sim.entry_of(*id).is_some());
            let Some((id, prefab)) = seen.and_then(|id| Some((id, sim.seen_prefab(id)?))) else {
                return refuse(RefusalReason::Target, "you cannot see that");
            };
            if !action.targets.is_empty() && !action.targets.contains(&prefab) {
                return refuse(
                    RefusalReason::Target,
                    format!("`{}` is not for that", action.shape.name),
                );
            }
            in_range(sim.gap_m(avatar, id))
        }
        (Kind::Position, Value::Vector(at)) => in_range((*at - own.position).length()),
        (Kind::Text { max_bytes }, Value::Text(text)) => {
            *text = plain::text(text, (*max_bytes).into());
            Ok(())
        }
        (Kind::List { of, .. }, Value::List(items)) => {
            items.iter_mut().try_for_each(|item| check(of, item))
        }
        (Kind::Map { key, value, .. }, whole @ Value::Map(_)) => {
            if let Value::Map(pairs) = whole {
                pairs
                    .iter_mut()
                    .try_for_each(|(k, v)| check(key, k).and_then(|()| check(value, v)))?;
            }
            if kind.allows(whole) {
                Ok(())
            } else {
                refuse(RefusalReason::Invalid, "a map has a key twice, or an empty one")
            }
        }
        (Kind::Record { fields }, Value::Record(given)) => fields
            .iter()
            .zip(given.values_mut())
            .try_for_each(|(field, value)| check(&field.kind, value)),
        _ => Ok(()),
    }
}
