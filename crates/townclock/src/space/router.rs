//! Shortest ways across all worlds: the router's three questions, and the caches in front of them.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, OnceLock};

use super::cache::{Cache, lock};
use super::lengths::{self, Lengths};
use super::local::{Local, LocalScratch};
use super::overlay::{Blockage, Blockages, Goal, Overlay, OverlayScratch, Passage, Question, Trip};
use super::route_builder::{Ends, RouteBuilder};
use super::{Atlas, Length, Measure, Point, PortalId, Position, Roam, Route, Site, Terrain, Ways, WorldId};

/// Changes whenever the choice among equally short routes does.
pub(crate) const ROUTING_VERSION: u32 = 1;

/// A walker who runs into more locks than this is routed round all of hers at once, which bounds the searches.
const FEW_LOCKS: usize = 3;
const NO_PORTAL: PortalId = PortalId(u32::MAX);

/// Finds routes in one atlas. Every answer depends on the question alone, never on what was asked before.
#[derive(Debug)]
pub(crate) struct Router {
    atlas: Arc<Atlas>,
    costs_are_lengths: bool,
    local: Local,
    overlay: OnceLock<Overlay>,
    blockages: Blockages,
    lengths: Lengths,
    trips: Cache<TripKey, Option<Trip>>,
    routes: Cache<RouteKey, Option<Arc<Route>>>,
    /// One for each thread that has searched at the same time as another.
    spare: Mutex<Vec<Scratch>>,
}

/// Boxed, so that borrowing it from the pool moves two pointers.
#[derive(Debug, Default)]
struct Scratch {
    local: Box<LocalScratch>,
    overlay: Box<OverlayScratch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct TripKey {
    from: Site,
    to: Site,
    goal: Goal,
    blockage: u64,
    closure: Closure,
}

/// The portals that a search leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Closure {
    /// Sorted, and filled up with [`NO_PORTAL`].
    Few([PortalId; FEW_LOCKS]),
    /// The id of the set.
    Many(u64),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct RouteKey {
    from: Position,
    to: Position,
    /// The id of the routing state.
    ways: u64,
    roam: Roam,
}

impl Router {
    /// All caches together stay within `cache_bytes`, which may be 0.
    pub(crate) fn new(atlas: Arc<Atlas>, cache_bytes: usize) -> Router {
        // What a crowd needs grows with its size, as no map's needs do.
        let for_a_crowd = cache_bytes.saturating_sub(64 << 20) / 8 * 7;
        let share = |parts: usize| (cache_bytes - for_a_crowd) / 32 * parts;
        Router {
            costs_are_lengths: atlas.worlds().iter().all(Terrain::is_even),
            local: Local::new(Arc::clone(&atlas), share(14)),
            atlas,
            overlay: OnceLock::new(),
            blockages: Blockages::new(share(1)),
            lengths: Lengths::new(share(7) + for_a_crowd / 4 * 3),
            trips: Cache::sharded(share(2)),
            routes: Cache::sharded(share(8) + for_a_crowd / 4),
            spare: Mutex::default(),
        }
    }

    /// The cost and length of the best way, without its geometry.
    pub(crate) fn measure(&self, from: &Position, to: &Position, ways: &Ways, roam: Roam) -> Option<Measure> {
        let ends = Ends::new(from, to);
        let between = self.with_blockage(ways, |blockage| {
            if self.needs_overlay(ends, roam, blockage)? {
                self.trip([ends.from, ends.to], Goal::Shortest, ways, blockage, |trip| trip.measure)
            } else {
                self.with_scratch(|scratch| {
                    self.local.measure(blockage.pair(ends.from, ends.to), &mut scratch.local)
                })
            }
        })?;
        Some(between + ends.leads())
    }

