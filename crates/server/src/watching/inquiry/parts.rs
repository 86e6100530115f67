//! This node's answers: from its sims, its gateways and its files.

use std::{sync::Arc, time::Duration};

use serde_json::{Value as Json, json};
use throng_content::Problem;
use throng_sim::game::Film;
use throng_telemetry::{Archive, Filter};
use throng_wire::content::Hash;
use tokio::sync::oneshot;

use super::{Answer, ForArchive, ForSims, Question, nodes};
use crate::{
    Shared, bus::mailbox::Mail, edge::Edge, priority::aside, sims::director::Director,
    watching::logbook,
};

/// For a sim or a gateway to get round to it.
const PATIENCE: Duration = Duration::from_secs(3);
/// Each sim's slots in a scene start at a multiple of this, so that the sims' frames can be joined.
const SLOTS_PER_SIM: u32 = 4096;

pub async fn answer(shared: &Arc<Shared>, question: Question) -> Answer {
    let (node, own) = (nodes(shared).0, shared.clone());
    let failed =
        |cause: std::io::Error| Problem::new(std::path::Path::new("the Studio"), cause.to_string());
    let parts = match question {
        Question::Sims(question) => Ok(ask_sims(shared, question).await),
        Question::Gateways(avatar) => {
            Ok(ask_gateways(shared, move |edge| edge.read_gauges(avatar)).await)
        }
        Question::Memory => Ok(vec![memory(shared).await]),
        Question::Logs(known) => Ok(logbook::lines_after(known.get(&node.0).copied().unwrap_or(0))),
        Question::Flush => {
            shared.scribe.flush().await;
            let folder = aside(move || own.scribe.archive.salt().map(|salt| Hash::of(&salt))).await;
            Ok(vec![json!({ "folder": folder.ok().and_then(Result::ok) })])
        }
        Question::Archive(filter, question) => {
            let _turn = shared.inquiries.scans.acquire().await;
            let answer = aside(move || scan(&own.scribe.archive, &filter, question)).await;
            return answer.unwrap_or_else(|cause| Answer::Failed(cause.to_string()));
        }
        Question::Recordings => aside(move || own.library.list()).await.map_err(failed),
        Question::Open(name) => aside(move || own.library.open(&name))
            .await
            .map_err(failed)
            .flatten()
            .map(|it| vec![it]),
        Question::Film(name, from, ticks) => {
            shared.library.film(&name, from, ticks).await.map(|it| vec![it])
        }
        Question::Rebuild => {
            // A pack has no watcher.
            let _ = shared.stirs.send(Vec::new());
            Ok(Vec::new())
        }
    };
    match parts {
        Ok(mut parts) => {
            for part in &mut parts {
                part["node"] = node.0.into();
            }
            Answer::Parts(parts)
        }
        Err(problem) => Answer::Failed(problem.cause().into()),
    }
}

fn scan(archive: &Archive, filter: &Filter, question: ForArchive) -> Answer {
    match question {
        ForArchive::Facets => Answer::Facets(archive.facets(filter)),
        ForArchive::Heat(bounds, side) => Answer::Heat(archive.heat(filter, bounds, side)),
        ForArchive::Trails(bounds) => Answer::Trails(archive.trails(filter, bounds)),
        ForArchive::Journeys(most) => Answer::Journeys(archive.journeys(filter, most)),
        ForArchive::Export(most) => Answer::Exported(archive.newest(filter, |_| true, most)),
    }
}

async fn gather(waiting: Vec<oneshot::Receiver<Option<Json>>>) -> Vec<Json> {
    let (until, mut parts) = (tokio::time::Instant::now() + PATIENCE, Vec::new());
    for part in waiting {
        parts
            .extend(tokio::time::timeout_at(until, part).await.ok().and_then(Result::ok).flatten());
    }
    parts
}

