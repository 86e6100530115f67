//! The public parts of a world's code: its client module, and its bots' behaviours.

use std::sync::{Arc, Mutex, Weak};

use axum::{
    extract::{Path, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use throng_content::Code;
use throng_wire::control::Behaviours;

use super::{Site, viewer};
use crate::bus::office::locked;

/// A path may start with `@` and any version, which makes a browser fetch a module's imports afresh.
pub async fn client_file(State(site): State<Arc<Site>>, Path(path): Path<String>) -> Response {
    let name = path
        .strip_prefix('@')
        .and_then(|rest| rest.split_once('/'))
        .map_or(&*path, |(_, name)| name);
    let code = site.shared.code();
    if !code.client.contains_key(name) {
        return (StatusCode::NOT_FOUND, "The world's client folder has no such file.\n")
            .into_response();
    }
    viewer::file(name, Bytes::from_owner(ClientFile(code, name.into())), "no-cache", &[])
}

/// However many are slow to read a file, there is one copy of it.
struct ClientFile(Arc<Code>, String);

impl AsRef<[u8]> for ClientFile {
    fn as_ref(&self) -> &[u8] {
        &self.0.client[&self.1]
    }
}

/// The last answer, with the code that it was made from.
pub type Encoded = Mutex<(Weak<Code>, Bytes)>;

pub async fn behaviours(State(site): State<Arc<Site>>) -> Response {
    let (code, (made_from, bytes)) = (site.shared.code(), &mut *locked(&site.behaviours));
    if made_from.as_ptr() != Arc::as_ptr(&code) {
        let behaviours =
            Behaviours { default: site.default_behaviour.clone(), files: code.bots.clone() };
        *bytes = serde_json::to_vec(&behaviours).expect("it is only text").into();
        *made_from = Arc::downgrade(&code);
    }
    (
        [(header::CACHE_CONTROL, "no-store"), (header::CONTENT_TYPE, "application/json")],
        bytes.clone(),
    )
        .into_response()
}
