//! The router: shortest routes across all worlds, and the caches in front of its searches.
//!
//! It is a two-level search. `overlay` picks the portals, and `local` finds the walks between them.

mod reach;
mod rooms;
mod timed;

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, OnceLock};

pub(crate) use self::timed::TimedLinks;
use super::cache::{Cache, lock};
use super::length_cache::{LengthCache, LengthKey};
use super::local::{LocalRouter, LocalScratch, Path};
use super::overlay::{
    Goal, ObstacleIndex, Overlay, OverlayScratch, Passage, RoutingInterner, Trip, TripQuery,
};
use super::route_builder::{Endpoints, RouteBuilder};
use super::{
    Atlas, Length, Link, Measure, Point, PortalId, Position, Route, RouteScope, RoutingState, Site, Terrain,
    WorldId,
};

/// Changes whenever the choice among equally short routes does.
pub(crate) const ROUTING_VERSION: u32 = 1;

/// Up to this many closed portals are excluded as a route runs into them. Beyond that, all of the walker's
/// closed portals are excluded at once, which bounds the number of searches.
const FEW_LOCKS: usize = 3;
const NO_PORTAL: PortalId = PortalId(u32::MAX);

/// Finds routes in one atlas. Every answer depends on the question alone, never on what was asked before.
#[derive(Debug)]
pub(crate) struct Router {
    atlas: Arc<Atlas>,
    costs_are_lengths: bool,
    has_one_ways: bool,
    has_solids: bool,
    has_timed_links: bool,
    /// The timed links that are not a room's door.
    through_links: OnceLock<Vec<Link>>,
    local: LocalRouter,
    overlay: OnceLock<Overlay>,
    interner: RoutingInterner,
    lengths: LengthCache,
    trips: Cache<TripKey, Option<Trip>>,
    routes: Cache<RouteKey, Option<Arc<Route>>>,
    /// The first walks of routes that begin between sites. Those routes never repeat, but these do.
    first_paths: Cache<([Site; 2], u64), Option<Arc<Path>>>,
    /// Working memory that no search is using. There is one for each thread that has searched concurrently.
    scratch_pool: Mutex<Vec<RouterScratch>>,
}

/// Working memory for one thread. Its parts are boxed, so that taking it from the pool moves two pointers.
#[derive(Debug, Default)]
struct RouterScratch {
    local: Box<LocalScratch>,
    overlay: Box<OverlayScratch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct TripKey {
    from: Site,
    to: Site,
    goal: Goal,
    obstacles: u64,
    closed: ClosedPortals,
}

/// The portals that a search leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum ClosedPortals {
    /// The portals, sorted and padded with [`NO_PORTAL`].
    Few([PortalId; FEW_LOCKS]),
    /// The id of the whole routing state.
    Many(u64),
}

/// What an entry of the length cache holds.
#[derive(Clone, Copy)]
enum CachedLength {
    Plain,
    Untimed,
    /// Twice the plain length, and one more if the route takes a timed link.
    WithTimedFlag,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct RouteKey {
    from: Position,
    to: Position,
    /// The id of the routing state.
    routing: u64,
    roam: RouteScope,
}

impl Router {
    /// All caches together stay within `cache_bytes`, which may be 0. The larger tables of busy worlds may take as
    /// much again.
    pub(crate) fn new(atlas: Arc<Atlas>, cache_bytes: usize) -> Router {
        let costs_are_lengths = atlas.worlds().iter().all(Terrain::is_even);
        Router::of_parts(atlas, cache_bytes, costs_are_lengths)
    }

    fn of_parts(atlas: Arc<Atlas>, cache_bytes: usize, costs_are_lengths: bool) -> Router {
        // Most of the budget above 64 MiB goes to lengths and routes, since only those grow with the number of
        // NPCs.
        let for_a_crowd = cache_bytes.saturating_sub(64 << 20) / 8 * 7;
        let share = |parts: usize| (cache_bytes - for_a_crowd) / 32 * parts;
        Router {
            has_one_ways: atlas.has_one_ways(),
            has_solids: atlas.worlds().iter().any(|world| world.solids().next().is_some()),
            has_timed_links: atlas.portals().iter().any(|portal| portal.is_timed.contains(&true)),
            through_links: OnceLock::new(),
            costs_are_lengths,
            local: LocalRouter::new(Arc::clone(&atlas), share(14), cache_bytes),
            atlas,
            overlay: OnceLock::new(),
            interner: RoutingInterner::new(share(1)),
            lengths: LengthCache::new(share(7) + for_a_crowd / 4 * 3),
            trips: Cache::sharded(share(2)),
            routes: Cache::sharded(share(7) + for_a_crowd / 4),
            first_paths: Cache::sharded(share(1)),
            scratch_pool: Mutex::default(),
        }
    }

