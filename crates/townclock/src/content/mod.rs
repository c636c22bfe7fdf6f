//! The validated town. It never changes, and running towns share it.

mod block;
mod closed_cells;
mod company;
mod condition;
mod entity;
mod hook;
mod left_out;
mod patch;
mod promise;
mod reliance;
mod schedule;
mod story;
mod template;
mod timetable;
mod value;
mod world;

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

pub use crate::words::{Facing, Phase, Source};
pub(crate) use block::{Block, PatrolStop, Roaming, Speed};
pub use block::{Interrupt, Reserve, Timing};
pub(crate) use closed_cells::ClosedCells;
pub(crate) use company::{Area, Escort, FacingTarget, Meeting, SharedWhereTest, WhereTest};
pub(crate) use condition::{Comparison, Condition, Scope, Subject, Test};
pub(crate) use entity::{EntityDef, EntityDetails, NpcDef, Placement};
pub(crate) use left_out::{BlockError, Unknown};
pub(crate) use patch::{Cell, CellEdit, Patch, Patched};
pub(crate) use promise::{Promise, PromiseRule};
pub(crate) use reliance::{CircleSearch, Reliance};

pub(crate) use hook::{Call, Hook, Once};

pub(crate) use schedule::{CalendarEvent, OverrideDef, Rank, Schedule};
pub(crate) use story::{Beat, BeatId, BeatOverride};
pub(crate) use template::{Template, Templates};
pub(crate) use timetable::{Hours, Openings, Timetable};
pub use value::Value;
pub(crate) use value::{BeatWrite, FactId, NUMBER_RANGE, ValueKind, Variable};
pub(crate) use world::{Door, Location, Place, Wall, World};

use crate::digest::stable_hash;
use crate::space::{Atlas, Grid, PortalId, Route, Site, WorldId};
use crate::text::{Allowances, Issue, Name, Sources, Span};
use crate::time::Calendar;

/// A town as its designers wrote it, validated: worlds, schedules and story.
///
/// Content never changes, so many running towns can share one through an [`Arc`].
#[derive(Clone, Debug)]
pub struct Content {
    pub(crate) name: Name,
    pub(crate) seed: u64,
    /// The speed of NPCs that set none.
    pub(crate) speed: Speed,
    /// Puppets that come this near to each other meet. It changes only presence, so no hash covers it.
    pub(crate) meet_distance: Option<u64>,
    pub(crate) calendar: Calendar,
    /// Each day begins with everyone at her first place.
    pub(crate) resets_at_rollover: bool,
    /// Sorted by name, and indexed by [`FactId`].
    pub(crate) facts: Vec<Variable>,
    /// Indexed by [`WorldId`], as the atlas's terrains are.
    pub(crate) worlds: Vec<Arc<World>>,
    pub(crate) world_ids: BTreeMap<Name, WorldId>,
    /// Indexed by `PortalId`, as the atlas's portals are.
    pub(crate) doors: Vec<Door>,
    /// The pace at which the quickest ride covers its `cost`, or 0. A ride may be a shortcut for any slower walker.
    pub(crate) quickest_ride: Speed,
    /// They end with those of `closed`.
    pub(crate) walls: Vec<Wall>,
    pub(crate) closed: ClosedCells,
    /// The grids in which patches have opened cells in play, as those were before.
    pub(crate) unopened_grids: BTreeMap<WorldId, Grid>,
    /// The sites of the places that are written as coordinates, sorted.
    pub(crate) unnamed_sites: Arc<[Site]>,
    /// The worlds and portals that edits and warps name, whether or not they are there.
    pub(crate) mentioned: Arc<BTreeSet<Name>>,
    /// How much of the limit on cells its worlds use.
    pub(crate) cell_count: u64,
    pub(crate) atlas: Arc<Atlas>,
    pub(crate) routines: BTreeMap<Name, Arc<Schedule>>,
    pub(crate) templates: Templates,
    /// NPCs and other entities, in authored order.
    pub(crate) entities: Arc<[Arc<EntityDef>]>,
    /// In authored order.
    pub(crate) events: Vec<CalendarEvent>,
    /// Whether any meeting has a hook. The meetings themselves are among their NPCs' schedules.
    pub(crate) has_meeting_hooks: bool,
    /// In authored order, and indexed by [`BeatId`].
    pub(crate) story: Vec<Beat>,
    pub(crate) beat_ids: BTreeMap<Name, BeatId>,
    /// The named conditions, which NPCs that are made at run time may use too.
    pub(crate) conditions: BTreeMap<Name, Arc<Condition>>,
    /// The encoding of those of its files and scripts that have no byte-order mark.
    pub(crate) encoding: &'static encoding_rs::Encoding,
    /// The text that spans point into.
    pub(crate) sources: Sources,
    pub(crate) warnings: Vec<Issue>,
    /// If it was read in part: the NPCs whose days cannot be told, sorted.
    pub(crate) unsound: Vec<Name>,
    pub(crate) allowances: Allowances,
    /// The minutes of lateness that the proof forgives.
    pub(crate) tolerance: u32,
    pub(crate) promises: Arc<[Promise]>,
    /// The ids of its mods, in the order in which they apply.
    pub(crate) mods: Vec<Name>,
    pub(crate) inputs: Arc<dyn ReaderInputs>,
    pub(crate) patched: Option<Patched>,
}
stable_hash!(Content {
    seed, speed, calendar, resets_at_rollover, facts, worlds, doors, walls, atlas, routines, templates, entities, events, story,
    conditions,
} except { name, meet_distance, quickest_ride, has_meeting_hooks, world_ids, beat_ids, closed, unopened_grids, unnamed_sites, mentioned, cell_count, encoding, sources, warnings, unsound, allowances, tolerance, promises, mods, inputs, patched });

