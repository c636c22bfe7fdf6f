//! The state that the readers of Tiled and LDtk share.

use super::rules::ImportRules;
use crate::author::files::FileLoader;
use crate::author::report::Report;
use crate::author::worlds::CellBudget;

/// The rules, files and counters that an importer works with.
pub(super) struct ImportContext<'a, 'f> {
    pub rules: &'a ImportRules<'a>,
    pub loader: &'a mut FileLoader<'f>,
    pub budget: &'a mut CellBudget,
    pub report: &'a mut Report,
}
