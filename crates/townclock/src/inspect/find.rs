//! Searching the future.

use std::collections::BTreeMap;
use std::ops::{Range, RangeBounds};
use std::sync::Arc;

use super::movements::WorldInterval;
use super::search::{HORIZON, Question, Search, Spell};
use crate::Error;
use crate::content::{Place, Source};
use crate::live::Town;
use crate::plan::Stretch;
use crate::space::{MAX_COORDINATE, UNIT, WorldId};
use crate::state::EntityIx;
use crate::text::Name;
use crate::time::{DAY, Moment};

/// Where a search looks.
enum SearchArea {
    World(WorldId),
    Place(Arc<Place>),
}

impl SearchArea {
    fn holds(&self, interval: &WorldInterval) -> bool {
        match self {
            Self::World(world) => interval.world == *world,
            Self::Place(place) => {
                interval.place == Some(place)
                    || interval.at.is_some_and(|at| place.at == *at || place.spots.contains(at))
            }
        }
    }
}

impl Town {
    /// Searches a time to come, as it will be if the host does nothing until then. It changes nothing.
    /// Spells come in order of their start. The cost is that of jumping a clone through that time.
    ///
    /// `during` is `..`, `..to`, `from..` or `from..to`. With no start it begins now. With no end it runs a
    /// year on for the next of something, and else to the rollover.
    ///
    /// # Errors
    /// If an NPC, a world or a place is unknown, or the time is empty, begins in the past or ends more
    /// than 10,000 days from now.
    pub fn find(&self, search: Search, during: impl RangeBounds<Moment>) -> Result<Vec<Spell>, Error> {
        let (from, to) = Moment::ends_of(during);
        let from = from.unwrap_or(self.now());
        let during = from..to.unwrap_or_else(|| search.usual_end(self.calendar(), from));
        check_search_time(self, &during)?;
        let (mut future, mut spells, mut from) = (self.clone(), Vec::<Spell>::new(), during.start);
        future.plans.keeps_whole_days = true;
        // Names are checked before any day is compiled.
        pieces(self, search, &(self.now()..self.now()))?;
        let mut latest: BTreeMap<(Option<Name>, String), usize> = BTreeMap::new();
        while from < during.end {
            // Beats may change a day as it goes, so each is read when it is over.
            let window = from..from.next_rollover().min(during.end);
            future.jump(window.end.plus_millis(-1))?;
            future.take_events().for_each(drop);
            let mut pieces = pieces(&future, search, &window)?;
            pieces.sort_by_key(|piece| piece.from);
            for piece in pieces {
                let whose =
                    piece.npcs.first().filter(|_| !matches!(search.0, Question::Staffed { .. })).cloned();
                let index = latest.entry((whose, piece.at.clone())).or_insert(spells.len());
                match spells.get_mut(*index).filter(|spell| spell.to >= piece.from) {
                    Some(spell) => {
                        spell.to = spell.to.max(piece.to);
                        let newcomers: Vec<_> =
                            piece.npcs.into_iter().filter(|npc| !spell.npcs.contains(npc)).collect();
                        spell.npcs.extend(newcomers);
                    }
                    None => {
                        *index = spells.len();
                        spells.push(piece);
                    }
                }
            }
            from = window.end;
            if search.wants_first() && spells.first().is_some_and(|first| first.to < from) {
                break;
            }
        }
        spells.truncate(if search.wants_first() { 1 } else { usize::MAX });
        Ok(spells)
    }
}

fn check_search_time(town: &Town, during: &Range<Moment>) -> Result<(), Error> {
    town.check_moment(during.start)?;
    if during.is_empty() {
        let [from, to] = [during.start, during.end].map(|moment| town.calendar().format_moment(moment));
        return Err(Error::bad_value(format!(
            "the search would end at {to}, no later than it begins at {from}"
        )));
    } else if during.end > town.now().plus_millis(i64::from(HORIZON) * DAY) {
        return Err(Error::bad_value(format!("a search ends at most {HORIZON} days from now")));
    }
    Ok(())
}

