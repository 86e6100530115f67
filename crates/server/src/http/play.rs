//! Upgrades a request to a player's WebSocket.

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use axum::{
    Extension,
    extract::{State, WebSocketUpgrade},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use throng_wire::control::{Closed, MAX_CLIENT_CONTROL_BYTES, MAX_SERVER_CONTROL_BYTES};

use super::{
    Site,
    pacing::{Bucket, Pacing},
};
use crate::{bus::office::locked, edge};

/// For each gateway. A faster rush would all be in before its load could show.
const OPENED_PER_S: u32 = 200;
const OPENED_AT_ONCE: u32 = 100;
const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// How fast WebSockets open, and how many have.
pub struct Turnstile(Mutex<(Bucket, usize)>);

impl Turnstile {
    pub fn new(gateways: u8) -> Turnstile {
        let gateways = u32::from(gateways.max(1));
        Turnstile((Bucket::new(OPENED_PER_S * gateways, OPENED_AT_ONCE * gateways), 0).into())
    }

    /// Gives its number, once its turn has come.
    async fn pass(&self) -> Option<usize> {
        let (wait, number) = {
            let ((bucket, count), now) = (&mut *locked(&self.0), Instant::now());
            *count += 1;
            (bucket.wait(now) < LONGEST_WAIT).then(|| (bucket.take(now, 1), *count))?
        };
        if !wait.is_zero() {
            tokio::time::sleep(wait).await;
        }
        Some(number)
    }
}

pub async fn answer(
    State(site): State<Arc<Site>>,
    (Extension(peer), Extension(pacing)): (Extension<SocketAddr>, Extension<Arc<Pacing>>),
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let gateways = &site.shared.office.gateways;
    if gateways.is_empty() {
        return (StatusCode::SERVICE_UNAVAILABLE, "This node takes no players.\n").into_response();
    }
    let place = match site.shared.access.permit_player(site.client_address(peer, &headers)) {
        Some(permit) => match site.turnstile.pass().await {
            Some(number) => Ok((permit, gateways[number % gateways.len()].clone())),
            None => Err(Closed::at_capacity()),
        },
        None => Err(Closed::crowded_address()),
    };
    upgrade
        // The default buffers take 256 KB a connection.
        .read_buffer_size(4096)
        .write_buffer_size(0)
        .max_write_buffer_size(2 * MAX_SERVER_CONTROL_BYTES)
        .max_frame_size(MAX_CLIENT_CONTROL_BYTES + 1)
        .max_message_size(MAX_CLIENT_CONTROL_BYTES + 1)
        .on_upgrade(async move |socket| match place {
            Ok((permit, gateway)) => drop(site.websockets.spawn(async move {
                pacing.upgrade();
                edge::bridge(socket, gateway).await;
                drop(permit);
            })),
            Err(closed) => edge::refuse(socket, closed).await,
        })
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn of_a_rush_100_open_at_once_1000_wait_and_the_next_is_turned_away() {
        let began = Instant::now();
        let turnstile = Turnstile::new(1);
        // One that has to wait gives nothing yet.
        let passes = (0..100_000).map(|_| turnstile.pass().now_or_never());
        let taken: Vec<_> = passes.take_while(|pass| *pass != Some(None)).collect();
        let at_once = taken.iter().flatten().count();
        let freed_meanwhile = (200.0 * began.elapsed().as_secs_f64()).ceil() as usize;
        assert!((100..=100 + freed_meanwhile).contains(&at_once), "{at_once}");
        assert!((1100..=1100 + freed_meanwhile).contains(&taken.len()), "{}", taken.len());
    }
}
