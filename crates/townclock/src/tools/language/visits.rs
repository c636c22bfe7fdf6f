//! Who goes where, by their schedules: on any day, and not only on one that is played.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::Town;
use crate::content::{Block, Location, Place, Schedule, Timing};
use crate::plan::candidates;
use crate::space::UNIT;
use crate::state::{ConditionContext, Entity};
use crate::text::{Name, Span};
use crate::time::{DAY_MINUTES, Moment};

/// The most of one NPC's visits that a row names.
const MOST_VISITS: usize = 3;

/// A row for each NPC whom a block sends to a place whose label passes the test.
pub(super) fn visitors<'a>(
    town: &'a Town,
    is_there: &'a dyn Fn(&str) -> bool,
) -> impl Iterator<Item = String> + 'a {
    npcs(town).filter_map(move |npc| {
        let goes_there =
            |block: &&Block| block.locations().filter_map(|at| place(npc, at)).any(|at| is_there(&at.label));
        let mut visits = Vec::new();
        for schedule in schedules(town, npc) {
            let times = |block: &Block| match block.is_round_the_clock() {
                true => "all day".into(),
                false => format!("{}–{}", time(town, block.start), time(town, block.start + block.minutes)),
            };
            visits.extend(
                schedule
                    .blocks
                    .iter()
                    .filter(goes_there)
                    .map(|block| format!("{} (`{}`)", times(block), schedule.id)),
            );
        }
        for beat in &town.content.story {
            let mut blocks = beat
                .overrides
                .iter()
                .filter(|one| one.npc == *npc.id())
                .flat_map(|one| one.what.blocks.iter());
            visits
                .extend(blocks.any(|block| goes_there(&block)).then(|| format!("in the beat `{}`", beat.id)));
        }
        let more = visits.len().saturating_sub(MOST_VISITS);
        visits.truncate(MOST_VISITS);
        visits.extend((more > 0).then(|| format!("{more} more")));
        (!visits.is_empty()).then(|| format!("{}: {}", npc.id(), visits.join(", ")))
    })
}

/// A row for each way that somebody may take to the block that is written at `span`.
pub(super) fn walks(town: &Town, span: Span) -> impl Iterator<Item = String> {
    npcs(town).flat_map(move |npc| {
        let (all, mut seen) = (Vec::from_iter(schedules(town, npc)), BTreeSet::new());
        let mut ways = Vec::new();
        for &schedule in &all {
            for block in
                schedule.blocks.iter().filter(|block| block.span == span && block.timing != Timing::Appear)
            {
                let origins = match &block.walk_from {
                    Some(start) => vec![start],
                    None => blocks_before(block, schedule, &all)
                        .into_iter()
                        .flat_map(|before| &before.at)
                        .collect(),
                };
                for from in origins.into_iter().filter_map(|at| place(npc, at)) {
                    let ends =
                        block.at.iter().filter_map(|at| place(npc, at)).map(|to| [&from.label, &to.label]);
                    ways.extend(ends.filter(|&ends| seen.insert(ends)).map(|ends| (block, ends)));
                }
            }
        }
        ways.into_iter().map(move |(block, ends)| walk(town, npc, block, ends))
    })
}

fn walk(town: &Town, npc: &Entity, block: &Block, [from, to]: [&Name; 2]) -> String {
    let id = npc.id();
    if from == to {
        return format!("{id} is at `{to}` already");
    }
    let leaves = Moment::START.plus_minutes(block.start.into());
    let Ok(Some(found)) = town.route_at(leaves, Some(id), &**from, &**to) else {
        return format!("{id} has no way from `{from}` to `{to}` at {}", time(town, block.start));
    };
    let own_speed = town.context().own_speed(Some(npc));
    let [own, here] = [own_speed, block.speed.unwrap_or(own_speed)]
        .map(|speed| found.route.length * UNIT as f64 / speed.0 as f64);
    let minutes = ((found.minutes - own + here) * 10.0).round() / 10.0;
    format!("{id}: **{minutes} min** from `{from}` to `{to}`")
}

/// Where she may be as a block starts: in its own schedule's block for the minute before, or else in any other's.
fn blocks_before<'a>(block: &Block, own: &'a Schedule, all: &[&'a Schedule]) -> Vec<&'a Block> {
    let since_start = |other: &Block| (block.start + 2 * DAY_MINUTES - 1 - other.start) % DAY_MINUTES;
    let covering =
        |schedule: &'a Schedule| schedule.blocks.iter().find(|other| since_start(other) < other.minutes);
    let mut before = Vec::from_iter(covering(own));
    if before.is_empty() {
        before.extend(all.iter().filter(|other| own.outranks(other)).filter_map(|other| covering(other)));
    }
    if before.is_empty() {
        before.extend(own.blocks.iter().min_by_key(|other| since_start(other)));
    }
    before
}

fn npcs(town: &Town) -> impl Iterator<Item = &Entity> {
    town.state.entities.npcs().map(|npc| &town.state.entities[npc])
}

/// Her own, and the events that she takes part in as a game begins.
fn schedules<'a>(town: &'a Town, npc: &'a Entity) -> impl Iterator<Item = &'a Schedule> {
    let scope = ConditionContext::of_npc(&town.content, &town.state, npc);
    let hers = candidates(&town.content, npc).filter(move |one| one.who.is_none_or(|who| who.holds(&scope)));
    hers.map(|one| &**one.schedule).filter(|schedule| !schedule.is_left_out())
}

fn place<'a>(npc: &'a Entity, at: &'a Location) -> Option<&'a Arc<Place>> {
    match at {
        Location::Place(place) => Some(place),
        Location::Binding(name) => npc.def.bindings().find(|(own, _)| *own == name).map(|(_, place)| place),
        Location::Nowhere | Location::With(_) => None,
    }
}

fn time(town: &Town, minutes: u32) -> String {
    town.calendar().format_time(Moment::START.plus_minutes(minutes.into()))
}