    /// Returns a router for any other atlas. It shares the tables of each world that is the same in both.
    pub(crate) fn for_atlas(&self, atlas: Arc<Atlas>, cache_bytes: usize) -> Router {
        let mut router = Router::new(atlas, cache_bytes);
        router.local.share_equal_worlds(&self.local);
        router
    }

    /// Returns a router for an atlas that begins with this one's worlds and portals. It is `None` unless every route
    /// between the sites that both have is sure to be the same, ties included: so what is new must be a dead end.
    pub(crate) fn extended(&self, atlas: Arc<Atlas>, cache_bytes: usize) -> Option<Router> {
        let old_worlds = self.atlas.worlds().len() as u32;
        let ends =
            atlas.portals()[self.atlas.portals().len()..].iter().flat_map(|portal| [portal.from, portal.to]);
        let mut old_ends = ends.filter(|site| site.world.0 < old_worlds);
        let is_dead_end = old_ends.next().is_none_or(|door| old_ends.all(|other| other == door));
        let is_even =
            self.costs_are_lengths && atlas.worlds()[old_worlds as usize..].iter().all(Terrain::is_even);
        let mut router = Router::of_parts(atlas, cache_bytes, is_even);
        router.local.share_worlds(&self.local);
        let hangs_alike = |world| router.overlay().parent_of(world) == self.overlay().parent_of(world);
        let agrees = is_dead_end
            && (router.has_one_ways, router.has_timed_links) == (self.has_one_ways, self.has_timed_links)
            && (0..old_worlds).map(WorldId).all(hangs_alike);
        agrees.then_some(router)
    }

    /// Returns the cost and length of the best route, without building its geometry.
    pub(crate) fn measure(
        &self,
        from: &Position,
        to: &Position,
        routing: &RoutingState,
        roam: RouteScope,
    ) -> Option<Measure> {
        self.measure_between(Endpoints::new(from, to), routing, roam)
    }

    fn measure_between(&self, ends: Endpoints, routing: &RoutingState, roam: RouteScope) -> Option<Measure> {
        let between =
            self.with_obstacles(routing, |obstacles| match self.needs_overlay(ends, roam, obstacles)? {
                false => {
                    self.with_scratch(|scratch| self.local.measure(ends.pair(obstacles), &mut scratch.local))
                }
                true if self.overlay().is_dense => self.with_scratch(|scratch| {
                    let is_usable = |link: &Link| is_usable(link, routing, roam);
                    self.local.measure_across([ends.from, ends.to], obstacles, is_usable, &mut scratch.local)
                }),
                true => self.trip(ends, goal(roam), routing, obstacles, |trip| trip.measure),
            })?;
        Some(between + ends.offsite_measure())
    }

    /// Returns the length of the best route. The parts inside rooms come from tables, so all routes between the
    /// same two doors share one cache entry.
    pub(crate) fn length(
        &self,
        from: &Position,
        to: &Position,
        routing: &RoutingState,
        roam: RouteScope,
    ) -> Option<Length> {
        let ends = Endpoints::new(from, to);
        let outdoors = self.step_outside(ends, routing, roam)?;
        // A search through time asks for the same walks between piers over and over, and a dense town has no other cache.
        let is_worth_caching =
            roam == RouteScope::Untimed || roam == RouteScope::Anywhere && self.overlay().is_dense;
        if outdoors.rooms.iter().all(Option::is_none) && !is_worth_caching {
            return Some(self.measure_between(ends, routing, roam)?.length);
        }
        let kind = if roam == RouteScope::Untimed { CachedLength::Untimed } else { CachedLength::Plain };
        let between = self.cached_length(outdoors.ends, routing, kind, || {
            Some(self.measure_between(outdoors.ends, routing, roam)?.length)
        });
        Some(between?.saturating_add(outdoors.indoors()).saturating_add(ends.offsite_measure().length))
    }

