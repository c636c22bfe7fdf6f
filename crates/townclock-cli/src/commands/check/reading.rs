//! Reads the town that is to be checked.

use std::sync::Arc;

use townclock::{Content, Issue};

use crate::failure::{Failure, Outcome};
use crate::town::TownFiles;

pub struct Reading {
    /// What can be proved, if anything.
    pub content: Option<Arc<Content>>,
    /// Why a game would refuse the town, with any warnings. It is empty if a game would read it.
    pub errors: Vec<Issue>,
}

/// Fails only for a wrong call.
pub fn read(town: &TownFiles) -> Outcome<Reading> {
    match town.read_in_part() {
        Ok(content) => {
            let is_refused = crate::issues::errors(content.warnings()) > 0;
            let errors = if is_refused { content.warnings().to_vec() } else { Vec::new() };
            Ok(Reading { content: Some(content), errors })
        }
        Err(Failure::BadTown(errors)) => Ok(Reading { content: None, errors }),
        Err(other) => Err(other),
    }
}
