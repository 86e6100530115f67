//! The profiler: ticks, clients, memory, self-checks and the clock.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use serde_json::{Value as Json, json};
use throng_sim::{Checks, System};
use throng_wire::EntityId;

use super::{Failure, Outcome, Served, Visit, absent, joined, wrong};
use crate::{
    bus::office::locked,
    sims::pace::Pace,
    watching::inquiry::{ForSims, Question},
};

const SHOWN_CLIENTS: usize = 1000;

/// The sums by name under one key of each part, largest first.
fn largest_first(parts: &[Json], key: &str) -> Json {
    let mut sums = BTreeMap::<&str, f64>::new();
    for (name, bytes) in parts.iter().filter_map(|part| part[key].as_object()).flatten() {
        *sums.entry(name).or_default() += bytes.as_f64().unwrap_or(0.0);
    }
    let mut sums: Vec<_> = sums.into_iter().filter(|(_, bytes)| *bytes >= 0.05).collect();
    sums.sort_by(|a, b| b.1.total_cmp(&a.1));
    json!(sums)
}

impl Visit {
    pub(super) async fn profile(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { after: BTreeMap<u32, u64> });
        let period_us = 1_000_000 / u32::from(call.site.assembly.sim.world.tick_rate);
        let mut all = json!({
            "systems": System::NAMES,
            "period_us": period_us,
            "clock": self.shared().pace.as_ref().map(|it| *locked(it)),
        });
        all["sims"] = self.ask_sims(ForSims::Profile(after)).await.into();
        Ok(all)
    }

    /// The gateways' answers as one, with each client's name.
    async fn gauges(&self, avatar: Option<EntityId>) -> Json {
        let (names, (mut parts, _)) =
            tokio::join!(self.ask_sims(ForSims::Names), self.ask_all(Question::Gateways(avatar)));
        let mut clients = joined(&mut parts, "clients");
        let round_trip_ms = |client: &Json| client["round_trip_ms"].as_f64().unwrap_or(0.0);
        clients.sort_by(|a, b| round_trip_ms(b).total_cmp(&round_trip_ms(a)));
        let [components, prefabs] = ["components", "prefabs"].map(|key| largest_first(&parts, key));
        let mut all =
            json!({ "client_count": clients.len(), "components": components, "prefabs": prefabs });
        clients.truncate(SHOWN_CLIENTS);
        for client in &mut clients {
            let name = names.iter().find_map(|sim| sim["names"].get(client["avatar"].as_str()?));
            client["name"] = name.cloned().unwrap_or_default();
        }
        (all["clients"], all["entities"]) = (clients.into(), joined(&mut parts, "entities").into());
        all
    }

    pub(super) async fn network(self) -> Result<Json, Failure> {
        Ok(self.gauges(None).await)
    }

    pub(super) async fn sent(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { id: EntityId });
        let mut all = self.gauges(Some(id)).await;
        let client =
            all["clients"].get(0).cloned().ok_or_else(|| absent("this player is not connected"))?;
        all["client"] = client;
        Ok(all)
    }

    pub(super) async fn memory(self) -> Result<Json, Failure> {
        Ok(json!({ "nodes": self.ask_all(Question::Memory).await.0 }))
    }

    pub(super) async fn checks(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { level: Checks });
        self.ask_sims(ForSims::Checks(level)).await;
        Ok(self
            .log_change(format!(
                "set the self-checks to {}",
                json!(level).as_str().unwrap_or_default()
            ))
            .await)
    }

    pub(super) async fn clock(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { is_paused: Option<bool>, speed: Option<f64>, step: Option<bool> });
        let fixed = "the clock can be changed only on a server that listens \
             on loopback and is no part of a cluster";
        let pace =
            self.shared().pace.as_ref().ok_or_else(|| Failure::new(StatusCode::CONFLICT, fixed))?;
        if speed.is_some_and(|speed| !Pace::SPEEDS.contains(&speed)) {
            return Err(wrong(format!(
                "a `speed` is from {} to {}",
                Pace::SPEEDS.start(),
                Pace::SPEEDS.end()
            )));
        }
        let (old, new) = {
            let (mut pace, steps) = (locked(pace), step == Some(true));
            let (is_paused, speed) =
                (steps || is_paused.unwrap_or(pace.is_paused), speed.unwrap_or(pace.speed));
            let new = pace.changed(
                self.shared().office.now(),
                is_paused,
                speed,
                call.site.assembly.age_of(steps.into()),
            );
            (std::mem::replace(&mut *pace, new), new)
        };
        if old.is_paused != new.is_paused || (!new.is_paused && old.speed != new.speed) {
            self.log_change(if new.is_paused {
                "paused the clock".into()
            } else {
                format!("ran the clock at {} times its speed", new.speed)
            })
            .await;
        }
        Ok(json!(new))
    }

    /// In the Trace Event format. A tick's systems take turns, so each is drawn once, as long as its sum.
    pub(super) async fn trace(self) -> Outcome {
        let mut events = Vec::new();
        for mut sim in self.ask_sims(ForSims::Profile(BTreeMap::new())).await {
            let (pid, number) =
                (sim["node"].as_u64().unwrap_or(0) + 1, sim["sim"].as_u64().unwrap_or(0));
            let ticks = [
                joined(std::slice::from_mut(&mut sim), "spikes"),
                joined(std::slice::from_mut(&mut sim), "ticks"),
            ];
            let ticks: BTreeMap<_, _> =
                ticks.iter().flatten().map(|tick| (tick["tick"].as_u64(), tick)).collect();
            let tracks = [
                (2 * number + 1, format!("sim {number}")),
                (2 * number + 2, format!("sim {number}: handlers")),
            ];
            events.push(json!({
                "ph": "M",
                "name": "process_name",
                "pid": pid,
                "args": { "name": format!("node {}", pid - 1) },
            }));
            events.extend(tracks.iter().map(|(tid, name)| {
                json!({
                    "ph": "M",
                    "name": "thread_name",
                    "pid": pid,
                    "tid": tid,
                    "args": { "name": name },
                })
            }));
            let mut free_us = 0;
            for tick in ticks.into_values() {
                free_us = add_tick(&mut events, (pid, tracks[0].0), tick, free_us);
            }
        }
        Ok(Served::File(
            "application/json",
            json!({ "displayTimeUnit": "ms", "traceEvents": events }).to_string().into_bytes(),
        ))
    }
}