    /// The length of the best way. The parts within rooms are looked up, so that all who share two doors
    /// share the way between them.
    pub(crate) fn length(&self, from: &Position, to: &Position, ways: &Ways, roam: Roam) -> Option<Length> {
        let ends = Ends::new(from, to);
        let (indoors, doors) = match roam {
            Roam::Anywhere => self.step_outside([ends.from, ends.to], ways)?,
            Roam::OwnWorld => (0, [ends.from, ends.to]),
        };
        if doors == [ends.from, ends.to] {
            return Some(self.measure(from, to, ways, roam)?.length);
        }
        let measure = || Some(self.measure(&doors[0].into(), &doors[1].into(), ways, roam)?.length);
        let [from, to] = doors.map(|site| self.local.doorways().number(site));
        let between = match lengths::Key::new(from, to, self.blockages.id_of(ways)) {
            Some(key) => self.lengths.get_or(key, measure),
            None => measure(),
        };
        Some(between?.saturating_add(indoors).saturating_add(ends.leads().length))
    }

    /// Moves each end that is in a room to just outside its door, and gives the length that this leaves
    /// out. None if there is no way through such a door.
    fn step_outside(&self, [mut from, mut to]: [Site; 2], ways: &Ways) -> Option<(Length, [Site; 2])> {
        let room = |world| self.local.doorways().room(world).filter(|_| !ways.blocked.touches(world));
        let mut indoors = 0;
        if let Some(room) = room(from.world).filter(|_| from.world != to.world) {
            let is_open = !ways.is_closed(room.portal) && !ways.blocked.contains(room.outside);
            indoors = room.way_out(&self.atlas, from.node).filter(|_| is_open)?;
            from = room.outside;
        }
        if let Some(room) = room(to.world).filter(|_| from.world != to.world) {
            let length = room.way_in(&self.atlas, to.node).filter(|_| !ways.is_closed(room.portal))?;
            indoors = indoors.saturating_add(length);
            to = room.outside;
        }
        Some((indoors, [from, to]))
    }

    /// The best way. Its measure is the one that [`Router::measure`] gives.
    pub(crate) fn route(
        &self,
        from: &Position,
        to: &Position,
        ways: &Ways,
        roam: Roam,
    ) -> Option<Arc<Route>> {
        let key = RouteKey { from: from.clone(), to: to.clone(), ways: self.blockages.id_of(ways), roam };
        self.routes.get_or(&key, || {
            let route = self.with_blockage(ways, |blockage| self.build([from, to], ways, roam, blockage));
            let bytes = route.as_ref().map_or(0, Route::bytes);
            (route.map(Arc::new), bytes)
        })
    }

    /// Where the best way between two sites has her after walking this far. A known route is read where it lies.
    pub(crate) fn sample(
        &self,
        [from, to]: [Site; 2],
        ways: &Ways,
        walked: Length,
    ) -> Option<(WorldId, Point)> {
        let (from, to, roam) = (from.into(), to.into(), Roam::Anywhere);
        let key = RouteKey { from, to, ways: self.blockages.id_of(ways), roam };
        let sample = |route: &Option<Arc<Route>>| Some(route.as_ref()?.sample(walked));
        let known = self.routes.visit(&key, |route| sample(route));
        known.unwrap_or_else(|| sample(&self.route(&key.from, &key.to, ways, roam)))
    }

    /// The portals that the best way crosses, in order.
    pub(crate) fn portals(
        &self,
        from: &Position,
        to: &Position,
        ways: &Ways,
    ) -> impl Iterator<Item = PortalId> + use<> {
        let ends = Ends::new(from, to);
        let passages =
            self.with_blockage(ways, |blockage| self.passages(ends, ways, Roam::Anywhere, blockage));
        passages.into_iter().flat_map(|passages| (0..passages.len()).map(move |index| passages[index].portal))
    }

    /// Whether there is any way at all. Mostly this needs no search.
    pub(crate) fn reaches(&self, from: &Position, to: &Position, ways: &Ways) -> bool {
        let Ends { from, to, .. } = Ends::new(from, to);
        let Some((_, [from, to])) = self.step_outside([from, to], ways) else { return false };
        self.with_blockage(ways, |blockage| {
            // All questions between the same two regions share one answer.
            let [from, to] = [from, to].map(|site| match blockage.of(site.world).nodes.is_empty() {
                true => self.local.representative(site),
                false => site,
            });
            let walks =
                |scratch: &mut Scratch| self.local.reaches(blockage.pair(from, to), &mut scratch.local);
            from == to
                || from.world == to.world && self.with_scratch(walks)
                || self.trip([from, to], Goal::Any, ways, blockage, |_| ()).is_some()
        })
    }

