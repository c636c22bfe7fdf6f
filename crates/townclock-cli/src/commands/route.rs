//! `townclock route`.

use townclock::TimedRoute;
use townclock::tools::protocol::Query;

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::style::{STRONG, plain};
use crate::table::Table;
use crate::town::{TownArgs, ask, moment};
use crate::words::{self, MINUTE};

/// How many corners a row of the table holds.
const CORNERS_A_ROW: usize = 6;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    town: TownArgs,
    /// A location: world/place, world/x,y or, with --npc, @binding
    from: String,
    /// Another location
    to: String,
    /// Walk with this NPC's speed, bindings and rights at doors
    #[arg(long)]
    npc: Option<String>,
    /// Leave at this moment, and not at the start of day 1
    #[arg(long, value_name = "MOMENT")]
    at: Option<String>,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    let mut town = args.town.start_for(args.npc.as_deref().as_slice(), out)?;
    if let Some(at) = &args.at {
        town.jump(moment(town.calendar(), at).map_err(Failure::of_argument("--at"))?)?;
    }
    let (from, to, npc) = ((&args.from).into(), (&args.to).into(), args.npc.as_deref());
    if out.is_json() {
        return out.json(&ask(&town, &Query::Route { from, to, npc, time: None })?);
    }
    let route = town.route_at(town.now(), npc, from, to)?;
    let [from, to] = [&args.from, &args.to].map(|end| format!("{STRONG}{}{STRONG:#}", plain(end)));
    let walker = plain(args.npc.as_deref().unwrap_or("a walker with no tags"));
    let Some(TimedRoute { route, minutes, .. }) = route else {
        return out.line(format_args!(
            "No way leads from {from} to {to} for {walker} at {}",
            plain(&words::now(&town))
        ));
    };
    let mut table = Table::new(&["World", "Corners"]);
    for leg in &route.legs {
        let points = leg.points.iter().filter(|_| leg.dimensions > 0);
        let corners =
            Vec::from_iter(points.map(|point| words::point(point[..leg.dimensions.into()].iter().copied())));
        let mut rows = corners.chunks(CORNERS_A_ROW).map(|corners| corners.join(" > "));
        table.row([&leg.world[..], &rows.next().unwrap_or_default()]);
        rows.for_each(|row| table.row(["", &format!("> {row}")]));
    }
    let (length, cost) = (words::number(route.length), words::number(route.cost));
    let time = words::duration((minutes * MINUTE as f64).round() as i64);
    let pace = if args.npc.is_some() { format!("for {walker}") } else { "at the town's speed".into() };
    out.line(format_args!("{from} to {to}: length {length}, cost {cost}, {time} {pace}\n\n{table}"))
}
