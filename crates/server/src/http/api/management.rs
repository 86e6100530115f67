//! The routes that act on an account, for its holder or for staff.

use std::{collections::BTreeMap, time::Instant};

use axum::http::StatusCode;
use serde_json::json;
use throng_sim::game::{Order, Sessions, plain};
use throng_store::accounts::Reader;
use throng_wire::{
    control::{CloseReason, Closed},
    saved::{Account, MAX_SUM, Role},
};

use super::{Answer, Call, Failure};
use crate::now_ms;

const MAX_REASON_BYTES: usize = 200;
const MAX_KEY_BYTES: usize = 200;

/// Who may make a call about an account.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Right {
    HolderOr(Role),
    /// A moderator or an admin, over a lower role.
    Superior,
    Admin,
}

impl Call {
    pub async fn show(&self, who: &str) -> Answer {
        Ok(json!(self.about(who, Right::HolderOr(Role::Moderator)).await?.1.without_password()))
    }

    pub async fn export(&self, who: &str) -> Answer {
        let (caller, account) = self.about(who, Right::HolderOr(Role::Admin)).await?;
        let reader =
            if require(&caller, Role::Admin).is_ok() { Reader::Admin } else { Reader::Holder };
        if reader == Reader::Holder {
            self.count_attempt()?;
            self.api().exports.take(caller.id, Instant::now()).map_err(Failure::too_soon)?;
        }
        self.order(Order::Flush).await?;
        self.api().clerks.run(move |accounts| Ok(accounts.export(&account, reader)?)).await
    }

    pub async fn delete(&self, who: &str) -> Answer {
        body!(self, { password: Option<String> });
        let (caller, account) = self.about(who, Right::HolderOr(Role::Admin)).await?;
        let sentence = caller.ban(now_ms() / 1000).or(caller.mute(now_ms() / 1000));
        if let Some(sentence) = sentence.filter(|_| caller.id == account.id) {
            return Err(Failure::new(
                StatusCode::FORBIDDEN,
                format!("only an admin can delete it while {sentence}"),
            ));
        }
        if caller.id == account.id && account.password.is_some() {
            self.check_password(account.id.to_string(), password.unwrap_or_default()).await?;
        }
        self.order(Order::Erase(account.id)).await?;
        tracing::info!("account {} deleted account {}", caller.id, account.id);
        Ok(json!({}))
    }

    pub async fn kick(&self, who: &str) -> Answer {
        body!(self, { reason: Option<String> });
        let (caller, account) = self.about(who, Right::Superior).await?;
        let reason = Some(plain_reason(reason)).filter(|reason| !reason.is_empty());
        let closed = Closed::new(
            CloseReason::Kicked,
            reason.as_deref().unwrap_or("a moderator removed you"),
        );
        let kicked = self.order(Order::Close(account.id, Sessions::Any, closed)).await?;
        log(&caller, "kicked", &account);
        Ok(json!({ "kicked": kicked }))
    }

    pub async fn sentence(
        &self,
        who: &str,
        what: &str,
        term: fn(&mut Account) -> &mut i64,
    ) -> Answer {
        body!(self, { seconds: Option<u32>, reason: Option<String> });
        let ((caller, Account { id, .. }), reason) =
            (self.about(who, Right::Superior).await?, plain_reason(reason));
        let now_s = now_ms() / 1000;
        let change = move |account: &mut Account| match seconds {
            Some(0) => *term(account) = 0,
            _ => {
                *term(account) = seconds.map_or(MAX_SUM, |seconds| now_s + i64::from(seconds));
                account.reason.clone_from(&reason);
            }
        };
        let account =
            self.api().clerks.run(move |accounts| Ok(accounts.change(id, change)?)).await?;
        log(&caller, &format!("{}{what}", if seconds == Some(0) { "un" } else { "" }), &account);
        if let Some(ban) = account.ban(now_s) {
            self.order(Order::Close(id, Sessions::Any, Closed::new(CloseReason::Banned, &ban)))
                .await?;
        }
        self.publish(account).await
    }

