//! The public parts of a world's code: its client module, and its bots' behaviours.

use std::sync::Arc;

use axum::{
    extract::{Path, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use throng_wire::control::Behaviours;

use super::{Site, viewer};

/// A path may start with `@` and any version, which makes a browser fetch a module's imports afresh.
pub async fn client_file(State(site): State<Arc<Site>>, Path(path): Path<String>) -> Response {
    let name = path
        .strip_prefix('@')
        .and_then(|rest| rest.split_once('/'))
        .map_or(&*path, |(_, name)| name);
    match site.shared.code().client.get(name) {
        Some(bytes) => viewer::file(name, bytes.clone().into(), "no-cache", &[]),
        None => {
            (StatusCode::NOT_FOUND, "The world's client folder has no such file.\n").into_response()
        }
    }
}

pub async fn behaviours(State(site): State<Arc<Site>>) -> Response {
    let behaviours = Behaviours {
        default: site.default_behaviour.clone(),
        files: site.shared.code().bots.clone(),
    };
    ([(header::CACHE_CONTROL, "no-store")], axum::Json(behaviours)).into_response()
}
