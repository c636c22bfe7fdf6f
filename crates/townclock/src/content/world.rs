//! The names of worlds, places, portals and walls. Their geometry is in the atlas.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Condition, Escort, Facing, Timetable};
use crate::digest::stable_hash;
use crate::space::{Position, Site};
use crate::text::Name;

#[derive(Clone, Debug)]
pub(crate) struct World {
    pub id: Name,
    pub interior: bool,
    /// The named places, including a network's nodes.
    pub places: BTreeMap<Name, Arc<Place>>,
    /// A name for each node of a network or of a world with no geometry, in node order and sorted,
    /// so that saves can name them. A grid has none.
    pub nodes: Vec<Name>,
}
stable_hash!(World { id, interior, places, nodes });

/// Somewhere to go: a named place, or bare coordinates.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Place {
    /// The place as a location is written, such as `town/bench` or `town/3,4`.
    pub label: Name,
    pub at: Position,
    /// The positions that blocks can reserve. They are distinct, and default to `at` alone.
    pub spots: Box<[Position]>,
    pub facing: Option<Facing>,
    /// If a patch has built on it: where it would otherwise be.
    pub before_moving: Option<Arc<Place>>,
}
stable_hash!(Place { label, at, spots, facing } except { before_moving });

impl Place {
    /// The place as it is written, whatever has been built on it.
    pub fn unmoved(self: &Arc<Self>) -> &Arc<Self> {
        self.before_moving.as_ref().unwrap_or(self)
    }

    /// The sites of its spots, and its own.
    pub fn sites(&self) -> impl Iterator<Item = Site> {
        self.spots.iter().chain([&self.at]).map(|at| at.site)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Location {
    Place(Arc<Place>),
    /// The name of one of the NPC's bindings, without its `@`.
    Binding(Name),
    Nowhere,
    /// Beside another entity. Only a block's `at` has this, and then as its one location.
    With(Arc<Escort>),
}
stable_hash!(enum Location { 0 Place(place), 1 Binding(name), 2 Nowhere, 3 With(escort) });

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Place(place) => f.write_str(&place.label),
            Self::Binding(name) => write!(f, "@{name}"),
            Self::Nowhere => f.write_str("nowhere"),
            Self::With(escort) => write!(f, "with {}", escort.leader),
        }
    }
}

/// A portal's name, lock and timetable.
#[derive(Clone, Debug)]
pub(crate) struct Door {
    /// Unique, and the same whenever the same files are read: saves name closed doors by it.
    pub id: Name,
    pub when: Option<Condition>,
    pub timetable: Option<Arc<Timetable>>,
}
stable_hash!(Door { id, when, timetable });

impl Door {
    /// Its lock, and the conditions of its hours.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.when.iter().chain(self.timetable.iter().flat_map(|timetable| timetable.conditions()))
    }
}

/// Cells or nodes of one world that nobody can enter while a condition holds.
#[derive(Clone, Debug)]
pub(crate) struct Wall {
    pub id: Name,
    /// Sorted, and never empty.
    pub sites: Vec<Site>,
    pub when: Condition,
}
stable_hash!(Wall { id, sites, when });
