//! Checks that a condition reads only what is available where it is used.

use super::comparisons::values_of;
use super::declarations::EntityDeclaration;
use super::reader::ContentReader;
use super::variables::is_placeholder;
use crate::author::report::keys;
use crate::content::{Condition, Subject, Test, Variable};
use crate::text::{Code, Finding, Span};

/// What a condition is evaluated for.
#[derive(Clone, Copy)]
pub(super) enum ConditionUser<'a> {
    /// One known NPC, as in its own schedule.
    Npc(&'a EntityDeclaration),
    /// Any NPC of the town, as for an event.
    AnyNpc,
    /// Any entity, since the player uses doors too.
    Door,
    /// The NPCs that use a routine. Each is checked where it names the routine.
    LaterNpc,
    Beat,
    Wall,
    Meeting,
    /// The `when` of a promise.
    Promise,
    /// A named condition, which is checked again wherever it is used.
    Unknown,
}

impl ContentReader<'_> {
    /// Checks a condition against its user. An error inside a named condition is reported at `used_at`, since
    /// the condition may be valid for other users.
    pub(super) fn check_user(&mut self, condition: &Condition, user: ConditionUser, used_at: Span) {
        condition.for_each_leaf(&mut |leaf| {
            let (span, fault) = match (leaf, user) {
                (
                    Condition::Time(.., span),
                    ConditionUser::Npc(_) | ConditionUser::AnyNpc | ConditionUser::Door | ConditionUser::LaterNpc | ConditionUser::Wall | ConditionUser::Meeting,
) => (*span, "only a story beat's condition may read `time`; a block has `from` and `to`, and a portal has `hours`"),
                (
                    Condition::Tag(_, span) | Condition::Id(_, span) | Condition::Test(Subject::OwnField(_), _, span),
                    ConditionUser::Beat,
                ) => (*span, "a story beat belongs to no NPC, so it cannot read `tag`, `id` or `self.FIELD`"),
                (Condition::Tag(_, span) | Condition::Id(_, span) | Condition::Test(Subject::OwnField(_), _, span), ConditionUser::Wall) => {
                    (*span, "a wall is the same for everyone, so it cannot read `tag`, `id` or `self.FIELD`")
                }
                (Condition::Tag(_, span) | Condition::Id(_, span) | Condition::Test(Subject::OwnField(_), _, span), ConditionUser::Meeting) => {
                    (*span, "a meeting is on for all or for none, so it cannot read `tag`, `id` or `self.FIELD`")
                }
                (Condition::Time(.., span), ConditionUser::Promise) => (*span, "a promise has `from` and `to`, so its `when` cannot read `time`"),
                (Condition::Tag(_, span) | Condition::Id(_, span) | Condition::Test(Subject::OwnField(_), _, span), ConditionUser::Promise) => {
                    (*span, "a promise's `when` is about the town, so `tag`, `id` and `self.FIELD` belong in its `who`")
                }
                (Condition::Test(subject, test, span), _) => {
                    self.check_field_test(subject, test, *span, user);
                    return;
                }
                _ => return,
            };
            let is_inline = span.file == used_at.file && (used_at.start..used_at.end).contains(&span.start);
            self.report.add(Finding::new(Code::BadValue, if is_inline { span } else { used_at }, fault));
        });
    }

    fn check_field_test(
        &mut self,
        subject: &Subject,
        test: &Test,
        span: Span,
        user: ConditionUser,
    ) -> Option<()> {
        let entity_table = self.entity_table.clone();
        let variable = match (subject, user) {
            (Subject::OwnField(field), ConditionUser::Npc(npc)) => npc.field(field, span, self.report)?,
            (Subject::OwnField(field), ConditionUser::AnyNpc | ConditionUser::Door) => {
                let (fields, who) = match user {
                    ConditionUser::Door => (&entity_table.as_ref()?.all_fields, "NPC or entity"),
                    _ => (&entity_table.as_ref()?.npc_fields, "NPC"),
                };
                let Some(signatures) = fields.get(field) else {
                    let message = format!("no {who} has a field `{field}`");
                    return (!self.report.is_incomplete("NPC"))
                        .then(|| self.report.not_among(span, message, field, keys(fields)))?;
                };
                let unsaved = signatures.values().find(|variable| !variable.saved);
                unsaved
                    .or(signatures.values().find(|variable| suits(variable, test)))
                    .or(signatures.values().next())?
            }
            (Subject::Field { entity, field }, _) => {
                entity_table.as_ref()?.member(entity, span, self.report)?.field(field, span, self.report)?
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
    is_placeholder(variable)
        || values_of(test).all(|(value, is_bound)| {
            if is_bound {
                value.type_name() == variable.default.type_name()
            } else {
                variable.accepts(value).is_ok()
            }
        })
}
