//! Schedules as other tools write them.

mod commands;
mod joining;
mod records;
#[cfg(feature = "csv")]
mod sheet;
mod spelling;

pub(super) use commands::{is_command_list, respell_command_npc};
pub(super) use joining::{LooseSchedule, join};
pub(super) use records::{is_definition, read_definition};
#[cfg(feature = "csv")]
pub(super) use sheet::read_sheet;
