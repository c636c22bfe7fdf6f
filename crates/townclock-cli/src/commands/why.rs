//! `townclock why`.

use townclock::tools::protocol::Query;

use crate::failure::Outcome;
use crate::output::Output;
use crate::style::plain;
use crate::town::{TownArgs, ask};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    town: TownArgs,
    /// An NPC's id
    npc: String,
    /// A time on day 1 (09:40), or a day and a time ("3 09:40", "winter 12 09:40")
    #[arg(long, value_name = "MOMENT")]
    at: String,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    let town = args.town.start_at(&args.at, out)?;
    if out.is_json() {
        return out.json(&ask(&town, &Query::Why { npc: &args.npc, time: None })?);
    }
    town.why(&args.npc)?.to_string().lines().try_for_each(|line| out.line(plain(line)))
}
