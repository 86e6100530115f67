//! PostgreSQL. A run of like writes is one statement, and a lost connection is made again.

mod address;

use std::{collections::HashMap, error::Error as _, thread, time::Duration};

use postgres::{
    Client, Row, Statement, error::SqlState, fallible_iterator::FallibleIterator, types::ToSql,
};
use throng_wire::saved::{Guard, Key, MAX_SUM, Query, Record, Table, Write};

pub use self::address::PostgresAddress;
use crate::{Error, Store, Visitor};

/// Advisory locks, of which the first is the writer's and the second is for making tables.
const LOCKS: [i64; 2] = [0x7468_726f_6e67, 0x7468_726f_6e68];
/// The lock of a writer that was killed lasts until its backend notices.
const LOCK_TRIES: u32 = 30;
const LOCK_WAIT: Duration = Duration::from_millis(100);
const ROWS_PER_STATEMENT: usize = 5000;

type Parameter<'a> = &'a (dyn ToSql + Sync);

#[derive(Clone, Copy)]
enum Tenure {
    Sole,
    /// As this node.
    Shared(u64),
}

pub struct Postgres {
    address: PostgresAddress,
    line: Option<(Client, HashMap<String, Statement>)>,
    /// What each new connection has to take again.
    tenure: Option<Tenure>,
    in_transaction: bool,
}

impl From<postgres::Error> for Error {
    fn from(error: postgres::Error) -> Error {
        Error::Unavailable(match (error.as_db_error(), error.source()) {
            (Some(refusal), _) => refusal.message().into(),
            (_, Some(cause)) => format!("{error}: {cause}"),
            _ => error.to_string(),
        })
    }
}

impl Postgres {
    pub fn open(address: &PostgresAddress) -> Result<Postgres, Error> {
        let mut store =
            Postgres { address: address.clone(), line: None, tenure: None, in_transaction: false };
        // In another, one player's name could fail a commit, which is then tried for ever.
        let encoding: String =
            store.run("SELECT current_setting('server_encoding')", &[])?[0].try_get(0)?;
        if !["UTF8", "SQL_ASCII"].contains(&&*encoding) {
            return Err(Error::Unavailable(format!(
                "{address} has the encoding {encoding}: make a database with `createdb -E UTF8 -T template0`"
            )));
        }
        if !store.run("SELECT to_regclass('roster') IS NOT NULL", &[])?[0].get::<_, bool>(0) {
            let tables: String = Table::ALL.iter().map(|table| definition(*table)).collect();
            let lock = format!("SELECT pg_advisory_xact_lock({});", LOCKS[1]);
            store.connected()?.0.batch_execute(&format!("BEGIN; {lock} {tables} COMMIT;"))?;
        }
        Ok(store)
    }

    /// What a lost connection had of a transaction is gone, so the rest must not run on a new one.
    fn connected(&mut self) -> Result<&mut (Client, HashMap<String, Statement>), Error> {
        if !self.in_transaction && self.line.as_ref().is_none_or(|line| line.0.is_closed()) {
            self.line = None;
            let mut client = self.address.connect(self.tenure.is_some())?;
            // The keepalives free the lock of a writer whose machine has vanished.
            client.batch_execute(
                "SET synchronous_commit = on; SET default_transaction_isolation = 'read committed';
                SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5;
                SET tcp_keepalives_count = 3; SET client_min_messages = warning;",
            )?;
            if let Some(tenure) = self.tenure {
                take_lock(&mut client, &self.address, tenure)?;
            }
            self.line = Some((client, HashMap::new()));
        }
        self.line.as_mut().ok_or_else(|| Error::Unavailable("the connection was lost".into()))
    }

    fn run(&mut self, sql: &str, values: &[Parameter]) -> Result<Vec<Row>, Error> {
        self.connected()?;
        match self.run_once(sql, values) {
            // A connection that ended while it was idle shows that only when it is used.
            Err(_) if !self.in_transaction => {
                self.line.take_if(|line| line.0.is_valid(Duration::from_secs(2)).is_err());
                self.run_once(sql, values)
            }
            outcome => outcome,
        }
    }

    fn run_once(&mut self, sql: &str, values: &[Parameter]) -> Result<Vec<Row>, Error> {
        let (client, statements) = self.connected()?;
        if !statements.contains_key(sql) {
            statements.insert(sql.into(), client.prepare(sql)?);
        }
        let rows = client.query(&statements[sql], values);
        // After a failover, the address may lead to the new primary by now.
        let is_standby =
            |it: &postgres::Error| it.code() == Some(&SqlState::READ_ONLY_SQL_TRANSACTION);
        self.line.take_if(|_| rows.as_ref().is_err_and(is_standby));
        Ok(rows?)
    }

