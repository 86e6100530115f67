//! How commands show their progress and their results.

use std::{
    error::Error,
    io::{self, Write},
};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::Value;

pub type Outcome = Result<(), Box<dyn Error>>;

#[derive(clap::Args)]
pub struct Output {
    /// Print one JSON object, and nothing else on standard output
    #[arg(long)]
    json: bool,
}

impl Output {
    pub fn is_json(&self) -> bool {
        self.json
    }

    /// Prints a result as JSON, or else some text in its place.
    pub fn print_or(&self, result: &impl Serialize, text: &str) -> Outcome {
        if self.json { self.print(result) } else { write_out(text) }
    }

    /// Prints a result: as JSON, or as a table with the same keys.
    pub fn print(&self, result: &impl Serialize) -> Outcome {
        let text = match serde_json::to_value(result)? {
            Value::Object(fields) if !self.json => {
                let shown = fields
                    .iter()
                    .map(|(key, value)| (key, readable(value)))
                    .filter(|(_, text)| !text.is_empty());
                shown.map(|(key, text)| format!("{key:<23} {text}\n")).collect()
            }
            value => format!("{value}\n"),
        };
        write_out(&text)
    }
}

fn write_out(text: &str) -> Outcome {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn readable(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(values) => {
            let separator = if values.iter().any(Value::is_string) {
                format!("\n{:24}", "")
            } else {
                ", ".into()
            };
            values.iter().map(readable).collect::<Vec<_>>().join(&separator)
        }
        Value::Number(number) => match number.as_f64().filter(|_| number.is_f64()) {
            Some(real) => {
                let decimals = if real.abs() >= 100.0 { 2 } else { 4 };
                format!("{real:.decimals$}").trim_end_matches('0').trim_end_matches('.').into()
            }
            None => number.to_string(),
        },
        other => other.to_string(),
    }
}

/// A bar on standard error, which shows only on a terminal and goes when dropped.
pub fn progress_bar(label: &'static str, length: u64) -> ProgressBar {
    progress(label, length, "{msg} {wide_bar} {pos}/{len}")
}

/// The same for work of unknown length.
pub fn progress_count(label: &'static str) -> ProgressBar {
    progress(label, 0, "{spinner} {human_pos} {msg}")
}

fn progress(label: &'static str, length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is sound");
    ProgressBar::new(length)
        .with_style(style)
        .with_message(label)
        .with_finish(indicatif::ProgressFinish::AndClear)
}