    fn cached_length(
        &self,
        ends: Endpoints,
        routing: &RoutingState,
        kind: CachedLength,
        measure: impl FnOnce() -> Option<Length>,
    ) -> Option<Length> {
        let [from, to] = [ends.from, ends.to].map(|site| self.local.portal_index().number(site));
        match LengthKey::new(from, to, self.interner.id_of(routing) << 2 | kind as u64)
            .filter(|_| ends.are_on_sites())
        {
            Some(key) => self.lengths.get_or(key, measure),
            None => measure(),
        }
    }

    /// Returns the best route. Its measure is the one that [`Router::measure`] gives.
    pub(crate) fn route(
        &self,
        from: &Position,
        to: &Position,
        routing: &RoutingState,
        roam: RouteScope,
    ) -> Option<Arc<Route>> {
        let key =
            RouteKey { from: from.clone(), to: to.clone(), routing: self.interner.id_of(routing), roam };
        self.routes.get_or(&key, || {
            let route =
                self.with_obstacles(routing, |obstacles| self.build([from, to], routing, roam, obstacles));
            let bytes = route.as_ref().map_or(0, Route::bytes);
            (route.map(Arc::new), bytes)
        })
    }

    /// Returns the length of the best route that takes no portal, if all its corners are `is_inside` some area. The area
    /// must be convex, and hold both ends.
    pub(crate) fn length_within(
        &self,
        from: &Position,
        to: &Position,
        routing: &RoutingState,
        is_inside: impl Fn(Point) -> bool,
    ) -> Option<Length> {
        let world = to.site.world;
        // Such short walks seldom repeat on a large map, where they would only push others out of the cache.
        if from.off.is_none()
            && to.off.is_none()
            && from.site.world == world
            && self.local.is_large_grid(world)
            && !self.atlas.is_solid(from.site)
        {
            // No route that is as short as a direct one leaves the box between its ends.
            let (start, end) = (self.atlas.point(from.site), self.atlas.point(to.site));
            if !routing.blocked.touches(world)
                && is_inside(Point { x: end.x, ..start })
                && is_inside(Point { x: start.x, ..end })
                && let Some(length) = self.local.direct_length(from.site, to.site)
            {
                return Some(length);
            }
            let path = self.with_obstacles(routing, |obstacles| {
                self.with_scratch(|scratch| {
                    self.local.path(obstacles.pair(from.site, to.site), &mut scratch.local)
                })
            })?;
            let mut corners = path.nodes.iter().map(|&node| self.atlas.point(Site { world, node }));
            return corners.all(is_inside).then_some(path.measure.length);
        }
        let route = self.route(from, to, routing, RouteScope::OwnWorld)?;
        let stays_inside =
            route.legs().all(|(own, points)| own == world && points.iter().all(|&point| is_inside(point)));
        stays_inside.then_some(route.measure().length)
    }

    /// Returns the point at length `walked` along the best route between two sites. A cached route is read in
    /// place.
    pub(crate) fn sample(
        &self,
        [from, to]: [Site; 2],
        routing: &RoutingState,
        walked: Length,
    ) -> Option<(WorldId, Point)> {
        let (from, to, roam) = (from.into(), to.into(), RouteScope::Anywhere);
        let key = RouteKey { from, to, routing: self.interner.id_of(routing), roam };
        let sample = |route: &Option<Arc<Route>>| Some(route.as_ref()?.sample(walked));
        let known = self.routes.visit(&key, |route| sample(route));
        known.unwrap_or_else(|| sample(&self.route(&key.from, &key.to, routing, roam)))
    }

    /// Returns the portals that the best route crosses, in order.
    pub(crate) fn portals(
        &self,
        from: &Position,
        to: &Position,
        routing: &RoutingState,
    ) -> impl Iterator<Item = PortalId> + use<> {
        self.portals_within(from, to, routing, RouteScope::Anywhere)
    }

    pub(crate) fn portals_within(
        &self,
        from: &Position,
        to: &Position,
        routing: &RoutingState,
        roam: RouteScope,
    ) -> impl Iterator<Item = PortalId> + use<> {
        let ends = Endpoints::new(from, to);
        let passages =
            self.with_obstacles(routing, |obstacles| self.passages(ends, routing, roam, obstacles));
        passages.into_iter().flat_map(|passages| (0..passages.len()).map(move |index| passages[index].portal))
    }

    pub(crate) fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    /// Whether any portal or edge cannot be walked back.
    pub(crate) fn has_one_ways(&self) -> bool {
        self.has_one_ways
    }

    pub(crate) fn has_solids(&self) -> bool {
        self.has_solids
    }

