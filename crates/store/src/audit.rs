//! Holds the items that exist against the ledger.

use std::collections::BTreeMap;

use serde::Serialize;
use throng_wire::saved::{ENTRIES, Entry, Holder, Holding, Mail, Stack, Table};

use crate::{Error, Store};

const MAX_DESCRIBED: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Audit {
    pub created: i64,
    pub consumed: i64,
    pub held: i64,
    pub discrepancies: usize,
    /// How many of the ledger's entries are kept.
    pub entries: u64,
    /// Whether those are all that there were, so that each holder was checked, and not only each kind.
    pub by_holder: bool,
    /// The first few discrepancies.
    pub problems: Vec<String>,
}

/// Each count is what there is, less what there should be.
#[derive(Default)]
struct Surplus {
    by_kind: BTreeMap<String, i64>,
    by_holder: BTreeMap<(Holder, String), i64>,
}

impl Surplus {
    fn add(&mut self, holder: Holder, item: &str, count: i64) {
        let key = (holder, item.to_owned());
        match self.by_holder.get(&key).unwrap_or(&0) + count {
            0 => self.by_holder.remove(&key),
            sum => self.by_holder.insert(key, sum),
        };
    }
}

pub fn audit(store: &mut dyn Store) -> Result<Audit, Error> {
    let (mut audit, mut surplus) = (Audit::default(), Surplus::default());
    let mut made = 0;
    let tables = [Table::Totals, Table::Ledger, Table::Holdings, Table::Mail];
    store.scan(&tables, &mut |table, record| {
        let mut hold = |holder: Holder, stack: &Stack| {
            audit.held += i64::from(stack.count);
            *surplus.by_kind.entry(stack.item.clone()).or_default() += i64::from(stack.count);
            surplus.add(holder, &stack.item, stack.count.into());
        };
        match table {
            Table::Holdings => {
                record.read::<Holding>()?.all().for_each(|it| hold(record.id().into(), it))
            }
            Table::Mail => {
                let mail: Mail = record.read()?;
                for stack in &mail.stacks {
                    hold(Holder::mail(mail.id), stack);
                }
            }
            Table::Totals if record.key.name() == ENTRIES => made = record.rank as u64,
            Table::Totals => {
                let (way, item) = record.key.name().split_once('/').unwrap_or_default();
                let (total, sign) = match way {
                    "created" => (&mut audit.created, -1),
                    _ => (&mut audit.consumed, 1),
                };
                *total += record.rank;
                *surplus.by_kind.entry(item.into()).or_default() += sign * record.rank;
            }
            _ => {
                audit.entries += 1;
                for line in &record.read::<Entry>()?.lines {
                    surplus.add(line.from, &line.item, line.count.into());
                    surplus.add(line.to, &line.item, -i64::from(line.count));
                }
            }
        }
        Ok(())
    })?;
    audit.by_holder = audit.entries >= made;
    let amiss =
        |count: i64| format!("{} {}", count.abs(), if count > 0 { "more" } else { "fewer" });
    let kinds = surplus.by_kind.iter().filter(|(_, count)| **count != 0);
    let kinds =
        kinds.map(|(item, count)| format!("`{item}`: {} than the ledger says", amiss(*count)));
    let holders = surplus
        .by_holder
        .iter()
        .filter(|((holder, _), _)| audit.by_holder && *holder != Holder::NOBODY);
    let holders = holders.map(|((Holder(id), item), count)| {
        let what = if *id < 0 { "mail" } else { "entity" };
        format!("`{item}`: {what} {} has {} than the ledger says", id.abs(), amiss(*count))
    });
    audit.problems = kinds.chain(holders).collect();
    audit.discrepancies = audit.problems.len();
    audit.problems.truncate(MAX_DESCRIBED);
    Ok(audit)
}
