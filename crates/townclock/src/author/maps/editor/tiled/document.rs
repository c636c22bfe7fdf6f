//! Parses one of Tiled's files, as XML or as JSON.

use super::element::Element;
use super::{json, xml};
use crate::author::files::File;
use crate::author::report::Report;
use crate::text::{Code, Finding};

/// `kind` is `map`, `tileset` or `template`.
pub(super) fn root(file: &File, kind: &str, report: &mut Report) -> Option<Element> {
    let root = if file.text.trim_start().starts_with(['{', '/']) {
        json::root(&file.json(report)?, kind)
    } else {
        xml::root(file).map_err(|finding| report.add(*finding)).ok()?.filter(|root| root.name == kind)
    };
    root.or_else(|| {
        report.fail(Finding::new(Code::Syntax, file.span(0..0), format!("this is not a Tiled {kind}")))
    })
}