/// Returns what a search finds within a window of today, as one piece for each step.
fn pieces(town: &Town, search: Search, window: &Range<Moment>) -> Result<Vec<Spell>, Error> {
    let entities = &town.state.entities;
    let (npcs, at): (Vec<EntityIx>, _) = match search.0 {
        Question::NextMeeting { npc, meets } => {
            return Ok(meetings(town, two_npcs(town, npc, meets)?, window));
        }
        Question::NextMeetingWithin { npc, meets, distance } => {
            return times_within(town, two_npcs(town, npc, meets)?, f64::from_bits(distance), window);
        }
        Question::NextVisit { npc, at } => (vec![entities.npc_named(npc)?], at),
        Question::Visitors { at } | Question::Staffed { at, .. } => {
            let is_sound = |&npc: &EntityIx| town.content.unsound.binary_search(entities[npc].id()).is_err();
            (entities.npcs().filter(is_sound).collect(), at)
        }
    };
    let area =
        match at.contains('/') || at.starts_with('@') {
            true => SearchArea::Place(town.place_at(
                at.into(),
                npcs.first().filter(|_| search.wants_first()).map(|&npc| &entities[npc]),
            )?),
            false => SearchArea::World(town.content.world_id(at)?),
        };
    let counts = |interval: &WorldInterval| {
        let Question::Staffed { activity, .. } = search.0 else { return true };
        interval.instance.filter(|_| interval.place.is_some()).is_some_and(|instance| {
            interval.activity == activity.or(Some("work"))
                || activity.is_none() && instance.source() == Source::Work
        })
    };
    let at = if let SearchArea::Place(place) = &area { &*place.label } else { at };
    let found = npcs.into_iter().flat_map(|npc| {
        let there = town
            .world_intervals(npc, window)
            .into_iter()
            .filter(|interval| area.holds(interval) && counts(interval));
        there.map(move |interval| spell(town, interval.during, at.into(), &[npc]))
    });
    Ok(found.collect())
}

fn two_npcs(town: &Town, npc: &str, other: &str) -> Result<[EntityIx; 2], Error> {
    let npcs = [town.state.entities.npc_named(npc)?, town.state.entities.npc_named(other)?];
    if npcs[0] == npcs[1] {
        return Err(Error::bad_value("a meeting takes two different NPCs"));
    }
    Ok(npcs)
}

fn times_within(
    town: &Town,
    npcs: [EntityIx; 2],
    distance: f64,
    window: &Range<Moment>,
) -> Result<Vec<Spell>, Error> {
    if !(distance > 0.0 && distance <= MAX_COORDINATE as f64) {
        return Err(Error::bad_value(format!(
            "{distance} is not a distance: it must be above 0, and at most {MAX_COORDINATE}"
        )));
    }
    let (distance, mut from, mut spells) =
        ((distance * UNIT as f64).round() as u64, window.start, Vec::new());
    while from < window.end {
        let [one, other] = npcs.map(|npc| Stretch::new(&town.plans, town.context(), npc, from));
        if let Some(world) = one.world()
            && let Some(near) = one.time_within(&other, town.content.atlas.terrain(world), from, distance)
            && near.start < window.end
        {
            let at = town.content.world(world).id.to_string();
            spells.push(spell(town, near.start..near.end.min(window.end), at, &npcs));
        }
        from = one.during.end.min(other.during.end);
    }
    Ok(spells)
}

fn meetings(town: &Town, npcs: [EntityIx; 2], window: &Range<Moment>) -> Vec<Spell> {
    let [first, second] = npcs.map(|npc| town.world_intervals(npc, window));
    let pairs = first.iter().flat_map(|one| second.iter().map(move |other| (one, other)));
    let met = pairs.filter_map(|(one, other)| {
        let during = one.during.start.max(other.during.start)..one.during.end.min(other.during.end);
        let hosts = |host: &WorldInterval, guest| {
            host.place
                .filter(|&place| SearchArea::Place(place.clone()).holds(guest))
                .map(|place| place.label.to_string())
        };
        let on_one_spot = || one.at.filter(|_| one.at == other.at).map(|at| town.content.label(at));
        let follows = |escort: &WorldInterval, leader: EntityIx| {
            escort.leader == Some(town.state.entities[leader].id())
        };
        let are_together = one.world == other.world && (follows(one, npcs[1]) || follows(other, npcs[0]));
        let in_company = || are_together.then(|| town.content.world(one.world).id.to_string());
        let at = (!during.is_empty()).then(|| {
            in_company().or_else(|| hosts(one, other)).or_else(|| hosts(other, one)).or_else(on_one_spot)
        })??;
        Some(spell(town, during, at, &npcs))
    });
    met.collect()
}

fn spell(town: &Town, during: Range<Moment>, at: String, npcs: &[EntityIx]) -> Spell {
    let npcs = npcs.iter().map(|&npc| town.state.entities[npc].id().clone()).collect();
    Spell { from: during.start, to: during.end, at, npcs }
}
