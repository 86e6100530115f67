//! A PostgreSQL address, with libpq's meanings of `sslmode` and `sslrootcert`.

use std::{
    fmt,
    path::PathBuf,
    str::FromStr,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use postgres::{
    Client, Config,
    config::{Host, SslMode, TargetSessionAttrs},
};
use rustls::{
    ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    crypto::{self, CryptoProvider},
    pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::Error;

const TIMEOUT: Duration = Duration::from_secs(10);

/// It shows without its password.
#[derive(Clone, Debug)]
pub struct PostgresAddress {
    config: Config,
    verifies: bool,
    root: Option<PathBuf>,
}

impl FromStr for PostgresAddress {
    type Err = String;

    fn from_str(url: &str) -> Result<Self, String> {
        if !["postgres://", "postgresql://"].iter().any(|scheme| url.starts_with(scheme)) {
            return Err("it must look like postgres://user@host/database".into());
        }
        let (base, query) = url.split_once('?').unwrap_or((url, ""));
        let (mut verifies, mut root, mut rest) = (false, None, Vec::new());
        // The driver knows neither of these.
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            match pair.split_once('=') {
                Some(("sslmode", "verify-ca" | "verify-full")) => verifies = true,
                Some(("sslrootcert", "system")) => verifies = true,
                Some(("sslrootcert", path)) => {
                    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
                    root = Some(PathBuf::from(&*path));
                }
                _ => rest.push(pair),
            }
        }
        let mut config: Config = format!("{base}?{}", rest.join("&"))
            .parse()
            .map_err(|error: postgres::Error| Error::from(error).to_string())?;
        if verifies {
            config.ssl_mode(SslMode::Require);
        }
        if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
            config.password(password);
        }
        if config.get_connect_timeout().is_none() {
            config.connect_timeout(TIMEOUT);
        }
        if config.get_application_name().is_none() {
            config.application_name("throng");
        }
        config.tcp_user_timeout(2 * TIMEOUT).keepalives_idle(TIMEOUT).keepalives_interval(TIMEOUT);
        Ok(PostgresAddress { config, verifies: verifies || root.is_some(), root })
    }
}

impl fmt::Display for PostgresAddress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let host = match self.config.get_hosts().first() {
            Some(Host::Tcp(name)) => name,
            _ => "localhost",
        };
        let (port, name) = (self.config.get_ports().first(), self.config.get_dbname());
        write!(out, "postgres://{host}:{}/{}", port.unwrap_or(&5432), name.unwrap_or_default())
    }
}

impl PostgresAddress {
    pub(super) fn connect(&self, must_write: bool) -> Result<Client, Error> {
        #[allow(deprecated, reason = "ring has no post-quantum key exchange")]
        let provider = Arc::new(crypto::ring::default_provider());
        let builder = ClientConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()
            .map_err(|error| Error::Unavailable(error.to_string()))?;
        let builder = match self.verifies {
            true => builder.with_root_certificates(self.roots()?),
            false => {
                builder.dangerous().with_custom_certificate_verifier(Arc::new(Anyone(provider)))
            }
        };
        let (mut config, tls) =
            (self.config.clone(), MakeRustlsConnect::new(builder.with_no_client_auth()));
        if must_write {
            config.target_session_attrs(TargetSessionAttrs::ReadWrite);
        }
        // The driver's own limit ends once TCP has connected, and a proxy may then stay silent.
        let each = config.get_connect_timeout().copied().unwrap_or(TIMEOUT);
        let patience = each * (config.get_hosts().len() as u32 + 1);
        let (answer, answered) = mpsc::channel();
        thread::Builder::new()
            .spawn(move || drop(answer.send(config.connect(tls))))
            .map_err(|error| Error::Unavailable(error.to_string()))?;
        let silence = |_| Error::Unavailable(format!("no answer came in {} s", patience.as_secs()));
        Ok(answered.recv_timeout(patience).map_err(silence)??)
    }

    fn roots(&self) -> Result<RootCertStore, Error> {
        let certificates = match &self.root {
            None => rustls_native_certs::load_native_certs().certs,
            Some(path) => CertificateDer::pem_file_iter(path)
                .and_then(Iterator::collect)
                .map_err(|error| Error::Unavailable(format!("{}: {error}", path.display())))?,
        };
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates);
        Ok(roots)
    }
}

/// Encrypts without knowing to whom, which is what `prefer` and `require` mean.
#[derive(Debug)]
struct Anyone(Arc<CryptoProvider>);

impl ServerCertVerifier for Anyone {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &self.0.signature_verification_algorithms;
        crypto::verify_tls12_signature(message, certificate, signed, algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &self.0.signature_verification_algorithms;
        crypto::verify_tls13_signature(message, certificate, signed, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.signature_verification_algorithms.supported_schemes()
    }
}