async fn ask_sims(shared: &Shared, question: ForSims) -> Vec<Json> {
    let mut waiting = Vec::new();
    shared.crew.visit_all(|| {
        let ((answer, answered), question) = (oneshot::channel(), question.clone());
        waiting.push(answered);
        // What nobody waits for any longer is not done.
        Box::new(move |director| {
            drop((!answer.is_closed()).then(|| answer.send(answer_of(director, question))))
        })
    });
    gather(waiting).await
}

fn answer_of(director: &mut Director, question: ForSims) -> Option<Json> {
    let (deck, chart) = (&mut director.deck, director.shared.office.standing().chart.clone());
    let (sim, game) = (&deck.sim, &deck.game);
    match question {
        ForSims::Declarations => (chart.steward() == Some(deck.id()))
            .then(|| json!({ "info": sim.world(), "scenery": sim.scenery() })),
        ForSims::Overview(bounds, instance) => (sim.instance() == instance)
            .then(|| game.overview(sim, bounds, deck.assembly.sector_cells)),
        ForSims::Scene(bounds, instance) => {
            let rank = chart
                .sims
                .iter()
                .position(|berth| berth.id == deck.id())
                .filter(|_| sim.instance() == instance)?;
            Some(Film::of_entities(sim, rank as u32 * SLOTS_PER_SIM).shoot(
                sim,
                game.ticks(),
                Some(bounds),
            ))
        }
        ForSims::Search(text) => Some(json!({ "dots": sim.search(&text) })),
        ForSims::Describe(id) => game.describe(sim, id),
        ForSims::Adjust(id, adjustment) => {
            sim.prefab_of(id)?;
            Some(json!({
                "error": deck.adjust(id, &adjustment).err().map(|fault| fault.cause().to_owned()),
            }))
        }
        ForSims::Names => Some(json!({ "names": sim.player_names() })),
        ForSims::Profile(known) => {
            Some(director.profiler.report(deck, known.get(&deck.id().number).copied().unwrap_or(0)))
        }
        ForSims::Checks(checks) => {
            director.profiler.checks = checks;
            None
        }
        ForSims::Memory => {
            let tape =
                ("the last 30 seconds", deck.tape.as_ref().map_or(0, |tape| tape.memory_bytes()));
            Some(json!({ "parts": game.memory(sim).into_iter().chain([tape]).collect::<Vec<_>>() }))
        }
    }
}

async fn ask_gateways(
    shared: &Shared,
    ask: impl Fn(&mut Edge) -> Option<Json> + Clone + Send + 'static,
) -> Vec<Json> {
    let visit = |gateway: &crate::bus::mailbox::Mailbox| {
        let ((answer, answered), ask) = (oneshot::channel(), ask.clone());
        gateway.send(Mail::Visit(Box::new(move |edge| drop(answer.send(ask(edge))))));
        answered
    };
    gather(shared.office.gateways.iter().map(visit).collect()).await
}

async fn memory(shared: &Shared) -> Json {
    let gateways = ask_gateways(shared, |edge| {
        Some(json!({ "parts": [["mirrors and viewers", edge.memory_bytes()]] }))
    })
    .await;
    let mut sums = std::collections::BTreeMap::from([(
        "content".to_owned(),
        shared.depot.memory_bytes() as u64,
    )]);
    for part in ask_sims(shared, ForSims::Memory)
        .await
        .iter()
        .chain(&gateways)
        .flat_map(|it| it["parts"].as_array())
        .flatten()
    {
        *sums.entry(part[0].as_str().unwrap_or_default().into()).or_default() +=
            part[1].as_u64().unwrap_or(0);
    }
    let mut parts = Vec::from_iter(sums);
    parts.sort_by_key(|(_, bytes)| std::cmp::Reverse(*bytes));
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let resident_kb = status
        .lines()
        .find_map(|it| it.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB")?.parse::<u64>().ok());
    json!({ "resident": resident_kb.map(|kb| kb * 1024), "parts": parts })
}
