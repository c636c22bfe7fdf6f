//! `townclock why`.

use townclock::tools::protocol::Query;

use crate::failure::Outcome;
use crate::output::Output;
use crate::style::plain;
use crate::town::{MomentArgs, TownArgs, ask};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    town: TownArgs,
    /// An NPC's id
    npc: String,
    #[command(flatten)]
    moment: MomentArgs,
    /// List every schedule that lost, however many she has
    #[arg(long)]
    all: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    let town = args.town.start_at(&args.moment, &[&args.npc], out)?;
    if out.is_json() {
        return out.json(&ask(&town, &Query::Why { npc: &args.npc, time: None })?);
    }
    let why = town.why(&args.npc)?;
    let text = match why.is_long() && !args.all {
        true => format!("{}\nAdd --all to list all {} contenders.", why.brief(), why.contenders.len()),
        false => why.to_string(),
    };
    text.lines().try_for_each(|line| out.line(plain(line)))
}
