//! `throng path`

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use serde_json::json;
use throng_ai::paths::{GridMap, GridSearch, Scenario, length_of};
use throng_content::{Problem, read_text};

use crate::output::{Outcome, Output, progress_bar};

const MAX_FILE_MIB: u64 = 64;

/// A Moving AI benchmark.
#[derive(clap::Args)]
pub struct Grid {
    /// The map, in the format of the Moving AI benchmarks
    map: PathBuf,
    /// Its problems
    #[arg(long, value_name = "FILE")]
    scenarios: PathBuf,
}

impl Grid {
    pub fn read(&self) -> Result<(GridMap, Scenario), Problem> {
        let map = GridMap::parse(&read_text(&self.map, MAX_FILE_MIB)?)
            .map_err(|it| Problem::new(&self.map, it.to_string()))?;
        let scenario = Scenario::parse(&read_text(&self.scenarios, MAX_FILE_MIB)?);
        let checked = scenario.and_then(|scenario| scenario.check(&map).map(|()| scenario));
        Ok((map, checked.map_err(|it| Problem::new(&self.scenarios, it.to_string()))?))
    }
}

/// Solve a Moving AI benchmark with the search that NPCs use
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng path den520d.map --scenarios den520d.map.scen")]
pub struct Path {
    #[command(flatten)]
    grid: Grid,
    /// Find the shortest paths, by a slower search
    #[arg(long)]
    exact: bool,
    /// Print every path's cells too
    #[arg(long)]
    paths: bool,
    #[command(flatten)]
    output: Output,
}

impl Path {
    pub fn run(self) -> Outcome {
        let (map, Scenario { problems }) = self.grid.read()?;
        let began = Instant::now();
        let mut search = GridSearch::prepare(&map);
        let (prepared, progress) =
            (began.elapsed(), progress_bar("solving", problems.len() as u64));
        let (mut spent, mut lengths, mut paths, mut excess) =
            (Duration::ZERO, Vec::new(), Vec::new(), 0.0);
        for problem in &problems {
            let began = Instant::now();
            let path = match self.exact {
                true => search.solve_exact(problem.start, problem.goal),
                false => search.solve(problem.start, problem.goal),
            };
            spent += began.elapsed();
            let length = path.as_deref().map(length_of);
            excess += length
                .filter(|_| problem.optimal_length > 0.0)
                .map_or(0.0, |it| it / problem.optimal_length - 1.0);
            lengths.push(length);
            paths.extend(self.paths.then_some(path));
            progress.inc(1);
        }
        drop(progress);
        let solved = lengths.iter().flatten().count();
        let mut result = json!({
            "problems": problems.len(),
            "solved": solved,
            "percent_over_optimal": (1e5 * excess / solved.max(1) as f64).round() / 1e3 + 0.0,
            "mean_us": spent.as_secs_f64() * 1e6 / problems.len() as f64,
            "prepare_ms": prepared.as_secs_f64() * 1e3,
        });
        if self.output.is_json() {
            result["lengths"] = json!(lengths);
        }
        if self.paths {
            result["paths"] = match self.output.is_json() {
                true => json!(paths),
                false => paths.iter().map(|path| json!(path).to_string()).collect(),
            };
        }
        self.output.print(&result)?;
        match problems.len() - solved {
            0 => Ok(()),
            count => Err(format!("{count} of the problems have no path").into()),
        }
    }
}
