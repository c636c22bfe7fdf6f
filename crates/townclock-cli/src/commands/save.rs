//! `townclock save`.

use std::fs;
use std::path::PathBuf;

use crate::failure::{Failure, Outcome};
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a save as JSON; it needs no town
    Show {
        /// The save
        file: PathBuf,
    },
}

pub fn run(Command::Show { file }: &Command, out: &mut Output) -> Outcome {
    let unreadable = |error| Failure::unreadable(file, &error);
    // A device or a pipe could be read for ever.
    if !fs::metadata(file).map_err(unreadable)?.is_file() {
        return Err(Failure::WrongCall(format!("{} is not a file", file.display())));
    }
    let shown = townclock::tools::show_save(&fs::read(file).map_err(unreadable)?);
    out.json_text(&shown.map_err(|error| Failure::Failed(format!("{}: {error}", file.display())))?)
}