    fn hold(&mut self, tenure: Tenure) -> Result<(), Error> {
        let address = self.address.clone();
        take_lock(&mut self.connected()?.0, &address, tenure)?;
        self.tenure = Some(tenure);
        Ok(())
    }

    /// These are of one kind and on one table.
    fn write_alike(&mut self, writes: &[Write]) -> Result<(), Error> {
        let (mut keys, mut groups, mut ranks, mut bodies) = (vec![], vec![], vec![], vec![]);
        for write in writes {
            match write {
                Write::Put(_, record) | Write::Insert(_, record) => {
                    keys.push(&record.key);
                    groups.push(record.group);
                    ranks.push(record.rank);
                    bodies.push(&record.body);
                }
                Write::Add(_, key, amount) => {
                    keys.push(key);
                    ranks.push(*amount);
                }
                Write::Delete(_, key) => keys.push(key),
                Write::DeleteGroup(..) | Write::Trim(..) | Write::Clear(_) => {}
            }
        }
        let table = table_of(&writes[0]);
        let (name, key_type, keys) = (table.name(), key_type(table), key_list(table, keys));
        let outcome = match &writes[0] {
            Write::Put(..) => self.run(
                &format!(
                    "INSERT INTO {name}
                    SELECT * FROM unnest($1::{key_type}[], $2::bigint[], $3::bigint[], $4::text[])
                    ON CONFLICT (key) DO UPDATE
                    SET grp = excluded.grp, rank = excluded.rank, body = excluded.body"
                ),
                &[&*keys, &groups, &ranks, &bodies],
            ),
            Write::Insert(..) => self.run(
                &format!(
                    "INSERT INTO {name}
                     SELECT * FROM unnest($1::{key_type}[], $2::bigint[], $3::bigint[], $4::text[])
                     ON CONFLICT (key) DO NOTHING"
                ),
                &[&*keys, &groups, &ranks, &bodies],
            ),
            Write::DeleteGroup(_, group) => self.run(&format!("DELETE FROM {name} WHERE grp = $1"), &[group]),
            Write::Add(..) => self.run(
                &format!(
                    "INSERT INTO {name}
                    SELECT key, 0, amount, 'null' FROM unnest($1::{key_type}[], $2::bigint[]) AS it (key, amount)
                    ON CONFLICT (key) DO UPDATE
                    SET rank = greatest(-{MAX_SUM}, least({MAX_SUM}, {name}.rank + excluded.rank))"
                ),
                &[&*keys, &ranks],
            ),
            Write::Delete(..) => {
                self.run(&format!("DELETE FROM {name} WHERE key = ANY($1)"), &[&*keys])
            }
            Write::Trim(_, below) => self.run(&format!("DELETE FROM {name} WHERE key < $1"), &[below]),
            Write::Clear(_) => self.run(&format!("DELETE FROM {name}"), &[]),
        };
        outcome.map(drop)
    }
}

fn name_of(node: u64) -> String {
    format!("throng {node:016x}")
}

fn take_lock(client: &mut Client, address: &PostgresAddress, tenure: Tenure) -> Result<(), Error> {
    let lock = match tenure {
        Tenure::Sole => "SELECT pg_try_advisory_lock($1)",
        Tenure::Shared(node) => {
            client.batch_execute(&format!("SET application_name = '{}'", name_of(node)))?;
            "SELECT pg_try_advisory_lock_shared($1)"
        }
    };
    for _ in 0..LOCK_TRIES {
        if client.query_one(lock, &[&LOCKS[0]])?.get(0) {
            return Ok(());
        }
        thread::sleep(LOCK_WAIT);
    }
    Err(Error::InUse(address.to_string()))
}

fn definition(table: Table) -> String {
    let (name, key) = (table.name(), key_type(table));
    let order = if table.is_named() { "COLLATE \"C\"" } else { "" };
    let index = format!("CREATE INDEX IF NOT EXISTS {name}_by_group ON {name} (grp, rank);");
    format!(
        "CREATE TABLE IF NOT EXISTS {name} (
            key {key} {order} PRIMARY KEY, grp bigint NOT NULL, rank bigint NOT NULL, body text NOT NULL
        ); {}",
        if table.is_listed() { &index } else { "" }
    )
}

fn key_type(table: Table) -> &'static str {
    if table.is_named() { "text" } else { "bigint" }
}

fn key_list<'a>(
    table: Table,
    keys: impl IntoIterator<Item = &'a Key>,
) -> Box<dyn ToSql + Sync + 'a> {
    match table.is_named() {
        true => Box::new(keys.into_iter().map(Key::name).collect::<Vec<_>>()),
        false => Box::new(keys.into_iter().map(Key::number).collect::<Vec<_>>()),
    }
}

