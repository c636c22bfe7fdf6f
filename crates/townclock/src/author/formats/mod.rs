//! Schedules as other tools write them.

mod item_ids;
mod joining;
mod records;
#[cfg(feature = "csv")]
mod sheet;
pub(super) mod spelling;

pub(super) use item_ids::{is_command_list, is_set, item_id, selector_words};
pub(super) use joining::{KnownPlaces, LooseSchedule, join};
pub(super) use records::{is_definition, read_definition};
#[cfg(feature = "csv")]
pub(super) use sheet::read_sheet;
