//! HTTP: the viewer, the terrain, content, a world's public code, directions for clients, WebSockets, accounts,
//! the Studio, health and metrics.

mod api;
mod code;
mod content;
mod listener;
mod pacing;
mod play;
mod status;
mod viewer;

use std::{
    net::{IpAddr, SocketAddr},
    sync::{Arc, atomic::Ordering},
};

use axum::{
    Router,
    extract::{Path, Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, Uri, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{any, get},
};
use bytes::Bytes;
use throng_content::World;
use throng_wire::{
    PROTOCOL_VERSION, content::CONTENT_PATH, control::Directions, stream::PLAY_PATH,
};
use tokio::runtime::Handle;

use self::viewer::Viewer;
pub use self::{
    api::STUDIO_ROUTES,
    listener::{listen, serve},
};
use crate::{Assembly, Options, Shared, StartError};

const FOR_EVER: &str = "public, max-age=31536000, immutable";

pub struct Site {
    shared: Arc<Shared>,
    assembly: Assembly,
    is_packed: bool,
    secure: bool,
    udp_port: u16,
    /// Where a socket goes once it is a player's.
    websockets: Handle,
    terrain: Bytes,
    terrain_hash: String,
    viewer: Viewer,
    api: api::Api,
    default_behaviour: Option<String>,
    /// The sectors, in rows.
    ground: Vec<Vec<u64>>,
    turnstile: play::Turnstile,
    behaviours: code::Encoded,
}

impl Site {
    pub fn new(
        world: &World,
        assembly: &Assembly,
        (udp_port, websockets): (u16, Handle),
        options: &Options,
        shared: Arc<Shared>,
    ) -> Result<Site, StartError> {
        Ok(Site {
            shared,
            assembly: assembly.clone(),
            is_packed: world.is_packed,
            secure: options.certificate.is_some(),
            udp_port,
            websockets,
            terrain: world.terrain.to_bytes().into(),
            terrain_hash: world.terrain.hash().into(),
            viewer: Viewer::load([&options.viewer_folder, &options.studio_folder])?,
            api: api::Api::new(world, options)?,
            default_behaviour: world.settings.bots.behaviour.clone(),
            ground: assembly.ground(),
            turnstile: play::Turnstile::new(options.gateways),
            behaviours: code::Encoded::default(),
        })
    }

    fn client_address(&self, peer: SocketAddr, headers: &HeaderMap) -> IpAddr {
        let forwarded_for = headers
            .get_all("x-forwarded-for")
            .iter()
            .map(|value| value.to_str().unwrap_or_default());
        self.shared.access.client_address(peer.ip(), forwarded_for)
    }

    fn into_router(self) -> Router {
        let site = Arc::new(self);
        Router::new()
            .route("/connect", get(directions))
            .route("/terrain/{hash}", get(terrain))
            .route(PLAY_PATH, get(play::answer))
            .route("/api/{*route}", any(api::answer))
            .route("/client/{*path}", get(code::client_file))
            .route_layer(middleware::from_fn_with_state(site.clone(), check_origin))
            .route(&format!("{CONTENT_PATH}{{hash}}"), get(content::answer))
            .route("/studio/api/{*route}", any(api::answer_studio))
            .route("/bots", get(code::behaviours))
            .route("/healthz", get(health))
            .route("/status", get(status::answer))
            .route("/metrics", get(metrics))
            .fallback(get(async |State(site): State<Arc<Site>>, uri: Uri, headers: HeaderMap| {
                site.viewer.serve(uri.path(), &headers, &site.shared.office.standing().chart.urls)
            }))
            .layer(middleware::from_fn(pacing::pace_requests))
            .with_state(site)
    }
}

async fn check_origin(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let origin = request.headers().get(header::ORIGIN).cloned();
    let host =
        request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    if !site.shared.allows_origin(origin.as_ref().map(HeaderValue::as_bytes), host) {
        let reason = "This page's origin is not in the world's `network.allowed_origins`.\n";
        return (StatusCode::FORBIDDEN, reason).into_response();
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(header::VARY, HeaderValue::from_static("origin"));
    response
        .headers_mut()
        .extend(origin.map(|origin| (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
    response
}

async fn directions(State(site): State<Arc<Site>>) -> Response {
    let (office, standing) = (&site.shared.office, site.shared.office.standing());
    if office.gateways.is_empty()
        || standing.node.is_none()
        || site.shared.stopping.load(Ordering::Relaxed)
    {
        return (StatusCode::SERVICE_UNAVAILABLE, "This node takes no players.\n").into_response();
    }
    let directions = Directions {
        protocol: PROTOCOL_VERSION,
        terrain: site.terrain_hash.clone(),
        udp_port: site.udp_port,
        certificate_hashes: site.shared.certificates.hashes(),
    };
    ([(header::CACHE_CONTROL, "no-store")], axum::Json(directions)).into_response()
}

async fn terrain(State(site): State<Arc<Site>>, Path(hash): Path<String>) -> Response {
    match hash == site.terrain_hash {
        true => ([(header::CACHE_CONTROL, FOR_EVER)], site.terrain.clone()).into_response(),
        false => (StatusCode::NOT_FOUND, "The world has other terrain now.\n").into_response(),
    }
}

async fn health(State(site): State<Arc<Site>>) -> (StatusCode, &'static str) {
    let (shared, standing) = (&site.shared, site.shared.office.standing());
    let has_started = |sim| {
        standing
            .beats
            .iter()
            .flat_map(|beat| &beat.loads)
            .chain(&shared.crew.loads())
            .any(|it| it.sim == sim)
    };
    let is_ready = shared.is_up() && standing.chart.steward().is_some_and(has_started);
    match (is_ready, shared.stopping.load(Ordering::Relaxed)) {
        (_, true) => (StatusCode::SERVICE_UNAVAILABLE, "stopping\n"),
        (false, _) => (StatusCode::SERVICE_UNAVAILABLE, "not ready\n"),
        _ => (StatusCode::OK, "ok\n"),
    }
}

async fn metrics(State(site): State<Arc<Site>>) -> Response {
    let format = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, format)], site.shared.metrics.to_text()).into_response()
}
