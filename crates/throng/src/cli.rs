//! The command line: parses it, runs the command, and turns the outcome into an exit status.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use throng_server::Native;

use crate::commands::{
    accounts, backup, bench, bots, budget, check, completions, edits, heatmap, inspect, items, new,
    pack, path, quest, replay, run, simulate, status, telemetry, test, tile, types,
};

/// A server for huge, seamless, real-time multiplayer worlds.
#[derive(Parser)]
#[command(
    name = "throng",
    version,
    after_help = "Example:\n  throng new my-game && throng run my-game"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    New(new::New),
    Run(run::Run),
    Status(status::Status),
    Check(check::Check),
    Test(test::Test),
    Types(types::Types),
    Tile(tile::Tile),
    Budget(budget::Budget),
    Pack(pack::Pack),
    Quest(quest::Quest),
    Path(path::Path),
    Accounts(accounts::Accounts),
    Items(items::Items),
    Backup(backup::Backup),
    Restore(backup::Restore),
    Edits(edits::Edits),
    Telemetry(telemetry::Telemetry),
    Heatmap(heatmap::Heatmap),
    Replay(replay::ReplayCommand),
    Bots(bots::Bots),
    Bench(bench::Bench),
    Simulate(simulate::Simulate),
    Inspect(inspect::Inspect),
    Completions(completions::Completions),
}

pub fn run(native: Option<Native>) -> ExitCode {
    let command = Cli::parse().command;
    // Every bot and every WebSocket takes a descriptor. If this fails, they say so when they do.
    let _ = rlimit::increase_nofile_limit(1 << 20);
    let outcome = match command {
        Command::New(command) => command.run(),
        Command::Run(command) => command.run(native),
        Command::Status(command) => command.run(),
        Command::Check(command) => command.run(native),
        Command::Test(command) => command.run(native),
        Command::Types(command) => command.run(native),
        Command::Accounts(command) => command.run(native),
        Command::Tile(command) => command.run(),
        Command::Budget(command) => command.run(native),
        Command::Pack(command) => command.run(native),
        Command::Quest(command) => command.run(),
        Command::Path(command) => command.run(),
        Command::Items(command) => command.run(),
        Command::Backup(command) => command.run(),
        Command::Restore(command) => command.run(),
        Command::Edits(command) => command.run(),
        Command::Telemetry(command) => command.run(),
        Command::Heatmap(command) => command.run(native),
        Command::Replay(command) => command.run(native),
        Command::Bots(command) => command.run(),
        Command::Bench(command) => command.run(native),
        Command::Simulate(command) => command.run(native),
        Command::Inspect(command) => command.run(),
        Command::Completions(command) => command.run(Cli::command()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
