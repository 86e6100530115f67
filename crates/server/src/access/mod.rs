//! Who may connect: which pages, and how many from one address.

pub mod certificates;
pub mod jwt;
pub mod quota;

use std::{net::IpAddr, sync::Arc, time::Duration};

use axum::http::Uri;
use throng_content::NetworkSettings;

use crate::access::quota::{Permit, Quota};

/// A browser opens several for one page.
const REQUESTS_PER_CONNECTION: u32 = 4;

pub struct Access {
    settings: NetworkSettings,
    players: Arc<Quota>,
    requests: Arc<Quota>,
    handshakes: Arc<Quota>,
}

impl Access {
    /// A dropped player's avatar keeps its place for `linger`.
    pub fn new(settings: NetworkSettings, linger: Duration) -> Access {
        let limit = settings.connections_per_address;
        let [requests, handshakes] = [(); 2]
            .map(|()| Quota::new(limit.saturating_mul(REQUESTS_PER_CONNECTION), Duration::ZERO));
        Access { settings, players: Quota::new(limit, linger), requests, handshakes }
    }

    /// Whether a page from `origin` may use the server that it reached as `authority`. A client
    /// that is not a page sends no origin.
    pub fn allows_origin(&self, origin: Option<&[u8]>, authority: &str) -> bool {
        let Some(origin) = origin else { return true };
        let origin = String::from_utf8_lossy(origin).to_ascii_lowercase();
        if self.settings.allowed_origins.iter().any(|allowed| allowed == "*" || *allowed == origin)
        {
            return true;
        }
        // Ports are not compared: behind a proxy, the page's differs from WebTransport's.
        let host_of = |text: &str| {
            Some(text.parse::<Uri>().ok()?.host()?.trim_matches(['[', ']']).to_ascii_lowercase())
        };
        host_of(&origin).is_some_and(|host| {
            let loopback =
                host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
            loopback || Some(host) == host_of(authority)
        })
    }

    /// The nearest address that is not a trusted proxy. What lies before it in `X-Forwarded-For`
    /// is the client's own claim.
    pub fn client_address<'a>(
        &self,
        peer: IpAddr,
        forwarded_for: impl DoubleEndedIterator<Item = &'a str>,
    ) -> IpAddr {
        let mut hops = forwarded_for.flat_map(|header| header.split(',')).rev().map(str::trim);
        let mut address = peer.to_canonical();
        while self.is_trusted_proxy(address)
            && let Some(hop) = hops.next()
            && let Some(next) = hop
                .parse()
                .ok()
                .or_else(|| hop.parse().ok().map(|with_port: std::net::SocketAddr| with_port.ip()))
        {
            address = next.to_canonical();
        }
        address
    }

    pub fn is_trusted_proxy(&self, address: IpAddr) -> bool {
        self.settings.trusted_proxies.iter().any(|range| range.contains(&address.to_canonical()))
    }

    /// Counts a player's connection, unless its address has its limit already.
    pub fn permit_player(&self, address: IpAddr) -> Option<Permit> {
        self.players.permit(address)
    }

    /// The same for a QUIC connection, from before it is known to be a player's.
    pub fn permit_handshake(&self, address: IpAddr) -> Option<Permit> {
        self.handshakes.permit(address)
    }

    /// The same for an HTTP connection, of which a trusted proxy may have any number.
    pub fn permit_request(&self, peer: IpAddr) -> Option<Permit> {
        if self.is_trusted_proxy(peer) {
            Some(Permit::default())
        } else {
            self.requests.permit(peer)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_256_tcp_connections_and_as_many_over_quic() {
        let access = Access::new(NetworkSettings::default(), Duration::from_secs(10));
        let [address, other] = [1, 2].map(|host: u8| IpAddr::from([192, 0, 2, host]));
        let permits: [fn(&Access, IpAddr) -> Option<Permit>; 2] =
            [Access::permit_request, Access::permit_handshake];
        let mut held = Vec::new();
        for permit in permits {
            held.extend((0..256).map(|_| permit(&access, address).unwrap()));
            assert!(permit(&access, address).is_none() && permit(&access, other).is_some());
            drop(held.pop());
            assert!(permit(&access, address).is_some());
        }
    }
}
