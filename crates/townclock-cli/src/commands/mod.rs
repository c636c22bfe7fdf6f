//! The subcommands, a file each.

mod attach;
mod check;
mod completions;
mod day;
mod find;
mod init;
mod lsp;
mod route;
mod run;
mod save;
mod schema;
mod show;
mod verify;
mod view;
mod whereabouts;
mod why;

use crate::failure::Outcome;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Prove that every routine works, on every day and whatever the facts
    Check(check::Args),
    /// See the whole town at any moment, in a browser
    View(view::Args),
    /// Say where everyone is at a moment, or all about one NPC or entity
    Where(whereabouts::Args),
    /// List an NPC's steps for a day, or compare two days
    Day(day::Args),
    /// Explain what an NPC is doing at a moment: which schedule won, and why the others lost
    Why(why::Args),
    /// Search the days to come for visitors, visits, meetings and staff
    Find(find::Args),
    /// Find the shortest way between two locations
    Route(route::Args),
    /// Print an NPC, a world or any part of the town as it stands after templates and mods
    Show(show::Args),
    /// Play a script, and answer each line with one of JSON
    Run(run::Args),
    /// Check that a script, or random play, gives the same town however it is played
    Verify(verify::Args),
    /// Look into saves
    #[command(subcommand)]
    Save(save::Command),
    /// Write a starter town, a mod, or a town for your maps, overwriting nothing
    Init(init::Args),
    /// Serve a text editor: diagnostics as you type, completion, hover and rename
    Lsp(lsp::Args),
    /// Print the JSON Schema of town files, for completion in editors
    Schema,
    /// Print a script that makes a shell complete commands and options
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, out: &mut Output) -> Outcome {
        match self {
            Self::Check(args) => check::run(&args, out),
            Self::View(args) => view::run(&args, out),
            Self::Where(args) => whereabouts::run(&args, out),
            Self::Day(args) => day::run(&args, out),
            Self::Why(args) => why::run(&args, out),
            Self::Find(args) => find::run(&args, out),
            Self::Route(args) => route::run(&args, out),
            Self::Show(args) => show::run(&args, out),
            Self::Run(args) => run::run(&args, out),
            Self::Verify(args) => verify::run(&args, out),
            Self::Init(args) => init::run(&args, out),
            Self::Lsp(args) => lsp::run(args, out),
            Self::Schema => schema::run(out),
            Self::Completions(args) => completions::run(&args, out),
            Self::Save(command) => save::run(&command, out),
        }
    }
}
