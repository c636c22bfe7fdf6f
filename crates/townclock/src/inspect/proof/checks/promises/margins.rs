//! Where an NPC is sure to be, and may be, whichever seats her rivals leave her.
//!
//! Another spot, or none, changes the walks to a block and from it by no more than the distance between the two. Once
//! she has stayed somewhere for that long, her day is the same as when she is alone. A promise that holds within these
//! margins needs no group, whose days grow with the product of its members'.

use super::groups::{Group, Groups};
use super::rivals::Contest;
use super::stays::{Stay, first_uncovered, overlap};
use crate::content::{Place, Speed};
use crate::inspect::proof::Prover;
use crate::inspect::proof::simulate::outcome::Time;
use crate::space::{Length, Position, RouteScope, RoutingState, Site, WorldId};
use crate::state::EntityIx;
use crate::time::DAY;

/// A delay that nothing makes up for.
const UNBOUNDED: Time = 2 * DAY;

/// Which stays of hers count against a promise.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bound<'p> {
    /// She must be somewhere, so only the stays that she is sure of count.
    Sure,
    /// As `Sure`, but with her stays at this place as they are if she gets a seat there.
    SureIfSeated(&'p Place),
    /// She must not be somewhere, so all that she may have count.
    Possible,
}

/// What rivals can do to one NPC.
struct Margins {
    /// Each with the longest walk between two of its spots.
    contests: Vec<(Contest, Time)>,
    slowest: Speed,
}

