//! Events as CSV.

use std::collections::BTreeMap;

use chrono::{DateTime, SecondsFormat};
use serde::{Deserialize, Serialize};

use crate::{Archive, Event, Filter, Kind};

const HEADER: [&str; 11] =
    ["time", "event", "x", "y", "z", "session", "player", "map", "version", "value", "detail"];

/// Events of several kinds, each with its kind's place in the list.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Exported {
    pub(crate) kinds: Vec<Kind>,
    pub(crate) events: Vec<(u32, Event)>,
    /// Older ones were left out.
    pub(crate) is_partial: bool,
}

impl Exported {
    /// Says when the oldest that is left was, if any had to go.
    fn keep_newest(&mut self, most: usize) -> Option<i64> {
        (self.events.len() > most).then_some(())?;
        let oldest = self
            .events
            .select_nth_unstable_by_key(most - 1, |it| std::cmp::Reverse(it.1.time_ms))
            .1
            .1
            .time_ms;
        self.events.truncate(most);
        self.is_partial = true;
        Some(oldest)
    }

    pub fn merge(mut self, other: Exported) -> Exported {
        let first = self.kinds.len() as u32;
        self.kinds.extend(other.kinds);
        self.events.extend(other.events.into_iter().map(|(kind, event)| (kind + first, event)));
        Exported { is_partial: self.is_partial || other.is_partial, ..self }
    }
}

impl Archive {
    /// The newest that match, of the events that are `wanted`.
    pub fn newest(&self, filter: &Filter, wanted: impl Fn(&str) -> bool, most: usize) -> Exported {
        let (mut all, mut numbers, mut from_ms) = (Exported::default(), BTreeMap::new(), i64::MIN);
        self.visit(filter, |group| {
            if group.span_ms[1] < from_ms || !wanted(&group.kind.event) {
                return Ok(());
            }
            let kind = *numbers.entry(group.kind.clone()).or_insert_with(|| {
                all.kinds.push(group.kind.clone());
                all.kinds.len() as u32 - 1
            });
            group.each_event(filter, |event| {
                all.events.extend((event.time_ms >= from_ms).then_some((kind, event)));
                if all.events.len() >= most + most / 4 {
                    from_ms = all.keep_newest(most).unwrap_or(from_ms);
                }
            })
        });
        all.keep_newest(most);
        all
    }
}

/// A spreadsheet would run text that starts like a formula.
fn as_text(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{text}") } else { text.into() }
}

/// Oldest first.
pub fn to_csv(Exported { kinds, mut events, .. }: Exported) -> Vec<u8> {
    events.sort_by_key(|it| it.1.time_ms);
    let (number, name) = (
        |it: Option<f64>| it.map(|it| it.to_string()).unwrap_or_default(),
        // With a letter in front, no spreadsheet rounds it.
        |letter: char, it: Option<i64>| {
            it.map(|it| format!("{letter}{it:016x}")).unwrap_or_default()
        },
    );
    let rows = events.into_iter().map(|(kind, it)| {
        let (kind, time) = (
            &kinds[kind as usize],
            DateTime::from_timestamp_millis(it.time_ms).unwrap_or_default(),
        );
        [
            time.to_rfc3339_opts(SecondsFormat::Millis, true),
            as_text(&kind.event),
            it.x.to_string(),
            number(it.y),
            it.z.to_string(),
            name('s', it.session),
            name('p', it.player),
            as_text(&kind.map),
            as_text(&kind.version),
            number(it.value),
            as_text(it.detail.as_deref().unwrap_or_default()),
        ]
    });
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in [HEADER.map(String::from)].into_iter().chain(rows) {
        writer.write_record(row).expect("a vector takes rows of one length");
    }
    writer.into_inner().unwrap_or_default()
}
