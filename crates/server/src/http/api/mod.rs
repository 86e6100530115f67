//! The API under `/api/`: what its routes are, and what they have in common.

/// Reads a call's body into variables.
macro_rules! body {
    ($call:ident, { $($field:ident: $kind:ty),* }) => {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Body { $($field: $kind),* }
        let Body { $($field),* } = $call.read()?;
    };
}

mod attempts;
mod clerks;
mod failure;
mod logins;
mod management;
mod studio;

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    Extension, Json,
    body::Body,
    extract::{Path, State},
    http::{HeaderMap, Method, StatusCode, header},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde_json::Value;
use throng_content::World;
use throng_sim::game::Order;
use throng_store::accounts::AccountError;
use throng_wire::{EntityId, content::Hash, saved::Account};
use tokio::{sync::Semaphore, time::timeout};

pub use self::studio::{ROUTES as STUDIO_ROUTES, answer as answer_studio};
use self::{attempts::Attempts, clerks::Clerks, failure::Failure};
use super::Site;
use crate::{Jwt, Options, StartError, access::quota};

const MAX_BODY_BYTES: usize = 16 << 10;
const PATIENCE: Duration = Duration::from_secs(20);

type Answer = Result<Value, Failure>;

pub struct Api {
    clerks: Clerks,
    jwt: Option<Jwt>,
    login_s: i64,
    by_address: Attempts<IpAddr>,
    /// By an account's id, or by a name that nobody has.
    by_name: Attempts<String>,
    /// A far lower limit, so that a stranger's guesses do not lock the holder out.
    by_name_and_address: Attempts<(String, Option<IpAddr>)>,
    exports: Attempts<EntityId>,
    studio_key: Hash,
    /// For what the Studio does on threads of its own.
    studio_turns: Semaphore,
}

impl Api {
    pub fn new(world: &World, options: &Options) -> Result<Api, StartError> {
        Ok(Api {
            clerks: Clerks::start(&options.store)?,
            jwt: Jwt::of(world)?,
            login_s: i64::from(world.settings.accounts.login_days) * 86_400,
            by_address: Attempts::new(20, Duration::from_secs(3)),
            by_name: Attempts::new(100, Duration::from_secs(6)),
            by_name_and_address: Attempts::new(5, Duration::from_secs(60)),
            exports: Attempts::new(5, Duration::from_secs(60)),
            studio_key: Hash::of(options.studio_key.as_bytes()),
            studio_turns: Semaphore::new(4),
        })
    }
}

/// One request.
#[derive(Clone)]
struct Call {
    site: Arc<Site>,
    address: IpAddr,
    login: Option<String>,
    /// Who is calling, where the Studio has settled that.
    staff: Option<Account>,
    body: Bytes,
}

fn bearer(headers: &HeaderMap) -> Option<String> {
    let (scheme, login) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| login.trim().into())
}

pub async fn answer(
    (State(site), Extension(peer)): (State<Arc<Site>>, Extension<SocketAddr>),
    (method, Path(route), headers): (Method, Path<String>, HeaderMap),
    body: Body,
) -> Response {
    if method == Method::OPTIONS {
        let allowed = [
            (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE"),
            (header::ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type"),
        ];
        return (StatusCode::NO_CONTENT, allowed).into_response();
    }
    let Ok(Ok(body)) = timeout(PATIENCE, axum::body::to_bytes(body, MAX_BODY_BYTES)).await else {
        let error = format!(
            "a body is at most {MAX_BODY_BYTES} bytes, and comes within {} s",
            PATIENCE.as_secs()
        );
        return Failure::new(StatusCode::PAYLOAD_TOO_LARGE, error).into_response();
    };
    let call = Call {
        address: site.client_address(peer, &headers),
        site,
        login: bearer(&headers),
        staff: None,
        body,
    };
    // On a task of its own, a call is not dropped halfway when its client hangs up.
    let answer = tokio::spawn(async move { call.route(method.as_str(), &route).await }).await;
    let answer = answer.unwrap_or_else(|panic| Err(Failure::ours(panic)));
    ([(header::CACHE_CONTROL, "no-store")], answer.map(Json)).into_response()
}

impl Call {
    async fn route(&self, method: &str, route: &str) -> Answer {
        match (method, route.split('/').collect::<Vec<_>>().as_slice()) {
            ("POST", ["register"]) => self.register().await,
            ("POST", ["login"]) => self.log_in().await,
            ("POST", ["logout"]) => self.log_out().await,
            ("POST", ["password"]) => self.change_password().await,
            ("POST", ["announcements"]) => self.announce().await,
            ("GET", ["accounts", who]) => self.show(who).await,
            ("DELETE", ["accounts", who]) => self.delete(who).await,
            ("GET", ["accounts", who, "export"]) => self.export(who).await,
            ("POST", ["accounts", who, "kick"]) => self.kick(who).await,
            ("POST", ["accounts", who, "mute"]) => {
                self.sentence(who, "muted", |it| &mut it.muted_until_s).await
            }
            ("POST", ["accounts", who, "ban"]) => {
                self.sentence(who, "banned", |it| &mut it.banned_until_s).await
            }
            ("POST", ["accounts", who, "role"]) => self.set_role(who).await,
            ("POST", ["accounts", who, "password"]) => self.reset_password(who).await,
            ("POST", ["accounts", who, "grants"]) => self.grant(who).await,
            _ => Err(Failure::new(
                StatusCode::NOT_FOUND,
                format!("there is no route {method} /api/{route}"),
            )),
        }
    }

    fn api(&self) -> &Api {
        &self.site.api
    }

    fn read<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        let body = self.body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.body).trim_ascii();
        serde_json::from_slice(if body.is_empty() { b"{}" } else { body }).map_err(|cause| {
            Failure::new(StatusCode::BAD_REQUEST, format!("the body is wrong: {cause}"))
        })
    }

    fn count_attempt(&self) -> Result<(), Failure> {
        let Some(subscriber) = quota::subscriber(self.address) else { return Ok(()) };
        self.api().by_address.take(subscriber, Instant::now()).map_err(Failure::too_soon)
    }

    /// Whose login this call has, if that is good.
    async fn holder(&self) -> Result<Option<Account>, Failure> {
        let Some(login) = self.login.clone() else { return Ok(None) };
        let look = |login: String| {
            self.api().clerks.run(move |accounts| match accounts.holder_of(&login) {
                Err(AccountError::Expired) => Ok(None),
                found => Ok(Some(found?)),
            })
        };
        self.count_attempt()?;
        match look(login.clone()).await? {
            // The guest may be so new that the store has yet to hear of it.
            None if login.starts_with(Account::GUEST_PREFIX) => {
                self.order(Order::Flush).await?;
                look(login).await
            }
            None => Ok(None),
            found => {
                if let Some(it) = quota::subscriber(self.address) {
                    self.api().by_address.give_back(&it);
                }
                Ok(found)
            }
        }
    }

    async fn caller(&self) -> Result<Account, Failure> {
        if let Some(staff) = &self.staff {
            return Ok(staff.clone());
        }
        self.holder().await?.ok_or_else(|| match self.login {
            Some(_) => AccountError::Expired.into(),
            None => Failure::new(
                StatusCode::UNAUTHORIZED,
                "this needs a login, in `Authorization: Bearer`",
            ),
        })
    }

    async fn order(&self, order: Order) -> Result<bool, Failure> {
        match timeout(PATIENCE, self.site.shared.office.order(order)).await {
            Ok(Some(verdict)) => Ok(verdict?),
            _ => Err(Failure::ours("the world did not answer")),
        }
    }
}
