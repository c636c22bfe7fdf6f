//! `townclock where`.

use serde_json::json;
use townclock::tools::Unsound;
use townclock::tools::protocol::Query;
use townclock::{State, Status, Town};

use crate::failure::Outcome;
use crate::output::Output;
use crate::style::{STRONG, plain};
use crate::table::Table;
use crate::town::{MomentArgs, TownArgs, ask};
use crate::words;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    town: TownArgs,
    /// An NPC's or entity's id; every NPC if left out
    npc: Option<String>,
    #[command(flatten)]
    moment: MomentArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    let town = args.town.start_at(&args.moment, args.npc.as_deref().as_slice(), out)?;
    let time = town.calendar().format_moment(town.now());
    match (&args.npc, out.is_json()) {
        (Some(id), true) => {
            let mut answer = ask(&town, &Query::Where { id })?;
            answer["time"] = time.into();
            out.json(&answer)
        }
        (None, true) => {
            let npcs = sound_npcs(&town)
                .map(|id| Query::Where { id }.fields(&town))
                .collect::<Result<Vec<_>, _>>()?;
            out.json(&json!({"ok": true, "time": time, "npcs": npcs}))
        }
        (Some(id), false) => show_one(&town, id, out),
        (None, false) => show_everyone(&town, out),
    }
}

fn sound_npcs(town: &Town) -> impl Iterator<Item = &str> {
    let unsound = Unsound::of(town.content());
    town.npcs().filter(move |id| !unsound.has(id))
}

fn show_everyone(town: &Town, out: &mut Output) -> Outcome {
    let mut table = Table::new(&["NPC", "State", "Activity", "Place", "Position", "Source"]);
    for id in sound_npcs(town) {
        let status = town.status(id)?;
        let (place, position) = (words::destination(status.place, status.leader), position(&status));
        let (activity, source) =
            (status.activity.unwrap_or_default(), status.source.map_or("", |it| it.name()));
        table.row([id, status.state.name(), activity, &place, &position, source]);
    }
    out.line(format_args!("{}\n\n{table}", heading(town.content().name(), town)))
}

fn show_one(town: &Town, id: &str, out: &mut Output) -> Outcome {
    let status = town.status(id)?;
    let text = |text: Option<&str>| text.unwrap_or_default().to_owned();
    let spot = status.spot.map(|spot| format!(", spot {spot}")).unwrap_or_default();
    let fields = town.fields(id)?.map(|(name, value)| format!("{name} = {value}"));
    let details = [
        ("state", status.state.name().into()),
        ("position", position(&status)),
        ("in inventory", text(status.in_inventory_of)),
        (
            if matches!(status.state, State::Walking | State::Waiting) { "going to" } else { "place" },
            text(status.place) + &spot,
        ),
        ("follows", text(status.leader)),
        ("by portal", text(status.portal)),
        ("activity", text(status.activity)),
        ("source", text(status.source.map(|source| source.name()))),
        ("schedule", text(status.schedule)),
        ("block", text(status.block)),
        ("tag", text(status.tag)),
        ("tags", status.tags.join(", ")),
        ("behavior", text(status.behavior)),
        ("interaction", text(status.interaction)),
        ("dialogue", text(status.dialogue)),
        ("animation", text(status.animation)),
        ("facing", text(status.facing.map(|facing| facing.name()))),
        ("visible", text((!status.visible).then_some("no"))),
        ("carries", town.inventory(id)?.collect::<Vec<_>>().join(", ")),
        ("fields", fields.collect::<Vec<_>>().join(", ")),
    ];
    out.line(format_args!("{}\n", heading(status.name, town)))?;
    let mut given = details.iter().filter(|(_, value)| !value.is_empty());
    given.try_for_each(|(label, value)| out.line(format_args!("{label:<13}{}", plain(value))))
}

fn heading(subject: &str, town: &Town) -> String {
    let subject = if subject.is_empty() { "The town" } else { subject };
    format!("{STRONG}{}{STRONG:#} at {}", plain(subject), plain(&words::now(town)))
}

fn position(status: &Status) -> String {
    status.exact.map(words::location).unwrap_or_default()
}
