//! The names of worlds, places and portals. Their geometry is in the atlas.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Condition, Facing};
use crate::space::Position;
use crate::text::{Name, Span};

#[derive(Debug, Hash)]
pub(crate) struct World {
    pub id: Name,
    pub interior: bool,
    /// A network's nodes are here too.
    pub places: BTreeMap<Name, Arc<Place>>,
    /// A name for each node of a network or of a world with no geometry, in node order and sorted,
    /// so that saves can name them. A grid has none.
    pub nodes: Vec<Name>,
    pub span: Span,
}

/// Somewhere to go: a named place, or bare coordinates.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    /// As a location is written: `town/bench` or `town/3,4`.
    pub label: Name,
    pub at: Position,
    /// What blocks can reserve. Never empty, and no two are equal; just `at` unless authored.
    pub spots: Box<[Position]>,
    pub facing: Option<Facing>,
}

#[derive(Clone, Debug, Hash)]
pub(crate) enum Location {
    Place(Arc<Place>),
    /// Without its `@`.
    Binding(Name),
    Nowhere,
}

/// A portal's name and lock.
#[derive(Debug, Hash)]
pub(crate) struct Door {
    /// Unique, and the same whenever the same files are read: saves name closed doors by it.
    pub id: Name,
    pub when: Option<Condition>,
    pub span: Span,
}
