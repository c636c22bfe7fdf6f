//! `townclock show`.

use townclock::tools;

use crate::failure::Outcome;
use crate::issues;
use crate::output::Output;
use crate::style::{WARNING, plain};
use crate::town::TownFiles;
use crate::words::count;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    town: TownFiles,
    /// What to show, as a patch would name it: npcs/ada, worlds/green/places, facts
    target: String,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    let content = args.town.read_in_part()?;
    if let errors @ 1.. = issues::errors(content.warnings()) {
        let (errors, check) = (count(errors, "error"), args.town.call("check", &[]));
        out.note(format_args!("{WARNING}note{WARNING:#}: the town has {errors}; see them with: {check}"));
    }
    let shown = tools::show(&content, &args.target)?;
    if out.is_json() {
        return out.json_text(&shown.json);
    }
    shown.text.lines().try_for_each(|line| out.line(plain(line)))
}