    /// The indexes of the spots, which are all in one world, to which there is no way.
    pub(crate) fn out_of_reach(&self, from: &Position, spots: &[Position], ways: &Ways) -> Vec<u32> {
        if let Some(spot) = spots.first()
            && self.local.is_one_region(spot.site.world)
            && !ways.blocked.touches(spot.site.world)
        {
            return if self.reaches(from, spot, ways) {
                Vec::new()
            } else {
                (0..spots.len() as u32).collect()
            };
        }
        // Neighbouring spots mostly lie in one region, and then share one answer.
        let mut last = None;
        let mut reaches = |spot: &Position| {
            let is_plain = spot.off.is_none() && !ways.blocked.touches(spot.site.world);
            let region = (is_plain && spots.len() > 1).then(|| self.local.representative(spot.site));
            let known = last.filter(|&(other, _)| region.is_some() && region == other);
            let answer = known.map_or_else(|| self.reaches(from, spot, ways), |(_, answer)| answer);
            last = Some((region, answer));
            answer
        };
        (0..).zip(spots).filter(|(_, spot)| !reaches(spot)).map(|(index, _)| index).collect()
    }

    /// Whether a best way between two worlds could enter this one. It needs no search.
    pub(crate) fn may_enter(&self, world: WorldId, ends: [WorldId; 2], ways: &Ways) -> bool {
        ends.contains(&world)
            || self.overlay().may_pass(world, ends)
            || self.with_blockage(ways, Blockage::wakes_pockets)
    }

    /// Whether no terrain makes the best way another than the shortest.
    pub(crate) fn costs_are_lengths(&self) -> bool {
        self.costs_are_lengths
    }

    /// No best way to a site is longer, but for the lead from a free position. None where some way cannot be
    /// walked back.
    pub(crate) fn longest_way(&self, ways: &Ways) -> Option<Length> {
        self.local.longest_way(ways)
    }

    /// Does `work` without pausing to build a large table. That changes speed, never an answer.
    pub(crate) fn in_a_hurry<R>(&self, work: impl FnOnce() -> R) -> R {
        let was_hurried = self.local.set_hurried(true);
        let result = work();
        if !was_hurried {
            self.local.set_hurried(false);
        }
        result
    }

    /// Whether the route is surely the same under both routing states. It needs no geometry.
    pub(crate) fn is_same_under(&self, from: &Position, to: &Position, both: [&Ways; 2], roam: Roam) -> bool {
        let ends = Ends::new(from, to);
        let stays_within = |blockage: &Blockage| self.needs_overlay(ends, roam, blockage) == Some(false);
        if both[0].blocked == both[1].blocked && self.with_blockage(both[0], stays_within) {
            return true;
        }
        let [one, other] = both.map(|ways| {
            self.with_blockage(ways, |blockage| {
                let passages = self.passages(ends, ways, roam, blockage)?;
                let entered = passages.iter().map(|passage| passage.link(&self.atlas).to.world);
                let obstacles: Vec<_> =
                    entered.chain([ends.from.world]).map(|world| blockage.of(world).nodes.clone()).collect();
                Some((passages, obstacles))
            })
        });
        one == other
    }

    /// Whether portals have to be considered. None where they would have to be, and may not.
    fn needs_overlay(&self, Ends { from, to, .. }: Ends, roam: Roam, blockage: &Blockage) -> Option<bool> {
        match roam {
            Roam::OwnWorld => (from.world == to.world).then_some(false),
            Roam::Anywhere if from.world != to.world => Some(true),
            Roam::Anywhere => Some(from != to && !self.overlay().is_self_contained(from.world, blockage)),
        }
    }

