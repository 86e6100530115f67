//! The routes that give logins and take them away.

use std::time::Instant;

use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::json;
use throng_sim::game::{Order, Sessions, plain};
use throng_store::accounts::AccountError;
use throng_wire::{
    EntityId,
    control::{CloseReason, Closed},
    saved::{Account, login_key},
    schema::MAX_NAME_BYTES,
};

use super::{Answer, Call, Failure};

/// How long a login outlasts the token that bought it.
const AFTER_JWT_S: i64 = 86_400;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Credentials {
    name: Option<String>,
    password: Option<String>,
    jwt: Option<String>,
}

impl Call {
    pub async fn register(&self) -> Answer {
        let Credentials { name: Some(name), password: Some(password), jwt: None } = self.read()?
        else {
            return Err(Failure::new(
                StatusCode::BAD_REQUEST,
                "this needs a `name` and a `password`",
            ));
        };
        self.count_attempt()?;
        let guest = self.guest().await?;
        let account =
            self.api().clerks.run(move |accounts| Ok(accounts.register(&name, &password, guest)?));
        self.issue(account.await?, i64::MAX, guest).await
    }

    pub async fn log_in(&self) -> Answer {
        match self.read()? {
            Credentials { name: Some(name), password: Some(password), jwt: None } => {
                self.issue(self.check_password(name, password).await?, i64::MAX, None).await
            }
            Credentials { name: None, password: None, jwt: Some(token) } => {
                self.log_in_with(token).await
            }
            _ => Err(Failure::new(
                StatusCode::BAD_REQUEST,
                "this needs a `name` and a `password`, or a `jwt`",
            )),
        }
    }

    async fn log_in_with(&self, token: String) -> Answer {
        let none = || Failure::new(StatusCode::BAD_REQUEST, "this world has no `accounts.jwt_key`");
        let jwt = self.api().jwt.clone().ok_or_else(none)?;
        self.count_attempt()?;
        let guest = self.guest().await?;
        let found = self.api().clerks.run(move |accounts| {
            let claims = jwt.verify(&jwt.keys().map_err(Failure::ours)?, token.trim());
            let claims = claims.map_err(|cause| Failure::new(StatusCode::UNAUTHORIZED, cause))?;
            let name = plain::text(claims.name.as_deref().unwrap_or_default(), MAX_NAME_BYTES);
            let account = accounts.of_subject(
                &claims.sub,
                if name.is_empty() { "Player" } else { &name },
                guest,
            )?;
            match claims.role().filter(|role| *role != account.role) {
                Some(role) => Ok((accounts.set_role(account.id, role)?, claims.exp)),
                None => Ok((account, claims.exp)),
            }
        });
        let (account, expires_s) = found.await?;
        self.issue(account, (expires_s as i64).saturating_add(AFTER_JWT_S), guest).await
    }

    pub async fn log_out(&self) -> Answer {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Body {
            #[serde(default)]
            everywhere: bool,
        }
        let (Body { everywhere }, id) = (self.read()?, self.caller().await?.id);
        let login = self.login.clone().unwrap_or_default();
        let sessions = if everywhere { Sessions::Any } else { Sessions::With(login_key(&login)) };
        let revoked = self.api().clerks.run(move |accounts| match everywhere {
            true => Ok(accounts.revoke_all(id)?),
            false => Ok(accounts.revoke(&login)?),
        });
        revoked.await?;
        self.end_sessions(id, sessions, "you have logged out").await?;
        Ok(json!({}))
    }

    pub async fn change_password(&self) -> Answer {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Body {
            old: String,
            password: String,
        }
        let (Body { old, password }, id) = (self.read()?, self.caller().await?.id);
        self.check_password(id.to_string(), old).await?;
        let account = self
            .api()
            .clerks
            .run(move |accounts| Ok(accounts.set_password(id, &password)?))
            .await?;
        let others = Sessions::Without(login_key(self.login.as_deref().unwrap_or_default()));
        self.end_sessions(id, others, "your password has changed: log in again").await?;
        self.issue(account, i64::MAX, Some(id)).await
    }

    pub async fn check_password(&self, who: String, password: String) -> Result<Account, Failure> {
        self.count_attempt()?;
        let (site, address) = (self.site.clone(), crate::access::quota::subscriber(self.address));
        let checked = self.api().clerks.run(move |accounts| {
            // An account has more than one spelling, and they share its attempts.
            let key = match accounts.find(&who) {
                Err(AccountError::Unknown) => plain::text(&who, MAX_NAME_BYTES).to_lowercase(),
                found => found?.id.to_string(),
            };
            let (api, pair) = (&site.api, (key.clone(), address));
            api.by_name_and_address
                .take(pair.clone(), Instant::now())
                .map_err(Failure::too_soon)?;
            api.by_name.take(key.clone(), Instant::now()).map_err(Failure::too_soon)?;
            let account = accounts.check_password(&who, &password)?;
            api.by_name_and_address.give_back(&pair);
            api.by_name.give_back(&key);
            Ok(account)
        });
        checked.await
    }

    pub async fn end_sessions(
        &self,
        id: EntityId,
        sessions: Sessions,
        why: &str,
    ) -> Result<bool, Failure> {
        self.order(Order::Close(id, sessions, Closed::new(CloseReason::Login, why))).await
    }

    async fn guest(&self) -> Result<Option<EntityId>, Failure> {
        Ok(self.holder().await?.filter(|account| account.guest).map(|account| account.id))
    }

    /// If this is the account that is `playing` with the call's login, its session takes the new one.
    async fn issue(&self, account: Account, latest_s: i64, playing: Option<EntityId>) -> Answer {
        let (shown, login_s) = (account.without_password(), self.api().login_s);
        let login = self
            .api()
            .clerks
            .run(move |it| Ok(it.issue(&account, latest_s.min(it.now_s + login_s))?))
            .await?;
        self.order(Order::Update(
            shown.clone(),
            (playing == Some(shown.id)).then(|| login_key(&login)),
        ))
        .await?;
        Ok(json!({ "login": login, "account": shown }))
    }
}
