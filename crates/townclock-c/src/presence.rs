//! Observers, puppets and dots.

use std::ffi::c_char;

use townclock::{Coordinates, Observer};

use crate::input::{self, Growing, text};
use crate::output::{List, Slot};
use crate::result::{TownclockError, TownclockResult};
use crate::texts::Texts;
use crate::town::{TownclockTown, ask, change};
use crate::words::{TownclockFacing, TownclockState};

/// A point in a world.
#[repr(C)]
#[derive(Default)]
pub struct TownclockCoordinates {
    /// NULL for nowhere.
    pub world: *const c_char,
    /// On a grid, cell (3, 4) is {3, 4, 0}.
    pub position: [f64; 3],
    /// How many of the three mean something: 2 on a grid, 3 in a network, 0 with no geometry.
    pub dimensions: u32,
    pub reserved: u32,
}

/// A world that you draw, or a part of one. Entities within it get puppets.
#[repr(C)]
pub struct TownclockObserver {
    pub size: u32,
    /// Whether it covers only what is within `radius` of `position`.
    pub has_radius: bool,
    pub reserved: [u8; 3],
    pub world: *const c_char,
    pub position: [f64; 3],
    pub radius: f64,
}

/// What you need to draw one entity in one frame.
#[repr(C)]
pub struct TownclockPuppet {
    pub id: *const c_char,
    /// The animation that hooks have set, or NULL.
    pub animation: *const c_char,
    pub at: TownclockCoordinates,
    /// The direction in which it walks, of length 1; all zero when it stands.
    pub heading: [f64; 3],
    pub state: TownclockState,
    pub facing: TownclockFacing,
    pub visible: bool,
    pub reserved: [u8; 7],
}

/// An NPC who is in an overworld with no puppet.
#[repr(C)]
pub struct TownclockDot {
    pub id: *const c_char,
    pub at: TownclockCoordinates,
}

/// A scheduled NPC's puppet, as last given to `townclock_place`, less her true position.
#[repr(C)]
pub struct TownclockDrift {
    pub offset: [f64; 3],
    /// False if the puppet has not written back, or was in another world.
    pub is_known: bool,
    pub reserved: [u8; 7],
}

impl Growing for TownclockObserver {}
impl Growing for TownclockPuppet {}
impl Growing for TownclockDot {}
impl Growing for TownclockDrift {}

impl TownclockCoordinates {
    pub fn new(at: Option<Coordinates>, texts: &mut Texts) -> Self {
        at.map_or_else(Self::default, |at| Self {
            world: texts.lend(at.world),
            position: at.position,
            dimensions: at.dimensions.into(),
            reserved: 0,
        })
    }
}

/// Declares an observer, or moves the one of that id. Moving one each frame is cheap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_observe(
    town: *mut TownclockTown,
    id: *const c_char,
    observer: *const TownclockObserver,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        let given = input::sized(observer, "observer")?;
        input::check_unset(
            !given.has_radius && given.radius != 0.0,
            "observer.radius",
            "`has_radius` is not",
        )?;
        let whole = Observer::of(text(given.world, "observer.world")?);
        let observer = if given.has_radius { whole.within(given.position, given.radius) } else { whole };
        Ok(town.observe(text(id, "id")?, observer)?)
    })
}

/// Ends an observer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_unobserve(
    town: *mut TownclockTown,
    id: *const c_char,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| Ok(town.unobserve(text(id, "id")?)?))
}

/// Has an NPC yield all her events even with no puppet, or stops that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_follow(
    town: *mut TownclockTown,
    npc: *const c_char,
    is_followed: bool,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| Ok(town.follow(text(npc, "npc")?, is_followed)?))
}

/// Every puppet as it is now: the one question that a frame needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_puppets(
    town: *const TownclockTown,
    puppets: *mut TownclockPuppet,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |_, texts| {
        let list = List::sized(puppets, item_size, capacity, count)?;
        let (troupe, texts) = (input::handle(town, "town")?.troupe(), &mut texts.lock());
        list.fill(troupe.puppets().map(|puppet| TownclockPuppet {
            id: texts.lend(puppet.id),
            animation: texts.optional(puppet.animation),
            at: TownclockCoordinates::new(Some(puppet.at), texts),
            heading: puppet.heading,
            state: puppet.state.into(),
            facing: puppet.facing.into(),
            visible: puppet.visible,
            reserved: [0; _],
        }))
    })
}

/// The dots for a map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_dots(
    town: *const TownclockTown,
    dots: *mut TownclockDot,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let texts = &mut texts.lock();
        let dot =
            |(id, at)| TownclockDot { id: texts.lend(id), at: TownclockCoordinates::new(Some(at), texts) };
        List::sized(dots, item_size, capacity, count)?.fill(town.dots().map(dot))
    })
}

/// How far an NPC's puppet has strayed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_drift(
    town: *const TownclockTown,
    npc: *const c_char,
    drift: *mut TownclockDrift,
    drift_size: usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, _| {
        let (slot, drift) = (Slot::sized(drift, drift_size, "drift")?, town.drift(text(npc, "npc")?)?);
        slot.put(TownclockDrift {
            offset: drift.unwrap_or_default(),
            is_known: drift.is_some(),
            reserved: [0; _],
        });
        Ok(())
    })
}
