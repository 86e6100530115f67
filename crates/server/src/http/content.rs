//! Content by its hash. It never changes and is the same for everyone, so any cache or CDN can serve it.

use std::sync::Arc;

use axum::{
    extract::{Path, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};

use super::{FOR_EVER, Site};
use crate::content::depot::Busy;

pub async fn answer(State(site): State<Arc<Site>>, Path(hash): Path<String>) -> Response {
    let found = match hash.parse() {
        Ok(hash) => site.shared.depot.blob(hash).await,
        Err(_) => Ok(None),
    };
    let (status, caching, body) = match found {
        Ok(Some(bytes)) => (StatusCode::OK, FOR_EVER, bytes),
        Ok(None) => (StatusCode::NOT_FOUND, "no-store", "The world has no such content.\n".into()),
        Err(Busy) => {
            (StatusCode::SERVICE_UNAVAILABLE, "no-store", "Try again in a moment.\n".into())
        }
    };
    let headers = [
        (header::CACHE_CONTROL, caching),
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        (header::CONTENT_TYPE, "application/octet-stream"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (status, headers, body).into_response()
}
