//! Asking the way. C has no list of lists, so a route comes as its measures and as its points.

use std::ffi::c_char;

use townclock::{Moment, Route, TimedRoute, Town};

use crate::arguments::{Growing, TownclockAt, optional_text, text};
use crate::output::{List, Out};
use crate::result::{Outcome, TownclockError, TownclockResult};
use crate::texts::SharedTexts;
use crate::town::{TownclockTown, ask};
use crate::values::{TownclockCoordinates, TownclockMoment};

/// A way between two positions.
#[repr(C)]
#[derive(Default)]
pub struct TownclockRoute {
    /// Its length, weighted by terrain costs: what is least among all ways.
    pub cost: f64,
    /// Its length in distance units.
    pub length: f64,
    /// False if there is no way.
    pub exists: bool,
    pub reserved: [u8; 7],
    /// The game minutes that it takes, with any waits.
    pub minutes: f64,
}

/// An end or a corner of a route.
#[repr(C)]
pub struct TownclockRoutePoint {
    pub at: TownclockCoordinates,
    /// Counts from 0. A portal lies between each leg and the next.
    pub leg: u32,
    pub reserved: u32,
}

impl Growing for TownclockRoute {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, minutes);
}
impl Growing for TownclockRoutePoint {}

unsafe fn find(
    town: &Town,
    leaves: Moment,
    [from, to]: [TownclockAt; 2],
    npc: *const c_char,
) -> Outcome<Option<TimedRoute>> {
    Ok(town.route_at(leaves, optional_text(npc, "npc")?, from.read("from")?, to.read("to")?)?)
}

fn measures(found: Option<TimedRoute>) -> TownclockRoute {
    found.map_or_else(
        TownclockRoute::default,
        |TimedRoute { route: Route { cost, length, .. }, minutes, .. }| TownclockRoute {
            cost,
            length,
            exists: true,
            reserved: [0; _],
            minutes,
        },
    )
}

fn fill(list: List<TownclockRoutePoint>, route: Option<Route>, texts: &SharedTexts) -> Outcome {
    let mut texts = texts.lock();
    list.fill(route.iter().flat_map(|route| &route.legs).zip(0..).flat_map(|(leg, index)| {
        let (world, dimensions) = (texts.lend(&leg.world), leg.dimensions.into());
        leg.points.iter().map(move |&position| TownclockRoutePoint {
            at: TownclockCoordinates { world, position, dimensions, reserved: 0 },
            leg: index,
            reserved: 0,
        })
    }))
}

/// Measures the way that a walker would take who left now. `npc` gives her pace, her rights at doors and her
/// bindings; NULL is a walker with none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_route(
    town: *const TownclockTown,
    from: TownclockAt,
    to: TownclockAt,
    npc: *const c_char,
    route: *mut TownclockRoute,
    route_size: usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, _| {
        let out = Out::sized(route, route_size, "route")?;
        out.put(measures(find(town, town.now(), [from, to], npc)?));
        Ok(())
    })
}

/// The points of that same way. There are none if there is no way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_route_points(
    town: *const TownclockTown,
    from: TownclockAt,
    to: TownclockAt,
    npc: *const c_char,
    points: *mut TownclockRoutePoint,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::sized(points, item_size, capacity, count)?;
        fill(list, find(town, town.now(), [from, to], npc)?.map(|found| found.route), texts)
    })
}

/// As `townclock_route`, for one who leaves at a moment to come.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_route_at(
    town: *const TownclockTown,
    leaves: TownclockMoment,
    from: TownclockAt,
    to: TownclockAt,
    npc: *const c_char,
    route: *mut TownclockRoute,
    route_size: usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, _| {
        let out = Out::sized(route, route_size, "route")?;
        out.put(measures(find(town, Moment::from_millis(leaves), [from, to], npc)?));
        Ok(())
    })
}

/// The points of that same way. There are none if there is no way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_route_points_at(
    town: *const TownclockTown,
    leaves: TownclockMoment,
    from: TownclockAt,
    to: TownclockAt,
    npc: *const c_char,
    points: *mut TownclockRoutePoint,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::sized(points, item_size, capacity, count)?;
        fill(list, find(town, Moment::from_millis(leaves), [from, to], npc)?.map(|found| found.route), texts)
    })
}

/// The points of the whole walk that an NPC is on. There are none if she is not walking.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_current_route(
    town: *const TownclockTown,
    npc: *const c_char,
    points: *mut TownclockRoutePoint,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::sized(points, item_size, capacity, count)?;
        fill(list, town.current_route(text(npc, "npc")?)?, texts)
    })
}
