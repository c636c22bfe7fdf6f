//! What a step of a reading does besides giving its result, so that a later reading can do the same without the step.

use std::sync::Arc;

use super::Report;
use crate::author::limits;
use crate::space::Site;
use crate::text::{Code, Finding, Json, Revision, Span};

#[derive(Clone, Default)]
pub(in crate::author) struct StepLog {
    pub(super) additions: Vec<Addition>,
    names_compared: usize,
    /// The sites of the places that it names by coordinates.
    pub unnamed_sites: Vec<Site>,
    /// Each with its text.
    pub files: Vec<(LoadedFile, Arc<String>)>,
    /// The items of sections that an edit or a sheet has changed.
    pub edited: Vec<Span>,
    /// Its result rests on more than the log tells. An error's does, since it is merged with those before it.
    pub is_unrepeatable: bool,
}

#[derive(Clone)]
pub(super) enum Addition {
    Finding(Box<Finding>),
    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    Hint(Box<Finding>),
    Allowance(Code, Span),
}

#[derive(Clone)]
pub(in crate::author) enum LoadedFile {
    /// The text that names it.
    Named(Json),
    /// Its path, and where it is named.
    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    Map(String, Span),
}

impl StepLog {
    pub fn moved(&self, revision: &Revision) -> Self {
        let mut log = self.clone();
        for addition in &mut log.additions {
            let span = match addition {
                Addition::Allowance(_, span) => span,
                Addition::Finding(finding) => &mut finding.span,
                #[cfg(any(feature = "ldtk", feature = "tiled"))]
                Addition::Hint(finding) => &mut finding.span,
            };
            *span = revision.moved(*span);
        }
        for (file, _) in &mut log.files {
            match file {
                LoadedFile::Named(name) => revision.move_json(name),
                #[cfg(any(feature = "ldtk", feature = "tiled"))]
                LoadedFile::Map(_, named_at) => *named_at = revision.moved(*named_at),
            }
        }
        log
    }
}

/// The report as it was when a step began.
pub(in crate::author) struct StepStart {
    outer: Option<Box<StepLog>>,
    mark: usize,
    names_compared: usize,
}

impl Report {
    /// Writes to the log, if there is one.
    pub fn log(&mut self, write: impl FnOnce(&mut StepLog)) {
        if let Some(log) = &mut self.log {
            write(log);
        }
    }

    pub fn begin_step(&mut self) -> StepStart {
        StepStart {
            outer: self.log.replace(Box::default()),
            mark: self.mark(),
            names_compared: self.names_compared,
        }
    }

    /// Returns the step's log, if it can be repeated.
    pub fn end_step(&mut self, StepStart { outer, mark, names_compared }: StepStart) -> Option<StepLog> {
        let mut own = *std::mem::replace(&mut self.log, outer)?;
        own.unnamed_sites.sort_unstable();
        own.unnamed_sites.dedup();
        self.log(|log| log.unnamed_sites.extend(&own.unnamed_sites));
        (!own.is_unrepeatable && self.mark() == mark)
            .then_some(StepLog { names_compared: self.names_compared - names_compared, ..own })
    }

    /// Does all that a step did to the report.
    pub fn repeat(&mut self, step: &StepLog) {
        let (npc, log) = (self.npc.take(), self.log.take());
        for addition in step.additions.iter().cloned() {
            match addition {
                Addition::Finding(finding) => self.add(*finding),
                #[cfg(any(feature = "ldtk", feature = "tiled"))]
                Addition::Hint(finding) => self.add_hint(*finding),
                Addition::Allowance(code, object) => self.add_allowance(code, object),
            }
        }
        (self.npc, self.log) = (npc, log);
        self.names_compared += step.names_compared;
        self.log(|log| log.unnamed_sites.extend(&step.unnamed_sites));
    }

    /// Whether a finding may lack its suggestion, since too many names were compared before it.
    pub fn has_stopped_suggesting(&self) -> bool {
        self.names_compared > limits::NAMES_COMPARED
    }

    /// Whether errors may have gone unreported, since a declaration was lost.
    pub fn has_lost_names(&self) -> bool {
        !self.incomplete_kinds.is_empty()
    }
}
