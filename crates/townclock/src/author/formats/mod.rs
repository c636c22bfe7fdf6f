//! Schedules as other tools write them.

mod joining;
mod records;
#[cfg(feature = "csv")]
mod sheet;
pub(super) mod spelling;

pub(super) use joining::{LooseSchedule, join};
pub(super) use records::{is_definition, read_definition};
#[cfg(feature = "csv")]
pub(super) use sheet::read_sheet;
