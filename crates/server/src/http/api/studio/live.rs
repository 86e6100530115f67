//! The live map: the world, its entities and players, and the log.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use serde_json::{Value as Json, json};
use throng_content::picture;
use throng_sim::game::Adjustment;
use throng_wire::{
    CellKey, EntityId,
    chart::{Load, OPEN_WORLD, along_curve},
    content::Bounds,
    look::Piece,
};

use super::{Call, Failure, Outcome, Served, Visit, absent, joined, sound, wrong};
use crate::watching::inquiry::{ForSims, Question};

const MAX_SECTORS: i64 = 4096;
const MAX_FOUND: usize = 50;
const MAX_SEARCH_BYTES: usize = 200;
const MAX_PICTURE_SIDE: u32 = 512;

fn no_entity(id: EntityId) -> Failure {
    absent(format!("entity {id} is not in the world just now"))
}

impl Visit {
    pub(super) async fn me(self) -> Result<Json, Failure> {
        Ok(json!({ "name": self.who.name, "role": self.who.role }))
    }

    /// The world's `info` and `scenery`, as its steward has them.
    pub(super) async fn declarations(&self) -> Result<Json, Failure> {
        let none =
            || Failure::new(StatusCode::SERVICE_UNAVAILABLE, "the world has no sim just now");
        self.ask_sims(ForSims::Declarations).await.pop().ok_or_else(none)
    }

    pub(super) async fn world(self) -> Result<Json, Failure> {
        let (mut all, site, code) =
            (self.declarations().await?, &self.call.site, self.shared().code());
        let (config, geography) = (&site.assembly.sim, &code.content.geography);
        let more = json!({
            "name": config.world.name,
            "tick_rate": config.world.tick_rate,
            "view_m": config.view_m,
            "home": ([config.terrain.home_m().0, config.terrain.home_m().1].concat()),
            "is_endless": code.content.land.is_some(),
            "regions": geography.regions,
            "content": geography.version,
            "version": site.shared.scribe.version_of(&code),
            "is_cluster": site.shared.edits.are_stored(),
            "has_clock": site.shared.pace.is_some(),
            "is_packed": site.is_packed,
        });
        more.as_object().into_iter().flatten().for_each(|(key, value)| all[key] = value.clone());
        Ok(all)
    }

    pub(super) async fn picture(self) -> Outcome {
        let call = &self.call;
        body!(call, { bounds: Bounds, side: u32 });
        let (bounds, site) = (sound(bounds)?, call.site.clone());
        let scenery: Vec<Piece> =
            serde_json::from_value(self.declarations().await?["scenery"].take())
                .map_err(Failure::ours)?;
        let draw = move |shared: &crate::Shared| {
            let side = side.clamp(1, MAX_PICTURE_SIDE);
            Ok(picture::from_above(
                &site.assembly.sim.terrain,
                &shared.code().content,
                &scenery,
                bounds,
                side,
            )
            .to_png())
        };
        Ok(Served::File("image/png", self.aside(draw).await?))
    }

