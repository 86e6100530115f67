//! Accounts, their passwords and their logins. A sim makes guests, and only reads the rest.

use std::collections::BTreeSet;

use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use ring::rand::{SecureRandom, SystemRandom};
use serde_json::{Value, json};
use throng_wire::{
    EntityId,
    saved::{
        Account, BOARDS, Damaged, Guard, Key, Query, Record, Role, SHOWN, Table, Write, login_key,
        name_key, score_key,
    },
    schema::MAX_NAME_BYTES,
};

use crate::{Error, Store};

const NAME_CHARS: std::ops::RangeInclusive<usize> = 3..=24;
const PASSWORD_BYTES: std::ops::RangeInclusive<usize> = 8..=256;
const MAX_LOGINS: usize = 20;
const MAX_SERVED_RECORDS: u32 = 5000;
/// Ids that are made here are from this to twice this, below any that a sim counts out.
const FIRST_ID: u64 = 1 << 49;
/// How often a change is tried again when another got there first.
const TRIES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AccountError {
    #[error("a name is 3 to 24 letters, digits, `_` or `-`, and starts with a letter")]
    BadName,
    #[error("a password is 8 to 256 bytes")]
    BadPassword,
    #[error("that name is taken")]
    Taken,
    #[error("this account is registered already")]
    Registered,
    #[error("there is no such account")]
    Unknown,
    #[error("the name or the password is wrong")]
    WrongPassword,
    #[error("this login has expired or was revoked")]
    Expired,
    #[error(transparent)]
    Store(#[from] Error),
}

impl From<Damaged> for AccountError {
    fn from(damaged: Damaged) -> AccountError {
        Error::from(damaged).into()
    }
}

type Outcome<T> = Result<T, AccountError>;

/// Whom an export is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// Its own player, who must not learn what scripts keep hidden.
    Holder,
    Admin,
    /// The command line, whose memory is not a running server's.
    Operator,
}

pub struct Accounts<'a> {
    pub store: &'a mut dyn Store,
    pub now_s: i64,
}

