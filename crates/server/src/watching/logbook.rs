//! The newest lines of this process's log, for the Studio.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};

use serde_json::{Value as Json, json};

use crate::{bus::office::locked, now_ms};

const KEPT_LINES: usize = 2000;
const MAX_LINE_BYTES: usize = 4000;

/// With its serial number, from 1, and its time.
type Line = (u64, i64, tracing::Level, Arc<str>);

static LINES: Mutex<VecDeque<Line>> = Mutex::new(VecDeque::new());

pub fn keep_log_line(level: tracing::Level, mut text: String) {
    text.truncate(text.floor_char_boundary(MAX_LINE_BYTES));
    let mut lines = locked(&LINES);
    let serial = lines.back().map_or(1, |last| last.0 + 1);
    if lines.len() == KEPT_LINES {
        lines.pop_front();
    }
    lines.push_back((serial, now_ms(), level, text.into()));
}

pub fn lines_after(known: u64) -> Vec<Json> {
    let line = |(serial, time_ms, level, text): Line| {
        let level = level.as_str().to_lowercase();
        json!({ "serial": serial, "time_ms": time_ms, "level": level, "text": *text })
    };
    // A sim that logs waits for this lock, so the text is copied outside it.
    let lines: Vec<_> = locked(&LINES).iter().filter(|it| it.0 > known).cloned().collect();
    lines.into_iter().map(line).collect()
}