    pub(super) async fn live(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { bounds: Bounds, instance: u32 });
        let (mut parts, silent) =
            self.ask_all(Question::Sims(ForSims::Overview(sound(bounds)?, instance))).await;
        let mut zones = joined(&mut parts, "zones");
        zones.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
        zones.dedup();
        let sectors =
            self.sectors(bounds, &joined(&mut parts, "sectors")).filter(|_| instance == OPEN_WORLD);
        let mut all = json!({
            "sims": self.sims(),
            "left_out": parts.iter().filter_map(|it| it["left_out"].as_u64()).sum::<u64>(),
            "sectors": sectors,
            "handoffs": joined(&mut parts, "handoffs"),
            "zones": zones,
            "silent": silent,
        });
        all["dots"] = joined(&mut parts, "dots").into();
        Ok(all)
    }

    fn sims(&self) -> Json {
        let standing = self.shared().office.standing();
        let sim = |berth: &throng_wire::chart::Berth| {
            let Load { busy, players, entities, handoffs, .. } = self.shared().load_of(berth.id);
            let (id, lobby) = (berth.id, berth.charter.as_ref().map(|it| &it.lobby));
            json!({
                "id": id.number, "node": id.node, "instance": berth.instance(), "lobby": lobby,
                "busy": busy, "players": players, "entities": entities, "handoffs": handoffs,
            })
        };
        standing.chart.sims.iter().map(sim).collect()
    }

    /// Each of the `counts` is a sector's place, and how many entities one sim has there.
    fn sectors(&self, bounds: Bounds, counts: &[Json]) -> Option<Json> {
        let side_m = f64::from(self.call.site.assembly.sector_cells * CellKey::SIDE_M);
        let [min_x, min_z, max_x, max_z] = bounds.0.map(|metres| (metres / side_m).floor() as i64);
        let (chart, columns) = (self.shared().office.standing().chart.clone(), max_x - min_x + 1);
        (columns * (max_z - min_z + 1) <= MAX_SECTORS).then_some(())?;
        let mut sums = BTreeMap::<[i32; 2], u64>::new();
        for (sector, count) in counts
            .iter()
            .filter_map(|it| serde_json::from_value::<([i32; 2], u64)>(it.clone()).ok())
        {
            *sums.entry(sector).or_default() += count;
        }
        let owners = bounds
            .squares(side_m)
            .map(|it| chart.owner_of_sector(along_curve(it)).map(|sim| sim.number));
        let entities = bounds.squares(side_m).map(|it| sums.get(&it).copied().unwrap_or(0));
        let (owners, entities): (Json, Json) = (owners.collect(), entities.collect());
        Some(json!({
            "side_m": side_m,
            "first": [min_x, min_z],
            "columns": columns,
            "owners": owners,
            "entities": entities,
        }))
    }

    pub(super) async fn scene(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { bounds: Bounds, instance: u32 });
        let mut parts = self.ask_sims(ForSims::Scene(sound(bounds)?, instance)).await;
        let mut frame =
            json!({ "tick": parts.iter().filter_map(|it| it["tick"].as_u64()).max().unwrap_or(0) });
        for key in ["came", "went", "poses", "components"] {
            frame[key] = joined(&mut parts, key).into();
        }
        Ok(frame)
    }

    pub(super) async fn search(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { text: String });
        let text = text[..text.floor_char_boundary(MAX_SEARCH_BYTES)].into();
        let mut dots = joined(&mut self.ask_sims(ForSims::Search(text)).await, "dots");
        dots.sort_by_key(|dot| (dot["kind"] != "player", dot["kind"] != "npc"));
        dots.truncate(MAX_FOUND);
        Ok(json!({ "dots": dots }))
    }

    /// Asks the sim that has an entity. One that is between two is found on a later try.
    async fn ask_owner(&self, id: EntityId, question: ForSims) -> Result<Json, Failure> {
        for _ in 0..if self.shared().office.standing().chart.is_shared() { 3 } else { 1 } {
            if let Some(answer) = self.ask_sims(question.clone()).await.pop() {
                return Ok(answer);
            }
        }
        Err(no_entity(id))
    }

    pub(super) async fn entity(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { id: EntityId });
        self.ask_owner(id, ForSims::Describe(id)).await
    }

    async fn adjust(
        &self,
        id: EntityId,
        adjustment: Adjustment,
        what: String,
    ) -> Result<Json, Failure> {
        match self.ask_owner(id, ForSims::Adjust(id, adjustment)).await?["error"].as_str() {
            Some(error) => Err(wrong(error)),
            None => Ok(self.log_change(what).await),
        }
    }

    pub(super) async fn set_field(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { id: EntityId, component: String, field: String, value: Json });
        let value = value.to_string();
        let what = format!(
            "set {component}.{field} of entity {id} to {}",
            &value[..value.floor_char_boundary(200)]
        );
        self.adjust(id, Adjustment::Set(component, field, value), what).await
    }

    pub(super) async fn teleport(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { id: EntityId, x: f64, y: Option<f64>, z: f64 });
        self.adjust(
            id,
            Adjustment::Teleport { x, y, z },
            format!("teleported entity {id} to {x:.0}, {z:.0}"),
        )
        .await
    }

    /// The same call with no `id` in its body, which the routes for accounts take, and that id.
    fn about_player(&self) -> Result<(Call, String), Failure> {
        let mut body: serde_json::Map<String, Json> = self.call.read()?;
        let id = body
            .remove("id")
            .and_then(|id| id.as_str()?.parse::<u64>().ok())
            .ok_or_else(|| wrong("this needs a player's `id`"))?;
        Ok((
            Call { body: Json::Object(body).to_string().into(), ..self.call.clone() },
            id.to_string(),
        ))
    }

    pub(super) async fn kick(self) -> Result<Json, Failure> {
        let (call, id) = self.about_player()?;
        call.order(throng_sim::game::Order::Flush).await?;
        call.kick(&id).await?;
        Ok(self.log_change(format!("kicked player {id}")).await)
    }

    async fn sentence(
        &self,
        what: &str,
        term: fn(&mut throng_wire::saved::Account) -> &mut i64,
    ) -> Result<Json, Failure> {
        let (call, id) = self.about_player()?;
        // A new guest may not be in the store yet.
        call.order(throng_sim::game::Order::Flush).await?;
        call.sentence(&id, what, term).await?;
        let what = match call.read::<Json>()?["seconds"].as_u64() {
            Some(0) => format!("un{what} player {id}"),
            Some(seconds) => format!("{what} player {id} for {seconds} s"),
            None => format!("{what} player {id} for ever"),
        };
        Ok(self.log_change(what).await)
    }

    pub(super) async fn mute(self) -> Result<Json, Failure> {
        self.sentence("muted", |it| &mut it.muted_until_s).await
    }

    pub(super) async fn ban(self) -> Result<Json, Failure> {
        self.sentence("banned", |it| &mut it.banned_until_s).await
    }

    pub(super) async fn announce(self) -> Result<Json, Failure> {
        self.call.announce().await?;
        let text = self.call.read::<Json>()?["text"]
            .as_str()
            .map(|it| throng_sim::game::plain::text(it, 500));
        Ok(self.log_change(format!("announced: {}", text.unwrap_or_default())).await)
    }

    pub(super) async fn logs(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { after: BTreeMap<u32, u64> });
        let (mut lines, _) = self.ask_all(Question::Logs(after)).await;
        lines.sort_by_key(|line| line["time_ms"].as_i64());
        Ok(json!({ "lines": lines }))
    }

    pub(super) async fn source(self) -> Result<Json, Failure> {
        let call = &self.call;
        body!(call, { file: String });
        let (code, file) = (self.shared().code(), file.replace('\\', "/"));
        // The log has the way to the world's folder in front.
        let found = code
            .scripts
            .iter()
            .filter(|(name, _)| file == **name || file.ends_with(&format!("/{name}")));
        let (_, text) = found
            .max_by_key(|(name, _)| name.len())
            .ok_or_else(|| absent(format!("the world has no script {file}")))?;
        Ok(json!({ "text": text }))
    }
}
