//! The files of the viewer and of the Studio, which the binary holds.

use std::{
    collections::HashMap,
    fs,
    io::{self, Read},
    path::PathBuf,
    sync::OnceLock,
};

use axum::{
    http::{HeaderMap, HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use bytes::Bytes;

use super::FOR_EVER;

const STUDIO: &str = "studio/";
/// It has an admin's key, so it talks to its own server alone and no other page may frame it.
const STUDIO_POLICY: &str = "default-src 'self'; img-src 'self' data: blob:; \
     worker-src 'self' blob:; frame-ancestors 'none'";
#[cfg(feature = "viewer")]
const EMBEDDED: &[(&str, &[u8])] = throng_web::FILES;
#[cfg(not(feature = "viewer"))]
const EMBEDDED: &[(&str, &[u8])] = &[];

/// Each file, and the same in gzip once that has been asked for.
pub struct Viewer(HashMap<String, (Bytes, OnceLock<Option<Bytes>>)>);

impl Viewer {
    /// Takes the viewer's files and the Studio's from their folders, where they have one, as Vite lays them out.
    pub fn load(folders: [&Option<PathBuf>; 2]) -> io::Result<Viewer> {
        let mut files: HashMap<_, _> = EMBEDDED
            .iter()
            .map(|(name, bytes)| (name.to_string(), Bytes::from_static(bytes)))
            .collect();
        for (prefix, folder) in ["", STUDIO].into_iter().zip(folders) {
            let Some(folder) = folder else { continue };
            let mut read = || -> io::Result<()> {
                let assets = fs::read_dir(folder.join("assets"))?.flatten();
                for name in assets
                    .map(|it| format!("assets/{}", it.file_name().display()))
                    .chain(["index.html".into()])
                {
                    files.insert(format!("{prefix}{name}"), fs::read(folder.join(name))?.into());
                }
                Ok(())
            };
            read().map_err(|cause| {
                io::Error::other(format!("no built page in {}: {cause}", folder.display()))
            })?;
        }
        Ok(Viewer(
            files.into_iter().map(|(name, bytes)| (name, (bytes, OnceLock::new()))).collect(),
        ))
    }

    pub fn serve(&self, path: &str, asked: &HeaderMap, gateways: &[String]) -> Response {
        let name = match path {
            "/" => "index.html",
            "/studio" | "/studio/" => "studio/index.html",
            _ => path.trim_start_matches('/'),
        };
        let Some((plain, packed)) = self.0.get(name) else {
            let reason = if self.0.is_empty() {
                "This binary was built without the viewer.\n"
            } else {
                "Not found.\n"
            };
            return (StatusCode::NOT_FOUND, reason).into_response();
        };
        let packed =
            takes_gzip(asked).then(|| packed.get_or_init(|| gzip(plain)).clone()).flatten();
        // An asset's name holds its hash.
        let caching = if name.contains("assets/") { FOR_EVER } else { "no-cache" };
        let mut response = file(name, packed.as_ref().unwrap_or(plain).clone(), caching, gateways);
        let headers = response.headers_mut();
        if name.starts_with(STUDIO) {
            headers
                .insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(STUDIO_POLICY));
        }
        headers.insert(header::VARY, header::ACCEPT_ENCODING.into());
        packed.map(|_| headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip")));
        response
    }
}

fn takes_gzip(asked: &HeaderMap) -> bool {
    let codings = asked.get(header::ACCEPT_ENCODING).and_then(|it| it.to_str().ok());
    codings.is_some_and(|all| all.split(',').any(|it| it.trim().eq_ignore_ascii_case("gzip")))
}

fn gzip(plain: &[u8]) -> Option<Bytes> {
    let mut packed = Vec::new();
    flate2::read::GzEncoder::new(plain, flate2::Compression::default())
        .read_to_end(&mut packed)
        .ok()?;
    Some(packed.into())
}

/// A page may load the world's own files from any of its `gateways`, as its own may fail.
pub fn file(name: &str, bytes: Bytes, caching: &str, gateways: &[String]) -> Response {
    let kind = match name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
        "html" => "text/html; charset=utf-8",
        "js" | "mjs" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "json" => "application/json",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "webp" => "image/webp",
        _ => "application/octet-stream",
    };
    // WebTransport may be on another port than the page, and a gateway may be newer than it.
    let own = gateways.iter().fold("'self'".to_owned(), |all, url| format!("{all} {url}"));
    let policy = format!(
        "default-src {own}; connect-src 'self' http: https: ws: wss:; img-src {own} data: blob:; worker-src {own} blob:"
    );
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, caching),
        (header::CONTENT_SECURITY_POLICY, &policy),
    ];
    (headers, bytes).into_response()
}