fn table_of(write: &Write) -> Table {
    let (Write::Put(table, _)
    | Write::Insert(table, _)
    | Write::Delete(table, _)
    | Write::DeleteGroup(table, _)
    | Write::Add(table, ..)
    | Write::Trim(table, _)
    | Write::Clear(table)) = write;
    *table
}

/// Whether one statement can make both. One may not write a record twice, which rising keys rule out.
fn goes_with(earlier: &Write, later: &Write) -> bool {
    table_of(earlier) == table_of(later)
        && match (earlier, later) {
            (Write::Put(_, earlier), Write::Put(_, later)) => earlier.key < later.key,
            (Write::Add(_, earlier, _), Write::Add(_, later, _)) => earlier < later,
            (Write::Delete(..), Write::Delete(..)) | (Write::Insert(..), Write::Insert(..)) => true,
            _ => false,
        }
}

fn record(table: Table, row: &Row) -> Result<Record, Error> {
    let key =
        if table.is_named() { Key::Name(row.try_get(0)?) } else { Key::Number(row.try_get(0)?) };
    Ok(Record { key, group: row.try_get(1)?, rank: row.try_get(2)?, body: row.try_get(3)? })
}

fn select(table: Table, rest: &str) -> String {
    format!("SELECT key, grp, rank, body FROM {} {rest}", table.name())
}

impl Store for Postgres {
    fn read(&mut self, query: &Query) -> Result<Vec<Record>, Error> {
        let (table, rows) = match query {
            Query::Get(table, keys) => {
                // Text cannot hold a NUL, so no record has such a key.
                let keys = key_list(*table, keys.iter().filter(|key| !key.name().contains('\0')));
                (table, self.run(&select(*table, "WHERE key = ANY($1)"), &[&*keys])?)
            }
            Query::List { table, groups, after, limit } => {
                let rest = "WHERE grp = ANY($1) AND (grp, rank) > ($2, $3) ORDER BY grp, rank, key LIMIT $4";
                let values: [Parameter; 4] = [groups, &after.0, &after.1, &i64::from(*limit)];
                (table, self.run(&select(*table, rest), &values)?)
            }
        };
        rows.iter().map(|row| record(*table, row)).collect()
    }

    fn scan(&mut self, tables: &[Table], visit: Visitor) -> Result<(), Error> {
        self.run("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", &[])?;
        self.in_transaction = true;
        let outcome = tables.iter().try_for_each(|&table| {
            let client = &mut self.connected()?.0;
            let mut rows = client.query_raw(&select(table, "ORDER BY key"), [0_i64; 0])?;
            while let Some(row) = rows.next()? {
                visit(table, record(table, &row)?)?;
            }
            Ok(())
        });
        self.roll_back();
        outcome
    }

    fn begin(&mut self, guards: &[Guard]) -> Result<(), Error> {
        self.run("BEGIN", &[])?;
        self.in_transaction = true;
        // A record that does not exist has no row to lock.
        let mut names: Vec<_> =
            guards.iter().map(|Guard(table, key, _)| format!("{table:?} {key:?}")).collect();
        names.sort();
        // Whoever freezes with these locks loses them.
        let lock = "SELECT set_config('idle_in_transaction_session_timeout', '30s', true),
                    pg_advisory_xact_lock(hashtextextended($1, 0))";
        names.iter().try_for_each(|name| self.run(lock, &[name]).map(drop))
    }

    fn write(&mut self, writes: &[Write]) -> Result<(), Error> {
        let runs = writes.chunk_by(goes_with).flat_map(|run| run.chunks(ROWS_PER_STATEMENT));
        runs.into_iter().try_for_each(|run| self.write_alike(run))
    }

    fn commit(&mut self) -> Result<(), Error> {
        self.run("COMMIT", &[])?;
        self.in_transaction = false;
        Ok(())
    }

    fn roll_back(&mut self) {
        if self.in_transaction && self.run("ROLLBACK", &[]).is_err() {
            self.line = None;
        }
        self.in_transaction = false;
    }

    fn lock(&mut self) -> Result<(), Error> {
        self.hold(Tenure::Sole)
    }

    fn share(&mut self, node: u64) -> Result<(), Error> {
        self.hold(Tenure::Shared(node))
    }

    fn evict(&mut self, node: u64) -> Result<(), Error> {
        let end = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                   WHERE application_name = $1 AND usename = current_user AND xact_start IS NOT NULL";
        self.run(end, &[&name_of(node)]).map(drop)
    }

    fn clock_us(&mut self) -> Result<i64, Error> {
        let now = "SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint";
        Ok(self.run(now, &[])?[0].try_get(0)?)
    }
}
