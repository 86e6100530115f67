//! `throng status`

use std::fmt::Write;

use serde_json::Value as Json;
use throng_content::Printable;

use crate::output::{Outcome, Output};

/// Show a running world's nodes, sectors, load and handoffs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng status http://127.0.0.1:7777")]
pub struct Status {
    /// The address that any of its nodes printed
    #[arg(default_value = "http://127.0.0.1:7777")]
    url: String,
    #[command(flatten)]
    output: Output,
}

impl Status {
    pub fn run(self) -> Outcome {
        let failed = |cause: String| {
            format!(
                "cannot read the status at {}: {cause}\nhelp: give the address that `throng run` printed",
                self.url
            )
        };
        let text = throng_client::internal::fetch(&self.url, "/status")?
            .map_err(|closed| failed(closed.detail))?;
        let status: Json =
            serde_json::from_slice(&text).map_err(|_| failed("that is no Throng server".into()))?;
        self.output.print_or(&status, &describe(&status)?)
    }
}

fn describe(status: &Json) -> Result<String, std::fmt::Error> {
    let list = |name: &str| status[name].as_array().into_iter().flatten();
    let text = |value: &Json| Printable(value.as_str().unwrap_or_default()).to_string();
    let letter = |sim: &Json| {
        list("sims")
            .position(|it| it["id"] == *sim)
            .map_or('.', |at| char::from(b'A' + (at % 26) as u8))
    };
    let mut out = format!("{:<6}{:<24}{:>8}\n", "node", "address", "clients");
    for node in list("nodes") {
        let note = if node["is_draining"] == true { "  draining" } else { "" };
        writeln!(
            out,
            "{:<6}{:<24}{:>8}{note}",
            node["id"].to_string(),
            text(&node["name"]),
            node["clients"].to_string()
        )?;
    }
    let columns = ["node", "sectors", "players", "entities", "ghosts", "handoffs"];
    writeln!(out, "\nsim{}{:>7}", columns.map(|name| format!("{name:>10}")).concat(), "load")?;
    for sim in list("sims") {
        let cells = columns.map(|name| format!("{:>10}", sim[name].to_string())).concat();
        let note = match (sim["is_steward"] == true, sim["lobby"].is_string()) {
            (true, _) => "  steward".into(),
            (_, true) => format!("  an instance of {}", text(&sim["lobby"])),
            _ => String::new(),
        };
        let percent = 100.0 * sim["busy"].as_f64().unwrap_or_default();
        writeln!(out, "{:<3}{cells}{percent:>6.1}%{note}", letter(&sim["id"]))?;
    }
    out.push_str("\nsectors by sim, with x to the right and z down\n");
    for row in list("map") {
        let row = row.as_array().into_iter().flatten().map(|sim| letter(sim).to_string());
        writeln!(out, "{}", row.collect::<Vec<_>>().join(" "))?;
    }
    Ok(out)
}
