//! Recordings and reports. Each is played by the node that has its file.

use axum::http::StatusCode;
use serde_json::{Value as Json, json};
use throng_wire::chart::NodeId;

use super::{Failure, Outcome, Served, Visit, absent};
use crate::watching::inquiry::{self, Answer, Question};

const MAX_DOWNLOAD_MIB: u64 = 256;

impl Visit {
    pub(super) async fn recordings(self) -> Result<Json, Failure> {
        let ((mut all, _), own) =
            (self.ask_all(Question::Recordings).await, inquiry::nodes(self.shared()).0);
        // Nodes on one machine may share their folder.
        all.sort_by_cached_key(|it| {
            (std::cmp::Reverse(it["time_ms"].as_i64()), it["name"].to_string(), it["node"] != own.0)
        });
        all.dedup_by(|a, b| a["name"] == b["name"]);
        Ok(json!({ "recordings": all }))
    }

    async fn ask_keeper(&self, node: NodeId, question: Question) -> Result<Json, Failure> {
        match inquiry::ask(self.shared(), vec![node], question).await.all.pop() {
            Some((_, Answer::Parts(mut parts))) => Ok(parts.pop().unwrap_or_default()),
            Some((_, Answer::Failed(error))) => {
                Err(Failure::new(StatusCode::UNPROCESSABLE_ENTITY, error))
            }
            _ => Err(absent(format!("node {}, which has this recording, does not answer", node.0))),
        }
    }

    pub(super) async fn open_recording(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { node: NodeId, name: String });
        self.ask_keeper(node, Question::Open(name)).await
    }

    pub(super) async fn film(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { node: NodeId, name: String, from: u64, ticks: u64 });
        self.ask_keeper(node, Question::Film(name, from, ticks)).await
    }

    pub(super) async fn download_recording(self) -> Outcome {
        let call = &self.call;
        body!(call, { node: NodeId, name: String });
        if node != inquiry::nodes(self.shared()).0 {
            return Err(Failure::new(
                StatusCode::CONFLICT,
                format!("this file is on node {}: open the Studio there to download it", node.0),
            ));
        }
        let what = format!("downloaded {name}");
        let bytes = self
            .aside(move |shared| {
                Ok(throng_content::read_bytes(&shared.library.path_of(&name)?, MAX_DOWNLOAD_MIB)?)
            })
            .await?;
        self.log_change(what).await;
        Ok(Served::File("application/octet-stream", bytes))
    }

    pub(super) async fn add_recording(self) -> Result<Json, Failure> {
        let (name, bytes) = (self.name.clone(), self.call.body.clone());
        let mut added = self.aside(move |shared| Ok(shared.library.add(&name, &bytes)?)).await?;
        added["node"] = inquiry::nodes(self.shared()).0.0.into();
        self.log_change(format!(
            "added the recording {}",
            added["name"].as_str().unwrap_or_default()
        ))
        .await;
        Ok(added)
    }
}
