//! The subcommands, a file each.

mod day;
mod route;
mod run;
mod save;
mod verify;
mod whereabouts;

use crate::failure::Outcome;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say where everyone is at a moment, or all about one NPC or entity
    Where(whereabouts::Args),
    /// List an NPC's steps for a day, or compare two days
    Day(day::Args),
    /// Find the shortest way between two locations
    Route(route::Args),
    /// Play a script, and answer each line with one of JSON
    Run(run::Args),
    /// Check that a script, or random play, gives the same town however it is played
    Verify(verify::Args),
    /// Look into saves
    #[command(subcommand)]
    Save(save::Command),
}

impl Command {
    pub fn run(self, out: &mut Output) -> Outcome {
        match self {
            Self::Where(args) => whereabouts::run(&args, out),
            Self::Day(args) => day::run(&args, out),
            Self::Route(args) => route::run(&args, out),
            Self::Run(args) => run::run(&args, out),
            Self::Verify(args) => verify::run(&args, out),
            Self::Save(command) => save::run(&command, out),
        }
    }
}
