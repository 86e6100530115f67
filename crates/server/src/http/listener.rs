//! Accepts TCP connections and speaks HTTP on each, over TLS if the server was given a certificate.

use std::{io, net::SocketAddr, sync::Arc, time::Duration};

use axum::{Extension, Router, middleware::AddExtension};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use socket2::{Domain, Socket, Type};
use throng_gateway::TIMEOUT;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::TlsAcceptor;
use tower_layer::Layer;

use super::{
    Site,
    pacing::{Paced, Pacing},
};

const MAX_HEADER_BYTES: usize = 32 << 10;
/// Longer than the largest terrain takes on a slow link. A WebSocket is not subject to it.
const LONGEST_CONNECTION: Duration = Duration::from_secs(600);

pub fn listen(address: SocketAddr) -> io::Result<std::net::TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    #[cfg(unix)]
    socket.set_reuse_address(true)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(4096)?;
    Ok(socket.into())
}

pub async fn serve(listener: std::net::TcpListener, site: Site) -> io::Result<()> {
    let listener = tokio::net::TcpListener::from_std(listener)?;
    let tls = site
        .secure
        .then(|| TlsAcceptor::from(Arc::new(site.shared.certificates.tls_config(&[b"http/1.1"]))));
    let (shared, router) = (site.shared.clone(), site.into_router());
    loop {
        let (stream, peer) = match listener.accept().await {
            Ok(accepted) => accepted,
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => continue,
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_secs(1)).await;
                continue;
            }
        };
        let Some(permit) = shared.access.permit_request(peer.ip()) else { continue };
        let (tls, router) = (tls.clone(), router.clone());
        let pacing = Pacing::new(shared.access.is_trusted_proxy(peer.ip()));
        tokio::spawn(async move {
            stream.set_nodelay(true)?;
            // State that the network is slow to take should wait in the gateway, which can merge it.
            #[cfg(target_os = "linux")]
            socket2::SockRef::from(&stream).set_tcp_notsent_lowat(16 << 10)?;
            let (stream, router) = (
                Paced::new(stream, pacing.clone(), permit),
                (Extension(peer), Extension(pacing)).layer(router),
            );
            match tls {
                Some(tls) => {
                    speak(tokio::time::timeout(TIMEOUT, tls.accept(stream)).await??, router).await
                }
                None => speak(stream, router).await,
            }
        });
    }
}

async fn speak(
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    router: AddExtension<AddExtension<Router, Arc<Pacing>>, SocketAddr>,
) -> io::Result<()> {
    let connection = hyper::server::conn::http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(TIMEOUT)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router))
        .with_upgrades();
    tokio::time::timeout(LONGEST_CONNECTION, connection).await?.map_err(io::Error::other)
}
