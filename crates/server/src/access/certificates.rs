//! The server's certificate: its own, renewed while it runs, or given files, read again when they
//! change.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, SystemTime},
};

use rustls::{
    ClientConfig, RootCertStore, ServerConfig,
    crypto::{CryptoProvider, ring as ring_provider},
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    server::{ClientHello, NoServerSessionStorage, ResolvesServerCert},
    sign::{CertifiedKey, SingleCertAndKey},
};

const DAY: Duration = Duration::from_secs(86_400);
// Browsers trust a certificate by its hash only if it is valid for under 14 days in all. It is
// backdated for clients whose clocks are slow.
const BACKDATED: Duration = DAY;
const VALID_FOR: Duration = DAY.saturating_mul(12);
const RENEWED_AFTER: Duration = DAY.saturating_mul(6);
/// A new certificate's hash is published this long before its use, for clients that are between
/// asking for directions and connecting.
const ANNOUNCED_FOR: Duration = Duration::from_secs(600);

#[derive(Clone, Debug)]
pub struct CertificateFiles {
    /// PEM, with the server's certificate first.
    pub chain: PathBuf,
    /// PEM.
    pub key: PathBuf,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CertificateError(String);

#[derive(Debug)]
enum Source {
    Own {
        made: SystemTime,
        next: Option<Arc<CertifiedKey>>,
    },
    /// With what reading them gave last, so that a change is acted on, or complained of, once.
    Files(CertificateFiles, Result<[Vec<u8>; 2], CertificateError>),
}

#[derive(Debug)]
pub struct Certificates {
    provider: Arc<CryptoProvider>,
    // Apart, so that a handshake never waits for the disk.
    current: Mutex<Arc<CertifiedKey>>,
    hashes: Mutex<Vec<String>>,
    source: Mutex<Source>,
}

impl Certificates {
    pub fn new(
        files: Option<CertificateFiles>,
        now: SystemTime,
    ) -> Result<Certificates, CertificateError> {
        let provider = Arc::new(provider());
        let (current, source) = match files {
            Some(files) => {
                let contents = files.read()?;
                (files.parse(&contents, &provider)?, Source::Files(files, Ok(contents)))
            }
            None => (make(now, &provider)?, Source::Own { made: now, next: None }),
        };
        let hashes =
            if matches!(source, Source::Own { .. }) { vec![hash(&current)] } else { Vec::new() };
        Ok(Certificates {
            provider,
            current: current.into(),
            hashes: hashes.into(),
            source: source.into(),
        })
    }

    /// What clients should trust over UDP. Empty when an authority vouches for the certificate.
    pub fn hashes(&self) -> Vec<String> {
        lock(&self.hashes).clone()
    }

    /// Renews or reloads if that is due. If it fails, the certificate in use stays.
    pub fn refresh(&self, now: SystemTime) {
        if let Err(error) = self.try_refresh(now) {
            tracing::warn!("keeping the old certificate: {error}");
        }
    }

    fn try_refresh(&self, now: SystemTime) -> Result<(), CertificateError> {
        match &mut *lock(&self.source) {
            Source::Own { made, next } => {
                // A clock that was set back may be before the certificate's start.
                let age = now
                    .duration_since(*made - BACKDATED / 2)
                    .map_or(VALID_FOR, |age| age.saturating_sub(BACKDATED / 2));
                if age >= RENEWED_AFTER && next.is_none() {
                    lock(&self.hashes).push(hash(next.insert(make(now, &self.provider)?)));
                }
                if let Some(next) = next.take_if(|_| age >= RENEWED_AFTER + ANNOUNCED_FOR) {
                    *lock(&self.hashes) = vec![hash(&next)];
                    (*lock(&self.current), *made) = (next, now);
                    tracing::info!("renewed the certificate");
                }
            }
            Source::Files(files, last) => {
                let contents = files.read();
                if contents != *last {
                    *last = contents.clone();
                    *lock(&self.current) = files.parse(&contents?, &self.provider)?;
                    tracing::info!("reloaded the certificate from {}", files.chain.display());
                }
            }
        }
        Ok(())
    }

