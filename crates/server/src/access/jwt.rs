//! Checks the tokens that a studio's own login service signs.

use std::path::PathBuf;

use jsonwebtoken::{DecodingKey, Validation, errors::ErrorKind, jwk::JwkSet};
use serde::Deserialize;
use throng_content::{AccountSettings, Problem, World};
use throng_wire::saved::Role;

const LEAST_SECRET_BYTES: usize = 32;
const MAX_SUBJECT_BYTES: usize = 255;

#[derive(Clone)]
pub struct Jwt {
    /// It is read for each token, so that keys can be changed while the world runs.
    path: PathBuf,
    issuer: Option<String>,
    audience: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct Claims {
    pub sub: String,
    pub exp: f64,
    pub name: Option<String>,
    #[serde(default)]
    role: serde_json::Value,
}

impl Claims {
    /// A login service may have roles of its own, which mean nothing here.
    pub fn role(&self) -> Option<Role> {
        Role::deserialize(&self.role).ok()
    }
}

impl Jwt {
    /// Nothing for a world that has no key.
    pub fn of(world: &World) -> Result<Option<Jwt>, Problem> {
        let AccountSettings { jwt_key, jwt_issuer: issuer, jwt_audience: audience, .. } =
            world.settings.accounts.clone();
        let jwt = jwt_key.map(|path| Jwt { path: world.folder.join(path), issuer, audience });
        jwt.map(|jwt| jwt.keys().map(|_| jwt)).transpose()
    }

    pub(crate) fn keys(&self) -> Result<Vec<DecodingKey>, Problem> {
        let text = throng_content::read_text(&self.path, 1)?;
        read_keys(text.trim()).map_err(|cause| Problem::new(&self.path, cause))
    }

    pub(crate) fn verify(&self, keys: &[DecodingKey], token: &str) -> Result<Claims, String> {
        let header = jsonwebtoken::decode_header(token).map_err(|_| "this is not a signed JWT")?;
        // A key verifies only algorithms of its own family, so a token cannot choose to make one a secret.
        let mut validation = Validation::new(header.alg);
        (validation.validate_nbf, validation.validate_aud) = (true, self.audience.is_some());
        validation.iss = self.issuer.clone().map(|issuer| [issuer].into());
        validation.aud = self.audience.clone().map(|audience| [audience].into());
        let wanted =
            [("sub", true), ("iss", self.issuer.is_some()), ("aud", self.audience.is_some())];
        validation
            .required_spec_claims
            .extend(wanted.iter().filter(|it| it.1).map(|it| it.0.into()));
        for key in keys {
            let claims: Claims =
                match jsonwebtoken::decode(token, key, &validation).map_err(|it| it.into_kind()) {
                    Ok(token) => token.claims,
                    Err(ErrorKind::ExpiredSignature) => return Err("the token has expired".into()),
                    Err(ErrorKind::ImmatureSignature) => {
                        return Err("the token is not valid yet".into());
                    }
                    Err(ErrorKind::InvalidIssuer) => {
                        return Err("the token is from another issuer".into());
                    }
                    Err(ErrorKind::InvalidAudience) => {
                        return Err("the token is for another audience".into());
                    }
                    Err(ErrorKind::MissingRequiredClaim(claim)) => {
                        return Err(format!("the token has no `{claim}`"));
                    }
                    Err(ErrorKind::Json(cause)) => {
                        return Err(format!("the token's claims are wrong: {cause}"));
                    }
                    Err(_) => continue,
                };
            return match (1..=MAX_SUBJECT_BYTES).contains(&claims.sub.len())
                && !claims.sub.contains(char::is_control)
            {
                true => Ok(claims),
                false => {
                    Err(format!("the token's `sub` must be 1 to {MAX_SUBJECT_BYTES} bytes of text"))
                }
            };
        }
        Err("the token is not signed by this world's login service".into())
    }
}

/// What is public must never be taken for a shared secret.
fn read_keys(text: &str) -> Result<Vec<DecodingKey>, String> {
    if text.contains("PRIVATE KEY-----") {
        Err("this is a private key; the server needs only the public one".into())
    } else if text.contains("-----BEGIN") {
        let readers =
            [DecodingKey::from_rsa_pem, DecodingKey::from_ec_pem, DecodingKey::from_ed_pem];
        let key = readers.iter().find_map(|read| read(text.as_bytes()).ok());
        Ok(vec![key.ok_or("this is not an RSA, P-256, P-384 or Ed25519 public key")?])
    } else if text.starts_with(['{', '[']) {
        let set: JwkSet = serde_json::from_str(text)
            .map_err(|cause| format!("this is not a JWK set: {cause}"))?;
        let keys: Vec<_> =
            set.keys.iter().filter_map(|key| DecodingKey::from_jwk(key).ok()).collect();
        if keys.is_empty() {
            Err("this JWK set has no key that can be used".into())
        } else {
            Ok(keys)
        }
    } else if ["ssh-", "ecdsa-", "MII", "MFk", "MHY", "MCow"]
        .iter()
        .any(|start| text.starts_with(start))
    {
        Err("this looks like a public key, but is not in PEM, which starts with `-----BEGIN`"
            .into())
    } else if text.len() < LEAST_SECRET_BYTES {
        Err(format!("a shared secret is at least {LEAST_SECRET_BYTES} bytes"))
    } else {
        Ok(vec![DecodingKey::from_secret(text.as_bytes())])
    }
}
