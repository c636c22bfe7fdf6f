//! Reads what a game passes in while a town runs, with the readers of town files. An unknown field is an
//! error here.

use super::native::ContentReader;
use super::report::Report;
use crate::content::{EntityDef, Facing, FacingTarget, Location, OverrideDef};
use crate::space::{Point, WorldId};
use crate::text::{Code, Json, Severity, Span};
use crate::{Content, Error, ErrorKind};

impl Content {
    /// A place, walkable coordinates, `@binding` or `nowhere`.
    pub(crate) fn location(&self, text: &str) -> Result<Location, Error> {
        strictly(self, &text.into(), |reader, json| reader.location(json))
    }

    /// A place or coordinates, walkable or not.
    pub(crate) fn world_point(&self, text: &str) -> Result<(WorldId, Point), Error> {
        strictly(self, &text.into(), |reader, json| reader.world_point(json))
    }

    /// A direction, the id of an entity, which the caller must check, a binding, or any point of a world.
    pub(crate) fn facing_target(&self, text: &str) -> Result<FacingTarget, Error> {
        match Facing::ALL.into_iter().find(|facing| facing.name() == text) {
            Some(facing) => Ok(FacingTarget::Direction(facing)),
            None => strictly(self, &text.into(), |reader, json| reader.toward(json)),
        }
    }

    pub(crate) fn world_id(&self, name: &str) -> Result<WorldId, Error> {
        strictly(self, &Json::NULL, |reader, _| reader.world_id(name, Span::default()))
    }
}

/// One block with no times, or `{"blocks": [...]}`. The caller checks that its bindings are bound.
pub(crate) fn read_override(content: &Content, json: &Json) -> Result<OverrideDef, Error> {
    strictly(content, &with_spans(json)?, |reader, json| reader.override_def(json, &[]))
}

/// Reads an object as in `entities`, or as in `npcs` if it has `schedules` or `routine`. It checks that the
/// NPC has the bindings that its schedules and events use. The caller checks `in`, `npc.ID.FIELD` and that
/// the id is free.
pub(crate) fn read_entity(content: &Content, json: &Json) -> Result<EntityDef, Error> {
    strictly(content, &with_spans(json)?, |reader, json| reader.spawned_entity(json))
}

/// Fields are found by their spans, which a value that was made or changed in code lacks.
fn with_spans(json: &Json) -> Result<Json, Error> {
    Json::parse(&json.to_string())
}

fn strictly<T>(
    content: &Content,
    json: &Json,
    read: impl FnOnce(&mut ContentReader, &Json) -> Option<T>,
) -> Result<T, Error> {
    let mut report = Report::default();
    let value = read(&mut ContentReader::new(content, content.atlas.worlds(), &mut report), json);
    let findings = report.finish();
    // A misspelt key is the cause of the missing field that it leads to.
    let fault = findings.iter().find(|finding| finding.code == Code::UnknownField);
    let Some(fault) = fault.or_else(|| findings.iter().find(|finding| finding.severity == Severity::Error))
    else {
        return value.ok_or_else(|| Error::bad_value(format!("cannot read {}", json.describe())));
    };
    let is_name = matches!(fault.code, Code::UnknownName | Code::UnknownField);
    let kind = if is_name { ErrorKind::UnknownName } else { ErrorKind::BadValue };
    let field = if fault.span.file == 0 { json.field_at(fault.span) } else { String::new() };
    let colon = if field.is_empty() { "" } else { ": " };
    Err(Error::new(kind, format!("{field}{colon}{}", fault.sentence())))
}
