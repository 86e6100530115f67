//! Makes the HTTP requests that scripts ask for, each on a thread of its own. The game limits how many.

use std::{
    error::Error,
    sync::{LazyLock, mpsc},
    thread,
    time::Duration,
};

use throng_sim::game::{Fetch, MAX_BODY_BYTES};
use ureq::{
    Agent,
    tls::{Certificate, TlsConfig},
};

use crate::watching::recording::Deck;

const TIMEOUT: Duration = Duration::from_secs(10);

static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    let authorities = rustls_native_certs::load_native_certs().certs;
    let roots = authorities.iter().map(|der| Certificate::from_der(der).to_owned());
    #[allow(deprecated, reason = "ring has no post-quantum key exchange")]
    let provider = rustls::crypto::ring::default_provider().into();
    let tls =
        TlsConfig::builder().unversioned_rustls_crypto_provider(provider).root_certs(roots.into());
    // A redirect or a proxy would be a host that the world did not allow.
    let config = Agent::config_builder().max_redirects(0).proxy(None).http_status_as_error(false);
    config.timeout_global(Some(TIMEOUT)).user_agent("throng").tls_config(tls.build()).build().into()
});

/// A ticket, a status and a body.
type Answer = (u64, u16, String);

pub struct Fetcher(mpsc::Sender<Answer>, mpsc::Receiver<Answer>);

impl Fetcher {
    pub fn new() -> Fetcher {
        let (sender, answers) = mpsc::channel();
        Fetcher(sender, answers)
    }

    pub fn exchange(&self, deck: &mut Deck) {
        self.1
            .try_iter()
            .for_each(|(ticket, status, body)| deck.handle_fetched(ticket, status, body));
        for (ticket, fetch) in deck.fetches() {
            let answers = self.0.clone();
            let run = move || {
                let (status, body) = send(fetch).unwrap_or_else(|cause| (0, cause.to_string()));
                let _ = answers.send((ticket, status, body));
            };
            if let Err(cause) = thread::Builder::new().name("fetch".into()).spawn(run) {
                deck.handle_fetched(ticket, 0, cause.to_string());
            }
        }
    }
}

fn send(fetch: Fetch) -> Result<(u16, String), Box<dyn Error>> {
    let mut request = ureq::http::Request::builder()
        .method(fetch.method.as_deref().unwrap_or_default())
        .uri(fetch.url.unwrap_or_default());
    for (name, value) in fetch.headers {
        request = request.header(name, value);
    }
    let mut response = match fetch.body {
        Some(body) => AGENT.run(request.body(body)?),
        None => AGENT.run(request.body(())?),
    }?;
    let bytes = response.body_mut().with_config().limit(MAX_BODY_BYTES as u64 + 1).read_to_vec();
    match bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()) {
        Ok(body) if body.len() <= MAX_BODY_BYTES => Ok((response.status().as_u16(), body)),
        Ok(_) | Err(ureq::Error::BodyExceedsLimit(_)) => {
            Err(format!("the answer is over {MAX_BODY_BYTES} bytes").into())
        }
        Err(cause) => Err(cause.into()),
    }
}
