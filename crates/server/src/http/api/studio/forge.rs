//! The item forge, and quests.

use std::collections::{BTreeMap, BTreeSet};

use axum::http::StatusCode;
use serde_json::{Value as Json, json};
use throng_content::{
    Items, Pipeline,
    editing::{Conflict, Edit, Forge, add_icon},
    quests,
};
use throng_nets::{Limits, explore, svg};
use throng_sim::game::roll_loot;

use super::{Failure, Visit, absent, wrong};

const ROLLS: u32 = 1000;
const MAX_EDITS: usize = 2000;
const IMAGES: [&str; 5] = [".svg", ".png", ".jpg", ".jpeg", ".webp"];

/// The world's files with some edits made, what they declare unless that is fatally wrong, and the findings.
fn try_edits(
    pipeline: &Pipeline,
    edits: &[Edit],
    stations: &BTreeSet<String>,
) -> Result<(Forge, Option<Items>, Vec<Json>), Failure> {
    let mut forge = Forge::open(pipeline)?;
    if edits.len() > MAX_EDITS {
        return Err(wrong(format!("at most {MAX_EDITS} entries are edited at once")));
    }
    edits.iter().try_for_each(|edit| forge.edit(edit)).map_err(|conflict| match conflict {
        Conflict::Changed(entry) => Failure::new(
            StatusCode::CONFLICT,
            format!("someone else has changed `{entry}` meanwhile"),
        ),
        Conflict::Wrong(error) => wrong(error),
    })?;
    let (items, findings) = forge.check(&stations.iter().map(String::as_str).collect());
    Ok((forge, items, findings))
}

fn unsound(findings: Vec<Json>) -> Failure {
    Failure::with_problems("the world would not load with these items", findings)
}

impl Visit {
    async fn stations(&self) -> Result<BTreeSet<String>, Failure> {
        let declarations = self.declarations().await?;
        let stations =
            declarations["info"]["catalogue"]["stations"].as_object().into_iter().flatten();
        Ok(stations.filter_map(|(_, station)| Some(station.as_str()?.into())).collect())
    }

    async fn tried(
        &self,
        edits: Vec<Edit>,
    ) -> Result<(Forge, Option<Items>, Vec<Json>, BTreeSet<String>), Failure> {
        self.refuse_pack()?;
        let stations = self.stations().await?;
        self.aside(move |shared| {
            shared.edits.refresh()?;
            try_edits(&shared.edits.pipeline, &edits, &stations)
                .map(|(forge, items, findings)| (forge, items, findings, stations))
        })
        .await
    }

    pub(super) async fn items(self) -> Result<Json, Failure> {
        let ((forge, items, problems, stations), code) =
            (self.tried(Vec::new()).await?, self.shared().code());
        let icons = code
            .client
            .keys()
            .filter(|name| IMAGES.iter().any(|it| name.to_lowercase().ends_with(it)));
        Ok(json!({
            "entries": forge.entries(),
            "files": forge.file_names().collect::<Vec<_>>(),
            "stations": stations,
            "icons": icons.collect::<Vec<_>>(),
            "problems": problems,
            "catalogue": items.map(|it| it.catalogue),
        }))
    }

    pub(super) async fn check_items(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { edits: Vec<Edit> });
        let (_, items, problems, _) = self.tried(edits).await?;
        Ok(json!({ "problems": problems, "catalogue": items.map(|it| it.catalogue) }))
    }

    pub(super) async fn save_items(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { edits: Vec<Edit> });
        let verb = |it: &Edit| {
            if it.written.is_none() {
                "deleted"
            } else if it.was.is_none() {
                "added"
            } else {
                "changed"
            }
        };
        let what: Vec<_> = edits
            .iter()
            .take(20)
            .map(|it| format!("{} {}.{}", verb(it), it.section, it.name))
            .collect();
        let (more, stations) =
            (if edits.len() > what.len() { ", and more" } else { "" }, self.stations().await?);
        let before = self.shared().code();
        let (_, files) = self
            .edit(move |pipeline, _| match try_edits(pipeline, &edits, &stations)? {
                (forge, Some(_), _) => Ok(((), forge.changed_files())),
                (_, None, findings) => Err(unsound(findings)),
            })
            .await?;
        if !files.is_empty() {
            self.log_change(format!("{}{more}", what.join(", "))).await;
        }
        let is_live = files.is_empty() || !std::sync::Arc::ptr_eq(&before, &self.shared().code());
        let mut all = self.items().await?;
        all["is_live"] = is_live.into();
        Ok(all)
    }

    pub(super) async fn rolls(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { edits: Vec<Edit>, table: String, seed: u64 });
        let (_, items, findings, _) = self.tried(edits).await?;
        let catalogue = items.ok_or_else(|| unsound(findings))?.catalogue;
        if !catalogue.loot.contains_key(&table) {
            return Err(absent(format!("there is no loot table `{table}`")));
        }
        let (mut rng, mut empty, mut sums) =
            (fastrand::Rng::with_seed(seed), 0, BTreeMap::<String, [u64; 3]>::new());
        for _ in 0..ROLLS {
            let mut roll = BTreeMap::<String, u64>::new();
            for stack in
                roll_loot(&catalogue, &table, &mut rng).into_iter().filter(|stack| stack.count > 0)
            {
                *roll.entry(stack.item).or_default() += u64::from(stack.count);
            }
            empty += u32::from(roll.is_empty());
            for (item, count) in roll {
                let [rolls, total, most] = sums.entry(item).or_default();
                (*rolls, *total, *most) = (*rolls + 1, *total + count, count.max(*most));
            }
        }
        let items = sums.iter().map(|(item, [rolls, total, most])| {
            json!({
                "item": item,
                "rolls": rolls,
                "total": total,
                "most": most,
            })
        });
        Ok(json!({ "rolls": ROLLS, "empty": empty, "items": items.collect::<Json>() }))
    }

    pub(super) async fn add_icon(self) -> Result<Json, Failure> {
        let (name, bytes) = (self.name.clone(), self.call.body.clone());
        let (icon, _) =
            self.edit(move |pipeline, _| Ok(add_icon(pipeline, &name, bytes.to_vec())?)).await?;
        self.log_change(format!("saved the icon {icon}")).await;
        Ok(json!({ "icon": icon }))
    }

    pub(super) async fn quests(self) -> Result<Json, Failure> {
        let explored = |quest: &throng_sim::game::Quest| {
            let net = quests::net_of(quest);
            let report = explore(&net, Limits::default());
            json!({
                "name": quest.name,
                "file": quest.file,
                "ok": quests::passes(&net, &report),
                "states": report.states,
                "verdict": report.verdict(&net),
                "report": report.text(&net),
                "svg": svg(&net, &report),
            })
        };
        self.aside(move |shared| {
            Ok(json!({
                "quests": shared.code().content.quests.iter().map(explored).collect::<Json>(),
            }))
        })
        .await
    }
}