impl Accounts<'_> {
    /// By its name or its id.
    pub fn find(&mut self, who: &str) -> Outcome<Account> {
        let id = match who.parse::<i64>() {
            Ok(id) => id,
            Err(_) => {
                self.store.get(Table::Names, name_key(who))?.ok_or(AccountError::Unknown)?.group
            }
        };
        Ok(self.store.get(Table::Accounts, id)?.ok_or(AccountError::Unknown)?.read()?)
    }

    pub fn holder_of(&mut self, secret: &str) -> Outcome<Account> {
        let login =
            self.store.get(Table::Logins, login_key(secret))?.ok_or(AccountError::Expired)?;
        let account = self.store.get(Table::Accounts, login.group)?.ok_or(AccountError::Expired)?;
        let account: Account = account.read()?;
        account.accepts(secret, &login, self.now_s).then_some(account).ok_or(AccountError::Expired)
    }

    /// Makes a new account, or makes one of a guest.
    pub fn register(
        &mut self,
        name: &str,
        password: &str,
        guest: Option<EntityId>,
    ) -> Outcome<Account> {
        if !is_name(name) {
            return Err(AccountError::BadName);
        }
        let password = Some(hash(password)?);
        self.enrol(guest, &[name_key(name)], |account| {
            (account.name, account.password) = (name.into(), password.clone());
        })
    }

    /// The account of a studio's own user. A new one has the name to itself if that is free.
    pub fn of_subject(
        &mut self,
        subject: &str,
        name: &str,
        guest: Option<EntityId>,
    ) -> Outcome<Account> {
        let keys = [Key::from(format!("subject/{subject}")), name_key(name)];
        for claimed in [&keys[..=usize::from(is_name(name))], &keys[..1], &keys[..1]] {
            if let Some(known) = self.store.get(Table::Names, keys[0].clone())? {
                return self.find(&known.group.to_string());
            }
            // Nobody may pass for the holder of a name.
            let shown = |id: EntityId| match claimed.len() == 1 {
                true => format!(
                    "{}#{:04}",
                    &name[..name.floor_char_boundary(MAX_NAME_BYTES - 5)],
                    id.0 % 10_000
                ),
                false => name.into(),
            };
            match self.enrol(guest, claimed, |account| account.name = shown(account.id)) {
                Err(AccountError::Taken) => {}
                outcome => return outcome,
            }
        }
        Err(AccountError::Taken)
    }

    fn enrol(
        &mut self,
        guest: Option<EntityId>,
        names: &[Key],
        fill: impl Fn(&mut Account),
    ) -> Outcome<Account> {
        retrying(|| {
            if !self.store.read(&Query::Get(Table::Names, names.into()))?.is_empty() {
                return Err(AccountError::Taken);
            }
            let (mut account, rank) = match guest {
                Some(id) => self.ranked(id).map(|(account, rank)| (account, Some(rank)))?,
                None => {
                    let id = FIRST_ID + u64::from_le_bytes(random()) % FIRST_ID;
                    (Account::guest(EntityId(id), ""), None)
                }
            };
            if !std::mem::take(&mut account.guest) {
                return Err(AccountError::Registered);
            }
            fill(&mut account);
            let (mut guards, mut writes) = rewrite(&account, rank);
            for name in names {
                guards.push(Guard(Table::Names, name.clone(), None));
                let record = Record::new(name.clone(), account.id.0 as i64, 0, &());
                writes.push(Write::Put(Table::Names, record));
            }
            Ok(self.store.apply(&guards, &writes).map(|()| account)?)
        })
    }

    /// Takes as long for a name that nobody has.
    pub fn check_password(&mut self, who: &str, password: &str) -> Outcome<Account> {
        let account = match self.find(who) {
            Err(AccountError::Unknown) => None,
            found => Some(found?),
        };
        let is_right = match account.as_ref().and_then(|account| account.password.as_deref()) {
            _ if !PASSWORD_BYTES.contains(&password.len()) => false,
            Some(hash) => Argon2::default().verify_password(password.as_bytes(), hash).is_ok(),
            None => hash(password).is_ok_and(|_| false),
        };
        account.filter(|_| is_right).ok_or(AccountError::WrongPassword)
    }

    /// Also revokes every login.
    pub fn set_password(&mut self, id: EntityId, password: &str) -> Outcome<Account> {
        let password = Some(hash(password)?);
        let account = self.change(id, |account| account.password.clone_from(&password))?;
        self.revoke_all(id).map(|()| account)
    }

    pub fn set_role(&mut self, id: EntityId, role: Role) -> Outcome<Account> {
        self.change(id, |account| account.role = role)
    }

    pub fn change(&mut self, id: EntityId, change: impl Fn(&mut Account)) -> Outcome<Account> {
        retrying(|| {
            let (mut account, rank) = self.ranked(id)?;
            change(&mut account);
            let (guards, writes) = rewrite(&account, Some(rank));
            Ok(self.store.apply(&guards, &writes).map(|()| account)?)
        })
    }

    /// Gives a new login's secret. It fails if the password is no longer the one that was checked.
    pub fn issue(&mut self, account: &Account, until_s: i64) -> Outcome<String> {
        let prefix = if account.guest { Account::GUEST_PREFIX } else { 'a' };
        let secret = format!("{prefix}{}", hex::encode(random::<24>()));
        let group = account.id.0 as i64;
        retrying(|| {
            let (now, rank) = self.ranked(account.id)?;
            if now.password != account.password {
                return Err(AccountError::WrongPassword);
            }
            let mut logins = self.store.group(Table::Logins, group)?;
            let live = logins.iter().filter(|login| login.rank > self.now_s).count();
            logins.truncate(logins.len() - live.min(MAX_LOGINS - 1));
            let mut writes: Vec<_> =
                logins.into_iter().map(|it| Write::Delete(Table::Logins, it.key)).collect();
            writes.push(Write::Put(
                Table::Logins,
                Record::new(login_key(&secret), group, until_s, &()),
            ));
            Ok(self
                .store
                .apply(&[Guard(Table::Accounts, account.id.into(), Some(rank))], &writes)?)
        })?;
        Ok(secret)
    }

    pub fn revoke(&mut self, secret: &str) -> Outcome<()> {
        Ok(self.store.apply(&[], &[Write::Delete(Table::Logins, login_key(secret))])?)
    }

    pub fn revoke_all(&mut self, id: EntityId) -> Outcome<()> {
        let logins = self.store.group(Table::Logins, id.0 as i64)?.into_iter();
        let writes: Vec<_> = logins.map(|login| Write::Delete(Table::Logins, login.key)).collect();
        Ok(self.store.apply(&[], &writes)?)
    }

    /// The guests whose last login ended before a time, and who so can never come back.
    pub fn lapsed_guests(&mut self, before_s: i64) -> Outcome<Vec<EntityId>> {
        let mut guests = BTreeSet::new();
        self.store.scan(&[Table::Accounts, Table::Logins], &mut |table, record| {
            match table {
                Table::Accounts => {
                    guests.extend(record.read::<Account>()?.guest.then(|| record.id()))
                }
                _ if record.rank >= before_s => _ = guests.remove(&EntityId(record.group as u64)),
                _ => {}
            }
            Ok(())
        })?;
        Ok(guests.into_iter().collect())
    }

    /// What the store has of an account, but for its secrets.
    pub fn export(&mut self, account: &Account, reader: Reader) -> Outcome<Value> {
        let (id, store) = (account.id, &mut *self.store);
        let mut all = json!({ "account": account.without_password() });
        for (name, table) in
            [("avatar", Table::Entities), ("items", Table::Holdings), ("company", Table::Profiles)]
        {
            all[name] = store.get(table, id)?.map_or(Ok(Value::Null), |record| record.read())?;
        }
        for table in [Table::Mail, Table::Letters, Table::Ledger, Table::Grants] {
            let limit = if reader == Reader::Operator { u32::MAX } else { MAX_SERVED_RECORDS };
            let mut records =
                store.read(&Query::list(table, vec![id.0 as i64], limit.saturating_add(1)))?;
            if records.len() > limit as usize {
                records.pop();
                all["cut_short"][table.name()] = limit.into();
            }
            all[table.name()] =
                records.iter().map(Record::read::<Value>).collect::<Result<_, _>>()?;
        }
        if reader == Reader::Holder {
            let shown = store
                .get(Table::Meta, SHOWN)?
                .map(|record| record.read::<BTreeSet<String>>())
                .transpose()?;
            let mut components =
                all["avatar"]["components"].as_object().cloned().unwrap_or_default();
            components.retain(|name, _| shown.as_ref().is_some_and(|shown| shown.contains(name)));
            (all["avatar"], all["letters"]) =
                (json!({ "at": all["avatar"]["at"], "components": components }), Value::Null);
        }
        let names = store.group(Table::Names, id.0 as i64)?;
        all["names"] = names.iter().map(|record| record.key.name()).collect();
        let logins = store.group(Table::Logins, id.0 as i64)?;
        all["logins"] = logins.iter().map(|login| json!({ "expires_s": login.rank })).collect();
        all["scores"] = json!({});
        for board in store.group(Table::Meta, BOARDS)? {
            let board: String = board.read()?;
            if let Some(score) = store.get(Table::Scores, score_key(&board, id))? {
                all["scores"][board] = (-score.rank).into();
            }
        }
        Ok(all)
    }

    fn ranked(&mut self, id: EntityId) -> Outcome<(Account, i64)> {
        let record = self.store.get(Table::Accounts, id)?.ok_or(AccountError::Unknown)?;
        Ok((record.read()?, record.rank))
    }
}

