//! Heat maps, tables, trails and exports. Each node scans its own archive, and their answers are merged here.

use axum::http::StatusCode;
use serde_json::{Value as Json, json};
use throng_telemetry::{Exported, Facets, Filter, Heat, Journeys, Trail, to_csv};
use throng_wire::{chart::NodeId, content::Bounds};

use super::{Failure, Outcome, Served, Visit, sound};
use crate::watching::inquiry::{self, Answer, ForArchive, Question};

/// For the tables and for an export, shared out among the archives.
const MAX_EVENTS: usize = 1_000_000;

/// The answers of one variant, merged.
macro_rules! merged {
    ($answers:expr, $variant:ident, $merge:expr) => {
        $answers
            .into_iter()
            .filter_map(|it| if let Answer::$variant(own) = it { Some(own) } else { None })
            .reduce($merge)
            .unwrap_or_default()
    };
}

impl Visit {
    /// One node for each folder of events, once all have saved their newest. Those that are silent are among them.
    async fn archivists(&self) -> Vec<NodeId> {
        let (mut parts, silent) = self.ask_all(Question::Flush).await;
        parts.sort_by(|a, b| a["folder"].as_str().cmp(&b["folder"].as_str()));
        parts.dedup_by(|a, b| a["folder"] == b["folder"] && !a["folder"].is_null());
        parts
            .iter()
            .filter_map(|part| Some(NodeId(part["node"].as_u64()? as u32)))
            .chain(silent)
            .collect()
    }

    /// A part that is missing would pass for few events, so it is an error.
    async fn scan(
        &self,
        nodes: &[NodeId],
        filter: &Filter,
        question: ForArchive,
    ) -> Result<Vec<Answer>, Failure> {
        let answers =
            inquiry::ask(self.shared(), nodes.into(), Question::Archive(filter.clone(), question))
                .await;
        let failed = answers
            .all
            .iter()
            .filter(|(_, it)| matches!(it, Answer::Failed(_)))
            .map(|(node, _)| node);
        match failed.chain(&answers.silent).next() {
            Some(node) => Err(Failure::new(
                StatusCode::SERVICE_UNAVAILABLE,
                format!("node {} could not read its events; try again", node.0),
            )),
            None => Ok(answers.all.into_iter().map(|(_, answer)| answer).collect()),
        }
    }

    pub(super) async fn facets(self) -> Result<Json, Failure> {
        let answers =
            self.scan(&self.archivists().await, &Filter::default(), ForArchive::Facets).await?;
        let Facets { mut events, maps, versions, span_ms, .. } =
            merged!(answers, Facets, Facets::merge);
        events.remove("trail");
        let [mut events, mut maps] = [events, maps].map(Vec::from_iter);
        for all in [&mut events, &mut maps] {
            all.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        }
        let mut versions = Vec::from_iter(versions);
        versions.sort_by_key(|(_, (_, newest))| std::cmp::Reverse(*newest));
        let versions: Vec<_> =
            versions.into_iter().map(|(name, (count, _))| (name, count)).collect();
        let is_enabled = self.shared().scribe.settings.enabled;
        Ok(json!({
            "is_enabled": is_enabled,
            "events": events,
            "maps": maps,
            "versions": versions,
            "span_ms": span_ms,
        }))
    }

    pub(super) async fn heat(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { filter: Filter, bounds: Option<Bounds>, side: u32 });
        let nodes = self.archivists().await;
        let bounds = match bounds {
            Some(bounds) => sound(bounds)?,
            None => {
                let facets: Facets = merged!(
                    self.scan(&nodes, &filter, ForArchive::Facets).await?,
                    Facets,
                    Facets::merge
                );
                let (least, most) = call.site.assembly.sim.terrain.home_m();
                facets.square().unwrap_or(Bounds([least[0], least[1], most[0], most[1]]))
            }
        };
        let heat: Heat = merged!(
            self.scan(&nodes, &filter, ForArchive::Heat(bounds, side)).await?,
            Heat,
            Heat::merge
        );
        let mut all = json!({
            "bounds": bounds,
            "side": heat.side,
            "events": heat.events,
            "sessions": heat.sessions.count(),
            "mean": heat.mean(),
        });
        all["cells"] =
            heat.cells.into_iter().flat_map(|(cell, count)| [cell.into(), count]).collect();
        Ok(all)
    }

    pub(super) async fn tables(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { filter: Filter });
        let nodes = self.archivists().await;
        let answers = self
            .scan(&nodes, &filter, ForArchive::Journeys(MAX_EVENTS / nodes.len().max(1)))
            .await?;
        self.aside(|_| Ok(json!(Journeys::tables(merged!(answers, Journeys, Journeys::merge)))))
            .await
    }

    pub(super) async fn trails(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { filter: Filter, bounds: Bounds });
        let answers = self
            .scan(&self.archivists().await, &filter, ForArchive::Trails(sound(bounds)?))
            .await?;
        let mut trails: Vec<Trail> = merged!(answers, Trails, |a, b| [a, b].concat());
        trails.sort_by_key(|trail| std::cmp::Reverse(trail.time_ms));
        trails.truncate(Trail::MOST);
        Ok(json!({ "trails": trails }))
    }

    pub(super) async fn export_events(self) -> Outcome {
        let call = &self.call;
        body!(call, { filter: Filter });
        let nodes = self.archivists().await;
        let answers =
            self.scan(&nodes, &filter, ForArchive::Export(MAX_EVENTS / nodes.len().max(1))).await?;
        self.aside(|_| {
            Ok(Served::File(
                "text/csv; charset=utf-8",
                to_csv(merged!(answers, Exported, Exported::merge)),
            ))
        })
        .await
    }
}
