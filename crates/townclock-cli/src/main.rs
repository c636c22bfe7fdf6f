//! The `townclock` command.

mod commands;
mod failure;
mod issues;
mod lsp;
mod output;
mod rows;
mod script;
mod shell;
mod spinner;
mod starter;
mod style;
mod table;
mod town;
mod viewer;
mod watch;
mod words;

use std::process::ExitCode;

use clap::Parser;

use commands::Command;
use output::Output;

/// Says where a town's NPCs are at any instant, and why.
#[derive(Parser)]
#[command(name = "townclock", version)]
struct Call {
    #[command(subcommand)]
    command: Command,
    /// Answer in JSON, failures too
    #[arg(long, global = true)]
    json: bool,
}

fn main() -> ExitCode {
    match Call::try_parse() {
        Ok(call) => {
            let mut out = Output::new(call.json);
            let result = call.command.run(&mut out);
            out.spinner.stop();
            result.map_or_else(|failure| failure.report(&mut out), |()| ExitCode::SUCCESS)
        }
        Err(error) => failure::report_usage(&error),
    }
}
