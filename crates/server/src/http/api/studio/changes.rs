//! Changes: the log of who changed what, and the saving of edited files.

use std::time::{Duration, Instant, SystemTime};

use axum::http::StatusCode;
use serde_json::{Value as Json, json};
use throng_content::{Pipeline, Printable, editing::Files};
use throng_store::Store;
use throng_wire::saved::{Query, Record, Table, Write};

use super::{Failure, Outcome, Served, Visit};
use crate::{
    edited_files,
    watching::inquiry::{self, Question},
};

const SHOWN_CHANGES: u32 = 500;
const KEPT_US: i64 = 365 * 86_400 * 1_000_000;
/// An edit is answered once the world has taken it up, or after this long.
const UPTAKE: Duration = Duration::from_secs(5);

impl Visit {
    /// The change has been made, so a store that is away only costs its record there.
    pub(super) async fn log_change(&self, what: String) -> Json {
        let (who, now_us) = (
            self.who.name.clone(),
            SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as i64,
        );
        tracing::info!("in the Studio, {who:?} {}", Printable(&what));
        let record = Record::new(
            now_us,
            0,
            -now_us,
            &json!({ "time_ms": now_us / 1000, "who": who, "account": self.who.id, "what": what }),
        );
        let writes =
            [Write::Insert(Table::Changes, record), Write::Trim(Table::Changes, now_us - KEPT_US)];
        let _ = self
            .call
            .api()
            .clerks
            .run(move |accounts| Ok(accounts.store.apply(&[], &writes)?))
            .await;
        json!({})
    }

    pub(super) async fn changes(self) -> Result<Json, Failure> {
        let newest = Query::list(Table::Changes, vec![0], SHOWN_CHANGES);
        let records =
            self.call.api().clerks.run(move |accounts| Ok(accounts.store.read(&newest)?)).await?;
        Ok(json!({
            "changes": records.iter().filter_map(|it| it.read::<Json>().ok()).collect::<Json>(),
        }))
    }

    pub(super) fn refuse_pack(&self) -> Result<(), Failure> {
        let error = "this world runs from a pack, which cannot be changed";
        if self.call.site.is_packed {
            Err(Failure::new(StatusCode::CONFLICT, error))
        } else {
            Ok(())
        }
    }

    /// Saves the files that `make` gives, and has the world take them up. Also gives their names.
    pub(super) async fn edit<T: Send + 'static>(
        &self,
        make: impl Fn(&Pipeline, &mut dyn Store) -> Result<(T, Files), Failure> + Send + 'static,
    ) -> Result<(T, Vec<String>), Failure> {
        self.refuse_pack()?;
        let (shared, before) = (self.shared(), self.shared().code());
        let named = move |pipeline: &Pipeline, store: &mut dyn Store| {
            make(pipeline, store)
                .map(|(made, files)| ((made, Vec::from_iter(files.keys().cloned())), files))
        };
        let (made, names) = self.aside(move |shared| shared.edits.change(named)).await?;
        if !names.is_empty() {
            // One node proposes every edit, so that none overtakes another.
            inquiry::ask(
                shared,
                inquiry::nodes(shared).1.into_iter().take(1).collect(),
                Question::Rebuild,
            )
            .await;
            // A template changes no tile that anyone has, and may be in no use at all.
            let is_seen = names.iter().any(|it| !it.starts_with("land/templates/"));
            let until = Instant::now() + UPTAKE;
            while is_seen
                && std::sync::Arc::ptr_eq(&before, &shared.code())
                && Instant::now() < until
            {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        }
        Ok((made, names))
    }

    async fn stored_files(&self) -> Result<Files, Failure> {
        let (folder, are_stored) =
            (self.shared().edits.pipeline.folder.clone(), self.shared().edits.are_stored());
        self.call
            .api()
            .clerks
            .run(move |accounts| {
                Ok(if are_stored { edited_files(accounts.store, &folder)? } else { Files::new() })
            })
            .await
    }

    pub(super) async fn edits(self) -> Result<Json, Failure> {
        Ok(json!({ "files": Vec::from_iter(self.stored_files().await?.into_keys()) }))
    }

    pub(super) async fn export_edits(self) -> Outcome {
        let mut archive = tar::Builder::new(Vec::new());
        for (name, bytes) in self.stored_files().await? {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            header.set_mode(0o644);
            header.set_mtime(crate::now_ms() as u64 / 1000);
            archive.append_data(&mut header, name, &bytes[..]).map_err(Failure::ours)?;
        }
        Ok(Served::File("application/x-tar", archive.into_inner().map_err(Failure::ours)?))
    }
}