/// It begins no sooner than `free_us`, as slices of one track may not overlap. Gives when it ends.
fn add_tick(events: &mut Vec<Json>, (pid, tid): (u64, u64), tick: &Json, free_us: u64) -> u64 {
    let list = |key: &str| tick[key].as_array().into_iter().flatten();
    let total_us: u64 = list("systems").filter_map(Json::as_u64).sum();
    let began_us =
        (1000 * tick["time_ms"].as_u64().unwrap_or(0)).saturating_sub(total_us).max(free_us);
    let mut slice = |name: &str, tid: u64, ts: u64, dur: u64, args: Json| {
        events.extend((dur > 0).then(|| {
            json!({
                "ph": "X",
                "name": name,
                "pid": pid,
                "tid": tid,
                "ts": ts,
                "dur": dur,
                "args": args,
            })
        }));
        ts + dur
    };
    slice("tick", tid, began_us, total_us, json!({ "tick": tick["tick"] }));
    let systems = System::NAMES.iter().zip(list("systems").filter_map(Json::as_u64));
    let ended_us = systems.fold(began_us, |ts, (name, us)| slice(name, tid, ts, us, json!({})));
    let handlers = list("handlers").map(|it| {
        (it[0].as_str().unwrap_or_default(), it[2].as_u64().unwrap_or(0), json!({ "calls": it[1] }))
    });
    handlers.fold(began_us, |ts, (name, us, args)| slice(name, tid + 1, ts, us, args)).max(ended_us)
}
