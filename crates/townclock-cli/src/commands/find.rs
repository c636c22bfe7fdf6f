//! `townclock find`.

use townclock::tools::end_of_search;
use townclock::tools::protocol::Query;
use townclock::{Moment, Search};

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::table::Table;
use crate::town::{TownArgs, ask, is_bare_time, moment};
use crate::words::duration;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("question").required(true))]
pub struct Args {
    #[command(flatten)]
    town: TownArgs,
    /// The NPC whose next visit or meeting to find
    #[arg(conflicts_with = "staffed")]
    npc: Option<String>,
    /// Who is in this world or place; with an NPC, when she is next there
    #[arg(long = "in", value_name = "WORLD|PLACE", group = "question")]
    at: Option<String>,
    /// When the NPC is next at one place with this other
    #[arg(long, value_name = "NPC", group = "question", requires = "npc")]
    meets: Option<String>,
    /// Count any time that the two are this near as a meeting, in cells or units, walking or standing
    #[arg(long, value_name = "NUMBER", requires = "meets", conflicts_with_all = ["at", "staffed"], allow_negative_numbers = true)]
    distance: Option<f64>,
    /// When anybody is at work in this world or at this place
    #[arg(long, value_name = "WORLD|PLACE", group = "question")]
    staffed: Option<String>,
    /// Count as staff only those with this activity
    #[arg(long, conflicts_with_all = ["at", "meets"])]
    activity: Option<String>,
    /// Where the search begins; the start of day 1 if left out
    #[arg(long, value_name = "MOMENT")]
    from: Option<String>,
    /// Where it ends; a bare time is the next such after --from; if left out, a year on for the next visit or meeting, and else at the end of that day
    #[arg(long, value_name = "MOMENT")]
    to: Option<String>,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    let search = match (&args.npc, &args.at, &args.meets, &args.staffed) {
        (Some(npc), Some(at), ..) => Search::next_visit(npc, at),
        (Some(npc), _, Some(other), _) => match args.distance {
            Some(distance) => Search::next_meeting_within(npc, other, distance),
            None => Search::next_meeting(npc, other),
        },
        (_, Some(at), ..) => Search::visitors(at),
        (.., at) => Search::staffed(at.as_deref().unwrap_or_default(), args.activity.as_deref()),
    };
    let mut town = args
        .town
        .start_for(&Vec::from_iter([&args.npc, &args.meets].into_iter().flat_map(Option::as_deref)), out)?;
    let calendar = town.calendar().clone();
    let read = |name, text: &Option<String>| {
        text.as_ref().map(|text| moment(&calendar, text).map_err(Failure::of_argument(name))).transpose()
    };
    let from = read("--from", &args.from)?.unwrap_or(Moment::START);
    let to = match read("--to", &args.to)? {
        Some(time) if args.to.as_deref().is_some_and(is_bare_time) => next_after(from, time),
        to => to.unwrap_or(end_of_search(search, &calendar, from)),
    };
    town.jump(from)?;
    if out.is_json() {
        let [npc, at, meets, staffed, activity] =
            [&args.npc, &args.at, &args.meets, &args.staffed, &args.activity].map(Option::as_deref);
        return out.json(&ask(
            &town,
            &Query::Find {
                npc,
                at,
                meets,
                distance: args.distance,
                staffed,
                activity,
                from: Some(from),
                to: Some(to),
            },
        )?);
    }
    let found = town.find(search, from..to)?;
    if found.is_empty() {
        return out.line(format_args!(
            "Nothing found from {} to {}.",
            calendar.format_moment(from),
            calendar.format_moment(to)
        ));
    }
    let mut table = Table::new(&["From", "To", "For", "Date", "Where", "Who"]);
    for spell in found {
        let [from, to] = [spell.from, spell.to]
            .map(|moment| calendar.format_moment(moment.plus_millis(-(moment.millis() % 1_000))));
        let (lasts, date) =
            (duration(spell.to.millis() - spell.from.millis()), calendar.date(spell.from.day()));
        table.row([from, to, lasts, date.to_string(), spell.at, spell.npcs.join(", ")]);
    }
    out.line(table)
}

/// The first moment after `from` at which the clock shows what it does at `time`.
fn next_after(from: Moment, time: Moment) -> Moment {
    let day = Moment::start_of_day(2).millis() - Moment::START.millis();
    from.plus_millis((time.millis() - from.millis() - 1).rem_euclid(day) + 1)
}
