//! `townclock lsp`.

use std::path::PathBuf;

use crate::failure::Outcome;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// The town that --mod is for, or a town file that is not called town.json; other towns are found by themselves
    #[arg(value_name = "TOWN")]
    town: Option<PathBuf>,
    /// Always check the town with the mod in this folder; may be repeated
    #[arg(long = "mod", value_name = "FOLDER")]
    mods: Vec<PathBuf>,
    /// Some editors pass this. There is no other way to talk to it
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    out.spinner.stop();
    crate::lsp::serve(crate::lsp::Settings { town: args.town, mods: args.mods })
}
