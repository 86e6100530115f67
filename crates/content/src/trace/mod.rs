//! Movement traces: where recorded people were, and when.

mod number;
mod rows;
mod table;

use std::path::Path;

use rows::Row;
use table::Table;
use throng_space::Pose;

use crate::{Problem, file, problem::line_of};

const MAX_FILE_MIB: u64 = 256;
/// Below this speed, the direction of travel is mostly the tracker's noise.
const STANDING_M_PER_S: f64 = 0.05;
/// A tick's time is a sum of fractions, and may miss the end of a span by a rounding error.
const TOLERANCE_S: f64 = 1e-9;

/// Times count from the trace's first.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    rows: usize,
    tracks: Vec<Track>,
}

/// One id's poses: at least one, in order of time.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    times_s: Vec<f64>,
    poses: Vec<Pose>,
}

impl Trace {
    pub fn read(path: &Path) -> Result<Trace, Problem> {
        let text = file::read_text(path, MAX_FILE_MIB)?;
        let table = Table::find(path, &text)?;
        let rows_by_id = rows::read(&table)?;
        let rows = rows_by_id.iter().map(Vec::len).sum();
        let start_s = rows_by_id.iter().flatten().map(|row| row.t_s).fold(f64::INFINITY, f64::min);
        let mut tracks = Vec::with_capacity(rows_by_id.len());
        for mut rows in rows_by_id {
            put_in_order(&table, &mut rows)?;
            tracks.push(Track::new(&rows, start_s));
        }
        tracks.sort_by(|a, b| a.span_s().0.total_cmp(&b.span_s().0));
        Ok(Trace { rows, tracks })
    }

    /// The rows of data in the file, exact repeats included.
    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn seconds(&self) -> f64 {
        self.tracks.iter().map(|track| track.span_s().1).fold(0.0, f64::max)
    }

    /// In order of their first times, then of appearance in the file.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The least and the greatest x, y and z.
    pub fn bounds(&self) -> ([f64; 3], [f64; 3]) {
        let (mut min, mut max) = ([f64::INFINITY; 3], [f64::NEG_INFINITY; 3]);
        for pose in self.tracks.iter().flat_map(|track| &track.poses) {
            for (axis, value) in <[f64; 3]>::from(pose.position).into_iter().enumerate() {
                min[axis] = min[axis].min(value);
                max[axis] = max[axis].max(value);
            }
        }
        (min, max)
    }
}

impl Track {
    fn new(rows: &[Row], start_s: f64) -> Track {
        let mut heading = (0..rows.len()).find_map(|at| travel_yaw(rows, at)).unwrap_or(0.0);
        let poses = rows.iter().enumerate().map(|(at, row)| {
            heading = row.yaw.or_else(|| travel_yaw(rows, at)).unwrap_or(heading);
            Pose::new(row.position, heading)
        });
        Track {
            times_s: rows.iter().map(|row| row.t_s - start_s).collect(),
            poses: poses.collect(),
        }
    }

    /// The first time and the last.
    pub fn span_s(&self) -> (f64, f64) {
        (self.times_s[0], self.times_s[self.times_s.len() - 1])
    }

    /// `None` outside the span.
    pub fn at(&self, t_s: f64) -> Option<Pose> {
        let (first_s, last_s) = self.span_s();
        if !(first_s - TOLERANCE_S..=last_s + TOLERANCE_S).contains(&t_s) {
            return None;
        }
        let t_s = t_s.max(first_s);
        let before = self.times_s.partition_point(|time_s| *time_s <= t_s) - 1;
        let (from_s, from) = (self.times_s[before], self.poses[before]);
        Some(match self.times_s.get(before + 1) {
            Some(to_s) => from.towards(self.poses[before + 1], (t_s - from_s) / (to_s - from_s)),
            None => from,
        })
    }
}

/// Sorts one id's rows by time and drops exact repeats.
fn put_in_order(table: &Table, rows: &mut Vec<Row>) -> Result<(), Problem> {
    rows.sort_by(|a, b| a.t_s.total_cmp(&b.t_s));
    rows.dedup_by(|a, b| (a.t_s, a.position, a.yaw) == (b.t_s, b.position, b.yaw));
    let Some([first, second]) = rows.array_windows().find(|[a, b]| a.t_s == b.t_s) else {
        return Ok(());
    };
    let [first_line, line] = [first, second].map(|row| line_of(table.text, row.offset));
    let cause =
        format!("lines {first_line} and {line} have the same `id` and `t` but other values");
    Err(table
        .problem(second.offset, cause)
        .with_help("remove one of them, or write `t` with more decimal places"))
}

/// The direction from the row before to the row after; `None` when standing.
fn travel_yaw(rows: &[Row], at: usize) -> Option<f64> {
    let (before, after) = (&rows[at.saturating_sub(1)], &rows[(at + 1).min(rows.len() - 1)]);
    let step = after.position - before.position;
    (step.level_length() > STANDING_M_PER_S * (after.t_s - before.t_s))
        .then(|| step.x.atan2(step.z))
}