    /// Whether every step costs its length, so that the best route is also the shortest.
    pub(crate) fn costs_are_lengths(&self) -> bool {
        self.costs_are_lengths
    }

    /// Returns an upper bound on the length of any best route to a site, not counting the line from a free
    /// position. Returns `None` if none is known, as when some step is one-way.
    pub(crate) fn longest_way(&self, routing: &RoutingState) -> Option<Length> {
        self.local.longest_way(routing)
    }

    /// Runs `work` without pausing to build a large table. That changes speed, never an answer.
    pub(crate) fn without_table_builds<R>(&self, work: impl FnOnce() -> R) -> R {
        let was_paused = self.local.set_table_builds_paused(true);
        let result = work();
        if !was_paused {
            self.local.set_table_builds_paused(false);
        }
        result
    }

    /// Notes that the game gives spare time, so that searches leave the tables that fall due to
    /// [`Router::build_slice`].
    pub(crate) fn note_spare_time(&self) {
        self.local.note_spare_time();
    }

    /// Builds a small part of a table, and returns whether there was any to build.
    pub(crate) fn build_slice(&self) -> bool {
        self.local.build_slice()
    }

    #[cfg(test)]
    pub(super) fn busy_tables(&self, world: WorldId) -> (usize, bool) {
        self.local.busy_tables(world)
    }

    /// Whether the route is surely the same under both routing states. It needs no geometry.
    pub(crate) fn is_same_under(
        &self,
        from: &Position,
        to: &Position,
        both: [&RoutingState; 2],
        roam: RouteScope,
    ) -> bool {
        let ends = Endpoints::new(from, to);
        // A world with one door is never left by a route that ends in it.
        let world = ends.from.world;
        if world == ends.to.world
            && self.local.portal_index().in_world(world).len() <= 1
            && both[0].blocked.in_world(world) == both[1].blocked.in_world(world)
        {
            return true;
        }
        let stays_within =
            |obstacles: &ObstacleIndex| self.needs_overlay(ends, roam, obstacles) == Some(false);
        if both[0].blocked == both[1].blocked && self.with_obstacles(both[0], stays_within) {
            return true;
        }
        let [one, other] = both.map(|routing| {
            self.with_obstacles(routing, |obstacles| {
                let passages = self.passages(ends, routing, roam, obstacles)?;
                let entered = passages.iter().map(|passage| passage.link(&self.atlas).to.world);
                let blocked: Vec<_> =
                    entered.chain([ends.from.world]).map(|world| obstacles.of(world).nodes.clone()).collect();
                Some((passages, blocked))
            })
        });
        one == other
    }

    /// Whether the search must consider portals. Returns `None` if a portal is needed and `roam` forbids it.
    fn needs_overlay(
        &self,
        Endpoints { from, to, within, .. }: Endpoints,
        roam: RouteScope,
        obstacles: &ObstacleIndex,
    ) -> Option<bool> {
        match roam {
            RouteScope::OwnWorld => (from.world == to.world).then_some(false),
            _ if from.world != to.world => Some(true),
            _ => Some(
                (from, within[0]) != (to, within[1])
                    && !self.overlay().is_self_contained(from.world, obstacles),
            ),
        }
    }

    /// Finds the portals of a route, and passes them to `read`.
    ///
    /// It first searches with every portal open, so closing a portal changes only the routes that used it. It
    /// then excludes just the closed portals that the route runs into, so walkers with different locks share
    /// cache entries.
    fn trip<R>(
        &self,
        Endpoints { from, to, within, .. }: Endpoints,
        goal: Goal,
        routing: &RoutingState,
        obstacles: &ObstacleIndex,
        read: impl Fn(&Trip) -> R,
    ) -> Option<R> {
        let mut met = [NO_PORTAL; FEW_LOCKS];
        loop {
            let count = met.iter().take_while(|&&portal| portal != NO_PORTAL).count();
            let query = TripQuery { from, to, within, goal, closed: &met[..count], obstacles };
            let outcome = self.read_trip(query, ClosedPortals::Few(met), |trip| {
                let mut locks = trip
                    .passages
                    .iter()
                    .map(|passage| passage.portal)
                    .filter(|&portal| routing.is_closed(portal))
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
                    let closed = ClosedPortals::Many(self.interner.id_of(routing));
                    return self.read_trip(TripQuery { closed: &routing.closed, ..query }, closed, read);
                }
            }
        }
    }

