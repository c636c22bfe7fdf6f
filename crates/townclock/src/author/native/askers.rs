//! What a condition may read, which depends on whose it is.

use super::Reader;
use super::comparisons::values_of;
use super::variables::is_stand_in;
use crate::author::report::keys;
use crate::content::{Condition, Subject, Test, Variable};
use crate::text::{Code, Finding, Span};

/// For whom a condition is judged.
#[derive(Clone, Copy)]
pub(super) enum Asker<'a> {
    /// One NPC, with these fields: her own schedule.
    Npc(&'a super::cast::Profile),
    /// Whichever NPC comes: a portal or an event.
    AnyNpc,
    /// Whichever NPC uses it, who is checked then: a routine.
    LaterNpc,
    Beat,
    /// A named condition, which is checked again wherever it is used.
    Unknown,
}

impl Reader<'_> {
    /// `used_at` takes the blame where a named condition is sound, but not for this asker.
    pub(super) fn check_asker(&mut self, condition: &Condition, asker: Asker, used_at: Span) {
        condition.for_each_leaf(&mut |leaf| {
            let (span, fault) = match (leaf, asker) {
                (Condition::Time(.., span), Asker::Npc(_) | Asker::AnyNpc | Asker::LaterNpc) => {
                    (*span, "only a story beat's condition may read `time`")
                }
                (Condition::Tag(_, span) | Condition::Test(Subject::OwnField(_), _, span), Asker::Beat) => {
                    (*span, "a story beat belongs to no NPC, so it cannot read `tag` or `self.FIELD`")
                }
                (Condition::Test(subject, test, span), _) => {
                    self.check_field_test(subject, test, *span, asker);
                    return;
                }
                _ => return,
            };
            let is_inline = span.file == used_at.file && (used_at.start..used_at.end).contains(&span.start);
            self.report.add(Finding::new(Code::BadValue, if is_inline { span } else { used_at }, fault));
        });
    }

    fn check_field_test(&mut self, subject: &Subject, test: &Test, span: Span, asker: Asker) -> Option<()> {
        let cast = self.cast.clone();
        let variable = match (subject, asker) {
            (Subject::OwnField(field), Asker::Npc(npc)) => npc.field(field, span, self.report)?,
            (Subject::OwnField(field), Asker::AnyNpc) => {
                let fields = &cast.as_ref()?.npc_fields;
                let Some(declarations) = fields.get(field) else {
                    let message = format!("no NPC has a field `{field}`");
                    return (!self.report.doubts("NPC"))
                        .then(|| self.report.not_among(span, message, field, keys(fields)))?;
                };
                let unsaved = declarations.values().find(|variable| !variable.saved);
                unsaved
                    .or(declarations.values().find(|variable| suits(variable, test)))
                    .or(declarations.values().next())?
            }
            (Subject::Field { entity, field }, _) => {
                cast.as_ref()?.member(entity, span, self.report)?.field(field, span, self.report)?
            }
            _ => return None,
        };
        self.check_saved(variable, span)?;
        self.check_test(variable, test, span);
        Some(())
    }

    pub(super) fn check_saved(&mut self, field: &Variable, span: Span) -> Option<()> {
        let message = || {
            format!(
                "a condition cannot read `{}`, which is not saved: a load would change the answer",
                field.name
            )
        };
        if field.saved { Some(()) } else { self.report.bad_value(span, message()) }
    }
}

fn suits(variable: &Variable, test: &Test) -> bool {
    is_stand_in(variable)
        || values_of(test).all(|(value, is_bound)| {
            if is_bound {
                value.type_name() == variable.default.type_name()
            } else {
                variable.accepts(value).is_ok()
            }
        })
}
