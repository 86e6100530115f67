//! The Studio's routes, under `/studio/api/`. `web/studio/src/api/routes.ts` says what each takes and gives.
//!
//! Who is calling, and from which page, is settled before any route is looked at.

mod changes;
mod forge;
mod land;
mod live;
mod profile;
mod recordings;
mod telemetry;

use std::{net::SocketAddr, sync::Arc, time::Duration};

use axum::{
    Extension, Json as Reply,
    body::Body,
    extract::{Path, State},
    http::{HeaderMap, Method, StatusCode, header},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use serde_json::Value as Json;
use throng_wire::{
    EntityId,
    chart::NodeId,
    content::{Bounds, Hash},
    saved::{Account, Role},
};

use super::{Call, Failure, bearer};
use crate::{
    Shared,
    http::Site,
    now_ms,
    watching::inquiry::{self, Answer, ForSims, Question},
};

const LINK_NAME: &str = "the sign-in link";
const MAX_BODY_MIB: usize = 8;
const UPLOAD_PATIENCE: Duration = Duration::from_secs(300);

/// What a route answers with.
enum Served {
    Json(Json),
    /// With its type.
    File(&'static str, Vec<u8>),
}

type Outcome = Result<Served, Failure>;

impl From<Json> for Served {
    fn from(json: Json) -> Served {
        Served::Json(json)
    }
}

/// One request of a builder's or an admin's.
struct Visit {
    call: Call,
    who: Account,
    /// That of an upload.
    name: String,
}

macro_rules! routes {
    ($($route:literal => $serve:ident $(, $role:ident)? $(, $mib:literal MiB)?;)*) => {
        /// An upload's ends in a slash, which its file's name follows.
        pub const ROUTES: &[&str] = &[$($route),*];

        /// The least role, and the largest body.
        fn terms_of(route: &str) -> Option<(Role, usize)> {
            match route {
                $($route => Some(([$(Role::$role,)? Role::Builder][0], [$($mib,)? MAX_BODY_MIB][0])),)*
                _ => None,
            }
        }

        async fn serve(route: &str, visit: Visit) -> Outcome {
            match route {
                $($route => Box::pin(visit.$serve()).await.map(Served::from),)*
                _ => Err(no_route(route)),
            }
        }
    };
}

routes! {
    "me" => me;
    "world" => world;
    "live" => live;
    "scene" => scene;
    "search" => search;
    "entity" => entity;
    "entity/set" => set_field;
    "entity/teleport" => teleport;
    "player/sent" => sent;
    "player/kick" => kick, Admin;
    "player/mute" => mute, Admin;
    "player/ban" => ban, Admin;
    "announce" => announce, Admin;
    "logs" => logs;
    "source" => source;
    "changes" => changes;
    "map/picture" => picture;
    "profile" => profile;
    "profile/network" => network;
    "profile/memory" => memory;
    "profile/checks" => checks;
    "profile/trace" => trace;
    "clock" => clock;
    "telemetry/facets" => facets;
    "telemetry/heat" => heat;
    "telemetry/tables" => tables;
    "telemetry/trails" => trails;
    "telemetry/export" => export_events;
    "items" => items;
    "items/check" => check_items;
    "items/save" => save_items;
    "items/rolls" => rolls;
    "items/icons/" => add_icon, 1 MiB;
    "quests" => quests;
    "land/tiles" => tiles;
    "land/zones" => zones;
    "land/templates" => templates;
    "land/templates/add" => add_template;
    "land/stroke" => stroke;
    "land/objects/" => add_object, 32 MiB;
    "edits" => edits;
    "edits/export" => export_edits;
    "recordings" => recordings;
    "recordings/open" => open_recording;
    "recordings/film" => film;
    "recordings/download" => download_recording, Admin;
    "recordings/add/" => add_recording, Admin, 256 MiB;
}

pub async fn answer(
    (State(site), Extension(peer)): (State<Arc<Site>>, Extension<SocketAddr>),
    (method, Path(path), headers): (Method, Path<String>, HeaderMap),
    body: Body,
) -> Response {
    let call = Call {
        address: site.client_address(peer, &headers),
        site,
        login: bearer(&headers),
        staff: None,
        body: Bytes::new(),
    };
    let admitted = admit(call, (&method, &path, &headers), body).await;
    // On a task of its own, a call is not dropped halfway when its client hangs up.
    let served = match admitted {
        Ok((route, visit)) => tokio::spawn(serve(route, visit))
            .await
            .unwrap_or_else(|panic| Err(Failure::ours(panic))),
        Err(failure) => Err(failure),
    };
    let response = served.map(|served| match served {
        Served::Json(json) => Reply(json).into_response(),
        Served::File(kind, bytes) => {
            ([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, "attachment")], bytes)
                .into_response()
        }
    });
    ([(header::CACHE_CONTROL, "no-store"), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")], response)
        .into_response()
}

async fn admit(
    mut call: Call,
    (method, path, headers): (&Method, &str, &HeaderMap),
    body: Body,
) -> Result<(&'static str, Visit), Failure> {
    if is_from_elsewhere(headers) {
        return Err(Failure::new(
            StatusCode::FORBIDDEN,
            "only the Studio's own page may call this",
        ));
    }
    let who = call.visitor().await?;
    let is_meant =
        |route: &&&str| **route == path || (route.ends_with('/') && path.starts_with(**route));
    let route = *ROUTES
        .iter()
        .find(is_meant)
        .filter(|_| method == Method::POST)
        .ok_or_else(|| no_route(path))?;
    let (role, mib) = terms_of(route).ok_or_else(|| no_route(path))?;
    if who.role < role {
        return Err(Failure::new(
            StatusCode::FORBIDDEN,
            format!("this needs the role {}", role.name()),
        ));
    }
    let body = tokio::time::timeout(UPLOAD_PATIENCE, axum::body::to_bytes(body, mib << 20)).await;
    let too_large = || {
        Failure::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("this takes at most {mib} MiB, within five minutes"),
        )
    };
    (call.body, call.staff) =
        (body.ok().and_then(Result::ok).ok_or_else(too_large)?, Some(who.clone()));
    Ok((route, Visit { call, who, name: path[route.len()..].into() }))
}

/// Not even an origin that may play is let in, nor another port of the same machine.
fn is_from_elsewhere(headers: &HeaderMap) -> bool {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let is_own = |origin: &str| {
        origin
            .split_once("://")
            .zip(text("host"))
            .is_some_and(|((_, own), host)| own.eq_ignore_ascii_case(host))
    };
    match text("sec-fetch-site") {
        // A browser says this itself, even through a proxy that changes the host.
        Some(site) => site != "same-origin",
        None => text("origin").is_some_and(|origin| !is_own(origin)),
    }
}

fn no_route(path: &str) -> Failure {
    Failure::new(StatusCode::NOT_FOUND, format!("there is no route POST /studio/api/{path}"))
}

fn wrong(error: impl Into<String>) -> Failure {
    Failure::new(StatusCode::BAD_REQUEST, error)
}

fn absent(error: impl Into<String>) -> Failure {
    Failure::new(StatusCode::NOT_FOUND, error)
}

/// Gives them back if they are a part of the world, and have some width.
fn sound(bounds @ Bounds([min_x, min_z, max_x, max_z]): Bounds) -> Result<Bounds, Failure> {
    let is_sound = bounds.0.iter().all(|it| it.abs() <= 4.0 * throng_wire::MAX_DISTANCE_M)
        && min_x < max_x
        && min_z < max_z;
    is_sound
        .then_some(bounds)
        .ok_or_else(|| wrong("`bounds` are the least x and z and then the greatest, in metres"))
}

/// Takes the list under one key of each part, and joins them.
fn joined(parts: &mut [Json], key: &str) -> Vec<Json> {
    let list = |part: &mut Json| {
        if let Json::Array(items) = part[key].take() { items } else { Vec::new() }
    };
    parts.iter_mut().flat_map(list).collect()
}

impl Call {
    async fn visitor(&self) -> Result<Account, Failure> {
        // Comparing hashes tells nothing of the key by the time that it takes.
        if self
            .login
            .as_ref()
            .is_some_and(|login| Hash::of(login.as_bytes()) == self.api().studio_key)
        {
            return Ok(Account { role: Role::Admin, ..Account::guest(EntityId(0), LINK_NAME) });
        }
        let account = self.caller().await?;
        let lack = (!matches!(account.role, Role::Builder | Role::Admin))
            .then(|| "the Studio is for builders and admins".into());
        lack.or(account.ban(now_ms() / 1000))
            .map_or(Ok(account), |why| Err(Failure::new(StatusCode::FORBIDDEN, why)))
    }
}

impl Visit {
    fn shared(&self) -> &Arc<Shared> {
        &self.call.site.shared
    }

    /// The parts of every node's answer, and the nodes that gave none.
    async fn ask_all(&self, question: Question) -> (Vec<Json>, Vec<NodeId>) {
        let answers = inquiry::ask(self.shared(), inquiry::nodes(self.shared()).1, question).await;
        let parts = answers
            .all
            .into_iter()
            .flat_map(|(_, it)| if let Answer::Parts(parts) = it { parts } else { Vec::new() });
        (parts.collect(), answers.silent)
    }

    async fn ask_sims(&self, question: ForSims) -> Vec<Json> {
        self.ask_all(Question::Sims(question)).await.0
    }

    /// Runs what waits for the disk or takes long.
    async fn aside<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Shared) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let (shared, _turn) = (self.shared().clone(), self.call.api().studio_turns.acquire().await);
        crate::priority::aside(move || work(&shared)).await.map_err(Failure::ours)?
    }
}