/// What `author` keeps in order to read a town again with no files. Only it knows what that is.
pub(crate) trait ReaderInputs: Any + Debug + Send + Sync + RefUnwindSafe {}
impl ReaderInputs for () {}

// Where something was written does not change what it means, so reformatting a file keeps the hash.
stable_hash!(Span, |_span, _hasher| ());
stable_hash!(Source, |source, hasher| source.name().stable_hash(hasher));
stable_hash!(Facing, |facing, hasher| facing.name().stable_hash(hasher));

impl Content {
    /// The town's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The town's calendar, which reads and writes moments.
    pub fn calendar(&self) -> &Calendar {
        &self.calendar
    }

    /// Every fact and its authored value, by name.
    pub fn facts(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.facts.iter().map(|fact| (&*fact.name, &fact.default))
    }

    /// The id of every world, in authored order.
    ///
    /// ```
    /// let town = r#"{"format": 1, "worlds": [{"id": "inn"}, {"id": "hut"}]}"#;
    /// assert!(townclock::Content::from_json(town)?.worlds().eq(["inn", "hut"]));
    /// # Ok::<(), townclock::Issues>(())
    /// ```
    pub fn worlds(&self) -> impl Iterator<Item = &str> {
        self.worlds.iter().map(|world| &*world.id)
    }

    /// The ids of its [mods](Self::read_with_mods), in the order in which they apply.
    pub fn mods(&self) -> impl Iterator<Item = &str> {
        self.mods.iter().map(|id| &**id)
    }

    /// What looked wrong as the town was read, but did not stop it.
    pub fn warnings(&self) -> &[Issue] {
        &self.warnings
    }

    /// The paths of the files that it was read from, for watching them.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.sources.paths()
    }

    pub(crate) fn fact_id(&self, name: &str) -> Option<FactId> {
        let index = self.facts.binary_search_by(|fact| (*fact.name).cmp(name)).ok()?;
        Some(FactId(index as u32))
    }

    /// Splits `npc.ID.FIELD`, unless a fact has that name. Both parts may hold dots, so a known id decides, and otherwise
    /// the last dot.
    pub(crate) fn field_path<'n>(&self, name: &'n str) -> Option<(&'n str, &'n str)> {
        let path = name.strip_prefix("npc.").filter(|_| self.fact_id(name).is_none())?;
        let mut splits = path.rmatch_indices('.').map(|(dot, _)| (&path[..dot], &path[dot + 1..]));
        splits.find(|(id, _)| self.entities.iter().any(|def| *def.id == **id)).or(path.rsplit_once('.'))
    }

    pub(crate) fn world(&self, id: WorldId) -> &World {
        &self.worlds[id.0 as usize]
    }

    pub(crate) fn door(&self, id: PortalId) -> &Door {
        &self.doors[id.0 as usize]
    }

    /// The indexes of the walls that would close a route if they stood.
    pub(crate) fn walls_on(&self, route: &Route) -> Vec<usize> {
        let needed = BTreeSet::from_iter(route.sites_needed(&self.atlas));
        let is_in_the_way = |wall: &Wall| {
            let near = needed.range(wall.sites[0]..=wall.sites[wall.sites.len() - 1]);
            near.into_iter().any(|site| wall.sites.binary_search(site).is_ok())
        };
        (0..self.walls.len()).filter(|&wall| is_in_the_way(&self.walls[wall])).collect()
    }

    /// Returns the prefix that a UTF-8 script needs, so that this town does not read it in another encoding.
    pub(crate) fn byte_order_mark(&self) -> &'static str {
        if self.encoding == encoding_rs::UTF_8 { "" } else { "\u{feff}" }
    }

    /// Returns how many coordinates a point in this world has.
    pub(crate) fn dimensions(&self, world: WorldId) -> u8 {
        self.atlas.terrain(world).dimensions()
    }

    /// Returns the content hash. It covers what the town means, and not how its files are laid out.
    pub(crate) fn digest(&self) -> u64 {
        crate::digest::of_value(self)
    }
}
