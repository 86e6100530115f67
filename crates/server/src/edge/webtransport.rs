//! The little of HTTP/3 that turns a QUIC connection into one WebTransport session.
//!
//! The session is the request on the client's first stream, so its id is always zero.

use axum::http::{StatusCode, header::ORIGIN};
use throng_wire::{Malformed, stream::PLAY_PATH};
use web_transport_proto::{ConnectError, ConnectRequest, ConnectResponse, Frame, Settings, VarInt};

use crate::access::Access;

pub const ALPN: &[u8] = b"h3";
/// The session's id.
pub const DATAGRAM_PREFIX: &[u8] = &[0];
const MAX_REQUEST_BYTES: usize = 8192;

/// What opens the server's HTTP/3 control stream.
pub fn settings() -> Vec<u8> {
    let (mut settings, mut bytes) = (Settings::default(), Vec::new());
    settings.enable_webtransport(1);
    settings.encode(&mut bytes);
    bytes
}

pub struct Answer {
    pub accepted: bool,
    pub response: Vec<u8>,
}

/// Takes the request off the bytes of its stream, once all of it is there.
pub fn answer(stream: &mut &[u8], access: &Access) -> Result<Option<Answer>, Malformed> {
    const NOT_A_REQUEST: Malformed = Malformed("not a WebTransport request");
    let request = match ConnectRequest::decode(&mut &stream[..stream.len().min(MAX_REQUEST_BYTES)])
    {
        Ok(request) => request,
        Err(ConnectError::UnexpectedEnd) if stream.len() < MAX_REQUEST_BYTES => return Ok(None),
        Err(_) => return Err(NOT_A_REQUEST),
    };
    *stream = &[];
    let origin = request.headers.get(ORIGIN).map(|origin| origin.as_bytes());
    let status = if request.url.path() != PLAY_PATH {
        StatusCode::NOT_FOUND
    } else if access.allows_origin(origin, request.url.authority()) {
        StatusCode::OK
    } else {
        StatusCode::FORBIDDEN
    };
    let mut response = Vec::new();
    ConnectResponse::new(status).encode(&mut response).map_err(|_| NOT_A_REQUEST)?;
    Ok(Some(Answer { accepted: status == StatusCode::OK, response }))
}

/// Takes off what ties a new stream to the session. Returns whether all of that was there.
pub fn take_stream_preamble(stream: &mut &[u8]) -> Result<bool, Malformed> {
    let mut rest = *stream;
    let (Ok(kind), Ok(session)) = (VarInt::decode(&mut rest), VarInt::decode(&mut rest)) else {
        return Ok(false);
    };
    if Frame(kind) != Frame::WEBTRANSPORT || session.into_inner() != 0 {
        return Err(Malformed("not a stream of the WebTransport session"));
    }
    *stream = rest;
    Ok(true)
}