    /// Looks a trip up, or searches for it. `read` sees it in place, since most callers want only its measure.
    fn read_trip<R>(&self, query: TripQuery, closed: ClosedPortals, read: impl Fn(&Trip) -> R) -> Option<R> {
        let TripQuery { from, to, goal, obstacles, .. } = query;
        let key = TripKey { from, to, goal, obstacles: obstacles.id, closed };
        let is_cached = query.within.iter().all(Option::is_none);
        let known = is_cached.then(|| self.trips.visit(&key, |trip| trip.as_ref().map(&read)));
        known.flatten().unwrap_or_else(|| {
            let overlay = self.overlay();
            let trip = self.with_scratch(|scratch| {
                overlay.search(query, &self.local, &mut scratch.overlay, &mut scratch.local)
            });
            let answer = trip.as_ref().map(read);
            let bytes = trip.as_ref().map_or(0, |trip| size_of_val(&*trip.passages) + 16);
            if is_cached {
                self.trips.insert(key, trip, bytes);
            }
            answer
        })
    }

    /// Returns the portals of the best route, or `None` if there is no route.
    fn passages(
        &self,
        ends: Endpoints,
        routing: &RoutingState,
        roam: RouteScope,
        obstacles: &ObstacleIndex,
    ) -> Option<Arc<[Passage]>> {
        if !self.needs_overlay(ends, roam, obstacles)? {
            return Some(Arc::default());
        }
        self.trip(ends, goal(roam), routing, obstacles, |trip| trip.passages.clone())
    }

    fn build(
        &self,
        [from, to]: [&Position; 2],
        routing: &RoutingState,
        roam: RouteScope,
        obstacles: &ObstacleIndex,
    ) -> Option<Route> {
        let ends = Endpoints::new(from, to);
        let passages = self.passages(ends, routing, roam, obstacles)?;
        self.with_scratch(|RouterScratch { local: scratch, .. }| {
            let (mut builder, mut here) = (RouteBuilder::new(&self.atlas, from, to), ends.from);
            let mut walk = |builder: &mut RouteBuilder, here: Site, there: Site| {
                let walk = Endpoints::between([here, there]).at([
                    ends.within[0].filter(|_| here == ends.from),
                    ends.within[1].filter(|_| there == ends.to),
                ]);
                let mut find = || self.local.path(walk.pair(obstacles), scratch);
                if from.off.is_none() || here != ends.from || self.local.is_mesh(here.world) {
                    return find().map(|path| builder.walk(&path));
                }
                let path = self.first_paths.get_or(&([here, there], obstacles.id), || {
                    let path = find();
                    let bytes = path.as_ref().map_or(0, |path| 4 * path.nodes.capacity() + 64);
                    (path.map(Arc::new), bytes)
                });
                path.map(|path| builder.walk(&path))
            };
            for passage in passages.iter() {
                let link = passage.link(&self.atlas);
                walk(&mut builder, here, link.from)?;
                builder.cross(&link);
                here = link.to;
            }
            walk(&mut builder, here, ends.to)?;
            Some(builder.finish())
        })
    }

    fn overlay(&self) -> &Overlay {
        let build = |scratch: &mut RouterScratch| Overlay::new(&self.atlas, &self.local, &mut scratch.local);
        self.overlay.get_or_init(|| self.with_scratch(build))
    }

    fn with_obstacles<R>(&self, routing: &RoutingState, answer: impl FnOnce(&ObstacleIndex) -> R) -> R {
        let index =
            (!routing.blocked.is_empty()).then(|| self.interner.index_of(&routing.blocked, self.overlay()));
        answer(index.as_deref().unwrap_or(ObstacleIndex::NONE))
    }

    fn with_scratch<R>(&self, work: impl FnOnce(&mut RouterScratch) -> R) -> R {
        let mut scratch = lock(&self.scratch_pool).pop().unwrap_or_default();
        let result = work(&mut scratch);
        lock(&self.scratch_pool).push(scratch);
        result
    }
}

fn is_usable(link: &Link, routing: &RoutingState, roam: RouteScope) -> bool {
    !routing.is_closed(link.passage.portal)
        && (roam == RouteScope::Anywhere || roam == RouteScope::Untimed && !link.is_timed)
}

fn goal(roam: RouteScope) -> Goal {
    if roam == RouteScope::Untimed { Goal::ShortestUntimed } else { Goal::Shortest }
}
