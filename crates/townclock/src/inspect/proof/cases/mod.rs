//! Sets of cases. A case is a day of the calendar with a value for every fact, field, beat and chance.

pub(super) mod changes;
pub(super) mod cuts;
pub(super) mod intersection;
pub(super) mod locks;
pub(super) mod logic;
pub(super) mod sets;
pub(super) mod story;
pub(super) mod timeline;