    pub fn tls_config(self: &Arc<Self>, protocols: &[&[u8]]) -> ServerConfig {
        let mut config = ServerConfig::builder_with_provider(self.provider.clone())
            .with_safe_default_protocol_versions()
            .expect("ring supports them")
            .with_no_client_auth()
            .with_cert_resolver(self.clone());
        config.alpn_protocols = protocols.iter().map(|protocol| protocol.to_vec()).collect();
        (config.session_storage, config.send_tls13_tickets) =
            (Arc::new(NoServerSessionStorage {}), 0);
        config
    }
}

impl ResolvesServerCert for Certificates {
    fn resolve(&self, _hello: ClientHello) -> Option<Arc<CertifiedKey>> {
        Some(lock(&self.current).clone())
    }
}

impl CertificateFiles {
    fn read(&self) -> Result<[Vec<u8>; 2], CertificateError> {
        Ok([read_pem(&self.chain)?, read_pem(&self.key)?])
    }

    fn parse(
        &self,
        [chain, key]: &[Vec<u8>; 2],
        provider: &CryptoProvider,
    ) -> Result<Arc<CertifiedKey>, CertificateError> {
        let chain = parse_chain(&self.chain, chain)?;
        let key = PrivateKeyDer::from_pem_slice(key)
            .map_err(|_| wrong(&self.key, "it holds no unencrypted private key in PEM format"))?;
        let mismatch = |cause| {
            wrong(
                &self.key,
                format!("it is not a usable key for {}: {cause}", self.chain.display()),
            )
        };
        CertifiedKey::from_der(chain, key, provider).map(Arc::new).map_err(mismatch)
    }
}

/// For reaching a server. It trusts `authority`, or without one the system's, and shows `own`.
pub fn client_config(
    authority: Option<&Path>,
    own: Option<&CertificateFiles>,
) -> Result<ClientConfig, Box<dyn std::error::Error>> {
    let (provider, mut roots) = (Arc::new(provider()), RootCertStore::empty());
    roots.add_parsable_certificates(match authority {
        Some(path) => parse_chain(path, &read_pem(path)?)?,
        None => rustls_native_certs::load_native_certs().certs,
    });
    let own = own.map(|files| files.parse(&files.read()?, &provider)).transpose()?;
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots);
    Ok(match own {
        Some(own) => config.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(own))),
        None => config.with_no_client_auth(),
    })
}

fn read_pem(path: &Path) -> Result<Vec<u8>, CertificateError> {
    let pem = fs::read(path).map_err(|cause| wrong(path, format!("cannot read it: {cause}")))?;
    Ok(pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&pem).into())
}

fn parse_chain(path: &Path, pem: &[u8]) -> Result<Vec<CertificateDer<'static>>, CertificateError> {
    let chain = CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>().ok();
    chain
        .filter(|it| !it.is_empty())
        .ok_or_else(|| wrong(path, "it holds no certificate in PEM format"))
}

fn wrong(path: &Path, cause: impl std::fmt::Display) -> CertificateError {
    CertificateError(format!("{}: {cause}", path.display()))
}

fn make(now: SystemTime, provider: &CryptoProvider) -> Result<Arc<CertifiedKey>, CertificateError> {
    let make = || -> Result<_, Box<dyn std::error::Error>> {
        let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
        let mut params = rcgen::CertificateParams::new(["localhost".to_string()])?;
        (params.not_before, params.not_after) =
            ((now - BACKDATED).into(), (now + VALID_FOR).into());
        let chain = vec![params.self_signed(&key)?.der().clone()];
        Ok(CertifiedKey::from_der(
            chain,
            PrivateKeyDer::Pkcs8(key.serialize_der().into()),
            provider,
        )?)
    };
    make()
        .map(Arc::new)
        .map_err(|cause| CertificateError(format!("cannot make a certificate: {cause}")))
}

fn hash(certified: &CertifiedKey) -> String {
    hex::encode(ring::digest::digest(&ring::digest::SHA256, &certified.cert[0]))
}

#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, which a game's traffic does without"
)]
fn provider() -> CryptoProvider {
    // P-384 would cost four times as much a handshake.
    let kx_groups = vec![ring_provider::kx_group::X25519, ring_provider::kx_group::SECP256R1];
    CryptoProvider { kx_groups, ..ring_provider::default_provider() }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_renewed_certificate_is_announced_before_it_is_used_and_long_before_the_old_one_ends() {
        let start = SystemTime::now();
        let certificates = Certificates::new(None, start).unwrap();
        let in_use = || hash(&lock(&certificates.current));
        let first = in_use();

        certificates.refresh(start + 5 * DAY);
        assert_eq!(certificates.hashes(), std::slice::from_ref(&first));
        certificates.refresh(start + 6 * DAY);
        let announced = certificates.hashes();
        assert_eq!((announced.len(), in_use()), (2, first));
        certificates.refresh(start + 7 * DAY);
        assert_eq!(certificates.hashes(), [in_use()]);
        assert_eq!(in_use(), announced[1]);
    }
}
