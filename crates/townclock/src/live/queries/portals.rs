//! Listing portals, and asking when one is open.

use super::map::{location, world_filter};
use crate::Error;
use crate::content::Door;
use crate::live::{PortalInfo, PortalTimes, Town};
use crate::plan::Traveller;
use crate::space::{Link, PortalId, RoutingState, Site};
use crate::state::{ConditionContext, Entity};
use crate::time::Moment;

/// The most days that are searched for a portal's next opening or shutting.
const MOST_DAYS: u32 = 1_000;

pub(crate) fn portals<'t>(
    town: &'t Town,
    world: Option<&str>,
    npc: Option<&str>,
) -> Result<impl Iterator<Item = PortalInfo<'t>> + use<'t>, Error> {
    let (is_listed, walker) = (world_filter(town, world)?, town.walker(npc)?);
    let portals = (0..).map(PortalId).zip(town.content.doors.iter().zip(town.content.atlas.portals()));
    let listed =
        portals.filter(move |(_, (_, portal))| is_listed(portal.from.world) || is_listed(portal.to.world));
    Ok(listed.map(move |(id, (door, portal))| {
        let [from, to] = [portal.from, portal.to].map(|end| location(town, &end.into()));
        PortalInfo {
            id: &door.id,
            from: from.at,
            to: to.at,
            entry: from.coordinates,
            exit: to.coordinates,
            one_way: portal.one_way,
            open: town.is_open(id, portal.from, walker),
        }
    }))
}

pub(crate) fn portal(town: &Town, id: &str, npc: Option<&str>) -> Result<PortalTimes, Error> {
    let doors = &town.content.doors;
    // A map's warps have no ids of their own, but the game knows the cell that the player is on.
    let from_location = || {
        let site = town.place_at(id.into(), None).ok()?.at.site;
        town.content.atlas.portals().iter().position(|portal| portal.from == site)
    };
    let index = doors.iter().position(|door| *door.id == *id).or_else(from_location);
    let index = index.ok_or_else(|| Error::unknown("portal", id, doors.iter().map(|door| &*door.id)))?;
    let days = (town.calendar().days_in_year() + town.calendar().weekdays.len() as u32).min(MOST_DAYS);
    let (atlas, entities) = (&town.content.atlas, &town.state.entities);
    let walker = npc.map(|id| entities.named(id)).transpose()?.map(|ix| &entities[ix]);
    let watch = PortalWatch::new(
        town,
        atlas.link_from(PortalId(index as u32), atlas.portals()[index].from),
        walker,
        days,
    );
    let first = watch.next_opening(town.now());
    let shuts = first.and_then(|first| watch.next_shutting(first));
    let open = first == Some(town.now());
    let opens = if open { shuts.and_then(|shuts| watch.next_opening(shuts.plus_millis(1))) } else { first };
    Ok(PortalTimes { open, opens, shuts })
}

impl Town {
    /// Whether a walker may start through a portal now, from one of its ends.
    pub(crate) fn is_open(&self, portal: PortalId, from: Site, walker: Option<&Entity>) -> bool {
        PortalWatch::new(self, self.content.atlas.link_from(portal, from), walker, 0).next_opening(self.now())
            == Some(self.now())
    }
}

/// One portal's lock and timetable together, over the days to come.
struct PortalWatch<'a> {
    town: &'a Town,
    walker: Option<&'a Entity>,
    door: &'a Door,
    link: Link,
    last_day: u32,
}

impl<'a> PortalWatch<'a> {
    fn new(town: &'a Town, link: Link, walker: Option<&'a Entity>, days: u32) -> Self {
        Self {
            town,
            walker,
            door: town.content.door(link.passage.portal),
            link,
            last_day: town.now().day() + days,
        }
    }

    fn next_opening(&self, mut from: Moment) -> Option<Moment> {
        if [self.link.from, self.link.to].into_iter().any(|end| self.town.content.closed.contains(end)) {
            return None;
        }
        loop {
            let opens = self.by_timetable(|traveller| traveller.next_start(&self.link, from))?;
            let day = (opens.day()..=self.last_day).find(|&day| self.is_unlocked(day))?;
            if day == opens.day() {
                return Some(opens);
            }
            from = Moment::start_of_day(day);
        }
    }

    fn next_shutting(&self, open: Moment) -> Option<Moment> {
        let ends = self.by_timetable(|traveller| traveller.openings(&self.link)?.end_of(open));
        let mut days = open.day() + 1..=ends.map_or(self.last_day, Moment::day);
        days.find(|&day| !self.is_unlocked(day)).map(Moment::start_of_day).or(ends)
    }

    fn by_timetable<T>(&self, ask: impl FnOnce(&Traveller) -> T) -> T {
        let (context, days) = (self.town.context(), self.town.now().day().into()..=self.last_day.into());
        // A timetable reads neither of these two.
        let (routing, speed) = (&RoutingState::default(), context.content.speed);
        ask(&Traveller { context, walker: self.walker, routing, speed, days })
    }

    fn is_unlocked(&self, day: u32) -> bool {
        let days = i64::from(day) - i64::from(self.town.now().day());
        let mut scope = ConditionContext::of_town(&self.town.content, &self.town.state).days_later(days);
        scope.who = self.walker;
        self.door.when.as_ref().is_none_or(|when| when.holds(&scope))
    }
}