impl Prover<'_> {
    /// Returns a group of her alone, whose stays bound those that she has among others. It is not to be kept. Returns
    /// `None` if there is no such bound.
    pub(super) fn bounding_group(
        &mut self,
        npc: EntityIx,
        bound: Bound,
        groups: &mut Groups,
    ) -> Option<Group> {
        (self.with_leaders(npc).len() == 1).then_some(())?;
        let speeds = self.blocks_of(npc).into_iter().filter_map(|block| block.speed);
        let slowest = speeds
            .chain(self.logic.entities[npc].def.npc.as_ref().map(|npc| npc.speed))
            .min_by_key(|one| one.0)?;
        let contests = self.contests(npc, groups).into_iter().map(|contest| {
            let spread = self.spread(&contest.place, slowest);
            (contest, spread)
        });
        let margins = Margins { contests: contests.collect(), slowest };
        let mut group = self.group(&[npc], groups);
        if margins.contests.is_empty() {
            return Some(group);
        }
        let days = &mut group.members[0].days;
        // She may begin a day on another spot of her night's place.
        let ends = days.iter().filter_map(|day| margins.of(day.last()?));
        let offset = ends.map(|(_, spread)| spread).max().unwrap_or(0);
        let passages = if bound == Bound::Possible { self.passages() } else { Vec::new() };
        for day in days {
            let (sure, delay) = self.sure_stays(day, &margins, offset, bound)?;
            // Otherwise the next day begins from who knows where.
            (delay <= offset && sure.last().is_some_and(|last| last.during.end == DAY)).then_some(())?;
            *day =
                if bound == Bound::Possible { possible_stays(day, sure, &margins, &passages) } else { sure };
        }
        Some(group)
    }

    /// Returns the stays that she has in any case, and by how much her next walk may then be off. Returns `None` if
    /// she is taken to get a seat, and even so is not sure to come.
    fn sure_stays(
        &self,
        day: &[Stay],
        margins: &Margins,
        offset: Time,
        bound: Bound,
    ) -> Option<(Vec<Stay>, Time)> {
        let runs = Vec::from_iter(day.chunk_by(|one, other| one.block == other.block));
        let (mut sure, mut delay) = (Vec::new(), offset);
        for (index, run) in runs.iter().enumerate() {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            let (may_lose, spread) =
                margins.of(first).map_or((false, 0), |(contest, spread)| (contest.may_lose, spread));
            let origin = index.checked_sub(1).and_then(|before| runs[before].last());
            let next = runs.get(index + 1).map(|next| &next[0]);
            let next = next.filter(|next| next.block.as_ref().is_some_and(|block| block.leaves_early));
            // She may have to leave sooner for an `arrive` block, from another spot or for one.
            let early = next.map_or(0, |next| spread + self.detour(next, Some(last), margins));
            let was_there = index == 0
                && first.has_arrived
                && first.block.as_ref().is_some_and(|block| block.is_carried_over);
            let is_seated =
                margins.of(first).is_some_and(|(contest, _)| bound == Bound::SureIfSeated(&contest.place));
            let seated_delay = if was_there { 0 } else { delay + spread };
            let set_off_late = delay > 0;
            delay = if was_there && !may_lose { 0 } else { delay + self.detour(first, origin, margins) };
            // A timetable makes a late start later still, and keeps her from setting off for where she would come too late.
            let may_miss_it = set_off_late || delay >= last.during.end - last.during.start;
            if delay > 0 && may_miss_it && self.may_wait(origin, last) {
                delay = UNBOUNDED;
            }
            let (late, until) =
                (if is_seated && delay < UNBOUNDED { seated_delay } else { delay }, last.during.end - early);
            let is_kept = |stay: &&Stay| delay == 0 || stay.place.is_some() && (is_seated || !may_lose);
            let kept = run.iter().filter(is_kept).filter_map(|stay| {
                let during = Some(stay.during.start + late..stay.during.end.min(until))
                    .filter(|own| !own.is_empty())?;
                // On which spot she stands is not sure.
                Some(Stay { during, at: stay.at.clone().filter(|_| spread == 0), ..stay.clone() })
            });
            let count = sure.len();
            sure.extend(kept);
            delay = match sure.len() > count {
                false if is_seated => return None,
                true if !may_lose => spread,
                // In a gap, or on her way to where she would be alone, she is no further off than was reckoned.
                _ if first.block.is_none() || last.place.is_some() => delay,
                _ => UNBOUNDED,
            };
        }
        Some((sure, delay))
    }

    /// The interiors that a walk may go through: those with two doors between which that is a short way.
    fn passages(&self) -> Vec<WorldId> {
        let portals = self.content.atlas.portals().iter();
        let doors = portals.flat_map(|portal| {
            [(portal.from, portal.to, portal.length), (portal.to, portal.from, portal.length)]
        });
        let mut doors = Vec::from_iter(doors.filter(|(inner, ..)| self.content.world(inner.world).interior));
        doors.sort_unstable_by_key(|(inner, ..)| inner.world);
        let length = |from: Site, to: Site, routing: &RoutingState| {
            let ends = (from.world == to.world).then(|| [from, to].map(Position::from))?;
            self.simulator.router.length(&ends[0], &ends[1], routing, RouteScope::OwnWorld)
        };
        let is_passage = |doors: &&[(Site, Site, Length)]| {
            let mut pairs = doors.iter().flat_map(|one| doors.iter().map(move |other| (one, other)));
            pairs.any(|(one, other)| {
                let through =
                    length(one.0, other.0, &RoutingState::default()).map(|inside| inside + one.2 + other.2);
                one.1 != other.1
                    && length(one.1, other.1, &self.all_shut)
                        .is_none_or(|round| through.is_none_or(|through| through <= round))
            })
        };
        doors
            .chunk_by(|one, other| one.0.world == other.0.world)
            .filter(is_passage)
            .map(|doors| doors[0].0.world)
            .collect()
    }

    /// The most time by which rivals can lengthen the walks of a stay's block.
    fn detour(&self, stay: &Stay, origin: Option<&Stay>, margins: &Margins) -> Time {
        let Some((contest, spread)) = margins.of(stay) else { return 0 };
        let seat = &contest.place.spots[0];
        let walk = |ends| self.longest_walk(ends, margins.slowest);
        match (&contest.otherwise, origin.and_then(position_of)) {
            _ if !contest.may_lose => spread,
            // Wherever she is on her way to the one, the other is no further than the walk between them.
            (Some(other), _) => {
                2 * (spread + self.spread(other, margins.slowest))
                    + walk([&other.at, seat])
                    + walk([seat, &other.at])
            }
            // She waits where she is.
            (None, origin) => origin.map_or(UNBOUNDED, |origin| 2 * spread + walk([origin, seat])),
        }
    }

    /// Whether a timetable may make a short delay between two stays a long one.
    fn may_wait(&self, from: Option<&Stay>, to: &Stay) -> bool {
        let router = &self.simulator.router;
        let ends = from.and_then(position_of).zip(position_of(to));
        router.has_timed_links()
            && ends.is_none_or(|(from, to)| {
                router.timed_links(from, to, &self.all_shut).is_none_or(|way| !way.links.is_empty())
            })
    }

    /// Bounds the walk between any two spots of a place, by way of its first.
    fn spread(&self, place: &Place, speed: Speed) -> Time {
        let longest = |ends: &dyn Fn(&Position) -> Time| place.spots[1..].iter().map(ends).max().unwrap_or(0);
        longest(&|spot| self.longest_walk([spot, &place.spots[0]], speed))
            + longest(&|spot| self.longest_walk([&place.spots[0], spot], speed))
    }

    /// How long a walk takes with every door shut that can be.
    fn longest_walk(&self, [from, to]: [&Position; 2], speed: Speed) -> Time {
        let router = &self.simulator.router;
        let is_timed = router.has_timed_links()
            && router.timed_links(from, to, &self.all_shut).is_none_or(|way| !way.links.is_empty());
        let length = router.length(from, to, &self.all_shut, RouteScope::Anywhere).filter(|_| !is_timed);
        length.map_or(UNBOUNDED, |length| speed.time_for(length).min(UNBOUNDED))
    }
}

