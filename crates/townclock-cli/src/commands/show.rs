//! `townclock show`.

use townclock::tools;

use crate::failure::Outcome;
use crate::output::Output;
use crate::style::plain;
use crate::town::TownFiles;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    town: TownFiles,
    /// What to show, as a patch would name it: npcs/ada, worlds/green/places, facts
    target: String,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    let shown = tools::show(&*args.town.read()?, &args.target)?;
    if out.is_json() {
        return out.json_text(&shown.json);
    }
    shown.text.lines().try_for_each(|line| out.line(plain(line)))
}
