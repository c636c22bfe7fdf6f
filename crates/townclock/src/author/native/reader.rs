//! The state that the readers of all sections share.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::declarations::EntityTable;
use super::sharing::SharedParts;
use crate::Content;
use crate::author::report::Report;
use crate::author::worlds::UnreadableNames;
use crate::content::{Block, BlockError, Condition, Place, Schedule, Templates};
use crate::space::{Point, Site, Terrain, WorldId};
use crate::text::{Json, Name, Span};

/// The places made for bare coordinates, so that equal coordinates share one.
pub(in crate::author) type UnnamedPlaces = BTreeMap<(WorldId, Point), Arc<Place>>;

/// Reads whatever refers to worlds, facts and the calendar: the later sections of a town, or a game's input.
pub(in crate::author) struct ContentReader<'a> {
    /// While a town is read, this has only its settings, facts, worlds and the ids of its beats.
    pub town: &'a Content,
    pub report: &'a mut Report,
    pub(super) terrains: &'a [Terrain],
    pub(super) unreadable: UnreadableNames,
    pub(super) unnamed_places: UnnamedPlaces,
    /// The places found so far, as they were written. A crowd names each many times.
    pub(super) places_by_text: HashMap<Name, Arc<Place>>,
    /// Where each `@binding` is written.
    pub(super) binding_uses: BTreeMap<Span, Name>,
    pub(super) conditions: Cow<'a, BTreeMap<Name, Arc<Condition>>>,
    pub(super) named_conditions: NamedConditions,
    pub(super) routines: Cow<'a, BTreeMap<Name, Arc<Schedule>>>,
    /// The gaps of routines and of templates' schedules, by their blocks. Whether they matter depends on who uses it.
    pub(super) shared_gaps: BTreeMap<*const Block, Gaps>,
    pub(super) templates: Cow<'a, Templates>,
    pub(super) shared: SharedParts,
    pub(super) used_routines: BTreeSet<Name>,
    /// By NPC, until she is read.
    pub(super) meeting_schedules: BTreeMap<Name, Vec<Arc<Schedule>>>,
    /// Whether any `with` or `where` has been read.
    pub(super) has_reliances: bool,
    /// The NPC and the activity of each `where` that has one, and where that is written.
    pub(super) asked_activities: Vec<(Name, Name, Span)>,
    /// It is `None` while a town runs, since entities then come and go.
    pub(super) entity_table: Option<Rc<EntityTable>>,
}

impl<'a> ContentReader<'a> {
    pub fn new(town: &'a Content, terrains: &'a [Terrain], report: &'a mut Report) -> Self {
        Self {
            town,
            report,
            terrains,
            unreadable: UnreadableNames::default(),
            unnamed_places: BTreeMap::new(),
            places_by_text: HashMap::new(),
            binding_uses: BTreeMap::new(),
            conditions: Cow::Borrowed(&town.conditions),
            named_conditions: NamedConditions::default(),
            routines: Cow::Borrowed(&town.routines),
            shared_gaps: BTreeMap::new(),
            templates: Cow::Borrowed(&town.templates),
            shared: SharedParts::default(),
            used_routines: BTreeSet::new(),
            meeting_schedules: BTreeMap::new(),
            has_reliances: false,
            asked_activities: Vec::new(),
            entity_table: None,
        }
    }

    pub(super) fn unnamed_sites(&self) -> impl Iterator<Item = Site> {
        self.unnamed_places.values().map(|place| place.unmoved().at.site)
    }
}

/// Named conditions are read when first used, since they may use each other in any order.
#[derive(Default)]
pub(super) struct NamedConditions {
    pub unread: BTreeMap<Name, Json>,
    pub being_read: Vec<Name>,
    /// Those that have errors.
    pub invalid: BTreeMap<Name, Vec<BlockError>>,
    /// The nesting depth of the part being read, counted through named conditions too.
    pub depth: usize,
}

/// The minutes that a schedule leaves uncovered.
#[derive(Clone)]
pub(super) struct Gaps {
    pub span: Span,
    /// The minutes of each gap, and whether a block next to it allows the warning.
    pub ranges: Vec<(Range<u32>, bool)>,
    /// If they are a routine's or a template's: how messages name that.
    pub shared_owner: Option<String>,
}