impl Margins {
    /// The contest for a stay's block, and its spread. A block with `one_of` may have several, and this is the worst.
    fn of(&self, stay: &Stay) -> Option<(&Contest, Time)> {
        let own = self
            .contests
            .iter()
            .filter(|(contest, _)| stay.block.as_ref().is_some_and(|block| block.span == contest.block));
        let (worst, _) = own.clone().max_by_key(|(contest, _)| contest.may_lose)?;
        let is_one_place = own.clone().all(|(contest, _)| contest.place == worst.place);
        let spread = own.map(|(_, spread)| *spread).max()?;
        Some((worst, if is_one_place || !worst.may_lose { spread } else { UNBOUNDED }))
    }
}

/// Adds, for each time at which she is sure of nothing, every stay that she has near it or may have instead.
fn possible_stays(day: &[Stay], sure: Vec<Stay>, margins: &Margins, passages: &[WorldId]) -> Vec<Stay> {
    let (mut possible, mut from) = (Vec::new(), 0);
    while let Some(unsure) = first_uncovered(sure.iter().map(|stay| &stay.during), &(from..DAY)) {
        let near = unsure.start - 1..unsure.end + 1;
        for stay in day.iter().filter(|stay| overlap(&stay.during, &near).is_some()) {
            let otherwise = margins
                .of(stay)
                .filter(|(contest, _)| contest.may_lose)
                .and_then(|(contest, _)| contest.otherwise.as_ref());
            possible.push(Stay { during: unsure.clone(), ..stay.clone() });
            possible
                .extend(otherwise.map(|place| {
                    Stay::about(unsure.clone(), Some(place.at.site.world), Some(place.clone()))
                }));
        }
        possible.extend(passages.iter().map(|&world| Stay::about(unsure.clone(), Some(world), None)));
        from = unsure.end;
    }
    possible.extend(sure);
    possible
}

fn position_of(stay: &Stay) -> Option<&Position> {
    stay.at.as_ref().or(stay.place.as_ref().map(|place| &place.at))
}
