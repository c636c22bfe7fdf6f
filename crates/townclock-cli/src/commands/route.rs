//! `townclock route`.

use serde_json::{Value, json};

use crate::failure::Outcome;
use crate::output::Output;
use crate::style::{STRONG, plain};
use crate::table::Table;
use crate::town::{TownArgs, ask};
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
    /// Take doors as they stand at this moment, not at the start of day 1
    #[arg(long, value_name = "MOMENT")]
    at: Option<String>,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    let mut town = match &args.at {
        Some(at) => args.town.start_at(at, out)?,
        None => args.town.start(out)?,
    };
    let route = ask(&mut town, &json!({"op": "route", "from": args.from, "to": args.to, "npc": args.npc}))?;
    if out.is_json() {
        return out.json(&route);
    }
    let [from, to] = [&args.from, &args.to].map(|end| format!("{STRONG}{}{STRONG:#}", plain(end)));
    let walker = plain(args.npc.as_deref().unwrap_or("a walker with no tags"));
    let [Some(length), Some(cost), Some(minutes)] =
        ["length", "cost", "minutes"].map(|key| route[key].as_f64())
    else {
        return out.line(format_args!(
            "No way leads from {from} to {to} for {walker} at {}",
            plain(&words::now(&town))
        ));
    };
    let mut table = Table::new(&["World", "Corners"]);
    for leg in list(&route["legs"]) {
        let corners: Vec<String> = list(&leg["points"]).iter().map(corner).collect();
        let mut rows = corners.chunks(CORNERS_A_ROW).map(|corners| corners.join(" > "));
        table.row([leg["world"].as_str().unwrap_or_default(), &rows.next().unwrap_or_default()]);
        rows.for_each(|row| table.row(["", &format!("> {row}")]));
    }
    let (length, cost) = (words::number(length), words::number(cost));
    let time = words::duration((minutes * MINUTE as f64).round() as i64);
    let pace = if args.npc.is_some() { format!("for {walker}") } else { "at the town's speed".into() };
    out.line(format_args!("{from} to {to}: length {length}, cost {cost}, {time} {pace}\n\n{table}"))
}

fn list(json: &Value) -> &[Value] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn corner(point: &Value) -> String {
    words::point(list(point).iter().filter_map(Value::as_f64))
}
