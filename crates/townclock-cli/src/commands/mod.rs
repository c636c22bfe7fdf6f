//! The subcommands, a file each.

mod whereabouts;

use crate::failure::Outcome;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say where everyone is at a moment, or all about one NPC or entity
    Where(whereabouts::Args),
}

impl Command {
    pub fn run(self, out: &mut Output) -> Outcome {
        match self {
            Self::Where(args) => whereabouts::run(&args, out),
        }
    }
}