    /// The way with every portal open is tried first, so a lock disturbs only those who would have used it.
    /// Then only the locks that she runs into are closed, so the answer is shared whatever the others are.
    fn trip<R>(
        &self,
        [from, to]: [Site; 2],
        goal: Goal,
        ways: &Ways,
        blockage: &Blockage,
        read: impl Fn(&Trip) -> R,
    ) -> Option<R> {
        let mut met = [NO_PORTAL; FEW_LOCKS];
        loop {
            let count = met.iter().take_while(|&&portal| portal != NO_PORTAL).count();
            let question = Question { from, to, goal, closed: &met[..count], blockage };
            let outcome = self.read_trip(question, Closure::Few(met), |trip| {
                let mut locks = trip
                    .passages
                    .iter()
                    .map(|passage| passage.portal)
                    .filter(|&portal| ways.is_closed(portal))
                    .peekable();
                if locks.peek().is_none() {
                    return ControlFlow::Break(read(trip));
                }
                let mut more = met;
                more[count..].iter_mut().zip(&mut locks).for_each(|(free, portal)| *free = portal);
                more.sort_unstable();
                ControlFlow::Continue((trip.is_stable && locks.next().is_none()).then_some(more))
            })?;
            match outcome {
                ControlFlow::Break(answer) => return Some(answer),
                ControlFlow::Continue(Some(more)) => met = more,
                ControlFlow::Continue(None) => {
                    let closure = Closure::Many(self.blockages.id_of(ways));
                    return self.read_trip(Question { closed: &ways.closed, ..question }, closure, read);
                }
            }
        }
    }

    /// A known trip is read where it lies, since most readers want only its measure.
    fn read_trip<R>(&self, question: Question, closure: Closure, read: impl Fn(&Trip) -> R) -> Option<R> {
        let Question { from, to, goal, blockage, .. } = question;
        let key = TripKey { from, to, goal, blockage: blockage.id, closure };
        self.trips.visit(&key, |trip| trip.as_ref().map(&read)).unwrap_or_else(|| {
            let overlay = self.overlay();
            let trip = self.with_scratch(|scratch| {
                overlay.search(question, &self.local, &mut scratch.overlay, &mut scratch.local)
            });
            let answer = trip.as_ref().map(read);
            let bytes = trip.as_ref().map_or(0, |trip| size_of_val(&*trip.passages) + 16);
            self.trips.insert(key, trip, bytes);
            answer
        })
    }

    /// None if there is no way.
    fn passages(&self, ends: Ends, ways: &Ways, roam: Roam, blockage: &Blockage) -> Option<Arc<[Passage]>> {
        if !self.needs_overlay(ends, roam, blockage)? {
            return Some(Arc::default());
        }
        self.trip([ends.from, ends.to], Goal::Shortest, ways, blockage, |trip| trip.passages.clone())
    }

    fn build(
        &self,
        [from, to]: [&Position; 2],
        ways: &Ways,
        roam: Roam,
        blockage: &Blockage,
    ) -> Option<Route> {
        let ends = Ends::new(from, to);
        let passages = self.passages(ends, ways, roam, blockage)?;
        self.with_scratch(|Scratch { local: scratch, .. }| {
            let (mut builder, mut here) = (RouteBuilder::new(&self.atlas, from, to), ends.from);
            for passage in passages.iter() {
                let link = passage.link(&self.atlas);
                builder.walk(&self.local.path(blockage.pair(here, link.from), scratch)?);
                builder.cross(&link);
                here = link.to;
            }
            builder.walk(&self.local.path(blockage.pair(here, ends.to), scratch)?);
            Some(builder.finish())
        })
    }

    fn overlay(&self) -> &Overlay {
        let build = |scratch: &mut Scratch| Overlay::new(&self.atlas, &self.local, &mut scratch.local);
        self.overlay.get_or_init(|| self.with_scratch(build))
    }

    fn with_blockage<R>(&self, ways: &Ways, answer: impl FnOnce(&Blockage) -> R) -> R {
        let digest = (!ways.blocked.is_empty()).then(|| self.blockages.digest(&ways.blocked, self.overlay()));
        answer(digest.as_deref().unwrap_or(Blockage::NONE))
    }

    fn with_scratch<R>(&self, work: impl FnOnce(&mut Scratch) -> R) -> R {
        let mut scratch = lock(&self.spare).pop().unwrap_or_default();
        let result = work(&mut scratch);
        lock(&self.spare).push(scratch);
        result
    }
}