fn rewrite(account: &Account, rank: Option<i64>) -> (Vec<Guard>, Vec<Write>) {
    let record = Record::new(account.id, 0, rank.map_or(0, |rank| rank + 1), account);
    (
        vec![Guard(Table::Accounts, account.id.into(), rank)],
        vec![Write::Put(Table::Accounts, record)],
    )
}

fn retrying<T>(mut change: impl FnMut() -> Outcome<T>) -> Outcome<T> {
    for _ in 1..TRIES {
        match change() {
            Err(AccountError::Store(Error::Conflict(_))) => {}
            outcome => return outcome,
        }
    }
    change()
}

fn is_name(name: &str) -> bool {
    NAME_CHARS.contains(&name.len())
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

/// Argon2id with the crate's costs, which are OWASP's: 19 MiB and two passes.
fn hash(password: &str) -> Outcome<String> {
    if !PASSWORD_BYTES.contains(&password.len()) {
        return Err(AccountError::BadPassword);
    }
    let hash = Argon2::default().hash_password_with_salt(password.as_bytes(), &random::<16>());
    hash.map(|hash| hash.to_string()).map_err(|error| Error::Unavailable(error.to_string()).into())
}

fn random<const BYTES: usize>() -> [u8; BYTES] {
    let mut bytes = [0; BYTES];
    SystemRandom::new().fill(&mut bytes).expect("the system has randomness");
    bytes
}