    pub async fn set_role(&self, who: &str) -> Answer {
        body!(self, { role: Role });
        let (caller, Account { id, .. }) = self.about(who, Right::Admin).await?;
        let account =
            self.api().clerks.run(move |accounts| Ok(accounts.set_role(id, role)?)).await?;
        log(&caller, &format!("gave the role {} to", role.name()), &account);
        self.publish(account).await
    }

    pub async fn reset_password(&self, who: &str) -> Answer {
        body!(self, { password: String });
        let (caller, Account { id, .. }) = self.about(who, Right::Admin).await?;
        let account = self
            .api()
            .clerks
            .run(move |accounts| Ok(accounts.set_password(id, &password)?))
            .await?;
        log(&caller, "reset the password of", &account);
        self.end_sessions(id, Sessions::Any, "your password has been reset: log in again").await?;
        Ok(json!(account.without_password()))
    }

    pub async fn grant(&self, who: &str) -> Answer {
        body!(self, { key: String, items: BTreeMap<String, u32>, text: Option<String> });
        let (_, Account { id, .. }) = self.about(who, Right::Admin).await?;
        if !(1..=MAX_KEY_BYTES).contains(&key.len()) || key.contains(char::is_control) {
            return Err(Failure::new(
                StatusCode::BAD_REQUEST,
                format!("a `key` is 1 to {MAX_KEY_BYTES} bytes of text"),
            ));
        }
        let granted = self
            .order(Order::Grant { account: id, key, items, text: text.unwrap_or_default() })
            .await?;
        Ok(json!({ "granted": granted }))
    }

    pub async fn announce(&self) -> Answer {
        body!(self, { text: String });
        require(&self.caller().await?, Role::Moderator)?;
        if text.trim().is_empty() {
            return Err(Failure::new(StatusCode::BAD_REQUEST, "there is nothing to say"));
        }
        self.order(Order::Announce(text)).await?;
        Ok(json!({}))
    }

    /// The caller, and the account that it means. One with no right to it never learns whether it exists.
    async fn about(&self, who: &str, right: Right) -> Result<(Account, Account), Failure> {
        let caller = self.caller().await?;
        let who = if who == "me" { caller.id.to_string() } else { who.into() };
        let found = self.api().clerks.run(move |accounts| Ok(accounts.find(&who))).await?;
        match right {
            Right::HolderOr(_) if found.as_ref().is_ok_and(|it| it.id == caller.id) => {}
            Right::HolderOr(role) => require(&caller, role)?,
            Right::Superior => require(&caller, Role::Moderator)?,
            Right::Admin => require(&caller, Role::Admin)?,
        }
        match found? {
            account if right == Right::Superior && account.role >= caller.role => {
                Err(Failure::new(
                    StatusCode::FORBIDDEN,
                    "that can be done only to a lower role than your own",
                ))
            }
            account => Ok((caller, account)),
        }
    }

    async fn publish(&self, account: Account) -> Answer {
        let shown = account.without_password();
        self.order(Order::Update(shown.clone(), None)).await?;
        Ok(json!(shown))
    }
}

fn require(caller: &Account, role: Role) -> Result<(), Failure> {
    let lack = (caller.role < role).then(|| format!("this needs the role {}", role.name()));
    lack.or(caller.ban(now_ms() / 1000))
        .map_or(Ok(()), |why| Err(Failure::new(StatusCode::FORBIDDEN, why)))
}

fn plain_reason(reason: Option<String>) -> String {
    plain::text(&reason.unwrap_or_default(), MAX_REASON_BYTES)
}

fn log(caller: &Account, what: &str, account: &Account) {
    tracing::info!("{:?} {what} {:?}, account {}", caller.name, account.name, account.id);
}
