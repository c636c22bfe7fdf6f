//! Schedules as other tools write them.

mod commands;
mod spelling;

pub(super) use commands::{is_command_list, respell_command_npc};
